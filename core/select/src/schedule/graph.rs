//! What must come before what among the units of a block.

use smallvec::SmallVec;
use wavelens_mir::Special;

use crate::isel::{Role, Units, temp_index};

#[derive(Clone, Default)]
pub struct Node {
    /// The units whose results it reads.
    pub inputs: SmallVec<[u32; 4]>,
    /// The comparison whose SCC it reads.
    pub compare: Option<u32>,
    pub clobbers_scc: bool,
    pub phase: Option<usize>,
    /// How many users and gates have yet to let it go.
    pub waiting: u32,
    /// The registers that computing it takes; lower goes further down.
    pub priority: u32,
    pub depth: u32,
    pub height: u32,
    pub nearest_user: u32,
    pub arrival: u32,
    pub position: Option<usize>,
}

#[derive(Default)]
pub struct Phase {
    pub members: SmallVec<[u32; 2]>,
    pub left: usize,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    pub phases: Vec<Phase>,
    /// Kept units that no phase holds back.
    pub roots: Vec<u32>,
}

impl Graph {
    pub fn new(units: &Units) -> Graph {
        let mut graph = Graph {
            nodes: std::iter::repeat_with(Node::default).take(units.list.len()).collect(),
            phases: Vec::new(),
            roots: Vec::new(),
        };
        let mut kept: Vec<u32> =
            (0..units.list.len() as u32).rev().filter(|&unit| units.list[unit as usize].is_kept).collect();
        kept.sort_by_key(|&unit| units.list[unit as usize].phase.unwrap_or(u32::MAX));
        let sorted = graph.link(units, &kept);
        let mut phased: Vec<(u32, u32)> =
            sorted.iter().filter_map(|&unit| Some((units.list[unit as usize].phase?, unit))).collect();
        phased.sort_unstable_by_key(|&(phase, unit)| (phase, std::cmp::Reverse(unit)));
        for run in phased.chunk_by(|a, b| a.0 == b.0) {
            for &(_, unit) in run {
                let node = &mut graph.nodes[unit as usize];
                (node.phase, node.waiting) = (Some(graph.phases.len()), node.waiting + 1);
            }
            graph.phases.push(Phase { members: run.iter().map(|&(_, unit)| unit).collect(), left: run.len() });
        }
        graph.roots = kept.into_iter().filter(|&unit| units.list[unit as usize].phase.is_none()).collect();
        graph.roots.iter().for_each(|&unit| graph.nodes[unit as usize].waiting += 1);
        graph.measure(units, &sorted);
        graph
    }

    /// Finds the inputs of all that the kept units need, and returns those units, inputs first.
    fn link(&mut self, units: &Units, kept: &[u32]) -> Vec<u32> {
        let (mut sorted, mut seen) = (Vec::with_capacity(self.nodes.len()), vec![false; self.nodes.len()]);
        let mut stack: Vec<(u32, bool)> = Vec::with_capacity(kept.len() + 32);
        stack.extend(kept.iter().rev().map(|&unit| (unit, false)));
        while let Some((id, is_finished)) = stack.pop() {
            if is_finished {
                sorted.push(id);
            } else if !std::mem::replace(&mut seen[id as usize], true) {
                let (unit, mut inputs) = (&units.list[id as usize], SmallVec::<[u32; 4]>::new());
                units.each_input(unit, |temp| {
                    let input = units.temps[temp].unit;
                    if input != id && !inputs.contains(&input) {
                        inputs.push(input);
                        self.nodes[input as usize].waiting += 1;
                    }
                });
                stack.push((id, true));
                stack.extend(inputs.iter().rev().map(|&input| (input, false)));
                let source = unit.condition.as_ref().and_then(temp_index).map(|temp| units.temps[temp].unit);
                let node = &mut self.nodes[id as usize];
                node.compare = source.filter(|&source| units.list[source as usize].role == Role::SetsScc);
                node.clobbers_scc = source != node.compare
                    || units.insts[unit.places()]
                        .iter()
                        .any(|inst| inst.writes().contains(Special::SCC) || inst.is_call());
                node.inputs = inputs;
            }
        }
        sorted
    }

    fn measure(&mut self, units: &Units, sorted: &[u32]) {
        let mut needs = vec![0; self.nodes.len()];
        let mut phase_depths = vec![0; self.phases.len() + 1];
        for &id in sorted {
            let node = &self.nodes[id as usize];
            let (mut need, mut ties) = (0, 0);
            let mut depth = node.phase.map_or(0, |phase| phase_depths[phase]);
            for &input in &node.inputs {
                depth = depth.max(self.nodes[input as usize].depth + 1);
                (need, ties) = match needs[input as usize] {
                    other if other > need => (other, 0),
                    other => (need, ties + u32::from(other == need)),
                };
            }
            needs[id as usize] = (need + ties).max(1);
            let priority = match units.list[id as usize].role {
                Role::Export => 0,
                _ if node.inputs.is_empty() && node.phase.is_none() => 0,
                _ => needs[id as usize],
            };
            if let Some(phase) = node.phase {
                phase_depths[phase + 1] = phase_depths[phase + 1].max(depth + 1);
            }
            let node = &mut self.nodes[id as usize];
            (node.priority, node.depth) = (priority, depth);
        }
    }
}
