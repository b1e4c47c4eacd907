//! Image loads, stores, samples and atomics.

use smallvec::smallvec;
use wavelens_isa::{Feature, Op, cache, op};
use wavelens_mir::{Inst, Opcode};

use super::*;
use crate::build::parts::to_dwords;

/// In the hardware's order, each with its numbers of gradients per direction and of coordinates.
const DIMENSIONS: [(&str, usize, usize); 8] = [
    ("1d", 1, 1),
    ("2d", 2, 2),
    ("3d", 3, 3),
    ("cube", 2, 3),
    ("1darray", 1, 2),
    ("2darray", 2, 3),
    ("2dmsaa", 2, 3),
    ("2darraymsaa", 2, 4),
];

impl<'d> Builder<'_, '_, 'd> {
    /// Each run of 16-bit values shares dwords in pairs.
    fn pack_halves(&self, values: &[V<'d>], into: &mut Values<'d>) {
        if values.first().is_none_or(|value| value.ty().bits != 16) {
            return into.extend(values.iter().map(|value| value.cast(F32)));
        }
        into.extend(values.chunks(2).map(|pair| to_dwords(self.dag.build(pair), N::AnyExt).cast(F32)));
    }

    /// Addresses stay in separate registers as far as the encoding allows, and the rest form a tuple.
    fn address_operands(&self, mut addresses: Values<'d>, has_sampler: bool) -> Values<'d> {
        let limit = self.env.target.max_nsa_size(has_sampler) as usize;
        let threshold = self.ir.attributes.int("amdgpu-nsa-threshold").map_or(2, |threshold| threshold.max(2) as usize);
        let separate = match addresses.len() {
            count if count < threshold && self.env.generation < 12 => 0,
            count if count <= limit => return addresses,
            _ if self.env.has(Feature::PartialNsaEncoding) => limit - 1,
            _ => 0,
        };
        let tuple = self.dag.build(&addresses[separate..]);
        addresses.truncate(separate);
        addresses.push(tuple);
        addresses
    }

    pub(super) fn image(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let Some(name) = call.name.strip_prefix("image.") else { return Ok(None) };
        if name == "bvh.intersect.ray" {
            return one(self.intersect_ray(call)?);
        }
        let Some((action, dimension)) = name.trim_end_matches(".nortn").rsplit_once('.') else { return Ok(None) };
        let Some(dim) = DIMENSIONS.iter().position(|(known, ..)| *known == dimension) else { return Ok(None) };
        let has = |word| action.split('.').any(|part| part == word);
        let (is_atomic, is_gather) = (has("atomic"), has("gather4") || has("msaa") && !has("x"));
        if has("msaa") && has("x") != (self.env.generation < 11) {
            return Ok(None);
        }
        let has_sampler = has("sample") || has("gather4") || has("getlod");
        let data_count = usize::from(is_atomic || has("store")) + usize::from(has("cmpswap"));
        let first_address = data_count + usize::from(!is_atomic);
        let resource = call.args.len().saturating_sub(if has_sampler { 5 } else { 3 });
        let extras = ["o", "b", "c"].into_iter().filter(|&word| has(word)).count();
        let gradients = if has("d") || has("cd") { DIMENSIONS[dim].1 } else { 0 };
        let levels = ["mip", "l", "cl"].into_iter().filter(|&word| has(word)).count();
        let count = extras + 2 * gradients + if has("getresinfo") { 1 } else { DIMENSIONS[dim].2 + levels };
        if resource != first_address + count {
            return Err(format!("this image access takes {count} address values"));
        }
        let given = &call.args[first_address..resource];
        let coordinates = &given[extras + 2 * gradients..];
        let ty = if data_count > 0 { call.args[0].ty() } else { call.ty };
        let is_alike = |run: &[V]| run.iter().all(|value| value.ty() == run[0].ty());
        let is_well_typed = given.iter().all(|value| matches!(value.ty(), I16 | I32 | F16 | F32))
            && is_alike(coordinates)
            && is_alike(&given[extras..][..2 * gradients])
            && is_alike(&call.args[..data_count])
            && matches!((call.args[resource].ty().bits, call.args[resource].ty().lanes), (32, 4 | 8))
            && (!has_sampler || call.args[resource + 1].ty().size() == 128)
            && match ty.bits {
                0 => name.ends_with(".nortn"),
                _ if is_atomic => matches!(ty.size(), 32 | 64),
                bits => (bits == 32 || bits == 16 && !action.starts_with("get")) && ty.count() <= 4,
            };
        if !is_well_typed {
            return Err(format!("llvm.amdgcn.{} does not take or give these types", call.name));
        }
        if ty.bits == 16 && self.env.generation < 8
            || self.env.generation < 9 && given.iter().any(|value| value.ty().bits == 16)
        {
            return Err(format!("{} has no image access with these 16-bit values", self.env.target.name()));
        }
        let mut addresses = Values::new();
        let runs = given[..extras].chunks(1).chain(given[extras..][..2 * gradients].chunks(gradients.max(1)));
        runs.chain([coordinates]).for_each(|run| self.pack_halves(run, &mut addresses));
        let is_g16 = gradients > 0 && given[extras].ty().bits == 16 && self.env.has(Feature::G16);
        let stem = action.replace("getresinfo", "get_resinfo").replace("getlod", "get_lod").replace('.', "_");
        let spelling = format!("image_{}{}", stem.trim_end_matches("_x"), if is_g16 { "_g16" } else { "" });
        let Some(op) = Op::named(&spelling).or(Op::spelled(&spelling, &self.env.target)) else { return Ok(None) };
        let (control, aux) =
            (if call.ty == VOID { 0 } else { call.imm(call.args.len() - 2)? & 3 }, call.imm(call.args.len() - 1)?);
        let mut inst = Inst::build(Opcode::Isa(op), &[], &[]);
        let modifiers = &mut inst.modifiers;
        modifiers.dmask =
            if is_atomic { low_bits(ty.dwords() * data_count as u32) as u8 } else { call.imm(data_count)? as u8 & 15 };
        (modifiers.dim, modifiers.da) = (dim as u8, self.env.generation < 10 && matches!(dim, 3 | 4 | 5 | 7));
        (modifiers.tfe, modifiers.lwe) = (control & 1 != 0, control & 2 != 0);
        modifiers.unorm = if has_sampler { call.flag(resource + 2)? } else { self.env.generation < 12 || has("msaa") };
        (modifiers.a16, modifiers.d16) = (coordinates[0].ty().bits == 16, ty.bits == 16 && !is_atomic);
        modifiers.cache = self.cache_bits(aux) | if is_atomic { cache::GLC } else { 0 };
        modifiers.r128 = call.args[resource].ty().size() == 128;
        let has_status = control != 0 && data_count == 0;
        if has_status && modifiers.dmask == 0 {
            modifiers.dmask = 1;
        }
        let lanes = if is_gather { 4 } else { modifiers.dmask.count_ones() };
        if lanes == 0 && data_count == 0 && ty != VOID {
            return one(self.dag.undef(ty));
        }

        let mut args = Values::new();
        match data_count {
            0 => {}
            1 => args.push(self.to_registers(call.args[0])),
            _ => args.push(
                self.dag
                    .build_with(2 * ty.dwords(), |at| call.args[(at / ty.dwords()) as usize].dword(at % ty.dwords())),
            ),
        }
        args.extend(self.address_operands(addresses, has_sampler));
        args.extend(
            call.args[resource..][..1 + usize::from(has_sampler)]
                .iter()
                .map(|&descriptor| to_dwords(descriptor, N::AnyExt)),
        );
        inst.uses.extend((0..args.len()).map(arg));
        let loaded = ty.element().times(lanes);
        let dwords = if is_atomic { args[0].ty().dwords() } else { self.formatted_dwords(loaded) };
        let result_ty = if call.ty == VOID { VOID } else { I32.times(dwords + u32::from(has_status)) };
        if result_ty != VOID {
            inst.defs.push(out(0));
        }
        if is_atomic {
            inst.uses[0] = arg(0).tied();
        } else if has_status {
            inst.uses.push(arg(args.len()).tied());
            args.push(self.dag.int(result_ty, 0));
        }
        let (flags, effect) = match data_count {
            _ if has("getresinfo") || has("getlod") => (MemoryFlags::LOAD | MemoryFlags::INVARIANT, Effect::None),
            0 => (MemoryFlags::LOAD, if ty == VOID { Effect::Writes } else { Effect::Reads }),
            _ if is_atomic => (MemoryFlags::LOAD | MemoryFlags::STORE, Effect::Writes),
            _ => (MemoryFlags::STORE, Effect::Writes),
        };
        let mut memory = self.resource_memory(call, resource, flags, loaded.bytes(), aux);
        memory.flags |= flags;
        let template =
            Template::new([inst.accessing(memory)], &[self.env.class(I32.times(result_ty.dwords().max(1)), true)]);
        let node = self.emit(template, result_ty, &args, effect);
        if result_ty == VOID {
            return Ok(Some(Values::new()));
        }
        let wanted = self.formatted_dwords(ty);
        let data = self.dag.build_with(wanted, |at| if at < dwords { node.lane(at) } else { self.dag.undef(I32) });
        let mut leaves: Values = smallvec![self.out_of_registers(data, ty)];
        if self.leaf_types(call.inst.ty)?.len() == 2 {
            leaves.push(if has_status { node.lane(dwords) } else { self.dag.undef(I32) });
        }
        Ok(Some(leaves))
    }

    fn intersect_ray(&self, call: &Call<'_, 'd>) -> Outcome<V<'d>> {
        let &[node, extent, origin, direction, inverse, descriptor] = call.first(6)? else { unreachable!() };
        if direction.ty() != inverse.ty()
            || direction.ty().count() != 3
            || !matches!(direction.ty().element(), F16 | F32)
        {
            return Err("a ray's direction and its inverse are three floats or three halves".into());
        }
        let (dag, is_a16, is_grouped) = (self.dag, direction.ty().bits == 16, self.env.generation >= 11);
        let mut groups: Values = smallvec![to_dwords(node, N::AnyExt), extent.bits(), origin.bits()];
        if !is_a16 {
            groups.extend([direction.bits(), inverse.bits()]);
        } else if is_grouped {
            groups.push(dag.build_with(3, |at| dag.build(&[direction.lane(at), inverse.lane(at)]).cast(I32)));
        } else {
            groups.push(
                dag.build_with(6, |at| if at < 3 { direction.lane(at) } else { inverse.lane(at - 3) })
                    .cast(I32.times(3)),
            );
        }
        let mut args = if is_grouped {
            groups
        } else {
            self.address_operands(groups.iter().flat_map(|group| group.lanes()).collect(), false)
        };
        args.push(descriptor);
        let op = if node.ty() == I64 { op::IMAGE_BVH64_INTERSECT_RAY } else { op::IMAGE_BVH_INTERSECT_RAY };
        let mut inst = Inst::build(op.into(), &[out(0)], &(0..args.len()).map(arg).collect::<Vec<_>>());
        let modifiers = &mut inst.modifiers;
        (modifiers.a16, modifiers.dmask, modifiers.unorm, modifiers.r128) = (is_a16, 15, true, true);
        let inst = inst.accessing(self.resource_memory(call, 5, MemoryFlags::LOAD, 16, 0));
        Ok(self.emit(Template::new([inst], &[wavelens_mir::Class::vgpr(4)]), call.ty, &args, Effect::Reads))
    }
}
