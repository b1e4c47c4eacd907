//! Wait counters, hazard rules and hints: insert, check and explain.
//!
//! The compiler calls [`finish`], or [`Late::run`] where it has passes of its own in between. [`review`] checks and
//! explains code that is complete, and [`check`] and [`fix`] do so on its text. All run the same passes, in different
//! modes, and every rule has one row in the table behind [`Rule`].
//!
//! A new rule is a row in `rule/table.rs`, its condition, and a case in `tests/cases`. The condition goes into
//! `waits/demand.rs` if a counter wait is the remedy, `pairs.rs` if wait states are, and else `patterns.rs`.
//! `UPDATE=1 cargo test` then adds it to `docs/rules.md`.

mod addresses;
mod clauses;
mod code;
mod delay;
mod flow;
mod hazards;
mod hidden;
mod late;
mod listing;
mod mask;
mod matrix;
mod node;
mod pairs;
mod patterns;
mod priority;
mod reason;
mod review;
mod rule;
mod sgpr;
mod shift;
mod sort;
mod states;
mod units;
mod waits;

pub use hazards::Recent;
pub use late::*;
pub use listing::*;
pub use reason::*;
pub use review::{Review, explain, review};
pub use rule::{Family, Rule};
