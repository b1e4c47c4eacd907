//! How a subcommand ends, and the exit status of each ending.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

pub type Outcome = Result<Verdict, Failure>;

/// The command did its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Success,
    /// A fault, a failed check or a compile error, which the command has already printed.
    Finding,
}

impl Verdict {
    pub fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Success }
    }
}

/// The command could not do its work: a wrong call, or a file that can't be read or written.
#[derive(Debug)]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(message)
    }
}

pub(crate) fn exit_code(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(Verdict::Success) => ExitCode::SUCCESS,
        Ok(Verdict::Finding) => ExitCode::from(1),
        Err(Failure(message)) => {
            // With standard error closed, the exit status is all that is left to say.
            let _ = writeln!(std::io::stderr(), "wavelens: error: {message}");
            ExitCode::from(2)
        }
    }
}
