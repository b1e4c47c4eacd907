//! Merges the two sides of a copy when no lane of one is written while the same lane of the other is live.

mod interference;
mod otherwise;

use std::cell::RefCell;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelens_isa::Target;
use wavelens_mir::analysis::Loops;
use wavelens_mir::{
    Class, Function, Inst, InstId, Lanes, Opcode, Operand, OperandFlags, Phys, RegSet, Special, Sub, VReg, Value, inst,
};

use crate::live::{DEAD, Liveness, Touch, WRITE};
use crate::registers;
use crate::sort::Sort;

/// A register with this many instructions is not measured again after each small change.
const CROWDED: usize = 100;
/// How often a register with [`CROWDED`] values is tried, as in llc.
const CROWDED_ATTEMPTS: u16 = 256;

/// A register and the lane at which it starts in the merged one.
#[derive(Clone, Copy)]
struct Side {
    reg: VReg,
    offset: u8,
}

struct Coalescer<'a> {
    f: &'a mut Function,
    live: &'a mut Liveness,
    allocatable: RegSet,
    value_counts: Vec<u32>,
    attempts: Vec<u16>,
    /// The defs of registers with so many readers that looking through them each time would be quadratic.
    known_defs: RefCell<FxHashMap<VReg, SmallVec<[InstId; 4]>>>,
}

/// What becomes of the instructions around a merge.
#[derive(Default)]
struct Merge {
    erased: SmallVec<[InstId; 2]>,
    /// Defs that may start or stop being the first of the register's lanes.
    defs: SmallVec<[InstId; 4]>,
    /// The union of the two intervals is more than the merged register needs.
    shrinks: bool,
}

pub fn run(f: &mut Function) -> Liveness {
    let mut live = Liveness::new(f);
    let mut value_counts = vec![0; f.vreg_count()];
    f.all_insts()
        .flat_map(|id| f[id].all_defs())
        .filter_map(Operand::vreg)
        .for_each(|reg| value_counts[reg.index()] += 1);
    let loops = Loops::of(f);
    let mut blocks = f.block_list();
    blocks.order_by_key(|&block| {
        (Reverse((loops.depth(block), f[block].predecessors.len() + f[block].successors.len())), block)
    });
    let (allocatable, attempts) = (registers::allocatable(f), vec![0; f.vreg_count()]);
    let mut coalescer =
        Coalescer { f, live: &mut live, allocatable, value_counts, attempts, known_defs: RefCell::default() };

    // Copies between values that cross blocks go first, deepest loops first. Local ones follow, depth by depth.
    let (mut retries, mut locals) = (Vec::new(), Vec::new());
    for level in blocks.chunk_by(|&a, &b| loops.depth(a) == loops.depth(b)) {
        for &block in level {
            let mut copies: Vec<(bool, bool, InstId)> = Vec::new();
            for id in coalescer.f.inst_list(block) {
                if coalescer.f[id].is_copy() {
                    copies.push((coalescer.is_in_the_way(id), coalescer.is_local(id), id));
                }
            }
            copies.order_by_key(|&(is_deferred, ..)| is_deferred);
            for (_, is_local, id) in copies {
                if is_local {
                    locals.push(id);
                } else if !coalescer.settle(id) {
                    retries.push(id);
                }
            }
        }
        retries.extend(locals.drain(..).filter(|&id| !coalescer.settle(id)));
    }
    loop {
        let before = retries.len();
        retries.retain(|&id| !coalescer.settle(id));
        if retries.len() == before {
            return live;
        }
    }
}

/// The class that holds both registers with the two parts lined up, and where each starts in it.
fn merged_class(target: &Target, sides: [(Class, Sub); 2]) -> Option<(Class, [u8; 2])> {
    let [(a, a_part), (b, b_part)] = sides;
    let bank = a.common_bank(b).filter(|_| a.part(a_part).halves == b.part(b_part).halves)?;
    let meet = a_part.first.max(b_part.first);
    let offsets = [meet - a_part.first, meet - b_part.first];
    let halves = registers::tuple_width(u32::from((offsets[0] + a.halves).max(offsets[1] + b.halves)))?;
    let merged = Class { bank, halves, constraints: a.constraints | b.constraints };
    let fits = |class: Class, offset: u8| {
        class.halves == 1 || u32::from(offset).is_multiple_of(2 * registers::alignment(target, Class { bank, ..class }))
    };
    (fits(a, offsets[0]) && fits(b, offsets[1])).then_some((merged, offsets))
}

impl Coalescer<'_> {
    fn virtual_sides(&self, copy: InstId) -> Option<(VReg, VReg)> {
        Some((self.f[copy].result()?, self.f[copy].uses[0].vreg()?))
    }

    /// Shows a list in slot order that has all defs of a register.
    fn with_defs<T>(&self, reg: VReg, look: impl FnOnce(&[InstId]) -> T) -> T {
        let (f, all) = (&*self.f, &self.live.insts[reg.index()]);
        if all.len() < CROWDED {
            return look(all);
        }
        let mut known = self.known_defs.borrow_mut();
        let defs = known.entry(reg).or_insert_with(|| self.live.defs(f, reg).collect());
        defs.retain(|id| !f.is_removed(*id));
        look(defs)
    }

    fn reaching_def(&self, reg: VReg, lanes: Lanes, user: InstId) -> Option<InstId> {
        self.with_defs(reg, |defs| self.live.reaching_def_among(self.f, defs, reg, lanes, user))
    }

    fn only_def(&self, reg: VReg) -> Option<InstId> {
        self.with_defs(reg, |list| {
            let mut defs = list.iter().copied().filter(|&id| self.f[id].writes_reg(reg));
            defs.next().filter(|_| defs.next().is_none())
        })
    }

    fn is_local(&mut self, copy: InstId) -> bool {
        self.virtual_sides(copy).filter(|_| !self.f[copy].uses[0].is_undef()).is_some_and(|(to, from)| {
            [from, to].into_iter().any(|reg| {
                self.live.interval(self.f, reg);
                self.live.is_local(reg)
            })
        })
    }

    /// Whether merging this copy, whose result is copied nowhere else, could block a copy that leads further.
    fn is_in_the_way(&mut self, copy: InstId) -> bool {
        let (f, live) = (&*self.f, &*self.live);
        let is_leaf = |reg: VReg, copy| live.insts[reg.index()].iter().all(|&id| id == copy || !f[id].is_copy());
        let Some((to, from)) = self.virtual_sides(copy).filter(|&(to, _)| is_leaf(to, copy)) else { return false };
        let nearby = live.insts_within(from, live.slots.range(f.block_of(copy))).iter().take(CROWDED);
        let rivals: SmallVec<[VReg; 4]> = nearby
            .filter(|&&id| id != copy && f[id].is_copy())
            .filter_map(|&id| {
                let (result, source) = self.virtual_sides(id)?;
                Some(if result == from { source } else { result }).filter(|&rival| !is_leaf(rival, id))
            })
            .collect();
        rivals.into_iter().any(|rival| {
            self.live.interval(self.f, to);
            self.live.interval(self.f, rival);
            self.live[to].overlaps(&self.live[rival])
        })
    }

    /// Tries to be rid of a copy. False means that a later try may succeed.
    fn settle(&mut self, copy: InstId) -> bool {
        if self.f.is_removed(copy) || !self.f[copy].is_copy() {
            return true;
        }
        let (result, source) = (self.f[copy].defs[0], self.f[copy].uses[0]);
        let (to, from) = match (result.vreg(), source.vreg()) {
            (Some(to), Some(from)) => (to, from),
            (Some(reg), None) => return source.phys().is_none_or(|phys| self.settle_physical(copy, reg, phys)),
            (None, Some(reg)) => return result.phys().is_none_or(|phys| self.settle_physical(copy, reg, phys)),
            (None, None) => return true,
        };
        let sides = [(self.f[to].class, result.sub()), (self.f[from].class, source.sub())];
        let Some((class, offsets)) = merged_class(&self.f.target, sides).filter(|(_, [a, b])| to != from || a == b)
        else {
            return true;
        };
        if self.drop_if_dead(copy) {
            return true;
        }
        let slot = self.live.slots.of(copy);
        let lanes = source.sub().lanes(self.f[from].class);
        if to == from {
            self.erase(copy);
        } else if source.is_undef() || self.live.interval(self.f, from).lanes_at(slot) & lanes == 0 {
            self.f.replace(copy, inst!(Opcode::ImplicitDef, [result]));
            self.live.forget(from, copy);
            self.live.invalidate(from);
        } else {
            let (to, from) = (Side { reg: to, offset: offsets[0] }, Side { reg: from, offset: offsets[1] });
            return self.join(to, from, class) || self.rematerialise(copy);
        }
        true
    }

    fn erase(&mut self, id: InstId) {
        self.f.remove(id);
        for reg in self.f[id].operands().filter_map(Operand::vreg) {
            self.live.forget(reg, id);
            self.live.invalidate(reg);
        }
    }

    /// Removes an instruction whose results are all unread, and then those that fed only it.
    fn drop_if_dead(&mut self, first: InstId) -> bool {
        let mut work: SmallVec<[InstId; 4]> = SmallVec::from_slice(&[first]);
        while let Some(id) = work.pop() {
            let (f, after) = (&*self.f, self.live.slots.of(id) + DEAD);
            let is_plain = !f.is_removed(id) && f[id].writes() == Special::empty() && f[id].is_removable();
            let mut is_dead = |def: &Operand| {
                def.vreg()
                    .is_some_and(|reg| self.live.interval(f, reg).lanes_at(after) & def.sub().lanes(f[reg].class) == 0)
            };
            if is_plain && f[id].all_defs().all(&mut is_dead) {
                for reg in f[id].all_uses().filter_map(Operand::vreg) {
                    work.extend(self.reaching_def(reg, Lanes::MAX, id));
                }
                self.erase(id);
            }
        }
        self.f.is_removed(first)
    }

    /// In how many pieces llc keeps a register's life: one for each value and each run of blocks. The register with more
    /// pieces gives the merged one its number, which later breaks ties.
    fn stretches(&mut self, reg: VReg) -> usize {
        self.live.interval(self.f, reg);
        let (f, live) = (&*self.f, &*self.live);
        let segments = &live[reg].segments;
        if segments.len() == 1 && self.value_counts[reg.index()] == 1 || segments.len() > CROWDED {
            return segments.len();
        }
        let is_written = |slot| live.insts_within(reg, slot..slot + 2).iter().any(|&id| f[id].writes_reg(reg));
        let is_new = |index: usize| {
            index == 0 || segments[index - 1].end != segments[index].start || is_written(segments[index].start)
        };
        let entered =
            segments.iter().flat_map(|segment| live.slots.blocks_in(segment.start + 1..segment.end)).take(CROWDED);
        let joins =
            entered.filter(|&block| self.value_counts[reg.index()] > 1 && f[block].predecessors.len() > 1).count();
        (0..segments.len()).filter(|&index| is_new(index)).count() + joins
    }

    fn join(&mut self, mut kept: Side, mut gone: Side, class: Class) -> bool {
        for reg in [kept.reg, gone.reg].into_iter().filter(|reg| self.value_counts[reg.index()] as usize >= CROWDED) {
            if self.attempts[reg.index()] == CROWDED_ATTEMPTS {
                return false;
            }
            self.attempts[reg.index()] += 1;
        }
        let sizes = [kept, gone].map(|side| self.stretches(side.reg));
        let is_whole = |side: Side| self.f[side.reg].class.halves == class.halves;
        if is_whole(gone) && (!is_whole(kept) || sizes[1] > sizes[0]) {
            std::mem::swap(&mut kept, &mut gone);
        }
        let Some(merge) = self.plan(kept, gone) else { return false };

        let mut theirs = self.live.invalidate(gone.reg).unwrap_or_default();
        theirs.shift_lanes(gone.offset);
        let ours = self.live.interval(self.f, kept.reg);
        ours.shift_lanes(kept.offset);
        ours.unite(&theirs);
        if self.f[kept.reg].class.halves != class.halves {
            self.live.insts[kept.reg.index()].clone().into_iter().for_each(|id| self.rename(id, kept, kept.reg, class));
        }
        for id in std::mem::take(&mut self.live.insts[gone.reg.index()]) {
            self.rename(id, gone, kept.reg, class);
            self.live.note(kept.reg, id);
            if let Some(defs) = self.known_defs.get_mut().get_mut(&kept.reg).filter(|_| self.f[id].writes_reg(kept.reg))
                && let Err(place) = defs.binary_search_by_key(&self.live.slots.of(id), |&def| self.live.slots.of(def))
            {
                defs.insert(place, id);
            }
        }
        self.f[kept.reg].class = class;
        for &id in &merge.erased {
            self.f.remove(id);
            for reg in self.f[id].operands().filter_map(Operand::vreg) {
                self.live.forget(reg, id);
                if reg != kept.reg {
                    self.live.invalidate(reg);
                }
            }
        }
        let count = self.value_counts[kept.reg.index()] + self.value_counts[gone.reg.index()];
        self.value_counts[kept.reg.index()] = count.saturating_sub(merge.erased.len() as u32);
        for &id in merge.defs.iter().filter(|id| !merge.erased.contains(id)) {
            self.live.refresh_undef(self.f, kept.reg, id);
        }
        if merge.shrinks {
            self.live.invalidate(kept.reg);
        }
        true
    }

    fn rename(&mut self, id: InstId, side: Side, to: VReg, class: Class) {
        let halves = self.f[side.reg].class.halves;
        let part = if halves == class.halves { Sub::WHOLE } else { Sub { first: side.offset, count: halves } };
        let inst = &mut self.f[id];
        let defs = inst.defs.len();
        for (index, operand) in inst.operands_mut().enumerate().filter(|(_, operand)| operand.vreg() == Some(side.reg))
        {
            if !part.is_whole() && operand.sub().is_whole() && (index < defs || operand.has(OperandFlags::DEF)) {
                operand.flags |= OperandFlags::UNDEF;
            }
            operand.substitute(to.into(), part);
        }
    }
}
