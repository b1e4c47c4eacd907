//! Moves out of a loop what only came to stand in it during allocation, such as a repeated constant or a write of M0.

use wavelens_mir::analysis::Loops;
use wavelens_mir::{Function, InstId, Opcode, RegSet};

use crate::live::{PhysLiveness, phys_reads, phys_writes};

pub fn run(f: &mut Function) {
    if f.next_block(f.entry()).is_none() {
        return;
    }
    let (loops, mut liveness) = (Loops::of(f), None);
    for id in loops.ids().filter(|&id| loops[id].depth == 1) {
        let insts: Vec<InstId> = loops[id].blocks.iter().flat_map(|&block| f.insts(block)).collect();
        let preheader = loops.predecessor(f, id).filter(|&block| f.successors(block).len() == 1);
        let Some(preheader) = preheader.filter(|_| insts.iter().any(|&id| f[id].is_move_immediate())) else { continue };
        let live = liveness.get_or_insert_with(|| PhysLiveness::new(f));
        let (mut written, mut contested) = (RegSet::EMPTY, RegSet::EMPTY);
        loops[id].blocks.iter().for_each(|block| contested.insert_all(&live.live_in[block.index()]));
        for inst in insts.iter().map(|&id| &f[id]) {
            for reg in phys_writes(f, inst) {
                if written.overlaps(reg) { contested.insert(reg) } else { written.insert(reg) }
            }
            if let Opcode::Call(call) = inst.opcode {
                contested.insert_all(&f.info.calls[call.0 as usize].clobbers);
            }
        }
        for id in insts {
            let is_alone = || phys_writes(f, &f[id]).all(|reg| !contested.overlaps(reg));
            if f[id].is_move_immediate() && is_alone() && phys_reads(f, &f[id]).all(|reg| !written.overlaps(reg)) {
                f.move_to(id, f.before_terminators(preheader));
            }
        }
    }
}
