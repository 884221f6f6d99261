//! Runs work on a thread pool, or on the calling thread if there is no pool.
//!
//! These functions have dozens of callers, and each instantiation of a parallel iterator is slow to compile. So the
//! operation is passed as `dyn`, and the generic parts are plain loops.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Result;
use crate::machine::clamp_thread_count;

/// A thread pool that starts on first use.
#[derive(Default)]
pub(super) struct LazyPool(Mutex<Option<StartedPool>>);

/// `None` if the system cannot start more threads. Work then runs on the calling thread.
type StartedPool = Option<Arc<JoiningPool>>;

impl LazyPool {
    pub(super) fn get_or_start(&self, thread_count: usize) -> StartedPool {
        let start_pool = || {
            let thread_count = Some(clamp_thread_count(thread_count)).filter(|&thread_count| thread_count > 1)?;
            JoiningPool::spawn(thread_count).map(Arc::new)
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(start_pool).clone()
    }

    pub(super) fn release(&self) {
        let pool = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        // This joins the threads, so it comes after the lock is released.
        drop(pool);
    }
}

/// A pool that joins its threads when it is dropped. Rayon only tells them to exit, so one could still hold a lock
/// when the caller forks.
pub(super) struct JoiningPool {
    /// Declared first, so that its drop tells the threads to exit before they are joined.
    pool: ThreadPool,
    _threads: JoinOnDrop,
}

struct JoinOnDrop(Vec<JoinHandle<()>>);

impl JoiningPool {
    fn spawn(thread_count: usize) -> Option<Self> {
        let mut threads = JoinOnDrop(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(thread_count).spawn_handler(|worker| {
            threads.0.push(thread::Builder::new().spawn(|| worker.run())?);
            Ok(())
        });
        let pool = builder.build().ok()?;
        Some(Self { pool, _threads: threads })
    }
}

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        for handle in self.0.drain(..) {
            // Rayon passes a job's panic to its caller, so the result holds no error.
            handle.join().ok();
        }
    }
}

/// Holds an item, and later its result.
struct Slot<T, U> {
    item: Option<T>,
    result: Option<U>,
}

/// Applies `operation` to each item, preserving order.
pub(super) fn map<T: Send, U: Send>(
    pool: Option<&JoiningPool>,
    items: Vec<T>,
    operation: &(dyn Fn(T) -> Result<U> + Sync),
) -> Result<Vec<U>> {
    let mut results = Vec::with_capacity(items.len());
    let Some(JoiningPool { pool, .. }) = pool else {
        for item in items {
            results.push(operation(item)?);
        }
        return Ok(results);
    };
    let mut slots = Vec::with_capacity(items.len());
    for item in items {
        slots.push(Mutex::new(Slot { item: Some(item), result: None }));
    }
    for_each_index(pool, slots.len(), &|index| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.result = Some(operation(slot.item.take().expect("each index is visited once"))?);
        Ok(())
    })?;
    for slot in &mut slots {
        results.push(slot.get_mut().unwrap_or_else(PoisonError::into_inner).result.take().expect("no item failed"));
    }
    Ok(results)
}

pub(super) fn run_on_pool<T: Send>(pool: Option<&JoiningPool>, operation: impl FnOnce() -> T + Send) -> T {
    let (mut operation, mut result) = (Some(operation), None);
    install_operation(pool, &mut || result = operation.take().map(|operation| operation()));
    result.expect("the operation has run")
}

fn for_each_index(pool: &ThreadPool, len: usize, operation: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
    pool.install(|| (0..len).into_par_iter().with_max_len(1).try_for_each(operation))
}

fn install_operation(pool: Option<&JoiningPool>, operation: &mut (dyn FnMut() + Send)) {
    match pool {
        Some(JoiningPool { pool, .. }) => pool.install(operation),
        None => operation(),
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn dropping_a_pool_joins_its_threads() {
        const THREAD_COUNT: usize = 8;
        // A thread releases its reference only when it exits.
        thread_local!(static REFERENCE: Cell<Option<Arc<()>>> = const { Cell::new(None) });
        let counter = Arc::new(());
        let workers = JoiningPool::spawn(THREAD_COUNT).unwrap();
        workers.pool.broadcast(|_| REFERENCE.set(Some(counter.clone())));
        assert_eq!(Arc::strong_count(&counter), 1 + THREAD_COUNT);
        drop(workers);
        assert_eq!(Arc::strong_count(&counter), 1);
    }
}
