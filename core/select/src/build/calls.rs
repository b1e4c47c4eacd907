//! Calls.

use wavelens_ir::{self as ir, Opcode, Type};
use wavelens_mir::{
    self as mir, Bank, Class, Constraints, Convention, Input, Inst, Memory, MemoryFlags, Phys, inst, space,
};

use super::Builder;
use super::arguments::{asserted, first_lane};
use super::convention::{Assigner, Location, extension_of};
use super::inputs::{PASSED_INPUTS, PASSED_WORKITEM_IDS, names_of};
use super::parts::Layout;
use super::state::convention_of;
use crate::Outcome;
use crate::dag::*;

/// What a call hands over.
pub struct Outgoing<'d> {
    assigner: Assigner,
    registers: Vec<(Phys, V<'d>)>,
    stack: Vec<(u32, V<'d>)>,
}

impl<'d> Outgoing<'d> {
    pub fn new(convention: Convention) -> Self {
        Outgoing { assigner: Assigner::for_arguments(convention), registers: Vec::new(), stack: Vec::new() }
    }

    fn fix(&mut self, reg: Phys, value: V<'d>) {
        self.assigner.taken.insert(reg);
        if !value.is_undef() {
            self.registers.push((reg, value));
        }
    }

    pub fn pass(&mut self, leaf: V<'d>, in_sgpr: bool, extension: N) -> Outcome {
        if let Some(offset) = self.assigner.flag_slot(leaf.ty(), extension) {
            self.stack.push((offset, leaf));
            return Ok(());
        }
        for part in Layout::in_call(leaf.env(), leaf.ty(), extension != N::AnyExt).split(leaf, extension) {
            match self.assigner.argument(in_sgpr)? {
                Location::Register(reg) if reg.bank() == Bank::Sgpr => self.registers.push((reg, first_lane(part))),
                Location::Register(reg) => self.registers.push((reg, part)),
                Location::Stack(offset) => self.stack.push((offset, part)),
            }
        }
        Ok(())
    }

    /// The copies into the argument registers, and then `call`, which reads them. Their values are added to `args`.
    pub fn finish(self, mut call: Inst, args: &mut Values<'d>) -> Vec<Inst> {
        let mut insts = Vec::new();
        for (reg, value) in self.registers {
            insts.push(Inst::copy(reg, arg(args.len())));
            args.push(value);
            call = call.reading(reg);
        }
        insts.push(call);
        insts
    }
}

impl<'d> Builder<'_, '_, 'd> {
    pub fn call(&mut self, id: ir::InstId) -> Outcome<Values<'d>> {
        let inst = &self.ir[id];
        let target = inst.callee().ok_or("this call has no callee")?;
        let (detail, callee) = (inst.detail.as_deref(), self.s.module.function_at(target));
        let convention = convention_of(detail.map_or_else(Default::default, |detail| detail.convention));
        if convention.is_entry() || convention.is_chain() {
            return Err(format!("a function with the {} convention cannot be called", convention.name()));
        }

        if callee.is_some_and(|callee| callee.variadic && callee.is_declaration() && &*callee.name == "printf") {
            return Err("OpenCL's printf is not supported".into());
        }
        if target.is_zero() || target.is_undefined() {
            return Ok(self.leaf_types(inst.ty)?.iter().map(|&ty| self.dag.undef(ty)).collect());
        }
        let declared = callee.map(|callee| &callee.return_attributes);
        let attributes = detail.map(|detail| &detail.return_attributes).filter(|own| !own.is_empty()).or(declared);
        let results = self.result_locations(convention, inst.ty, attributes)?;
        let slot = results.is_none().then(|| {
            let types = &self.s.module.types;
            let object = self.s.f.frame.add_local(types.size(inst.ty) as u32, types.align(inst.ty) as u32);
            self.frame_address(object)
        });
        let outgoing = self.outgoing(inst, callee, convention, slot)?;
        let address = self.value(target)?;
        let symbol = callee.map(|callee| self.s.f.symbol(&callee.name));
        let call = self.s.f.info.add_call(symbol, convention);
        let mut args: Values = [address].into_iter().collect();
        if slot.is_none() && outgoing.stack.is_empty() && !address.divergent() && self.is_tail_call(id, convention) {
            let class = Class::S64.with(Constraints::CALL_CLOBBERED);
            let mut insts = vec![Inst::copy(out(0), arg(0))];
            insts.extend(outgoing.finish(inst!(mir::Opcode::TailCall(call), [], out(0)), &mut args));
            self.end_block(insts, &[class], VOID, &args);
            self.has_left = true;
            return Ok(Values::new());
        }
        let bytes = outgoing.assigner.stack_bytes;
        self.perform([inst!(mir::Opcode::CallFrameSetup, [], 0)], &[]);
        self.store_arguments(&outgoing.stack);
        let regs: Vec<Phys> = results.iter().flatten().flat_map(|(_, _, regs)| regs).copied().collect();
        let jump = inst!(mir::Opcode::Call(call), [Phys::RETURN_ADDRESS], arg(0));
        let mut insts = outgoing.finish(regs.iter().fold(jump, |jump, &reg| jump.writing(reg)), &mut args);
        insts.push(inst!(mir::Opcode::CallFrameDestroy, [], bytes));
        insts.extend(regs.iter().enumerate().map(|(index, &reg)| Inst::copy(out(index + 1), reg)));
        self.divergent = true;
        let node = self.emit(Template::new(insts, &vec![Class::V32; regs.len() + 1]), VOID, &args, Effect::Writes);
        let Some(results) = results else { return self.load_result(inst.ty, slot) };
        let mut next = 1..;
        let leaf = |(ty, layout, regs): (Ty, Layout, Vec<Phys>)| {
            let part = |(_, index)| asserted(node.result(index, layout.part), ty, extension_of(attributes));
            layout.join(ty, &regs.iter().zip(&mut next).map(part).collect::<Values>())
        };
        Ok(results.into_iter().map(leaf).collect())
    }

    fn outgoing(
        &mut self,
        inst: &ir::Inst,
        callee: Option<&ir::Function>,
        convention: Convention,
        result_slot: Option<V<'d>>,
    ) -> Outcome<Outgoing<'d>> {
        let mut outgoing = Outgoing::new(convention);
        if convention == Convention::Callable {
            let says_no = |attributes: &ir::Attributes, input| attributes.has(names_of(input).0);
            let is_needed = |input| {
                !callee.is_some_and(|callee| says_no(&callee.attributes, input))
                    && !inst.detail.as_ref().is_some_and(|detail| says_no(&detail.attributes, input))
            };
            for (input, reg) in PASSED_INPUTS.into_iter().filter(|&(input, _)| is_needed(input)) {
                let value = match input {
                    Input::ImplicitArgumentPointer if !self.env.is_graphics => self.implicit_arguments(),
                    Input::WorkgroupIdX | Input::WorkgroupIdY | Input::WorkgroupIdZ
                        if self.env.is_entry && self.env.generation >= 12 =>
                    {
                        self.dag.undef(I32)
                    }
                    _ => self.input(input),
                };
                outgoing.fix(reg, value);
            }
            let ids = self.packed_workitem_ids(is_needed);
            outgoing.fix(PASSED_WORKITEM_IDS, ids.unwrap_or(self.dag.undef(I32)));
        }
        if !self.env.target.uses_flat_scratch() {
            let own = if self.env.is_entry { Phys::SCRATCH_RSRC } else { Phys::sgprs(0, 4) };
            let descriptor = self.dag.machine(Inst::copy(out(0), own), Class::sgpr(4), I32.times(4), &[], Some(false));
            outgoing.fix(Phys::sgprs(0, 4), descriptor);
        }
        if let Some(slot) = result_slot {
            outgoing.pass(slot, false, N::AnyExt)?;
        }
        let fixed = inst.detail.as_ref().and_then(|detail| detail.fixed_arguments).map(|count| count as usize);
        // A whole-wave function makes its first parameter itself.
        let made = usize::from(callee.is_some_and(|callee| callee.convention == ir::CallingConvention::GfxWholeWave));
        for (index, &argument) in inst.arguments().iter().enumerate().take(fixed.unwrap_or(usize::MAX)) {
            let declared = callee.and_then(|callee| callee.params.get(index + made)).map(|param| &param.attributes);
            let attributes = inst.argument_attributes(index).filter(|own| !own.is_empty()).or(declared);
            match attributes.and_then(|attributes| Some((attributes.ty("byval")?, attributes.int("align")))) {
                Some((ty, align)) => self.pass_by_value(&mut outgoing, argument, ty, align)?,
                None => {
                    for leaf in self.leaves(argument)? {
                        outgoing.pass(
                            leaf,
                            attributes.is_some_and(|set| set.has("inreg")),
                            extension_of(attributes),
                        )?;
                    }
                }
            }
        }
        if let Some(first) = fixed {
            outgoing.pass(self.pack_arguments(inst, first)?, false, N::AnyExt)?;
        }
        Ok(outgoing)
    }

    fn pass_by_value(
        &mut self,
        outgoing: &mut Outgoing<'d>,
        pointer: ir::Value,
        ty: Type,
        align: Option<u64>,
    ) -> Outcome {
        self.leaf_types(ty)?;
        let (size, align) =
            (self.s.module.types.size(ty) as u32, align.unwrap_or(self.s.module.types.align(ty)) as u32);
        let (address, start) = (self.value(pointer)?, outgoing.assigner.stack(size, align));
        let whole = Access::new(self.memory_at(pointer, MemoryFlags::LOAD, size, align));
        for (at, ty) in super::intrinsics::copy_pieces(size, align.min(4) == 4, false) {
            outgoing.stack.push((start + at, self.load_from(ty, address.offset_by(at), whole.part(at, ty.bytes()))));
        }
        Ok(())
    }

    fn store_arguments(&mut self, stack: &[(u32, V<'d>)]) {
        let whole = Access::new(Memory::new(MemoryFlags::STORE, space::PRIVATE, 0, 16));
        for &(offset, value) in stack {
            let address = self.dag.get(N::StackTop, I32, &[]).offset_by(offset);
            self.dag.store(value, address, whole.part(offset, value.ty().bytes()));
        }
        self.advance();
    }

    fn load_result(&mut self, ty: Type, slot: Option<V<'d>>) -> Outcome<Values<'d>> {
        let memory = Memory::new(MemoryFlags::LOAD, space::PRIVATE, 0, self.s.module.types.align(ty) as u32);
        self.load_leaves(ty, slot.ok_or("this call has no room for its result")?, memory)
    }

    fn is_tail_call(&self, id: ir::InstId, convention: Convention) -> bool {
        let (ir, inst) = (self.ir, &self.ir[id]);
        let returns_it = |ret: &ir::Inst| {
            ret.op == Opcode::Ret
                && ret.operands().first().is_none_or(|&value| value == id.into() || value.is_undefined())
        };
        let own = extension_of(Some(&ir.return_attributes));
        inst.flags.intersects(ir::Flags::TAIL | ir::Flags::MUST_TAIL)
            && convention == self.s.f.info.convention
&& !self.s.f.info.is_whole_wave
&& inst.detail.as_ref().is_none_or(|detail| detail.fixed_arguments.is_none())
            && ir.next(id).is_some_and(|next| returns_it(&ir[next]))
            && (own == N::AnyExt || own == extension_of(inst.detail.as_ref().map(|detail| &detail.return_attributes)))
            && !ir.params.iter().any(|param| param.attributes.has("byval"))
            && ir.attributes.text("disable-tail-calls") != Some("true")
            // The caller's SGPRs from s4 on are preserved in this convention, so no argument may overwrite one.
            && (convention != Convention::Gfx || (0..inst.arguments().len()).all(|at| !inst.argument_attributes(at).is_some_and(|set| set.has("inreg"))))
    }

    /// `llvm.amdgcn.cs.chain`: a jump to another shader with a new execution mask.
    pub fn chain(&mut self, inst: &ir::Inst) -> Outcome {
        let target = inst.operand(0);
        let (address, exec) = (self.value(target)?, self.value(inst.operand(1))?);
        let mut outgoing = Outgoing::new(Convention::Chain);
        for (operand, in_sgpr) in [(inst.operand(2), true), (inst.operand(3), false)] {
            for leaf in self.leaves(operand)? {
                outgoing.pass(leaf, in_sgpr, N::AnyExt)?;
            }
        }
        let symbol = self.s.module.function_at(target).map(|callee| self.s.f.symbol(&callee.name));
        let call = self.s.f.info.add_call(symbol, Convention::Chain);
        let mut args: Values = [address, exec].into_iter().collect();
        let mask = exec.signed_k().map_or(arg(1), Into::into);
        let mut insts = vec![Inst::copy(out(0), arg(0))];
        insts.extend(outgoing.finish(inst!(mir::Opcode::ChainCall(call), [], out(0), mask), &mut args));
        self.end_block(insts, &[Class::S64.with(Constraints::CALL_CLOBBERED)], VOID, &args);
        self.has_left = true;
        Ok(())
    }
}
