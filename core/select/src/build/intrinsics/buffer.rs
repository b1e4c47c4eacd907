//! Buffer loads, stores and atomics.

use smallvec::smallvec;
use wavelens_isa::{Feature, Op, cache};
use wavelens_mir::{Class, Inst, InstFlags, Memory, Object, space};

use super::*;
use crate::build::parts::{from_dwords, to_dwords};

const CHANNELS: [&str; 4] = ["x", "xy", "xyz", "xyzw"];

fn atomic_named(name: &str, ty: Ty) -> Option<(&'static str, char)> {
    Some(match name {
        "swap" => ("swap", 'b'),
        "cmpswap" => ("cmpswap", 'b'),
        "add" => ("add", 'u'),
        "sub" => ("sub", 'u'),
        "and" => ("and", 'b'),
        "or" => ("or", 'b'),
        "xor" => ("xor", 'b'),
        "smin" => ("min", 'i'),
        "smax" => ("max", 'i'),
        "umin" => ("min", 'u'),
        "umax" => ("max", 'u'),
        "inc" => ("inc", 'u'),
        "dec" => ("dec", 'u'),
        "cond.sub.u32" => ("cond_sub", 'u'),
        "sub.clamp.u32" | "csub" => ("sub_clamp", 'u'),
        "fadd" if ty.is_vector() => ("pk_add", if ty.kind == Kind::Brain { 'B' } else { 'h' }),
        "fadd" => ("add", 'f'),
        "fmin" => ("min", 'f'),
        "fmax" => ("max", 'f'),
        _ => return None,
    })
}

impl<'d> Builder<'_, '_, 'd> {
    /// The cache bits of an `aux` argument that this target has.
    pub(super) fn cache_bits(&self, aux: u32) -> u8 {
        aux as u8
            & match self.env.generation {
                12.. => cache::TH | cache::SCOPE,
                10.. => cache::GLC | cache::SLC | cache::DLC,
                _ if self.env.has(Feature::Gfx90aInsts) => cache::GLC | cache::SLC | cache::SCC,
                _ => cache::GLC | cache::SLC,
            }
    }

    /// An access through the descriptor in argument `resource`.
    pub(super) fn resource_memory(
        &self,
        call: &Call,
        resource: usize,
        mut flags: MemoryFlags,
        size: u32,
        aux: u32,
    ) -> Memory {
        flags |= MemoryFlags::DEREFERENCEABLE;
        flags.set(MemoryFlags::VOLATILE, aux >> 31 != 0);
        flags.set(MemoryFlags::INVARIANT, call.inst.flags.contains(ir::Flags::INVARIANT_LOAD));
        flags.set(MemoryFlags::NONTEMPORAL, call.inst.flags.contains(ir::Flags::NONTEMPORAL));
        let pointer = call.inst.operand(resource);
        let object = match self.ir.type_of(pointer).address_space() {
            Some(_) => self.memory_at(pointer, flags, size, 1).object,
            None => Object::Unknown,
        };
        Memory { object, ..Memory::new(flags, space::BUFFER_RESOURCE, size, 1) }
    }

    /// Formatted data as registers hold it: each half in a dword of its own on chips that don't pack them.
    pub(super) fn to_registers(&self, data: V<'d>) -> V<'d> {
        match data.ty().bits == 16 && self.env.has(Feature::UnpackedD16Vmem) {
            true => data.bits().zext(data.ty().of(I32)),
            false => to_dwords(data, N::AnyExt),
        }
    }

    pub(super) fn formatted_dwords(&self, ty: Ty) -> u32 {
        if ty.bits == 16 && self.env.has(Feature::UnpackedD16Vmem) { ty.count() } else { ty.dwords() }
    }

    pub(super) fn out_of_registers(&self, dwords: V<'d>, ty: Ty) -> V<'d> {
        match ty.bits == 16 && self.env.has(Feature::UnpackedD16Vmem) {
            true => dwords.any(ty.as_int()).cast(ty),
            false => from_dwords(dwords, ty),
        }
    }

    fn buffer_to_lds(&self, call: &Call<'_, 'd>, has_index: bool) -> Lowered<'d> {
        let (dag, rest, bytes) = (self.dag, 3 + usize::from(has_index), call.imm(2)?);
        let Some(op) = Op::named(&format!("buffer_load_{}", transfers::load_size(bytes)?.0)) else { return Ok(None) };
        let mut inst = self.filling_lds(Inst::build(op.into(), &[], &[]), bytes)?;
        let (modifiers, aux) = (&mut inst.modifiers, call.imm(rest + 3)?);
        (modifiers.lds, modifiers.idxen, modifiers.cache) = (true, has_index, self.cache_bits(aux));
        modifiers.offset = call.imm(rest + 2)? as i32;
        let (index, target) =
            (if has_index { call.arg(3)? } else { dag.i32(0) }, crate::build::arguments::first_lane(call.arg(1)?));
        let args = [call.arg(0)?.cast(I32.times(4)), index, call.arg(rest)?, call.arg(rest + 1)?, target];
        dag.add(N::Buffer(dag.add_template(Template::new([inst], &[Class::V32]))), VOID, &args, Effect::Writes, None);
        self.advance();
        Ok(Some(Values::new()))
    }

    pub(super) fn buffer(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let dag = self.dag;
        match call.name {
            "make.buffer.rsrc" => {
                let (low, high) = call.arg(0)?.halves();
                let high = high.and(0xffff).or(call.arg(1)?.any(I32).shl(16));
                return one(dag.build(&[low, high, call.arg(2)?.any(I32), call.arg(3)?]).cast(call.ty));
            }
            "s.buffer.load" => {
                let scalar_bits = if self.env.generation < 12 { cache::GLC | cache::DLC } else { u8::MAX };
                let op = N::ScalarBuffer(self.cache_bits(call.imm(2)?) & scalar_bits, call.ty.bytes().min(4) as u8);
                let dwords = dag.get(op, I32.times(call.ty.dwords()), &[call.args[0].cast(I32.times(4)), call.args[1]]);
                return one(from_dwords(dwords, call.ty));
            }
            _ => {}
        }
        let Some((addressing, action)) = call.name.split_once("buffer.") else { return Ok(None) };
        let (has_index, is_typed) = (addressing.starts_with("struct."), addressing.ends_with(".t"));
        if !has_index && !addressing.starts_with("raw.") {
            return Ok(None);
        }
        if action == "load.lds" {
            return self.buffer_to_lds(call, has_index);
        }
        let atomic = action.strip_prefix("atomic.");
        let data_count = usize::from(!action.starts_with("load")) + usize::from(atomic == Some("cmpswap"));
        let mut next = data_count..;
        let mut take = || call.arg(next.next().unwrap_or_default());
        let resource = take()?.cast(I32.times(4));
        let index = if has_index { take()? } else { dag.i32(0) };
        let mut args: Values = smallvec![resource, index, take()?, take()?];
        let aux = call.imm(call.args.len() - 1)?;
        let ty = if data_count > 0 { call.args[0].ty() } else { call.ty };
        let is_formatted = is_typed || action.ends_with("format");
        if ty == VOID || is_formatted && !matches!(ty.bits, 16 | 32) {
            return Err(format!("llvm.amdgcn.{} is not supported for this type", call.name));
        }
        let (flags, verb) = match (atomic, data_count) {
            (Some(_), _) => (MemoryFlags::LOAD | MemoryFlags::STORE, "atomic"),
            (None, 0) => (MemoryFlags::LOAD, "load"),
            (None, _) => (MemoryFlags::STORE, "store"),
        };
        let op = match atomic {
            Some(name) => atomic_named(name, ty)
                .and_then(|name| crate::isel::atomic_operation(self.env, "buffer", name, ty.size())),
            None if is_formatted => CHANNELS.get(ty.count() as usize - 1).and_then(|channels| {
                let (typed, half) = (if is_typed { "t" } else { "" }, if ty.bits == 16 { "d16_" } else { "" });
                Op::named(&format!("{typed}buffer_{verb}_{half}format_{channels}"))
            }),
            None if ty.size() < 32 && data_count == 0 => Op::named(&format!("buffer_load_u{}", ty.bytes() * 8)),
            None => Op::named(&format!("buffer_{verb}_b{}", ty.bytes() * 8)),
        };
        let op = op.ok_or_else(|| format!("llvm.amdgcn.{} is not supported for {ty} on this target", call.name))?;
        let mut inst =
            Inst::build(op.into(), &[], &[]).accessing(self.resource_memory(call, data_count, flags, ty.bytes(), aux));
        inst.flags.set(InstFlags::SWIZZLED, aux & if self.env.generation >= 12 { 64 } else { 8 } != 0);
        let results = self.leaf_types(call.inst.ty)?.len();
        let modifiers = &mut inst.modifiers;
        (modifiers.idxen, modifiers.cache, modifiers.tfe) = (has_index, self.cache_bits(aux), results == 2);
        modifiers.format = if is_typed { Some(call.imm(call.args.len() - 2)? as u8) } else { None };
        let dwords = if is_formatted { self.formatted_dwords(ty) } else { ty.dwords() };
        match data_count {
            0 => {}
            1 if is_formatted => args.push(self.to_registers(call.args[0])),
            1 => args.push(to_dwords(call.args[0], N::AnyExt)),
            _ => args.push(dag.build_with(2 * dwords, |at| call.args[(at / dwords) as usize].dword(at % dwords))),
        }
        let result_ty = if results == 0 { VOID } else { I32.times(dwords + results as u32 - 1) };
        let known_zero = if ty.size() < 32 && !is_formatted { !low_bits(ty.bytes() * 8) } else { 0 };
        let class = Class::vgpr(if data_count == 2 { 2 * dwords } else { result_ty.dwords().max(1) });
        let template = dag.add_template(Template { known_zero, ..Template::new([inst], &[class]) });
        let is_plain_load = data_count == 0 && aux >> 31 == 0 && !addressing.contains("atomic");
        let node = dag.add(
            N::Buffer(template),
            result_ty,
            &args,
            if is_plain_load { Effect::Reads } else { Effect::Writes },
            Some(self.divergent),
        );
        if !is_plain_load {
            self.advance();
        }
        if results == 0 {
            return Ok(Some(Values::new()));
        }
        let data = dag.build_with(dwords, |at| node.lane(at));
        let mut leaves: Values =
            smallvec![if is_formatted { self.out_of_registers(data, ty) } else { from_dwords(data, ty) }];
        leaves.extend((results == 2).then(|| node.lane(dwords)));
        Ok(Some(leaves))
    }
}
