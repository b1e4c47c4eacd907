//! Rewrites each region, innermost first, so that it has only if-then and do-while shapes.
//!
//! A region's nodes (blocks and inner regions) are put in one order. `Flow` blocks between them skip a node, or repeat
//! a loop, on conditions that phis carry from the original branches.

mod phis;

use crate::analysis::regions::{RegionId, Regions};
use crate::prelude::*;

/// For one target block: the blocks whose branch decides whether it runs, each with that condition.
type Predicates = Vec<(BlockId, Value)>;

/// What outlives one region.
struct Shared {
    regions: Regions,
    /// By block: its immediate dominator, kept up to date while edges change.
    dominators: Vec<Option<BlockId>>,
    /// By block: a dominator that is in no loop, above which no value needs to be sought.
    floors: Vec<BlockId>,
    flow_count: usize,
}

struct Structurizer<'a> {
    env: Env<'a>,
    f: &'a mut Function,
    shared: &'a mut Shared,
    region: RegionId,
    /// The entries of the nodes still to be placed, the next one last.
    order: Vec<BlockId>,
    visited: FxHashSet<BlockId>,
    previous: Option<BlockId>,
    /// The last node of the loop that starts at a block.
    loop_ends: FxHashMap<BlockId, BlockId>,
    forward: FxHashMap<BlockId, Predicates>,
    /// For a loop's start: the conditions under which the loop is left.
    backward: FxHashMap<BlockId, Predicates>,
    skips: Vec<InstId>,
    repeats: Vec<InstId>,
    flows: FxHashSet<BlockId>,
    /// The source position and the weights of the branch that ended each block.
    origins: FxHashMap<BlockId, Inst>,
    phis: phis::Repairs,
}

pub fn structurize(env: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let tree = Dominators::of(f);
    let loops = Loops::of(f, &tree);
    let mut floors = vec![f.entry(); f.block_capacity()];
    for &block in tree.preorder() {
        floors[block.index()] =
            tree.parent(block).filter(|_| loops.at(block).is_some()).map_or(block, |parent| floors[parent.index()]);
    }
    let dominators = (0..f.block_capacity() as u32).map(|block| tree.parent(BlockId(block))).collect();
    let shared = &mut Shared { regions: Regions::of(f, &tree), dominators, floors, flow_count: 0 };
    for region in shared.regions.inner_first() {
        let (order, visited, previous, loop_ends, forward, backward, skips, repeats, flows, origins, phis) =
            Default::default();
        Structurizer {
            env,
            f,
            shared,
            region,
            order,
            visited,
            previous,
            loop_ends,
            forward,
            backward,
            skips,
            repeats,
            flows,
            origins,
            phis,
        }
        .run();
    }
}

fn set_predicate(predicates: &mut Predicates, block: BlockId, value: Value) {
    match predicates.iter_mut().find(|(known, _)| *known == block) {
        Some(entry) => entry.1 = value,
        None => predicates.push((block, value)),
    }
}

impl Structurizer<'_> {
    fn run(&mut self) {
        self.order_nodes();
        let nodes = self.order.clone();
        for &node in nodes.iter().rev() {
            self.gather_predicates(node);
            self.visited.insert(node);
            for target in self.targets(node) {
                if self.visited.contains(&target) {
                    self.loop_ends.insert(target, node);
                }
            }
        }
        self.create_flow();
        self.insert_conditions(false);
        self.insert_conditions(true);
        self.restore_phis();
        self.invert_comparisons(&nodes);
        self.simplify_phis();
        self.restore_dominance();
    }

    fn entry(&self) -> BlockId {
        self.shared.regions.all[self.region].entry
    }

    fn exit(&self) -> BlockId {
        self.shared.regions.all[self.region].exit
    }

    fn is_in(&self, region: RegionId, block: BlockId) -> bool {
        self.shared.regions.contains(region, block)
    }

    /// The inner region that a block of this region lies in.
    fn inner_region(&self, block: BlockId) -> Option<RegionId> {
        self.shared.regions.around(block).take_while(|&id| id != self.region).last()
    }

    fn targets(&self, node: BlockId) -> graph::Targets {
        match self.inner_region(node) {
            Some(inner) => smallvec::smallvec![self.shared.regions.all[inner].exit],
            None => self.f.successors(node).into(),
        }
    }

    /// A block's dominators, up to the region's entry.
    fn dominators(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let entry = self.entry();
        std::iter::successors(Some(block), move |&block| {
            self.shared.dominators[block.index()].filter(|_| block != entry)
        })
    }

    fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.dominators(b).take(16).any(|block| block == a)
            || !self.dominators(a).take(16).any(|block| block == b) && self.dominators(b).any(|block| block == a)
    }

    fn common_dominator(&self, a: BlockId, b: BlockId) -> BlockId {
        // Climbing both in turn costs no more than the distance to where they meet.
        let (mut climbs, mut seen) = ([a, b].map(|block| self.dominators(block)), FxHashSet::default());
        let rounds =
            std::iter::from_fn(|| Some(climbs.each_mut().map(Iterator::next)).filter(|round| *round != [None, None]));
        rounds.flatten().flatten().find(|&block| !seen.insert(block)).unwrap_or(self.entry())
    }

    /// A postorder in which the nodes of each loop are adjacent.
    fn order_nodes(&mut self) {
        let mut pending = vec![(0, self.entry(), None::<FxHashSet<BlockId>>)];
        while let Some((mut at, start, members)) = pending.pop() {
            let is_wanted = |block: &mut BlockId| {
                *block != self.exit() && members.as_ref().is_none_or(|members| members.contains(block))
            };
            let components = graph::components(start, &|node| {
                let mut targets = self.targets(node);
                targets.retain(is_wanted);
                targets
            });
            for component in components {
                if let [rest @ .., header] = &component[..]
                    && rest.len() > 1
                {
                    pending.push((at, *header, Some(rest.iter().copied().collect())));
                }
                self.order.resize(self.order.len().max(at + component.len()), start);
                self.order[at..at + component.len()].copy_from_slice(&component);
                at += component.len();
            }
        }
    }

    fn gather_predicates(&mut self, node: BlockId) {
        let (mut forward, mut backward) = (Predicates::new(), Predicates::new());
        for source in self.f.predecessors(node).collect::<Vec<_>>() {
            if !self.is_in(self.region, source) {
                continue;
            }
            if let Some(inner) = self.inner_region(source) {
                match self.shared.regions.all[inner].entry {
                    entry if entry == node => {}
                    entry if self.visited.contains(&entry) => set_predicate(&mut forward, entry, Value::TRUE),
                    entry => set_predicate(&mut backward, entry, Value::FALSE),
                }
                continue;
            }
            let is_forward = self.visited.contains(&source);
            let branch = &self.f[self.f.end_of(source)];
            let (&[condition], &[if_true, if_false]) = (branch.operands(), branch.blocks()) else {
                set_predicate(
                    if is_forward { &mut forward } else { &mut backward },
                    source,
                    Value::Int(1, is_forward.into()),
                );
                continue;
            };
            let other = if if_true == node { if_false } else { if_true };
            let is_else = self.visited.contains(&other) && !self.loop_ends.contains_key(&other);
            if is_forward && is_else && !forward.iter().any(|&(known, _)| known == other || known == source) {
                self.hoist_free_values(node, other);
                forward.extend([(other, Value::FALSE), (source, Value::TRUE)]);
                continue;
            }
            let value = match (if_true == node) == is_forward {
                _ if if_true == if_false => Value::Int(1, is_forward.into()),
                true => condition,
                false => cfg::invert_condition(self.f, condition),
            };
            set_predicate(if is_forward { &mut forward } else { &mut backward }, source, value);
        }
        self.forward.insert(node, forward);
        self.backward.insert(node, backward);
    }

    fn remove_terminator(&mut self, block: BlockId) {
        let Some(terminator) = self.f.terminator(block) else { return };
        self.origins.entry(block).or_insert_with(|| self.f[terminator].clone());
        for target in self.f.successors(block).to_vec() {
            self.phis.remove_edge(self.f, block, target);
        }
        self.f.erase(terminator);
    }

    /// Ends a block with a jump, or with a branch whose condition comes later.
    fn terminate(&mut self, block: BlockId, targets: &[BlockId]) -> InstId {
        let condition = &[Value::Poison(Type::I1)][..targets.len() - 1];
        let mut branch = Inst::new(Opcode::Br, Type::Void, condition).with_blocks(targets);
        branch.span = self.origins.get(&block).map_or(Span::default(), |origin| origin.span);
        self.f.insert(Position::End(block), branch)
    }

    fn redirect(&mut self, node: BlockId, target: BlockId, becomes_dominator: bool) {
        let mut dominator = None;
        if let Some(inner) = self.inner_region(node) {
            let old = std::mem::replace(&mut self.shared.regions.all[inner].exit, target);
            for source in self.f.predecessors(old).filter(|&source| self.is_in(inner, source)).collect::<Vec<_>>() {
                self.phis.remove_edge(self.f, source, old);
                self.f.replace_block(self.f.end_of(source), old, target);
                self.phis.add_edge(self.f, source, target);
                dominator = Some(dominator.map_or(source, |other| self.common_dominator(other, source)));
            }
        } else {
            self.remove_terminator(node);
            self.terminate(node, &[target]);
            self.phis.add_edge(self.f, node, target);
            dominator = Some(node);
        }
        if becomes_dominator && dominator.is_some() {
            self.shared.dominators[target.index()] = dominator;
        }
    }

    fn new_flow(&mut self, dominator: BlockId) -> BlockId {
        let name = if self.shared.flow_count == 0 {
            "Flow".into()
        } else {
            Text::from(format!("Flow{}", self.shared.flow_count))
        };
        let flow = self.f.insert_block(name, Some(self.order.last().copied().unwrap_or(self.exit())));
        self.shared.flow_count += 1;
        self.shared.dominators.push(Some(dominator));
        self.shared.regions.innermost.push(Some(self.region));
        self.flows.insert(flow);
        let mut origin = Inst::new(Opcode::Br, Type::Void, &[]);
        origin.span = self.origins.get(&dominator).map_or(Span::default(), |origin| origin.span);
        self.origins.insert(flow, origin);
        flow
    }

    /// A block without a terminator that follows the previous node, or is that node.
    fn open_block(&mut self, must_be_empty: bool) -> BlockId {
        let previous = self.previous.unwrap_or(self.entry());
        if self.inner_region(previous).is_none() {
            self.remove_terminator(previous);
            if !must_be_empty || self.f.after_phis(previous) == Position::End(previous) {
                return previous;
            }
        }
        let flow = self.new_flow(previous);
        self.redirect(previous, flow, true);
        self.previous = Some(flow);
        flow
    }

    /// Where `flow` goes when it skips: the region's exit if nothing else is left, or a new block.
    fn continuation(&mut self, flow: BlockId, may_exit: bool) -> BlockId {
        if !self.order.is_empty() || !may_exit {
            return self.new_flow(flow);
        }
        let exit = self.exit();
        self.shared.dominators[exit.index()] = Some(flow);
        self.phis.add_edge(self.f, flow, exit);
        exit
    }

    fn continue_from(&mut self, block: BlockId) {
        self.previous = Some(block).filter(|&block| block != self.exit());
    }

    fn always_runs(&self, node: BlockId) -> bool {
        let predicates = &self.forward[&node];
        self.previous.is_none_or(|previous| {
            predicates.iter().all(|&(_, value)| value == Value::TRUE)
                && predicates.iter().any(|&(block, _)| self.dominates(block, previous))
        })
    }

    /// Places the nodes in order. Open skips and loops are kept on a stack, so that nesting costs no recursion.
    fn create_flow(&mut self) {
        enum Open {
            Skip { first: BlockId, next: BlockId },
            Loop { start: BlockId, end: BlockId, may_exit: bool },
        }
        let dominates_exit = self.dominates(self.entry(), self.exit());
        let mut open: Vec<(Open, Option<BlockId>)> = Vec::new();
        self.visited.clear();
        loop {
            let mut loop_end = open.last().and_then(|&(_, end)| end);
            let next = self.order.last().copied().filter(|_| loop_end.is_none_or(|end| !self.visited.contains(&end)));
            let next = next.filter(|next| match open.last() {
                Some(&(Open::Skip { first, .. }, _)) => {
                    self.forward[next].iter().all(|&(block, _)| self.dominates(first, block))
                }
                _ => true,
            });
            let Some(node) = next else {
                match open.pop() {
                    Some((Open::Skip { next, .. }, _)) => {
                        self.redirect(self.previous.unwrap_or(next), next, false);
                        self.continue_from(next);
                    }
                    Some((Open::Loop { start, end, may_exit }, _)) => {
                        debug_assert!(self.visited.contains(&end));
                        let latch = self.open_block(false);
                        let next = self.continuation(latch, may_exit);
                        let branch = self.terminate(latch, &[next, start]);
                        self.repeats.push(branch);
                        self.phis.add_edge(self.f, latch, start);
                        self.continue_from(next);
                    }
                    None => break,
                }
                continue;
            };
            let mut may_exit = dominates_exit && open.is_empty();
            if let Some(&end) = self.loop_ends.get(&node) {
                let start = if self.always_runs(node) { node } else { self.open_block(true) };
                open.push((Open::Loop { start, end, may_exit }, Some(end)));
                (may_exit, loop_end) = (false, Some(end));
            }
            self.order.pop();
            self.visited.insert(node);
            if self.always_runs(node) {
                if let Some(previous) = self.previous {
                    self.redirect(previous, node, true);
                }
            } else {
                let flow = self.open_block(false);
                let next = self.continuation(flow, may_exit);
                let branch = self.terminate(flow, &[node, next]);
                self.skips.push(branch);
                self.phis.add_edge(self.f, flow, node);
                self.shared.dominators[node.index()] = Some(flow);
                open.push((Open::Skip { first: node, next }, loop_end));
            }
            self.previous = Some(node);
        }
        if let Some(previous) = self.previous {
            self.redirect(previous, self.exit(), dominates_exit);
        }
    }

    fn insert_conditions(&mut self, for_loops: bool) {
        let default = Value::Int(1, for_loops.into());
        for branch in std::mem::take(if for_loops { &mut self.repeats } else { &mut self.skips }) {
            let (block, target) = (self.f.block_of(branch), self.f[branch].blocks()[usize::from(for_loops)]);
            let predicates =
                if for_loops { &self.backward } else { &self.forward }.get(&target).cloned().unwrap_or_default();
            if let Some(&(_, value)) = predicates.iter().find(|&&(source, _)| source == block) {
                self.f.set_operand(branch, 0, value);
                self.inherit_weights(branch, target, for_loops);
                continue;
            }
            let mut condition = Variable::new(Type::I1);
            let dominator = predicates.iter().fold(block, |common, &(source, _)| self.common_dominator(common, source));
            condition.define(if for_loops { target } else { block }, default);
            condition.define(dominator, default);
            predicates.into_iter().for_each(|(source, value)| condition.define(source, value));
            let value = condition.at_start(self.f, block);
            self.f.set_operand(branch, 0, value);
        }
    }

    /// Keeps a branch's `!prof`. Where its successors changed places, it is kept as `!prof.swapped`.
    fn inherit_weights(&mut self, branch: InstId, target: BlockId, target_is_second: bool) {
        let Some(origin) = self.origins.get(&self.f.block_of(branch)) else { return };
        if let Some(weights) = origin.metadata("prof") {
            let swapped = origin.blocks().get(usize::from(target_is_second)) != Some(&target);
            self.f[branch].detail_mut().metadata.push((if swapped { "prof.swapped" } else { "prof" }.into(), weights));
        }
    }

    /// Folds the complement of a comparison that has no other use into its predicate.
    fn invert_comparisons(&mut self, nodes: &[BlockId]) {
        let f = &mut *self.f;
        for &(_, value) in nodes.iter().flat_map(|node| self.forward[node].iter().chain(&self.backward[node])) {
            let Some(not) = value.inst().filter(|&not| f.is_placed(not) && f.use_count(not) > 0) else { continue };
            let Some(compare) = f.complement_of(value).and_then(Value::inst).filter(|&id| f.use_count(id) == 1) else {
                continue;
            };
            f[compare].op = match f[compare].op {
                Opcode::ICmp(predicate) => Opcode::ICmp(predicate.inverse()),
                Opcode::FCmp(predicate) => Opcode::FCmp(predicate.inverse()),
                _ => continue,
            };
            f.replace(not, compare.into());
        }
    }
}
