//! From machine IR in SSA form to machine code in layout order: copies, scheduling, registers, frames and branches.
//!
//! The passes come in llc's order and make its decisions, so that instruction order and register numbers agree.

mod alloc;
pub mod emit;
mod exec;
mod flow;
mod frame;
mod late;
pub mod limits;
mod live;
mod lower;
pub mod registers;
mod schedule;
mod sort;
mod verify;
mod wave;

pub use exec::kills::split_blocks as split_at_kills;
pub use flow::branches::opposite as opposite_branch;
pub use late::peephole::needless_skip;
pub use verify::verify;

use wavelens_mir::Function;

/// A pass under the name that llc gives it.
pub struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Function),
    /// Whether the code is right without it.
    pub is_optional: bool,
}

const fn needed(name: &'static str, run: fn(&mut Function)) -> Pass {
    Pass { name, run, is_optional: false }
}

const fn optional(name: &'static str, run: fn(&mut Function)) -> Pass {
    Pass { name, run, is_optional: true }
}

/// From SSA form to machine instructions on physical registers.
pub const ALLOCATION: &[Pass] = &[
    needed("unreachable-mbb-elimination", flow::branches::remove_unreachable),
    needed("detect-dead-lanes", lower::dead_lanes::run),
    optional("si-opt-vgpr-liverange", lower::vector_ranges::run),
    needed("phi-node-elimination", lower::phis::run),
    needed("si-lower-control-flow", lower::control_flow::run),
    needed("twoaddressinstruction", lower::two_address::run),
    needed("register-coalescer", lower::run_coalescing),
    optional("machine-scheduler", schedule::occupancy::run),
    optional("amdgpu-pre-ra-optimizations", alloc::prepare::run),
    needed("si-wqm", exec::quad_mode::run),
    optional("si-optimize-exec-masking-pre-ra", exec::masks::run),
    optional("si-form-memory-clauses", alloc::clauses::run),
    needed("greedy-sgprs", alloc::scalars),
    needed("si-lower-sgpr-spills", alloc::whole_wave::lower_scalar_spills),
    needed("si-pre-allocate-wwm-regs", alloc::whole_wave::assign_strict_values),
    needed("greedy-vgprs", alloc::vectors),
    optional("machine-cp", late::copies::run),
    optional("machinelicm", late::invariants::run),
    needed("si-optimize-exec-masking", exec::saves::run),
    optional("postra-machine-sink", late::sink::run),
    needed("prologepilog", frame::run),
    optional("machine-latecleanup", late::repeats::run),
    optional("branch-folder", flow::folding::run),
    optional("tailduplication", flow::duplication::run),
    optional("machine-cp", late::copies::run),
    needed("postrapseudos", late::expand::run),
];

/// Orders the instructions and the blocks.
pub const LAYOUT: &[Pass] = &[
    optional("si-form-swaps", late::swaps::run),
    optional("si-post-ra-bundler", late::bundles::form),
    optional("postmisched", schedule::after::run),
    optional("unpack-mi-bundles", late::bundles::dissolve),
    optional("block-placement", flow::placement::run),
    optional("loop-alignment", flow::alignment::run),
];

pub const DUAL_ISSUE: Pass = optional("gcn-create-vopd", late::dual::run);

/// What is left before waits and hazards.
pub const FINISH: &[Pass] = &[
    needed("si-memory-legalizer", late::memory_model::run),
    needed("si-mode-register", late::mode::run),
    needed("si-late-branch-lowering", late::exits::run),
    optional("si-pre-emit-peephole", late::peephole::run),
];
