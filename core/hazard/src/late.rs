//! llc's last passes, for a compiler.

use wavelens_isa::{Function, Listed, Target};

use crate::code::{Code, Mode};
use crate::{Reason, addresses, clauses, delay, hazards, sgpr, waits};

/// What the passes can't see in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `-O0`: no clauses, delays or release of VGPRs, and soft waits stay as they are.
    pub unoptimized: bool,
    /// `s_delay_alu` also before a SALU read of a VALU result, as LLVM 16 has it.
    pub delay_valu_salu: bool,
    /// A flat access whose `memory` says nothing goes to global memory.
    pub flat_is_global: bool,
    /// Nothing is in flight at the start, whatever the convention: the code is a fragment.
    pub starts_idle: bool,
}

impl Options {
    /// What a listing says about one of its functions.
    pub fn of(listed: &Listed) -> Options {
        let starts_idle = listed.function.name.is_empty() && !listed.convention_is_stated;
        Options { flat_is_global: listed.flat_is_global, starts_idle, ..Options::default() }
    }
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

    pub(crate) fn run(self, code: &mut Code) {
        match self {
            Pass::Waits => _ = waits::run(code),
            Pass::Clauses => clauses::run(code),
            Pass::Hazards => hazards::run(code),
            Pass::SgprWaits => sgpr::run(code),
            Pass::Delays => delay::run(code),
        }
    }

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
    pub fn run(&mut self, passes: &[Pass], function: &mut Function, target: &Target) {
        let mut code = Code::take(function, target, self.options, Mode::Compile, self.last_id);
        code.reasons = std::mem::take(&mut self.reasons);
        passes.iter().for_each(|pass| pass.run(&mut code));
        addresses::adjust(&mut code);
        code.restore(function);
        (self.reasons, self.last_id) = (code.reasons, code.last_id);
    }
}

/// Runs every pass, and gives the reason for each instruction that they insert or rewrite.
pub fn finish(function: &mut Function, target: &Target, options: Options) -> Vec<Reason> {
    let mut late = Late::new(options);
    late.run(&Pass::ALL, function, target);
    late.reasons
}
