//! A cache of bounded size that keeps what is in use.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::mem;

/// Entries go into the young generation. When it is full it becomes the old one, and the old one
/// is dropped. A hit in the old one moves back, so at most twice `budget` bytes are held.
pub struct Cache<K, V> {
    young: HashMap<K, (V, usize)>,
    old: HashMap<K, (V, usize)>,
    young_bytes: usize,
    budget: usize,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(budget: usize) -> Self {
        Self { young: HashMap::new(), old: HashMap::new(), young_bytes: 0, budget }
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        if let Some((value, _)) = self.young.get(key) {
            return Some(value.clone());
        }
        let (key, (value, bytes)) = self.old.remove_entry(key)?;
        self.insert(key, value.clone(), bytes);
        Some(value)
    }

    /// `bytes` is what the key and value hold on the heap.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) {
        let total = bytes + 2 * size_of::<(K, V, usize)>();
        if self.young_bytes + total > self.budget {
            self.old = mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += total;
        self.young.insert(key, (value, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_is_used_and_drops_the_rest() {
        let mut cache = Cache::new(10_000);
        cache.insert(0, "kept", 1000);
        for key in 1..1000 {
            cache.insert(key, "passing", 1000);
            assert_eq!(cache.get(&0), Some("kept"));
            assert!(cache.young.len() + cache.old.len() <= 20);
        }
        assert_eq!(cache.get(&1), None);
    }
}
