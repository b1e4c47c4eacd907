//! Selects.

use super::*;

pub fn simplify(v: V) -> Option<V> {
    let ((condition, a, b), ty) = (v.three(), v.ty());
    if condition.ty() != I1 {
        return None;
    }
    if ty == I1 {
        return match () {
            _ if a == condition || a.is(1) => Some(condition.or(b)),
            _ if b == condition || b.is(0) => Some(condition.and(a)),
            _ if b.is(1) => Some(condition.not().or(a)),
            _ => a.is(0).then(|| condition.not().and(b)),
        };
    }
    if let Some(inverse) = condition.as_not() {
        return Some(inverse.select(b, a));
    }
    let nested = || match (a.as3(N::Select), b.as3(N::Select)) {
        (Some((inner, x, _)), _) if inner == condition => Some(condition.select(x, b)),
        (_, Some((inner, _, y))) if inner == condition => Some(condition.select(a, y)),
        (Some((inner, x, y)), _) if y == b && a.single() && inner.ty() == I1 => Some(condition.and(inner).select(x, b)),
        (_, Some((inner, x, y))) if x == a && b.single() && inner.ty() == I1 => Some(condition.or(inner).select(a, y)),
        _ => None,
    };
    of_constants(v).or_else(nested).or_else(|| signs::out_of_select(v)).or_else(|| on_comparison(v))
}

fn of_constants(v: V) -> Option<V> {
    let ((condition, a, b), ty) = (v.three(), v.ty());
    if !ty.is_word() || is_late(v) {
        return None;
    }
    match (ty.signed(a.k()?), ty.signed(b.k()?)) {
        (1, 0) => Some(condition.zext(ty)),
        (-1, 0) => Some(condition.sext(ty)),
        (0, 1) => Some(condition.not().zext(ty)),
        (0, -1) => Some(condition.not().sext(ty)),
        _ => None,
    }
}

fn on_comparison(v: V) -> Option<V> {
    let (condition, a, b) = v.three();
    let (cc, x, y) = condition.as_cmp()?;
    if x.ty().is_word() && cc.is_equality() && y.is(0) {
        let (if_zero, otherwise) = if cc == Cc::EQ { (a, b) } else { (b, a) };
        if let Some((bits, bit)) =
            x.with_k(N::And).filter(|(_, bit)| bit.is_power_of_two() && if_zero.is(0) && x.ty() == v.ty())
        {
            return Some(bits.shl(x.ty().width() - 1 - bit.ilog2()).sign().and(otherwise));
        }
        let searches = [(N::CtlzNonzero, N::Ctlz, N::FindHigh), (N::CttzNonzero, N::Cttz, N::FindLow)];
        let counts = |&(nonzero, any, _): &(N, N, N)| otherwise.as1(nonzero).or(otherwise.as1(any)) == Some(x);
        match searches.into_iter().find(counts) {
            Some((_, any, _)) if if_zero.is(x.ty().width().into()) => return Some(x.un(any)),
            Some((.., find)) if if_zero.is_ones() && x.ty() == I32 => return Some(x.un(find)),
            _ => {}
        }
    }
    if x.ty() == v.ty() && x.ty().is_word() && cc == Cc::LT && y.is(0) && b.is(0) {
        return Some(x.sign().and(a));
    }
    if !condition.single() {
        return None;
    }
    if a.is_const() && !b.is_const() {
        return Some(condition.in_place(|| x.cmp(cc.inverse(x.ty().is_int()), y)).select(b, a));
    }
    extremes::from_select(v, cc, x, y)
}

/// An operation on a constant and a select between constants is done to each of those.
pub fn absorb(v: V) -> Option<V> {
    (0..2).find_map(|at| {
        let (choice, other) = (v.arg(at), v.arg(1 - at));
        let (condition, a, b) =
            choice.as3(N::Select).filter(|(_, a, b)| choice.single() && a.is_const() && b.is_const())?;
        let is_masking = matches!(v.op(), N::And | N::Or) && (a.is(0) && b.is_ones() || a.is_ones() && b.is(0));
        (other.is_const() || is_masking).then(|| condition.select(v.with_arg(at, a), v.with_arg(at, b)))
    })
}
