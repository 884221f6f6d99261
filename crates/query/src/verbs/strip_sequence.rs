//! `place` and `paths` on a strip of increasing length: their recurrence, and their sequence by a transfer matrix.

use std::ops::{ControlFlow, Range, RangeInclusive};

use boardcount_board::MAX_STRIP_LENGTH;
use boardcount_math::Modulus;
use boardcount_runtime::{Result, Run};
use boardcount_strip::{RecurrenceOptions, StripProblem};
use num_bigint::BigUint;

use crate::answer::Answer;
use crate::family::{InstanceFamily, StripFamily};
use crate::instance::Instance;
use crate::planned_recurrence::PlannedRecurrence;
use crate::question::{Question, Sequence, TermVisitor};

/// The fixed overhead of a term, in addition to its plan's estimate.
const TERM_OVERHEAD_SECONDS: f64 = 3e-4;

/// The transfer matrix is compared with counting the terms up to `LOOKAHEAD_FACTOR * n + MIN_LOOKAHEAD_TERMS`
/// individually.
const LOOKAHEAD_FACTOR: u64 = 4;
const MIN_LOOKAHEAD_TERMS: u64 = 200;

/// The mean time of a term as a fraction of the time of the last one, since squares and digits both grow with n.
const MEAN_TIME_FRACTION: f64 = 0.35;

/// A question that a transfer matrix may answer.
pub(super) trait StripQuestion: Question {
    /// Fails unless the options request a single count, of a kind that is independent of n.
    fn build_strip_problem(&self, strip_family: &StripFamily, is_verification: bool) -> Result<StripProblem>;

    fn get_recurrence_options(&self) -> RecurrenceOptions<'_>;

    /// Converts `count` to the kind of answer that this question gives.
    fn build_count_answer(&self, instance: Instance, count: BigUint) -> Result<Answer>;
}

pub(super) fn plan_recurrence<'a>(
    question: &'a dyn StripQuestion,
    family: InstanceFamily<'a>,
    run: &Run,
) -> Result<PlannedRecurrence<'a>> {
    let strip_family = family.to_strip_family()?;
    let tail_computation = question.get_recurrence_options().plan_sequence_tail(
        strip_family.length_function,
        |is_verification| question.build_strip_problem(&strip_family, is_verification),
        run,
    )?;
    let compute_term =
        move |n, run: &Run| strip_family.with_term_instance(n, |instance| question.compute_answer(instance, run));
    Ok(PlannedRecurrence { tail_computation, compute_term: Box::new(compute_term) })
}

/// Returns `None` if the boards are not a strip, there is only one term, or each term must be verified.
pub(super) fn build_sequence<'a>(
    question: &'a dyn StripQuestion,
    n_range: &RangeInclusive<u64>,
    family: InstanceFamily<'a>,
) -> Option<Box<dyn Sequence + 'a>> {
    let strip_family = family
        .to_strip_family()
        .ok()
        .filter(|_| !question.get_recurrence_options().verify && n_range.start() < n_range.end())?;
    Some(Box::new(StripSequence { question, strip_family, n_range: n_range.clone() }))
}

struct StripSequence<'a> {
    question: &'a dyn StripQuestion,
    strip_family: StripFamily<'a>,
    n_range: RangeInclusive<u64>,
}

impl StripSequence<'_> {
    /// Counts the terms in `n_range` individually, as far as they belong to the sequence.
    fn visit_individually(&self, n_range: Range<u64>, run: &Run, visitor: TermVisitor) -> Result<ControlFlow<()>> {
        for n in n_range.take_while(|n| self.n_range.contains(n)) {
            if visitor(self.strip_family.with_term_instance(n, |instance| self.question.compute_answer(instance, run))?)
                .is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Estimates the time to count the terms in `n_range` individually.
    fn estimate_individual_seconds(&self, n_range: RangeInclusive<u64>, run: &Run) -> f64 {
        let plan =
            self.strip_family.with_term_instance(*n_range.end(), |instance| self.question.build_plan(instance, run));
        let earlier_term_count = (n_range.end() - n_range.start()) as f64;
        plan.map_or(f64::INFINITY, |plan| {
            plan.seconds() * (1.0 + MEAN_TIME_FRACTION * earlier_term_count)
                + TERM_OVERHEAD_SECONDS * earlier_term_count
        })
    }

    /// Visits all the terms from the start of `lookahead_range`, if the transfer matrix is cheaper than counting the
    /// terms of `lookahead_range` individually. Returns whether it did.
    fn try_visit_by_matrix(
        &self,
        problem: &StripProblem,
        lookahead_range: RangeInclusive<u64>,
        run: &Run,
        visitor: TermVisitor,
    ) -> Result<bool> {
        let (Self { question, strip_family, .. }, last_n) = (self, *self.n_range.end());
        let Some(lengths) =
            strip_family.length_function.to_progression(&(*lookahead_range.start()..=last_n), MAX_STRIP_LENGTH)
        else {
            return Ok(false);
        };
        let (modulus, instance) =
            (question.get_recurrence_options().modulus.map(Modulus::new).transpose()?, strip_family.as_instance());
        let mut visit_count =
            |count| question.build_count_answer(instance, count).map_or(ControlFlow::Break(()), &mut *visitor);
        let (covers_all_terms, individual_seconds) =
            (*lookahead_range.end() == last_n, self.estimate_individual_seconds(lookahead_range, run));
        let Ok(Some(computation)) = problem.plan_sequence(lengths, modulus, individual_seconds, &mut visit_count, run)
        else {
            return Ok(false);
        };
        if run.admit_cost(computation.cost()).is_err()
            || (covers_all_terms && individual_seconds < computation.cost().seconds)
        {
            return Ok(false);
        }
        computation.execute(run).map(|()| true)
    }
}

impl Sequence for StripSequence<'_> {
    /// If the transfer matrix cannot be set up, this visits nothing, so that the individual terms report any error.
    fn visit_terms(&self, run: &Run, visitor: TermVisitor) -> Result<()> {
        let Ok(problem) = self.question.build_strip_problem(&self.strip_family, false) else { return Ok(()) };
        let Ok(first_supported_term) = self.strip_family.length_function.find_first_at_least(problem.base_length)
        else {
            return Ok(());
        };
        let mut pending_range = *self.n_range.start()..first_supported_term.n.max(*self.n_range.start());
        while self.visit_individually(pending_range.clone(), run, visitor)?.is_continue()
            && pending_range.end < *self.n_range.end()
        {
            let lookahead_end = pending_range
                .end
                .saturating_mul(LOOKAHEAD_FACTOR)
                .saturating_add(MIN_LOOKAHEAD_TERMS)
                .min(*self.n_range.end());
            if self.try_visit_by_matrix(&problem, pending_range.end..=lookahead_end, run, visitor)? {
                break;
            }
            pending_range = pending_range.end..lookahead_end;
        }
        Ok(())
    }
}
