//! A function of machine code in layout order: what the compiler hands to the hazard passes, and what the assembly
//! reader makes of a file.

use crate::inst::Inst;
use crate::reg::Reg;

/// An index into [`Function::blocks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

/// An index into [`Function::symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Convention {
    #[default]
    Kernel,
    Compute,
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Export,
    Local,
    Chain,
    ChainPreserve,
    /// `amdgpu_gfx`: callable from shaders.
    Gfx,
    /// `ccc`, `fastcc` and `coldcc`.
    Callable,
}

impl Convention {
    const NAMES: [(&str, Convention); 16] = [
        ("amdgpu_kernel", Self::Kernel),
        ("amdgpu_cs", Self::Compute),
        ("amdgpu_ps", Self::Pixel),
        ("amdgpu_vs", Self::Vertex),
        ("amdgpu_gs", Self::Geometry),
        ("amdgpu_hs", Self::Hull),
        ("amdgpu_es", Self::Export),
        ("amdgpu_ls", Self::Local),
        ("amdgpu_cs_chain", Self::Chain),
        ("amdgpu_cs_chain_preserve", Self::ChainPreserve),
        ("amdgpu_gfx", Self::Gfx),
        ("ccc", Self::Callable),
        ("spir_kernel", Self::Kernel),
        ("amdgpu_gfx_whole_wave", Self::Gfx),
        ("fastcc", Self::Callable),
        ("coldcc", Self::Callable),
    ];

    /// Reads the keyword that LLVM IR uses.
    pub fn named(name: &str) -> Option<Convention> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, convention)| convention)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Whether the hardware starts it, with nothing in flight.
    pub fn is_entry(self) -> bool {
        !matches!(self, Self::Chain | Self::ChainPreserve | Self::Gfx | Self::Callable)
    }

    pub fn is_chain(self) -> bool {
        matches!(self, Self::Chain | Self::ChainPreserve)
    }

    /// A shader stage or a chain function.
    pub fn is_shader(self) -> bool {
        self.is_graphics() && self != Self::Gfx
    }

    pub fn is_graphics(self) -> bool {
        !matches!(self, Self::Callable | Self::Kernel)
    }
}

bitflags::bitflags! {
    /// The memories that an access may reach.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Spaces: u8 {
        /// Also constant memory and buffers.
        const GLOBAL = 1;
        const LDS = 2;
        const SCRATCH = 4;
        const GDS = 8;
        const FLAT = Self::GLOBAL.bits() | Self::LDS.bits() | Self::SCRATCH.bits();
    }
}

/// What the compiler knows about an access and assembly does not show. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Empty when unknown.
    pub spaces: Spaces,
    /// Any number that is equal for accesses through the same IR pointer value.
    pub pointer: Option<u32>,
    /// Any number that is equal for accesses to the same underlying IR object.
    pub object: Option<u32>,
    pub invariant: bool,
}

/// A register that an instruction touches without naming it, beyond those of its opcode: the arguments of a call, or
/// the whole tuple that one move of a copy belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExtraReg {
    pub reg: Reg,
    pub written: bool,
}

/// An instruction in its place. Four operations print as comments and take no time:
///
/// - `op::META`, whose operand is a [`crate::Value::Symbol`] with the text, such as `implicit-def: $vgpr0`;
/// - `op::ASM_START` and `op::ASM_END` around the instructions of inline assembly;
/// - `op::RETURN_TO_EPILOG`, which ends a shader that returns values.
///
/// `s_setpc_b64` is a return unless `jump` says otherwise, and `s_swappc_b64` is a call.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub inst: Inst,
    /// The producer's number for where this came from: an IR span or a source line. Inserted items inherit it.
    pub origin: u32,
    /// Identifies the item in reasons and findings. The hazard passes assign it.
    pub id: u32,
    pub memory: Memory,
    pub extra: Vec<ExtraReg>,
    /// A wait of the memory model, which may be weakened or dropped when nothing is pending.
    pub soft: bool,
    /// In one bundle with the item before it.
    pub bundled: bool,
    pub jump: Jump,
    /// Printed after the instruction, such as `4-byte Folded Spill`.
    pub comment: Option<SymbolId>,
}

/// Where an `s_setpc_b64` goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Jump {
    #[default]
    Return,
    TailCall,
    /// A long branch.
    Block(BlockId),
}

impl Item {
    pub fn new(inst: Inst, origin: u32) -> Item {
        Item {
            inst,
            origin,
            id: 0,
            memory: Memory::default(),
            extra: Vec::new(),
            soft: false,
            bundled: false,
            jump: Jump::Return,
            comment: None,
        }
    }
}

/// Branches come last in a block. Control falls into the next block unless the last item prevents it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// What branches to it print, such as `.LBB0_2`.
    pub label: String,
    pub items: Vec<Item>,
    /// Control never leaves it: it ends in `unreachable`.
    pub dead_end: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    pub name: String,
    pub convention: Convention,
    pub blocks: Vec<Block>,
    pub symbols: Vec<String>,
}

impl Function {
    pub fn add_symbol(&mut self, text: impl Into<String>) -> SymbolId {
        self.symbols.push(text.into());
        SymbolId(self.symbols.len() as u32 - 1)
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.blocks.iter().flat_map(|block| &block.items)
    }
}
