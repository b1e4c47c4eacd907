//! Floating-point arithmetic and conversions.

use wavelens_isa::{Feature, Op, op};
use wavelens_mir::{Inst, Operand, Sub, inst};

use super::integer::{as_median, as_min_max};
use super::modifiers::{has_modifiers, modified};
use super::*;

/// Stands where a width has no instruction.
const NONE: Op = op::V_ILLEGAL;

pub fn by_width(ty: Ty, ops: [Op; 3]) -> Op {
    ops[ty.width().clamp(16, 64).ilog2() as usize - 4]
}

/// The vector instructions for half, float and double, and the scalar ones for half and float.
fn operations(op: N) -> Option<([Op; 3], [Op; 2])> {
    use op::*;
    let vector = |ops| (ops, [NONE; 2]);
    Some(match op {
        N::FAdd => ([V_ADD_F16, V_ADD_F32, V_ADD_F64], [S_ADD_F16, S_ADD_F32]),
        N::FSub => ([V_SUB_F16, V_SUB_F32, NONE], [S_SUB_F16, S_SUB_F32]),
        N::FMul => ([V_MUL_F16, V_MUL_F32, V_MUL_F64], [S_MUL_F16, S_MUL_F32]),
        N::MinNum | N::MinIeee | N::MinimumNum => ([V_MIN_F16, V_MIN_F32, V_MIN_F64], [S_MIN_F16, S_MIN_F32]),
        N::MaxNum | N::MaxIeee | N::MaximumNum => ([V_MAX_F16, V_MAX_F32, V_MAX_F64], [S_MAX_F16, S_MAX_F32]),
        N::Minimum => ([V_MINIMUM_F16, V_MINIMUM_F32, V_MINIMUM_F64], [S_MINIMUM_F16, S_MINIMUM_F32]),
        N::Maximum => ([V_MAXIMUM_F16, V_MAXIMUM_F32, V_MAXIMUM_F64], [S_MAXIMUM_F16, S_MAXIMUM_F32]),
        N::Floor => ([V_FLOOR_F16, V_FLOOR_F32, V_FLOOR_F64], [S_FLOOR_F16, S_FLOOR_F32]),
        N::Ceil => ([V_CEIL_F16, V_CEIL_F32, V_CEIL_F64], [S_CEIL_F16, S_CEIL_F32]),
        N::FTrunc => ([V_TRUNC_F16, V_TRUNC_F32, V_TRUNC_F64], [S_TRUNC_F16, S_TRUNC_F32]),
        N::RoundEven => ([V_RNDNE_F16, V_RNDNE_F32, V_RNDNE_F64], [S_RNDNE_F16, S_RNDNE_F32]),
        N::Rcp => ([V_RCP_F16, V_RCP_F32, V_RCP_F64], [V_S_RCP_F16, V_S_RCP_F32]),
        N::Rsq => ([V_RSQ_F16, V_RSQ_F32, V_RSQ_F64], [V_S_RSQ_F16, V_S_RSQ_F32]),
        N::HwSqrt | N::Sqrt => ([V_SQRT_F16, V_SQRT_F32, V_SQRT_F64], [V_S_SQRT_F16, V_S_SQRT_F32]),
        N::HwExp | N::Exp2 => ([V_EXP_F16, V_EXP_F32, NONE], [V_S_EXP_F16, V_S_EXP_F32]),
        N::HwLog | N::Log2 => ([V_LOG_F16, V_LOG_F32, NONE], [V_S_LOG_F16, V_S_LOG_F32]),
        N::HwSin => vector([V_SIN_F16, V_SIN_F32, NONE]),
        N::HwCos => vector([V_COS_F16, V_COS_F32, NONE]),
        N::Fract => vector([V_FRACT_F16, V_FRACT_F32, V_FRACT_F64]),
        N::Ldexp => vector([V_LDEXP_F16, V_LDEXP_F32, V_LDEXP_F64]),
        N::FrexpMant => vector([V_FREXP_MANT_F16, V_FREXP_MANT_F32, V_FREXP_MANT_F64]),
        N::FrexpExp => vector([V_FREXP_EXP_I16_F16, V_FREXP_EXP_I32_F32, V_FREXP_EXP_I32_F64]),
        N::MinLegacy => vector([NONE, V_MIN_LEGACY_F32, NONE]),
        N::MaxLegacy => vector([NONE, V_MAX_LEGACY_F32, NONE]),
        N::DivFixup => vector([V_DIV_FIXUP_F16, V_DIV_FIXUP_F32, V_DIV_FIXUP_F64]),
        N::Three(Three::FMin) => vector([V_MIN3_F16, V_MIN3_F32, NONE]),
        N::Three(Three::FMax) => vector([V_MAX3_F16, V_MAX3_F32, NONE]),
        N::Three(Three::FMed) => vector([V_MED3_F16, V_MED3_F32, NONE]),
        N::Three(Three::Minimum) => vector([V_MINIMUM3_F16, V_MINIMUM3_F32, NONE]),
        N::Three(Three::Maximum) => vector([V_MAXIMUM3_F16, V_MAXIMUM3_F32, NONE]),
        N::PackRtz => ([NONE, V_CVT_PK_RTZ_F16_F32, NONE], [NONE, S_CVT_PK_RTZ_F16_F32]),
        _ => return None,
    })
}

/// The vector and the scalar instruction.
fn conversion(op: N, from: Ty, to: Ty) -> Option<(Op, Op)> {
    use op::*;
    Some(match (op, from.bits, to.bits) {
        (N::FpExt, 16, 32) => (V_CVT_F32_F16, S_CVT_F32_F16),
        (N::FpExt, 32, 64) => (V_CVT_F64_F32, NONE),
        (N::FpRound, 32, 16) => (V_CVT_F16_F32, S_CVT_F16_F32),
        (N::FpRound, 64, 32) => (V_CVT_F32_F64, NONE),
        (N::FpToS, 16, 16) => (V_CVT_I16_F16, NONE),
        (N::FpToU, 16, 16) => (V_CVT_U16_F16, NONE),
        (N::FpToS, 32, 32) => (V_CVT_I32_F32, S_CVT_I32_F32),
        (N::FpToU, 32, 32) => (V_CVT_U32_F32, S_CVT_U32_F32),
        (N::FpToS, 64, 32) => (V_CVT_I32_F64, NONE),
        (N::FpToU, 64, 32) => (V_CVT_U32_F64, NONE),
        (N::SToFp, 16, 16) => (V_CVT_F16_I16, NONE),
        (N::UToFp, 16, 16) => (V_CVT_F16_U16, NONE),
        (N::SToFp, 32, 32) => (V_CVT_F32_I32, S_CVT_F32_I32),
        (N::UToFp, 32, 32) => (V_CVT_F32_U32, S_CVT_F32_U32),
        (N::SToFp, 32, 64) => (V_CVT_F64_I32, NONE),
        (N::UToFp, 32, 64) => (V_CVT_F64_U32, NONE),
        (N::ByteToFloat(byte), ..) => {
            ([V_CVT_F32_UBYTE0, V_CVT_F32_UBYTE1, V_CVT_F32_UBYTE2, V_CVT_F32_UBYTE3][usize::from(byte)], NONE)
        }
        _ => return None,
    })
}

impl<'d> Selector<'d> {
    fn offers(&self, op: Op) -> bool {
        op != NONE && self.env.has_op(op)
    }

    /// The scalar instruction for a uniform value if the target has it, else the vector one.
    fn on_either_unit(&self, v: V<'d>, vector: Op, scalar: Op) -> Option<Operand> {
        match !v.divergent() && self.offers(scalar) {
            true if scalar.is(OpClass::SALU) => Some(self.plain(scalar, &v.args())),
            true => Some(self.with_modifiers(scalar, &v.args())),
            false => self.offers(vector).then(|| self.with_modifiers(vector, &v.args())),
        }
    }

    pub(super) fn float(&self, v: V<'d>) -> Option<Operand> {
        let (ty, x) = (v.ty(), v.arg(0));
        let maximum = by_width(ty, [op::V_MAX_F16, op::V_MAX_F32, op::V_MAX_F64]);
        match v.op() {
            N::FNeg | N::FAbs => Some(self.sign_operation(v)),
            N::CopySign => Some(self.copy_sign(v)),
            N::Fma | N::Fmad => self.multiply_add(v),
            N::Clamp => {
                Some(self.clamped_mix(x).unwrap_or_else(|| self.put(clamped(self.absorbing(maximum, &[x, x])))))
            }
            N::Canonicalize if self.env.generation >= 9 || ty.bits != 32 && self.env.keeps_denormals(ty) => {
                Some(self.with_modifiers(maximum, &[x, x]))
            }
            N::Canonicalize => {
                let multiply = by_width(ty, [op::V_MUL_F16, op::V_MUL_F32, op::V_MUL_F64]);
                Some(match x.as1(N::FNeg) {
                    Some(inner) => valu!(self, multiply, ty.signed(ty.encode(-1.0)), modified(inner)),
                    None => valu!(self, multiply, ty.encode(1.0) as i64, modified(x)),
                })
            }
            N::DivScale => {
                let mut inst = inst!(by_width(ty, [NONE, op::V_DIV_SCALE_F32, op::V_DIV_SCALE_F64]), []).e64();
                let negated =
                    |arg: V| arg.as1(N::FNeg).map_or(arg.into(), |inner| Operand::from(inner).with(OperandFlags::NEG));
                inst.uses.extend(v.args().into_iter().map(negated));
                let [scaled, flag] = self.put_all(inst);
                self.bind_result(v, 1, flag);
                Some(scaled)
            }
            N::DivFmas => {
                let op = by_width(ty, [NONE, op::V_DIV_FMAS_F32, op::V_DIV_FMAS_F64]);
                let inst = self.with_defs(self.absorbing(op, &v.args()[..3]));
                let result = inst.defs[0];
                self.push(Unit::default(), [Inst::copy(self.env.vcc(), v.arg(3)), inst]);
                Some(result)
            }
            N::FMul
                if ty == F64
                    && let Some(exponent) = distant_power(v.arg(1)) =>
            {
                let mut source = modified(x);
                source.flags ^= if v.arg(1).float_k()? < 0.0 { OperandFlags::NEG } else { OperandFlags::empty() };
                Some(valu!(self, op::V_LDEXP_F64, source, self.scalar_constant(exponent)))
            }
            N::Pow => {
                let product = valu!(self, op::V_MUL_DX9_ZERO_F32, v.arg(1), valu!(self, op::V_LOG_F32, x));
                Some(valu!(self, op::V_EXP_F32, product))
            }

            N::FpRound if ty.kind == Kind::Brain => Some(self.with_modifiers(op::V_CVT_PK_BF16_F32, &[x, x])),
            N::FpRound
                if ty == F16
                    && let Some(mix) = self.rounded_mix(x, false, None) =>
            {
                Some(self.low_half(self.put(mix)))
            }
            N::FpExt
                if !v.divergent()
                    && self.env.salu_float
                    && let Some(whole) = x.as_high_half() =>
            {
                Some(salu!(self, op::S_CVT_HI_F32_F16, whole))
            }
            N::FpToS
                if ty == I32
                    && x.ty() == F32
                    && self.env.no_nans
                    && let Some(floored) = x.as1(N::Floor) =>
            {
                Some(self.with_modifiers(op::V_CVT_FLOOR_I32_F32, &[floored]))
            }
            N::Minimum | N::Maximum if self.env.generation < 12 => {
                let op = if v.op() == N::Minimum { op::V_MINIMUM3_F32 } else { op::V_MAXIMUM3_F32 };
                Some(self.with_modifiers(op, &[x, v.arg(1), v.arg(1)]))
            }
            op if op.opposite().is_some()
                && !ty.is_int()
                && let Some(fused) = self.fused_float_extremum(v) =>
            {
                Some(fused)
            }
            op => match operations(op) {
                Some((vector, [half, single])) => {
                    self.on_either_unit(v, by_width(x.ty(), vector), by_width(x.ty(), [half, single, NONE]))
                }
                None => conversion(op, x.ty(), ty).and_then(|(vector, scalar)| self.on_either_unit(v, vector, scalar)),
            },
        }
    }

    fn fused_float_extremum(&self, v: V<'d>) -> Option<Operand> {
        let median = by_width(v.ty(), [op::V_MED3_F16, op::V_MED3_F32, NONE]);
        let is_number = !matches!(v.op(), N::Minimum | N::Maximum | N::MinLegacy | N::MaxLegacy);
        if let Some(args) =
            as_median(v).filter(|args| is_number && self.offers(median) && args.iter().all(|arg| arg.never_nan(0)))
        {
            return Some(self.with_modifiers(median, &args));
        }
        let [half, single] = match v.op() {
            N::MinNum | N::MinIeee | N::MinimumNum => [op::V_MAXMIN_F16, op::V_MAXMIN_F32],
            N::MaxNum | N::MaxIeee | N::MaximumNum => [op::V_MINMAX_F16, op::V_MINMAX_F32],
            N::Minimum => [op::V_MAXIMUMMINIMUM_F16, op::V_MAXIMUMMINIMUM_F32],
            N::Maximum => [op::V_MINIMUMMAXIMUM_F16, op::V_MINIMUMMAXIMUM_F32],
            _ => return None,
        };
        let op = by_width(v.ty(), [half, single, NONE]);
        as_min_max(v)
            .filter(|_| self.offers(op) && (v.divergent() || !self.env.salu_float))
            .map(|args| self.with_modifiers(op, &args))
    }

    fn multiply_add(&self, v: V<'d>) -> Option<Operand> {
        let (ty, args) = (v.ty(), v.args());
        if ty == F32
            && let Some(mix) =
                self.mix_operation(v, 0).and_then(|op| self.mixed(op, [Ok(args[0]), Ok(args[1]), Ok(args[2])], false))
        {
            return Some(self.put(mix));
        }
        let (free, tied) = match v.op() {
            N::Fma => ([op::V_FMA_F16, op::V_FMA_F32, op::V_FMA_F64], [op::V_FMAC_F16, op::V_FMAC_F32, op::V_FMAC_F64]),
            _ if self.env.has_op(op::V_MAD_LEGACY_F16) => {
                ([op::V_MAD_LEGACY_F16, op::V_MAD_F32, NONE], [op::V_MAC_F16, op::V_MAC_F32, NONE])
            }
            _ => ([op::V_MAD_F16, op::V_MAD_F32, NONE], [op::V_MAC_F16, op::V_MAC_F32, NONE]),
        };
        let (free, tied, scalar) =
            (by_width(ty, free), by_width(ty, tied), by_width(ty, [op::S_FMAC_F16, op::S_FMAC_F32, NONE]));
        let accumulate = |op| inst!(op, [], args[0], args[1], Operand::from(args[2]).tied());
        let is_plain = !args.iter().any(|&arg| has_modifiers(arg));
        if v.op() == N::Fma && !v.divergent() && self.offers(scalar) {
            Some(self.put(accumulate(scalar)))
        } else if is_plain && self.offers(tied) {
            Some(self.put(accumulate(tied).e64()))
        } else {
            self.offers(free).then(|| self.with_modifiers(free, &args))
        }
    }

    /// The mixed-precision form of a multiply-add that writes a float, the low half or the high half.
    fn mix_operation(&self, v: V, form: usize) -> Option<Op> {
        match v.op() {
            N::Fmad if self.env.has(Feature::MadMixInsts) => {
                Some([op::V_MAD_MIX_F32, op::V_MAD_MIXLO_F16, op::V_MAD_MIXHI_F16][form])
            }
            N::FMul if self.env.has(Feature::MadMixInsts) && self.env.flushes(F32) => {
                Some([NONE, op::V_MAD_MIXLO_F16, op::V_MAD_MIXHI_F16][form])
            }
            N::Fma | N::FMul if self.env.has(Feature::FmaMixInsts) => {
                Some([op::V_FMA_MIX_F32, op::V_FMA_MIXLO_F16, op::V_FMA_MIXHI_F16][form])
            }
            _ => None,
        }
    }

    /// An instruction that computes the float `x` and rounds it into one half of `rest`.
    pub(super) fn rounded_mix(&self, x: V<'d>, is_high: bool, rest: Option<Operand>) -> Option<Inst> {
        let op = self.mix_operation(x, 1 + usize::from(is_high)).filter(|_| x.ty() == F32)?;
        let addend = if x.op() == N::FMul { Err(-1) } else { Ok(x.arg(2)) };
        let mut inst = self.mixed(op, [Ok(x.arg(0)), Ok(x.arg(1)), addend], true)?;
        inst.uses.push(rest.unwrap_or_else(|| self.undefined(Class::V32)).tied());
        Some(inst)
    }

    fn clamped_mix(&self, x: V<'d>) -> Option<Operand> {
        let mix = self.rounded_mix(x.as1(N::FpRound).filter(|_| x.ty() == F16)?, false, None)?;
        Some(self.low_half(self.put(clamped(mix))))
    }

    pub(super) fn low_half(&self, whole: Operand) -> Operand {
        if self.env.true16 { self.part(whole, Sub::LO16, Class::V16) } else { whole }
    }

    /// Negation and absolute value, done on the bits.
    pub(super) fn sign_operation(&self, v: V<'d>) -> Operand {
        let ty = v.ty();
        let sign = if ty.size() == 32 && ty.is_vector() {
            0x8000_8000
        } else {
            ty.sign_bit() >> ty.width().saturating_sub(32)
        };
        let (x, kind, mask) = match v.arg(0).as1(N::FAbs) {
            Some(inner) if v.op() == N::FNeg => (inner, 1, sign),
            _ if v.op() == N::FNeg => (v.arg(0), 2, sign),
            _ => (v.arg(0), 0, !sign & low_bits(ty.size())),
        };
        if ty.size() == 16 && self.env.true16 && v.divergent() {
            return valu!(self, [op::V_AND_B16, op::V_OR_B16, op::V_XOR_B16][kind], mask as i16 as i64, x);
        }
        let apply = |word: Operand| match v.divergent() {
            true => {
                valu!(self, [op::V_AND_B32, op::V_OR_B32, op::V_XOR_B32][kind], self.scalar_constant(mask as i64), word)
            }
            false => {
                salu!(self, [op::S_AND_B32, op::S_OR_B32, op::S_XOR_B32][kind], word, self.scalar_constant(mask as i64))
            }
        };
        if ty.size() == 64 {
            self.pair(v.divergent(), self.half_of(x, 0), apply(self.half_of(x, 1)))
        } else {
            apply(x.into())
        }
    }

    pub(super) fn copy_sign(&self, v: V<'d>) -> Operand {
        let (magnitude, sign) = v.two();
        let top = |x: V<'d>| if x.ty().size() == 64 { self.half_of(x, 1) } else { self.widened(x, I32) };
        let aligned = match (magnitude.ty().bits == 16, sign.ty().bits == 16) {
            (true, false) => valu!(self, op::V_LSHRREV_B32, 16, top(sign)),
            (false, true) => valu!(self, op::V_LSHLREV_B32, 16, top(sign)),
            _ => top(sign),
        };
        let mask = if v.ty().is_vector() {
            0x7fff_7fff
        } else if v.ty().bits == 16 {
            0x7fff
        } else {
            0x7fff_ffff
        };
        let merged = valu!(self, op::V_BFI_B32, self.scalar_constant(mask), top(magnitude), aligned);
        match v.ty().size() {
            64 => self.pair(true, self.half_of(magnitude, 0), merged),
            16 => self.low_half(merged),
            _ => merged,
        }
    }
}

/// The exponent of a power of two that is no inline constant.
fn distant_power(v: V) -> Option<i64> {
    let bits = v.float_k().filter(|k| k.is_normal() && k.to_bits() << 12 == 0)?.to_bits();
    Some((bits >> 52 & 0x7ff) as i64 - 1023).filter(|exponent| !(-1..=2).contains(exponent))
}

pub fn clamped(inst: Inst) -> Inst {
    inst.modified(|modifiers| modifiers.clamp = true)
}
