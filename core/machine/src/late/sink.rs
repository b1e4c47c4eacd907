//! Moves a copy into the one successor that needs its result.

use wavelens_mir::{Bank, BlockId, Function, InstId, OperandFlags, Phys, Place, RegSet};

use crate::live::{PhysLiveness, phys_reads, phys_writes};
use crate::lower::phis::is_prologue;

pub fn run(f: &mut Function) {
    if f.next_block(f.entry()).is_none() {
        return;
    }
    let mut live = PhysLiveness::new(f);
    for block in f.block_list() {
        if f.successors(block).all(|to| f[to].predecessors.len() > 1) {
            continue;
        }
        let (mut written, mut read) = (RegSet::EMPTY, RegSet::EMPTY);
        for id in f.inst_list(block).into_iter().rev().take_while(|&id| !f[id].is_call()).collect::<Vec<_>>() {
            if sink(f, id, block, &mut live, &written, &read).is_none() {
                phys_writes(f, &f[id]).for_each(|reg| written.insert(reg));
                phys_reads(f, &f[id]).for_each(|reg| read.insert(reg));
            }
        }
    }
}

fn sink(
    f: &mut Function,
    id: InstId,
    block: BlockId,
    live: &mut PhysLiveness,
    written: &RegSet,
    read: &RegSet,
) -> Option<()> {
    let copy = Some(&f[id]).filter(|inst| inst.is_copy() && inst.defs[0].has(OperandFlags::RENAMABLE))?;
    let (to, from) = (copy.defs[0].phys()?, copy.uses[0].phys()?);
    let sources = [from, if to.bank() == Bank::Sgpr { from } else { Phys::EXEC }];
    if written.overlaps(to) || read.overlaps(to) || sources.iter().any(|&reg| written.overlaps(reg)) {
        return None;
    }
    let needing: Vec<BlockId> = f.successors(block).filter(|next| live.live_in[next.index()].overlaps(to)).collect();
    let [target] = needing[..] else { return None };
    let prologue: Vec<InstId> = f.insts(target).take_while(|&id| is_prologue(&f[id])).collect();
    let interferes =
        |&id: &InstId| f[id].reads_reg(to) || f[id].writes_reg(to) || sources.iter().any(|&reg| f[id].writes_reg(reg));
    if f[target].predecessors.len() > 1 || prologue.iter().any(interferes) {
        return None;
    }
    f.move_to(id, prologue.last().map_or(Place::Start(target), |&last| Place::After(last)));
    live.live_in[target.index()].remove(to);
    live.live_in[target.index()].insert(from);
    Some(())
}
