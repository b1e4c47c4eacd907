//! What a node of the selection graph can compute.

use wavelens_isa::Op;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum N {
    /// Integer or float bits.
    Const(u64),
    Undef,
    /// A register that another block or the caller set; an index into the graph's inputs.
    Input(u32),
    Frame(u32),
    /// Where the arguments of a call go on the stack.
    StackTop,
    /// A further result of the argument, such as a carry.
    Result(u16),
    Load(u32),
    /// Arguments: value, address.
    Store(u32),
    /// Arguments: address, value, and for a compare-and-swap the expected value.
    Atomic(u32),
    /// An instruction chosen when the graph was built; an index into the graph's templates.
    Template(u32),
    /// A buffer access. Arguments: resource, index, offset, scalar offset and any data; an index into the templates.
    Buffer(u32),
    /// A scalar buffer load with its cache bits and the bytes that each dword takes. Arguments: resource, offset.
    ScalarBuffer(u8, u8),
    /// A vector instruction without side effects whose sources are the arguments.
    Valu(Op),
    Salu(Op),
    FirstLane,
    /// The mask of the active lanes in which the argument holds.
    Ballot,
    /// Arguments: byte address of the lane, value.
    Permute(Op),
    /// Jumps to the first block if its argument holds, else to the second.
    Branch(u32, u32),
    /// The argument, known to be zero- or sign-extended from so many bits.
    AssertZext(u8),
    AssertSext(u8),
    /// Like `AssertZext`, but forgotten once operations are legal, so that masks around it can merge.
    Bounded(u8),
    /// A 64-bit value as two dwords, taken apart only once operations are made legal.
    Halves,

    Add,
    /// Pointer plus offset: an addition whose operands keep their places.
    PtrAdd,
    Sub,
    Mul,
    MulHiU,
    MulHiS,
    UDiv,
    SDiv,
    URem,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    Srl,
    Sra,
    Fshl,
    Fshr,
    SMin,
    SMax,
    UMin,
    UMax,
    Abs,
    UAddSat,
    SAddSat,
    USubSat,
    SSubSat,
    /// These four give their carry as `Result(1)`; the last two also take one.
    UAddO,
    USubO,
    AddCarry,
    SubCarry,
    Ctpop,
    Ctlz,
    Cttz,
    /// Leading and trailing zeros, undefined for zero.
    CtlzNonzero,
    CttzNonzero,
    /// The hardware's bit searches, which give -1 for zero.
    FindHigh,
    FindLow,
    FindSign,
    Bswap,
    BitReverse,
    MulU24,
    MulI24,
    MulHiU24,
    MulHiI24,
    MadU64,
    MadI64,
    BfeU,
    BfeI,
    Perm,

    Trunc,
    Zext,
    Sext,
    AnyExt,
    SextInReg(u8),
    Bitcast,
    /// An integer of more than 64 bits, as 64-bit words.
    Wide,
    /// A half that a float stands for, on chips without 16-bit instructions.
    Narrowed,
    Build,
    Extract(u16),
    /// Arguments: vector, index.
    ExtractAt,
    /// Arguments: vector, element, index.
    InsertAt,
    Cmp(Cc),
    /// The lane mask of a comparison, as an integer.
    CmpMask(Cc),
    Class,
    Select,

    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
    Fma,
    /// Multiply and add with two roundings, flushing denormals.
    Fmad,
    FNeg,
    FAbs,
    CopySign,
    Canonicalize,
    MinNum,
    MaxNum,
    /// As the instructions behave in IEEE mode: a signalling NaN is not ignored.
    MinIeee,
    MaxIeee,
    MinimumNum,
    MaximumNum,
    Minimum,
    Maximum,
    MinLegacy,
    MaxLegacy,
    /// Three-way forms of the operation named.
    Three(Three),
    Clamp,
    Floor,
    Ceil,
    FTrunc,
    RoundEven,
    Round,
    Fract,
    Sqrt,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
    Pow,
    Sin,
    Cos,
    Ldexp,
    FrexpMant,
    FrexpExp,
    /// The bare transcendental instructions.
    Rcp,
    Rsq,
    HwSqrt,
    HwExp,
    HwLog,
    HwSin,
    HwCos,
    /// Arguments: the value to scale, denominator, numerator. `Result(1)` says whether it was scaled.
    DivScale,
    DivFmas,
    DivFixup,
    FpExt,
    FpRound,
    FpToS,
    FpToU,
    SToFp,
    UToFp,
    ByteToFloat(u8),
    PackRtz,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Three {
    SMin,
    SMax,
    SMed,
    UMin,
    UMax,
    UMed,
    FMin,
    FMax,
    FMed,
    Minimum,
    Maximum,
}

impl N {
    pub fn commutes(self) -> bool {
        use N::*;
        matches!(
            self,
            Add | Mul | MulHiU | MulHiS | And | Or | Xor | SMin | SMax | UMin | UMax | UAddSat | SAddSat | UAddO
        ) || matches!(self, FAdd | FMul | MinNum | MaxNum | MinIeee | MaxIeee | Minimum | Maximum)
            || matches!(self, MinimumNum | MaximumNum)
    }

    pub fn is_extension(self) -> bool {
        matches!(self, N::Zext | N::Sext | N::AnyExt)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, N::Shl | N::Srl | N::Sra)
    }

    pub fn is_logic(self) -> bool {
        matches!(self, N::And | N::Or | N::Xor)
    }

    /// The minimum for a maximum, and the other way round.
    pub fn opposite(self) -> Option<N> {
        use N::*;
        Some(match self {
            SMin => SMax,
            SMax => SMin,
            UMin => UMax,
            UMax => UMin,
            MinNum => MaxNum,
            MaxNum => MinNum,
            MinIeee => MaxIeee,
            MaxIeee => MinIeee,
            MinimumNum => MaximumNum,
            MaximumNum => MinimumNum,
            Minimum => Maximum,
            Maximum => Minimum,
            MinLegacy => MaxLegacy,
            MaxLegacy => MinLegacy,
            _ => return None,
        })
    }
}

/// A comparison, as the set of outcomes for which it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Cc(pub u8);

impl Cc {
    pub const EQ: Cc = Cc(1);
    pub const GT: Cc = Cc(2);
    pub const GE: Cc = Cc(3);
    pub const LT: Cc = Cc(4);
    pub const LE: Cc = Cc(5);
    pub const NE: Cc = Cc(6);
    pub const ORDERED: Cc = Cc(7);
    pub const UNORDERED: Cc = Cc(8);
    pub const UGT: Cc = Cc(10);
    pub const UGE: Cc = Cc(11);
    pub const ULT: Cc = Cc(12);
    pub const ULE: Cc = Cc(13);
    pub const UNE: Cc = Cc(14);
    /// Marks a float comparison whose operands are never NaN.
    pub const NO_NAN: u8 = 16;

    /// The equal, greater and less bits alone.
    pub fn relation(self) -> Cc {
        Cc(self.0 & 7)
    }

    /// For integers unsigned; for floats true of NaN.
    pub fn is_u(self) -> bool {
        self.0 & 8 != 0
    }

    pub fn is_equality(self) -> bool {
        self == Cc::EQ || self == Cc::NE
    }

    pub fn swapped(self) -> Cc {
        Cc(self.0 & !6 | (self.0 & 2) << 1 | (self.0 & 4) >> 1)
    }

    pub fn inverse(self, integer: bool) -> Cc {
        Cc(self.0 ^ if integer || self.0 & Cc::NO_NAN != 0 { 7 } else { 15 })
    }

    pub fn holds(self, outcome: Option<std::cmp::Ordering>) -> bool {
        self.0 & outcome.map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]) != 0
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
    pub struct Flags: u16 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const INBOUNDS = 1 << 5;
        const NNAN = 1 << 6;
        const NINF = 1 << 7;
        const NSZ = 1 << 8;
        const ARCP = 1 << 9;
        const CONTRACT = 1 << 10;
        const AFN = 1 << 11;
        const REASSOC = 1 << 12;
        const FAST = 0x7f << 6;
    }
}

/// How a node is ordered against the side effects of its block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Effect {
    None,
    /// Reads what nothing writes, or rounds as the mode says: never shared or folded, and goes when unused.
    Anywhere,
    /// Stays between the writes around it, and goes when unused.
    Reads,
    Writes,
    /// Kept though unused, anywhere before the terminator.
    Exports,
}
