//! Instruction selection: prepared IR to machine IR in SSA form.
//!
//! Each block becomes a graph of values, which is simplified, made legal, covered with instructions and put in
//! source order.

mod build;
mod combine;
mod dag;
mod emit;
mod env;
mod isel;
mod legalize;
mod schedule;

use wavelens_ir::Module;
use wavelens_isa::Target;
use wavelens_mir::{Function, Span};
use wavelens_prepare::Prepared;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// 0 to 3, as in `-O2`.
    pub opt_level: u8,
    pub global_isel: bool,
    pub new_reg_bank_select: bool,
    /// Drop the kernel inputs that are never used, without attributes saying so.
    pub infer_inputs: bool,
    /// Read a lane straight into `m0`.
    pub readlane_m0: bool,
}

/// Something in a function that cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub span: Span,
}

/// The message of an error whose place the caller knows.
type Outcome<T = ()> = Result<T, String>;

pub fn select(module: &Module, prepared: &Prepared, target: &Target, options: Options) -> Result<Function, Error> {
    let env = env::Env::new(prepared, target, options);
    let mut state = build::State::new(module, prepared, &env)?;
    for block in state.block_order() {
        let dag = dag::Dag::new(&env, 16 + 3 * prepared.function.insts(block).count());
        let spans = build::block(&mut state, &dag, block)?;
        combine::run(&dag);
        if legalize::types(&dag) {
            combine::run(&dag);
        }
        legalize::operations(&dag);
        combine::run(&dag);
        legalize::trim_images(&dag);
        state.record_exports(&dag);
        let mut units = isel::run(&dag, &spans)?;
        drop(dag);
        let order = schedule::run(&mut units, options.global_isel)
            .ok_or_else(|| spans.error(1, "internal error: this block cannot be put in order".into()))?;
        let into = state.machine_block(block);
        emit::run(&mut state.f, into, units, &order, &spans)?;
    }
    Ok(state.finish())
}

/// The place in the source of each position in a block.
struct Spans(Vec<Span>);

impl Spans {
    fn at(&self, order: u32) -> Span {
        self.0.get(order as usize).copied().unwrap_or_default()
    }

    fn error(&self, order: u32, message: String) -> Error {
        Error { message, span: self.at(order.max(1)) }
    }
}
