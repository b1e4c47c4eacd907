//! Lanes of vectors, and casts between shapes.

use super::*;

pub fn simplify(v: V) -> Option<V> {
    let (x, ty) = (v.arg(0), v.ty());
    match v.op() {
        N::Bitcast => cast(v),
        N::Extract(at) => lane(v, at.into()),
        N::ExtractAt if matches!(x.op(), N::FNeg | N::FAbs) => Some(v.with_arg(0, x.arg(0)).un(x.op())),
        N::Build if ty.size() == 32 && ty.bits == 16 => {
            let whole =
                x.as_low_half().filter(|&whole| v.arg(1).is_undef() || v.arg(1).as_high_half() == Some(whole))?;
            Some(whole.cast(ty))
        }
        N::Build if let Some(load) = memory::partial_load(v) => Some(load),
        N::Build if ty.bits == 32 => {
            let whole =
                x.uncast().as1(N::Extract(0)).filter(|whole| whole.ty().lanes == ty.lanes && whole.ty().bits == 32)?;
            let is_in_place = |(lane, at): (&V, u16)| {
                lane.uncast().as1(N::Extract(at)).is_some_and(|other| other.uncast() == whole.uncast())
            };
            v.args().iter().zip(0..).all(is_in_place).then(|| whole.cast(ty))
        }
        _ => None,
    }
}

fn cast(v: V) -> Option<V> {
    let (x, ty) = (v.arg(0), v.ty());
    match x.op() {
        N::Load(_)
            if x.single()
                && !is_typed(v)
                && x.access().is_simple()
                && x.access().bytes * 8 == ty.size()
                && x.ty().bits != 32
                && ty.bits >= 32 =>
        {
            Some(x.reloaded(ty, 0, x.access()))
        }
        N::Build if ty.bits == x.ty().bits && ty.bits == 32 => {
            Some(v.dag.build_with(ty.count(), |at| x.lane(at).cast(ty.element())))
        }
        _ => None,
    }
}

fn lane<'d>(v: V<'d>, at: u32) -> Option<V<'d>> {
    let (vector, ty) = (v.arg(0), v.ty());
    let lane_of = |x: V<'d>| x.lane(at);
    match vector.op() {
        N::FNeg | N::FAbs => Some(lane_of(vector.arg(0)).un(vector.op())),
        N::FAdd
        | N::FSub
        | N::FMul
        | N::Add
        | N::Sub
        | N::Mul
        | N::SMin
        | N::SMax
        | N::UMin
        | N::UMax
        | N::MinNum
        | N::MaxNum
            if vector.single() && !is_typed(v) =>
        {
            Some(vector.rebuilt(ty, &[lane_of(vector.arg(0)), lane_of(vector.arg(1))]))
        }
        N::Load(_) if vector.single() => memory::lane_load(vector, at, ty),
        N::Bitcast if ty == I32 && vector.ty() == V2I32 && vector.arg(0).ty() == I64 => {
            let whole = vector.arg(0);
            let known = whole.known();
            match whole.op() {
                _ if (known.zero | known.one) >> (32 * at) & 0xffff_ffff == 0xffff_ffff => {
                    Some(v.like(known.one >> (32 * at)))
                }
                N::MadU64 if at == 1 && whole.single() && vector.single() && whole.arg(2).is(0) => {
                    Some(whole.arg(0).bin(N::MulHiU, whole.arg(1)))
                }
                N::MadI64 if at == 1 && whole.single() && vector.single() && whole.arg(2).is(0) => {
                    Some(whole.arg(0).bin(N::MulHiS, whole.arg(1)))
                }
                N::Zext | N::Sext | N::AnyExt if at == 0 => Some(whole.arg(0).resize(whole.op(), I32)),
                _ if at == 0 && whole.single() && vector.single() && !whole.is_load() => Some(whole.any(I32)),
                _ => None,
            }
        }
        N::Bitcast if vector.arg(0).ty().bits == ty.bits => Some(lane_of(vector.arg(0)).cast(ty)),
        _ => None,
    }
}
