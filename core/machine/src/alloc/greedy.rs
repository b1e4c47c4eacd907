//! Gives registers out in order of priority, evicting cheaper intervals where none is free.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavelens_mir::{Bank, Class, Function, Phys, Reg, RegSet, VReg};

use super::demand::{self, Demand, Frequencies, copy_sides};
use super::matrix::Matrix;
use crate::live::Liveness;
use crate::registers;

/// A register with this many intervals in the way is not worth clearing.
const MOST_EVICTIONS: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    Fresh,
    /// Found no room, and waits until all others have had their turn.
    Deferred,
}

#[derive(Clone, Default)]
struct State {
    demand: Demand,
    stage: Stage,
    /// An interval may evict only those with a lower number, which rules out cycles.
    generation: u32,
    /// How many registers had been vacated when it was last found to have nowhere to go.
    stuck_since: Option<u32>,
}

/// Hints broken, then the greatest weight.
type EvictionCost = (u32, f32);

pub struct Allocator<'a> {
    pub f: &'a Function,
    pub live: &'a Liveness,
    pub matrix: Matrix,
    pub homes: Vec<Option<Phys>>,
    pub allocatable: RegSet,
    pub callee_saved: RegSet,
    /// Those that found no register.
    pub homeless: Vec<VReg>,
    frequencies: &'a Frequencies,
    states: Vec<State>,
    orders: FxHashMap<Class, Rc<[Phys]>>,
    queue: BinaryHeap<(u32, Reverse<VReg>)>,
    generations: u32,
    broken_hints: Vec<VReg>,
    vacated: Vec<Phys>,
}

impl<'a> Allocator<'a> {
    /// `pinned` registers cannot be spilled.
    pub fn run(
        f: &'a Function,
        live: &'a Liveness,
        frequencies: &'a Frequencies,
        regs: &[VReg],
        pinned: &FxHashSet<VReg>,
    ) -> Self {
        let mut allocator = Allocator {
            matrix: Matrix::new(f, live, f[regs[0]].class.is_scalar()),
            homes: vec![None; f.vreg_count()],
            allocatable: registers::allocatable(f),
            callee_saved: registers::callee_saved(&f.target, f.info.convention),
            homeless: Vec::new(),
            states: std::iter::repeat_with(State::default).take(f.vreg_count()).collect(),
            orders: FxHashMap::default(),
            queue: BinaryHeap::with_capacity(regs.len()),
            generations: 0,
            broken_hints: Vec::new(),
            vacated: Vec::new(),
            f,
            live,
            frequencies,
        };
        for &reg in regs {
            let demand = Demand::of(f, live, frequencies, &allocator.allocatable, reg);
            allocator.states[reg.index()].demand =
                if pinned.contains(&reg) { Demand { weight: f32::INFINITY, ..demand } } else { demand };
            allocator.enqueue(reg);
        }
        while let Some((_, Reverse(reg))) = allocator.queue.pop() {
            match allocator.choose(reg) {
                Some(home) => allocator.assign(reg, home),
                None if std::mem::replace(&mut allocator.states[reg.index()].stage, Stage::Deferred)
                    == Stage::Fresh =>
                {
                    allocator.enqueue(reg)
                }
                None => allocator.homeless.push(reg),
            }
        }
        std::mem::take(&mut allocator.broken_hints).into_iter().for_each(|reg| allocator.spread_colour(reg));
        allocator
    }

    pub fn is_spillable(&self, reg: VReg) -> bool {
        self.states[reg.index()].demand.weight.is_finite()
    }

    /// The registers of a class in the order in which they are tried: those that a callee must save come last.
    fn order(&mut self, class: Class) -> Rc<[Phys]> {
        let (f, allocatable, saved) = (self.f, &self.allocatable, &self.callee_saved);
        let list = || {
            let banks = [
                (Bank::Sgpr, Phys::sgpr(0), 108),
                (Bank::Vgpr, Phys::vgpr(0), 256),
                (Bank::Agpr, Phys::agprs(0, 1), 256),
            ];
            let step = if class.halves == 1 { 1 } else { 2 * registers::alignment(&f.target, class) as usize };
            let mut regs = Vec::with_capacity(512 / step);
            for (_, first, count) in
                banks.into_iter().filter(|&(bank, ..)| class.common_bank(Class { bank, ..class }).is_some())
            {
                let units = (first.unit..=first.unit + 2 * count - u16::from(class.halves)).step_by(step);
                regs.extend(
                    units.map(|unit| Phys { unit, halves: class.halves }).filter(|&reg| allocatable.contains(reg)),
                );
            }
            if !class.constraints.is_empty() || class.is_scalar() {
                regs.retain(|&reg| registers::class_contains(&f.target, class, reg));
            }
            if !saved.is_empty() {
                let (kept, free): (Vec<Phys>, Vec<Phys>) = regs.iter().partition(|&&reg| saved.overlaps(reg));
                regs = [free, kept].concat();
            }
            regs.into()
        };
        self.orders.entry(class).or_insert_with(list).clone()
    }

    fn resolve(&self, reg: VReg, hint: Reg) -> Option<Phys> {
        let home = hint.phys().or_else(|| self.homes[hint.vreg()?.index()])?;
        match (self.f[reg].class.halves, home.halves) {
            (1, 2) => Some(Phys { halves: 1, ..home }),
            (2, 1) if home.unit % 2 == 0 => Some(home.widened()),
            _ => Some(home),
        }
    }

    fn preference(&self, reg: VReg) -> Option<Phys> {
        self.resolve(reg, *self.states[reg.index()].demand.hints.first()?)
    }

    fn enqueue(&mut self, reg: VReg) {
        let (interval, class) = (&self.live[reg], self.f[reg].class);
        let size = demand::size(interval);
        let priority = if self.states[reg.index()].stage == Stage::Deferred {
            size
        } else {
            let is_long = size / 16 > 2 * self.order(class).len() as u32 || class.dwords() >= 16;
            let is_global = is_long || interval.is_empty() || !self.live.is_local(reg);
            let position = if is_global { size } else { self.live.slots.end / 4 - interval.start() / 4 };
            let width =
                if class.halves == 1 { 2 } else { (class.dwords() - 1).min(14) + u32::from(class.dwords() > 16) };
            let rank = width + if class.bank == Bank::AnyVector { 0 } else { 16 };
            let is_hinted = self.preference(reg).is_some();
            1 << 31 | u32::from(is_hinted) << 30 | u32::from(is_global) << 29 | rank << 24 | position.min((1 << 24) - 1)
        };
        self.queue.push((priority, Reverse(reg)));
    }

    pub fn assign(&mut self, reg: VReg, home: Phys) {
        self.matrix.assign(reg, &self.live[reg], home);
        self.homes[reg.index()] = Some(home);
    }

    pub fn unassign(&mut self, reg: VReg) {
        if let Some(home) = self.homes[reg.index()].take() {
            self.matrix.unassign(&self.live[reg], home);
            self.vacated.push(home.widened());
        }
    }

    pub fn is_free(&self, reg: VReg, home: Phys) -> bool {
        self.matrix.is_vacant(&self.live[reg], home)
            && !self.matrix.is_named_during(self.f, self.live, reg, home)
            && !self.matrix.clobbered_during(self.f, &self.live[reg]).overlaps(home)
    }

    fn choose(&mut self, reg: VReg) -> Option<Phys> {
        let (f, interval, class) = (self.f, &self.live[reg], self.f[reg].class);
        let (order, clobbered) = (self.order(class), self.matrix.clobbered_during(f, interval));
        let hints = self.states[reg.index()].demand.hints.iter().filter_map(|&hint| self.resolve(reg, hint));
        let hints: SmallVec<[Phys; 4]> = hints
            .filter(|&hint| registers::class_contains(&f.target, class, hint) && self.allocatable.contains(hint))
            .collect();
        let is_open = |this: &Self, home: Phys| {
            !clobbered.overlaps(home) && !this.matrix.is_named_during(f, this.live, reg, home)
        };
        // A low half may yet come to share the dword that it is copied from or to.
        let wants_low = class.halves == 1 && hints.is_empty() && demand::other_width(f, reg).is_some();
        let lows =
            || order.iter().take(if wants_low { usize::MAX } else { 0 }).filter(|half| half.unit.is_multiple_of(2));
        let candidates = || hints.iter().chain(lows()).chain(order.iter()).copied();

        let free = {
            let is_taken = self.matrix.is_plainly_taken(interval);
            candidates().find(|&home| !is_taken(home) && self.matrix.is_vacant(interval, home) && is_open(self, home))
        };
        if let Some(home) = free {
            let first = self.states[reg.index()].demand.hints.first().and_then(|hint| hint.phys());
            if let Some(wanted) = first.filter(|wanted| hints.contains(wanted) && !hints.contains(&home)) {
                if is_open(self, wanted) && self.eviction_cost(reg, wanted, true, (1, 0.0)).is_some() {
                    self.evict(reg, wanted);
                    return Some(wanted);
                }
                self.broken_hints.push(reg);
            }
            return Some(home);
        }
        if self.states[reg.index()].stage == Stage::Deferred && self.is_spillable(reg) {
            return None;
        }
        let mut best = (None, (u32::MAX, 0.0));
        for (index, home) in candidates().enumerate() {
            if let Some(cost) = is_open(self, home).then(|| self.eviction_cost(reg, home, false, best.1)).flatten() {
                best = (Some(home), cost);
                if index < hints.len() {
                    break;
                }
            }
        }
        let home = best.0?;
        self.evict(reg, home);
        if self.preference(reg).is_some_and(|wanted| wanted != home) {
            self.broken_hints.push(reg);
        }
        Some(home)
    }

    /// What clearing `home` costs, if that is allowed and less than `limit`.
    fn eviction_cost(&mut self, reg: VReg, home: Phys, is_hint: bool, limit: EvictionCost) -> Option<EvictionCost> {
        let (live, weight) = (self.live, self.states[reg.index()].demand.weight);
        let generation =
            Some(self.states[reg.index()].generation).filter(|&own| own != 0).unwrap_or(self.generations + 1);
        let mut cost: EvictionCost = (0, 0.0);
        // A quick no for most registers: with a finite weight nothing is urgent.
        let refuses = |other: VReg| {
            let State { generation: theirs, demand, .. } = &self.states[other.index()];
            weight.is_finite()
                && (*theirs >= generation || !is_hint && weight <= demand.weight || (0, demand.weight) >= limit)
        };
        for other in self.matrix.occupants(&live[reg], home, MOST_EVICTIONS, refuses)? {
            let (their_generation, their_weight) =
                (self.states[other.index()].generation, self.states[other.index()].demand.weight);
            let is_narrower = self.f[other].class.halves < self.f[reg].class.halves;
            let is_urgent = weight.is_infinite() && (their_weight.is_finite() || is_narrower);
            if their_generation >= generation && !is_urgent {
                return None;
            }
            let breaks_hint = self.preference(other) == self.homes[other.index()];
            cost = (
                cost.0 + u32::from(breaks_hint) + 10 * u32::from(their_generation > generation),
                cost.1.max(their_weight),
            );
            let is_justified = (is_hint && !breaks_hint) || weight > their_weight;
            if cost >= limit || !(is_urgent || is_justified) {
                return None;
            }
            // Between two local intervals an eviction pays only if the loser has somewhere to go.
            if !is_urgent && limit.0 != u32::MAX && live.is_local(reg) && live.is_local(other) && !self.can_move(other)
            {
                return None;
            }
        }
        Some(cost)
    }

    /// Whether another register is vacant for it. If none was, only those that have been left since can be.
    fn can_move(&mut self, reg: VReg) -> bool {
        const MOST_NEWS: usize = 8;
        let (f, class) = (self.f, self.f[reg].class);
        let since = self.states[reg.index()].stuck_since.map(|since| since as usize);
        let can_move = match since.filter(|since| self.vacated.len() - since <= MOST_NEWS) {
            Some(since) => self.vacated[since..].iter().any(|left| {
                let units = (left.unit + 1).saturating_sub(class.halves.into())..left.unit + u16::from(left.halves);
                let mut around = units
                    .filter(|unit| class.halves == 1 || unit % 2 == 0)
                    .map(|unit| Phys { unit, halves: class.halves });
                around.any(|to| {
                    registers::class_contains(&f.target, class, to)
                        && to.units().end <= Phys::UNITS
                        && self.allocatable.contains(to)
                        && self.matrix.is_vacant(&self.live[reg], to)
                })
            }),
            None => self.order(class).iter().any(|&to| self.matrix.is_vacant(&self.live[reg], to)),
        };
        self.states[reg.index()].stuck_since = (!can_move).then_some(self.vacated.len() as u32);
        can_move
    }

    fn evict(&mut self, reg: VReg, home: Phys) {
        if self.states[reg.index()].generation == 0 {
            self.generations += 1;
            self.states[reg.index()].generation = self.generations;
        }
        let evicted = self.matrix.occupants(&self.live[reg], home, MOST_EVICTIONS, |_| false).unwrap_or_default();
        evicted.iter().for_each(|&other| self.unassign(other));
        for other in evicted {
            self.states[other.index()].generation = self.states[reg.index()].generation;
            self.enqueue(other);
        }
    }

    /// Moves the registers that are copied to or from this one into its register, where that saves copies.
    fn spread_colour(&mut self, start: VReg) {
        let (f, live) = (self.f, self.live);
        let Some(colour) = self.homes[start.index()] else { return };
        let (mut work, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        while let Some(reg) = work.pop() {
            let Some(home) = self.homes[reg.index()] else { continue };
            if home != colour
                && !(registers::class_contains(&f.target, f[reg].class, colour) && self.is_free(reg, colour))
            {
                continue;
            }
            let partner = |&id: &wavelens_mir::InstId| {
                let (ours, theirs) = copy_sides(&f[id], reg)
                    .filter(|(ours, theirs)| ours.sub() == theirs.sub() && ours.reg() != theirs.reg())?;
                Some((theirs.reg().filter(|_| ours.sub().is_whole())?, self.frequencies.of(f.block_of(id))))
            };
            let partners: SmallVec<[(Reg, f32); 4]> = live.insts[reg.index()].iter().filter_map(partner).collect();
            let copies = |at: Phys| -> f32 {
                partners
                    .iter()
                    .filter(|(other, _)| self.resolve(reg, *other) != Some(at))
                    .map(|(_, frequency)| frequency)
                    .sum()
            };
            if home != colour {
                if copies(home) < copies(colour) {
                    continue;
                }
                self.unassign(reg);
                self.assign(reg, colour);
            }
            work.extend(partners.iter().filter_map(|(other, _)| other.vreg()).filter(|&other| seen.insert(other)));
        }
    }
}
