//! One end of a schedule that is being built: its clock and the nodes that could come next.

use std::cmp::Ordering;

use super::graph::{Edges, Graph, Kind, NodeId};

/// More nodes than this are not compared.
const READY_LIMIT: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub ready_cycle: u32,
    /// Edges from this side whose other node is not scheduled yet.
    pub blockers: u32,
    pub wishes: u32,
    /// The longest paths to this end of the region, and to the other.
    pub behind: u32,
    pub ahead: u32,
    stalls: bool,
}

pub struct Zone {
    pub is_top: bool,
    pub nodes: Vec<Progress>,
    pub ready: Vec<NodeId>,
    pub waiting: Vec<NodeId>,
    pub cycle: u32,
    pub issued: u32,
    pub cluster: Option<u32>,
    latency_so_far: u32,
    latency_to_come: u32,
}

impl Zone {
    pub fn new(graph: &Graph, [depth, height]: &[Vec<u32>; 2], is_top: bool) -> Zone {
        let (behind, ahead) = if is_top { (depth, height) } else { (height, depth) };
        let progress = |(index, node): (usize, &super::graph::Node)| {
            let edges = if is_top { &node.before } else { &node.after };
            let wishes = edges.iter().filter(|edge| edge.kind == Kind::Cluster).count() as u32;
            let (blockers, stalls) = (edges.len() as u32 - wishes, node.size == 1 && node.cost.issue > 0);
            Progress { ready_cycle: 0, blockers, wishes, behind: behind[index], ahead: ahead[index], stalls }
        };
        Zone {
            is_top,
            nodes: graph.nodes.iter().enumerate().map(progress).collect(),
            ready: Vec::new(),
            waiting: Vec::new(),
            cycle: 0,
            issued: 0,
            cluster: None,
            latency_so_far: 0,
            latency_to_come: 0,
        }
    }

    pub fn offer(&mut self, node: NodeId) {
        if self.ready.len() >= READY_LIMIT { &mut self.waiting } else { &mut self.ready }.push(node);
    }

    /// Admits waiting nodes as there is room.
    pub fn review(&mut self) {
        while !self.waiting.is_empty() && self.ready.len() < READY_LIMIT {
            self.ready.push(self.waiting.swap_remove(0));
        }
    }

    pub fn withdraw(&mut self, node: NodeId) {
        for queue in [&mut self.ready, &mut self.waiting] {
            if let Some(index) = queue.iter().position(|&other| other == node) {
                queue.swap_remove(index);
                return;
            }
        }
    }

    pub fn advance_to(&mut self, cycle: u32) {
        self.latency_to_come = self.latency_to_come.saturating_sub(cycle - self.cycle);
        self.cycle = cycle;
    }

    pub fn issue(&mut self, graph: &Graph, node: NodeId) {
        let progress = &mut self.nodes[node];
        progress.ready_cycle = progress.ready_cycle.max(self.cycle);
        self.latency_so_far = self.latency_so_far.max(progress.behind);
        self.latency_to_come = self.latency_to_come.max(progress.ahead);
        let (start, slots) = (progress.ready_cycle, graph.nodes[node].cost.issue);
        self.cluster = graph.nodes[node].cluster;
        self.issued += slots;
        self.advance_to(start + slots);
    }

    /// Calls `freed` with each node that only this one held back.
    pub fn release(&mut self, graph: &Graph, node: NodeId, freed: &mut dyn FnMut(&mut Zone, NodeId)) {
        let edges: &Edges = if self.is_top { &graph.nodes[node].after } else { &graph.nodes[node].before };
        let start = self.nodes[node].ready_cycle;
        for edge in edges {
            let next = &mut self.nodes[edge.node()];
            if edge.kind == Kind::Cluster {
                next.wishes -= 1;
                continue;
            }
            next.ready_cycle = next.ready_cycle.max(start + edge.latency);
            next.blockers -= 1;
            if next.blockers == 0 && edge.node() != graph.exit() {
                freed(self, edge.node());
            }
        }
    }

    pub fn stall(&self, node: NodeId) -> u32 {
        let progress = &self.nodes[node];
        if progress.stalls { progress.ready_cycle.saturating_sub(self.cycle) } else { 0 }
    }

    pub fn continues_cluster(&self, graph: &Graph, node: NodeId) -> bool {
        self.cluster.is_some() && self.cluster == graph.nodes[node].cluster
    }

    pub fn remaining_latency(&self) -> u32 {
        self.ready.iter().chain(&self.waiting).map(|&node| self.nodes[node].ahead).fold(self.latency_to_come, u32::max)
    }

    /// `Less` if the first shortens the critical path more.
    pub fn by_latency(&self, a: NodeId, b: NodeId) -> Ordering {
        let (a, b) = (&self.nodes[a], &self.nodes[b]);
        let would_wait = a.behind.max(b.behind) > self.latency_so_far.max(self.cycle);
        (if would_wait { a.behind.cmp(&b.behind) } else { Ordering::Equal }).then(b.ahead.cmp(&a.ahead))
    }
}
