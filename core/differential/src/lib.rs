//! Looks for wrong code: compiles a program twice, runs both listings on the same inputs, and compares what they do.

mod compile;
mod functions;
mod generate;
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
