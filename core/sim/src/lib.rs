//! Executes waves, as a second opinion on compiled and hand-written code.
//!
//! It shares no logic with the compiler or the hazard checker. A result from memory arrives as late as the waits allow,
//! so reading it any earlier is a [`Finding`]. [`launch`] runs a kernel on real buffers; [`trial`] runs one wave of any
//! function on invented inputs, and can record a [`Trace`].

mod arithmetic;
mod data;
mod execute;
mod finding;
mod flight;
mod launch;
mod memory;
mod program;
mod trace;
mod trial;
mod wave;

pub use finding::{Finding, FindingKind};
pub use launch::{Argument, Launch, LaunchError, launch};
pub use program::{Location, Program};
pub use trace::{Operation, Step, Trace};
pub use trial::{Outcome, Trial, trial};
pub use wave::Event;
