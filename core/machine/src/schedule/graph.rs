//! The dependences between the instructions of one region, and ways to add more without making a cycle.

use smallvec::SmallVec;
use wavelens_mir::InstId;

use super::model::Cost;

pub type NodeId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Through a virtual register.
    Data,
    PhysicalData,
    /// The later instruction overwrites a register.
    Overwrite,
    Memory,
    Barrier,
    /// Only there to steer the order.
    Artificial,
    /// A wish to be neighbours, which holds nothing back.
    Cluster,
}

impl Kind {
    pub fn is_data(self) -> bool {
        matches!(self, Kind::Data | Kind::PhysicalData)
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    node: u16,
    pub kind: Kind,
    pub latency: u32,
}

impl Edge {
    pub fn node(&self) -> NodeId {
        self.node.into()
    }
}

pub type Edges = SmallVec<[Edge; 6]>;

/// An instruction, or a bundle of them.
#[derive(Clone)]
pub struct Node {
    pub inst: InstId,
    /// How many instructions it has.
    pub size: usize,
    pub cost: Cost,
    pub before: Edges,
    pub after: Edges,
    pub cluster: Option<u32>,
}

/// The last node stands for the end of the region.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The nodes in an order that every edge follows, and each node's place in it.
    order: Vec<NodeId>,
    rank: Vec<usize>,
    seen: Vec<u32>,
    searches: u32,
    stack: Vec<NodeId>,
    clusters: u32,
}

impl Graph {
    pub fn reset(&mut self, nodes: impl Iterator<Item = (InstId, usize, Cost)>) {
        self.nodes.clear();
        let node =
            |(inst, size, cost)| Node { inst, size, cost, before: Edges::new(), after: Edges::new(), cluster: None };
        self.nodes.extend(nodes.map(node));
        let count = self.nodes.len();
        for list in [&mut self.order, &mut self.rank] {
            list.clear();
            list.extend(0..count);
        }
        self.seen.resize(count, 0);
    }

    pub fn exit(&self) -> NodeId {
        self.nodes.len() - 1
    }

    pub fn has_edge(&self, from: NodeId, to: NodeId) -> bool {
        let (after, before) = (&self.nodes[from].after, &self.nodes[to].before);
        if after.len() < before.len() {
            after.iter().any(|e| e.node() == to)
        } else {
            before.iter().any(|e| e.node() == from)
        }
    }

    /// Adds an edge that is known to follow the order, or lengthens the like one that is there.
    pub fn link(&mut self, from: NodeId, to: NodeId, kind: Kind, latency: u32) {
        // Edges are made source by source, so a like one is among the last.
        let recent = self.nodes[to].before.iter_mut().rev().take_while(|edge| edge.node() == from);
        match recent.into_iter().find(|edge| edge.kind == kind) {
            Some(edge) if edge.latency >= latency => {}
            Some(edge) => {
                edge.latency = latency;
                let twins = self.nodes[from].after.iter_mut().filter(|edge| edge.node() == to && edge.kind == kind);
                twins.for_each(|edge| edge.latency = latency);
            }
            None => {
                self.nodes[to].before.push(Edge { node: from as u16, kind, latency });
                self.nodes[from].after.push(Edge { node: to as u16, kind, latency });
            }
        }
    }

    pub fn unlink(&mut self, from: NodeId, to: NodeId, kind: Kind) {
        self.nodes[to].before.retain(|edge| edge.node() != from || edge.kind != kind);
        self.nodes[from].after.retain(|edge| edge.node() != to || edge.kind != kind);
    }

    pub fn change_latency(&mut self, from: NodeId, to: NodeId, change: fn(u32) -> u32) {
        self.nodes[to].before.iter_mut().filter(|e| e.node() == from).for_each(|e| e.latency = change(e.latency));
        self.nodes[from].after.iter_mut().filter(|e| e.node() == to).for_each(|e| e.latency = change(e.latency));
    }

    /// Whether a path leads from one to the other. If none does, `seen` marks all that `from` reaches before `to`.
    pub fn reaches(&mut self, from: NodeId, to: NodeId) -> bool {
        let bound = self.rank[to];
        if self.rank[from] >= bound {
            return from == to;
        }
        if self.has_edge(from, to) {
            return true;
        }
        self.searches += 1;
        self.seen[from] = self.searches;
        self.stack.clear();
        self.stack.push(from);
        while let Some(node) = self.stack.pop() {
            let first = self.stack.len();
            for next in self.nodes[node].after.iter().map(Edge::node) {
                if next == to {
                    return true;
                }
                if self.rank[next] < bound && std::mem::replace(&mut self.seen[next], self.searches) != self.searches {
                    self.stack.push(next);
                }
            }
            // The longest stride first finds a path soonest.
            let found = &mut self.stack[first..];
            if let Some(furthest) = (0..found.len()).max_by_key(|&at| self.rank[found[at]]) {
                found.swap(furthest, found.len() - 1);
            }
        }
        false
    }

    /// Adds an edge of no latency unless it would close a cycle.
    pub fn try_link(&mut self, from: NodeId, to: NodeId, kind: Kind) -> bool {
        if from == self.exit() || self.reaches(to, from) {
            return false;
        }
        let (first, last) = (self.rank[to], self.rank[from]);
        if first < last {
            let (seen, search) = (&self.seen, self.searches);
            self.stack.clear();
            let mut next = first;
            for place in first..=last {
                let node = self.order[place];
                if seen[node] == search {
                    self.stack.push(node);
                } else {
                    self.order[next] = node;
                    next += 1;
                }
            }
            self.order[next..=last].copy_from_slice(&self.stack);
            (first..=last).for_each(|place| self.rank[self.order[place]] = place);
        }
        if kind != Kind::Artificial || !self.has_edge(from, to) {
            self.link(from, to, kind, 0);
        }
        true
    }

    pub fn new_cluster(&mut self) -> u32 {
        self.clusters += 1;
        self.clusters
    }

    /// For each node, the longest path from the start to it, and from it to the end.
    pub fn path_lengths(&self) -> [Vec<u32>; 2] {
        let (mut depth, mut height) = (vec![0; self.nodes.len()], vec![0; self.nodes.len()]);
        let longest =
            |edges: &Edges, known: &[u32]| edges.iter().map(|e| known[e.node()] + e.latency).max().unwrap_or(0);
        self.order.iter().for_each(|&node| depth[node] = longest(&self.nodes[node].before, &depth));
        self.order.iter().rev().for_each(|&node| height[node] = longest(&self.nodes[node].after, &height));
        [depth, height]
    }
}
