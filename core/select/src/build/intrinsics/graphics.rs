//! Exports, interpolation, and what changes the set of lanes that a shader runs on.

use wavelens_isa::{Feature, op};
use wavelens_mir::{self as mir, Class, Inst, Opcode, Operand, OperandFlags, Phys, inst};

use super::*;
use crate::build::arguments::first_lane;

pub fn set_m0(value: Operand) -> Inst {
    Inst::copy(Phys::M0, value)
}

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn graphics(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let mask = self.env.mask_class();
        one(match call.name {
            "exp" | "exp.row" | "exp.compr" => self.export(call)?,
            "kill" => self.kill(call.arg(0)?),
            "wqm.demote" => self.lane_test(Opcode::Demote, call.arg(0)?),
            "ps.live" => self.pure(inst!(Opcode::PsLive, [out(0)]), mask, I1, &[]),
            "live.mask" => {
                self.emit(Template::new([inst!(Opcode::LiveMask, [out(0)])], &[mask]), I1, &[], Effect::Reads)
            }
            "wqm.vote" => self.pure(
                inst!(self.env.by_wave(op::S_WQM_B32, op::S_WQM_B64), [out(0)], arg(0)),
                mask,
                I1,
                call.first(1)?,
            ),
            "wqm" => self.in_mode(Opcode::Wqm, call.arg(0)?),
            "softwqm" => self.in_mode(Opcode::SoftWqm, call.arg(0)?),
            "wwm" | "strict.wwm" => self.in_mode(Opcode::StrictWwm, call.arg(0)?),
            "strict.wqm" => self.in_mode(Opcode::StrictWqm, call.arg(0)?),
            "init.exec" => self.perform([inst!(Opcode::InitExec, [], call.arg(0)?.signed_k().unwrap_or(-1))], &[]),
            "init.exec.from.input" => {
                self.perform([inst!(Opcode::InitExecFromInput, [], arg(0), call.imm(1)?)], call.first(1)?)
            }
            "init.whole.wave" => {
                self.emit(Template::new([inst!(Opcode::InitWholeWave, [out(0)])], &[mask]), I1, &[], Effect::Writes)
            }
            "lds.param.load" => {
                let load = inst!(op::LDS_PARAM_LOAD, [out(0)], attribute(call, 0)?);
                self.with_m0(self.without_source_wait(load), Class::V32, call.ty, &[call.arg(2)?], Effect::None)
            }
            "lds.direct.load" => self.with_m0(
                self.without_source_wait(inst!(op::LDS_DIRECT_LOAD, [out(0)])),
                Class::V32,
                call.ty,
                call.first(1)?,
                Effect::Reads,
            ),
            name if name.starts_with("interp.") => return self.interpolate(call),
            _ => return Ok(None),
        })
    }

    fn without_source_wait(&self, load: Inst) -> Inst {
        load.modified(|modifiers| modifiers.wait_vm_vsrc = u8::from(self.env.generation >= 12))
    }

    /// Runs `inst` with the last argument in M0.
    pub(super) fn with_m0(&self, inst: Inst, class: Class, ty: Ty, args: &[V<'d>], effect: Effect) -> V<'d> {
        let outputs = &[class][..usize::from(ty != VOID)];
        self.emit(Template::new([set_m0(arg(args.len() - 1)), inst], outputs), ty, args, effect)
    }

    fn export(&self, call: &Call<'_, 'd>) -> Outcome<V<'d>> {
        let (is_compressed, has_row, enabled) = (call.name == "exp.compr", call.name == "exp.row", call.imm(1)?);
        if is_compressed && self.env.generation >= 11 {
            return Err("compressed exports do not exist from GFX11 on".into());
        }
        let count = if is_compressed { 2 } else { 4 };
        let mut args: Values = call.first(2 + count)?[2..].iter().map(|source| source.cast(F32)).collect();
        let mut export = inst!(op::EXP, [], call.imm(0)?);
        for channel in 0..4 {
            let source = arg(channel * count / 4);
            export.uses.push(if enabled >> channel & 1 != 0 { source } else { Operand::OFF });
        }
        // A source that is switched off is still held in a register.
        let is_off = |index: &usize| !export.uses.contains(&arg(*index));
        export.implicit = (0..count).filter(is_off).map(arg).collect();
        let modifiers = &mut export.modifiers;
        (modifiers.compr, modifiers.row_en, modifiers.done) = (is_compressed, has_row, call.flag(2 + count)?);
        if has_row && self.env.options.global_isel && self.env.options.readlane_m0 && call.arg(7)?.divergent() {
            args.push(call.arg(7)?);
            let row = inst!(op::V_READFIRSTLANE_B32, [Phys::M0], arg(count));
            return Ok(self.perform([row, export.flagged(mir::InstFlags::READS_M0)], &args));
        }
        if has_row {
            args.push(first_lane(call.arg(7)?));
            return Ok(self.with_m0(export.flagged(mir::InstFlags::READS_M0), Class::V32, VOID, &args, Effect::Writes));
        }
        modifiers.vm = call.flag(3 + count)? && self.env.generation < 11;
        Ok(self.perform([export], &args))
    }

    fn lane_test(&self, opcode: Opcode, condition: V<'d>) -> V<'d> {
        let (source, polarity) = condition.as_not().map_or((condition, 0), |inverse| (inverse, -1));
        self.perform([inst!(opcode, [], source.signed_k().map_or(arg(0), Operand::from), polarity)], &[source])
    }

    /// A float comparison with an inline constant is done by the kill itself, unless the scalar unit might do it.
    fn kill(&self, condition: V<'d>) -> V<'d> {
        let fused =
            condition.as_cmp().filter(|(_, a, _)| a.ty() == F32 && !self.env.salu_float).and_then(|(cc, a, b)| {
                let bits = b.signed_k().filter(|&bits| wavelens_isa::Type::F32.is_inline(bits, &self.env.target))?;
                let ordered = if cc.0 & Cc::NO_NAN != 0 { cc.relation() } else { cc };
                let killing = crate::isel::vector_compare(ordered.inverse(false).swapped(), F32)?;
                Some(self.perform([inst!(Opcode::KillCompare(killing), [], arg(0), bits)], &[a]))
            });
        fused.unwrap_or_else(|| self.lane_test(Opcode::Kill, condition))
    }

    fn in_mode(&self, opcode: Opcode, value: V<'d>) -> V<'d> {
        let is_strict = matches!(opcode, Opcode::StrictWwm | Opcode::StrictWqm);
        let def = if is_strict { out(0).with(OperandFlags::EARLY_CLOBBER) } else { out(0) };
        let ty = value.ty();
        let is_plain = ty.size().is_multiple_of(32) && ty == arithmetic::register_type(ty, self.env.has16);
        let value = if is_plain { value } else { crate::build::parts::to_dwords(value, N::AnyExt) };
        let moved =
            self.pure(inst!(opcode, [def], arg(0)), self.env.class(value.ty(), self.divergent), value.ty(), &[value]);
        crate::build::parts::from_dwords(moved, ty)
    }

    fn interpolate(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        self.s.f.info.sets_rounding |= matches!(call.name, "interp.p1.f16" | "interp.p2.f16");
        let (ty, args) = (call.ty, &call.args);
        let narrow_banks = self.env.has(Feature::LdsBankCount16);
        let run = |inst, args: &[V<'d>]| self.with_m0(inst, self.env.class(ty, true), ty, args, Effect::None);
        let half = |inst: Inst, high| inst.modified(|modifiers| modifiers.high = high);
        one(match call.name {
            "interp.mov" => {
                run(inst!(op::V_INTERP_MOV_F32, [out(0)], call.imm(0)?, attribute(call, 1)?), &[call.arg(3)?])
            }
            "interp.p1" => {
                let def = if narrow_banks { out(0).with(OperandFlags::EARLY_CLOBBER) } else { out(0) };
                run(inst!(op::V_INTERP_P1_F32, [def], arg(0), attribute(call, 1)?), &[args[0], call.arg(3)?])
            }
            "interp.p2" => {
                let inst = inst!(op::V_INTERP_P2_LEGACY_F32, [out(0)], arg(1), attribute(call, 2)?, arg(0).tied());
                run(inst.encoded(wavelens_isa::Encoding::Native), &[args[0], args[1], call.arg(4)?])
            }
            "interp.p1.f16" if narrow_banks => {
                let parameter = self.with_m0(
                    inst!(op::V_INTERP_MOV_F32, [out(0)], 2, attribute(call, 1)?),
                    Class::V32,
                    F32,
                    &[call.arg(4)?],
                    Effect::None,
                );
                run(
                    half(inst!(op::V_INTERP_P1LV_F16, [out(0)], arg(0), attribute(call, 1)?, arg(1)), call.flag(3)?),
                    &[args[0], parameter, args[4]],
                )
            }
            "interp.p1.f16" => run(
                half(inst!(op::V_INTERP_P1LL_F16, [out(0)], arg(0), attribute(call, 1)?), call.flag(3)?),
                &[args[0], call.arg(4)?],
            ),
            "interp.p2.f16" => {
                let op = if self.env.has_op(op::V_INTERP_P2_LEGACY_F16) {
                    op::V_INTERP_P2_LEGACY_F16
                } else {
                    op::V_INTERP_P2_F16
                };
                run(
                    half(inst!(op, [out(0)], arg(1), attribute(call, 2)?, arg(0)), call.flag(4)?),
                    &[args[0], args[1], call.arg(5)?],
                )
            }
            name => {
                let (op, is_first) = match name {
                    "interp.inreg.p10" => (op::V_INTERP_P10_F32, true),
                    "interp.inreg.p2" => (op::V_INTERP_P2_F32, false),
                    "interp.inreg.p10.f16" => (op::V_INTERP_P10_F16_F32, true),
                    "interp.inreg.p2.f16" => (op::V_INTERP_P2_F16_F32, false),
                    "interp.p10.rtz.f16" => (op::V_INTERP_P10_RTZ_F16_F32, true),
                    "interp.p2.rtz.f16" => (op::V_INTERP_P2_RTZ_F16_F32, false),
                    _ => return Ok(None),
                };
                let mut inst = inst!(op, [out(0)], arg(0), arg(1), arg(2)).e64();
                inst.modifiers.wait_exp = 7;
                let mut sources: Values = call.first(3)?.into();
                if name.ends_with("f16") {
                    for index in if is_first { &[0, 2][..] } else { &[0] } {
                        match self.env.true16 {
                            true => sources[*index] = sources[*index].cast(V2F16).lane(call.imm(3)?),
                            false => inst.modifiers.op_sel |= (call.imm(3)? << index) as u8,
                        }
                    }
                }
                self.pure(inst, self.env.class(ty, true), ty, &sources)
            }
        })
    }
}

/// The operand for a channel and an attribute number that start at argument `first`.
fn attribute(call: &Call, first: usize) -> Outcome<u32> {
    Ok((call.imm(first)? & 3) + 4 * (call.imm(first + 1)? & 63))
}
