//! Removes empty blocks and needless branches, and moves blocks to where control can fall into them.

use wavelens_mir::{BlockId, Function, Place};

use super::branches::{Ending, analyse, branch_list, explicit, falls_through, opposite, rewrite, settle};
use super::merging;

/// Moving blocks could go round in circles.
const MOST_ROUNDS: usize = 12;

pub fn run(f: &mut Function) {
    fold(f, false);
}

/// After placement only the merging of tails can call for more changes.
pub(super) fn fold(f: &mut Function, is_placed: bool) {
    for _ in 0..MOST_ROUNDS {
        if f.next_block(f.entry()).is_none() {
            return;
        }
        let mut changed = merging::merge_tails(f, is_placed);
        if changed || !is_placed {
            let mut cursor = f.next_block(f.entry());
            // A block that is moved further down is met again.
            for _ in 0..MOST_ROUNDS * f.block_capacity() {
                let Some(block) = cursor else { break };
                cursor = f.next_block(block);
                for _ in 0..MOST_ROUNDS {
                    let step = simplify(f, block);
                    changed |= step.is_some();
                    if step != Some(Step::Again) {
                        break;
                    }
                }
                if f[block].predecessors.is_empty() {
                    f.remove_block(block);
                    changed = true;
                }
            }
        }
        if !is_placed {
            changed |= merging::hoist_heads(f);
        }
        if !changed {
            return;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Done,
    Again,
}

/// Sends an edge elsewhere, and drops a condition that no longer decides anything.
fn forward(f: &mut Function, from: BlockId, old: BlockId, new: BlockId) {
    f.redirect_edge(from, old, new);
    if let Some(Ending { conditional: Some((_, taken)), jump: Some(other) }) = analyse(f, from)
        && taken == other
    {
        rewrite(f, from, Ending { conditional: None, jump: Some(other) });
    }
}

fn simplify(f: &mut Function, block: BlockId) -> Option<Step> {
    let (previous, next) = (f.previous_block(block)?, f.next_block(block));
    if f.first(block).is_none() {
        let next = next.filter(|&next| f.has_edge(block, next) && !f[block].predecessors.is_empty())?;
        f[block].predecessors.clone().into_iter().rev().for_each(|from| f.redirect_edge(from, block, next));
        return Some(Step::Done);
    }
    let prior = analyse(f, previous);
    if let Some(step) = prior.and_then(|prior| simplify_entry(f, previous, prior, block)) {
        return Some(step);
    }
    let own = analyse(f, block);
    match own {
        Some(Ending { conditional: Some((op, taken)), jump: Some(other) }) if other == block && taken != block => {
            rewrite(f, block, Ending { conditional: Some((opposite(op), block)), jump: Some(taken) });
            return Some(Step::Again);
        }
        Some(Ending { conditional: None, jump: Some(to) }) if to != block && f.first(block) == f.last(block) => {
            let is_fallen_into = falls_through(f, previous);
            if !is_fallen_into || prior.is_some() {
                if let Some(ending) = explicit(f, previous, Some(block)).filter(|_| is_fallen_into) {
                    rewrite(f, previous, ending);
                }
                f[block].predecessors.clone().into_iter().for_each(|from| forward(f, from, block, to));
                return Some(Step::Done);
            }
        }
        _ => {}
    }
    if falls_through(f, previous) { None } else { relocate(f, previous, block, own) }
}

/// Improves the way from the block before to this one.
fn simplify_entry(f: &mut Function, previous: BlockId, prior: Ending, block: BlockId) -> Option<Step> {
    let improved = match (prior.conditional, prior.jump) {
        (Some((_, taken)), Some(other)) if taken == other => {
            Ending { conditional: None, jump: Some(taken).filter(|&to| to != block) }
        }
        (None, None) if f[block].predecessors[..] == [previous] && f[previous].successors.len() == 1 => {
            f.inst_list(block).into_iter().for_each(|id| f.move_to(id, Place::End(previous)));
            f.remove_edge(previous, block);
            f.transfer_successors(block, previous);
            return Some(Step::Done);
        }
        (Some((_, taken)), None) if taken == block => Ending::default(),
        (conditional, Some(to)) if to == block => Ending { conditional, jump: None },
        (Some((op, taken)), Some(other)) if taken == block => {
            Ending { conditional: Some((opposite(op), other)), jump: None }
        }
        (Some((op, taken)), None) if f[block].successors.is_empty() && f.next_block(block) == Some(taken) => {
            // A block that leaves the function is less likely than the one that goes on.
            let ends_in_call = |block| f.last(block).is_some_and(|id| f[id].is_call());
            let is_better = f.first(taken).is_some() && ends_in_call(block) && !ends_in_call(taken);
            if taken == f.last_block() && !is_better {
                return None;
            }
            rewrite(f, previous, Ending { conditional: Some((opposite(op), block)), jump: None });
            f.move_block(block, Some(f.last_block()));
            return Some(Step::Done);
        }
        _ => return None,
    };
    rewrite(f, previous, improved);
    Some(Step::Again)
}

/// Moves a block that nothing falls into.
fn relocate(f: &mut Function, previous: BlockId, block: BlockId, own: Option<Ending>) -> Option<Step> {
    let falls = falls_through(f, block);
    let can_precede = |&from: &BlockId| {
        from != block
            && !falls_through(f, from)
            && analyse(f, from).is_some()
            && (!falls || own.is_some_and(|own| own.conditional.is_none() || own.jump.is_none()))
    };
    if let Some(from) = f[block].predecessors.iter().copied().find(can_precede) {
        let ending = explicit(f, block, f.next_block(block));
        f.move_block(block, Some(from));
        ending.filter(|_| falls).into_iter().for_each(|ending| rewrite(f, block, ending));
        return Some(Step::Again);
    }
    if falls {
        return None;
    }
    for to in own.into_iter().flat_map(|own| [own.jump, own.conditional.map(|(_, to)| to)]).flatten() {
        if let Some(before) =
            f.previous_block(to).filter(|&before| to != block && before != block && !falls_through(f, before))
        {
            f.move_block(block, Some(before));
            return Some(Step::Again);
        }
    }
    let next =
        f.next_block(block).filter(|&next| f.has_edge(previous, next) && !branch_list(f, previous).is_empty())?;
    let ending = analyse(f, previous)?;
    f.move_block(block, Some(f.last_block()));
    if f.next_block(previous) == Some(next) {
        settle(f, previous, ending);
    }
    Some(Step::Done)
}
