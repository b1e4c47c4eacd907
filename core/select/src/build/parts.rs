//! How a value of any type is spread over registers of legal types.

use crate::dag::*;
use crate::env::Env;

#[derive(Clone, Copy)]
pub struct Layout {
    pub part: Ty,
    pub count: usize,
    /// Each lane of a vector has registers of its own.
    by_lane: bool,
}

fn scalar_part(env: &Env, ty: Ty) -> Ty {
    match ty.bits {
        ..=16 if env.has16 && ty.is_int() => I16,
        16 if env.has16 => ty,
        _ if !ty.is_int() && ty.bits <= 32 => F32,
        ..=32 => I32,
        64 => ty,
        _ => I64,
    }
}

impl Layout {
    fn packed(ty: Ty, part: Ty) -> Layout {
        Layout { part, count: ty.size().div_ceil(part.size()) as usize, by_lane: false }
    }

    fn lanes(ty: Ty, lane: Layout) -> Layout {
        Layout { count: lane.count * ty.count() as usize, by_lane: true, ..lane }
    }

    pub fn between_blocks(env: &Env, ty: Ty) -> Layout {
        match ty.bits {
            1 if !ty.is_vector() => Layout::packed(ty, I1),
            _ if !ty.is_vector() => Layout::packed(ty, scalar_part(env, ty)),
            16 if env.has16 && ty.lanes == 2 => Layout::packed(ty, ty),
            16 if env.has16 => Layout::packed(ty, I32.times(ty.dwords().next_power_of_two().min(16))),
            32 => Layout::packed(ty, ty.element().times(ty.count().min(32))),
            64 => Layout::packed(ty, I32.times(ty.dwords().min(32))),
            _ => Layout::lanes(ty, Layout::between_blocks(env, ty.element())),
        }
    }

    /// As an argument or a result of a function that is no kernel.
    pub fn in_call(env: &Env, ty: Ty, is_extended: bool) -> Layout {
        match ty.bits {
            16 if ty.is_vector() && env.has16 => Layout::packed(ty, ty.element().times(2)),
            _ if ty.is_vector() => Layout::lanes(ty, Layout::in_call(env, ty.element(), false)),
            33.. => Layout::packed(ty, I32),
            _ if is_extended && ty.is_int() => Layout::packed(ty, I32),
            _ => Layout::packed(ty, if ty == I1 { I32 } else { scalar_part(env, ty) }),
        }
    }

    fn of_lane(self, ty: Ty) -> Layout {
        Layout { count: self.count / ty.count() as usize, by_lane: false, ..self }
    }

    pub fn split(self, v: V, extension: N) -> Values {
        let (ty, part, dag) = (v.ty(), self.part, v.dag);
        if self.by_lane && ty == I16.times(2) && v.op() != N::Build {
            return [v.cast(I32), v.cast(I32).srl(16)].into_iter().collect();
        }
        if self.by_lane {
            return v.lanes().into_iter().flat_map(|lane| self.of_lane(ty).split(lane, extension)).collect();
        }
        if ty.size() == part.size() {
            return [v.cast(part)].into_iter().collect();
        }
        if !ty.is_vector() && self.count == 1 {
            return [v.resize(if ty.is_int() { extension } else { N::FpExt }, part)].into_iter().collect();
        }
        if ty == I64 && part == I32 {
            return if v.is_const() || v.is_undef() || v.as_pair().is_some() {
                v.cast(V2I32)
            } else {
                v.to(N::Halves, V2I32)
            }
            .lanes();
        }
        let lanes = if ty.element() == part.element() { v } else { to_dwords(v, extension) };
        let lane = |at| if at < lanes.ty().count() { lanes.lane(at) } else { dag.undef(lanes.ty().element()) };
        let step = part.size() / lanes.ty().width();
        (0..self.count as u32).map(|index| dag.build_with(step, |at| lane(index * step + at)).cast(part)).collect()
    }

    pub fn join<'d>(self, ty: Ty, parts: &[V<'d>]) -> V<'d> {
        let (first, dag) = (parts[0], parts[0].dag);
        if self.by_lane {
            let lane = self.of_lane(ty);
            return dag
                .build(&parts.chunks(lane.count).map(|parts| lane.join(ty.element(), parts)).collect::<Values>());
        }
        if ty.size() == self.part.size() {
            return first.cast(ty);
        }
        if !ty.is_vector() && self.count == 1 {
            return dag.get_flagged(if ty.is_int() { N::Trunc } else { N::FpRound }, ty, &[first], Flags::EXACT);
        }
        if ty.element() == self.part.element() {
            return dag
                .build_with(ty.count(), |at| parts[(at / self.part.count()) as usize].lane(at % self.part.count()));
        }
        let dwords = parts.iter().flat_map(|part| (0..self.part.dwords()).map(|at| part.dword(at)));
        from_dwords(dag.build(&dwords.take(ty.dwords() as usize).collect::<Values>()), ty)
    }
}

/// The bits of a value as dwords, the last one padded.
pub fn to_dwords(v: V, extension: N) -> V {
    let (ty, dwords) = (v.ty(), I32.times(v.ty().dwords()));
    if ty.size() == dwords.size() {
        v.cast(dwords)
    } else if ty.is_vector() && dwords.size().is_multiple_of(ty.width()) {
        let lane = |at| if at < ty.count() { v.lane(at) } else { v.dag.undef(ty.element()) };
        v.dag.build_with(dwords.size() / ty.width(), lane).cast(dwords)
    } else {
        v.cast(Ty::int(ty.size())).resize(extension, Ty::int(dwords.size())).cast(dwords)
    }
}

/// The value of type `ty` in the low bits of some dwords.
pub fn from_dwords(dwords: V, ty: Ty) -> V {
    let size = dwords.ty().size();
    if size == ty.size() {
        dwords.cast(ty)
    } else if ty.is_vector() && size.is_multiple_of(ty.width()) {
        let lanes = dwords.cast(ty.element().times(size / ty.width()));
        dwords.dag.build_with(ty.count(), |at| lanes.lane(at))
    } else {
        dwords.cast(Ty::int(size)).any(Ty::int(ty.size())).cast(ty)
    }
}
