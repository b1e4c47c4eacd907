//! The tree of single-entry, single-exit regions.

use crate::prelude::*;

pub type RegionId = usize;

pub struct Region {
    pub entry: BlockId,
    /// The block that follows the region.
    pub exit: BlockId,
    pub parent: Option<RegionId>,
    children: Vec<RegionId>,
    /// The places that it and the regions inside it have in [`Regions::inner_first`]. Its own is the last.
    places: std::ops::Range<usize>,
}

pub struct Regions {
    pub all: Vec<Region>,
    /// By block. A block in no region belongs to the function as a whole.
    pub innermost: Vec<Option<RegionId>>,
    roots: Vec<RegionId>,
}

/// By block: where its dominance ends, in the tree's preorder.
pub fn frontiers(f: &Function, tree: &Dominators) -> Vec<graph::Targets> {
    let mut frontiers = vec![graph::Targets::new(); f.block_capacity()];
    for &block in tree.preorder() {
        for from in f.predecessors(block) {
            for runner in tree.ancestors(from).take_while(|&runner| Some(runner) != tree.parent(block)) {
                if frontiers[runner.index()].last() == Some(&block) {
                    break;
                }
                frontiers[runner.index()].push(block);
            }
        }
    }
    frontiers
}

fn is_region(f: &Function, tree: &Dominators, frontiers: &[graph::Targets], entry: BlockId, exit: BlockId) -> bool {
    let mut escapes = frontiers[entry.index()].iter().filter(|&&block| block != entry && block != exit);
    if !tree.dominates(entry, exit) {
        return escapes.next().is_none();
    }
    let beyond = &frontiers[exit.index()];
    let is_inside = |block| tree.dominates(entry, block) && !tree.dominates(exit, block);
    let is_beyond = |block| beyond.binary_search_by_key(&tree.number(block), |&other| tree.number(other)).is_ok();
    escapes.all(|block| is_beyond(*block) && !f.predecessors(*block).any(is_inside))
        && beyond.iter().all(|&block| block == exit || block == entry || !tree.dominates(entry, block))
}

impl Regions {
    pub fn of(f: &Function, tree: &Dominators) -> Regions {
        let post = Dominators::reversed(f, &graph::exit_blocks(f));
        let frontiers = frontiers(f, tree);
        let mut regions = Regions { all: Vec::new(), innermost: vec![None; f.block_capacity()], roots: Vec::new() };
        // Skipping the regions that start at a block keeps sequences from counting as regions.
        let mut skip: Vec<_> = (0..f.block_capacity() as u32).map(BlockId).collect();
        for &entry in tree.preorder().iter().rev() {
            let (mut exit, mut last_exit, mut inner) = (entry, entry, None);
            while let Some(next) = post.parent(skip[exit.index()]) {
                exit = next;
                if is_region(f, tree, &frontiers, entry, exit) {
                    last_exit = exit;
                    if f.only_successor(entry) != Some(exit) {
                        let id = regions.all.len();
                        regions.all.push(Region { entry, exit, parent: None, children: Vec::new(), places: 0..0 });
                        regions.innermost[entry.index()].get_or_insert(id);
                        if let Some(inner) = inner.replace(id) {
                            regions.adopt(Some(id), inner);
                        }
                    }
                }
                if !tree.dominates(entry, exit) {
                    break;
                }
            }
            skip[entry.index()] = skip[last_exit.index()];
        }
        for &block in tree.preorder() {
            let outer =
                tree.parent(block).and_then(|parent| regions.around(parent).find(|&id| regions.all[id].exit != block));
            match regions.around(block).last() {
                Some(outermost) => regions.adopt(outer, outermost),
                None => regions.innermost[block.index()] = outer,
            }
        }
        for (place, id) in regions.inner_first().into_iter().enumerate() {
            let first = regions.all[id].children.iter().map(|&child| regions.all[child].places.start).min();
            regions.all[id].places = first.unwrap_or(place)..place + 1;
        }
        regions
    }

    pub fn contains(&self, region: RegionId, block: BlockId) -> bool {
        self.innermost[block.index()].is_some_and(|id| self.all[region].places.contains(&(self.all[id].places.end - 1)))
    }

    fn adopt(&mut self, parent: Option<RegionId>, child: RegionId) {
        self.all[child].parent = parent;
        parent.map_or(&mut self.roots, |parent| &mut self.all[parent].children).push(child);
    }

    /// The regions that contain a block, innermost first.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = RegionId> {
        std::iter::successors(self.innermost[block.index()], |&id| self.all[id].parent)
    }

    /// Each region after those inside it.
    pub fn inner_first(&self) -> Vec<RegionId> {
        let (mut order, mut pending): (_, Vec<_>) = (Vec::new(), self.roots.iter().rev().copied().collect());
        while let Some(id) = pending.pop() {
            order.push(id);
            pending.extend(self.all[id].children.iter().rev());
        }
        order.reverse();
        order
    }
}
