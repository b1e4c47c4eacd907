//! Moves what a loop computes the same way each time to before the loop.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelens_mir::analysis::{Dominators, LoopId, Loops};
use wavelens_mir::{BlockId, Function, InstId, Opcode, Operand, Place, Special, VReg};

use crate::cse::{are_equal, hash_of, replace_by_equal};
use crate::graph::{Graph, reads_scc};
use crate::motion::*;

struct Hoister<'f> {
    g: Graph<'f>,
    dominators: Dominators,
    loops: Loops,
    changing: Special,
    /// By hash: what stands in the preheaders of the outermost loop that is being left.
    before_loops: FxHashMap<u64, SmallVec<[InstId; 2]>>,
    outermost: Option<LoopId>,
}

pub fn hoist(f: &mut Function) {
    if f.block_capacity() == 1 {
        return;
    }
    let dominators = Dominators::new(f);
    let loops = Loops::new(f, &dominators);
    if loops.is_empty() {
        return;
    }
    let mut hoister = Hoister {
        dominators,
        loops,
        changing: written_specials(f),
        g: Graph::new(f),
        before_loops: FxHashMap::default(),
        outermost: None,
    };
    let mut pending = vec![hoister.g.entry()];
    while let Some(block) = pending.pop() {
        pending.extend(hoister.dominators.children(block));
        let mut nest: Vec<LoopId> =
            std::iter::successors(hoister.loops.innermost(block), |&id| hoister.loops[id].parent).collect();
        nest.reverse();
        for id in if nest.is_empty() { Vec::new() } else { hoister.g.inst_list(block) } {
            let mut left = hoister.can_leave(id, &nest).iter().filter(|&&around| hoister.is_worth_leaving(id, around));
            let target = left.find_map(|&around| hoister.preheader(around));
            target.into_iter().for_each(|target| hoister.move_out(id, target));
        }
    }
}

impl Hoister<'_> {
    /// Puts an instruction in a preheader, unless an equal one is there already.
    fn move_out(&mut self, id: InstId, target: BlockId) {
        let (home, g) = (self.g.block_of(id), &mut self.g);
        let outermost = std::iter::successors(self.loops.innermost(home), |&id| self.loops[id].parent).last();
        if std::mem::replace(&mut self.outermost, outermost) != outermost {
            self.before_loops.clear();
            g.insts(target).for_each(|other| self.before_loops.entry(hash_of(&g[other])).or_default().push(other));
        }
        let equals = self.before_loops.entry(hash_of(&g[id])).or_default();
        let can_serve = |&&other: &&InstId| {
            let fits = |(old, new): (&Operand, &Operand)| {
                old.vreg().zip(new.vreg()).is_some_and(|(old, new)| g[old].class.common(g[new].class).is_some())
            };
            g[id].opcode != Opcode::ImplicitDef
                && are_equal(&g[other], &g[id])
                && self.dominators.dominates(g.block_of(other), home)
                && g[id].defs.iter().zip(&g[other].defs).all(fits)
        };
        match equals.iter().find(can_serve) {
            Some(&other) => replace_by_equal(g, id, other),
            None => {
                equals.push(id);
                let place = g.before_terminators(target);
                g.move_to(id, place);
            }
        }
    }

    fn preheader(&self, id: LoopId) -> Option<BlockId> {
        let g = &self.g;
        let block = self.loops.predecessor(g, id).filter(|&block| g.successors(block).len() == 1)?;
        Some(block).filter(|_| !matches!(g.before_terminators(block), Place::Before(first) if reads_scc(&g[first])))
    }

    fn is_inside(&self, id: InstId, around: LoopId) -> bool {
        self.loops.contains(around, self.g.block_of(id))
    }

    /// The inner part of a nest of loops, outermost first, that an instruction can be taken out of.
    fn can_leave<'n>(&self, id: InstId, nest: &'n [LoopId]) -> &'n [LoopId] {
        let (g, inst) = (&self.g, &self.g[id]);
        let defs = || inst.all_uses().filter_map(|source| g.def(source.vreg()?));
        let inner = &nest[nest.partition_point(|&around| defs().any(|def| self.is_inside(def, around)))..];
        let stays = inner.is_empty()
            || !is_pure(inst)
            || is_convergent(inst)
            || is_pinned(inst)
            || special_inputs(inst).intersects(self.changing)
            || depends_on_lanes(inst) && self.changing.contains(Special::EXEC);
        if stays { &[] } else { inner }
    }

    fn is_worth_leaving(&self, id: InstId, around: LoopId) -> bool {
        let (g, inst) = (&self.g, &self.g[id]);
        let Some(result) = inst.result() else { return false };
        match inst.opcode {
            Opcode::ImplicitDef => true,
            Opcode::Isa(wavelens_isa::op::V_MOV_B16) | Opcode::PcRelativeAddress => false,
            _ if inst.may_load() => self.always_runs(id, around),
            _ if !is_cheap(inst) => true,
            _ if self.feeds_phi(result, around) => false,
            _ => {
                inst.is_move()
                    || self.always_runs(id, around) && g.each_user(result).any(|user| self.is_inside(user, around))
            }
        }
    }

    fn always_runs(&self, id: InstId, around: LoopId) -> bool {
        let (g, home) = (&self.g, self.g.block_of(id));
        let leaves = |&&block: &&BlockId| g.successors(block).any(|to| !self.loops.contains(around, to));
        home == self.loops[around].header
            || self.loops[around].blocks.iter().filter(leaves).all(|&exit| self.dominators.dominates(home, exit))
    }

    /// A value that a phi takes would have to be copied in the loop anyway.
    fn feeds_phi(&self, reg: VReg, around: LoopId) -> bool {
        let g = &self.g;
        g.each_user(reg).any(|user| match g[user].opcode {
            Opcode::Phi => {
                self.is_inside(user, around)
                    || g[g.block_of(user)].predecessors.iter().any(|&from| self.loops.contains(around, from))
            }
            Opcode::Copy => {
                self.is_inside(user, around) && g[user].result().is_some_and(|copy| self.feeds_phi(copy, around))
            }
            _ => false,
        })
    }
}
