//! Runs the RUN lines of an LLVM test file, and regenerates its check lines.
//!
//! No shell is started and no file is touched: pipes and temporary files live in memory. `FileCheck`, `not` and `count`
//! are built in, and the caller passes in every other tool. A command that nobody has is skipped, never passed.

pub mod filecheck;
mod runner;
mod script;
mod shell;
mod update;

pub use runner::{Exit, Files, Run, Tools, run};
pub use update::update;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}
