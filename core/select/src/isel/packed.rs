//! Vectors: building them, taking them apart, and arithmetic on two lanes at once.

use wavelens_isa::{Feature, Op, op};
use wavelens_mir::{Early, Opcode, Operand, Sub, inst};

use super::float::clamped;
use super::modifiers::modified;
use super::*;

fn packed_operation(op: N, ty: Ty) -> Option<Op> {
    Some(match (op, ty.bits) {
        (N::FAdd, 32) => op::V_PK_ADD_F32,
        (N::FMul, 32) => op::V_PK_MUL_F32,
        (N::Fma, 32) => op::V_PK_FMA_F32,
        (N::FAdd, _) => op::V_PK_ADD_F16,
        (N::FMul, _) => op::V_PK_MUL_F16,
        (N::Fma, _) => op::V_PK_FMA_F16,
        (N::MinNum | N::MinIeee | N::MinimumNum, _) => op::V_PK_MIN_F16,
        (N::MaxNum | N::MaxIeee | N::MaximumNum | N::Canonicalize | N::Clamp, _) => op::V_PK_MAX_F16,
        (N::Minimum, _) => op::V_PK_MINIMUM_F16,
        (N::Maximum, _) => op::V_PK_MAXIMUM_F16,
        (N::Add | N::UAddSat, _) => op::V_PK_ADD_U16,
        (N::Sub | N::SSubSat, _) => op::V_PK_SUB_I16,
        (N::SAddSat, _) => op::V_PK_ADD_I16,
        (N::USubSat, _) => op::V_PK_SUB_U16,
        (N::Mul, _) => op::V_PK_MUL_LO_U16,
        (N::SMin, _) => op::V_PK_MIN_I16,
        (N::SMax, _) => op::V_PK_MAX_I16,
        (N::UMin, _) => op::V_PK_MIN_U16,
        (N::UMax, _) => op::V_PK_MAX_U16,
        (N::Shl, _) => op::V_PK_LSHLREV_B16,
        (N::Srl, _) => op::V_PK_LSHRREV_B16,
        (N::Sra, _) => op::V_PK_ASHRREV_I16,
        _ => return None,
    })
}

/// The lanes of a tuple, with the two halves of a 64-bit value as one part.
fn tuple_parts(v: V) -> Vec<(Operand, Sub)> {
    let mut parts = Vec::with_capacity(v.arity());
    for (lanes, at) in v.args().chunks(2).zip((0..).step_by(2)) {
        let whole = lanes[0]
            .as1(N::Extract(0))
            .filter(|&whole| lanes.get(1).and_then(|high| high.as1(N::Extract(1))) == Some(whole));
        match whole.filter(|whole| whole.uncast().ty().bits == 64 && whole.uncast().divergent() == v.divergent()) {
            Some(whole) => parts.push((whole.into(), Sub::dwords(at, 2))),
            None => parts.extend(lanes.iter().zip(at..).map(|(&lane, at)| (lane.into(), Sub::dword(at)))),
        }
    }
    parts
}

impl<'d> Selector<'d> {
    pub(super) fn packed(&self, v: V<'d>) -> Option<Operand> {
        let op = packed_operation(v.op(), v.ty()).filter(|_| v.ty().is_vector())?;
        let x = v.arg(0);
        Some(match v.op() {
            N::Shl | N::Srl | N::Sra => self.with_modifiers(op, &[bits::amount_of(v), x]),
            N::Canonicalize => self.with_modifiers(op, &[x, x]),
            N::Clamp => self.put(clamped(self.absorbing(op, &[x, x]))),
            N::UAddSat | N::USubSat | N::SAddSat | N::SSubSat => self.put(clamped(self.absorbing(op, &v.args()))),
            N::Add if let Some((product, c)) = v.either().into_iter().find(|(x, _)| x.op() == N::Mul && x.single()) => {
                self.with_modifiers(op::V_PK_MAD_U16, &[product.arg(0), product.arg(1), c])
            }
            _ => self.with_modifiers(op, &v.args()),
        })
    }

    pub(super) fn vector(&self, v: V<'d>) -> Option<Operand> {
        let (x, class) = (v.arg(0), self.env.class(v.ty(), v.divergent()));
        Some(match v.op() {
            N::Build if v.ty().bits == 16 => self.pack(v),
            N::Build => self.sequence(class, tuple_parts(v)),
            N::Extract(at) if v.ty().bits == 32 => self.part(x, Sub::dword(at.into()), class),
            N::Extract(_) => return None,
            _ => {
                let index = v.arg(v.arity() - 1);
                let (index, offset) = index
                    .as_offset()
                    .filter(|&(base, offset)| offset <= 0 || base.non_negative())
                    .unwrap_or((index, 0));
                match v.op() {
                    N::ExtractAt => {
                        self.pseudo(inst!(Opcode::Early(Early::ElementRead), [], x, index, offset), Class::V32)
                    }
                    _ => self.pseudo(
                        inst!(Opcode::Early(Early::ElementWrite), [], x, index, offset, v.arg(1)),
                        self.env.class(v.ty(), true),
                    ),
                }
            }
        })
    }

    fn pack(&self, v: V<'d>) -> Operand {
        let (low, high) = v.two();
        if v.is_const() {
            let bits = (low.k().unwrap_or(0) | high.k().unwrap_or(0) << 16) as i64;
            return self.scalar_constant(bits);
        }
        if !v.divergent() {
            return match (low.as_high_half(), high.as_high_half()) {
                _ if high.is_undef() => low.into(),
                _ if low.is_undef() || low.is(0) => salu!(self, op::S_LSHL_B32, high, 16),
                _ if high.is(0) && !self.env.packed => salu!(self, op::S_AND_B32, self.scalar_constant(0xffff), low),
                (Some(a), Some(b)) => salu!(self, op::S_PACK_HH_B32_B16, a, b),
                (_, Some(b)) => salu!(self, op::S_PACK_LH_B32_B16, low, b),
                (Some(a), _) if self.env.has_op(op::S_PACK_HL_B32_B16) => salu!(self, op::S_PACK_HL_B32_B16, a, high),
                _ => salu!(self, op::S_PACK_LL_B32_B16, low, high),
            };
        }
        if let Some(loaded) = self.load_into_half(low, high) {
            return loaded;
        }
        if let Some(product) = high.as1(N::FpRound).filter(|_| high.ty() == F16)
            && let Some(mix) = self.rounded_mix(product, true, Some(Operand::ABSENT))
        {
            let mut mix = mix;
            mix.uses[3] = self.widened(low, I32).tied();
            return self.put(mix);
        }
        if self.env.true16 {
            let half = |x: V<'d>| if x.is_undef() { self.undefined(Class::V16) } else { x.into() };
            return self.sequence(Class::V32, [(half(low), Sub::LO16), (half(high), Sub::HI16)]);
        }
        let is_canonical = |x: V| x.ty() == F16 && !x.is_undef() && x.is_canonical(0);
        let permute = |b: V<'d>, a: V<'d>, selector| valu!(self, op::V_PERM_B32, b, a, self.scalar_constant(selector));
        let single_high = |x: V<'d>| x.as_high_half().filter(|_| x.uncast().single());
        match (single_high(low), single_high(high)) {
            _ if high.is_undef() => low.into(),
            _ if low.is_undef() || low.is(0) => valu!(self, op::V_LSHLREV_B32, 16, high),
            _ if high.is(0) => valu!(self, op::V_AND_B32, self.scalar_constant(0xffff), low),
            (Some(a), Some(b)) => permute(b, a, 0x0706_0302),
            (None, Some(b)) => valu!(self, op::V_BFI_B32, self.scalar_constant(0xffff), low, b),
            (Some(a), None) => valu!(self, op::V_ALIGNBIT_B32, high, a, 16),
            _ if is_canonical(low) && is_canonical(high) && self.env.has(Feature::Vop3p) => {
                valu!(self, op::V_PACK_B32_F16, modified(low), modified(high))
            }
            _ => permute(high, low, 0x0504_0100),
        }
    }
}
