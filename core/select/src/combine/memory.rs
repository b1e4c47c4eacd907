//! Loads and stores that take over the casts around them.

use wavelens_isa::op;
use wavelens_mir::{MemoryFlags, space};

use super::*;

pub fn simplify(v: V) -> Option<V> {
    let access = v.access();
    if let Some(in_dwords) = as_dwords(v, access) {
        return Some(in_dwords);
    }
    if v.is_load() {
        return widened_scalar_load(v, access);
    }
    let (value, bits) = (v.arg(0), 8 * access.bytes);
    if value.is_undef() && access.is_simple() {
        return Some(v.dag.undef(VOID));
    }
    let stored = match value.op() {
        _ if value.ty().is_vector() || !is_typed(v) => return None,
        N::Trunc if is_typed(v) && value.ty() == I16 && value.arg(0).ty() == I32 && value.single() => value.arg(0),
        N::Zext | N::Sext | N::AnyExt if value.arg(0).ty().width() >= bits && value.arg(0).ty().bits >= 16 => {
            value.arg(0)
        }
        N::Bitcast if value.ty().bits == 16 && value.arg(0).ty() == I16 => value.arg(0),
        N::Const(k) if value.ty() == F16 && v.env().has16 => v.dag.int(I16, k),
        _ if value.ty().width() > bits => demanded::narrowed(value, low_bits(bits), 1)?,
        _ => return None,
    };
    Some(v.with_arg(0, stored))
}

/// Bytes that are only moved need never be taken apart.
fn as_dwords(v: V, access: Access) -> Option<V> {
    let ty = if v.is_load() { v.ty() } else { v.arg(0).ty() };
    let dwords = I32.times(ty.dwords());
    let applies = !is_typed(v) && ty.size() == dwords.size() && (ty.bits == 8 || ty.bits == 16 && !v.env().has16);
    applies.then(|| {
        if v.is_load() { v.reloaded(dwords, 0, access).cast(ty) } else { v.with_arg(0, v.arg(0).cast(dwords)) }
    })
}

/// The scalar unit reads whole dwords, which is safe where they are aligned.
fn widened_scalar_load(v: V, access: Access) -> Option<V> {
    let memory = access.memory;
    let is_constant = matches!(memory.space, space::CONSTANT | space::CONSTANT_32)
        || memory.space == space::GLOBAL && memory.has(MemoryFlags::INVARIANT);
    if !is_constant || v.divergent() || memory.align < 4 || access.bytes >= 4 || !is_late(v) || memory.is_ordered() {
        return None;
    }
    let (dword, bits) = (v.reloaded(I32, 0, access.part(0, 4).extended(N::AnyExt)), 8 * access.bytes);
    let value = match access.extension {
        N::Zext => dword.and(low_bits(bits)),
        N::Sext => dword.un(N::SextInReg(bits as u8)),
        _ => dword,
    };
    Some(value.resize(access.extension, v.ty().as_int()).cast(v.ty()))
}

/// Whether reading only `bytes` of a load is no worse than reading all of it.
fn gains_by_shrinking(load: V, bytes: u32) -> bool {
    let access = load.access();
    let is_scalar = access.bytes >= 4
        && load.is_uniform_load()
        && (access.memory.space != space::GLOBAL || access.memory.has(MemoryFlags::INVARIANT));
    access.is_simple() && (bytes >= 4 || !is_scalar && access.bytes < 4)
}

/// A load of type `ty` for the low `bits` of `x`, which is a load or a shift of one.
pub fn narrowed_load(x: V, bits: u32, extension: N, ty: Ty) -> Option<V> {
    let (load, start) = x
        .with_k(N::Srl)
        .filter(|_| x.single() || x.ty() == ty && bits + x.arg(1).k().unwrap_or(0) as u32 == ty.width())
        .unwrap_or((x, 0));
    if !load.is_load()
        || !load.ty().is_word()
        || !matches!(bits, 8 | 16 | 32)
        || !start.is_multiple_of(8)
        || !may_make(x, ty)
    {
        return None;
    }
    let (access, at, bytes) = (load.access(), start as u32 / 8, bits / 8);
    if at == 0
        && bytes == access.bytes
        && bits < ty.width()
        && ty == load.ty()
        && (access.extension == N::AnyExt || load.single())
        && access.extension != extension
    {
        let extended = load.reloaded(ty, 0, access.extended(extension));
        x.dag.replace(load, extended);
        return Some(extended);
    }
    let shrinks =
        load.single() && at + bytes <= access.bytes && bytes < access.bytes && gains_by_shrinking(load, bytes);
    shrinks.then(|| load.reloaded(ty, at, access.part(at, bytes).extended(extension)))
}

pub fn extended_load(load: V, extension: N, ty: Ty) -> Option<V> {
    let (access, from) = (load.access(), load.ty());
    let is_exact = 8 * access.bytes == from.width();
    let extension = match (extension, access.extension) {
        _ if is_exact => extension,
        (N::AnyExt, own) | (N::Sext, own @ (N::Sext | N::Zext)) | (N::Zext, own @ N::Zext) => own,
        _ => return None,
    };
    if access.bytes > 2
        || from == I1
        || ty.bits < 16
        || ty == I16 && !load.env().has16
        || ty == I64 && (is_typed(load) || from == I16 && load.env().has16)
    {
        return None;
    }
    let wide = load.reloaded(if ty == I16 { I16 } else { I32 }, 0, access.extended(extension));
    let (narrow, result) = (wide.any(from), wide.resize(extension, ty));
    load.dag.replace(load, narrow);
    Some(result)
}

pub fn lane_load<'d>(load: V<'d>, at: u32, ty: Ty) -> Option<V<'d>> {
    let access = load.access();
    (ty.bits >= 32 && access.is_simple())
        .then(|| load.reloaded(ty, at * ty.bytes(), access.part(at * ty.bytes(), ty.bytes())))
}

/// A vector made of all the lanes of a load that are read, in a row, is a shorter load.
pub fn partial_load(v: V) -> Option<V> {
    let (first, ty) = (v.arg(0), v.ty());
    let N::Extract(start) = first.op() else { return None };
    let load =
        Some(first.arg(0)).filter(|load| load.is_load() && load.access().is_simple() && load.uses() == ty.count())?;
    let is_run = v.args().iter().zip(start..).all(|(lane, at)| lane.single() && lane.as1(N::Extract(at)) == Some(load));
    let at = u32::from(start) * ty.element().bytes();
    (is_run && !is_typed(v) && ty.bits >= 32).then(|| load.reloaded(ty, at, load.access().part(at, ty.bytes())))
}

pub fn signed_buffer_load(load: V, bits: u32) -> Option<V> {
    let N::Buffer(index) = load.op() else { return None };
    let mut template = load.dag.template(index);
    template.insts[0].opcode = match (template.insts[0].op()?, bits) {
        (op::BUFFER_LOAD_U8, 8) => op::BUFFER_LOAD_I8.into(),
        (op::BUFFER_LOAD_U16, 16) => op::BUFFER_LOAD_I16.into(),
        _ => return None,
    };
    template.known_zero = 0;
    let signed = N::Buffer(load.dag.add_template(template));
    (load.ty() == I32 && !load.is_root())
        .then(|| load.in_place(|| load.dag.add(signed, I32, &load.args(), load.effect(), Some(load.divergent()))))
}
