//! Bounded caches of what was decoded.

use std::hash::Hash;
use std::sync::Arc;

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::FxBuildHasher;

use crate::error::Result;

/// The memory for the decoded frames of one table.
pub(in crate::table) const FRAME_CACHE_BYTES: u64 = 48 << 20;
/// What an item costs beside its own bytes.
const ITEM_BYTES: u64 = 160;

struct ByBytes<V: ?Sized>(fn(&V) -> usize);

impl<V: ?Sized> Clone for ByBytes<V> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<K, V: ?Sized> Weighter<K, Arc<V>> for ByBytes<V> {
    fn weight(&self, _: &K, value: &Arc<V>) -> u64 {
        ITEM_BYTES + self.0(value) as u64
    }
}

pub(in crate::table) struct Cache<K, V: ?Sized>(
    quick_cache::sync::Cache<K, Arc<V>, ByBytes<V>, FxBuildHasher>,
);

impl<K: Eq + Hash, V: ?Sized> Cache<K, V> {
    /// An item is kept only if it fits half of a shard.
    pub fn new(bytes: u64, shards: usize, bytes_of: fn(&V) -> usize) -> Self {
        let mut options = OptionsBuilder::new();
        // Work moves through a table, so what is recent counts as much as what is frequent.
        options.shards(shards).estimated_items_capacity(1024).weight_capacity(bytes).hot_allocation(0.5);
        let options = options.build().expect("the capacity is given");
        Self(quick_cache::sync::Cache::with_options(
            options,
            ByBytes(bytes_of),
            FxBuildHasher,
            DefaultLifecycle::default(),
        ))
    }

    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0.get(key)
    }

    pub fn insert(&self, key: K, value: Arc<V>) {
        self.0.insert(key, value);
    }

    pub fn get_or(&self, key: K, make: impl FnOnce() -> V) -> Arc<V>
    where
        V: Sized,
    {
        self.get_or_try(key, || Ok(Arc::new(make()))).expect("making it does not fail")
    }

    /// Two threads may both make a value, but neither waits for the other.
    pub fn get_or_try(&self, key: K, make: impl FnOnce() -> Result<Arc<V>>) -> Result<Arc<V>> {
        self.get(&key).map_or_else(|| make().inspect(|value| self.insert(key, Arc::clone(value))), Ok)
    }
}
