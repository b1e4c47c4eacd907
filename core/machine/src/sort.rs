//! Stable sorting with one copy of the algorithm for all element types, which keeps the download small.

use std::cmp::Ordering;

use smallvec::SmallVec;

pub trait Sort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

/// For each place, the place of the element that belongs there.
fn sources(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> SmallVec<[usize; 16]> {
    let mut places: SmallVec<[usize; 16]> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.is_sorted_by(|a, b| compare(a, b).is_le()) {
            return;
        }
        let mut sources = sources(self.len(), &|a, b| compare(&self[a], &self[b]));
        for start in 0..self.len() {
            let mut place = start;
            while sources[place] != start {
                self.swap(place, sources[place]);
                place = std::mem::replace(&mut sources[place], place);
            }
            sources[place] = place;
        }
    }
}
