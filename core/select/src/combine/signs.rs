//! Negation, absolute value and copied signs. Most instructions apply the first two to their sources for free.

use super::*;

/// Whether an instruction for `user` can negate its float sources.
fn has_source_modifiers(user: V) -> bool {
    match user.op() {
        N::Select => user.ty() == F32,
        N::Template(index) => {
            let templates = &user.dag.tables.borrow().templates;
            templates[index as usize].insts.first().is_some_and(|inst| inst.is(wavelens_mir::OpClass::VALU))
        }
        N::Load(_)
        | N::Store(_)
        | N::Atomic(_)
        | N::Buffer(_)
        | N::FDiv
        | N::FRem
        | N::DivScale
        | N::Bitcast
        | N::FirstLane => false,
        _ => true,
    }
}

/// `allowed` is how many users may grow to the long encoding.
fn users_absorb_signs(v: V, allowed: usize) -> bool {
    let users = v.users();
    let is_long_anyway = |user: &V| user.arity() > 2 && user.op() != N::Select || v.ty() == F64;
    users.iter().all(|&user| has_source_modifiers(user))
        && users.iter().filter(|user| !is_long_anyway(user)).count() <= allowed
}

fn takes_negation(v: V) -> bool {
    use N::*;
    matches!(
        v.op(),
        FAdd | FSub
            | FMul
            | Fma
            | Fmad
            | Select
            | Sin
            | FTrunc
            | RoundEven
            | Canonicalize
            | Rcp
            | HwSin
            | Three(super::Three::FMed)
    ) || v.op() == Valu(wavelens_isa::op::V_MUL_DX9_ZERO_F32)
        || v.op().opposite().is_some()
}

pub fn ignores_zero_signs(v: V) -> bool {
    v.has(Flags::NSZ) || v.env().no_signed_zeros
}

/// Zero and 1/(2 pi) are inline constants only with their own sign.
fn is_dearer_negated(v: V) -> bool {
    v.is_inline_constant() && !v.fneg().is_inline_constant()
}

pub fn simplify(v: V) -> Option<V> {
    let x = v.arg(0);
    match v.op() {
        N::FNeg => sign_in_integer(v).or_else(|| negate(v)),
        N::FAbs => sign_in_integer(v),
        _ => match (v.arg(1).float_k(), v.arg(1)) {
            (Some(k), _) => Some(if k.is_sign_negative() { x.fabs().fneg() } else { x.fabs() }),
            _ if matches!(x.op(), N::FAbs | N::FNeg | N::CopySign) => Some(v.with_arg(0, x.arg(0))),
            (_, sign)
                if let Some(k) = x.k().filter(|_| {
                    is_typed(v) && v.ty().bits <= 32 && sign.ty().bits >= v.ty().bits && !v.divergent()
                }) =>
            {
                let top = if sign.ty() == F64 { sign.dword(1) } else { sign.bits() };
                let moved = top.srl(top.ty().width() - v.ty().width()).any(v.ty().as_int());
                Some(moved.and(v.ty().sign_bit()).or(k & !v.ty().sign_bit()).cast(v.ty()))
            }
            (_, sign) => match sign.op() {
                N::FAbs => Some(x.fabs()),
                N::CopySign => Some(v.with_arg(1, sign.arg(1))),
                N::FpExt | N::FpRound if !v.ty().is_vector() && (v.env().has16 || sign.arg(0).ty().bits > 16) => {
                    Some(v.with_arg(1, sign.arg(0)))
                }
                _ => None,
            },
        },
    }
}

fn sign_in_integer(v: V) -> Option<V> {
    let bits = v.arg(0).as1(N::Bitcast).filter(|bits| bits.ty() == I16 && v.arg(0).single() && !v.env().has16)?;
    Some(if v.op() == N::FNeg { bits.xor(0x8000) } else { bits.and(0x7fff) }.cast(v.ty()))
}

/// A form of `-v` that needs no negation of its own, with whether it is cheaper than `v` itself.
pub fn negated(v: V, depth: u32) -> Option<(V, bool)> {
    let factor = |at: usize| negated(v.arg(at), depth + 1).map(|(new, is_cheaper)| (at, new, is_cheaper));
    let best_factor = || match (factor(0), factor(1).filter(|_| !v.arg(1).is_float(2.0))) {
        (Some(first), Some(second)) => Some(if second.2 && !first.2 { second } else { first }),
        (first, second) => first.or(second),
    };
    match v.op() {
        N::FNeg => Some((v.arg(0), true)),
        N::Const(_) if v.single() => Some((v.fneg(), false)),
        _ if depth > 5 || !v.single() => None,
        N::FMul | N::FDiv => best_factor().map(|(at, new, is_cheaper)| (v.with_arg(at, new), is_cheaper)),
        N::FSub if ignores_zero_signs(v) => {
            Some(if v.arg(0).is_float(0.0) { (v.arg(1), true) } else { (v.arg(1).fsub(v.arg(0)), false) })
        }
        N::FAdd if ignores_zero_signs(v) && !(is_late(v) && (v.ty() == F64 || v.ty().is_vector())) => {
            best_factor().map(|(at, new, is_cheaper)| (new.fsub(v.arg(1 - at)), is_cheaper))
        }
        N::FpExt | N::FpRound | N::Sin | N::Rcp => {
            factor(0).map(|(at, new, is_cheaper)| (v.with_arg(at, new), is_cheaper))
        }
        _ => None,
    }
}

pub fn cheaper_negated(v: V) -> Option<V> {
    matches!(v.op(), N::FNeg | N::FMul | N::FDiv | N::FSub | N::FAdd | N::FpExt | N::FpRound | N::Rcp).then_some(())?;
    negated(v, 0).filter(|found| found.1).map(|found| found.0)
}

fn negate(v: V) -> Option<V> {
    let x = v.arg(0);
    if let Some((free, _)) = negated(x, 0) {
        return Some(free);
    }
    let stays = if x.single() {
        users_absorb_signs(v, 0)
    } else {
        takes_negation(x) && (users_absorb_signs(v, 4) || !users_absorb_signs(x, 4))
    };
    let with = |op: N, places: &[usize]| {
        let mut args = x.args();
        places.iter().for_each(|&at| args[at] = args[at].fneg());
        v.dag.get_flagged(op, v.ty(), &args, x.flags())
    };
    let new = match x.op() {
        _ if stays => return None,
        N::FAdd if ignores_zero_signs(x) => with(N::FAdd, &[0, 1]),
        op @ (N::FMul | N::Valu(wavelens_isa::op::V_MUL_DX9_ZERO_F32)) => with(op, &[1]),
        op @ (N::Fma | N::Fmad) if ignores_zero_signs(x) => {
            with(op, &[if x.arg(0).op() == N::FNeg { 0 } else { 1 }, 2])
        }
        op @ N::Three(Three::FMed) => with(op, &[0, 1, 2]),
        op @ (N::FpExt
        | N::FpRound
        | N::FTrunc
        | N::RoundEven
        | N::Round
        | N::Sin
        | N::HwSin
        | N::Canonicalize
        | N::Rcp) => {
            return (x.single() || x.arg(0).op() == N::FNeg).then(|| with(op, &[0]));
        }
        op => with(op.opposite().filter(|_| !is_dearer_negated(x.arg(1)))?, &[0, 1]),
    };
    if !x.single() {
        v.dag.replace(x, new.fneg());
    }
    Some(new)
}

/// The same sign operation on both sides of a select, or on one side with a constant, moves after it.
pub fn out_of_select(v: V) -> Option<V> {
    let (condition, a, b) = v.three();
    let (signed, other, is_swapped) =
        [(a, b, false), (b, a, true)].into_iter().find(|(x, ..)| matches!(x.op(), N::FNeg | N::FAbs))?;
    let (op, inner) = (signed.op(), signed.arg(0));
    let other = match other.float_k() {
        _ if other.op() == op => other.arg(0),
        _ if v.ty() == F32 => return None,
        Some(_) if inner.single() && if op == N::FNeg { takes_negation(inner) } else { inner.op() == N::FMul } => {
            return None;
        }
        Some(k) if op == N::FAbs && k.is_sign_positive() => other,
        Some(_) if op == N::FNeg && (inner.op() != N::FAbs || is_dearer_negated(other.fneg())) => other.fneg(),
        _ => return None,
    };
    users_absorb_signs(v, 4)
        .then(|| if is_swapped { condition.select(other, inner) } else { condition.select(inner, other) }.un(op))
}
