//! Target-independent intrinsics that are short expressions in other operations.

use smallvec::smallvec;

use super::*;

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn derived(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (dag, ty) = (self.dag, call.ty);
        let count = ty.count();
        one(match call.name {
            "allow.runtime.check" | "allow.ubsan.check" => dag.bool(true),
            "stepvector" => dag.build_with(count, |at| dag.int(ty.element(), at.into())),
            "vector.reverse" => {
                let vector = call.arg(0)?;
                dag.build_with(count, |at| vector.lane(count - 1 - at))
            }
            "vector.extract" => {
                let (lanes, first) = (call.arg(0)?.lanes(), call.imm(1)? as usize);
                dag.build(lanes.get(first..first + count as usize).ok_or("these lanes are not in the vector")?)
            }
            "vector.insert" => {
                let (mut lanes, part, first) = (call.arg(0)?.lanes(), call.arg(1)?.lanes(), call.imm(2)? as usize);
                lanes
                    .get_mut(first..first + part.len())
                    .ok_or("these lanes are not in the vector")?
                    .copy_from_slice(&part);
                dag.build(&lanes)
            }
            "vector.splice" | "vector.splice.left" | "vector.splice.right" => {
                let (a, b, shift) = (call.arg(0)?, call.arg(1)?, call.imm(2)?);
                let shift = if call.name.ends_with("right") { shift.wrapping_neg() } else { shift };
                let first =
                    if (shift as i32) < 0 || call.name.ends_with("right") { count.wrapping_add(shift) } else { shift };
                if first > count {
                    return Err("these lanes are not in the vectors".into());
                }
                dag.build_with(
                    count,
                    |at| if first + at < count { a.lane(first + at) } else { b.lane(first + at - count) },
                )
            }
            "clmul" => {
                let (a, b) = (call.arg(0)?, call.arg(1)?);
                (0..ty.width()).fold(a.like(0), |sum, bit| sum.xor(a.times(b.and(b.like(1).shl(bit)))))
            }
            "ushl.sat" | "sshl.sat" => saturating_shift(call.arg(0)?, call.arg(1)?, call.name == "sshl.sat"),
            name if name.contains(".fix") => fixed_point(name, call.arg(0)?, call.arg(1)?, call.imm(2)?)?,
            "modf" => {
                let (x, whole) = (call.arg(0)?, call.arg(0)?.un(N::FTrunc));
                let fraction = x.fabs().cmp(Cc::EQ, f64::INFINITY).select(x.like(0), x.fsub(whole));
                return Ok(Some(smallvec![fraction.bin(N::CopySign, x), whole]));
            }
            _ => return Ok(None),
        })
    }
}

/// A shift has overflowed if shifting back gives another value.
fn saturating_shift<'d>(x: V<'d>, amount: V<'d>, is_signed: bool) -> V<'d> {
    let (shifted, ones) = (x.shl(amount), x.like(u64::MAX));
    let (back, limit) = match is_signed {
        true => (shifted.sra(amount), x.sign().xor(ones.srl(1))),
        false => (shifted.srl(amount), ones),
    };
    x.cmp(Cc::NE, back).select(limit, shifted)
}

/// A product or a quotient of numbers with `scale` bits after the point, rounded down.
fn fixed_point<'d>(name: &str, a: V<'d>, b: V<'d>, scale: u32) -> Outcome<V<'d>> {
    let (ty, is_signed, is_product) = (a.ty(), name.starts_with('s'), name[1..].starts_with("mul"));
    if scale > ty.width() || ty.width() > if is_product { 64 } else { 32 } {
        return Err(format!("llvm.{name} is not supported for {ty} with this scale"));
    }
    let (extension, wide) = (if is_signed { N::Sext } else { N::Zext }, ty.of(Ty::int(2 * ty.width())));
    let (a, b) = (a.to(extension, wide), b.to(extension, wide));
    let exact = match (is_product, is_signed) {
        (true, true) => a.times(b).sra(scale),
        (true, false) => a.times(b).srl(scale),
        (false, false) => a.shl(scale).bin(N::UDiv, b),
        (false, true) => {
            let (quotient, rest) = (a.shl(scale).bin(N::SDiv, b), a.shl(scale).bin(N::SRem, b));
            rest.cmp(Cc::NE, 0).and(a.xor(b).cmp(Cc::LT, 0)).select(quotient.minus(1), quotient)
        }
    };
    let most = a.like(u64::MAX).srl(ty.width() + u32::from(is_signed));
    Ok(match name.ends_with(".sat") {
        true if is_signed => exact.smin(most).smax(most.not()),
        true => exact.umin(most),
        false => exact,
    }
    .any(ty))
}
