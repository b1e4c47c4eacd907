//! AMDGPU targets, the opcode table, machine instructions and assembly text.
//!
//! This crate knows what an instruction is, never when it is safe to issue.

mod access;
mod constant;
mod feature;
mod fields;
mod inst;
mod listing;
mod opcode;
mod print;
mod processor;
mod read;
mod reg;
mod table;
mod target;

pub use access::Access;
pub use constant::*;
pub use feature::*;
pub use fields::*;
pub use inst::*;
pub use listing::*;
pub use opcode::*;
pub use print::{Printer, print_inst, print_reg};
pub use processor::*;
pub use read::*;
pub use reg::*;
pub use table::*;
pub use target::*;
