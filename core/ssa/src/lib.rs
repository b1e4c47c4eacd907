//! The passes on machine code in SSA form: settling which unit computes each value, then cleaning up.

mod banks;
mod cse;
mod dead;
mod dpp;
mod expand;
mod fold;
mod graph;
mod hoist;
mod indexing;
mod lane_masks;
mod merge;
mod motion;
mod operands;
mod peephole;
mod sdwa;
mod shortcuts;
mod shrink;
mod sink;
mod updater;

use wavelens_mir::Function;

pub use shrink::shrink;

pub type Pass = (&'static str, fn(&mut Function));

/// Under llc's names. The first [`REQUIRED`] are all that unoptimised code needs.
pub const PASSES: &[Pass] = &[
    ("si-fix-sgpr-copies", banks::settle),
    ("si-i1-copies", lane_masks::lower),
    ("finalize-isel", expand::expand),
    ("early-tailduplication", shortcuts::skip_jumps),
    ("opt-phis", dead::remove_phi_cycles),
    ("dead-mi-elimination", dead::remove),
    ("early-machinelicm", hoist::hoist),
    ("machine-cse", cse::share),
    ("machine-sink", sink::sink),
    ("peephole-opt", peephole::simplify),
    ("dead-mi-elimination", dead::remove),
    ("si-fold-operands", fold::fold),
    ("gcn-dpp-combine", dpp::combine),
    ("si-load-store-opt", merge::merge),
    ("si-peephole-sdwa", sdwa::combine),
    ("early-machinelicm", hoist::hoist),
    ("machine-cse", cse::share),
    ("si-fold-operands", fold::fold),
    ("dead-mi-elimination", dead::remove),
    ("si-shrink-instructions", shrink::shrink_virtual),
];

pub const REQUIRED: usize = 3;
