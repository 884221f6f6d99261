//! A worker pool that runs jobs in parallel, and delivers their results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use boardcount::{ErrorKind, Observer, Plan, Result, Run};
use boardcount_query as query;

use crate::args::ResourceArgs;
use crate::failure::CliResult;
use crate::terminal::{self, Progress};

const SECONDS_PER_HOUR: f64 = 3600.0;

pub(crate) struct WorkerPool {
    /// The thread and memory limits that all jobs share.
    run: Run,
    worker_count: usize,
    progress: Progress,
    /// Set once no more results are needed.
    is_stopped: Arc<AtomicBool>,
    /// Each job holds a read lock, or the write lock if it needs all the memory.
    memory_lock: RwLock<()>,
}

/// Observes one job.
struct JobObserver {
    progress: Progress,
    reported_ticks: AtomicU64,
    is_stopped: Arc<AtomicBool>,
}

impl Observer for JobObserver {
    fn planned(&self, plan: &Plan) {
        if plan.seconds() > SECONDS_PER_HOUR {
            terminal::print_diagnostic("note", &format!("this is a long run; Ctrl-C stops it\n{plan}"));
        }
    }

    fn progressed(&self, fraction: f64) {
        self.progress.advance_job(&self.reported_ticks, fraction);
    }

    fn warned(&self, warning: &str) {
        terminal::print_diagnostic_once("warning", warning);
    }

    fn cancelled(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}

fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl WorkerPool {
    /// `job_count` is the expected number of jobs.
    pub(crate) fn new(job_count: u64, resources: &ResourceArgs) -> CliResult<Self> {
        Self::with_progress(job_count, resources, true)
    }

    /// Creates a pool with one worker, which runs any number of jobs sequentially.
    pub(crate) fn new_sequential(resources: &ResourceArgs, may_show_bar: bool) -> CliResult<Self> {
        Self::with_progress(1, resources, may_show_bar)
    }

    fn with_progress(job_count: u64, resources: &ResourceArgs, may_show_bar: bool) -> CliResult<Self> {
        let run = query::build_run(resources.to_options(), query::OptionReference::to_string)?;
        let worker_count = if job_count > 1 { job_count.min(run.threads() as u64) as usize } else { 1 };
        let progress = Progress::new(job_count, resources.quiet || !may_show_bar);
        Ok(Self { run, worker_count, progress, is_stopped: Arc::default(), memory_lock: RwLock::new(()) })
    }

    /// Runs `job` with an equal fraction of the memory limit. If that gives `TooLarge`, retries it alone with the full
    /// limit.
    pub(crate) fn run_job<T>(&self, mut job: impl FnMut(&Run) -> Result<T>) -> CliResult<T> {
        let (progress, is_stopped) = (self.progress.clone(), Arc::clone(&self.is_stopped));
        let observer = Arc::new(JobObserver { progress, reported_ticks: 0.into(), is_stopped });
        let mut run_with_observer = |run: Run| job(&run.with_observer(observer.clone()));
        let concurrent_result = (self.worker_count > 1).then(|| {
            let _read_guard = self.memory_lock.read();
            run_with_observer(self.run.clone().with_memory(self.run.memory() / self.worker_count as u64))
        });
        let is_too_large = |result: &Result<T>| result.as_ref().is_err_and(|error| error.kind() == ErrorKind::TooLarge);
        let result = concurrent_result.filter(|result| !is_too_large(result)).unwrap_or_else(|| {
            let _write_guard = self.memory_lock.write();
            run_with_observer(self.run.clone())
        });
        observer.progressed(1.0);
        Ok(result?)
    }

    /// Resets the progress bar for the next job.
    pub(crate) fn restart_progress(&self) {
        self.progress.restart_bar();
    }

    /// Calls `process` on each item in parallel, and `deliver` on the results in order until it fails.
    pub(crate) fn process_in_order<I, T: Send>(
        self,
        items: impl Iterator<Item = I> + Send,
        process: impl Fn(&Self, I) -> T + Sync,
        deliver: impl FnMut(T) -> CliResult<()> + Send,
    ) -> CliResult<()> {
        let items = Mutex::new(items.fuse().enumerate());
        let reorder_buffer = Mutex::new(ReorderBuffer {
            pending_results: BTreeMap::new(),
            delivered_count: 0,
            deliver,
            delivery_result: Ok(()),
        });
        let take_next_item =
            || if self.is_stopped.load(Ordering::Relaxed) { None } else { lock_ignoring_poison(&items).next() };
        let run_worker = || {
            while let Some((index, item)) = take_next_item() {
                let result = process(&self, item);
                let needs_more_results = lock_ignoring_poison(&reorder_buffer).push(index, result);
                self.is_stopped.fetch_or(!needs_more_results, Ordering::Relaxed);
            }
        };
        std::thread::scope(|scope| {
            // If a thread cannot be spawned, the other workers take its items.
            (1..self.worker_count).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, run_worker)));
            run_worker();
        });
        reorder_buffer.into_inner().unwrap_or_else(PoisonError::into_inner).delivery_result
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.progress.finish_bar();
    }
}

/// Buffers each result until all earlier ones are delivered.
struct ReorderBuffer<T, F> {
    pending_results: BTreeMap<usize, T>,
    delivered_count: usize,
    deliver: F,
    /// The first error of `deliver`, if any.
    delivery_result: CliResult<()>,
}

impl<T, F: FnMut(T) -> CliResult<()>> ReorderBuffer<T, F> {
    /// Returns whether more results are needed.
    fn push(&mut self, index: usize, result: T) -> bool {
        self.pending_results.insert(index, result);
        while let Some(result) =
            self.pending_results.remove(&self.delivered_count).filter(|_| self.delivery_result.is_ok())
        {
            self.delivery_result = (self.deliver)(result);
            self.delivered_count += 1;
        }
        self.delivery_result.is_ok()
    }
}
