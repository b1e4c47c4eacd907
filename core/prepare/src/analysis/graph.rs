//! Orders and components of the control-flow graph.

use crate::prelude::*;

/// The reachable blocks in the order in which a depth-first walk enters them, and in which it leaves them.
pub fn depth_first(f: &Function) -> (Vec<BlockId>, Vec<BlockId>) {
    let [mut entered, mut left] = [(); 2].map(|()| Vec::with_capacity(f.block_capacity()));
    entered.push(f.entry());
    let mut seen: SmallVec<[bool; 64]> = smallvec::smallvec![false; f.block_capacity()];
    let mut stack: SmallVec<[(BlockId, usize); 32]> = smallvec::smallvec![(f.entry(), 0)];
    while let Some((block, next)) = stack.last_mut() {
        let Some(&successor) = f.successors(*block).get(*next) else {
            left.push(*block);
            stack.pop();
            continue;
        };
        *next += 1;
        if !std::mem::replace(&mut seen[successor.index()], true) {
            entered.push(successor);
            stack.push((successor, 0));
        }
    }
    (entered, left)
}

pub fn reverse_postorder(f: &Function) -> Vec<BlockId> {
    let mut order = depth_first(f).1;
    order.reverse();
    order
}

/// Marks the blocks that can be reached from `starts`, along the edges or against them.
pub fn flood(f: &Function, starts: impl IntoIterator<Item = BlockId>, forward: bool, marks: &mut [bool]) {
    let mut pending: Vec<_> = starts.into_iter().collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut marks[block.index()], true) {
            if forward { pending.extend(f.successors(block)) } else { pending.extend(f.predecessors(block)) }
        }
    }
}

pub type Targets = SmallVec<[BlockId; 2]>;

/// Tarjan's strongly connected components, sinks first; each ends with the node by which it was entered.
pub fn components(start: BlockId, successors: &dyn Fn(BlockId) -> Targets) -> Vec<Vec<BlockId>> {
    let mut numbers = FxHashMap::default();
    let (mut found, mut open, mut path) = (Vec::new(), Vec::new(), Vec::new());
    let mut entering = Some(start);
    loop {
        if let Some(node) = entering.take() {
            let number = numbers.len();
            numbers.insert(node, number);
            path.push((node, successors(node).into_iter(), number, open.len()));
            open.push(node);
        }
        let Some((node, rest, low, base)) = path.last_mut() else { return found };
        if let Some(next) = rest.next() {
            match numbers.get(&next) {
                Some(&number) => *low = number.min(*low),
                None => entering = Some(next),
            }
            continue;
        }
        let low = *low;
        if low == numbers[node] {
            let component: Vec<_> = open.drain(*base..).rev().collect();
            numbers.extend(component.iter().map(|&member| (member, usize::MAX)));
            found.push(component);
        }
        path.pop();
        if let Some((_, _, outer, _)) = path.last_mut() {
            *outer = low.min(*outer);
        }
    }
}

/// The blocks that leave the function, then one block of each endless loop.
pub fn exit_blocks(f: &Function) -> Vec<BlockId> {
    let mut exits: Vec<_> = f.blocks().filter(|&block| f.successors(block).is_empty()).collect();
    let mut leaves = vec![false; f.block_capacity()];
    flood(f, exits.iter().copied(), false, &mut leaves);
    if f.blocks().all(|block| leaves[block.index()]) {
        return exits;
    }
    for component in components(f.entry(), &|block| f.successors(block).into()).iter().rev() {
        let is_sink = component.iter().flat_map(|&block| f.successors(block)).all(|next| component.contains(next));
        if is_sink && !leaves[component[0].index()] {
            exits.push(component[0]);
        }
    }
    exits
}

/// How many edges close a cycle that can be entered at more than one block.
pub fn irreducible_edges(f: &Function, tree: &Dominators) -> usize {
    let mut done = vec![false; f.block_capacity()];
    let closing = |block: BlockId| {
        done[block.index()] = true;
        f.successors(block).iter().filter(|&&next| !done[next.index()] && !tree.dominates(next, block)).count()
    };
    depth_first(f).1.into_iter().map(closing).sum()
}

pub fn is_irreducible(f: &Function, tree: &Dominators) -> bool {
    irreducible_edges(f, tree) > 0
}
