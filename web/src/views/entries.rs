//! Which rows the diff shows, once filters and folds are applied.

use wavelens_protocol::listing::{Change, Function, Kind, Row};
use wavelens_protocol::state::{Place, Side};

/// Rows that stay on each side of a difference.
const CONTEXT: usize = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum What {
    Title,
    /// Stands above the hunk with this index.
    Cause(u32),
    Row(Row),
    /// `count` rows, of which the first has this index.
    Fold {
        first: u32,
        count: u32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    pub function: u32,
    pub what: What,
}

impl Entry {
    pub fn place(&self, side: Side) -> Option<Place> {
        let What::Row(row) = self.what else { return None };
        Some(Place { side, function: self.function, line: row.lines[side.index()]? })
    }
}

pub struct Entries {
    pub all: Vec<Entry>,
    /// In characters.
    pub widest: usize,
    /// By function, side and line: the entry that shows it, or the fold or neighbour that stands for it.
    positions: Vec<[Vec<u32>; 2]>,
}

impl Entries {
    /// `unfolded` has the function and first row of each fold that was opened; `None` folds nothing.
    pub fn new(functions: &[Function], hidden: &[Kind], unfolded: Option<&[(u32, u32)]>) -> Self {
        let mut entries = Self { all: Vec::new(), widest: 0, positions: Vec::new() };
        for (index, function) in functions.iter().enumerate() {
            entries.add(index as u32, function, hidden, unfolded);
        }
        entries
    }

    fn add(&mut self, index: u32, function: &Function, hidden: &[Kind], unfolded: Option<&[(u32, u32)]>) {
        let diff = &function.diff;
        let filtered = |row: &Row| {
            let shown = |side: Side| {
                row.lines[side.index()]
                    .filter(|&line| !hidden.contains(&function.listing(side).lines[line as usize].kind))
            };
            Row { lines: Side::BOTH.map(shown), ..*row }
        };
        let rows: Vec<_> = diff.rows.iter().map(filtered).collect();
        let differs = |row: &Row| row.change == Change::Real && row.lines != [None, None];
        let is_near =
            |at: usize| rows[at.saturating_sub(CONTEXT)..rows.len().min(at + CONTEXT + 1)].iter().any(differs);
        let mut positions = diff.listings.each_ref().map(|listing| vec![0; listing.lines.len()]);
        let (mut hunk, mut announced, mut is_open) = (0, None, false);
        let entry = |what| Entry { function: index, what };
        self.all.push(entry(What::Title));
        for (at, row) in rows.iter().enumerate() {
            let number = at as u32;
            hunk += usize::from(diff.hunks.get(hunk).is_some_and(|hunk| hunk.rows.end <= number));
            let folds = unfolded.is_some() && !is_near(at);
            is_open = folds && (is_open || unfolded.is_some_and(|open| open.contains(&(index, number))));
            match self.all.last_mut().map(|last| &mut last.what) {
                _ if row.lines == [None, None] => {}
                Some(What::Fold { count, .. }) if folds && !is_open => *count += 1,
                _ if folds && !is_open => self.all.push(entry(What::Fold { first: number, count: 1 })),
                _ => {
                    if differs(row) && announced.replace(hunk) != Some(hunk) {
                        self.all.push(entry(What::Cause(hunk as u32)));
                    }
                    self.all.push(entry(What::Row(*row)));
                }
            }
            for (side, line) in diff.rows[at].lines.into_iter().enumerate() {
                line.inspect(|&line| positions[side][line as usize] = self.all.len() as u32 - 1);
            }
        }
        let lengths = diff.listings.iter().flat_map(|listing| &listing.lines).map(|line| line.text.len());
        self.widest = lengths.fold(self.widest, usize::max);
        self.positions.push(positions);
    }

    pub fn position(&self, place: Place) -> Option<usize> {
        Some(*self.positions.get(place.function as usize)?[place.side.index()].get(place.line as usize)? as usize)
    }

    /// The nearest line after or before `from` in one column.
    pub fn step(&self, from: Option<usize>, side: Side, forwards: bool) -> Option<Place> {
        match (from, forwards) {
            (Some(from), false) => self.all[..from].iter().rev().find_map(|entry| entry.place(side)),
            _ => self.all[from.map_or(0, |from| from + 1)..].iter().find_map(|entry| entry.place(side)),
        }
    }

    /// The first line of the next or previous hunk.
    pub fn hunk(&self, from: Option<usize>, side: Side, forwards: bool) -> Option<Place> {
        let is_first = |at: &usize| matches!(self.all[at - 1].what, What::Cause(_));
        let at = match (from, forwards) {
            (Some(from), false) => (1..from).rev().find(is_first),
            _ => (from.unwrap_or(0) + 1..self.all.len()).find(is_first),
        }?;
        self.all[at].place(side).or(self.all[at].place(side.other()))
    }
}
