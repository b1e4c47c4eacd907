//! Puts constants and copied registers straight into the instructions that use them.

mod constants;
mod outputs;

use wavelens_isa::{Encoding, Format, Op, Role, Type, op};
use wavelens_mir::{
    Bank, Class, Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, Sub, VReg, Value, inst,
};

use crate::graph::{Graph, exec_may_change};
use crate::operands::{commute, is_inline, is_legal};

pub fn fold(f: &mut Function) {
    let g = &mut Graph::new(f);
    for block in wavelens_mir::analysis::reverse_post_order(g) {
        let mut in_m0 = None;
        for id in g.inst_list(block) {
            if g.is_removed(id) {
                continue;
            }
            constants::simplify_select(g, id);
            constants::drop_zero_extension(g, id);
            let inst = &g[id];
            let is_move = inst.is_copy() || is_plain_move(inst);
            if inst.writes_reg(Phys::M0) || inst.is_call() {
                let value =
                    inst.uses.first().filter(|source| is_move && source.phys().is_none()).map(|source| source.value);
                if std::mem::replace(&mut in_m0, value) == value && value.is_some() {
                    g.remove(id);
                }
            } else if is_move {
                spread(g, id);
            } else if !g.is_removed(id) {
                outputs::fold(g, id);
            }
        }
    }
}

fn is_plain_move(inst: &Inst) -> bool {
    (inst.is_move() || inst.opcode == op::V_MOV_B16)
        && inst.implicit.is_empty()
        && !crate::operands::has_modifiers(inst)
}

/// Offers what a move reads to all who read what it writes.
fn spread(g: &mut Graph, mov: InstId) {
    let (Some(result), source) = (g[mov].result(), g[mov].uses[0]) else { return };
    if source.phys().is_some() {
        return;
    }
    let is_lossy =
        g.operand_class(&source).is_some_and(|class| class.halves != g[result].class.halves && class.is_vector());
    if is_lossy {
        return;
    }
    offer_to_users(g, mov, result, None, source);
    let mut dead = Some(mov);
    while let Some(id) = dead.filter(|&id| g[id].result().is_some_and(|reg| g.is_unused(reg))) {
        g.remove(id);
        let is_foldable =
            |&def: &InstId| g[def].is_copy() || is_plain_move(&g[def]) || g[def].opcode == Opcode::RegSequence;
        dead = g[id].uses[0].vreg().and_then(|reg| g.def(reg)).filter(is_foldable);
    }
}

/// The part `sub` of a register, a constant or a symbol.
fn part_of(source: Operand, sub: Sub) -> Option<Operand> {
    match source.value {
        _ if sub.is_whole() => Some(source),
        Value::Reg(..) => Some(source.part(sub)),
        Value::Imm(bits) if sub.count <= 2 => {
            Some((bits.0 << (64 - 16 * (sub.first + sub.count)) >> (64 - 16 * sub.count)).into())
        }
        _ => None,
    }
}

/// `only` is the part of a tuple that holds the source.
fn offer_to_users(g: &mut Graph, mov: InstId, reg: VReg, only: Option<Sub>, source: Operand) {
    for user in g.users(reg) {
        let mut index = 0;
        let mut attempts = 0;
        while !g.is_removed(user) && index < g[user].uses.len() {
            let operand = g[user].uses[index];
            let value = match only {
                _ if operand.vreg() != Some(reg) || operand.is_undef() => None,
                Some(part) => (operand.sub() == part).then_some(source),
                None => part_of(source, operand.sub()),
            };
            let is_folded = value.is_some_and(|value| offer(g, mov, user, index, value, only.is_none()));
            // Folding may have swapped the operands.
            attempts += usize::from(is_folded);
            index = if is_folded && attempts < 4 { 0 } else { index + 1 };
        }
        if source.imm().is_some() && !g.is_removed(user) {
            constants::simplify(g, user);
        }
    }
}

fn offer(g: &mut Graph, mov: InstId, user: InstId, index: usize, value: Operand, is_direct: bool) -> bool {
    let is_scalar_half = value.sub().count == 1 && g.is_scalar(&value);
    let value = match value.vreg() {
        Some(_) if is_scalar_half && value.sub().first % 2 == 1 => return false,
        Some(reg) if is_scalar_half => {
            if g[reg].class.halves == 2 {
                reg.into()
            } else {
                reg.part(Sub { count: 2, ..value.sub() })
            }
        }
        _ => value,
    };
    let opcode = g[user].opcode;
    match opcode {
        _ if g[user].encoding == Encoding::Sdwa || !g.is_aligned(&value) => false,
        Opcode::RegSequence => {
            if let Some(tuple) = g[user].result().filter(|_| is_direct) {
                let part = g[user].uses[index + 1].as_sub();
                offer_splat(g, user, tuple);
                offer_to_users(g, mov, tuple, Some(part), value);
            }
            false
        }
        Opcode::Copy => into_copy(g, mov, user, value),
        Opcode::Isa(op::V_READFIRSTLANE_B32 | op::V_READLANE_B32) if index == 0 && !g.is_vector(&value) => {
            if exec_may_change(g, mov, user) {
                return false;
            }
            let result = g[user].defs[0];
            g.rewrite(
                user,
                if value.reg().is_some() { Inst::copy(result, value) } else { inst!(op::S_MOV_B32, [result], value) },
            );
            true
        }
        _ if value.frame().is_some() && into_frame_access(g, user, index, value) => true,
        Opcode::If | Opcode::Else | Opcode::IfBreak | Opcode::Loop | Opcode::EndCf if value.reg().is_some() => {
            try_source(g, user, index, value)
        }
        Opcode::Isa(_) | Opcode::SetInactive | Opcode::Kill | Opcode::Demote | Opcode::VectorMove64 => {
            into_source(g, user, index, value)
        }
        _ => false,
    }
}

/// A tuple of one constant, or a 64-bit constant in halves, is offered as a whole.
fn offer_splat(g: &mut Graph, sequence: InstId, tuple: VReg) -> Option<()> {
    let through_copy = |part: Operand| {
        g.constant(&part).or_else(|| g.constant(g.source(&part).filter(|def| def.is_copy())?.uses.first()?))
    };
    let parts: smallvec::SmallVec<[i64; 4]> = g[sequence]
        .sequence_parts()
        .map(|(part, sub)| through_copy(part).filter(|_| sub.count == 2))
        .collect::<Option<_>>()?;
    for user in g.users(tuple) {
        for index in 0..g[user].uses.len() {
            let is_whole_use =
                g[user].uses[index].value == Value::Reg(tuple.into(), Sub::WHOLE) && g[user].op().is_some();
            let Some(slot) = g[user].slot(index, &g.target).filter(|slot| is_whole_use && slot.role == Role::Src)
            else {
                continue;
            };
            let bits = match parts[..] {
                [low, high] if slot.ty.bits() == 64 => high << 32 | low & 0xffff_ffff,
                [first, ..]
                    if parts.iter().all(|&part| part == first)
                        && (slot.ty.bits() < 64 || first == 0)
                        && slot.ty != Type::V2F32 =>
                {
                    first
                }
                _ => continue,
            };
            into_source(g, user, index, bits.into());
        }
    }
    Some(())
}

fn into_copy(g: &mut Graph, mov: InstId, copy: InstId, value: Operand) -> bool {
    let (result, old) = (g[copy].defs[0], g[copy].uses[0]);
    let Some(class) = g.operand_class(&result) else { return false };
    if value.reg().is_some() {
        let may_skip = result.vreg().is_some()
            && old.sub().is_whole()
            && g[mov].is_copy()
            && (class.is_vector() || g.is_scalar(&value));
        if may_skip {
            g.set_use(copy, 0, value);
        }
        return may_skip;
    }
    let opcode = match (class.bank, class.halves) {
        _ if result.phys() == Some(Phys::SCC) => return false,
        _ if result.phys().is_some_and(|reg| reg != Phys::M0)
            && g.operand_class(&old).is_some_and(|old| old.bank == class.bank && old.is_vector()) =>
        {
            return false;
        }
        (Bank::Sgpr, 2) => op::S_MOV_B32.into(),
        (Bank::Sgpr, 4) if is_inline(g, Type::I64, &value) => op::S_MOV_B64.into(),
        (Bank::Sgpr, 4) => Opcode::ScalarMove64,
        (Bank::Vgpr, 1) => op::V_MOV_B16.into(),
        (Bank::Vgpr, 2) => op::V_MOV_B32.into(),
        (Bank::Vgpr, 4) => Opcode::VectorMove64,
        (Bank::Agpr, 2) if is_inline(g, Type::I32, &value) => op::V_ACCVGPR_WRITE_B32.into(),
        _ => return false,
    };
    let new = inst!(opcode, [result], value);
    g.rewrite(copy, if class == Class::V16 { new.e64() } else { new });
    true
}

fn into_frame_access(g: &mut Graph, user: InstId, index: usize, frame: Operand) -> bool {
    let (inst, role) = (&g[user], g[user].slot(index, &g.target).map(|slot| slot.role));
    let is_private = inst.memory.first().is_some_and(|memory| memory.space == wavelens_mir::space::PRIVATE);
    let base = inst.uses.iter().rposition(|operand| !operand.is_tied()).unwrap_or(0);
    match (inst.format(), role) {
        (Format::Mubuf, Some(Role::Address)) if is_private => g.set_use(user, index, frame),
        (Format::Scratch, Some(Role::Base)) => g.set_use(user, index, frame),
        (Format::Scratch, Some(Role::Address)) if inst.uses[base] == Operand::OFF => {
            (g[user].uses[index], g[user].uses[base]) = (Operand::OFF, frame);
        }
        _ => return false,
    }
    true
}

/// The form of an accumulating instruction whose addend is free.
fn untied(op: Op, f: &Function) -> Option<Op> {
    Some(match op {
        op::V_MAC_F32 => op::V_MAD_F32,
        op::V_MAC_F16 if op::V_MAD_LEGACY_F16.exists(&f.target) => op::V_MAD_LEGACY_F16,
        op::V_MAC_F16 => op::V_MAD_F16,
        op::V_FMAC_F32 => op::V_FMA_F32,
        op::V_FMAC_F16 => op::V_FMA_F16,
        op::V_FMAC_F64 => op::V_FMA_F64,
        op::V_FMAC_DX9_ZERO_F32 => op::V_FMA_DX9_ZERO_F32,
        _ => return None,
    })
}

fn try_source(g: &mut Graph, user: InstId, index: usize, value: Operand) -> bool {
    let inst = &g[user];
    let Some(slot) = inst.slot(index, &g.target) else { return false };
    if slot.ty.is_packed()
        && inst.is(OpClass::PACKED)
        && let Some(bits) = value.imm()
    {
        return constants::into_packed(g, user, index, bits, slot.ty);
    }
    // Whether a constant there is a half or a float depends on more than the opcode.
    if inst.is(OpClass::MIX) && value.reg().is_none() && value.imm() != Some(0) {
        return false;
    }
    let value = value.imm().map_or(value, |bits| slot.ty.wrap(bits).into());
    let is_misfit = g.operand_class(&value).is_some_and(|class| {
        let old = g.operand_class(&inst.uses[index]).unwrap_or(class);
        class.is_vector() && old.is_vector() && class.halves != old.halves
            || inst.uses[index].is_tied()
                && (class.bank != old.bank
                    || !value.sub().is_whole() && inst.op().and_then(|op| untied(op, g)).is_none())
    });
    let takes_address = value.reg().is_some() || value.imm().is_some() || slot.ty.bits() == 32;
    if is_misfit || !takes_address || !is_legal(g, inst, index, &value) {
        return false;
    }
    if let Some((new, old)) = value
        .vreg()
        .zip(inst.uses[index].vreg())
        .filter(|&(new, _)| g[new].class.is_scalar() && g[new].class.halves <= 4)
    {
        g[new].class = g[new].class.with(if g[old].class.is_scalar() {
            g[old].class.constraints
        } else {
            wavelens_mir::Constraints::empty()
        });
    }
    g.set_use(user, index, value);
    true
}

fn into_source(g: &mut Graph, user: InstId, index: usize, value: Operand) -> bool {
    if g[user].opcode == op::S_FMAC_F32 && constants::into_scalar_fma(g, user, index, value)
        || try_source(g, user, index, value)
    {
        return true;
    }
    let Some(op) = g[user].op() else { return false };
    if op == op::S_SETREG_B32 && value.imm().is_some() {
        g[user].opcode = op::S_SETREG_IMM32_B32.into();
        g.set_use(user, index, value);
        return true;
    }
    if let Some(free) = untied(op, g).filter(|_| g[user].encoding == Encoding::Vop3) {
        g[user].opcode = free.into();
        g[user].uses[2].flags -= OperandFlags::TIED;
        if try_source(g, user, index, value) {
            return true;
        }
        g[user].opcode = op.into();
        g[user].uses[2].flags |= OperandFlags::TIED;
    }
    if index > 1 || g[user].uses.iter().take(2).any(|operand| operand.reg().is_none()) || !commute(g, user) {
        return false;
    }
    try_source(g, user, 1 - index, value) || constants::into_short_add(g, user, 1 - index, value) || !commute(g, user)
}
