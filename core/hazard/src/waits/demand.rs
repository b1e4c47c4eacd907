//! What must have finished before an instruction: the counter rules.

use smallvec::SmallVec;
use wavelens_isa::{Class, Counter, Feature, Format, Message, Reg, Wait, op};

use super::issue::{all_but_stores, may_reach_lds, routes};
use super::state::{Entry, Kind, State, route, slot};
use crate::code::{Cause, Code, Mode};
use crate::node::{Id, Node, Touch};
use crate::{Measure, Order, Rule};

/// A wait, and for each of its counters the strictest cause.
#[derive(Default)]
pub struct Demand {
    pub wait: Wait,
    pub causes: SmallVec<[Cause; 2]>,
    /// When explaining: what earlier waits have seen to, each with the wait and the unit.
    pub covered: Vec<(Id, u16, Cause)>,
}

pub fn count_of(cause: &Cause) -> Option<(Counter, u8)> {
    if let Measure::Count { counter, count, .. } = cause.measure { Some((counter, count)) } else { None }
}

/// Keeps the first of the strictest causes of each counter.
pub fn keep_strictest(causes: &mut SmallVec<[Cause; 2]>, cause: Cause) {
    let Some((counter, count)) = count_of(&cause) else { return };
    match causes.iter_mut().find(|old| count_of(old).is_some_and(|old| old.0 == counter)) {
        Some(old) if count_of(old) > Some((counter, count)) => *old = cause,
        Some(_) => {}
        None => causes.push(cause),
    }
}

pub struct Asker<'a> {
    pub code: &'a Code,
    pub state: &'a State,
    pub consumer: Option<Id>,
    pub demand: &'a mut Demand,
}

impl Asker<'_> {
    /// Asks that an entry's operation has finished. With `order`, the count is 0 for that reason.
    pub fn finish(&mut self, entry: &Entry, rule: Rule, reg: Option<Reg>, order: Option<Order>) {
        let (count, order) = match (order, entry.cover) {
            (Some(order), _) => (0, order),
            (_, Some(cover)) => (cover.count, cover.order),
            _ => self.state.count_for(entry, &self.code.target),
        };
        let counter = entry.counter;
        let cause =
            Cause::new(rule, entry.producer, self.consumer).on(reg).measuring(Measure::Count { counter, count, order });
        if let Some(cover) = entry.cover {
            return self.demand.covered.push((cover.wait, entry.unit, cause));
        }
        self.demand.wait = self.demand.wait.and(Wait::on(counter, count));
        keep_strictest(&mut self.demand.causes, cause);
    }

    pub fn finish_slot(&mut self, slot: usize, rule: Rule, order: Option<Order>) {
        self.state.holders(slot..slot + 1).iter().for_each(|entry| self.finish(entry, rule, None, order));
    }

    /// Asks that the loads into LDS have finished whose buffers have their bit set.
    pub fn finish_buffers(&mut self, buffers: u32, rule: Rule) {
        for entry in self.state.holders(slot::LDS_DMA..slot::LDS_DMA + crate::hidden::BUFFERS) {
            if buffers >> (usize::from(entry.unit) - slot::LDS_DMA) & 1 != 0 {
                self.finish(entry, rule, None, None);
            }
        }
    }

    /// Asks for 0 on those of the wait's counters that have something in flight.
    pub fn drain(&mut self, counters: Wait, rule: Rule, order: Order) {
        for entry in self.state.holders(slot::LATEST..slot::LATEST + 1) {
            if counters[entry.counter] != Wait::ANY {
                self.finish(entry, rule, None, Some(order));
            }
        }
    }

    /// Everything that the counter rules ask of one instruction.
    pub fn instruction(&mut self, id: Id) {
        let (code, node, target) = (self.code, &self.code[id], &self.code.target);
        if code.is_return(id) {
            let mut counters = all_but_stores(target);
            if target.major() >= 12 && self.state.holders(slot::LOAD..slot::LOAD + 1).is_empty() {
                counters[Counter::Load] = Wait::ANY;
            }
            return self.drain(counters, Rule::CallReturn, Order::Drain);
        }
        if self.state.holds_registers() && !node.ends_program() {
            // A callee waits for its own arguments.
            let is_call = code.is_call(id);
            let ignores_extras = is_call || node.is(Class::LOAD | Class::STORE);
            for touch in node
                .touches
                .iter()
                .filter(|touch| !(touch.extra && ignores_extras && (is_call || touch.reg.is_vector())))
            {
                self.register(node, touch);
            }
            code.hidden.arrays_of(id).iter().for_each(|array| self.register(node, array));
        }
        if (self.state.depth(Counter::Export) > 0 || code.mode == Mode::Explain) && node.writes_reg(Reg::EXEC) {
            self.finish_slot(slot::EXEC, Rule::ExportExec, Some(Order::Drain));
        }
        if node.is(Class::DS | Class::VMEM) && may_reach_lds(code, node) {
            self.finish_buffers(code.hidden.buffers_touched_by(id), Rule::LdsDma);
        }
        if node.is_always_gds() {
            self.finish_slot(slot::GDS, Rule::GdsAlways, None);
        }
        let loads = Wait::on(Counter::Load, 0);
        let is_gs_done = || Message::decode(node.inst().imm(0).unwrap_or(0) as u16, target).id == Message::GS_DONE;
        match node.op {
            op::BUFFER_WBINVL1
            | op::BUFFER_WBINVL1_SC
            | op::BUFFER_WBINVL1_VOL
            | op::BUFFER_GL0_INV
            | op::BUFFER_GL1_INV => {
                self.drain(loads, Rule::CacheInv, Order::Drain);
            }
            op::S_SENDMSG | op::S_SENDMSGHALT if code.has(Rule::GsDone) && is_gs_done() => {
                self.drain(loads, Rule::GsDone, Order::Drain);
            }
            op::S_BARRIER if code.has(Rule::BarrierDrain) => {
                self.drain(Wait::all(target), Rule::BarrierDrain, Order::Drain)
            }
            op::S_CBRANCH_VCCZ | op::S_CBRANCH_VCCNZ
                if code.has(Rule::VcczSmem) && self.state.has(Counter::Ds, Kind::Smem) =>
            {
                self.drain(Wait::on(Counter::Ds, 0), Rule::VcczSmem, Order::Scalar);
            }
            _ => {}
        }
    }

    fn register(&mut self, node: &Node, touch: &Touch) {
        // A 16-bit load keeps the other half of its register without reading it.
        if touch.is_tied_read() && node.is(Class::VMEM | Class::DS) && !node.is(Class::ATOMIC) {
            return;
        }
        for entry in self.state.holders(touch.reg.units()) {
            if let Some(rule) = self.conflict(node, touch, entry) {
                let loaded = self.code[entry.producer].touches.iter().map(|touch| touch.reg);
                let unit = Reg::of_unit(entry.unit.into());
                let is_whole = loaded.into_iter().any(|reg| reg.contains(touch.reg));
                self.finish(entry, rule, Some(if is_whole { touch.reg } else { unit }), None);
            }
        }
    }

    fn conflict(&self, node: &Node, touch: &Touch, entry: &Entry) -> Option<Rule> {
        let (code, producer) = (self.code, &self.code[entry.producer]);
        let is_flat = producer.format == Format::Flat && (may_reach_lds(code, producer) || code.flat_may_be_lds);
        Some(match entry.counter {
            Counter::Export => {
                // llc does not tell results from sources here.
                let is_result = entry.routes & route::RESULT != 0
                    || code.follows_llc() && self.state.has(Counter::Export, Kind::LdsDirect);
                match producer.format {
                    _ if !touch.written && !is_result => return None,
                    Format::Ldsdir => Rule::LdsdirUse,
                    Format::Export => Rule::ExportSrc,
                    Format::Ds => Rule::GdsSrc,
                    _ => Rule::StoreSrc,
                }
            }
            Counter::Km if touch.reg == Reg::SCC => Rule::BarrierScc,
            Counter::Ds | Counter::Km if touch.reg.is_scalar() => Rule::SmemUse,
            Counter::Ds | Counter::Km if is_flat => Rule::FlatUse,
            Counter::Ds | Counter::Km => Rule::LdsUse,
            _ => {
                let (theirs, ours) = (entry.routes & !route::RESULT, routes(node, &code.target));
                let may_stay_in_order = touch.written && ours != 0 && code.target.has(Feature::VmemWriteVgprInOrder);
                match theirs | ours {
                    both if may_stay_in_order && (theirs == 0 || both.count_ones() == 1) => return None,
                    _ if is_flat => Rule::FlatUse,
                    _ if !touch.written
                        || node.reads().any(|read| read.reg.overlaps(touch.reg) && !read.is_tied_read()) =>
                    {
                        Rule::VmemUse
                    }
                    _ if may_stay_in_order && theirs & ours != 0 => Rule::PointSampleWaw,
                    _ => Rule::VmemWaw,
                }
            }
        })
    }
}
