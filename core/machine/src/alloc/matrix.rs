//! Who holds each physical register at each point.

use std::cell::Cell;

use smallvec::SmallVec;
use wavelens_mir::{Bank, Function, Opcode, OperandFlags, Phys, RegSet, Special, VReg};

use crate::live::{DEAD, EARLY, Interval, Liveness, PhysLiveness, Slot, WRITE};

#[derive(Clone, Copy)]
struct Stay {
    start: Slot,
    end: Slot,
    reg: VReg,
}

pub struct Matrix {
    /// By unit, sorted and disjoint: the virtual registers assigned so far, and the uses by name.
    assigned: Vec<Vec<Stay>>,
    named: Vec<Vec<Stay>>,
    /// By unit, the stay that was last found in the way. It is likely to block the next interval too.
    obstacles: Vec<Cell<(Slot, Slot)>>,
    /// 2 where both halves of a dword always go together, so that one list serves them.
    step: usize,
    calls: Vec<(Slot, usize)>,
}

fn overlapping(stays: &[Stay], start: Slot, end: Slot) -> impl Iterator<Item = &Stay> {
    let first = if stays.last().is_none_or(|last| last.end <= start) {
        stays.len()
    } else {
        stays.partition_point(|stay| stay.end <= start)
    };
    stays[first..].iter().take_while(move |stay| stay.start < end)
}

/// The lists grow on demand, from the bank's first register on.
fn list(lists: &mut Vec<Vec<Stay>>, index: usize) -> &mut Vec<Stay> {
    if lists.len() <= index {
        lists.resize_with(index + 16, Vec::new);
    }
    &mut lists[index]
}

impl Matrix {
    pub fn new(f: &Function, live: &Liveness, is_scalar: bool) -> Matrix {
        let has_halves = |id: wavelens_mir::InstId| {
            f[id].operands().any(|operand| f.operand_class(operand).is_some_and(|class| class.halves == 1))
        };
        let step = if f.all_insts().any(has_halves) { 1 } else { 2 };
        let mut matrix =
            Matrix { assigned: Vec::new(), named: Vec::new(), obstacles: Vec::new(), step, calls: Vec::new() };
        let is_ours =
            |reg: &Phys| if is_scalar { reg.unit < Phys::VCC.units().end as u16 } else { reg.bank() != Bank::Sgpr };
        let physical = PhysLiveness::new(f);
        // For each unit that is needed further down, the slot at which its stay ends.
        let mut ends: rustc_hash::FxHashMap<usize, Slot> = Default::default();
        for block in f.block_list().into_iter().rev() {
            let range = live.slots.range(block);
            for reg in physical.live_out(f, block).dwords().filter(is_ours) {
                ends.extend(matrix.units(reg).map(|(index, _)| (index, range.end)));
            }
            for id in f.insts_reversed(block) {
                let (inst, slot) = (&f[id], live.slots.of(id));
                if let Opcode::Call(call) = inst.opcode {
                    matrix.calls.push((slot + WRITE, call.0 as usize));
                }
                let named = inst.all_defs().filter_map(|def| Some((def.phys()?, def.has(OperandFlags::EARLY_CLOBBER))));
                let vcc = |implied: Special| implied.contains(Special::VCC).then(|| f.vcc());
                let written = named.chain(vcc(inst.writes()).map(|reg| (reg, false)));
                written.filter(|(reg, _)| is_ours(reg)).for_each(|(reg, is_early)| {
                    for (index, _) in matrix.units(reg) {
                        let (start, stays) =
                            (slot + if is_early { EARLY } else { WRITE }, list(&mut matrix.named, index));
                        let end = ends.remove(&index).unwrap_or(slot + DEAD);
                        if stays.last().is_none_or(|later| later.start >= end) {
                            stays.push(Stay { start, end, reg: VReg(0) });
                        }
                    }
                });
                let read = inst.all_uses().filter(|source| !source.is_undef()).filter_map(|source| source.phys());
                read.chain(vcc(inst.reads())).filter(is_ours).for_each(|reg| {
                    matrix.units(reg).for_each(|(index, _)| _ = ends.entry(index).or_insert(slot + WRITE));
                });
            }
            for (index, end) in ends.drain() {
                list(&mut matrix.named, index).push(Stay { start: range.start, end, reg: VReg(0) });
            }
        }
        matrix.named.iter_mut().for_each(|stays| stays.reverse());
        matrix.calls.reverse();
        matrix
    }

    /// The index of each of a register's lists, with the lane that it stands for.
    fn units(&self, reg: Phys) -> impl Iterator<Item = (usize, usize)> + use<> {
        let first = usize::from(reg.unit) - if reg.bank() == Bank::Sgpr { 0 } else { usize::from(Phys::vgpr(0).unit) };
        let shift = self.step - 1;
        (0..(usize::from(reg.halves) + shift) >> shift).map(move |place| ((first >> shift) + place, place << shift))
    }

    /// Each list that an interval would enter, with a span of its stay there.
    fn spans<'a>(&self, interval: &'a Interval, reg: Phys) -> impl Iterator<Item = (usize, Slot, Slot)> + use<'a> {
        self.units(reg).flat_map(move |(index, lane)| {
            let segments = interval.segments.iter().filter(move |segment| segment.lanes >> lane & 1 != 0);
            segments.map(move |segment| (index, segment.start, segment.end))
        })
    }

    pub fn assign(&mut self, reg: VReg, interval: &Interval, to: Phys) {
        for (index, start, end) in self.spans(interval, to) {
            let stays = list(&mut self.assigned, index);
            stays.insert(stays.partition_point(|stay| stay.start < start), Stay { start, end, reg });
        }
        self.obstacles.resize(self.assigned.len(), Cell::default());
    }

    pub fn unassign(&mut self, interval: &Interval, from: Phys) {
        for (index, start, _) in self.spans(interval, from) {
            let stays = &mut self.assigned[index];
            stays.remove(stays.partition_point(|stay| stay.start < start));
            self.obstacles[index].take();
        }
    }

    /// A quick test that rules out most of the registers that are not vacant.
    pub fn is_plainly_taken(&self, interval: &Interval) -> impl Fn(Phys) -> bool {
        let first = interval.segments.iter().find(|segment| segment.lanes & 1 != 0);
        let (start, end) = first.map_or((0, 0), |segment| (segment.start, segment.end));
        move |reg| {
            let obstacle = self.units(reg).next().and_then(|(index, _)| self.obstacles.get(index));
            obstacle.map(Cell::get).is_some_and(|(from, until)| from < end && start < until)
        }
    }

    pub fn is_vacant(&self, interval: &Interval, reg: Phys) -> bool {
        let segments = &interval.segments[..];
        for (index, lane) in self.units(reg) {
            let Some((stays, obstacle)) = self.assigned.get(index).zip(self.obstacles.get(index)) else { break };
            let (from, until) = obstacle.get();
            for segment in segments.iter().filter(|segment| segment.lanes >> lane & 1 != 0) {
                if from < segment.end && segment.start < until {
                    return false;
                }
                if let Some(stay) = overlapping(stays, segment.start, segment.end).next() {
                    obstacle.set((stay.start, stay.end));
                    return false;
                }
            }
        }
        true
    }

    /// The virtual registers in the way, unless one unit has `limit` of them or one of them is refused.
    pub fn occupants(
        &self,
        interval: &Interval,
        reg: Phys,
        limit: usize,
        refuses: impl Fn(VReg) -> bool,
    ) -> Option<SmallVec<[VReg; 8]>> {
        let mut found = SmallVec::new();
        for (index, lane) in self.units(reg) {
            let Some(stays) = self.assigned.get(index) else { break };
            for segment in interval.segments.iter().filter(|segment| segment.lanes >> lane & 1 != 0) {
                for stay in overlapping(stays, segment.start, segment.end) {
                    if !found.contains(&stay.reg) {
                        if refuses(stay.reg) {
                            return None;
                        }
                        found.push(stay.reg);
                    }
                    if found.len() >= limit * reg.dwords() as usize {
                        return None;
                    }
                }
            }
        }
        Some(found)
    }

    /// Whether instructions name the register while the interval is live, other than to copy between the two.
    pub fn is_named_during(&self, f: &Function, live: &Liveness, reg: VReg, to: Phys) -> bool {
        let is_shared_copy = |slot: Slot| {
            live.slots.insts_in(slot..slot + 1).any(|id| {
                let place = |operand: &wavelens_mir::Operand| {
                    operand.phys().or((operand.vreg() == Some(reg)).then(|| to.part(operand.sub())))
                };
                f[id].is_copy() && place(&f[id].defs[0]).is_some() && place(&f[id].defs[0]) == place(&f[id].uses[0])
            })
        };
        self.spans(&live[reg], to).any(|(index, start, end)| {
            let mut stays = self.named.get(index).into_iter().flat_map(|stays| overlapping(stays, start, end));
            stays.any(|stay| !is_shared_copy(stay.start.max(start)))
        })
    }

    /// What the calls within an interval overwrite.
    pub fn clobbered_during(&self, f: &Function, interval: &Interval) -> RegSet {
        let mut clobbered = RegSet::EMPTY;
        for segment in interval.segments.iter().filter(|_| !self.calls.is_empty()) {
            let first = self.calls.partition_point(|&(slot, _)| slot < segment.start);
            for &(_, call) in self.calls[first..].iter().take_while(|&&(slot, _)| slot < segment.end) {
                clobbered.insert_all(&f.info.calls[call].clobbers);
            }
        }
        clobbered
    }
}
