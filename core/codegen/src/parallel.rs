//! Shares independent jobs among the processor's cores.

/// The jobs are sorted by size. Half of the threads start with the largest, so that none of those is left for the end,
/// and half with the smallest, so that fewer large ones hold memory at once. The results are in the order of the jobs.
#[cfg(not(target_family = "wasm"))]
pub fn map<T: Sync, R: Send>(jobs: &[T], work: &(dyn Fn(&T) -> R + Sync)) -> Vec<R> {
    use std::sync::Mutex;
    use std::thread;

    /// As much as the main thread has.
    const STACK_BYTES: usize = 8 << 20;
    let left = Mutex::new(0..jobs.len());
    let drain = |thread: usize| {
        let take = || {
            left.lock().ok().and_then(|mut left| if thread.is_multiple_of(2) { left.next_back() } else { left.next() })
        };
        std::iter::from_fn(take).map(|place| (place, work(&jobs[place]))).collect::<Vec<_>>()
    };
    let cores = if jobs.len() < 2 { 1 } else { thread::available_parallelism().map_or(1, usize::from).min(jobs.len()) };
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let start =
            |number| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || drain(number)).ok();
        let others: Vec<_> = (1..cores).filter_map(start).collect();
        let own = drain(0);
        let joined =
            others.into_iter().flat_map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain(own).collect::<Vec<_>>()
    });
    results.sort_unstable_by_key(|&(place, _)| place);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(target_family = "wasm")]
pub fn map<T, R>(jobs: &[T], work: &(dyn Fn(&T) -> R + Sync)) -> Vec<R> {
    jobs.iter().map(work).collect()
}
