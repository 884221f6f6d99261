//! A recurrence that is planned but not yet computed.

use boardcount_math::Recurrence;
use boardcount_math::recurrence::{SequenceTail, Series};
use boardcount_runtime::{Computation, Error, Plan, Result, Run};
use num_bigint::{BigInt, BigUint};

use super::answer::Answer;

type TermCallback<'a> = Box<dyn Fn(u64, &Run) -> Result<Answer> + 'a>;

/// The result of [`Question::plan_recurrence`](super::Question::plan_recurrence).
pub struct PlannedRecurrence<'a> {
    /// Computes the terms that the transfer matrix generates. Earlier terms come from `compute_term`.
    pub(super) tail_computation: Computation<'static, SequenceTail>,
    /// Computes the answer for one n.
    pub(super) compute_term: TermCallback<'a>,
}

impl PlannedRecurrence<'_> {
    /// Returns the solver and its cost.
    pub fn into_plan(self, run: &Run) -> Result<Plan> {
        self.tail_computation.into_plan(run)
    }

    /// Computes the recurrence.
    pub fn find_recurrence(self, run: &Run) -> Result<Recurrence> {
        let compute_count = |n| match (self.compute_term)(n, run)? {
            Answer::Count { count } | Answer::Entry { count: Some(count), .. } => Ok::<BigUint, _>(count),
            _ => Err(Error::invalid("recurrences are supported only for counts")),
        };
        self.tail_computation.execute(run)?.into_recurrence(compute_count, run)
    }
}

/// Reconstructs a recurrence from `first_n` and the numerator and denominator of its generating function.
pub fn build_recurrence(
    first_n: u64,
    mut numerator: Vec<BigInt>,
    denominator: Vec<BigInt>,
    run: &Run,
) -> Result<Recurrence> {
    if denominator.first() != Some(&BigInt::ONE) {
        return Err(Error::invalid("the denominator of a generating function must have the constant term 1"));
    }
    numerator.drain(..numerator.len().min(first_n.try_into().unwrap_or(usize::MAX)));
    Recurrence::new(first_n, Series::new(numerator, denominator), run)
}
