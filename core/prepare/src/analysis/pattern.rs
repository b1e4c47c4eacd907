//! Small questions about the shape of values and blocks.

use wavelens_ir::*;

pub trait Pattern {
    /// The operands of `value` if it is this binary operation.
    fn binary(&self, value: Value, op: Opcode) -> Option<(Value, Value)>;
    /// The first operand of `value` if it is this operation.
    fn unary(&self, value: Value, op: Opcode) -> Option<Value>;
    /// An integer constant or a splat of one, sign-extended.
    fn int_of(&self, value: Value) -> Option<i64>;
    /// The same, zero-extended.
    fn uint_of(&self, value: Value) -> Option<u64>;
    fn float_of(&self, value: Value) -> Option<f64>;
    /// `x`, if `value` is its complement.
    fn complement_of(&self, value: Value) -> Option<Value>;
    /// The arguments of `value` if it calls this intrinsic.
    fn call_of(&self, value: Value, name: &str) -> Option<&[Value]>;
    fn flags_of(&self, value: Value) -> Flags;
    fn op_of(&self, value: Value) -> Option<Opcode>;
    /// The type that a load, store or atomic moves.
    fn accessed_type(&self, id: InstId) -> Type;
    /// The address space of a load, store or atomic.
    fn accessed_space(&self, id: InstId) -> Option<u16>;
    /// The terminator of a finished block.
    fn end_of(&self, block: BlockId) -> InstId;
    /// The source of the only edge to a block.
    fn only_predecessor(&self, block: BlockId) -> Option<BlockId>;
    fn only_successor(&self, block: BlockId) -> Option<BlockId>;
    /// The uses of a value as user and operand index, newest first.
    fn uses(&self, value: Value) -> Vec<(InstId, usize)>;
    /// Where an operand is needed: for a phi, at the end of the block from which it arrives.
    fn use_block(&self, user: InstId, index: usize) -> BlockId;
    fn inst_list(&self) -> Vec<InstId>;
    fn block_list(&self) -> Vec<BlockId>;
    fn phi_list(&self, block: BlockId) -> Vec<InstId>;
    fn insts_where(&self, wanted: &dyn Fn(&Inst) -> bool) -> Vec<InstId>;
}

impl Pattern for Function {
    fn binary(&self, value: Value, op: Opcode) -> Option<(Value, Value)> {
        let &[a, b] = self.definition(value).filter(|inst| inst.op == op)?.operands() else { return None };
        Some((a, b))
    }

    fn unary(&self, value: Value, op: Opcode) -> Option<Value> {
        self.definition(value).filter(|inst| inst.op == op).map(|inst| inst.operand(0))
    }

    fn int_of(&self, value: Value) -> Option<i64> {
        self.constants.splat_of(value)?.signed()
    }

    fn uint_of(&self, value: Value) -> Option<u64> {
        self.constants.splat_of(value)?.unsigned()
    }

    fn float_of(&self, value: Value) -> Option<f64> {
        self.constants.splat_of(value)?.as_f64()
    }

    fn complement_of(&self, value: Value) -> Option<Value> {
        let (a, b) = self.binary(value, Opcode::Xor)?;
        if self.int_of(b) == Some(-1) { Some(a) } else { (self.int_of(a) == Some(-1)).then_some(b) }
    }

    fn call_of(&self, value: Value, name: &str) -> Option<&[Value]> {
        self.definition(value).filter(|inst| inst.intrinsic() == Some(name)).map(Inst::operands)
    }

    fn flags_of(&self, value: Value) -> Flags {
        self.definition(value).map_or(Flags::empty(), |inst| inst.flags)
    }

    fn op_of(&self, value: Value) -> Option<Opcode> {
        self.definition(value).map(|inst| inst.op)
    }

    fn accessed_type(&self, id: InstId) -> Type {
        match self[id].op {
            Opcode::Store => self.type_of(self[id].operand(0)),
            Opcode::CmpXchg => self.type_of(self[id].operand(1)),
            _ => self[id].ty,
        }
    }

    fn accessed_space(&self, id: InstId) -> Option<u16> {
        self.type_of(self[id].address()?).address_space()
    }

    fn end_of(&self, block: BlockId) -> InstId {
        self.terminator(block).expect("the block is finished")
    }

    fn only_predecessor(&self, block: BlockId) -> Option<BlockId> {
        let mut all = self.predecessors(block);
        all.next().filter(|_| all.len() == 0)
    }

    fn only_successor(&self, block: BlockId) -> Option<BlockId> {
        if let &[only] = self.successors(block) { Some(only) } else { None }
    }

    fn uses(&self, value: Value) -> Vec<(InstId, usize)> {
        let mut uses: Vec<(InstId, usize)> = Vec::with_capacity(self.use_count(value));
        let mut repeated = rustc_hash::FxHashMap::default();
        for user in self.users(value) {
            let operands = self[user].operands();
            let end = repeated.get(&user).copied().unwrap_or(operands.len());
            let Some(index) = operands[..end].iter().rposition(|&operand| operand == value) else { continue };
            if operands[..index].contains(&value) {
                repeated.insert(user, index);
            }
            uses.push((user, index));
        }
        uses
    }

    fn use_block(&self, user: InstId, index: usize) -> BlockId {
        if self[user].op == Opcode::Phi { self[user].blocks()[index] } else { self.block_of(user) }
    }

    fn inst_list(&self) -> Vec<InstId> {
        let mut list = Vec::with_capacity(self.inst_capacity());
        self.blocks().for_each(|block| list.extend(self.insts(block)));
        list
    }

    fn block_list(&self) -> Vec<BlockId> {
        self.blocks().collect()
    }

    fn phi_list(&self, block: BlockId) -> Vec<InstId> {
        self.phis(block).collect()
    }

    fn insts_where(&self, wanted: &dyn Fn(&Inst) -> bool) -> Vec<InstId> {
        let mut list = Vec::new();
        self.blocks().for_each(|block| list.extend(self.insts(block).filter(|&id| wanted(&self[id]))));
        list
    }
}

/// Appends an item unless the list has it.
pub fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    let is_new = !list.contains(&item);
    if is_new {
        list.push(item);
    }
    is_new
}

/// A hash that is fit to be added to others.
pub fn hash_of(item: &impl std::hash::Hash) -> u64 {
    let hash = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, item);
    (hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}
