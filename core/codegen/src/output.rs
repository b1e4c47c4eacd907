//! What the compiler hands back.

use std::rc::Rc;

use wavelens_ir::{FunctionId, Span};
use wavelens_isa::{self as isa, Target};

/// Why a function could not be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub span: Span,
}

/// What a function needs of the hardware, with what its callees need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources {
    pub vgprs: u32,
    pub agprs: u32,
    /// With VCC and the other registers that the hardware takes from the same file.
    pub sgprs: u32,
    pub numbered_sgprs: u32,
    /// Per work-item.
    pub scratch_bytes: u32,
    pub lds_bytes: u32,
    /// Waves per SIMD.
    pub occupancy: u32,
    /// Of the function alone.
    pub code_bytes: u32,
    pub sgpr_spills: u32,
    pub vgpr_spills: u32,
    pub uses_vcc: bool,
    pub uses_flat_scratch: bool,
    pub has_dynamic_stack: bool,
    pub has_recursion: bool,
    pub has_indirect_call: bool,
}

/// The machine code of one function.
#[derive(Debug)]
pub struct Code {
    /// The module's target with the function's own `target-features`.
    pub target: Target,
    pub function: isa::Function,
    pub resources: Resources,
    /// `SPI_PS_INPUT_ENA` and `SPI_PS_INPUT_ADDR` of a pixel shader.
    pub ps_inputs: Option<(u32, u32)>,
    /// By `Item::origin`, relative to the start of the function, so that they outlive edits above it.
    pub(crate) spans: Vec<Span>,
    /// Why each wait, nop and hint is there.
    pub reasons: Vec<wavelens_hazard::Reason>,
    /// The registers that a call of it overwrites.
    pub(crate) clobbers: wavelens_mir::RegSet,
    pub(crate) launch: crate::launch::Launch,
    pub(crate) remarks: Vec<crate::remarks::Remarks>,
    /// If it is there, the instructions have been dropped.
    pub(crate) printed: Option<Printed>,
}

/// What a listing needs of a function's instructions.
#[derive(Debug)]
pub(crate) struct Printed {
    pub blocks: String,
    pub flat_is_global: bool,
}

/// The outcome for one definition.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub id: FunctionId,
    /// The whole definition in the source.
    pub span: Span,
    pub code: Result<Rc<Code>, Error>,
}

impl Compiled {
    /// The IR instruction that an item of this function's code came from.
    pub fn span_of(&self, item: &isa::Item) -> Option<Span> {
        let relative = self.code.as_ref().ok()?.spans.get(item.origin as usize).filter(|span| span.end != 0)?;
        let Span { line, start, .. } = self.span;
        Some(Span { line: line + relative.line, start: start + relative.start, end: start + relative.end })
    }
}

/// A function as it stands after one pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dump {
    pub pass: &'static str,
    pub text: String,
}
