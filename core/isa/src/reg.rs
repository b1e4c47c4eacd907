//! Physical registers.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bank {
    Sgpr,
    Vgpr,
    Agpr,
    Ttmp,
    /// VCC, EXEC, M0 and the other named registers: see the constants of [`Reg`].
    Special,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Half {
    #[default]
    Whole,
    Low,
    High,
}

/// `width` consecutive 32-bit registers, or one half of a VGPR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg {
    pub bank: Bank,
    pub index: u16,
    pub width: u8,
    pub half: Half,
}

impl Reg {
    pub const VCC: Reg = Reg::special(0, 2);
    pub const VCC_LO: Reg = Reg::special(0, 1);
    pub const VCC_HI: Reg = Reg::special(1, 1);
    pub const EXEC: Reg = Reg::special(2, 2);
    pub const EXEC_LO: Reg = Reg::special(2, 1);
    pub const EXEC_HI: Reg = Reg::special(3, 1);
    pub const FLAT_SCRATCH: Reg = Reg::special(4, 2);
    pub const FLAT_SCRATCH_LO: Reg = Reg::special(4, 1);
    pub const FLAT_SCRATCH_HI: Reg = Reg::special(5, 1);
    pub const XNACK_MASK: Reg = Reg::special(6, 2);
    pub const TBA: Reg = Reg::special(8, 2);
    pub const TMA: Reg = Reg::special(10, 2);
    pub const M0: Reg = Reg::special(12, 1);
    pub const SCC: Reg = Reg::special(13, 1);
    pub const MODE: Reg = Reg::special(14, 1);
    /// This and the registers below stand for an operand of any width.
    pub const NULL: Reg = Reg::special(15, 1);
    pub const VCCZ: Reg = Reg::special(16, 1);
    pub const EXECZ: Reg = Reg::special(17, 1);
    pub const LDS_DIRECT: Reg = Reg::special(18, 1);
    pub const SHARED_BASE: Reg = Reg::special(19, 1);
    pub const SHARED_LIMIT: Reg = Reg::special(20, 1);
    pub const PRIVATE_BASE: Reg = Reg::special(21, 1);
    pub const PRIVATE_LIMIT: Reg = Reg::special(22, 1);
    pub const POPS_EXITING_WAVE_ID: Reg = Reg::special(23, 1);

    /// The number of 32-bit registers in all banks: the bound of [`Reg::units`].
    pub const UNITS: usize = Self::SCALAR_UNITS + 512;
    /// Scalar registers come first among the units.
    pub const SCALAR_UNITS: usize = 160;

    pub const fn new(bank: Bank, index: u16, width: u8) -> Reg {
        Reg { bank, index, width, half: Half::Whole }
    }

    pub const fn sgpr(index: u16, width: u8) -> Reg {
        Reg::new(Bank::Sgpr, index, width)
    }

    pub const fn vgpr(index: u16, width: u8) -> Reg {
        Reg::new(Bank::Vgpr, index, width)
    }

    pub const fn agpr(index: u16, width: u8) -> Reg {
        Reg::new(Bank::Agpr, index, width)
    }

    const fn special(index: u16, width: u8) -> Reg {
        Reg::new(Bank::Special, index, width)
    }

    pub const fn with_half(self, half: Half) -> Reg {
        Reg { half, ..self }
    }

    /// The `width` registers that start `offset` registers into this one.
    pub const fn part(self, offset: u16, width: u8) -> Reg {
        Reg::new(self.bank, self.index + offset, width)
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self.bank, Bank::Vgpr | Bank::Agpr)
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        !self.is_vector()
    }

    /// Its 32-bit registers in one numbering for all banks.
    #[inline]
    pub fn units(self) -> Range<usize> {
        let first = usize::from(self.index) + Self::first_unit(self.bank);
        first..first + usize::from(self.width)
    }

    pub fn of_unit(unit: usize) -> Reg {
        let banks = [Bank::Agpr, Bank::Vgpr, Bank::Special, Bank::Ttmp];
        let bank = banks.into_iter().find(|&bank| unit >= Self::first_unit(bank)).unwrap_or(Bank::Sgpr);
        Reg::new(bank, (unit - Self::first_unit(bank)) as u16, 1)
    }

    #[inline]
    const fn first_unit(bank: Bank) -> usize {
        match bank {
            Bank::Sgpr => 0,
            Bank::Ttmp => 112,
            Bank::Special => 128,
            Bank::Vgpr => Self::SCALAR_UNITS,
            Bank::Agpr => Self::SCALAR_UNITS + 256,
        }
    }

    #[inline]
    pub fn overlaps(self, other: Reg) -> bool {
        self.bank == other.bank
            && self.index < other.index + u16::from(other.width)
            && other.index < self.index + u16::from(self.width)
            && (self.half == other.half || self.half == Half::Whole || other.half == Half::Whole)
    }

    pub fn contains(self, other: Reg) -> bool {
        self.bank == other.bank
            && self.index <= other.index
            && other.index + u16::from(other.width) <= self.index + u16::from(self.width)
            && (self.half == Half::Whole || self.half == other.half)
    }
}
