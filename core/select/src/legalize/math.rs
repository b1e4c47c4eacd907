//! Exponentials, logarithms and sines, on top of the base-two instructions, which ignore denormals.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2, TAU};

use wavelens_isa::Feature;
use wavelens_prepare::Denormals;

use super::convert::scaled;
use crate::dag::*;

/// A float from the 24 digits after its leading one, and its exponent.
fn hex(fraction: u32, exponent: i32) -> f64 {
    (1.0 + f64::from(fraction) / f64::from(1 << 24)) * 2f64.powi(exponent)
}

pub fn may_be_denormal(x: V) -> bool {
    let is_normal = x.op() == N::FrexpMant
        || x.as1(N::FpExt).is_some_and(|half| half.ty() == F16)
        || x.op() == N::Valu(wavelens_isa::op::V_CVT_F32_F16);
    x.ty() == F32 && !is_normal && x.env().settings.f32_denormals.1 != Denormals::Flush
}

pub fn lower(v: V) -> Option<V> {
    let (op, ty, x) = (v.op(), v.ty(), v.arg(0));
    let is_rough = v.has(Flags::AFN);
    Some(match op {
        _ if ty != F16 && ty != F32 => return None,
        N::Sin | N::Cos => {
            let turns = x.fmul(1.0 / TAU);
            let turns = if v.env().has(Feature::TrigReducedRange) { turns.un(N::Fract) } else { turns };
            turns.un(if op == N::Sin { N::HwSin } else { N::HwCos })
        }
        N::Pow if ty == F16 => x.to(N::FpExt, F32).bin(op, v.arg(1).to(N::FpExt, F32)).to(N::FpRound, ty),
        N::Log2 => match raised_input(x) {
            (input, Some(was_raised)) => input.un(N::HwLog).fsub(was_raised.select(x.like_float(32.0), 0.0)),
            _ => x.un(N::HwLog),
        },
        N::Log | N::Log10 if is_rough || ty == F16 => rough_logarithm(x, if op == N::Log { LN_2 } else { LOG10_2 }),
        N::Log | N::Log10 => logarithm(v),
        N::Exp2 if may_be_denormal(x) => {
            let is_tiny = x.cmp(Cc::LT, -126.0);
            let power = x.fadd(is_tiny.select(x.like_float(64.0), 0.0)).un(N::HwExp);
            power.fmul(is_tiny.select(x.like_float(2f64.powi(-64)), 1.0))
        }
        N::Exp2 => x.un(N::HwExp),
        N::Exp | N::Exp10 if is_rough => rough_power(x, op == N::Exp10),
        N::Exp | N::Exp10 if ty == F16 => x
            .to(N::FpExt, F32)
            .fmul(if op == N::Exp { LOG2_E } else { std::f64::consts::LOG2_10 })
            .un(N::HwExp)
            .to(N::FpRound, ty),
        N::Exp | N::Exp10 => power(v),
        _ => return None,
    })
}

/// A denormal is multiplied by 2^32; the flag says whether it was.
fn raised_input(x: V) -> (V, Option<V>) {
    let is_tiny = may_be_denormal(x).then(|| x.cmp(Cc::LT, f64::from(f32::MIN_POSITIVE)));
    (is_tiny.map_or(x, |is_tiny| x.fmul(is_tiny.select(x.like_float(2f64.powi(32)), 1.0))), is_tiny)
}

fn rough_logarithm(x: V, factor: f64) -> V {
    let (input, Some(was_raised)) = raised_input(x) else { return x.un(N::HwLog).fmul(factor) };
    let (log, offset) = (input.un(N::HwLog), was_raised.select(x.like_float(-32.0 * factor), 0.0));
    if x.env().has(Feature::FastFmaf) { log.fma(factor, offset) } else { log.fmul(factor).fadd(offset) }
}

/// The upper twelve bits of a float's digits, and the rest.
fn split_digits(x: V) -> (V, V) {
    let head = x.bits().and(0xffff_f000).cast(F32);
    (head, x.fsub(head))
}

fn without_contraction<T>(v: V, make: impl FnOnce() -> T) -> T {
    let flags = v.dag.flags.replace(v.dag.flags.get() - Flags::CONTRACT);
    let made = make();
    v.dag.flags.set(flags);
    made
}

fn logarithm(v: V) -> V {
    let (is_natural, (input, was_raised)) = (v.op() == N::Log, raised_input(v.arg(0)));
    let log = input.un(N::HwLog);
    let mut result = without_contraction(v, || {
        if v.env().has(Feature::FastFmaf) {
            let (factor, rest) = if is_natural {
                (hex(0x62_e42e, -1), hex(0xef_a39e, -25))
            } else {
                (hex(0x34_4134, -2), hex(0x09_f79e, -26))
            };
            let product = log.fmul(factor);
            product.fadd(log.fma(rest, log.fma(factor, product.fneg())))
        } else {
            let (factor, rest) = if is_natural {
                (hex(0x62_e000, -1), hex(0x0b_fbe8, -15))
            } else {
                (hex(0x34_4000, -2), hex(0x35_09f6, -18))
            };
            let (head, tail) = split_digits(log);
            head.fmul(factor).fadd(tail.fmul(factor).fadd(head.fmul(rest).fadd(tail.fmul(rest))))
        }
    });
    if !v.has(Flags::NNAN | Flags::NINF) {
        result = log.fabs().cmp(Cc::LT, f64::INFINITY).select(result, log);
    }
    let offset = 32.0 * if is_natural { LN_2 } else { LOG10_2 };
    was_raised.map_or(result, |was_raised| result.fsub(was_raised.select(v.like_float(offset), 0.0)))
}

fn rough_power<'d>(x: V<'d>, is_decimal: bool) -> V<'d> {
    let raise = |x: V<'d>| match is_decimal {
        true => x.fmul(hex(0xa9_2000, 1)).un(N::HwExp).fmul(x.fmul(hex(0x4f_0978, -11)).un(N::HwExp)),
        false => x.fmul(LOG2_E).un(N::HwExp),
    };
    if !may_be_denormal(x) {
        return raise(x);
    }
    let (limit, offset, back) = if is_decimal {
        (-hex(0x2f_7030, 5), 32.0, hex(0x9f_623e, -107))
    } else {
        (-hex(0x5d_58a0, 6), 64.0, hex(0x96_9d48, -93))
    };
    let is_tiny = x.cmp(Cc::LT, limit);
    let power = raise(is_tiny.select(x.fadd(offset), x));
    is_tiny.select(power.fmul(back), power)
}

fn power(v: V) -> V {
    let (x, is_natural) = (v.arg(0), v.op() == N::Exp);
    let (high, low) = if v.env().has(Feature::FastFmaf) {
        let (factor, rest) =
            if is_natural { (LOG2_E, hex(0x4a_e0be, -26)) } else { (hex(0xa9_34f0, 1), hex(0x2f_346e, -24)) };
        (x.fmul(factor), x.fma(rest, x.fma(factor, x.fmul(factor).fneg())))
    } else {
        let (factor, rest) = if is_natural {
            (hex(0x71_4000, 0), hex(0x47_652a, -12))
        } else {
            (hex(0xa9_2000, 1), hex(0x4f_0978, -11))
        };
        let (head, tail) = split_digits(x);
        (head.fmul(factor), head.fmul(rest).fadd(tail.fmul(factor).fadd(tail.fmul(rest))))
    };
    let whole = high.un(N::RoundEven);
    let fraction = without_contraction(v, || high.fsub(whole)).fadd(low);
    let (least, most) =
        if is_natural { (-hex(0x9d_1da0, 6), hex(0x62_e430, 6)) } else { (-hex(0x66_d3e8, 5), hex(0x34_4136, 5)) };
    let result = x.cmp(Cc::LT, least).select(x.like(0), scaled(fraction.un(N::HwExp), whole.to(N::FpToS, I32)));
    if v.has(Flags::NINF) { result } else { x.cmp(Cc::GT, most).select(x.like_float(f64::INFINITY), result) }
}
