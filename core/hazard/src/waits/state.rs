//! What is in flight at one point: for each counter a queue, and for each register the operation that it waits for.

use wavelens_isa::{Counter, Target, Wait};

use crate::node::Id;
use crate::sort::sort_by_rank;
use crate::{Order, Rule};

/// Operations of one kind finish in order, but for scalar loads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Vmem,
    ScratchStore,
    /// `global_inv`, which stays in order with loads.
    Invalidate,
    Lds,
    Gds,
    Smem,
    Message,
    BarrierScc,
    PixelExport,
    PositionExport,
    ParameterExport,
    GdsSource,
    StoreSource,
    LdsDirect,
}

/// Things other than registers that an operation holds until it finishes. They are numbered after the registers.
pub mod slot {
    use wavelens_isa::Reg;

    /// Held by the youngest operation of each counter.
    pub const LATEST: usize = Reg::UNITS;
    /// A flat access that may go to either memory.
    pub const FLAT: usize = LATEST + 1;
    pub const GDS: usize = LATEST + 2;
    /// The first of [`crate::hidden::BUFFERS`].
    pub const LDS_DMA: usize = LATEST + 8;
    /// An access that other waves may depend on.
    pub const ORDERED: usize = LATEST + 4;
    pub const LDS_READ: usize = LATEST + 5;
    pub const EXEC: usize = LATEST + 6;
    /// A load that may write a register, which `global_inv` does not.
    pub const LOAD: usize = LATEST + 7;
}

/// The ways in which vector loads return, and whether an entry on `expcnt` is a result.
pub mod route {
    pub const PLAIN: u8 = 1;
    pub const SAMPLER: u8 = 2;
    pub const BVH: u8 = 4;
    pub const RESULT: u8 = 8;
}

/// How many waits are remembered as having covered one register.
const MAX_COVERS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Queue {
    /// Goes up by one with each operation.
    clock: u32,
    /// How many may be outstanding.
    depth: u32,
    kinds: u16,
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// A register unit or a [`slot`].
    pub unit: u16,
    pub counter: Counter,
    pub routes: u8,
    stamp: u32,
    pub producer: Id,
    /// When explaining, an entry outlives the wait that ends it, to find out who needed that wait.
    pub cover: Option<Cover>,
}

#[derive(Clone, Copy)]
pub struct Cover {
    pub wait: Id,
    /// The highest count that would have done.
    pub count: u8,
    pub order: Order,
}

impl Entry {
    fn key(&self) -> (u16, Counter, Option<Id>) {
        (self.unit, self.counter, self.cover.map(|cover| cover.wait))
    }
}

#[derive(Clone, Default)]
pub struct State {
    queues: [Queue; 7],
    /// Sorted by key.
    entries: Vec<Entry>,
    /// Why the VCCZ flag may be wrong.
    pub stale_vccz: Option<(Rule, Option<Id>)>,
}

impl State {
    fn queue(&self, counter: Counter) -> &Queue {
        &self.queues[counter as usize]
    }

    pub fn depth(&self, counter: Counter) -> u32 {
        self.queue(counter).depth
    }

    pub fn has(&self, counter: Counter, kind: Kind) -> bool {
        self.queue(counter).kinds >> kind as u16 & 1 != 0
    }

    fn age(&self, entry: &Entry) -> u32 {
        self.queue(entry.counter).clock.wrapping_sub(entry.stamp)
    }

    #[inline]
    pub fn holds_registers(&self) -> bool {
        self.entries.first().is_some_and(|entry| usize::from(entry.unit) < slot::LATEST)
    }

    fn span(&self, units: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let first = self.entries.partition_point(|entry| usize::from(entry.unit) < units.start);
        first..first + self.entries[first..].iter().take_while(|entry| usize::from(entry.unit) < units.end).count()
    }

    pub fn holders(&self, units: std::ops::Range<usize>) -> &[Entry] {
        &self.entries[self.span(units)]
    }

    /// The operation in flight that holds a slot.
    pub fn holder(&self, slot: usize, counter: Counter) -> Option<&Entry> {
        self.holders(slot..slot + 1).iter().find(|entry| entry.counter == counter && entry.cover.is_none())
    }

    /// Counts a new operation.
    pub fn issue(&mut self, counter: Counter, kind: Kind, producer: Id, target: &Target) {
        let queue = &mut self.queues[counter as usize];
        queue.clock = queue.clock.wrapping_add(1);
        queue.depth += 1;
        queue.kinds |= 1 << kind as u16;
        // The hardware does not issue an export while its counter is full.
        let capacity = u32::from(counter.max(target));
        if counter == Counter::Export && queue.depth > capacity {
            self.retire(counter, capacity, None, target);
        }
        self.hold(slot::LATEST..slot::LATEST + 1, counter, 0, producer);
    }

    /// Any number of stores, of any kind, may be in flight.
    pub fn forget_stores(&mut self, target: &Target) {
        let queue = &mut self.queues[Counter::Store as usize];
        queue.depth += u32::from(Counter::Store.max(target));
        if queue.depth > 0 {
            queue.kinds |= 1 << Kind::Vmem as u16 | 1 << Kind::ScratchStore as u16;
            self.hold(slot::ORDERED..slot::ORDERED + 1, Counter::Store, 0, 0);
        }
    }

    /// Has the youngest operation of the counter hold these units.
    pub fn hold(&mut self, units: std::ops::Range<usize>, counter: Counter, routes: u8, producer: Id) {
        let stamp = self.queue(counter).clock;
        let mut at = self.span(units.clone()).start;
        for unit in units {
            let entry = Entry { unit: unit as u16, counter, routes, stamp, producer, cover: None };
            at += self.entries[at..].iter().take_while(|old| old.key() < entry.key()).count();
            match self.entries[at..].iter().take_while(|old| (old.unit, old.counter) == (entry.unit, counter)).count() {
                0 => self.entries.insert(at, entry),
                1 => self.entries[at] = entry,
                count => _ = self.entries.splice(at..at + count, [entry]),
            }
        }
    }

    /// Why the counter's operations may finish in any order, if they may.
    fn disorder(&self, counter: Counter) -> Option<Order> {
        let kinds = self.queue(counter).kinds & !(1 << Kind::Invalidate as u16);
        if self.has(counter, Kind::Smem) {
            Some(Order::Scalar)
        } else {
            (kinds.count_ones() > 1).then_some(Order::Mixed)
        }
    }

    fn has_early_flat(&self, counter: Counter, target: &Target) -> bool {
        target.major() < 10
            && matches!(counter, Counter::Load | Counter::Ds)
            && self.holders(slot::FLAT..slot::FLAT + 1).iter().any(|entry| entry.cover.is_none())
    }

    /// The highest count at which the entry's operation is sure to have finished.
    pub fn count_for(&self, entry: &Entry, target: &Target) -> (u8, Order) {
        let highest = entry.counter.max(target).saturating_sub(1);
        match self.disorder(entry.counter) {
            _ if self.has_early_flat(entry.counter, target) => (0, Order::Flat),
            Some(order) => (0, order),
            None if self.age(entry) > highest.into() => (highest, Order::Saturated),
            None => (self.age(entry) as u8, Order::InOrder),
        }
    }

    /// The wait less the counts that hold already.
    pub fn simplified(&self, wait: Wait) -> Wait {
        let needed = wait.counts().filter(|&(counter, count)| u32::from(count) < self.depth(counter));
        needed.fold(Wait::NONE, |wait, (counter, count)| wait.with(counter, count))
    }

    /// With `cover`, the entries that the wait ends stay, marked with it.
    pub fn apply(&mut self, wait: Wait, cover: Option<Id>, target: &Target) {
        for (counter, count) in wait.counts() {
            if count == 0 || self.disorder(counter).is_none() && !self.has_early_flat(counter, target) {
                self.retire(counter, count.into(), cover, target);
            }
        }
    }

    fn retire(&mut self, counter: Counter, depth: u32, cover: Option<Id>, target: &Target) {
        if depth < self.depth(counter) {
            let clock = self.queue(counter).clock;
            let ends = |entry: &Entry| {
                entry.counter == counter && entry.cover.is_none() && clock.wrapping_sub(entry.stamp) >= depth
            };
            if let Some(wait) = cover {
                let covered = self.entries.iter().map(|entry| {
                    let (count, order) = if ends(entry) { self.count_for(entry, target) } else { return *entry };
                    Entry { cover: Some(Cover { wait, count, order }), ..*entry }
                });
                self.entries = covered.collect();
                sort_by_rank(&mut self.entries, |entry| entry.cover.map_or(0, |cover| cover.wait as u32));
                sort_by_rank(&mut self.entries, |entry| u32::from(entry.unit) << 3 | entry.counter as u32);
                self.entries.dedup_by_key(|entry| entry.key());
            } else {
                self.entries.retain(|entry| !ends(entry));
            }
        }
        let queue = &mut self.queues[counter as usize];
        queue.depth = queue.depth.min(depth);
        if depth == 0 {
            queue.kinds = 0;
        }
    }

    /// Ends the operation that holds a unit, without a wait on its counter.
    pub fn release(&mut self, unit: usize, counter: Counter, kind: Kind, target: &Target) {
        if self.queue(counter).kinds == 1 << kind as u16 {
            self.retire(counter, 0, None, target);
        }
        self.queues[counter as usize].kinds &= !(1 << kind as u16);
        self.entries.retain(|entry| (usize::from(entry.unit), entry.counter) != (unit, counter));
    }

    /// Drops the covered entries that `is_done` picks.
    pub fn drop_covered(&mut self, is_done: &dyn Fn(&Entry) -> bool) {
        self.entries.retain(|entry| entry.cover.is_none() || !is_done(entry));
    }

    /// Takes in what another path leaves in flight, and says whether some wait may have to be stricter for it. Waits
    /// whose covered entries there is no room for go into `lost`.
    pub fn merge(&mut self, other: &State, lost: &mut Vec<Id>) -> bool {
        let mut changed = self.stale_vccz.is_none() && other.stale_vccz.is_some();
        self.stale_vccz = self.stale_vccz.or(other.stale_vccz);
        for (queue, other) in self.queues.iter_mut().zip(&other.queues) {
            changed |= other.kinds & !queue.kinds != 0;
            queue.kinds |= other.kinds;
            queue.depth = queue.depth.max(other.depth);
        }
        let mut at = 0;
        for theirs in &other.entries {
            let theirs = Entry { stamp: self.queue(theirs.counter).clock.wrapping_sub(other.age(theirs)), ..*theirs };
            at += self.entries[at..].iter().take_while(|ours| ours.key() < theirs.key()).count();
            let Some(&ours) = self.entries.get(at).filter(|ours| ours.key() == theirs.key()) else {
                let unit = usize::from(theirs.unit);
                match theirs.cover {
                    Some(cover) if self.holders(unit..unit + 1).len() >= MAX_COVERS => lost.push(cover.wait),
                    _ => (changed, ()) = (true, self.entries.insert(at, theirs)),
                }
                continue;
            };
            let distance = |entry: &Entry| entry.cover.map_or(self.age(entry), |cover| cover.count.into());
            let is_nearer = distance(&theirs) < distance(&ours);
            changed |= is_nearer || theirs.routes & !ours.routes != 0;
            self.entries[at] = Entry { routes: ours.routes | theirs.routes, ..if is_nearer { theirs } else { ours } };
        }
        changed
    }
}
