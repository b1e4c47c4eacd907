//! The blocks of a function, their layout and the edges between them.

use super::*;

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
            // From the end, where those who move many edges start.
            if let Some(place) = self[old].predecessors.iter().rposition(|&block| block == from) {
                self[old].predecessors.remove(place);
            }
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
