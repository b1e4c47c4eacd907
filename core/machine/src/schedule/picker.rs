//! Orders one region before allocation, from both ends at once.

mod tracking;

use std::cmp::Ordering;

use smallvec::SmallVec;
use wavelens_mir::{Function, InstId, Lanes, Place, VReg};

use super::Region;
use super::graph::{Graph, Kind, NodeId};
use super::pressure::{Pressure, virtual_defs, virtual_reads};
use super::zone::Zone;
use crate::live::{Liveness, Slot};

const TOP: usize = 0;
const BOTTOM: usize = 1;
/// VGPRs count towards an excess from this far below the limit.
const VGPR_HEADROOM: i32 = 16;

/// The pressures from which registers spill, and from which occupancy drops.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub excess: Pressure,
    pub critical: Pressure,
}

/// A register that the region names. As in llc, it weighs in full while any lane is live.
struct Tracked {
    weight: Pressure,
    live: [Lanes; 2],
    /// The lanes read by each node, and those that the region leaves alive.
    readers: SmallVec<[(NodeId, Lanes); 4]>,
    writers: SmallVec<[(NodeId, Lanes); 2]>,
    live_out: Lanes,
}

/// No excess is best, then that of VGPRs, then that of SGPRs, and the least of each.
const NO_EXCESS: u64 = 3 << 28;

fn vgprs_over(count: i32) -> u64 {
    (2 << 28) - 1 - count as u64
}

fn sgprs_over(count: i32) -> u64 {
    (1 << 28) - 1 - count as u64
}

#[derive(Clone, Copy)]
struct Candidate {
    node: NodeId,
    side: usize,
    bias: i32,
    /// Greater is better. It orders by the bias, then by the excess, then by the critical pressure.
    merit: u64,
}

pub struct Picker<'a> {
    f: &'a mut Function,
    graph: &'a Graph,
    thresholds: Thresholds,
    zones: [Zone; 2],
    placed: Vec<Option<usize>>,
    /// Whether each node is a copy, and for a copy or a move whether its source and its result are physical.
    transfers: Vec<(bool, [bool; 2])>,
    critical_path: u32,
    issue_total: u32,
    /// In a loop whose rounds cannot overlap enough, latency comes first.
    is_latency_bound: bool,
    tracked: Vec<Tracked>,
    /// For each node, its registers with the lanes that it writes and reads.
    touches: Vec<SmallVec<[(u32, Lanes, Lanes); 4]>>,
    pressure: [Pressure; 2],
    /// For each node and side, how placing it there changes the pressure, once that has been asked.
    changes: Vec<[Option<Pressure>; 2]>,
    /// Whether any order could come near a threshold.
    tracks_pressure: bool,
    /// The most that one node can add to the pressure.
    greatest_step: Pressure,
    /// Each side's best node, while nothing has changed there, and whether latency had a say.
    best: [Option<(Candidate, bool)>; 2],
    pub met_high_pressure: bool,
    /// The pressure if all registers that the region names were live at once.
    pub all_named: Pressure,
}

impl<'a> Picker<'a> {
    /// `bounds` are the slots of the points before and after the region. `indices` is room to work in.
    pub fn new(
        f: &'a mut Function,
        live: &Liveness,
        graph: &'a Graph,
        bounds: [Slot; 2],
        thresholds: Thresholds,
        indices: &mut Vec<u32>,
    ) -> Self {
        let lengths = graph.path_lengths();
        let transfer = |inst: &wavelens_mir::Inst| match inst.is_copy() || inst.is_move() {
            true => (inst.is_copy(), [inst.uses[0], inst.defs[0]].map(|operand| operand.phys().is_some())),
            false => (false, [false; 2]),
        };
        let mut picker = Picker {
            transfers: graph.nodes.iter().map(|node| transfer(&f[node.inst])).collect(),
            zones: [Zone::new(graph, &lengths, true), Zone::new(graph, &lengths, false)],
            placed: vec![None; graph.nodes.len()],
            critical_path: lengths[0].iter().copied().max().unwrap_or(0),
            issue_total: graph.nodes.iter().map(|node| node.cost.issue).sum(),
            is_latency_bound: false,
            tracked: Vec::new(),
            touches: Vec::new(),
            changes: Vec::new(),
            pressure: Default::default(),
            tracks_pressure: true,
            greatest_step: Pressure::default(),
            best: [None; 2],
            met_high_pressure: false,
            all_named: Pressure::default(),
            f,
            graph,
            thresholds,
        };
        let regs = picker.track_registers(live, bounds, indices);
        let cyclic = picker.cyclic_path(live, &regs, bounds);
        if cyclic > 0 && cyclic < picker.critical_path {
            picker.is_latency_bound =
                (picker.critical_path * picker.issue_total).div_ceil(cyclic.max(picker.issue_total)) > 1;
        }
        picker
    }

    /// The longest path from a value's use in one round of a one-block loop to its use in the next.
    fn cyclic_path(&self, live: &Liveness, regs: &[VReg], bounds: [Slot; 2]) -> u32 {
        let block = self.f.block_of(self.graph.nodes[0].inst);
        if !self.f.has_edge(block, block) {
            return 0;
        }
        let (range, lengths) = (live.slots.range(block), &self.zones[TOP].nodes);
        let mut longest = 0;
        for (tracked, &reg) in self.tracked.iter().zip(regs).filter(|(tracked, _)| tracked.live_out != 0) {
            let (Some(&(first, _)), Some(&(last, _))) = (tracked.writers.first(), tracked.writers.last()) else {
                continue;
            };
            let is_written = |range| live.insts_within(reg, range).iter().any(|&id| self.f[id].writes_reg(reg));
            if live[reg].lanes_at(range.start) == 0
                || is_written(range.start..bounds[TOP])
                || is_written(bounds[BOTTOM]..range.end)
            {
                continue;
            }
            let (latency, def) = (self.graph.nodes[last].cost.latency, lengths[last]);
            for user in tracked.readers.iter().filter(|(node, _)| *node <= first).map(|&(node, _)| lengths[node]) {
                let by_depth = (def.behind + latency).saturating_sub(user.behind);
                longest = longest.max(by_depth.min((user.ahead + latency).saturating_sub(def.ahead)));
            }
        }
        longest
    }

    /// Copies and moves stay near the physical registers that they read or write.
    fn bias(&self, node: NodeId, side: usize) -> i32 {
        let (is_copy, is_physical) = self.transfers[node];
        if is_copy {
            match () {
                () if is_physical[side] => 1,
                () if is_physical[1 - side] && self.zones[1 - side].nodes[node].blockers == 0 => -1,
                () => is_physical[1 - side].into(),
            }
        } else if is_physical[BOTTOM] {
            if side == TOP { -1 } else { 1 }
        } else {
            0
        }
    }

    /// Whether one node could take this side to a threshold.
    fn is_tight(&self, side: usize) -> bool {
        let room = self.thresholds.critical - self.pressure[side] - self.greatest_step;
        self.tracks_pressure && room.sgprs.min(room.vgprs) <= 0
    }

    #[inline(always)]
    fn candidate(&mut self, node: NodeId, side: usize, is_tight: bool) -> Candidate {
        let bias = self.bias(node, side);
        let [excess, critical] = if is_tight { self.excesses(node, side) } else { [NO_EXCESS; 2] };
        Candidate { node, side, bias, merit: ((bias + 1) as u64) << 60 | excess << 30 | critical }
    }

    #[inline(always)]
    fn excesses(&mut self, node: NodeId, side: usize) -> [u64; 2] {
        let (now, then) = (self.pressure[side], self.pressure_beyond(node, side));
        let Thresholds { excess: limit, critical } = self.thresholds;
        let excess = match now.vgprs + VGPR_HEADROOM >= limit.vgprs {
            true if then.vgprs >= limit.vgprs => vgprs_over(then.vgprs - limit.vgprs),
            false if now.sgprs.min(then.sgprs) >= limit.sgprs => sgprs_over(then.sgprs - limit.sgprs),
            _ => NO_EXCESS,
        };
        let critical = match then - critical {
            over if over.sgprs.max(over.vgprs) < 0 => NO_EXCESS,
            over if over.sgprs > over.vgprs => sgprs_over(over.sgprs),
            over => vgprs_over(over.vgprs),
        };
        self.met_high_pressure |= [excess, critical] != [NO_EXCESS; 2];
        [excess, critical]
    }

    fn cares_about_latency(&self, side: usize) -> bool {
        let zone = &self.zones[side];
        // No path is longer than the critical one, which spares most of a long region the look at each ready node.
        if self.issue_total - zone.issued > self.critical_path + 1 {
            return false;
        }
        let latency = zone.remaining_latency();
        let is_issue_bound = self.issue_total - zone.issued > latency + 1;
        !is_issue_bound && zone.cycle != 0 && latency + zone.cycle > self.critical_path
    }

    fn best_of(&mut self, side: usize) -> Candidate {
        let by_latency = !self.is_latency_bound && self.cares_about_latency(side);
        if let Some((best, _)) =
            self.best[side].filter(|&(best, old)| old == by_latency && self.placed[best.node].is_none())
        {
            return best;
        }
        let is_tight = self.is_tight(side);
        let mut best = self.candidate(self.zones[side].ready[0], side, is_tight);
        for index in 1..self.zones[side].ready.len() {
            let other = self.candidate(self.zones[side].ready[index], side, is_tight);
            let (zone, a, b) = (&self.zones[side], other.node, best.node);
            let latency = |applies| if applies { zone.by_latency(a, b) } else { Ordering::Equal };
            let ranking = best
                .merit
                .cmp(&other.merit)
                .then_with(|| latency(self.is_latency_bound))
                .then_with(|| zone.stall(a).cmp(&zone.stall(b)))
                .then_with(|| zone.continues_cluster(self.graph, b).cmp(&zone.continues_cluster(self.graph, a)))
                .then_with(|| zone.nodes[a].wishes.cmp(&zone.nodes[b].wishes))
                .then_with(|| latency(by_latency))
                .then(if side == TOP { a.cmp(&b) } else { b.cmp(&a) });
            if ranking.is_lt() {
                best = other;
            }
        }
        self.best[side] = Some((best, by_latency));
        best
    }

    fn pick(&mut self) -> (NodeId, usize) {
        for side in [BOTTOM, TOP] {
            self.zones[side].review();
            if let [only] = self.zones[side].ready[..] {
                return (only, side);
            }
        }
        let (bottom, top) = (self.best_of(BOTTOM), self.best_of(TOP));
        let merit = |one: Candidate| (one.bias, self.zones[one.side].continues_cluster(self.graph, one.node));
        let best = if merit(top) > merit(bottom) { top } else { bottom };
        (best.node, best.side)
    }

    fn release(&mut self, node: NodeId, side: usize) {
        let placed = &self.placed;
        self.zones[side].release(self.graph, node, &mut |zone, freed| {
            if placed[freed].is_none() {
                zone.offer(freed);
            }
        });
    }

    /// Moves the instructions as llc does, since each move leaves a gap that lengthens live ranges.
    pub fn run(&mut self, region: &mut Region) {
        let (graph, count) = (self.graph, self.graph.exit());
        for (side, node) in (0..count).map(|node| (TOP, node)).chain((0..count).rev().map(|node| (BOTTOM, node))) {
            if self.zones[side].nodes[node].blockers == 0 {
                self.zones[side].offer(node);
            }
        }
        self.release(count, BOTTOM);
        let before = self.f.previous(region.insts[0]);
        let mut edges = [before, region.end];
        for _ in 0..count {
            let (node, side) = self.pick();
            self.zones.iter_mut().for_each(|zone| zone.withdraw(node));
            let id = graph.nodes[node].inst;
            self.put(id, side, edges[side], region);
            edges[side] = Some(id);
            self.pull_copies(node, side);
            if self.tracks_pressure {
                self.update_pressure(node, side);
            }
            (self.placed[node], self.best[side]) = (Some(side), None);
            self.zones[side].issue(graph, node);
            self.release(node, side);
        }
        let first = before.map_or(self.f.first(region.block), |before| self.f.next(before));
        region.insts.clear();
        region.insts.extend(std::iter::successors(first, |&id| self.f.next(id)).take(count));
    }

    fn put(&mut self, id: InstId, side: usize, edge: Option<InstId>, region: &Region) {
        if side == TOP && self.f.previous(id) != edge {
            self.f.move_to(id, edge.map_or(Place::Start(region.block), Place::After));
        } else if side == BOTTOM && self.f.next(id) != edge {
            self.f.move_to(id, edge.map_or(Place::End(region.block), Place::Before));
        }
    }

    /// Brings next to a node the placed copies that pass it, or take from it, a physical register.
    fn pull_copies(&mut self, node: NodeId, side: usize) {
        let (nodes, id) = (&self.graph.nodes, self.graph.nodes[node].inst);
        let edges = if side == TOP { &nodes[node].before } else { &nodes[node].after };
        for edge in edges.iter().filter(|edge| edge.kind == Kind::PhysicalData && edge.node() != self.graph.exit()) {
            let other = &nodes[edge.node()];
            let is_alone = if side == TOP { other.after.len() } else { other.before.len() } == 1;
            if is_alone && (self.f[other.inst].is_copy() || self.f[other.inst].is_move()) {
                self.f.move_to(other.inst, if side == TOP { Place::Before(id) } else { Place::After(id) });
            }
        }
    }
}
