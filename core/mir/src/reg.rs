//! Registers. Everything is counted in 16-bit lanes, so that halves and tuples are one mechanism.

use std::ops::Range;

/// One bit per 16-bit lane of a register; the widest has 32 dwords.
pub type Lanes = u64;

/// A run of lanes within a register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sub {
    pub first: u8,
    /// Zero stands for the whole register.
    pub count: u8,
}

impl Sub {
    pub const WHOLE: Sub = Sub { first: 0, count: 0 };
    pub const LO16: Sub = Sub { first: 0, count: 1 };
    pub const HI16: Sub = Sub { first: 1, count: 1 };
    pub const SUB0: Sub = Sub::dword(0);
    pub const SUB1: Sub = Sub::dword(1);

    pub const fn dword(index: u32) -> Sub {
        Sub::dwords(index, 1)
    }

    pub const fn dwords(first: u32, count: u32) -> Sub {
        Sub::halves(first * 2, count * 2)
    }

    pub const fn halves(first: u32, count: u32) -> Sub {
        Sub { first: first as u8, count: count as u8 }
    }

    pub const fn is_whole(self) -> bool {
        self.count == 0
    }

    /// The part `inner` of this part.
    pub const fn then(self, inner: Sub) -> Sub {
        if inner.is_whole() { self } else { Sub { first: self.first + inner.first, count: inner.count } }
    }

    /// The lanes that this part covers in a register of `class`.
    pub const fn lanes(self, class: Class) -> Lanes {
        let count = if self.is_whole() { class.halves } else { self.count };
        (u64::MAX >> (64 - count as u32)) << self.first
    }
}

/// A physical register: a run of 16-bit units in one numbering of all register files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Phys {
    pub unit: u16,
    pub halves: u8,
}

impl Phys {
    pub const UNITS: usize = 768 * 2;
    const FIRST_VGPR: u32 = 256;
    const FIRST_AGPR: u32 = 512;

    pub const VCC: Phys = Phys::at(106, 2);
    pub const VCC_LO: Phys = Phys::at(106, 1);
    pub const VCC_HI: Phys = Phys::at(107, 1);
    pub const M0: Phys = Phys::at(124, 1);
    pub const EXEC: Phys = Phys::at(126, 2);
    pub const EXEC_LO: Phys = Phys::at(126, 1);
    pub const EXEC_HI: Phys = Phys::at(127, 1);
    pub const FLAT_SCRATCH: Phys = Phys::at(128, 2);
    pub const XNACK_MASK: Phys = Phys::at(130, 2);
    pub const NULL: Phys = Phys::at(132, 1);
    pub const NULL64: Phys = Phys::at(132, 2);
    pub const SHARED_BASE: Phys = Phys::at(134, 2);
    pub const SHARED_LIMIT: Phys = Phys::at(136, 2);
    pub const PRIVATE_BASE: Phys = Phys::at(138, 2);
    pub const PRIVATE_LIMIT: Phys = Phys::at(140, 2);
    pub const SCC: Phys = Phys::at(142, 1);
    pub const MODE: Phys = Phys::at(143, 1);
    pub const POPS_EXITING_WAVE_ID: Phys = Phys::at(144, 1);
    pub const LDS_DIRECT: Phys = Phys::at(145, 1);
    /// Stand-ins that frame lowering replaces: the scratch descriptor, the stack pointer and the frame pointer.
    pub const SCRATCH_RSRC: Phys = Phys::at(148, 4);
    pub const STACK_POINTER: Phys = Phys::sgpr(32);
    pub const FRAME_POINTER: Phys = Phys::sgpr(33);
    pub const RETURN_ADDRESS: Phys = Phys::sgprs(30, 2);

    const fn at(dword: u32, dwords: u32) -> Phys {
        Phys { unit: (dword * 2) as u16, halves: (dwords * 2) as u8 }
    }

    pub const fn sgpr(index: u32) -> Phys {
        Phys::at(index, 1)
    }

    pub const fn sgprs(first: u32, count: u32) -> Phys {
        Phys::at(first, count)
    }

    pub const fn ttmp(index: u32) -> Phys {
        Phys::at(108 + index, 1)
    }

    pub const fn vgpr(index: u32) -> Phys {
        Phys::vgprs(index, 1)
    }

    pub const fn vgprs(first: u32, count: u32) -> Phys {
        Phys::at(Phys::FIRST_VGPR + first, count)
    }

    pub const fn agprs(first: u32, count: u32) -> Phys {
        Phys::at(Phys::FIRST_AGPR + first, count)
    }

    /// Special registers count as scalar.
    pub const fn bank(self) -> Bank {
        match self.unit as u32 / 2 {
            ..Phys::FIRST_VGPR => Bank::Sgpr,
            Phys::FIRST_VGPR..Phys::FIRST_AGPR => Bank::Vgpr,
            _ => Bank::Agpr,
        }
    }

    /// The number of its first dword within its bank.
    pub const fn index(self) -> u32 {
        self.unit as u32 / 2 % 256
    }

    pub const fn dwords(self) -> u32 {
        (self.halves as u32).div_ceil(2)
    }

    /// Whether it is one of `s0` to `s105`, or a tuple of them.
    pub const fn is_plain_sgpr(self) -> bool {
        self.unit < Phys::VCC.unit
    }

    pub const fn part(self, sub: Sub) -> Phys {
        if sub.is_whole() { self } else { Phys { unit: self.unit + sub.first as u16, halves: sub.count } }
    }

    pub const fn dword(self, index: u32) -> Phys {
        self.part(Sub::dword(index))
    }

    /// The whole dwords that it lies in.
    pub const fn widened(self) -> Phys {
        Phys { unit: self.unit & !1, halves: self.halves + (self.halves & 1) }
    }

    pub const fn units(self) -> Range<usize> {
        self.unit as usize..self.unit as usize + self.halves as usize
    }

    pub const fn overlaps(self, other: Phys) -> bool {
        self.unit < other.unit + other.halves as u16 && other.unit < self.unit + self.halves as u16
    }

    pub const fn contains(self, other: Phys) -> bool {
        self.unit <= other.unit && other.unit + other.halves as u16 <= self.unit + self.halves as u16
    }

    pub const fn class(self) -> Class {
        Class { bank: self.bank(), halves: self.halves, constraints: Constraints::empty() }
    }
}

/// A virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VReg(pub u32);

impl VReg {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reg {
    Phys(Phys),
    Virtual(VReg),
}

impl Reg {
    pub const fn vreg(self) -> Option<VReg> {
        if let Reg::Virtual(reg) = self { Some(reg) } else { None }
    }

    pub const fn phys(self) -> Option<Phys> {
        if let Reg::Phys(reg) = self { Some(reg) } else { None }
    }

    pub fn overlaps(self, other: Reg) -> bool {
        match (self, other) {
            (Reg::Phys(a), Reg::Phys(b)) => a.overlaps(b),
            _ => self == other,
        }
    }
}

impl From<VReg> for Reg {
    fn from(reg: VReg) -> Reg {
        Reg::Virtual(reg)
    }
}

impl From<Phys> for Reg {
    fn from(reg: Phys) -> Reg {
        Reg::Phys(reg)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Sgpr,
    Vgpr,
    Agpr,
    /// A VGPR or an AGPR, as the allocator likes.
    AnyVector,
    /// A divergent `i1` that has not been lowered to a scalar mask yet.
    LaneMask,
}

bitflags::bitflags! {
    /// What narrows a class. Alignment is not here: it follows from bank, width and target.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Constraints: u8 {
        const NO_M0 = 1;
        const NO_EXEC = 1 << 1;
        /// Numbered SGPRs only: not VCC either.
        const PLAIN = 1 << 2 | 3;
        /// The first 128 VGPRs, which the short 16-bit encodings can name.
        const LOW_128 = 1 << 3;
        /// SGPRs that no callee preserves: the address of a tail call.
        const CALL_CLOBBERED = 1 << 4 | 7;
    }
}

/// What a virtual register may be assigned to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub bank: Bank,
    pub halves: u8,
    pub constraints: Constraints,
}

impl Class {
    pub const S32: Class = Class::sgpr(1);
    pub const S64: Class = Class::sgpr(2);
    pub const V16: Class = Class { bank: Bank::Vgpr, halves: 1, constraints: Constraints::empty() };
    pub const V32: Class = Class::vgpr(1);
    pub const V64: Class = Class::vgpr(2);
    pub const LANE_MASK: Class = Class::new(Bank::LaneMask, 1);

    pub const fn new(bank: Bank, dwords: u32) -> Class {
        Class { bank, halves: (dwords * 2) as u8, constraints: Constraints::empty() }
    }

    pub const fn sgpr(dwords: u32) -> Class {
        Class::new(Bank::Sgpr, dwords)
    }

    pub const fn vgpr(dwords: u32) -> Class {
        Class::new(Bank::Vgpr, dwords)
    }

    pub const fn with(self, constraints: Constraints) -> Class {
        Class { constraints: self.constraints.union(constraints), ..self }
    }

    pub const fn dwords(self) -> u32 {
        (self.halves as u32).div_ceil(2)
    }

    pub const fn bits(self) -> u32 {
        self.halves as u32 * 16
    }

    pub const fn lanes(self) -> Lanes {
        Sub::WHOLE.lanes(self)
    }

    pub const fn is_scalar(self) -> bool {
        matches!(self.bank, Bank::Sgpr)
    }

    pub const fn is_vector(self) -> bool {
        matches!(self.bank, Bank::Vgpr | Bank::Agpr | Bank::AnyVector)
    }

    /// The class of one of its parts.
    pub const fn part(self, sub: Sub) -> Class {
        if sub.is_whole() { self } else { Class { halves: sub.count, ..self } }
    }

    /// The bank that satisfies both classes.
    pub fn common_bank(self, other: Class) -> Option<Bank> {
        match (self.bank, other.bank) {
            (a, b) if a == b => Some(a),
            (Bank::AnyVector, b @ (Bank::Vgpr | Bank::Agpr)) | (b @ (Bank::Vgpr | Bank::Agpr), Bank::AnyVector) => {
                Some(b)
            }
            _ => None,
        }
    }

    /// The largest class that lies within both.
    pub fn common(self, other: Class) -> Option<Class> {
        let bank = self.common_bank(other).filter(|_| self.halves == other.halves)?;
        Some(Class { bank, ..self.with(other.constraints) })
    }
}
