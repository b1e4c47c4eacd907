//! Gives instructions their shortest encodings. Before allocation it also asks for the registers that those need.

use wavelens_isa::{Encoding, Feature, Format, Op, Role, Type, op};
use wavelens_mir::{Function, Inst, InstFlags, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, inst};

use crate::graph::Graph;
use crate::operands::{commute, has_modifiers, is_legal};
use crate::peephole::literal_forms;

pub fn shrink_virtual(f: &mut Function) {
    let g = &mut Graph::new(f);
    for id in g.all_inst_list() {
        if g.is_removed(id) {
            continue;
        }
        let carry = g[id]
            .defs
            .get(1)
            .and_then(Operand::vreg)
            .filter(|_| g[id].is(OpClass::VALU) && g.target.has(Feature::Gfx103Insts));
        if carry.is_some_and(|carry| g.is_unused(carry)) {
            g[id].defs[1] = g.by_wave(Phys::NULL, Phys::NULL64).into();
        }
        if shrink_inst(g, id, false) {
            _ = take_literal(g, id) || commute(g, id) && (take_literal(g, id) || !commute(g, id));
        }
    }
}

/// For code with physical registers.
pub fn shrink(f: &mut Function) {
    for id in f.all_inst_list() {
        shrink_inst(f, id, true);
    }
}

fn take_literal(g: &mut Graph, id: InstId) -> bool {
    let source = g[id].uses[0];
    let constant = g.source(&source).filter(|def| def.is_move_immediate()).map(|def| def.uses[0]);
    let Some(constant) = constant.filter(|constant| is_legal(g, &g[id], 0, constant)) else { return false };
    g.set_use(id, 0, constant);
    source.vreg().filter(|&reg| g.is_unused(reg)).and_then(|reg| g.def(reg)).into_iter().for_each(|def| g.remove(def));
    true
}

/// Returns whether a vector instruction became short.
fn shrink_inst(f: &mut Function, id: InstId, is_allocated: bool) -> bool {
    let Opcode::Isa(op) = f[id].opcode else { return false };
    match op {
        op::V_MOV_B32 | op::S_MOV_B32 if f[id].encoding == Encoding::Native => _ = shorten_move(f, id),
        op::S_ADD_I32 | op::S_MUL_I32 => _ = shorten_arithmetic(f, id),
        op::S_OR_B32
            if f[id].has(InstFlags::DISJOINT) && f[id].has(InstFlags::DEAD_SCC) && shorten_logic(f, id).is_none() =>
        {
            _ = shorten_arithmetic(f, id)
        }
        op::S_AND_B32 | op::S_OR_B32 | op::S_XOR_B32 => _ = shorten_logic(f, id),
        _ if op.format() == Format::Sopc && op.is(OpClass::COMPARE) => _ = shorten_comparison(f, id),
        _ if op.format() == Format::Image && is_allocated => _ = join_addresses(f, id),
        _ if f[id].encoding != Encoding::Vop3 => {}
        _ if !op.is(OpClass::TIED) && literal_forms(op).is_some() => {
            _ = is_allocated && shorten_multiply_add(f, id).is_some()
        }
        _ => return shorten_vector(f, id, is_allocated),
    }
    false
}

fn literal(f: &Function, operand: &Operand) -> Option<i32> {
    operand.imm().filter(|&bits| !Type::I32.is_inline(bits, &f.target)).map(|bits| bits as i32)
}

fn shorten_move(f: &mut Function, id: InstId) -> Option<()> {
    let bits = f[id].defs[0].phys().and(literal(f, &f[id].uses[0]))?;
    let (is_scalar, is_small) = (f[id].is(OpClass::SALU), |bits: i32| Type::I32.is_inline(bits.into(), &f.target));
    let (op, bits) = match () {
        _ if is_scalar && i16::try_from(bits).is_ok() => (op::S_MOVK_I32, bits),
        _ if !is_scalar && is_small(!bits) => (op::V_NOT_B32, !bits),
        _ if is_small(bits.reverse_bits()) => {
            (if is_scalar { op::S_BREV_B32 } else { op::V_BFREV_B32 }, bits.reverse_bits())
        }
        _ => return None,
    };
    (f[id].opcode, f[id].uses[0]) = (op.into(), bits.into());
    Some(())
}

/// Whether the first source is also the result. Before allocation, asks for that.
fn works_in_place(f: &mut Function, id: InstId, source: Operand) -> bool {
    let result = f[id].defs[0];
    if let Some((virtual_result, reg)) = result.vreg().zip(source.reg()) {
        f[virtual_result].hint = Some(reg);
        reg.vreg().into_iter().for_each(|source| f[source].hint = result.reg());
    }
    result.value == source.value
}

fn shorten_arithmetic(f: &mut Function, id: InstId) -> Option<()> {
    if f[id].uses[0].reg().is_none() && f[id].uses[1].reg().is_some() {
        f[id].uses.swap(0, 1);
    }
    let (source, constant) = (f[id].uses[0], f[id].uses[1]);
    let is_in_place = works_in_place(f, id, source);
    let bits = literal(f, &constant).filter(|&bits| is_in_place && i16::try_from(bits).is_ok())?;
    let inst = &mut f[id];
    inst.opcode = if inst.opcode == op::S_MUL_I32 { op::S_MULK_I32 } else { op::S_ADDK_I32 }.into();
    inst.uses = [bits.into(), source.tied()].into_iter().collect();
    Some(())
}

fn shorten_logic(f: &mut Function, id: InstId) -> Option<()> {
    let (source, bits) = (f[id].uses[0], literal(f, &f[id].uses[1])?);
    let is_free = !crate::graph::is_scc_read_after(f, id);
    let (op, operand) = match f[id].op()? {
        op::S_AND_B32 if is_free && bits.count_zeros() == 1 => (op::S_BITSET0_B32, bits.trailing_ones() as i32),
        op::S_OR_B32 if is_free && bits.count_ones() == 1 => (op::S_BITSET1_B32, bits.trailing_zeros() as i32),
        _ if !Type::I32.is_inline((!bits).into(), &f.target) => return None,
        op::S_AND_B32 => (op::S_AND_NOT1_B32, !bits),
        op::S_OR_B32 => (op::S_OR_NOT1_B32, !bits),
        _ => (op::S_XNOR_B32, !bits),
    };
    if works_in_place(f, id, source) {
        let uses = if op.is(OpClass::TIED) { [operand.into(), source.tied()] } else { [source, operand.into()] };
        (f[id].opcode, f[id].uses) = (op.into(), uses.into_iter().collect());
    }
    Some(())
}

fn shorten_comparison(f: &mut Function, id: InstId) -> Option<()> {
    if !op::S_CMPK_EQ_U32.exists(&f.target) {
        return None;
    }
    if f[id].uses[0].reg().is_none() {
        commute(f, id);
    }
    let (bits, name) = (f[id].uses[0].reg().and(literal(f, &f[id].uses[1]))?, f[id].op()?.name());
    let test = name.strip_prefix("s_cmp_")?.strip_suffix("32").filter(|test| !test.ends_with('f'))?;
    let (is_equality, fits_signed) = (test.starts_with("eq") || test.starts_with("lg"), i16::try_from(bits).is_ok());
    let kind = match () {
        _ if fits_signed && (is_equality || test.ends_with('i')) => "i32",
        _ if u16::try_from(bits).is_ok() && (is_equality || test.ends_with('u')) => "u32",
        _ => return None,
    };
    f[id].opcode = Op::named(&["s_cmpk_", &test[..3], kind].concat())?.into();
    Some(())
}

/// Separate address registers that happen to be in a row are one tuple.
fn join_addresses(f: &mut Function, id: InstId) -> Option<()> {
    let (inst, first) = (&f[id], usize::from(f[id].may_store()));
    let end = (first..inst.uses.len())
        .find(|&at| inst.slot(at, &f.target).is_some_and(|slot| slot.role == Role::Resource))?;
    if end - first < 2 || f.target.major() >= 12 {
        return None;
    }
    let extend = |tuple: Phys, next: &Operand| {
        let next = next.phys().filter(|next| usize::from(next.unit) == tuple.units().end)?;
        Some(Phys { halves: tuple.halves + next.halves, ..tuple })
    };
    let tuple = inst.uses[first + 1..end]
        .iter()
        .try_fold(inst.uses[first].phys()?, extend)
        .filter(|tuple| tuple.dwords() <= 12)?;
    f[id].uses.drain(first + 1..end);
    f[id].uses[first] = tuple.into();
    Some(())
}

fn shorten_multiply_add(f: &mut Function, id: InstId) -> Option<()> {
    let inst = &f[id];
    let (scaled, offset, ty) =
        literal_forms(inst.op()?).filter(|forms| forms.0.exists(&f.target) && !has_modifiers(inst))?;
    let is_literal = |at: usize| inst.uses[at].imm().is_some_and(|bits| !ty.is_inline(bits, &f.target));
    let is_vector = |at: usize| inst.uses[at].phys().is_some_and(|reg| reg.class().is_vector());
    let (op, order) = match () {
        _ if !fits_short_halves(f, inst) => return None,
        _ if is_literal(2) && is_vector(1) => (offset, [0, 1, 2]),
        _ if is_literal(2) && is_vector(0) => (offset, [1, 0, 2]),
        _ if is_vector(2) && is_literal(1) => (scaled, [0, 1, 2]),
        _ if is_vector(2) && is_literal(0) => (scaled, [1, 0, 2]),
        _ => return None,
    };
    let [a, b, c] = order.map(|at| inst.uses[at]);
    let new = Inst { flags: inst.flags, implicit: inst.implicit.clone(), ..inst!(op, [inst.defs[0]], a, b, c) };
    f.replace(id, new);
    Some(())
}

/// From GFX11 on, the short 16-bit encodings can name only the first 128 VGPRs.
fn fits_short_halves(f: &Function, inst: &Inst) -> bool {
    let is_16_bit = inst.op().is_some_and(|op| op.info().operands.iter().any(|spec| spec.ty.bits() == 16));
    let is_low = |operand: &Operand| operand.phys().is_none_or(|reg| !reg.class().is_vector() || reg.index() < 128);
    f.target.major() < 11 || !is_16_bit || inst.defs.iter().chain(&inst.uses).all(is_low)
}

fn can_be_short(f: &Function, inst: &Inst) -> bool {
    let has_second = inst.slot(1, &f.target).is_some_and(|slot| slot.role == Role::Src) && inst.uses.len() > 1;
    inst.op().is_some_and(|op| op.has_encoding(Encoding::Native, &f.target))
        && !has_modifiers(inst)
        && (!has_second || f.operand_class(&inst.uses[1]).is_some_and(|class| class.is_vector()))
}

fn shorten_vector(f: &mut Function, id: InstId, is_allocated: bool) -> bool {
    let has_short_form = f[id].op().is_some_and(|op| op.has_encoding(Encoding::Native, &f.target));
    if !has_short_form || !(can_be_short(f, &f[id]) || commute(f, id) && can_be_short(f, &f[id])) {
        return false;
    }
    let (inst, vcc) = (&f[id], f.vcc());
    let written = if inst.is(OpClass::COMPARE) {
        inst.defs.first().filter(|_| inst.writes().is_empty() || f.target.major() < 10)
    } else {
        inst.defs.get(1)
    };
    let read = (2..inst.uses.len())
        .find(|&at| inst.slot(at, &f.target).is_some_and(|slot| slot.role == Role::MaskIn))
        .map(|at| &inst.uses[at]);
    // llc takes the first source of an integer `v_cmpx` for its result, and so leaves it long.
    let has_plain_sources = inst.slot(0, &f.target).is_some_and(|slot| !slot.ty.is_float() && slot.ty.bits() > 16);
    if inst.is(OpClass::COMPARE) && written.is_none() && has_plain_sources && inst.uses[0].reg().is_some() {
        return false;
    }
    let masks = [written.copied(), read.copied()];
    masks.iter().flatten().filter_map(Operand::vreg).for_each(|mask| f[mask].hint = Some(vcc.into()));
    let waits_for_registers = !is_allocated && f.target.has(Feature::Vop3Literal);
    if waits_for_registers
        || masks.iter().flatten().any(|mask| mask.phys() != Some(vcc))
        || !fits_short_halves(f, &f[id])
    {
        return false;
    }
    f[id].encoding = Encoding::Native;
    f[id]
        .operands_mut()
        .filter(|operand| operand.phys() == Some(vcc))
        .for_each(|mask| mask.flags -= OperandFlags::RENAMABLE);
    true
}
