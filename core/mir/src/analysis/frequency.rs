//! How often each block runs, estimated from branch probabilities.

use super::{Loops, reverse_post_order};
use crate::{BlockId, Function};

/// How many times a loop without an exit is taken to run.
const ENDLESS_TRIPS: f64 = 4096.0;

/// Frequencies by block index, with the entry at 1.
pub fn block_frequencies(f: &Function, loops: &Loops) -> Vec<f64> {
    let order = reverse_post_order(f);
    let mut rank = vec![0; f.block_capacity()];
    order.iter().enumerate().for_each(|(index, block)| rank[block.index()] = index);
    let mut trips = vec![1.0; f.block_capacity()];
    let mut mass = vec![0.0; f.block_capacity()];

    // Sends one unit along the forward edges of a region, and returns what comes back to its first block.
    let mut spread = |blocks: &[BlockId], trips: &[f64]| {
        blocks.iter().for_each(|block| mass[block.index()] = 0.0);
        mass[blocks[0].index()] = 1.0;
        let mut returning = 0.0;
        for &block in blocks {
            mass[block.index()] *= trips[block.index()];
            for to in f.successors(block) {
                let flow = mass[block.index()] * f.probability(block, to).fraction();
                if to == blocks[0] {
                    returning += flow;
                } else if rank[to.index()] > rank[block.index()] {
                    mass[to.index()] += flow;
                }
            }
        }
        returning
    };
    for id in loops.ids() {
        let leaving = 1.0 - spread(&loops[id].blocks, &trips);
        trips[loops[id].header.index()] = if leaving > 1e-9 { 1.0 / leaving } else { ENDLESS_TRIPS };
    }
    spread(&order, &trips);
    mass
}
