//! IR passes and analyses that run before instruction selection.
//!
//! [`prepare`] makes llc's decisions in llc's order, because the selector's output follows the order of the IR.

mod analysis;
mod edit;
mod flow;
mod lds;
mod limits;
mod lower;
mod optimize;
mod pipeline;
mod prelude;
mod settings;

pub use analysis::alias::{Location, is_constant_memory, may_alias, underlying_object};
pub use analysis::uniformity::Uniformity;
pub use lds::{LdsLayout, ModuleLds};
pub use settings::{Denormals, KernelArguments, Settings};

use wavelens_ir::{Function, Module, Span};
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

/// What a pass knows besides the function.
#[derive(Clone, Copy)]
struct Env<'a> {
    module: &'a Module,
    target: &'a Target,
    options: Options,
    settings: &'a Settings,
    lds: &'a LdsLayout,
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
    limits::check(function)?;
    let Context { module, target, options, .. } = context;
    let mut function = function.clone();
    let (settings, lds) = (Settings::of(module, &function, target), context.lds.layout(module, &function));
    let env = Env { module, target, options, settings: &settings, lds: &lds };
    let level = if function.attributes.has("optnone") { 0 } else { options.opt_level };
    for &(_, name, pass) in pipeline::PASSES.iter().filter(|&&(least, ..)| least <= level) {
        pass(env, &mut function);
        observer(name, &function);
    }
    flow::annotate::annotate(env, &mut function)?;
    observer("si-annotate-control-flow", &function);
    flow::lcssa::close_loops(env, &mut function);
    observer("lcssa", &function);
    lower::constants::expand(&mut function);
    let uniformity = Uniformity::of(env, &function);
    Ok(Prepared { function, uniformity, lds, settings })
}
