//! Sums and products of integers.

use wavelens_isa::{Feature, Os, op};
use wavelens_mir::{Class, Opcode, Relocation, Value};

use super::*;
use crate::legalize::replace_carry;

pub fn simplify(v: V) -> Option<V> {
    match v.op() {
        _ if v.ty().bits > 64 => None,
        N::Add => add(v),
        N::PtrAdd => offset_pointer(v),
        N::Sub => subtract(v),
        N::Mul => multiply(v),
        N::MulHiU | N::MulHiS => multiply_high(v),
        N::Abs => v.arg(0).non_negative().then(|| v.arg(0)),
        N::UAddO | N::USubO | N::AddCarry | N::SubCarry => with_carry(v),
        _ => (0..2).find_map(|at| Some(v.with_arg(at, demanded::narrowed(v.arg(at), low_bits(24), 1)?))),
    }
}

/// Moves constants outwards in a chain of one associative operation, and uniform values together.
pub fn reassociate(v: V) -> Option<V> {
    let op = v.op();
    v.either().into_iter().filter(|(inner, _)| inner.op() == op).find_map(|(inner, last)| {
        let (x, y) = inner.two();
        let kept = v.flags() & inner.flags() & (Flags::NUW | Flags::DISJOINT);
        if y.is_const() && last.is_const() {
            return Some(x.bin_flagged(op, y.bin(op, last), kept));
        }
        let keeps_uniform = !inner.divergent() && last.divergent() && !(op == N::Add && is_address(v));
        if y.is_const() && inner.single() && !keeps_uniform {
            return Some(inner.in_place(|| x.bin_flagged(op, last, kept & Flags::NUW)).bin_flagged(
                op,
                y,
                kept & Flags::NUW,
            ));
        }
        match op {
            N::And | N::Or if last == x || last == y => Some(inner),
            // Comparisons of one kind go together, since they may then become one.
            N::And | N::Or if inner.single() && !keeps_uniform => {
                let [first, second, third] = [x, y, last].map(|test| test.as_cmp().map(|(cc, ..)| cc));
                let (like, unlike) = match (first? == third?, second? == third?) {
                    (true, false) => (x, y),
                    (false, true) => (y, x),
                    _ => return None,
                };
                Some(inner.in_place(|| like.bin(op, last)).bin(op, unlike))
            }
            N::Xor => (last == x).then_some(y).or((last == y).then_some(x)),
            _ => None,
        }
    })
}

fn is_address(v: V) -> bool {
    v.users().iter().any(|user| match user.op() {
        N::Load(_) | N::Atomic(_) => user.arg(0) == v,
        N::Store(_) => user.arg(1) == v,
        N::Buffer(_) | N::ScalarBuffer(..) => true,
        _ => false,
    })
}

/// `(uniform op divergent) op uniform` does its first step on the scalar unit.
pub fn group_uniform(v: V) -> Option<V> {
    if !matches!(v.ty(), I32 | I64) || v.as_offset().is_some() {
        return None;
    }
    let (uniform, inner) =
        v.either().into_iter().find(|(a, b)| !a.divergent() && b.divergent() && b.op() == v.op() && b.single())?;
    let (other, divergent) = inner.either().into_iter().find(|(a, b)| !a.divergent() && b.divergent())?;
    let op = if v.op() == N::PtrAdd { N::Add } else { v.op() };
    Some(uniform.bin(op, other).bin(op, divergent))
}

/// A boolean that is a lane mask already, and so can be a carry.
pub fn is_mask(v: V, depth: u32) -> bool {
    match v.op() {
        _ if v.ty() != I1 => false,
        N::Cmp(_) | N::Class | N::Result(1) => true,
        op => op.is_logic() && depth < 6 && v.args().iter().all(|&arg| is_mask(arg, depth + 1)),
    }
}

fn carry_from_flag<'d>(v: V<'d>, x: V<'d>, flag: V<'d>) -> Option<V<'d>> {
    let is_extended = flag.op().is_extension() && is_mask(flag.arg(0), 0) && v.ty() == I32 && is_late(v);
    let subtracts = (flag.op() == N::Sext) != (v.op() == N::Sub);
    is_extended.then(|| v.dag.get(if subtracts { N::SubCarry } else { N::AddCarry }, I32, &[x, x.like(0), flag.arg(0)]))
}

fn add(v: V) -> Option<V> {
    let (a, b) = v.two();
    if b.is_const() {
        match a.as2(N::Sub) {
            Some((c, x)) if c.is_const() => return Some(c.plus(b).minus(x)),
            _ if let Some(x) = a.as_not() => return Some(b.minus(1).minus(x)),
            _ if a.op() == N::Or
                && let Some((x, c)) = a.as_offset() =>
            {
                return Some(x.plus(b.plus(c as u64)));
            }
            _ if b.is(1)
                && let Some(flag) = a.as1(N::Sext).filter(|flag| flag.ty() == I1 && a.single()) =>
            {
                return Some(flag.not().zext(v.ty()));
            }
            _ => {}
        }
    }
    let paired = v.either().into_iter().find_map(|(x, y)| match y.as2(N::Sub) {
        Some((zero, z)) if zero.is(0) => Some(x.minus(z)),
        Some((z, same)) if same == x => Some(z),
        _ if let Some((negated, by)) = y.as2(N::Shl) => negated.as_neg().map(|z| x.minus(z.shl(by))),
        Some((c, z)) if c.is_const() && y.single() && !x.is_const() => Some(x.minus(z).plus(c)),
        _ => None,
    });
    let as_or = || (v.ty().is_word() && a.disjoint(b)).then(|| a.bin_flagged(N::Or, b, Flags::DISJOINT));
    let own = || {
        v.either().into_iter().find_map(|(x, y)| match y.op() {
            N::AddCarry if is_late(v) && y.arg(1).is(0) && y.single() => {
                Some(v.dag.get(N::AddCarry, I32, &[x, y.arg(0), y.arg(2)]))
            }
            _ => carry_from_flag(v, x, y),
        })
    };
    let generic = paired.or_else(|| reassociate(v)).or_else(|| select::absorb(v)).or_else(as_or);
    generic.or_else(|| multiply_add(v)).or_else(|| group_uniform(v)).or_else(|| add_to_high_half(v)).or_else(own)
}

fn add_to_high_half(v: V) -> Option<V> {
    let (x, k) = (v.arg(0), v.arg(1).k().filter(|&k| v.ty() == I64 && k as u32 == 0)?);
    Some(x.dword(0).pair(x.dword(1).bin(if v.op() == N::Sub { N::Sub } else { N::Add }, k >> 32)))
}

/// A 64-bit product and a sum are one instruction, plus a 32-bit product for each high half that matters.
fn multiply_add(v: V) -> Option<V> {
    let (env, ty) = (v.env(), v.ty());
    let (product, addend) = v.either().into_iter().find(|(x, _)| x.op() == N::Mul)?;
    if ty.is_vector() || ty.bits <= 32 || env.generation < 7 || !v.divergent() && env.has_op(op::S_MUL_HI_U32) {
        return None;
    }
    let users = product.users();
    if !env.has(Feature::Gfx90aInsts)
        && (users.len() > 2 || users.iter().any(|user| !matches!(user.op(), N::Add | N::PtrAdd)))
    {
        return None;
    }
    let (a, b) = product.two();
    let (a_is_short, b_is_short) = (a.active_bits() <= 32, b.active_bits() <= 32);
    let is_signed = !(a_is_short && b_is_short) && a.significant_bits() <= 32 && b.significant_bits() <= 32;
    let (a, b) = (a.any(I64), b.any(I64));
    let sum = v.dag.get(if is_signed { N::MadI64 } else { N::MadU64 }, I64, &[a.any(I32), b.any(I32), addend.any(I64)]);
    if is_signed || a_is_short && b_is_short {
        return Some(sum.any(ty));
    }
    let (low, mut high) = sum.halves();
    if !a_is_short {
        high = a.dword(1).times(b.any(I32)).plus(high);
    }
    if !b_is_short {
        high = a.any(I32).times(b.dword(1)).plus(high);
    }
    Some(low.pair(high).any(ty))
}

fn offset_pointer<'d>(v: V<'d>) -> Option<V<'d>> {
    let (base, offset) = v.two();
    let step = |x: V<'d>, y: V<'d>, inner: V<'d>| {
        x.bin_flagged(N::PtrAdd, y, v.flags() & inner.flags() & (Flags::NUW | Flags::INBOUNDS))
    };
    if base.is(0) {
        return Some(offset);
    }
    if let Some(address) = offset.signed_k().and_then(|bytes| displaced_symbol(base, bytes)) {
        return Some(address);
    }
    if let Some((x, y)) = base.as2(N::PtrAdd) {
        if y.is_const() && (base.single() || offset.is_const()) {
            return Some(if offset.is_const() {
                step(x, y.plus(offset), base)
            } else {
                step(step(x, offset, base), y, base)
            });
        }
        if base.single() && !offset.is_const() && !x.divergent() && y.divergent() && !offset.divergent() {
            return Some(step(step(x, offset, base), y, base));
        }
    }
    if let Some((x, y)) = offset.as2(N::Add).filter(|_| offset.single()) {
        let unsigned = |x: V<'d>, y: V<'d>| x.bin_flagged(N::PtrAdd, y, v.flags() & offset.flags() & Flags::NUW);
        match (x.divergent(), y.divergent()) {
            _ if y.is_const() => return Some(unsigned(unsigned(base, x), y)),
            (true, false) if !base.divergent() => return Some(unsigned(unsigned(base, y), x)),
            (false, true) if !base.divergent() => return Some(unsigned(unsigned(base, x), y)),
            _ => {}
        }
    }
    let negated = offset.as2(N::Shl).and_then(|(x, by)| Some(base.minus(x.as_neg()?.shl(by))));
    negated.or_else(|| multiply_add(v)).or_else(|| add_to_high_half(v))
}

/// The linker of code objects can add a constant to the address of a symbol.
fn displaced_symbol(address: V, bytes: i64) -> Option<V> {
    let N::Template(index) = address.op() else { return None };
    let mut inst = Some(address.dag.tables.borrow().templates[index as usize].insts.first()?.clone())
        .filter(|inst| inst.opcode == Opcode::PcRelativeAddress && address.env().target.os == Os::AmdHsa)?;
    for part in inst.uses.iter_mut() {
        let Value::Symbol { relocation: Relocation::Rel32Lo | Relocation::Rel32Hi, offset, .. } = &mut part.value
        else {
            return None;
        };
        *offset = offset.checked_add(i32::try_from(bytes).ok().filter(|bytes| bytes.unsigned_abs() < 1 << 30)?)?;
    }
    Some(address.dag.machine(inst, Class::S64, I64, &[], None))
}

fn subtract(v: V) -> Option<V> {
    let (a, b) = v.two();
    let top = u64::from(v.ty().width() - 1);
    Some(match (a.op(), b.op()) {
        _ if b.k().is_some() => a.plus(b.neg()),
        _ if a.is_ones() => b.not(),
        _ if a.is(0)
            && let Some(x) = b.by(N::Srl, top) =>
        {
            x.sign()
        }
        _ if a.is(0)
            && let Some(x) = b.by(N::Sra, top) =>
        {
            x.srl(top as u32)
        }
        (_, N::Sub) if b.arg(0).is(0) => a.plus(b.arg(1)),
        (_, N::Sub) if b.arg(0) == a => b.arg(1),
        (N::Add, _) if let Some((_, other)) = a.either().into_iter().find(|&(x, _)| x == b) => other,
        (_, N::Add) if a.is_const() && b.arg(1).is_const() => a.minus(b.arg(1)).minus(b.arg(0)),
        (_, N::Sub) if b.single() => a.plus(b.arg(1).minus(b.arg(0))),
        (N::Add, _) if a.single() && a.arg(1).is_const() => a.arg(0).minus(b).plus(a.arg(1)),
        (_, N::Add) if b.single() && b.arg(1).is_const() => a.minus(b.arg(0)).minus(b.arg(1)),
        (N::Sub, _) if a.single() && a.arg(0).is_const() => a.arg(0).minus(a.arg(1).plus(b)),
        (_, N::Xor)
            if b.single()
                && let Some(x) = b.as_not() =>
        {
            a.plus(x).plus(1)
        }
        (_, N::Zext) if b.arg(0).ty() == I1 && !is_late(v) => a.plus(b.arg(0).sext(v.ty())),
        (N::SubCarry, _) if a.arg(1).is(0) && a.single() => v.dag.get(N::SubCarry, I32, &[a.arg(0), b, a.arg(2)]),
        _ => return select::absorb(v).or_else(|| carry_from_flag(v, a, b)),
    })
}

fn multiply(v: V) -> Option<V> {
    let (a, b) = v.two();
    if let Some(k) = b.splat() {
        let negated = k.wrapping_neg() & v.ty().mask();
        match () {
            _ if k.is_power_of_two() => return Some(a.shl(k.ilog2())),
            _ if negated.is_power_of_two() => return Some(a.shl(negated.ilog2()).neg()),
            _ if let Some((x, by)) = a.with_k(N::Shl) => return Some(x.times(k << by)),
            _ if let Some((x, c)) = a.with_k(N::Add).filter(|_| a.single()) => {
                return Some(x.times(b).plus(c.wrapping_mul(k)));
            }
            _ => {}
        }
    }
    let shifted = v
        .either()
        .into_iter()
        .find_map(|(x, y)| x.with_k(N::Shl).filter(|_| x.single()).map(|(x, by)| x.times(y).shl(by as u32)));
    shifted.or_else(|| reassociate(v)).or_else(|| select::absorb(v)).or_else(|| multiply_24(v))
}

fn multiply_24(v: V) -> Option<V> {
    let ty = v.ty();
    if !v.divergent() || ty.is_vector() {
        return None;
    }
    let is_increment =
        |x: V| x.by(N::Add, 1).is_some() && (x.single() || x.users().iter().all(|user| user.op() == N::Mul));
    if let Some((sum, y)) = v.either().into_iter().find(|&(x, _)| is_increment(x)) {
        return Some(y.times(sum.arg(0)).plus(y));
    }
    if v.env().has16 && ty.bits <= 16 || ty == I1 {
        return None;
    }
    let [a, b] = [0, 1].map(|at| v.arg(at).as1(N::AnyExt).unwrap_or(v.arg(at)));
    let (extension, low, high) = match () {
        _ if a.active_bits() <= 24 && b.active_bits() <= 24 => (N::Zext, N::MulU24, N::MulHiU24),
        _ if [a, b].iter().all(|x| x.ty().bits >= 24 && x.significant_bits() <= 24) => {
            (N::Sext, N::MulI24, N::MulHiI24)
        }
        _ => return None,
    };
    let (a, b) = (a.resize(extension, I32), b.resize(extension, I32));
    Some(if ty.bits <= 32 { a.bin(low, b) } else { a.bin(low, b).pair(a.bin(high, b)) }.sext(ty))
}

fn multiply_high(v: V) -> Option<V> {
    let ((a, b), is_signed) = (v.two(), v.op() == N::MulHiS);
    match b.k() {
        Some(1) => Some(if is_signed { a.sign() } else { a.like(0) }),
        Some(k) if k.is_power_of_two() && !is_signed => Some(a.srl(v.ty().width() - k.ilog2())),
        _ if v.ty() != I32 || !v.divergent() && v.env().has_op(op::S_MUL_HI_U32) => None,
        _ if is_signed => (a.significant_bits() <= 24 && b.significant_bits() <= 24).then(|| a.bin(N::MulHiI24, b)),
        _ => (a.active_bits() <= 24 && b.active_bits() <= 24).then(|| a.bin(N::MulHiU24, b)),
    }
}

fn with_carry(v: V) -> Option<V> {
    let ((a, b), adds) = (v.two(), matches!(v.op(), N::UAddO | N::AddCarry));
    let is_carry_read = v.users().iter().any(|user| user.op() == N::Result(1));
    let (plain, flagged) = if adds { (N::Add, N::UAddO) } else { (N::Sub, N::USubO) };
    let (value, carry) = match v.arity() {
        2 if !is_carry_read => return Some(a.bin(plain, b)),
        2 if b.is(0) => (a, v.dag.bool(false)),
        3 if v.arg(2).is(0) => (a.bin(flagged, b), a.bin(flagged, b).carry()),
        3 if b.is(0) && a.op() == plain && !is_carry_read => {
            return Some(v.rebuilt(I32, &[a.arg(0), a.arg(1), v.arg(2)]));
        }
        _ => return None,
    };
    replace_carry(v, carry);
    Some(value)
}
