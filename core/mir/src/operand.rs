//! Operands. Registers, integers, blocks and frame objects all convert with `.into()`.

use std::hash::{Hash, Hasher};

use crate::{BlockId, FrameId, Phys, Reg, Relocation, Sub, SymbolId, VReg};

/// Bits, sign-extended from the operand's width. Packed, so that an operand takes 16 bytes and not 24.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Bits(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// A physical register always has `Sub::WHOLE`.
    Reg(Reg, Sub),
    Imm(Bits),
    Block(BlockId),
    Frame(FrameId),
    Symbol {
        id: SymbolId,
        relocation: Relocation,
        offset: i32,
    },
    /// An absent address or export source: `off`.
    Off,
    /// An operand that the text leaves out. Trailing ones need not be stored.
    Absent,
}

impl Hash for Value {
    /// One word, since passes hash every operand.
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(match *self {
            Value::Reg(Reg::Virtual(reg), sub) => {
                1 << 62 | u64::from(sub.count) << 40 | u64::from(sub.first) << 32 | u64::from(reg.0)
            }
            Value::Reg(Reg::Phys(reg), _) => 1 << 61 | u64::from(reg.halves) << 16 | u64::from(reg.unit),
            Value::Imm(Bits(bits)) => bits as u64,
            Value::Block(block) => 1 << 60 | u64::from(block.0),
            Value::Frame(object) => 1 << 59 | u64::from(object.0),
            Value::Symbol { id, relocation, offset } => {
                1 << 58 ^ (relocation as u64) << 54 ^ u64::from(id.0) << 32 ^ u64::from(offset as u32)
            }
            Value::Off => 1 << 57,
            Value::Absent => 1 << 56,
        });
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct OperandFlags: u16 {
        const NEG = 1;
        const ABS = 1 << 1;
        const SEXT = 1 << 2;
        /// A use whose value does not matter, or a partial def that leaves the other lanes undefined.
        const UNDEF = 1 << 3;
        /// A def that must not share a register with any use.
        const EARLY_CLOBBER = 1 << 4;
        /// The n-th tied use shares its register with the n-th tied def, or with the first def if none is marked.
        const TIED = 1 << 5;
        /// In `Inst::implicit`: written, not read.
        const DEF = 1 << 6;
        /// A def that nothing reads. A pass that needs this computes it first.
        const DEAD = 1 << 7;
        /// The last use of a value. A pass that needs this computes it first.
        const KILL = 1 << 8;
        /// A physical register that the allocator chose, and that later passes may change.
        const RENAMABLE = 1 << 9;

        const MODIFIERS = 7;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub value: Value,
    pub flags: OperandFlags,
}

impl Operand {
    pub const ABSENT: Operand = Operand::new(Value::Absent);
    pub const OFF: Operand = Operand::new(Value::Off);

    pub const fn new(value: Value) -> Operand {
        Operand { value, flags: OperandFlags::empty() }
    }

    pub const fn symbol(id: SymbolId, relocation: Relocation, offset: i32) -> Operand {
        Operand::new(Value::Symbol { id, relocation, offset })
    }

    pub const fn with(self, flags: OperandFlags) -> Operand {
        Operand { flags: self.flags.union(flags), ..self }
    }

    pub const fn without(self, flags: OperandFlags) -> Operand {
        Operand { flags: self.flags.difference(flags), ..self }
    }

    /// The same value with no flags but `UNDEF`: what to put in another instruction.
    pub const fn plain(self) -> Operand {
        Operand { flags: self.flags.intersection(OperandFlags::UNDEF), ..self }
    }

    pub const fn undef(self) -> Operand {
        self.with(OperandFlags::UNDEF)
    }

    pub const fn tied(self) -> Operand {
        self.with(OperandFlags::TIED)
    }

    pub const fn has(&self, flags: OperandFlags) -> bool {
        self.flags.intersects(flags)
    }

    pub const fn is_undef(&self) -> bool {
        self.has(OperandFlags::UNDEF)
    }

    pub const fn is_tied(&self) -> bool {
        self.has(OperandFlags::TIED)
    }

    /// The part `inner` of a register operand; any other operand is unchanged.
    pub const fn part(self, inner: Sub) -> Operand {
        let value = match self.value {
            Value::Reg(Reg::Phys(reg), _) => Value::Reg(Reg::Phys(reg.part(inner)), Sub::WHOLE),
            Value::Reg(reg, sub) => Value::Reg(reg, sub.then(inner)),
            other => other,
        };
        Operand { value, ..self }
    }

    pub const fn reg(&self) -> Option<Reg> {
        if let Value::Reg(reg, _) = self.value { Some(reg) } else { None }
    }

    pub const fn vreg(&self) -> Option<VReg> {
        if let Value::Reg(Reg::Virtual(reg), _) = self.value { Some(reg) } else { None }
    }

    pub const fn phys(&self) -> Option<Phys> {
        if let Value::Reg(Reg::Phys(reg), _) = self.value { Some(reg) } else { None }
    }

    pub const fn sub(&self) -> Sub {
        if let Value::Reg(_, sub) = self.value { sub } else { Sub::WHOLE }
    }

    /// The part that an operand made from a [`Sub`] stands for.
    pub fn as_sub(&self) -> Sub {
        self.imm().map_or(Sub::WHOLE, |bits| Sub { first: bits as u8, count: (bits >> 8) as u8 })
    }

    pub const fn imm(&self) -> Option<i64> {
        if let Value::Imm(Bits(value)) = self.value { Some(value) } else { None }
    }

    pub const fn block(&self) -> Option<BlockId> {
        if let Value::Block(block) = self.value { Some(block) } else { None }
    }

    pub const fn frame(&self) -> Option<FrameId> {
        if let Value::Frame(object) = self.value { Some(object) } else { None }
    }

    /// Puts the part `outer` of `reg` in place of this operand's register, keeping its own part and its flags.
    pub fn substitute(&mut self, reg: Reg, outer: Sub) {
        self.value = Operand::from(reg).part(outer).part(self.sub()).value;
    }
}

const _: () = assert!(size_of::<Operand>() == 16);

impl VReg {
    pub const fn part(self, sub: Sub) -> Operand {
        Operand::new(Value::Reg(Reg::Virtual(self), sub))
    }
}

macro_rules! operand_from {
    ($($from:ty => |$name:ident| $value:expr,)*) => {$(
        impl From<$from> for Operand {
            fn from($name: $from) -> Operand {
                Operand::new($value)
            }
        }
    )*};
}

operand_from! {
    Value => |value| value,
    Reg => |reg| Value::Reg(reg, Sub::WHOLE),
    VReg => |reg| Value::Reg(reg.into(), Sub::WHOLE),
    Phys => |reg| Value::Reg(reg.into(), Sub::WHOLE),
    i64 => |value| Value::Imm(Bits(value)),
    i32 => |value| Value::Imm(Bits(value.into())),
    u32 => |value| Value::Imm(Bits((value as i32).into())),
    BlockId => |block| Value::Block(block),
    Sub => |sub| Value::Imm(Bits(i64::from(sub.first) | i64::from(sub.count) << 8)),
    FrameId => |object| Value::Frame(object),
}
