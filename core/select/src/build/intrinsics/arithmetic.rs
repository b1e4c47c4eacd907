//! AMDGPU's arithmetic intrinsics.

use smallvec::smallvec;
use wavelens_isa::{Feature, Op, op};
use wavelens_mir::{Inst, Opcode};

use super::*;

fn node_named(name: &str) -> Option<(N, usize)> {
    Some(match name {
        "rcp" => (N::Rcp, 1),
        "rsq" => (N::Rsq, 1),
        "sqrt" => (N::HwSqrt, 1),
        "exp2" => (N::HwExp, 1),
        "log" => (N::HwLog, 1),
        "sin" => (N::HwSin, 1),
        "cos" => (N::HwCos, 1),
        "fract" => (N::Fract, 1),
        "frexp.mant" => (N::FrexpMant, 1),
        "ldexp" => (N::Ldexp, 2),
        "class" => (N::Class, 2),
        "fmed3" => (N::Three(Three::FMed), 3),
        "fmad.ftz" => (N::Fmad, 3),
        "div.fixup" => (N::DivFixup, 3),
        "div.fmas" => (N::DivFmas, 4),
        "ubfe" => (N::BfeU, 3),
        "sbfe" => (N::BfeI, 3),
        "perm" => (N::Perm, 3),
        "mulhi.u24" => (N::MulHiU24, 2),
        "mulhi.i24" => (N::MulHiI24, 2),
        _ => return None,
    })
}

/// Intrinsics that are one instruction on their arguments.
fn instruction_named(name: &str) -> Option<Op> {
    Some(match name {
        "cubeid" => op::V_CUBEID_F32,
        "cubema" => op::V_CUBEMA_F32,
        "cubesc" => op::V_CUBESC_F32,
        "cubetc" => op::V_CUBETC_F32,
        "cvt.pknorm.i16" => op::V_CVT_PK_NORM_I16_F32,
        "cvt.pknorm.u16" => op::V_CVT_PK_NORM_U16_F32,
        "cvt.pk.i16" => op::V_CVT_PK_I16_I32,
        "cvt.pk.u16" => op::V_CVT_PK_U16_U32,
        "cvt.pk.u8.f32" | "cvt.pk.u8" => op::V_CVT_PK_U8_F32,
        "cvt.off.f32.i4" | "cvt.off" => op::V_CVT_OFF_F32_I4,
        "fmul.legacy" => op::V_MUL_DX9_ZERO_F32,
        "fma.legacy" => op::V_FMA_DX9_ZERO_F32,
        "rcp.legacy" => op::V_RCP_LEGACY_F32,
        "rsq.legacy" => op::V_RSQ_LEGACY_F32,
        "log.clamp" => op::V_LOG_CLAMP_F32,
        "trig.preop" => op::V_TRIG_PREOP_F64,
        "alignbyte" => op::V_ALIGNBYTE_B32,
        "lerp" => op::V_LERP_U8,
        "sad.u8" => op::V_SAD_U8,
        "sad.hi.u8" => op::V_SAD_HI_U8,
        "sad.u16" => op::V_SAD_U16,
        "msad.u8" => op::V_MSAD_U8,
        "qsad.pk.u16.u8" => op::V_QSAD_PK_U16_U8,
        "mqsad.pk.u16.u8" => op::V_MQSAD_PK_U16_U8,
        "mqsad.u32.u8" => op::V_MQSAD_U32_U8,
        "fdot2.f16.f16" => op::V_DOT2_F16_F16,
        "fdot2.bf16.bf16" => op::V_DOT2_BF16_BF16,
        "prng.b32" => op::V_PRNG_B32,
        "ashr.pk.i8.i32" => op::V_ASHR_PK_I8_I32,
        "ashr.pk.u8.i32" => op::V_ASHR_PK_U8_I32,
        "dot4.f32.fp8.fp8" => op::V_DOT4_F32_FP8_FP8,
        "dot4.f32.fp8.bf8" => op::V_DOT4_F32_FP8_BF8,
        "dot4.f32.bf8.fp8" => op::V_DOT4_F32_BF8_FP8,
        "dot4.f32.bf8.bf8" => op::V_DOT4_F32_BF8_BF8,
        _ => return None,
    })
}

fn dot_product_named(name: &str) -> Option<Op> {
    Some(match name {
        "fdot2" => op::V_DOT2_F32_F16,
        "fdot2.f32.bf16" => op::V_DOT2_F32_BF16,
        "sdot2" => op::V_DOT2_I32_I16,
        "udot2" => op::V_DOT2_U32_U16,
        "sdot4" | "sudot4" => op::V_DOT4_I32_IU8,
        "udot4" => op::V_DOT4_U32_U8,
        "sdot8" | "sudot8" => op::V_DOT8_I32_IU4,
        "udot8" => op::V_DOT8_U32_U4,
        _ => return None,
    })
}

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn arithmetic(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (dag, ty) = (self.dag, call.ty);
        if let Some((op, count)) = node_named(call.name) {
            return one(dag.get_flagged(op, ty, call.first(count)?, flags_of(call.inst)));
        }
        if let Some(op) = instruction_named(call.name) {
            return one(self.on_registers(N::Valu(op), ty, &call.args));
        }
        if let Some(op) = dot_product_named(call.name) {
            return one(self.dot_product(op, call)?);
        }
        let Some(&x) = call.args.first() else { return Ok(None) };
        one(match call.name {
            "frexp.exp" => x.to(N::FrexpExp, if x.ty().bits == 16 { I16 } else { I32 }).sext(ty),
            "cvt.pkrtz" => dag.get(N::PackRtz, I32, call.first(2)?).cast(ty),
            "sffbh" => x.un(N::FindSign),
            "bitop3" => {
                let mut logic = Inst::build(op::V_BITOP3_B32.into(), &[out(0)], &[arg(0), arg(1), arg(2)]).e64();
                logic.modifiers.selector = call.imm(3)? as u8;
                self.pure(logic, wavelens_mir::Class::V32, ty, call.first(3)?)
            }
            "mul.u24" | "mul.i24" => {
                let (low, high) =
                    if call.name == "mul.u24" { (N::MulU24, N::MulHiU24) } else { (N::MulI24, N::MulHiI24) };
                let y = call.arg(1)?;
                if ty == I64 { x.bin(low, y).pair(x.bin(high, y)) } else { x.bin(low, y) }
            }
            "rsq.clamp" if self.env.generation < 8 => {
                x.un(N::Valu(if ty == F64 { op::V_RSQ_CLAMP_F64 } else { op::V_RSQ_CLAMP_F32 }))
            }
            "rsq.clamp" => {
                let largest = x.like(ty.encode(f64::INFINITY) - 1);
                x.un(N::Rsq).bin(N::MinNum, largest).bin(N::MaxNum, largest.fneg())
            }
            "fdiv.fast" => {
                let y = call.arg(1)?;
                let scale = y.fabs().cmp(Cc::GT, 2f64.powi(96)).select(y.like_float(2f64.powi(-32)), 1.0);
                scale.fmul(x.fmul(y.fmul(scale).un(N::Rcp)))
            }
            "div.scale" => {
                let y = call.arg(1)?;
                let scaled = if call.flag(2)? { x } else { y }.tern(N::DivScale, y, x);
                return Ok(Some(smallvec![scaled, scaled.carry()]));
            }
            _ => return Ok(None),
        })
    }

    /// An operation that sees vectors and odd types as plain registers.
    pub(super) fn on_registers(&self, op: N, ty: Ty, args: &[V<'d>]) -> V<'d> {
        let args: Values = args.iter().map(|arg| arg.cast(register_type(arg.ty(), self.env.has16))).collect();
        self.dag.get(op, register_type(ty, self.env.has16), &args).cast(ty)
    }

    fn dot_product(&self, op: Op, call: &Call<'_, 'd>) -> Outcome<V<'d>> {
        let mut inst = Inst::build(Opcode::Isa(op), &[out(0)], &[arg(0), arg(1), arg(2)]);
        let accumulating = match call.name {
            "fdot2" => Some((op::V_DOT2ACC_F32_F16, Feature::Dot5Insts)),
            "sdot2" => Some((op::V_DOT2C_I32_I16, Feature::Dot4Insts)),
            "sdot4" => Some((op::V_DOT4C_I32_I8, Feature::Dot6Insts)),
            "sdot8" => Some((op::V_DOT8C_I32_I4, Feature::Dot3Insts)),
            _ => None,
        };
        let is_plain = |&(_, feature): &(Op, Feature)| {
            self.env.has(feature) && call.args[3].is(0) && call.args.iter().all(|arg| arg.op() != N::FNeg)
        };
        if let Some((op, _)) = accumulating.filter(is_plain) {
            let inst = Inst::build(op.into(), &[out(0)], &[arg(0), arg(1), arg(2).tied()]);
            return Ok(self.pure(inst, wavelens_mir::Class::V32, call.ty, call.first(3)?));
        }
        let is_mixed = call.name.starts_with("su");
        let (a, b, sum) = if is_mixed { (1, 3, 4) } else { (0, 1, 2) };
        inst.modifiers.op_sel_hi = 7;
        inst.modifiers.clamp = call.flag(sum + 1)?;
        if is_mixed {
            inst.modifiers.neg_lo = (call.imm(0)? | call.imm(2)? << 1) as u8;
        } else if matches!(call.name, "sdot4" | "sdot8") && self.env.generation >= 11 {
            inst.modifiers.neg_lo = 3;
        }
        Ok(self.pure(inst, wavelens_mir::Class::V32, call.ty, &[call.arg(a)?, call.arg(b)?, call.arg(sum)?]))
    }
}

/// The legal type with the bits of `ty`, which fills whole registers or half of one.
pub fn register_type(ty: Ty, has16: bool) -> Ty {
    if !ty.is_vector() && ty.bits <= 64 || ty.bits == 32 || ty.size() == 32 && ty.bits == 16 && has16 {
        ty
    } else {
        I32.times(ty.dwords())
    }
}
