//! Replaces what the selector has no instructions for.

pub mod allocas;
pub mod arguments;
pub mod arithmetic;
pub mod atomics;
pub mod constants;
pub mod copies;
mod division;
pub mod fat_pointers;
mod float_division;
pub mod inline;
pub mod intrinsics;
pub mod long_operations;
