//! A comparison as it travels from the workers to the page: in shares, and without what the page has already.

use crate::listing::{Comparison, Diff, Function, Hunk, Listing, Row};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// One of `count` equal stretches of a source. Each has a worker of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    pub index: u32,
    pub count: u32,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// `None` stands for what the function in the same place had in the last update.
#[derive(Serialize, Deserialize)]
struct Change {
    name: String,
    first_source_line: u32,
    listings: [Option<Rc<Listing>>; 2],
    alignment: Option<(Vec<Row>, Vec<Hunk>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Update {
    /// Without its functions.
    comparison: Comparison,
    functions: Option<Vec<Change>>,
}

/// The functions of the last update. A worker keeps one, and the page one for each worker.
#[derive(Default)]
pub struct Ledger(Rc<[Function]>);

impl Ledger {
    pub fn pack(&mut self, mut comparison: Comparison) -> Update {
        let Some(functions) = comparison.functions.take() else { return Update { comparison, functions: None } };
        let last = std::mem::replace(&mut self.0, functions);
        let change = |(index, Function { name, first_source_line, diff }): (usize, &Function)| {
            let before = last.get(index).map(|function| &function.diff);
            let listing = |side: usize| {
                let is_kept = before.is_some_and(|before| Rc::ptr_eq(&before.listings[side], &diff.listings[side]));
                (!is_kept).then(|| diff.listings[side].clone())
            };
            let is_kept = before.is_some_and(|before| Rc::ptr_eq(before, diff));
            let alignment = (!is_kept).then(|| (diff.rows.clone(), diff.hunks.clone()));
            Change {
                name: name.clone(),
                first_source_line: *first_source_line,
                listings: [0, 1].map(listing),
                alignment,
            }
        };
        Update { comparison, functions: Some(self.0.iter().enumerate().map(change).collect()) }
    }

    /// `None` if an update of this worker was missed.
    pub fn unpack(&mut self, Update { comparison, functions }: Update) -> Option<Comparison> {
        let Some(changes) = functions else { return Some(comparison) };
        let function = |(index, Change { name, first_source_line, listings: [a, b], alignment })| {
            let before = self.0.get::<usize>(index).map(|function| &function.diff);
            let kept = |side: usize| Some(before?.listings[side].clone());
            let diff = match alignment {
                Some((rows, hunks)) => Rc::new(Diff { listings: [a.or(kept(0))?, b.or(kept(1))?], rows, hunks }),
                None => before?.clone(),
            };
            Some(Function { name, first_source_line, diff })
        };
        self.0 = changes.into_iter().enumerate().map(function).collect::<Option<Vec<_>>>()?.into();
        Some(Comparison { functions: Some(self.0.clone()), ..comparison })
    }
}

impl Comparison {
    /// This share's result, followed by the next one's.
    pub fn followed_by(mut self, next: Self) -> Self {
        // A source that can't be read has the same problem in every share.
        if let (Some(own), Some(more)) = (&self.functions, &next.functions) {
            self.functions = Some(own.iter().chain(more.iter()).cloned().collect());
            self.problems.extend(next.problems);
        }
        self
    }
}
