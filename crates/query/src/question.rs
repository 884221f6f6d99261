//! The traits that the counting verbs implement.

use std::ops::{ControlFlow, RangeInclusive};

use boardcount_render::Picture;
use boardcount_runtime::{Computation, Error, Plan, Result, Run};

use super::answer::Answer;
use super::family::InstanceFamily;
use super::instance::Instance;
use super::planned_recurrence::PlannedRecurrence;
use super::term_index::Variable;

/// A verb with validated options. It can be answered for many instances.
pub trait Question: Send + Sync {
    /// Returns the solver that [`Self::compute_answer`] would use, and its cost. Fails if the computation would be
    /// rejected.
    fn build_plan(&self, instance: Instance, run: &Run) -> Result<Plan>;

    /// Computes the answer for `instance`.
    fn compute_answer(&self, instance: Instance, run: &Run) -> Result<Answer>;

    /// Draws this question's `answer`. If that is a map, nothing is recomputed.
    fn draw_picture<'a>(&self, instance: Instance<'a>, answer: &Answer, run: &Run) -> Result<Picture<'a>>;

    /// Fails if the answer for these options has no picture, so that the error precedes the count.
    fn check_picture(&self) -> Result<()> {
        Ok(())
    }

    /// Whether any option uses `variable`.
    fn uses_variable(&self, variable: Variable) -> bool;

    /// Whether the answer has a value for each square, or lists the squares of a route.
    fn outputs_map_or_path(&self) -> bool;

    /// Returns the sequence of counts for `n_range`, if one run may compute many of them.
    fn build_sequence<'a>(
        &'a self,
        n_range: &RangeInclusive<u64>,
        family: InstanceFamily<'a>,
    ) -> Option<Box<dyn Sequence + 'a>>;

    /// Plans the recurrence of the counts in n.
    fn plan_recurrence<'a>(&'a self, _family: InstanceFamily<'a>, _run: &Run) -> Result<PlannedRecurrence<'a>> {
        Err(Error::invalid("recurrences are supported only for walks, place and paths"))
    }
}

/// A callback that consumes a computation, which may borrow from its caller's locals, and returns its plan.
pub(super) type ComputationCallback<'a> = &'a dyn Fn(Computation<()>) -> Result<Plan>;

/// A question whose count can be split into parts.
pub(super) trait SplittableQuestion: Send + Sync {
    /// Calls `callback` with the computation of part `part_number`, counted from 1, of `part_count`.
    fn with_part_computation(
        &self,
        part_number: u64,
        part_count: u64,
        instance: Instance,
        run: &Run,
        callback: ComputationCallback,
    ) -> Result<Plan>;
}

/// Receives the terms of a sequence in order, and returns whether to continue.
pub type TermVisitor<'a> = &'a mut (dyn FnMut(Answer) -> ControlFlow<()> + Send);

/// The counts of a [`Question`] for a range of n.
pub trait Sequence {
    /// Returns the solver that [`Self::visit_terms`] would start with, and its cost. `None` if the terms can only be
    /// planned individually.
    fn build_plan(&self, _run: &Run) -> Option<Result<Plan>> {
        None
    }

    /// Visits the terms in order. If one fails, those before it are visited first. It may also stop early, and the
    /// caller must then compute the remaining terms individually.
    fn visit_terms(&self, run: &Run, visitor: TermVisitor) -> Result<()>;
}
