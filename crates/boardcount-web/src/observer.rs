//! Reports a run's progress to the page, and cancels a run whose estimate exceeds the time limit. The page stops a run
//! by terminating its worker.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use boardcount::{Observer, Plan, Run};
use serde_json::json;

use crate::failure::{Failure, RequestResult};
use crate::host;

/// The limit on the estimate for one native thread. A browser takes two to four times as long.
const MAX_ESTIMATED_SECONDS: f64 = 120.0;

/// Progress is sent this many times at most.
const MAX_PROGRESS_REPORTS: f64 = 200.0;

#[derive(Default)]
struct PageObserver {
    last_reported_step: AtomicU32,
    rejected_plan: OnceLock<Plan>,
}

impl Observer for PageObserver {
    fn planned(&self, plan: &Plan) {
        if plan.seconds() > MAX_ESTIMATED_SECONDS {
            self.rejected_plan.get_or_init(|| plan.clone());
        }
    }

    fn progressed(&self, fraction: f64) {
        let step = (fraction * MAX_PROGRESS_REPORTS) as u32;
        if self.last_reported_step.swap(step, Ordering::Relaxed) != step {
            host::send_message(&json!({ "progress": fraction }));
        }
    }

    fn warned(&self, warning: &str) {
        host::send_message(&json!({ "note": warning }));
    }

    fn cancelled(&self) -> bool {
        self.rejected_plan.get().is_some()
    }
}

pub(crate) fn run_observed<T>(task: impl FnOnce(&Run) -> boardcount::Result<T>) -> RequestResult<T> {
    let observer = Arc::new(PageObserver::default());
    task(&Run::new().with_threads(1).with_observer(observer.clone())).map_err(|error| {
        match observer.rejected_plan.get() {
            Some(plan) => Failure::too_large(format!(
                "this question would take too long in a browser; on one native thread:\n{plan}"
            )),
            None => error.into(),
        }
    })
}
