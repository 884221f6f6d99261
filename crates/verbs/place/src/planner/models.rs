//! Chooses the solver that counts the placements of a model by level.

use std::sync::Arc;

use boardcount_math::WideInt;
use boardcount_runtime::machine::costs::planning::{SECONDS_PER_COMPONENT, SECONDS_PER_MODEL_ITEM};
use boardcount_runtime::{Computation, ComputationQueue, Cost, ErrorKind, Result, Run};
use boardcount_sweep::SweepPurpose;

use super::independent::{self, FAST_SECONDS, choose_expansion_or_alternative, choose_sweep_or_search};
use super::width_reduction;
use crate::count_request::CountRequest;
use crate::histogram::Histogram;
use crate::model::{FixedVertices, Model, Reduction};
use crate::objective::{Objective, Task};
use crate::problem::ConflictSource;
use crate::size_counts::SizeCounts;
use crate::solvers::backtracking::BacktrackingSearch;
use crate::solvers::frontier_sweep::ModelSweep;
use crate::solvers::local_expansion::LocalExpansion;
use crate::solvers::variable_elimination::VariableElimination;

/// With more levels per square than this, the weights are too fine-grained to list every level.
const MAX_LEVELS_PER_SQUARE: f64 = 100.0;

/// Planning the cases of a few hubs can take this long, so a faster tree decomposition, which needs no cases, is
/// preferred.
const HUB_BRANCHING_SECONDS: f64 = 1.0;

type HistogramComputation = Computation<'static, Histogram>;

/// The levels include the fixed pieces.
pub(crate) fn plan_reduction(reduction: Reduction, task: &Task, run: &Run) -> Result<HistogramComputation> {
    let (Reduction { model, fixed_weight, .. }, task) = (reduction, task.clone());
    let computation = plan_model(
        model.simplify_for_objective(&task.objective),
        &task.with_objective(task.objective.subtract_weight(&fixed_weight)),
        run,
    )?;
    Ok(computation.map(move |histogram| Ok(histogram.shift_levels(&fixed_weight, &task))))
}

/// Each piece has this `weight`, and `request` is `task` expressed in numbers of pieces.
pub(super) fn plan_independent_sets(
    conflict_source: ConflictSource,
    request: CountRequest,
    weight: WideInt,
    task: &Task,
    run: &Run,
) -> Result<HistogramComputation> {
    let task = task.clone();
    Ok(independent::plan_count(conflict_source, request, run)?
        .map(move |size_counts| Ok(Histogram::from_size_counts(size_counts, &weight, &task))))
}

/// Returns the count request and the weight of a piece, if the model asks only for independent sets by size.
fn as_independent_sets(model: &Model, task: &Task) -> Option<(CountRequest, WideInt)> {
    let weight =
        model.find_uniform_weight().filter(|weight| weight.is_positive() && model.covering_constraints.len() == 0)?;
    Some((task.to_count_request(weight)?, weight.clone()))
}

fn plan_model(model: Model, task: &Task, run: &Run) -> Result<HistogramComputation> {
    run.charge_planning_time(
        SECONDS_PER_COMPONENT
            + SECONDS_PER_MODEL_ITEM
                * (model.len() + model.conflicts.edge_count() + model.covering_constraints.items().len()) as f64,
    );
    run.check_cancelled()?;
    if !model.may_be_feasible(&task.objective) {
        return Ok(Computation::from_answer("a glance at the board", Histogram::default()));
    }
    if let Some((request, weight)) = as_independent_sets(&model, task) {
        return plan_independent_sets(ConflictSource::Graph(model.conflicts), request, weight, task, run);
    }
    let expansion = LocalExpansion::from_model(&model, task, run);
    choose_expansion_or_alternative(
        expansion,
        |expansion| expansion.plan_count_by_level(task),
        |run| plan_by_components(model, task, run),
        run,
    )
}

fn plan_by_components(model: Model, task: &Task, run: &Run) -> Result<HistogramComputation> {
    if let Some(hub) = model.find_hub() {
        let model = Arc::new(model);
        let tree = VariableElimination::new(&model, task, HUB_BRANCHING_SECONDS, run);
        return tree.map_or_else(|| branch_on_hub(Arc::clone(&model), hub, task, run), |tree| Ok(tree.plan_count()));
    }
    let (square_count, level_count, [min_level, _]) =
        (model.len() as f64, model.compute_max_level_count(), model.compute_level_bounds());
    // Counted separately, each component would need all its levels up to the requested one.
    if matches!(task.objective, Objective::Exactly(_)) && level_count > MAX_LEVELS_PER_SQUARE * (square_count + 1.0) {
        return plan_undivided(model, task, run);
    }
    let mut components = model.into_distinct_components();
    if let [(_, 1)] = components[..] {
        return plan_undivided(components.remove(0).0, task, run);
    }
    let component_task = task.to_component_task(&min_level);
    let ((models, multiplicities), owned_task): ((Vec<Model>, Vec<usize>), _) =
        (components.into_iter().unzip(), component_task.clone());
    let computations =
        ComputationQueue::plan_all(models, move |component, run| plan_model(component.clone(), &owned_task, run), run)?;
    let request = component_task.to_count_request(&WideInt::ONE).filter(|_| !task.is_sum());
    let cost = request.map_or(Cost::default(), |request| {
        SizeCounts::estimate_product_cost(
            request.count_terms(level_count.min(libm::exp2(square_count))),
            request.estimate_bits(square_count, square_count),
            request,
        )
    });
    let (component_count, task) = (multiplicities.iter().sum::<usize>(), task.clone());
    let computation = computations.and_then(cost, move |histograms, progress| {
        let product =
            Histogram::multiply_all(histograms.into_iter().zip(multiplicities).collect(), &component_task, progress)?;
        Ok(Histogram::new(product.into_entries(), &task))
    });
    Ok(computation
        .map_method_name(|slowest_name| format!("{component_count} separate parts, the slowest by {slowest_name}")))
}

/// A piece on `hub` would touch the whole frontier, so the placements with and without one are counted separately.
fn branch_on_hub(model: Arc<Model>, hub: u32, task: &Task, run: &Run) -> Result<HistogramComputation> {
    let cases = vec![
        FixedVertices { occupied: vec![hub], empty: Vec::new() },
        FixedVertices { occupied: Vec::new(), empty: vec![hub] },
    ];
    let owned_task = task.clone();
    let computations = ComputationQueue::plan_all(
        cases,
        move |fixed, run| plan_reduction(model.reduce(fixed, &[]), &owned_task, run),
        run,
    )?;
    Ok(sum_histograms(computations, task))
}

/// Sums the histograms of `computations`, which must count disjoint sets of placements.
pub(crate) fn sum_histograms(computations: Computation<'static, Vec<Histogram>>, task: &Task) -> HistogramComputation {
    let task = task.clone();
    computations
        .map(move |histograms| Ok(Histogram::new(histograms.into_iter().flat_map(Histogram::into_entries), &task)))
}

/// Plans the model without splitting it into components.
fn plan_undivided(model: Model, task: &Task, run: &Run) -> Result<HistogramComputation> {
    let model = Arc::new(model);
    let sweep = ModelSweep::new(Arc::clone(&model), task, run);
    let sweep_cost = sweep.estimate_cost(SweepPurpose::Count, run);
    if sweep_cost.seconds <= FAST_SECONDS {
        return width_reduction::plan_tree_for_hubs(&model, task, run)
            .map_or_else(|| sweep.plan_count(f64::INFINITY, run), Ok);
    }
    let search = BacktrackingSearch::new(&model, task, true, run);
    if let Some(computation) =
        width_reduction::plan_width_reduction(&sweep, search.as_ref().map(|search| search.estimate_cost(run)), run)?
    {
        return Ok(computation);
    }
    // A search can far exceed its estimate, so it falls back to a sweep or a tree decomposition once it has cost as
    // much.
    let search = search.map(|search| {
        let sweep_seconds = if run.admit_cost(sweep_cost).is_ok() { sweep_cost.seconds } else { f64::INFINITY };
        let tree = VariableElimination::new(&model, task, sweep_seconds, run);
        let (task, seconds) =
            (task.clone(), tree.map_or(sweep_seconds * run.threads() as f64, |tree| tree.cost.seconds));
        if seconds.is_infinite() {
            return search.plan_count(run);
        }
        search.with_timeout(seconds).plan_count(run).or_else(move |run| plan_search_fallback(model, &task, run))
    });
    choose_sweep_or_search(sweep_cost, |best_seconds| sweep.plan_count(best_seconds, run), search, run)
}

/// Plans the sweep or a width reduction or, if that exceeds the limits, a search with no time limit.
fn plan_search_fallback(model: Arc<Model>, task: &Task, run: &Run) -> Result<HistogramComputation> {
    let sweep = ModelSweep::new(Arc::clone(&model), task, run);
    let sweep = width_reduction::plan_width_reduction(&sweep, None, run)
        .transpose()
        .unwrap_or_else(|| sweep.plan_count(f64::INFINITY, run));
    match sweep.and_then(|sweep| run.admit_computation(sweep)) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            BacktrackingSearch::new(&model, task, true, run).map(|search| search.plan_count(run)).ok_or(error)
        }
        result => result,
    }
}

/// Returns a search if it is preferable to the sweep for `purpose`. The choice is machine-independent, so it can
/// determine the samples of a seed and the contents of a part of a count.
pub(crate) fn prefer_search(
    sweep: &ModelSweep,
    model: &Model,
    task: &Task,
    purpose: SweepPurpose,
    run: &Run,
) -> Result<Option<BacktrackingSearch>> {
    let nominal_run = run.to_nominal();
    let sweep_cost = sweep.estimate_cost(purpose, &nominal_run);
    if sweep_cost.seconds < 10.0 * FAST_SECONDS {
        return Ok(None);
    }
    BacktrackingSearch::check_memory(model, run)?;
    let search = BacktrackingSearch::new(model, task, purpose == SweepPurpose::Count, &nominal_run);
    let cost = |choice: &Option<BacktrackingSearch>| {
        choice.as_ref().map_or(sweep_cost, |search| search.estimate_cost(&nominal_run))
    };
    Ok(nominal_run.select_cheapest([search, None], cost).flatten())
}
