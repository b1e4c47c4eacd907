//! Counter waits, as dataflow.
//!
//! Blocks are visited in reverse postorder until what is in flight at each block's start stops growing. llc keeps a
//! wait from an early visit even where a later one makes it needless; when mending, each visit starts afresh.

mod demand;
mod ends;
mod explain;
mod issue;
mod loops;
mod state;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelens_isa::{Class, Counter, Encoding, Feature, Format, Inst, Reg, Wait, op};

use crate::code::{Cause, Code, Mode};
use crate::node::Id;
use crate::{Measure, Order, Rule};
use demand::{Asker, Demand, count_of, keep_strictest};
use issue::{all_but_stores, scalar_counter};
use state::{Kind, State, slot};

pub use explain::warn_of_surplus;

struct Waits<'a> {
    code: &'a mut Code,
    ranks: Vec<usize>,
    /// The causes of the waits before an instruction, or before a block's head for those at its end. When explaining,
    /// they are those of the wait itself.
    causes: FxHashMap<Id, SmallVec<[Cause; 2]>>,
    /// By block; decided on the first visit.
    hoisted: Vec<Option<Vec<(Wait, Cause)>>>,
    /// The first scalar load through each IR pointer.
    scalar_loads: FxHashMap<u32, Id>,
    /// By block: why its branch needs VCCZ restored.
    restores: Vec<Option<Cause>>,
    /// By block: a store that keeps the wave alive at its `s_endpgm`.
    lingering: Vec<Option<Id>>,
    /// Waits that may be needed for a reason that there was no room to follow.
    lost: Vec<Id>,
}

/// Returns the waits of which it can't be said that they are needless.
pub fn run(code: &mut Code) -> Vec<Id> {
    let order = code.reverse_postorder();
    let mut ranks = vec![0; order.len()];
    order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
    let mut incoming: Vec<Option<State>> = vec![None; order.len()];
    if code.has_caller() && !order.is_empty() {
        ends::wait_on_entry(code);
        incoming[0].insert(State::default()).forget_stores(&code.target);
    }
    if code.follows_llc() && code.classes.contains(Class::DS) {
        ends::wait_after_wave_syncs(code);
    }
    let mut pass = Waits {
        code,
        ranks,
        causes: FxHashMap::default(),
        hoisted: vec![None; order.len()],
        scalar_loads: FxHashMap::default(),
        restores: vec![None; order.len()],
        lingering: vec![None; order.len()],
        lost: Vec::new(),
    };
    let mut is_dirty = vec![true; order.len()];
    while is_dirty.contains(&true) {
        for &block in &order {
            if !std::mem::take(&mut is_dirty[block]) {
                continue;
            }
            let mut state = incoming[block].clone().unwrap_or_default();
            pass.block(block, &mut state);
            for &next in &pass.code.blocks[block].successors {
                is_dirty[next] |= incoming[next].get_or_insert_default().merge(&state, &mut pass.lost);
            }
        }
    }
    pass.conclude()
}

impl Waits<'_> {
    /// Whether this pass may rewrite, merge or drop a wait.
    fn owns(&self, id: Id) -> bool {
        let node = &self.code[id];
        let is_llcs = match node.op {
            op::S_WAITCNT => self.code.target.major() < 12,
            op::S_WAITCNT_VSCNT => node.inst().reg(0) == Some(Reg::NULL),
            op::S_WAITCNT_VMCNT | op::S_WAITCNT_LGKMCNT | op::S_WAITCNT_EXPCNT | op::S_WAIT_IDLE => false,
            _ => true,
        };
        is_llcs
            && self.code.mode != Mode::Explain
            && (self.code.mode == Mode::Compile || node.is_added && !node.is_settled)
    }

    fn block(&mut self, block: usize, state: &mut State) {
        let (target, mode) = (self.code.target, self.code.mode);
        let tracks_vccz = self.code.has(Rule::VcczPartial);
        if tracks_vccz && self.code.follows_llc() {
            state.stale_vccz =
                Some((if self.code.has(Rule::VcczSmem) { Rule::VcczSmem } else { Rule::VcczPartial }, None));
        }
        let first_branch = self.code.before(block).take_while(|&id| self.code[id].is(Class::BRANCH)).last();
        let (mut waits, mut demand) = (SmallVec::<[Id; 4]>::new(), Demand::default());
        let mut forced = None;
        let mut id = block;
        loop {
            id = self.code.next(id);
            let node = &self.code[id];
            if id != block && (node.is_meta || matches!(node.op, op::S_CLAUSE | op::S_DELAY_ALU)) {
                continue;
            }
            if let Some(wait) = node.is(Class::WAIT).then(|| Wait::of(node.inst(), &target)).flatten() {
                match self.owns(id) {
                    true => waits.push(id),
                    false => self.apply_written(id, wait, state),
                }
                continue;
            }
            let field =
                (node.format == Format::Vinterp).then(|| Wait::on(Counter::Export, node.inst().modifiers.wait_exp));
            if let Some(field) = field.filter(|_| !self.code.follows_llc()) {
                state.apply(field, None, &target);
            }
            if let Some((cause, wait)) = forced.take() {
                Asker { code: self.code, state, consumer: Some(cause), demand: &mut demand }.drain(
                    wait,
                    self.forced_rule(cause),
                    Order::Drain,
                );
            }
            if id != block {
                Asker { code: self.code, state, consumer: Some(id), demand: &mut demand }.instruction(id);
                self.order_after_scalar_load(id, state, &mut demand);
            }
            if id == first_branch.unwrap_or(block) && self.code.follows_llc() {
                self.hoist(block, state, &mut demand);
            }
            if mode == Mode::Explain {
                self.note_covered(id, state, &mut demand);
            }
            if !waits.is_empty() || !demand.wait.is_none() {
                self.satisfy(id, &std::mem::take(&mut waits), std::mem::take(&mut demand), state);
            }
            if id == block {
                return;
            }
            if field.is_some() {
                state.apply(Wait::on(Counter::Export, self.code[id].inst().modifiers.wait_exp), None, &target);
            }
            if tracks_vccz {
                self.follow_vccz(id, state);
            }
            if self.code[id].ends_program() {
                let store = state
                    .holder(slot::LATEST, Counter::Store)
                    .filter(|_| !state.has(Counter::Store, Kind::ScratchStore));
                self.lingering[block] = store.map(|store| store.producer);
            }
            issue::issue(state, self.code, id);
            forced = self.forced_after(id).map(|wait| (id, wait));
        }
    }

    /// A wait that stays as it was written.
    fn apply_written(&mut self, id: Id, wait: Wait, state: &mut State) {
        let explains = self.code.mode == Mode::Explain;
        state.apply(wait, explains.then_some(id), &self.code.target);
        if explains {
            self.note_ordering(id, state);
        }
    }

    fn forced_after(&self, id: Id) -> Option<Wait> {
        let (node, target) = (&self.code[id], &self.code.target);
        if target.has(Feature::PreciseMemory) && node.is(Class::LOAD | Class::STORE) {
            let only_writes = node.is(Class::STORE) && !node.inst().returns_old_value();
            return Some(if only_writes { Wait::all(target) } else { all_but_stores(target) });
        }
        node.is_always_gds().then(|| Wait::on(Counter::Ds, 0))
    }

    fn forced_rule(&self, id: Id) -> Rule {
        if self.code[id].is_always_gds() { Rule::GdsAlways } else { Rule::MemoryModel }
    }

    fn order_after_scalar_load(&mut self, id: Id, state: &State, demand: &mut Demand) {
        let node = &self.code[id];
        let Some(pointer) = node.item.memory.pointer else { return };
        if let Some(&load) = self.scalar_loads.get(&pointer).filter(|_| node.is(Class::STORE)) {
            let counter = scalar_counter(&self.code.target);
            if state.depth(counter) > 0 {
                let measure = Measure::Count { counter, count: 0, order: Order::Scalar };
                demand.wait[counter] = 0;
                keep_strictest(&mut demand.causes, Cause::new(Rule::SmemStoreWar, load, id).measuring(measure));
            }
            if loops::always_reaches(self.code, self.code[load].block as usize, node.block as usize) {
                self.scalar_loads.remove(&pointer);
            }
        } else if node.is(Class::SMEM) && !node.item.memory.invariant {
            self.scalar_loads.entry(pointer).or_insert(id);
        }
    }

    fn hoist(&mut self, block: usize, state: &State, demand: &mut Demand) {
        let hoisted = self.hoisted[block].get_or_insert_with(|| loops::hoisted(self.code, block, state, &self.ranks));
        for &(wait, cause) in hoisted.iter() {
            for (counter, count) in state.simplified(wait).counts() {
                demand.wait[counter] = 0;
                keep_strictest(
                    &mut demand.causes,
                    cause.measuring(Measure::Count { counter, count, order: Order::Hoisted }),
                );
            }
        }
    }

    fn follow_vccz(&mut self, id: Id, state: &mut State) {
        if matches!(self.code[id].op, op::S_CBRANCH_VCCZ | op::S_CBRANCH_VCCNZ)
            && let Some((rule, producer)) = state.stale_vccz.take()
        {
            self.restores[self.code[id].block as usize] = Some(Cause::new(rule, producer, id));
        }
        issue::track_vccz(state, self.code, id);
    }

    /// Makes `waits`, which stand before an instruction, into the fewest that also meet its demand.
    fn satisfy(&mut self, id: Id, waits: &[Id], mut demand: Demand, state: &mut State) {
        let target = self.code.target;
        let mut carriers = SmallVec::<[Id; 4]>::new();
        if self.code.mode == Mode::Mend {
            self.causes.remove(&id);
        }
        for &old in waits {
            let mut wait = Wait::of(self.code[old].inst(), &target).unwrap_or_default();
            let is_soft = std::mem::take(&mut self.code[old].item.soft);
            if self.code.mode == Mode::Mend {
                self.code.remove(old);
                continue;
            }
            if is_soft {
                wait = self.soften(wait, state, &mut demand);
            } else if wait.is_none() && !self.code[old].is_added {
                continue;
            }
            demand.wait = demand.wait.and(wait);
            let op = self.code[old].op;
            let has_work = target.major() >= 12 || demand.wait.instructions(&target).iter().any(|inst| inst.op == op);
            if has_work { carriers.push(old) } else { self.code.remove(old) }
        }
        let mut wait = demand.wait;
        state.apply(wait, None, &target);
        let has_own_field = self.code[id].format == Format::Vinterp && wait[Counter::Export] != Wait::ANY;
        if has_own_field && !carriers.iter().any(|&old| matches!(self.code[old].op, op::S_WAITCNT | op::S_WAIT_EXPCNT))
        {
            let count = std::mem::replace(&mut wait[Counter::Export], Wait::ANY);
            let field = &mut self.code[id].item.inst.modifiers.wait_exp;
            *field = count.min(*field);
            // The field stays lowered, so its cause must outlive later visits.
            let cause =
                demand.causes.iter().position(|cause| count_of(cause).is_some_and(|count| count.0 == Counter::Export));
            if let Some(cause) = cause.filter(|_| self.code.mode == Mode::Mend) {
                self.code.explain(id, demand.causes.remove(cause));
            }
        }
        for inst in wait.instructions(&target) {
            match carriers.iter().position(|&old| self.code[old].op == inst.op) {
                Some(index) => self.code[carriers.remove(index)].item.inst = inst,
                None => _ = self.code.insert_unexplained(self.code.above_hints(id), inst),
            }
        }
        carriers.into_iter().for_each(|old| self.code.remove(old));
        let causes = self.causes.entry(id).or_default();
        demand.causes.into_iter().for_each(|cause| keep_strictest(causes, cause));
    }

    /// What is left of a wait of the memory model. One that names no counter waits for loads into LDS.
    fn soften(&self, wait: Wait, state: &State, demand: &mut Demand) -> Wait {
        let mut asker = Asker { code: self.code, state, consumer: None, demand };
        if wait.is_none() {
            asker.finish_buffers(u32::MAX, Rule::MemoryModel);
        }
        let wait = if self.code.options.unoptimized { wait } else { state.simplified(wait) };
        for (counter, count) in wait.counts() {
            let producer = state.holder(slot::LATEST, counter).map(|entry| entry.producer);
            let measure = Measure::Count { counter, count, order: Order::Drain };
            keep_strictest(&mut demand.causes, Cause::new(Rule::MemoryModel, producer, None).measuring(measure));
        }
        wait
    }

    /// Gives the waits their reasons, and inserts what follows from them.
    fn conclude(mut self) -> Vec<Id> {
        let (target, mode) = (self.code.target, self.code.mode);
        for id in 0..self.code.nodes.len() {
            let Some(causes) = self.causes.remove(&id) else { continue };
            if mode != Mode::Compile && mode != Mode::Explain {
                self.fold_into_written(id);
            }
            for cause in causes {
                let counts = |&old: &Id| {
                    let wait = Wait::of(self.code[old].inst(), &target);
                    wait.zip(count_of(&cause)).is_some_and(|(wait, (counter, _))| wait[counter] != Wait::ANY)
                };
                let carrier = self.waits_before(id).find(counts).filter(|_| mode != Mode::Explain);
                self.code.explain(carrier.unwrap_or(id), cause);
            }
        }
        for cause in self.restores.into_iter().flatten().filter(|_| mode != Mode::Explain) {
            let copy = Inst::new(op::S_MOV_B64, Encoding::Native, [Reg::VCC.into(), Reg::VCC.into()]);
            self.code.insert_before(cause.consumer.unwrap_or_default(), copy, cause);
        }
        ends::conclude(self.code, &self.lingering);
        self.lost
    }

    fn waits_before(&self, id: Id) -> impl Iterator<Item = Id> {
        let before = self.code.before(self.code.above_hints(id));
        before.take_while(|&old| self.code[old].is(Class::WAIT)).take(16)
    }

    /// Makes a written wait stricter rather than put a new one after it.
    fn fold_into_written(&mut self, id: Id) {
        let target = self.code.target;
        let waits: SmallVec<[Id; 4]> = self.waits_before(id).collect();
        for &new in &waits {
            let is_written_twin = |&&old: &&Id| {
                let (old, new) = (&self.code[old], &self.code[new]);
                new.is_added && !old.is_added && old.op == new.op && old.inst().reg(0) == new.inst().reg(0)
            };
            let Some(&old) = waits.iter().find(is_written_twin) else { continue };
            let [first, second] = [old, new].map(|id| Wait::of(self.code[id].inst(), &target).unwrap_or_default());
            if let [both] = &first.and(second).instructions(&target)[..] {
                self.code[old].item.inst = both.clone();
                self.code.remove(new);
            }
        }
    }
}
