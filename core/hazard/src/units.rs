//! Sets of registers.

use wavelens_isa::{Bank, Reg};

#[derive(Default)]
pub struct Units([u64; Reg::UNITS.div_ceil(64)]);

impl Units {
    pub fn add(&mut self, reg: Reg) {
        reg.units().filter(|&unit| unit < Reg::UNITS).for_each(|unit| self.0[unit / 64] |= 1 << (unit % 64));
    }

    pub fn meets(&self, reg: Reg) -> bool {
        reg.units().any(|unit| unit < Reg::UNITS && self.0[unit / 64] >> (unit % 64) & 1 != 0)
    }
}

/// VCC among the bits of [`scalar_bits`].
pub const VCC_BITS: u128 = 3 << 106;

/// The SGPRs, VCC and trap registers of a register, as bits that keep aligned pairs together.
pub fn scalar_bits(reg: Reg) -> u128 {
    let first = match reg.bank {
        Bank::Sgpr | Bank::Ttmp => reg.units().start,
        _ if reg.overlaps(Reg::VCC) => 106 + usize::from(reg.index),
        _ => return 0,
    };
    ((1_u128 << reg.width.min(32)) - 1).checked_shl(first as u32).unwrap_or(0)
}
