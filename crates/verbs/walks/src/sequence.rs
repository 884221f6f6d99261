//! Counts walks for a sequence of lengths, in one pass that records each term at its depth.
//!
//! An exact count processes one prime at a time, so all its terms arrive at the end. A long count is therefore preceded
//! by stages that take 1/5, 1/25, ... of its time, which deliver the first terms early for 25% more work.

use std::ops::ControlFlow;

use boardcount_math::Modulus;
use boardcount_math::progression::Progression;
use boardcount_runtime::units::SECONDS_PER_YEAR;
use boardcount_runtime::{Computation, Cost, ErrorKind, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::planner;
use super::problem::{Length, WalkProblem};

/// The ratio of a stage's time to that of the stage before it.
const STAGE_TIME_RATIO: f64 = 5.0;

/// A stage this short is not preceded by a shorter one.
const MAX_UNSTAGED_SECONDS: f64 = if cfg!(test) { 1e-4 } else { 0.5 };

/// Receives each number of moves with its count, and returns whether to continue.
pub(super) type TermVisitor<'a> = &'a mut (dyn FnMut(u64, BigUint) -> ControlFlow<()> + Send);

/// Visits some terms, and returns the number of moves of the last one, unless the visitor breaks.
type SequenceComputation<'a> = Computation<'a, ControlFlow<(), u64>>;

pub(super) struct SequencePlanner<'a> {
    pub(super) problem: &'a WalkProblem<'a>,
    pub(super) modulus: Option<Modulus>,
    pub(super) run: &'a Run,
}

impl SequencePlanner<'_> {
    /// Returns an infinite cost if the count would exceed the resource limits.
    fn estimate_cost(&self, lengths: Progression) -> Result<Cost> {
        let problem = self.problem.with_sequence(lengths);
        let cost = planner::select_solver(&problem, Length::Exactly(lengths.last), self.modulus, self.run)
            .map(|(_, computation)| computation.cost())
            .and_then(|cost| self.run.admit_cost(cost).map(|()| cost));
        match cost {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(Cost { seconds: f64::INFINITY, bytes: 0.0 }),
            cost => cost,
        }
    }

    /// Splits the longest feasible prefix of `lengths` into stages, each with its cost.
    fn split_into_stages(&self, lengths: Progression) -> Result<Vec<(Progression, Cost)>> {
        let mut stage = lengths.find_longest_prefix(|prefix| Ok(self.estimate_cost(prefix)?.seconds.is_finite()))?;
        let mut cost = self.estimate_cost(stage)?;
        // Widely spaced terms may be cheaper one at a time, with the `jump` engine.
        let last_term_cost = self.estimate_cost(Progression { first: stage.last, ..stage })?;
        if last_term_cost.seconds * stage.len() < cost.seconds {
            stage = stage.with_limit(stage.first);
            cost = self.estimate_cost(stage)?;
        }
        let mut stages = Vec::new();
        while cost.seconds > MAX_UNSTAGED_SECONDS {
            let earlier_stage = stage.find_longest_prefix(|prefix| {
                Ok(self.estimate_cost(prefix)?.seconds <= cost.seconds / STAGE_TIME_RATIO)
            })?;
            let earlier_cost = self.estimate_cost(earlier_stage)?;
            let Some(later_stage) =
                stage.skip_past(earlier_stage.last).filter(|_| earlier_cost.seconds <= cost.seconds / STAGE_TIME_RATIO)
            else {
                break;
            };
            stages.push((later_stage, cost));
            (stage, cost) = (earlier_stage, earlier_cost);
        }
        stages.push((stage, cost));
        stages.reverse();
        Ok(stages)
    }

    /// Plans to visit the longest feasible prefix of `lengths`. Returns `None` if the first term is too large.
    pub(super) fn plan_first_batch<'a>(
        &'a self,
        lengths: Progression,
        visit: TermVisitor<'a>,
    ) -> Result<Option<SequenceComputation<'a>>> {
        let stages = self.split_into_stages(lengths)?;
        let cost = stages.iter().map(|&(_, stage_cost)| stage_cost).fold(Cost::default(), Cost::followed_by);
        if cost.seconds.is_infinite() {
            return Ok(None);
        }
        let last_length = stages[stages.len() - 1].0.last;
        let name = format!("one run that notes each term up to {last_length} moves");
        // With the short stages added, the total could exceed the time limit that the longest stage satisfies.
        let reported_cost = Cost { seconds: cost.seconds.min(SECONDS_PER_YEAR), ..cost };
        Ok(Some(Computation::new(name, reported_cost, move |progress: ProgressTracker| {
            for (stage, stage_cost) in stages {
                let problem = self.problem.with_sequence(stage);
                let (_, computation) =
                    planner::select_solver(&problem, Length::Exactly(stage.last), self.modulus, progress.run)?;
                let counts =
                    computation.execute_admitted(progress.with_fraction(stage_cost.seconds, cost.seconds))?.into_iter();
                let mut terms = stage.iter().zip(counts.chain(std::iter::repeat(BigUint::ZERO)));
                if terms.try_for_each(|(move_count, count)| visit(move_count, count)).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(last_length))
        })))
    }
}
