//! Where a memory instruction reaches, as far as its operands show.

use smallvec::SmallVec;
use wavelens_isa::{Format, Role};
use wavelens_mir::{Function, Inst, InstId, Memory, OpClass, Operand, Value};

use super::dependences::members;

pub struct Access {
    pub bases: SmallVec<[Value; 3]>,
    pub offset: i64,
    pub bytes: u32,
}

/// The uses that have this role. An image's further addresses are not listed.
fn uses_with(inst: &Inst, role: Role) -> impl Iterator<Item = &Operand> {
    let specs = inst.op().map_or(&[][..], |op| op.info().operands).iter().filter(|spec| !spec.is_written());
    inst.uses.iter().zip(specs).filter(move |(_, spec)| spec.role == role).map(|(operand, _)| operand)
}

impl Access {
    pub fn of(f: &Function, inst: &Inst) -> Option<Access> {
        let bytes = |operand: &Operand| f.operand_class(operand).map_or(0, |class| class.bits() / 8);
        let bytes = inst.defs.first().map_or_else(|| uses_with(inst, Role::Data).map(bytes).sum(), bytes);
        let mut offset = i64::from(inst.modifiers.offset);
        let in_order = |roles: &[Role]| -> SmallVec<[Value; 3]> {
            let operands = roles.iter().flat_map(|&role| uses_with(inst, role));
            operands.filter(|base| base.reg().is_some() || base.frame().is_some()).map(|base| base.value).collect()
        };
        let bases = match inst.format() {
            Format::Ds if inst.is(OpClass::TWO_OFFSETS) => {
                let is_strided = inst.op()?.name().contains("stride64");
                offset *= i64::from(bytes / 2) * if is_strided { 64 } else { 1 };
                (inst.modifiers.offset + 1 == inst.modifiers.offset1.into()).then(|| in_order(&[Role::Address]))?
            }
            Format::Ds => Some(in_order(&[Role::Address])).filter(|bases| !bases.is_empty())?,
            Format::Mubuf | Format::Mtbuf => {
                offset += uses_with(inst, Role::ScalarOffset).next()?.imm().unwrap_or(0);
                let mut bases = in_order(&[Role::Resource, Role::Address, Role::ScalarOffset]);
                bases.retain(|base| !matches!(base, Value::Frame(_)));
                bases
            }
            Format::Image => {
                let is_scalar = |operand: &&Operand| f.operand_class(operand).is_some_and(|class| class.is_scalar());
                let addresses =
                    inst.uses.iter().skip(inst.may_store().into()).take_while(|operand| !is_scalar(operand));
                inst.uses.iter().find(is_scalar).into_iter().chain(addresses).map(|base| base.value).collect()
            }
            Format::Smem => in_order(&[Role::Base]),
            Format::Flat | Format::Global | Format::Scratch => in_order(&[Role::Address, Role::Base]),
            _ => return None,
        };
        (bytes != 0).then_some(Access { bases, offset, bytes })
    }
}

fn offsets_are_apart(f: &Function, a: &Inst, b: &Inst) -> bool {
    let ([first], [second]) = (&a.memory[..], &b.memory[..]) else { return false };
    if a.modifiers.offset == b.modifiers.offset || first.size == 0 || second.size == 0 {
        return false;
    }
    let (Some(a), Some(b)) = (Access::of(f, a), Access::of(f, b)) else { return false };
    a.bases == b.bases
        && (a.offset + i64::from(first.size) <= b.offset || b.offset + i64::from(second.size) <= a.offset)
}

fn are_plainly_apart(f: &Function, a: &Inst, b: &Inst) -> bool {
    use Format::*;
    match (a.format(), b.format()) {
        _ if a.modifiers.lds || b.modifiers.lds => false,
        (Ds, Ds) | (Mubuf | Mtbuf, Mubuf | Mtbuf) => offsets_are_apart(f, a, b),
        (Ds, other) => other != Flat,
        (Mubuf | Mtbuf | Smem, Scratch | Ds) | (Scratch, Global) | (Global, Scratch) => true,
        (Mubuf | Mtbuf | Smem, Image) => true,
        (Flat | Global | Scratch, Flat | Global | Scratch) => offsets_are_apart(f, a, b),
        _ => false,
    }
}

/// Whether two instructions or bundles, of which one stores, may touch the same memory.
pub fn may_conflict(f: &Function, a: InstId, b: InstId) -> bool {
    if members(f, a).nth(1).is_none() && members(f, b).nth(1).is_none() {
        let (a, b) = (&f[a], &f[b]);
        let overlaps = |ours: &Memory| b.memory.iter().any(|theirs| ours.may_overlap(theirs));
        return a.memory.iter().any(overlaps) && !are_plainly_apart(f, a, b);
    }
    let accesses = |id| members(f, id).flat_map(|inst| &inst.memory);
    accesses(a).count() * accesses(b).count() > 16
        || accesses(a).any(|ours| accesses(b).any(|theirs| ours.may_overlap(theirs)))
}
