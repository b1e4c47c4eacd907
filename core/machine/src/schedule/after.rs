//! Scheduling after allocation: from the top, to hide latency and to pair instructions.

use wavelens_isa::Feature;
use wavelens_mir::{Function, InstId};

use super::dependences::Builder;
use super::graph::{Graph, NodeId};
use super::stalls::Recent;
use super::zone::Zone;
use super::{clusters, regions};
use crate::live::mark_last_uses;

pub fn run(f: &mut Function) {
    let liveness = mark_last_uses(f);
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
    let mut recent = Recent::new(f);
    let is_held =
        |recent: &Recent, node: NodeId| graph.nodes[node].size == 1 && recent.holds_back(&f[graph.nodes[node].inst]);
    for node in 0..graph.exit() {
        if zone.nodes[node].blockers == 0 {
            zone.offer(node, false);
        }
    }
    let mut order = Vec::with_capacity(graph.exit());
    while order.len() < graph.exit() {
        zone.review(&|node| is_held(&recent, node));
        let mut index = 0;
        while recent.matters && index < zone.ready.len() {
            if is_held(&recent, zone.ready[index]) {
                zone.waiting.push(zone.ready.swap_remove(index))
            } else {
                index += 1
            }
        }
        let best = zone.ready.iter().copied().reduce(|best, other| {
            let ranking = (zone.stall(other).cmp(&zone.stall(best)))
                .then_with(|| zone.continues_cluster(graph, best).cmp(&zone.continues_cluster(graph, other)))
                .then_with(|| zone.by_latency(other, best))
                .then(other.cmp(&best));
            if ranking.is_lt() { other } else { best }
        });
        let before = zone.cycle;
        match best {
            Some(node) => {
                zone.withdraw(node);
                zone.issue(graph, node);
                recent.pass(Some(graph.nodes[node].inst), zone.cycle - before);
                zone.release(graph, node, &mut |zone, freed| zone.offer(freed, is_held(&recent, freed)));
                order.push(node);
            }
            None => {
                zone.advance_to(before + 1);
                recent.pass(None, 1);
            }
        }
    }
    order
}
