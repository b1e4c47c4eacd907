//! A function: blocks and instructions in linked lists with stable ids.

mod blocks;
mod insts;

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;
use wavelens_isa::Target;

use crate::{Class, Constraints, Frame, Info, Inst, Opcode, Operand, Phys, Reg, SymbolId, VReg, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstId(pub u32);

/// Blocks are numbered in order of creation, which breaks ties as llc's block numbers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl InstId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A fraction of 2^31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probability(pub u32);

impl Probability {
    pub const ALWAYS: Probability = Probability(1 << 31);
    pub const HALF: Probability = Probability(1 << 30);

    pub const fn ratio(part: u64, whole: u64) -> Probability {
        Probability((((part as u128) << 31) + whole as u128 / 2).div_euclid(whole as u128) as u32)
    }

    pub fn fraction(self) -> f64 {
        f64::from(self.0) / f64::from(Probability::ALWAYS.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: BlockId,
    pub probability: Probability,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The name of the IR block that it came from; empty if it has none.
    pub name: String,
    pub successors: SmallVec<[Edge; 2]>,
    pub predecessors: SmallVec<[BlockId; 4]>,
    /// Physical registers that are live on entry. The entry block's are the function's inputs.
    pub live_ins: Vec<Phys>,
    pub align_log2: u8,
    /// See [`Function::gap_before`].
    end_gap: u32,
    first: Option<InstId>,
    last: Option<InstId>,
    previous: Option<BlockId>,
    next: Option<BlockId>,
}

#[derive(Clone, Copy, Debug)]
pub struct VRegInfo {
    pub class: Class,
    /// A register that it should share, beyond what copies suggest.
    pub hint: Option<Reg>,
}

/// Where to put an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Before(InstId),
    After(InstId),
    Start(BlockId),
    End(BlockId),
}

#[derive(Clone, Copy, Debug, Default)]
struct Links {
    previous: Option<InstId>,
    next: Option<InstId>,
    block: Option<BlockId>,
    gap: u32,
}

/// Index it with an [`InstId`], a [`BlockId`] or a [`VReg`].
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub target: Target,
    pub info: Info,
    pub frame: Frame,
    insts: Vec<Inst>,
    links: Vec<Links>,
    blocks: Vec<Block>,
    first_block: Option<BlockId>,
    last_block: Option<BlockId>,
    vregs: Vec<VRegInfo>,
}

macro_rules! index_by {
    ($($id:ty => $field:ident: $output:ty,)*) => {$(
        impl Index<$id> for Function {
            type Output = $output;

            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Function {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $output {
                &mut self.$field[id.index()]
            }
        }
    )*};
}

index_by! {
    InstId => insts: Inst,
    BlockId => blocks: Block,
    VReg => vregs: VRegInfo,
}

/// Registers and symbols.
impl Function {
    pub fn new(name: String, target: Target, info: Info) -> Function {
        Function {
            name,
            target,
            info,
            frame: Frame::default(),
            insts: Vec::new(),
            links: Vec::new(),
            blocks: Vec::new(),
            first_block: None,
            last_block: None,
            vregs: Vec::new(),
        }
    }

    pub fn new_vreg(&mut self, class: Class) -> VReg {
        self.vregs.push(VRegInfo { class, hint: None });
        VReg(self.vregs.len() as u32 - 1)
    }

    pub fn vreg_count(&self) -> usize {
        self.vregs.len()
    }

    pub fn class(&self, reg: impl Into<Reg>) -> Class {
        match reg.into() {
            Reg::Virtual(reg) => self[reg].class,
            Reg::Phys(reg) => reg.class(),
        }
    }

    /// The class of the part of a register that the operand names.
    pub fn operand_class(&self, operand: &Operand) -> Option<Class> {
        operand.reg().map(|reg| self.class(reg).part(operand.sub()))
    }

    pub fn is_wave32(&self) -> bool {
        self.target.wave_size() == 32
    }

    /// The class of a lowered lane mask.
    pub fn mask_class(&self) -> Class {
        if self.is_wave32() { Class::S32 } else { Class::S64 }
    }

    /// The class of a lane mask that a vector instruction reads or writes.
    pub fn condition_class(&self) -> Class {
        self.mask_class().with(Constraints::NO_M0 | Constraints::NO_EXEC)
    }

    pub fn exec(&self) -> Phys {
        if self.is_wave32() { Phys::EXEC_LO } else { Phys::EXEC }
    }

    pub fn vcc(&self) -> Phys {
        if self.is_wave32() { Phys::VCC_LO } else { Phys::VCC }
    }

    /// The first of two things in wave32 and the second in wave64: `f.by_wave(op::S_AND_B32, op::S_AND_B64)`.
    pub fn by_wave<T>(&self, narrow: T, wide: T) -> T {
        if self.is_wave32() { narrow } else { wide }
    }

    pub fn fail(&mut self, message: &str, span: crate::Span) {
        self.info.failure.get_or_insert_with(|| (message.to_owned(), span));
    }

    pub fn symbol(&mut self, name: &str) -> SymbolId {
        let symbols = &mut self.info.symbols;
        let index = symbols.iter().position(|known| known == name).unwrap_or_else(|| {
            symbols.push(name.to_owned());
            symbols.len() - 1
        });
        SymbolId(index as u32)
    }
}
