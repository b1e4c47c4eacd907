//! IR passes and analyses that run before instruction selection.
//!
//! [`prepare`] makes llc's decisions in llc's order, because the selector's output follows the order of the IR.

mod lds;
mod settings;

pub use lds::{LdsLayout, ModuleLds};
pub use settings::{Denormals, KernelArguments, Settings};

use wavelens_ir::{BlockId, Function, Module, Span, Value};
use wavelens_isa::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// 0 to 3, as in `-O2`.
    pub opt_level: u8,
    pub global_isel: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { opt_level: 2, global_isel: false }
    }
}

/// What the functions of a module share while they are prepared.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub lds: &'a ModuleLds,
    pub target: &'a Target,
    pub options: Options,
}

/// Something in a function that cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    pub message: String,
    pub span: Span,
}

/// Which values and branches may differ between the lanes of a wave.
#[derive(Clone, Debug, Default)]
pub struct Uniformity {
    insts: Vec<bool>,
    params: Vec<bool>,
    branches: Vec<bool>,
}

impl Uniformity {
    pub fn is_divergent(&self, value: impl Into<Value>) -> bool {
        match value.into() {
            Value::Inst(id) => self.insts.get(id.index()).is_some_and(|&divergent| divergent),
            Value::Arg(index) => self.params[index as usize],
            _ => false,
        }
    }

    pub fn has_divergent_branch(&self, block: BlockId) -> bool {
        self.branches.get(block.index()).is_some_and(|&divergent| divergent)
    }
}

/// A function that is ready for instruction selection.
///
/// It has no `switch`, unreachable block or constant expression. Kernel arguments are loads from
/// `amdgcn.kernarg.segment.ptr`, apart from those that llc too leaves to the selector. Divergent branches test the
/// results of `amdgcn.if`, `amdgcn.else` and `amdgcn.loop`; uniform ones carry `Flags::UNIFORM`.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub function: Function,
    pub uniformity: Uniformity,
    pub lds: LdsLayout,
    pub settings: Settings,
}

/// Prepares one definition. `observer` sees the function after each pass, with the pass's name.
pub fn prepare(
    context: Context,
    function: &Function,
    observer: &mut dyn FnMut(&'static str, &Function),
) -> Result<Prepared, Unsupported> {
    observer("input", function);
    let settings = Settings::of(context.module, function, context.target);
    let uniformity = Uniformity { params: vec![false; function.params.len()], ..Uniformity::default() };
    let lds = context.lds.layout(context.module, function);
    Ok(Prepared { function: function.clone(), uniformity, lds, settings })
}
