//! Functions: instructions in linked lists, with users and predecessors kept up to date by every edit.
//!
//! Users and predecessors are listed newest first, as in LLVM, because the output of several passes follows that order.

mod edits;

use crate::*;
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug)]
pub struct Param {
    pub ty: Type,
    pub name: Text,
    pub attributes: Attributes,
    pub(crate) users: Users,
}

impl Param {
    pub fn new(ty: Type, name: Text, attributes: Attributes) -> Param {
        Param { ty, name, attributes, users: Users::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Empty for a numbered block.
    pub name: Text,
    first: Option<InstId>,
    last: Option<InstId>,
    prev: Option<BlockId>,
    next: Option<BlockId>,
    /// The terminators that lead here, once per edge, oldest first.
    branches: Users,
}

pub(crate) type Users = SmallVec<[InstId; 4]>;

#[derive(Clone, Debug)]
struct Node {
    inst: Inst,
    block: Option<BlockId>,
    prev: Option<InstId>,
    next: Option<InstId>,
    /// Rises along a block, with gaps for insertions.
    rank: u64,
    users: Users,
    name: (u32, u32),
}

/// Where an instruction is put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(InstId),
    After(InstId),
    Start(BlockId),
    End(BlockId),
}

/// A definition, or a declaration if it has no blocks.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Text,
    pub global: GlobalId,
    pub convention: CallingConvention,
    pub return_type: Type,
    pub return_attributes: Attributes,
    pub params: Vec<Param>,
    pub variadic: bool,
    pub attributes: Attributes,
    /// Attachments such as `reqd_work_group_size`.
    pub metadata: Vec<(Text, MetadataId)>,
    pub constants: Constants,
    /// From `define` to the closing brace.
    pub span: Span,
    nodes: Vec<Node>,
    blocks: Vec<Block>,
    first_block: Option<BlockId>,
    last_block: Option<BlockId>,
    names: String,
}

impl Index<InstId> for Function {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.nodes[id.index()].inst
    }
}

impl IndexMut<InstId> for Function {
    #[inline]
    fn index_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.nodes[id.index()].inst
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl IndexMut<BlockId> for Function {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.index()]
    }
}

impl Function {
    pub fn is_declaration(&self) -> bool {
        self.first_block.is_none()
    }

    /// The first block of a definition.
    pub fn entry(&self) -> BlockId {
        self.first_block.unwrap_or(BlockId(0))
    }

    /// One more than the largest instruction id, to size side tables.
    pub fn inst_capacity(&self) -> usize {
        self.nodes.len()
    }

    /// One more than the largest block id, to size side tables.
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks in layout order.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.first_block, |&block| self[block].next)
    }

    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self[block].next
    }

    pub fn has_one_block(&self) -> bool {
        self.first_block == self.last_block
    }

    pub fn has_block(&self, block: BlockId) -> bool {
        self[block].prev.is_some() || self.first_block == Some(block)
    }

    pub fn insts(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self[block].first, |&id| self.next(id))
    }

    pub fn insts_reversed(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self[block].last, |&id| self.prev(id))
    }

    /// Every instruction in layout order.
    pub fn all_insts(&self) -> impl Iterator<Item = InstId> {
        // Not `flat_map`, which is slow in a `for` loop.
        let (mut block, mut next) = (self.first_block, None);
        std::iter::from_fn(move || {
            loop {
                if let Some(id) = next {
                    next = self.next(id);
                    return Some(id);
                }
                let entered = &self[block?];
                (block, next) = (entered.next, entered.first);
            }
        })
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.insts(block).take_while(|&id| self[id].op == Opcode::Phi)
    }

    /// The first place in a block for anything but a phi.
    pub fn after_phis(&self, block: BlockId) -> Position {
        self.insts(block).find(|&id| self[id].op != Opcode::Phi).map_or(Position::End(block), Position::Before)
    }

    #[inline]
    pub fn next(&self, id: InstId) -> Option<InstId> {
        self.nodes[id.index()].next
    }

    #[inline]
    pub fn prev(&self, id: InstId) -> Option<InstId> {
        self.nodes[id.index()].prev
    }

    /// Whether the instruction is in a block, and so has not been erased.
    #[inline]
    pub fn is_placed(&self, id: InstId) -> bool {
        self.nodes[id.index()].block.is_some()
    }

    #[inline]
    pub fn block_of(&self, id: InstId) -> BlockId {
        self.nodes[id.index()].block.expect("the instruction is in a block")
    }

    /// A number that rises along each block. Any insertion may change it.
    #[inline]
    pub fn rank(&self, id: InstId) -> u64 {
        self.nodes[id.index()].rank
    }

    pub fn first(&self, block: BlockId) -> Option<InstId> {
        self[block].first
    }

    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self[block].last.filter(|&id| self[id].op.is_terminator())
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.terminator(block).map_or(&[], |id| self[id].blocks())
    }

    /// One entry per edge.
    pub fn predecessors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator {
        self[block].branches.iter().rev().map(|&branch| self.block_of(branch))
    }

    /// One entry per use. Uses of constants and globals are not tracked.
    pub fn users(&self, value: impl Into<Value>) -> impl DoubleEndedIterator<Item = InstId> + ExactSizeIterator {
        let users: &[InstId] = match value.into() {
            Value::Inst(id) => &self.nodes[id.index()].users,
            Value::Arg(index) => &self.params[index as usize].users,
            _ => &[],
        };
        users.iter().rev().copied()
    }

    pub fn use_count(&self, value: impl Into<Value>) -> usize {
        self.users(value).len()
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Inst(id) => self[id].ty,
            Value::Arg(index) => self.params[index as usize].ty,
            constant => self.constants.type_of(constant).unwrap_or(Type::Void),
        }
    }

    /// The instruction that computes a value.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<&Inst> {
        value.inst().map(|id| &self[id])
    }

    /// Empty for a numbered value.
    pub fn name_of(&self, id: InstId) -> &str {
        let (start, end) = self.nodes[id.index()].name;
        &self.names[start as usize..end as usize]
    }

    pub fn metadata(&self, kind: &str) -> Option<MetadataId> {
        self.metadata.iter().find(|(name, _)| &**name == kind).map(|&(_, id)| id)
    }
}
