//! The execution context of a call: its resource limits and its observer. There is no global state.

mod cache;
mod computation;
mod plan;
mod planning;
mod planning_budget;
mod progress;
mod queue;
mod threads;
mod tuning;

use std::fmt;
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use crate::error::{Message, OptionReference, message, option};
use crate::machine::costs::BASE_BYTES;
use crate::machine::{clamp_thread_count, query_free_memory};
use crate::units::format_bytes;
use crate::{Error, Result};
use cache::Cache;
pub use computation::Computation;
pub use plan::{Cost, Partitioning, Plan};
pub use planning::AlternativePlanner;
use planning_budget::PlanningBudget;
pub use progress::ProgressTracker;
pub use queue::ComputationQueue;
use threads::{JoiningPool, LazyPool};
pub use tuning::{Tuned, Tuning};

const MAX_THREADS: usize = 1024;

/// Smaller requests are granted without querying the system for free memory, which would slow the smallest questions.
const MIN_CHECKED_BYTES: f64 = 16e6;

/// The threshold of [`Run::is_low_memory`].
const LOW_MEMORY_BYTES: u64 = 128 << 20;

/// Monitors a run, and can cancel it. Its methods are called frequently and from any thread, so they should be fast.
pub trait Observer: Send + Sync {
    /// Called once `plan` is chosen, before the computation starts.
    fn planned(&self, _plan: &Plan) {}

    /// Called when `fraction` of the planned work, from 0 to 1, is complete.
    fn progressed(&self, _fraction: f64) {}

    /// Called with a `warning` about a question that will still be answered.
    fn warned(&self, _warning: &str) {}

    /// Once this returns true, the call soon fails with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    fn cancelled(&self) -> bool {
        false
    }
}

/// The threads, memory limit and observer of a call. Clones share their thread pool.
///
/// Reuse one `Run` for many questions: it caches intermediate results, so counts of a few leapers on successive huge
/// boards are almost immediate.
#[derive(Clone)]
pub struct Run {
    thread_count: OnceLock<usize>,
    memory_limit: OnceLock<u64>,
    observer: Option<Arc<dyn Observer>>,
    pool: Arc<LazyPool>,
    #[doc(hidden)]
    pub cache: Cache,
    /// This and `planning_cache` are set only while a question is being planned.
    planning_budget: Option<PlanningBudget>,
    planning_cache: Option<Cache>,
    #[doc(hidden)]
    pub simd_level: Level,
    #[doc(hidden)]
    pub tuning: Tuning,
    /// Formats the options that a warning refers to.
    #[doc(hidden)]
    pub format_option: fn(&OptionReference) -> String,
}

impl Run {
    /// Creates a run with all cores, the available memory, and no observer.
    pub fn new() -> Self {
        Self {
            thread_count: OnceLock::new(),
            memory_limit: OnceLock::new(),
            observer: None,
            pool: Arc::default(),
            cache: Cache::default(),
            planning_budget: None,
            planning_cache: None,
            simd_level: Level::new(),
            tuning: Tuning::Production,
            format_option: OptionReference::to_string,
        }
    }

    /// Sets the number of threads. `thread_count` is clamped to the range 1 to 1024.
    #[must_use]
    pub fn with_threads(self, thread_count: usize) -> Self {
        Self { thread_count: thread_count.clamp(1, MAX_THREADS).into(), pool: Arc::default(), ..self }
    }

    /// Sets the memory limit to `bytes`. A question that needs more is rejected.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory_limit: bytes.into(), ..self }
    }

    /// Reports the plan and the progress to `observer`.
    #[must_use]
    pub fn with_observer(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// The number of threads that a call may use.
    pub fn threads(&self) -> usize {
        *self
            .thread_count
            .get_or_init(|| clamp_thread_count(std::thread::available_parallelism().map_or(1, usize::from)))
    }

    /// The memory limit in bytes. The default is the memory available at first use, within any system limit.
    pub fn memory(&self) -> u64 {
        *self.memory_limit.get_or_init(query_free_memory)
    }

    /// Returns a run with one thread and 1 TiB of memory, for cost estimates that must not depend on the machine.
    #[doc(hidden)]
    pub fn to_nominal(&self) -> Self {
        self.clone().with_threads(1).with_memory(1 << 40)
    }

    /// Returns a run with one thread and its fraction of the memory, for when all threads do independent work.
    #[doc(hidden)]
    pub fn to_single_thread(&self) -> Self {
        self.clone().with_threads(1).with_memory(self.memory() / self.threads() as u64)
    }

    #[doc(hidden)]
    pub fn fits_in_memory(&self, bytes: f64) -> bool {
        (self.memory_limit.get().is_none() && bytes < MIN_CHECKED_BYTES) || BASE_BYTES + bytes <= self.memory() as f64
    }

    /// Whether the memory limit is so low that the unused tails of huge pages would matter.
    #[doc(hidden)]
    pub fn is_low_memory(&self) -> bool {
        self.memory_limit.get().is_some_and(|&bytes| bytes < LOW_MEMORY_BYTES)
    }

    /// Fails if `bytes` exceeds the memory limit. `subject` names the work in the error message.
    #[doc(hidden)]
    pub fn check_memory(&self, bytes: f64, subject: &str) -> Result<()> {
        if self.fits_in_memory(bytes) {
            return Ok(());
        }
        let (required_text, limit_text) = (format_bytes(BASE_BYTES + bytes), format_bytes(self.memory() as f64));
        let qualifier = if required_text == limit_text { "just over" } else { "about" };
        let cause = format!("{subject} needs {qualifier} {required_text} of memory, and {limit_text} is allowed");
        Err(Error::too_large(message![cause, " (", option("memory"), ")"]))
    }

    #[doc(hidden)]
    pub fn emit_warning(&self, warning: impl Into<Message>) {
        if self.planning_budget.as_ref().is_some_and(|budget| budget.is_speculative) {
            return;
        }
        let warning = warning.into().format_with(self.format_option);
        self.observer.iter().for_each(|observer| observer.warned(&warning));
    }

    /// Returns the wall time of `serial_seconds` of single-core work that splits into `task_count` parallel tasks.
    #[doc(hidden)]
    pub fn estimate_parallel_seconds(&self, serial_seconds: f64, task_count: f64) -> f64 {
        serial_seconds / task_count.clamp(1.0, self.threads() as f64)
    }

    #[doc(hidden)]
    pub fn check_cancelled(&self) -> Result<()> {
        let is_over_budget = self.planning_budget.as_ref().is_some_and(|budget| budget.remaining_seconds() < 0.0);
        if is_over_budget || self.observer.as_ref().is_some_and(|observer| observer.cancelled()) {
            return Err(Error::interrupted());
        }
        Ok(())
    }

    /// Applies `operation` to each item in parallel, preserving order.
    #[doc(hidden)]
    pub fn map<T: Send, U: Send>(&self, items: Vec<T>, operation: impl Fn(T) -> Result<U> + Sync) -> Result<Vec<U>> {
        self.map_parallel_if(true, items, operation)
    }

    /// Like [`Self::map`], but runs on the calling thread unless `is_parallel`.
    #[doc(hidden)]
    pub fn map_parallel_if<T: Send, U: Send>(
        &self,
        is_parallel: bool,
        items: Vec<T>,
        operation: impl Fn(T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let pool = if is_parallel && items.len() > 1 { self.get_or_start_pool() } else { None };
        threads::map(pool.as_deref(), items, &operation)
    }

    /// Runs `operation` on the pool if `is_parallel`, which keeps the threads awake between short calls of
    /// [`Self::map`].
    #[doc(hidden)]
    pub fn run_on_pool<T: Send>(&self, is_parallel: bool, operation: impl FnOnce() -> T + Send) -> T {
        let pool = if is_parallel { self.get_or_start_pool() } else { None };
        threads::run_on_pool(pool.as_deref(), operation)
    }

    /// Stops and joins the threads. They restart on demand.
    #[doc(hidden)]
    pub fn release_threads(&self) {
        self.pool.release();
    }

    fn get_or_start_pool(&self) -> Option<Arc<JoiningPool>> {
        if self.threads() > 1 { self.pool.get_or_start(self.threads()) } else { None }
    }
}

impl Default for Run {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Run")
            .field("threads", &self.thread_count)
            .field("memory", &self.memory_limit)
            .finish_non_exhaustive()
    }
}
