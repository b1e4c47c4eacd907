//! Addresses of globals, and casts between address spaces.

use wavelens_ir::{GlobalId, GlobalKind, Visibility, address_space::*};
use wavelens_isa::{Os, op};
use wavelens_mir::{self as mir, Class, Inst, Memory, MemoryFlags, Operand, Phys, Relocation, inst};

use super::Builder;
use crate::Outcome;
use crate::dag::*;

/// What a null pointer is in a space.
fn null_of(space: u16) -> u64 {
    if matches!(space, LOCAL | PRIVATE | REGION) { u64::MAX } else { 0 }
}

impl<'d> Builder<'_, '_, 'd> {
    pub fn global_address(&mut self, id: GlobalId) -> Outcome<V<'d>> {
        let (global, dag) = (&self.s.module[id], self.dag);
        let is_linked = global.address_space == LOCAL
            && global.linkage == wavelens_ir::Linkage::External
            && !matches!(self.env.target.os, Os::AmdHsa | Os::AmdPal);
        if is_linked && self.s.f.info.convention.is_shader() {
            let address = Operand::symbol(self.s.f.symbol(&global.name), Relocation::Abs32Lo, 0);
            return Ok(dag.machine(inst!(op::S_MOV_B32, [out(0)], address), Class::S32, I32, &[], None));
        }
        if matches!(global.address_space, LOCAL | REGION) {
            let lds = &self.s.prepared.lds;
            let size = global.variable().map_or(0, |variable| self.s.module.types.size(variable.ty));
            self.s.f.info.uses_dynamic_lds |= size == 0;
            let dynamic = (size == 0).then(|| lds.size.next_multiple_of(global.align.unwrap_or(4) as u32));
            let offset = lds.offset(id).or(dynamic);
            return offset
                .map(|at| dag.i32(at))
                .ok_or_else(|| format!("@{} has no place in this function's LDS", global.name));
        }
        if matches!(global.address_space, PRIVATE | BUFFER_FAT_POINTER..=BUFFER_STRIDED_POINTER) {
            return Err(format!(
                "@{} is in address space {}, which holds no globals",
                global.name, global.address_space
            ));
        }
        let symbol = self.s.f.symbol(&global.name);
        let part = |relocation| Operand::symbol(symbol, relocation, 0);
        let address = if matches!(self.env.target.os, Os::AmdPal | Os::Mesa3d) {
            let half =
                |relocation| dag.machine(inst!(op::S_MOV_B32, [out(0)], part(relocation)), Class::S32, I32, &[], None);
            half(Relocation::Abs32Lo).pair(half(Relocation::Abs32Hi))
        } else {
            let is_local = global.dso_local || global.linkage.is_local() || global.visibility != Visibility::Default;
            let (low, high) = match is_local {
                true => (Relocation::Rel32Lo, Relocation::Rel32Hi),
                false => (Relocation::GotPcRel32Lo, Relocation::GotPcRel32Hi),
            };
            let relative = inst!(mir::Opcode::PcRelativeAddress, [out(0)], part(low), part(high));
            let address = dag.machine(relative, Class::S64, I64, &[], None);
            if is_local { address } else { self.load_constant(I64, address, 8) }
        };
        let is_short = global.address_space == CONSTANT_32BIT && !matches!(global.kind, GlobalKind::Function(_));
        Ok(if is_short { address.any(I32) } else { address })
    }

    /// Reads memory that the loader or the dispatcher wrote.
    pub fn load_constant(&self, ty: Ty, address: V<'d>, align: u32) -> V<'d> {
        let flags = MemoryFlags::LOAD | MemoryFlags::INVARIANT | MemoryFlags::DEREFERENCEABLE;
        self.load_from(ty, address, Access::new(Memory::new(flags, mir::space::CONSTANT, ty.bytes(), align)))
    }

    /// The high half of the flat addresses of LDS or of scratch memory.
    pub fn aperture(&mut self, space: u16) -> Outcome<V<'d>> {
        if self.env.generation >= 9 {
            let base = if space == LOCAL { Phys::SHARED_BASE } else { Phys::PRIVATE_BASE };
            return Ok(self.dag.machine(Inst::copy(out(0), base), Class::S64, V2I32, &[], Some(false)).lane(1));
        }
        let address = match self.s.module.flag("amdhsa_code_object_version") {
            Some(..500) => self.input(mir::Input::QueuePointer).offset_by(if space == LOCAL { 0x40 } else { 0x44 }),
            _ => self.implicit_arguments().offset_by(if space == LOCAL { 196 } else { 192 }),
        };
        Ok(self.load_constant(I32, address, 4))
    }

    pub fn cast_space(&mut self, pointer: V<'d>, from: u16, to: u16, is_non_null: bool) -> Outcome<V<'d>> {
        let is_segment = |space| matches!(space, LOCAL | PRIVATE);
        let cast = match (from, to) {
            (FLAT, _) if is_segment(to) => pointer.any(I32),
            (_, FLAT) if is_segment(from) => pointer.pair(self.aperture(from)?),
            (CONSTANT_32BIT, _) if pointer_bits(to) == 64 => {
                let high = self.ir.attributes.int("amdgpu-32bit-address-high-bits").unwrap_or(0);
                return Ok(pointer.pair(self.dag.i32(high as u32)));
            }
            (_, CONSTANT_32BIT) if pointer_bits(from) == 64 => return Ok(pointer.any(I32)),
            _ if pointer_bits(from) == 64 && pointer_bits(to) == 64 => return Ok(pointer),
            _ => return Ok(self.dag.undef(Ty::int(pointer_bits(to)))),
        };
        if is_non_null || matches!(pointer.op(), N::Frame(_)) {
            return Ok(cast);
        }
        Ok(pointer.cmp(Cc::NE, null_of(from)).select(cast, null_of(to)))
    }
}
