//! Value types of the selection graph. Pointers are integers here, and a one-lane vector is a scalar.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Kind {
    Int,
    Float,
    Brain,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Ty {
    pub kind: Kind,
    /// Width of one lane.
    pub bits: u16,
    pub lanes: u16,
}

pub const VOID: Ty = Ty::int(0);
pub const I1: Ty = Ty::int(1);
pub const I8: Ty = Ty::int(8);
pub const I16: Ty = Ty::int(16);
pub const I32: Ty = Ty::int(32);
pub const I64: Ty = Ty::int(64);
pub const F16: Ty = Ty::float(16);
pub const F32: Ty = Ty::float(32);
pub const F64: Ty = Ty::float(64);
pub const BF16: Ty = Ty { kind: Kind::Brain, bits: 16, lanes: 1 };

pub const V2F16: Ty = F16.times(2);
pub const V2I32: Ty = I32.times(2);

impl Ty {
    pub const fn int(bits: u32) -> Ty {
        Ty { kind: Kind::Int, bits: bits as u16, lanes: 1 }
    }

    pub const fn float(bits: u32) -> Ty {
        Ty { kind: Kind::Float, bits: bits as u16, lanes: 1 }
    }

    pub const fn times(self, lanes: u32) -> Ty {
        Ty { lanes: lanes as u16, ..self }
    }

    pub const fn element(self) -> Ty {
        self.times(1)
    }

    /// The same number of lanes, each of type `element`.
    pub const fn of(self, element: Ty) -> Ty {
        Ty { lanes: self.lanes, ..element }
    }

    pub const fn as_int(self) -> Ty {
        Ty { kind: Kind::Int, ..self }
    }

    pub const fn width(self) -> u32 {
        self.bits as u32
    }

    pub const fn count(self) -> u32 {
        self.lanes as u32
    }

    pub const fn size(self) -> u32 {
        self.width() * self.count()
    }

    pub const fn dwords(self) -> u32 {
        self.size().div_ceil(32)
    }

    pub const fn bytes(self) -> u32 {
        self.size().div_ceil(8)
    }

    pub const fn is_vector(self) -> bool {
        self.lanes > 1
    }

    pub fn is_int(self) -> bool {
        self.kind == Kind::Int
    }

    /// A scalar integer that fits a machine word, which is what bit-level reasoning handles.
    pub fn is_word(self) -> bool {
        self.is_int() && self.lanes == 1 && self.bits <= 64
    }

    pub const fn mask(self) -> u64 {
        low_bits(self.width())
    }

    pub const fn sign_bit(self) -> u64 {
        (self.mask() >> 1) + 1
    }

    pub fn signed(self, value: u64) -> i64 {
        sign_extend(value, self.width())
    }

    pub fn encode(self, value: f64) -> u64 {
        match (self.kind, self.bits) {
            (Kind::Brain, _) => half::bf16::from_f64(value).to_bits().into(),
            (_, 16) => half::f16::from_f64(value).to_bits().into(),
            (_, 32) => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    pub fn decode(self, bits: u64) -> f64 {
        match (self.kind, self.bits) {
            (Kind::Brain, _) => half::bf16::from_bits(bits as u16).to_f64(),
            (_, 16) => half::f16::from_bits(bits as u16).to_f64(),
            (_, 32) => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub fn mantissa_bits(self) -> u32 {
        match (self.kind, self.bits) {
            (Kind::Brain, _) => 7,
            (_, 16) => 10,
            (_, 32) => 23,
            _ => 52,
        }
    }

    pub fn quiet_nan(self) -> u64 {
        self.encode(f64::INFINITY) | 1 << (self.mantissa_bits() - 1)
    }
}

impl std::fmt::Display for Ty {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = ["i", "f", "bf"][self.kind as usize];
        match self.lanes {
            1 => write!(out, "{kind}{}", self.bits),
            lanes => write!(out, "<{lanes} x {kind}{}>", self.bits),
        }
    }
}

pub const fn low_bits(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

pub fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    (value << unused) as i64 >> unused
}

/// Whether the set bits are exactly the low ones.
pub fn is_low_mask(value: u64) -> bool {
    value != 0 && value & value.wrapping_add(1) == 0
}
