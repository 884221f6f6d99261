//! The work budget of a backtracking search: its expected, actual and maximum branch counts.

use std::sync::atomic::{AtomicU64, Ordering};

use boardcount_runtime::{Error, ProgressTracker, Result};

/// A search may always take this many times its estimate.
const MIN_BUDGET_FACTOR: f64 = 5.0;

#[derive(Clone, Copy, Default)]
pub(super) struct TreeSize {
    pub(super) branch_count: f64,
    /// Single-core time.
    pub(super) seconds: f64,
}

/// Work is measured in branches instead of wall-clock time, so whether a search is aborted is machine-independent.
pub(super) struct WorkBudget {
    pub(super) expected_size: TreeSize,
    max_branch_count: u64,
    branch_count: AtomicU64,
}

impl WorkBudget {
    /// Creates a budget with no limit.
    pub(super) fn new(expected_size: TreeSize) -> Self {
        Self { expected_size, max_branch_count: u64::MAX, branch_count: AtomicU64::new(0) }
    }

    /// Limits the search to about `seconds` of single-core time, or `MIN_BUDGET_FACTOR` times its estimate if that is
    /// longer.
    pub(super) fn set_time_limit(&mut self, seconds: f64) {
        self.max_branch_count =
            (self.expected_size.branch_count * MIN_BUDGET_FACTOR.max(seconds / self.expected_size.seconds)) as u64;
    }

    pub(super) fn branch_count(&self) -> u64 {
        self.branch_count.load(Ordering::Relaxed)
    }

    pub(super) fn charge_branches(&self, branch_count: u64, progress: ProgressTracker) -> Result<()> {
        if self.branch_count.fetch_add(branch_count, Ordering::Relaxed) + branch_count > self.max_branch_count {
            return Err(Error::too_large(
                "the search is taking far longer than estimated; use fewer pieces or a smaller board",
            ));
        }
        progress.advance_by(branch_count as f64, self.expected_size.branch_count)
    }
}
