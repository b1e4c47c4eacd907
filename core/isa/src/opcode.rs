//! Operations and what the opcode table says about them.

use bitflags::bitflags;

use crate::constant::Type;

/// One operation across all generations. The constants are in [`crate::op`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Op(pub u16);

/// The shortest encoding that an operation has on GFX11, or else on the newest chip that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Pseudo,
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    /// Interpolation before GFX11.
    Vintrp,
    Vinterp,
    Ldsdir,
    Ds,
    Mubuf,
    Mtbuf,
    Image,
    Flat,
    Global,
    Scratch,
    Export,
}

bitflags! {
    /// `op.is(a | b)` asks whether it has any of them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Class: u32 {
        const SALU = 1;
        const VALU = 1 << 1;
        const SMEM = 1 << 2;
        /// Buffer, image, flat, global and scratch.
        const VMEM = 1 << 3;
        const DS = 1 << 4;
        const EXPORT = 1 << 5;
        const LDSDIR = 1 << 6;
        const LOAD = 1 << 7;
        const STORE = 1 << 8;
        /// Atomics are loads and stores too.
        const ATOMIC = 1 << 9;
        const TRANS = 1 << 10;
        const DOT = 1 << 11;
        const MFMA = 1 << 12;
        const WMMA = 1 << 13;
        const COMPARE = 1 << 14;
        /// `s_branch` and `s_cbranch_*` to a label.
        const BRANCH = 1 << 15;
        /// Control never reaches the next instruction.
        const NO_FALLTHROUGH = 1 << 16;
        const CALL = 1 << 17;
        /// Counter waits, `s_waitcnt_depctr` included.
        const WAIT = 1 << 18;
        const SAMPLER = 1 << 19;
        /// Reads its first operand as well as writing it, like `v_fmac_f32` or a 16-bit load.
        const TIED = 1 << 20;
        const CLAMP = 1 << 21;
        const OMOD = 1 << 22;
        const OP_SEL = 1 << 23;
        /// Takes `op_sel_hi`, `neg_lo` and `neg_hi`.
        const PACKED = 1 << 24;
        /// `v_fma_mix*` and `v_mad_mix*`.
        const MIX = 1 << 25;
        /// A DS operation with `offset0` and `offset1`.
        const TWO_OFFSETS = 1 << 26;
        /// Computes on doubles.
        const DOUBLE = 1 << 27;
    }

    /// Registers that an operation touches without naming them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Implicit: u8 {
        const SCC = 1;
        const VCC = 2;
        const EXEC = 4;
        const M0 = 8;
        const MODE = 16;
    }

    /// What may stand in an operand, in the most liberal encoding.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Accepts: u8 {
        const SGPR = 1;
        const VGPR = 2;
        const AGPR = 4;
        const CONSTANT = 8;
        const OFF = 16;
        const ABSENT = 32;
        /// `neg` and `abs`.
        const FLOAT_MODIFIERS = 64;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Dst,
    /// A lane mask that is written: a compare's result or a carry.
    MaskOut,
    Src,
    /// A lane mask that is read: a condition or a carry.
    MaskIn,
    Address,
    /// The scalar base of SMEM, global and scratch.
    Base,
    Resource,
    Sampler,
    ScalarOffset,
    /// What a store, an atomic or an export sends.
    Data,
    /// A constant that always takes a literal, as in `v_fmaak_f32`.
    Literal,
    /// A number in the instruction word, printed in decimal when small.
    Number,
    /// The 16 bits of a SOPK instruction.
    Hex16,
    Label,
    Waitcnt,
    Depctr,
    Delay,
    Hwreg,
    Message,
    GprIndexMode,
    ExportTarget,
    Attribute,
    InterpSlot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandSpec {
    pub role: Role,
    pub accepts: Accepts,
    pub ty: Type,
    /// In registers. 0 where it depends on the wave size or on modifiers.
    pub width: u8,
}

impl OperandSpec {
    #[inline]
    pub fn is_written(&self) -> bool {
        matches!(self.role, Role::Dst | Role::MaskOut)
    }
}

#[derive(Debug)]
pub struct OpInfo {
    pub format: Format,
    pub class: Class,
    pub operands: &'static [OperandSpec],
    pub reads: Implicit,
    pub writes: Implicit,
}
