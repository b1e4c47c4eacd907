//! Mends values after a region's edges have changed.

use super::Structurizer;
use crate::prelude::*;

type Entries = Vec<(BlockId, Value)>;

#[derive(Default)]
pub struct Repairs {
    /// By block: its phis, each with the entries that it lost.
    removed: FxHashMap<BlockId, Vec<(InstId, Entries)>>,
    /// The blocks with phis that gained edges, with the sources of those.
    added: Vec<(BlockId, Vec<BlockId>)>,
    affected: Vec<InstId>,
    /// Values moved from an else block to before its condition.
    hoisted: Vec<InstId>,
}

impl Repairs {
    pub fn remove_edge(&mut self, f: &mut Function, from: BlockId, to: BlockId) {
        for (index, phi) in f.phi_list(to).into_iter().enumerate() {
            while let Some(value) = f.remove_incoming(phi, from) {
                let phis = self.removed.entry(to).or_default();
                if phis.len() == index {
                    phis.push((phi, Entries::new()));
                }
                phis[index].1.push((from, value));
                self.affected.push(phi);
            }
        }
    }

    pub fn add_edge(&mut self, f: &mut Function, from: BlockId, to: BlockId) {
        let phis = f.phi_list(to);
        phis.iter().for_each(|&phi| f.add_incoming(phi, Value::Poison(f[phi].ty), from));
        match self.added.iter_mut().rfind(|(block, _)| *block == to) {
            Some((_, sources)) => sources.push(from),
            None if phis.is_empty() => {}
            None => self.added.push((to, vec![from])),
        }
    }
}

/// Phis that feed each other and never disagree about a block, so that one chain of new phis serves them all.
#[derive(Default)]
struct Families {
    of: FxHashMap<InstId, usize>,
    values: Vec<FxHashMap<BlockId, Value>>,
}

/// What two entries for one block come to, if they can be one.
fn reconciled(first: Value, second: Value) -> Option<Value> {
    (first.is_undefined() || first == second).then_some(second)
}

impl Families {
    fn entries_of(&self, phi: InstId, own: &Entries) -> Entries {
        let shared = |&family: &usize| self.values[family].iter().map(|(&block, &value)| (block, value)).collect();
        self.of.get(&phi).map_or_else(|| own.clone(), shared)
    }

    fn try_join(&mut self, (a, own_a): (InstId, &Entries), (b, own_b): (InstId, &Entries)) {
        let (family, joining, comes_first) = match (self.of.get(&a), self.of.get(&b)) {
            (Some(_), Some(_)) => return,
            (None, Some(&family)) => (family, own_a, true),
            (Some(&family), None) => (family, own_b, false),
            (None, None) => {
                self.values.push(own_a.iter().copied().collect());
                (self.values.len() - 1, own_b, false)
            }
        };
        let values = &mut self.values[family];
        let merge = |&(block, value): &(BlockId, Value)| match values.get(&block) {
            Some(&known) if comes_first => Some((block, reconciled(value, known)?)),
            Some(&known) => Some((block, reconciled(known, value)?)),
            None => Some((block, value)),
        };
        if let Some(merged) = joining.iter().map(merge).collect::<Option<Entries>>() {
            values.extend(merged);
            self.of.extend([(a, family), (b, family)]);
        }
    }
}

impl Structurizer<'_> {
    /// A block before the region at which no value of it is live.
    fn floor(&self) -> BlockId {
        self.shared.floors[self.entry().index()]
    }

    /// Moves the values that cost nothing, and that an else block only passes on, to before the condition.
    pub(super) fn hoist_free_values(&mut self, else_block: BlockId, then_block: BlockId) {
        let Some(join) = self.f.only_successor(else_block) else { return };
        let above = self.common_dominator(else_block, then_block);
        for phi in self.f.phi_list(join) {
            let Some(id) = self.f[phi].incoming_from(else_block).and_then(Value::inst) else { continue };
            let is_ready =
                |operand: &Value| operand.inst().is_none_or(|id| self.is_available(self.f.block_of(id), above));
            if self.f.block_of(id) == else_block
                && self.env.is_free(self.f, id)
                && self.f[id].operands().iter().all(is_ready)
            {
                self.f.move_to(id, Position::Before(self.f.end_of(above)));
                self.phis.hoisted.push(id);
            }
        }
    }

    /// Whether a definition that was available in the region is so at the end of `block`.
    fn is_available(&self, definition: BlockId, block: BlockId) -> bool {
        !self.is_in(self.region, definition) || self.dominates(definition, block)
    }

    /// The original blocks from which `block` is now reached although they had no edge to it.
    fn strangers(&self, block: BlockId, entries: &Entries) -> Vec<BlockId> {
        let mut pending: Vec<_> =
            self.f.predecessors(block).filter(|&from| block != self.exit() || self.is_in(self.region, from)).collect();
        let (mut seen, mut found): (FxHashSet<_>, _) = (FxHashSet::default(), Vec::new());
        while let Some(from) = pending.pop() {
            if !seen.insert(from) {
                continue;
            } else if self.flows.contains(&from) {
                pending.extend(self.f.predecessors(from));
            } else if entries.iter().all(|&(known, _)| known != from) {
                found.push(from);
            }
        }
        found
    }

    pub(super) fn restore_phis(&mut self) {
        let (removed, added) = (std::mem::take(&mut self.phis.removed), std::mem::take(&mut self.phis.added));
        let lost_by = |block: BlockId| removed.get(&block).map_or(&[][..], |phis| phis);
        let mut families = Families::default();
        for (phi, entries) in added.iter().flat_map(|&(block, _)| lost_by(block)) {
            for other in entries.iter().filter_map(|(_, value)| value.inst()) {
                if let Some((_, own)) = lost_by(self.f.block_of(other)).iter().find(|&&(known, _)| known == other) {
                    families.try_join((*phi, entries), (other, own));
                }
            }
        }
        let mut created = Vec::new();
        for (block, sources) in added {
            let Some((_, first)) = lost_by(block).first() else { continue };
            let strangers = self.strangers(block, first);
            for &(phi, ref own) in lost_by(block) {
                let (entries, poison) = (families.entries_of(phi, own), Value::Poison(self.f[phi].ty));
                let mut variable = Variable::new(self.f[phi].ty);
                variable.define(self.floor(), poison);
                variable.define(block, poison);
                entries.iter().for_each(|&(from, value)| variable.define(from, value));
                for &stranger in &strangers {
                    // A constant costs no register while it is carried along.
                    let keeps_constant =
                        entries.iter().any(|&(from, value)| value.is_constant() && self.dominates(from, stranger));
                    if !keeps_constant && variable.defined_in(stranger).is_none() {
                        variable.define(stranger, poison);
                    }
                }
                for &source in &sources {
                    let value = variable.at_end(self.f, source);
                    for index in 0..self.f[phi].blocks().len() {
                        if self.f[phi].blocks()[index] == source {
                            self.f.set_operand(phi, index, value);
                        }
                    }
                }
                self.phis.affected.push(phi);
                created.append(&mut variable.new_phis);
            }
        }
        self.phis.affected.append(&mut created);
        if !self.phis.hoisted.is_empty() {
            self.phis.affected.clone().into_iter().for_each(|phi| self.pass_hoisted_through(phi));
        }
    }

    /// Lets a hoisted value enter the phi before the else block, where there was poison.
    fn pass_hoisted_through(&mut self, phi: InstId) {
        for index in 0..2 {
            let &[a, b] = self.f[phi].operands() else { return };
            let (value, other) = if index == 0 { (a, b) } else { (b, a) };
            let Some(hoisted) = value.inst().filter(|id| self.phis.hoisted.contains(id)) else { continue };
            let Some(inner) = other.inst().filter(|&id| self.f[id].op == Opcode::Phi) else { continue };
            let Some(gap) = self.f[inner].operands().iter().position(|value| matches!(value, Value::Poison(_))) else {
                continue;
            };
            let is_before_else = self.f.only_predecessor(self.f[phi].blocks()[index]) == Some(self.f.block_of(inner));
            if is_before_else
                && self.f[inner].operands().len() == 2
                && self.dominates(self.f.block_of(hoisted), self.f[inner].blocks()[gap])
            {
                self.f.set_operand(inner, gap, value);
                self.f.set_operand(phi, index, other);
            }
        }
    }

    pub(super) fn simplify_phis(&mut self) {
        let mut affected = std::mem::take(&mut self.phis.affected);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            affected.retain(|&phi| self.f.is_placed(phi));
            for &phi in &affected {
                if !self.f.is_placed(phi) {
                    continue;
                }
                let block = self.f.block_of(phi);
                let precedes = |value| {
                    let home = self.f.block_of(value);
                    std::iter::successors(self.shared.dominators[block.index()], |above| {
                        self.shared.dominators[above.index()]
                    })
                    .any(|above| above == home)
                };

                if let Some(value) = simplify::phi_value(self.f, phi, false, &precedes) {
                    self.f.replace(phi, value);
                    changed = true;
                }
            }
        }
    }

    /// The blocks whose values other nodes can use, in order. Of an inner region these dominate a way out of it.
    fn exposed_blocks(&self) -> Vec<BlockId> {
        let (mut seen, mut pending, mut found) = (FxHashSet::from_iter([self.exit()]), vec![self.entry()], Vec::new());
        while let Some(node) = pending.pop() {
            if !seen.insert(node) {
                continue;
            }
            found.push(node);
            pending.extend(self.targets(node).into_iter().rev());
            let Some(inner) = self.inner_region(node) else { continue };
            for last in self.f.predecessors(self.shared.regions.all[inner].exit).filter(|&from| self.is_in(inner, from))
            {
                let known = found.len();
                found.extend(self.dominators(last).take_while(|&block| seen.insert(block)));
                found[known..].reverse();
            }
        }
        found
    }

    /// Adds phis for the values that no longer dominate their uses.
    pub(super) fn restore_dominance(&mut self) {
        if self.flows.is_empty() {
            return;
        }
        for block in self.exposed_blocks() {
            for id in self.f.insts(block).collect::<Vec<_>>() {
                if self.f.users(id).all(|user| self.f.block_of(user) == block) {
                    continue;
                }
                let mut variable = Variable::new(self.f[id].ty);
                variable.define(self.floor(), Value::Poison(self.f[id].ty));
                variable.define(block, id.into());
                for (user, index) in self.f.uses(id.into()) {
                    let needed = self.f.use_block(user, index);
                    let inside = if self.is_in(self.region, needed) { needed } else { self.exit() };
                    if self.f.block_of(user) != block && !self.dominates(block, inside) {
                        let value = variable.at_end(self.f, needed);
                        self.f.set_operand(user, index, value);
                    }
                }
            }
        }
    }
}
