//! The passes on physical registers.

pub mod bundles;
pub mod copies;
pub mod dual;
pub mod exits;
pub mod expand;
pub mod invariants;
pub mod memory_model;
pub mod mode;
pub mod peephole;
pub mod repeats;
pub mod sink;
pub mod swaps;
