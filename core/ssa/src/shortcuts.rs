//! Sends branches past a block that does nothing but jump.

use wavelens_isa::op;
use wavelens_mir::{BlockId, Function, InstId, OpClass, Operand, inst};

pub fn skip_jumps(f: &mut Function) {
    for block in f.block_list().into_iter().skip(1) {
        let jump = f.first(block).filter(|&id| f[id].opcode == op::S_BRANCH).and_then(|id| f[id].target());
        let Some(target) = jump.filter(|&target| target != block && f.next_block(block) != Some(target)) else {
            continue;
        };
        for from in f[block].predecessors.clone() {
            shortcut(f, from, block, target);
        }
        if f[block].predecessors.is_empty() {
            for phi in f.phis(target).collect::<Vec<_>>() {
                f[phi].uses = f[phi]
                    .phi_inputs()
                    .filter(|input| input.1 != block)
                    .flat_map(|(value, from)| [value, from.into()])
                    .collect();
            }
            f.remove_block(block);
        }
    }
}

fn shortcut(f: &mut Function, from: BlockId, skipped: BlockId, target: BlockId) {
    let branches: Vec<InstId> = f.insts_reversed(from).take_while(|&id| f[id].is_terminator()).collect();
    let phis: Vec<InstId> = f.phis(target).collect();
    if !branches.iter().all(|&id| f[id].is(OpClass::BRANCH)) || f.has_edge(from, target) && !phis.is_empty() {
        return;
    }
    if branches.first().is_none_or(|&last| !f[last].ends_flow()) {
        f.next_block(from).into_iter().for_each(|next| _ = f.append(from, inst!(op::S_BRANCH, [], next)));
    }
    f.redirect_edge(from, skipped, target);
    for phi in phis {
        let value: Option<Operand> = f[phi].phi_inputs().find(|input| input.1 == skipped).map(|input| input.0);
        f[phi].uses.extend(value.into_iter().flat_map(|value| [value, from.into()]));
    }
    if f.successors(from).len() == 1 {
        branches
            .into_iter()
            .filter(|&id| !f[id].ends_flow())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| f.remove(id));
    }
    if let Some(jump) = f.last(from).filter(|&jump| f[jump].target() == f.next_block(from)) {
        f.remove(jump);
    }
}
