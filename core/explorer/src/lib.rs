//! The facade of wavelens: a request in, plain data out. The command line and the page use nothing below it.

pub use wavelens_protocol as protocol;
pub use wavelens_sim as sim;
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
mod pipeline;
mod reasons;
mod rehearsal;
pub mod run_lines;
mod shader_inputs;
pub mod source;
mod targets;
pub mod text;
mod timeline;
mod translator;

pub use flags::Flags;
pub use translator::Translator;

use memo::Memo;
use protocol::listing::{Diff, Listing, Problem};
use protocol::state::Column;
use std::rc::Rc;

/// Answers questions about a source, and remembers enough that an edit costs what it touched.
pub struct Explorer {
    /// A pointer, so that [`Explorer::without_spirv`] links none of the reader.
    spirv_to_ir: fn(&str, &isa::Target) -> Result<String, Problem>,
    parsed: Option<Rc<compiled::Parsed>>,
    code: codegen::Cache,
    /// By the address of the code.
    listings: Memo<usize, (Rc<codegen::Code>, Rc<Listing>)>,
    /// By the addresses of the two listings, for `columns`.
    diffs: Memo<[usize; 2], Rc<Diff>>,
    columns: [Column; 2],
    sent: protocol::update::Ledger,
}

impl Explorer {
    pub fn without_spirv() -> Self {
        Self {
            spirv_to_ir: |_, _| Err(Problem::error(1, 0, "this build has no SPIR-V reader")),
            parsed: None,
            code: Default::default(),
            listings: Default::default(),
            diffs: Default::default(),
            columns: Default::default(),
            sent: Default::default(),
        }
    }
}

impl Default for Explorer {
    fn default() -> Self {
        Self { spirv_to_ir: import::spirv_to_ir, ..Self::without_spirv() }
    }
}
