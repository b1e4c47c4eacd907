//! Keeps one copy of the instructions with which several blocks end, or with which both sides of a branch start.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use wavelens_mir::analysis::Loops;
use wavelens_mir::{BlockId, Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, Probability};

use super::branches::{self, Ending, analyse, explicit, settle};
use crate::live::{phys_reads, phys_writes};

/// The shortest common tail that is worth a new branch.
const WORTH_A_BRANCH: usize = 3;
const MOST_CANDIDATES: usize = 150;

pub fn are_identical(a: &Inst, b: &Inst) -> bool {
    let key = |operand: &Operand| (operand.value, operand.flags & (OperandFlags::MODIFIERS | OperandFlags::DEF));
    (a.opcode, a.encoding) == (b.opcode, b.encoding)
        && a.operands().map(key).eq(b.operands().map(key))
        && a.modifiers == b.modifiers
}

/// What is left of two identical instructions must be true of both.
fn absorb(f: &mut Function, kept: InstId, gone: InstId) {
    let other = f[gone].clone();
    for (ours, theirs) in f[kept].operands_mut().zip(other.operands()) {
        ours.flags.remove(OperandFlags::UNDEF & !theirs.flags);
    }
    if f[kept].memory != other.memory {
        f[kept].memory.extend(other.memory);
    }
    f.remove(gone);
}

/// A block's instructions from the end, less its branches.
fn tail(f: &Function, block: BlockId) -> impl Iterator<Item = InstId> {
    f.insts_reversed(block).skip_while(|&id| f[id].is(OpClass::BRANCH))
}

fn common_length(f: &Function, a: BlockId, b: BlockId) -> usize {
    let is_same =
        |&(a, b): &(InstId, InstId)| are_identical(&f[a], &f[b]) && !matches!(f[a].opcode, Opcode::InlineAsm(_));
    tail(f, a).zip(tail(f, b)).take_while(is_same).count()
}

pub fn merge_tails(f: &mut Function, is_placed: bool) -> bool {
    let loops = is_placed.then(|| Loops::of(f));
    let exits = f.blocks().filter(|&block| f[block].successors.is_empty()).collect();
    let mut changed = merge_among(f, exits, None);
    for join in f.block_list().into_iter().skip(1) {
        // Once the blocks are placed, loops stay as they are.
        if f[join].predecessors.len() < 2 || loops.as_ref().is_some_and(|loops| loops.is_header(join)) {
            continue;
        }
        let is_near = |&from: &BlockId| {
            from != join && loops.as_ref().is_none_or(|loops| loops.innermost(from) == loops.innermost(join))
        };
        let sources: Vec<BlockId> = f[join].predecessors.iter().copied().filter(is_near).collect();
        // llc's search leaves each jump pointing at the last join that it looked at.
        for &from in &sources {
            if let Some(Ending { conditional: Some((op, taken)), jump: Some(other) }) = analyse(f, from)
                && taken == join
            {
                settle(f, from, Ending { conditional: Some((branches::opposite(op), other)), jump: Some(join) });
            }
        }
        let leads_only_here = |&from: &BlockId| f[from].successors.len() == 1 && analyse(f, from).is_some();
        changed |= merge_among(f, sources.into_iter().filter(leads_only_here).collect(), Some(join));
    }
    changed
}

fn merge_among(f: &mut Function, mut blocks: Vec<BlockId>, join: Option<BlockId>) -> bool {
    blocks.truncate(MOST_CANDIDATES);
    let mut changed = false;
    while blocks.len() > 1 {
        let falling = join.and_then(|join| f.previous_block(join));
        let is_whole = |block, length| tail(f, block).nth(length).is_none();
        let worth = |a: BlockId, b: BlockId| {
            let length = common_length(f, a, b);
            let follows = |first, second| f.next_block(first) == Some(second) && is_whole(second, length);
            let saves_jump = join.is_some() && falling != Some(a) && falling != Some(b);
            let is_free = (falling == Some(a) || falling == Some(b)) || follows(a, b) || follows(b, a);
            let is_worth = is_free || length + usize::from(saves_jump) >= WORTH_A_BRANCH;
            if is_worth { length } else { 0 }
        };
        let key = |block| tail(f, block).next().map(|id| FxBuildHasher.hash_one(f[id].opcode));
        let last = blocks[blocks.len() - 1];
        let rivals = || blocks.iter().copied().filter(|&other| other != last && key(other) == key(last));
        let length = rivals().map(|other| worth(last, other)).max().unwrap_or(0);
        if length == 0 {
            blocks.pop();
            continue;
        }
        let group: Vec<BlockId> = rivals().filter(|&other| worth(last, other) == length).chain([last]).collect();
        let whole = || group.iter().copied().filter(|&block| is_whole(block, length) && block != f.entry());
        let host = whole().find(|&block| falling == Some(block)).or(whole().next_back());
        let host = host.or(falling.filter(|block| group.contains(block)));
        let host =
            host.unwrap_or_else(|| group.iter().copied().min_by_key(|&block| tail(f, block).count()).unwrap_or(last));
        let before_tail = tail(f, host).nth(length);
        let shared = match before_tail {
            Some(id) => f.split_after(id),
            None if host == f.entry() => {
                blocks.pop();
                continue;
            }
            None => host,
        };
        for &block in group.iter().filter(|&&block| block != host) {
            let pairs: Vec<(InstId, InstId)> = tail(f, shared).zip(tail(f, block)).take(length).collect();
            pairs.into_iter().for_each(|(kept, gone)| absorb(f, kept, gone));
            join.into_iter().for_each(|join| f.remove_edge(block, join));
            f.add_edge(block, shared, Probability::ALWAYS);
            settle(f, block, Ending { conditional: None, jump: Some(shared) });
        }
        blocks.retain(|block| !group.contains(block));
        blocks.push(shared);
        changed = true;
    }
    changed
}

pub fn hoist_heads(f: &mut Function) -> bool {
    let mut changed = false;
    for block in f.block_list() {
        let Some(Ending { conditional: Some((_, a)), jump: Some(b) }) = explicit(f, block, f.next_block(block)) else {
            continue;
        };
        if a == b || f[a].predecessors.len() > 1 || f[b].predecessors.len() > 1 {
            continue;
        }
        // The instruction that sets the condition stays next to the branch.
        let Some(&branch) = branches::branch_list(f, block).last() else { continue };
        let sets_condition = |&id: &InstId| phys_reads(f, &f[branch]).any(|reg| f[id].writes_reg(reg));
        let anchor = f.previous(branch).filter(sets_condition).unwrap_or(branch);
        if f[anchor].has_side_effects() || f[anchor].may_store() || f[anchor].is_call() {
            continue;
        }
        while let Some((kept, gone)) =
            f.first(a).zip(f.first(b)).filter(|&(kept, gone)| are_identical(&f[kept], &f[gone]))
        {
            let (inst, passed) = (&f[kept], [&f[anchor], &f[branch]]);
            let is_touched = |reg: Phys| passed.iter().any(|other| other.reads_reg(reg) || other.writes_reg(reg));
            let is_movable = inst.is_removable() && (!inst.may_load() || inst.is_invariant_load());
            if !is_movable
                || phys_writes(f, inst).any(is_touched)
                || phys_reads(f, inst).any(|reg| f[anchor].writes_reg(reg))
            {
                break;
            }
            absorb(f, kept, gone);
            f.move_to(kept, wavelens_mir::Place::Before(anchor));
            changed = true;
        }
    }
    changed
}
