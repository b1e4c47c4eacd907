//! The facade of wavelens: a request in, plain data out. The command line and the page use nothing below it.

pub use wavelens_protocol as protocol;
pub use {wavelens_codegen as codegen, wavelens_hazard as hazard, wavelens_ir as ir, wavelens_isa as isa};

pub mod align;
mod answer;
mod assembly;
mod catalog;
mod causes;
mod column;
mod compare;
mod compiled;
mod flags;
mod flow;
mod glossary;
pub mod godbolt;
mod grade;
mod import;
pub mod language;
mod layout;
mod memo;
mod pending;
mod pipeline;
mod reasons;
mod run_lines;
mod shader_inputs;
pub mod source;
mod targets;
pub mod text;
mod timeline;

pub use flags::Flags;

use memo::Memo;
use protocol::listing::{Diff, Listing};
use protocol::state::Column;
use std::rc::Rc;

/// Answers questions about a source, and remembers enough that an edit costs what it touched.
#[derive(Default)]
pub struct Explorer {
    parsed: Option<Rc<compiled::Parsed>>,
    code: codegen::Cache,
    /// By the address of the code.
    listings: Memo<usize, (Rc<codegen::Code>, Rc<Listing>)>,
    /// By the addresses of the two listings, for `columns`.
    diffs: Memo<[usize; 2], Rc<Diff>>,
    columns: [Column; 2],
}
