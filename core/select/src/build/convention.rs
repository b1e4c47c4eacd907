//! Where the calling conventions put arguments and results.

use std::ops::Range;

use wavelens_ir::Attributes;
use wavelens_mir::{Convention, Phys, RegSet};

use crate::dag::{I1, N, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    Register(Phys),
    /// Bytes from the stack pointer at the call.
    Stack(u32),
}

/// Hands out locations in the order of the arguments.
pub struct Assigner {
    pub taken: RegSet,
    pub stack_bytes: u32,
    sgprs: Range<u32>,
    vgprs: Range<u32>,
    has_stack: bool,
    stacks_flags: bool,
}

pub fn extension_of(attributes: Option<&Attributes>) -> N {
    match attributes {
        Some(attributes) if attributes.has("signext") => N::Sext,
        Some(attributes) if attributes.has("zeroext") => N::Zext,
        _ => N::AnyExt,
    }
}

impl Assigner {
    fn new(sgprs: Range<u32>, vgprs: Range<u32>, has_stack: bool) -> Assigner {
        Assigner { taken: RegSet::EMPTY, stack_bytes: 0, sgprs, vgprs, has_stack, stacks_flags: false }
    }

    pub fn for_arguments(convention: Convention) -> Assigner {
        match convention {
            Convention::Callable => Assigner::new(0..30, 0..32, true),
            Convention::Gfx => Assigner { stacks_flags: true, ..Assigner::new(4..30, 0..32, true) },
            Convention::Chain | Convention::ChainPreserve => Assigner::new(0..105, 8..255, false),
            _ => Assigner::new(0..44, 0..136, false),
        }
    }

    pub fn for_results(convention: Convention) -> Assigner {
        Assigner::new(0..44, 0..if convention == Convention::Callable { 32 } else { 136 }, false)
    }

    pub fn register(&mut self, is_scalar: bool) -> Option<Phys> {
        let (range, make): (_, fn(u32) -> Phys) =
            if is_scalar { (&mut self.sgprs, Phys::sgpr) } else { (&mut self.vgprs, Phys::vgpr) };
        let reg = range.map(make).find(|&reg| !self.taken.overlaps(reg))?;
        self.taken.insert(reg);
        Some(reg)
    }

    pub fn stack(&mut self, bytes: u32, align: u32) -> u32 {
        let offset = self.stack_bytes.next_multiple_of(align.max(4));
        self.stack_bytes = offset + bytes.next_multiple_of(4);
        offset
    }

    /// A scalar argument of a callable function that finds no SGPR takes a VGPR.
    pub fn argument(&mut self, in_sgpr: bool) -> Result<Location, String> {
        let fallback = in_sgpr && self.has_stack && self.sgprs.end == 30;
        match self.register(in_sgpr).or_else(|| fallback.then(|| self.register(false))?) {
            Some(reg) => Ok(Location::Register(reg)),
            None if self.has_stack => Ok(Location::Stack(self.stack(4, 4))),
            None => Err("there are more arguments than this calling convention has registers".into()),
        }
    }

    /// The graphics convention has no register for a bare `i1`.
    pub fn flag_slot(&mut self, ty: Ty, extension: N) -> Option<u32> {
        (self.stacks_flags && ty == I1 && extension == N::AnyExt).then(|| self.stack(4, 4))
    }

    /// Shaders return integers in SGPRs.
    pub fn result(&mut self, convention: Convention, part: Ty) -> Option<Phys> {
        self.register(convention.is_shader() && part.is_int())
    }
}
