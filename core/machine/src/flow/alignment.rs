//! Aligns the loops that then fit in the instruction cache's window, and moves that window for the longest of them.

use wavelens_isa::{Feature, op};
use wavelens_mir::analysis::{LoopId, Loops, block_frequencies};
use wavelens_mir::{BlockId, Function, Place, inst};

use crate::emit::instruction;

const LINE_LOG2: u8 = 6;
const LINE: u32 = 1 << LINE_LOG2;
/// A block that runs less often than this, against its loop's header, is not worth padding for.
const COLD: f64 = 0.2;

fn only(mut blocks: impl Iterator<Item = BlockId>) -> Option<BlockId> {
    blocks.next().filter(|_| blocks.next().is_none())
}

fn exit_of(f: &Function, loops: &Loops, id: LoopId) -> Option<BlockId> {
    only(loops[id].blocks.iter().flat_map(|&block| f.successors(block)).filter(|&to| !loops.contains(id, to)))
}

fn starts_with_prefetch(f: &Function, block: BlockId) -> bool {
    f.first(block).is_some_and(|id| f[id].opcode == op::S_SET_INST_PREFETCH_DISTANCE)
}

pub fn run(f: &mut Function) {
    if !matches!(f.target.major(), 10 | 11)
        || f.target.has(Feature::InstFwdPrefetchBug)
        || f.next_block(f.entry()).is_none()
    {
        return;
    }
    let loops = Loops::of(f);
    let frequencies = block_frequencies(f, &loops);
    for block in f.block_list() {
        let Some(id) = loops.innermost(block).filter(|&id| wants_alignment(f, &loops, id)) else { continue };
        let (own, previous) = (frequencies[block.index()], f.previous_block(block));
        let falling =
            previous.map_or(0.0, |previous| frequencies[previous.index()] * f.probability(previous, block).fraction());
        if own >= COLD * frequencies[loops[id].header.index()].max(1.0) && falling <= COLD * own {
            f[block].align_log2 = LINE_LOG2;
        }
    }
}

fn wants_alignment(f: &mut Function, loops: &Loops, id: LoopId) -> bool {
    let (header, mut size) = (loops[id].header, 0);
    if f[header].align_log2 != 0 {
        return true;
    }
    for &block in &loops[id].blocks {
        size += (1 << f[block].align_log2) / 2;
        for inst in f.insts(block).filter_map(|id| instruction(&f[id], &[])) {
            size += inst.size(&f.target);
            if size > 3 * LINE {
                return false;
            }
        }
    }
    let mut around = std::iter::successors(loops[id].parent, |&outer| loops[outer].parent);
    let is_covered = around.any(|outer| exit_of(f, loops, outer).is_some_and(|exit| starts_with_prefetch(f, exit)));
    let preheader = loops.predecessor(f, id).filter(|&block| f.successors(block).len() == 1);
    if let (Some(preheader), Some(exit), true) = (preheader, exit_of(f, loops, id), size > 2 * LINE && !is_covered) {
        let last = f.insts_reversed(preheader).find(|&id| !f[id].is_terminator());
        if last.is_none_or(|id| f[id].opcode != op::S_SET_INST_PREFETCH_DISTANCE) {
            f.insert(f.before_terminators(preheader), inst!(op::S_SET_INST_PREFETCH_DISTANCE, [], 1));
        }
        if !starts_with_prefetch(f, exit) {
            f.insert(Place::Start(exit), inst!(op::S_SET_INST_PREFETCH_DISTANCE, [], 2));
        }
    }
    size > LINE
}
