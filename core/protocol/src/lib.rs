//! What the page and the explorer say to each other, and what a link stores.
//!
//! This crate knows nothing of the compiler, so the page's own module stays small and starts at once.

pub mod content;
pub mod link;
pub mod listing;
pub mod query;
pub mod state;
pub mod update;
pub mod views;

pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// `1 fault`, `2 faults`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
