//! Replaces what the selector has no instructions for.

pub mod arguments;
pub mod constants;
