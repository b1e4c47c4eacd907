//! Marks what is uniform, and spells out how divergent branches change the execution mask.

use crate::prelude::*;

/// How many writes are compared with a load before it counts as clobbered.
const WRITE_BUDGET: usize = 256;

pub fn annotate(env: Env, f: &mut Function) -> Result<(), Unsupported> {
    let uniformity = Uniformity::of(env, f);
    if !f.attributes.has("optnone") {
        mark_uniform(env, f, &uniformity);
    }
    if !f.blocks().any(|block| uniformity.has_divergent_branch(block) && f.successors(block).len() == 2) {
        return Ok(());
    }
    let tree = Dominators::of(f);
    let mask = Type::int(env.target.wave_size());
    Masks { loops: Loops::of(f, &tree), tree, f, uniformity, mask, open: Vec::new() }.run(env)?;
    fill_undefined_entries(env, f);
    Ok(())
}

fn only_synchronises(inst: &Inst) -> bool {
    let is_barrier =
        |name: &str| name.starts_with("amdgcn.") && (name.contains("barrier") || name.ends_with("iglp.opt"));
    inst.op == Opcode::Fence || inst.intrinsic().is_some_and(is_barrier)
}

fn mark_uniform(env: Env, f: &mut Function, uniformity: &Uniformity) {
    let ids = f.inst_list();
    let writes: Vec<_> = ids.iter().copied().filter(|&id| env.writes(f, id) && !only_synchronises(&f[id])).collect();
    let mut reached_from: FxHashMap<BlockId, Vec<bool>> = FxHashMap::default();
    for id in ids {
        if f[id].op == Opcode::Br && !uniformity.has_divergent_branch(f.block_of(id)) {
            f[id].flags |= Flags::UNIFORM;
        }
        let Some(location) =
            env.location(f, id).filter(|at| f[id].op == Opcode::Load && !uniformity.is_divergent(at.pointer))
        else {
            continue;
        };
        if let Some(address) = location.pointer.inst() {
            f[address].flags |= Flags::UNIFORM;
        }
        if !f.convention.is_entry() || f.accessed_space(id) != Some(space::GLOBAL) {
            continue;
        }
        let mut clobbers = |(index, &write): (usize, &InstId)| {
            let (from, to) = (f.block_of(write), f.block_of(id));
            let is_earlier = from == to && f.rank(write) < f.rank(id);
            let overlaps = |is_stable: &dyn Fn(Value) -> bool| match (f[write].op, env.location(f, write)) {
                _ if f[write].op == Opcode::Load && f[write].flags.intersects(f[id].flags & Flags::VOLATILE) => true,
                (Opcode::AtomicRmw(_) | Opcode::CmpXchg, Some(own)) => {
                    alias::may_alias_in(env.module, f, own, location, is_stable)
                }
                _ => env.may_touch(f, write, location, Effects::WRITES, is_stable),
            };
            let is_stable = |value: Value| value.inst().is_none_or(|id| f.block_of(id) == f.entry());
            let mut comes_round = || {
                reached_from.entry(from).or_insert_with(|| {
                    let mut marks = vec![false; f.block_capacity()];
                    graph::flood(f, f.successors(from).iter().copied(), true, &mut marks);
                    marks
                })[to.index()]
            };
            index >= WRITE_BUDGET || overlaps(&is_stable) && (is_earlier && overlaps(&|_| true) || comes_round())
        };
        if f[id].flags.contains(Flags::INVARIANT_LOAD) || !writes.iter().enumerate().any(&mut clobbers) {
            f[id].flags |= Flags::NOCLOBBER;
        }
    }
}

struct Masks<'a> {
    f: &'a mut Function,
    tree: Dominators,
    loops: Loops,
    uniformity: Uniformity,
    mask: Type,
    /// The blocks at which lanes rejoin, each with the mask that brings them back.
    open: Vec<(BlockId, Value)>,
}

impl Masks<'_> {
    fn run(&mut self, env: Env) -> Result<(), Unsupported> {
        let mut seen = FxHashSet::default();
        for block in graph::depth_first(self.f).0 {
            seen.insert(block);
            let branch = self.f.end_of(block);
            let rejoins = self.open.last().is_some_and(|&(join, _)| join == block);
            let is_divergent = self.uniformity.has_divergent_branch(block);
            let onward = self.f[branch].blocks().get(1).copied();
            let goes_forward = onward.is_some_and(|onward| !seen.contains(&onward));
            if rejoins && goes_forward && is_divergent && self.is_else(block, self.f[branch].operand(0)) {
                let (phi, saved) = (self.f[branch].operand(0), self.open.pop().map(|(_, saved)| saved));
                self.split_lanes(branch, "amdgcn.else", saved.unwrap_or(phi));
                phi.inst().into_iter().for_each(|phi| dead::erase_if_dead_cycle(env, self.f, phi));
                continue;
            }
            if rejoins {
                self.rejoin(block);
            }
            match onward.filter(|_| is_divergent) {
                Some(_) if goes_forward => self.split_lanes(branch, "amdgcn.if", self.f[branch].operand(0)),
                Some(header) if self.tree.dominates(header, block) => self.repeat(branch, header),
                _ => {}
            }
        }
        match self.open.last() {
            Some(&(block, _)) => Err(Unsupported {
                message: "this divergent control flow cannot be structured".into(),
                span: self.f[self.f.end_of(block)].span,
            }),
            None => Ok(()),
        }
    }

    /// Whether a condition is true for exactly the lanes that skipped the then part.
    fn is_else(&self, block: BlockId, condition: Value) -> bool {
        let f = &*self.f;
        let is_expected = |(value, from)| value == Value::Int(1, (self.tree.parent(block) == Some(from)).into());
        condition.inst().is_some_and(|phi| {
            f[phi].op == Opcode::Phi && f.block_of(phi) == block && f[phi].incoming().all(is_expected)
        }) && f.insts(block).all(|id| f[id].intrinsic() != Some("amdgcn.kill"))
    }

    fn split_lanes(&mut self, branch: InstId, intrinsic: &'static str, argument: Value) {
        let b = Builder::before(self.f, branch);
        let result = b.call(intrinsic, Type::Pair(Scalar::Int(1), Scalar::Int(self.mask.bits() as u16)), &[argument]);
        let (condition, saved) = (b.member(result, 0), b.member(result, 1));
        self.f.set_operand(branch, 0, condition);
        self.open.push((self.f[branch].blocks()[1], saved));
    }

    fn repeat(&mut self, branch: InstId, header: BlockId) {
        let (latch, condition) = (self.f.block_of(branch), self.f[branch].operand(0));
        let Some(id) = self.loops.at(latch) else { return };
        let broken = Builder::at(self.f, Position::Start(header)).phi(self.mask, &[]);
        let position = match condition.inst().map(|inst| self.f.block_of(inst)) {
            Some(home) if self.loops.at(home) == Some(id) => Position::Before(self.f.end_of(home)),
            Some(home) if self.loops.contains(id, home) => Position::Before(branch),
            None if condition == Value::TRUE => Position::Before(branch),
            None if condition.is_constant() => Position::Before(self.f.end_of(self.loops[id].header)),
            _ => self.f.after_phis(self.loops[id].header),
        };
        let finished = Builder::at(self.f, position).call("amdgcn.if.break", self.mask, &[condition, broken.into()]);
        for from in self.f.predecessors(header).collect::<Vec<_>>() {
            let is_inner_latch = self.loops.contains(id, from) && self.tree.dominates(from, latch);
            let value = if from == latch {
                finished
            } else if is_inner_latch {
                broken.into()
            } else {
                Value::zero(self.mask)
            };
            self.f.add_incoming(broken, value, from);
        }
        let all_finished = Builder::before(self.f, branch).call("amdgcn.loop", Type::I1, &[finished]);
        self.f.set_operand(branch, 0, all_finished);
        self.open.push((self.f[branch].blocks()[0], finished));
    }

    fn rejoin(&mut self, join: BlockId) {
        let Some((_, saved)) = self.open.pop() else { return };
        let mut block = join;
        if let Some(id) = self.loops.at(join).filter(|_| self.loops.is_header(join)) {
            let entering: Vec<_> = self.f.predecessors(join).filter(|&from| !self.loops.contains(id, from)).collect();
            block = cfg::split_predecessors(self.f, join, &entering, "endcf.split", false);
        }
        if self.f.after_phis(block) == Position::Before(self.f.end_of(block))
            && self.f[self.f.end_of(block)].op == Opcode::Unreachable
        {
            return;
        }
        let home = saved.inst().map_or(block, |id| self.f.block_of(id));
        if !self.tree.dominates(home, join) {
            // The lanes of this split must meet before those of others join them.
            let sources: Vec<_> =
                self.f.predecessors(block).filter(|&from| self.dominates_maybe_new(home, from)).collect();
            block = match sources[..] {
                [only] if only == home => cfg::split_edge(self.f, home, block),
                _ => cfg::split_predecessors(self.f, block, &sources, ".join", false),
            };
        }
        let position = self.f.after_phis(block);
        Builder::at(self.f, position).call("amdgcn.end.cf", Type::Void, &[saved]);
    }

    fn dominates_maybe_new(&self, a: BlockId, b: BlockId) -> bool {
        if self.tree.contains(b) {
            self.tree.dominates(a, b)
        } else {
            self.f.predecessors(b).all(|from| self.dominates_maybe_new(a, from))
        }
    }
}

/// A uniform phi of one value and undefined ones lives in an SGPR, which must hold that value on every path.
fn fill_undefined_entries(env: Env, f: &mut Function) {
    let phis =
        f.insts_where(&|inst| inst.op == Opcode::Phi && inst.operands().iter().any(|value| value.is_undefined()));
    if phis.is_empty() {
        return;
    }
    let (uniformity, tree) = (Uniformity::of(env, f), Dominators::of(f));
    for phi in phis.into_iter().filter(|&phi| !uniformity.is_divergent(phi)) {
        let block = f.block_of(phi);
        let (gaps, defined): (Vec<_>, Vec<_>) =
            f[phi].incoming().filter(|&(value, _)| value != phi.into()).partition(|(value, _)| value.is_undefined());
        let Some((value, source)) =
            defined.iter().copied().reduce(|best, next| if tree.dominates(next.1, best.1) { next } else { best })
        else {
            continue;
        };
        let mut gaps = gaps.iter().map(|&(_, from)| from).filter(|&from| !tree.dominates(block, from)).peekable();
        if defined.iter().all(|entry| entry.0 == value)
            && gaps.peek().is_some()
            && uniformity.has_divergent_branch(source)
            && gaps.chain([block]).all(|other| tree.dominates(source, other))
        {
            f.replace(phi, value);
        }
    }
}
