//! What becomes possible once an instruction's operands are constants.

use wavelens_isa::{Encoding, Type, op};
use wavelens_mir::{Inst, InstFlags, InstId, OpClass, Operand, OperandFlags, Phys, Special, inst};

use crate::graph::Graph;
use crate::operands::{commute, is_inline, is_legal};

fn become_move(g: &mut Graph, id: InstId, source: Operand) {
    let result = g[id].defs[0];
    let mov = if g.is_scalar(&result) { op::S_MOV_B32 } else { op::V_MOV_B32 };
    g.rewrite(
        id,
        if source.reg().is_some() { Inst::copy(result, source.plain()) } else { inst!(mov, [result], source) },
    );
}

/// Logic with constants is computed, or is a move.
pub fn simplify(g: &mut Graph, id: InstId) -> Option<()> {
    let inst = &g[id];
    if inst.writes().contains(Special::SCC) && !inst.has(InstFlags::DEAD_SCC)
        || !matches!(inst.encoding, Encoding::Native | Encoding::Vop3)
    {
        return None;
    }
    let (compute, neutral, absorbing): (fn(i32, i32) -> i32, _, _) = match inst.op()? {
        op::S_AND_B32 | op::V_AND_B32 => (|a, b| a & b, Some(-1), Some(0)),
        op::S_OR_B32 | op::V_OR_B32 => (|a, b| a | b, Some(0), Some(-1)),
        op::S_XOR_B32 | op::V_XOR_B32 => (|a, b| a ^ b, Some(0), None),
        op::S_NOT_B32 | op::V_NOT_B32 => (|a, _| !a, None, None),
        op::S_AND_NOT1_B32 => (|a, b| a & !b, None, None),
        op::S_OR_NOT1_B32 => (|a, b| a | !b, None, None),
        op::S_LSHL_B32 => (|a, b| a << (b & 31), None, None),
        op::V_LSHLREV_B32 => (|a, b| b << (a & 31), None, None),
        op::S_LSHR_B32 => (|a, b| (a as u32 >> (b & 31)) as i32, None, None),
        op::V_LSHRREV_B32 => (|a, b| (b as u32 >> (a & 31)) as i32, None, None),
        op::S_ASHR_I32 => (|a, b| a >> (b & 31), None, None),
        op::V_ASHRREV_I32 => (|a, b| b >> (a & 31), None, None),
        _ => return None,
    };
    let (a, b) = (inst.uses[0], *inst.uses.last()?);
    let source = match (g.constant(&a).map(|bits| bits as i32), g.constant(&b).map(|bits| bits as i32)) {
        (Some(a), Some(b)) => compute(a, b).into(),
        (Some(bits), _) | (_, Some(bits)) if Some(bits) == absorbing => bits.into(),
        (known @ Some(_), _) if known == neutral => b,
        (_, known @ Some(_)) if known == neutral => a,
        _ => return None,
    };
    become_move(g, id, source);
    Some(())
}

/// A select between equal values is a move.
pub fn simplify_select(g: &mut Graph, id: InstId) {
    let uses = &g[id].uses;
    let is_plain = matches!(g[id].encoding, wavelens_isa::Encoding::Native | wavelens_isa::Encoding::Vop3);
    if g[id].opcode == op::V_CNDMASK_B32 && is_plain && !uses.iter().any(|operand| operand.has(OperandFlags::MODIFIERS))
    {
        let (first, constant) = (uses[0], g.constant(&uses[0]));
        if uses[0] == uses[1] || constant.is_some() && constant == g.constant(&uses[1]) {
            become_move(g, id, first);
        }
    }
}

/// Before GFX10, most 16-bit instructions clear the upper half of their result themselves.
pub fn drop_zero_extension(g: &mut Graph, id: InstId) -> Option<()> {
    if g[id].opcode != op::V_AND_B32 || !matches!(g.target.major(), 8 | 9) || g.constant(&g[id].uses[0]) != Some(0xffff)
    {
        return None;
    }
    let (source, result) = (g[id].uses[1], g[id].result()?);
    let def = g.source(&source).filter(|def| def.is(OpClass::VALU) && def.encoding != Encoding::Sdwa)?;
    let producer = def.op().filter(|op| {
        op.info().operands[0].ty.bits() == 16 && !op.is(OpClass::MIX) && !def.reads().contains(Special::M0)
    })?;
    if g.target.major() == 8 || producer.has_encoding(Encoding::Native, &g.target) && !producer.is(OpClass::TIED) {
        g.remove(id);
        g.replace_uses(result, source);
    }
    Some(())
}

/// A pair of halves is an inline constant if some choice of halves makes it one.
pub fn into_packed(g: &mut Graph, id: InstId, index: usize, bits: i64, ty: Type) -> bool {
    let m = *g[id].modifiers;
    let half = |select: u8| (bits >> (16 * (select >> index & 1))) as u16;
    let (low, high) = (half(m.op_sel), half(m.op_sel_hi));
    let whole = |low: u16, high: u16| i64::from((u32::from(high) << 16 | u32::from(low)) as i32);
    let choices = [
        (bits, m.op_sel >> index & 1, m.op_sel_hi >> index & 1, true),
        (whole(low, high), 0, 1, true),
        (low.into(), 0, 0, low == high),
        ((low as i16).into(), 0, 0, low == high),
        (whole(0, low), 1, 1, low == high && ty == Type::V2I16),
        (whole(high, low), 1, 0, true),
    ];
    let may_select = ty != Type::V2F32 && !g[id].is(OpClass::DOT);
    let found = choices
        .into_iter()
        .take(if may_select { 6 } else { 1 })
        .find(|&(bits, .., applies)| applies && is_inline(g, ty, &bits.into()));
    let (bits, low_from, high_from, _) = found.unwrap_or(choices[0]);
    if ty == Type::V2F32 && (bits >> 32 != 0 || found.is_none()) || !is_legal(g, &g[id], index, &bits.into()) {
        return false;
    }
    let m = &mut g[id].modifiers;
    m.op_sel = m.op_sel & !(1 << index) | low_from << index;
    m.op_sel_hi = m.op_sel_hi & !(1 << index) | high_from << index;
    g.set_use(id, index, bits.into());
    true
}

/// With a constant of its own, a scalar multiply-add need not overwrite its addend.
pub fn into_scalar_fma(g: &mut Graph, id: InstId, index: usize, value: Operand) -> bool {
    let (inst, is_small) = (&g[id], |operand: &Operand| operand.reg().is_some() || is_inline(g, Type::F32, operand));
    let others_are_small = inst.uses.iter().enumerate().all(|(at, operand)| at == index || is_small(operand));
    let new = match index {
        _ if value.imm().is_none() || !others_are_small => return false,
        2 => inst!(op::S_FMAAK_F32, [inst.defs[0]], inst.uses[0], inst.uses[1], value),
        _ if is_small(&value) => return false,
        _ => inst!(op::S_FMAMK_F32, [inst.defs[0]], inst.uses[1 - index], value, inst.uses[2].plain()),
    };
    g.rewrite(id, new);
    true
}

/// Where only the short form of an addition with carry takes a literal, it is used if VCC is free.
pub fn into_short_add(g: &mut Graph, id: InstId, index: usize, value: Operand) -> bool {
    const MAX_LOOK: usize = 16;
    let inst = &g[id];
    let adds = matches!(inst.op(), Some(op::V_ADD_CO_U32 | op::V_SUB_CO_U32 | op::V_SUBREV_CO_U32));
    if !adds
        || value.reg().is_some()
        || inst.encoding != Encoding::Vop3
        || inst.modifiers.clamp
        || g.target.major() >= 10
        || !g.is_vector(&inst.uses[1 - index])
    {
        return false;
    }
    let touches = |&other: &InstId| g[other].reads_reg(Phys::VCC) || g[other].writes_reg(Phys::VCC);
    if g.following(id).take(4 * MAX_LOOK).find(touches).is_some_and(|other| g[other].reads_reg(Phys::VCC))
        || index == 1 && !commute(g, id)
    {
        return false;
    }
    let carry = std::mem::replace(&mut g[id].defs[1], Phys::VCC.into());
    g[id].encoding = Encoding::Native;
    g.set_use(id, 0, value);
    if carry.vreg().is_some_and(|reg| !g.is_unused(reg)) {
        g.after(id, Inst::copy(carry, Phys::VCC));
    }
    true
}
