//! Variable arguments: the caller packs them into its frame, each aligned to a dword, and passes a flat pointer.

use smallvec::smallvec;
use wavelens_ir::{self as ir, address_space};
use wavelens_mir::{Memory, MemoryFlags, space};

use super::Builder;
use crate::Outcome;
use crate::dag::*;

const SLOT_ALIGN: u32 = 4;

impl<'d> Builder<'_, '_, 'd> {
    /// The address of a copy of the call's arguments from `first` on.
    pub fn pack_arguments(&mut self, call: &ir::Inst, first: usize) -> Outcome<V<'d>> {
        let (mut pieces, mut size) = (Vec::new(), 0u32);
        for (index, &argument) in call.arguments().iter().enumerate().skip(first) {
            let start = size.next_multiple_of(SLOT_ALIGN);
            let copied = call.argument_attributes(index).and_then(|attributes| attributes.ty("byval"));
            let ty = copied.unwrap_or(self.ir.type_of(argument));
            let leaves = match copied {
                Some(_) => {
                    let (address, memory) = (self.value(argument)?, self.memory_at(argument, MemoryFlags::LOAD, 0, 1));
                    self.load_leaves(ty, address, memory)?
                }
                None => self.leaves(argument)?,
            };
            pieces.extend(self.pieces(ty)?.into_iter().map(|(_, at)| start + at).zip(leaves));
            size = start + self.s.module.types.size(ty) as u32;
        }
        let object = self.s.f.frame.add_local(size.max(1), SLOT_ALIGN);
        let address = self.frame_address(object);
        let whole = Access::new(Memory::new(MemoryFlags::STORE, space::PRIVATE, 0, SLOT_ALIGN));
        self.advance();
        for (at, value) in pieces {
            self.dag.store(value, address.offset_by(at), whole.part(at, value.ty().bytes()));
        }
        self.advance();
        self.cast_space(address, address_space::PRIVATE, address_space::FLAT, true)
    }

    fn read_list(&mut self, list: ir::Value) -> Outcome<V<'d>> {
        let address = self.value(list)?;
        Ok(self.load_from(I64, address, Access::new(self.memory_at(list, MemoryFlags::LOAD, 8, SLOT_ALIGN))))
    }

    fn write_list(&mut self, list: ir::Value, next: V<'d>) -> Outcome<Values<'d>> {
        let address = self.value(list)?;
        self.dag.store(next, address, Access::new(self.memory_at(list, MemoryFlags::STORE, 8, SLOT_ALIGN)));
        self.advance();
        Ok(smallvec![])
    }

    pub fn start_list(&mut self, list: ir::Value) -> Outcome<Values<'d>> {
        let regs = self.s.variable_arguments.clone().ok_or("this function has no variable arguments")?;
        // In the first block the registers are not yet written.
        let own = self.values.get(&ir::Value::Arg(self.ir.params.len() as u32)).cloned();
        let first = own.unwrap_or_else(|| self.join_registers(&regs, &[I64]))[0];
        self.write_list(list, first)
    }

    pub fn copy_list(&mut self, to: ir::Value, from: ir::Value) -> Outcome<Values<'d>> {
        let next = self.read_list(from)?;
        self.write_list(to, next)
    }

    pub fn next_argument(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        let address = self.read_list(inst.operand(0))?;
        let leaves = self.load_leaves(inst.ty, address, Memory::new(MemoryFlags::LOAD, space::FLAT, 0, SLOT_ALIGN))?;
        let size = (self.s.module.types.size(inst.ty) as u32).next_multiple_of(SLOT_ALIGN);
        self.write_list(inst.operand(0), address.offset_by(size))?;
        Ok(leaves)
    }
}
