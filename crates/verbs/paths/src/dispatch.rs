//! Builds the computation for each kind of result of the public question.

use std::path::Path;
use std::sync::Arc;

use boardcount_board::source_vertices::FirstOccurrenceOrder;
use boardcount_checkpoint::{CheckpointedCount, Entries, check_part, estimate_useful_parts};
use boardcount_math::Modulus;
use boardcount_moves::SquareSelection;
use boardcount_runtime::error::{Message, message, option};
use boardcount_runtime::{AlternativePlanner, Computation, Error, Plan, Result, Run};
use boardcount_strip::{Strip, StripProblem};
use num_bigint::BigUint;

use super::listing::{PathList, plan_path_list};
use super::passes::PathPasses;
use super::planner::Planner;
use super::question::{PathLength, Paths};
use super::request::{CountRequest, Objective, entry_key_to_moves};
use super::spec::{PathSpec, ResolvedSpec, Start};
use super::strip;

#[doc(hidden)]
impl<'a> Paths<'a> {
    /// Requests only the length of the longest path. The path count is not reported, so a modulus keeps it small.
    pub fn with_size_only(self) -> Self {
        Self { is_size_only: true, ..self.modulo(Modulus::select_check_modulus(None).get()) }
    }

    /// Returns pairs of a move count and its path count. A total is reported with 0 moves.
    pub fn compute_entries(&self, objective: Objective, run: &Run) -> Result<Vec<(u64, BigUint)>> {
        let entries = self.build_computation(objective, run)?.execute(run)?;
        Ok(entries.into_iter().map(|(move_count, count)| (entry_key_to_moves(&move_count), count)).collect())
    }

    pub fn build_computation(&self, objective: Objective, run: &Run) -> Result<Computation<'a, Entries>> {
        self.plan_strip_or_general(|run| self.plan_passes(self.build_passes(objective, run)?, run), objective, run)
    }

    /// Returns the plan of the count. Without a checkpoint directory, it still reports how the count would be split
    /// with one.
    pub fn plan_count(&self, objective: Objective, run: &Run) -> Result<Plan> {
        let plan_general_solver = |run: &Run| {
            let passes = self.build_passes(objective, run)?;
            let mut computation = self.plan_passes(passes.clone(), run)?;
            if self.checkpoint_directory.is_none() {
                computation.plan.parts =
                    passes.choose_split(run).and_then(|split| estimate_useful_parts(&passes, &split, run)).ok();
            }
            Ok(computation)
        };
        self.plan_strip_or_general(plan_general_solver, objective, run)?.into_plan(run)
    }

    /// Builds the same question on a `strip` of any length instead of its board. Its squares must be anchored, as
    /// defined by [`Strip`].
    pub fn build_strip_problem(
        &self,
        objective: Objective,
        strip: Strip,
        is_verification: bool,
    ) -> Result<StripProblem> {
        strip::build_strip_problem(self.spec, strip, objective, is_verification)
    }

    /// Plans the count by a transfer matrix if the board is a long strip and that is cheaper, and otherwise by
    /// `plan_general_solver`.
    fn plan_strip_or_general(
        &self,
        plan_general_solver: impl FnOnce(&Run) -> Result<Computation<'a, Entries>>,
        objective: Objective,
        run: &Run,
    ) -> Result<Computation<'a, Entries>> {
        run.plan_with_advice(self.build_size_adviser(objective), |run| match self.checkpoint_directory {
            Some(_) => plan_general_solver(run),
            None => strip::plan_count_or_general(
                self.spec,
                self.build_request(objective)?,
                self.verify,
                || plan_general_solver(run),
                run,
            ),
        })
    }

    pub fn build_part_computation(
        &self,
        objective: Objective,
        part_number: u64,
        part_count: u64,
        run: &Run,
    ) -> Result<Computation<'a, ()>> {
        let (directory, passes) =
            (check_part(self.checkpoint_directory, part_number, part_count)?, self.build_passes(objective, run)?);
        let computation = run.plan_with_advice(self.build_size_adviser(objective), |run| {
            open_checkpoint(passes, directory, run)?.plan_part(part_number - 1, part_count, run)
        })?;
        Ok(computation.map(|_| Ok(())))
    }

    pub fn plan_listing(
        &self,
        length: PathLength,
        seed: Option<u64>,
        run: &Run,
    ) -> Result<Computation<'static, PathList>> {
        if self.checkpoint_directory.is_some() {
            let cause = "a work folder stores only counts, so ";
            return Err(Error::invalid(message![cause, option("work"), " cannot be combined with a list or a sample"]));
        }
        let planner = Planner::new(self.spec.build_problem(length.to_objective(), run)?.into(), length.to_objective());
        run.plan_with_advice(self.build_size_adviser(length.to_objective()), |run| plan_path_list(planner, seed, run))
    }

    fn build_request(&self, objective: Objective) -> Result<CountRequest> {
        Ok(CountRequest { objective, modulus: self.modulus.map(Modulus::new).transpose()? })
    }

    fn build_passes(&self, objective: Objective, run: &Run) -> Result<PathPasses> {
        let request = self.build_request(objective)?;
        // For an edge list, passes number the vertices in order of first appearance.
        let Some(vertex_order) =
            self.checkpoint_directory.and_then(|_| FirstOccurrenceOrder::from_board(self.spec.board))
        else {
            return PathPasses::new(self.spec, request, self.verify, run);
        };
        let ResolvedSpec { starts, ends, .. } = self.spec.resolve_squares(objective)?;
        let [starts, ends] =
            [starts, ends].map(|squares| squares.map(|squares| vertex_order.renumber_squares(&squares)));
        let start = starts.as_deref().map_or(self.spec.start, |starts| Start::At(SquareSelection::Several(starts)));
        let spec = PathSpec {
            board: &vertex_order.board,
            start,
            ends: ends.as_deref().map(SquareSelection::Several),
            ..self.spec
        };
        PathPasses::new(spec, request, self.verify, run)
    }

    fn plan_passes(&self, passes: PathPasses, run: &Run) -> Result<Computation<'a, Entries>> {
        let needs_no_count = self.is_size_only && !self.verify && self.checkpoint_directory.is_none();
        if needs_no_count && let Some(computation) = passes.probe_longest_length(run)? {
            return Ok(computation);
        }
        match self.checkpoint_directory {
            Some(directory) => open_checkpoint(passes, directory, run)?.plan_answer(run),
            None => passes.plan_without_checkpoints(run),
        }
    }

    /// Returns a function that gives advice on a cheaper question, for when `objective` is too large.
    fn build_size_adviser(&self, objective: Objective) -> impl Fn(&AlternativePlanner) -> Message + use<> {
        let (moves_option, smaller_board_text) =
            (option("moves"), if self.spec.board.has_names() { "a smaller graph" } else { "a narrower board" });
        let advice = match objective {
            _ if self.spec.kind.is_tour => message![smaller_board_text, " would need less"],
            _ if self.spec.board.size().is_none() && !self.spec.board.has_names() => {
                message!["fewer ", moves_option, " would need less"]
            }
            Objective::Exactly(_) => message!["fewer ", moves_option, ", or ", smaller_board_text, ", would need less"],
            _ => message!["a small ", moves_option, ", or ", smaller_board_text, ", would need less"],
        };
        move |_| advice.clone()
    }
}

fn open_checkpoint<'a>(passes: PathPasses, directory: &'a Path, run: &Run) -> Result<CheckpointedCount<'a>> {
    CheckpointedCount::open(Arc::new(passes.clone()), directory, || passes.choose_split(run), run)
}
