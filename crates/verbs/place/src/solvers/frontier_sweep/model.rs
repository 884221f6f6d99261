//! Sweeps a model: with dense counts in SIMD lanes if its weights map to small powers of x, and otherwise with sparse
//! polynomials.
//!
//! The choice is machine-independent, since it determines which samples a seed gives.

use std::sync::Arc;

use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use boardcount_sweep::SweepPurpose;
use num_bigint::BigUint;

use super::recording::Recording;
use super::scale::{LevelScale, ScaledObjective};
use super::setup::Sweep;
use super::weighted::WeightedSweep;
use crate::count_request::{CountRequest, SizeRequest};
use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::{Objective, Task};
use crate::rules::{Refinements, SweepLayout};
use crate::selection::Selection;
use crate::size_counts::{ModelOccupancy, Ranking, SizeCounts, VertexOccupancy};

/// If a piece has a higher power than this, the few highest levels (total weights) are seldom at consecutive powers.
const MAX_DENSE_POWER: u32 = 16;

/// If the highest powers have gaps, the count is repeated with this many times as many powers, up to
/// `MAX_TRACKED_POWERS`.
const POWER_COUNT_GROWTH_FACTOR: usize = 3;
const MAX_TRACKED_POWERS: usize = 48;

pub(crate) struct ModelSweep {
    pub(crate) model: Arc<Model>,
    pub(crate) layout: SweepLayout,
    pub(crate) task: Task,
    engine: Engine,
}

enum Engine {
    VectorLanes(Sweep, LevelScale),
    SparsePolynomial(WeightedSweep),
}

impl ModelSweep {
    /// Creates the sweep for a count. `model` must have a vertex, and must not rule out the objective of `task`.
    pub(crate) fn new(model: Arc<Model>, task: &Task, run: &Run) -> Self {
        Self::select_engine(model.choose_sweep_layout(run), model, task, SweepPurpose::Count, run)
    }

    /// Like [`Self::new`], with a given `layout`.
    pub(crate) fn with_layout(model: Arc<Model>, layout: SweepLayout, task: &Task, run: &Run) -> Self {
        let mut sweep = Self::select_engine(layout, model, task, SweepPurpose::Count, run);
        if let Engine::VectorLanes(sweep, _) = &mut sweep.engine {
            sweep.drop_unit_powers();
        }
        sweep
    }

    /// Converts a `sweep` of independent sets to the sweep of a model. Returns `None` if the requested size is
    /// unreachable.
    pub(crate) fn from_plain_sweep(sweep: &Sweep, run: &Run) -> Option<Self> {
        let (model, task) = (Model::from_conflicts(sweep.graph.clone()), Task::from_count_request(sweep.request));
        let mut layout = sweep.layout.clone();
        if task.is_verification {
            // Each sweep for a verification count reverses its order, so this cancels the first reversal.
            layout.order = layout.order.to_reversed();
        }
        model.may_be_feasible(&task.objective).then(|| Self::with_layout(Arc::new(model), layout, &task, run))
    }

    /// Creates the sweep for a map, a list or samples. `model` must have a vertex, and must not rule out `selection`.
    pub(crate) fn for_selection(model: Arc<Model>, selection: &Selection, run: &Run) -> Self {
        let layout = model.choose_sweep_layout(run);
        Self::for_selection_with_layout(model, layout, selection, run)
    }

    /// Like [`Self::for_selection`], with a given `layout`.
    pub(crate) fn for_selection_with_layout(
        model: Arc<Model>,
        layout: SweepLayout,
        selection: &Selection,
        run: &Run,
    ) -> Self {
        let sweep = Self::select_engine(layout, model, &selection.to_task(), SweepPurpose::Unrank, run);
        // A `Recording` selects the n-th highest power, which is the n-th histogram entry only if the levels have no
        // gaps.
        let selects_by_entry = matches!(sweep.task.objective, Objective::Top(2..) | Objective::Bottom(2..));
        match &sweep.engine {
            Engine::VectorLanes(_, scale)
                if selection.fugacity.is_none()
                    && (!selects_by_entry || !selection.is_weighted && scale.has_unit_step()) =>
            {
                sweep
            }
            _ => sweep.with_sparse_polynomials(selection.fugacity.as_ref()),
        }
    }

    fn select_engine(layout: SweepLayout, model: Arc<Model>, task: &Task, purpose: SweepPurpose, run: &Run) -> Self {
        let (weighted_sweep, nominal_run) = (WeightedSweep::new(&model, layout.clone(), task, None), run.to_nominal());
        let has_dense_powers = |scaled_objective: &ScaledObjective| {
            !matches!(scaled_objective.size_request, SizeRequest::Largest(2..))
                || scaled_objective.powers.iter().all(|power| power.unsigned_abs() <= MAX_DENSE_POWER)
        };
        let lane_sweep = ScaledObjective::new(&model, &task.objective)
            .filter(has_dense_powers)
            .map(|scaled_objective| build_lane_sweep(&model, &layout, task, scaled_objective));
        let is_cheaper = |(sweep, _): &(Sweep, LevelScale)| {
            matches!(task.objective, Objective::EvaluateAt(_))
                || sweep.estimate_base_cost(&nominal_run).seconds
                    <= weighted_sweep.estimate_cost(purpose, &nominal_run).seconds
        };
        let engine = match lane_sweep.filter(is_cheaper) {
            Some((sweep, scale)) => Engine::VectorLanes(sweep, scale),
            None => Engine::SparsePolynomial(weighted_sweep),
        };
        Self { model, layout, task: task.clone(), engine }
    }

    pub(crate) fn with_sparse_polynomials(self, fugacity: Option<&[BigUint; 2]>) -> Self {
        Self {
            engine: Engine::SparsePolynomial(WeightedSweep::new(
                &self.model,
                self.layout.clone(),
                &self.task,
                fugacity,
            )),
            ..self
        }
    }

    /// Whether residues take less memory than exact counts do.
    pub(crate) fn can_save_memory_with_residues(&self) -> bool {
        matches!(&self.engine, Engine::VectorLanes(sweep, _) if !sweep.can_prune())
    }

    pub(crate) fn estimate_cost(&self, purpose: SweepPurpose, run: &Run) -> Cost {
        match &self.engine {
            Engine::SparsePolynomial(weighted_sweep) => weighted_sweep.estimate_cost(purpose, run),
            Engine::VectorLanes(sweep, _) => sweep.estimate_cost(purpose, run),
        }
    }

    /// Compiles the sweep. Fails if compilation alone would take `best_seconds`, the estimated time of the fastest
    /// other solver.
    pub(crate) fn plan_count(self, best_seconds: f64, run: &Run) -> Result<Computation<'static, Histogram>> {
        let Self { model, layout, task, engine } = self;
        let (sweep, scale) = match engine {
            Engine::SparsePolynomial(weighted_sweep) => return weighted_sweep.plan_count(best_seconds, run),
            Engine::VectorLanes(sweep, scale) => (sweep, scale),
        };
        let size_request = sweep.request.sizes;
        Ok(sweep.plan_count(best_seconds, run)?.and_then(
            Cost::default(),
            move |SizeCounts { min_size: min_power, counts }, progress| {
                let has_all_powers = min_power == 0;
                let histogram = Histogram::new((min_power..).map(|power| scale.to_level(power)).zip(counts), &task);
                match (&task.objective, size_request) {
                    (
                        Objective::Top(entry_count) | Objective::Bottom(entry_count),
                        SizeRequest::Largest(power_count),
                    ) if histogram.len() < *entry_count && !has_all_powers => Self::recount_with_more_powers(
                        model,
                        layout,
                        task,
                        POWER_COUNT_GROWTH_FACTOR * power_count,
                        progress,
                    ),
                    _ => Ok(histogram),
                }
            },
        ))
    }

    /// Counts again, tracking the `power_count` highest powers.
    fn recount_with_more_powers(
        model: Arc<Model>,
        layout: SweepLayout,
        task: Task,
        power_count: usize,
        progress: ProgressTracker,
    ) -> Result<Histogram> {
        let engine = match ScaledObjective::new(&model, &task.objective).filter(|_| power_count <= MAX_TRACKED_POWERS) {
            Some(scaled_objective) => {
                let (sweep, scale) = build_lane_sweep(
                    &model,
                    &layout,
                    &task,
                    ScaledObjective { size_request: SizeRequest::Largest(power_count), ..scaled_objective },
                );
                Engine::VectorLanes(sweep, scale)
            }
            None => Engine::SparsePolynomial(WeightedSweep::new(&model, layout.clone(), &task, None)),
        };
        let computation = Self { model, layout, task, engine }.plan_count(f64::INFINITY, progress.run)?;
        progress.run.admit_cost(computation.cost())?;
        computation.execute_admitted(progress)
    }

    pub(crate) fn plan_occupancy(
        self,
        selection: Selection,
        run: &Run,
    ) -> Result<Computation<'static, ModelOccupancy>> {
        match self.engine {
            Engine::SparsePolynomial(weighted_sweep) => weighted_sweep.plan_occupancy(selection, run),
            Engine::VectorLanes(sweep, scale) => {
                Ok(sweep.plan_occupancy(run)?.map(move |VertexOccupancy { counts, size, placement_count }| {
                    let level = selection
                        .get_explicit_level()
                        .or_else(|| (placement_count.bits() > 0).then(|| scale.to_level(size)));
                    Ok(ModelOccupancy { counts, level, placement_count })
                }))
            }
        }
    }

    pub(crate) fn plan_ranking(self, selection: Selection, run: &Run) -> Result<Computation<'static, Ranking>> {
        match self.engine {
            Engine::SparsePolynomial(weighted_sweep) => weighted_sweep.plan_ranking(selection, run),
            Engine::VectorLanes(sweep, _) => {
                Ok(sweep.plan_recording(run)?.map(|recording: Recording| Ok(recording.into_ranking())))
            }
        }
    }
}

fn build_lane_sweep(
    model: &Model,
    layout: &SweepLayout,
    task: &Task,
    scaled_objective: ScaledObjective,
) -> (Sweep, LevelScale) {
    let ScaledObjective { scale, powers, size_request } = scaled_objective;
    let request = CountRequest { sizes: size_request, modulus: task.modulus, is_verification: task.is_verification };
    let refinements = Refinements { covering_constraints: model.covering_constraints.clone(), powers };
    let mut sweep = Sweep::with_refinements(layout.clone(), model.conflicts.clone(), refinements, request);
    // If the objective has an evaluation point, the weights are positive, so the scale's origin is 0.
    sweep.evaluation_point = task.evaluate_monomial(&scale.to_level(1));
    (sweep, scale)
}
