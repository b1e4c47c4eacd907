//! Comparisons and selects.

use wavelens_isa::{Feature, Op, op};
use wavelens_mir::{Early, Inst, Opcode, Operand, inst};

use super::modifiers::modified;
use super::*;

const FLOAT_TESTS: [&str; 16] =
    ["f", "eq", "gt", "ge", "lt", "le", "lg", "o", "u", "nlg", "nle", "nlt", "nge", "ngt", "neq", "t"];

fn comparison_named(unit: char, cc: Cc, ty: Ty) -> Option<Op> {
    let (test, kind) = match cc.relation() {
        Cc::NE if ty.is_int() => (if unit == 's' { "lg" } else { "ne" }, 'u'),
        _ if ty.is_int() => (FLOAT_TESTS[usize::from(cc.0 & 7)], if cc.is_u() || cc.is_equality() { 'u' } else { 'i' }),
        Cc::NE if cc.0 & Cc::NO_NAN != 0 => ("neq", 'f'),
        _ => (FLOAT_TESTS[usize::from(cc.0 & 15)], 'f'),
    };
    let width = ["16", "32", "64"].get(ty.width().ilog2().checked_sub(4)? as usize)?;
    let mut name = [unit as u8; 20];
    let mut length = 1;
    for piece in [b"_cmp_", test.as_bytes(), &[b'_', kind as u8], width.as_bytes()] {
        name[length..][..piece.len()].copy_from_slice(piece);
        length += piece.len();
    }
    Op::named(std::str::from_utf8(&name[..length]).ok()?)
}

pub fn vector_compare(cc: Cc, ty: Ty) -> Option<Op> {
    comparison_named('v', cc, ty)
}

/// A test of whether any lane passed a vector comparison.
pub fn as_ballot_test(condition: V) -> Option<(Cc, V)> {
    let (cc, mask, zero) = condition.as_cmp()?;
    let is_mask = matches!(mask.op(), N::CmpMask(_)) || mask.op() == N::Ballot;
    (is_mask && cc.is_equality() && zero.is(0)).then_some((cc, mask))
}

/// Whether the mask of a condition has no bits of inactive lanes.
fn is_exact_mask(v: V, depth: u32) -> bool {
    match v.op() {
        N::Cmp(_) => v.divergent(),
        N::Class => true,
        N::And | N::Or | N::Xor => depth < 6 && v.args().iter().all(|&arg| is_exact_mask(arg, depth + 1)),
        _ => false,
    }
}

impl<'d> Selector<'d> {
    fn scalar_compare(&self, v: V) -> Option<Op> {
        let (cc, a, _) = v.as_cmp().filter(|_| !v.divergent())?;
        comparison_named('s', cc, a.ty()).filter(|&op| self.env.has_op(op))
    }

    pub(super) fn is_scalar_comparison(&self, v: V) -> bool {
        self.scalar_compare(v).is_some() && as_ballot_test(v).is_none()
    }

    /// A comparison whose result is SCC.
    pub(super) fn set_scc(&self, mut compare: Inst) -> Operand {
        let result = self.temp(self.env.mask_class());
        compare.defs.push(result);
        self.push_one(Role::SetsScc, compare);
        result
    }

    pub(super) fn comparison(&self, v: V<'d>) -> Option<Operand> {
        Some(match v.op() {
            N::Cmp(cc) | N::CmpMask(cc) => match self.scalar_compare(v) {
                Some(op) => self.set_scc(inst!(op, [], v.arg(0), v.arg(1))),
                None => self.with_modifiers(vector_compare(cc, v.arg(0).ty())?, &v.args()),
            },
            N::Class => {
                let op =
                    float::by_width(v.arg(0).ty(), [op::V_CMP_CLASS_F16, op::V_CMP_CLASS_F32, op::V_CMP_CLASS_F64]);
                let classes = v
                    .arg(1)
                    .signed_k()
                    .filter(|_| v.arg(1).ty() == I32)
                    .map_or(v.arg(1).into(), |k| self.vector_constant(k));
                valu!(self, op, modified(v.arg(0)), classes)
            }
            N::Ballot if is_exact_mask(v.arg(0), 0) => {
                self.pseudo(inst!(Opcode::Copy, [], v.arg(0)), self.env.mask_class())
            }
            N::Ballot => {
                valu!(self, op::V_CMP_NE_U32, valu!(self, op::V_CNDMASK_B32, 0, 1, v.arg(0)), self.scalar_constant(0))
            }
            _ => self.choice(v),
        })
    }

    fn choice(&self, v: V<'d>) -> Operand {
        let ((condition, then, otherwise), ty) = (v.three(), v.ty());
        let is_scalar =
            !v.divergent() && (ty.is_int() && ty.bits >= 32 || ty == F32 && self.env.has(Feature::PseudoScalarTrans));
        if is_scalar {
            let op = if ty.size() == 64 { op::S_CSELECT_B64 } else { op::S_CSELECT_B32 };
            let inst = self.with_defs(inst!(op, [], then, otherwise));
            let result = inst.defs[0];
            self.push(Unit { condition: Some(condition.into()), ..Unit::default() }, Some(inst));
            return result;
        }
        match ty.size() {
            64 => self.pseudo(inst!(Opcode::Early(Early::VectorSelect64), [], otherwise, then, condition), Class::V64),
            16 if self.env.true16 => valu!(self, op::V_CNDMASK_B16, chosen(otherwise), chosen(then), condition),
            16 => valu!(self, op::V_CNDMASK_B32, otherwise, then, condition),
            _ => valu!(self, op::V_CNDMASK_B32, chosen(otherwise), chosen(then), condition),
        }
    }
}

/// A source of a select, which applies modifiers to the bits without canonicalising them.
fn chosen(v: V) -> Operand {
    let sign = v.ty().sign_bit();
    let (inner, flags) = match v.op() {
        N::FNeg | N::FAbs if !v.ty().is_vector() => return modified(v),
        _ if v.ty() != I32 => return v.into(),
        N::Xor if v.arg(1).is(sign) => (v.arg(0), OperandFlags::NEG),
        N::And if v.arg(1).is(!sign) => (v.arg(0), OperandFlags::ABS),
        N::Or if v.arg(1).is(sign) => (v.arg(0), OperandFlags::NEG | OperandFlags::ABS),
        _ => return v.into(),
    };
    Operand::from(inner).with(flags)
}
