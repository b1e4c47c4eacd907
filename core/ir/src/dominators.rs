//! Dominator and post-dominator trees, by the semi-NCA algorithm.

use crate::{BlockId, Function, InstId, Opcode};

use smallvec::{SmallVec, smallvec};

const NONE: u32 = u32::MAX;

/// Most functions have so few blocks that building a tree allocates only the tree.
type List<T> = SmallVec<[T; 32]>;

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: u32,
    level: u32,
    /// The node's subtree is numbered `first..first + size`.
    first: u32,
    size: u32,
}

/// A tree over the blocks that are reachable from the entry, or that reach an exit.
#[derive(Clone, Debug, Default)]
pub struct Dominators {
    /// By block, then a virtual root.
    nodes: Vec<Node>,
    /// Each block before its children, which are in the order of a depth-first walk of the graph.
    preorder: Vec<BlockId>,
}

impl Dominators {
    pub fn of(function: &Function) -> Dominators {
        Dominators::build(function, &[function.entry()], false)
    }

    /// Post-dominators, where `exits` are the blocks that lead out.
    pub fn reversed(function: &Function, exits: &[BlockId]) -> Dominators {
        Dominators::build(function, exits, true)
    }

    fn build(function: &Function, roots: &[BlockId], reversed: bool) -> Dominators {
        let neighbours = |block: BlockId, forward: bool, out: &mut List<BlockId>| {
            out.clear();
            match forward {
                true => out.extend_from_slice(function.successors(block)),
                false => function.predecessors(block).for_each(|from| out.push(from)),
            }
        };
        let root = function.block_capacity();
        let mut number: List<u32> = smallvec![NONE; root];
        let (mut order, mut parent): (List<_>, List<u32>) = (smallvec![BlockId(root as u32)], smallvec![0]);
        let mut scratch = List::new();
        let mut stack: List<_> = roots.iter().rev().map(|&block| (block, 0)).collect();
        while let Some((block, from)) = stack.pop() {
            if number[block.index()] == NONE {
                let here = order.len() as u32;
                number[block.index()] = here;
                order.push(block);
                parent.push(from);
                neighbours(block, !reversed, &mut scratch);
                scratch.iter().rev().for_each(|&next| stack.push((next, here)));
            }
        }

        let count = order.len() as u32;
        let (mut semi, mut ancestor): (List<u32>, _) = ((0..count).collect(), List::from_slice(&parent));
        roots.iter().for_each(|block| semi[number[block.index()] as usize] = 0);
        let (mut best, mut path) = (List::from_slice(&semi), List::new());
        for here in (1..count).rev() {
            let mut least = semi[here as usize].min(parent[here as usize]);
            neighbours(order[here as usize], reversed, &mut scratch);
            for from in scratch.iter().map(|block| number[block.index()]).filter(|&from| from != NONE) {
                if from <= here {
                    least = least.min(from);
                    continue;
                }
                let mut top = from as usize;
                while ancestor[top] > here {
                    path.push(top);
                    top = ancestor[top] as usize;
                }
                while let Some(below) = path.pop() {
                    (best[below], ancestor[below]) = (best[below].min(best[top]), ancestor[top]);
                    top = below;
                }
                least = least.min(best[from as usize]);
            }
            (semi[here as usize], best[here as usize]) = (least, least);
        }
        for here in 1..count as usize {
            while parent[here] > semi[here] {
                parent[here] = parent[parent[here] as usize];
            }
        }
        Dominators::from_parents(&order, &parent)
    }

    fn from_parents(order: &[BlockId], parent: &[u32]) -> Dominators {
        let root = order[0].index();
        let mut nodes = vec![Node { parent: NONE, level: 0, first: NONE, size: 1 }; root + 1];
        let links = || (1..order.len()).map(|here| (order[here].index(), order[parent[here] as usize].index()));
        links().rev().for_each(|(block, parent)| nodes[parent].size += nodes[block].size);
        let (mut next_free, mut preorder): (List<u32>, _) = (smallvec![0; root + 1], vec![BlockId(0); order.len() - 1]);
        for (block, parent) in links() {
            let (first, size) = (next_free[parent], nodes[block].size);
            nodes[block] = Node {
                parent: if parent == root { NONE } else { parent as u32 },
                level: nodes[parent].level + 1,
                first,
                size,
            };
            (next_free[parent], next_free[block]) = (first + size, first + 1);
            preorder[first as usize] = BlockId(block as u32);
        }
        nodes.pop();
        Dominators { nodes, preorder }
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.nodes.get(block.index()).is_some_and(|node| node.first != NONE)
    }

    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.nodes.get(block.index()).filter(|node| node.parent != NONE).map(|node| BlockId(node.parent))
    }

    /// The block, then its dominators from the nearest up.
    pub fn ancestors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.parent(block))
    }

    pub fn level(&self, block: BlockId) -> u32 {
        self.nodes[block.index()].level
    }

    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// A block's position in [`Dominators::preorder`].
    pub fn number(&self, block: BlockId) -> u32 {
        self.nodes[block.index()].first
    }

    /// The blocks that a block dominates, itself first.
    pub fn subtree(&self, block: BlockId) -> &[BlockId] {
        let Node { first, size, .. } = self.nodes[block.index()];
        self.preorder.get(first as usize..).map_or(&[], |rest| &rest[..size as usize])
    }

    pub fn children(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let mut rest = self.subtree(block).get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let &child = rest.first()?;
            rest = &rest[self.nodes[child.index()].size as usize..];
            Some(child)
        })
    }

    /// Every block dominates itself, and those outside the tree.
    #[inline]
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        if !self.contains(b) {
            return true;
        }
        self.contains(a) && self.number(b).wrapping_sub(self.number(a)) < self.nodes[a.index()].size
    }

    pub fn common(&self, a: BlockId, b: BlockId) -> Option<BlockId> {
        self.ancestors(a).find(|&block| self.dominates(block, b))
    }

    /// Whether `a` runs before `b` on every path.
    pub fn precedes(&self, function: &Function, a: InstId, b: InstId) -> bool {
        match (function.block_of(a), function.block_of(b)) {
            (first, second) if first == second && self.contains(second) => function.rank(a) < function.rank(b),
            (first, second) => self.dominates(first, second),
        }
    }

    /// Whether a value is available as operand `index` of `user`.
    pub fn dominates_use(&self, function: &Function, definition: InstId, user: InstId, index: usize) -> bool {
        match function[user].op {
            Opcode::Phi => self.dominates(function.block_of(definition), function[user].blocks()[index]),
            _ => self.precedes(function, definition, user),
        }
    }
}
