//! Reads and rewrites the branches that end a block.

use wavelens_isa::{Op, op};
use wavelens_mir::{BlockId, Function, InstFlags, InstId, OpClass, Opcode, Probability, inst};

/// Where a block leads. Without a jump, control falls into the next block.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Ending {
    pub conditional: Option<(Op, BlockId)>,
    pub jump: Option<BlockId>,
}

pub fn opposite(branch: Op) -> Op {
    let pairs = [
        (op::S_CBRANCH_SCC0, op::S_CBRANCH_SCC1),
        (op::S_CBRANCH_VCCZ, op::S_CBRANCH_VCCNZ),
        (op::S_CBRANCH_EXECZ, op::S_CBRANCH_EXECNZ),
    ];
    pairs.into_iter().find_map(|(a, b)| (branch == a).then_some(b).or((branch == b).then_some(a))).unwrap_or(branch)
}

/// `None` if the block ends in anything but plain branches.
pub fn analyse(f: &Function, block: BlockId) -> Option<Ending> {
    let mut ending = Ending::default();
    for inst in f.insts_reversed(block).map(|id| &f[id]).take_while(|inst| inst.is_terminator()) {
        match inst.opcode {
            _ if inst.has(InstFlags::TERMINATOR) => {}
            Opcode::Isa(op::S_BRANCH) => ending = Ending { conditional: None, jump: inst.target() },
            Opcode::Isa(op) if op.is(OpClass::BRANCH) && ending.conditional.is_none() => {
                ending.conditional = Some((op, inst.target()?))
            }
            _ => return None,
        }
    }
    Some(ending)
}

pub fn branch_list(f: &Function, block: BlockId) -> Vec<InstId> {
    f.insts_reversed(block).take_while(|&id| f[id].is_terminator()).filter(|&id| f[id].is(OpClass::BRANCH)).collect()
}

pub fn rewrite(f: &mut Function, block: BlockId, ending: Ending) {
    let old = branch_list(f, block);
    let span = old.first().copied().or(f.last(block)).map(|id| f[id].span).unwrap_or_default();
    old.into_iter().for_each(|id| f.remove(id));
    for (op, to) in ending.conditional.into_iter().chain(ending.jump.map(|to| (op::S_BRANCH, to))) {
        f.append(block, inst!(op, [], to).at(span));
    }
}

/// The block's ending with its fall into `next` written as a jump.
pub fn explicit(f: &Function, block: BlockId, next: Option<BlockId>) -> Option<Ending> {
    let ending = analyse(f, block)?;
    Some(Ending { jump: ending.jump.or(next.filter(|&next| f.has_edge(block, next))), ..ending })
}

/// Writes the fewest branches that do what an explicit ending does, given the block's place.
pub fn settle(f: &mut Function, block: BlockId, ending: Ending) {
    let next = f.next_block(block);
    let shortest = match (ending.conditional, ending.jump) {
        (Some((_, taken)), Some(other)) if taken == other => {
            Ending { conditional: None, jump: Some(other).filter(|_| next != Some(other)) }
        }
        (Some((op, taken)), Some(other)) if next == Some(taken) => {
            Ending { conditional: Some((opposite(op), other)), jump: None }
        }
        (conditional, jump) => Ending { conditional, jump: jump.filter(|&to| next != Some(to)) },
    };
    if analyse(f, block) != Some(shortest) {
        rewrite(f, block, shortest);
    }
}

pub fn falls_through(f: &Function, block: BlockId) -> bool {
    f.next_block(block).is_some_and(|next| f.has_edge(block, next))
        && analyse(f, block).map_or_else(
            || f.last(block).is_none_or(|last| !f[last].ends_flow()),
            |ending| {
                ending.jump.is_none()
                    || [ending.jump, ending.conditional.map(|(_, to)| to)].contains(&f.next_block(block))
            },
        )
}

pub fn split_edge(f: &mut Function, from: BlockId, to: BlockId) -> Option<BlockId> {
    let ending = explicit(f, from, f.next_block(from))?;
    let middle = f.new_block_after(from);
    f.redirect_edge(from, to, middle);
    let divert = |target| if target == to { middle } else { target };
    settle(
        f,
        from,
        Ending {
            conditional: ending.conditional.map(|(op, target)| (op, divert(target))),
            jump: ending.jump.map(divert),
        },
    );
    f.add_edge(middle, to, Probability::ALWAYS);
    settle(f, middle, Ending { conditional: None, jump: Some(to) });
    f.rename_phi_source(to, from, middle);
    Some(middle)
}

/// Deletes a block that holds at most a jump, sending its predecessors straight on.
pub fn bypass_if_empty(f: &mut Function, block: BlockId) {
    let [edge] = f[block].successors[..] else { return };
    if block == f.entry() || edge.to == block || f.insts(block).any(|id| f[id].opcode != op::S_BRANCH) {
        return;
    }
    let falling = f
        .previous_block(block)
        .filter(|&previous| falls_through(f, previous) && f.last(previous).is_none_or(|id| !f[id].ends_flow()));
    f[block].predecessors.clone().into_iter().for_each(|from| f.redirect_edge(from, block, edge.to));
    f.remove_block(block);
    if let Some(previous) = falling.filter(|&previous| f.next_block(previous) != Some(edge.to)) {
        f.append(previous, inst!(op::S_BRANCH, [], edge.to));
    }
}

pub fn remove_unreachable(f: &mut Function) {
    let mut is_reachable = vec![false; f.block_capacity()];
    wavelens_mir::analysis::post_order(f).into_iter().for_each(|block| is_reachable[block.index()] = true);
    for block in f.block_list().into_iter().filter(|block| !is_reachable[block.index()]) {
        for phi in f.successors(block).flat_map(|to| f.phis(to)).collect::<Vec<_>>() {
            let kept =
                f[phi].phi_inputs().filter(|&(_, from)| from != block).flat_map(|(value, from)| [value, from.into()]);
            f[phi].uses = kept.collect();
        }
        f.remove_block(block);
    }
    for id in f.all_inst_list() {
        if f[id].opcode == Opcode::BranchUndef {
            f[id].opcode = op::S_CBRANCH_SCC1.into();
        }
    }
}
