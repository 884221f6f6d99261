//! Plans computations that run in sequence. While one runs, the tables of all pending ones are also in memory.
//!
//! They are therefore planned from last to first, each within the memory that the later ones leave. One whose tables
//! would take too much memory is dropped, and planned again just before it runs.

use super::{Computation, Cost, ProgressTracker, Run};
use crate::Result;
use crate::machine::release_freed_memory;

/// After a computation that uses more memory than this, freed memory is returned to the system.
const RELEASE_THRESHOLD_BYTES: f64 = 1e7;

pub struct ComputationQueue<'a, T> {
    reversed_computations: Vec<Computation<'a, T>>,
    pending_table_bytes: f64,
    /// Its memory limit is reduced by the tables of the pending computations.
    run: Run,
}

impl<'a, T: Send + 'a> ComputationQueue<'a, T> {
    /// Plans a computation for each of the `items`, to run in order. Fails if any is rejected.
    pub fn plan_all<I: Send + 'a>(
        mut items: Vec<I>,
        planner: impl Fn(&I, &Run) -> Result<Computation<'a, T>> + Clone + Send + 'a,
        run: &Run,
    ) -> Result<Computation<'a, Vec<T>>> {
        let first_item = (!items.is_empty()).then(|| items.remove(0));
        let queue = Self::plan_pending(items, planner.clone(), run)?;
        Ok(Computation::from_sequence(
            first_item.map_or(Ok(Vec::new()), |first_item| queue.prepend_first(|run| planner(&first_item, run)))?,
        ))
    }

    /// Like [`Self::plan_all`], for the computations that follow the first.
    pub fn plan_pending<I: Send + 'a>(
        items: Vec<I>,
        planner: impl Fn(&I, &Run) -> Result<Computation<'a, T>> + Clone + Send + 'a,
        run: &Run,
    ) -> Result<Self> {
        let mut queue = Self {
            reversed_computations: Vec::new(),
            pending_table_bytes: 0.0,
            run: run.with_planning_time_limit(f64::INFINITY),
        };
        for item in items.into_iter().rev() {
            let (table_bytes_before, seconds_before) = (queue.run.recorded_table_bytes(), queue.run.planning_seconds());
            let mut computation = queue.plan_admitted(|run| planner(&item, run))?;
            let table_bytes = (queue.run.recorded_table_bytes() - table_bytes_before).min(computation.cost().bytes);
            if run.can_retain_tables(queue.pending_table_bytes + table_bytes) {
                queue.add_pending_table_bytes(table_bytes);
            } else {
                let replanning_cost = Cost { seconds: queue.run.planning_seconds() - seconds_before, bytes: 0.0 };
                let (method_name, cost, planner) =
                    (computation.plan.method.clone(), replanning_cost.followed_by(computation.cost()), planner.clone());
                computation = Computation::new(method_name, cost, move |progress: ProgressTracker| {
                    progress.run.admit_computation(planner(&item, progress.run)?)?.execute_admitted(progress)
                });
                release_freed_memory();
            }
            queue.reversed_computations.push(computation);
        }
        Ok(queue)
    }

    /// Plans the first computation, which is never pending, and returns it followed by the others.
    pub fn prepend_first(
        self,
        planner: impl FnOnce(&Run) -> Result<Computation<'a, T>>,
    ) -> Result<Vec<Computation<'a, T>>> {
        let first_computation = self.plan_admitted(planner)?;
        Ok(std::iter::once(first_computation).chain(self.reversed_computations.into_iter().rev()).collect())
    }

    fn plan_admitted(&self, planner: impl FnOnce(&Run) -> Result<Computation<'a, T>>) -> Result<Computation<'a, T>> {
        let mut computation = self.run.admit_computation(planner(&self.run)?)?;
        if computation.cost().bytes > RELEASE_THRESHOLD_BYTES {
            // The next computation's arrays are mapped separately, and cannot reuse what this one has freed.
            computation = computation.map(|answer| {
                release_freed_memory();
                Ok(answer)
            });
        }
        computation.plan.cost.bytes += self.pending_table_bytes;
        Ok(computation)
    }

    fn add_pending_table_bytes(&mut self, bytes: f64) {
        /// Smaller amounts do not justify querying the system for free memory.
        const NEGLIGIBLE_BYTES: f64 = 1e6;
        self.pending_table_bytes += bytes;
        if self.pending_table_bytes > NEGLIGIBLE_BYTES {
            self.run = self.run.clone().with_memory(self.run.memory().saturating_sub(bytes as u64));
        }
    }
}
