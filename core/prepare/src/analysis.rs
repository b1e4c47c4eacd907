//! Questions about a function. Nothing here changes one.

pub mod alias;
pub mod cost;
pub mod effects;
pub mod evolution;
pub mod graph;
pub mod known_bits;
pub mod loops;
pub mod pattern;
mod poison;
pub mod regions;
pub mod uniformity;
