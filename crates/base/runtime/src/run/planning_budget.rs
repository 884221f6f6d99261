//! The time and memory that planning one question has used so far. Clones share their counters.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const MICROSECONDS_PER_SECOND: f64 = 1e6;

#[derive(Clone)]
pub(super) struct PlanningBudget {
    spent_microseconds: Arc<AtomicU64>,
    /// The size of the tables that planners have built, less those passed to `Run::discard_plan`.
    table_bytes: Arc<AtomicU64>,
    /// The size of the largest list of moves or attacks.
    max_list_bytes: Arc<AtomicU64>,
    /// Planning is cancelled once its estimated time exceeds this.
    limit_seconds: f64,
    /// Whether the question is an alternative that is planned only to produce advice.
    pub(super) is_speculative: bool,
}

impl PlanningBudget {
    pub(super) fn new() -> Self {
        Self {
            spent_microseconds: Arc::default(),
            table_bytes: Arc::default(),
            max_list_bytes: Arc::default(),
            limit_seconds: f64::INFINITY,
            is_speculative: false,
        }
    }

    /// Returns the same budget, limited to at most `seconds` more.
    pub(super) fn with_time_limit(self, seconds: f64) -> Self {
        Self { limit_seconds: self.limit_seconds.min(self.spent_seconds() + seconds), ..self }
    }

    pub(super) fn add_seconds(&self, seconds: f64) {
        self.spent_microseconds.fetch_add((seconds * MICROSECONDS_PER_SECOND) as u64, Ordering::Relaxed);
    }

    pub(super) fn spent_seconds(&self) -> f64 {
        self.spent_microseconds.load(Ordering::Relaxed) as f64 / MICROSECONDS_PER_SECOND
    }

    /// Negative once the limit is exceeded.
    pub(super) fn remaining_seconds(&self) -> f64 {
        self.limit_seconds - self.spent_seconds()
    }

    pub(super) fn add_table_bytes(&self, bytes: f64) {
        self.table_bytes.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    pub(super) fn set_table_bytes(&self, bytes: f64) {
        self.table_bytes.store(bytes as u64, Ordering::Relaxed);
    }

    pub(super) fn table_bytes(&self) -> f64 {
        self.table_bytes.load(Ordering::Relaxed) as f64
    }

    pub(super) fn record_list_bytes(&self, bytes: f64) {
        self.max_list_bytes.fetch_max(bytes as u64, Ordering::Relaxed);
    }

    pub(super) fn max_list_bytes(&self) -> f64 {
        self.max_list_bytes.load(Ordering::Relaxed) as f64
    }
}
