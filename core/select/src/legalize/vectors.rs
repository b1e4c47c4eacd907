//! Vector operations, as operations on lanes or on pairs of lanes.

use wavelens_isa::Feature;

use super::{dwords, is_legal_type};
use crate::dag::*;

/// Whether the target does an operation on two lanes of this type at once.
fn works_on_pairs(v: V) -> bool {
    use N::*;
    let (env, ty) = (v.env(), v.ty());
    match (v.op(), ty.element()) {
        (FAdd | FSub | FMul | Fma, F32) => env.has(Feature::PackedFp32Ops),
        (And | Or | Xor, I16) | (FNeg | FAbs, F16 | BF16) => env.has16,
        (CopySign, F16 | BF16) => env.has16 && v.arg(1).ty().bits == 16,
        (Add | Sub | Mul | Shl | Srl | Sra | SMin | SMax | UMin | UMax | Abs, I16) => env.packed,
        (UAddSat | USubSat | SAddSat | SSubSat, I16) => env.packed,
        (Bswap, I16) => env.has16,
        (FAdd | FSub | FMul | Fma | Canonicalize | Clamp | MinNum | MaxNum | MinIeee | MaxIeee, F16) => env.packed,
        (MinimumNum | MaximumNum, F16) => env.packed,
        (Minimum | Maximum, F16) => env.packed,
        _ => false,
    }
}

pub fn split<'d>(v: V<'d>) -> Option<V<'d>> {
    let (ty, dag) = (v.ty(), v.dag);
    match v.op() {
        N::ExtractAt | N::InsertAt => return index(v),
        N::Input(_)
        | N::Template(_)
        | N::Buffer(_)
        | N::ScalarBuffer(..)
        | N::Valu(_)
        | N::Result(_)
        | N::Bitcast
        | N::Halves => {
            return None;
        }
        _ if !ty.is_vector() => return None,
        N::Select if !v.arg(0).ty().is_vector() && ty.bits >= 16 && (v.env().has16 || ty.bits > 16) => {
            let chosen = dwords::of(v.arg(1)).into_iter().zip(dwords::of(v.arg(2))).map(|(a, b)| v.arg(0).select(a, b));
            return Some(dwords::assemble(&chosen.collect::<Values>(), ty));
        }
        _ => {}
    }
    let step = if works_on_pairs(v) { 2 } else { 1 };
    if step == ty.count() {
        return None;
    }
    let (args, mut lanes) = (v.args(), Values::new());
    for first in (0..ty.count()).step_by(step as usize) {
        let piece = |&arg: &V<'d>| {
            let lane = |at| if first + at < ty.count() { arg.lane(first + at) } else { dag.undef(arg.ty().element()) };
            if arg.ty().is_vector() { dag.build_with(step, lane) } else { arg }
        };
        let mut pieces: Values = args.iter().map(piece).collect();
        if v.op().is_shift() {
            pieces[1] = pieces[1].zext(pieces[0].amount_ty());
        }
        lanes.extend(v.rebuilt(ty.times(step), &pieces).lanes());
    }
    Some(dag.build(&lanes[..ty.count() as usize]))
}

/// A run-time index becomes shifts, a chain of selects, or stays for the indexing instructions.
fn index(v: V) -> Option<V> {
    let (vector, index, dag, env) = (v.arg(0), v.arg(v.arity() - 1), v.dag, v.env());
    let (ty, inserted) = (vector.ty(), (v.op() == N::InsertAt).then(|| v.arg(1)));
    if matches!(ty.bits, 8 | 16) && matches!(ty.size(), 16 | 32 | 64) {
        let (whole, shift) = (vector.cast(Ty::int(ty.size())), index.shl(ty.width().ilog2()));
        let Some(element) = inserted else {
            return Some(whole.srl(shift).any(ty.element().as_int()).cast(ty.element()));
        };
        let (mask, everywhere) =
            (whole.like(ty.mask()).shl(shift), dag.build_with(ty.count(), |_| element).cast(whole.ty()));
        return Some(mask.and(everywhere).or(mask.not().and(whole)).cast(ty));
    }
    let selects = ty.count() * (1 + ty.element().dwords());
    let is_cheap = selects <= if env.has(Feature::Movrel) { 15 } else { 16 };
    if !matches!(ty.bits, 32 | 64) || index.divergent() || is_cheap || ty.dwords() > 32 {
        let is_at = |at: u32| index.cmp(Cc::EQ, u64::from(at));
        return Some(match inserted {
            Some(element) => dag.build_with(ty.count(), |at| is_at(at).select(element, vector.lane(at))),
            None => (1..ty.count()).fold(vector.lane(0), |found, at| is_at(at).select(vector.lane(at), found)),
        });
    }
    if is_legal_type(env, ty) {
        return None;
    }
    let (halves, places) = (vector.cast(I32.times(ty.dwords())), [index.plus(index), index.plus(index).plus(1)]);
    Some(match inserted {
        Some(element) => (0..2)
            .fold(halves, |all, at| dag.get(N::InsertAt, all.ty(), &[all, element.dword(at), places[at as usize]]))
            .cast(ty),
        None => dag.build(&places.map(|at| dag.get(N::ExtractAt, I32, &[halves, at]))).cast(ty.element()),
    })
}

/// A lane of a pair of halves is a shift away, and without packing instructions so is the pair.
pub fn with_bit_operations(v: V) -> Option<V> {
    match v.op() {
        _ if v.ty().bits != 16 => None,
        N::Extract(at) => Some(v.arg(0).cast(I32).srl(16 * u32::from(at)).any(I16).cast(v.ty())),
        _ if v.env().packed => None,
        _ => {
            let (low, high) = (v.arg(0).bits(), v.arg(1).bits());
            let whole = match (low.is_undef(), high.is_undef()) {
                (_, true) => low.any(I32),
                (true, _) => high.zext(I32).shl(16),
                _ => low.zext(I32).bin_flagged(N::Or, high.zext(I32).shl(16), Flags::DISJOINT),
            };
            Some(whole.cast(v.ty()))
        }
    }
}
