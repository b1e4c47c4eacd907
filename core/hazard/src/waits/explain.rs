//! Finds out who needs each wait that is already in the code, and which waits nobody needs.

use rustc_hash::{FxHashMap, FxHashSet};
use wavelens_isa::{Class, Counter, Reg, Wait, cache, op};

use super::Waits;
use super::demand::{Asker, Demand, keep_strictest};
use super::state::{State, slot};
use crate::code::{Cause, Code};
use crate::node::Id;
use crate::{Measure, Order, Rule};

impl Waits<'_> {
    /// Credits earlier waits with what they did for this instruction.
    pub(super) fn note_covered(&mut self, id: Id, state: &mut State, demand: &mut Demand) {
        let node = &self.code[id];
        let is_barrier = matches!(node.op, op::S_BARRIER | op::S_BARRIER_SIGNAL | op::S_BARRIER_SIGNAL_ISFIRST);
        let is_cache_control = node.is(Class::VMEM | Class::SMEM) && !node.is(Class::LOAD | Class::STORE);
        if is_barrier || is_cache_control || node.is(Class::ATOMIC) {
            // This may be one side of a fence.
            let mut fence = Demand::default();
            let mut asker = Asker { code: self.code, state, consumer: Some(id), demand: &mut fence };
            asker.drain(Wait::all(&self.code.target), Rule::MemoryModel, Order::Drain);
            demand.covered.append(&mut fence.covered);
        }
        let is_store = node.class & (Class::VMEM | Class::LOAD | Class::STORE) == Class::VMEM | Class::STORE;
        if self.code.has(Rule::SystemStore)
            && is_store
            && node.inst().modifiers.cache & cache::SCOPE == cache::SCOPE_SYS
        {
            let counters = Wait::all(&self.code.target).with(Counter::Ds, Wait::ANY).with(Counter::Export, Wait::ANY);
            let mut store = Demand::default();
            Asker { code: self.code, state, consumer: Some(id), demand: &mut store }.drain(
                counters,
                Rule::SystemStore,
                Order::Drain,
            );
            demand.covered.append(&mut store.covered);
            store.causes.into_iter().for_each(|cause| self.code.warn(id, cause));
        }
        let node = &self.code[id];
        let ending = if self.code.has(Rule::VcczSmem) { 2 } else { 0 };
        let branch = self
            .code
            .before(node.block as usize)
            .take(ending)
            .find(|&id| matches!(self.code[id].op, op::S_CBRANCH_VCCZ | op::S_CBRANCH_VCCNZ));
        if branch.is_some() && node.touches_reg(Reg::VCC) {
            // The flag is right only if VCC was written with no scalar load in flight.
            let mut flag = Demand::default();
            Asker { code: self.code, state, consumer: branch, demand: &mut flag }.drain(
                Wait::on(Counter::Ds, 0),
                Rule::VcczSmem,
                Order::Scalar,
            );
            let is_scalar_load =
                |cause: &Cause| cause.producer.is_some_and(|producer| self.code[producer].is(Class::SMEM));
            demand.covered.extend(flag.covered.into_iter().filter(|covered| is_scalar_load(&covered.2)));
        }
        if let Some(read) =
            state.holder(slot::LDS_READ, Counter::Ds).filter(|_| is_barrier && self.code.has(Rule::BarrierLds))
        {
            let (count, order) = state.count_for(read, &self.code.target);
            let measure = Measure::Count { counter: Counter::Ds, count, order };
            self.code.warn(id, Cause::new(Rule::BarrierLds, read.producer, id).measuring(measure));
        }
        let covered = std::mem::take(demand).covered;
        if !covered.is_empty() {
            state.drop_covered(&|entry| {
                let is_credited = |(_, unit, cause): &(Id, u16, Cause)| {
                    *unit == entry.unit
                        && matches!(cause.measure, Measure::Count { counter, .. } if counter == entry.counter)
                };
                covered.iter().any(is_credited)
            });
        }
        covered.into_iter().for_each(|(wait, _, cause)| self.credit(wait, cause));
    }

    /// A wait that ends a store or a coherent load may be there for other waves.
    pub(super) fn note_ordering(&mut self, id: Id, state: &mut State) {
        let mut demand = Demand::default();
        Asker { code: self.code, state, consumer: None, demand: &mut demand }.finish_slot(
            slot::ORDERED,
            Rule::MemoryModel,
            None,
        );
        demand.covered.into_iter().for_each(|(_, _, cause)| self.credit(id, cause));
        state.drop_covered(&|entry| matches!(entry.unit.into(), slot::ORDERED | slot::FLAT | slot::LDS_READ));
    }

    /// A fence is only a guess, so a register that needs the same count is the better reason.
    fn credit(&mut self, wait: Id, cause: Cause) {
        let is_guess = |cause: &Cause| matches!(cause.rule, Rule::MemoryModel | Rule::VcczSmem);
        let causes = self.causes.entry(wait).or_default();
        if !is_guess(&cause) {
            causes.retain(|old| !is_guess(old) || super::count_of(old) != super::count_of(&cause));
        }
        keep_strictest(causes, cause);
    }
}

/// Warns of each wait that its reasons do not account for. Call it when every pass has given its reasons.
pub fn warn_of_surplus(code: &mut Code, lost: Vec<Id>) {
    let mut needed: FxHashMap<u32, Wait> = FxHashMap::default();
    let mut excused: FxHashSet<u32> = lost.into_iter().map(|id| code[id].item.id).collect();
    for reason in &code.reasons {
        match reason.measure {
            Measure::Count { counter, count, .. } => needed.entry(reason.item).or_default()[counter] = count,
            _ => _ = excused.insert(reason.item),
        }
    }
    code.each(&mut |code, id| {
        let node = &code[id];
        let Some(wait) = Wait::of(node.inst(), &code.target).filter(|_| !excused.contains(&node.item.id)) else {
            return;
        };
        let needed = needed.get(&node.item.id).copied().unwrap_or_default();
        let is_too_strict = needed.counts().any(|(counter, count)| wait[counter] < count);
        if !node.is_added && !wait.is_none() && (needed.is_none() || is_too_strict) {
            code.warn(id, Cause::new(Rule::NeedlessWait, None, id).measuring(Measure::Enough(needed)));
        }
    });
}
