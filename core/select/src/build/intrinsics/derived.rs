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
            "ushl.sat" | "sshl.sat" => saturating_shift(call.arg(0)?, call.arg(1)?, call.name == "sshl.sat"),
            "umul.fix" | "smul.fix" => {
                let extension = if call.name == "smul.fix" { N::Sext } else { N::Zext };
                let wide = ty.of(Ty::int(2 * ty.width()));
                call.arg(0)?.to(extension, wide).times(call.arg(1)?.to(extension, wide)).srl(call.imm(2)?).any(ty)
            }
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
        true => (shifted.sra(amount), x.cmp(Cc::LT, 0).select(ones.srl(1).not(), ones.srl(1))),
        false => (shifted.srl(amount), ones),
    };
    x.cmp(Cc::NE, back).select(limit, shifted)
}
