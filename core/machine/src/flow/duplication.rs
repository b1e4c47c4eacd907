//! Copies a very short block into the predecessors that would jump to it.

use wavelens_isa::op;
use wavelens_mir::{BlockId, Function, Inst, OpClass, Opcode, Place};

use super::branches::{Ending, analyse, explicit, falls_through, rewrite, settle};

const LONGEST: usize = 2;

/// Whether it must not come to depend on more conditions than it does.
fn is_convergent(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::Call(_) | Opcode::WaveBarrier | Opcode::InlineAsm(_))
        || matches!(
            inst.op(),
            Some(
                op::S_BARRIER
                    | op::S_BARRIER_SIGNAL
                    | op::S_BARRIER_WAIT
                    | op::V_READFIRSTLANE_B32
                    | op::V_READLANE_B32
            )
        )
}

pub(super) fn is_worthwhile(f: &Function, block: BlockId) -> bool {
    let mut insts = f.insts(block).map(|id| &f[id]).filter(|inst| !inst.is_meta());
    !f.has_edge(block, block)
        && insts.by_ref().take(LONGEST).all(|inst| !is_convergent(inst))
        && insts.next().is_none()
        && (analyse(f, block).is_some() || !falls_through(f, block))
}

pub(super) fn can_take(f: &Function, from: BlockId, block: BlockId) -> bool {
    from != block
        && f[from].successors.len() == 1
        && analyse(f, from).is_some_and(|ending| ending.conditional.is_none())
}

/// Puts a copy of `block` at the end of one predecessor.
pub(super) fn copy_into(f: &mut Function, block: BlockId, from: BlockId) {
    let ending = explicit(f, block, f.next_block(block));
    rewrite(f, from, Ending::default());
    for id in f.inst_list(block) {
        if ending.is_none() || !f[id].is(OpClass::BRANCH) {
            f.insert(Place::End(from), f[id].clone());
        }
    }
    f.remove_edge(from, block);
    f[block].successors.clone().into_iter().for_each(|edge| f.add_edge(from, edge.to, edge.probability));
    ending.into_iter().for_each(|ending| settle(f, from, ending));
}

pub fn run(f: &mut Function) {
    let mut changed = true;
    for _ in 0..4 {
        if !std::mem::take(&mut changed) {
            return;
        }
        for block in f.block_list().into_iter().skip(1) {
            if falls_through(f, block) || !is_worthwhile(f, block) {
                continue;
            }
            let is_fallen_into = |f: &Function, from| f.next_block(from) == Some(block) && falls_through(f, from);
            for from in f[block].predecessors.clone() {
                if can_take(f, from, block) && (!is_fallen_into(f, from) || f[block].predecessors.len() == 1) {
                    copy_into(f, block, from);
                    changed = true;
                }
            }
            if let [from] = f[block].predecessors[..]
                && can_take(f, from, block)
            {
                copy_into(f, block, from);
            }
            if f[block].predecessors.is_empty() {
                f.remove_block(block);
            }
        }
    }
}
