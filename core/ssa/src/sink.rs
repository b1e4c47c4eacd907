//! Moves instructions down into the branch that needs their results.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use wavelens_isa::op;
use wavelens_mir::analysis::{Dominators, Loops, block_frequencies};
use wavelens_mir::{BlockId, Function, InstId, OpClass, Opcode, Operand, Place, Probability, Special, VReg, inst};

use crate::graph::Graph;
use crate::motion::*;

struct Sinker<'g, 'f> {
    g: &'g mut Graph<'f>,
    dominators: Dominators,
    post: Dominators,
    loops: Loops,
    frequencies: Vec<f64>,
    changing: Special,
    considered: FxHashSet<(BlockId, BlockId)>,
    to_split: Vec<(BlockId, BlockId)>,
}

pub fn sink(f: &mut Function) {
    if f.blocks().all(|block| f.successors(block).len() < 2) {
        return;
    }
    let (changing, g) = (written_specials(f), &mut Graph::new(f));
    loop {
        let (dominators, post) = (Dominators::new(g), Dominators::post(g));
        let loops = Loops::new(g, &dominators);
        let (frequencies, considered, to_split) = (block_frequencies(g, &loops), FxHashSet::default(), Vec::new());
        let mut sinker = Sinker { g, dominators, post, loops, frequencies, changing, considered, to_split };
        while sinker.g.block_list().into_iter().fold(false, |moved, block| sinker.empty(block) | moved) {
            sinker.considered.clear();
        }
        let edges = sinker.to_split;
        if !edges.into_iter().fold(false, |any, (from, to)| split_edge(g, from, to) | any) {
            break;
        }
    }
}

fn split_edge(f: &mut Function, from: BlockId, to: BlockId) -> bool {
    let terminators: SmallVec<[InstId; 2]> = f.insts_reversed(from).take_while(|&id| f[id].is_terminator()).collect();
    if !f.has_edge(from, to) || terminators.len() != 2 || !terminators.iter().all(|&id| f[id].is(OpClass::BRANCH)) {
        return false;
    }
    let middle = f.new_block_after(from);
    f.redirect_edge(from, to, middle);
    f.add_edge(middle, to, Probability::ALWAYS);
    f.rename_phi_source(to, from, middle);
    if f.next_block(middle) != Some(to) {
        f.append(middle, inst!(op::S_BRANCH, [], to));
    }
    let (jump, branch) = (terminators[0], terminators[1]);
    if f[branch].target() == Some(middle) {
        f[branch].opcode = match f[branch].op() {
            Some(op::S_CBRANCH_SCC0) => op::S_CBRANCH_SCC1,
            Some(op::S_CBRANCH_SCC1) => op::S_CBRANCH_SCC0,
            Some(op::S_CBRANCH_VCCZ) => op::S_CBRANCH_VCCNZ,
            Some(op::S_CBRANCH_VCCNZ) => op::S_CBRANCH_VCCZ,
            _ => return true,
        }
        .into();
        f[branch].uses[0] = f[jump].uses[0];
    }
    f.remove(jump);
    true
}

impl Sinker<'_, '_> {
    fn empty(&mut self, block: BlockId) -> bool {
        if self.g.successors(block).len() < 2 || !self.dominators.is_reachable(block) {
            return false;
        }
        let (mut next, mut has_moved, mut has_store_below) = (self.g.last(block), false, false);
        while let Some(id) = next {
            next = self.g.previous(id);
            let inst = &self.g[id];
            has_store_below |= inst.may_store()
                || inst.is_call()
                || inst.may_load() && inst.has_ordered_access()
                || inst.opcode == Opcode::Fence;
            has_moved |= self.join_copy(id).or_else(|| self.try_sink(id, has_store_below)).is_some();
        }
        has_moved
    }

    fn join_copy(&mut self, id: InstId) -> Option<()> {
        let g = &mut *self.g;
        let (result, source) = (g[id].result().filter(|_| g[id].is_copy())?, g[id].uses[0]);
        let reg = source.vreg().filter(|&reg| g[reg].class == g[result].class && g.has_one_use(reg))?;
        g.source(&source).filter(|def| !def.is_copy())?;
        g.remove(id);
        g.replace_uses(result, reg.into());
        Some(())
    }

    /// The block in which a user reads `reg`: for a phi, the blocks that the value comes from.
    fn reading_blocks(&self, reg: VReg, user: InstId) -> SmallVec<[BlockId; 2]> {
        match &self.g[user] {
            phi if phi.opcode == Opcode::Phi => {
                phi.phi_inputs().filter(|input| input.0.vreg() == Some(reg)).map(|input| input.1).collect()
            }
            _ => [self.g.block_of(user)].into_iter().collect(),
        }
    }

    /// Whether all uses are phis of `to` on the edge from `from`.
    fn is_on_edge(&self, reg: VReg, from: BlockId, to: BlockId) -> bool {
        let is_there = |user: InstId| {
            self.g[user].opcode == Opcode::Phi
                && self.g.block_of(user) == to
                && self.reading_blocks(reg, user)[..] == [from]
        };
        !self.g.is_unused(reg) && self.g.each_user(reg).all(is_there)
    }

    fn destination(&self, id: InstId, from: BlockId) -> Option<BlockId> {
        let (g, inst) = (&*self.g, &self.g[id]);
        let covers = |reg: VReg, to: BlockId| {
            self.is_on_edge(reg, from, to)
                || g.each_user(reg).all(|user| {
                    self.reading_blocks(reg, user).iter().all(|&block| self.dominators.dominates(to, block))
                })
        };
        let mut choices: SmallVec<[BlockId; 4]> = g.successors(from).collect();
        choices.extend(self.dominators.children(from).iter().copied().filter(|&child| !g.has_edge(from, child)));
        choices.sort_by(|a, b| self.frequencies[a.index()].total_cmp(&self.frequencies[b.index()]));
        let result = inst.result()?;
        let to = choices.into_iter().find(|&to| covers(result, to)).filter(|&to| to != from)?;
        let is_used_there = g.each_user(result).any(|user| g.block_of(user) == to && g[user].opcode != Opcode::Phi);
        let gains = !self.post.dominates(to, from)
            || self.loops.depth(from) > self.loops.depth(to)
            || !is_used_there
            || self.loops.innermost(from).is_some();
        let is_back_edge = self.dominators.dominates(to, from) && !self.is_on_edge(result, from, to);
        (gains && !is_back_edge && inst.defs.iter().filter_map(Operand::vreg).all(|reg| covers(reg, to))).then_some(to)
    }

    /// Lanes leave a divergent loop at different times, and an SGPR set in it keeps only the last value.
    fn escapes_with_scalar(&self, id: InstId, to: BlockId) -> bool {
        let g = &*self.g;
        let homes = g[id]
            .uses
            .iter()
            .filter_map(Operand::vreg)
            .filter(|&reg| g[reg].class.is_scalar())
            .filter_map(|reg| g.def(reg));
        let left = homes.flat_map(|def| {
            std::iter::successors(self.loops.innermost(g.block_of(def)), |&around| self.loops[around].parent)
        });
        let diverges = |&block: &BlockId| g.first_terminator(block).is_some_and(|id| !g[id].is(OpClass::BRANCH));
        let is_exiting = |around, block| g.successors(block).any(|next| !self.loops.contains(around, next));
        g[id].opcode != Opcode::IfBreak
            && left.filter(|&around| !self.loops.contains(around, to)).any(|around| {
                self.loops[around].blocks.iter().any(|&block| diverges(&block) && is_exiting(around, block))
            })
    }

    fn try_sink(&mut self, id: InstId, has_store_below: bool) -> Option<()> {
        let (g, inst, from) = (&*self.g, &self.g[id], self.g.block_of(id));
        let result = inst.result()?;
        if g.each_user(result).any(|user| g.block_of(user) == from && g[user].opcode != Opcode::Phi) {
            return None;
        }
        let reads_memory = inst.may_load() && !inst.is_invariant_load();
        let stays = !inst.is_removable() || reads_memory && has_store_below || is_convergent(inst) || is_pinned(inst);
        let is_tied_down = special_inputs(inst).intersects(self.changing)
            || depends_on_lanes(inst) && self.changing.contains(Special::EXEC);
        if stays || is_tied_down || matches!(inst.opcode, Opcode::Phi | Opcode::InsertSubreg) {
            return None;
        }
        let to = self.destination(id, from).filter(|&to| !self.escapes_with_scalar(id, to))?;
        let is_on_edge = self.is_on_edge(result, from, to);
        let is_join = g[to].predecessors.len() > 1;
        if is_on_edge || is_join && (reads_memory || !self.dominators.dominates(from, to) || self.loops.is_header(to)) {
            self.consider_split(id, from, to, is_on_edge);
            return None;
        }
        let start = g
            .insts(to)
            .take_while(|&first| {
                g[first].opcode == Opcode::Phi || g[first].writes().contains(Special::EXEC) && !g[first].is_terminator()
            })
            .last();
        if start.is_some_and(|start| {
            std::iter::once(start)
                .chain(g.preceding(start))
                .any(|early| g[early].opcode != Opcode::Phi && g[early].reads_reg(result))
        }) {
            return None;
        }
        self.g.move_to(id, start.map_or(Place::Start(to), Place::After));
        Some(())
    }

    fn consider_split(&mut self, id: InstId, from: BlockId, to: BlockId, is_on_edge: bool) {
        let (g, inst) = (&*self.g, &self.g[id]);
        let frees_input = |reg: VReg| g.has_one_use(reg) && g.def(reg).is_some_and(|def| g.block_of(def) == from);
        let is_worthwhile = !self.considered.insert((from, to))
            || !is_cheap(inst)
            || g.probability(from, to) <= Probability::ratio(40, 100)
            || inst.uses.iter().filter_map(Operand::vreg).any(frees_input);
        let is_legal = g.has_edge(from, to)
            && !self.dominators.dominates(to, from)
            && (is_on_edge
                || g[to].predecessors.iter().all(|&other| other == from || self.dominators.dominates(to, other)));
        if is_worthwhile && is_legal && !self.to_split.contains(&(from, to)) {
            self.to_split.push((from, to));
        }
    }
}
