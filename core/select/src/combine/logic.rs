//! And, or and exclusive or.

use super::arithmetic::{group_uniform, is_mask, reassociate};
use super::*;

pub fn simplify(v: V) -> Option<V> {
    if v.ty().bits > 64 {
        return None;
    }
    let own = match v.op() {
        N::And => and(v),
        N::Or => or(v),
        _ => xor(v),
    };
    let generic = own
        .or_else(|| compare::of_two(v))
        .or_else(|| reassociate(v))
        .or_else(|| select::absorb(v))
        .or_else(|| same_hands(v));
    generic
        .or_else(|| demanded::simplify(v))
        .or_else(|| split_constant(v))
        .or_else(|| bytes::permuted(v))
        .or_else(|| group_uniform(v).filter(|_| v.op() == N::Xor))
}

/// The same cast or shift on both sides is done once, afterwards.
fn same_hands(v: V) -> Option<V> {
    let ((a, b), op) = (v.two(), v.op());
    if a.op() != b.op() || a.arity() == 0 {
        return None;
    }
    let (x, y) = (a.arg(0), b.arg(0));
    match a.op() {
        _ if x.ty() != y.ty() => None,
        N::Zext | N::Sext | N::AnyExt
            if (a.single() || b.single()) && (x.ty() == I1 || x.ty().bits >= 32 || v.divergent() || !is_typed(v)) =>
        {
            Some(x.bin(op, y).to(a.op(), v.ty()))
        }
        N::Trunc if v.ty() == I1 && (a.single() || b.single()) && x.ty().is_word() => Some(x.bin(op, y).any(I1)),
        N::Shl | N::Srl | N::Sra | N::And if a.arg(1) == b.arg(1) && a.single() && b.single() => {
            Some(x.bin(op, y).bin(a.op(), a.arg(1)))
        }
        N::Bitcast if x.ty().is_word() && !is_typed(v) => Some(x.bin(op, y).cast(v.ty())),
        N::Bswap if a.single() && b.single() => Some(x.bin(op, y).un(N::Bswap)),
        _ => None,
    }
}

/// A 64-bit operation with a constant is done by halves, where one vanishes or the constant would be split anyway.
fn split_constant(v: V) -> Option<V> {
    let (op, x, k) = (v.op(), v.arg(0), v.arg(1).k().filter(|_| v.ty() == I64 && is_typed(v))?);
    let vanishes = |half: u64| half == 0 || half == 0xffff_ffff && op != N::Xor;
    let is_split =
        vanishes(k & 0xffff_ffff) || vanishes(k >> 32) || v.arg(1).single() && !v.arg(1).is_inline_constant();
    is_split.then(|| x.dword(0).bin(op, k).pair(x.dword(1).bin(op, k >> 32)))
}

fn and(v: V) -> Option<V> {
    let ((a, b), ty) = (v.two(), v.ty());
    if let Some(mask) = b.k() {
        match a.op() {
            N::AnyExt
                if mask | !a.arg(0).ty().mask() == u64::MAX
                    && mask & !a.arg(0).ty().mask() == 0
                    && a.arg(0).op() != N::Trunc =>
            {
                return Some(a.arg(0).zext(ty));
            }
            N::Or if a.arg(1).k().is_some_and(|set| set & mask == mask) => return Some(b),
            N::Srl
                if ty == I32
                    && v.env().has(wavelens_isa::Feature::Sdwa)
                    && is_typed(v)
                    && let Some(by) = a.arg(1).k() =>
            {
                let (width, start) = (mask.count_ones(), mask.trailing_zeros());
                if matches!(width, 8 | 16)
                    && start > 0
                    && is_low_mask(mask >> start)
                    && (by as u32 + start).is_multiple_of(width)
                    && by as u32 + start < 32
                {
                    return Some(a.arg(0).tern(N::BfeU, by + u64::from(start), u64::from(width)).shl(start));
                }
            }
            _ if is_low_mask(mask)
                && let Some(load) = memory::narrowed_load(a, mask.count_ones(), N::Zext, ty) =>
            {
                return Some(load);
            }
            _ => {}
        }
    }
    v.either().into_iter().find_map(|(x, y)| match y.op() {
        N::Sext if ty == I32 && is_typed(v) && is_mask(y.arg(0), 0) => Some(y.arg(0).select(x, 0)),
        N::Or if y.args().contains(&x) => Some(x),
        _ => None,
    })
}

fn or(v: V) -> Option<V> {
    let ((a, b), ty) = (v.two(), v.ty());
    if let (Some((x, mask)), Some(set)) = (a.with_k(N::And), b.k())
        && mask & set != 0
        && a.single()
    {
        return Some(x.or(set).and(mask | set));
    }
    if let (Some((x, first)), Some((y, second))) = (a.with_k(N::And), b.with_k(N::And))
        && (a.single() || b.single())
        && (x == y || (second & !first & !x.known().zero) | (first & !second & !y.known().zero) == 0)
    {
        return Some(x.or(y).and(first | second));
    }
    v.either().into_iter().find_map(|(x, y)| match x.op() {
        N::And if x.args().contains(&y) => Some(y),
        N::And if let Some((other, _)) = x.either().into_iter().find(|(_, not)| not.as_not() == Some(y)) => {
            Some(other.or(y))
        }
        N::Zext if ty == I64 && x.arg(0).ty() == I32 && is_late(v) => Some(y.dword(0).or(x.arg(0)).pair(y.dword(1))),
        _ => funnel(x, y),
    })
}

/// A left shift and a right shift whose amounts add up to the width.
fn funnel<'d>(left: V<'d>, right: V<'d>) -> Option<V<'d>> {
    let ((high, up), (low, down)) = (left.as2(N::Shl).filter(|_| left.ty() == I32)?, right.as2(N::Srl)?);
    let unmasked = |amount: V<'d>| amount.by(N::And, 31).filter(|_| high == low).unwrap_or(amount);
    let completes = |a: V<'d>, b: V<'d>| {
        unmasked(a)
            .as2(N::Sub)
            .is_some_and(|(width, x)| unmasked(x) == unmasked(b) && (width.is(32) || width.is(0) && unmasked(a) != a))
    };
    let is_funnel = up.k().zip(down.k()).is_some_and(|(up, down)| up + down == 32)
        || completes(up, down)
        || completes(down, up) && high == low;
    (is_funnel && (high == low || left.divergent() || right.divergent())).then(|| high.tern(N::Fshr, low, down))
}

fn xor(v: V) -> Option<V> {
    let ((a, b), ty) = (v.two(), v.ty());
    if b.is_ones() {
        let is_lone_test = |x: V| x.as_cmp().is_some() && x.single();
        return Some(match a.op() {
            N::Cmp(cc) => v.dag.get_flagged(N::Cmp(cc.inverse(a.arg(0).ty().is_int())), ty, &a.args(), a.flags()),
            N::And | N::Or if a.single() && (a.args().into_iter().any(is_lone_test) || a.arg(1).is_const()) => {
                a.arg(0).not().bin(if a.op() == N::And { N::Or } else { N::And }, a.arg(1).not())
            }
            N::Sub if a.arg(0).is(0) => a.arg(1).plus(u64::MAX),
            N::Add if a.arg(1).is_ones() => a.arg(0).neg(),
            _ => return None,
        });
    }
    if let Some(test) = a.as1(N::Zext).filter(|test| b.is(1) && a.single() && test.as_cmp().is_some()) {
        return Some(test.not().zext(ty));
    }
    if ty == I32
        && b.is(1 << 31)
        && let Some((condition, x, y)) = a.as3(N::Select)
    {
        return Some(condition.select(x.cast(F32).fneg(), y.cast(F32).fneg()).bits());
    }
    v.either().into_iter().find_map(|(x, y)| match x.op() {
        N::Add if let Some(source) = y.by(N::Sra, u64::from(ty.width() - 1)) => {
            (x.either().contains(&(source, y)) && ty.bits <= 32).then(|| source.un(N::Abs))
        }
        N::And
            if x.single()
                && let Some((other, _)) = x.either().into_iter().find(|&(_, same)| same == y) =>
        {
            Some(other.not().and(y))
        }
        N::And
            if x.single()
                && let Some((other, _)) = x.either().into_iter().find(|&(_, not)| not.as_not() == Some(y)) =>
        {
            Some(other.or(y))
        }
        N::And if x.single() && !v.divergent() && ty.bits >= 32 => x.either().into_iter().find_map(|(both, mask)| {
            both.as2(N::Xor).filter(|_| both.single() && !mask.is_const() && !both.arg(1).is_ones())?;
            both.either().into_iter().find(|&(_, same)| same == y).map(|(set, _)| set.and(mask).or(y.and(mask.not())))
        }),
        _ => None,
    })
}
