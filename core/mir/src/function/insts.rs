//! The instructions of a function: adding, moving, removing and walking them.

use super::*;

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
