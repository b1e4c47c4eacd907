//! Scheduling before allocation. Each region is ordered for latency; where that costs occupancy it is tried again
//! without clusters, and at last with the registers that the lower occupancy leaves.

use wavelens_mir::{Function, InstId, OperandFlags, RegSet};

use super::dependences::Builder;
use super::graph::Graph;
use super::picker::{Picker, Thresholds};
use super::pressure::{LanesByReg, Pressure, Profile, peak, virtual_defs};
use super::{Region, clusters, regions};
use crate::live::{Liveness, Slot, mark_dead_results};
use crate::{limits, registers};

/// Kept below each limit, since the picker's count is rough.
const MARGIN: i32 = 3;
const UNCLUSTERED_MARGIN: i32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Initial,
    Unclustered,
    LowOccupancy,
}

struct Job {
    region: Region,
    bounds: [Slot; 2],
    is_high: bool,
    is_excessive: bool,
}

struct Scheduler<'a> {
    f: &'a mut Function,
    live: Liveness,
    profile: Profile,
    builder: Builder,
    graph: Graph,
    allocatable: Pressure,
    indices: Vec<u32>,
}

pub fn run(f: &mut Function) {
    mark_dead_results(f);
    let live = Liveness::complete(f);
    let profile = Profile::new(f, &live);
    let mut jobs: Vec<Job> = Vec::new();
    for region in f.blocks().flat_map(|block| regions(f, block)) {
        let bounds = [live.slots.of(region.insts[0]), live.slots.of(region.insts[region.insts.len() - 1]) + 3];

        jobs.push(Job { region, bounds, is_high: false, is_excessive: false });
    }
    let sgprs = registers::allocatable(f).dwords().filter(|reg| reg.is_plain_sgpr()).count() as i32;
    let allocatable = Pressure { sgprs, vgprs: f.info.limits.max_vgprs as i32, agprs: f.info.limits.max_agprs as i32 };
    let mut scheduler = Scheduler {
        builder: Builder::new(f),
        graph: Graph::default(),
        f,
        live,
        profile,
        allocatable,
        indices: Vec::new(),
    };

    let starting = scheduler.f.info.limits.occupancy;
    jobs.iter_mut().for_each(|job| scheduler.schedule(job, Stage::Initial));
    if jobs.iter().any(|job| job.is_high) {
        let (target, reached) = (scheduler.f.target, scheduler.f.info.limits.occupancy);
        let hoped = (reached + 1).min(starting);
        scheduler.f.info.limits.occupancy = hoped;
        for job in &mut jobs {
            if job.is_excessive
                || (scheduler.f.info.limits.occupancy > reached
                    && scheduler.peak(job, &job.region.insts).occupancy(&target) <= reached)
            {
                scheduler.schedule(job, Stage::Unclustered);
            }
        }
    }
    if scheduler.f.info.limits.occupancy < starting {
        jobs.iter_mut().filter(|job| job.is_high).for_each(|job| scheduler.schedule(job, Stage::LowOccupancy));
    }
}

impl Scheduler<'_> {
    fn thresholds(&self, job: &Job, stage: Stage) -> Thresholds {
        let (target, waves) = (&self.f.target, self.f.info.limits.occupancy);
        let granule = target.vgpr_granule();
        let vgprs = match job.is_excessive {
            true => (target.addressable_vgprs() / waves / granule * granule).max(granule),
            false => target.max_vgprs_for(waves),
        };
        let critical = Pressure {
            sgprs: (limits::max_sgprs_for(target, waves) as i32).min(self.allocatable.sgprs),
            vgprs: (vgprs as i32).min(self.allocatable.vgprs),
            agprs: 0,
        };
        let margin = if stage == Stage::Unclustered { UNCLUSTERED_MARGIN } else { MARGIN };
        let less =
            |limit: Pressure| (limit - Pressure { sgprs: margin, vgprs: margin, agprs: 0 }).max(Pressure::default());
        Thresholds { excess: less(self.allocatable), critical: less(critical) }
    }

    fn schedule(&mut self, job: &mut Job, stage: Stage) {
        let (f, graph) = (&*self.f, &mut self.graph);
        self.builder.build(f, &job.region.insts, job.region.end, &RegSet::EMPTY, graph);
        clusters::requested_barriers(f, graph);
        if stage != Stage::Unclustered {
            clusters::accesses(f, graph, true);
            if f.target.major() >= 11 {
                clusters::accesses(f, graph, false);
            }
            clusters::conditions(f, graph);
            clusters::exports(f, graph);
            clusters::barrier_latencies(f, graph);
        }
        let (original, thresholds) = (job.region.insts.clone(), self.thresholds(job, stage));
        let mut picker = Picker::new(self.f, &self.live, &self.graph, job.bounds, thresholds, &mut self.indices);
        picker.run(&mut job.region);
        job.is_high |= picker.met_high_pressure;

        let (ceiling, target) = (picker.all_named + self.profile.at(job.bounds[1]), self.f.target);
        let is_low = |pressure: Pressure| {
            pressure.sgprs <= thresholds.critical.sgprs
                && pressure.vector_registers(&target) <= thresholds.critical.vgprs
        };
        let high = (!is_low(ceiling)).then(|| self.peak(job, &job.region.insts)).filter(|&pressure| !is_low(pressure));
        if high.is_some_and(|pressure| !self.accepts(job, stage, pressure, &original)) {
            original.iter().for_each(|&id| self.f.move_to(id, job.region.end_place()));
            job.region.insts = original;
        }
        self.mark_first_defs(job);
    }

    fn peak(&self, job: &Job, order: &[InstId]) -> Pressure {
        peak(self.f, &self.live, &self.profile, order, job.bounds[1])
    }

    fn accepts(&mut self, job: &mut Job, stage: Stage, pressure: Pressure, original: &[InstId]) -> bool {
        let old = self.peak(job, original);
        let (target, limits) = (&self.f.target, &mut self.f.info.limits);
        let [before, after] = [old, pressure].map(|pressure| pressure.occupancy(target).min(limits.occupancy));
        limits.occupancy =
            if after < before && after >= limits::least_occupancy(limits) { after } else { before.max(after) };
        let excess = |pressure: Pressure| {
            let over = (pressure - self.allocatable).max(Pressure::default());
            (over.vgprs + over.agprs + (over.sgprs + 63) / 64, over.sgprs)
        };
        if excess(pressure) != (0, 0) {
            (job.is_high, job.is_excessive) = (true, true);
        }
        let size = |pressure: Pressure| (excess(pressure), pressure.vector_registers(target));
        let may_spill = after <= limits.waves.0 && job.is_excessive && size(pressure) >= size(old);
        match stage {
            Stage::Initial | Stage::LowOccupancy if pressure == old => true,
            _ if after < limits.occupancy || may_spill => false,
            Stage::Unclustered if !job.is_excessive => {
                let (old, new) = (self.idleness(original), self.idleness(&job.region.insts));
                after * 100 / before * (old + 10) / new >= 100
            }
            _ => true,
        }
    }

    /// The percentage of cycles in which this order waits, at least 1.
    fn idleness(&self, order: &[InstId]) -> u32 {
        let nodes = &self.graph.nodes;
        let node_of: rustc_hash::FxHashMap<InstId, usize> =
            (0..self.graph.exit()).map(|node| (nodes[node].inst, node)).collect();
        let (mut starts, mut cycle, mut idle) = (vec![0; nodes.len()], 0, 0);
        for node in order.iter().map(|id| node_of[id]) {
            let sources = nodes[node].before.iter().filter(|edge| edge.kind.is_data()).map(|edge| edge.node());
            starts[node] = sources.map(|source| starts[source] + nodes[source].cost.latency).fold(cycle, u32::max);
            (idle, cycle) = (idle + starts[node] - cycle, starts[node] + 1);
        }
        (idle * 100 / cycle).max(1)
    }

    /// After reordering, another partial def may be the one that starts its register's life.
    fn mark_first_defs(&mut self, job: &Job) {
        if job.region.insts.iter().all(|&id| self.f[id].defs.iter().all(|def| def.sub().is_whole())) {
            return;
        }
        let mut live = LanesByReg::with_capacity_and_hasher(job.region.insts.len(), Default::default());
        for &id in job.region.insts.iter() {
            for index in 0..self.f[id].defs.len() {
                let Some((reg, lanes)) = virtual_defs(self.f, &self.f[id]).nth(index) else { break };
                let is_partial = lanes != self.f[reg].class.lanes();
                let defined = live.entry(reg).or_insert_with(|| self.live[reg].lanes_at(job.bounds[0]));
                for def in self.f[id].defs.iter_mut().filter(|def| def.vreg() == Some(reg)) {
                    def.flags.set(OperandFlags::UNDEF, is_partial && *defined & !lanes == 0);
                }
                *defined |= lanes;
            }
        }
    }
}
