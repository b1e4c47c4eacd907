//! Says along which branches a fault happens.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use wavelens_isa::{Assembly, Class, Item, Jump, Listed, Value, Wait};

use crate::{Measure, Reason};

/// How many blocks are searched for a path.
const MAX_BLOCKS: usize = 256;

pub struct Paths<'a> {
    assembly: &'a Assembly,
    listed: &'a Listed,
    /// The block and the index in it of each item.
    places: FxHashMap<u32, (usize, usize)>,
}

impl<'a> Paths<'a> {
    pub fn new(assembly: &'a Assembly, listed: &'a Listed) -> Paths<'a> {
        let blocks = listed.function.blocks.iter().enumerate();
        let places = blocks.flat_map(|(block, items)| {
            items.items.iter().enumerate().map(move |(index, item)| (item.id, (block, index)))
        });
        Paths { assembly, listed, places: places.collect() }
    }

    /// The path with the fewest blocks on which nothing drains the reason's counter. `None` within a block.
    pub fn note(&self, reason: &Reason) -> Option<String> {
        let (from, to) = (*self.places.get(&reason.producer?)?, *self.places.get(&reason.consumer?)?);
        if from.0 == to.0 && from.1 < to.1 || from == to && reason.measure == Measure::None {
            return None;
        }
        let blocks = &self.listed.function.blocks;
        let drains = |item: &Item| match (reason.measure, Wait::of(&item.inst, &self.listed.target)) {
            (Measure::Count { counter, .. }, Some(wait)) => wait[counter] == 0,
            _ => false,
        };
        let mut came_from: FxHashMap<usize, (usize, Option<&Item>, bool)> = FxHashMap::default();
        let mut waiting = VecDeque::from([from.0]);
        while !came_from.contains_key(&to.0) && came_from.len() < MAX_BLOCKS {
            let block = waiting.pop_front()?;
            let items = &blocks[block].items;
            if block != from.0 && items.iter().take(4096).any(drains) {
                continue;
            }
            let last = items.last().filter(|item| item.inst.op.is(Class::BRANCH | Class::NO_FALLTHROUGH));
            let taken =
                items.iter().rev().take(2).filter_map(|item| match (item.jump, item.inst.operands.first()?.value) {
                    (Jump::Block(to), _) | (_, Value::Block(to)) => Some((to.0 as usize, Some(item), true)),
                    _ => None,
                });
            let falls = block + 1 < blocks.len() && !last.is_some_and(|item| item.inst.op.is(Class::NO_FALLTHROUGH));
            for (next, branch, is_taken) in taken.chain(falls.then_some((block + 1, last, false))) {
                came_from.entry(next).or_insert_with(|| {
                    waiting.push_back(next);
                    (block, branch, is_taken)
                });
            }
        }
        let (mut steps, mut block) = (Vec::new(), to.0);
        loop {
            let &(previous, branch, is_taken) = came_from.get(&block)?;
            let verdict = if is_taken { "taken" } else { "not taken" };
            steps.extend(
                branch.map(|branch| format!("the branch on line {} is {verdict}", self.assembly.place_of(branch).line)),
            );
            block = previous;
            if block == from.0 {
                steps.reverse();
                return (!steps.is_empty()).then(|| format!("This happens when {}.", steps.join(", then ")));
            }
        }
    }
}
