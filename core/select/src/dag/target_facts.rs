//! What the target makes of a value.

use wavelens_isa::Type;
use wavelens_mir::{MemoryFlags, space};

use super::*;

impl V<'_> {
    /// Whether it is a constant that takes no room in an instruction.
    pub fn is_inline_constant(self) -> bool {
        let ty = match (self.ty().kind, self.ty().bits) {
            (Kind::Float, 16) => Type::F16,
            (Kind::Brain, _) => Type::Bf16,
            (_, ..=16) => Type::I16,
            (_, ..=32) => Type::I32,
            _ => Type::I64,
        };
        self.splat().is_some_and(|bits| ty.is_inline(self.ty().signed(bits), &self.env().target))
    }

    /// Whether a load is the same for all lanes and reads memory that the scalar cache may hold.
    pub fn is_uniform_load(self) -> bool {
        let access = self.access();
        let memory = access.memory;
        let is_constant = match memory.space {
            space::CONSTANT | space::CONSTANT_32 => true,
            space::GLOBAL => access.is_simple() && memory.has(MemoryFlags::NO_CLOBBER | MemoryFlags::INVARIANT),
            _ => false,
        };
        is_constant && !self.divergent() && memory.align >= access.bytes.min(4)
    }

    pub fn is_scalar_load(self) -> bool {
        self.is_uniform_load() && (self.access().bytes >= 4 || self.env().generation >= 12 && self.ty().size() > 16)
    }

    /// Whether it can be computed without waiting for a write later than `epoch`.
    pub fn is_ready_at(self, epoch: u32, depth: u32) -> bool {
        match self.effect() {
            Effect::Reads => self.place().epoch <= epoch,
            Effect::Writes => self.place().epoch < epoch,
            _ => depth < 6 && self.args().iter().all(|arg| arg.is_ready_at(epoch, depth + 1)),
        }
    }
}
