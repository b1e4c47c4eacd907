//! Keeps lines that run side by side apart.

/// A lane for each span, such that spans in one lane don't overlap. Shorter spans get lower lanes.
pub fn assign(spans: &[(usize, usize)]) -> Vec<usize> {
    let ordered = |&(from, to): &(usize, usize)| (from.min(to), from.max(to));
    let mut order: Vec<_> = spans.iter().enumerate().map(|(index, span)| (span.0.abs_diff(span.1), index)).collect();
    order.sort_unstable();
    let mut lanes = vec![0; spans.len()];
    let mut taken: Vec<Vec<(usize, usize)>> = Vec::new();
    for (_, index) in order {
        let (low, high) = ordered(&spans[index]);
        let is_free = |lane: &Vec<(usize, usize)>| lane.iter().all(|&(start, end)| end < low || high < start);
        lanes[index] = taken.iter().position(is_free).unwrap_or(taken.len());
        taken.resize(taken.len().max(lanes[index] + 1), Vec::new());
        taken[lanes[index]].push((low, high));
    }
    lanes
}
