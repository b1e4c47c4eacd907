//! Live intervals of virtual registers, each computed when it is first asked for.
//!
//! A lane is live where a use can still be reached and a def has been passed. A def marked `UNDEF` leaves the
//! register's other lanes undefined.

use std::ops::{Index, Range};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use wavelens_mir::{BlockId, Function, Inst, InstId, Lanes, Opcode, OperandFlags, VReg};

use super::{DEAD, EARLY, Interval, Slot, Slots, WRITE};

/// What one instruction does to one register.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    pub reads: Lanes,
    pub writes: Lanes,
    /// The lanes whose old value ends here: those written, and those left undefined.
    pub ends: Lanes,
    pub is_early: bool,
}

impl Touch {
    #[inline(always)]
    pub fn of(f: &Function, inst: &Inst, reg: VReg) -> Touch {
        let (mut touch, class) = (Touch::default(), f[reg].class);
        for def in inst.all_defs() {
            if def.vreg() == Some(reg) {
                touch.writes |= def.sub().lanes(class);
                touch.ends |= if def.is_undef() { class.lanes() } else { touch.writes };
                touch.is_early |= def.has(OperandFlags::EARLY_CLOBBER);
            }
        }
        if !matches!(inst.opcode, Opcode::Phi) {
            for source in inst.all_uses() {
                if source.vreg() == Some(reg) && !source.is_undef() {
                    touch.reads |= source.sub().lanes(class);
                }
            }
        }
        touch
    }

    /// The offset from the instruction's slot at which its result appears.
    pub fn write_offset(&self) -> Slot {
        if self.is_early { EARLY } else { WRITE }
    }
}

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
}

#[derive(Default)]
struct Scratch {
    flows: Vec<Flow>,
    listed: Vec<BlockId>,
    work: Vec<BlockId>,
    /// Each with the lanes that are needed after it.
    events: Vec<(Slot, Touch, Lanes)>,
}

pub struct Liveness {
    pub slots: Slots,
    /// The instructions that name each register, in slot order.
    pub insts: Vec<SmallVec<[InstId; 4]>>,
    intervals: Vec<Option<Interval>>,
    scratch: Scratch,
}

impl Index<VReg> for Liveness {
    type Output = Interval;

    #[inline]
    fn index(&self, reg: VReg) -> &Interval {
        self.intervals[reg.index()].as_ref().expect("the interval was asked for")
    }
}

impl Liveness {
    pub fn new(f: &Function) -> Liveness {
        let mut insts: Vec<SmallVec<[InstId; 4]>> = filled(f.vreg_count());
        f.all_insts().for_each(|id| {
            f[id].operands().filter_map(|operand| operand.vreg()).for_each(|reg| {
                let list = &mut insts[reg.index()];
                if list.last() != Some(&id) {
                    list.push(id);
                }
            });
        });
        let scratch = Scratch { flows: vec![Flow::default(); f.block_capacity()], ..Scratch::default() };
        Liveness { slots: Slots::new(f), insts, intervals: filled(f.vreg_count()), scratch }
    }

    /// With the interval of every register that is in use.
    pub fn complete(f: &Function) -> Liveness {
        let mut live = Liveness::new(f);
        for reg in live.regs() {
            live.interval(f, reg);
        }
        live
    }

    /// The registers that some instruction names.
    pub fn regs(&self) -> Vec<VReg> {
        let mut regs = Vec::with_capacity(self.insts.len());
        regs.extend((0..self.insts.len() as u32).map(VReg).filter(|reg| !self.insts[reg.index()].is_empty()));
        regs
    }

    #[inline]
    pub fn interval(&mut self, f: &Function, reg: VReg) -> &mut Interval {
        let (slots, insts, scratch) = (&self.slots, &self.insts[reg.index()], &mut self.scratch);
        self.intervals[reg.index()].get_or_insert_with(|| scratch.compute(f, slots, insts, reg))
    }

    pub fn invalidate(&mut self, reg: VReg) -> Option<Interval> {
        self.intervals[reg.index()].take()
    }

    /// Notes that an instruction no longer names a register.
    pub fn forget(&mut self, reg: VReg, id: InstId) {
        let list = &mut self.insts[reg.index()];
        if let Ok(index) = list.binary_search_by_key(&self.slots.of(id), |&id| self.slots.of(id)) {
            list.remove(index);
        }
    }

    /// Notes that an instruction now names a register.
    pub fn note(&mut self, reg: VReg, id: InstId) {
        if self.insts.len() <= reg.index() {
            self.insts.resize(reg.index() + 1, SmallVec::new());
            self.intervals.resize(reg.index() + 1, None);
        }
        let list = &mut self.insts[reg.index()];
        if let Err(index) = list.binary_search_by_key(&self.slots.of(id), |&id| self.slots.of(id)) {
            list.insert(index, id);
        }
    }

    /// The instructions that name a register and write their results within a range.
    pub fn insts_within(&self, reg: VReg, range: Range<Slot>) -> &[InstId] {
        self.within(&self.insts[reg.index()], range)
    }

    fn within<'a>(&self, list: &'a [InstId], range: Range<Slot>) -> &'a [InstId] {
        let from = list.partition_point(|&id| self.slots.of(id) + WRITE < range.start);
        &list[from..from + list[from..].partition_point(|&id| self.slots.of(id) + WRITE < range.end)]
    }

    pub fn is_live_in(&mut self, f: &Function, reg: VReg, block: BlockId) -> bool {
        let start = self.slots.range(block).start;
        self.interval(f, reg).lanes_at(start) != 0
    }

    /// Whether it neither enters nor leaves a block.
    pub fn is_local(&self, reg: VReg) -> bool {
        let interval = &self[reg];
        !interval.start().is_multiple_of(4)
            && interval.end() < self.slots.range(self.slots.block_at(interval.start())).end
    }

    pub fn defs<'a>(&'a self, f: &'a Function, reg: VReg) -> impl Iterator<Item = InstId> + 'a {
        self.insts[reg.index()].iter().copied().filter(move |&id| f[id].writes_reg(reg))
    }

    pub fn readers<'a>(&'a self, f: &'a Function, reg: VReg) -> impl Iterator<Item = InstId> + 'a {
        self.insts[reg.index()].iter().copied().filter(move |&id| f[id].reads_reg(reg))
    }

    pub fn only_def(&self, f: &Function, reg: VReg) -> Option<InstId> {
        only(self.defs(f, reg))
    }

    pub fn only_reader(&self, f: &Function, reg: VReg) -> Option<InstId> {
        only(self.readers(f, reg))
    }

    /// The instruction that last wrote any of the lanes on every path to `user`, if it is one and the same.
    pub fn reaching_def(&self, f: &Function, reg: VReg, lanes: Lanes, user: InstId) -> Option<InstId> {
        self.reaching_def_among(f, &self.insts[reg.index()], reg, lanes, user)
    }

    /// The same, given a list in slot order that has all defs of the register.
    pub fn reaching_def_among(
        &self,
        f: &Function,
        list: &[InstId],
        reg: VReg,
        lanes: Lanes,
        user: InstId,
    ) -> Option<InstId> {
        let last_def = |range| {
            let writes = |id: &InstId| Touch::of(f, &f[*id], reg).ends & lanes != 0;
            self.within(list, range).iter().copied().rfind(writes)
        };
        let block = f.block_of(user);
        if let Some(def) = last_def(self.slots.range(block).start..self.slots.of(user)) {
            return Some(def);
        }
        let mut defs = list.iter().copied().filter(|&id| f[id].writes_reg(reg));
        let first = defs.next()?;
        let home = f.block_of(first);
        if home != block && defs.clone().all(|def| f.block_of(def) == home) {
            return if defs.next().is_none() { Some(first) } else { last_def(self.slots.range(home)) };
        }
        let (mut found, mut seen, mut work) = (None, FxHashSet::default(), f[block].predecessors.to_vec());
        while let Some(block) = work.pop() {
            match last_def(self.slots.range(block)) {
                Some(def) if found.replace(def).is_some_and(|other| other != def) => return None,
                None if seen.insert(block) => work.extend(&f[block].predecessors),
                _ => {}
            }
        }
        found
    }

    /// Marks each partial def as `UNDEF` or not, by whether other lanes live through it.
    pub fn refresh_undef(&self, f: &mut Function, reg: VReg, id: InstId) {
        let (class, slot) = (f[reg].class, self.slots.of(id));
        let passing = self[reg].lanes_at(slot + WRITE) & !Touch::of(f, &f[id], reg).writes;
        for def in f[id].all_defs_mut().filter(|def| def.vreg() == Some(reg)) {
            def.flags.set(OperandFlags::UNDEF, def.sub().lanes(class) != class.lanes() && passing == 0);
        }
    }
}

/// Faster than `vec!`, which clones.
fn filled<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

fn only(mut ids: impl Iterator<Item = InstId>) -> Option<InstId> {
    ids.next().filter(|_| ids.next().is_none())
}

impl Scratch {
    fn flow(&mut self, block: BlockId) -> &mut Flow {
        let flow = &mut self.flows[block.index()];
        if !std::mem::replace(&mut flow.is_listed, true) {
            self.listed.push(block);
        }
        flow
    }

    fn compute(&mut self, f: &Function, slots: &Slots, insts: &[InstId], reg: VReg) -> Interval {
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
            self.propagate(f);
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
    fn propagate(&mut self, f: &Function) {
        self.work.extend(&self.listed);
        while let Some(block) = self.work.pop() {
            let needed = self.flows[block.index()].needed_in;
            for &from in f[block].predecessors.iter().filter(|_| needed != 0) {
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
