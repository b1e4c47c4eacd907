//! Analyses of the control-flow graph. Each is a snapshot: compute it again after changing edges.

mod dominators;
mod frequency;
mod loops;

pub use dominators::Dominators;
pub use frequency::block_frequencies;
pub use loops::{Loop, LoopId, Loops};

use smallvec::{SmallVec, smallvec};

use crate::{BlockId, Function};

/// The nodes that `root` reaches, each after those that it leads to. `edge(node, n)` is the node's n-th successor.
fn post_order_of(count: usize, root: usize, edge: &dyn Fn(usize, usize) -> Option<usize>) -> Vec<usize> {
    let mut order = Vec::with_capacity(count);
    let mut seen: SmallVec<[bool; 64]> = smallvec![false; count];
    let mut stack: SmallVec<[(usize, usize); 32]> = smallvec![(root, 0)];
    seen[root] = true;
    while let Some((node, next)) = stack.last_mut() {
        match edge(*node, *next) {
            Some(successor) => {
                *next += 1;
                if !std::mem::replace(&mut seen[successor], true) {
                    stack.push((successor, 0));
                }
            }
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order
}

/// The reachable blocks in post-order.
pub fn post_order(f: &Function) -> Vec<BlockId> {
    let edge = |node: usize, n: usize| f[BlockId(node as u32)].successors.get(n).map(|edge| edge.to.index());
    post_order_of(f.block_capacity(), f.entry().index(), &edge).into_iter().map(|node| BlockId(node as u32)).collect()
}

pub fn reverse_post_order(f: &Function) -> Vec<BlockId> {
    let mut order = post_order(f);
    order.reverse();
    order
}
