//! Grows chains of blocks along their likeliest edges.

use wavelens_mir::analysis::{Dominators, LoopId, Loops};
use wavelens_mir::{BlockId, Function};

use super::branches::{analyse, falls_through};
use super::duplication;

/// An edge this likely is laid out even though its target has other predecessors still to come.
const HOT: f64 = 0.8;

pub struct Chains<'a> {
    pub f: &'a mut Function,
    pub loops: Loops,
    frequencies: Vec<f64>,
    post_dominators: Dominators,
    /// A chain is named by the index of a block that is in it.
    pub chain_of: Vec<usize>,
    pub members: Vec<Vec<BlockId>>,
    unplaced_predecessors: Vec<u32>,
    ready: Vec<BlockId>,
    /// The loop that is being laid out.
    pub scope: Option<LoopId>,
    /// Edges that were chosen ahead, each with whether its target is to be copied into its other predecessors.
    pub settled: Vec<Option<(BlockId, bool)>>,
}

/// Whether the first is greater by more than rounding.
pub fn exceeds(a: f64, b: f64) -> bool {
    a > b + b.abs() * 1e-7
}

impl<'a> Chains<'a> {
    pub fn new(f: &'a mut Function) -> Chains<'a> {
        let (loops, count) = (Loops::of(f), f.block_capacity());
        let mut chains = Chains {
            frequencies: wavelens_mir::analysis::block_frequencies(f, &loops),
            post_dominators: Dominators::post(f),
            chain_of: (0..count).collect(),
            members: (0..count as u32).map(|index| vec![BlockId(index)]).collect(),
            unplaced_predecessors: vec![0; count],
            ready: Vec::new(),
            scope: None,
            settled: vec![None; count],
            loops,
            f,
        };
        for block in chains.f.block_list() {
            if let Some(next) = chains
                .f
                .next_block(block)
                .filter(|_| analyse(chains.f, block).is_none() && falls_through(chains.f, block))
            {
                chains.append(chains.chain(block), next);
            }
        }
        chains.settle_triangles();
        chains
    }

    /// Where one short detour follows another, both are taken to be skipped, and laid out of the way.
    fn settle_triangles(&mut self) {
        let f = &*self.f;
        let join_of = |block: BlockId| {
            let join = f.successors(block).find(|&to| self.post_dominators.dominates(to, block))?;
            let can_copy =
                || f[join].predecessors.iter().all(|&from| from == block || duplication::can_take(f, from, join));
            (f.successors(block).len() == 2 && self.share(block, join) >= 0.5 && self.is_duplicable(join) && can_copy())
                .then_some(join)
        };
        let mut edges = Vec::new();
        let mut head_of: Vec<Option<BlockId>> = vec![None; f.block_capacity()];
        for (block, join) in f.blocks().filter_map(|block| Some((block, join_of(block)?))) {
            edges.extend(head_of[block.index()].into_iter().flat_map(|head| [(head, block), (block, join)]));
            head_of[join.index()] = Some(block);
        }
        edges.into_iter().for_each(|(from, to)| self.settled[from.index()] = Some((to, true)));
    }

    pub fn chain(&self, block: BlockId) -> usize {
        self.chain_of[block.index()]
    }

    pub fn in_scope(&self, block: BlockId) -> bool {
        self.scope.is_none_or(|id| self.loops.contains(id, block))
    }

    pub fn starts_chain(&self, block: BlockId) -> bool {
        self.members[self.chain(block)].first() == Some(&block)
    }

    pub fn ends_chain(&self, block: BlockId) -> bool {
        self.members[self.chain(block)].last() == Some(&block)
    }

    pub fn frequency(&self, block: BlockId) -> f64 {
        self.frequencies[block.index()]
    }

    pub fn share(&self, from: BlockId, to: BlockId) -> f64 {
        self.f.probability(from, to).fraction()
    }

    pub fn flow(&self, from: BlockId, to: BlockId) -> f64 {
        self.frequency(from) * self.share(from, to)
    }

    fn append(&mut self, chain: usize, block: BlockId) {
        let moved = std::mem::take(&mut self.members[self.chain_of[block.index()]]);
        moved.iter().for_each(|block| self.chain_of[block.index()] = chain);
        self.members[chain].extend(moved);
    }

    /// Lays out all of `blocks`, starting from `top`.
    pub fn build(&mut self, top: BlockId, blocks: &[BlockId]) {
        let chain = self.chain(top);
        self.ready.clear();
        for &head in blocks {
            let own = self.chain(head);
            if self.starts_chain(head) {
                let sources = self.members[own].iter().flat_map(|&block| &self.f[block].predecessors);
                self.unplaced_predecessors[own] =
                    sources.filter(|&&from| self.in_scope(from) && self.chain(from) != own).count() as u32;
                self.ready.extend((self.unplaced_predecessors[own] == 0 && own != chain).then_some(head));
            }
        }
        self.release_successors(chain, top);
        let mut unplaced = blocks.iter().copied();
        while let Some(&last) = self.members[chain].last() {
            let best = self.best_successor(last, chain);
            let copies = best.is_some_and(|(to, copies)| {
                copies || (self.is_duplicable(to) && self.can_copy_to_others(last, to, chain))
            });
            let next = best.map(|(to, _)| to).or_else(|| self.best_ready(chain));
            let first_unplaced = || unplaced.find(|&block| self.f.has_block(block) && self.chain(block) != chain);
            let Some(next) = next.or_else(first_unplaced).map(|block| self.members[self.chain(block)][0]) else {
                return;
            };
            if copies && self.duplicate(last, next, chain, top) {
                continue;
            }
            let joined = self.chain(next);
            self.unplaced_predecessors[joined] = 0;
            self.release_successors(joined, top);
            self.append(chain, next);
        }
    }

    fn release_successors(&mut self, chain: usize, top: BlockId) {
        for index in 0..self.members[chain].len() {
            for edge in self.f[self.members[chain][index]].successors.clone() {
                let target = self.chain(edge.to);
                if self.in_scope(edge.to) && target != chain && edge.to != top && self.unplaced_predecessors[target] > 0
                {
                    self.unplaced_predecessors[target] -= 1;
                    self.ready.extend((self.unplaced_predecessors[target] == 0).then(|| self.members[target][0]));
                }
            }
        }
    }

    fn best_ready(&mut self, chain: usize) -> Option<BlockId> {
        self.ready.retain(|block| self.chain_of[block.index()] != chain && self.f.has_block(*block));
        self.ready
            .iter()
            .copied()
            .reduce(|best, other| if exceeds(self.frequency(other), self.frequency(best)) { other } else { best })
    }

    fn is_open(&self, block: BlockId, chain: usize) -> bool {
        self.in_scope(block) && self.chain(block) != chain
    }

    /// The successors that could come next, and the share of all that are still in question.
    fn viable_successors(&self, block: BlockId, chain: usize) -> (Vec<BlockId>, f64) {
        let open = || self.f.successors(block).filter(|&to| self.is_open(to, chain));
        (open().filter(|&to| self.starts_chain(to)).collect(), open().map(|to| self.share(block, to)).sum())
    }

    fn best_successor(&mut self, block: BlockId, chain: usize) -> Option<(BlockId, bool)> {
        let (viable, _) = self.viable_successors(block, chain);
        if let Some(edge) = self.settled[block.index()].take().filter(|(to, _)| viable.contains(to)) {
            return Some(edge);
        }
        if self.is_trellis(block, &viable, chain) {
            return self.best_in_trellis(block, &viable, chain);
        }
        let (mut best, mut duplicable) = (None, Vec::new());
        for &to in &viable {
            let share = self.share(block, to);
            if self.has_better_predecessor(block, to, chain) {
                duplicable.extend(self.is_duplicable(to).then_some(to));
            } else if best.is_none_or(|best| exceeds(share, self.share(block, best))) {
                best = Some(to);
            }
        }
        let is_likely = |to| best.is_none_or(|best| !exceeds(self.share(block, best), self.share(block, to)));
        let pays = |&to: &BlockId| {
            is_likely(to) && self.can_copy_to_others(block, to, chain) && self.copying_pays(block, to, best, chain)
        };
        duplicable.into_iter().find(pays).or(best).map(|to| (to, false))
    }

    fn has_better_predecessor(&self, block: BlockId, to: BlockId, chain: usize) -> bool {
        let is_rival = |from: BlockId| {
            from != block && self.is_open(from, chain) && self.chain(from) != self.chain(to) && self.ends_chain(from)
        };
        let rivals = || self.f[to].predecessors.iter().copied().filter(|&from| is_rival(from));
        self.unplaced_predecessors[self.chain(to)] > 0
            && rivals().any(|from| !exceeds(self.flow(block, to) * (1.0 - HOT), self.flow(from, to) * HOT))
    }

    fn has_same_successors(&self, a: BlockId, b: BlockId) -> bool {
        !self.f.has_edge(b, b)
            && self.f.successors(a).len() == self.f.successors(b).len()
            && self.f.successors(b).all(|to| self.f.has_edge(a, to))
    }

    /// Whether both successors are shared with other blocks that lead to just these two.
    fn is_trellis(&self, block: BlockId, viable: &[BlockId], chain: usize) -> bool {
        viable.len() == 2
            && viable.iter().all(|&to| {
                let mut count = 0;
                for &from in &self.f[to].predecessors {
                    if viable.contains(&from) {
                        if !self.f.successors(from).all(|next| viable.contains(&next)) {
                            return false;
                        }
                    } else if from != block && self.is_open(from, chain) && self.chain(from) != self.chain(to) {
                        count += 1;
                        if !self.has_same_successors(block, from) {
                            return false;
                        }
                    }
                }
                count > 0
            })
    }

    /// Chooses the two heaviest edges into the successors that start at different blocks.
    fn best_in_trellis(&mut self, block: BlockId, viable: &[BlockId], chain: usize) -> Option<(BlockId, bool)> {
        let sources = |to: BlockId| {
            let is_free =
                |&from: &BlockId| from == block || (self.is_open(from, chain) && self.chain(from) != self.chain(to));
            self.f[to].predecessors.iter().copied().filter(is_free).collect::<Vec<_>>()
        };
        let [first, second] = [viable[0], viable[1]].map(sources);
        let pairs = first.iter().flat_map(|&a| second.iter().filter(move |&&b| b != a).map(move |&b| [a, b]));
        let weight = |[a, b]: [BlockId; 2]| self.flow(a, viable[0]) + self.flow(b, viable[1]);
        let best = pairs.reduce(|best, other| if exceeds(weight(other), weight(best)) { other } else { best })?;
        let ours = best.iter().position(|&from| from == block)?;
        let (near, far) = (viable[ours], viable[1 - ours]);
        if best[1 - ours] == near
            && self.is_duplicable(far)
            && self.can_copy_to_others(block, far, chain)
            && self.copying_pays(block, far, Some(near), chain)
        {
            return Some((far, true));
        }
        self.settled[best[1 - ours].index()] = Some((far, false));
        Some((near, false))
    }

    fn is_duplicable(&self, block: BlockId) -> bool {
        self.f.successors(block).len() != 1 && block != self.f.entry() && duplication::is_worthwhile(self.f, block)
    }

    fn can_copy_to_others(&self, block: BlockId, to: BlockId, chain: usize) -> bool {
        let mut copies = 0;
        for &from in &self.f[to].predecessors {
            if from == block || !self.in_scope(from) || (self.chain(from) == chain && self.f.successors(to).len() > 0) {
                continue;
            }
            if duplication::can_take(self.f, from, to) {
                copies += 1;
            } else if self.f.successors(block).len() < 2 || !self.has_same_successors(block, from) {
                return false;
            }
        }
        copies > 0 && (self.f.successors(to).len() == 0 || copies < self.f.successors(to).len())
    }

    /// Whether falling into `to` and copying it into its other predecessors takes fewer branches than going to `other`.
    fn copying_pays(&self, block: BlockId, to: BlockId, other: Option<BlockId>, chain: usize) -> bool {
        let is_better = |old: f64, new: f64| old - new >= 0.02;
        let (direct, around) = (self.flow(block, to), other.map_or(0.0, |other| self.flow(block, other)));
        let (onward, total) = self.viable_successors(to, chain);
        if onward.is_empty() {
            return is_better(direct, around);
        }
        let others =
            self.f[to].predecessors.iter().filter(|&&from| from != to && from != block && self.is_open(from, chain));
        let entering = others.map(|&from| self.flow(from, to)).fold(0.0, f64::max);
        let rest = self.frequency(to) - entering;
        let (less, more) = (entering.min(rest), entering.max(rest));
        let join = onward.iter().copied().find(|&next| self.post_dominators.dominates(next, to));
        let main = join.map_or_else(
            || onward.iter().map(|&next| self.share(to, next)).fold(0.0, f64::max),
            |join| self.share(to, join),
        );
        let side = total - main;
        if join.is_none_or(|join| main > total / 2.0 && !self.has_better_predecessor(to, join, chain)) {
            is_better(direct + self.frequency(to) * side, around + less * main + more * side)
        } else {
            is_better(direct + self.frequency(to) * main, around + less * total + more * main)
        }
    }

    /// Copies a short block into its predecessors. True if it need not follow `last` any more.
    fn duplicate(&mut self, last: BlockId, block: BlockId, chain: usize, top: BlockId) -> bool {
        if !self.is_duplicable(block) || !self.f.has_edge(last, block) || self.members[self.chain(block)].len() > 1 {
            return false;
        }
        let mut takers: Vec<BlockId> = self.f[block]
            .predecessors
            .iter()
            .copied()
            .filter(|&from| duplication::can_take(self.f, from, block))
            .collect();
        // The block that falls into it takes a copy only if the original can then go.
        let is_all = takers.len() == self.f[block].predecessors.len();
        takers.retain(|&from| is_all || from != last);
        for &from in &takers {
            duplication::copy_into(self.f, block, from);
            for to in self.f.successors(from).filter(|_| self.is_open(from, chain)).collect::<Vec<_>>() {
                let target = self.chain(to);
                self.unplaced_predecessors[target] += u32::from(self.is_open(to, chain) && target != self.chain(from));
            }
        }
        if self.f[block].predecessors.is_empty() {
            let own = self.chain(block);
            self.release_successors(own, top);
            self.members[own].clear();
            self.f.remove_block(block);
        }
        takers.contains(&last) || !self.f.has_block(block)
    }
}
