//! Dominator and post-dominator trees, by iteration in reverse post-order.

use smallvec::SmallVec;

use super::post_order_of;
use crate::{BlockId, Function};

const NONE: u32 = u32::MAX;

pub struct Dominators {
    /// Post-dominators have one more node than there are blocks: the common exit.
    parent: Vec<u32>,
    children: Vec<SmallVec<[BlockId; 2]>>,
    /// Each node's place in the tree's post-order, and that of its first descendant.
    numbers: Vec<(u32, u32)>,
    blocks: usize,
}

impl Dominators {
    pub fn new(f: &Function) -> Dominators {
        let block = |node: usize| &f[BlockId(node as u32)];
        Dominators::build(
            f.block_capacity(),
            f.block_capacity(),
            f.entry().index(),
            &|node, n| block(node).successors.get(n).map(|edge| edge.to.index()),
            &|node, n| block(node).predecessors.get(n).map(|from| from.index()),
        )
    }

    /// Post-dominators: `dominates(a, b)` then says that every path from `b` to an exit passes `a`.
    pub fn post(f: &Function) -> Dominators {
        let exit = f.block_capacity();
        let block = |node: usize| &f[BlockId(node as u32)];
        let exits: Vec<usize> = f.blocks().filter(|&id| f[id].successors.is_empty()).map(BlockId::index).collect();
        Dominators::build(
            exit,
            exit + 1,
            exit,
            &|node, n| {
                if node == exit { exits.get(n).copied() } else { block(node).predecessors.get(n).map(|b| b.index()) }
            },
            &|node, n| match &block(node).successors[..] {
                [] => (n == 0).then_some(exit),
                edges => edges.get(n).map(|edge| edge.to.index()),
            },
        )
    }

    fn build(
        blocks: usize,
        count: usize,
        root: usize,
        successor: &dyn Fn(usize, usize) -> Option<usize>,
        predecessor: &dyn Fn(usize, usize) -> Option<usize>,
    ) -> Dominators {
        let order = post_order_of(count, root, successor);
        let mut rank: SmallVec<[u32; 32]> = smallvec::smallvec![NONE; count];
        order.iter().enumerate().for_each(|(index, &node)| rank[node] = index as u32);
        let mut parent = vec![NONE; count];
        parent[root] = root as u32;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &node in order.iter().rev().skip(1) {
                let known = (0..).map_while(|n| predecessor(node, n)).filter(|&from| parent[from] != NONE);
                let meet = known.reduce(|mut a, mut b| {
                    while a != b {
                        if rank[a] < rank[b] { a = parent[a] as usize } else { b = parent[b] as usize }
                    }
                    a
                });
                let meet = meet.map_or(NONE, |node| node as u32);
                changed |= std::mem::replace(&mut parent[node], meet) != meet;
            }
        }
        parent[root] = NONE;

        let mut children = vec![SmallVec::<[BlockId; 2]>::new(); count];
        for &node in order.iter().rev().skip(1) {
            children[parent[node] as usize].push(BlockId(node as u32));
        }
        let mut numbers = vec![(NONE, NONE); count];
        let tree = post_order_of(count, root, &|node, n| children[node].get(n).map(|child| child.index()));
        for (index, node) in tree.into_iter().enumerate() {
            let first = children[node].first().map_or(index as u32, |child| numbers[child.index()].1);
            numbers[node] = (index as u32, first);
        }
        Dominators { parent, children, numbers, blocks }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parent.get(block.index()).filter(|&&node| (node as usize) < self.blocks).map(|&node| BlockId(node))
    }

    /// The blocks that it immediately dominates, in reverse post-order.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        &self.children[block.index()]
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        block.index() < self.blocks && self.numbers[block.index()].0 != NONE
    }

    /// True of a block and itself.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        a == b
            || (self.is_reachable(a) && self.is_reachable(b) && {
                let (last, first) = self.numbers[a.index()];
                (first..last).contains(&self.numbers[b.index()].0)
            })
    }

    /// The nearest block that dominates both.
    pub fn common(&self, a: BlockId, b: BlockId) -> Option<BlockId> {
        std::iter::successors(Some(a), |&block| self.parent(block)).find(|&block| self.dominates(block, b))
    }
}
