//! Comparisons, and logic on their results.

use super::arithmetic::is_mask;
use super::*;

const INFINITE: u64 = 0x204;
const FINITE: u64 = 0x1f8;
const NAN: u64 = 3;

fn class<'d>(x: V<'d>, mask: u64) -> V<'d> {
    x.dag.get(N::Class, I1, &[x, x.dag.i32(mask as u32)])
}

pub fn simplify<'d>(v: V<'d>) -> Option<V<'d>> {
    match v.op() {
        N::Ballot if is_late(v) => {
            let low_bit = |x: V<'d>| (Cc::NE, x.any(I32).and(1), v.dag.i32(0));
            let (cc, a, b) = v.arg(0).as_cmp().or_else(|| v.arg(0).as1(N::Trunc).map(low_bit))?;
            (a.ty() != I1 && a.ty() != BF16).then(|| v.dag.get(N::CmpMask(cc), v.ty(), &[a, b]))
        }
        N::Cmp(cc) if v.ty() == I1 && v.arg(0).ty().is_word() => of_integers(cc, v.arg(0), v.arg(1)),
        N::Cmp(cc) if v.ty() == I1 && !v.arg(0).ty().is_int() => of_floats(cc, v.arg(0), v.arg(1)),
        N::Class if v.ty() == I1 => v
            .arg(1)
            .k()
            .filter(|&mask| mask & 0x3ff == 0 || mask & 0x3ff == 0x3ff)
            .map(|mask| v.dag.bool(mask & 1 != 0)),
        _ => None,
    }
}

fn of_floats<'d>(cc: Cc, a: V<'d>, b: V<'d>) -> Option<V<'d>> {
    match (a.op(), b.float_k()?) {
        (_, k) if k.is_nan() => Some(a.dag.bool(cc.is_u())),
        _ if matches!(cc, Cc::ORDERED | Cc::UNORDERED) => Some(a.cmp(cc, a)),
        (N::FNeg, _) => Some(a.arg(0).cmp(cc.swapped(), b.fneg())),
        (N::FAbs, f64::INFINITY) if cc.is_equality() && (a.ty().bits > 16 || a.env().has16) && a.ty() != BF16 => {
            Some(class(a.arg(0), if cc == Cc::EQ { INFINITE } else { FINITE }))
        }
        _ => None,
    }
}

fn of_booleans<'d>(cc: Cc, a: V<'d>, b: V<'d>) -> V<'d> {
    let (a, b) = if (cc.0 & Cc::GT.0 != 0) == cc.is_u() { (b, a) } else { (a, b) };
    match cc.relation() {
        Cc::EQ => a.xor(b).not(),
        Cc::NE => a.xor(b),
        Cc::GT | Cc::LT => a.not().and(b),
        _ => a.not().or(b),
    }
}

fn of_integers<'d>(cc: Cc, a: V<'d>, b: V<'d>) -> Option<V<'d>> {
    if a.ty() == I1 {
        return Some(of_booleans(cc, a, b));
    }
    match b.k() {
        Some(k) => with_constant(cc, a, k),
        None if cc.is_equality() => [(a, b), (b, a)].into_iter().find_map(|(x, y)| match x.op() {
            N::Add | N::Xor => x.either().into_iter().find(|&(same, _)| same == y).map(|(_, rest)| rest.cmp(cc, 0)),
            N::Sub => (x.arg(0) == y).then(|| x.arg(1).cmp(cc, 0)),
            _ => None,
        }),
        None => None,
    }
}

fn with_constant(cc: Cc, a: V, k: u64) -> Option<V> {
    let (ty, dag) = (a.ty(), a.dag);
    let holds = |x: u64| cc.holds(Some(if cc.is_u() { x.cmp(&k) } else { ty.signed(x).cmp(&ty.signed(k)) }));
    let choice = match a.op() {
        N::Select => a.arg(1).k().zip(a.arg(2).k()),
        N::Zext | N::Sext if a.arg(0).ty() == I1 => Some((if a.op() == N::Zext { 1 } else { ty.mask() }, 0)),
        _ => None,
    };
    if let Some((then, otherwise)) = choice.filter(|_| a.op() != N::Select || is_mask(a.arg(0), 0)) {
        return Some(match (holds(then), holds(otherwise)) {
            (true, false) => a.arg(0),
            (false, true) => a.arg(0).not(),
            (both, _) => dag.bool(both),
        });
    }
    let (least, most) = if cc.is_u() { (0, ty.mask()) } else { (ty.sign_bit(), ty.sign_bit() - 1) };
    let (known, kind) = (a.known(), cc.0 & 8);
    Some(match cc.relation() {
        Cc::EQ | Cc::NE => return equality(cc, a, k),
        _ if holds(least) == holds(most) => dag.bool(holds(least)),
        _ if cc.is_u() && holds(known.one) == holds(known.max()) => dag.bool(holds(known.one)),
        Cc::GE => a.cmp(Cc(Cc::GT.0 | kind), k.wrapping_sub(1)),
        Cc::LE => a.cmp(Cc(Cc::LT.0 | kind), k.wrapping_add(1)),
        Cc::LT if k == most => a.cmp(Cc::NE, k),
        Cc::GT if k == least => a.cmp(Cc::NE, k),
        Cc::LT if k == least + 1 => a.cmp(Cc::EQ, least),
        Cc::GT if k == most - 1 => a.cmp(Cc::EQ, most),
        _ if cc == Cc::UGT && k == ty.sign_bit() - 1 => a.cmp(Cc::LT, 0),
        _ if cc == Cc::ULT && k == ty.sign_bit() => a.cmp(Cc::GT, u64::MAX),
        _ if cc.is_u()
            && let Some(x) = a.as1(N::Zext).filter(|x| gains_by_narrowing(a, x.ty()) && k <= x.ty().mask()) =>
        {
            x.cmp(cc, k)
        }
        _ => return None,
    })
}

fn equality(cc: Cc, a: V, k: u64) -> Option<V> {
    let known = a.known();
    Some(match a.op() {
        _ if k & known.zero != 0 || !k & known.one != 0 => a.dag.bool(cc == Cc::NE),
        N::Zext if a.single() && gains_by_narrowing(a, a.arg(0).ty()) => a.arg(0).cmp(cc, k),
        N::Xor if k == 0 && a.single() => a.arg(0).cmp(cc, a.arg(1)),
        N::Xor
            if a.single()
                && let Some(c) = a.arg(1).k() =>
        {
            a.arg(0).cmp(cc, k ^ c)
        }
        N::Add
            if a.single()
                && let Some(c) = a.arg(1).k() =>
        {
            a.arg(0).cmp(cc, k.wrapping_sub(c))
        }
        N::And if k.is_power_of_two() && k != 1 && a.arg(1).is(k) => a.cmp(cc.inverse(true), 0),
        N::And if k == 0 && cc == Cc::NE && a.arg(1).is(1) && !is_late(a) => a.arg(0).any(I1),
        N::URem | N::SRem if k == 0 => return divide::is_multiple(a, cc),
        N::Ctpop if k == 0 => a.arg(0).cmp(cc, 0),
        _ => return None,
    })
}

fn as_class(v: V) -> Option<(V, u64)> {
    match v.as_cmp() {
        Some((Cc::ORDERED, a, b)) if a == b => Some((a, 0x3ff & !NAN)),
        Some((Cc::UNORDERED, a, b)) if a == b => Some((a, NAN)),
        Some((Cc::UNE, a, b)) if b.is_float(f64::INFINITY) => Some((a.as1(N::FAbs)?, 0x3ff & !INFINITE)),
        _ => v.with_k(N::Class),
    }
}

/// Two tests joined by `and` or `or` that are one test.
pub fn of_two(v: V) -> Option<V> {
    let ((first, second), is_and) = (v.two(), v.op() == N::And);
    if v.ty() != I1 || v.op() == N::Xor {
        return None;
    }
    let joined = |a: u64, b: u64| if is_and { a & b } else { a | b };
    if let (Some((x, a)), Some((y, b))) = (as_class(first), as_class(second))
        && x == y
        && (is_and || first.op() == second.op())
        && is_typed(v)
    {
        return Some(class(x, joined(a, b)));
    }
    let ((cc, a, b), (other, c, d)) = (first.as_cmp()?, second.as_cmp()?);
    let is_int = a.ty().is_int();
    if a.ty() != c.ty() || a.ty().bits > 64 {
        return None;
    }
    if (a, b) == (c, d)
        && (is_int && (cc.is_u() == other.is_u() || cc.is_equality() || other.is_equality())
            || !is_int && (cc.0 | other.0) & Cc::NO_NAN == 0)
    {
        let both = Cc(joined(cc.0.into(), other.0.into()) as u8 | if is_int { (cc.0 | other.0) & 8 } else { 0 });
        return Some(a.cmp(if is_int && both.relation().is_equality() { both.relation() } else { both }, b));
    }
    if cc != other || b != d {
        return None;
    }
    if !is_int {
        let is_order = matches!(cc.relation(), Cc::LT | Cc::LE | Cc::GT | Cc::GE)
            && cc.is_u() == is_and
            && a.ty().kind == Kind::Float;
        let fits = is_order
            && first.single()
            && second.single()
            && (cc.0 & Cc::NO_NAN == 0 || a.never_signalling(0) && c.never_signalling(0))
            && may_make(v, a.ty());
        return fits.then(|| a.bin(if (cc.0 & Cc::LT.0 != 0) != is_and { N::MinNum } else { N::MaxNum }, c).cmp(cc, b));
    }
    match (cc, is_and) {
        (Cc::EQ, true) | (Cc::NE | Cc::LT, false) if b.is(0) => Some(a.or(c).cmp(cc, b)),
        (Cc::GT, true) if b.is_ones() => Some(a.or(c).cmp(cc, b)),
        (Cc::EQ, true) | (Cc::NE | Cc::GT, false) if b.is_ones() => Some(a.and(c).cmp(cc, b)),
        (Cc::LT, true) if b.is(0) => Some(a.and(c).cmp(cc, b)),
        _ if cc.is_equality()
            || !first.single()
            || !second.single()
            || !(a.ty() == I32 || a.ty() == I16 && v.env().has16) =>
        {
            None
        }
        _ => {
            let takes_least = (cc.0 & Cc::LT.0 != 0) != is_and;
            Some(
                a.bin([[N::SMax, N::SMin], [N::UMax, N::UMin]][usize::from(cc.is_u())][usize::from(takes_least)], c)
                    .cmp(cc, b),
            )
        }
    }
}
