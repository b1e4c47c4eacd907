//! What stops a simulation.

use crate::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// A register is read before the load that fills it is known to be done.
    StaleRead,
    /// A register is written while a load may still fill it, or an export may still read it.
    EarlyWrite,
    OutOfRange,
    UnknownInstruction,
    /// Control goes where there is no code.
    LostControl,
    Trap,
    StepLimit,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        [
            "stale read",
            "early write",
            "out-of-range access",
            "unknown instruction",
            "lost control",
            "trap",
            "step limit",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    /// The instruction that could not go on.
    pub at: Location,
    /// The unfinished load or export.
    pub cause: Option<Location>,
    pub message: String,
}

/// A finding at the current instruction.
pub(crate) struct Fault {
    pub kind: FindingKind,
    pub cause: Option<usize>,
    pub message: String,
}

pub(crate) type Done<T = ()> = Result<T, Fault>;

pub(crate) fn fault<T>(kind: FindingKind, message: String) -> Done<T> {
    Err(Fault { kind, cause: None, message })
}
