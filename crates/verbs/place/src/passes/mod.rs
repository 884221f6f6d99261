//! Splits a count of placements into passes, for checkpointing.

mod fingerprint;
mod shards;
mod split;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use boardcount_board::source_vertices::FirstOccurrenceOrder;
use boardcount_board::{Board, Square};
use boardcount_checkpoint::{self as checkpoint, Checkpointable, CheckpointedCount, Cut, Entries, Pass, Shard, Split};
use boardcount_math::Modulus;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Computation, ErrorKind, Partitioning, Result, Run};

use super::histogram::Histogram;
use super::objective::Task;
use super::planner;
use super::problem::Problem;

/// A count that runs as independent passes, whose results a checkpoint directory stores.
pub(super) struct MultiPassCount<'a> {
    input_problem: Problem<'a>,
    /// For an edge list: the input with its vertices renumbered in order of first occurrence, which the passes use.
    renumbered_input: Option<RenumberedInput>,
    task: Task,
    should_verify: bool,
}

struct RenumberedInput {
    board: Board,
    occupied: Vec<Square>,
    empty: Vec<Square>,
}

impl<'a> MultiPassCount<'a> {
    pub(super) fn new(problem: Problem<'a>, task: Task, should_verify: bool) -> Self {
        let renumbered_input = FirstOccurrenceOrder::from_board(problem.board).map(|order| RenumberedInput {
            occupied: order.renumber_squares(problem.occupied),
            empty: order.renumber_squares(problem.empty),
            board: order.board,
        });
        Self { input_problem: problem, renumbered_input, task, should_verify }
    }

    fn get_problem(&self) -> Problem<'_> {
        let Some(RenumberedInput { board, occupied, empty }) = &self.renumbered_input else {
            return self.input_problem;
        };
        Problem { board, occupied, empty, ..self.input_problem }
    }

    pub(super) fn open_checkpoint(self, directory: &'a Path, run: &Run) -> Result<CheckpointedCount<'a>> {
        let multi_pass_count = Arc::new(self);
        // A long strip may have too many squares to list, and its transfer matrix has no passes.
        if planner::uses_transfer_matrix(multi_pass_count.get_problem(), &multi_pass_count.task, &run.to_nominal()) {
            return CheckpointedCount::open(multi_pass_count, directory, || Ok(Split::SinglePass), run);
        }
        // Only a valid problem has a fingerprint, so it is validated even if every pass is finished.
        let validated_problem =
            split::ValidatedProblem::new(multi_pass_count.get_problem(), &multi_pass_count.task, run)?;
        CheckpointedCount::open(
            multi_pass_count.clone(),
            directory,
            || validated_problem.choose_split(&multi_pass_count.task, run),
            run,
        )
        .map_err(|error| {
            let may_need_no_shifts =
                error.kind() == ErrorKind::Invalid && multi_pass_count.input_problem.is_up_to_shifts();
            let advice = message![
                "if the stored description says 'inequivalent' but not 'with shifts', give ",
                option("no-shifts")
            ];
            if may_need_no_shifts { error.with_advice(advice) } else { error }
        })
    }

    /// Estimates the useful number of parts, and the cost of each, assuming an empty checkpoint directory.
    pub(super) fn estimate_useful_parts(self, run: &Run) -> Result<Partitioning> {
        checkpoint::estimate_useful_parts(
            &self,
            &split::ValidatedProblem::new(self.get_problem(), &self.task, run)?.choose_split(&self.task, run)?,
            run,
        )
    }
}

impl Checkpointable for MultiPassCount<'_> {
    fn compute_fingerprint(&self, run: &Run) -> Result<String> {
        fingerprint::compute_fingerprint(self.get_problem(), &self.task, run)
    }

    fn describe_question(&self) -> String {
        let descriptions =
            [vec![fingerprint::format_task(&self.task)], fingerprint::format_refinements(self.input_problem)].concat();
        format!("place on {}: {}", self.input_problem.board.summary(), descriptions.join(", "))
    }

    fn modulus(&self) -> Option<Modulus> {
        self.task.modulus
    }

    fn is_verified(&self) -> bool {
        self.should_verify
    }

    fn plan_pass(
        &self,
        Pass { modulus, shard, is_verification }: Pass,
        run: &Run,
    ) -> Result<Computation<'static, Entries>> {
        let task = Task { objective: self.task.objective.clone(), modulus, is_verification };
        match shard {
            None => planner::plan_entries(self.get_problem(), &task, run),
            Some(shard) => shards::plan_shard(self.get_problem(), shard, &task, run),
        }
    }

    fn plan_cutset_shard(
        &self,
        cut: &Cut,
        shard: Shard,
        is_verification: bool,
        run: &Run,
    ) -> Result<Computation<'static, Entries>> {
        shards::plan_cutset_shard(
            self.get_problem(),
            shard,
            cut,
            &Task { is_verification, ..Task::new_exact(self.task.objective.clone()) },
            run,
        )
    }

    fn select_entries(&self, sums: Entries) -> Entries {
        let task = Task::new_exact(self.task.objective.clone());
        Histogram::new(sums, &task).into_requested_entries(&task, self.input_problem.is_weighted)
    }
}
