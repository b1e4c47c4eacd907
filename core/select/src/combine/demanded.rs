//! Simplifies a value of which only some bits are read.

use super::*;

const MAX_DEPTH: u32 = 6;

pub fn simplify(v: V) -> Option<V> {
    use N::*;
    let applies = matches!(
        v.op(),
        And | Or
            | Xor
            | Shl
            | Srl
            | Sra
            | Add
            | Sub
            | Mul
            | Trunc
            | Zext
            | Sext
            | SextInReg(_)
            | SMin
            | SMax
            | UMin
            | UMax
    );
    (applies && v.ty().is_word() && v.ty() != I1).then(|| narrowed(v, v.ty().mask(), 0)).flatten()
}

/// A simpler value that has the `demanded` bits of `v`. Below the top, a value with other users is left whole.
pub fn narrowed(v: V, demanded: u64, depth: u32) -> Option<V> {
    if depth >= MAX_DEPTH || v.arity() == 0 || !v.ty().is_word() && v.ty().size() != 32 {
        return None;
    }
    if demanded == 0 {
        return Some(v.dag.undef(v.ty()));
    }
    if !v.ty().is_word() {
        return None;
    }
    let is_shared = depth > 0 && !v.single();
    let simpler = || {
        bypassed(v, demanded).or_else(|| if is_shared { None } else { v.in_place(|| rebuilt(v, demanded, depth + 1)) })
    };
    let known = v.known_at(depth);
    if (known.zero | known.one) & demanded == demanded && !v.is_load() { Some(v.like(known.one)) } else { simpler() }
}

/// An argument that serves as well as the value itself.
fn bypassed(v: V, demanded: u64) -> Option<V> {
    let changes_nothing = |x: V, other: V| match (v.op(), other.known_at(1)) {
        (N::And, known) => demanded & !known.one == 0 || demanded & !known.one & !x.known_at(1).zero == 0,
        (N::Or, known) => demanded & !known.zero == 0 || demanded & !known.zero & !x.known_at(1).one == 0,
        (N::Xor, known) => demanded & !known.zero == 0,
        (_, known) => low_bits(64 - demanded.leading_zeros()) & !known.zero == 0,
    };
    match v.op() {
        N::And | N::Or | N::Xor | N::Add => {
            v.either().into_iter().find(|&(x, other)| changes_nothing(x, other)).map(|(x, _)| x)
        }
        N::SextInReg(bits) => (demanded >> bits == 0).then(|| v.arg(0)),
        N::Sra => (demanded == v.ty().sign_bit()).then(|| v.arg(0)),
        _ => None,
    }
}

fn rebuilt(v: V, demanded: u64, depth: u32) -> Option<V> {
    let (op, ty, x) = (v.op(), v.ty(), v.arg(0));
    let by_arg = |at: usize, demanded: u64| {
        let new = narrowed(v.arg(at), demanded & v.arg(at).ty().mask(), depth)?;
        v.drop_flags(Flags::NUW | Flags::NSW | Flags::EXACT | Flags::DISJOINT | Flags::NNEG);
        Some(v.with_arg(at, new))
    };
    let up_to_top = low_bits(64 - demanded.leading_zeros());
    let in_32_bits = || {
        (ty == I64 && demanded >> 32 == 0)
            .then(|| x.any(I32).bin(op, if op == N::Shl { v.arg(1) } else { v.arg(1).any(I32) }).any(ty))
    };
    let trimmed = |k: u64| (k & !demanded != 0).then(|| x.bin(op, k & demanded));
    let amount = || v.arg(1).k().map(|by| by as u32);
    match op {
        N::And => {
            let second = v.arg(1).known_at(depth);
            let shrunk = || {
                v.arg(1).k().and_then(|k| {
                    (k & !(demanded & !x.known_at(depth).zero) != 0)
                        .then(|| x.and(k & demanded & !x.known_at(depth).zero))
                })
            };
            by_arg(0, demanded & !second.zero).or_else(shrunk).or_else(|| by_arg(1, demanded)).or_else(in_32_bits)
        }
        N::Or => by_arg(1, demanded)
            .or_else(|| by_arg(0, demanded & !v.arg(1).known_at(depth).one))
            .or_else(|| trimmed(v.arg(1).k()?))
            .or_else(in_32_bits),
        N::Xor => match v.arg(1).k() {
            Some(k) if k & demanded == demanded && !v.arg(1).is_ones() => Some(x.not()),
            Some(k)
                if k & demanded != demanded
                    && let Some(trimmed) = trimmed(k) =>
            {
                Some(trimmed)
            }
            _ if demanded & !x.known_at(depth).zero & !v.arg(1).known_at(depth).zero == 0 => Some(x.or(v.arg(1))),
            _ => by_arg(1, demanded).or_else(|| by_arg(0, demanded)).or_else(in_32_bits),
        },
        N::Add if v.arg(1).k().is_some_and(|k| k != 1 && k != ty.mask() && k & up_to_top == up_to_top) => {
            Some(x.plus(u64::MAX))
        }
        N::Add | N::Sub | N::Mul => by_arg(1, up_to_top).or_else(|| by_arg(0, up_to_top)).or_else(in_32_bits),
        N::Shl => match amount() {
            Some(by) if let Some((inner, back)) = x.with_k(N::Srl).filter(|_| demanded & low_bits(by) == 0) => {
                Some(if by >= back as u32 { inner.shl(by - back as u32) } else { inner.srl(back as u32 - by) })
            }
            Some(by) => by_arg(0, demanded >> by).or_else(|| (by < 32).then(in_32_bits)?),
            None => by_arg(0, up_to_top),
        },
        N::Srl => {
            let by = amount()?;
            match x.with_k(N::Shl).filter(|_| demanded >> (ty.width() - by) == 0) {
                Some((inner, back)) => {
                    Some(if by >= back as u32 { inner.srl(by - back as u32) } else { inner.shl(back as u32 - by) })
                }
                None if ty == I64 && by < 32 && (demanded << by & !x.known_at(depth).zero) >> 32 == 0 => {
                    Some(x.any(I32).srl(by).zext(ty))
                }
                None => by_arg(0, demanded << by),
            }
        }
        N::Sra => match amount()? {
            by if demanded >> (ty.width() - by) == 0 => Some(x.srl(by)),
            by => by_arg(0, demanded << by | ty.sign_bit()),
        },
        N::Trunc => match x.with_k(N::Srl).map(|(whole, by)| (whole, by as u32)) {
            Some((whole, by))
                if x.single()
                    && by < ty.width()
                    && demanded >> (ty.width() - by) == 0
                    && gains_by_narrowing(x, ty)
                    && ty.bits >= 16 =>
            {
                Some(whole.any(ty).srl(by))
            }
            _ => by_arg(0, demanded),
        },
        N::Zext | N::Sext if demanded & !x.ty().mask() == 0 => Some(x.any(ty)),
        N::Zext | N::AnyExt => by_arg(0, demanded),
        N::Sext => by_arg(0, demanded | x.ty().sign_bit()),
        N::SextInReg(bits) => by_arg(0, demanded & low_bits(bits.into()) | 1 << (bits - 1)),
        N::Select => by_arg(2, demanded).or_else(|| by_arg(1, demanded)),
        N::Bitcast if x.op() == N::Build && x.single() && x.ty().bits >= 16 => (0..x.ty().count()).find_map(|at| {
            let (lane, wanted) = (x.lane(at), demanded >> (at * x.ty().width()) & x.ty().mask());
            let new = if wanted == 0 { Some(v.dag.undef(lane.ty())) } else { narrowed(lane, wanted, depth) };
            Some(x.with_arg(at as usize, new.filter(|&new| new != lane)?).cast(ty))
        }),
        _ => None,
    }
}
