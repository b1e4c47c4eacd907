//! Scheduling after allocation: from the top, to hide latency and to pair instructions.

use wavelens_hazard::Recent;
use wavelens_isa::Feature;
use wavelens_mir::{Function, InstId};

use super::dependences::{Builder, members};
use super::graph::{Graph, NodeId};

use super::zone::Zone;
use super::{clusters, regions};
use crate::emit::instruction;
use crate::live::mark_dead_results;

/// In cycles.
const LONGEST_HAZARD: u32 = 20;

pub fn run(f: &mut Function) {
    let liveness = mark_dead_results(f);
    let (mut builder, mut graph) = (Builder::new(f), Graph::default());
    for block in f.block_list() {
        let live_out = liveness.live_out(f, block);
        for region in regions(f, block) {
            builder.build(f, &region.insts, region.end, &live_out, &mut graph);
            clusters::accesses(f, &mut graph, true);
            if f.target.major() >= 11 {
                clusters::accesses(f, &mut graph, false);
            }
            clusters::requested_barriers(f, &mut graph);
            if f.target.has(Feature::Vopd) && f.is_wave32() {
                clusters::dual_pairs(f, &mut graph);
            }
            clusters::exports(f, &mut graph);
            clusters::barrier_latencies(f, &mut graph);
            let members = |node: NodeId| {
                std::iter::successors(Some(graph.nodes[node].inst), |&id| f.next(id)).take(graph.nodes[node].size)
            };
            let order: Vec<InstId> = order(f, &graph).into_iter().flat_map(members).collect();
            order.into_iter().for_each(|id| f.move_to(id, region.end_place()));
        }
    }
}

fn order(f: &Function, graph: &Graph) -> Vec<NodeId> {
    let mut zone = Zone::new(graph, &graph.path_lengths(), true);
    // Only where hazards need nops is it worth filling their windows with other work.
    let mut recent = (!f.target.has(Feature::NoDataDepHazard) || f.target.may_replay()).then(|| Recent::new(&f.target));
    let code = |node: NodeId| members(f, graph.nodes[node].inst).filter_map(|inst| instruction(inst, &[]));
    for node in 0..graph.exit() {
        if zone.nodes[node].blockers == 0 {
            zone.offer(node);
        }
    }
    let (mut order, mut held) = (Vec::with_capacity(graph.exit()), Vec::new());
    while order.len() < graph.exit() {
        zone.review();
        let best = zone.ready.iter().copied().reduce(|best, other| {
            let ranking = (zone.stall(other).cmp(&zone.stall(best)))
                .then_with(|| zone.continues_cluster(graph, best).cmp(&zone.continues_cluster(graph, other)))
                .then_with(|| zone.by_latency(other, best))
                .then(other.cmp(&best));
            if ranking.is_lt() { other } else { best }
        });
        let before = zone.cycle;
        if let Some(node) = best {
            zone.withdraw(node);
            let is_blocked =
                |recent: &mut Recent| graph.nodes[node].size == 1 && code(node).any(|inst| recent.blocks(&inst));
            if recent.as_mut().is_some_and(is_blocked) {
                held.push(node);
                continue;
            }
            zone.issue(graph, node);
            zone.release(graph, node, &mut |zone, freed| zone.offer(freed));
            order.push(node);
        } else {
            zone.advance_to(before + 1);
        }
        if let Some(recent) = &mut recent {
            best.into_iter().flat_map(code).for_each(|inst| recent.issue(&inst));
            (best.is_some().into()..(zone.cycle - before).min(LONGEST_HAZARD)).for_each(|_| recent.stall());
        }
        held.drain(..).for_each(|node| zone.offer(node));
    }
    order
}
