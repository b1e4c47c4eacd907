//! Edges that draw instructions together: neighbouring accesses, exports, conditions with their readers, VOPD pairs.

use wavelens_isa::{Encoding, Feature, op};
use wavelens_mir::{Function, Inst, Memory, Object, OpClass, Opcode, Reg, Scope, Value};

use super::access::Access;
use super::graph::{Edge, Edges, Graph, Kind, NodeId};
use crate::late::dual;
use crate::sort::Sort;

/// How far ahead a partner is looked for.
const REACH: usize = 256;

fn single<'f>(f: &'f Function, graph: &Graph, node: NodeId) -> Option<&'f Inst> {
    (node != graph.exit() && graph.nodes[node].size == 1).then(|| &f[graph.nodes[node].inst])
}

fn base_order(base: &Value) -> (u32, u32, u32) {
    match *base {
        Value::Reg(Reg::Phys(reg), _) => (0, reg.halves.into(), reg.unit.into()),
        Value::Reg(Reg::Virtual(reg), _) => (1, reg.0, 0),
        Value::Frame(object) => (2, object.0, 0),
        _ => (3, 0, 0),
    }
}

fn share_object(a: &[Memory], b: &[Memory]) -> bool {
    matches!((a, b), ([a], [b]) if a.space == b.space && a.object == b.object
        && !matches!(a.object, Object::Unknown | Object::Frame(_)))
}

pub fn accesses(f: &Function, graph: &mut Graph, are_loads: bool) {
    let wanted = |inst: &&Inst| if are_loads { inst.may_load() } else { inst.may_store() };
    let access = |node| Some((node, Access::of(f, single(f, graph, node).filter(wanted)?)?));
    let mut list: Vec<(NodeId, Access)> = (0..graph.exit()).filter_map(access).collect();
    list.order_by(|(_, a), (_, b)| {
        a.bases.iter().map(base_order).cmp(b.bases.iter().map(base_order)).then(a.offset.cmp(&b.offset))
    });
    // The length and the bytes of the cluster that each access ends.
    let mut totals: Vec<Option<(u32, u32)>> = vec![None; list.len()];
    for (index, (a, first)) in list.iter().enumerate() {
        let is_free = |other: &usize| {
            totals[*other].is_none() && !graph.reaches(*a, list[*other].0) && !graph.reaches(list[*other].0, *a)
        };
        let Some(partner) = (index + 1..list.len()).take(REACH / 8).find(is_free) else { continue };
        let (b, second) = &list[partner];
        let (length, bytes) = totals[index].unwrap_or((1, first.bytes));
        let (length, bytes) = (length + 1, bytes + second.bytes);
        let memory = |node: &NodeId| &f[graph.nodes[*node].inst].memory;
        let are_near = first.bases.first() == second.bases.first()
            || (!first.bases.is_empty() && !second.bases.is_empty() && share_object(memory(a), memory(b)));
        let (early, late) = (*a.min(b), *a.max(b));
        if !are_near
            || (bytes / length).div_ceil(4) * length > f.info.limits.max_cluster_dwords
            || !graph.try_link(early, late, Kind::Cluster)
        {
            continue;
        }
        if are_loads {
            for edge in Edges::from_slice(&graph.nodes[early].after).iter().filter(|edge| edge.node() != late) {
                graph.try_link(late, edge.node(), Kind::Artificial);
            }
        } else {
            for edge in Edges::from_slice(&graph.nodes[late].before).iter().filter(|edge| edge.node() != early) {
                graph.try_link(edge.node(), early, Kind::Artificial);
            }
        }
        let cluster = graph.nodes[*a].cluster.filter(|_| length > 2).unwrap_or_else(|| graph.new_cluster());
        (graph.nodes[*a].cluster, graph.nodes[*b].cluster) = (Some(cluster), Some(cluster));
        totals[partner] = Some((length, bytes));
    }
}

fn has_cluster(edges: &[Edge]) -> bool {
    edges.iter().any(|edge| edge.kind == Kind::Cluster)
}

fn is_firm(edge: &&Edge) -> bool {
    !matches!(edge.kind, Kind::Cluster | Kind::Overwrite)
}

fn fuse(graph: &mut Graph, first: NodeId, second: NodeId) -> bool {
    let is_taken = has_cluster(&graph.nodes[first].after) || has_cluster(&graph.nodes[second].before);
    if is_taken || !graph.try_link(first, second, Kind::Cluster) {
        return false;
    }
    let cluster = Some(graph.new_cluster());
    (graph.nodes[first].cluster, graph.nodes[second].cluster) = (cluster, cluster);
    graph.change_latency(first, second, |_| 0);
    for later in graph.nodes[first].after.clone().iter().filter(is_firm).map(Edge::node) {
        if later != second && later != graph.exit() {
            graph.try_link(second, later, Kind::Artificial);
        }
    }
    for earlier in graph.nodes[second].before.clone().iter().filter(is_firm).map(Edge::node) {
        if earlier != first && !graph.has_edge(first, earlier) {
            graph.try_link(earlier, first, Kind::Artificial);
        }
    }
    true
}

/// Keeps a condition next to its reader, so that it can live in VCC and both can be short.
pub fn conditions(f: &Function, graph: &mut Graph) {
    for reader in 0..graph.exit() {
        let inst = &f[graph.nodes[reader].inst];
        let reads_mask = matches!(
            inst.op(),
            Some(op::V_CNDMASK_B32 | op::V_ADD_CO_CI_U32 | op::V_SUB_CO_CI_U32 | op::V_SUBREV_CO_CI_U32)
        );
        let Some(mask) =
            inst.uses.get(2).filter(|_| reads_mask && inst.encoding == Encoding::Vop3).and_then(|m| m.reg())
        else {
            continue;
        };
        graph.nodes[reader].before.clone().iter().filter(is_firm).map(Edge::node).any(|writer| {
            f[graph.nodes[writer].inst].writes_reg(mask)
                && !has_cluster(&graph.nodes[writer].before)
                && fuse(graph, writer, reader)
        });
    }
}

pub fn dual_pairs(f: &Function, graph: &mut Graph) {
    let half = |node| Some((node, dual::Half::of(single(f, graph, node)?, &f.target)?));
    let halves: Vec<(NodeId, dual::Half)> = (0..graph.exit()).filter_map(half).collect();
    for (index, (first, ours)) in halves.iter().enumerate() {
        if !has_cluster(&graph.nodes[*first].before) {
            halves[index + 1..].iter().take(REACH).any(|(second, theirs)| {
                let [earlier, later] = [first, second].map(|&node| &f[graph.nodes[node].inst]);
                ours.pairs_with(theirs, &f.target)
                    && !dual::shares_tuple(earlier, later)
                    && fuse(graph, *first, *second)
            });
        }
    }
}

/// Frees exports from the accesses around them, and chains them with positions first.
pub fn exports(f: &Function, graph: &mut Graph) {
    let is_export = |graph: &Graph, node| single(f, graph, node).is_some_and(|inst| inst.is(OpClass::EXPORT));
    let barriers = |graph: &Graph, node: NodeId, of_exports| -> Vec<NodeId> {
        let edges = graph.nodes[node].before.iter().filter(|edge| edge.kind == Kind::Barrier);
        edges.map(Edge::node).filter(|&earlier| is_export(graph, earlier) == of_exports).collect()
    };
    let mut chain: Vec<NodeId> = (0..graph.exit()).filter(|&node| is_export(graph, node)).collect();
    for &export in &chain {
        for node in graph.nodes[export].after.clone().iter().map(Edge::node).chain([export]) {
            for earlier in barriers(graph, node, true) {
                graph.unlink(earlier, node, Kind::Barrier);
                if !is_export(graph, node) {
                    barriers(graph, earlier, false)
                        .into_iter()
                        .for_each(|from| _ = graph.try_link(from, node, Kind::Barrier));
                }
            }
        }
    }
    chain.order_by_key(|&node| !matches!(f[graph.nodes[node].inst].uses[0].imm(), Some(12..=16)));
    for pair in chain.windows(2) {
        for edge in graph.nodes[pair[1]].before.clone() {
            if !is_export(graph, edge.node()) && edge.kind != Kind::Cluster {
                graph.try_link(edge.node(), chain[0], Kind::Artificial);
            }
        }
        graph.try_link(pair[0], pair[1], Kind::Barrier);
        graph.try_link(pair[0], pair[1], Kind::Cluster);
    }
}

/// Sends loads early when a fence will wait for them, and parts a barrier's signal from its wait.
pub fn barrier_latencies(f: &Function, graph: &mut Graph) {
    let waits_in_group = f.target.major() >= 10 || f.target.has(Feature::Tgsplit);
    let least = if waits_in_group { Scope::Workgroup } else { Scope::Agent };
    for node in 0..graph.exit() {
        let inst = &f[graph.nodes[node].inst];
        let is_fence = inst.opcode == Opcode::Fence && inst.memory.iter().any(|fence| fence.scope >= least);
        if !is_fence && inst.opcode != op::S_BARRIER_WAIT {
            continue;
        }
        for earlier in graph.nodes[node].before.clone().iter().map(Edge::node) {
            let other = &f[graph.nodes[earlier].inst];
            if is_fence && other.may_load() && !other.may_store() {
                graph.change_latency(earlier, node, |latency| latency + 2000);
            } else if !is_fence && matches!(other.op(), Some(op::S_BARRIER_SIGNAL | op::S_BARRIER_SIGNAL_ISFIRST)) {
                graph.change_latency(earlier, node, |latency| latency + 16);
            }
        }
    }
}

/// Keeps on their side of a scheduling barrier the kinds of instruction that its mask does not let through.
pub fn requested_barriers(f: &Function, graph: &mut Graph) {
    for barrier in 0..graph.exit() {
        let inst = &f[graph.nodes[barrier].inst];
        let Some(passing) =
            inst.uses.first().and_then(|mask| mask.imm()).filter(|_| inst.opcode == Opcode::SchedBarrier)
        else {
            continue;
        };
        for node in 0..graph.exit() {
            let other = &f[graph.nodes[node].inst];
            let by_direction = |all: i64| all | all << if other.may_store() { 2 } else { 1 };
            let bits = match () {
                () if other.is(OpClass::MFMA | OpClass::WMMA) => 1 | 8,
                () if other.is(OpClass::TRANS) => 1 | 0x400,
                () if other.is(OpClass::VALU) => 1 | 2,
                () if other.is(OpClass::SALU) => 1 | 4,
                () if other.is(OpClass::VMEM) => by_direction(0x10),
                () if other.is(OpClass::DS) => by_direction(0x80),
                () => continue,
            };
            if passing & bits == 0 {
                graph.try_link(node.min(barrier), node.max(barrier), Kind::Artificial);
            }
        }
    }
}
