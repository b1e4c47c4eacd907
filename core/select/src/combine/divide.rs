//! Division by a constant, as a multiplication by its scaled reciprocal.

use super::*;

pub fn simplify(v: V) -> Option<V> {
    let (op, (a, b), ty) = (v.op(), v.two(), v.ty());
    let (quotient, is_remainder) =
        (if matches!(op, N::UDiv | N::URem) { N::UDiv } else { N::SDiv }, matches!(op, N::URem | N::SRem));
    if ty.bits > 64 {
        return None;
    }
    if quotient == N::SDiv && a.non_negative() && b.non_negative() {
        return Some(a.bin(if is_remainder { N::URem } else { N::UDiv }, b));
    }
    if let Some((power, by)) =
        b.as2(N::Shl).filter(|(power, _)| quotient == N::UDiv && power.splat().is_some_and(u64::is_power_of_two))
    {
        return Some(if is_remainder {
            a.and(b.plus(u64::MAX))
        } else {
            a.srl(by.plus(u64::from(power.splat()?.ilog2())))
        });
    }
    let k = b.splat().filter(|&k| k != 0)?;
    if op == N::URem && k.is_power_of_two() {
        return Some(a.and(k - 1));
    }
    if v.has(Flags::EXACT) && !is_remainder && !(quotient == N::SDiv && ty.signed(k).unsigned_abs().is_power_of_two()) {
        let (zeros, shift) = (k.trailing_zeros(), if quotient == N::SDiv { N::Sra } else { N::Srl });
        let odd = if quotient == N::SDiv { (ty.signed(k) >> zeros) as u64 } else { k >> zeros };
        return Some(a.bin(shift, u64::from(zeros)).times(inverse(odd)));
    }
    let divided = if quotient == N::UDiv { unsigned(a, k) } else { signed(a, ty.signed(k), v.has(Flags::EXACT)) };
    Some(if is_remainder { a.minus(divided.times(b)) } else { divided })
}

/// The number that gives one when multiplied by an odd one, modulo any power of two. Each step doubles the right bits.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}

/// Whether a remainder is zero. Multiplying by the inverse maps the multiples of a number to the smallest values.
pub fn is_multiple(remainder: V, cc: Cc) -> Option<V> {
    let (ty, is_signed) = (remainder.ty(), remainder.op() == N::SRem);
    let k = remainder.arg(1).k().map(|k| if is_signed { ty.signed(k).unsigned_abs() } else { k });
    let k = k.filter(|&k| k > 2 && !k.is_power_of_two() && remainder.single())?;
    let zeros = k.trailing_zeros();
    let mut product = remainder.arg(0).times(inverse(k >> zeros));
    let mut most = ty.mask() / k;
    if is_signed {
        let reach = ((ty.mask() >> 1) / (k >> zeros)) & !low_bits(zeros);
        (product, most) = (product.plus(reach), (2 * reach) >> zeros);
    }
    let turned = if zeros == 0 { product } else { product.tern(N::Fshr, product, u64::from(zeros)) };
    Some(turned.cmp(if cc == Cc::EQ { Cc::ULE } else { Cc::UGT }, most))
}

/// The high half of a product with a constant.
fn high_half(op: N, a: V, k: u64) -> V {
    match (a.ty(), op) {
        (I64, N::MulHiU) => legalize::long_product(a, a.like(k)).1,
        (I64, _) => {
            let corrections = a.like(k).sign().times(a).plus(a.sign().times(k));
            legalize::long_product(a, a.like(k)).1.plus(corrections)
        }
        (I8, _) if a.env().has16 => a
            .to(if op == N::MulHiU { N::Zext } else { N::Sext }, I16)
            .times(if op == N::MulHiU { k & 255 } else { I8.signed(k) as u64 })
            .srl(8)
            .any(I8),
        _ => a.bin(op, k),
    }
}

/// The least shift, and the multiplier for it, that divides every value below `2^bits` exactly.
fn reciprocal(divisor: u64, width: u32, bits: u32) -> (u128, u32) {
    let (divisor, largest) = (u128::from(divisor), (1u128 << bits) - 1);
    let worst = largest - (largest + 1) % divisor;
    (0..=width)
        .find_map(|shift| {
            let below = u128::MAX >> (128 - width - shift);
            let excess = divisor - 1 - below % divisor;
            (worst * excess <= below).then(|| (below / divisor + 1, shift))
        })
        .unwrap_or((0, 0))
}

fn unsigned(a: V, k: u64) -> V {
    let width = a.ty().width();
    if k.is_power_of_two() {
        return a.srl(k.ilog2());
    }
    let bits = a.active_bits().max(64 - k.leading_zeros());
    let (multiplier, shift) = reciprocal(k, width, bits);
    if multiplier >> width == 0 {
        return high_half(N::MulHiU, a, multiplier as u64).srl(shift);
    }
    if k.is_multiple_of(2) {
        let zeros = k.trailing_zeros();
        let (multiplier, shift) = reciprocal(k >> zeros, width, bits - zeros);
        return high_half(N::MulHiU, a.srl(zeros), multiplier as u64).srl(shift);
    }
    // The multiplier has one bit too many, which an addition stands in for.
    let high = high_half(N::MulHiU, a, multiplier as u64);
    a.minus(high).srl(1).plus(high).srl(shift - 1)
}

fn signed(a: V, k: i64, is_exact: bool) -> V {
    let (width, size) = (a.ty().width(), k.unsigned_abs());
    if size.is_power_of_two() {
        let rounded = if is_exact || size == 1 { a } else { a.plus(a.sign().srl(width - size.ilog2())) };
        return if k < 0 { rounded.sra(size.ilog2()).neg() } else { rounded.sra(size.ilog2()) };
    }
    let limit = (1u128 << (width - 1)) + u128::from(k < 0);
    let (divisor, worst) = (u128::from(size), limit - 1 - limit % u128::from(size));
    let shift = (0..width)
        .find(|shift| 1 << (width + shift) > worst * (divisor - (1 << (width + shift)) % divisor))
        .unwrap_or(width - 1);
    let magnitude = ((1u128 << (width + shift)) / divisor + 1) as u64;
    let multiplier = if k < 0 { magnitude.wrapping_neg() } else { magnitude };
    let high = high_half(N::MulHiS, a, multiplier);
    let corrected = match (k < 0, a.ty().signed(multiplier) < 0) {
        (false, true) => high.plus(a),
        (true, false) => high.minus(a),
        _ => high,
    };
    corrected.sra(shift).plus(corrected.sra(shift).srl(width - 1))
}
