//! What is known about a memory access.

use crate::FrameId;

/// Address space numbers.
pub mod space {
    pub const FLAT: u8 = 0;
    pub const GLOBAL: u8 = 1;
    pub const REGION: u8 = 2;
    pub const LOCAL: u8 = 3;
    pub const CONSTANT: u8 = 4;
    pub const PRIVATE: u8 = 5;
    pub const CONSTANT_32: u8 = 6;
    pub const BUFFER_POINTER: u8 = 7;
    pub const BUFFER_RESOURCE: u8 = 8;
    pub const BUFFER_STRIDED: u8 = 9;

    /// Whether an address of one space can name a byte that an address of the other names.
    pub fn may_alias(a: u8, b: u8) -> bool {
        let is_constant = |space| matches!(space, CONSTANT | CONSTANT_32);
        match (a, b) {
            _ if a > BUFFER_STRIDED || b > BUFFER_STRIDED => true,
            (REGION, _) | (_, REGION) => a == b,
            (FLAT, _) | (_, FLAT) => true,
            (LOCAL | PRIVATE, _) | (_, LOCAL | PRIVATE) => a == b,
            _ => !(a == b && is_constant(a)),
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MemoryFlags: u16 {
        const LOAD = 1;
        const STORE = 1 << 1;
        const VOLATILE = 1 << 2;
        const INVARIANT = 1 << 3;
        const DEREFERENCEABLE = 1 << 4;
        const NONTEMPORAL = 1 << 5;
        /// Nothing in the function writes the location before this load.
        const NO_CLOBBER = 1 << 6;
        const LAST_USE = 1 << 7;
        /// The scope orders only the address space that is accessed (`one-as`).
        const ONE_ADDRESS_SPACE = 1 << 8;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ordering {
    #[default]
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcquireRelease | Ordering::SequentiallyConsistent)
    }

    pub fn releases(self) -> bool {
        self >= Ordering::Release
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    SingleThread,
    Wavefront,
    Workgroup,
    Agent,
    #[default]
    System,
}

/// What an address points into, once offsets and casts are stripped. The numbers need only be distinct per IR value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Object {
    /// The access has no IR pointer.
    #[default]
    Unknown,
    /// A loaded, selected or computed pointer.
    Value(u32),
    /// An argument without `noalias`.
    Argument(u32),
    /// A global variable.
    Global(u32),
    /// An alloca or a `noalias` argument.
    Local(u32),
    /// A stack slot that IR does not know: a spill or an argument.
    Frame(FrameId),
}

impl Object {
    /// Whether it is distinct from every other identified object.
    pub fn is_identified(self) -> bool {
        matches!(self, Object::Global(_) | Object::Local(_) | Object::Frame(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    pub flags: MemoryFlags,
    pub space: u8,
    /// For a compare-and-swap, the merge of both orderings.
    pub ordering: Ordering,
    pub scope: Scope,
    /// In bytes; zero if unknown.
    pub size: u32,
    pub align: u32,
    pub object: Object,
    /// Names the address less its constant part: accesses with the same base differ by their offsets.
    pub base: Option<u32>,
    pub offset: i64,
    /// Accesses with different non-zero tags never alias (type-based alias information).
    pub type_tag: u32,
    /// One bit per scope of `!alias.scope` and of `!noalias`.
    pub alias_scopes: u32,
    pub no_alias_scopes: u32,
}

impl Memory {
    pub fn new(flags: MemoryFlags, space: u8, size: u32, align: u32) -> Memory {
        Memory { flags, space, size, align, ..Memory::default() }
    }

    pub fn has(&self, flags: MemoryFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// Volatile, or atomic beyond `unordered`.
    pub fn is_ordered(&self) -> bool {
        self.has(MemoryFlags::VOLATILE) || self.ordering > Ordering::Unordered
    }

    /// Whether the two accesses can touch the same byte.
    pub fn may_overlap(&self, other: &Memory) -> bool {
        if self.base.is_some() && self.base == other.base {
            let (low, high) = if self.offset <= other.offset { (self, other) } else { (other, self) };
            return low.size == 0 || low.offset.saturating_add(low.size.into()) > high.offset;
        }
        match (self.object, other.object) {
            (Object::Unknown, _) | (_, Object::Unknown) => return true,
            (a, b) if a != b && a.is_identified() && b.is_identified() => return false,
            (Object::Frame(_), b) | (b, Object::Frame(_)) => return matches!(b, Object::Frame(_)),
            (Object::Local(_), Object::Argument(_)) | (Object::Argument(_), Object::Local(_)) => return false,
            _ => {}
        }
        let excludes = |a: &Memory, b: &Memory| b.alias_scopes != 0 && b.alias_scopes & !a.no_alias_scopes == 0;
        let types_differ = self.type_tag != 0 && other.type_tag != 0 && self.type_tag != other.type_tag;
        space::may_alias(self.space, other.space) && !types_differ && !excludes(self, other) && !excludes(other, self)
    }
}
