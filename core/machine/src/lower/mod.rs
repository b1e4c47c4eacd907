//! From SSA form to as few virtual registers and copies as possible.

pub mod coalesce;
pub mod control_flow;
pub mod dead_lanes;
pub mod phis;
pub mod subregisters;
pub mod three_address;
pub mod two_address;
pub mod vector_ranges;

pub fn run_coalescing(f: &mut wavelens_mir::Function) {
    let mut live = coalesce::run(f);
    subregisters::run(f, &mut live);
}
