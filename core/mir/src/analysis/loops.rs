//! Natural loops.

use smallvec::{SmallVec, smallvec};

use super::{Dominators, post_order};
use crate::{BlockId, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoopId(pub u32);

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// One for an outermost loop.
    pub depth: u32,
    /// In reverse post-order, with those of inner loops.
    pub blocks: Vec<BlockId>,
    /// The places of it and of the loops inside it, in an order that has those together. Its own is the first.
    places: std::ops::Range<u32>,
}

pub struct Loops {
    loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
}

impl std::ops::Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.0 as usize]
    }
}

impl Loops {
    pub fn of(f: &Function) -> Loops {
        // Layout order is enough to see that most functions have no cycle.
        let mut is_passed: SmallVec<[bool; 64]> = smallvec![false; f.block_capacity()];
        let goes_back = f.blocks().any(|block| {
            is_passed[block.index()] = true;
            f.successors(block).any(|to| is_passed[to.index()])
        });
        if goes_back { Loops::new(f, &Dominators::new(f)) } else { Loops { loops: Vec::new(), innermost: Vec::new() } }
    }

    pub fn new(f: &Function, dominators: &Dominators) -> Loops {
        let order = post_order(f);
        let mut loops: Vec<Loop> = Vec::new();
        let mut innermost: Vec<Option<LoopId>> = vec![None; f.block_capacity()];
        let mut work = Vec::new();
        for &header in &order {
            work.extend(f[header].predecessors.iter().filter(|&&from| dominators.dominates(header, from)));
            if work.is_empty() {
                continue;
            }
            let id = LoopId(loops.len() as u32);
            loops.push(Loop { header, parent: None, depth: 0, blocks: Vec::new(), places: 0..0 });
            innermost[header.index()] = Some(id);
            while let Some(mut block) = work.pop() {
                let known = &mut innermost[BlockId::index(block)];
                match std::iter::successors(*known, |inner| loops[inner.0 as usize].parent).last() {
                    Some(outermost) if outermost == id => continue,
                    Some(outermost) => {
                        loops[outermost.0 as usize].parent = Some(id);
                        block = loops[outermost.0 as usize].header;
                    }
                    None => *known = Some(id),
                }
                work.extend(f[block].predecessors.iter().filter(|&&from| dominators.is_reachable(from)));
            }
        }
        let mut sizes = vec![1; loops.len()];
        for (index, inner) in loops.iter().enumerate() {
            inner.parent.into_iter().for_each(|parent| sizes[parent.0 as usize] += sizes[index]);
        }
        let mut after_roots = 0;
        for index in (0..loops.len()).rev() {
            let parent = loops[index].parent.map(|parent| parent.0 as usize);
            loops[index].depth = parent.map_or(0, |parent| loops[parent].depth) + 1;
            // A loop's places grow as its children take theirs.
            let next = parent.map_or(&mut after_roots, |parent| &mut loops[parent].places.end);
            let first = std::mem::replace(next, *next + sizes[index]);
            loops[index].places = first..first + 1;
        }
        for &block in order.iter().rev() {
            let mut current = innermost[block.index()];
            while let Some(id) = current {
                loops[id.0 as usize].blocks.push(block);
                current = loops[id.0 as usize].parent;
            }
        }
        Loops { loops, innermost }
    }

    /// Inner loops come before the loops around them.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        (0..self.loops.len() as u32).map(LoopId)
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost.get(block.index()).copied().flatten()
    }

    pub fn depth(&self, block: BlockId) -> u32 {
        self.innermost(block).map_or(0, |id| self[id].depth)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|id| self[id].header == block)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|inner| self[id].places.contains(&self[inner].places.start))
    }

    /// Whether the block can leave its innermost loop.
    pub fn is_exiting(&self, f: &Function, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|id| f.successors(block).any(|to| !self.contains(id, to)))
    }

    /// The only block outside the loop that leads into it.
    pub fn predecessor(&self, f: &Function, id: LoopId) -> Option<BlockId> {
        let mut outside = f[self[id].header].predecessors.iter().filter(|&&from| !self.contains(id, from));
        outside.next().copied().filter(|_| outside.next().is_none())
    }
}
