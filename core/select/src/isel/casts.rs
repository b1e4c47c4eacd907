//! Truncations and extensions of integers.

use wavelens_isa::op;
use wavelens_mir::{Opcode, Operand, Sub, inst};

use super::*;

/// The operand of a scalar bit-field extraction.
pub fn field(offset: u64, width: u64) -> i64 {
    (offset | width << 16) as i64
}

impl<'d> Selector<'d> {
    pub(super) fn cast(&self, v: V<'d>) -> Option<Operand> {
        let (x, to, divergent) = (v.arg(0), v.ty(), v.divergent());
        Some(match (v.op(), x.ty().width()) {
            (N::Trunc, _) => self.truncate(x, to),
            (N::SextInReg(bits), _) => self.extend_in_place(v, bits.into()),
            (extension, 1) => {
                let one = if extension == N::Sext { -1 } else { 1 };

                let low = valu!(self, op::V_CNDMASK_B32, 0, one, x);
                match to.bits {
                    64 if extension == N::Sext => self.pair(true, low, low),
                    64 => self.pair(true, low, self.scalar_constant(0)),
                    16 => self.low_half(low),
                    _ => low,
                }
            }
            (extension, from) => {
                let low = if from == 16 { self.extend_half(extension, x) } else { x.into() };
                let high = match extension {
                    _ if to == I32 => return Some(low),
                    N::AnyExt => self.undefined(Class::S32),
                    N::Zext if divergent => self.vector_constant(0),
                    N::Zext => self.scalar_constant(0),
                    _ if divergent => valu!(self, op::V_ASHRREV_I32, 31, low),
                    _ => salu!(self, op::S_ASHR_I32, low, 31),
                };
                self.pair(divergent, low, high)
            }
        })
    }

    fn truncate(&self, x: V<'d>, to: Ty) -> Operand {
        let is_half = self.env.true16 && x.divergent();
        if to == I1 {
            return self.test_lowest_bit(x, true);
        }
        match (x.ty().bits, to.bits) {
            (64, 32)
                if x.divergent()
                    && let Some((whole, by @ ..32)) = x.with_k(N::Srl) =>
            {
                let by = self.scalar_constant(by as i64);
                valu!(self, op::V_ALIGNBIT_B32, self.half_of(whole, 1), self.half_of(whole, 0), by)
            }
            (32, 16) if is_half && let Some(whole) = x.by(N::Srl, 16) => self.part(whole, Sub::HI16, Class::V16),
            (_, 16) if is_half => self.part(x, Sub::LO16, Class::V16),
            (64, _) => self.half_of(x, 0),
            _ if x.divergent() => x.into(),
            _ => self.pseudo(inst!(Opcode::Copy, [], x), Class::S32),
        }
    }

    pub(super) fn test_lowest_bit(&self, x: V<'d>, is_set: bool) -> Operand {
        let low = if x.ty() == I64 { self.half_of(x, 0) } else { x.into() };
        let pick = |ops: [wavelens_isa::Op; 2]| ops[usize::from(is_set)];
        match x.divergent() {
            true if self.env.true16 && x.ty() == I16 => {
                valu!(self, pick([op::V_CMP_NE_U16, op::V_CMP_EQ_U16]), valu!(self, op::V_AND_B16, 1, low), 1)
            }
            true => valu!(self, pick([op::V_CMP_NE_U32, op::V_CMP_EQ_U32]), valu!(self, op::V_AND_B32, 1, low), 1),
            false => self.set_scc(inst!(
                pick([op::S_CMP_LG_U32, op::S_CMP_EQ_U32]),
                [],
                salu!(self, op::S_AND_B32, 1, low),
                1
            )),
        }
    }

    fn extend_half(&self, extension: N, x: V<'d>) -> Operand {
        match extension {
            N::AnyExt => self.widened(x, I32),
            N::Sext if x.divergent() => valu!(self, op::V_BFE_I32, self.widened(x, I32), 0, 16),
            N::Sext => salu!(self, op::S_SEXT_I32_I16, x),
            _ if self.clears_high_half(x) => x.into(),
            _ if !x.divergent() => salu!(self, op::S_AND_B32, self.scalar_constant(0xffff), x),
            _ if self.env.true16 => self.sequence(
                Class::V32,
                [(x.into(), Sub::LO16), (self.move_of(op::V_MOV_B16.into(), 0.into()), Sub::HI16)],
            ),
            _ => valu!(self, op::V_AND_B32, self.scalar_constant(0xffff), x),
        }
    }

    /// Before GFX10, the short 16-bit integer instructions write zeros above their result.
    fn clears_high_half(&self, x: V) -> bool {
        use N::*;
        self.env.generation < 10 && matches!(x.op(), Add | Sub | Mul | Shl | Srl | Sra | SMin | SMax | UMin | UMax)
    }

    fn extend_in_place(&self, v: V<'d>, bits: u64) -> Operand {
        let (x, divergent) = (v.arg(0), v.divergent());
        if v.ty() == I64 {
            if !divergent {
                return salu!(self, op::S_BFE_I64, x, field(0, bits));
            }
            let low = self.half_of(x, 0);
            let low = if bits < 32 { valu!(self, op::V_BFE_I32, low, 0, bits as i64) } else { low };
            return self.pair(true, low, valu!(self, op::V_ASHRREV_I32, 31, low));
        }
        let shifted = x.with_k(N::Srl).or(x.with_k(N::Sra)).filter(|&(_, by)| v.ty() == I32 && by + bits <= 32);
        match (shifted, bits) {
            (Some((whole, offset)), _) => self.bit_field(true, whole, offset, bits),
            _ if divergent => {
                let extended = valu!(self, op::V_BFE_I32, self.widened(x, I32), 0, bits as i64);
                if v.ty() == I16 && self.env.true16 { self.part(extended, Sub::LO16, Class::V16) } else { extended }
            }
            (_, 8) => salu!(self, op::S_SEXT_I32_I8, x),
            (_, 16) => salu!(self, op::S_SEXT_I32_I16, x),
            _ => salu!(self, op::S_BFE_I32, x, field(0, bits)),
        }
    }

    pub(super) fn bit_field(&self, is_signed: bool, x: V<'d>, offset: u64, width: u64) -> Operand {
        match x.divergent() {
            true => valu!(self, if is_signed { op::V_BFE_I32 } else { op::V_BFE_U32 }, x, offset as i64, width as i64),
            false => salu!(self, if is_signed { op::S_BFE_I32 } else { op::S_BFE_U32 }, x, field(offset, width)),
        }
    }
}
