//! Lets an instruction use the result of an equal one that dominates it.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use wavelens_mir::analysis::{Dominators, Loops, block_frequencies};
use wavelens_mir::{BlockId, Function, Inst, InstId, Opcode, Operand, Special, VReg};

use crate::graph::Graph;
use crate::motion::*;
use crate::operands::commute;

/// How far apart two instructions that read a changing register may be.
const MAX_DISTANCE: usize = 500;

struct Sharing<'f> {
    g: Graph<'f>,
    dominators: Dominators,
    changing: Special,
    seen: FxHashMap<u64, SmallVec<[InstId; 2]>>,
}

pub fn hash_of(inst: &Inst) -> u64 {
    FxBuildHasher.hash_one((inst.opcode, &inst.uses[..], inst.modifiers.offset))
}

/// The same for an instruction with its first two sources swapped.
fn symmetric_hash_of(inst: &Inst) -> u64 {
    let opcode = inst.op().map_or(inst.opcode, |op| op.commuted().map_or(op, |twin| twin.min(op)).into());
    let (pair, rest) = inst.uses.split_at(inst.uses.len().min(2));
    let sum = pair.iter().fold(0, |sum: u64, source| sum.wrapping_add(FxBuildHasher.hash_one(source.value)));
    FxBuildHasher.hash_one((opcode, sum, rest, inst.modifiers.offset))
}

pub fn are_equal(a: &Inst, b: &Inst) -> bool {
    (a.opcode, a.encoding, &a.uses, &a.implicit, a.defs.len())
        == (b.opcode, b.encoding, &b.uses, &b.implicit, b.defs.len())
        && a.modifiers == b.modifiers
}

pub fn replace_by_equal(g: &mut Graph, id: InstId, earlier: InstId) {
    let (flags, defs) = (g[id].flags, g[id].defs.clone());
    g[earlier].flags &= flags;
    g.remove(id);
    for (old, new) in defs.iter().zip(g[earlier].defs.clone()) {
        old.vreg().into_iter().for_each(|old| g.replace_uses(old, new.plain()));
    }
}

fn is_candidate(inst: &Inst) -> bool {
    !matches!(inst.opcode, Opcode::Copy | Opcode::ImplicitDef) && is_pure(inst)
}

pub fn share(f: &mut Function) {
    let mut sharing = Sharing {
        dominators: Dominators::new(f),
        changing: written_specials(f),
        seen: FxHashMap::with_capacity_and_hasher(f.inst_capacity() / 2, FxBuildHasher),
        g: Graph::new(f),
    };
    let (mut order, mut pending) = (Vec::new(), vec![sharing.g.entry()]);
    while let Some(block) = pending.pop() {
        order.push(block);
        pending.extend(sharing.dominators.children(block));
    }
    if order.len() > 2 {
        sharing.hoist_repeats(&order);
    }
    for block in order {
        for id in sharing.g.inst_list(block) {
            if !sharing.g.is_removed(id) && is_candidate(&sharing.g[id]) {
                sharing.visit(id);
            }
        }
    }
}

impl Sharing<'_> {
    fn find(&mut self, id: InstId, hash: u64) -> Option<InstId> {
        let (g, home) = (&self.g, self.g.block_of(id));
        let known = self.seen.get_mut(&hash)?;
        // Blocks come in dominator order, so one that is out of scope stays so.
        while known
            .last()
            .is_some_and(|&other| g.is_removed(other) || !self.dominators.dominates(g.block_of(other), home))
        {
            known.pop();
        }
        known.iter().rev().take(8).copied().find(|&other| {
            !g.is_removed(other) && are_equal(&g[other], &g[id]) && self.dominators.dominates(g.block_of(other), home)
        })
    }

    fn visit(&mut self, id: InstId) {
        let mut hash = symmetric_hash_of(&self.g[id]);
        let mut found = self.find(id, hash);
        if found.is_none() && self.read_through_copies(id) {
            hash = symmetric_hash_of(&self.g[id]);
            found = self.find(id, hash);
        }
        // As in llc, the attempt leaves a literal in the first source, from which it cannot move back.
        let has_constant = self.g[id].uses.get(1).is_some_and(|source| source.reg().is_none());
        if found.is_none() && (has_constant || self.seen.contains_key(&hash)) && commute(&mut self.g, id) {
            found = self.find(id, hash);
            if found.is_none() {
                commute(&mut self.g, id);
            }
        }
        match found.filter(|&earlier| self.can_share(earlier, id)) {
            Some(earlier) => replace_by_equal(&mut self.g, id, earlier),
            None => self.seen.entry(hash).or_default().push(id),
        }
    }

    fn read_through_copies(&mut self, id: InstId) -> bool {
        let (g, mut has_changed) = (&mut self.g, false);
        for index in 0..g[id].uses.len() {
            let Some((reg, copy)) =
                g[id].uses[index].vreg().and_then(|reg| Some((reg, g.def(reg).filter(|&def| g[def].is_copy())?)))
            else {
                continue;
            };
            let Some(source) = g[copy].uses[0].vreg().filter(|_| g[copy].uses[0].sub().is_whole()) else { continue };
            let Some(class) = g[source].class.common(g[reg].class) else { continue };
            g[source].class = class;
            g[id].uses[index].substitute(source.into(), wavelens_mir::Sub::WHOLE);
            g.note(id);
            if g.is_unused(reg) {
                g.remove(copy);
            }
            has_changed = true;
        }
        has_changed
    }

    fn can_share(&self, earlier: InstId, id: InstId) -> bool {
        let (g, inst) = (&self.g, &self.g[id]);
        let (from, home) = (g.block_of(earlier), g.block_of(id));
        let lanes = if depends_on_lanes(inst) { Special::EXEC } else { Special::empty() };
        let inputs = (special_inputs(inst) | lanes) & self.changing;
        if is_convergent(inst) && from != home
            || (is_pinned(inst) || !inputs.is_empty()) && !self.still_holds(earlier, id, inputs)
        {
            return false;
        }
        inst.defs.iter().zip(&g[earlier].defs).all(|(old, new)| match (old.vreg(), new.vreg()) {
            (Some(old), Some(new)) => {
                g[old].class.common(g[new].class).is_some() && self.is_worthwhile(new, from, old, id)
            }
            _ => old.value == new.value,
        })
    }

    /// Whether the physical registers that two equal instructions touch stay as they are between them.
    fn still_holds(&self, earlier: InstId, id: InstId, inputs: Special) -> bool {
        let (g, inst) = (&self.g, &self.g[id]);
        let (from, home) = (g.block_of(earlier), g.block_of(id));
        let outputs = if is_pinned(inst) { inst.writes() } else { Special::empty() };
        let named: SmallVec<[_; 2]> = inst.operands().filter_map(Operand::phys).collect();
        if inputs.intersects(inst.writes()) || from != home && (g[home].predecessors[..] != [from] || is_pinned(inst)) {
            return false;
        }
        let disturbs = |other: &Inst| {
            let written =
                other.all_defs().filter_map(Operand::phys).fold(other.writes(), |all, reg| all | reg.special());
            other.is_call() || written.intersects(inputs | outputs) || named.iter().any(|&reg| other.writes_reg(reg))
        };
        let between = g.following(earlier).chain(g.insts(home).filter(|_| from != home));
        between.take(MAX_DISTANCE).find(|&other| other == id || disturbs(&g[other])) == Some(id)
    }

    /// Sharing makes a register live longer, which a cheap instruction is not worth.
    fn is_worthwhile(&self, kept: VReg, from: BlockId, dropped: VReg, id: InstId) -> bool {
        let (g, inst, home) = (&self.g, &self.g[id], self.g.block_of(id));
        if g.each_user(dropped).all(|user| g[user].reads_reg(kept)) {
            return true;
        }
        let is_far = from != home && !g.has_edge(from, home);
        let is_only_copied = !inst.uses.iter().any(|operand| operand.vreg().is_some())
            && g.each_user(dropped).all(|user| g[user].is_copy());
        if is_cheap(inst) && is_far || is_only_copied {
            return false;
        }
        g.each_user(kept).any(|user| g.block_of(user) == home)
            || g.each_user(kept).all(|user| g[user].opcode != Opcode::Phi)
    }

    /// An instruction that is repeated on some paths moves up to where it dominates both.
    fn hoist_repeats(&mut self, order: &[BlockId]) {
        let mut first: FxHashMap<u64, BlockId> = FxHashMap::default();
        let mut frequencies = None;
        for id in order.iter().flat_map(|&block| self.g.insts(block)).collect::<Vec<_>>() {
            let (g, inst, home) = (&self.g, &self.g[id], self.g.block_of(id));
            let is_free = inst.defs.len() == 1 && inst.writes().is_empty() && !inst.may_load() && !is_pinned(inst);
            if !is_free
                || !is_candidate(inst)
                || is_cheap(inst)
                || is_convergent(inst)
                || special_inputs(inst).intersects(self.changing)
                || depends_on_lanes(inst)
            {
                continue;
            }
            let other = first.entry(hash_of(inst)).or_insert(home);
            let Some(top) = self.dominators.common(home, *other).filter(|&top| top != *other && top != home) else {
                continue;
            };
            // llc does not know that EXEC and MODE may differ, so they must be the same as at the end of `top`.
            let is_undisturbed = || {
                let between = g.first_terminator(top).into_iter().flat_map(|end| g.following(end)).chain(g.insts(home));
                let disturbs = |other: InstId| g[other].is_call() || g[other].writes().intersects(inst.reads());
                g[home].predecessors[..] == [top]
                    && between.take(MAX_DISTANCE).find(|&other| other == id || disturbs(other)) == Some(id)
            };
            if !inst.reads().is_empty() && !is_undisturbed() {
                continue;
            }
            let frequencies = frequencies.get_or_insert_with(|| block_frequencies(g, &Loops::of(g)));
            let is_available = |reg| {
                g.def(reg).is_some_and(|def| self.dominators.dominates(g.block_of(def), top) && !g[def].is_terminator())
            };
            let is_cheaper = frequencies[top.index()] <= frequencies[home.index()] + frequencies[other.index()];
            if !is_cheaper
                || !(reaches(g, *other, home) || reaches(g, home, *other))
                || !inst.uses.iter().filter_map(Operand::vreg).all(is_available)
            {
                continue;
            }
            let (mut copy, place) = (inst.clone(), g.before_terminators(top));
            let Some(class) = g.operand_class(&copy.defs[0]) else { continue };
            copy.defs[0] = self.g.new_vreg(class).into();
            self.g.add(place, copy);
            *other = top;
        }
    }
}

fn reaches(f: &Function, from: BlockId, to: BlockId) -> bool {
    const MAX_BLOCKS: usize = 32;
    let (mut found, mut done) = (vec![from], 0);
    while done < found.len().min(MAX_BLOCKS) && !found.contains(&to) {
        let new: SmallVec<[BlockId; 2]> = f.successors(found[done]).filter(|next| !found.contains(next)).collect();
        found.extend(new);
        done += 1;
    }
    done == MAX_BLOCKS || found.contains(&to)
}
