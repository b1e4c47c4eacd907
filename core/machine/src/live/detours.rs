//! Stretches of blocks that a branch skips, and that lead nowhere but to where it lands.
//!
//! A register that none of them names is live through all or none, so they need not be visited. Without that, each mask
//! of a deep nest of branches would visit the whole nest inside it.

use wavelens_mir::{BlockId, Function};

use super::Slots;

/// By block: the predecessor from which a detour leads to it.
pub(super) fn find(f: &Function, slots: &Slots) -> Vec<Option<BlockId>> {
    let (mut forks, place) = (vec![None; f.block_capacity()], |block| slots.range(block).start);
    for join in f.blocks() {
        let Some(fork) = f[join].predecessors.iter().copied().min_by_key(|&from| place(from)) else { continue };
        let (first, last) = (place(fork), place(join));
        let is_entered_within =
            |block: BlockId| f[block].predecessors.iter().all(|&from| (first..last).contains(&place(from)));
        let is_left_within = |block| {
            f.successors(block).len() > 0 && f.successors(block).all(|to| (first + 1..=last).contains(&place(to)))
        };
        let mut between =
            std::iter::successors(f.previous_block(join), |&block| forks[block.index()].or(f.previous_block(block)))
                .take_while(|&block| place(block) > first);
        if is_entered_within(join) && between.all(|block| is_entered_within(block) && is_left_within(block)) {
            forks[join.index()] = Some(fork).filter(|&fork| Some(fork) != f.previous_block(join));
        }
    }
    forks
}
