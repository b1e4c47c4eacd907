//! Reuses values that a dominating instruction has computed, loaded or stored, and simplifies on the way.

use crate::prelude::*;

/// What identifies a computation, with commutative operands in one order.
#[derive(PartialEq, Eq, Hash)]
struct Key<'f> {
    op: Opcode,
    ty: Type,
    operands: SmallVec<[Value; 4]>,
    name: Option<&'f str>,
    indices: &'f [i32],
    /// Lanes may differ from block to block.
    block: Option<BlockId>,
}

#[derive(Clone, Copy)]
struct Entry {
    inst: InstId,
    /// Memory is unchanged as long as the generation is.
    generation: u32,
}

fn key_of(f: &Function, id: InstId, effects: Effects) -> Key<'_> {
    let inst = &f[id];
    let (mut op, mut operands) = (inst.op, SmallVec::<[Value; 4]>::from_slice(inst.operands()));
    const COMMUTATIVE: [&str; 12] = [
        "smin", "smax", "umin", "umax", "minnum", "maxnum", "minimum", "maximum", "fma", "fmuladd", "uadd.sat",
        "sadd.sat",
    ];
    let commutes =
        op.is_commutative() || op.is_compare() || inst.intrinsic().is_some_and(|name| COMMUTATIVE.contains(&name));
    if commutes && hash_of(&operands[0]) > hash_of(&operands[1]) {
        operands.swap(0, 1);
        op = op.swapped();
    } else if op == Opcode::Select
        && let Some(condition) = f.complement_of(operands[0])
    {
        operands = smallvec::smallvec![condition, operands[2], operands[1]];
    }
    let block = effects.contains(Effects::CONVERGENT).then(|| f.block_of(id));
    let assembly = || inst.detail.as_ref()?.asm.as_ref().map(|asm| &*asm.text);
    Key { op, ty: inst.ty, operands, name: inst.intrinsic().or_else(assembly), indices: inst.indices(), block }
}

struct Walk<'a> {
    env: Env<'a>,
    tree: &'a Dominators,
    /// By the hash of a key. In preorder, an entry that does not dominate is never needed again.
    computed: FxHashMap<u64, SmallVec<[Entry; 1]>>,
    /// The last load or store, by address.
    accessed: FxHashMap<Value, SmallVec<[Entry; 1]>>,
    generation: u32,
    last_generation: u32,
    /// A store that nothing has read yet.
    unread_store: Option<InstId>,
}

pub fn eliminate(env: Env, f: &mut Function) {
    let tree = &Dominators::of(f);
    let computed = FxHashMap::with_capacity_and_hasher(f.inst_capacity(), Default::default());
    let mut walk = Walk {
        env,
        tree,
        computed,
        accessed: FxHashMap::default(),
        generation: 0,
        last_generation: 0,
        unread_store: None,
    };
    let mut generation_after = vec![0; f.block_capacity()];
    for &block in tree.preorder() {
        walk.unread_store = None;
        match f.only_predecessor(block) {
            Some(from) => {
                walk.generation = generation_after[from.index()];
                propagate_condition(f, tree, from, block);
            }
            None => walk.change_memory(),
        }
        let mut next = f.first(block);
        while let Some(id) = next {
            next = f.next(id);
            walk.visit(f, id);
        }
        generation_after[block.index()] = walk.generation;
    }
}

/// Replaces a branch's condition, and the parts that it implies, where the outcome is known.
fn propagate_condition(f: &mut Function, tree: &Dominators, from: BlockId, block: BlockId) {
    let branch = &f[f.end_of(from)];
    let (Opcode::Br, &[condition]) = (branch.op, branch.operands()) else { return };
    let holds = branch.blocks()[0] == block;
    let (known, mut pending) = (Value::Int(1, holds.into()), vec![condition]);
    for _ in 0..16 {
        let Some(value) = pending.pop() else { break };
        let Some(inst) = f.definition(value).filter(|inst| !matches!(inst.op, Opcode::Phi | Opcode::Load)) else {
            continue;
        };
        match (inst.op, inst.operands(), holds) {
            (Opcode::And, &[a, b], true) | (Opcode::Or, &[a, b], false) => pending.extend([a, b]),
            (Opcode::Select, &[a, b, Value::FALSE], true) | (Opcode::Select, &[a, Value::TRUE, b], false) => {
                pending.extend([a, b])
            }
            _ => {}
        }
        for (user, index) in f.uses(value) {
            if tree.dominates(block, f.use_block(user, index)) || f.block_of(user) == block {
                f.set_operand(user, index, known);
            }
        }
    }
}

fn latest(entries: &mut SmallVec<[Entry; 1]>, f: &Function, tree: &Dominators, block: BlockId) -> Option<Entry> {
    while entries.last().is_some_and(|entry| !f.is_placed(entry.inst) || !tree.dominates(f.block_of(entry.inst), block))
    {
        entries.pop();
    }
    entries.last().copied()
}

impl Walk<'_> {
    fn change_memory(&mut self) {
        self.last_generation += 1;
        self.generation = self.last_generation;
    }

    fn visit(&mut self, f: &mut Function, id: InstId) {
        let (env, op) = (self.env, f[id].op);
        if env.is_dead(f, id) {
            return f.erase(id);
        }
        if let Some(value) = simplify::simplify(env, f, id, Some(self.tree)) {
            f.replace_all_uses(id, value);
            if env.is_dead(f, id) {
                return f.erase(id);
            }
        }
        let effects = env.effects(f, id);
        let is_plain = !f[id].flags.contains(Flags::VOLATILE) && f[id].access.ordering <= Ordering::Unordered;
        match op {
            Opcode::Phi | Opcode::Alloca(_) => {}
            Opcode::Load | Opcode::Store => self.access(f, id, is_plain),
            _ if matches!(f[id].intrinsic(), Some("assume" | "sideeffect" | "experimental.noalias.scope.decl")) => {}
            Opcode::Fence if f[id].access.ordering == Ordering::Release => self.unread_store = None,
            _ => {
                if effects.intersects(Effects::READS | Effects::WRITES) {
                    self.unread_store = None;
                }
                if effects.contains(Effects::WRITES) {
                    self.change_memory();
                } else if f[id].ty != Type::Void {
                    self.compute(f, id, effects);
                }
            }
        }
    }

    fn compute(&mut self, f: &mut Function, id: InstId, effects: Effects) {
        let key = key_of(f, id, effects);
        let entries = self.computed.entry(hash_of(&key)).or_default();
        let is_same = |entry: &Entry| {
            let constraints = |id: InstId| f[id].detail.as_ref().and_then(|detail| detail.asm.as_ref());
            (entry.generation == self.generation || !effects.contains(Effects::READS))
                && key_of(f, entry.inst, effects) == key
                && constraints(id) == constraints(entry.inst)
        };
        let Some(Entry { inst: earlier, .. }) = latest(entries, f, self.tree, f.block_of(id)).filter(is_same) else {
            return entries.push(Entry { inst: id, generation: self.generation });
        };
        drop(key);
        if f[earlier].flags != f[id].flags && (f[id].ty.is_float() || !self.env.is_never_poison(f, earlier)) {
            let shared = f[id].flags;
            f[earlier].flags &= shared;
        }
        f.replace(id, earlier.into());
    }

    fn access(&mut self, f: &mut Function, id: InstId, is_plain: bool) {
        let (Some(address), is_load) = (f[id].address(), f[id].op == Opcode::Load) else { return };
        let moved = |id: InstId| if f[id].op == Opcode::Load { id.into() } else { f[id].operand(0) };
        let is_invariant = |id: InstId| f[id].flags.contains(Flags::INVARIANT_LOAD);
        let known = latest(self.accessed.entry(address).or_default(), f, self.tree, f.block_of(id))
            .filter(|entry| entry.generation == self.generation || is_invariant(id) || is_invariant(entry.inst))
            .filter(|entry| is_plain && (f[id].is_simple() || f[entry.inst].access.ordering != Ordering::NotAtomic))
            .map(|entry| moved(entry.inst));
        match known {
            Some(value) if is_load && f.type_of(value) == f[id].ty => return f.replace(id, value),
            Some(value) if !is_load && value == moved(id) => return f.erase(id),
            _ => {}
        }
        if !is_load || !is_plain {
            self.change_memory();
        }
        let overwritten = std::mem::replace(&mut self.unread_store, Some(id).filter(|_| !is_load && is_plain));
        if let Some(store) = overwritten.filter(|&store| {
            !is_load && is_plain && f[store].address() == Some(address) && f.accessed_type(store) == f.accessed_type(id)
        }) {
            f.erase(store);
        }
        self.accessed.entry(address).or_default().push(Entry { inst: id, generation: self.generation });
    }
}
