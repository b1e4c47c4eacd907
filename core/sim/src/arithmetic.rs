//! What an ALU operation computes for one lane, found from its name: a stem, then the types of result and sources.

mod float;
mod integer;

use crate::wave::low_bits;
use half::{bf16, f16};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
    BFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub kind: Kind,
    pub bits: u32,
}

impl Number {
    pub const F16: Number = Number { kind: Kind::Float, bits: 16 };
    pub const F32: Number = Number { kind: Kind::Float, bits: 32 };
    pub const U32: Number = Number { kind: Kind::Unsigned, bits: 32 };

    pub fn named(suffix: &str) -> Option<Number> {
        let (letters, digits) = suffix.split_at(suffix.find(|c: char| c.is_ascii_digit())?);
        let kind = match letters {
            "u" | "b" | "iu" => Kind::Unsigned,
            "i" => Kind::Signed,
            "f" => Kind::Float,
            "bf" if digits == "16" => Kind::BFloat,
            _ => return None,
        };
        Some(Number { kind, bits: digits.parse().ok()? })
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::BFloat)
    }

    pub fn integer(self, bits: u64) -> i128 {
        let unused = 64 - self.bits.min(64);
        if self.kind == Kind::Signed {
            ((bits << unused) as i64 >> unused).into()
        } else {
            (bits & low_bits(self.bits)).into()
        }
    }

    pub fn saturate(self, value: i128) -> i128 {
        let least = if self.kind == Kind::Signed { -(1 << (self.bits - 1)) } else { 0 };
        value.clamp(least, least + (1 << self.bits) - 1)
    }

    /// The value of an integer or floating-point number.
    pub fn value(self, bits: u64) -> f64 {
        match (self.kind, self.bits) {
            (Kind::BFloat, _) => bf16::from_bits(bits as u16).to_f64(),
            (Kind::Float, 16) => f16::from_bits(bits as u16).to_f64(),
            (Kind::Float, 32) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    /// Rounds to the nearest floating-point number, or towards zero to the nearest integer that fits.
    pub fn encode(self, value: f64) -> u64 {
        let value = if value.is_nan() { f64::NAN } else { value };
        // Rounding to an odd `float` first keeps the second rounding right.
        let odd = || {
            let near = value as f32;
            let is_inexact = f64::from(near) != value && near.is_finite() && near.to_bits() & 1 == 0;
            if !is_inexact {
                near
            } else if f64::from(near) < value {
                near.next_up()
            } else {
                near.next_down()
            }
        };
        match (self.kind, self.bits) {
            (Kind::BFloat, _) => bf16::from_f32(odd()).to_bits().into(),
            (Kind::Float, 16) => f16::from_f32(odd()).to_bits().into(),
            (Kind::Float, 32) => (value as f32).to_bits().into(),
            (Kind::Float, _) => value.to_bits(),
            _ => self.saturate(value as i128) as u64 & low_bits(self.bits),
        }
    }

    fn least_normal(self) -> f64 {
        match self.bits {
            16 if self.kind == Kind::Float => f16::MIN_POSITIVE.to_f64(),
            64 => f64::MIN_POSITIVE,
            _ => f32::MIN_POSITIVE.into(),
        }
    }
}

/// The inputs of one lane's computation.
#[derive(Clone, Copy)]
pub struct Lane {
    pub sources: [u64; 3],
    pub ty: Number,
    pub out: Number,
    /// The condition or carry that goes in, and the carry that comes out.
    pub flag: bool,
    pub clamp: bool,
    pub omod: u8,
    pub mode: u32,
    /// The lane's number, or the table of `bitop3`, or the signs of a dot product.
    pub extra: u8,
}

pub type Formula = fn(&mut Lane) -> u64;

impl Lane {
    fn flushed(&self, value: f64, ty: Number, keep_bit: u32) -> f64 {
        let keeps = self.mode >> (keep_bit + if ty.bits == 32 { 4 } else { 6 }) & 1 != 0;
        if !keeps && ty.is_float() && value.abs() < ty.least_normal() { 0f64.copysign(value) } else { value }
    }

    /// A source as an integer.
    fn int(&self, index: usize) -> i128 {
        self.ty.integer(self.sources[index])
    }

    /// A source as a real number.
    pub fn real(&self, index: usize) -> f64 {
        self.flushed(self.ty.value(self.sources[index]), self.ty, 0)
    }

    /// An exact result, which sets the flag if it does not fit.
    fn exact(&mut self, value: i128) -> u64 {
        self.flag = self.out.saturate(value) != value;
        (if self.clamp { self.out.saturate(value) } else { value }) as u64
    }

    pub fn rounded(&self, value: f64) -> u64 {
        if !self.out.is_float() {
            return self.out.encode(value);
        }
        let value = value * [1.0, 2.0, 4.0, 0.5][usize::from(self.omod & 3)];
        let clamps = self.clamp && (!value.is_nan() || self.mode >> 8 & 1 != 0);
        let value = if !clamps {
            value
        } else if value > 0.0 {
            value.min(1.0)
        } else {
            0.0
        };
        let bits = self.out.encode(value);
        if self.flushed(self.out.value(bits), self.out, 1) == 0.0 { bits & 1 << (self.out.bits - 1) } else { bits }
    }
}

/// An operation's name, taken apart.
#[derive(Clone, Copy)]
pub struct Name {
    pub stem: &'static str,
    pub out: Number,
    pub ty: Number,
}

impl Name {
    /// The name without `s_` or `v_`.
    pub fn of(mut stem: &'static str) -> Name {
        let mut types = [None; 2];
        for slot in &mut types {
            if let Some((rest, ty)) =
                stem.rsplit_once('_').and_then(|(rest, suffix)| Some((rest, Number::named(suffix)?)))
            {
                (stem, *slot) = (rest, Some(ty));
            }
        }
        let ty = types[0].unwrap_or(Number::U32);
        Name { stem, out: types[1].unwrap_or(ty), ty }
    }

    pub fn formula(self) -> Option<Formula> {
        if self.ty.is_float() || self.out.is_float() { float::formula(self.stem) } else { integer::formula(self.stem) }
    }
}

/// The outcomes that a comparison accepts: less 1, equal 2, greater 4 and unordered 8.
pub fn accepted_orders(condition: &str) -> Option<u8> {
    const CONDITIONS: [&str; 16] =
        ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"];
    CONDITIONS
        .iter()
        .position(|&known| known == if condition == "ne" { "lg" } else { condition })
        .map(|index| index as u8)
}

pub fn compare(lane: &Lane, accepted: u8) -> bool {
    let order =
        if lane.ty.is_float() { lane.real(0).partial_cmp(&lane.real(1)) } else { Some(lane.int(0).cmp(&lane.int(1))) };
    accepted & order.map_or(8, |order| 1 << (order as i8 + 1)) != 0
}
