//! What an instruction does, with the predicates and orderings that it may name.

use crate::{Type, ids::keywords};

keywords! {
    pub enum IntPredicate {
        Eq = "eq", Ne = "ne",
        Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> IntPredicate {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    pub fn is_signed(self) -> bool {
        self as u8 >= IntPredicate::Sgt as u8
    }
}

keywords! {
    /// As a number, bit 0 accepts equal, bit 1 greater, bit 2 less and bit 3 unordered operands.
    pub enum FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

impl FloatPredicate {
    pub fn from_bits(bits: u8) -> FloatPredicate {
        use FloatPredicate::*;
        [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True][usize::from(bits & 15)]
    }

    pub fn inverse(self) -> FloatPredicate {
        FloatPredicate::from_bits(!(self as u8))
    }

    pub fn swapped(self) -> FloatPredicate {
        let bits = self as u8;
        FloatPredicate::from_bits(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1)
    }
}

keywords! {
    pub enum RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    }
}

keywords! {
    #[derive(Default, PartialOrd, Ord)]
    pub enum Ordering {
        #[default]
        NotAtomic = "",
        Unordered = "unordered", Monotonic = "monotonic",
        Acquire = "acquire", Release = "release", AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

keywords! {
    /// A synchronisation scope, narrowest first.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Scope {
        SingleThread = "singlethread", Wavefront = "wavefront", Workgroup = "workgroup", Cluster = "cluster",
        Agent = "agent",
        #[default]
        System = "",
    }
}

/// What an instruction does. Operands are in the order of the textual form, unless noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Ret,
    /// No operand and one block, or a condition and the blocks for true and for false.
    Br,
    /// Operands: the selector, then the case values. Blocks: the default, then one per case.
    Switch,
    Unreachable,
    FNeg,
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    PtrToInt,
    IntToPtr,
    BitCast,
    AddrSpaceCast,
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Select,
    Freeze,
    /// Operand `n` arrives from block `n`.
    Phi,
    ExtractElement,
    InsertElement,
    /// Two operands; the mask is [`Inst::indices`], with -1 for poison.
    ShuffleVector,
    /// The path is [`Inst::indices`].
    ExtractValue,
    InsertValue,
    /// Holds the allocated type; the operand is the count.
    Alloca(Type),
    /// Holds the source element type.
    GetElementPtr(Type),
    Load,
    /// Operands: the value, then the address.
    Store,
    Fence,
    CmpXchg,
    AtomicRmw(RmwOp),
    /// Operands: the arguments, then the callee.
    Call,
    /// A call of `llvm.*`, named by [`Inst::intrinsic`]. The operands are the arguments.
    Intrinsic,
    /// A call of [`Detail::asm`]. The operands are the arguments.
    InlineAsm,
    VaArg,
}

macro_rules! opcode_keywords {
    ($($simple:ident $word:literal,)* ; $($other:pat => $text:literal,)*) => {
        impl Opcode {
            pub fn keyword(self) -> &'static str {
                use Opcode::*;
                match self { $($simple => $word,)* $($other => $text,)* }
            }

            /// The binary operation or cast with this keyword.
            pub(crate) fn from_keyword(word: &str) -> Option<Opcode> {
                match word { $($word => Some(Opcode::$simple),)* _ => None }
            }
        }
    };
}

opcode_keywords! {
    Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem", Shl "shl", LShr "lshr",
    AShr "ashr", And "and", Or "or", Xor "xor", FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
    Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext", FpToUi "fptoui", FpToSi "fptosi",
    UiToFp "uitofp", SiToFp "sitofp", PtrToInt "ptrtoint", IntToPtr "inttoptr", BitCast "bitcast",
    AddrSpaceCast "addrspacecast",
    ;
    Ret => "ret", Br => "br", Switch => "switch", Unreachable => "unreachable", FNeg => "fneg", ICmp(_) => "icmp",
    FCmp(_) => "fcmp", Select => "select", Freeze => "freeze", Phi => "phi", ExtractElement => "extractelement",
    InsertElement => "insertelement", ShuffleVector => "shufflevector", ExtractValue => "extractvalue",
    InsertValue => "insertvalue", Alloca(_) => "alloca", GetElementPtr(_) => "getelementptr", Load => "load",
    Store => "store", Fence => "fence", CmpXchg => "cmpxchg", AtomicRmw(_) => "atomicrmw", VaArg => "va_arg",
    Call | Intrinsic | InlineAsm => "call",
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        matches!(self, Opcode::Ret | Opcode::Br | Opcode::Switch | Opcode::Unreachable)
    }

    pub fn is_int_binary(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor)
    }

    pub fn is_float_binary(self) -> bool {
        use Opcode::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    pub fn is_binary(self) -> bool {
        self.is_int_binary() || self.is_float_binary()
    }

    pub fn is_cast(self) -> bool {
        use Opcode::*;
        matches!(self, Trunc | ZExt | SExt | FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp)
            || matches!(self, PtrToInt | IntToPtr | BitCast | AddrSpaceCast)
    }

    pub fn is_compare(self) -> bool {
        matches!(self, Opcode::ICmp(_) | Opcode::FCmp(_))
    }

    /// The comparison that gives the same answer with its operands exchanged; any other operation unchanged.
    pub fn swapped(self) -> Opcode {
        match self {
            Opcode::ICmp(predicate) => Opcode::ICmp(predicate.swapped()),
            Opcode::FCmp(predicate) => Opcode::FCmp(predicate.swapped()),
            op => op,
        }
    }

    pub fn is_commutative(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Opcode::Call | Opcode::Intrinsic | Opcode::InlineAsm)
    }
}

impl RmwOp {
    pub fn is_float(self) -> bool {
        use RmwOp::*;
        matches!(self, FAdd | FSub | FMax | FMin | FMaximum | FMinimum)
    }
}
