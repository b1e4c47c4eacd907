//! Any value as the dwords that hold its bits, and back.

use super::{is_legal_type, narrow, wide};
use crate::dag::*;

/// Bits past the value's end are undefined.
pub fn of(v: V) -> Values {
    let (ty, dag) = (v.ty(), v.dag);
    match ty.bits {
        _ if v.is_undef() => (0..ty.dwords()).map(|_| dag.undef(I32)).collect(),
        _ if is_legal_type(v.env(), ty) && ty.size() >= 32 => (0..ty.dwords()).map(|at| v.dword(at)).collect(),
        16 if !ty.is_vector() && !ty.is_int() && !v.env().has16 => [narrow::bits_of_float(v)].into_iter().collect(),
        ..=32 if !ty.is_vector() => [v.bits().any(I32)].into_iter().collect(),
        _ if !ty.is_vector() => {
            wide::words(v).iter().flat_map(|word| [word.dword(0), word.dword(1)]).take(ty.dwords() as usize).collect()
        }
        16 if v.env().has16 => {
            let lane = |at| if at < ty.count() { v.lane(at) } else { dag.undef(ty.element()) };
            (0..ty.dwords()).map(|at| dag.build(&[lane(2 * at), lane(2 * at + 1)]).cast(I32)).collect()
        }
        8 | 16 => v.lanes().chunks(32 / ty.width() as usize).map(|lanes| join(lanes).any(I32)).collect(),
        _ if ty.width().is_multiple_of(32) => v.lanes().into_iter().flat_map(of).collect(),
        _ => {
            let mut dwords: Values = (0..ty.dwords()).map(|_| dag.i32(0)).collect();
            for (lane, start) in v.lanes().into_iter().zip((0..).step_by(ty.width() as usize)) {
                for (piece, at) in of(lane).into_iter().zip((0..).step_by(32)) {
                    let width = (ty.width() - at).min(32);
                    let (piece, index, shift) =
                        (piece.and(low_bits(width)), ((start + at) / 32) as usize, (start + at) % 32);
                    dwords[index] = dwords[index].or(piece.shl(shift));
                    if shift + width > 32 {
                        dwords[index + 1] = piece.srl(32 - shift);
                    }
                }
            }
            dwords
        }
    }
}

/// Lanes as one integer, by halves.
fn join<'d>(lanes: &[V<'d>]) -> V<'d> {
    let [only] = lanes else {
        let (low, high) = lanes.split_at(lanes.len().next_power_of_two() / 2);
        let (low, high) = (join(low), join(high));
        let ty = Ty::int(2 * low.ty().width());
        let high = if high.is_undef() { low.dag.int(ty, 0) } else { high.any(ty).shl(low.ty().width()) };
        return low.zext(ty).bin_flagged(N::Or, high, Flags::DISJOINT);
    };
    only.bits()
}

pub fn assemble<'d>(dwords: &[V<'d>], ty: Ty) -> V<'d> {
    let (dag, has16) = (dwords[0].dag, dwords[0].env().has16);
    let dword = |at: u32| dwords.get(at as usize).copied().unwrap_or_else(|| dag.undef(I32));
    match ty.bits {
        16 if ty.is_vector() && has16 => dag.build_with(ty.count(), |at| dword(at / 2).cast(ty.times(2)).lane(at % 2)),
        _ if ty.is_vector() => dag.build_with(ty.count(), |lane| {
            let piece = |at: u32| {
                let start = lane * ty.width() + 32 * at;
                let (low, shift) = (dword(start / 32).srl(start % 32), start % 32);
                if shift + (ty.width() - 32 * at).min(32) > 32 {
                    low.or(dword(start / 32 + 1).shl(32 - shift))
                } else {
                    low
                }
            };
            assemble(&(0..ty.element().dwords()).map(piece).collect::<Values>(), ty.element())
        }),
        16 if !ty.is_int() && !has16 => narrow::float_of_bits(dwords[0], ty),
        ..=32 => dwords[0].any(ty.as_int()).cast(ty),
        33..=64 => dwords[0].pair(dword(1)).any(ty.as_int()).cast(ty),
        _ => dag.get(
            N::Wide,
            ty,
            &(0..ty.width().div_ceil(64)).map(|at| dword(2 * at).pair(dword(2 * at + 1))).collect::<Values>(),
        ),
    }
}
