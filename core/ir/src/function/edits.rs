//! Changes to a function, each of which keeps users and predecessors up to date.

use super::*;

fn remove_one(users: &mut Users, user: InstId) {
    if let Some(index) = users.iter().rposition(|&other| other == user) {
        users.remove(index);
    }
}

/// Edits of instructions.
impl Function {
    pub fn new(name: Text, global: GlobalId, return_type: Type, params: Vec<Param>) -> Function {
        Function {
            name,
            global,
            convention: CallingConvention::C,
            return_type,
            return_attributes: Attributes::default(),
            params,
            variadic: false,
            attributes: Attributes::default(),
            metadata: Vec::new(),
            constants: Constants::default(),
            span: Span::default(),
            nodes: Vec::new(),
            blocks: Vec::new(),
            first_block: None,
            last_block: None,
            names: String::new(),
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.blocks.shrink_to_fit();
    }

    pub fn set_name(&mut self, id: InstId, name: &str) {
        let start = self.names.len() as u32;
        self.names.push_str(name);
        self.nodes[id.index()].name = (start, self.names.len() as u32);
    }

    fn users_mut(&mut self, value: Value) -> Option<&mut Users> {
        match value {
            Value::Inst(id) => Some(&mut self.nodes[id.index()].users),
            Value::Arg(index) => Some(&mut self.params[index as usize].users),
            _ => None,
        }
    }

    fn add_use(&mut self, value: Value, user: InstId) {
        if let Some(users) = self.users_mut(value) {
            users.push(user);
        }
    }

    fn remove_use(&mut self, value: Value, user: InstId) {
        if let Some(users) = self.users_mut(value) {
            remove_one(users, user);
        }
    }

    /// Adds an instruction that is in no block yet.
    pub fn create(&mut self, inst: Inst) -> InstId {
        let id = InstId(self.nodes.len() as u32);
        for &operand in &inst.operands {
            self.add_use(operand, id);
        }
        if inst.op.is_terminator() {
            inst.blocks.iter().for_each(|&target| self[target].branches.push(id));
        }
        self.nodes.push(Node { inst, block: None, prev: None, next: None, rank: 0, users: Users::new(), name: (0, 0) });
        id
    }

    pub fn insert(&mut self, position: Position, inst: Inst) -> InstId {
        let id = self.create(inst);
        self.move_to(id, position);
        id
    }

    pub fn move_to(&mut self, id: InstId, position: Position) {
        const WIDE_GAP: u64 = 1 << 36;
        const NARROW_GAP: u64 = 1 << 18;
        if position == Position::Before(id) || position == Position::After(id) {
            return;
        }
        self.unlink(id);
        let (block, prev, next) = match position {
            Position::Before(next) => (self.block_of(next), self.prev(next), Some(next)),
            Position::After(prev) => (self.block_of(prev), Some(prev), self.next(prev)),
            Position::Start(block) => (block, None, self[block].first),
            Position::End(block) => (block, self[block].last, None),
        };
        *prev.map_or(&mut self.blocks[block.index()].first, |prev| &mut self.nodes[prev.index()].next) = Some(id);
        *next.map_or(&mut self.blocks[block.index()].last, |next| &mut self.nodes[next.index()].prev) = Some(id);
        let rank = match (prev.map(|prev| self.rank(prev)), next.map(|next| self.rank(next))) {
            (low, None) => low.unwrap_or(0) + WIDE_GAP,
            (None, Some(high)) => high - (high / 2).min(NARROW_GAP),
            (Some(low), Some(high)) => low + ((high - low) / 2).min(NARROW_GAP),
        };
        let node = &mut self.nodes[id.index()];
        (node.block, node.prev, node.next, node.rank) = (Some(block), prev, next, rank);
        if [prev, next].into_iter().flatten().any(|neighbour| self.rank(neighbour) == rank) {
            self.spread_ranks(id);
        }
    }

    /// Respaces the ranks from `start` on, over the shortest stretch that has room.
    fn spread_ranks(&mut self, start: InstId) {
        let base = self.prev(start).map_or(0, |prev| self.rank(prev));
        let (mut count, mut end) = (1u64, self.next(start));
        while let Some(id) = end.filter(|&id| self.rank(id) - base <= count * count * 16) {
            (count, end) = (count + 1, self.next(id));
        }
        let step = end.map_or(1 << 36, |end| (self.rank(end) - base) / (count + 1));
        let mut cursor = Some(start);
        for index in 1..=count {
            let Some(id) = cursor else { break };
            self.nodes[id.index()].rank = base + index * step;
            cursor = self.next(id);
        }
    }

    fn unlink(&mut self, id: InstId) {
        let node = &mut self.nodes[id.index()];
        let (Some(block), prev, next) = (node.block.take(), node.prev.take(), node.next.take()) else { return };
        *prev.map_or(&mut self.blocks[block.index()].first, |prev| &mut self.nodes[prev.index()].next) = next;
        *next.map_or(&mut self.blocks[block.index()].last, |next| &mut self.nodes[next.index()].prev) = prev;
    }

    /// Removes an instruction and its uses of other values.
    pub fn erase(&mut self, id: InstId) {
        self.unlink(id);
        for operand in std::mem::take(&mut self[id].operands) {
            self.remove_use(operand, id);
        }
        let blocks = std::mem::take(&mut self[id].blocks);
        if self[id].op.is_terminator() {
            blocks.into_iter().for_each(|target| remove_one(&mut self[target].branches, id));
        }
    }

    pub fn set_operand(&mut self, id: InstId, index: usize, value: Value) {
        let old = std::mem::replace(&mut self[id].operands[index], value);
        self.remove_use(old, id);
        self.add_use(value, id);
    }

    /// Replaces each use of `old` by one instruction.
    pub fn replace_operand(&mut self, id: InstId, old: Value, new: Value) {
        for index in 0..self[id].operands.len() {
            if self[id].operands[index] == old {
                self.set_operand(id, index, new);
            }
        }
    }

    pub fn replace_all_uses(&mut self, old: impl Into<Value>, new: Value) {
        let old = old.into();
        let users = self.users_mut(old).map(std::mem::take).unwrap_or_default();
        for user in users.into_iter().rev() {
            if let Some(operand) = self[user].operands.iter_mut().rfind(|operand| **operand == old) {
                *operand = new;
                self.add_use(new, user);
            }
        }
    }

    /// Replaces an instruction by a value, which inherits its name if it has none.
    pub fn replace(&mut self, id: InstId, new: Value) {
        if let Some(heir) = new.inst().filter(|&heir| self.name_of(heir).is_empty()) {
            self.nodes[heir.index()].name = self.nodes[id.index()].name;
        }
        self.replace_all_uses(id, new);
        self.erase(id);
    }

    /// Changes a terminator's successor, or the block of a phi's operand.
    pub fn set_block(&mut self, id: InstId, index: usize, block: BlockId) {
        let old = std::mem::replace(&mut self[id].blocks[index], block);
        if self[id].op.is_terminator() {
            remove_one(&mut self[old].branches, id);
            self[block].branches.push(id);
        }
    }

    /// Replaces each mention of `old` by a terminator or a phi.
    pub fn replace_block(&mut self, id: InstId, old: BlockId, new: BlockId) {
        for index in 0..self[id].blocks.len() {
            if self[id].blocks[index] == old {
                self.set_block(id, index, new);
            }
        }
    }

    pub fn add_incoming(&mut self, phi: InstId, value: Value, from: BlockId) {
        self[phi].operands.push(value);
        self[phi].blocks.push(from);
        self.add_use(value, phi);
    }

    /// Removes a phi's first operand that arrives from a block, and returns it.
    pub fn remove_incoming(&mut self, phi: InstId, from: BlockId) -> Option<Value> {
        let index = self[phi].blocks.iter().position(|&block| block == from)?;
        self[phi].blocks.remove(index);
        let value = self[phi].operands.remove(index);
        self.remove_use(value, phi);
        Some(value)
    }
}

/// Edits of blocks.
impl Function {
    /// Adds a block that is not in the layout yet.
    pub fn create_block(&mut self, name: Text) -> BlockId {
        self.blocks.push(Block { name, ..Block::default() });
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Adds a block before another, or at the end.
    pub fn insert_block(&mut self, name: impl Into<Text>, before: Option<BlockId>) -> BlockId {
        let block = self.create_block(name.into());
        self.move_block(block, before);
        block
    }

    /// Puts a block before another, or at the end.
    pub fn move_block(&mut self, block: BlockId, before: Option<BlockId>) {
        if before == Some(block) {
            return;
        }
        self.unlink_block(block);
        let prev = before.map_or(self.last_block, |before| self[before].prev);
        *prev.map_or(&mut self.first_block, |prev| &mut self.blocks[prev.index()].next) = Some(block);
        *before.map_or(&mut self.last_block, |next| &mut self.blocks[next.index()].prev) = Some(block);
        (self[block].prev, self[block].next) = (prev, before);
    }

    fn unlink_block(&mut self, block: BlockId) {
        if self.has_block(block) {
            let (prev, next) = (self[block].prev.take(), self[block].next.take());
            *prev.map_or(&mut self.first_block, |prev| &mut self.blocks[prev.index()].next) = next;
            *next.map_or(&mut self.last_block, |next| &mut self.blocks[next.index()].prev) = prev;
        }
    }

    /// Removes a block with its instructions. Phis of its successors are the caller's to mend.
    pub fn erase_block(&mut self, block: BlockId) {
        while let Some(id) = self[block].last {
            self.replace_all_uses(id, Value::Poison(self[id].ty));
            self.erase(id);
        }
        self.unlink_block(block);
    }
}
