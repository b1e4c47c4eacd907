//! Looks for wrong code: compiles a program twice, runs both listings on the same inputs, and compares what they do.

mod compile;
mod functions;
mod generate;
mod host;
mod kernels;

pub use compile::{Reference, Setup};
pub use functions::compare_functions;
pub use generate::RandomProgram;
pub use kernels::{compare_kernel, reduce};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agrees,
    /// The reference gave no answer to compare with.
    Undecided(String),
    /// We did not compile it.
    Refused(String),
    Wrong(String),
}

impl Verdict {
    /// Our code is not wrong if it agrees with a second build by the reference.
    fn on_appeal(self, second: impl FnOnce() -> Option<Verdict>) -> Verdict {
        let is_cleared = matches!(self, Verdict::Wrong(_)) && second() == Some(Verdict::Agrees);
        if is_cleared { Verdict::Undecided("llc disagrees with its own -O0 code".into()) } else { self }
    }
}
