//! Gives each cycle one entry and each loop one exit, by sending edges through a chain of guard blocks.

use crate::prelude::*;

/// Sends the edges from `sources` that `is_routed` accepts through guards, which then pick the original target.
/// Returns the guards, of which there are none if the edges have one target.
fn route(
    f: &mut Function,
    sources: &[BlockId],
    is_routed: &dyn Fn(BlockId, BlockId) -> bool,
    prefix: &str,
) -> Vec<BlockId> {
    let mut targets = Vec::new();
    for &source in sources {
        for &target in f.successors(source).iter().filter(|&&target| is_routed(source, target)) {
            push_new(&mut targets, target);
        }
    }
    let guards: Vec<_> = (1..targets.len()).map(|_| f.insert_block(format!("{prefix}.guard"), None)).collect();
    let Some(&first) = guards.first() else { return guards };
    let tests: Vec<_> = guards.iter().map(|_| Builder::at(f, Position::End(first)).phi(Type::I1, &[])).collect();
    let mut edges = FxHashSet::default();
    let mut unused = Vec::new();
    for &source in sources {
        let branch = f.end_of(source);
        let mut routed: Vec<_> =
            f[branch].blocks().iter().copied().filter(|&target| is_routed(source, target)).collect();
        let (takes_all, condition) = (routed.len() == f[branch].blocks().len(), f[branch].operands().first().copied());
        routed.dedup();
        edges.extend(routed.iter().map(|&target| (source, target)));
        if takes_all && condition.is_some() {
            cfg::reopen(f, source).jump(first);
        } else {
            f.replace_block(branch, routed[0], first);
        }
        let mut undecided = condition.filter(|_| routed.len() == 2);
        for (&test, target) in tests.iter().zip(&targets) {
            let value = match routed.iter().position(|other| other == target).map(|index| (index, undecided.take())) {
                None => Value::FALSE,
                Some((_, None)) => Value::TRUE,
                Some((0, Some(condition))) => condition,
                Some((_, Some(condition))) => {
                    unused.extend(condition.inst());
                    cfg::invert_condition(f, condition)
                }
            };
            f.add_incoming(test, value, source);
        }
    }
    for (index, &guard) in guards.iter().enumerate() {
        let otherwise = guards.get(index + 1).copied().unwrap_or(targets[index + 1]);
        Builder::at(f, Position::End(guard)).branch(tests[index].into(), targets[index], otherwise);
    }
    for (index, &target) in targets.iter().enumerate() {
        for phi in f.phi_list(target) {
            let ty = f[phi].ty;
            let mut take = |source| {
                let removed =
                    std::iter::from_fn(|| f.remove_incoming(phi, source).filter(|_| edges.contains(&(source, target))));
                (removed.last().unwrap_or(Value::Poison(ty)), source)
            };
            let incoming: Vec<_> = sources
                .iter()
                .map(
                    |&source| {
                        if edges.contains(&(source, target)) { take(source) } else { (Value::Poison(ty), source) }
                    },
                )
                .collect();
            let is_undefined = incoming.iter().all(|(value, _)| value.is_undefined());
            let moved = if is_undefined {
                Value::Poison(ty)
            } else {
                Builder::at(f, Position::Start(first)).phi(ty, &incoming).into()
            };
            if f[phi].operands().is_empty() {
                f.replace(phi, moved)
            } else {
                f.add_incoming(phi, moved, guards[index.min(guards.len() - 1)])
            }
        }
    }
    for id in unused {
        if f.is_placed(id) && f.use_count(id) == 0 && f[id].op == Opcode::Xor {
            f.erase(id);
        }
    }
    guards
}

pub fn fix_irreducible(_: Env, f: &mut Function) {
    if f.has_one_block() || !graph::is_irreducible(f, &Dominators::of(f)) {
        return;
    }
    let mut pending: Vec<(BlockId, FxHashSet<_>)> = vec![(f.entry(), f.blocks().collect())];
    while let Some((start, within)) = pending.pop() {
        let inner = |block| {
            f.successors(block).iter().rev().copied().filter(|next| *next != start && within.contains(next)).collect()
        };
        for cycle in graph::components(start, &inner).into_iter().filter(|cycle| cycle.len() > 1) {
            let (header, mut members): (_, FxHashSet<_>) = (cycle[cycle.len() - 1], cycle.iter().copied().collect());
            let mut sources = Vec::new();
            let latches = f.predecessors(header).filter(|from| members.contains(from));
            for source in latches.chain(
                cycle.iter().rev().flat_map(|&block| f.predecessors(block)).filter(|from| !members.contains(from)),
            ) {
                push_new(&mut sources, source);
            }
            let guards = route(
                f,
                &sources,
                &|from, to| to == header || members.contains(&to) && !members.contains(&from),
                "irr",
            );
            members.extend(&guards);
            pending.push((guards.first().copied().unwrap_or(header), members));
        }
    }
    restore_dominance(f);
}

/// Adds phis for values whose definitions the guards can now bypass, though no execution does.
fn restore_dominance(f: &mut Function) {
    let tree = Dominators::of(f);
    for id in f.inst_list() {
        let mut variable = Variable::new(f[id].ty);
        variable.define(f.block_of(id), id.into());
        for (user, index) in f.uses(id.into()) {
            if !tree.dominates_use(f, id, user, index) {
                variable.rewrite(f, user, index);
            }
        }
    }
}

pub fn unify_loop_exits(_: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let mut tree = Dominators::of(f);
    let mut loops = Loops::of(f, &tree);
    let mut is_stale = false;
    for id in loops.preorder(false) {
        let sources = loops.exiting(f, id);
        if loops.exits(f, id).len() < 2 {
            continue;
        }
        // Guards of other loops leave dominance within this one as it was.
        if std::mem::take(&mut is_stale) && loops[id].blocks.iter().any(|&block| !tree.contains(block)) {
            tree = Dominators::of(f);
        }
        let guards = route(f, &sources, &|_, to| !loops.contains(id, to), "loop.exit");
        is_stale = true;
        for inst in loops[id].blocks.iter().flat_map(|&block| f.insts(block)).collect::<Vec<_>>() {
            let is_outside = |&user: &InstId| f.block_of(user) != guards[0] && !loops.contains(id, f.block_of(user));
            let users: Vec<_> = f.users(inst).filter(is_outside).collect();
            if users.is_empty() {
                continue;
            }
            let ty = f[inst].ty;
            let arriving = |&from: &BlockId| {
                (if tree.dominates(f.block_of(inst), from) { inst.into() } else { Value::Poison(ty) }, from)
            };
            let incoming: Vec<_> = sources.iter().map(arriving).collect();
            let moved = Builder::at(f, Position::Start(guards[0])).phi(ty, &incoming);
            users.into_iter().for_each(|user| f.replace_operand(user, inst.into(), moved.into()));
        }
        if let Some(parent) = loops[id].parent {
            guards.into_iter().for_each(|guard| loops.add_block(guard, parent));
        }
    }
}
