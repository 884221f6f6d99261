//! Computes the recurrence and the counts for many lengths at once from a strip's transfer matrix.

use std::ops::ControlFlow;
use std::path::Path;

use boardcount_math::Modulus;
use boardcount_math::progression::{FunctionPoint, LinearFunction, Progression};
use boardcount_math::recurrence::{SequenceTail, check_no_modulus};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Computation, Error, Result, Run};
use boardcount_transfer::TermStrategy;
use num_bigint::BigUint;

use super::matrix::LazyMatrix;
use super::problem::StripProblem;

/// If a whole sequence exceeds the limits, its strategy is chosen for this many terms. The sequence still continues
/// beyond them.
const PLANNING_HORIZON_TERMS: u64 = 1000;

/// A callback that receives the counts of a sequence in order, and returns whether to continue.
pub(crate) type CountVisitor<'a> = &'a mut (dyn FnMut(BigUint) -> ControlFlow<()> + Send);

/// The options of a count that affect its recurrence.
#[derive(Clone, Copy)]
pub struct RecurrenceOptions<'a> {
    pub modulus: Option<u64>,
    pub checkpoint_directory: Option<&'a Path>,
    pub verify: bool,
}

impl RecurrenceOptions<'_> {
    /// Plans the generating function of the counts at `lengths`, from the first n that the matrix covers (the *tail* of
    /// the sequence). The argument of `build_problem` is whether the problem is for verification.
    pub fn plan_sequence_tail(
        self,
        lengths: LinearFunction,
        build_problem: impl Fn(bool) -> Result<StripProblem>,
        run: &Run,
    ) -> Result<Computation<'static, SequenceTail>> {
        check_no_modulus(self.modulus)?;
        if self.checkpoint_directory.is_some() {
            return Err(Error::invalid(message!["a work folder cannot store a recurrence; omit ", option("work")]));
        }
        let verification_flags = [false, true].into_iter().take(1 + usize::from(self.verify));
        let plan_tails = || {
            verification_flags
                .map(|is_verification| build_problem(is_verification)?.plan_sequence_tail(lengths, run))
                .collect::<Result<_>>()
        };
        let tails_computation = run.plan_with_advice(
            |_| "a narrower strip or a shorter move would need less".into(),
            |_| plan_tails().map(Computation::from_sequence),
        )?;
        Ok(tails_computation.map(|mut tails| {
            if tails.first() != tails.last() {
                return Err(Error::check_failed("the sweeps from the two ends give different recurrences"));
            }
            Ok(tails.swap_remove(0))
        }))
    }
}

impl StripProblem {
    fn plan_sequence_tail(&self, lengths: LinearFunction, run: &Run) -> Result<Computation<'static, SequenceTail>> {
        let FunctionPoint { n: first_n, value: length } = lengths.find_first_at_least(self.base_length)?;
        let (first_cycle, lazy_matrix) = (length - self.base_length, LazyMatrix::build_or_estimate(self, run)?);
        let recurrence_cost = lazy_matrix.metrics.estimate_series_cost(first_cycle, lengths.slope, run);
        let name = format!("recurrence of a transfer matrix of about {:.0} states", lazy_matrix.metrics.state_count);
        Ok(lazy_matrix.plan_build(name).and_then(recurrence_cost, move |(matrix, metrics), progress| {
            progress.run.admit_cost(metrics.estimate_series_cost(first_cycle, lengths.slope, progress.run))?;
            Ok(SequenceTail {
                first_n,
                series: matrix
                    .compute_series(metrics, first_cycle, lengths.slope, progress)?
                    .into_lowest_terms(progress.run)?,
            })
        }))
    }

    /// Plans a call of `visit` with the count at each of `lengths`, none of which may be below `base_length`. Returns
    /// `None` if building the matrix alone would take more than `max_seconds`.
    pub fn plan_sequence<'a>(
        &self,
        lengths: Progression,
        modulus: Option<Modulus>,
        max_seconds: f64,
        visit: CountVisitor<'a>,
        run: &Run,
    ) -> Result<Option<Computation<'a, ()>>> {
        let Some(lazy_matrix) = LazyMatrix::plan_within_seconds(self, max_seconds, run)? else { return Ok(None) };
        let (cycle_counts, divisor) = (lengths.subtract_offset(self.base_length), lazy_matrix.divisor);
        let choose_strategy = move |metrics, run: &Run| {
            let full_strategy = TermStrategy::select_cheapest(metrics, divisor, cycle_counts, modulus, run);
            let horizon_end = cycle_counts
                .first
                .saturating_add(PLANNING_HORIZON_TERMS.saturating_mul(cycle_counts.step))
                .min(cycle_counts.last);
            run.admit_cost(full_strategy.cost()).map_or_else(
                |_| TermStrategy::select_cheapest(metrics, divisor, cycle_counts.with_limit(horizon_end), modulus, run),
                |()| full_strategy,
            )
        };
        Ok(Some(lazy_matrix.plan_count(
            choose_strategy,
            move |strategy, matrix, progress| strategy.visit_counts(matrix, cycle_counts, progress, visit),
            run,
        )))
    }
}
