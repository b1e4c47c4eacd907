//! A function: blocks and instructions in linked lists with stable ids.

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

/// Instructions.
impl Function {
    /// One more than the highest instruction id: the size of a side table.
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    pub fn insert(&mut self, place: Place, inst: Inst) -> InstId {
        let id = InstId(self.insts.len() as u32);
        self.insts.push(inst);
        self.links.push(Links::default());
        self.link(id, place);
        id
    }

    /// Makes room for so many more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.links.reserve(insts);
    }

    /// Frees the removed instructions. The others get new ids, in the order of their old ones.
    pub fn compact(&mut self) {
        let mut count = 0;
        let number = |links: &Links| {
            count += u32::from(links.block.is_some());
            InstId(count.wrapping_sub(1))
        };
        let ids: Vec<InstId> = self.links.iter().map(number).collect();
        let renumber = |id: &mut Option<InstId>| *id = id.map(|id| ids[id.index()]);
        let mut old = self.links.iter();
        self.insts.retain(|_| old.next().is_some_and(|links| links.block.is_some()));
        self.insts.shrink_to(self.insts.len() * 3 / 2 + 64);
        self.links.retain(|links| links.block.is_some());
        self.links.iter_mut().flat_map(|links| [&mut links.previous, &mut links.next]).for_each(renumber);
        self.blocks.iter_mut().flat_map(|block| [&mut block.first, &mut block.last]).for_each(renumber);
    }

    pub fn append(&mut self, block: BlockId, inst: Inst) -> InstId {
        self.insert(Place::End(block), inst)
    }

    /// Inserts before `anchor`, with its span.
    pub fn insert_before(&mut self, anchor: InstId, inst: Inst) -> InstId {
        self.insert(Place::Before(anchor), inst.at(self[anchor].span))
    }

    /// Inserts after `anchor`, with its span.
    pub fn insert_after(&mut self, anchor: InstId, inst: Inst) -> InstId {
        self.insert(Place::After(anchor), inst.at(self[anchor].span))
    }

    /// Overwrites an instruction, keeping its id and span.
    pub fn replace(&mut self, id: InstId, inst: Inst) {
        self[id] = inst.at(self[id].span);
    }

    /// Takes it out of its block, if it is in one. It can still be read, and put back with [`Function::move_to`].
    pub fn remove(&mut self, id: InstId) {
        let Links { previous, next, block, gap } = std::mem::take(&mut self.links[id.index()]);
        let Some(block) = block else { return };
        match previous {
            Some(previous) => self.links[previous.index()].next = next,
            None => self[block].first = next,
        }
        match next {
            Some(next) => self.links[next.index()].previous = previous,
            None => self[block].last = previous,
        }
        match next {
            Some(next) => self.links[next.index()].gap += gap + 1,
            None => self[block].end_gap += gap + 1,
        }
    }

    /// How many instructions once stood just before this one. llc's allocator counts them in a live range's length.
    pub fn gap_before(&self, id: InstId) -> u32 {
        self.links[id.index()].gap
    }

    pub fn gap_at_end(&self, block: BlockId) -> u32 {
        self[block].end_gap
    }

    pub fn forget_gaps(&mut self) {
        self.links.iter_mut().for_each(|links| links.gap = 0);
        self.blocks.iter_mut().for_each(|block| block.end_gap = 0);
    }

    pub fn move_to(&mut self, id: InstId, place: Place) {
        if place != Place::Before(id) && place != Place::After(id) {
            self.remove(id);
            self.link(id, place);
        }
    }

    fn link(&mut self, id: InstId, place: Place) {
        let (block, previous, next) = match place {
            Place::Before(anchor) => (self.block_of(anchor), self.previous(anchor), Some(anchor)),
            Place::After(anchor) => (self.block_of(anchor), Some(anchor), self.next(anchor)),
            Place::Start(block) => (block, None, self[block].first),
            Place::End(block) => (block, self[block].last, None),
        };
        self.links[id.index()] = Links { previous, next, block: Some(block), gap: 0 };
        match previous {
            Some(previous) => self.links[previous.index()].next = Some(id),
            None => self[block].first = Some(id),
        }
        match next {
            Some(next) => self.links[next.index()].previous = Some(id),
            None => self[block].last = Some(id),
        }
    }

    #[inline]
    pub fn is_removed(&self, id: InstId) -> bool {
        self.links[id.index()].block.is_none()
    }

    #[inline]
    pub fn block_of(&self, id: InstId) -> BlockId {
        self.links[id.index()].block.expect("the instruction is in a block")
    }

    #[inline]
    pub fn next(&self, id: InstId) -> Option<InstId> {
        self.links[id.index()].next
    }

    #[inline]
    pub fn previous(&self, id: InstId) -> Option<InstId> {
        self.links[id.index()].previous
    }

    pub fn first(&self, block: BlockId) -> Option<InstId> {
        self[block].first
    }

    pub fn last(&self, block: BlockId) -> Option<InstId> {
        self[block].last
    }

    pub fn insts(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self.first(block), |&id| self.next(id))
    }

    pub fn insts_reversed(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self.last(block), |&id| self.previous(id))
    }

    /// The rest of the block after `id`.
    pub fn following(&self, id: InstId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self.next(id), |&id| self.next(id))
    }

    /// The block before `id`, nearest first.
    pub fn preceding(&self, id: InstId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self.previous(id), |&id| self.previous(id))
    }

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

    /// A block's instructions as they stand now, to walk while changing it.
    pub fn inst_list(&self, block: BlockId) -> Vec<InstId> {
        let mut list = Vec::with_capacity(self.insts.len().min(128));
        self.insts(block).for_each(|id| list.push(id));
        list
    }

    /// All instructions as they stand now, to walk while changing the function.
    pub fn all_inst_list(&self) -> Vec<InstId> {
        let mut list = Vec::with_capacity(self.insts.len());
        self.all_insts().for_each(|id| list.push(id));
        list
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.insts(block).take_while(|&id| self[id].opcode == Opcode::Phi)
    }

    pub fn first_terminator(&self, block: BlockId) -> Option<InstId> {
        self.insts_reversed(block).take_while(|&id| self[id].is_terminator()).last()
    }

    pub fn before_terminators(&self, block: BlockId) -> Place {
        self.first_terminator(block).map_or(Place::End(block), Place::Before)
    }

    pub fn after_phis(&self, block: BlockId) -> Place {
        self.phis(block).last().map_or(Place::Start(block), Place::After)
    }
}

/// Blocks and edges.
impl Function {
    /// One more than the highest block id: the size of a side table.
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    pub fn entry(&self) -> BlockId {
        self.first_block.expect("a function has a block")
    }

    /// The blocks in layout order.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.first_block, |&block| self[block].next)
    }

    pub fn block_list(&self) -> Vec<BlockId> {
        let mut list = Vec::with_capacity(self.blocks.len());
        self.blocks().for_each(|block| list.push(block));
        list
    }

    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self[block].next
    }

    pub fn previous_block(&self, block: BlockId) -> Option<BlockId> {
        self[block].previous
    }

    pub fn last_block(&self) -> BlockId {
        self.last_block.expect("a function has a block")
    }

    pub fn has_block(&self, block: BlockId) -> bool {
        self[block].previous.is_some() || self.first_block == Some(block)
    }

    /// Adds an empty block at the end of the layout.
    pub fn new_block(&mut self) -> BlockId {
        let block = BlockId(self.blocks.len() as u32);
        self.blocks.push(Block::default());
        self.link_block(block, self.last_block);
        block
    }

    pub fn new_block_after(&mut self, previous: BlockId) -> BlockId {
        let block = self.new_block();
        self.move_block(block, Some(previous));
        block
    }

    /// Lays `block` out after `previous`, or first.
    pub fn move_block(&mut self, block: BlockId, previous: Option<BlockId>) {
        if previous != Some(block) {
            self.unlink_block(block);
            self.link_block(block, previous);
        }
    }

    /// Deletes a block with its instructions and outgoing edges. Phis of its successors are the caller's concern.
    pub fn remove_block(&mut self, block: BlockId) {
        while let Some(id) = self.first(block) {
            self.remove(id);
        }
        while let Some(edge) = self[block].successors.pop() {
            self[edge.to].predecessors.retain(|from| *from != block);
        }
        self.unlink_block(block);
    }

    fn link_block(&mut self, block: BlockId, previous: Option<BlockId>) {
        let next = match previous {
            Some(previous) => self[previous].next.replace(block),
            None => self.first_block.replace(block),
        };
        match next {
            Some(next) => self[next].previous = Some(block),
            None => self.last_block = Some(block),
        }
        (self[block].previous, self[block].next) = (previous, next);
    }

    fn unlink_block(&mut self, block: BlockId) {
        let (previous, next) = (self[block].previous.take(), self[block].next.take());
        match previous {
            Some(previous) => self[previous].next = next,
            None => self.first_block = next,
        }
        match next {
            Some(next) => self[next].previous = previous,
            None => self.last_block = previous,
        }
    }

    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator {
        self[block].successors.iter().map(|edge| edge.to)
    }

    pub fn has_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.successors(from).any(|successor| successor == to)
    }

    /// An edge's share of its block's outgoing weight.
    pub fn probability(&self, from: BlockId, to: BlockId) -> Probability {
        let edges = &self[from].successors;
        let total: u64 = edges.iter().map(|edge| u64::from(edge.probability.0)).sum();
        match edges.iter().find(|edge| edge.to == to) {
            None => Probability(0),
            Some(_) if total == 0 => Probability::ratio(1, edges.len() as u64),
            Some(edge) => Probability::ratio(edge.probability.0.into(), total),
        }
    }

    /// Adds an edge, or adds to the probability of the one that is there.
    pub fn add_edge(&mut self, from: BlockId, to: BlockId, probability: Probability) {
        if let Some(edge) = self[from].successors.iter_mut().find(|edge| edge.to == to) {
            edge.probability.0 = edge.probability.0.saturating_add(probability.0).min(Probability::ALWAYS.0);
        } else {
            self[from].successors.push(Edge { to, probability });
            self[to].predecessors.push(from);
        }
    }

    pub fn remove_edge(&mut self, from: BlockId, to: BlockId) {
        self[from].successors.retain(|edge| edge.to != to);
        self[to].predecessors.retain(|block| *block != from);
    }

    /// Makes the edge from `from` to `old`, and the branches along it, lead to `new`.
    pub fn redirect_edge(&mut self, from: BlockId, old: BlockId, new: BlockId) {
        let terminators: SmallVec<[InstId; 4]> =
            self.insts_reversed(from).take_while(|&id| self[id].is_terminator()).collect();
        for id in terminators {
            self[id].uses.iter_mut().filter(|operand| operand.block() == Some(old)).for_each(|op| *op = new.into());
        }
        let Some(index) = self.successors(from).position(|to| to == old).filter(|_| old != new) else { return };
        if self.has_edge(from, new) {
            let probability = self[from].successors[index].probability;
            self.remove_edge(from, old);
            self.add_edge(from, new, probability);
        } else {
            self[from].successors[index].to = new;
            self[old].predecessors.retain(|block| *block != from);
            self[new].predecessors.push(from);
        }
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_phi_source(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        for id in self.phis(block).collect::<Vec<_>>() {
            self[id].uses.iter_mut().filter(|op| op.value == Value::Block(old)).for_each(|op| *op = new.into());
        }
    }

    /// Gives all outgoing edges of `from` to `to`, and updates phis.
    pub fn transfer_successors(&mut self, from: BlockId, to: BlockId) {
        for edge in std::mem::take(&mut self[from].successors) {
            self[edge.to].predecessors.retain(|block| *block != from);
            self.add_edge(to, edge.to, edge.probability);
            self.rename_phi_source(edge.to, from, to);
        }
    }

    /// Moves what follows `id` into a new block, which the old one falls into.
    pub fn split_after(&mut self, id: InstId) -> BlockId {
        let block = self.block_of(id);
        let rest = self.new_block_after(block);
        self[rest].name = self[block].name.clone();
        let end_gap = self[block].end_gap;
        while let Some(next) = self.next(id) {
            let gap = std::mem::take(&mut self.links[next.index()].gap);
            let after = self.next(next).map(|after| (after, self.gap_before(after)));
            self.move_to(next, Place::End(rest));
            self.links[next.index()].gap = gap;
            if let Some((after, gap)) = after {
                self.links[after.index()].gap = gap;
            }
        }
        (self[block].end_gap, self[rest].end_gap) = (0, end_gap);
        self.transfer_successors(block, rest);
        self.add_edge(block, rest, Probability::ALWAYS);
        rest
    }
}
