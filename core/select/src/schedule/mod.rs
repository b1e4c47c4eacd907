//! Puts a block's units in a line, bottom-up: in source order, and within one source instruction so that few
//! values are live at once. A comparison stays next to the units that read its SCC, and is repeated if it cannot.

mod clusters;
mod graph;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::isel::{Role, Units};
use graph::Graph;

/// The largest is placed next, which is furthest down.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    order: u32,
    made: (u32, u32),
    sets_scc: bool,
    need: Reverse<u32>,
    nearest_user: u32,
    inputs: Reverse<u32>,
    height: Reverse<u32>,
    depth: u32,
    arrival: Reverse<u32>,
    unit: u32,
}

struct Scheduler<'u> {
    units: &'u mut Units,
    graph: Graph,
    /// Bottom first. A repeated comparison is in it more than once.
    placed: Vec<u32>,
    ready: BinaryHeap<Rank>,
    arrivals: u32,
    /// GlobalISel leaves the steps of one source instruction in the order in which they were made.
    keeps_making_order: bool,
    /// The comparison whose result a placed unit reads from SCC, and where the lowest such reader is.
    live_scc: Option<(u32, usize)>,
    /// The phase whose units may be placed, counted from the first.
    phase: usize,
    /// Two comparisons can displace each other for ever, so in the end one is repeated instead.
    undos_left: usize,
}

/// `None` if the units wait for each other, which no correct graph does.
pub fn run(units: &mut Units, keeps_making_order: bool) -> Option<Vec<u32>> {
    if !keeps_making_order {
        clusters::glue_loads(units);
    }
    let graph = Graph::new(units);
    let (phase, undos_left) = (graph.phases.len(), 64 + units.list.len() / 4);
    let (placed, ready) = (Vec::with_capacity(units.list.len()), BinaryHeap::new());
    let mut scheduler =
        Scheduler { units, graph, placed, ready, arrivals: 0, keeps_making_order, live_scc: None, phase, undos_left };
    scheduler.start();
    while let Some(unit) = scheduler.pick() {
        scheduler.place(unit);
    }
    scheduler.placed.reverse();
    scheduler.graph.nodes.iter().all(|node| node.waiting == 0).then_some(scheduler.placed)
}

impl Scheduler<'_> {
    fn start(&mut self) {
        let roots = self.graph.roots.clone();
        self.open_next_phase();
        roots.into_iter().for_each(|unit| self.release(unit));
    }

    fn open_next_phase(&mut self) {
        if let Some(phase) = self.phase.checked_sub(1) {
            self.phase = phase;
            for at in 0..self.graph.phases[phase].members.len() {
                self.release(self.graph.phases[phase].members[at]);
            }
        }
    }

    /// One thing fewer keeps the unit from being placed.
    fn release(&mut self, unit: u32) {
        let node = &mut self.graph.nodes[unit as usize];
        node.waiting -= 1;
        if node.waiting == 0 {
            self.enqueue(unit);
        }
    }

    fn enqueue(&mut self, unit: u32) {
        let (node, details) = (&mut self.graph.nodes[unit as usize], &self.units.list[unit as usize]);
        if node.phase.is_some() {
            node.height = node.height.max(self.placed.len() as u32);
        }
        self.arrivals += 1;
        node.arrival = self.arrivals;
        self.ready.push(Rank {
            order: if details.order == 0 || details.role == Role::Terminator { u32::MAX } else { details.order },
            made: if self.keeps_making_order { (details.made, unit) } else { (0, 0) },
            sets_scc: details.role == Role::SetsScc,
            need: Reverse(node.priority),
            nearest_user: node.nearest_user,
            inputs: Reverse(node.inputs.len() as u32),
            height: Reverse(node.height),
            depth: node.depth,
            arrival: Reverse(self.arrivals),
            unit,
        });
    }

    fn disturbs_scc(&self, unit: u32) -> bool {
        let node = &self.graph.nodes[unit as usize];
        self.live_scc.is_some_and(|(compare, _)| {
            unit != compare && (node.clobbers_scc || node.compare.is_some_and(|other| other != compare))
        })
    }

    fn pick(&mut self) -> Option<u32> {
        let mut delayed = Vec::new();
        let mut found = None;
        while let Some(rank) = self.ready.pop() {
            let node = &self.graph.nodes[rank.unit as usize];
            if node.waiting > 0 || node.position.is_some() || node.arrival != rank.arrival.0 {
                continue;
            }
            if !self.disturbs_scc(rank.unit) {
                found = Some(rank.unit);
                break;
            }
            delayed.push(rank);
        }
        if found.is_none()
            && let Some((compare, reader)) = self.live_scc
        {
            found = delayed.iter().map(|rank| rank.unit).find(|&unit| self.undos_left > 0 && !self.feeds(unit, reader));
            match found {
                Some(_) => {
                    self.undos_left -= 1;
                    self.undo_to(reader)
                }
                None => {
                    self.placed.push(compare);
                    self.live_scc = None;
                }
            }
            self.ready.extend(delayed);
            return found.filter(|&unit| self.graph.nodes[unit as usize].waiting == 0).or_else(|| self.pick());
        }
        self.ready.extend(delayed);
        found
    }

    /// Whether `unit` must come before anything placed from `position` on, so that undoing that would not help.
    fn feeds(&self, unit: u32, position: usize) -> bool {
        let undone = &self.placed[position..];
        undone.len() > 32
            || undone.iter().any(|&other| {
                let node = &self.graph.nodes[other as usize];
                node.inputs.contains(&unit) || node.phase.is_some() || node.position.is_none()
            })
    }

    fn undo_to(&mut self, position: usize) {
        while self.placed.len() > position {
            let Some(unit) = self.placed.pop() else { break };
            self.graph.nodes[unit as usize].position = None;
            for at in 0..self.graph.nodes[unit as usize].inputs.len() {
                let input = self.graph.nodes[unit as usize].inputs[at];
                self.graph.nodes[input as usize].waiting += 1;
            }
            if self.graph.nodes[unit as usize].waiting == 0 {
                self.enqueue(unit);
            }
        }
        self.live_scc = None;
    }

    fn place(&mut self, unit: u32) {
        let position = self.placed.len();
        self.placed.push(unit);
        let node = &mut self.graph.nodes[unit as usize];
        node.position = Some(position);
        let (phase, compare) = (node.phase, node.compare);
        let is_export = self.units.list[unit as usize].role == Role::Export;
        if self.live_scc.is_some_and(|(live, _)| live == unit) {
            self.live_scc = None;
        }
        self.live_scc = self.live_scc.or(compare.map(|compare| (compare, position)));
        for at in 0..self.graph.nodes[unit as usize].inputs.len() {
            let input = self.graph.nodes[unit as usize].inputs[at];
            let node = &mut self.graph.nodes[input as usize];
            node.height = position as u32 + 1;
            node.nearest_user = node.nearest_user.max(if is_export { 1 } else { position as u32 });
            self.release(input);
        }
        if let Some(phase) = phase {
            self.graph.phases[phase].left -= 1;
            if self.graph.phases[phase].left == 0 {
                self.open_next_phase();
            }
        }
    }
}
