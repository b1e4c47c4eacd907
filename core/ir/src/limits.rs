//! The largest input that is read. Anything larger is refused with a message that names the limit.

pub const SOURCE_BYTES: usize = 256 << 20;
/// Of types, constants and metadata.
pub const NESTING: u32 = 64;
pub const INTEGER_BITS: u64 = 4096;
pub const VECTOR_LANES: u64 = 2048;
/// The size of any type.
pub const TYPE_BYTES: u64 = 1 << 40;
/// The size of a struct or array that is a value rather than the contents of memory.
pub const VALUE_BYTES: u64 = 1 << 16;
pub const ALIGNMENT: u64 = 1 << 32;
