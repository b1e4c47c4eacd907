//! Improvements that are not needed for correctness.

pub mod codegen;
pub mod common;
pub mod flatten;
pub mod hoist;
pub mod induction;
pub mod narrow_loads;
pub mod offsets;
pub mod reassociate;
pub mod samples;
pub mod sink;
pub mod strength;
pub mod uniform;
pub mod vectorize;
