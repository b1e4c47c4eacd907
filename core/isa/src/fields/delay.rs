//! The operand of `s_delay_alu`.

/// Up to two dependencies: one of the next instruction, and one of the instruction `skip` places after that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delay {
    /// An index into [`Delay::DEPENDENCIES`].
    pub first: u8,
    pub skip: u8,
    pub second: u8,
}

impl Delay {
    pub const DEPENDENCIES: [&str; 12] = [
        "NO_DEP",
        "VALU_DEP_1",
        "VALU_DEP_2",
        "VALU_DEP_3",
        "VALU_DEP_4",
        "TRANS32_DEP_1",
        "TRANS32_DEP_2",
        "TRANS32_DEP_3",
        "FMA_ACCUM_CYCLE_1",
        "SALU_CYCLE_1",
        "SALU_CYCLE_2",
        "SALU_CYCLE_3",
    ];
    pub const SKIPS: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];
    /// What to add to a distance to get its index in [`Delay::DEPENDENCIES`].
    pub const VALU: u8 = 0;
    pub const TRANS: u8 = 4;
    pub const SALU: u8 = 8;

    pub fn decode(bits: u16) -> Delay {
        Delay { first: bits as u8 & 15, skip: bits as u8 >> 4 & 7, second: (bits >> 7) as u8 & 15 }
    }

    pub fn encode(self) -> u16 {
        u16::from(self.first) | u16::from(self.skip) << 4 | u16::from(self.second) << 7
    }
}
