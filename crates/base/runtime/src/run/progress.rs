//! Tracks the progress of a run.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Run;
use crate::Result;

/// Progress is counted in integer ticks, so that threads can add to it atomically.
const TOTAL_TICKS: f64 = (1u64 << 56) as f64;

/// Tracks the progress of a fraction of the admitted work. Engines report progress and detect cancellation through it.
#[derive(Clone, Copy)]
pub struct ProgressTracker<'a> {
    pub run: &'a Run,
    completed_ticks: &'a AtomicU64,
    /// The fraction of the whole computation that this tracker covers, from 0 to 1.
    fraction: f64,
}

#[doc(hidden)]
impl Run {
    /// Runs an `operation` that is outside any plan. It can be cancelled, but reports no progress.
    pub fn run_untracked<T>(&self, operation: impl FnOnce(ProgressTracker) -> T) -> T {
        operation(ProgressTracker { run: self, completed_ticks: &AtomicU64::new(0), fraction: 0.0 })
    }
}

impl<'a> ProgressTracker<'a> {
    pub(super) fn new(run: &'a Run, completed_ticks: &'a AtomicU64) -> Self {
        Self { run, completed_ticks, fraction: 1.0 }
    }

    /// Returns a tracker for the fraction `amount / total` of this work.
    pub fn with_fraction(self, amount: f64, total: f64) -> Self {
        let ratio = if total > 0.0 { (amount / total).min(1.0) } else { 0.0 };
        Self { fraction: self.fraction * ratio, ..self }
    }

    /// Returns a tracker for the same work under the limits of another `run`.
    pub fn with_run(self, run: &'a Run) -> Self {
        Self { run, ..self }
    }

    /// Returns a tracker that checks for cancellation but reports no progress.
    pub fn without_reporting(self) -> Self {
        Self { fraction: 0.0, ..self }
    }

    /// Reports that a further `amount / total` of this work is complete. Fails if the run is cancelled.
    pub fn advance_by(self, amount: f64, total: f64) -> Result<()> {
        if let Some(observer) = self.run.observer.as_ref().filter(|_| self.fraction > 0.0) {
            let ticks = (self.with_fraction(amount, total).fraction * TOTAL_TICKS) as u64;
            let completed_ticks = self.completed_ticks.fetch_add(ticks, Ordering::Relaxed).saturating_add(ticks);
            observer.progressed((completed_ticks as f64 / TOTAL_TICKS).min(1.0));
        }
        self.run.check_cancelled()
    }
}
