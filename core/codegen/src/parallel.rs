//! Shares independent jobs among the processor's cores.

/// The results are in the order of the jobs.
#[cfg(not(target_family = "wasm"))]
pub fn map<T: Sync, R: Send>(jobs: &[T], work: &(dyn Fn(&T) -> R + Sync)) -> Vec<R> {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    /// As much as the main thread has.
    const STACK_BYTES: usize = 8 << 20;
    let next = AtomicUsize::new(0);
    let drain = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        places.map_while(|place| Some((place, work(jobs.get(place)?)))).collect::<Vec<_>>()
    };
    let cores = if jobs.len() < 2 { 1 } else { thread::available_parallelism().map_or(1, usize::from).min(jobs.len()) };
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, drain).ok();
        let others: Vec<_> = (1..cores).filter_map(start).collect();
        let own = drain();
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
