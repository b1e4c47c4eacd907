//! Ways of changing a function that several passes share.

pub mod builder;
pub mod cfg;
pub mod dead;
pub mod fold;
pub mod simplify;
pub mod ssa;
