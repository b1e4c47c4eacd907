//! Shifts and bit fields.

use super::*;

pub fn simplify(v: V) -> Option<V> {
    match v.op() {
        _ if v.ty().bits > 64 => None,
        N::BfeU | N::BfeI => field(v),
        N::Fshl | N::Fshr => funnel(v),
        _ => v
            .arg(1)
            .splat()
            .and_then(|by| by_constant(v, by as u32))
            .or_else(|| select::absorb(v))
            .or_else(|| demanded::simplify(v))
            .or_else(|| by_halves(v)),
    }
}

fn funnel(v: V) -> Option<V> {
    let ((high, low, amount), width) = (v.three(), v.ty().width());
    let Some(by) = amount.splat().map(|by| (by % u64::from(width)) as u32) else {
        return Some(
            v.with_arg(2, demanded::narrowed(amount, u64::from(width - 1), 1).filter(|_| width.is_power_of_two())?),
        );
    };
    let up = if v.op() == N::Fshl { by } else { width - by };
    match () {
        _ if by == 0 => Some(if v.op() == N::Fshl { high } else { low }),
        _ if high.is(0) || high.is_undef() => Some(low.srl(width - up)),
        _ => (low.is(0) || low.is_undef()).then(|| high.shl(up)),
    }
}

fn field(v: V) -> Option<V> {
    let (x, is_signed) = (v.arg(0), v.op() == N::BfeI);
    let width = v.arg(2).k()? as u32 & 31;
    if width == 0 {
        return Some(x.like(0));
    }
    let offset = v.arg(1).k()? as u32 & 31;
    match () {
        _ if offset == 0 || x.k().is_some() => {
            let shifted = if is_signed { x.sra(offset) } else { x.srl(offset) };
            Some(if is_signed { shifted.un(N::SextInReg(width as u8)) } else { shifted.and(low_bits(width)) })
        }
        _ if offset + width >= 32 && !(offset == 16 && v.env().has(wavelens_isa::Feature::Sdwa)) => {
            Some(if is_signed { x.sra(offset) } else { x.srl(offset) })
        }
        _ => Some(v.with_arg(0, demanded::narrowed(x, low_bits(width) << offset & 0xffff_ffff, 1)?)),
    }
}

fn by_constant(v: V, by: u32) -> Option<V> {
    let (op, x, ty) = (v.op(), v.arg(0), v.ty());
    let width = ty.width();
    let inner = x.op().is_shift().then(|| x.arg(1).splat()).flatten().map(|inner| inner as u32);
    Some(match (op, x.op(), inner) {
        (N::Sra, N::Sra, Some(inner)) => x.arg(0).sra((inner + by).min(width - 1)),
        (_, same, Some(inner)) if same == op => {
            if inner + by >= width {
                x.like(0)
            } else {
                x.arg(0).bin(op, u64::from(inner + by))
            }
        }
        (N::Shl, N::Srl | N::Sra, Some(inner)) if x.has(Flags::EXACT) => {
            if inner <= by {
                x.arg(0).shl(by - inner)
            } else {
                x.arg(0).bin(x.op(), u64::from(inner - by))
            }
        }
        (N::Shl, N::Srl | N::Sra, Some(inner)) if inner == by || x.op() == N::Srl && x.single() => {
            let moved = if inner <= by { x.arg(0).shl(by - inner) } else { x.arg(0).srl(inner - by) };
            moved.and(ty.mask() >> inner << by)
        }
        (N::Srl, N::Shl, Some(inner)) if inner == by || x.single() => {
            let moved = if inner >= by { x.arg(0).shl(inner - by) } else { x.arg(0).srl(by - inner) };
            moved.and((ty.mask() << inner & ty.mask()) >> by)
        }
        (N::Sra, N::Shl, Some(inner)) if inner == by && matches!(width - by, 1 | 8 | 16 | 32) && !ty.is_vector() => {
            x.arg(0).un(N::SextInReg((width - by) as u8))
        }
        (N::Shl, N::Add | N::Or, _) if x.arg(1).is_const() && (x.single() || is_offset_of_address(v)) => {
            x.arg(0).shl(by).bin_flagged(x.op(), x.arg(1).shl(by), x.flags() & Flags::DISJOINT)
        }
        (_, N::And | N::Or | N::Xor, _)
            if x.single() && x.arg(1).is_const() && x.as_not().is_none() && merges_with_shift(v, x.arg(0)) =>
        {
            x.arg(0).bin(op, v.arg(1)).bin(x.op(), x.arg(1).bin(op, v.arg(1)))
        }
        (N::Shl, N::Mul, _) if x.arg(1).is_const() && x.single() => x.arg(0).times(x.arg(1).shl(by)),
        (N::Shl, N::Sext, _)
            if x.single()
                && let Some((base, c)) =
                    x.arg(0).with_k(N::Add).filter(|_| x.arg(0).has(Flags::NSW) && x.arg(0).single()) =>
        {
            base.sext(ty).shl(by).plus((base.ty().signed(c) << by) as u64)
        }
        (N::Shl, N::Zext | N::Sext | N::AnyExt, _)
            if ty == I32 && by == 16 && x.arg(0).ty() == I16 && v.env().packed =>
        {
            v.dag.build(&[x.arg(0).like(0), x.arg(0)]).cast(I32)
        }
        (N::Shl, N::Zext | N::Sext | N::AnyExt, _)
            if ty == I64 && x.arg(0).active_bits() + by <= x.arg(0).ty().width() && x.arg(0).ty().bits > 1 =>
        {
            x.arg(0).shl(by).zext(ty)
        }
        (N::Srl, N::Sra, _) if by == width - 1 => x.arg(0).srl(by),
        (N::Srl, N::Trunc, _)
            if let Some((whole, first)) =
                x.arg(0).with_k(N::Srl).filter(|(whole, first)| *first as u32 + width == whole.ty().width()) =>
        {
            whole.srl(first as u32 + by).any(ty)
        }
        (N::Srl, N::And, _)
            if let Some(mask) = x.arg(1).k().filter(|&mask| mask.trailing_zeros() == by && is_low_mask(mask >> by)) =>
        {
            x.arg(0).srl(by).and(mask >> by)
        }
        (N::Srl | N::Sra, N::Mul, _)
            if ty == I64
                && by >= 32
                && x.single()
                && let Some(high) = high_product(x) =>
        {
            high.bin(op, u64::from(by - 32)).resize(if op == N::Srl { N::Zext } else { N::Sext }, ty)
        }
        (N::Sra, ..) if x.sign_bits(0) == width => x,
        (N::Sra, ..) if x.non_negative() => x.srl(by),
        (N::Srl, N::Load(_), _) => return memory::narrowed_load(v, width - by, N::Zext, ty),
        _ => return None,
    })
}

/// Whether a shift gains by moving in front of the logic on `source`.
fn merges_with_shift(shift: V, source: V) -> bool {
    source.op().is_shift() && source.arg(1).is_const()
        || matches!(source.op(), N::Input(_) | N::Select) && !shift.single()
}

/// The constant of a shifted sum can then join an access's offset.
fn is_offset_of_address(v: V) -> bool {
    let takes_offset = |user: &V| user.is_load() || matches!(user.op(), N::Store(_) | N::Atomic(_)) && user.arg(0) != v;
    v.ty() == I32 && v.users().iter().all(takes_offset)
}

fn high_product(product: V) -> Option<V> {
    let (a, b) = product.two();
    let is_wide_pair =
        matches!(a.op(), N::Zext | N::Sext) && a.op() == b.op() && a.arg(0).ty() == I32 && b.arg(0).ty() == I32;
    is_wide_pair.then(|| a.arg(0).bin(if a.op() == N::Zext { N::MulHiU } else { N::MulHiS }, b.arg(0)))
}

/// A 64-bit shift by at least 32 moves one half into the other.
fn by_halves(v: V) -> Option<V> {
    let (x, amount) = v.two();
    if v.ty() != I64 || amount.known().one & 32 == 0 {
        return None;
    }
    let (by, zero) = (amount.and(31), v.dag.i32(0));
    Some(match v.op() {
        N::Shl => zero.pair(x.any(I32).shl(by)),
        N::Srl => x.dword(1).srl(by).pair(zero),
        _ => x.dword(1).sra(by).pair(x.dword(1).sign()),
    })
}
