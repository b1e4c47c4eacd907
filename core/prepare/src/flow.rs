//! Brings control flow into the form that a wave can follow with an execution mask.

pub mod annotate;
pub mod exits;
pub mod hub;
pub mod lcssa;
pub mod loop_form;
pub mod structurize;
pub mod switch;
