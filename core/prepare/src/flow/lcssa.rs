//! Makes every value that is used outside its loop pass through a phi at the loop's exit.

use crate::prelude::*;

pub fn close_loops(_: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let tree = Dominators::of(f);
    close_all(f, &tree, &Loops::of(f, &tree));
}

pub fn close_all(f: &mut Function, tree: &Dominators, loops: &Loops) {
    let exits: Vec<_> = (0..loops.all.len()).map(|id| loops.exits(f, id)).collect();
    for id in loops.preorder(true).into_iter().rev() {
        // Only a block that dominates an exit can define something that is used outside.
        let (mut seen, mut values) = (FxHashSet::default(), Vec::new());
        for &exit in exits[id].iter().rev() {
            let above =
                tree.ancestors(exit).skip(1).take_while(|&block| loops.contains(id, block) && seen.insert(block));
            values.extend(above.filter(|&block| loops.at(block) == Some(id)).flat_map(|block| f.insts(block)));
        }
        while let Some(value) = values.pop() {
            if let Some(own) = loops.at(f.block_of(value)) {
                let phis = close_value(f, tree, loops, own, &exits[own], value);
                values.extend(
                    phis.into_iter()
                        .filter(|&phi| loops.at(f.block_of(phi)).is_some_and(|other| !loops.encloses(own, other))),
                );
            }
        }
    }
}

/// Returns the new phis.
fn close_value(
    f: &mut Function,
    tree: &Dominators,
    loops: &Loops,
    id: LoopId,
    exits: &[BlockId],
    value: InstId,
) -> Vec<InstId> {
    let (home, ty) = (f.block_of(value), f[value].ty);
    if ty == Type::Token || f.users(value).all(|user| loops.contains(id, f.block_of(user))) {
        return Vec::new();
    }
    let mut outside = f.uses(value.into());
    outside.retain(|&(user, index)| !loops.contains(id, f.use_block(user, index)));
    if outside.is_empty() {
        return Vec::new();
    }
    let (mut variable, mut phis) = (Variable::new(ty), Vec::new());
    for &exit in exits.iter().filter(|&&exit| tree.dominates(home, exit)) {
        let incoming: Vec<_> = f.predecessors(exit).map(|from| (value.into(), from)).collect();
        let phi = Builder::at(f, Position::Start(exit)).phi(ty, &incoming);
        outside.extend(
            incoming
                .iter()
                .enumerate()
                .filter(|(_, (_, from))| !loops.contains(id, *from))
                .map(|(index, _)| (phi, index)),
        );
        variable.define(exit, phi.into());
        phis.push(phi);
    }
    for (user, index) in outside {
        let block = f.use_block(user, index);
        match phis.iter().find(|&&phi| phis.len() == 1 || f.block_of(phi) == block) {
            Some(&phi) => f.set_operand(user, index, phi.into()),
            None => variable.rewrite(f, user, index),
        }
    }
    for &phi in &phis {
        if f.use_count(phi) == 0 {
            f.erase(phi);
        }
    }
    phis.retain(|&phi| f.is_placed(phi));
    phis.append(&mut variable.new_phis);
    phis
}
