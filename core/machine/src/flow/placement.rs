//! Orders the blocks so that the likely edges are fall-throughs: loops from the inside out, and then the function.

use wavelens_mir::analysis::LoopId;
use wavelens_mir::{BlockId, Function};

use super::branches::{Ending, analyse, explicit, opposite, rewrite, settle};
use super::chains::{Chains, exceeds};
use super::folding;

pub fn run(f: &mut Function) {
    if f.next_block(f.entry()).is_none() {
        return;
    }
    arrange(f);
    let shape = |f: &Function| (f.block_list(), f.all_insts().count());
    let before = shape(f);
    if before.0.len() > 3 {
        folding::fold(f, true);
        if shape(f) != before {
            arrange(f);
        }
    }
    // Of two branches in a row, the likelier goes first.
    for block in f.block_list() {
        if let Some(Ending { conditional: Some((op, taken)), jump: Some(other) }) = analyse(f, block)
            && f.probability(block, other) > f.probability(block, taken)
        {
            rewrite(f, block, Ending { conditional: Some((opposite(op), other)), jump: Some(taken) });
        }
    }
}

fn arrange(f: &mut Function) {
    let mut chains = Chains::new(f);
    for id in chains.loops.ids() {
        chains.scope = Some(id);
        let mut blocks = chains.loops[id].blocks.clone();
        blocks.retain(|&block| chains.f.has_block(block));
        let Some(&header) = blocks.first() else { continue };
        let (mut top, mut tops) = (header, Vec::new());
        while let Some(better) = chains.better_top(top, header).filter(|better| !tops.contains(better)) {
            tops.push(better);
            chains.settled[better.index()] = Some((top, false));
            top = better;
        }
        let exit = (top == header).then(|| chains.best_exit(id, &blocks)).flatten();
        chains.build(top, &blocks);
        exit.into_iter().for_each(|(exit, flow)| chains.rotate(chains.chain(top), exit, flow));
    }
    chains.scope = None;
    let (entry, blocks) = (chains.f.entry(), chains.f.block_list());
    chains.build(entry, &blocks);
    let whole = chains.chain(entry);
    let order = std::mem::take(&mut chains.members[whole]);
    let endings: Vec<Option<Ending>> = order.iter().map(|&block| explicit(f, block, f.next_block(block))).collect();
    order.windows(2).for_each(|pair| f.move_block(pair[1], Some(pair[0])));
    for (block, ending) in order.into_iter().zip(endings) {
        ending.into_iter().for_each(|ending| settle(f, block, ending));
    }
}

impl Chains<'_> {
    /// The heaviest edge from outside the loop that could fall into `top`.
    fn entering_flow(&self, top: BlockId) -> f64 {
        let has_better_target = |from: BlockId| {
            self.f
                .successors(from)
                .any(|to| !self.in_scope(to) && self.share(from, to) > self.share(from, top) && self.starts_chain(to))
        };
        let sources = self.f[top]
            .predecessors
            .iter()
            .filter(|&&from| !self.in_scope(from) && self.ends_chain(from) && !has_better_target(from));
        sources.map(|&from| self.flow(from, top)).fold(0.0, f64::max)
    }

    /// A block at the loop's bottom that saves more branches at its top.
    fn better_top(&self, top: BlockId, header: BlockId) -> Option<BlockId> {
        if !self.starts_chain(top) {
            return None;
        }
        let mut best: Option<(BlockId, f64)> = None;
        for &from in self.f[top].predecessors.iter().filter(|&&from| self.in_scope(from) && from != header) {
            if let [above] = self.f[from].predecessors[..]
                && self.f.successors(above).len() == 2
                && self.f.has_edge(above, top)
            {
                continue;
            }
            let gain = self.gain_at_top(from, top);
            if gain > 1e-7
                && best.is_none_or(|(_, most)| {
                    exceeds(gain, most) || (!exceeds(most, gain) && self.f.next_block(from) == Some(top))
                })
            {
                best = Some((from, gain));
            }
        }
        let (mut block, _) = best?;
        while let [above] = self.f[block].predecessors[..] {
            if self.f.successors(above).len() != 1 || above == header {
                break;
            }
            block = above;
        }
        Some(block).filter(|&block| self.starts_chain(block))
    }

    fn gain_at_top(&self, new: BlockId, old: BlockId) -> f64 {
        let exit = self.f.successors(new).find(|&to| to != old).map_or(0.0, |to| self.flow(new, to));
        let sources =
            self.f[new].predecessors.iter().copied().filter(|&from| self.in_scope(from) && self.ends_chain(from));
        let feeder = sources
            .reduce(|best, other| if exceeds(self.flow(other, new), self.flow(best, new)) { other } else { best });
        let (mut lost, mut replacement) = (0.0, 0.0);
        if let Some(feeder) = feeder {
            let is_free = |&to: &BlockId| {
                to != new
                    && to != feeder
                    && self.settled[to.index()].is_none()
                    && self.in_scope(to)
                    && self.starts_chain(to)
                    && self.chain(to) != self.chain(feeder)
            };
            replacement = self.f.successors(feeder).filter(is_free).map(|to| self.flow(feeder, to)).fold(0.0, f64::max);
            lost = self.flow(feeder, new);
            if exceeds(replacement, lost) {
                (lost, replacement) = (0.0, 0.0);
            }
        }
        self.flow(new, old) + replacement - self.entering_flow(old) - exit - lost
    }

    /// The block from which it is best to fall out of the loop, and how often that happens.
    fn best_exit(&self, id: LoopId, blocks: &[BlockId]) -> Option<(BlockId, f64)> {
        if blocks.len() == 1 || !self.starts_chain(self.loops[id].header) {
            return None;
        }
        let mut best: Option<(BlockId, f64)> = None;
        let mut leaving_to_outer = Vec::new();
        for &block in blocks.iter().filter(|&&block| self.ends_chain(block)) {
            let targets = || self.f.successors(block).filter(move |&to| self.chain(to) != self.chain(block));
            let stays = targets().any(|to| self.in_scope(to));
            for to in targets().filter(|&to| !self.in_scope(to)) {
                let (depth, flow) = (self.loops.depth(to), self.flow(block, to));
                if self.loops.innermost(to).is_some_and(|outer| self.loops.contains(outer, block)) {
                    leaving_to_outer.push(block);
                }
                let is_better = |(_, most)| {
                    depth > 0 || exceeds(flow, most) || (self.f.next_block(block) == Some(to) && !exceeds(most, flow))
                };
                if stays && best.is_none_or(is_better) {
                    best = Some((block, flow));
                }
            }
        }
        best.filter(|(block, _)| leaving_to_outer.is_empty() || leaving_to_outer.contains(block))
    }

    /// Turns the loop's chain so that `exit` comes last.
    fn rotate(&mut self, chain: usize, exit: BlockId, flow: f64) {
        let blocks = &self.members[chain];
        let (top, bottom) = (blocks[0], blocks[blocks.len() - 1]);
        let Some(place) =
            blocks.iter().position(|&block| block == exit).filter(|_| bottom != exit && top != self.f.entry())
        else {
            return;
        };
        let entering = self.entering_flow(top);
        let can_fall_out = self.f.successors(bottom).any(|to| !self.in_scope(to) && self.starts_chain(to));
        let loses_edge = self.f.has_edge(exit, blocks[place + 1]) && !self.f.has_edge(bottom, top);
        if entering == 0.0 || !(can_fall_out || !exceeds(flow, entering) || loses_edge) {
            self.members[chain].rotate_left(place + 1);
        }
    }
}
