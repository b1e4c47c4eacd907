//! Live intervals of virtual registers, each computed when it is first asked for.

use std::ops::{Index, Range};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use wavelens_mir::{BlockId, Function, Inst, InstId, Lanes, Opcode, OperandFlags, VReg};

use super::dataflow::Dataflow;
use super::{EARLY, Interval, Slot, Slots, WRITE};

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

pub struct Liveness {
    pub slots: Slots,
    /// The instructions that name each register, in slot order.
    pub insts: Vec<SmallVec<[InstId; 4]>>,
    intervals: Vec<Option<Interval>>,
    dataflow: Dataflow,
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
        let slots = Slots::new(f);
        let dataflow = Dataflow::new(f, &slots);
        Liveness { slots, insts, intervals: filled(f.vreg_count()), dataflow }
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
        let (slots, insts, dataflow) = (&self.slots, &self.insts[reg.index()], &mut self.dataflow);
        self.intervals[reg.index()].get_or_insert_with(|| dataflow.compute(f, slots, insts, reg))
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
