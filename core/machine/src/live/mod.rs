//! Where registers hold values that are still needed.

mod dataflow;
mod detours;
mod interval;
mod physical;
mod slots;
mod virtuals;

pub use interval::Interval;
pub use physical::{
    PhysLiveness, implied_reads, implied_writes, insert_written, mark_dead_results, mark_last_uses, phys_reads,
    phys_writes, step_back,
};
pub use slots::{DEAD, EARLY, Slot, Slots, WRITE};
pub use virtuals::{Liveness, Touch};
