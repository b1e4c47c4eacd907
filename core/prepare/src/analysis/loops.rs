//! Natural loops.

use crate::prelude::*;

pub type LoopId = usize;

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// In program order.
    pub children: Vec<LoopId>,
    /// In reverse postorder, those of inner loops included.
    pub blocks: Vec<BlockId>,
    pub depth: u32,
    /// The places of it and of the loops inside it, in an order that has those together. Its own is the first.
    places: std::ops::Range<usize>,
}

/// Inner loops have smaller ids than those around them.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    pub all: Vec<Loop>,
    /// The outermost loops, in program order.
    pub roots: Vec<LoopId>,
    innermost: Vec<Option<LoopId>>,
}

impl std::ops::Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.all[id]
    }
}

impl Loops {
    pub fn of(f: &Function, tree: &Dominators) -> Loops {
        let mut loops = Loops { innermost: vec![None; f.block_capacity()], ..Loops::default() };
        let mut pending = Vec::new();
        for &header in tree.preorder().iter().rev() {
            pending.extend(f.predecessors(header).filter(|&from| tree.contains(from) && tree.dominates(header, from)));
            if pending.is_empty() {
                continue;
            }
            let id = loops.all.len();
            let (children, blocks) = Default::default();
            loops.all.push(Loop { header, parent: None, children, blocks, depth: 1, places: 0..0 });
            loops.innermost[header.index()] = Some(id);
            while let Some(block) = pending.pop() {
                match loops.around(block).last() {
                    None if tree.contains(block) => {
                        loops.innermost[block.index()] = Some(id);
                        pending.extend(f.predecessors(block));
                    }
                    Some(inner) if inner != id => {
                        loops.all[inner].parent = Some(id);
                        pending.extend(f.predecessors(loops[inner].header));
                    }
                    _ => {}
                }
            }
        }
        if loops.all.is_empty() {
            return loops;
        }
        for block in graph::reverse_postorder(f) {
            let Some(id) = loops.at(block) else { continue };
            loops.add_block(block, id);
            match loops[id].parent {
                _ if loops[id].header != block => {}
                Some(parent) => {
                    loops.all[id].depth = loops[parent].depth + 1;
                    loops.all[parent].children.push(id);
                }
                None => loops.roots.push(id),
            }
        }
        for (place, id) in loops.preorder(false).into_iter().enumerate().rev() {
            let end = loops[id].children.last().map_or(place + 1, |&last| loops[last].places.end);
            loops.all[id].places = place..end;
        }
        loops
    }

    pub fn add_block(&mut self, block: BlockId, id: LoopId) {
        self.innermost.resize(self.innermost.len().max(block.index() + 1), None);
        self.innermost[block.index()] = Some(id);
        let mut next = Some(id);
        while let Some(id) = next {
            self.all[id].blocks.push(block);
            next = self[id].parent;
        }
    }

    /// The innermost loop of a block.
    pub fn at(&self, block: BlockId) -> Option<LoopId> {
        self.innermost.get(block.index()).copied().flatten()
    }

    /// The loops that contain a block, innermost first.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.at(block), |&id| self[id].parent)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.at(block).is_some_and(|inner| self[id].places.contains(&self[inner].places.start))
    }

    /// Whether `inner` is `outer` or lies in it.
    pub fn encloses(&self, outer: LoopId, inner: LoopId) -> bool {
        self.contains(outer, self[inner].header)
    }

    pub fn depth(&self, block: BlockId) -> u32 {
        self.at(block).map_or(0, |id| self[id].depth)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.at(block).is_some_and(|id| self[id].header == block)
    }

    pub fn is_invariant(&self, f: &Function, id: LoopId, value: Value) -> bool {
        value.inst().is_none_or(|inst| !self.contains(id, f.block_of(inst)))
    }

    /// Outer loops before inner ones; siblings in program order or its reverse.
    pub fn preorder(&self, reversed: bool) -> Vec<LoopId> {
        let (mut order, mut pending) = (Vec::new(), Vec::new());
        let mut level = &self.roots;
        loop {
            if reversed {
                pending.extend(level)
            } else {
                pending.extend(level.iter().rev())
            }
            let Some(&id) = pending.pop() else { return order };
            order.push(id);
            level = &self[id].children;
        }
    }

    /// The edges that leave a loop.
    pub fn exit_edges(&self, f: &Function, id: LoopId) -> Vec<(BlockId, BlockId)> {
        let edges = self[id].blocks.iter().flat_map(|&from| f.successors(from).iter().map(move |&to| (from, to)));
        edges.filter(|&(_, to)| !self.contains(id, to)).collect()
    }

    pub fn exits(&self, f: &Function, id: LoopId) -> Vec<BlockId> {
        let mut seen = FxHashSet::default();
        self.exit_edges(f, id).into_iter().map(|(_, to)| to).filter(|&to| seen.insert(to)).collect()
    }

    pub fn exiting(&self, f: &Function, id: LoopId) -> Vec<BlockId> {
        let mut blocks: Vec<_> = self.exit_edges(f, id).into_iter().map(|(from, _)| from).collect();
        blocks.dedup();
        blocks
    }

    fn only_source(&self, f: &Function, id: LoopId, inside: bool) -> Option<BlockId> {
        let mut sources = f.predecessors(self[id].header).filter(|&from| self.contains(id, from) == inside);
        sources.next().filter(|_| sources.next().is_none())
    }

    pub fn latch(&self, f: &Function, id: LoopId) -> Option<BlockId> {
        self.only_source(f, id, true)
    }

    /// The only block that enters a loop, if it leads nowhere else.
    pub fn preheader(&self, f: &Function, id: LoopId) -> Option<BlockId> {
        self.only_source(f, id, false).filter(|&block| f.successors(block).len() == 1)
    }
}
