//! Machine instructions with physical registers.
//!
//! An operation has one operand list, in assembly order, for all its encodings and targets: the `vcc` of an `_e32`
//! compare is a real operand. An operand that the text leaves out is [`Value::Absent`], such as the result of an
//! atomic that returns nothing, or the mask result of `v_cmpx` from GFX10 on.
//!
//! | Kind | Operands |
//! |---|---|
//! | SMEM | data, base, scalar offset or `Absent`; the constant is `modifiers.offset`, as printed |
//! | Buffer | data (an atomic with `GLC` also writes it), address or `Off`, resource, scalar offset |
//! | Flat, global, scratch | result (loads, atomics), address, data (stores, atomics), scalar base or `Off` (not flat) |
//! | DS | result, address, data, second data: those that the operation has |
//! | Image | data, one or (NSA) several addresses, resource, sampler if any |
//! | Export | target number, four sources or `Off`; a compressed one repeats each of its two |
//! | Interpolation | an attribute is the number `4 * attribute + channel` |

use bitflags::bitflags;
use smallvec::SmallVec;

use crate::listing::{BlockId, SymbolId};
use crate::opcode::Op;
use crate::reg::Reg;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// `_e32`, or the only encoding of a scalar or memory operation.
    #[default]
    Native,
    /// `_e64`, and also VOP3-only and VOP3P operations.
    Vop3,
    Dpp,
    Vop3Dpp,
    Sdwa,
    /// One half of a VOPD pair.
    Dual,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Relocation {
    #[default]
    None,
    Abs32Lo,
    Abs32Hi,
    Rel32Lo,
    Rel32Hi,
    GotPcRel32Lo,
    GotPcRel32Hi,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Absent,
    Off,
    Reg(Reg),
    /// An integer, or the bits of a float of the operand's type. Bits above the type's width are ignored.
    Imm(i64),
    Block(BlockId),
    /// A symbol or any other expression that the assembler resolves. It takes a literal.
    Symbol {
        name: SymbolId,
        relocation: Relocation,
        addend: i32,
    },
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SourceModifiers: u8 {
        const NEG = 1;
        const ABS = 2;
        const SEXT = 4;
        /// `lit(...)`: a literal even where an inline constant would do.
        const LITERAL = 8;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Operand {
    pub value: Value,
    pub modifiers: SourceModifiers,
}

impl Operand {
    pub const ABSENT: Operand = Operand::new(Value::Absent);
    pub const OFF: Operand = Operand::new(Value::Off);

    pub const fn new(value: Value) -> Operand {
        Operand { value, modifiers: SourceModifiers::empty() }
    }

    #[inline]
    pub fn reg(&self) -> Option<Reg> {
        if let Value::Reg(reg) = self.value { Some(reg) } else { None }
    }

    #[inline]
    pub fn imm(&self) -> Option<i64> {
        if let Value::Imm(imm) = self.value { Some(imm) } else { None }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::new(Value::Reg(reg))
    }
}

impl From<i64> for Operand {
    fn from(imm: i64) -> Operand {
        Operand::new(Value::Imm(imm))
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Operand {
        Operand::new(value)
    }
}

/// The cache policy bits, numbered as in the `aux` argument of LLVM's buffer intrinsics.
pub mod cache {
    pub const GLC: u8 = 1;
    pub const SLC: u8 = 2;
    pub const DLC: u8 = 4;
    pub const SCC: u8 = 16;
    pub const SC0: u8 = GLC;
    pub const NT: u8 = SLC;
    pub const SC1: u8 = SCC;
    /// GFX12: the temporal hint. Its lowest bit makes an atomic return, as `GLC` does.
    pub const TH: u8 = 7;
    pub const SCOPE: u8 = 24;
    pub const SCOPE_SE: u8 = 8;
    pub const SCOPE_DEV: u8 = 16;
    pub const SCOPE_SYS: u8 = 24;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dpp {
    /// The hardware's `dpp_ctrl`, or with `dpp8` eight lane numbers of three bits.
    pub control: u32,
    pub dpp8: bool,
    pub row_mask: u8,
    pub bank_mask: u8,
    pub bound_ctrl: bool,
    pub fetch_inactive: bool,
}

impl Default for Dpp {
    fn default() -> Dpp {
        Dpp { control: 0xe4, dpp8: false, row_mask: 15, bank_mask: 15, bound_ctrl: false, fetch_inactive: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SdwaSelect {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SdwaUnused {
    #[default]
    Pad,
    Sext,
    Preserve,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sdwa {
    pub dst_sel: SdwaSelect,
    pub dst_unused: SdwaUnused,
    pub src_sel: [SdwaSelect; 2],
}

/// Everything that is written after the operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// `offset`, or `offset0` of a DS pair.
    pub offset: i32,
    pub offset1: u8,
    /// SMEM: print `offset:0x0` after a register offset.
    pub explicit_offset: bool,
    /// See [`cache`].
    pub cache: u8,
    pub offen: bool,
    pub idxen: bool,
    pub addr64: bool,
    pub lds: bool,
    pub gds: bool,
    pub tfe: bool,
    /// Typed buffers: the encoded format. `None` is the target's default.
    pub format: Option<u8>,

    pub clamp: bool,
    /// 1 is `mul:2`, 2 is `mul:4`, 3 is `div:2`.
    pub omod: u8,
    /// Bit n is source n and bit 3 the result. The bits that `.h` registers imply need not be set.
    pub op_sel: u8,
    /// Bit n is source n. Plain packed arithmetic has all its sources' bits set.
    pub op_sel_hi: u8,
    pub neg_lo: u8,
    pub neg_hi: u8,
    /// `byte_sel`, `index_key` or `bitop3`: no operation has two of them.
    pub selector: u8,
    pub dpp: Dpp,
    pub sdwa: Sdwa,
    pub cbsz: u8,
    pub abid: u8,
    pub blgp: u8,

    pub dmask: u8,
    /// The hardware's number: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array.
    pub dim: u8,
    pub unorm: bool,
    pub da: bool,
    pub r128: bool,
    pub a16: bool,
    pub d16: bool,
    pub lwe: bool,

    pub done: bool,
    pub compr: bool,
    pub vm: bool,
    pub row_en: bool,

    /// 16-bit interpolation before GFX11.
    pub high: bool,
    pub wait_exp: u8,
    pub wait_vdst: u8,
    pub wait_vm_vsrc: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub encoding: Encoding,
    pub operands: SmallVec<[Operand; 4]>,
    pub modifiers: Modifiers,
    /// The second half of a VOPD pair. Both halves have [`Encoding::Dual`].
    pub dual: Option<Box<Inst>>,
}

impl Inst {
    pub fn new(op: Op, encoding: Encoding, operands: impl IntoIterator<Item = Operand>) -> Inst {
        Inst { op, encoding, operands: operands.into_iter().collect(), modifiers: Modifiers::default(), dual: None }
    }

    /// An instruction whose only operand is a number, such as `s_nop 0`.
    pub fn with_imm(op: Op, imm: i64) -> Inst {
        Inst::new(op, Encoding::Native, [imm.into()])
    }

    pub fn reg(&self, operand: usize) -> Option<Reg> {
        self.operands.get(operand)?.reg()
    }

    pub fn imm(&self, operand: usize) -> Option<i64> {
        self.operands.get(operand)?.imm()
    }

    /// The instruction itself, then the second half of a VOPD pair.
    pub fn halves(&self) -> impl Iterator<Item = &Inst> {
        std::iter::once(self).chain(self.dual.as_deref())
    }
}
