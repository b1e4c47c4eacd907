//! Integer operations that the hardware lacks, in terms of those that it has.

use wavelens_isa::op;

use super::divide;
use crate::dag::*;

pub fn has_saturation(v: V, ty: Ty) -> bool {
    let is_signed = matches!(v.op(), N::SAddSat | N::SSubSat);
    ty.bits <= 32 && v.env().generation >= if is_signed { 9 } else { 8 }
}

/// Points the users of an operation's carry at another.
pub fn replace_carry<'d>(v: V<'d>, carry: V<'d>) {
    v.users().into_iter().filter(|user| user.op() == N::Result(1)).for_each(|user| v.dag.replace(user, carry));
}

/// Both halves of the product of two dwords.
pub fn multiply_both_halves<'d>(a: V<'d>, b: V<'d>, is_signed: bool) -> (V<'d>, V<'d>) {
    let env = a.env();
    let is_scalar = !a.divergent() && !b.divergent() && env.has_op(op::S_MUL_HI_U32);
    let fits_24 = |x: V| if is_signed { x.significant_bits() <= 24 } else { x.active_bits() <= 24 };
    let [low, high, both] =
        if is_signed { [N::MulI24, N::MulHiI24, N::MadI64] } else { [N::MulU24, N::MulHiU24, N::MadU64] };
    if !is_scalar && fits_24(a) && fits_24(b) {
        (a.bin(low, b), a.bin(high, b))
    } else if is_scalar || env.generation < 7 || a.is(0) || b.is(0) {
        (a.times(b), a.bin(if is_signed { N::MulHiS } else { N::MulHiU }, b))
    } else {
        a.dag.get(both, I64, &[a, b, a.dag.int(I64, 0)]).halves()
    }
}

/// Both words of the unsigned product of two words, from the products of their halves.
pub fn long_product<'d>(a: V<'d>, b: V<'d>) -> (V<'d>, V<'d>) {
    let split = |x: V<'d>| (x.and(0xffff_ffff), x.srl(32));
    let ((a_low, a_high), (b_low, b_high)) = (split(a), split(b));
    let (lowest, carry) = split(a_low.times(b_low));
    let (first, first_carry) = split(a_high.times(b_low).plus(carry));
    let middle = a_low.times(b_high).plus(first);
    (lowest.plus(middle.shl(32)), a_high.times(b_high).plus(first_carry.plus(middle.srl(32))))
}

/// A value modulo its number of bits. There is no division past 64 bits, so a wider one is reduced dword by dword.
fn modulo_width(v: V) -> V {
    let width = u64::from(v.ty().width());
    if width <= 64 {
        return v.bin(N::URem, width);
    }

    let dwords = (0..v.ty().width().div_ceil(32)).rev().map(|at| v.srl(32 * at).any(I32).bin(N::URem, width));
    dwords.fold(v.dag.i32(0), |high, low| high.times((1 << 32) % width).plus(low).bin(N::URem, width)).zext(v.ty())
}

/// Operations that work at any width.
pub fn expand(v: V) -> Option<V> {
    let (op, ty, a) = (v.op(), v.ty(), v.arg(0));
    let (b, width) = (v.arg(v.arity().min(2) - 1), ty.width());
    Some(match op {
        N::SMin => a.cmp(Cc::LT, b).select(a, b),
        N::SMax => a.cmp(Cc::GT, b).select(a, b),
        N::UMin => a.cmp(Cc::ULT, b).select(a, b),
        N::UMax => a.cmp(Cc::UGT, b).select(a, b),
        N::Abs if ty == I32 && v.divergent() => a.neg().smax(a),
        N::Abs if ty.bits <= 32 => a.smax(a.neg()),
        N::Abs => a.xor(a.sign()).minus(a.sign()),
        N::UAddSat if ty.bits <= 32 => a.umin(b.not()).plus(b),
        N::USubSat if ty.bits <= 32 => a.bin(N::UMax, b).minus(b),
        N::UAddSat if ty == I64 => a.bin(N::UAddO, b).carry().select(a.like(u64::MAX), a.bin(N::UAddO, b)),
        N::USubSat if ty == I64 => a.bin(N::USubO, b).carry().select(a.like(0), a.bin(N::USubO, b)),
        N::UAddSat => a.plus(b).cmp(Cc::ULT, a).select(a.like(u64::MAX), a.plus(b)),
        N::USubSat => a.minus(b).cmp(Cc::UGT, a).select(a.like(0), a.minus(b)),
        N::SAddSat | N::SSubSat => {
            let (exact, shrinks) = if op == N::SAddSat { (a.plus(b), Cc::LT) } else { (a.minus(b), Cc::GT) };
            b.cmp(shrinks, 0).xor(exact.cmp(Cc::LT, a)).select(exact.sign().xor(a.like(1).shl(width - 1)), exact)
        }
        N::Fshl | N::Fshr => {
            let amount = v.arg(2);
            let (near, far) = match width.is_power_of_two() {
                true => (amount.and(u64::from(width - 1)), amount.not().and(u64::from(width - 1))),
                false => (modulo_width(amount), amount.like((width - 1).into()).minus(modulo_width(amount))),
            };
            match op {
                _ if a == b && width.is_power_of_two() => {
                    let back = amount.neg().and(u64::from(width - 1));
                    if op == N::Fshl { a.shl(near).or(a.srl(back)) } else { a.srl(near).or(a.shl(back)) }
                }
                N::Fshl => a.shl(near).or(b.srl(1).srl(far)),
                _ => a.shl(1).shl(far).or(b.srl(near)),
            }
        }
        N::MulHiU | N::MulHiS => {
            let (extension, double) = (
                if op == N::MulHiU { N::Zext } else { N::Sext },
                Ty::int((2 * width).max(if v.env().has16 { 16 } else { 32 })),
            );
            a.to(extension, double).times(b.to(extension, double)).srl(width).any(ty)
        }
        N::SextInReg(bits) => a.shl(width - u32::from(bits)).sra(width - u32::from(bits)),
        _ => return None,
    })
}

pub fn lower(v: V) -> Option<V> {
    let (op, ty, a) = (v.op(), v.ty(), v.arg(0));
    let b = v.arg(v.arity().min(2) - 1);
    match op {
        N::Select => select(v),
        N::Cmp(cc) if a.ty() == I1 => Some(
            a.resize(if cc.is_u() { N::Zext } else { N::Sext }, I32)
                .cmp(cc, b.resize(if cc.is_u() { N::Zext } else { N::Sext }, I32)),
        ),
        _ if !ty.is_int() => None,
        N::Add | N::Sub if ty == I1 => Some(a.xor(b)),
        N::Mul | N::UMin | N::SMax if ty == I1 => Some(a.and(b)),
        N::UMax | N::SMin | N::UAddSat | N::SAddSat if ty == I1 => Some(a.or(b)),
        N::USubSat | N::SSubSat if ty == I1 => Some(a.and(b.not())),
        N::Shl | N::Srl | N::Sra | N::UDiv | N::SDiv | N::Abs | N::Ctpop | N::BitReverse if ty == I1 => Some(a),
        N::UDiv | N::SDiv | N::URem | N::SRem => Some(divide::lower(v)),
        N::Mul if ty == I64 && (v.divergent() || !v.env().has_op(op::S_MUL_U64)) => Some(multiply(a, b)),
        N::MulHiU | N::MulHiS if ty == I64 => Some(multiply_high(a, b, op == N::MulHiS)),
        N::MulHiU | N::MulHiS if ty != I32 => expand(v),
        N::SMin | N::SMax | N::UMin | N::UMax if ty == I64 => expand(v),
        N::UAddSat | N::USubSat | N::SAddSat | N::SSubSat if !has_saturation(v, ty) => expand(v),

        N::Abs => expand(v),
        N::Fshl if ty == I32 => Some(match v.arg(2).k() {
            Some(by) if by % 32 == 0 => a,
            Some(by) => a.tern(N::Fshr, b, 32 - by % 32),
            None if a == b => a.tern(N::Fshr, a, v.arg(2).neg()),
            None => a.srl(1).tern(N::Fshr, a.tern(N::Fshr, b, 1), v.arg(2).not()),
        }),
        N::Fshl | N::Fshr if ty != I32 => expand(v),
        N::UAddO | N::USubO if ty == I64 => {
            let [first, second] = if op == N::UAddO { [N::UAddO, N::AddCarry] } else { [N::USubO, N::SubCarry] };
            let low = a.dword(0).bin(first, b.dword(0));
            let high = v.dag.get(second, I32, &[a.dword(1), b.dword(1), low.carry()]);
            let whole = low.pair(high);
            replace_carry(v, high.carry());
            Some(whole)
        }
        N::Ctpop if ty == I16 => Some(a.zext(I32).un(op).any(ty)),
        N::Ctpop if ty == I64 && v.divergent() => Some(a.dword(1).un(op).plus(a.dword(0).un(op)).zext(ty)),
        N::Ctpop if ty == I64 => Some(a.to(op, I32).zext(ty)),
        N::BitReverse if ty == I16 => Some(a.any(I32).un(op).srl(16).any(ty)),
        N::Ctlz | N::CtlzNonzero | N::Cttz | N::CttzNonzero => Some(count_zeros(v)),
        N::SextInReg(33..) => expand(v),
        _ => None,
    }
}

fn select(v: V) -> Option<V> {
    let ((condition, a, b), ty) = (v.three(), v.ty());
    match ty {
        I1 => {
            let wide = if v.env().has16 { I16 } else { I32 };
            Some(condition.select(a.any(wide), b.any(wide)).any(I1))
        }
        F16 | BF16 if !v.env().true16 => Some(condition.select(a.bits(), b.bits()).cast(ty)),
        I64 | F64 => Some(v.dag.build_with(2, |at| condition.select(a.dword(at), b.dword(at))).cast(ty)),
        _ => None,
    }
}

fn multiply<'d>(a: V<'d>, b: V<'d>) -> V<'d> {
    let halves = |x: V<'d>| if x.op() == N::Srl { (x.any(I32), x.srl(32).any(I32)) } else { x.halves() };
    let ((a_low, a_high), (b_low, b_high)) = (halves(a), halves(b));
    let is_unsigned = a.active_bits() <= 32 && b.active_bits() <= 32;
    let is_signed = !is_unsigned && a.significant_bits() <= 32 && b.significant_bits() <= 32;
    let (low, high) = multiply_both_halves(a_low, b_low, is_signed);
    low.pair(if is_unsigned || is_signed { high } else { high.plus(a_low.times(b_high)).plus(a_high.times(b_low)) })
}

fn multiply_high<'d>(a: V<'d>, b: V<'d>, is_signed: bool) -> V<'d> {
    let ((a_low, a_high), (b_low, b_high), dag) = (a.halves(), b.halves(), a.dag);
    let product = |x, y, is_signed| multiply_both_halves(x, y, is_signed);
    let (low, high) = product(a_low, b_high, false);
    let (middle_low, middle_high) = product(a_low, b_low, false).1.zext(I64).plus(low.pair(high)).halves();
    let (low, high) = product(a_high, b_low, false);
    let middle = dag.get(N::AddCarry, I32, &[middle_high, high, middle_low.bin(N::UAddO, low).carry()]);
    let (low, high) = product(a_high, b_high, is_signed);
    let top = middle.zext(I64).plus(low.pair(dag.get(N::AddCarry, I32, &[high, dag.i32(0), middle.carry()])));
    if !is_signed {
        return top;
    }
    let corrected = |sum: V<'d>, sign: V<'d>, other: V<'d>| sign.cmp(Cc::LT, 0).select(sum.minus(other.zext(I64)), sum);
    corrected(corrected(top, a_high, b_low), b_high, a_low)
}

fn count_zeros<'d>(v: V<'d>) -> V<'d> {
    let (op, ty, x) = (v.op(), v.ty(), v.arg(0));
    let (is_leading, may_be_zero) = (matches!(op, N::Ctlz | N::CtlzNonzero), matches!(op, N::Ctlz | N::Cttz));
    let find = |x: V<'d>| x.to(if is_leading { N::FindHigh } else { N::FindLow }, I32);
    let found = match (ty.bits, op) {
        (1, _) => return x.not(),
        (16, N::Ctlz) => return x.zext(I32).un(op).minus(16).any(ty),
        (16, N::Cttz) => return find(x.any(I32).or(1 << 16)).any(ty),
        (16, _) => find(if is_leading { x.any(I32).shl(16) } else { x.any(I32) }),
        (64, _) if v.divergent() => {
            let (low, high, add) = (find(x.dword(0)), find(x.dword(1)), if may_be_zero { N::UAddSat } else { N::Add });
            if is_leading { low.bin(add, 32).umin(high) } else { low.umin(high.bin(add, 32)) }
        }
        _ => find(x),
    };
    if may_be_zero { found.umin(u64::from(ty.width())) } else { found }.zext(ty)
}
