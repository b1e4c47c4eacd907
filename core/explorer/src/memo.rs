//! Remembers what was made from a shared value, for as long as each request still has a use for it.

use rustc_hash::FxHashMap;
use std::hash::Hash;

pub(crate) struct Memo<K, V> {
    current: FxHashMap<K, V>,
    previous: FxHashMap<K, V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { current: FxHashMap::default(), previous: FxHashMap::default() }
    }
}

impl<K: Hash + Eq, V> Memo<K, V> {
    /// A key that is an address must be kept alive by its value.
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        let kept = self.previous.remove(&key);
        self.current.entry(key).or_insert_with(|| kept.unwrap_or_else(make))
    }

    /// Forgets what was not asked for since the last call.
    pub fn age(&mut self) {
        self.previous = std::mem::take(&mut self.current);
    }
}
