//! Memory intrinsics on plain pointers: loads into LDS, transposing loads, prefetches and special atomics.

use wavelens_isa::{Op, op};
use wavelens_mir::{Class, Inst, InstFlags, Memory, Operand, Phys, inst, space};

use super::*;
use crate::build::arguments::first_lane;

/// The size in a load's mnemonic, in today's spelling and in CDNA's.
pub(super) fn load_size(bytes: u32) -> Outcome<(&'static str, &'static str)> {
    Ok(match bytes {
        1 => ("u8", "ubyte"),
        2 => ("u16", "ushort"),
        4 => ("b32", "dword"),
        12 => ("b96", "dwordx3"),
        16 => ("b128", "dwordx4"),
        _ => return Err(format!("{bytes} bytes for each lane cannot be loaded into LDS")),
    })
}

impl<'d> Builder<'_, '_, 'd> {
    /// A load into LDS is ordered against both kinds of memory.
    pub(super) fn filling_lds(&self, inst: Inst, bytes: u32) -> Outcome<Inst> {
        if self.env.generation > 10 || bytes > 4 && !self.env.has_op(op::GLOBAL_LOAD_LDS_DWORDX4) {
            return Err(format!("{} has no such load into LDS", self.env.target.name()));
        }
        let memory = Memory::new(MemoryFlags::LOAD | MemoryFlags::STORE, space::FLAT, 0, 1);
        Ok(inst.accessing(memory).flagged(InstFlags::READS_M0))
    }

    pub(super) fn transfers(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (dag, ty) = (self.dag, call.ty);
        let memory = |flags| self.memory_at(call.inst.operand(0), flags, ty.bytes(), ty.bytes().min(8));
        let atomically = |name| -> Outcome<V<'d>> {
            let memory = memory(MemoryFlags::LOAD | MemoryFlags::STORE | MemoryFlags::VOLATILE);
            let (word, access) = (ty.as_int(), Access { atomic: name, ..Access::new(memory) });
            let old = dag.atomic(word, &[call.arg(0)?, call.arg(1)?.cast(word)], access);
            self.advance();
            Ok(old.cast(ty))
        };
        one(match call.name {
            "global.atomic.fmin.num" | "flat.atomic.fmin.num" => atomically(("min", 'f'))?,
            "global.atomic.fmax.num" | "flat.atomic.fmax.num" => atomically(("max", 'f'))?,
            "global.atomic.ordered.add.b64" => atomically(("ordered_add", 'b'))?,
            "global.load.lds" | "load.to.lds" => {
                let (size, cdna) = load_size(call.imm(2)?)?;
                let own = self.env.find_op([format!("global_load_lds_{cdna}")]);
                let Some(op) = own.or(Op::named(&format!("global_load_{size}"))) else { return Ok(None) };
                let mut load = self.filling_lds(inst!(op, [], arg(0), Operand::OFF), call.imm(2)?)?;
                let modifiers = &mut load.modifiers;
                (modifiers.lds, modifiers.offset) = (own.is_none(), call.imm(3)? as i32);
                modifiers.cache = self.cache_bits(call.imm(4)?);
                self.with_m0(load, Class::V32, VOID, &[call.arg(0)?, first_lane(call.arg(1)?)], Effect::Writes)
            }
            "s.prefetch.data" | "s.buffer.prefetch.data" if self.env.generation < 12 => return Ok(Some(Values::new())),
            "s.prefetch.data" | "s.buffer.prefetch.data" => {
                let (base, length) = (call.arg(0)?, call.arg(call.args.len() - 1)?);
                let (op, offset) = if base.ty() == I64 {
                    (op::S_PREFETCH_DATA, 0)
                } else {
                    (op::S_BUFFER_PREFETCH_DATA, call.imm(1)?)
                };
                let scalar = |v: V<'d>| if v.divergent() { first_lane(v) } else { v };
                let base = dag.build_with(base.ty().dwords(), |at| scalar(base.dword(at)));
                let prefetch = match length.k().filter(|&lines| lines < 32) {
                    Some(lines) => inst!(op, [], arg(0), offset, Phys::NULL, lines as u32),
                    None => inst!(op, [], arg(0), offset, arg(1), 0),
                };
                self.perform([prefetch], &[base, scalar(length)])
            }
            name if name.starts_with("global.load.tr.") || name.starts_with("ds.read.tr") => {
                let spelling = match name.strip_prefix("ds.read.tr").and_then(|rest| rest.split_once('.')) {
                    Some((element, size)) => format!("ds_read_{size}_tr_b{element}"),
                    None => name.replace('.', "_"),
                };
                let Some(op) = Op::named(&spelling) else { return Ok(None) };
                let halved = u32::from(name.starts_with("global") && self.env.target.wave_size() == 64);
                if u32::from(op.info().operands[0].width) >> halved != ty.dwords() {
                    return Err(format!("{} does not load {ty}", op.name()));
                }
                let sources = &[arg(0), Operand::OFF][..1 + usize::from(name.starts_with("global"))];
                let load = Inst::build(op.into(), &[out(0)], sources).accessing(memory(MemoryFlags::LOAD));
                let template = Template::new([load], &[Class::vgpr(ty.dwords())]);
                parts::from_dwords(self.emit(template, I32.times(ty.dwords()), call.first(1)?, Effect::Reads), ty)
            }
            _ => return Ok(None),
        })
    }
}
