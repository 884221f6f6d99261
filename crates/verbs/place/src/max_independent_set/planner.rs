//! Selects a solver for the maximum size of each connected component of a graph.

use boardcount_graph::Graph;
use boardcount_runtime::machine::costs::max_independent_set::SECONDS_PER_SEARCH_STEP;
use boardcount_runtime::{Computation, Result, Run};

use super::kernel::Kernel;
use super::matching;
use super::probe::{ProbeOutcome, Prober, SearchCandidate};
use super::reduce::{Reducer, RuleSet};
use super::search::{WorkBudget, catch_too_large};
use crate::count_request::CountRequest;
use crate::planner::independent;
use crate::problem::ConflictSource;
use crate::solvers::bitset_search;
use crate::solvers::frontier_sweep::Sweep;

pub(super) type SizeComputation = Computation<'static, usize>;

/// Vertices of high degree could make the reduction rules take quadratic time, so the rules stop after this many passes
/// over the graph.
const MAX_REDUCTION_PASSES: usize = 1000;
const STEPS_PER_CANCELLATION_CHECK: usize = 1 << 22;

/// The time per vertex for the local search and for each estimate in the initial probe, which runs before the cost of
/// counting placements is estimated.
const INITIAL_PROBE_SECONDS_PER_VERTEX: f64 = 5e-6;
const MAX_INITIAL_PROBE_SECONDS: f64 = 0.03;

/// A component with more vertices gets only the initial probe.
const MAX_PROBED_VERTICES: usize = 100_000;

/// The time for the local search and for each estimate in the second probe, as a fraction of the estimated time of a
/// count.
const PROBE_TIME_FRACTION: f64 = 0.05;
const MAX_PROBE_SECONDS: f64 = 0.3;

/// The minimum time before a search falls back to counting placements, since compiling a sweep can take this long.
const MIN_FALLBACK_SECONDS: f64 = 1.0;

/// Without a fallback, a search times out after this multiple of its estimate, but not before `MIN_TIMEOUT_SECONDS`.
const TIMEOUT_FACTOR: f64 = 10.0;
const MIN_TIMEOUT_SECONDS: f64 = 60.0;

/// Plans the maximum size of `graph`. The fallback is to count the maximum placements, as `request` describes.
pub(super) fn select_solver(graph: Graph, request: CountRequest, run: &Run) -> Result<SizeComputation> {
    plan_components(
        graph,
        &|component| {
            let (piece_count, remaining_vertices) = reduce_graph(&component, run)?;
            if remaining_vertices.len() == component.len() {
                return plan_kernel(component, request, run);
            }
            let kernel_computation = plan_components(
                component.induce_subgraph(&remaining_vertices),
                &|kernel| plan_kernel(kernel, request, run),
                run,
            )?;
            Ok(kernel_computation.map(move |size| Ok(piece_count + size)))
        },
        run,
    )
}

/// Plans a matching for each connected component, or calls `plan_fallback` if no matching applies.
fn plan_components(
    graph: Graph,
    plan_fallback: &dyn Fn(Graph) -> Result<SizeComputation>,
    run: &Run,
) -> Result<SizeComputation> {
    let mut computations = vec![];
    for (component, multiplicity) in graph.into_distinct_components() {
        run.check_cancelled()?;
        let matching_computation =
            matching::plan_for_bipartite(&component).or_else(|| matching::plan_for_line_graph(&component));
        let computation = matching_computation.map_or_else(|| plan_fallback(component), Ok)?;
        run.admit_cost(computation.cost())?;
        computations.push(computation.map(move |size| Ok(multiplicity * size)));
    }
    if computations.is_empty() {
        return Ok(Computation::from_answer("dropping squares that are never needed", 0));
    }
    Ok(Computation::from_sequence(computations).map(|sizes| Ok(sizes.into_iter().sum())))
}

/// Returns the number of pieces that the reduction rules place, and the remaining vertices.
fn reduce_graph(graph: &Graph, run: &Run) -> Result<(usize, Vec<u32>)> {
    let mut kernel = Kernel::new(graph);
    // The step count can overshoot the limit, so it needs headroom in a 32-bit `usize`.
    let max_steps = MAX_REDUCTION_PASSES.saturating_mul(kernel.steps_per_pass()).min(usize::MAX / 2);
    let mut reducer = Reducer::new(&mut kernel, RuleSet::NoFolding);
    while reducer.kernel.step_count < max_steps
        && !reducer.apply_rules(reducer.kernel.step_count + STEPS_PER_CANCELLATION_CHECK)
    {
        run.check_cancelled()?;
    }
    run.charge_planning_time(SECONDS_PER_SEARCH_STEP * kernel.step_count as f64);
    Ok((kernel.piece_count, kernel.vertices().collect()))
}

/// Selects a solver for a connected component of the kernel.
fn plan_kernel(graph: Graph, request: CountRequest, run: &Run) -> Result<SizeComputation> {
    let mut prober = Prober::new(&graph);
    let initial_probe_seconds = (INITIAL_PROBE_SECONDS_PER_VERTEX * graph.len() as f64).min(MAX_INITIAL_PROBE_SECONDS);
    let (mut outcome, mut counting_seconds) = (prober.probe_graph(initial_probe_seconds, run)?, 0.0);
    if !matches!(outcome, ProbeOutcome::Solved(..)) && graph.len() <= MAX_PROBED_VERTICES {
        counting_seconds = estimate_counting_seconds(&graph, request, run);
        let probe_seconds =
            (PROBE_TIME_FRACTION * counting_seconds).min(outcome.estimated_seconds()).min(MAX_PROBE_SECONDS);
        if probe_seconds > initial_probe_seconds {
            outcome = prober.probe_graph(probe_seconds, run)?;
        }
    }
    let candidate = match outcome {
        ProbeOutcome::Solved(name, size) => return Ok(Computation::from_answer(name, size)),
        ProbeOutcome::Search(candidate) => candidate,
        ProbeOutcome::NoFeasibleSearch => return plan_size_by_counting(graph, request, run),
    };
    let (best_size, search_seconds) = (prober.best_size(), candidate.cost.seconds);
    if counting_seconds <= search_seconds {
        counting_seconds = match catch_too_large(plan_size_by_counting(graph.clone(), request, run))? {
            Some(count_computation) if count_computation.cost().seconds <= search_seconds => {
                return Ok(count_computation);
            }
            Some(count_computation) => count_computation.cost().seconds,
            None => f64::INFINITY,
        };
    }
    let final_attempt =
        plan_search(candidate.clone(), best_size, (TIMEOUT_FACTOR * search_seconds).max(MIN_TIMEOUT_SECONDS), run);
    if counting_seconds.is_infinite() {
        return Ok(final_attempt);
    }
    // An estimate can be far too low, so the search falls back to the count once it has taken as long as the count
    // would. The count may still be rejected.
    let first_attempt = plan_search(candidate, best_size, counting_seconds.max(MIN_FALLBACK_SECONDS), run);
    Ok(first_attempt
        .or_else(move |run| Ok(catch_too_large(plan_size_by_counting(graph, request, run))?.unwrap_or(final_attempt))))
}

/// Estimates the time of the fastest count without compiling a sweep, which can take longer than the entire search.
/// Returns infinity if a count would be rejected.
fn estimate_counting_seconds(graph: &Graph, request: CountRequest, run: &Run) -> f64 {
    let sweep_cost = Sweep::new(graph.clone(), request, run).estimate_base_cost(run);
    let search_cost = bitset_search::plan_fastest_count(graph, request, run).map(|search| search.cost());
    let admitted_costs = search_cost.into_iter().chain([sweep_cost]).filter(|&cost| run.admit_cost(cost).is_ok());
    admitted_costs.map(|cost| cost.seconds).fold(f64::INFINITY, f64::min)
}

/// Plans the maximum size by counting the maximum placements.
fn plan_size_by_counting(graph: Graph, request: CountRequest, run: &Run) -> Result<SizeComputation> {
    let count_computation = independent::plan_count(ConflictSource::Graph(graph), request, run)?;
    run.admit_cost(count_computation.cost())?;
    Ok(count_computation.map(|counts| Ok(counts.min_size)))
}

/// `best_size` is the size of a known placement. The search fails with `TooLarge` after about `timeout_seconds`.
fn plan_search(
    SearchCandidate { search, cost }: SearchCandidate,
    best_size: usize,
    timeout_seconds: f64,
    run: &Run,
) -> SizeComputation {
    let thread_count = run.threads() as f64;
    Computation::new(search.name(), cost, move |progress| {
        let best_size = best_size.into();
        WorkBudget::run_with_limit(cost.seconds * thread_count, timeout_seconds * thread_count, progress, |budget| {
            search.find_max_size(&best_size, budget)
        })?;
        Ok(best_size.into_inner())
    })
}
