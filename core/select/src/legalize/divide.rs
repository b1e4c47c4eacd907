//! Integer division by a variable: a float reciprocal, refined by Newton steps and corrected twice.

use wavelens_isa::Feature;

use crate::dag::*;

pub fn lower(v: V) -> V {
    let (op, ty, (a, b)) = (v.op(), v.ty(), v.two());
    let is_signed = matches!(op, N::SDiv | N::SRem);
    let is_short = |x: V| if is_signed { x.significant_bits() < 32 } else { x.active_bits() <= 32 };
    if ty.bits < 32 || ty == I64 && is_short(a) && is_short(b) {
        let extension = if is_signed { N::Sext } else { N::Zext };
        return a.resize(extension, I32).bin(op, b.resize(extension, I32)).resize(extension, ty);
    }
    if is_signed {
        let (a_sign, b_sign) = (a.sign(), b.sign());
        let (unsigned, sign) = if op == N::SDiv { (N::UDiv, a_sign.xor(b_sign)) } else { (N::URem, a_sign) };
        return a.plus(a_sign).xor(a_sign).bin(unsigned, b.plus(b_sign).xor(b_sign)).xor(sign).minus(sign);
    }
    let (quotient, remainder) = if ty == I64 { divide_64(a, b) } else { divide_32(a, b) };
    if op == N::UDiv { quotient } else { remainder }
}

fn divide_32<'d>(a: V<'d>, b: V<'d>) -> (V<'d>, V<'d>) {
    let rough = b.to(N::UToFp, F32).un(N::Rcp).fmul(4_294_966_784.0).to(N::FpToU, I32);
    let inverse = rough.plus(rough.bin(N::MulHiU, b.neg().times(rough)));
    let quotient = a.bin(N::MulHiU, inverse);
    (0..2).fold((quotient, a.minus(quotient.times(b))), |(quotient, remainder), _| {
        let is_short = remainder.cmp(Cc::UGE, b);
        (is_short.select(quotient.plus(1), quotient), is_short.select(remainder.minus(b), remainder))
    })
}

fn divide_64<'d>(a: V<'d>, b: V<'d>) -> (V<'d>, V<'d>) {
    let (dag, (b_low, b_high)) = (a.dag, b.halves());
    let (mad, zero, dword) =
        (if a.env().has(Feature::MadMacF32Insts) { N::Fmad } else { N::Fma }, dag.i32(0), 2f64.powi(32));
    let divisor = b_high.to(N::UToFp, F32).tern(mad, dword, b_low.to(N::UToFp, F32));
    let scaled = divisor.un(N::Rcp).fmul(f64::from(f32::from_bits(0x5f7f_fffc)));
    let upper = scaled.fmul(1.0 / dword).un(N::FTrunc);
    let mut inverse = (upper.tern(mad, -dword, scaled).to(N::FpToU, I32), upper.to(N::FpToU, I32));
    for _ in 0..2 {
        let whole = inverse.0.pair(inverse.1);
        let (low, high) = whole.bin(N::MulHiU, b.neg().times(whole)).halves();
        let low = inverse.0.bin(N::UAddO, low);
        inverse = (low, dag.get(N::AddCarry, I32, &[inverse.1, high, low.carry()]));
    }
    let quotient = a.bin(N::MulHiU, inverse.0.pair(inverse.1));
    let ((a_low, a_high), (taken_low, taken_high)) = (a.halves(), b.times(quotient).halves());
    let borrowing = |x, y, before: V<'d>| dag.get(N::SubCarry, I32, &[x, y, before.carry()]);
    let is_too_large = |low: V<'d>, high: V<'d>| {
        let at_least = |x: V<'d>, y| x.cmp(Cc::UGE, y).select(dag.i32(u32::MAX), zero);
        let (by_high, by_low) = (at_least(high, b_high), at_least(low, b_low));
        high.cmp(Cc::EQ, b_high).select(by_low, by_high).cmp(Cc::NE, 0)
    };
    let low1 = a_low.bin(N::USubO, taken_low);
    let high1 = borrowing(a_high, taken_high, low1);
    let low2 = low1.bin(N::USubO, b_low);
    let middle2 = borrowing(a_high.minus(taken_high), b_high, low1);
    let high2 = borrowing(middle2, zero, low2);
    let low3 = low2.bin(N::USubO, b_low);
    let high3 = borrowing(borrowing(middle2, b_high, low2), zero, low3);
    let (once, twice) = (is_too_large(low1, high1), is_too_large(low2, high2));
    let quotient = once.select(twice.select(quotient.plus(1).plus(1), quotient.plus(1)), quotient);
    (quotient, once.select(twice.select(low3.pair(high3), low2.pair(high2)), low1.pair(high1)))
}
