//! Numbers that assembly spells with names: their bit layouts and their spellings on each target.

mod buffer_format;
mod counters;
mod delay;
mod depctr;
pub(crate) mod names;
mod system;

pub use buffer_format::*;
pub use counters::*;
pub use delay::*;
pub use depctr::*;
pub use system::*;
