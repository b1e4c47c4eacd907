//! Intrinsics that read the launch state, synchronise, or talk to the rest of the chip.

use wavelens_ir::address_space;
use wavelens_isa::{Op, op};
use wavelens_mir::{Class, Input, Inst, InstFlags, Memory, Opcode, Operand, inst, space};

use super::*;
use crate::build::arguments::first_lane;
use crate::build::memory::zero_bits_of;

/// Instructions whose only operand is the intrinsic's constant argument, if it has one.
fn plain_instruction(name: &str) -> Option<Op> {
    Some(match name {
        "s.setprio" => op::S_SETPRIO,
        "s.sleep" => op::S_SLEEP,
        "s.nop" => op::S_NOP,
        "s.sethalt" => op::S_SETHALT,
        "s.waitcnt" => op::S_WAITCNT,
        "s.incperflevel" => op::S_INCPERFLEVEL,
        "s.decperflevel" => op::S_DECPERFLEVEL,
        "s.ttracedata.imm" => op::S_TTRACEDATA_IMM,
        "s.barrier.signal" => op::S_BARRIER_SIGNAL,
        "s.barrier.wait" => op::S_BARRIER_WAIT,
        "s.wait.event" => op::S_WAIT_EVENT,
        "s.wait.loadcnt" => op::S_WAIT_LOADCNT,
        "s.wait.storecnt" => op::S_WAIT_STORECNT,
        "s.wait.samplecnt" => op::S_WAIT_SAMPLECNT,
        "s.wait.bvhcnt" => op::S_WAIT_BVHCNT,
        "s.wait.expcnt" => op::S_WAIT_EXPCNT,
        "s.wait.dscnt" => op::S_WAIT_DSCNT,
        "s.wait.kmcnt" => op::S_WAIT_KMCNT,
        "s.dcache.inv" => op::S_DCACHE_INV,
        "s.dcache.inv.vol" => op::S_DCACHE_INV_VOL,
        "s.dcache.wb" => op::S_DCACHE_WB,
        "s.dcache.wb.vol" => op::S_DCACHE_WB_VOL,
        "buffer.wbinvl1" => op::BUFFER_WBINVL1,
        "buffer.wbinvl1.sc" => op::BUFFER_WBINVL1_SC,
        "buffer.wbinvl1.vol" => op::BUFFER_WBINVL1_VOL,
        _ => return None,
    })
}

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn read_state(&self, inst: Inst, ty: Ty, args: &[V<'d>]) -> V<'d> {
        self.emit(Template::new([inst], &[self.env.class(ty, self.divergent)]), ty, args, Effect::Writes)
    }

    pub(super) fn system(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        if call.name == "s.sleep.var" {
            let time = call.arg(0)?;
            return one(self.perform(
                [inst!(op::S_SLEEP_VAR, [], arg(0))],
                &[if time.divergent() { first_lane(time) } else { time }],
            ));
        }
        if let Some(op) = plain_instruction(call.name) {
            let number = call
                .args
                .first()
                .map(|number| number.signed_k().map(Operand::from).ok_or("this argument must be a constant"));
            return one(self.perform([Inst::build(op.into(), &[], number.transpose()?.as_slice())], &[]));
        }
        let (dag, ty) = (self.dag, call.ty);
        let dimension = || usize::from(call.name.as_bytes()[call.name.len() - 1] - b'x');
        one(match call.name {
            "workitem.id.x" | "workitem.id.y" | "workitem.id.z" => within_range(self.workitem_id(dimension()), call),
            "workgroup.id.x" | "workgroup.id.y" | "workgroup.id.z" => {
                within_range(self.workgroup_id(dimension()), call)
            }
            "dispatch.ptr" => self.input(Input::DispatchPointer),
            "queue.ptr" => self.input(Input::QueuePointer),
            "dispatch.id" => self.input(Input::DispatchId),
            "kernarg.segment.ptr" => self.input(Input::KernargSegmentPointer),
            "implicit.buffer.ptr" => self.input(Input::ImplicitBufferPointer),
            "lds.kernel.id" => self.input(Input::LdsKernelId),
            "implicitarg.ptr" => self.implicit_arguments(),
            "groupstaticsize" => dag.i32(self.s.f.info.lds_size),
            "wavefrontsize" => dag.i32(self.env.target.wave_size()),
            "is.shared" => call.arg(0)?.dword(1).cmp(Cc::EQ, self.aperture(address_space::LOCAL)?),
            "is.private" => call.arg(0)?.dword(1).cmp(Cc::EQ, self.aperture(address_space::PRIVATE)?),
            "addrspacecast.nonnull" => {
                let from = self.ir.type_of(call.inst.operand(0)).address_space().unwrap_or_default();
                self.cast_space(call.arg(0)?, from, call.inst.ty.address_space().unwrap_or_default(), true)?
            }
            "s.getpc" => {
                let address = self.pure(inst!(op::S_GETPC_B64, [out(0)]), Class::S64, I64, &[]);
                if self.env.generation >= 12 {
                    address.dword(0).pair(address.dword(1).un(N::SextInReg(16)))
                } else {
                    address
                }
            }
            "dead" => return Ok(Some(self.leaf_types(call.inst.ty)?.iter().map(|&ty| dag.undef(ty)).collect())),
            "s.get.waveid.in.workgroup" => self.read_state(inst!(op::S_GET_WAVEID_IN_WORKGROUP, [out(0)]), ty, &[]),
            "pops.exiting.wave.id" => {
                self.read_state(inst!(op::S_MOV_B32, [out(0)], wavelens_mir::Phys::POPS_EXITING_WAVE_ID), ty, &[])
            }
            "wave.id" if self.env.has(wavelens_isa::Feature::ArchitectedSgprs) => {
                let packed =
                    self.pure(Inst::copy(out(0), wavelens_mir::Phys::ttmp(8)), wavelens_mir::Class::S32, I32, &[]);
                packed.tern(N::BfeU, 25, 5)
            }
            "reloc.constant" => {
                let name = self.metadata_text(call.inst.operand(0)).ok_or("this relocation has no name")?.to_owned();
                let value = Operand::symbol(self.s.f.symbol(&name), wavelens_mir::Relocation::Abs32Lo, 0);
                dag.machine(inst!(op::S_MOV_B32, [out(0)], value), Class::S32, I32, &[], None)
            }
            "s.barrier.leave" => self.perform([inst!(op::S_BARRIER_LEAVE, [])], &[]),
            "s.barrier.signal.isfirst" => {
                let signal = inst!(op::S_BARRIER_SIGNAL_ISFIRST, [], call.imm(0)? as i32);
                let insts = [inst!(op::S_CMP_EQ_U32, [], 0, 0), signal, inst!(op::S_CSELECT_B32, [out(0)], -1, 0)];
                self.divergent = false;
                self.emit(Template::new(insts, &[Class::S32]), I32, &[], Effect::Writes).cmp(Cc::NE, 0)
            }
            "s.barrier.init" => self.named_barrier(op::S_BARRIER_INIT, call)?,
            "s.barrier.join" => self.named_barrier(op::S_BARRIER_JOIN, call)?,
            "s.barrier.signal.var" => self.named_barrier(op::S_BARRIER_SIGNAL, call)?,
            "s.get.barrier.state" | "s.get.named.barrier.state" => self.named_barrier(op::S_GET_BARRIER_STATE, call)?,
            name if name.starts_with("ds.bvh.stack.") => {
                let (op, entries, popped) = match name {
                    "ds.bvh.stack.push8.pop1.rtn" => (op::DS_BVH_STACK_PUSH8_POP1_RTN_B32, 8, I32),
                    "ds.bvh.stack.push8.pop2.rtn" => (op::DS_BVH_STACK_PUSH8_POP2_RTN_B64, 8, I64),
                    _ => (op::DS_BVH_STACK_RTN_B32, 4, I32),
                };
                if call.arg(2)?.ty() != I32.times(entries) {
                    return Err(format!("this stack takes {entries} entries at a time"));
                }
                let mut push = inst!(op, [out(0), out(1).tied()], arg(0).tied(), arg(1), arg(2));
                push.modifiers.offset = call.imm(3)? as i32;
                let template = Template::new([push], &[Class::vgpr(popped.dwords()), Class::V32]);
                let node = self.emit(template, popped, call.first(3)?, Effect::Writes);
                return Ok(Some([node, node.result(1, I32)].into_iter().collect()));
            }
            "s.memtime" => self.read_state(inst!(op::S_MEMTIME, [out(0)]), ty, &[]),
            "s.memrealtime" => self.read_state(inst!(op::S_MEMREALTIME, [out(0)]), ty, &[]),
            "s.getreg" => self.read_state(inst!(op::S_GETREG_B32, [out(0)], call.imm(0)? & 0xffff), ty, &[]),
            "s.setreg" => self.set_register(call.imm(0)? & 0xffff, call.arg(1)?),
            "s.sendmsg" | "s.sendmsghalt" => {
                let op = if call.name == "s.sendmsg" { op::S_SENDMSG } else { op::S_SENDMSGHALT };
                self.with_m0(inst!(op, [], call.imm(0)?), Class::S32, VOID, &[call.arg(1)?], Effect::Writes)
            }
            "s.sendmsg.rtn" => {
                let op = if ty == I64 { op::S_SENDMSG_RTN_B64 } else { op::S_SENDMSG_RTN_B32 };
                self.read_state(inst!(op, [out(0)], call.imm(0)?), ty, &[])
            }
            "s.ttracedata" => {
                self.with_m0(inst!(op::S_TTRACEDATA, []), Class::S32, VOID, call.first(1)?, Effect::Writes)
            }
            "s.wait.event.export.ready" => {
                self.perform([inst!(op::S_WAIT_EVENT, [], 2 * u32::from(self.env.generation >= 12))], &[])
            }
            "s.barrier" => self.barrier(),
            "wave.barrier" => self.perform([inst!(Opcode::WaveBarrier, [])], &[]),
            "sched.barrier" => self.perform([inst!(Opcode::SchedBarrier, [], call.imm(0)?)], &[]),
            "sched.group.barrier" => {
                self.perform([inst!(Opcode::SchedGroupBarrier, [], call.imm(0)?, call.imm(1)?, call.imm(2)?)], &[])
            }
            "iglp.opt" => self.perform([inst!(Opcode::IglpOpt, [], call.imm(0)?)], &[]),
            "unreachable" => self.perform([inst!(Opcode::MaskedUnreachable, [])], &[]),
            "endpgm" => self.perform([inst!(Opcode::EndProgram, [])], &[]),
            name if name.starts_with("ds.") => return self.data_share(call),
            _ => return Ok(None),
        })
    }

    pub(super) fn set_register(&self, field: u32, value: V<'d>) -> V<'d> {
        const ROUNDING: u32 = 1 | 3 << 11;
        const DENORMALS: u32 = ROUNDING | 4 << 6;
        const BOTH: u32 = 1 | 7 << 11;
        match (field, value.k().filter(|_| self.env.generation >= 10)) {
            (ROUNDING, Some(mode)) => self.perform([inst!(op::S_ROUND_MODE, [], mode as u32 & 15)], &[]),
            (BOTH, Some(mode)) => {
                self.set_register(ROUNDING, value);
                self.set_register(DENORMALS, value.like(mode >> 4))
            }
            (DENORMALS, Some(mode)) => self.perform([inst!(op::S_DENORM_MODE, [], mode as u32 & 15)], &[]),
            _ => self.perform([inst!(op::S_SETREG_B32, [], field, arg(0))], &[value]),
        }
    }

    /// M0 holds the barrier's number, which is in its address, and above that any count of members.
    fn named_barrier(&self, op: Op, call: &Call<'_, 'd>) -> Outcome<V<'d>> {
        let number = if call.name == "s.get.barrier.state" { call.arg(0)? } else { call.arg(0)?.srl(4).and(63) };
        let control = call.args.get(1).map_or(number, |members| members.shl(16).or(number));
        let inst = Inst::build(op.into(), &[out(0)][..usize::from(call.ty != VOID)], &[wavelens_mir::Phys::M0.into()]);
        let control = if control.divergent() { first_lane(control) } else { control };
        Ok(self.with_m0(inst, Class::S32, call.ty, &[control], Effect::Writes))
    }

    /// A group that fits one wave has nothing to wait for.
    fn barrier(&self) -> V<'d> {
        if self.env.options.opt_level > 0 && self.env.settings.group_size.1 <= self.env.target.wave_size() {
            self.perform([inst!(Opcode::WaveBarrier, [])], &[])
        } else if self.env.generation >= 12 {
            self.perform([inst!(op::S_BARRIER_SIGNAL, [], -1)], &[]);
            self.perform([inst!(op::S_BARRIER_WAIT, [], -1)], &[])
        } else {
            self.perform([inst!(op::S_BARRIER, [])], &[])
        }
    }

    fn data_share(&self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let finish = |inst: Inst, offset: u32, is_global: bool| {
            let memory = Memory::new(
                MemoryFlags::LOAD | MemoryFlags::STORE,
                if is_global { space::REGION } else { space::LOCAL },
                4,
                4,
            );
            let inst = inst.modified(|modifiers| (modifiers.offset, modifiers.gds) = (offset as i32, is_global));
            inst.accessing(memory).flagged(InstFlags::READS_M0)
        };
        let run = |inst, args: &[V<'d>]| self.with_m0(inst, Class::V32, call.ty, args, Effect::Writes);
        let small_offset =
            |v: V<'d>| v.as_offset().filter(|(_, offset)| (0..1 << 16).contains(offset)).unwrap_or((v, 0));
        one(match call.name {
            "ds.append" | "ds.consume" => {
                let op = if call.name == "ds.append" { op::DS_APPEND } else { op::DS_CONSUME };
                let is_global = self.ir.type_of(call.inst.operand(0)).address_space() == Some(address_space::REGION);
                let (base, offset) =
                    if self.env.generation > 6 { small_offset(call.arg(0)?) } else { (call.arg(0)?, 0) };
                run(finish(inst!(op, [out(0)]), offset as u32, is_global), &[base])
            }
            "ds.ordered.add" | "ds.ordered.swap" => {
                let (index, convention) = (call.imm(5)?, self.s.f.info.convention);
                let stages = [
                    wavelens_mir::Convention::Pixel,
                    wavelens_mir::Convention::Vertex,
                    wavelens_mir::Convention::Geometry,
                ];
                let stage = stages.iter().position(|&stage| stage == convention).filter(|_| self.env.generation < 11);
                let count = if self.env.generation >= 10 { (index >> 24 & 15).saturating_sub(1) } else { 0 };
                let control = call.imm(6)? | call.imm(7)? << 1 | stage.map_or(0, |stage| stage as u32 + 1) << 2;
                let control = control | u32::from(call.name == "ds.ordered.swap") << 4 | count << 6;
                run(
                    finish(inst!(op::DS_ORDERED_COUNT, [out(0)], arg(0)), (index & 63) << 2 | control << 8, true),
                    &[call.args[1], call.args[0]],
                )
            }
            "ds.add.gs.reg.rtn" | "ds.sub.gs.reg.rtn" => {
                let op = if call.name == "ds.add.gs.reg.rtn" { op::DS_ADD_GS_REG_RTN } else { op::DS_SUB_GS_REG_RTN };
                let template = Template::new([finish(inst!(op, [out(0)], arg(0)), call.imm(1)?, true)], &[Class::V64]);
                self.emit(template, I64, call.first(1)?, Effect::Writes).any(call.ty)
            }
            name => {
                let operation = name.strip_prefix("ds.gws.").map(|name| format!("ds_gws_{}", name.replace('.', "_")));
                let Some((op, &resource)) = operation.and_then(|name| Op::named(&name)).zip(call.args.last()) else {
                    return Ok(None);
                };
                let (base, offset) =
                    resource.k().map_or(small_offset(resource), |offset| (resource.like(0), offset as u16 as i64));
                let mut args = call.args.clone();
                args[call.args.len() - 1] = if base.is(0) { base } else { first_lane(base).shl(16) };
                run(finish(Inst::build(op.into(), &[], &[arg(0)][..args.len() - 1]), offset as u32, true), &args)
            }
        })
    }
}

fn within_range<'d>(v: V<'d>, call: &Call) -> V<'d> {
    match zero_bits_of(call.inst.range().filter(|range| range.0 == 0)) {
        0 => v,
        zero => v.un(N::AssertZext((64 - zero.leading_ones()).max(1) as u8)),
    }
}
