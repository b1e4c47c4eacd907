//! Float operations that take more than one instruction: division, roots, rounding, minima.

use wavelens_isa::{Feature, op};
use wavelens_mir::{Class, Inst, OperandFlags, inst};
use wavelens_prepare::Denormals;

use super::convert::scaled;
use super::math;
use crate::dag::*;

/// The classes of `v_cmp_class` that a square root leaves as they are: zeros and positive infinity.
const OWN_ROOT: u32 = 0x260;

pub fn lower(v: V) -> Option<V> {
    let (op, ty, x, env) = (v.op(), v.ty(), v.arg(0), v.env());
    let y = v.arg(v.arity().min(2) - 1);
    if x.ty().element() == BF16 && !matches!(op, N::FNeg | N::FAbs | N::CopySign | N::FpExt | N::Valu(_) | N::Buffer(_))
    {
        return Some(as_singles(v));
    }
    Some(match op {
        N::FSub if ty == F64 || ty.is_vector() => x.fadd(y.fneg()),
        N::FDiv => approximate_quotient(v).unwrap_or_else(|| match ty {
            F16 => divide_halves(x, y),
            F32 => divide_singles(x, y),
            _ => divide_doubles(x, y),
        }),
        N::FRem => x.bin(N::FDiv, y).un(N::FTrunc).fneg().fma(y, x),
        N::Sqrt if ty == F32 && v.has(Flags::AFN) => x.un(N::HwSqrt),
        N::Sqrt if ty == F32 => single_root(x),
        N::Sqrt if ty == F64 => double_root(x),
        N::Round => {
            let whole = x.un(N::FTrunc);
            whole.fadd(x.fsub(whole).fabs().cmp(Cc::GE, 0.5).select(x.like_float(1.0), 0.0).bin(N::CopySign, x))
        }
        N::FTrunc | N::Ceil | N::Floor | N::RoundEven if ty == F64 && env.generation == 6 => round_double(op, x),
        N::MinNum | N::MaxNum | N::MinimumNum | N::MaximumNum if env.settings.ieee => {
            extremum(if matches!(op, N::MinNum | N::MinimumNum) { N::MinIeee } else { N::MaxIeee }, v)
        }
        N::Minimum | N::Maximum if env.generation < 12 && !(ty == F32 && env.has(Feature::Minimum3Maximum3F32)) => {
            let number = x.bin(if op == N::Minimum { N::MinIeee } else { N::MaxIeee }, y);
            let is_number = v.has(Flags::NNAN) || x.never_nan(0) && y.never_nan(0);
            let nan = v.dag.int(ty.element(), ty.quiet_nan());
            let lane = |at| x.lane(at).cmp(Cc::UNORDERED, y.lane(at)).select(nan, number.lane(at));
            if is_number { number } else { v.dag.build_with(ty.count(), lane) }
        }
        N::Ldexp if ty == F16 && y.ty() != I16 => scaled(x, y.sext(I32).smax(-32768i64 as u64).smin(32767).any(I16)),
        N::Ldexp if ty != F16 && y.ty() != I32 => {
            scaled(x, if y.ty() == I64 { y.smax(!0xffff).smin(0xffff) } else { y }.sext(I32))
        }
        N::Class if x.ty() == F16 && env.true16 && y.ty() == I32 => v.rebuilt(ty, &[x, y.any(I16)]),
        _ => return math::lower(v),
    })
}

fn as_singles(v: V) -> V {
    let args: Values = v.args().iter().map(|&arg| if arg.ty() == BF16 { arg.to(N::FpExt, F32) } else { arg }).collect();
    if v.ty() == BF16 { v.rebuilt(F32, &args).to(N::FpRound, BF16) } else { v.rebuilt(v.ty(), &args) }
}

/// The instructions pass a signalling NaN on, so it is made quiet first.
fn extremum(op: N, v: V) -> V {
    let quiet = |at| {
        Some(v.arg(at))
            .filter(|x| v.has(Flags::NNAN) || x.never_signalling(0))
            .unwrap_or_else(|| v.arg(at).un(N::Canonicalize))
    };
    quiet(0).bin(op, quiet(1))
}

fn approximate_quotient<'d>(v: V<'d>) -> Option<V<'d>> {
    let ((x, y), is_half) = (v.two(), v.ty() == F16);
    if v.ty() == F64 {
        let refine = |inverse: V<'d>| y.fneg().fma(inverse, 1.0).fma(inverse, inverse);
        let inverse = v.has(Flags::AFN).then(|| refine(refine(y.un(N::Rcp))))?;
        return Some(y.fneg().fma(x.fmul(inverse), x).fma(inverse, x.fmul(inverse)));
    }
    match () {
        _ if !v.has(Flags::AFN) && !is_half => None,
        _ if x.is_float(1.0) => Some(y.un(N::Rcp)),
        _ if x.is_float(-1.0) => Some(y.fneg().un(N::Rcp)),
        _ => (v.has(Flags::AFN) || v.has(Flags::ARCP)).then(|| x.fmul(y.un(N::Rcp))),
    }
}

fn divide_halves<'d>(x: V<'d>, y: V<'d>) -> V<'d> {
    let mad = if x.env().has(Feature::MadMacF32Insts) { N::Fmad } else { N::Fma };
    let (numerator, denominator) = (x.to(N::FpExt, F32), y.to(N::FpExt, F32));
    let (negated, inverse) = (denominator.fneg(), denominator.un(N::Rcp));
    let rough = numerator.fmul(inverse);
    let quotient = negated.tern(mad, rough, numerator).tern(mad, inverse, rough);
    let correction = negated.tern(mad, quotient, numerator).fmul(inverse).bits().and(0xff80_0000).cast(F32);
    correction.fadd(quotient).to(N::FpRound, F16).tern(N::DivFixup, y, x)
}

fn divide_singles<'d>(x: V<'d>, y: V<'d>) -> V<'d> {
    let (denominator, numerator) = (y.tern(N::DivScale, y, x), x.tern(N::DivScale, y, x));
    let rough = denominator.un(N::Rcp);
    let [error, inverse, quotient] = if x.env().keeps_denormals(F32) {
        let negated = denominator.fneg();
        let inverse = negated.fma(rough, 1.0).fma(rough, rough);
        let first = numerator.fmul(inverse);
        let quotient = negated.fma(first, numerator).fma(inverse, first);
        [negated.fma(quotient, numerator), inverse, quotient]
    } else {
        refine_with_denormals(denominator, numerator, rough)
    };
    x.dag.get(N::DivFmas, F32, &[error, inverse, quotient, numerator.carry()]).tern(N::DivFixup, y, x)
}

/// The Newton steps need denormals, so the mode is switched around them.
fn refine_with_denormals<'d>(denominator: V<'d>, numerator: V<'d>, rough: V<'d>) -> [V<'d>; 3] {
    const SINGLE_DENORMALS: i64 = 1 | 4 << 6 | 1 << 11;
    let (dag, env) = (rough.dag, rough.env());
    let bits = |(outputs, inputs)| i64::from(inputs != Denormals::Flush) | i64::from(outputs != Denormals::Flush) << 1;
    let set_mode = |single: i64| match env.generation >= 10 {
        true => inst!(op::S_DENORM_MODE, [], single | bits(env.settings.f64_denormals) << 2),
        false => inst!(op::S_SETREG_IMM32_B32, [], SINGLE_DENORMALS, single),
    };
    let fma = |result: usize, a: wavelens_mir::Operand, b, c: wavelens_mir::Operand| -> Inst {
        match env.has_op(op::V_FMAC_F32) && a.flags.is_empty() {
            true => inst!(op::V_FMAC_F32, [out(result)], a, b, c.tied()).e64(),
            false => inst!(op::V_FMA_F32, [out(result)], a, b, c),
        }
    };
    let negated = arg(0).with(OperandFlags::NEG);
    let insts = [
        set_mode(3),
        fma(3, negated, arg(2), arg(3)),
        fma(1, out(3), arg(2), arg(2)),
        inst!(op::V_MUL_F32, [out(4)], arg(1), out(1)).e64(),
        fma(5, negated, out(4), arg(1)),
        fma(2, out(5), out(1), out(4)),
        fma(0, negated, out(2), arg(1)),
        set_mode(bits(env.settings.f32_denormals)),
    ];
    let template = N::Template(dag.add_template(Template::new(insts, &[Class::V32; 6])));
    let error = dag.add(template, F32, &[denominator, numerator, rough, rough.like_float(1.0)], Effect::None, None);
    [error, error.result(1, F32), error.result(2, F32)]
}

fn divide_doubles<'d>(x: V<'d>, y: V<'d>) -> V<'d> {
    let denominator = y.tern(N::DivScale, y, x);
    let (negated, rough) = (denominator.fneg(), denominator.un(N::Rcp));
    let better = rough.fma(negated.fma(rough, 1.0), rough);
    let numerator = x.tern(N::DivScale, y, x);
    let inverse = better.fma(negated.fma(better, 1.0), better);
    let quotient = numerator.fmul(inverse);
    // The oldest chips give a wrong flag, so it is worked out from which operand was scaled.
    let was_scaled = match x.env().generation {
        6 => x.dword(1).cmp(Cc::EQ, numerator.dword(1)).xor(y.dword(1).cmp(Cc::EQ, denominator.dword(1))),
        _ => numerator.carry(),
    };
    x.dag.get(N::DivFmas, F64, &[negated.fma(quotient, numerator), inverse, quotient, was_scaled]).tern(
        N::DivFixup,
        y,
        x,
    )
}

fn or_own_root<'d>(x: V<'d>, root: V<'d>) -> V<'d> {
    x.dag.get(N::Class, I1, &[x, x.dag.i32(OWN_ROOT)]).select(x, root)
}

fn single_root(x: V) -> V {
    let is_tiny = x.cmp(Cc::LT, 2f64.powi(-96));
    let source = is_tiny.select(x.fmul(2f64.powi(32)), x);
    let root = if math::may_be_denormal(x) {
        let rough = source.un(N::HwSqrt);
        let [below, above] = [u64::MAX, 1].map(|step| rough.bits().plus(step).cast(F32));
        let lower = below.fneg().fma(rough, source).cmp(Cc::LE, 0.0).select(below, rough);
        above.fneg().fma(rough, source).cmp(Cc::GT, 0.0).select(above, lower)
    } else {
        let inverse = source.un(N::Rsq);
        let (root, half) = (source.fmul(inverse), inverse.fmul(0.5));
        let error = half.fneg().fma(root, 0.5);
        let (half, root) = (half.fma(error, half), root.fma(error, root));
        root.fneg().fma(root, source).fma(half, root)
    };
    or_own_root(source, is_tiny.select(root.fmul(2f64.powi(-16)), root))
}

fn double_root(x: V) -> V {
    let is_tiny = x.cmp(Cc::LT, 2f64.powi(-767));
    let source = scaled(x, is_tiny.select(x.dag.i32(256), 0));
    let inverse = source.un(N::Rsq);
    let (root, half) = (source.fmul(inverse), inverse.fmul(0.5));
    let error = half.fneg().fma(root, 0.5);
    let half = half.fma(error, half);
    let root = (0..2).fold(root.fma(error, root), |root, _| root.fneg().fma(root, source).fma(half, root));
    or_own_root(source, scaled(root, is_tiny.select(x.dag.i32(-128i32 as u32), 0)))
}

/// GFX6 cannot round doubles.
fn round_double(op: N, x: V) -> V {
    match op {
        N::FTrunc => {
            let (high, bits) = (x.dword(1), x.bits());
            let exponent = high.tern(N::BfeU, 20, 11).minus(1023);
            let whole = bits.and(bits.like(low_bits(52)).sra(exponent).not());
            let small = exponent.cmp(Cc::LT, 0).select(high.like(0).pair(high.and(1 << 31)), whole);
            exponent.cmp(Cc::GT, 51).select(bits, small).cast(F64)
        }
        N::RoundEven => {
            let offset = x.like_float(2f64.powi(52)).bin(N::CopySign, x);
            x.fabs().cmp(Cc::GT, 2f64.powi(52) - 0.5).select(x, x.fadd(offset).fsub(offset))
        }
        N::Floor => {
            let fraction = x.un(N::Fract).bin(N::MinIeee, 0x3fef_ffff_ffff_ffff);
            x.fsub(x.dag.get(N::Class, I1, &[x, x.dag.i32(3)]).select(x, fraction))
        }
        _ => {
            let whole = x.un(N::FTrunc);
            whole.fadd(x.cmp(Cc::GT, 0.0).and(x.cmp(Cc::NE, whole)).select(x.like_float(1.0), 0.0))
        }
    }
}
