//! Chooses the solver that counts independent sets by size.

use boardcount_graph::Graph;
use boardcount_math::JaggedArray;
use boardcount_moves::Moves;
use boardcount_runtime::machine::costs::planning::SECONDS_PER_COMPONENT;
use boardcount_runtime::{Computation, ComputationQueue, Cost, ErrorKind, Result, Run};

use super::{feasibility_check, width_reduction};
use crate::count_request::{CountRequest, SizeRequest};
use crate::problem::ConflictSource;
use crate::rules::estimate;
use crate::size_counts::{CountComputation, SizeCounts};
use crate::solvers::frontier_sweep::{ModelSweep, Sweep};
use crate::solvers::local_expansion::LocalExpansion;
use crate::solvers::{bitset_search, cluster_expansion, rooks, triangle_counting, trivial};

/// A sweep that is faster than this is used without comparing a search.
pub(crate) const FAST_SECONDS: f64 = 2e-3;

/// The result of trying the solvers that need no conflict graph.
pub(crate) enum PartialPlan {
    /// By a closed form or a recurrence.
    Direct(CountComputation),
    Series(CountComputation),
    Graph(Graph),
}

pub(crate) fn plan_count(
    conflict_source: ConflictSource,
    request: CountRequest,
    run: &Run,
) -> Result<CountComputation> {
    match try_direct_solvers(conflict_source, request, run)? {
        PartialPlan::Direct(computation) | PartialPlan::Series(computation) => Ok(computation),
        PartialPlan::Graph(graph) => plan_graph_count(graph, request, run),
    }
}

/// Plans each of the small boards of a series.
pub(crate) fn plan_grid_count(captures: Moves, request: CountRequest, run: &Run) -> Result<CountComputation> {
    plan_count(ConflictSource::Grid(captures), request, run)
}

pub(crate) fn try_direct_solvers(
    conflict_source: ConflictSource,
    request: CountRequest,
    run: &Run,
) -> Result<PartialPlan> {
    if let ConflictSource::Grid(captures) = &conflict_source {
        if let Some(partial_plan) = plan_few_pieces_on_grid(captures, request, run)? {
            return Ok(partial_plan);
        }
        if let Some(rooks) = rooks::plan_count(captures, request, run)? {
            return Ok(PartialPlan::Direct(rooks));
        }
        feasibility_check::check_grid(captures, request.sizes, run)?;
    }
    let graph = conflict_source.into_graph(run)?;
    if triangle_counting::requests_three_pieces(request) {
        return Ok(PartialPlan::Direct(triangle_counting::plan_for_graph(graph, request, run)));
    }
    Ok(trivial::plan_for_graph(&graph, request).map_or(PartialPlan::Graph(graph), PartialPlan::Direct))
}

/// Tries the solvers for a few pieces that do not enumerate the squares.
pub(super) fn plan_few_pieces_on_grid(
    captures: &Moves,
    request: CountRequest,
    run: &Run,
) -> Result<Option<PartialPlan>> {
    let plan_triangle_counting = || triangle_counting::plan_for_grid(captures, request, run);
    let SizeRequest::Exactly(piece_count) = request.sizes else {
        return Ok(plan_triangle_counting().map(PartialPlan::Direct));
    };
    if let Some(computation) = trivial::plan_for_grid(captures, piece_count, request).or_else(plan_triangle_counting) {
        return Ok(Some(PartialPlan::Direct(computation)));
    }
    Ok(cluster_expansion::plan_count(captures, piece_count, request, plan_grid_count, run)?.map(PartialPlan::Series))
}

fn plan_graph_count(graph: Graph, request: CountRequest, run: &Run) -> Result<CountComputation> {
    let expansion = LocalExpansion::from_graph(&graph, request, run);
    choose_expansion_or_alternative(
        expansion,
        |expansion| expansion.plan_count_by_size(request),
        |run| plan_by_components(graph, request, run),
        run,
    )
}

/// Returns `to_computation(expansion)`, unless `plan_alternative` finds a cheaper computation.
pub(super) fn choose_expansion_or_alternative<T: Send + 'static>(
    expansion: Option<LocalExpansion>,
    to_computation: impl FnOnce(LocalExpansion) -> Computation<'static, T>,
    plan_alternative: impl FnOnce(&Run) -> Result<Computation<'static, T>>,
    run: &Run,
) -> Result<Computation<'static, T>> {
    let Some(expansion) = expansion.filter(|expansion| run.admit_cost(expansion.cost).is_ok()) else {
        return plan_alternative(run);
    };
    if expansion.is_faster_than_planning() {
        return Ok(to_computation(expansion));
    }
    match run.plan_with_time_limit(expansion.cost.seconds, plan_alternative) {
        Ok(Some(alternative))
            if run.admit_cost(alternative.cost()).is_ok() && !expansion.is_faster_than(alternative.cost()) =>
        {
            Ok(alternative)
        }
        Err(error) if error.kind() != ErrorKind::TooLarge => Err(error),
        _ => Ok(to_computation(expansion)),
    }
}

fn plan_by_components(graph: Graph, request: CountRequest, run: &Run) -> Result<CountComputation> {
    let square_count = graph.len();
    let total_bits = estimate::estimate_total_bits(&graph);
    let mut components = graph.into_distinct_components();
    if let [(_, 1)] = components[..] {
        return plan_component(components.remove(0).0, request, run);
    }
    let request = request.to_component_request();
    let (graphs, multiplicities): (Vec<Graph>, Vec<usize>) = components.into_iter().unzip();
    let computations =
        ComputationQueue::plan_all(graphs, move |component, run| plan_component(component.clone(), request, run), run)?;
    // A placement of k pieces has 2^k subsets, so the bits also bound the size.
    let cost = SizeCounts::estimate_product_cost(
        request.count_terms(total_bits),
        request.estimate_bits(total_bits, square_count as f64),
        request,
    );
    let component_count = multiplicities.iter().sum::<usize>();
    let computation = computations.and_then(cost, move |component_counts, progress| {
        SizeCounts::multiply_all(component_counts.into_iter().zip(multiplicities).collect(), request, progress)
    });
    Ok(computation
        .map_method_name(|slowest_name| format!("{component_count} separate parts, the slowest by {slowest_name}")))
}

/// Plans one connected component.
fn plan_component(graph: Graph, request: CountRequest, run: &Run) -> Result<CountComputation> {
    run.charge_planning_time(SECONDS_PER_COMPONENT);
    feasibility_check::check_graph(&graph, run)?;
    let sweep = Sweep::new(graph, request, run);
    let sweep_cost = sweep.estimate_base_cost(run);
    if sweep_cost.seconds <= FAST_SECONDS {
        if width_reduction::has_hubs(&sweep.graph, &JaggedArray::new())
            && let Some(ModelSweep { model, task, .. }) = ModelSweep::from_plain_sweep(&sweep, run)
            && let Some(tree) = width_reduction::plan_tree_for_hubs(&model, &task, run)
        {
            return Ok(tree.map(move |histogram| Ok(histogram.into_size_counts(request))));
        }
        return sweep.plan_count(f64::INFINITY, run);
    }
    let search = bitset_search::plan_fastest_count(&sweep.graph, request, run);
    if let Some(model_sweep) = ModelSweep::from_plain_sweep(&sweep, run)
        && let Some(computation) =
            width_reduction::plan_width_reduction(&model_sweep, search.as_ref().map(Computation::cost), run)?
    {
        return Ok(computation.map(move |histogram| Ok(histogram.into_size_counts(request))));
    }
    choose_sweep_or_search(sweep_cost, |best_seconds| sweep.plan_count(best_seconds, run), search, run)
}

/// `compile` builds the sweep, unless compiling alone would exceed the seconds passed to it. It is called only if the
/// estimated `sweep_cost` beats the search.
pub(super) fn choose_sweep_or_search<T: Send + 'static>(
    sweep_cost: Cost,
    compile: impl FnOnce(f64) -> Result<Computation<'static, T>>,
    search: Option<Computation<'static, T>>,
    run: &Run,
) -> Result<Computation<'static, T>> {
    let Some(search) = search else { return compile(f64::INFINITY) };
    let is_search_cheaper = |sweep: Cost| {
        run.select_cheapest([(true, search.cost()), (false, sweep)], |choice| choice.1).is_some_and(|choice| choice.0)
    };
    if is_search_cheaper(sweep_cost) {
        return Ok(search);
    }
    match compile(search.cost().seconds) {
        Err(error) if error.kind() == ErrorKind::TooLarge && run.admit_cost(search.cost()).is_ok() => Ok(search),
        Ok(sweep) if is_search_cheaper(sweep.cost()) => Ok(search),
        result => result,
    }
}

/// Returns the single-threaded cost of a search, if it is preferable to the sweep. Unlike [`plan_component`], this is
/// machine-independent, so it can determine the samples of a seed and the contents of a part of a count.
pub(crate) fn prefer_search(sweep: &Sweep, request: CountRequest, run: &Run) -> Result<Option<Cost>> {
    let (nominal_run, graph) = (run.to_nominal(), &sweep.graph);
    let sweep_cost = sweep.estimate_base_cost(&nominal_run);
    if sweep_cost.seconds < 10.0 * FAST_SECONDS || graph.len() > bitset_search::MAX_VERTICES {
        return Ok(None);
    }
    run.check_memory(bitset_search::estimate_bytes(graph), "this question")?;
    let Some(search) = bitset_search::plan_count(graph, request, &nominal_run).map(|search| search.cost()) else {
        return Ok(None);
    };
    Ok(nominal_run.select_cheapest([Some(search), None], |choice| choice.unwrap_or(sweep_cost)).flatten())
}
