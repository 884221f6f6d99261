//! Cutset conditioning: fixes the pieces on a few vertices, the *cut*, and sweeps the residual model once for each such
//! *pattern*. A plan's method name calls these subproblems "slices".
//!
//! A vertex that would stay on the frontier throughout doubles the state count. In the cut it doubles the number of
//! sweeps instead, so the time stays about the same and the memory halves. On a torus the cut is a `seam`, which leaves
//! the square root of the state count, and `patterns` that are equivalent under rotation or reflection are swept once.
//! On any other graph, `cut_selection` adds vertices until a sweep fits in memory.

mod cut_selection;
mod patterns;
mod residual;
mod seam;
#[cfg(test)]
mod tests;
mod transform;

use std::sync::Arc;

use boardcount_checkpoint::{Cut, Shard};
use boardcount_math::iter_word_bits;
use boardcount_runtime::machine::costs::cutset_conditioning as costs;
use boardcount_runtime::{Computation, Cost, ErrorKind, ProgressTracker, Result, Run};
use boardcount_sweep::SweepPurpose;

use super::frontier_sweep::ModelSweep;
use crate::histogram::Histogram;
use crate::model::{FixedVertices, Model, Reduction};
use crate::objective::{Objective, Task};
use crate::rules::SweepLayout;
pub(crate) use cut_selection::select_cut;
use patterns::{Orbit, Patterns};
use residual::ResidualModel;

type CountComputation = Computation<'static, Histogram>;

/// Sweeps shorter than this run in parallel, each on one thread.
const SHORT_SWEEP_SECONDS: f64 = 0.5;

/// This many subproblems are counted before their counts are summed.
const SUBPROBLEMS_PER_BATCH: usize = 256;

pub(crate) struct CutsetConditioning {
    model: Arc<Model>,
    task: Task,
    pub(crate) cut: Cut,
    patterns: Patterns,
    residual: ResidualModel,
    /// The layout for the residual model. Each subproblem uses it, restricted to the vertices that its pattern leaves.
    layout: SweepLayout,
}

/// Plans a sweep of `model` along `layout`, with cutset conditioning if it would not otherwise fit in memory. `model`
/// must not rule out the objective of `task`.
pub(crate) fn plan_sweep_within_memory(
    model: Arc<Model>,
    layout: SweepLayout,
    task: &Task,
    run: &Run,
) -> Result<CountComputation> {
    let mut cut = select_cut(&model, &layout, task, run);
    if cut.is_empty() {
        let sweep =
            ModelSweep::with_layout(Arc::clone(&model), layout.clone(), task, run).plan_count(f64::INFINITY, run);
        match sweep.and_then(|sweep| run.check_memory(sweep.cost().bytes, "this question").map(|()| sweep)) {
            // The state count estimate was too low.
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                cut.push(cut_selection::select_additional_vertex(&model, &layout, task, run).ok_or(error)?);
            }
            result => return result,
        }
    }
    CutsetConditioning::with_layout(model, &layout, task, cut).plan_count(None, run)
}

impl CutsetConditioning {
    /// `cut` must leave at least one vertex, and no covering constraint may be empty.
    pub(crate) fn new(model: &Arc<Model>, task: &Task, cut: Cut, run: &Run) -> Self {
        let residual = ResidualModel::new(model, &cut.vertices);
        let layout = residual.model.choose_sweep_layout(run);
        Self::from_parts(Arc::clone(model), task, cut, residual, layout)
    }

    /// Like [`Self::new`], for a `cut` that was selected to narrow the frontier of `layout`. That layout is for the
    /// entire model.
    pub(crate) fn with_layout(model: Arc<Model>, layout: &SweepLayout, task: &Task, cut: Vec<u32>) -> Self {
        let residual = ResidualModel::new(&model, &cut);
        let layout = layout
            .restrict_to(&residual.original_vertices)
            .recompute_profile(&residual.model.conflicts, &residual.model.covering_constraints);
        Self::from_parts(model, task, Cut { vertices: cut, width: 1 }, residual, layout)
    }

    fn from_parts(model: Arc<Model>, task: &Task, cut: Cut, residual: ResidualModel, layout: SweepLayout) -> Self {
        Self { patterns: Patterns::new(&model, &cut), model, task: task.clone(), cut, residual, layout }
    }

    /// Returns the cheapest conditioning on a seam (the rows at which the board's edges are joined), if the board wraps
    /// round.
    pub(crate) fn from_seam(model: &Arc<Model>, task: &Task, run: &Run) -> Option<Self> {
        let candidates = seam::list_cuts(model).into_iter().map(|cut| Self::new(model, task, cut, run));
        let costed_candidates = candidates.map(|conditioning| (conditioning.estimate_cost(run), conditioning));
        run.select_cheapest(costed_candidates, |&(cost, _)| cost).map(|(_, conditioning)| conditioning)
    }

    /// The estimated number of sweeps.
    pub(crate) fn estimated_orbit_count(&self) -> f64 {
        self.patterns.estimated_orbit_count
    }

    /// The order of the symmetry group that acts on the patterns.
    pub(crate) fn symmetry_count(&self) -> usize {
        self.patterns.symmetries.len()
    }

    pub(crate) fn estimate_cost(&self, run: &Run) -> Cost {
        self.compute_total_cost(
            self.build_residual_sweep(run).estimate_cost(SweepPurpose::Count, run),
            self.estimated_orbit_count(),
            run,
        )
    }

    /// Builds the sweep of the residual model. Its cost is approximately an upper bound on that of any subproblem.
    fn build_residual_sweep(&self, run: &Run) -> ModelSweep {
        let Self { residual: ResidualModel { model, .. }, task, .. } = self;
        // The requested total weight may be unreachable with no piece on the cut, so the maximum is requested instead.
        let task =
            if model.may_be_feasible(&task.objective) { task.clone() } else { task.with_objective(Objective::Top(1)) };
        ModelSweep::with_layout(Arc::clone(model), self.layout.clone(), &task, run)
    }

    /// The cost of `sweep_count` sweeps, none of which costs more than `max_cost`.
    fn compute_total_cost(&self, max_cost: Cost, sweep_count: f64, run: &Run) -> Cost {
        let setup_seconds = run
            .estimate_parallel_seconds(costs::SECONDS_PER_VERTEX * self.model.len() as f64 * sweep_count, sweep_count);
        let concurrency = if should_run_in_parallel(max_cost, sweep_count, run) { run.threads() as f64 } else { 1.0 };
        let Cost { seconds, bytes } = self.patterns.estimate_cost();
        Cost {
            seconds: seconds + setup_seconds + sweep_count * max_cost.seconds,
            bytes: bytes + concurrency * max_cost.bytes,
        }
    }

    /// Plans the count of all subproblems, or of those in `shard`.
    pub(crate) fn plan_count(mut self, shard: Option<Shard>, run: &Run) -> Result<CountComputation> {
        let sweep_count = (self.estimated_orbit_count() / shard.map_or(1.0, |shard| shard.count as f64)).ceil();
        if !self.layout.order.is_annealed()
            && let Some(annealed_layout) =
                self.build_residual_sweep(run).find_annealed_layout(sweep_count, f64::INFINITY, run)?
        {
            self.layout = annealed_layout;
        }
        let sweep = self.build_residual_sweep(run);
        run.admit_cost(Cost {
            bytes: 0.0,
            ..self.compute_total_cost(sweep.estimate_cost(SweepPurpose::Count, run), sweep_count, run)
        })?;
        let largest_sweep_plan =
            run.plan_computation(|run| plan_sweep_within_memory(sweep.model, sweep.layout, &sweep.task, run))?.plan;
        let name = match largest_sweep_plan.method().split_once("the largest by ") {
            Some((_, innermost_name)) => {
                format!("about {sweep_count} slices that are sliced again, the largest by {innermost_name}")
            }
            None => format!("about {sweep_count} slices, the largest by {}", largest_sweep_plan.method()),
        };
        let is_parallel = should_run_in_parallel(largest_sweep_plan.cost, sweep_count, run);
        Ok(Computation::new(
            name,
            self.compute_total_cost(largest_sweep_plan.cost, sweep_count, run),
            move |progress| self.count_subproblems(shard, is_parallel, progress),
        ))
    }

    fn count_subproblems(
        &self,
        shard: Option<Shard>,
        is_parallel: bool,
        progress: ProgressTracker,
    ) -> Result<Histogram> {
        let orbits = self.patterns.list_orbits(shard, progress.run)?;
        let subproblem_run = if is_parallel { progress.run.to_single_thread() } else { progress.run.clone() };
        let subproblem_progress = progress.with_fraction(1.0, orbits.len() as f64).with_run(&subproblem_run);
        let mut total_histogram = Histogram::default();
        for batch in orbits.chunks(SUBPROBLEMS_PER_BATCH) {
            let orbit_entries =
                progress.run.map_parallel_if(is_parallel, batch.into(), |Orbit { pattern, size: orbit_size }| {
                    let entries = self.count_subproblem(pattern, subproblem_progress)?.into_entries();
                    Ok(entries.into_iter().map(move |(level, count)| (level, count * orbit_size)))
                })?;
            total_histogram =
                Histogram::new(orbit_entries.into_iter().flatten().chain(total_histogram.into_entries()), &self.task);
        }
        Ok(total_histogram)
    }

    /// Counts the placements that have `pattern` on the cut.
    fn count_subproblem(&self, pattern: u64, progress: ProgressTracker) -> Result<Histogram> {
        let occupied: Vec<u32> = iter_word_bits(pattern).map(|bit| self.cut.vertices[bit as usize]).collect();
        let empty = self.cut.vertices.iter().copied().filter(|vertex| !occupied.contains(vertex)).collect();
        let Reduction { model, members, fixed_weight, .. } = self.model.reduce(&FixedVertices { occupied, empty }, &[]);
        let task = self.task.with_objective(self.task.objective.subtract_weight(&fixed_weight));
        let histogram = if !model.may_be_feasible(&task.objective) {
            Histogram::default()
        } else if model.len() == 0 {
            Histogram::from_total(1u8.into(), &task)
        } else {
            let to_residual_index = |vertex: &u32| {
                self.residual.original_vertices.partition_point(|residual_vertex| residual_vertex < vertex) as u32
            };
            let layout = self.layout.restrict_to(&members.items().iter().map(to_residual_index).collect::<Vec<_>>());
            plan_sweep_within_memory(Arc::new(model), layout, &task, progress.run)?.execute_admitted(progress)?
        };
        Ok(histogram.shift_levels(&fixed_weight, &self.task))
    }
}

fn should_run_in_parallel(max_cost: Cost, sweep_count: f64, run: &Run) -> bool {
    /// Each thread gets an equal fraction of the memory, and a subproblem may be somewhat larger than planned.
    const MEMORY_MARGIN: f64 = 2.0;
    let thread_count = run.threads() as f64;
    let fits_in_memory = thread_count > 1.0 && run.to_single_thread().fits_in_memory(MEMORY_MARGIN * max_cost.bytes);
    fits_in_memory && max_cost.seconds < SHORT_SWEEP_SECONDS && sweep_count >= 2.0 * thread_count
}
