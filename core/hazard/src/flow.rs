//! Ways through the flow graph: backwards from one instruction, or forwards until nothing changes.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use wavelens_isa::Reg;

use crate::Rule;
use crate::code::{Code, Mode};
use crate::node::{Id, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Go,
    /// Nothing further back on this path matters.
    Stop,
    Found,
}

impl Step {
    pub fn of(found: bool, stop: bool) -> Step {
        match (found, stop) {
            (true, _) => Step::Found,
            (_, true) => Step::Stop,
            _ => Step::Go,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub producer: Id,
    pub state: u32,
    /// When explaining: the wait or nop that would have stopped the search.
    pub cover: Option<Id>,
}

/// The last instructions of blocks that a walk has entered, each with its state and its cover.
pub type Seen = FxHashSet<(Id, u32, Option<Id>)>;

impl Code {
    /// Walks back from an instruction along every path. `step` keeps what it has seen on a path in its number, which
    /// starts at 0 and must have few values.
    pub fn walk_back(&self, from: Id, step: &mut dyn FnMut(&mut u32, Id) -> Step) -> SmallVec<[Hit; 2]> {
        self.walk_unseen(from, &mut Seen::default(), step)
    }

    /// [`Code::walk_back`] for a rule that can reach any distance. Edges that an earlier walk with the same rule and register found nothing behind are not walked again, which keeps the time linear.
    pub fn walk_far(
        &self,
        from: Id,
        rule: Rule,
        reg: Reg,
        step: &mut dyn FnMut(&mut u32, Id) -> Step,
    ) -> SmallVec<[Hit; 2]> {
        let mut fruitless = self.fruitless.borrow_mut();
        let known = fruitless.iter().position(|known| (known.0, known.1) == (rule, reg));
        let mut seen = known.map(|index| fruitless.swap_remove(index).2).unwrap_or_default();
        let hits = self.walk_unseen(from, &mut seen, step);
        fruitless.extend((hits.is_empty() && !seen.is_empty()).then_some((rule, reg, seen)));
        hits
    }

    fn walk_unseen(&self, from: Id, seen: &mut Seen, step: &mut dyn FnMut(&mut u32, Id) -> Step) -> SmallVec<[Hit; 2]> {
        let mut hits = SmallVec::new();
        let mut paths = SmallVec::<[_; 4]>::new();
        paths.push((self.previous(from), 0, None));
        'paths: while let Some((mut id, mut state, mut cover)) = paths.pop() {
            while !self.is_head(id) {
                if !self[id].is_meta {
                    match step(&mut state, id) {
                        Step::Go => {}
                        Step::Stop if self.mode == Mode::Explain && cover.is_none() && self[id].is_padding() => {
                            cover = Some(id);
                        }
                        Step::Stop => continue 'paths,
                        Step::Found => {
                            hits.push(Hit { producer: id, state, cover });
                            continue 'paths;
                        }
                    }
                }
                id = self.previous(id);
            }
            for edge in &self.blocks[id].predecessors {
                let last = if self.is_head(edge.branch) { self.previous(edge.branch) } else { edge.branch };
                if seen.insert((last, state, cover)) {
                    paths.push((last, state, cover));
                }
            }
        }
        hits
    }

    /// [`Code::walk_back`] for a rule that needs no memory of the path.
    pub fn search(&self, from: Id, step: &dyn Fn(&Node) -> Step) -> SmallVec<[Hit; 2]> {
        self.walk_back(from, &mut |_, id| step(&self[id]))
    }

    /// The blocks in reverse postorder, then those that the entry does not reach.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::with_capacity(self.blocks.len()), vec![false; self.blocks.len()]);
        let mut stack = Vec::new();
        for root in 0..self.blocks.len() {
            let first = order.len();
            stack.extend((!std::mem::replace(&mut seen[root], true)).then_some((root, 0)));
            while let Some((block, visited)) = stack.pop() {
                let Some(&next) = self.blocks[block].successors.get(visited) else {
                    order.push(block);
                    continue;
                };
                stack.push((block, visited + 1));
                stack.extend((!std::mem::replace(&mut seen[next], true)).then_some((next, 0)));
            }
            order[first..].reverse();
        }
        order
    }

    /// Visits every block, and again each block that a visit names by pushing it, until none is named.
    pub fn settle(&self, visit: &mut dyn FnMut(usize, &mut Vec<usize>)) {
        let mut waiting: Vec<usize> = (0..self.blocks.len()).rev().collect();
        let (mut is_waiting, mut named) = (vec![true; self.blocks.len()], Vec::new());
        while let Some(block) = waiting.pop() {
            is_waiting[block] = false;
            visit(block, &mut named);
            waiting.extend(named.drain(..).filter(|&block| !std::mem::replace(&mut is_waiting[block], true)));
        }
    }
}
