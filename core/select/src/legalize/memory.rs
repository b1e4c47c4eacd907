//! Memory accesses in the types, sizes and alignments that the instructions have.

use wavelens_isa::{Feature, Op, op};
use wavelens_mir::{Class, Inst, Memory, MemoryFlags, space};

use super::{dwords, is_legal_type};
use crate::dag::*;

/// Runs of whole dwords, and then what is left, as offsets and sizes.
fn pieces(bytes: u32) -> impl Iterator<Item = (u32, u32)> {
    let whole = bytes & !3;
    let runs = (0..whole).step_by(64).map(move |at| (at, (whole - at).min(64)));
    runs.chain([(whole, bytes & 2), (whole + (bytes & 2), bytes & 1)]).filter(|&(_, size)| size > 0)
}

pub fn with_legal_type(v: V) -> Option<V> {
    let (access, env) = (v.access(), v.env());
    let ty = if v.is_load() { v.ty() } else { v.arg(0).ty() };
    if is_legal_type(env, ty) && ty != I1 {
        return None;
    }
    let byte_ty = if env.has16 && ty.bits <= 16 && !ty.is_vector() && (ty != I1 || v.is_load()) { I16 } else { I32 };
    if !v.is_load() {
        let value = if ty.is_vector() || ty.bits % 8 == 0 {
            v.arg(0)
        } else {
            v.arg(0).zext(if ty == I1 { I32 } else { Ty::int(8 * access.bytes) })
        };
        let dwords = dwords::of(value);
        let store = |(at, size): (u32, u32)| {
            let data = v.dag.build(&dwords[at as usize / 4..][..size.div_ceil(4) as usize]);
            let data = if size < 4 { data.srl(at % 4 * 8).any(byte_ty) } else { data };
            v.dag.store(data, v.arg(1).offset_by(at), access.part(at, size))
        };
        return pieces(access.bytes).map(store).reduce(|_, last| last);
    }
    if access.bytes <= 2 && ty.is_word() {
        return Some(v.reloaded(byte_ty, 0, access).any(ty));
    }
    let may_overread = access.is_simple() && access.bytes > 2 && access.memory.align >= 4;
    let mut dwords = Values::new();
    for (at, size) in pieces(if may_overread { access.bytes.next_multiple_of(4) } else { access.bytes }) {
        let extension = if at + size < access.bytes { N::Zext } else { N::AnyExt };
        let loaded = v.reloaded(I32.times(size.div_ceil(4)), at, access.part(at, size).extended(extension));
        match dwords.last_mut().filter(|_| at % 4 != 0) {
            Some(last) => *last = last.or(loaded.shl(16)),
            None => dwords.extend(loaded.lanes()),
        }
    }
    Some(dwords::assemble(&dwords, ty))
}

/// Whether one vector instruction can make the access.
fn fits_vector_unit(v: V, access: &Access) -> bool {
    let (env, bytes, align) = (v.env(), access.bytes, access.memory.align);
    let is_aligned = align >= bytes.min(4);
    let allows = |feature| env.has(feature) && env.has(Feature::UnalignedAccessMode);
    match access.memory.space {
        _ if bytes > 16 || bytes == 12 && env.generation == 6 => false,
        space::LOCAL | space::REGION => match bytes {
            ..=4 => is_aligned || env.has_unaligned_lds(),
            _ if env.has(Feature::LdsMisalignedBug)
                && !env.has(Feature::Cumode)
                && align < bytes.next_power_of_two()
                && bytes > 8 =>
            {
                false
            }
            8 if env.generation == 6 => align >= 8,
            8 => align >= 4 || env.has_unaligned_lds(),
            _ if env.generation == 6 => false,
            _ => align >= if bytes == 12 { 16 } else { 8 } || env.has_unaligned_lds() && align < 4,
        },
        space::PRIVATE => {
            (bytes <= 4 || env.target.uses_flat_scratch()) && (is_aligned || allows(Feature::UnalignedScratchAccess))
        }
        space::FLAT if env.splits_flat_accesses && bytes > 4 => false,
        space::FLAT => is_aligned || allows(Feature::UnalignedScratchAccess),
        _ => is_aligned || allows(Feature::UnalignedBufferAccess),
    }
}

pub fn fit(v: V) -> Option<V> {
    if let N::ScalarBuffer(cache, bytes) = v.op() {
        return scalar_buffer(v, cache, bytes.into());
    }
    let (access, place) = (v.access(), usize::from(matches!(v.op(), N::Store(_))));
    if v.arg(place).ty() == I32 && access.memory.space == space::CONSTANT_32 {
        let mut args = v.args();
        args[place] = args[place].pair(v.dag.i32(v.env().high_address_bits));
        return Some(v.rebuilt(v.ty(), &args));
    }
    match v.op() {
        N::Atomic(_) => None,
        N::Load(_) if v.is_scalar_load() => fit_scalar_load(v, access),
        N::Store(_) if v.arg(0).ty().bits == 64 && access.bytes == 8 => {
            Some(v.rebuilt(VOID, &[v.arg(0).cast(V2I32), v.arg(1)]))
        }
        N::Store(_) if v.arg(0).op() == N::Build && v.arg(0).ty().element() == F32 => {
            Some(v.with_arg(0, v.arg(0).bits()))
        }
        N::Load(_) if v.ty().bits == 64 => Some(match access.bytes {
            8 => v.reloaded(V2I32, 0, access).cast(v.ty()),
            _ => v.reloaded(I32, 0, access).resize(access.extension, I64),
        }),
        _ if fits_vector_unit(v, &access) || access.memory.ordering > wavelens_mir::Ordering::NotAtomic => None,
        N::Load(_)
            if access.bytes == 12
                && v.env().generation == 6
                && access.memory.space <= space::GLOBAL
                && access.memory.align >= 8 =>
        {
            Some(overread(v, access))
        }
        _ => Some(split(v, access)),
    }
}

fn overread(v: V, access: Access) -> V {
    let count = v.ty().dwords();
    let wide = v.reloaded(v.ty().times(count.next_power_of_two()), 0, access.part(0, 4 * count.next_power_of_two()));
    v.dag.build_with(count, |at| wide.lane(at))
}

fn fit_scalar_load(v: V, access: Access) -> Option<V> {
    match access.bytes {
        8 if !v.ty().is_vector() => Some(v.reloaded(V2I32, 0, access).cast(v.ty())),
        ..=4 if v.ty().bits == 64 => Some(v.reloaded(I32, 0, access).resize(access.extension, I64)),
        ..=8 | 16 | 32 | 64 => None,
        12 if v.env().has(Feature::ScalarDwordx3Loads) => None,
        12 if access.memory.align >= 8 || access.memory.has(MemoryFlags::DEREFERENCEABLE) => Some(overread(v, access)),
        _ => Some(split(v, access)),
    }
}

fn split(v: V, access: Access) -> V {
    let is_by_dword = access.bytes > 4
        && match access.memory.space {
            space::PRIVATE => !v.env().target.uses_flat_scratch(),
            other => other == space::FLAT && v.env().splits_flat_accesses,
        };
    let first = if is_by_dword { 4 } else { access.bytes.div_ceil(2).next_power_of_two() };
    let parts = (0..access.bytes).step_by(first as usize).map(|at| (at, first.min(access.bytes - at)));
    if !v.is_load() {
        let dwords = dwords::of(v.arg(0));
        let store = |(at, size): (u32, u32)| {
            let data = v.dag.build(&dwords[at as usize / 4..][..size.div_ceil(4) as usize]);
            v.dag.store(if size < 4 { data.srl(8 * at) } else { data }, v.arg(1).offset_by(at), access.part(at, size))
        };
        return parts.map(store).reduce(|_, last| last).unwrap_or(v);
    }
    if access.bytes > 4 {
        let loaded = parts.flat_map(|(at, size)| v.reloaded(I32.times(size / 4), at, access.part(at, size)).lanes());
        return dwords::assemble(&loaded.collect::<Values>(), v.ty());
    }
    let low = v.reloaded(I32, 0, access.part(0, first).extended(N::Zext));
    let high = v.reloaded(
        I32,
        first,
        access.part(first, first).extended(if access.extension == N::Sext { N::Sext } else { N::Zext }),
    );
    dwords::assemble(&[high.shl(8 * first).or(low)], v.ty())
}

/// A scalar buffer load needs a size that exists and a uniform offset.
fn scalar_buffer(v: V, cache: u8, bytes: u32) -> Option<V> {
    let (dag, count, (descriptor, offset)) = (v.dag, v.ty().count(), v.two());
    if !offset.divergent() && (bytes == 4 || v.env().generation >= 12) {
        let exists = count.is_power_of_two() || count == 3 && v.env().has(Feature::ScalarDwordx3Loads);
        let wide = (!exists).then(|| v.rebuilt(I32.times(count.next_power_of_two()), &v.args()))?;
        return Some(dag.build_with(count, |at| wide.lane(at)));
    }
    let load = |first: u32| {
        let size = (count - first).min(4);
        let size = if size == 3 && v.env().generation == 6 { 4 } else { size };
        let op: Op = match bytes {
            1 => op::BUFFER_LOAD_U8,
            2 => op::BUFFER_LOAD_U16,
            _ => {
                [op::BUFFER_LOAD_B32, op::BUFFER_LOAD_B64, op::BUFFER_LOAD_B96, op::BUFFER_LOAD_B128][size as usize - 1]
            }
        };
        let flags = MemoryFlags::LOAD | MemoryFlags::INVARIANT | MemoryFlags::DEREFERENCEABLE;
        let inst = Inst::build(op.into(), &[], &[])
            .accessing(Memory::new(flags, 0, bytes * size, 4))
            .modified(|m| m.cache = cache);
        let template = dag.add_template(Template::new([inst], &[Class::vgpr(size)]));
        let (base, constant) = offset.as_offset().filter(|&(_, constant)| constant >= 0).unwrap_or((offset, 0));
        let total = constant + 4 * i64::from(first);
        let fitting = total & v.env().max_buffer_offset();
        let args = [descriptor, dag.i32(0), base.plus(fitting as u64), dag.i32((total - fitting) as u32)];
        dag.add(N::Buffer(template), I32.times(size), &args, Effect::Anywhere, Some(v.divergent())).lanes()
    };
    Some(dag.build(&(0..count).step_by(4).flat_map(load).take(count as usize).collect::<Values>()))
}
