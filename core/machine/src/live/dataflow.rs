//! Finds the live interval of one virtual register.
//!
//! A lane is live where a use can still be reached and a def has been passed. A def marked `UNDEF` leaves the
//! register's other lanes undefined.

use std::ops::Range;

use wavelens_mir::{BlockId, Function, InstId, Lanes, Opcode, VReg};

use super::{DEAD, Interval, Slot, Slots, Touch, WRITE, detours};

/// With fewer, finding detours costs more than it saves.
const MANY_BLOCKS: usize = 24;

/// One register's dataflow in one block.
#[derive(Clone, Default)]
struct Flow {
    is_listed: bool,
    events: Range<usize>,
    ends: Lanes,
    defines: Lanes,
    needed_in: Lanes,
    needed_out: Lanes,
    defined_in: Lanes,
    /// The detour to this block was not visited.
    skips_detour: bool,
}

/// Room to work in, which is kept from one register to the next.
#[derive(Default)]
pub struct Dataflow {
    flows: Vec<Flow>,
    listed: Vec<BlockId>,
    work: Vec<BlockId>,
    /// By block, and empty unless there are many.
    forks: Vec<Option<BlockId>>,
    /// Where the blocks start that name the register, in order.
    naming: Vec<Slot>,
    /// Each with the lanes that are needed after it.
    events: Vec<(Slot, Touch, Lanes)>,
}

impl Dataflow {
    pub fn new(f: &Function, slots: &Slots) -> Dataflow {
        let forks = if f.block_capacity() > MANY_BLOCKS { detours::find(f, slots) } else { Vec::new() };
        Dataflow { flows: vec![Flow::default(); f.block_capacity()], forks, ..Dataflow::default() }
    }

    fn flow(&mut self, block: BlockId) -> &mut Flow {
        let flow = &mut self.flows[block.index()];
        if !std::mem::replace(&mut flow.is_listed, true) {
            self.listed.push(block);
        }
        flow
    }

    pub fn compute(&mut self, f: &Function, slots: &Slots, insts: &[InstId], reg: VReg) -> Interval {
        self.events.clear();
        let mut has_phi = false;
        for &id in insts {
            let (touch, index) = (Touch::of(f, &f[id], reg), self.events.len());
            has_phi |= matches!(f[id].opcode, Opcode::Phi);
            self.events.push((slots.of(id), touch, 0));
            let flow = self.flow(f.block_of(id));
            flow.events = if flow.events.is_empty() { index } else { flow.events.start }..index + 1;
            flow.needed_in |= touch.reads & !flow.ends;
            flow.ends |= touch.ends;
            flow.defines = flow.defines & !touch.ends | touch.writes;
        }
        for &id in insts.iter().filter(|&&id| has_phi && f[id].opcode == Opcode::Phi) {
            for (value, from) in f[id].phi_inputs().filter(|(value, _)| value.vreg() == Some(reg) && !value.is_undef())
            {
                let flow = self.flow(from);
                flow.needed_out |= value.sub().lanes(f[reg].class);
                flow.needed_in |= flow.needed_out & !flow.ends;
            }
        }
        if self.listed.iter().any(|block| self.flows[block.index()].needed_in != 0) {
            self.propagate(f, slots);
        }
        if self.listed.len() > 16 + self.flows.len() / 16 {
            self.listed.clear();
            self.listed.extend(f.blocks().filter(|block| self.flows[block.index()].is_listed));
        }
        self.listed.sort_unstable_by_key(|&block| slots.range(block).start);
        let mut interval = Interval::default();
        for block in self.listed.drain(..) {
            let flow = std::mem::take(&mut self.flows[block.index()]);
            let events = &mut self.events[flow.events];
            let mut needed = flow.needed_out;
            for (_, touch, after) in events.iter_mut().rev() {
                *after = needed;
                needed = needed & !touch.ends | touch.reads;
            }
            let Range { mut start, end } = slots.range(block);
            let mut live = needed & flow.defined_in;
            if let Some(fork) = flow.skips_detour.then(|| self.forks[block.index()]).flatten() {
                interval.push(slots.range(fork).end, start, live);
            }
            for &(slot, touch, after) in &*events {
                let kept = live & after & !touch.ends;
                if touch.writes == 0 && kept == live {
                    continue;
                }
                let appears = slot + touch.write_offset();
                interval.push(start, appears, live);
                interval.push(appears, slot + WRITE, live | touch.writes);
                (start, live) = (slot + WRITE, kept | touch.writes & after);
                if touch.writes & !after != 0 {
                    interval.push(start, slot + DEAD, live | touch.writes);
                    start = slot + DEAD;
                }
            }
            interval.push(start, end, live);
        }
        interval
    }

    /// Sends needs backwards, and then definitions forwards through the blocks that need them.
    fn propagate(&mut self, f: &Function, slots: &Slots) {
        self.naming.clear();
        if !self.forks.is_empty() {
            self.naming.extend(self.listed.iter().map(|&block| slots.range(block).start));
            self.naming.sort_unstable();
        }
        self.work.extend(&self.listed);
        while let Some(block) = self.work.pop() {
            let needed = self.flows[block.index()].needed_in;
            let is_unnamed_since = |&fork: &BlockId| {
                let named = &self.naming[self.naming.partition_point(|&start| start < slots.range(fork).end)..];
                named.first().is_none_or(|&start| start >= slots.range(block).start)
            };
            let fork = self.forks.get(block.index()).copied().flatten().filter(is_unnamed_since);
            self.flows[block.index()].skips_detour = fork.is_some();
            let sources = if fork.is_some() { fork.as_slice() } else { &f[block].predecessors };
            for &from in sources.iter().filter(|_| needed != 0) {
                let flow = self.flow(from);
                flow.needed_out |= needed;
                if needed & !flow.ends & !flow.needed_in != 0 {
                    flow.needed_in |= needed & !flow.ends;
                    self.work.push(from);
                }
            }
        }
        self.work.extend(self.listed.iter().filter(|block| self.flows[block.index()].defines != 0));
        while let Some(block) = self.work.pop() {
            let flow = &self.flows[block.index()];
            let defined = flow.defines | flow.defined_in & !flow.ends;
            for to in f.successors(block) {
                let flow = &mut self.flows[to.index()];
                if defined & flow.needed_in & !flow.defined_in != 0 {
                    flow.defined_in |= defined & flow.needed_in;
                    self.work.push(to);
                }
            }
        }
    }
}
