//! The shape of the control-flow graph, and the order of its blocks.

pub mod alignment;
pub mod branches;
mod chains;
pub mod duplication;
pub mod folding;
mod merging;
pub mod placement;
