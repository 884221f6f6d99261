//! A deferred computation with its plan. Planners build several candidates and execute one.

use std::sync::atomic::AtomicU64;

use super::{Cost, Plan, ProgressTracker, Run};
use crate::units::{SECONDS_PER_YEAR, format_duration};
use crate::{Error, ErrorKind, Result};

type Operation<'a, T> = Box<dyn FnOnce(ProgressTracker) -> Result<T> + Send + 'a>;
type Continuation<'a, T, U> = Box<dyn FnOnce(T, ProgressTracker) -> Result<U> + Send + 'a>;

pub struct Computation<'a, T> {
    pub plan: Plan,
    operation: Operation<'a, T>,
}

impl<'a, T: Send + 'a> Computation<'a, T> {
    pub fn new(
        method_name: impl Into<String>,
        cost: Cost,
        operation: impl FnOnce(ProgressTracker) -> Result<T> + Send + 'a,
    ) -> Self {
        Self { plan: Plan { method: method_name.into(), cost, parts: None }, operation: Box::new(operation) }
    }

    /// Wraps an `answer` that is already known, at zero cost.
    pub fn from_answer(method_name: &str, answer: T) -> Self {
        Self::new(method_name, Cost::default(), |_| Ok(answer))
    }

    pub fn cost(&self) -> Cost {
        self.plan.cost
    }

    /// Chains `continuation`, which has the given `cost`, onto the result of this computation.
    pub fn and_then<U: Send + 'a>(
        self,
        cost: Cost,
        continuation: impl FnOnce(T, ProgressTracker) -> Result<U> + Send + 'a,
    ) -> Computation<'a, U> {
        self.and_then_boxed(cost, Box::new(continuation))
    }

    /// Takes a box, so that it is compiled once for each pair of types rather than for each closure.
    fn and_then_boxed<U: Send + 'a>(self, cost: Cost, continuation: Continuation<'a, T, U>) -> Computation<'a, U> {
        let (first_seconds, total_cost) = (self.cost().seconds, self.cost().followed_by(cost));
        let operation = move |progress: ProgressTracker| {
            continuation(
                (self.operation)(progress.with_fraction(first_seconds, total_cost.seconds))?,
                progress.with_fraction(cost.seconds, total_cost.seconds),
            )
        };
        Computation { plan: Plan { cost: total_cost, ..self.plan }, operation: Box::new(operation) }
    }

    /// Applies a `transform` of negligible cost to the result.
    pub fn map<U: Send + 'a>(self, transform: impl FnOnce(T) -> Result<U> + Send + 'a) -> Computation<'a, U> {
        self.and_then(Cost::default(), |answer, _| transform(answer))
    }

    /// Falls back to the computation from `plan_fallback` if execution fails with `ErrorKind::TooLarge`.
    pub fn or_else(self, plan_fallback: impl FnOnce(&Run) -> Result<Self> + Send + 'a) -> Self {
        let operation = move |progress: ProgressTracker| match (self.operation)(progress) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                let fallback = plan_fallback(progress.run)?;
                progress.run.admit_cost(fallback.cost()).and_then(|()| fallback.execute_admitted(progress))
            }
            result => result,
        };
        Self { plan: self.plan, operation: Box::new(operation) }
    }

    /// Applies `transform` to any error from execution.
    pub(super) fn map_error(self, transform: impl FnOnce(Error, &Run) -> Error + Send + 'a) -> Self {
        let operation =
            move |progress: ProgressTracker| (self.operation)(progress).map_err(|error| transform(error, progress.run));
        Self { plan: self.plan, operation: Box::new(operation) }
    }

    /// Runs the `computations` in sequence. The plan takes the method name of the slowest.
    pub fn from_sequence(computations: Vec<Self>) -> Computation<'a, Vec<T>> {
        let cost = computations.iter().map(Self::cost).fold(Cost::default(), Cost::followed_by);
        let slowest_computation = computations.iter().max_by(|a, b| a.plan.seconds().total_cmp(&b.plan.seconds()));
        Computation::new(
            slowest_computation
                .map_or("nothing to count", |slowest_computation| slowest_computation.plan.method())
                .to_owned(),
            cost,
            move |progress| {
                computations
                    .into_iter()
                    .map(|Self { plan, operation }| operation(progress.with_fraction(plan.seconds(), cost.seconds)))
                    .collect()
            },
        )
    }

    pub fn map_method_name(mut self, rename: impl FnOnce(&str) -> String) -> Self {
        self.plan.method = rename(&self.plan.method);
        self
    }

    /// Executes as part of an enclosing computation that was already admitted.
    pub fn execute_admitted(self, progress: ProgressTracker) -> Result<T> {
        (self.operation)(progress)
    }

    /// Returns the plan, or an error if it exceeds the limits of `run`.
    pub fn into_plan(self, run: &Run) -> Result<Plan> {
        run.admit_cost(self.cost()).map(|()| self.plan)
    }

    /// Checks the plan against the limits of `run`, reports it to the observer, and executes it.
    pub fn execute(self, run: &Run) -> Result<T> {
        run.admit_cost(self.cost())?;
        run.observer.iter().for_each(|observer| observer.planned(&self.plan));
        run.check_cancelled()?;
        let completed_ticks = AtomicU64::new(0);
        run.run_on_pool(self.plan.seconds() > 0.02, || {
            self.execute_admitted(ProgressTracker::new(run, &completed_ticks))
        })
    }
}

#[doc(hidden)]
impl Run {
    /// Admission control: fails if `cost` exceeds the memory or time limit.
    pub fn admit_cost(&self, cost: Cost) -> Result<()> {
        self.admit_cost_as(cost, "this question")
    }

    /// Returns `computation`, or an error if its cost exceeds the limits.
    pub fn admit_computation<'a, T>(&self, computation: Computation<'a, T>) -> Result<Computation<'a, T>> {
        self.admit_cost(computation.plan.cost).map(|()| computation)
    }

    /// Like [`Self::admit_cost`], with `subject` naming the work in the error message.
    pub fn admit_cost_as(&self, cost: Cost, subject: &str) -> Result<()> {
        self.check_memory(cost.bytes, subject)?;
        if cost.seconds > SECONDS_PER_YEAR {
            let duration_text = format_duration(cost.seconds);
            return Err(Error::too_large(format!(
                "{subject} would take about {duration_text}, and the limit is a year"
            )));
        }
        Ok(())
    }

    /// Returns the fastest candidate within the limits or, if there is none, the one that exceeds them least.
    pub fn select_cheapest<T>(
        &self,
        candidates: impl IntoIterator<Item = T>,
        get_cost: impl Fn(&T) -> Cost,
    ) -> Option<T> {
        let compute_rank = |candidate: &T| match get_cost(candidate) {
            Cost { seconds, bytes } if self.fits_in_memory(bytes) && seconds <= SECONDS_PER_YEAR => (false, seconds),
            Cost { seconds, bytes } => (true, (bytes / self.memory() as f64).max(seconds / SECONDS_PER_YEAR)),
        };
        candidates.into_iter().min_by(|a, b| {
            let ((a_exceeds_limits, a_score), (b_exceeds_limits, b_score)) = (compute_rank(a), compute_rank(b));
            a_exceeds_limits.cmp(&b_exceeds_limits).then(a_score.total_cmp(&b_score))
        })
    }
}
