//! The facade of wavelens: a request in, plain data out. The command line and the page use nothing below it.

pub use {wavelens_codegen as codegen, wavelens_hazard as hazard, wavelens_ir as ir, wavelens_isa as isa};

mod flags;
pub mod source;

pub use flags::Flags;
