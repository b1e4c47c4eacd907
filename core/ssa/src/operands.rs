//! Which operands an instruction can take together, and how to make it take others.

use smallvec::SmallVec;
use wavelens_isa::{Accepts, Encoding, Feature, OperandSpec, Role, Type, op};
use wavelens_mir::{
    Bank, Class, Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, Special, Sub, Value, inst,
};

use crate::graph::Graph;

pub fn is_inline(f: &Function, ty: Type, operand: &Operand) -> bool {
    operand.imm().is_some_and(|bits| match ty {
        Type::I16 => (-16..=64).contains(&ty.wrap(bits)),
        _ => ty.is_inline(bits, &f.target),
    })
}

fn is_source(slot: &OperandSpec) -> bool {
    matches!(slot.role, Role::Src | Role::MaskIn | Role::Literal)
}

/// Whether an operand goes over the scalar bus: an SGPR, or a constant that takes a dword of its own.
fn uses_bus(f: &Function, slot: &OperandSpec, operand: &Operand) -> bool {
    match operand.value {
        Value::Reg(..) => {
            !f.operand_class(operand).is_some_and(Class::is_vector)
                && !operand.phys().is_some_and(|reg| reg.overlaps(Phys::NULL))
        }
        _ => slot.role == Role::Literal || !is_inline(f, slot.ty, operand),
    }
}

fn bus_limit(f: &Function, inst: &Inst) -> usize {
    let is_wide_shift = matches!(inst.op(), Some(op::V_LSHLREV_B64 | op::V_LSHRREV_B64 | op::V_ASHRREV_I64));
    let limit = if is_wide_shift { 1 } else { f.target.constant_bus_limit() as usize };
    let is_lane_write = inst.opcode == op::V_WRITELANE_B32;
    limit - usize::from(!is_lane_write && inst.reads().intersects(Special::VCC | Special::M0))
}

/// Whether it is, or will become, a vector instruction in the long encoding.
pub fn is_long_vector(inst: &Inst) -> bool {
    inst.is(OpClass::VALU) && inst.encoding == Encoding::Vop3 || inst.opcode == Opcode::SetInactive
}

fn takes_literal(f: &Function, inst: &Inst) -> bool {
    match inst.encoding {
        _ if inst.opcode == Opcode::SetInactive => f.target.has(Feature::Vop3Literal),
        Encoding::Native => {
            !inst.is(OpClass::VMEM) && !matches!(inst.op(), Some(op::V_READLANE_B32 | op::V_WRITELANE_B32))
        }
        Encoding::Vop3 => f.target.has(Feature::Vop3Literal) && !inst.is(OpClass::WMMA),
        _ => false,
    }
}

fn fits_slot(f: &Function, inst: &Inst, slot: &OperandSpec, operand: &Operand) -> bool {
    let Some(class) = f.operand_class(operand) else {
        let is_small = is_inline(f, slot.ty, operand);
        let fits = operand.imm().is_none_or(|bits| match slot.ty {
            Type::I64 => (0..=i32::MAX.into()).contains(&bits) || inst.is(OpClass::SALU) && u32::try_from(bits).is_ok(),
            ty => ty.fits_literal(bits),
        });
        let is_barred = slot.role == Role::ScalarOffset && f.target.has(Feature::RestrictedSoffset)
            || inst.encoding == Encoding::Sdwa && !f.target.has(Feature::SdwaScalar)
            || inst.is(OpClass::MFMA) && f.target.has(Feature::MfmaInlineLiteralBug);
        return slot.accepts.contains(Accepts::CONSTANT) && !is_barred && (is_small || fits && takes_literal(f, inst));
    };
    slot.accepts.contains(match class.bank {
        Bank::Sgpr | Bank::LaneMask => Accepts::SGPR,
        Bank::Vgpr | Bank::AnyVector => Accepts::VGPR,
        Bank::Agpr => Accepts::AGPR,
    })
}

fn splits_accumulator(f: &Function, inst: &Inst, index: usize, operand: &Operand) -> bool {
    let is_agpr = |operand| f.operand_class(operand).map(|class| class.bank == Bank::Agpr);
    index == 2 && !inst.is(OpClass::TIED) && is_agpr(operand).is_some_and(|is| Some(is) != is_agpr(&inst.defs[0]))
}

/// Whether `operand` may take the place of a use, given the others.
pub fn is_legal(f: &Function, inst: &Inst, index: usize, operand: &Operand) -> bool {
    let Some(slot) = inst.slot(index, &f.target) else { return operand.reg().is_some() };
    if !fits_slot(f, inst, &slot, operand) || inst.uses[index].is_tied() && operand.reg().is_none() {
        return false;
    }
    if inst.is(OpClass::MFMA) && splits_accumulator(f, inst, index, operand) {
        return false;
    }
    if !is_source(&slot) || !uses_bus(f, &slot, operand) {
        return true;
    }
    let mut carried: SmallVec<[Value; 4]> = SmallVec::from_elem(operand.value, 1);
    for (other_index, other) in inst.uses.iter().enumerate().filter(|&(other, _)| other != index) {
        let is_carried =
            inst.slot(other_index, &f.target).is_some_and(|slot| is_source(&slot) && uses_bus(f, &slot, other));
        if is_carried
            && !carried.contains(&other.value)
            && !(inst.opcode == op::V_WRITELANE_B32 && other.phys() == Some(Phys::M0))
        {
            carried.push(other.value);
        }
    }
    let literals = carried.iter().filter(|value| !matches!(value, Value::Reg(..))).count();
    literals <= 1 && (!inst.is(OpClass::VALU) && !is_long_vector(inst) || carried.len() <= bus_limit(f, inst))
}

/// Swaps the first two sources, if the target has an instruction that takes them that way round.
pub fn commute(f: &mut Function, id: InstId) -> bool {
    let inst = &f[id];
    let exists = |twin: &wavelens_isa::Op| twin.has_encoding(inst.encoding, &f.target);
    let Some(twin) = inst.op().and_then(|op| op.commuted()).filter(exists) else { return false };
    let fits = |to: usize| inst.slot(to, &f.target).is_some_and(|slot| fits_slot(f, inst, &slot, &inst.uses[1 - to]));
    let is_literal = |slot: OperandSpec| inst.uses[0].reg().is_none() && !is_inline(f, slot.ty, &inst.uses[0]);
    let keeps_literal = inst.is(OpClass::VALU) && inst.slot(0, &f.target).is_some_and(is_literal);
    if inst.uses.len() < 2
        || keeps_literal
        || matches!(inst.encoding, Encoding::Dpp | Encoding::Vop3Dpp)
        || !fits(0)
        || !fits(1)
    {
        return false;
    }
    swap_sources(&mut f[id], twin);
    true
}

pub fn swap_sources(inst: &mut Inst, twin: wavelens_isa::Op) {
    inst.opcode = twin.into();
    inst.uses.swap(0, 1);
    let Some(m) = inst.modifiers.if_set() else { return };
    m.sdwa.src_sel.swap(0, 1);
    for bits in [&mut m.op_sel, &mut m.op_sel_hi, &mut m.neg_lo, &mut m.neg_hi] {
        *bits = *bits & !3 | (*bits & 1) << 1 | *bits >> 1 & 1;
    }
}

pub fn has_modifiers(inst: &Inst) -> bool {
    let m = &inst.modifiers;
    m.clamp
        || m.omod != 0
        || m.op_sel != 0
        || m.selector != 0
        || inst.uses.iter().any(|operand| operand.has(OperandFlags::MODIFIERS))
}

/// Brings a use into a VGPR.
pub fn move_to_vgpr(g: &mut Graph, id: InstId, index: usize) {
    let (operand, slot) = (g[id].uses[index], g[id].slot(index, &g.target));
    let is_half = slot.is_some_and(|slot| g[id].takes_half(&slot, &g.target));
    let source = Operand::new(operand.value);
    let moved = match g.operand_class(&operand) {
        _ if is_half && operand.reg().is_none() => g.compute(id, Class::V16, inst!(op::V_MOV_B16, [], source).e64()),
        Some(class) => g.copy_before(id, if is_half { Class::V16 } else { Class::vgpr(class.dwords()) }, source),
        None if slot.is_some_and(|slot| slot.ty.bits() == 64) => {
            g.compute(id, Class::V64, inst!(Opcode::VectorMove64, [], source))
        }
        None => g.compute(id, Class::V32, inst!(op::V_MOV_B32, [], source)),
    };
    g.set_use(id, index, moved);
}

/// The value that the first active lane has, in SGPRs.
pub fn first_lane(g: &mut Graph, anchor: InstId, source: Operand) -> Operand {
    let class = g.operand_class(&source).unwrap_or(Class::V32);
    let source = match class {
        Class::V16 => widen_half(g, anchor, source),
        _ if class.bank == Bank::Agpr => g.copy_before(anchor, Class::vgpr(class.dwords()), source),
        _ => source.plain(),
    };
    let mut read = |part| {
        g.compute(anchor, Class::S32.with(wavelens_mir::Constraints::NO_M0), inst!(op::V_READFIRSTLANE_B32, [], part))
    };
    if class.dwords() == 1 {
        return read(source);
    }
    let parts: Vec<_> = (0..class.dwords()).map(Sub::dword).map(|sub| (read(source.part(sub)), sub)).collect();
    let whole = g.new_vreg(Class::sgpr(class.dwords()));
    g.before(anchor, Inst::reg_sequence(whole, parts));
    whole.into()
}

pub fn widen_half(g: &mut Graph, anchor: InstId, half: Operand) -> Operand {
    let undefined = g.compute(anchor, Class::V16, inst!(Opcode::ImplicitDef, []));
    g.compute(anchor, Class::V32, inst!(Opcode::RegSequence, [], half.plain(), Sub::LO16, undefined, Sub::HI16))
}

/// Makes a vector instruction's sources legal by copying some to VGPRs.
pub fn fit_sources(g: &mut Graph, id: InstId) {
    let mut slots: SmallVec<[(usize, OperandSpec); 4]> = SmallVec::new();
    for index in 0..g[id].uses.len() {
        if let Some(slot) = g[id].slot(index, &g.target).filter(is_source) {
            slots.push((index, slot));
        }
    }
    let on_bus = |g: &Graph, &(index, slot): &(usize, OperandSpec)| {
        Some(g[id].uses[index]).filter(|operand| uses_bus(g, &slot, operand)).map(|operand| operand.value)
    };
    let mut carried: SmallVec<[Value; 3]> = SmallVec::new();
    let must_stay = slots.iter().filter(|(_, slot)| !slot.accepts.contains(Accepts::VGPR));
    must_stay.filter_map(|source| on_bus(g, source)).for_each(|value| carried.push(value));
    let limit = bus_limit(g, &g[id]);
    if carried.is_empty() && limit > 0 {
        let is_repeated = |&(at, value): &(usize, Value)| {
            matches!(value, Value::Reg(..)) && slots[at + 1..].iter().any(|later| on_bus(g, later) == Some(value))
        };
        let mut scalars = slots.iter().enumerate().filter_map(|(at, source)| Some((at, on_bus(g, source)?)));
        if let Some((_, value)) = scalars.find(is_repeated) {
            carried.push(value);
        }
    }
    for (index, slot) in slots.into_iter().filter(|(_, slot)| slot.accepts.contains(Accepts::VGPR)) {
        let operand = g[id].uses[index];
        match g.operand_class(&operand).filter(|class| class.is_vector()) {
            Some(class) if class.halves > 1 && g[id].takes_half(&slot, &g.target) => {
                g.set_use(id, index, operand.part(Sub::LO16))
            }
            Some(class) if class.halves == 1 && !g[id].takes_half(&slot, &g.target) => {
                let whole = widen_half(g, id, operand);
                g.set_use(id, index, whole);
            }
            _ => {}
        }
        let is_new = uses_bus(g, &slot, &operand) && !carried.contains(&operand.value);
        let is_second_literal = operand.reg().is_none() && carried.iter().any(|value| !matches!(value, Value::Reg(..)));
        if !fits_slot(g, &g[id], &slot, &operand) || is_new && (carried.len() >= limit || is_second_literal) {
            move_to_vgpr(g, id, index);
        } else if is_new {
            carried.push(operand.value);
        }
    }
}
