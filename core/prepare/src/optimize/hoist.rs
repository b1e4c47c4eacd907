//! Moves work out of loops: what does not change goes before the loop, and what only the code after it needs goes after.

use crate::prelude::*;
use Opcode::*;

/// How many writes of a loop a read is compared with before it stays where it is.
const WRITE_BUDGET: usize = 250;

struct Motion<'a> {
    env: Env<'a>,
    tree: &'a Dominators,
    loops: &'a Loops,
    id: LoopId,
    /// The end of the preheader.
    before: InstId,
    exits: Vec<BlockId>,
    writes: Vec<InstId>,
    /// The first instruction of the loop that may not return.
    first_stop: Option<InstId>,
}

pub fn move_invariants(env: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let tree = &Dominators::of(f);
    let loops = &Loops::of(f, tree);
    for id in loops.preorder(true).into_iter().rev() {
        let Some(preheader) = loops.preheader(f, id) else { continue };
        let insts = || loops[id].blocks.iter().flat_map(|&block| f.insts(block));
        let writes = insts().filter(|&inst| env.writes(f, inst)).take(WRITE_BUDGET + 1).collect();
        let first_stop = insts().find(|&inst| !env.always_continues(f, inst));
        let motion =
            Motion { env, tree, loops, id, before: f.end_of(preheader), exits: loops.exits(f, id), writes, first_stop };
        let own: Vec<_> = loops[id]
            .blocks
            .iter()
            .filter(|&&block| loops.at(block) == Some(id))
            .flat_map(|&block| f.insts(block))
            .collect();
        own.iter().rev().for_each(|&inst| motion.sink(f, inst));
        for inst in own {
            if f.is_placed(inst) {
                motion.hoist(f, inst);
            }
        }
    }
}

impl Motion<'_> {
    fn is_invariant(&self, f: &Function, value: Value) -> bool {
        self.loops.is_invariant(f, self.id, value)
    }

    fn is_movable(&self, f: &Function, id: InstId) -> bool {
        let (env, effects) = (self.env, self.env.effects(f, id));
        if matches!(f[id].op, Phi | Alloca(_))
            || f[id].op.is_terminator()
            || effects.intersects(Effects::WRITES | Effects::CONVERGENT | Effects::MAY_NOT_RETURN)
        {
            return false;
        }
        let clobbers = |&write: &InstId| match (env.location(f, id), env.location(f, write)) {
            (Some(read), _) => env.may_touch(f, write, read, Effects::WRITES, &|value| self.is_invariant(f, value)),
            (_, Some(written)) => env.may_touch(f, id, written, Effects::READS, &|value| self.is_invariant(f, value)),
            _ => true,
        };
        !effects.contains(Effects::READS)
            || f[id].flags.contains(Flags::INVARIANT_LOAD)
            || self.writes.len() <= WRITE_BUDGET && !self.writes.iter().any(clobbers)
    }

    /// Whether an instruction is a store whose memory nothing else in the loop touches.
    fn is_lone_store(&self, f: &Function, id: InstId) -> bool {
        let Some(own) = self
            .env
            .location(f, id)
            .filter(|_| f[id].op == Store && f[id].is_simple() && self.writes.len() <= WRITE_BUDGET)
        else {
            return false;
        };
        let mut others =
            self.loops[self.id].blocks.iter().flat_map(|&block| f.insts(block)).filter(|&other| other != id);
        !others.any(|other| {
            self.env.may_touch(f, other, own, Effects::READS | Effects::WRITES, &|value| self.is_invariant(f, value))
        })
    }

    fn sink(&self, f: &mut Function, id: InstId) {
        if self.env.is_dead(f, id) {
            return f.erase(id);
        }
        let only_passes_it_out = |user: InstId| {
            f[user].op == Phi
                && self.exits.contains(&f.block_of(user))
                && f[user].operands().iter().all(|&value| value == id.into())
        };
        if f.use_count(id) == 0
            || !f.users(id).all(only_passes_it_out)
            || self.env.touches_memory(f, id) && !self.writes.is_empty()
            || !self.is_movable(f, id)
        {
            return;
        }
        loop {
            let Some(phi) = f.users(id).next() else { return f.erase(id) };
            let (exit, inst) = (f.block_of(phi), f[id].clone());
            let copy = f.insert(f.after_phis(exit), inst.clone());
            for (index, &operand) in inst.operands().iter().enumerate() {
                if !self.is_invariant(f, operand) {
                    let (ty, incoming): (_, Vec<_>) =
                        (f.type_of(operand), f[phi].blocks().iter().map(|&from| (operand, from)).collect());
                    let passed = Builder::at(f, Position::Start(exit)).phi(ty, &incoming);
                    f.set_operand(copy, index, passed.into());
                }
            }
            for same in f.phi_list(exit) {
                if f[same].operand(0) == id.into() && f[same].operands().iter().all(|&value| value == id.into()) {
                    f.replace(same, copy.into());
                }
            }
        }
    }

    /// Whether the first round of the loop reaches an instruction.
    fn always_runs(&self, f: &Function, id: InstId) -> bool {
        let (block, header) = (f.block_of(id), self.loops[self.id].header);
        if block == header {
            return self.first_stop.is_none_or(|stop| f.block_of(stop) != header || f.rank(id) < f.rank(stop));
        }
        let ways_out = self.exits.iter().copied().chain(self.loops.latch(f, self.id));
        self.first_stop.is_none() && ways_out.into_iter().all(|other| self.tree.dominates(block, other))
    }

    fn hoist(&self, f: &mut Function, id: InstId) {
        if f[id].operands().iter().all(|&operand| self.is_invariant(f, operand)) {
            if (self.is_movable(f, id) || self.is_lone_store(f, id))
                && (self.env.effects(f, id).contains(Effects::SPECULATABLE) || self.always_runs(f, id))
            {
                f.move_to(id, Position::Before(self.before));
            }
        } else if let Some(value) = self.regroup_address(f, id).or_else(|| self.regroup_binary(f, id)) {
            dead::replace_and_sweep(self.env, f, id, value);
        }
    }

    /// Applies an invariant offset before a varying one.
    fn regroup_address(&self, f: &mut Function, id: InstId) -> Option<Value> {
        let is_address = |inst: &&Inst| matches!(inst.op, GetElementPtr(_));
        let outer = Some(&f[id])
            .filter(is_address)
            .filter(|outer| !outer.operands()[1..].iter().all(|index| index.is_constant()))?
            .clone();
        let inner =
            f.definition(outer.operand(0)).filter(is_address).filter(|_| f.use_count(outer.operand(0)) == 1)?.clone();
        let operands = [&inner.operands()[..1], &outer.operands()[1..]].concat();
        if inner.ty != outer.ty
            || outer.ty.is_vector()
            || !operands.iter().all(|&operand| self.is_invariant(f, operand))
        {
            return None;
        }
        let stays_inside = |inst: &Inst| {
            inst.flags.contains(IN_BOUNDS)
                && inst.operands()[1..].iter().all(|&index| self.env.known_bits(f, index).is_non_negative())
        };
        let flags = if stays_inside(&inner) && stays_inside(&outer) { IN_BOUNDS } else { Flags::empty() };
        let base = Builder::before(f, self.before).emit(outer.with_operands(&operands).with_flags(flags));
        let operands = [&[base], &inner.operands()[1..]].concat();
        Some(Builder::before(f, id).emit(inner.with_operands(&operands).with_flags(flags)))
    }

    /// Turns `(varying op a) op b` into `varying op (a op b)`.
    fn regroup_binary(&self, f: &mut Function, id: InstId) -> Option<Value> {
        let op = f[id].op;
        let parts = |value: Value| {
            let is_associative =
                op.is_commutative() && (op.is_int_binary() || f.flags_of(value).contains(Flags::REASSOC | Flags::NSZ));
            let (a, b) = f.binary(value, op).filter(|_| is_associative)?;
            Some(if self.is_invariant(f, a) { (b, a) } else { (a, b) })
                .filter(|&(varying, fixed)| !self.is_invariant(f, varying) && self.is_invariant(f, fixed))
        };
        let (inner, second) = parts(id.into())?;
        let (varying, first) = parts(inner).filter(|_| f.use_count(inner) <= if op.is_int_binary() { 2 } else { 1 })?;
        let shared = f[id].flags & f.flags_of(inner);
        let flags = if op == Mul || op == Add && !shared.contains(Flags::NUW) { Flags::empty() } else { shared };
        let fixed = Builder::before(f, self.before).flagged(op, first, second, flags);
        Some(Builder::before(f, id).flagged(op, varying, fixed, flags))
    }
}
