//! Alternatives to a sweep with a wide frontier: a tree decomposition, cutset conditioning at a seam or to fit the
//! memory, or a better vertex order.

use std::sync::Arc;

use boardcount_graph::Graph;
use boardcount_math::JaggedArray;
use boardcount_runtime::units::SECONDS_PER_YEAR;
use boardcount_runtime::{Computation, Cost, ErrorKind, Result, Run};
use boardcount_sweep::SweepPurpose;

use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::Task;
use crate::rules::SweepLayout;
use crate::solvers::cutset_conditioning::{CutsetConditioning, plan_sweep_within_memory, select_cut};
use crate::solvers::frontier_sweep::ModelSweep;
use crate::solvers::variable_elimination::VariableElimination;

/// With more states, a whole sweep of a torus is slow to compile, and takes many times as long as its estimate.
const MAX_TORUS_STATES: f64 = 2.5e6;
const WHOLE_TORUS_SLOWDOWN: f64 = 10.0;

/// With fewer states, it beats cutset conditioning unless that has more symmetries than this.
const BREAK_EVEN_SYMMETRY_COUNT: f64 = 3.0;

/// A hub's degree exceeds both `HUB_DEGREE_THRESHOLD` and `HUB_DEGREE_RATIO` times the mean. It touches so much of a
/// frontier that the compiler enumerates nearly every state, and a sweep takes many times its estimate.
const HUB_DEGREE_THRESHOLD: usize = 24;
const HUB_DEGREE_RATIO: usize = 3;
const HUB_SLOWDOWN: f64 = 30.0;

/// With hubs, a tree decomposition this fast is preferred to a sweep or a search, whatever their estimates.
const FAST_TREE_SECONDS: f64 = 0.06;

/// A solver choice that is not yet compiled.
pub(crate) enum WidthReduction {
    TreeDecomposition(VariableElimination),
    Seam(Box<CutsetConditioning>),
    /// A sweep, with cutset conditioning if it does not fit in memory.
    Sweep(SweepLayout),
}

impl WidthReduction {
    /// Returns the best alternative, or `None` if the unchanged `sweep` or a search of `search_cost` is better.
    pub(crate) fn choose_best(sweep: &ModelSweep, search_cost: Option<Cost>, run: &Run) -> Result<Option<Self>> {
        let ModelSweep { model, layout, task, .. } = sweep;
        let structural_reduction = Self::choose_structural(sweep, search_cost, run);
        if matches!(structural_reduction, Some(Self::Seam(_)))
            || layout.has_coupled_flags(&model.conflicts, &model.covering_constraints)
        {
            return Ok(structural_reduction);
        }
        let min_seconds = if let Some(Self::TreeDecomposition(tree)) = &structural_reduction {
            tree.cost.seconds
        } else {
            get_admitted_seconds(search_cost, run)
        };
        let annealed_layout = sweep.find_annealed_layout(1.0, min_seconds, run)?;
        let is_estimate_unreliable =
            structural_reduction.is_some() && has_hubs(&model.conflicts, &model.covering_constraints);
        let min_seconds = if is_estimate_unreliable { min_seconds / HUB_SLOWDOWN } else { min_seconds };
        let best_layout = annealed_layout.as_ref().unwrap_or(layout);
        let sweep_cost = ModelSweep::with_layout(Arc::clone(model), best_layout.clone(), task, run)
            .estimate_cost(SweepPurpose::Count, run);
        let needs_cutset = sweep_cost.seconds < min_seconds.min(SECONDS_PER_YEAR)
            && !select_cut(model, best_layout, task, run).is_empty();
        let is_best =
            needs_cutset || (annealed_layout.is_some() && get_admitted_seconds(Some(sweep_cost), run) <= min_seconds);
        Ok(if is_best { Some(Self::Sweep(best_layout.clone())) } else { structural_reduction })
    }

    /// Like [`Self::choose_best`], but tries only a tree decomposition and a seam, which are fast to find.
    pub(crate) fn choose_structural(sweep: &ModelSweep, search_cost: Option<Cost>, run: &Run) -> Option<Self> {
        let ModelSweep { model, layout, task, .. } = sweep;
        let has_coupled_flags = layout.has_coupled_flags(&model.conflicts, &model.covering_constraints);
        let seam = if has_coupled_flags { None } else { CutsetConditioning::from_seam(model, task, run) };
        let slowdown = match &seam {
            None => layout.order.cost_factor(),
            Some(_) if layout.profile.max_state_count() > MAX_TORUS_STATES => WHOLE_TORUS_SLOWDOWN,
            Some(conditioning) => {
                WHOLE_TORUS_SLOWDOWN.min(conditioning.symmetry_count() as f64 / BREAK_EVEN_SYMMETRY_COUNT)
            }
        };
        let is_estimate_unreliable = has_hubs(&model.conflicts, &model.covering_constraints);
        let slowdown = if is_estimate_unreliable { HUB_SLOWDOWN } else { slowdown };
        let min_seconds = get_admitted_seconds(search_cost, run)
            .min(slowdown * get_admitted_seconds(Some(sweep.estimate_cost(SweepPurpose::Count, run)), run));
        let min_seconds = if is_estimate_unreliable { min_seconds.max(FAST_TREE_SECONDS) } else { min_seconds };
        let seam_seconds = get_admitted_seconds(seam.as_ref().map(|conditioning| conditioning.estimate_cost(run)), run);
        match VariableElimination::new(model, task, min_seconds.min(seam_seconds), run) {
            Some(tree) => Some(Self::TreeDecomposition(tree)),
            // If nothing is admitted, cutset conditioning exceeds the limits by the least.
            None => seam.filter(|_| seam_seconds <= min_seconds).map(|conditioning| Self::Seam(Box::new(conditioning))),
        }
    }

    fn into_computation(self, model: &Arc<Model>, task: &Task, run: &Run) -> Result<Computation<'static, Histogram>> {
        match self {
            Self::TreeDecomposition(tree) => Ok(tree.plan_count()),
            Self::Seam(conditioning) => conditioning.plan_count(None, run),
            Self::Sweep(layout) => plan_sweep_within_memory(Arc::clone(model), layout, task, run),
        }
    }
}

/// Plans the result of [`WidthReduction::choose_best`]. Returns `None` if that exceeds the limits and the search does
/// not.
pub(super) fn plan_width_reduction(
    sweep: &ModelSweep,
    search_cost: Option<Cost>,
    run: &Run,
) -> Result<Option<Computation<'static, Histogram>>> {
    let Some(width_reduction) = WidthReduction::choose_best(sweep, search_cost, run)? else { return Ok(None) };
    let computation = width_reduction.into_computation(&sweep.model, &sweep.task, run);
    match computation.and_then(|computation| run.admit_computation(computation)) {
        Err(error) if error.kind() == ErrorKind::TooLarge && get_admitted_seconds(search_cost, run).is_finite() => {
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// Plans a tree decomposition for a graph with hubs, where a sweep may be far slower than its estimate.
pub(super) fn plan_tree_for_hubs(
    model: &Arc<Model>,
    task: &Task,
    run: &Run,
) -> Option<Computation<'static, Histogram>> {
    let is_estimate_unreliable = has_hubs(&model.conflicts, &model.covering_constraints);
    let tree = is_estimate_unreliable.then(|| VariableElimination::new(model, task, FAST_TREE_SECONDS, run))?;
    tree.map(VariableElimination::plan_count)
}

/// Only a graph without coordinates has hubs. On a board or among points, neighbours are close, so a sweep visits them
/// together.
pub(super) fn has_hubs(conflicts: &Graph, covering_constraints: &JaggedArray) -> bool {
    let is_uneven = |lists: &JaggedArray| {
        let max_degree = HUB_DEGREE_THRESHOLD.max(HUB_DEGREE_RATIO * lists.items().len() / lists.len().max(1));
        lists.iter().any(|list| list.len() > max_degree)
    };
    conflicts.coordinates.is_empty() && (is_uneven(&conflicts.neighbours) || is_uneven(covering_constraints))
}

/// Returns the seconds of `cost`, or infinity if it is `None` or exceeds the limits.
fn get_admitted_seconds(cost: Option<Cost>, run: &Run) -> f64 {
    cost.filter(|&cost| run.admit_cost(cost).is_ok()).map_or(f64::INFINITY, |cost| cost.seconds)
}
