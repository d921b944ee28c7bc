//! A small cache, for what scripts ask for again and again in a loop.

const CAPACITY: usize = 16;

/// The last few entries, newest first.
pub struct Recent<K, V>(Vec<(K, V)>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Recent(Vec::new())
    }
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.iter().find(|entry| entry.0 == *key).map(|entry| entry.1.clone())
    }

    pub fn insert(&mut self, key: K, value: V) -> V {
        self.0.truncate(CAPACITY - 1);
        self.0.insert(0, (key, value.clone()));
        value
    }
}
