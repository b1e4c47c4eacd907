//! One sort for the whole crate: each `sort_by_key` would add its own copy of the algorithm to the download.

/// Stable.
pub fn sort_by_rank<T: Clone>(items: &mut Vec<T>, rank: impl Fn(&T) -> u32) {
    let mut keys: Vec<u64> = items.iter().zip(0..).map(|(item, index)| u64::from(rank(item)) << 32 | index).collect();
    if !keys.is_sorted() {
        keys.sort_unstable();
        *items = keys.iter().map(|&key| items[key as u32 as usize].clone()).collect();
    }
}
