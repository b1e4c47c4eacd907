//! Values made of single bytes of others.

use wavelens_isa::op;

use super::*;

pub fn converted(v: V) -> Option<V> {
    let (x, ty) = (v.arg(0), v.ty());
    let N::ByteToFloat(byte) = v.op() else {
        return match () {
            _ if !x.ty().is_word() => None,
            _ if let Some(flag) = x.as1(N::Zext).filter(|flag| flag.ty() == I1) => {
                Some(flag.select(v.like_float(1.0), 0.0))
            }
            _ if x.ty() == I32 && is_late(v) && ty == F32 && x.active_bits() <= 8 => Some(x.to(N::ByteToFloat(0), F32)),
            _ => None,
        };
    };
    let shifted = x.as1(N::Zext).unwrap_or(x);
    let start = 8 * i64::from(byte);
    let moved = shifted
        .with_k(N::Srl)
        .map(|(whole, by)| (whole, start + by as i64))
        .or(shifted.with_k(N::Shl).map(|(whole, by)| (whole, start - by as i64)));
    match moved.filter(|&(whole, start)| (0..whole.ty().width().min(32).into()).contains(&start) && start % 8 == 0) {
        Some((whole, start)) => Some(whole.zext(I32).to(N::ByteToFloat(start as u8 / 8), F32)),
        None => x
            .k()
            .map(|k| v.like_float((k >> start & 255) as f64))
            .or_else(|| Some(v.with_arg(0, demanded::narrowed(x, 255 << start, 1)?))),
    }
}

/// Where a byte comes from: a byte of some value, or zero.
type Origin<'d> = Option<(V<'d>, u32)>;

fn origin_of<'d>(v: V<'d>, byte: u32, depth: u32) -> Option<Origin<'d>> {
    let size = v.ty().size() / 8;
    let whole_bytes = |by: u64| by.is_multiple_of(8).then_some(by as u32 / 8);
    let within = |x: V<'d>, byte: u32| origin_of(x, byte, depth + 1);
    if depth > 6 || !v.ty().size().is_multiple_of(8) {
        return None;
    }
    match v.op() {
        N::Or => match (within(v.arg(0), byte)?, within(v.arg(1), byte)?) {
            (None, origin) | (origin, None) => Some(origin),
            _ => None,
        },
        N::And => match v.arg(1).k()? >> (8 * byte) & 255 {
            0 => Some(None),
            255 => within(v.arg(0), byte),
            _ => None,
        },
        N::Shl => byte.checked_sub(whole_bytes(v.arg(1).k()?)?).map_or(Some(None), |from| within(v.arg(0), from)),
        N::Srl => Some(byte + whole_bytes(v.arg(1).k()?)?)
            .filter(|&from| from < size)
            .map_or(Some(None), |from| within(v.arg(0), from)),
        N::Zext if byte >= v.arg(0).ty().bytes() => Some(None),
        N::Zext | N::AnyExt | N::Trunc if byte < v.arg(0).ty().size() / 8 && v.arg(0).ty().bits <= 32 => {
            within(v.arg(0), byte)
        }
        N::Perm => match v.arg(2).k()? as u32 >> (8 * byte) & 255 {
            12 => Some(None),
            from => (from < 8).then(|| Some((v.arg(usize::from(from < 4)), from % 4))),
        },
        N::Load(_) if byte >= v.access().bytes => (v.access().extension == N::Zext).then_some(None),
        N::Bitcast
            if let Some((zero, high)) = v.arg(0).as2(N::Build).filter(|(zero, _)| zero.is(0) && zero.ty() == I16) =>
        {
            byte.checked_sub(zero.ty().bytes()).map_or(Some(None), |from| within(high, from))
        }
        N::Const(_) | N::AnyExt => None,
        _ => Some(Some((v, byte))),
    }
}

/// An `or` that takes each byte from one of two dwords.
pub fn permuted(v: V) -> Option<V> {
    if v.op() != N::Or
        || v.ty() != I32
        || !v.divergent()
        || !is_typed(v)
        || !v.env().has_op(op::V_PERM_B32)
        || !v.args().iter().all(|arg| arg.single())
    {
        return None;
    }
    let origins: Vec<(V, u32)> = (0..4).map(|byte| origin_of(v, byte, 0)?).collect::<Option<_>>()?;
    let (first, second) = (origins[0].0, origins.iter().map(|origin| origin.0).find(|&source| source != origins[0].0));
    let selector = origins.iter().rev().try_fold(0, |selector, &(source, byte)| {
        (source == first || Some(source) == second)
            .then(|| selector << 8 | (byte + if source == first { 4 } else { 0 }))
    })?;
    let is_whole_half = |half: u32| half & 1 == 0 && half >> 8 == (half & 255) + 1;
    let sources = [first, second.unwrap_or(first)];
    if selector == 0x0706_0504 && first.ty().size() == 32 {
        return Some(first.cast(I32));
    }
    let are_halves = is_whole_half(selector & 0xffff) && is_whole_half(selector >> 16);
    let is_plain = v.args().iter().all(|arg| {
        matches!(arg.op(), N::And | N::Shl | N::Srl) && sources.contains(&arg.arg(0)) && arg.arg(0).ty() == I32
    });
    let keeps_sdwa = are_halves
        && (!is_plain
            || sources.iter().any(|source| source.ty().size() == 16)
            || v.args().iter().any(|arg| arg.op() == N::Shl));
    if keeps_sdwa || sources.iter().any(|source| source.ty().size() > 32) {
        return None;
    }
    let [first, second] = sources.map(|source| source.cast(Ty::int(source.ty().size())).any(I32));
    Some(first.tern(N::Perm, second, u64::from(selector)))
}
