//! Instructions, their builders, and the questions that passes ask about them.
//!
//! `defs` are the written operands of the opcode table and `uses` the others, each in assembly order. An
//! accumulator, or the old value that a partial write keeps, is one more use at the end, marked tied. A buffer or
//! image atomic that returns has its result as a def and its data use tied. One that does not has no def.

use smallvec::SmallVec;
use thin_vec::ThinVec;
use wavelens_isa::{Encoding, Modifiers, Op};

use crate::{
    BlockId, BoxedModifiers, Memory, MemoryFlags, OpClass, Opcode, Operand, OperandFlags, Phys, Reg, Special, Sub, VReg,
};

/// A place in the IR text. Line 0 is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub line: u32,
    pub start: u32,
    pub end: u32,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u32 {
        const NO_NANS = 1;
        const NO_INFINITIES = 1 << 1;
        const NO_SIGNED_ZEROS = 1 << 2;
        const RECIPROCAL = 1 << 3;
        const CONTRACT = 1 << 4;
        const APPROXIMATE = 1 << 5;
        const REASSOCIATE = 1 << 6;
        const NO_UNSIGNED_WRAP = 1 << 7;
        const NO_SIGNED_WRAP = 1 << 8;
        const EXACT = 1 << 9;
        const DISJOINT = 1 << 10;
        /// A constrained floating-point operation, which may raise an exception.
        const STRICT_FP = 1 << 11;
        /// A scalar operation on EXEC that must stay among its block's terminators.
        const TERMINATOR = 1 << 12;
        /// Nothing reads the SCC that it writes. A pass that needs this computes it first.
        const DEAD_SCC = 1 << 13;
        /// In one bundle with the instruction before it.
        const BUNDLED = 1 << 14;
        /// The second half of a VOPD pair.
        const DUAL = 1 << 15;
        /// A wait that may be weakened or dropped when nothing is pending.
        const SOFT = 1 << 16;
        /// Reads M0 although its opcode need not: DS instructions before GFX9, or with `gds`.
        const READS_M0 = 1 << 17;
        /// Sets up or tears down the stack frame.
        const FRAME = 1 << 18;
        /// Runs with all lanes on.
        const WHOLE_WAVE = 1 << 19;
        /// A buffer access with swizzled addressing, which must not be merged.
        const SWIZZLED = 1 << 20;
    }
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    pub encoding: Encoding,
    pub flags: InstFlags,
    pub defs: SmallVec<[Operand; 1]>,
    pub uses: SmallVec<[Operand; 3]>,
    /// Registers beyond those that the opcode implies. Written ones have [`OperandFlags::DEF`].
    pub implicit: ThinVec<Operand>,
    pub modifiers: BoxedModifiers,
    /// An access with none is assumed to be volatile and to alias everything.
    pub memory: ThinVec<Memory>,
    pub span: Span,
}

/// `inst!(op::S_ADD_U32, [sum], a, 4)`: an opcode, its defs and its uses, each anything that converts to an operand.
#[macro_export]
macro_rules! inst {
    ($opcode:expr, [$($def:expr),*] $(, $use:expr)* $(,)?) => {
        $crate::Inst::build(
            $crate::Opcode::from($opcode),
            &[$($crate::Operand::from($def)),*],
            &[$($crate::Operand::from($use)),*],
        )
    };
}

/// Builders.
impl Inst {
    /// An instruction in its shortest encoding; see [`Inst::e64`].
    pub fn build(opcode: Opcode, defs: &[Operand], uses: &[Operand]) -> Inst {
        let is_long = |op: Op| matches!(op.info().format, wavelens_isa::Format::Vop3 | wavelens_isa::Format::Vop3p);
        Inst {
            opcode,
            encoding: if opcode.op().is_some_and(is_long) { Encoding::Vop3 } else { Encoding::Native },
            flags: InstFlags::empty(),
            defs: SmallVec::from_slice(defs),
            uses: SmallVec::from_slice(uses),
            implicit: ThinVec::new(),
            modifiers: BoxedModifiers::default(),
            memory: ThinVec::new(),
            span: Span::default(),
        }
    }

    pub fn copy(to: impl Into<Operand>, from: impl Into<Operand>) -> Inst {
        Inst::build(Opcode::Copy, &[to.into()], &[from.into()])
    }

    pub fn phi(to: VReg, inputs: impl IntoIterator<Item = (Operand, BlockId)>) -> Inst {
        let mut phi = inst!(Opcode::Phi, [to]);
        phi.uses.extend(inputs.into_iter().flat_map(|(value, block)| [value, block.into()]));
        phi
    }

    pub fn reg_sequence(to: VReg, parts: impl IntoIterator<Item = (Operand, Sub)>) -> Inst {
        let mut sequence = inst!(Opcode::RegSequence, [to]);
        sequence.uses.extend(parts.into_iter().flat_map(|(value, sub)| [value, sub.into()]));
        sequence
    }

    pub fn e64(self) -> Inst {
        self.encoded(Encoding::Vop3)
    }

    pub fn encoded(self, encoding: Encoding) -> Inst {
        Inst { encoding, ..self }
    }

    pub fn at(self, span: Span) -> Inst {
        Inst { span, ..self }
    }

    pub fn flagged(mut self, flags: InstFlags) -> Inst {
        self.flags |= flags;
        self
    }

    pub fn modified(mut self, change: impl FnOnce(&mut Modifiers)) -> Inst {
        change(&mut self.modifiers);
        self
    }

    pub fn accessing(mut self, memory: Memory) -> Inst {
        self.memory.reserve_exact(1);
        self.memory.push(memory);
        self
    }

    pub fn reading(mut self, reg: impl Into<Operand>) -> Inst {
        self.implicit.push(reg.into());
        self
    }

    pub fn writing(mut self, reg: impl Into<Operand>) -> Inst {
        self.implicit.push(reg.into().with(OperandFlags::DEF));
        self
    }
}

/// `chain` keeps more state and makes a loop of each part, which costs more than a walk over three operands.
#[inline]
fn joined<T>(mut first: impl Iterator<Item = T>, mut second: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || first.next().or_else(|| second.next()))
}

/// Operands.
impl Inst {
    /// The first def, if it is a virtual register.
    pub fn result(&self) -> Option<VReg> {
        self.defs.first()?.vreg()
    }

    pub fn phi_inputs(&self) -> impl Iterator<Item = (Operand, BlockId)> {
        self.uses.chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].block()?)))
    }

    pub fn sequence_parts(&self) -> impl Iterator<Item = (Operand, Sub)> {
        self.uses.chunks_exact(2).map(|pair| (pair[0], pair[1].as_sub()))
    }

    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        joined(self.defs.iter(), joined(self.uses.iter(), self.implicit.iter()))
    }

    #[inline]
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        joined(self.defs.iter_mut(), joined(self.uses.iter_mut(), self.implicit.iter_mut()))
    }

    /// The defs, and the implicit operands that are written.
    #[inline]
    pub fn all_defs(&self) -> impl Iterator<Item = &Operand> {
        joined(self.defs.iter(), self.implicit.iter().filter(|operand| operand.has(OperandFlags::DEF)))
    }

    #[inline]
    pub fn all_defs_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        joined(self.defs.iter_mut(), self.implicit.iter_mut().filter(|operand| operand.has(OperandFlags::DEF)))
    }

    /// The uses, and the implicit operands that are read.
    #[inline]
    pub fn all_uses(&self) -> impl Iterator<Item = &Operand> {
        joined(self.uses.iter(), self.implicit.iter().filter(|operand| !operand.has(OperandFlags::DEF)))
    }

    #[inline]
    pub fn all_uses_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        joined(self.uses.iter_mut(), self.implicit.iter_mut().filter(|operand| !operand.has(OperandFlags::DEF)))
    }

    /// The special registers that it reads by its nature.
    #[inline]
    pub fn reads(&self) -> Special {
        match self.opcode {
            Opcode::Isa(op) if self.has(InstFlags::READS_M0) => op.info().reads | Special::M0,
            Opcode::Isa(op) => op.info().reads,
            pseudo => pseudo.pseudo_effects().0,
        }
    }

    /// The special registers that it writes by its nature.
    #[inline]
    pub fn writes(&self) -> Special {
        match self.opcode {
            Opcode::Isa(op) => op.info().writes,
            pseudo => pseudo.pseudo_effects().1,
        }
    }

    /// Whether it reads any part of `reg`, by name or by nature.
    #[inline]
    pub fn reads_reg(&self, reg: impl Into<Reg>) -> bool {
        let reg = reg.into();
        self.all_uses().any(|operand| operand.reg().is_some_and(|used| used.overlaps(reg)))
            || reg.phys().is_some_and(|reg| self.reads().intersects(reg.special()))
    }

    /// Whether it writes any part of `reg`, by name or by nature. A call's clobbers are not counted.
    #[inline]
    pub fn writes_reg(&self, reg: impl Into<Reg>) -> bool {
        let reg = reg.into();
        self.all_defs().any(|operand| operand.reg().is_some_and(|written| written.overlaps(reg)))
            || reg.phys().is_some_and(|reg| self.writes().intersects(reg.special()))
    }

    /// The block that it may jump to.
    pub fn target(&self) -> Option<BlockId> {
        self.uses.last()?.block().filter(|_| self.opcode != Opcode::Phi)
    }
}

/// Properties.
impl Inst {
    #[inline]
    pub fn op(&self) -> Option<Op> {
        self.opcode.op()
    }

    #[inline]
    pub fn has(&self, flags: InstFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// Whether it is a hardware operation of any of these classes.
    #[inline]
    pub fn is(&self, class: OpClass) -> bool {
        self.op().is_some_and(|op| op.info().class.intersects(class))
    }

    #[inline]
    pub fn is_copy(&self) -> bool {
        self.opcode == Opcode::Copy
    }

    pub fn is_call(&self) -> bool {
        matches!(self.opcode, Opcode::Call(_) | Opcode::TailCall(_) | Opcode::ChainCall(_))
    }

    pub fn is_terminator(&self) -> bool {
        use Opcode::*;
        self.has(InstFlags::TERMINATOR)
            || self.is(OpClass::BRANCH)
            || self.ends_flow()
            || matches!(self.opcode, If | Else | Loop | WaterfallLoop | BranchUndef | Kill | KillCompare(_))
    }

    /// Whether control never reaches the next instruction.
    pub fn ends_flow(&self) -> bool {
        use Opcode::*;
        self.is(OpClass::NO_FALLTHROUGH)
            || matches!(self.opcode, Return | ReturnToEpilog | TailCall(_) | ChainCall(_) | EndProgram)
    }

    pub fn has_ordered_access(&self) -> bool {
        self.memory.is_empty() || self.memory.iter().any(Memory::is_ordered)
    }

    /// A load that can be moved anywhere.
    pub fn is_invariant_load(&self) -> bool {
        let safe = MemoryFlags::INVARIANT | MemoryFlags::DEREFERENCEABLE;
        !self.has_ordered_access()
            && self.memory.iter().all(|access| access.flags.contains(safe) && !access.has(MemoryFlags::STORE))
    }
}

impl Phys {
    /// The special register that it is a part of.
    pub fn special(self) -> Special {
        match self {
            _ if self.overlaps(Phys::EXEC) => Special::EXEC,
            _ if self.overlaps(Phys::VCC) => Special::VCC,
            Phys::M0 => Special::M0,
            Phys::SCC => Special::SCC,
            Phys::MODE => Special::MODE,
            _ => Special::empty(),
        }
    }
}
