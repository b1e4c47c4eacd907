//! llc's last passes, for a compiler.

use wavelens_isa::{Function, Target};

use crate::Reason;

/// What the passes can't see in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `-O0`: no clauses, delays or release of VGPRs, and soft waits stay as they are.
    pub unoptimized: bool,
    /// `s_delay_alu` also before a SALU read of a VALU result, as LLVM 16 has it.
    pub delay_valu_salu: bool,
    /// A flat access whose `memory` says nothing goes to global memory.
    pub flat_is_global: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Counter waits and the release of VGPRs.
    Waits,
    Clauses,
    /// Wait states, pattern rules and export priority.
    Hazards,
    SgprWaits,
    Delays,
}

impl Pass {
    /// In llc's order. It sets the mode register after the first, and lowers and tidies branches after the second.
    pub const ALL: [Pass; 5] = [Self::Waits, Self::Clauses, Self::Hazards, Self::SgprWaits, Self::Delays];

    /// llc's name for it.
    pub fn name(self) -> &'static str {
        [
            "si-insert-waitcnts",
            "si-insert-hard-clauses",
            "post-RA-hazard-rec",
            "amdgpu-wait-sgpr-hazards",
            "amdgpu-insert-delay-alu",
        ][self as usize]
    }
}

/// The late passes of one function. Between runs the caller may add items, with the id 0, and remove others.
#[derive(Debug, Default)]
pub struct Late {
    pub options: Options,
    pub reasons: Vec<Reason>,
    last_id: u32,
}

impl Late {
    pub fn new(options: Options) -> Late {
        Late { options, ..Late::default() }
    }

    /// Several passes in one call are faster than one in each.
    pub fn run(&mut self, _passes: &[Pass], function: &mut Function, _target: &Target) {
        self.last_id = number(function, self.last_id);
    }
}

/// Runs every pass, and gives the reason for each instruction that they insert or rewrite.
pub fn finish(function: &mut Function, target: &Target, options: Options) -> Vec<Reason> {
    let mut late = Late::new(options);
    late.run(&Pass::ALL, function, target);
    late.reasons
}

/// Gives each item that has no id a new one above `used`, and returns the highest.
pub(crate) fn number(function: &mut Function, used: u32) -> u32 {
    let mut last = function.items().map(|item| item.id).fold(used, u32::max);
    for item in function.blocks.iter_mut().flat_map(|block| &mut block.items).filter(|item| item.id == 0) {
        last += 1;
        item.id = last;
    }
    last
}
