//! Instructions.

use crate::*;
use smallvec::SmallVec;
use thin_vec::ThinVec;

bitflags::bitflags! {
    /// An instruction's keywords, and the metadata whose presence is all that it says.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        /// Always comes with `NUSW`.
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const FAST = 0x7f << 8;
        const VOLATILE = 1 << 15;
        const WEAK = 1 << 16;
        const TAIL = 1 << 17;
        const MUST_TAIL = 1 << 18;
        const NO_TAIL = 1 << 19;
        const INVARIANT_LOAD = 1 << 20;
        const NONTEMPORAL = 1 << 21;
        const NOUNDEF = 1 << 22;
        const NONNULL = 1 << 23;
        /// `!amdgpu.noclobber`: nothing in the kernel writes the loaded memory first.
        const NOCLOBBER = 1 << 24;
        /// `!amdgpu.uniform`, on a branch or on the address of a load.
        const UNIFORM = 1 << 25;
        /// `!structurizecfg.uniform`
        const STRUCTURIZED_UNIFORM = 1 << 26;
        const NO_FINE_GRAINED_MEMORY = 1 << 27;
        const NO_REMOTE_MEMORY = 1 << 28;
        const IGNORE_DENORMAL_MODE = 1 << 29;
        const LAST_USE = 1 << 30;
        /// `!noalias.addrspace` rules out private memory.
        const NOT_PRIVATE = 1 << 31;
    }
}

macro_rules! flag_keywords {
    ($($word:literal $flags:expr,)*) => {
        impl Flags {
            /// In the order of printing.
            pub(crate) const KEYWORDS: &[(&str, Flags)] = &[$(($word, $flags)),*];

            pub(crate) fn from_keyword(word: &str) -> Option<Flags> {
                match word { $($word => Some($flags),)* _ => None }
            }
        }
    };
}

flag_keywords! {
    "inbounds" Flags::INBOUNDS.union(Flags::NUSW), "nusw" Flags::NUSW, "nuw" Flags::NUW, "nsw" Flags::NSW,
    "exact" Flags::EXACT, "disjoint" Flags::DISJOINT, "nneg" Flags::NNEG, "samesign" Flags::SAMESIGN,
    "fast" Flags::FAST, "reassoc" Flags::REASSOC, "nnan" Flags::NNAN, "ninf" Flags::NINF, "nsz" Flags::NSZ,
    "arcp" Flags::ARCP, "contract" Flags::CONTRACT, "afn" Flags::AFN, "weak" Flags::WEAK, "volatile" Flags::VOLATILE,
}

impl Flags {
    pub(crate) const METADATA: &[(&str, Flags)] = &[
        ("invariant.load", Flags::INVARIANT_LOAD),
        ("nontemporal", Flags::NONTEMPORAL),
        ("noundef", Flags::NOUNDEF),
        ("nonnull", Flags::NONNULL),
        ("amdgpu.noclobber", Flags::NOCLOBBER),
        ("amdgpu.uniform", Flags::UNIFORM),
        ("structurizecfg.uniform", Flags::STRUCTURIZED_UNIFORM),
        ("amdgpu.no.fine.grained.memory", Flags::NO_FINE_GRAINED_MEMORY),
        ("amdgpu.no.remote.memory", Flags::NO_REMOTE_MEMORY),
        ("amdgpu.ignore.denormal.mode", Flags::IGNORE_DENORMAL_MODE),
        ("amdgpu.last.use", Flags::LAST_USE),
    ];
}

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub align_log2: u8,
    pub ordering: Ordering,
    /// The ordering of a `cmpxchg` that fails.
    pub failure_ordering: Ordering,
    pub scope: Scope,
    /// The scope's `-one-as` form, which orders only the address space accessed.
    pub one_address_space: bool,
}

impl Access {
    pub fn aligned(bytes: u64) -> Access {
        Access { align_log2: bytes.max(1).trailing_zeros() as u8, ..Access::default() }
    }

    pub fn align(self) -> u64 {
        1 << self.align_log2
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InlineAsm {
    pub text: Text,
    pub constraints: Text,
    pub side_effects: bool,
}

/// The parts that most instructions lack.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    /// An intrinsic's name without `llvm.` and type suffixes.
    pub intrinsic: Text,
    /// Its type suffixes as written, such as `.v4f32.f32`; empty if a pass made the call. An unknown intrinsic has its
    /// whole name here.
    pub suffix: Text,
    pub effects: Effects,
    pub indices: ThinVec<i32>,
    pub asm: Option<Box<InlineAsm>>,
    pub convention: CallingConvention,
    /// How many arguments come before the `...` in the call's function type.
    pub fixed_arguments: Option<u32>,
    /// The call site's own function attributes.
    pub attributes: Attributes,
    pub return_attributes: Attributes,
    /// One set per argument, or none at all.
    pub argument_attributes: ThinVec<Attributes>,
    /// `!range`: the start is included, the end is not, and it may wrap.
    pub range: Option<(u64, u64)>,
    /// `!fpmath`: the error allowed, in units in the last place.
    pub fpmath: Option<f32>,
    /// Other attachments by kind, such as `tbaa`, `alias.scope` and `noalias`.
    pub metadata: Vec<(Text, MetadataId)>,
}

/// An instruction. Once it is in a function, its operands and blocks change only through that function.
#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Opcode,
    pub ty: Type,
    pub flags: Flags,
    pub access: Access,
    pub span: Span,
    pub(crate) operands: SmallVec<[Value; 2]>,
    pub(crate) blocks: ThinVec<BlockId>,
    pub detail: Option<Box<Detail>>,
}

impl Inst {
    pub fn new(op: Opcode, ty: Type, operands: &[Value]) -> Inst {
        let (flags, access, span) = Default::default();
        Inst {
            op,
            ty,
            flags,
            access,
            span,
            operands: SmallVec::from_slice(operands),
            blocks: ThinVec::new(),
            detail: None,
        }
    }

    pub fn new_intrinsic(name: impl Into<Text>, ty: Type, arguments: &[Value]) -> Inst {
        let mut inst = Inst::new(Opcode::Intrinsic, ty, arguments);
        let detail = inst.detail_mut();
        detail.intrinsic = name.into();
        detail.effects = crate::intrinsic::effects_of(&detail.intrinsic);
        inst
    }

    pub fn with_blocks(mut self, blocks: &[BlockId]) -> Inst {
        self.blocks = blocks.into();
        self
    }

    pub fn with_operands(mut self, operands: &[Value]) -> Inst {
        self.operands = SmallVec::from_slice(operands);
        self
    }

    pub fn with_flags(mut self, flags: Flags) -> Inst {
        self.flags = flags;
        self
    }

    pub fn with_access(mut self, access: Access) -> Inst {
        self.access = access;
        self
    }

    pub fn with_indices(mut self, indices: &[i32]) -> Inst {
        self.detail_mut().indices = indices.into();
        self
    }

    #[inline]
    pub fn operands(&self) -> &[Value] {
        &self.operands
    }

    #[inline]
    pub fn operand(&self, index: usize) -> Value {
        self.operands[index]
    }

    /// A terminator's successors, or the blocks from which a phi's operands arrive.
    #[inline]
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    /// A phi's values, each with the block from which it arrives.
    pub fn incoming(&self) -> impl DoubleEndedIterator<Item = (Value, BlockId)> {
        self.operands.iter().copied().zip(self.blocks.iter().copied())
    }

    pub fn incoming_from(&self, block: BlockId) -> Option<Value> {
        self.incoming().find(|&(_, from)| from == block).map(|(value, _)| value)
    }

    /// The name of the intrinsic called, without `llvm.` and type suffixes: `fma`, `amdgcn.image.sample.2d`.
    #[inline]
    pub fn intrinsic(&self) -> Option<&str> {
        if self.op == Opcode::Intrinsic { self.detail.as_ref().map(|detail| &*detail.intrinsic) } else { None }
    }

    pub fn callee(&self) -> Option<Value> {
        self.operands.last().copied().filter(|_| self.op == Opcode::Call)
    }

    /// The arguments of any kind of call.
    pub fn arguments(&self) -> &[Value] {
        &self.operands[..self.operands.len() - usize::from(self.op == Opcode::Call)]
    }

    pub fn argument_attributes(&self, index: usize) -> Option<&Attributes> {
        self.detail.as_ref()?.argument_attributes.get(index)
    }

    pub fn indices(&self) -> &[i32] {
        self.detail.as_ref().map_or(&[], |detail| &detail.indices)
    }

    /// Which operand of a load, store or atomic is the address.
    pub fn address_index(&self) -> Option<usize> {
        match self.op {
            Opcode::Load | Opcode::CmpXchg | Opcode::AtomicRmw(_) => Some(0),
            Opcode::Store => Some(1),
            _ => None,
        }
    }

    pub fn address(&self) -> Option<Value> {
        self.address_index().map(|index| self.operands[index])
    }

    /// Neither volatile nor atomic.
    pub fn is_simple(&self) -> bool {
        !self.flags.contains(Flags::VOLATILE) && self.access.ordering == Ordering::NotAtomic
    }

    /// The result's range, from `!range` or from a `range` attribute of the call.
    pub fn range(&self) -> Option<(u64, u64)> {
        self.detail.as_ref().and_then(|detail| detail.range.or_else(|| detail.return_attributes.range()))
    }

    pub fn fpmath(&self) -> Option<f32> {
        self.detail.as_ref()?.fpmath
    }

    pub fn metadata(&self, kind: &str) -> Option<MetadataId> {
        self.detail.as_ref()?.metadata.iter().find(|(name, _)| &**name == kind).map(|&(_, id)| id)
    }

    pub fn detail_mut(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }
}
