//! The implementation behind the public questions: a problem, its counting options, and planning for each kind of
//! answer.

use std::path::Path;

use boardcount_board::{Ambiguity, Map, Square};
use boardcount_checkpoint::{Entries, verify_entries};
use boardcount_math::decimal::Decimal;
use boardcount_math::{Fraction, Modulus, Weight, WideInt};
use boardcount_runtime::error::{Message, message, option};
use boardcount_runtime::machine::release_freed_memory;
use boardcount_runtime::{AlternativePlanner, Computation, Cost, Error, Plan, Result, Run};
use boardcount_strip::{Strip, StripProblem};
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::enumeration::{PlacementSet, Placements};
use super::objective::{LevelSelector, Objective, Task};
use super::occupancy::Occupancy;
use super::passes::MultiPassCount;
use super::pieces::{Load, WeightSelector};
use super::problem::Problem;
use super::size_counts::{ModelOccupancy, PlacementSource};
use super::{dominators, max_independent_set, planner, strip};

/// A problem with its counting options.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) modulus: Option<u64>,
    pub(super) should_verify: bool,
    pub(super) checkpoint_directory: Option<&'a Path>,
    /// Whether only the levels of the entries are used, and not their counts.
    pub(super) is_size_only: bool,
}

impl<'a> Request<'a> {
    pub fn with_weighting(self, is_weighted: bool) -> Self {
        Self { problem: Problem { is_weighted, ..self.problem }, ..self }
    }

    /// Returns the request for levels only. The counts are unused, so a modulus keeps them small.
    pub fn to_size_only(self) -> Self {
        Self { modulus: Some(Modulus::select_check_modulus(None).get()), is_size_only: true, ..self }
    }

    /// A checkpoint directory stores counts, so with one they are computed even for a size-only request.
    fn can_skip_counting(&self, objective: &Objective) -> bool {
        self.is_size_only
            && self.checkpoint_directory.is_none()
            && max_independent_set::is_applicable(self.problem, objective)
    }

    /// Converts `load` to a selector whose level is in the problem's unit of weight.
    pub fn resolve_selector(&self, load: &Load) -> LevelSelector {
        let to_usize = |offset: u64| offset.try_into().unwrap_or(usize::MAX);
        let unit_exponent = self.problem.compute_unit_exponent();
        match &load.0 {
            WeightSelector::Exactly(Weight(weight)) if weight.exponent() >= unit_exponent => {
                LevelSelector::Exactly(weight.to_scaled_integer(unit_exponent).into())
            }
            // The weight has more decimals than any sum, so select a level below every possible sum.
            WeightSelector::Exactly(_) => {
                let magnitudes = self
                    .problem
                    .iter_weights()
                    .into_iter()
                    .flatten()
                    .map(|weight| weight.to_scaled_integer(unit_exponent).abs());
                LevelSelector::Exactly((-magnitudes.sum::<BigInt>() - 1u8).into())
            }
            WeightSelector::BelowMax(offset) => LevelSelector::BelowMax(to_usize(*offset)),
            WeightSelector::AboveMin(offset) => LevelSelector::AboveMin(to_usize(*offset)),
            WeightSelector::Any => LevelSelector::Any,
        }
    }

    /// Computes the entries that `objective` selects, each with its size or weight.
    pub fn compute_entries(&self, objective: Objective, run: &Run) -> Result<Vec<(Weight, BigUint)>> {
        let (entries, unit_exponent) =
            (self.plan_entries(objective, run)?.execute(run)?, self.problem.compute_unit_exponent());
        Ok(entries.into_iter().map(|(level, count)| (level_to_weight(&level, unit_exponent), count)).collect())
    }

    /// Computes the entry that `load` selects, or `None` if it does not exist.
    pub fn compute_entry(&self, load: &Load, run: &Run) -> Result<Option<(Weight, BigUint)>> {
        let selector = self.resolve_selector(load);
        let entry = selector.select_entry(self.compute_entries(selector.to_objective(), run)?);
        Ok(entry.map(|(found_weight, count)| {
            (
                if let WeightSelector::Exactly(requested_weight) = &load.0 {
                    requested_weight.clone()
                } else {
                    found_weight
                },
                count,
            )
        }))
    }

    pub(super) fn compute_count(&self, load: &Load, run: &Run) -> Result<BigUint> {
        Ok(self.compute_entry(load, run)?.map(|(_, count)| count).unwrap_or_default())
    }

    pub(crate) fn compute_size(&self, load: &Load, run: &Run) -> Result<Option<Weight>> {
        match &load.0 {
            WeightSelector::Exactly(requested_weight) => Ok(Some(requested_weight.clone())),
            WeightSelector::Any => Ok(None),
            WeightSelector::BelowMax(_) | WeightSelector::AboveMin(_) => {
                Ok(self.to_size_only().compute_entry(load, run)?.map(|(size, _)| size))
            }
        }
    }

    pub fn plan_entries(&self, objective: Objective, run: &Run) -> Result<Computation<'a, Entries>> {
        self.check_weights_resolved(&objective)?;
        let (request, rejected_objective) = (*self, objective.clone());
        run.plan_with_advice(
            move |planner| request.suggest_for_count(&rejected_objective, planner),
            |run| self.plan_entries_without_advice(objective, run),
        )
    }

    /// Like [`Self::plan_entries`], but adds no advice to errors.
    pub(super) fn plan_entries_without_advice(
        &self,
        objective: Objective,
        run: &Run,
    ) -> Result<Computation<'a, Entries>> {
        let task = self.build_task(objective)?;
        match self.checkpoint_directory {
            Some(directory) => self.to_multi_pass(task).open_checkpoint(directory, run)?.plan_answer(run),
            None if self.can_skip_counting(&task.objective) => {
                max_independent_set::plan_entries(self.problem, &task, self.should_verify, run)
            }
            None if self.should_verify => plan_verified_count(self.problem, task, run),
            None => planner::plan_entries(self.problem, &task, run),
        }
    }

    /// Returns the plan of a count. Even without a checkpoint directory, it reports how the count would split with one.
    pub fn describe_plan(&self, objective: Objective, run: &Run) -> Result<Plan> {
        // The plans of the count and of its parts share the cached tables and one planning budget, so that the tables
        // stay within their fraction of that budget.
        let run = &run.with_planning_cache().with_planning_time_limit(f64::INFINITY);
        let mut plan = self.plan_entries(objective.clone(), run)?.into_plan(run)?;
        if self.checkpoint_directory.is_none() && plan.parts.is_none() && !self.can_skip_counting(&objective) {
            plan.parts = self.to_multi_pass(self.build_task(objective)?).estimate_useful_parts(run).ok();
            run.check_cancelled()?;
        }
        Ok(plan)
    }

    /// Builds the question on a `strip` of any length instead of the board. Each fixed square must be given relative to
    /// the nearer end of the strip.
    pub fn build_strip_problem(&self, load: &Load, strip: Strip, is_verification: bool) -> Result<StripProblem> {
        let piece_count = strip::get_piece_count(self.problem, &self.resolve_selector(load).to_objective())?;
        strip::build_strip_problem(self.problem, strip, piece_count, is_verification)
    }

    pub(super) fn compute_map(&self, load: &Load, run: &Run) -> Result<Map<BigUint>> {
        let mut map = self.plan_occupancy(load, None, run)?.execute(run)?.map;
        if let Some(modulus) = self.modulus {
            map.reduce_modulo(modulus);
        }
        Ok(map)
    }

    pub fn plan_occupancy(
        &self,
        load: &Load,
        fugacity: Option<&Fraction>,
        run: &Run,
    ) -> Result<Computation<'a, Occupancy>> {
        let (selector, grid, unit_exponent) =
            (self.resolve_selector(load), self.problem.board.as_grid(), self.problem.compute_unit_exponent());
        let (request, owned_fugacity) = (*self, fugacity.cloned());
        let plan_for_selector = move |selector: &LevelSelector, run: &Run| {
            let placement_set = request.select_placements(selector, owned_fugacity.as_ref())?;
            if !grid.is_plane() {
                run.check_memory(2.0 * Map::<BigUint>::estimate_bytes(&grid), "the map")?;
            }
            let is_verification_values = [false, true].into_iter().take(1 + usize::from(request.should_verify));
            Ok(Computation::from_sequence(
                is_verification_values
                    .map(|is_verification| placement_set.plan_occupancy(is_verification, run))
                    .collect::<Result<_>>()?,
            ))
        };
        let computation = self.plan_enumeration(&selector, fugacity.is_some(), plan_for_selector, run)?;
        let requested_weight =
            if let WeightSelector::Exactly(requested_weight) = &load.0 { Some(requested_weight.clone()) } else { None };
        Ok(computation.map(move |mut results| {
            if results.first() != results.last() {
                return Err(Error::check_failed("two independent maps differ"));
            }
            let (ModelOccupancy { counts, level, placement_count }, scale) = results.swap_remove(0);
            let mut counts = counts.into_iter();
            let map = Map::from_fn(&grid, |_| counts.next().unwrap_or_default());
            let k = requested_weight.or(level
                .filter(|_| selector != LevelSelector::Any)
                .map(|level| level_to_weight(&level, unit_exponent)));
            Ok(Occupancy { map, k, placement_count, scale })
        }))
    }

    pub fn plan_list(&self, load: &Load, run: &Run) -> Result<Computation<'a, Placements>> {
        self.plan_stream(load, None, |placement_set, run| placement_set.plan_list(run), run)
    }

    pub fn plan_samples(
        &self,
        load: &Load,
        fugacity: Option<&Fraction>,
        seed: u64,
        run: &Run,
    ) -> Result<Computation<'a, Placements>> {
        self.plan_stream(load, fugacity, move |placement_set, run| placement_set.plan_samples(seed, run), run)
    }

    /// Plans a list or samples, whose placements come from the source that `plan_source` plans.
    fn plan_stream(
        &self,
        load: &Load,
        fugacity: Option<&Fraction>,
        plan_source: impl Fn(PlacementSet, &Run) -> Result<Computation<'static, PlacementSource>> + Clone + Send + 'a,
        run: &Run,
    ) -> Result<Computation<'a, Placements>> {
        let (request, owned_fugacity, problem) = (*self, fugacity.cloned(), self.problem);
        let plan_for_selector = move |selector: &LevelSelector, run: &Run| {
            plan_source(request.select_placements(selector, owned_fugacity.as_ref())?, run)
        };
        let source_computation: Computation<'a, PlacementSource> =
            self.plan_enumeration(&self.resolve_selector(load), fugacity.is_some(), plan_for_selector, run)?;
        Ok(source_computation.and_then(Cost::default(), move |source, progress| {
            Ok(Placements::new(source, problem.iter_open_squares().collect(), progress.run))
        }))
    }

    /// Plans the map, list or samples by calling `plan_for_selector`, and adds advice if that exceeds the limits.
    fn plan_enumeration<T: Send + 'a>(
        &self,
        selector: &LevelSelector,
        has_fugacity: bool,
        plan_for_selector: impl Fn(&LevelSelector, &Run) -> Result<Computation<'a, T>> + Clone + Send + 'a,
        run: &Run,
    ) -> Result<Computation<'a, T>> {
        let (request, objective, replan) =
            (*self, self.build_task(selector.to_objective())?.objective, plan_for_selector.clone());
        self.check_weights_resolved(&objective)?;
        let build_advice = move |planner: &AlternativePlanner| match has_fugacity {
            true => Message::suggest_alternatives(Vec::new(), request.describe_smaller_problem(&objective)),
            false => request.suggest_for_enumeration(&objective, &replan, planner),
        };
        run.plan_with_advice(build_advice, |run| plan_for_selector(selector, run))
    }

    /// Returns pairs of a piece and a square that it dominates. `pieces` must be sorted.
    pub fn find_dominators(&self, pieces: &[Square], run: &Run) -> Result<Vec<[Square; 2]>> {
        dominators::find_nearest_dominators(self.problem, pieces, run)
    }

    /// Fails if `objective` depends on sizes and the board has weights that the user has neither enabled nor disabled.
    pub(super) fn check_weights_resolved(&self, objective: &Objective) -> Result<()> {
        if *objective == Objective::Total {
            Ok(())
        } else {
            self.problem.board.check_resolved(Ambiguity::VertexWeights)
        }
    }

    /// Rejects the options that apply only to counts.
    pub(super) fn check_enumeration_options(&self) -> Result<()> {
        if self.checkpoint_directory.is_some() {
            let cause = "a work folder stores counts only, so ";
            return Err(Error::invalid(message![cause, option("work"), " cannot be used with a map, list or sample"]));
        }
        if self.problem.is_up_to_symmetry {
            return Err(Error::invalid(message![
                option("inequivalent"),
                " applies to counts only, not to a map, list or sample"
            ]));
        }
        Ok(())
    }

    fn select_placements<'b>(
        &'b self,
        selector: &'b LevelSelector,
        fugacity: Option<&'b Fraction>,
    ) -> Result<PlacementSet<'b>> {
        self.check_enumeration_options()?;
        if fugacity.is_some_and(|fugacity| !fugacity.numerator().is_positive()) {
            return Err(Error::invalid(message!["shares and samples need a positive ", option("fugacity")]));
        }
        Ok(PlacementSet { problem: self.problem, selector, fugacity })
    }

    pub(super) fn build_task(&self, objective: Objective) -> Result<Task> {
        Ok(Task { modulus: self.modulus.map(Modulus::new).transpose()?, ..Task::new_exact(objective) })
    }

    pub(super) fn to_multi_pass(self, task: Task) -> MultiPassCount<'a> {
        MultiPassCount::new(self.problem, task, self.should_verify)
    }
}

fn level_to_weight(level: &WideInt, unit_exponent: i32) -> Weight {
    Weight(Decimal::new(level.to_big_int(), unit_exponent))
}

/// Plans a count and its verification. The verification is replanned just before it runs, so that the tables of the two
/// counts are never in memory together.
fn plan_verified_count<'a>(problem: Problem<'a>, task: Task, run: &Run) -> Result<Computation<'a, Entries>> {
    let verification_plan = planner::plan_entries(problem, &task.to_verification(), run)?.into_plan(run)?;
    release_freed_memory();
    let computation =
        planner::plan_entries(problem, &task, run)?.and_then(verification_plan.cost, move |entries, progress| {
            release_freed_memory();
            let verification_entries =
                planner::plan_entries(problem, &task.to_verification(), progress.run)?.execute_admitted(progress)?;
            verify_entries(&entries, task.modulus, &verification_entries).map(|()| entries)
        });
    Ok(computation.map_method_name(|name| format!("{name}; checked by {}", verification_plan.method())))
}
