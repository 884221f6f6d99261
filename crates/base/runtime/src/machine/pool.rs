//! An object pool of scratch buffers that tasks borrow and return, so that each thread allocates about one.

use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T: Default> Pool<T> {
    pub fn with_scratch<R>(&self, task: impl FnOnce(&mut T) -> R) -> R {
        let lock_pool = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = lock_pool().pop().unwrap_or_default();
        let result = task(&mut scratch);
        lock_pool().push(scratch);
        result
    }
}
