//! Turns divergent booleans into scalar masks. Where lanes take different paths to a phi, or leave a loop at
//! different times, each path changes only the bits of its own lanes.

use rustc_hash::FxHashSet;
use wavelens_isa::op;
use wavelens_mir::analysis::Dominators;
use wavelens_mir::{Bank, BlockId, Function, Inst, InstId, Opcode, Operand, Place, VReg, inst};

use crate::graph::{Graph, reads_scc, writes_scc};
use crate::updater::Updater;

struct Lowering<'f> {
    g: Graph<'f>,
    dominators: Dominators,
    post: Dominators,
}

pub fn lower(f: &mut Function) {
    let is_boolean = |id: &InstId| f[*id].result().is_some_and(|reg| f[reg].class.bank == Bank::LaneMask);
    let (phis, copies): (Vec<InstId>, Vec<InstId>) =
        f.all_insts().filter(is_boolean).partition(|&id| f[id].opcode == Opcode::Phi);
    if phis.is_empty() && copies.is_empty() {
        return;
    }
    for reg in phis.iter().chain(&copies).filter_map(|&id| f[id].result()).collect::<Vec<_>>() {
        f[reg].class = f.mask_class();
    }
    let mut lowering = Lowering { dominators: Dominators::new(f), post: Dominators::post(f), g: Graph::new(f) };
    phis.into_iter().for_each(|phi| _ = lowering.phi(phi));
    copies.into_iter().for_each(|copy| _ = lowering.copy(copy));
}

impl Lowering<'_> {
    /// The blocks of a loop through `home` that some lanes can leave before all users of `reg` have run.
    fn loop_around(&self, home: BlockId, reg: VReg) -> Option<FxHashSet<BlockId>> {
        let g = &self.g;
        let bound = g.each_user(reg).try_fold(home, |bound, user| self.post.common(bound, g.block_of(user)));
        let (mut region, mut limit) = (FxHashSet::from_iter([home]), Some(home));
        while limit != bound {
            let mut pending = vec![limit?];
            limit = self.post.parent(limit?);
            let mut is_closed = false;
            while let Some(block) = pending.pop() {
                for to in g.successors(block) {
                    is_closed |= to == home;
                    pending.extend((region.insert(to) && Some(to) != limit).then_some(to));
                }
            }
            if is_closed {
                return Some(region);
            }
        }
        None
    }

    /// The variable is undefined where the loop is entered.
    fn enter_loop(
        &mut self,
        updater: &mut Updater,
        mut region: FxHashSet<BlockId>,
        sources: &[(Operand, BlockId)],
    ) -> Option<()> {
        region.extend(sources.iter().map(|source| source.1));
        let top = region.iter().try_fold(*region.iter().next()?, |top, &block| self.dominators.common(top, block))?;
        let entries =
            if region.contains(&top) { self.g[top].predecessors.clone() } else { [top].into_iter().collect() };
        entries
            .into_iter()
            .filter(|from| !region.contains(from))
            .for_each(|from| updater.undefine_at_end(&mut self.g, from));
        Some(())
    }

    /// Returns the sources that no other source can come before.
    fn enter_branches(&mut self, updater: &mut Updater, home: BlockId, sources: &[(Operand, BlockId)]) -> Vec<BlockId> {
        let g = &self.g;
        let mut region: Vec<BlockId> =
            std::iter::once(home).chain(sources.iter().map(|source| source.1).filter(|&block| block != home)).collect();
        let mut seen: FxHashSet<BlockId> = region.iter().copied().collect();
        let diverges = |block: BlockId| {
            g.insts_reversed(block).take(2).any(|id| matches!(g[id].opcode, Opcode::If | Opcode::Else | Opcode::Loop))
        };
        let forks = region[1..].iter().filter(|&&block| diverges(block) && self.post.dominates(home, block));
        let mut pending: Vec<BlockId> = forks.flat_map(|&block| g.successors(block)).collect();
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                region.push(block);
                pending.extend(g.successors(block));
            }
        }
        let (inner, mut first): (Vec<BlockId>, Vec<BlockId>) =
            region.iter().partition(|&&block| g[block].predecessors.iter().any(|from| seen.contains(from)));
        first.push(home);
        let entries: Vec<BlockId> = inner
            .iter()
            .flat_map(|&block| &g[block].predecessors)
            .copied()
            .filter(|from| !seen.contains(from))
            .collect();
        for from in entries {
            if !updater.at_end.contains_key(&from) {
                updater.undefine_at_end(&mut self.g, from);
            }
        }
        first
    }

    fn phi(&mut self, phi: InstId) -> Option<()> {
        let (g, home, result) = (&self.g, self.g.block_of(phi), self.g[phi].result()?);
        let source = |(input, block): (Operand, BlockId)| match g.source(&input) {
            Some(def) if def.opcode == Opcode::ImplicitDef => None,
            Some(def) if def.is_copy() && def.uses[0].vreg().is_some() => Some((def.uses[0], block)),
            _ => Some((input, block)),
        };
        let mut sources: Vec<(Operand, BlockId)> = g[phi].phi_inputs().filter_map(source).collect();
        sources.sort_by_cached_key(|&(_, block)| {
            std::iter::successors(Some(block), |&block| self.dominators.parent(block)).count()
        });
        let (class, mut updater) = (g.mask_class(), Updater::new(g.mask_class()));
        let first = match self.loop_around(home, result) {
            Some(region) => self.enter_loop(&mut updater, region, &sources).map(|()| Vec::new())?,
            None => self.enter_branches(&mut updater, home, &sources),
        };
        for &(value, block) in &sources {
            updater.at_end.insert(block, if first.contains(&block) { value.vreg()? } else { self.g.new_vreg(class) });
        }
        for &(value, block) in sources.iter().filter(|source| !first.contains(&source.1)) {
            let before = updater.value_at_start(&mut self.g, block);
            self.merge(self.scalar_place(block), updater.at_end[&block], before.into(), value, phi);
        }
        let merged = updater.value_at_start(&mut self.g, home);
        self.g.remove(phi);
        self.g.replace_uses(result, merged.into());
        Some(())
    }

    fn copy(&mut self, copy: InstId) -> Option<()> {
        let (home, result) = (self.g.block_of(copy), self.g[copy].result()?);
        if self.g.is_unused(result) {
            self.g.remove(copy);
            return None;
        }
        let (value, region) = (*self.g[copy].uses.first()?, self.loop_around(home, result)?);
        let mut updater = Updater::new(self.g.mask_class());
        updater.at_end.insert(home, result);
        self.enter_loop(&mut updater, region, &[]);
        let before = updater.value_at_start(&mut self.g, home);
        let place = if crate::graph::is_scc_read_after(&self.g, copy) {
            self.after_scc_readers(copy)
        } else {
            Place::Before(copy)
        };
        self.merge(place, result, before.into(), value, copy);
        self.g.remove(copy);
        Some(())
    }

    /// The nearest place after `id` where SCC is free, or before the comparison if a branch reads it.
    fn after_scc_readers(&self, id: InstId) -> Place {
        let g = &self.g;
        match g.following(id).find(|&next| !g[next].is_terminator() && !crate::graph::is_scc_read_after(g, next)) {
            Some(last) => Place::After(last),
            None => self.scalar_place(g.block_of(id)),
        }
    }

    /// The end of a block, clear of the SCC that its branch reads.
    fn scalar_place(&self, block: BlockId) -> Place {
        let g = &self.g;
        let branch = g.first_terminator(block).filter(|&id| reads_scc(&g[id]) && g[id].opcode != Opcode::BranchUndef);
        branch
            .and_then(|id| g.preceding(id).find(|&id| writes_scc(&g[id])))
            .map_or(g.before_terminators(block), Place::Before)
    }

    fn constant(&self, mut mask: Operand) -> Option<bool> {
        loop {
            let def = self.g.source(&mask)?;
            match def.opcode {
                Opcode::ImplicitDef => return Some(false),
                Opcode::Copy => mask = def.uses[0],
                _ => return self.g.constant(&mask).filter(|bits| matches!(bits, 0 | -1)).map(|bits| bits != 0),
            }
        }
    }

    /// Sets `result` to `value` in the active lanes and to `before` in the others.
    fn merge(&mut self, place: Place, result: VReg, before: Operand, value: Operand, origin: InstId) {
        let (known, g) = ((self.constant(before), self.constant(value)), &mut self.g);
        let (exec, class) = (g.exec(), g.mask_class());
        let [and, and_not, or, or_not, xor] = g.by_wave(
            [op::S_AND_B32, op::S_AND_NOT1_B32, op::S_OR_B32, op::S_OR_NOT1_B32, op::S_XOR_B32],
            [op::S_AND_B64, op::S_AND_NOT1_B64, op::S_OR_B64, op::S_OR_NOT1_B64, op::S_XOR_B64],
        );
        let placeholder = Inst::copy(result, value).at(g[origin].span);
        let last = g.add(place, placeholder);
        // A value that is computed after the branch's comparison needs that comparison to wait.
        if let Some(def) = value.vreg().and_then(|reg| g.def(reg)).filter(|&def| g.following(last).any(|id| id == def))
        {
            g.move_to(last, Place::After(def));
            let compare = g.preceding(last).find(|&id| writes_scc(&g[id]));
            if let Some(compare) = compare.filter(|_| crate::graph::is_scc_read_after(g, last)) {
                let mut again = g[compare].clone();
                again.defs.iter_mut().for_each(|def| *def = g.new_vreg(class).into());
                g.after(last, again);
            }
        }
        let mut masked = |op, mask: Operand| g.compute(last, class, inst!(op, [], mask, exec));
        let merged = match known {
            (Some(a), Some(b)) if a == b => return,
            (Some(_), Some(true)) => Inst::copy(result, exec),
            (Some(_), Some(false)) => inst!(xor, [result], exec, -1),
            (Some(false), None) => Inst::copy(result, masked(and, value)),
            (Some(true), None) => inst!(or_not, [result], value, exec),
            (None, Some(false)) => Inst::copy(result, masked(and_not, before)),
            (None, Some(true)) => inst!(or, [result], before, exec),
            (None, None) => inst!(or, [result], masked(and_not, before), masked(and, value)),
        };
        g.rewrite(last, merged);
    }
}
