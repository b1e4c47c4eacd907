//! The compiler pipeline, from a parsed module of LLVM IR to machine code and its listing.
//!
//! Functions compile independently, given what their callees use, so a [`Cache`] makes an edit cost what it touched.

mod branches;
mod hints;
mod launch;
mod listing;
mod module;
mod options;
mod output;
mod parallel;
mod pipeline;
mod remarks;
mod resources;

pub use module::{Cache, Compiler};
pub use options::{Compat, Options};
pub use output::{Code, Compiled, Dump, Error, Resources};
