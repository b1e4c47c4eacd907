//! SPIR-V of the Kernel flavour: its binary form, the text form of `llvm-spirv`, and its translation to LLVM IR.
//!
//! This crate knows no targets. To resolve AMD's feature predicates, the caller says what the [`Device`] has.

mod module;
mod text;
mod translate;
mod validate;

use std::fmt;

pub use module::{MAX_BOUND, Module, is_binary};
pub use translate::{Device, MAX_IR_BYTES};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1: the line of the text, or the line that the text form of a binary would have.
    pub line: u32,
    pub message: String,
    /// The module may well be valid.
    pub is_unsupported: bool,
}

impl Error {
    fn invalid(line: u32, message: impl Into<String>) -> Error {
        Error { line, message: message.into(), is_unsupported: false }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: error: {}", self.line, self.message)
    }
}

impl std::error::Error for Error {}

type Result<T> = std::result::Result<T, Error>;
