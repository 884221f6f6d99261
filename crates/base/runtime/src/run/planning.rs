//! Tracks the cost of planning, so that it appears in the plan and can be limited.
//!
//! Planners charge their own work using the same cost model as other work. No clock is read, so no decision depends on
//! the machine's speed. Planning that can be slow calls `charge_planning_time` and `check_cancelled` as it proceeds.
//!
//! A choice that determines a seed's samples or the split of a checkpoint must not depend on the machine at all. Its
//! cost is estimated on `Run::to_nominal`, or on the fixed reference machine in `place`'s `passes/split.rs`.

use super::planning_budget::PlanningBudget;
use super::{Computation, Cost, Run};
use crate::error::Message;
use crate::machine::release_freed_memory;
use crate::{Error, ErrorKind, Result};

/// Alternatives are planned until the rejection has taken `MAX_REJECTION_SECONDS`, but for at least
/// `MIN_ADVICE_SECONDS`.
const MAX_REJECTION_SECONDS: f64 = 0.4;
const MIN_ADVICE_SECONDS: f64 = 0.1;

/// The fraction of the memory limit that the tables of pending computations may occupy.
const MAX_PENDING_TABLE_FRACTION: f64 = 0.25;

/// An alternative that would take longer is not suggested.
const MAX_ALTERNATIVE_SECONDS: f64 = 86400.0;

#[doc(hidden)]
impl Run {
    /// Charges `seconds` to the planning budget. Past its time limit, the run counts as cancelled.
    pub fn charge_planning_time(&self, seconds: f64) {
        self.planning_budget.iter().for_each(|budget| budget.add_seconds(seconds));
    }

    /// Records that planning has built `bytes` of tables.
    pub fn record_table_bytes(&self, bytes: f64) {
        self.planning_budget.iter().for_each(|budget| budget.add_table_bytes(bytes));
    }

    pub fn recorded_table_bytes(&self) -> f64 {
        self.planning_budget.as_ref().map_or(0.0, PlanningBudget::table_bytes)
    }

    /// Drops `discarded_plan` and resets the recorded table size to `table_bytes_before`, to free memory for another
    /// solver.
    pub fn discard_plan<T>(&self, discarded_plan: T, table_bytes_before: f64) {
        drop(discarded_plan);
        release_freed_memory();
        self.planning_budget.iter().for_each(|budget| budget.set_table_bytes(table_bytes_before));
    }

    /// Like [`Self::check_memory`], for a list of moves or attacks built during planning. The plan will require at
    /// least `bytes`.
    pub fn reserve_list_memory(&self, bytes: f64, subject: &str) -> Result<()> {
        self.check_memory(bytes, subject)?;
        self.planning_budget.iter().for_each(|budget| budget.record_list_bytes(bytes));
        Ok(())
    }

    /// Returns `cost` with its memory raised to that of the largest list built during planning.
    pub fn include_list_memory(&self, cost: Cost) -> Cost {
        // A list that does not fit was built under the nominal limits, and must not cause a rejection.
        let list_bytes = self
            .planning_budget
            .as_ref()
            .map(PlanningBudget::max_list_bytes)
            .filter(|&bytes| self.fits_in_memory(bytes));
        cost.followed_by(Cost { seconds: 0.0, bytes: list_bytes.unwrap_or(0.0) })
    }

    /// Whether `bytes` of tables may stay in memory until their computation runs.
    pub fn can_retain_tables(&self, bytes: f64) -> bool {
        self.fits_in_memory(bytes / MAX_PENDING_TABLE_FRACTION)
    }

    /// The estimated planning time so far.
    pub fn planning_seconds(&self) -> f64 {
        self.planning_budget.as_ref().map_or(0.0, PlanningBudget::spent_seconds)
    }

    /// The planning time left before the limit.
    pub fn remaining_planning_seconds(&self) -> f64 {
        self.planning_budget.as_ref().map_or(f64::INFINITY, PlanningBudget::remaining_seconds)
    }

    /// Returns the same run with a planning budget that allows at most `seconds` more.
    pub fn with_planning_time_limit(&self, seconds: f64) -> Self {
        Self {
            planning_budget: Some(
                self.planning_budget.clone().unwrap_or_else(PlanningBudget::new).with_time_limit(seconds),
            ),
            ..self.clone()
        }
    }

    /// Returns the result of `planner`, or `None` if planning takes more than `seconds`.
    pub fn plan_with_time_limit<T>(&self, seconds: f64, planner: impl FnOnce(&Run) -> Result<T>) -> Result<Option<T>> {
        let run = self.with_planning_time_limit(seconds);
        let result = planner(&run);
        self.check_cancelled()?;
        if run.check_cancelled().is_err() { Ok(None) } else { result.map(Some) }
    }

    /// Returns the computation from `planner`, with the planning time and list memory included in its cost.
    pub fn plan_computation<'a, T>(
        &self,
        planner: impl FnOnce(&Run) -> Result<Computation<'a, T>>,
    ) -> Result<Computation<'a, T>> {
        let run = self.with_planning_time_limit(f64::INFINITY);
        let seconds_before = run.planning_seconds();
        let result = planner(&run);
        // A cancelled planner may have returned a suboptimal plan.
        run.check_cancelled()?;
        let mut computation = result?;
        computation.plan.cost = run.include_list_memory(computation.plan.cost);
        computation.plan.cost.seconds += run.planning_seconds() - seconds_before;
        Ok(computation)
    }

    /// Like [`Self::plan_computation`], but also admits the result. A `TooLarge` error, during planning or execution,
    /// gets the advice from `make_advice`.
    pub fn plan_with_advice<'a, T: Send + 'a>(
        &self,
        make_advice: impl Fn(&AlternativePlanner) -> Message + Send + 'a,
        planner: impl FnOnce(&Run) -> Result<Computation<'a, T>>,
    ) -> Result<Computation<'a, T>> {
        let add_advice = move |error: Error, run: &Run| match error.kind() {
            ErrorKind::TooLarge => error.with_advice(make_advice(&AlternativePlanner::from_rejected_run(run))),
            _ => error,
        };
        let run = self.with_planning_time_limit(f64::INFINITY);
        match run.plan_computation(planner).and_then(|computation| run.admit_computation(computation)) {
            Ok(computation) => Ok(computation.map_error(add_advice)),
            Err(error) => Err(add_advice(error, &run)),
        }
    }

    /// Returns the same run with a cache for expensive planning results, for planning one question several times.
    pub fn with_planning_cache(&self) -> Self {
        Self { planning_cache: Some(self.planning_cache.clone().unwrap_or_default()), ..self.clone() }
    }

    /// Returns the same run, sharing the planning cache of `other`.
    pub fn with_planning_cache_of(&self, other: &Self) -> Self {
        Self { planning_cache: other.planning_cache.clone(), ..self.clone() }
    }

    /// Returns the value cached under the key from `make_key`, or else calls `compute`. The result is cached only if
    /// `is_expensive` holds.
    pub fn get_or_compute_cached<K: PartialEq + Send + 'static, V: Clone + Send + 'static>(
        &self,
        make_key: impl FnOnce() -> K,
        compute: impl FnOnce() -> Result<V>,
        is_expensive: impl FnOnce(&V) -> bool,
    ) -> Result<V> {
        let Some((cache, key)) = self.planning_cache.as_ref().map(|cache| (cache, make_key())) else {
            return compute();
        };
        if let Some(value) = cache.get(&key) {
            return Ok(value);
        }
        let value = compute()?;
        if is_expensive(&value) {
            cache.insert(key, value.clone());
        }
        Ok(value)
    }
}

/// Plans alternatives to a rejected question, within a time limit that keeps the rejection fast.
pub struct AlternativePlanner(Run);

impl AlternativePlanner {
    fn from_rejected_run(rejected_run: &Run) -> Self {
        let mut run = rejected_run
            .with_planning_time_limit(MIN_ADVICE_SECONDS.max(MAX_REJECTION_SECONDS - rejected_run.planning_seconds()));
        run.planning_budget.iter_mut().for_each(|budget| budget.is_speculative = true);
        Self(run)
    }

    /// Whether the computation from `planner` would be admitted and take less than `MAX_ALTERNATIVE_SECONDS`.
    pub fn is_feasible<'a, T: Send + 'a>(&self, planner: impl FnOnce(&Run) -> Result<Computation<'a, T>>) -> bool {
        let cost = self
            .0
            .check_cancelled()
            .and_then(|()| self.0.plan_computation(planner))
            .map(|computation| computation.cost());
        cost.is_ok_and(|cost| self.0.admit_cost(cost).is_ok() && cost.seconds < MAX_ALTERNATIVE_SECONDS)
    }
}
