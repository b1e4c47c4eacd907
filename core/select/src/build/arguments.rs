//! A function's own arguments and results.

use smallvec::smallvec;
use wavelens_ir::{self as ir, Type, Value};
use wavelens_isa::{Os, op};
use wavelens_mir::{self as mir, Bank, Convention, Input, Inst, Memory, MemoryFlags, Object, Phys, inst, space};

use super::Builder;
use super::convention::{Assigner, Location, extension_of};
use super::parts::{Layout, from_dwords};
use super::state::leaf_type;
use crate::Outcome;
use crate::dag::*;

/// A pixel shader's first vector arguments are the interpolation inputs that the hardware can leave out.
const PS_INPUTS: u32 = 16;

/// A scalar or vector of a result, and the registers that hold it.
type Returned = (Ty, Layout, Vec<Phys>);

impl<'d> Builder<'_, '_, 'd> {
    pub fn arguments(&mut self) -> Outcome {
        let (ir, convention) = (self.ir, self.s.f.info.convention);
        if ir.variadic && convention.is_entry() {
            return Err("a kernel or a shader cannot take variable arguments".into());
        }
        if self.s.f.info.is_whole_wave {
            if ir.params.first().is_none_or(|param| param.ty != Type::I1) {
                return Err("the first parameter of a whole-wave function must be an i1".into());
            }
            self.s.original_exec = Some(self.s.live_in(self.env.vcc()));
        }
        if convention.is_shader() && self.env.target.os == Os::AmdHsa {
            return Err("a graphics shader cannot be compiled for amdhsa; use the amdpal triple".into());
        }
        let mut assigner = Assigner::for_arguments(convention);
        let skipped =
            if convention == Convention::Pixel { self.enable_pixel_inputs(&mut assigner) } else { Vec::new() };
        if convention.is_entry() {
            self.place_user_inputs(&mut assigner);
        } else {
            self.place_passed_inputs(&mut assigner);
        }
        if self.result_locations(convention, ir.return_type, Some(&ir.return_attributes))?.is_none() {
            self.s.result_pointer = assigner.register(false).map(|reg| self.s.live_in(reg));
        }
        for (index, param) in ir.params.iter().enumerate() {
            let value = Value::Arg(index as u32);
            let is_used = ir.use_count(value) > 0;
            let leaves = match convention {
                _ if skipped.contains(&index) => continue,
                Convention::Kernel if is_used => self.kernel_argument(index)?,
                Convention::Kernel => continue,
                _ if let Some(exec) = self.s.original_exec.filter(|_| index == 0) => {
                    let (lanes, mask) =
                        (inst!(mir::Opcode::Early(mir::Early::InverseBallot), [out(0)], arg(0)), self.env.mask_ty());
                    smallvec![self.dag.machine(
                        lanes,
                        self.env.mask_class(),
                        I1,
                        &[self.register(exec, mask)],
                        Some(true)
                    )]
                }
                _ => self.passed_argument(param, &mut assigner)?,
            };
            if ir.users(value).any(|user| ir.block_of(user) != self.block || ir[user].op == ir::Opcode::Phi) {
                self.share_argument(value, &leaves)?;
            }
            self.values.insert(value, leaves);
        }
        if ir.variadic {
            let param = ir::Param::new(Type::ptr(ir::address_space::FLAT), Default::default(), Default::default());
            let (leaves, regs) = (self.passed_argument(&param, &mut assigner)?, self.s.new_registers(param.ty, true)?);
            self.write_registers(&regs, &leaves, N::AnyExt);
            self.values.insert(Value::Arg(ir.params.len() as u32), leaves);
            self.s.variable_arguments = Some(regs);
        }
        let count =
            |bank| assigner.taken.dwords().filter(|reg| reg.bank() == bank).last().map_or(0, |reg| reg.index() + 1);
        (self.s.f.info.dispatch_sgprs, self.s.f.info.dispatch_vgprs) = (count(Bank::Sgpr), count(Bank::Vgpr));
        self.s.incoming_stack_bytes = assigner.stack_bytes;
        if convention.is_entry() {
            self.place_system_inputs(&mut assigner);
        }
        Ok(())
    }

    /// Other blocks read an argument from the register that it arrived in, if it is all of that register.
    fn share_argument(&mut self, value: Value, leaves: &[V<'d>]) -> Outcome {
        if let [only] = leaves
            && let N::Input(index) = only.op()
            && only.ty().size() == 32
        {
            self.s.registers.insert(value, smallvec![self.dag.tables.borrow().inputs[index as usize].reg]);
            return Ok(());
        }
        let regs = self.s.new_registers(self.ir.type_of(value), self.s.prepared.uniformity.is_divergent(value))?;
        self.write_registers(&regs, leaves, N::AnyExt);
        self.s.registers.insert(value, regs);
        Ok(())
    }

    /// Returns the arguments that get no registers.
    fn enable_pixel_inputs(&mut self, assigner: &mut Assigner) -> Vec<usize> {
        let (ir, info) = (self.ir, &mut self.s.f.info);
        info.ps_input_addr = ir.attributes.int("InitialPSInputAddr").unwrap_or(0) as u32;
        let vector_params = ir.params.iter().enumerate().filter(|(_, param)| !param.attributes.has("inreg"));
        let mut skipped = Vec::new();
        for ((index, _), bit) in vector_params.zip((0..PS_INPUTS).map(|number| 1 << number)) {
            if ir.use_count(Value::Arg(index as u32)) > 0 {
                info.ps_input_addr |= bit;
                info.ps_input_enable |= bit;
            } else if info.ps_input_addr & bit == 0 {
                skipped.push(index);
            }
        }
        // The hardware hangs unless an interpolation mode is on, and POS_W_FLOAT needs a perspective one.
        let would_hang = |inputs: u32| inputs & 0x7f == 0 || inputs & 0xf == 0 && inputs & 1 << 11 != 0;
        if would_hang(info.ps_input_addr) {
            assigner.taken.insert(Phys::vgprs(0, 2));
            info.ps_input_addr |= 1;
            info.ps_input_enable |= 1;
        }
        if self.env.target.os == Os::AmdPal && would_hang(info.ps_input_addr & info.ps_input_enable) {
            info.ps_input_enable |= 1 << info.ps_input_addr.trailing_zeros();
        }
        skipped
    }

    fn kernel_argument(&mut self, index: usize) -> Outcome<Values<'d>> {
        let (param, arguments) = (&self.ir.params[index], &self.env.settings.arguments);
        let start = (arguments.base + arguments.offsets[index]) as u32;
        let segment = self.input(Input::KernargSegmentPointer);
        if param.attributes.has("byref") {
            return Ok(smallvec![segment.offset_by(start)]);
        }
        let mut leaves = Values::new();
        for (leaf, at) in self.s.module.types.leaves(param.ty) {
            let (ty, offset) = (leaf_type(leaf)?, start + at as u32);
            let align = |offset: u32| 1 << (offset | 16).trailing_zeros();
            leaves.push(if ty.bytes() < 4 && offset % 4 + ty.bytes() <= 4 {
                from_dwords(
                    self.load_constant(I32, segment.offset_by(offset & !3), align(offset & !3)).srl(offset % 4 * 8),
                    ty,
                )
            } else {
                self.load_constant(ty, segment.offset_by(offset), align(offset))
            });
        }
        // Knowing that an LDS pointer is small lets the oldest chips fold offsets into it.
        if self.env.generation == 6 && matches!(param.ty.address_space(), Some(2 | 3)) && !param.ty.is_vector() {
            leaves[0] = leaves[0].un(N::AssertZext(16));
        }
        Ok(leaves)
    }

    fn passed_argument(&mut self, param: &ir::Param, assigner: &mut Assigner) -> Outcome<Values<'d>> {
        if let Some(ty) = param.attributes.ty("byval").filter(|_| !self.env.is_entry) {
            let size = self.s.module.types.size(ty) as u32;
            let offset =
                assigner.stack(size, param.attributes.int("align").unwrap_or(self.s.module.types.align(ty)) as u32);
            let object = self.s.f.frame.add_fixed(size, offset);
            return Ok(smallvec![self.frame_address(object)]);
        }
        let extension = extension_of(Some(&param.attributes));
        let mut leaves = Values::new();
        for ty in self.leaf_types(param.ty)? {
            if let Some(offset) = assigner.flag_slot(ty, extension) {
                leaves.push(self.stack_argument(I32, 1, offset).any(I1));
                continue;
            }
            let layout = Layout::in_call(self.env, ty, extension != N::AnyExt);
            let mut parts = Values::new();
            for _ in 0..layout.count {
                let part = match assigner.argument(param.attributes.has("inreg"))? {
                    Location::Register(reg) => {
                        let copy = self.s.live_in(reg);
                        self.register(copy, layout.part)
                    }
                    Location::Stack(offset) => self.stack_argument(layout.part, layout.part.bytes(), offset),
                };
                parts.push(if param.attributes.has("sret") {
                    part.un(N::AssertZext(18))
                } else {
                    asserted(part, ty, extension)
                });
            }
            leaves.push(layout.join(ty, &parts));
        }
        Ok(leaves)
    }

    fn stack_argument(&mut self, ty: Ty, bytes: u32, offset: u32) -> V<'d> {
        let object = self.s.f.frame.add_fixed(bytes, offset);
        let flags = MemoryFlags::LOAD | MemoryFlags::DEREFERENCEABLE;
        let memory = Memory { object: Object::Frame(object), ..Memory::new(flags, space::PRIVATE, bytes, 4) };
        self.load_from(ty, self.frame_address(object), Access::new(memory))
    }

    /// The registers of each scalar and vector of a result, unless it has to go through memory.
    pub fn result_locations(
        &self,
        convention: Convention,
        ty: Type,
        attributes: Option<&ir::Attributes>,
    ) -> Outcome<Option<Vec<Returned>>> {
        let mut assigner = Assigner::for_results(convention);
        let place = |leaf: Ty| {
            let layout = Layout::in_call(self.env, leaf, extension_of(attributes) != N::AnyExt);
            let regs: Option<_> = (0..layout.count).map(|_| assigner.result(convention, layout.part)).collect();
            Some((leaf, layout, regs?))
        };
        match self.leaf_types(ty)?.into_iter().map(place).collect() {
            None if convention.is_entry() => Err("this shader returns more values than there are registers".into()),
            locations => Ok(locations),
        }
    }

    pub fn ret(&mut self, ret: &ir::Inst) -> Outcome {
        let (ir, convention) = (self.ir, self.s.f.info.convention);
        let leaves = ret.operands().first().map_or(Ok(Values::new()), |&value| self.leaves(value))?;
        let (mut insts, mut args) = (Vec::new(), Values::new());
        let mut last = match convention {
            _ if convention.is_entry() && ir.return_type == Type::Void || convention.is_chain() => {
                inst!(op::S_ENDPGM, [])
            }
            _ if convention.is_entry() => inst!(mir::Opcode::ReturnToEpilog, []),
            _ => inst!(mir::Opcode::Return, []),
        };
        match self.result_locations(convention, ir.return_type, Some(&ir.return_attributes))? {
            Some(locations) => {
                for (leaf, (_, layout, regs)) in leaves.into_iter().zip(locations) {
                    for (part, reg) in
                        layout.split(leaf, extension_of(Some(&ir.return_attributes))).into_iter().zip(regs)
                    {
                        insts.push(Inst::copy(reg, arg(args.len())));
                        args.push(if reg.bank() == Bank::Sgpr { first_lane(part) } else { part });
                        last = last.reading(reg);
                    }
                }
            }
            None => self.store_result(&leaves)?,
        }
        if let Some(exec) = self.s.original_exec {
            insts.push(Inst::copy(self.env.vcc(), exec));
            last = last.reading(self.env.vcc());
        }
        insts.push(last);
        self.end_block(insts, &[], VOID, &args);
        Ok(())
    }

    fn store_result(&mut self, leaves: &[V<'d>]) -> Outcome {
        let pointer = self.s.result_pointer.ok_or("this function has no room for its result")?;
        let address = self.register(pointer, I32).un(N::AssertZext(18));
        let align = self.s.module.types.align(self.ir.return_type) as u32;
        let whole = Access::new(Memory::new(MemoryFlags::STORE, space::PRIVATE, 0, align));
        for (&leaf, (_, at)) in leaves.iter().zip(self.s.module.types.leaves(self.ir.return_type)) {
            self.dag.store(leaf, address.offset_by(at as u32), whole.part(at as u32, leaf.ty().bytes()));
        }
        self.advance();
        Ok(())
    }
}

/// Says that a register holds a narrower integer, extended as its attribute promises.
pub fn asserted(part: V, ty: Ty, extension: N) -> V {
    match extension {
        _ if !ty.is_word() || ty.bits >= part.ty().bits => part,
        N::Zext => part.un(N::AssertZext(ty.bits as u8)),
        N::Sext => part.un(N::AssertSext(ty.bits as u8)),
        _ => part,
    }
}

/// A value of at most one register, as the first active lane has it.
pub fn first_lane(v: V) -> V {
    let word = v.cast(Ty::int(v.ty().size())).any(I32);
    v.dag.get(N::FirstLane, I32, &[word])
}
