//! What a caller can choose, besides the target.

bitflags::bitflags! {
    /// Single behaviours of other LLVM releases.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Compat: u8 {
        /// Kernel inputs that are never used are dropped, without attributes saying so.
        const INFER_INPUTS = 1;
        /// `s_delay_alu` before a scalar read of a vector result.
        const DELAY_VALU_SALU = 1 << 1;
        /// GlobalISel reads a lane straight into `m0`.
        const READLANE_M0 = 1 << 2;
        /// A comma after the export target.
        const EXPORT_COMMA = 1 << 3;
    }
}

impl Compat {
    /// The spellings of `--compat`.
    pub const NAMES: [(&str, Compat); 4] = [
        ("infer-inputs", Compat::INFER_INPUTS),
        ("delay-valu-salu", Compat::DELAY_VALU_SALU),
        ("readlane-m0", Compat::READLANE_M0),
        ("export-comma", Compat::EXPORT_COMMA),
    ];

    pub fn named(name: &str) -> Option<Compat> {
        Compat::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, switch)| switch)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// 0 to 3, as in `-O2`.
    pub opt_level: u8,
    pub global_isel: bool,
    pub new_reg_bank_select: bool,
    pub vopd: bool,
    /// Insert `s_delay_alu`.
    pub delay_alu: bool,
    /// Check the machine code after each pass.
    pub verify: bool,
    pub compat: Compat,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            opt_level: 2,
            global_isel: false,
            new_reg_bank_select: false,
            vopd: true,
            delay_alu: true,
            verify: false,
            compat: Compat::empty(),
        }
    }
}
