//! Wait counters, hazard rules and hints: insert, check and explain.
//!
//! The compiler calls [`finish`], or [`Late::run`] where it has passes of its own in between.

mod late;
mod reason;
#[allow(dead_code)]
mod rule;

pub use late::*;
pub use reason::*;
pub use rule::{Family, Rule};
