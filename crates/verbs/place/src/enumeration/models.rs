//! Chooses the solver for the maps, lists and samples of a model, and maps its results back to open squares.

use std::sync::Arc;

use boardcount_math::{Fraction, JaggedArray, Random, WideInt};
use boardcount_runtime::{Computation, Cost, Result, Run};
use boardcount_sweep::SweepPurpose;
use num_bigint::BigUint;

use super::independent::SLOW_SWEEP_SECONDS;
use super::ranks::{create_random_source, create_sequential_source};
use crate::model::{Model, Reduction};
use crate::objective::LevelSelector;
use crate::orbits::find_required_orbits;
use crate::planner::models::prefer_search;
use crate::problem::Problem;
use crate::selection::Selection;
use crate::size_counts::{ModelOccupancy, PlacementSource};
use crate::solvers::backtracking::BacktrackingSearch;
use crate::solvers::frontier_sweep::ModelSweep;

/// Plans maps, lists and samples of the selected placements of a reduced model.
pub(super) struct ModelEnumerator {
    model: Arc<Model>,
    selection: Selection,
    square_mapping: SquareMapping,
}

/// The mapping from the model's vertices to open squares.
struct SquareMapping {
    square_count: usize,
    /// The open squares that each vertex of the model represents.
    squares_by_vertex: JaggedArray,
    /// The open squares that hold a piece in every placement.
    fixed_pieces: Vec<u32>,
}

/// A sweep, and a search if that is cheaper. `sweep` is `None` only if the model has no vertex.
struct CandidateSolvers {
    sweep: Option<ModelSweep>,
    search: Option<BacktrackingSearch>,
}

impl CandidateSolvers {
    /// Runs the search first, and falls back to the sweep once the search exceeds the sweep's estimated time.
    fn into_computation<T: Send + 'static>(
        self,
        selection: Selection,
        purpose: SweepPurpose,
        plan_search: impl FnOnce(BacktrackingSearch) -> Computation<'static, T>,
        plan_sweep: impl FnOnce(ModelSweep, Selection, &Run) -> Result<Computation<'static, T>> + Send + 'static,
        run: &Run,
    ) -> Result<Computation<'static, T>> {
        let plan_sweep = move |sweep: ModelSweep, run: &Run| {
            plan_sweep(sweep.improve_order(&selection, purpose, run)?, selection, run)
        };
        let nominal_run = run.to_nominal();
        match (self.search, self.sweep) {
            (Some(search), Some(sweep))
                if nominal_run.admit_cost(sweep.estimate_cost(purpose, &nominal_run)).is_ok() =>
            {
                let search = search.with_timeout(sweep.estimate_cost(purpose, &nominal_run).seconds);
                Ok(plan_search(search).or_else(|run| plan_sweep(sweep, run)))
            }
            (Some(search), _) => Ok(plan_search(search)),
            (None, Some(sweep)) => plan_sweep(sweep, run),
            (None, None) => unreachable!("a model with no vertex can be searched"),
        }
    }
}

impl ModelEnumerator {
    /// `fugacity` must be positive, and requires [`LevelSelector::Any`].
    pub(super) fn new(
        problem: Problem,
        selector: &LevelSelector,
        fugacity: Option<&Fraction>,
        is_verification: bool,
        run: &Run,
    ) -> Result<Self> {
        let full_model = problem.build_full_model(run)?;
        let representatives = find_required_orbits(problem, &full_model)?;
        let reduction = full_model.model.reduce(&full_model.fixed_vertices, &representatives);
        let fugacity = fugacity.map(|ratio| [ratio.numerator().magnitude().clone(), ratio.denominator().clone()]);
        let selection = Selection {
            selector: selector.clone(),
            is_weighted: problem.is_weighted,
            fixed_weight: reduction.fixed_weight.clone(),
            fugacity,
            is_verification,
        };
        let objective = selection.to_task().objective;
        let Reduction { model, members, occupied, .. } =
            if reduction.model.may_be_feasible(&objective) { reduction } else { Reduction::new_infeasible() };
        let model =
            Arc::new(if selection.fugacity.is_none() { model.simplify_for_objective(&objective) } else { model });
        Ok(Self {
            model,
            selection,
            square_mapping: SquareMapping {
                square_count: full_model.squares.len(),
                squares_by_vertex: members,
                fixed_pieces: occupied,
            },
        })
    }

    /// Returns the factor that converts a count of [`Self::plan_occupancy`] to a sum under the fugacity, or 1 without
    /// one.
    pub(super) fn compute_scale(&self) -> Fraction {
        let Some([numerator, denominator]) = &self.selection.fugacity else { return 1.into() };
        let (fixed_piece_count, free_square_count) =
            (self.square_mapping.fixed_pieces.len() as u32, self.square_mapping.squares_by_vertex.items().len() as u32);
        Fraction::new(numerator.pow(fixed_piece_count).into(), denominator.pow(fixed_piece_count + free_square_count))
    }

    fn choose_solvers(&self, purpose: SweepPurpose, run: &Run) -> Result<CandidateSolvers> {
        let task = self.selection.to_task();
        if self.model.len() == 0 {
            return Ok(CandidateSolvers {
                sweep: None,
                search: BacktrackingSearch::new(&self.model, &task, false, &run.to_nominal()),
            });
        }
        let sweep = ModelSweep::for_selection(Arc::clone(&self.model), &self.selection, run);
        Ok(CandidateSolvers { search: prefer_search(&sweep, &self.model, &task, purpose, run)?, sweep: Some(sweep) })
    }

    /// Plans a count for each open square. The level includes the fixed pieces.
    pub(super) fn plan_occupancy(self, run: &Run) -> Result<Computation<'static, ModelOccupancy>> {
        let (solvers, selection) = (self.choose_solvers(SweepPurpose::CountMarked, run)?, self.selection.clone());
        let plan_search = |search: BacktrackingSearch| search.plan_occupancy(self.selection.clone(), run);
        let computation = solvers.into_computation(
            selection,
            SweepPurpose::CountMarked,
            plan_search,
            ModelSweep::plan_occupancy,
            run,
        )?;
        Ok(computation
            .map(move |occupancy| Ok(self.square_mapping.expand_occupancy(occupancy, &self.selection.fixed_weight))))
    }

    pub(super) fn plan_list(self, run: &Run) -> Result<Computation<'static, PlacementSource>> {
        let (solvers, selection) = (self.choose_solvers(SweepPurpose::Unrank, run)?, self.selection.clone());
        let cost =
            solvers.sweep.as_ref().map_or(Cost::default(), |sweep| sweep.estimate_cost(SweepPurpose::Unrank, run));
        let is_sweep_cheap = cost.seconds < SLOW_SWEEP_SECONDS && run.fits_in_memory(100.0 * cost.bytes);
        let probe_search = selection
            .get_explicit_level()
            .and_then(|_| BacktrackingSearch::new(&self.model, &selection.to_task(), false, run));
        let probed_source = probe_search
            .as_ref()
            .map(|search| search.try_list_without_count(&selection, is_sweep_cheap, run))
            .transpose()?
            .flatten();
        let computation = match probed_source.zip(probe_search) {
            Some((source, search)) => {
                let cost = Cost { seconds: 0.0, ..search.estimate_cost(run) };
                Computation::new("depth-first search, which is not timed", cost, |_| Ok(source))
            }
            None => {
                let plan_sweep = |sweep: ModelSweep, selection, run: &Run| {
                    Ok(sweep.plan_ranking(selection, run)?.map(|ranking| Ok(create_sequential_source(ranking))))
                };
                solvers.into_computation(
                    selection,
                    SweepPurpose::Unrank,
                    |search| search.plan_listing(self.selection, run),
                    plan_sweep,
                    run,
                )?
            }
        };
        Ok(computation.map(|source| Ok(self.square_mapping.expand_source(source))))
    }

    pub(super) fn plan_samples(self, seed: u64, run: &Run) -> Result<Computation<'static, PlacementSource>> {
        let (solvers, selection) = (self.choose_solvers(SweepPurpose::Unrank, run)?, self.selection.clone());
        let plan_search = |search: BacktrackingSearch| search.plan_ranking(self.selection, run);
        let computation =
            solvers.into_computation(selection, SweepPurpose::Unrank, plan_search, ModelSweep::plan_ranking, run)?;
        Ok(computation.map(move |ranking| {
            Ok(self.square_mapping.expand_source(create_random_source(ranking, Random::new(seed))?))
        }))
    }
}

impl SquareMapping {
    fn expand_occupancy(
        &self,
        ModelOccupancy { counts, level, placement_count }: ModelOccupancy,
        fixed_weight: &WideInt,
    ) -> ModelOccupancy {
        let mut square_counts = vec![BigUint::ZERO; self.square_count];
        for (members, count) in
            self.squares_by_vertex.iter().zip(&counts).chain([(&self.fixed_pieces[..], &placement_count)])
        {
            members.iter().for_each(|&square| square_counts[square as usize] = count.clone());
        }
        ModelOccupancy { counts: square_counts, level: level.map(|level| &level + fixed_weight), placement_count }
    }

    fn expand_source(self, mut source: PlacementSource) -> PlacementSource {
        if self.squares_by_vertex.len() == self.square_count {
            return source;
        }
        Box::new(move |batch_size, progress| {
            let to_squares = |vertices: Vec<u32>| {
                let free_squares = vertices.into_iter().flat_map(|vertex| &self.squares_by_vertex[vertex as usize]);
                free_squares.chain(&self.fixed_pieces).copied().collect()
            };
            Ok(source(batch_size, progress)?.map(|batch| batch.into_iter().map(to_squares).collect()))
        })
    }
}
