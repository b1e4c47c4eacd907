//! Truncations and extensions.

use super::*;

pub fn simplify(v: V) -> Option<V> {
    let (x, ty) = (v.arg(0), v.ty());
    match v.op() {
        _ if !ty.is_word() || !x.ty().is_word() && v.op() != N::Trunc => None,
        N::Trunc => truncate(v),
        N::SextInReg(bits) => extend_in_place(v, bits.into()),

        op => extend(op, x, ty),
    }
}

fn truncate(v: V) -> Option<V> {
    let (x, ty) = (v.arg(0), v.ty());
    if !x.ty().is_word() {
        return None;
    }
    let narrows = x.single() && gains_by_narrowing(x, ty) && ty != I1;
    let (source, start) = x.with_k(N::Srl).unwrap_or((x, 0));
    if let Some(vector) = source.as1(N::Bitcast).filter(|vector| vector.op() == N::Build && ty.bits <= vector.ty().bits)
        && start.is_multiple_of(vector.ty().bits.into())
    {
        return Some(vector.lane(start as u32 / vector.ty().width()).bits().any(ty));
    }
    Some(match x.op() {
        _ if let Some(load) = memory::narrowed_load(x, ty.width(), N::AnyExt, ty) => load,
        N::Select if narrows && ty.bits >= 32 => x.arg(0).select(x.arg(1).any(ty), x.arg(2).any(ty)),
        N::Shl if narrows && x.arg(1).known().max() < ty.width().into() => x.arg(0).any(ty).shl(x.arg(1)),
        N::Add | N::Sub | N::Mul | N::And | N::Or | N::Xor
            if narrows && !is_late(v) && x.args().iter().any(|arg| arg.is_const()) =>
        {
            x.arg(0).any(ty).bin(x.op(), x.arg(1).any(ty))
        }
        N::Shl | N::Srl | N::Sra
            if ty.bits < 32
                && x.ty() == I64
                && x.arg(1).known().max() <= u64::from(if x.op() == N::Shl { 31 } else { 32 - ty.width() }) =>
        {
            x.arg(0).any(I32).bin(x.op(), x.arg(1)).any(ty)
        }
        N::Bitcast if ty == I32 && x.arg(0).ty() == V2I32 => x.arg(0).lane(0),
        _ => return None,
    })
}

fn extend(op: N, x: V, ty: Ty) -> Option<V> {
    let from = x.ty();
    Some(match (op, x.op()) {
        (_, N::Load(_)) if let Some(load) = memory::extended_load(x, op, ty) => load,
        (N::Zext, N::Trunc) if x.arg(0).ty().is_word() => {
            let whole = x.arg(0);
            match whole.active_bits() <= from.width() {
                true => whole.zext(ty),
                false if whole.ty().bits < ty.bits => whole.and(from.mask()).zext(ty),
                false => whole.any(ty).and(from.mask()),
            }
        }
        (N::Sext, N::Trunc) if x.arg(0).ty().is_word() => match x.arg(0).significant_bits() <= from.width() {
            true => x.arg(0).sext(ty),
            false if ty == I64 && from == I32 => return None,
            false => x.arg(0).any(ty).un(N::SextInReg(from.bits as u8)),
        },
        (N::Zext | N::AnyExt, N::And)
            if ty.bits <= 32
                && from != I1
                && let Some((whole, mask)) =
                    x.with_k(N::And).and_then(|(low, mask)| Some((low.as1(N::Trunc)?, mask))) =>
        {
            whole.any(ty).and(mask)
        }
        (N::Sext, _) if from != I1 && x.non_negative() => x.zext(ty),
        (_, N::Select) if x.single() && x.arg(1).is_const() && x.arg(2).is_const() && ty.bits <= 32 => {
            let extension = if op == N::Zext { op } else { N::Sext };
            x.arg(0).select(x.arg(1).to(extension, ty), x.arg(2).to(extension, ty))
        }
        (N::Sext, N::Cmp(Cc::LT)) if x.arg(1).is(0) && x.arg(0).ty() == ty => x.arg(0).sign(),
        (N::Zext | N::Sext, N::Cmp(Cc::GT)) if x.arg(1).is_ones() && x.arg(0).ty() == ty && x.single() => {
            x.arg(0).not().bin(if op == N::Sext { N::Sra } else { N::Srl }, u64::from(ty.width() - 1))
        }
        _ => return None,
    })
}

fn extend_in_place(v: V, bits: u32) -> Option<V> {
    let (x, ty) = (v.arg(0), v.ty());
    Some(match x.op() {
        _ if x.significant_bits() <= bits => x,
        N::AnyExt | N::Zext | N::Sext if x.arg(0).ty().width() == bits => x.arg(0).sext(ty),
        _ if x.known().zero >> (bits - 1) & 1 != 0 => x.and(low_bits(bits)),
        _ if let Some(load) = memory::narrowed_load(x, bits, N::Sext, ty) => load,
        N::Srl
            if let Some((whole, by)) = x.with_k(N::Srl).filter(|&(whole, by)| {
                by as u32 + bits <= ty.width() && whole.significant_bits() <= by as u32 + bits
            }) =>
        {
            whole.sra(by as u32)
        }
        N::Buffer(_) if x.single() => return memory::signed_buffer_load(x, bits),
        _ => return None,
    })
}

/// The scalar unit has no 16-bit arithmetic.
pub fn promote_uniform<'d>(v: V<'d>) -> Option<V<'d>> {
    let op = v.op();
    let extension = match op {
        N::Sra | N::SMin | N::SMax => N::Sext,
        N::Srl | N::UMin | N::UMax => N::Zext,
        N::Add | N::Sub | N::And | N::Or | N::Xor | N::Shl | N::Mul | N::Select => N::AnyExt,
        N::Cmp(cc) => {
            if cc.is_u() || cc.is_equality() {
                N::Zext
            } else {
                N::Sext
            }
        }
        _ => return None,
    };
    if v.divergent() || !is_late(v) || v.arg(1).ty() != I16 || v.arg(usize::from(op == N::Select)).ty() != I16 {
        return None;
    }
    let widen = |(at, &arg): (usize, &V<'d>)| match arg {
        arg if arg.ty() != I16 => arg,
        arg if at == 1 && op.is_shift() => arg.zext(I32),
        arg => arg.to(extension, I32),
    };
    let args: Values = v.args().iter().enumerate().map(widen).collect();
    Some(v.dag.get(op, if v.ty() == I1 { I1 } else { I32 }, &args).any(v.ty()))
}
