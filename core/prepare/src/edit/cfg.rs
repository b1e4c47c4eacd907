//! Splits, merges and removes blocks, keeping phis right.

use crate::prelude::*;

pub fn derived_name(f: &Function, block: BlockId, suffix: &str) -> String {
    format!("{}{suffix}", f[block].name)
}

/// Makes the phis of `block` take from `new` what they took from `old`.
pub fn retarget_phis(f: &mut Function, block: BlockId, old: BlockId, new: BlockId) {
    for phi in f.phi_list(block) {
        f.replace_block(phi, old, new);
    }
}

/// Drops one edge's entry from the phis of `block`, and the phis that are left with one value.
pub fn forget_edge(f: &mut Function, from: BlockId, block: BlockId) {
    for phi in f.phi_list(block) {
        f.remove_incoming(phi, from);
        let mut values = f[phi].operands().iter().copied().filter(|&value| value != phi.into());
        let first = values.next();
        if values.all(|value| Some(value) == first) {
            f.replace(phi, first.unwrap_or(Value::Poison(f[phi].ty)));
        }
    }
}

/// Erases a block's terminator, and returns a builder for the new one.
pub fn reopen(f: &mut Function, block: BlockId) -> Builder<'_> {
    let builder = Builder::at(f, Position::End(block));
    let terminator = builder.f().terminator(block);
    if let Some(terminator) = terminator {
        builder.f().erase(terminator);
    }
    builder
}

/// Moves `first` and what follows it to a new block, to which the old one jumps.
pub fn split_before(f: &mut Function, first: InstId, name: impl Into<Text>) -> BlockId {
    let head = f.block_of(first);
    let tail = f.insert_block(name, f.next_block(head));
    let mut next = Some(first);
    while let Some(id) = next {
        next = f.next(id);
        f.move_to(id, Position::End(tail));
    }
    for successor in f.successors(tail).to_vec() {
        retarget_phis(f, successor, head, tail);
    }
    let builder = Builder::before(f, first);
    builder.go_to(Position::End(head));
    builder.jump(tail);
    tail
}

/// Sends some of a block's predecessors through a new block before it. With `keep_phis`, even equal values get a phi.
pub fn split_predecessors(
    f: &mut Function,
    block: BlockId,
    sources: &[BlockId],
    suffix: &str,
    keep_phis: bool,
) -> BlockId {
    let new = f.insert_block(derived_name(f, block, suffix), Some(block));
    let builder = Builder::at(f, Position::Start(block));
    builder.go_to(Position::End(new));
    let jump = builder.jump(block);
    for &source in sources {
        f.replace_block(f.end_of(source), block, new);
    }
    for phi in f.phi_list(block) {
        let moved: Vec<_> = f[phi].incoming().rev().filter(|(_, from)| sources.contains(from)).collect();
        for &(_, from) in &moved {
            f.remove_incoming(phi, from);
        }
        let ty = f[phi].ty;
        let value = match moved.first() {
            Some(&(first, _)) if !keep_phis && moved.iter().all(|&(value, _)| value == first) => first,
            _ => Builder::before(f, jump).phi(ty, &moved).into(),
        };
        f.add_incoming(phi, value, new);
    }
    new
}

/// Puts a new block, placed after `from`, on the edges from `from` to `to`.
pub fn split_edge(f: &mut Function, from: BlockId, to: BlockId) -> BlockId {
    let name = format!("{}.{}_crit_edge", f[from].name, f[to].name);
    let (new, terminator) = (f.insert_block(name, f.next_block(from)), f.end_of(from));
    let builder = Builder::before(f, terminator);
    builder.go_to(Position::End(new));
    builder.jump(to);
    let edges = f.successors(from).iter().filter(|&&next| next == to).count();
    f.replace_block(terminator, to, new);
    for phi in f.phi_list(to) {
        for _ in 1..edges {
            f.remove_incoming(phi, from);
        }
        f.replace_block(phi, from, new);
    }
    new
}

pub fn fold_single_entry_phis(f: &mut Function, block: BlockId) {
    for phi in f.phi_list(block) {
        let value = Some(f[phi].operand(0)).filter(|&value| value != phi.into());
        f.replace(phi, value.unwrap_or(Value::Poison(f[phi].ty)));
    }
}

/// Appends a block to its predecessor, if they have only each other. Returns the predecessor.
pub fn merge_into_predecessor(f: &mut Function, block: BlockId) -> Option<BlockId> {
    let head = f.predecessors(block).next().filter(|&head| head != block)?;
    if f.predecessors(block).any(|from| from != head) || f.successors(head).iter().any(|&to| to != block) {
        return None;
    }
    fold_single_entry_phis(f, block);
    f.erase(f.end_of(head));
    while let Some(id) = f.first(block) {
        f.move_to(id, Position::End(head));
    }
    for successor in f.successors(head).to_vec() {
        retarget_phis(f, successor, block, head);
    }
    if f[head].name.is_empty() {
        f[head].name = f[block].name.clone();
    }
    f.erase_block(block);
    Some(head)
}

/// Where a block that has only phis and a jump leads, if its predecessors could go there directly.
pub fn bypass_target(f: &Function, block: BlockId) -> Option<BlockId> {
    let target = f.only_successor(block).filter(|&target| target != block && block != f.entry())?;
    if f.after_phis(block) != Position::Before(f.end_of(block)) || f[f.end_of(block)].op != Opcode::Br {
        return None;
    }
    let is_local = |value: Value| value.inst().is_some_and(|id| f.block_of(id) == block);
    let feeds_target = |user| {
        let on_own_edge = |(value, from)| from == block || !is_local(value);
        f.block_of(user) == target && f[user].op == Opcode::Phi && f[user].incoming().all(on_own_edge)
    };
    let agrees = |phi: InstId, source: BlockId| {
        let Some((direct, through)) = f[phi].incoming_from(source).zip(f[phi].incoming_from(block)) else {
            return true;
        };
        Some(direct)
            == f.definition(through)
                .filter(|_| is_local(through))
                .map_or(Some(through), |own| own.incoming_from(source))
    };
    let is_safe = f.phis(block).all(|phi| f.users(phi).all(feeds_target))
        && f.phis(target).all(|phi| f.predecessors(block).all(|source| agrees(phi, source)));
    is_safe.then_some(target)
}

/// Removes a block for which [`bypass_target`] gave `target`.
pub fn bypass(f: &mut Function, block: BlockId, target: BlockId) {
    let sources: Vec<_> = f.predecessors(block).collect();
    let order = f.phis(block).next().map_or(sources.clone(), |phi| f[phi].blocks().to_vec());
    for phi in f.phi_list(target) {
        let Some(value) = f.remove_incoming(phi, block) else { continue };
        let entries: Vec<_> = match value.inst().filter(|&own| f.block_of(own) == block) {
            Some(own) => f[own].incoming().collect(),
            None => order.iter().map(|&source| (value, source)).collect(),
        };
        entries.into_iter().for_each(|(value, source)| f.add_incoming(phi, value, source));
    }
    for source in sources {
        f.replace_block(f.end_of(source), block, target);
    }
    f.erase_block(block);
}

pub fn remove_unreachable(_: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let mut reached = vec![false; f.block_capacity()];
    graph::flood(f, [f.entry()], true, &mut reached);
    let dead: Vec<_> = f.blocks().filter(|block| !reached[block.index()]).collect();
    for &block in &dead {
        for successor in f.successors(block).to_vec() {
            if reached[successor.index()] {
                forget_edge(f, block, successor);
            }
        }
        f.erase(f.end_of(block));
    }
    dead.into_iter().for_each(|block| f.erase_block(block));
}

/// The complement of a condition, reusing one that its block has.
pub fn invert_condition(f: &mut Function, condition: Value) -> Value {
    if let Some(inner) = f.complement_of(condition) {
        return inner;
    }
    let block = condition.inst().map_or(f.entry(), |id| f.block_of(id));
    if let Some(existing) =
        f.users(condition).find(|&user| f.block_of(user) == block && f.complement_of(user.into()) == Some(condition))
    {
        return existing.into();
    }
    let position = condition.inst().filter(|&id| f[id].op != Opcode::Phi).map_or(f.after_phis(block), Position::After);
    Builder::at(f, position).not(condition)
}
