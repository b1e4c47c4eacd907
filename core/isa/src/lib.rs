//! AMDGPU targets, the opcode table, machine instructions and assembly text.
//!
//! This crate knows what an instruction is, never when it is safe to issue.

mod constant;
mod feature;
mod inst;
mod listing;
mod opcode;
mod processor;
mod reg;
mod table;
mod target;

pub use constant::*;
pub use feature::*;
pub use inst::*;
pub use listing::*;
pub use opcode::*;
pub use processor::*;
pub use reg::*;
pub use table::*;
pub use target::*;
