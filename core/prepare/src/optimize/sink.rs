//! Moves instructions down to the blocks that need them, so that other paths do not pay.

use crate::prelude::*;

/// How many later writes a read is compared with before it stays where it is.
const WRITE_BUDGET: usize = 64;

pub fn sink(env: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let tree = Dominators::of(f);
    let loops = Loops::of(f, &tree);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in f.block_list() {
            let (mut writes, mut next) = (Vec::new(), f.prev(f.end_of(block)));
            while let Some(id) = next {
                next = f.prev(id);
                if env.writes(f, id) {
                    writes.push(id);
                } else if let Some(target) =
                    destination(env, f, &tree, &loops, id).filter(|_| may_pass(env, f, id, &writes))
                {
                    f.move_to(id, f.after_phis(target));
                    changed = true;
                }
            }
        }
    }
}

fn may_pass(env: Env, f: &Function, id: InstId, writes: &[InstId]) -> bool {
    let effects = env.effects(f, id);
    let conflicts = |&write: &InstId| match (env.location(f, id), env.location(f, write)) {
        (Some(read), _) => env.may_touch(f, write, read, Effects::WRITES, &|_| true),
        (_, Some(written)) => env.may_touch(f, id, written, Effects::READS, &|_| true),
        _ => {
            env.effects(f, write).contains(Effects::HIDDEN_ONLY) == effects.contains(Effects::HIDDEN_ONLY)
                || !effects.contains(Effects::ARGUMENTS_ONLY)
        }
    };
    !effects.intersects(Effects::CONVERGENT | Effects::MAY_NOT_RETURN)
        && (!effects.contains(Effects::READS) || writes.len() <= WRITE_BUDGET && !writes.iter().any(conflicts))
}

fn destination(env: Env, f: &Function, tree: &Dominators, loops: &Loops, id: InstId) -> Option<BlockId> {
    let home = f.block_of(id);
    let is_in_frame = matches!(f[id].op, Opcode::Alloca(_))
        && (f[id].operand(0).is_constant() || f.all_insts().any(|other| f[other].intrinsic() == Some("stacksave")));
    if f[id].op == Opcode::Phi
        || is_in_frame
        || f.users(id).any(|user| f.block_of(user) == home && f[user].op != Opcode::Phi)
    {
        return None;
    }
    let needed = f.uses(id.into()).into_iter().map(|(user, index)| f.use_block(user, index));
    let lowest = needed.reduce(|a, b| tree.common(a, b).unwrap_or(home))?;
    let reads = env.touches_memory(f, id) && !f[id].flags.contains(Flags::INVARIANT_LOAD);
    tree.ancestors(lowest).take_while(|&block| block != home).find(|&block| {
        f.predecessors(block).all(|from| from == home)
            || !reads && loops.at(block).is_none_or(|inner| Some(inner) == loops.at(home))
    })
}
