//! Intrinsics that move values between the lanes of a wave, or that keep track of which lanes run.

use wavelens_isa::{Dpp, Encoding, Feature, Op, op};
use wavelens_mir::{Class, Constraints, Early, Inst, OpClass, Opcode, inst};

use super::*;
use crate::build::instructions::int_condition;
use crate::build::parts::{from_dwords, to_dwords};

fn reduction_named(name: &str) -> Option<Op> {
    Some(match name.strip_prefix("wave.reduce.")? {
        "umin" => op::S_MIN_U32,
        "umax" => op::S_MAX_U32,
        "min" => op::S_MIN_I32,
        "max" => op::S_MAX_I32,
        "add" => op::S_ADD_I32,
        "sub" => op::S_SUB_I32,
        "and" => op::S_AND_B32,
        "or" => op::S_OR_B32,
        "xor" => op::S_XOR_B32,
        "fadd" => op::V_ADD_F32,
        "fsub" => op::V_SUB_F32,
        "fmin" => op::V_MIN_F32,
        "fmax" => op::V_MAX_F32,
        _ => return None,
    })
}

impl<'d> Builder<'_, '_, 'd> {
    /// Does `inst` on each dword of the values. Its arguments are those dwords and then `shared`.
    fn by_dword(&self, inst: Inst, class: Class, values: &[V<'d>], shared: &[V<'d>]) -> V<'d> {
        let dwords: Values = values.iter().map(|&value| to_dwords(value, N::AnyExt)).collect();
        let dword = |at| {
            let args: Values = dwords.iter().map(|value| value.lane(at)).chain(shared.iter().copied()).collect();
            self.pure(inst.clone(), class, I32, &args)
        };
        from_dwords(self.dag.build_with(dwords[0].ty().count(), dword), values[0].ty())
    }

    pub(super) fn lanes(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (dag, ty, mask) = (self.dag, call.ty, self.env.mask_class());
        let Some(&x) = call.args.first() else { return Ok(None) };
        if let Some(op) = reduction_named(call.name) {
            return one(self.reduce_wave(op, x)?);
        }
        let scalar = Class::S32.with(Constraints::NO_M0);
        let by_width = |narrow, wide| N::Salu(if x.ty() == I64 { wide } else { narrow });
        one(match call.name {
            "readfirstlane" => {
                let dwords = to_dwords(x, N::AnyExt);
                from_dwords(dag.build_with(dwords.ty().count(), |at| dwords.lane(at).un(N::FirstLane)), ty)
            }
            "readlane" => {
                self.by_dword(inst!(op::V_READLANE_B32, [out(0)], arg(0), arg(1)), scalar, &[x], &[call.arg(1)?])
            }
            "writelane" => {
                let write = inst!(op::V_WRITELANE_B32, [out(0)], arg(0), arg(2), arg(1).tied());
                self.by_dword(write, Class::V32, &[x, call.arg(2)?], &[call.arg(1)?])
            }
            "permlane16" | "permlanex16" => {
                let op = if call.name == "permlane16" { op::V_PERMLANE16_B32 } else { op::V_PERMLANEX16_B32 };
                let mut permute = inst!(op, [out(0)], arg(1), arg(2), arg(3), arg(0).tied());
                permute.modifiers.op_sel = (call.imm(4)? | call.imm(5)? << 1) as u8;
                self.by_dword(permute, Class::V32, call.first(2)?, &call.args[2..4])
            }
            "permlane16.var" | "permlanex16.var" => {
                let op =
                    if call.name == "permlane16.var" { op::V_PERMLANE16_VAR_B32 } else { op::V_PERMLANEX16_VAR_B32 };
                let mut permute = inst!(op, [out(0)], arg(1), arg(2), arg(0).tied());
                permute.modifiers.op_sel = (call.imm(3)? | call.imm(4)? << 1) as u8;
                self.pure(permute, Class::V32, ty, call.first(3)?)
            }
            "permlane64" => self.by_dword(inst!(op::V_PERMLANE64_B32, [out(0)], arg(0)), Class::V32, &[x], &[]),
            "mov.dpp" => self.shuffle(x, x, dpp_of(call, 1)?),
            "update.dpp" => self.shuffle(x, call.arg(1)?, dpp_of(call, 2)?),
            "mov.dpp8" => self.shuffle(x, x, Dpp { control: call.imm(1)?, dpp8: true, ..Dpp::default() }),
            "set.inactive" | "set.inactive.chain.arg" => {
                let unset = dag.undef(I1);
                self.by_dword(
                    inst!(Opcode::SetInactive, [out(0)], arg(0), arg(1), arg(2)),
                    Class::V32,
                    call.first(2)?,
                    &[unset],
                )
            }
            "ds.swizzle" => {
                let mut swizzle = inst!(op::DS_SWIZZLE_B32, [out(0)], arg(0));
                swizzle.modifiers.offset = call.imm(1)? as u16 as i32;
                self.pure(swizzle, Class::V32, ty, &[x])
            }
            "ds.permute" => dag.add(N::Permute(op::DS_PERMUTE_B32), ty, call.first(2)?, Effect::Anywhere, Some(true)),
            "ds.bpermute" => dag.add(N::Permute(op::DS_BPERMUTE_B32), ty, call.first(2)?, Effect::Anywhere, Some(true)),
            "ds.bpermute.fi.b32" => {
                dag.add(N::Permute(op::DS_BPERMUTE_FI_B32), ty, call.first(2)?, Effect::Anywhere, Some(true))
            }
            "wave.shuffle" => {
                let (dwords, lane) = (to_dwords(x, N::AnyExt), call.arg(1)?);
                from_dwords(dag.build_with(dwords.ty().count(), |at| self.take_from_lane(dwords.lane(at), lane)), ty)
            }
            "permlane16.swap" | "permlane32.swap" => {
                let op =
                    if call.name == "permlane16.swap" { op::V_PERMLANE16_SWAP_B32 } else { op::V_PERMLANE32_SWAP_B32 };
                let mut swap = inst!(op, [out(0).tied(), out(1).tied()], arg(0).tied(), arg(1).tied());
                if call.flag(2)? || call.flag(3)? {
                    swap = swap.e64();
                    (swap.modifiers.dpp.fetch_inactive, swap.modifiers.dpp.bound_ctrl) = (call.flag(2)?, call.flag(3)?);
                }
                let node = self.emit(Template::new([swap], &[Class::V32; 2]), I32, call.first(2)?, Effect::Anywhere);
                return Ok(Some([node, node.result(1, I32)].into_iter().collect()));
            }
            "mbcnt.lo" | "mbcnt.hi" => self.count_lanes(call)?,
            "ballot" => self.ballot(x).zext(ty),
            "inverse.ballot" => self.pure(
                inst!(Opcode::Early(Early::InverseBallot), [out(0)], arg(0)),
                mask,
                I1,
                &[x.zext(self.env.mask_ty())],
            ),
            "icmp" | "fcmp" => self.compare_lanes(call)?,
            "s.bitreplicate" => x.to(N::Salu(op::S_BITREPLICATE_B64_B32), ty),
            "s.quadmask" => x.un(by_width(op::S_QUADMASK_B32, op::S_QUADMASK_B64)),
            "s.wqm" => x.un(by_width(op::S_WQM_B32, op::S_WQM_B64)),
            "if.break" => {
                dag.machine(inst!(Opcode::IfBreak, [out(0)], arg(0), arg(1)), mask, ty, call.first(2)?, Some(false))
            }
            "end.cf" => self.perform([inst!(Opcode::EndCf, [], arg(0))], &[x]),
            _ => return Ok(None),
        })
    }

    /// On GFX10 and GFX11 a permutation stays within each half of a wave of 64.
    fn take_from_lane(&self, x: V<'d>, lane: V<'d>) -> V<'d> {
        let address = lane.shl(2);
        let permute =
            |x| self.dag.add(N::Permute(op::DS_BPERMUTE_B32), I32, &[address, x], Effect::Anywhere, Some(true));
        if self.env.target.wave_size() == 32 || !matches!(self.env.generation, 10 | 11) {
            return permute(x);
        }
        let vector = |inst, args: &[V<'d>]| self.dag.machine(inst, Class::V32, I32, args, Some(true));
        let everywhere = |x| {
            vector(
                inst!(Opcode::SetInactive, [out(0)], arg(0), arg(1), arg(2)),
                &[x, self.dag.undef(I32), self.dag.undef(I1)],
            )
        };
        let swapped = vector(inst!(op::V_PERMLANE64_B32, [out(0)], arg(0)), &[everywhere(x)]);
        let across = self.dag.add(
            N::Permute(op::DS_BPERMUTE_B32),
            I32,
            &[everywhere(address), swapped],
            Effect::Anywhere,
            Some(true),
        );
        let across = vector(
            inst!(Opcode::StrictWwm, [out(0).with(wavelens_mir::OperandFlags::EARLY_CLOBBER)], arg(0)),
            &[across],
        );
        let count = |op, below| vector(inst!(op, [out(0)], -1, arg(0)), &[below]);
        let own = count(op::V_MBCNT_HI_U32_B32, count(op::V_MBCNT_LO_U32_B32, self.dag.i32(0)));
        own.xor(lane).and(32).cmp(Cc::EQ, 0).select(permute(x), across)
    }

    fn shuffle(&self, old: V<'d>, source: V<'d>, dpp: Dpp) -> V<'d> {
        let of = |opcode: Opcode| {
            inst!(opcode, [out(0)], arg(1), arg(0).tied()).encoded(Encoding::Dpp).modified(|m| m.dpp = dpp)
        };
        let is_row_share = (0x150..=0x15f).contains(&dpp.control) && !dpp.dpp8;
        if source.ty().bits == 64 && !source.ty().is_vector() && is_row_share && self.env.has(Feature::Dpp64bit) {
            return self.pure(of(Opcode::VectorMove64Dpp), Class::V64, source.ty(), &[old, source]);
        }
        self.by_dword(of(op::V_MOV_B32.into()), Class::V32, &[old, source], &[])
    }

    fn count_lanes(&self, call: &Call<'_, 'd>) -> Outcome<V<'d>> {
        let is_low = call.name == "mbcnt.lo";
        let op = if is_low { op::V_MBCNT_LO_U32_B32 } else { op::V_MBCNT_HI_U32_B32 };
        let most = if is_low { self.env.target.wave_size() - 1 } else { 31 };
        let bound = call.arg(1)?.known().max().saturating_add(most.into());
        let known_zero = !low_bits(64 - bound.leading_zeros()) | crate::build::memory::zero_bits_of(call.inst.range());
        let template = Template { known_zero, ..Template::new([inst!(op, [out(0)], arg(0), arg(1))], &[Class::V32]) };
        Ok(self.emit(template, I32, call.first(2)?, Effect::None))
    }

    fn ballot(&self, condition: V<'d>) -> V<'d> {
        let (dag, ty) = (self.dag, self.env.mask_ty());
        match condition.k() {
            Some(0) => dag.int(ty, 0),
            Some(_) => dag.machine(Inst::copy(out(0), self.env.exec()), self.env.mask_class(), ty, &[], Some(false)),
            None => condition.to(N::Ballot, ty),
        }
    }

    fn compare_lanes(&self, call: &Call<'_, 'd>) -> Outcome<V<'d>> {
        use ir::IntPredicate::*;
        let (mut a, mut b, predicate) = (call.arg(0)?, call.arg(1)?, call.imm(2)?);
        let cc = match call.name {
            "fcmp" => (predicate < 16).then_some(Cc(predicate as u8)),
            _ => [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
                .get(predicate.wrapping_sub(32) as usize)
                .copied()
                .map(int_condition),
        };
        let Some(cc) = cc else { return Ok(self.dag.undef(call.ty)) };
        if a.ty() == I1 && cc == Cc::NE && b.is(0) {
            return Ok(self.ballot(a).zext(call.ty));
        }
        if a.ty().bits > 32 && a.ty().bits != 64 {
            return Err(format!("lanes of {} cannot be compared", a.ty()));
        }
        if a.ty().bits < 32 && !(a.ty().bits == 16 && self.env.has16) {
            let extension = if cc.is_u() || cc.is_equality() { N::Zext } else { N::Sext };
            let (extension, wide) = if a.ty().is_int() { (extension, I32) } else { (N::FpExt, F32) };
            (a, b) = (a.to(extension, wide), b.to(extension, wide));
        }
        Ok(self.dag.get(N::CmpMask(cc), self.env.mask_ty(), &[a, b]).zext(call.ty))
    }

    fn reduce_wave(&self, op: Op, x: V<'d>) -> Outcome<V<'d>> {
        if !if op.is(OpClass::VALU) { x.ty() == F32 } else { matches!(x.ty(), I32 | I64) } {
            return Err(format!("a wave reduction of {} is not supported", x.ty()));
        }
        if x.ty() == I64 && matches!(op, op::S_ADD_I32 | op::S_SUB_I32 | op::S_XOR_B32) && self.env.generation < 9 {
            return Err("a wave reduction of this kind on i64 needs GFX9".into());
        }
        if x.is_undef() {
            return Ok(x);
        }
        let reduce = inst!(Opcode::Early(Early::WaveReduce(op)), [out(0)], arg(0));
        Ok(self.dag.machine(reduce, self.env.class(x.ty(), false), x.ty(), &[x], Some(false)))
    }
}

fn dpp_of(call: &Call, first: usize) -> Outcome<Dpp> {
    let (row_mask, bank_mask) = (call.imm(first + 1)? as u8, call.imm(first + 2)? as u8);
    Ok(Dpp { control: call.imm(first)?, row_mask, bank_mask, bound_ctrl: call.flag(first + 3)?, ..Dpp::default() })
}
