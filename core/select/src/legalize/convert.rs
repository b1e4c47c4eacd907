//! Conversions that take more than one instruction.

use wavelens_isa::Feature;

use crate::dag::*;

pub fn lower(v: V) -> Option<V> {
    let (op, to, x) = (v.op(), v.ty(), v.arg(0));
    let from = x.ty();
    let extension = if op == N::SToFp { N::Sext } else { N::Zext };
    Some(match (op, from, to) {
        (N::FpExt, BF16, _) => x.bits().any(I32).shl(16).cast(F32).to(op, to),
        (N::FpExt, F16, F64) | (N::FpToS | N::FpToU, BF16, _) | (N::FpToS | N::FpToU, F16, I32) => {
            x.to(N::FpExt, F32).to(op, to)
        }
        (N::FpRound, F32, BF16) if v.env().has(Feature::Bf16CvtInsts) => return None,
        (N::FpRound, _, BF16) => to_brain_bits(x).any(I16).cast(to),
        (N::FpRound, F64, F16) if v.has(Flags::AFN) => x.to(op, F32).to(op, to),
        (N::FpRound, F64, F16) => double_to_half_bits(x).any(I16).cast(to),
        (N::FpToS | N::FpToU, _, I1) => x.cmp(Cc::EQ, if op == N::FpToS { -1.0 } else { 1.0 }),
        (N::FpToS | N::FpToU, F16, I64) => x.to(op, I32).resize(if op == N::FpToS { N::Sext } else { N::Zext }, to),
        (N::FpToS | N::FpToU, F32 | F64, I16) => x.to(op, I32).any(to),
        (N::FpToS | N::FpToU, _, I64) => float_to_64(x, op == N::FpToS),
        (N::SToFp | N::UToFp, _, BF16) | (N::SToFp | N::UToFp, I1 | I32 | I64, F16) => x.to(op, F32).to(N::FpRound, to),
        (N::SToFp | N::UToFp, I1, F32) => x.select(v.like_float(if op == N::SToFp { -1.0 } else { 1.0 }), 0.0),
        (N::SToFp | N::UToFp, I1 | I16, F32 | F64) => x.to(extension, I32).to(op, to),
        (N::SToFp | N::UToFp, I64, F32) => single_from_64(x, op),
        (N::SToFp | N::UToFp, I64, _) => scaled(x.dword(1).to(op, to), x.dag.i32(32)).fadd(x.dword(0).to(N::UToFp, to)),
        _ => return None,
    })
}

pub fn scaled<'d>(x: V<'d>, exponent: V<'d>) -> V<'d> {
    x.dag.get(N::Ldexp, x.ty(), &[x, exponent])
}

/// The two dwords are converted apart: the high one from the scaled value, the low one from what that leaves.
fn float_to_64(x: V, is_signed: bool) -> V {
    let whole = x.un(N::FTrunc);
    let by_magnitude = is_signed && x.ty() == F32;
    let source = if by_magnitude { whole.fabs() } else { whole };
    let upper = source.fmul(2f64.powi(-32)).un(N::Floor);
    let lower = upper.fma(-(2f64.powi(32)), source);
    let high = upper.to(if is_signed && !by_magnitude { N::FpToS } else { N::FpToU }, I32);
    let result = lower.to(N::FpToU, I32).pair(high);
    if !by_magnitude {
        return result;
    }
    let sign = whole.bits().sign().pair(whole.bits().sign());
    result.xor(sign).minus(sign)
}

/// Shifts the leading digit to the top, keeps a sticky bit for the low dword, converts and scales back.
fn single_from_64(x: V, op: N) -> V {
    let (low, high) = x.halves();
    let shift = match op {
        N::SToFp => high.un(N::FindSign).minus(1).umin(low.xor(high).sign().plus(32)),
        _ => high.un(N::Ctlz),
    };
    let (low, high) = x.shl(shift).halves();
    scaled(high.or(low.umin(1)).to(op, F32), shift.like(32).minus(shift))
}

/// Rounds to nearest even. The result is in the low half of a dword.
pub fn to_brain_bits(x: V) -> V {
    let single = if x.ty() == F64 { rounded_to_odd(x) } else { x };
    let bits = single.bits();
    let rounded = bits.srl(16).and(1).plus(bits).plus(0x7fff);
    let result = if x.never_nan(0) { rounded } else { x.cmp(Cc::UNORDERED, x).select(bits.or(0x40_0000), rounded) };
    result.srl(16)
}

/// An inexact result has its lowest bit set, so that a second rounding is right.
fn rounded_to_odd(x: V) -> V {
    let narrow = x.to(N::FpRound, F32);
    let (back, bits) = (narrow.to(N::FpExt, F64), narrow.bits());
    let keeps = x.cmp(Cc(9), back).or(bits.and(1).cmp(Cc::NE, 0));
    let step = x.fabs().cmp(Cc::GT, back.fabs()).select(bits.like(1), u64::MAX);
    keeps.select(bits, bits.plus(step)).cast(F32)
}

/// Rounds once, to nearest even, with integer operations.
pub fn double_to_half_bits<'d>(x: V<'d>) -> V<'d> {
    let (low, high) = x.halves();
    let flag = |condition: V<'d>| condition.zext(I32);
    let exponent = high.srl(20).and(0x7ff).plus(15u64.wrapping_sub(1023));
    let mantissa = high.srl(8).and(0xffe).or(flag(high.and(0x1ff).or(low).cmp(Cc::NE, 0)));
    let special = mantissa.cmp(Cc::NE, 0).select(high.like(0x200), 0).or(0x7c00);
    let normal = mantissa.or(exponent.shl(12));
    let (shift, explicit) = (high.like(1).minus(exponent).smax(0).smin(13), mantissa.or(0x1000));
    let denormal = explicit.srl(shift).or(flag(explicit.srl(shift).shl(shift).cmp(Cc::NE, explicit)));
    let value = exponent.cmp(Cc::LT, 1).select(denormal, normal);
    let rest = value.and(7);
    let rounded = value.srl(2).plus(flag(rest.cmp(Cc::EQ, 3)).or(flag(rest.cmp(Cc::GT, 5))));
    let finite = exponent.cmp(Cc::GT, 30).select(high.like(0x7c00), rounded);
    high.srl(16).and(0x8000).or(exponent.cmp(Cc::EQ, 1039).select(special, finite))
}
