//! Operand types, and the constants that fit in an instruction without a literal.

use crate::feature::Feature;
use crate::target::Target;

/// How an operand reads a constant. Operands of more than 64 bits splat one of 32 or 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    I16,
    F16,
    Bf16,
    I32,
    F32,
    I64,
    F64,
    V2I16,
    V2F16,
    V2Bf16,
    V2F32,
}

/// The float constants in hardware order. The last, 1/(2*pi), needs [`Feature::Inv2piInlineImm`].
pub const FLOAT_NAMES: [&str; 9] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
const F16: [u16; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const F32: [f32; 9] = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, f32::from_bits(0x3e22_f983)];
const F64: [f64; 9] = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, f64::from_bits(0x3fc4_5f30_6dc9_c882)];

impl Type {
    /// The width of a constant of this type.
    pub fn bits(self) -> u32 {
        match self {
            Type::I16 | Type::F16 | Type::Bf16 => 16,
            Type::I64 | Type::F64 => 64,
            _ => 32,
        }
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Type::I16 | Type::I32 | Type::I64 | Type::V2I16)
    }

    pub fn is_packed(self) -> bool {
        matches!(self, Type::V2I16 | Type::V2F16 | Type::V2Bf16 | Type::V2F32)
    }

    /// `imm` cut to this type's width and sign-extended.
    pub fn wrap(self, imm: i64) -> i64 {
        let unused = 64 - self.bits();
        imm << unused >> unused
    }

    pub fn is_inline(self, imm: i64, target: &Target) -> bool {
        (-16..=64).contains(&self.wrap(imm)) || self.inline_float(imm, target).is_some()
    }

    /// Which of [`FLOAT_NAMES`] has these bits.
    pub(crate) fn inline_float(self, imm: i64, target: &Target) -> Option<usize> {
        let narrow = if self.bits() == 16 { u32::from(imm as u16) } else { imm as u32 };
        let index = match self {
            Type::F16 | Type::V2F16 => F16.iter().position(|&bits| u32::from(bits) == narrow),
            Type::Bf16 | Type::V2Bf16 => F32.iter().position(|float| float.to_bits() >> 16 == narrow),
            Type::I64 | Type::F64 => F64.iter().position(|float| float.to_bits() == imm as u64),
            _ => F32.iter().position(|float| float.to_bits() == imm as u32),
        };
        index.filter(|&index| index + 1 < FLOAT_NAMES.len() || target.has(Feature::Inv2piInlineImm))
    }

    /// Whether a 32-bit literal can stand for `imm`. It is the high half of a double.
    pub fn fits_literal(self, imm: i64) -> bool {
        match self {
            Type::F64 => imm as u32 == 0,
            Type::I64 => i32::try_from(imm).is_ok() || u32::try_from(imm).is_ok(),
            _ => true,
        }
    }
}
