//! Joins the conditions of `if (a && b)` and `if (a || b)` into one branch, where the second is cheap and harmless.

use crate::prelude::*;

/// The condition of a block that leads to `target` on one side only, and that side.
fn test_for(f: &Function, block: BlockId, target: BlockId) -> Option<(Value, usize)> {
    let branch = Some(&f[f.end_of(block)]).filter(|branch| branch.op == Opcode::Br)?;
    let (&[condition], &[if_true, if_false]) = (branch.operands(), branch.blocks()) else { return None };
    (if_true != if_false && f.use_count(condition) == 1).then_some((condition, usize::from(if_false == target)))
}

/// The blocks that test one after another whether to go to `target`, and the side on which they do.
fn chain_to(env: Env, f: &Function, target: BlockId) -> Option<(Vec<BlockId>, usize)> {
    let (tests, jumps): (Vec<_>, Vec<_>) = f.predecessors(target).partition(|&from| f.successors(from).len() > 1);
    let follows_test = |block| f.only_predecessor(block).is_some_and(|from| tests.contains(&from));
    let first = tests.iter().copied().find(|&block| !follows_test(block))?;
    let (_, side) = test_for(f, first, target)?;
    let is_harmless =
        |block| f.insts(block).all(|id| f[id].op == Opcode::Br || env.effects(f, id).contains(Effects::SPECULATABLE));
    let next = |&block: &BlockId| {
        Some(f.successors(block)[1 - side]).filter(|&next| {
            follows_test(next)
                && tests.contains(&next)
                && test_for(f, next, target).is_some_and(|test| test.1 == side)
                && is_harmless(next)
        })
    };
    let chain: Vec<_> = std::iter::successors(Some(first), next).take(tests.len()).collect();
    let &[body, join] = f.successors(chain[chain.len() - 1]) else { return None };
    let is_if = f.only_successor(body) == Some(join) && f.phis(join).next().is_none();
    (chain.len() == tests.len()
        && chain.len() > 1
        && is_if
        && jumps.len() <= 1
        && jumps.iter().all(|&jump| follows_test(jump)))
    .then_some((chain, side))
}

pub fn join_conditions(env: Env, f: &mut Function) {
    for target in f.block_list() {
        let is_candidate = (2..=16).contains(&f.predecessors(target).len()) && f.phis(target).next().is_none();
        let Some((chain, side)) = is_candidate.then(|| chain_to(env, f, target)).flatten() else { continue };
        for &next in &chain[1..] {
            let earlier = f[f.end_of(chain[0])].operand(0);
            cfg::reopen(f, chain[0]).jump(next);
            cfg::merge_into_predecessor(f, next);
            let branch = f.end_of(chain[0]);
            let (op, later) = (if side == 0 { Opcode::Or } else { Opcode::And }, f[branch].operand(0));
            let joined = Builder::before(f, branch).binary(op, earlier, later);
            f.set_operand(branch, 0, joined);
        }
    }
}
