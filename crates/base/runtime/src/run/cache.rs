//! A small FIFO cache of results that later questions on the same run may reuse, such as for the next term of a
//! sequence.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_ENTRIES: usize = 16;

/// Each entry is a boxed `(key, value)` pair of any types, newest first.
#[derive(Clone, Default)]
pub struct Cache(Arc<Mutex<VecDeque<Box<dyn Any + Send>>>>);

impl Cache {
    fn lock_entries(&self) -> MutexGuard<'_, VecDeque<Box<dyn Any + Send>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get<K: PartialEq + 'static, V: Clone + 'static>(&self, key: &K) -> Option<V> {
        self.lock_entries()
            .iter()
            .filter_map(|entry| entry.downcast_ref::<(K, V)>())
            .find(|entry| entry.0 == *key)
            .map(|entry| entry.1.clone())
    }

    pub fn insert<K: Send + 'static, V: Send + 'static>(&self, key: K, value: V) {
        let mut entries = self.lock_entries();
        entries.push_front(Box::new((key, value)));
        entries.truncate(MAX_ENTRIES);
    }
}
