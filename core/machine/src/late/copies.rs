//! Lets instructions write to a copy's destination or read from its source, and drops the copies left unneeded.

use smallvec::SmallVec;
use wavelens_isa::Format;
use wavelens_mir::{
    Bank, BlockId, Class, Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, RegSet, Sub,
};

use crate::live::{mark_last_uses, phys_reads, phys_writes};
use crate::registers;

/// Older copies are forgotten, which keeps the time linear.
const MOST_TRACKED: usize = 128;

#[derive(Clone, Copy)]
struct Known {
    id: InstId,
    to: Phys,
    from: Phys,
}

impl Known {
    fn of(f: &Function, id: InstId) -> Option<Known> {
        let (to, from) = f[id].is_copy().then(|| f[id].defs[0].phys().zip(f[id].uses[0].phys()))??;
        (!to.overlaps(from) && to.halves == from.halves).then_some(Known { id, to, from })
    }

    fn overlaps(&self, reg: Phys) -> bool {
        self.to.overlaps(reg) || self.from.overlaps(reg)
    }
}

pub fn run(f: &mut Function) {
    let blocks: Vec<BlockId> = f.blocks().filter(|&block| f.insts(block).any(|id| f[id].is_copy())).collect();
    if blocks.is_empty() {
        return;
    }
    let (liveness, allocatable) = (mark_last_uses(f), registers::allocatable(f));
    for block in blocks {
        backward(f, block, &allocatable);
        forward(f, block, &allocatable, &liveness.live_out(f, block));
    }
}

/// A vector instruction's sources limit each other, so they stay as the allocator left them.
fn can_rename_source(inst: &Inst, source: &Operand) -> bool {
    let is_free = !inst.is(OpClass::VALU) || matches!(inst.format(), Format::Vintrp | Format::Vinterp);
    is_free
        && source.has(OperandFlags::RENAMABLE)
        && !source.is_tied()
        && !source.is_undef()
        && !matches!(inst.opcode, Opcode::InlineAsm(_))
}

/// Whether `new` can stand where the allocator put `old`.
fn fits(f: &Function, inst: &Inst, old: Phys, new: Phys) -> bool {
    let is_short_half = old.halves == 1 && old.index() < 128 && new.index() >= 128;
    let is_plain =
        new.bank() != Bank::Sgpr || new.is_plain_sgpr() || (new.overlaps(Phys::VCC) && !inst.is(OpClass::SMEM));
    old.bank() == new.bank()
        && is_plain
        && !is_short_half
        && registers::class_contains(&f.target, Class { halves: old.halves, ..new.class() }, new)
}

fn has_implicit(inst: &Inst, reg: Phys) -> bool {
    inst.implicit.iter().any(|operand| operand.phys().is_some_and(|other| other.overlaps(reg)))
        || (inst.reads() | inst.writes()).intersects(reg.special())
}

fn backward(f: &mut Function, block: BlockId, allocatable: &RegSet) {
    // Each with the instructions above it that read its source.
    let mut pending: Vec<(Known, SmallVec<[InstId; 2]>)> = Vec::new();
    for id in f.inst_list(block).into_iter().rev() {
        let is_last_use = |copy: &Known| {
            let source = f[id].uses[0];
            source.flags.contains(OperandFlags::KILL | OperandFlags::RENAMABLE)
                && !source.is_undef()
                && f[id].implicit.is_empty()
                && allocatable.contains(copy.to)
        };
        if let Some(copy) = Known::of(f, id).filter(is_last_use) {
            pending.retain(|(other, _)| !other.overlaps(copy.to) && !other.overlaps(copy.from));
            pending.extend((pending.len() < MOST_TRACKED).then(|| (copy, SmallVec::new())));
            continue;
        }
        if pending.is_empty() {
            continue;
        }
        let inst = &f[id];
        if inst.is_call() || inst.writes_reg(Phys::EXEC) {
            pending.retain(|(copy, _)| !inst.is_call() && copy.to.bank() == Bank::Sgpr);
        }
        for index in 0..inst.defs.len() {
            let (inst, def) = (&f[id], f[id].defs[index]);
            let Some(at) = pending.iter().position(|(copy, _)| def.phys() == Some(copy.from)) else { continue };
            let Known { to, from, .. } = pending[at].0;
            let is_bound = inst.uses.iter().any(Operand::is_tied)
                || def.has(OperandFlags::EARLY_CLOBBER)
                || has_implicit(inst, from);
            let is_plain = inst.op().is_some()
                || matches!(inst.opcode, Opcode::VectorMove64 | Opcode::ScalarMove64 | Opcode::PcRelativeAddress);
            if def.has(OperandFlags::RENAMABLE)
                && is_plain
                && !is_bound
                && !inst.writes_reg(to)
                && fits(f, inst, from, to)
                && pending[at].1.iter().all(|&user| fits(f, &f[user], from, to))
            {
                let (copy, users) = pending.remove(at);
                let renamed = f[copy.id].defs[0].without(OperandFlags::DEAD);
                f[id].defs[index] = renamed;
                for user in users {
                    f[user]
                        .uses
                        .iter_mut()
                        .filter(|source| source.phys() == Some(from))
                        .for_each(|source| *source = renamed);
                }
                f.remove(copy.id);
            }
        }
        let inst = &f[id];
        pending.retain_mut(|(copy, users)| {
            let names =
                |source: &&Operand| source.phys().is_some_and(|reg| reg.overlaps(copy.from)) && !source.is_undef();
            let can_follow = |source: &Operand| {
                source.phys() == Some(copy.from) && can_rename_source(inst, source) && inst.op().is_some()
            };
            users.extend(inst.uses.iter().any(|source| names(&source)).then_some(id));
            !phys_writes(f, inst).any(|reg| copy.overlaps(reg))
                && !phys_reads(f, inst).any(|reg| reg.overlaps(copy.to))
                && !has_implicit(inst, copy.from)
                && inst.uses.iter().filter(names).all(can_follow)
        });
    }
}

fn forward(f: &mut Function, block: BlockId, allocatable: &RegSet, live_out: &RegSet) {
    let (mut available, mut unread): (Vec<Known>, Vec<Known>) = Default::default();
    for id in f.inst_list(block) {
        if available.is_empty() && unread.is_empty() && !f[id].is_copy() {
            continue;
        }
        if let Some(copy) =
            Known::of(f, id).filter(|copy| allocatable.contains(copy.to) && allocatable.contains(copy.from))
        {
            let repeats = |earlier: &Known, to: Phys, from: Phys| {
                earlier.to.contains(to)
                    && earlier.from.contains(from)
                    && to.unit - earlier.to.unit == from.unit - earlier.from.unit
            };
            if available
                .iter()
                .any(|earlier| repeats(earlier, copy.to, copy.from) || repeats(earlier, copy.from, copy.to))
            {
                f.remove(id);
                continue;
            }
        }
        for def in f[id].defs.iter().filter(|def| def.has(OperandFlags::EARLY_CLOBBER)).filter_map(Operand::phys) {
            available.retain(|copy| !copy.overlaps(def));
        }
        for index in (0..f[id].uses.len()).filter(|_| !available.is_empty()) {
            forward_source(f, id, index, &available, allocatable);
        }
        let inst = &f[id];
        if !unread.is_empty() || !available.is_empty() {
            phys_reads(f, inst).for_each(|reg| unread.retain(|copy| !copy.to.overlaps(reg)));
            phys_writes(f, inst).for_each(|reg| available.retain(|copy| !copy.overlaps(reg)));
        }
        if let Opcode::Call(call) = inst.opcode {
            let clobbers = &f.info.calls[call.0 as usize].clobbers;
            available.retain(|copy| !clobbers.overlaps(copy.to) && !clobbers.overlaps(copy.from));
        }
        // A copy reaches only the lanes that are on.
        if inst.writes_reg(Phys::EXEC) && !matches!(inst.op(), Some(op) if op == crate::wave::Wave::of(f).and) {
            available.retain(|copy| copy.to.bank() == Bank::Sgpr);
        }
        // What a later write hides is dead, but is left for the end of the block to judge.
        let written: SmallVec<[Phys; 2]> = phys_writes(f, inst).collect();
        let hidden: SmallVec<[InstId; 2]> =
            unread.iter().filter(|copy| written.iter().any(|reg| reg.contains(copy.to))).map(|copy| copy.id).collect();
        unread.retain(|copy| !hidden.contains(&copy.id));
        hidden.into_iter().for_each(|dead| f.remove(dead));
        if let Some(copy) = Known::of(f, id).filter(|_| available.len().max(unread.len()) < MOST_TRACKED) {
            available.push(copy);
            unread.extend(allocatable.contains(copy.to).then_some(copy));
        } else if f[id].is_copy() && f[id].defs[0].value == f[id].uses[0].value {
            f.remove(id);
        }
    }
    unread.into_iter().filter(|copy| !live_out.overlaps(copy.to)).for_each(|copy| f.remove(copy.id));
}

fn forward_source(f: &mut Function, id: InstId, index: usize, available: &[Known], allocatable: &RegSet) -> Option<()> {
    let (inst, source) = (&f[id], f[id].uses[index]);
    let old = source.phys().filter(|_| can_rename_source(inst, &source))?;
    let copy = available.iter().find(|copy| copy.to.contains(old) && allocatable.contains(copy.from))?;
    let new = copy.from.part(Sub { first: (old.unit - copy.to.unit) as u8, count: old.halves });
    let is_allowed = match inst.defs.first().and_then(Operand::phys).filter(|_| inst.is_copy()) {
        Some(result) => {
            let can_cross =
                result.bank() == new.bank() || (result.bank() == Bank::Vgpr && new.dwords() <= 4 && new.halves > 1);
            can_cross
                && old == copy.to
                && (!result.overlaps(copy.from) || result == copy.from)
                && registers::class_contains(&f.target, new.class(), new)
        }
        None => inst.op().is_some() && fits(f, inst, old, new),
    };
    if is_allowed && !has_implicit(inst, old) {
        let kept = f[copy.id].uses[0].flags & (OperandFlags::RENAMABLE | OperandFlags::UNDEF);
        f[id].uses[index] = Operand::from(new).with(kept | source.flags & OperandFlags::MODIFIERS);
    }
    Some(())
}
