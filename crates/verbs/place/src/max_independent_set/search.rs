//! The interface and the work budget shared by the searches. Work is measured in steps instead of wall-clock time, so
//! it is the same on every machine.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use boardcount_runtime::machine::costs::max_independent_set::SECONDS_PER_SEARCH_STEP;
use boardcount_runtime::{Error, ErrorKind, ProgressTracker, Result, Run};

const STEPS_PER_REPORT: u64 = if cfg!(test) { 64 } else { 1 << 18 };

/// A solver for the maximum size whose running time is hard to predict. `best_size` is the size of a known placement,
/// and only increases.
pub(super) trait MaxSizeSearch: Send + Sync {
    fn name(&self) -> &'static str;

    /// Estimates the cost of the search, within `budget`.
    fn estimate_search(&mut self, best_size: &AtomicUsize, budget: &mut WorkBudget) -> Result<SearchEstimate>;

    fn find_max_size(&self, best_size: &AtomicUsize, budget: &mut WorkBudget) -> Result<()>;
}

pub(super) enum SearchEstimate {
    /// The probe completed the entire search.
    Finished,
    /// `seconds` is single-core time.
    Cost { seconds: f64, bytes: f64 },
    /// The work budget ran out before any estimate was complete.
    Unknown,
}

/// One thread's step counter for a search, with the time limit that all threads share.
#[derive(Clone)]
pub(super) struct WorkBudget<'a> {
    progress: ProgressTracker<'a>,
    expected_seconds: f64,
    max_seconds: f64,
    /// The steps that all threads have reported.
    total_step_count: &'a AtomicU64,
    /// This thread's steps, of which `reported_step_count` are included in `total_step_count`.
    step_count: u64,
    reported_step_count: u64,
}

impl<'a> WorkBudget<'a> {
    /// Runs `operation` with a budget that fails with `TooLarge` after `max_seconds` of single-core time.
    pub(super) fn run_with_limit<T>(
        expected_seconds: f64,
        max_seconds: f64,
        progress: ProgressTracker,
        operation: impl FnOnce(&mut WorkBudget) -> T,
    ) -> T {
        operation(&mut WorkBudget {
            progress,
            expected_seconds,
            max_seconds,
            total_step_count: &AtomicU64::new(0),
            step_count: 0,
            reported_step_count: 0,
        })
    }

    pub(super) fn run(&self) -> &'a Run {
        self.progress.run
    }

    /// The single-core time of this thread's steps.
    pub(super) fn thread_seconds(&self) -> f64 {
        SECONDS_PER_SEARCH_STEP * self.step_count as f64
    }

    /// The time of all threads, including only the steps that the other threads have reported.
    pub(super) fn total_seconds(&self) -> f64 {
        SECONDS_PER_SEARCH_STEP
            * (self.total_step_count.load(Ordering::Relaxed) + self.step_count - self.reported_step_count) as f64
    }

    #[inline]
    pub(super) fn charge_steps(&mut self, step_count: usize) -> Result<()> {
        self.step_count += step_count as u64;
        if self.step_count - self.reported_step_count < STEPS_PER_REPORT { Ok(()) } else { self.report_progress() }
    }

    /// Adds this thread's unreported steps to the total. Fails with `TooLarge` if that exceeds `max_seconds`.
    pub(super) fn report_progress(&mut self) -> Result<()> {
        let new_step_count = self.step_count - std::mem::replace(&mut self.reported_step_count, self.step_count);
        if SECONDS_PER_SEARCH_STEP
            * (self.total_step_count.fetch_add(new_step_count, Ordering::Relaxed) + new_step_count) as f64
            > self.max_seconds
        {
            return Err(Error::too_large(
                "the search for the largest size is taking far longer than estimated; use a smaller board",
            ));
        }
        self.progress.advance_by(SECONDS_PER_SEARCH_STEP * new_step_count as f64, self.expected_seconds)
    }
}

/// Maps a `TooLarge` error, from a time or memory limit, to `None`.
pub(super) fn catch_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
        result => result.map(Some),
    }
}
