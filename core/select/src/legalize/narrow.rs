//! Integers of odd widths, and halves on chips without 16-bit instructions: both are computed in a wider type.

use wavelens_isa::op;

use super::{convert, integer, is_legal_type};
use crate::dag::*;

fn wider(v: V, ty: Ty) -> Ty {
    match ty.bits {
        _ if is_legal_type(v.env(), ty) => ty,
        ..=16 if v.env().has16 => I16,
        ..=32 => I32,
        _ => I64,
    }
}

/// The value in its legal type, the bits above it filled as `extension` says.
fn raised(v: V, extension: N) -> V {
    let (ty, wide) = (v.ty(), wider(v, v.ty()));
    match extension {
        _ if ty == wide => v,
        N::AnyExt if v.k().is_some() => v.sext(wide),
        N::AnyExt => v.any(wide),
        N::Zext => v.any(wide).and(ty.mask()),
        _ => v.any(wide).un(N::SextInReg(ty.bits as u8)),
    }
}

pub fn promote(v: V) -> Option<V> {
    let (op, ty, x) = (v.op(), v.ty(), v.arg(0));
    let wide = wider(v, ty);
    let spare = wide.width() - ty.width();
    let all = |extension| {
        let args: Values = v.args().into_iter().map(|arg| raised(arg, extension)).collect();
        v.dag.get_flagged(op, wide, &args, v.flags() & Flags::FAST)
    };
    let promoted = match op {
        N::Trunc => return None,
        N::Zext | N::Sext if wide.bits == 32 && x.ty().bits > 1 => match op {
            N::Zext => x.any(wide).and(x.ty().mask()),
            _ => x.any(wide).un(N::SextInReg(x.ty().bits as u8)),
        },
        N::Zext | N::Sext | N::AnyExt => raised(x, op).resize(op, wide),
        N::Add | N::PtrAdd | N::Sub | N::Mul | N::And | N::Or | N::Xor | N::Select | N::SextInReg(_) => all(N::AnyExt),
        N::UDiv | N::URem | N::UMin | N::UMax | N::USubSat | N::Ctpop | N::UToFp => all(N::Zext),
        N::SDiv | N::SRem | N::SMin | N::SMax | N::Abs | N::SToFp | N::Ldexp => all(N::Sext),
        N::Cmp(cc) => {
            let is_extended = |arg: V| raised(arg, N::AnyExt).significant_bits() <= x.ty().width() && arg.k().is_none();
            all(if cc.is_u() || cc.is_equality() && !v.args().into_iter().all(is_extended) { N::Zext } else { N::Sext })
        }
        N::Shl => raised(x, N::AnyExt).shl(v.arg(1)),
        N::Srl => raised(x, N::Zext).srl(v.arg(1)),
        N::Sra => raised(x, N::Sext).sra(v.arg(1)),
        N::Ctlz if wide == I16 => x.any(I32).and(ty.mask()).un(op).any(wide).minus(u64::from(32 - ty.width())),
        N::CtlzNonzero if wide == I16 => x.any(I32).shl(32 - ty.width()).un(op),
        N::Ctlz => all(N::Zext).minus(u64::from(spare)),
        N::CtlzNonzero => raised(x, N::AnyExt).shl(spare).un(op),
        N::Cttz => raised(x, N::AnyExt).or(ty.mask() + 1).un(N::CttzNonzero),
        N::CttzNonzero => all(N::AnyExt),
        N::Bswap | N::BitReverse => all(N::AnyExt).srl(spare),
        N::UAddSat => raised(x, N::Zext).plus(raised(v.arg(1), N::Zext)).umin(ty.mask()),
        N::SAddSat | N::SSubSat if integer::has_saturation(v, wide) => {
            raised(x, N::AnyExt).shl(spare).bin(op, raised(v.arg(1), N::AnyExt).shl(spare)).sra(spare)
        }
        N::SAddSat | N::SSubSat => {
            let exact =
                raised(x, N::Sext).bin(if op == N::SAddSat { N::Add } else { N::Sub }, raised(v.arg(1), N::Sext));
            exact.smin(ty.sign_bit() - 1).smax(!(ty.sign_bit() - 1))
        }
        N::FpToS => x.to(op, wide).un(N::AssertSext(ty.bits as u8)),
        N::FpToU => x.to(if wide == I16 { N::FpToS } else { op }, wide).un(N::AssertZext(ty.bits as u8)),
        N::AssertZext(_) | N::AssertSext(_) => return Some(x),
        _ => return integer::expand(v),
    };
    Some(promoted.any(ty))
}

/// The float that a 16-bit one is kept as.
fn as_float(v: V) -> V {
    match v.op() {
        N::Narrowed => v.arg(0),
        _ if v.ty().bits != 16 || v.ty().is_int() => v,
        _ => v.to(N::FpExt, F32),
    }
}

fn rounded_bits(x: V, ty: Ty) -> V {
    match x.ty().bits {
        _ if let Some(value) = x.float_k() => x.dag.int(I32, ty.encode(value)),
        64 if ty == F16 => convert::double_to_half_bits(x),
        _ if ty == BF16 => x.to(N::FpRound, F32).bits().srl(16),
        _ => x
            .as1(N::Valu(op::V_CVT_F32_F16))
            .unwrap_or_else(|| x.to(N::Valu(op::V_CVT_F16_F32), I32).un(N::AssertZext(16))),
    }
}

pub fn bits_of_float(v: V) -> V {
    rounded_bits(as_float(v), v.ty())
}

pub fn float_of_bits(bits: V, ty: Ty) -> V {
    let float = match bits.k() {
        Some(bits_k) => bits.dag.float(F32, ty.decode(bits_k)),
        None if ty == BF16 => bits.shl(16).cast(F32),
        None => bits.to(N::Valu(op::V_CVT_F32_F16), F32),
    };
    float.to(N::Narrowed, ty)
}

pub fn through_floats(v: V) -> V {
    let (ty, args) = (v.ty(), v.args().into_iter().map(as_float).collect::<Values>());
    match v.op() {
        N::FpRound if ty == BF16 => float_of_bits(convert::to_brain_bits(args[0]), ty),
        N::FpRound => float_of_bits(rounded_bits(args[0], ty), ty),
        N::FpExt => args[0].to(N::FpExt, ty),
        N::SToFp | N::UToFp => args[0].to(v.op(), F32).to(N::FpRound, ty),
        N::FrexpExp => args[0].to(N::FrexpExp, I32).any(ty),
        _ if ty.is_int() || ty.bits != 16 => v.rebuilt(ty, &args),
        _ => v.rebuilt(F32, &args).to(N::Narrowed, ty),
    }
}
