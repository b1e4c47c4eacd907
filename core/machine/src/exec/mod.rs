//! The passes that decide which lanes run.

pub mod kills;
pub mod masks;
mod needs;
pub mod quad_mode;
pub mod saves;
