//! Minima, maxima, medians and clamps.

use wavelens_isa::Feature;

use super::*;

pub fn simplify(v: V) -> Option<V> {
    let (op, x) = (v.op(), v.arg(0));
    match op {
        N::Clamp => x.float_k().filter(|k| !k.is_nan()).map(|k| x.like_float(k.clamp(0.0, 1.0))),
        N::Three(Three::FMed) => {
            let bounds = |a: V, b: V| a.is_float(0.0) && b.is_float(1.0) || a.is_float(1.0) && b.is_float(0.0);
            let places: &[_] =
                if v.env().settings.dx10_clamp { &[(2, 0, 1), (0, 1, 2), (1, 0, 2)] } else { &[(2, 0, 1)] };
            places.iter().find(|place| bounds(v.arg(place.1), v.arg(place.2))).map(|place| v.arg(place.0).un(N::Clamp))
        }
        N::Three(_) | N::MinLegacy | N::MaxLegacy => None,
        _ if v.ty().is_int() => of_integers(v).or_else(|| of_three(v)).or_else(|| integer_median(v)),
        _ => match v.arg(1).float_k() {
            Some(k) if k.is_nan() => Some(if matches!(op, N::Minimum | N::Maximum) { v.arg(1) } else { x })
                .filter(|_| !matches!(op, N::MinIeee | N::MaxIeee)),
            _ => of_three(v).or_else(|| float_median(v)),
        },
    }
}

fn of_integers(v: V) -> Option<V> {
    let (inner, bound) = v.two();
    if v.op() == N::UMin && inner.op() == N::SMax && inner.non_negative() && bound.non_negative() {
        return Some(inner.smin(bound));
    }
    (inner.op() == v.op() && bound.is_const() && inner.arg(1).is_const())
        .then(|| inner.arg(0).bin(v.op(), inner.arg(1).bin(v.op(), bound)))
}

fn has_three_way(v: V) -> bool {
    match v.op() {
        N::Minimum | N::Maximum => {
            v.env().generation >= 12 && matches!(v.ty(), F16 | F32)
                || v.env().has(Feature::Minimum3Maximum3F32) && v.ty() == F32
        }
        _ => matches!(v.ty(), I32 | F32) || matches!(v.ty(), I16 | F16) && v.env().generation >= 9,
    }
}

fn of_three(v: V) -> Option<V> {
    let three = match v.op() {
        N::SMin => Three::SMin,
        N::SMax => Three::SMax,
        N::UMin => Three::UMin,
        N::UMax => Three::UMax,
        N::Minimum => Three::Minimum,
        N::Maximum => Three::Maximum,
        N::MinNum | N::MinIeee | N::MinimumNum => Three::FMin,
        _ => Three::FMax,
    };
    let at = (0..2)
        .find(|&at| v.arg(at).op() == v.op() && v.arg(at).single())
        .filter(|_| has_three_way(v) && (v.ty().bits == 32 || is_late(v) || !v.ty().is_int()))?;
    let (inner, other) = (v.arg(at), v.arg(1 - at));
    let args = if at == 0 { [inner.arg(0), inner.arg(1), other] } else { [other, inner.arg(0), inner.arg(1)] };
    Some(v.dag.get(N::Three(three), v.ty(), &args))
}

fn integer_median(v: V) -> Option<V> {
    let (inner, outer_bound) = v.two();
    let (x, inner_bound) =
        inner.as2(v.op().opposite()?).filter(|_| inner.single() && is_late(v) && has_three_way(v))?;
    let (low, high) =
        if matches!(v.op(), N::SMin | N::UMin) { (inner_bound, outer_bound) } else { (outer_bound, inner_bound) };
    let is_signed = matches!(v.op(), N::SMin | N::SMax);
    let is_ordered = if is_signed { low.signed_k()? < high.signed_k()? } else { low.k()? < high.k()? };
    is_ordered.then(|| x.tern(N::Three(if is_signed { Three::SMed } else { Three::UMed }), low, high))
}

fn float_median(v: V) -> Option<V> {
    let ((inner, high), env) = (v.two(), v.env());
    let is_minimum = matches!(v.op(), N::MinNum | N::MinIeee | N::MinimumNum) && v.ty().element() != BF16;
    let (x, low) = inner.as2(v.op().opposite()?).filter(|_| is_minimum && inner.single() && is_late(v))?;
    if low.float_k()? > high.float_k()? {
        return None;
    }
    if env.settings.dx10_clamp && low.is_float(0.0) && high.is_float(1.0) {
        return Some(x.un(N::Clamp));
    }
    let are_free = [low, high].iter().all(|bound| !bound.single() || bound.is_inline_constant());
    (has_three_way(v) && x.never_signalling(0) && are_free).then(|| x.tern(N::Three(Three::FMed), low, high))
}

/// A select between the floats that it compares.
pub fn from_select<'d>(v: V<'d>, cc: Cc, x: V<'d>, y: V<'d>) -> Option<V<'d>> {
    let (a, b, is_less) = (v.arg(1), v.arg(2), cc.0 & Cc::LT.0 != 0);
    if x.ty().is_int()
        || !((a, b) == (x, y) || (a, b) == (y, x))
        || !matches!(cc.relation(), Cc::LT | Cc::LE | Cc::GT | Cc::GE)
    {
        return None;
    }
    let takes_least = is_less == (a == x);
    if (v.has(Flags::NSZ) || v.env().no_signed_zeros)
        && (v.has(Flags::NNAN) || cc.0 & Cc::NO_NAN != 0 || x.never_nan(0) && y.never_nan(0))
        && v.ty() != BF16
    {
        return Some(x.bin(if takes_least { N::MinIeee } else { N::MaxIeee }, y));
    }
    // The old instructions give their second operand when the comparison fails, as it does for a NaN.
    let (first, second) = if cc.is_u() { (b, a) } else { (a, b) };
    (v.ty() == F32 && v.env().generation < 8 && (cc.is_u() || is_late(v)))
        .then(|| first.bin(if takes_least { N::MinLegacy } else { N::MaxLegacy }, second))
}
