//! Float arithmetic: fused multiply-adds, and what fast-math flags allow.

use wavelens_isa::{Feature, op};

use super::signs::{cheaper_negated, ignores_zero_signs, negated};
use super::*;

pub fn simplify(v: V) -> Option<V> {
    let x = v.arg(0);
    match v.op() {
        N::FAdd => select::absorb(v).or_else(|| add(v)),
        N::FSub => select::absorb(v).or_else(|| subtract(v)),
        N::FMul => select::absorb(v).or_else(|| multiply(v)),
        N::FDiv => divide(v),
        N::Fma => multiply_add(v),
        N::Canonicalize if let Some(k) = x.float_k().filter(|_| !v.ty().is_vector()) => Some(match () {
            _ if k.is_nan() => x.like(v.ty().quiet_nan()),
            _ if x.is_canonical(0) => x,
            _ if v.env().flushes(v.ty()) => x.like_float(0f64.copysign(k)),
            _ => return None,
        }),
        N::Canonicalize => x.is_canonical(0).then_some(x),
        N::FpExt if x.op() == N::FpRound && x.has(Flags::EXACT) => Some(x.arg(0).to(N::FpExt, v.ty())),
        N::Rcp if v.ty() == F32 && matches!(x.op(), N::SToFp | N::UToFp) => Some(x.un(N::Valu(op::V_RCP_IFLAG_F32))),
        N::FpExt if x.op() == N::FpExt => Some(x.arg(0).to(N::FpExt, v.ty())),
        N::FpRound if x.op() == N::CopySign && x.single() && v.env().has16 && !v.ty().is_vector() => {
            Some(v.dag.get(N::CopySign, v.ty(), &[x.arg(0).to(N::FpRound, v.ty()), x.arg(1)]))
        }
        N::Floor | N::Ceil | N::FTrunc | N::RoundEven
            if matches!(x.op(), N::Floor | N::Ceil | N::FTrunc | N::RoundEven | N::SToFp | N::UToFp) =>
        {
            Some(x)
        }
        N::Rcp if v.ty() == F16 && v.has(Flags::CONTRACT) && x.has(Flags::CONTRACT) => {
            x.as1(N::Sqrt).map(|inner| inner.un(N::Rsq))
        }
        N::Valu(op::V_CVT_F32_F16) => demanded::narrowed(x, 0xffff, 1).map(|bits| v.with_arg(0, bits)),
        N::Valu(op::V_CVT_F16_F32) => x.as1(N::Valu(op::V_CVT_F32_F16)).map(|bits| bits.and(0xffff)),
        N::Ctlz | N::Cttz if v.ty().is_word() && x.known().one != 0 => {
            Some(x.un(if v.op() == N::Ctlz { N::CtlzNonzero } else { N::CttzNonzero }))
        }
        N::Bswap | N::BitReverse => x.as1(v.op()),
        N::FrexpExp if matches!(x.op(), N::FAbs | N::FNeg | N::CopySign) => Some(v.with_arg(0, x.arg(0))),
        N::Pow if v.has(Flags::AFN | Flags::NSZ | Flags::NINF) && v.arg(1).is_float(0.25) => {
            Some(x.un(N::Sqrt).un(N::Sqrt))
        }
        _ => None,
    }
}

/// Which multiply-add the sum `v` may become.
fn fusion(v: V) -> Option<N> {
    match () {
        _ if is_late(v) && v.env().has_mad(v.ty()) => Some(N::Fmad),
        _ if v.ty().element() == BF16 || v.ty().is_vector() && !is_typed(v) && v.ty().lanes > 2 => None,
        _ => (v.has(Flags::CONTRACT) && v.env().has_fast_fma(v.ty())).then_some(N::Fma),
    }
}

/// The factors of a product that may lose its rounding, also through a negation or a free extension.
fn as_product(x: V, fused: N) -> Option<(V, V)> {
    let (env, ty) = (x.env(), x.ty());
    let extends_free = ty == F32
        && env.flushes(F32)
        && env.has(if fused == N::Fma { Feature::FmaMixInsts } else { Feature::MadMixInsts });
    match x.op() {
        N::FMul if fused == N::Fmad || x.has(Flags::CONTRACT) => Some(x.two()),
        N::FpExt if extends_free && x.arg(0).ty() == F16 => {
            as_product(x.arg(0), fused).map(|(a, b)| (a.to(N::FpExt, ty), b.to(N::FpExt, ty)))
        }
        _ => None,
    }
}

fn is_reassociable(v: V) -> bool {
    v.has(Flags::REASSOC) && ignores_zero_signs(v) && !is_late(v)
}

fn add(v: V) -> Option<V> {
    let (a, b) = v.two();
    let has_subtraction = !is_late(v) || v.ty() != F64 && !v.ty().is_vector();
    if b.is_float(0.0) && ignores_zero_signs(v) {
        return Some(a);
    }
    if let Some(difference) =
        v.either().into_iter().find_map(|(x, y)| Some(x.fsub(has_subtraction.then(|| cheaper_negated(y))??)))
    {
        return Some(difference);
    }
    if let Some((x, y)) =
        v.either().into_iter().find(|(_, y)| y.op() == N::FMul && y.single() && y.arg(1).is_float(-2.0))
    {
        return Some(x.fsub(y.arg(0).fadd(y.arg(0))));
    }
    if is_reassociable(v) && b.is_const() && a.op() == N::FAdd && a.arg(1).is_const() {
        return Some(a.arg(0).fadd(a.arg(1).fadd(b)));
    }
    let fused = fusion(v)?;
    let order =
        if a.op() == N::FMul && b.op() == N::FMul && a.uses() > b.uses() { [(b, a), (a, b)] } else { [(a, b), (b, a)] };
    order.into_iter().find_map(|(x, z)| as_product(x, fused).map(|(x, y)| x.tern(fused, y, z))).or_else(|| {
        v.either().into_iter().find_map(|(x, z)| match x.op() {
            N::Fma | N::Fmad
                if v.has(Flags::REASSOC) && x.single() && x.arg(2).single() && x.arg(2).op() == N::FMul =>
            {
                Some(x.with_arg(2, x.arg(2).arg(0).tern(fused, x.arg(2).arg(1), z)))
            }
            _ => doubled(v, x, fused).map(|x| x.tern(fused, 2.0, z)),
        })
    })
}

/// The value of which `x` is twice, once nothing else can fuse with the sum.
fn doubled<'d>(v: V<'d>, x: V<'d>, fused: N) -> Option<V<'d>> {
    x.as2(N::FAdd).filter(|(a, b)| a == b && is_late(v) && (fused == N::Fmad || x.has(Flags::CONTRACT))).map(|(a, _)| a)
}

fn subtract(v: V) -> Option<V> {
    let (a, b) = v.two();
    if (a.is_float(-0.0) || a.is_float(0.0) && ignores_zero_signs(v)) && v.env().keeps_denormals(v.ty()) {
        return Some(b.fneg());
    }
    if let Some((opposite, _)) = negated(b, 0) {
        return Some(a.fadd(opposite));
    }
    let fused = fusion(v)?;
    let first = || as_product(a, fused).map(|(x, y)| x.tern(fused, y, b.fneg()));
    let second = || as_product(b, fused).map(|(x, y)| x.fneg().tern(fused, y, a));
    let direct = if a.op() == N::FMul && b.op() == N::FMul && a.uses() > b.uses() {
        second().or_else(first)
    } else {
        first().or_else(second)
    };
    direct
        .or_else(|| as_product(a.as1(N::FNeg)?, fused).map(|(x, y)| x.fneg().tern(fused, y, b.fneg())))
        .or_else(|| doubled(v, a, fused).map(|x| x.tern(fused, 2.0, b.fneg())))
        .or_else(|| doubled(v, b, fused).map(|x| x.tern(fused, -2.0, a)))
}

/// Two factors whose negations are together cheaper than they are.
fn without_negations(v: V) -> Option<(V, V)> {
    let (a, b) = v.two();
    if let Some(x) = a
        .as1(N::FNeg)
        .filter(|_| b.k().is_some() && (v.op() == N::Fma || b.users().iter().all(|user| user.arg(0) == a)))
    {
        return Some((x, b.fneg()));
    }
    (a.op() == N::FNeg || b.op() == N::FNeg).then_some(())?;
    Some((negated(a, 0)?.0, negated(b, 0)?.0))
}

fn multiply(v: V) -> Option<V> {
    let (a, b) = v.two();
    Some(match b.float_k() {
        Some(0.0) if v.has(Flags::NNAN) && ignores_zero_signs(v) => b,
        Some(_) if v.has(Flags::REASSOC) && a.op() == N::FMul && a.arg(1).is_const() && !a.arg(0).is_const() => {
            a.arg(0).fmul(a.arg(1).fmul(b))
        }
        Some(_) if v.has(Flags::REASSOC) && a.op() == N::FAdd && a.single() && a.arg(0) == a.arg(1) => {
            a.arg(0).fmul(b.fmul(2.0))
        }
        Some(2.0) => a.fadd(a),
        Some(-1.0) if !is_late(v) => a.like_float(-0.0).fsub(a),
        _ if let Some((a, b)) = without_negations(v) => a.fmul(b),
        _ => return distribute(v).or_else(|| scale_by_choice(v)),
    })
}

/// `(x + 1) * y` and its kin as one multiply-add.
fn distribute(v: V) -> Option<V> {
    let fused = fusion(v).filter(|_| v.has(Flags::CONTRACT))?;
    v.either().into_iter().filter(|(sum, _)| sum.has(Flags::NINF)).find_map(|(sum, y)| {
        let unit = |x: V| x.float_k().filter(|k| k.abs() == 1.0);
        let (x, sign) = match sum.op() {
            N::FAdd => (sum.arg(0), unit(sum.arg(1))?),
            N::FSub if let Some(sign) = unit(sum.arg(0)) => (sum.arg(1).fneg(), sign),
            N::FSub => (sum.arg(0), -unit(sum.arg(1))?),
            _ => return None,
        };
        Some(x.tern(fused, y, if sign < 0.0 { y.fneg() } else { y }))
    })
}

/// A choice between powers of two is cheaper as a choice of exponents.
fn scale_by_choice(v: V) -> Option<V> {
    let (x, choice) = v.two();
    let (condition, a, b) =
        choice.as3(N::Select).filter(|_| choice.single() && v.ty().kind == Kind::Float && !v.ty().is_vector())?;
    let (first, second) = (a.float_k()?, b.float_k()?);
    let is_free =
        v.ty() == F32 && (a.is_inline_constant() && b.is_inline_constant() || v.env().salu_float && !v.divergent());
    let exponent = |k: f64| {
        (k.is_normal() && k.to_bits() << 12 == 0)
            .then(|| v.dag.i32(((k.to_bits() >> 52 & 0x7ff) as u32).wrapping_sub(1023)))
    };
    if is_free || first.is_sign_negative() != second.is_sign_negative() {
        return None;
    }
    Some(v.dag.get(
        N::Ldexp,
        v.ty(),
        &[if first < 0.0 { x.fneg() } else { x }, condition.select(exponent(first)?, exponent(second)?)],
    ))
}

fn divide(v: V) -> Option<V> {
    let ((a, b), ty) = (v.two(), v.ty());
    if let Some(k) = b.float_k() {
        let inverse = ty.decode(ty.encode(1.0 / k));
        let is_normal = inverse.is_finite() && ty.encode(inverse) & ty.encode(f64::INFINITY) != 0;
        return (is_normal && (v.has(Flags::ARCP) || k.to_bits() << 12 == 0)).then(|| a.fmul(inverse));
    }
    if let Some(root) = b
        .as1(N::Sqrt)
        .filter(|_| ty == F16 && v.env().has16 && v.has(Flags::CONTRACT) && b.has(Flags::CONTRACT) && b.single())
    {
        return a
            .float_k()
            .filter(|k| k.abs() == 1.0)
            .map(|k| if k < 0.0 { root.un(N::Rsq).fneg() } else { root.un(N::Rsq) });
    }
    if ty == F32 && v.has(Flags::ARCP | Flags::NINF | Flags::AFN) && !is_late(v) {
        return Some(b.un(N::Rcp).fmul(a));
    }
    without_negations(v).map(|(a, b)| a.bin(N::FDiv, b))
}

fn multiply_add(v: V) -> Option<V> {
    let (a, b, c) = v.three();
    Some(match b.float_k() {
        _ if a.is_const() && !b.is_const() => b.fma(a, c),
        Some(1.0) => a.fadd(c),
        Some(-1.0) => c.fadd(a.fneg()),
        _ => without_negations(v).map(|(a, b)| a.fma(b, c))?,
    })
}
