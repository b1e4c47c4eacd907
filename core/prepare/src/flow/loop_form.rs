//! Gives each loop a preheader, one back edge, and exits that only it leads to.

use crate::prelude::*;

fn distinct(blocks: impl Iterator<Item = BlockId>) -> Vec<BlockId> {
    let mut seen = FxHashSet::default();
    blocks.filter(|&block| seen.insert(block)).collect()
}

/// The back edges of a loop that shares its header with an inner one, which leaves some phi unchanged.
fn outer_sources(f: &Function, loops: &Loops, id: LoopId) -> Option<Vec<BlockId>> {
    let phi = f.phis(loops[id].header).find(|&phi| f[phi].operands().contains(&phi.into()))?;
    Some(distinct(f[phi].incoming().filter(|&(value, _)| value != phi.into()).map(|(_, from)| from)))
}

/// Returns whether the loop was split in two, which outdates the analysis.
fn normalize_one(env: Env, f: &mut Function, tree: &Dominators, loops: &mut Loops, id: LoopId) -> bool {
    let (header, parent) = (loops[id].header, loops[id].parent);
    let sources = |f: &Function, loops: &Loops, inside| {
        distinct(f.predecessors(header).filter(|&from| loops.contains(id, from) == inside))
    };
    if loops.preheader(f, id).is_none() {
        let entering = sources(f, loops, false);
        let preheader = cfg::split_predecessors(f, header, &entering, ".preheader", false);
        if !entering.iter().any(|&from| f.next_block(from) == Some(preheader)) {
            let precedes_loop = |&from: &BlockId| f.next_block(from).is_some_and(|next| loops.contains(id, next));
            f.move_block(preheader, f.next_block(entering.iter().copied().find(precedes_loop).unwrap_or(entering[0])));
        }
        parent.into_iter().for_each(|parent| loops.add_block(preheader, parent));
    }
    for exit in loops.exits(f, id) {
        if f.predecessors(exit).any(|from| !loops.contains(id, from)) {
            let leaving = distinct(f.predecessors(exit).filter(|&from| loops.contains(id, from)));
            let new = cfg::split_predecessors(f, exit, &leaving, ".loopexit", false);
            let around = loops.around(exit).find(|&outer| loops.contains(outer, header));
            around.into_iter().for_each(|outer| loops.add_block(new, outer));
        }
    }
    if loops.latch(f, id).is_none() {
        let latches = sources(f, loops, true);
        let is_convergent = || {
            loops[id]
                .blocks
                .iter()
                .flat_map(|&block| f.insts(block))
                .any(|inst| env.effects(f, inst).contains(Effects::CONVERGENT))
        };
        if let Some(outer) =
            outer_sources(f, loops, id).filter(|outer| outer.len() > 1 && latches.len() < 8 && !is_convergent())
        {
            cfg::split_predecessors(f, header, &outer, ".outer", false);
            return true;
        }
        let latch = cfg::split_predecessors(f, header, &latches, ".backedge", false);
        f.move_block(latch, f.next_block(latches[latches.len() - 1]));
        loops.add_block(latch, id);
    }
    for phi in f.phi_list(header) {
        if let Some(value) = simplify::phi_value(f, phi, true, &|value| {
            f.block_of(value) != header && tree.dominates(f.block_of(value), header)
        }) {
            f.replace(phi, value);
        }
    }
    false
}

pub fn normalize(env: Env, f: &mut Function) {
    while !f.has_one_block() {
        let tree = Dominators::of(f);
        let mut loops = Loops::of(f, &tree);
        if !loops.preorder(false).into_iter().rev().any(|id| normalize_one(env, f, &tree, &mut loops, id)) {
            return;
        }
    }
}
