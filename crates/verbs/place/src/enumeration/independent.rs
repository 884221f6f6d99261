//! Chooses the solver for the maps, lists and samples of a plain problem.

use boardcount_graph::Graph;
use boardcount_math::Random;
use boardcount_runtime::machine::costs::bitset_search::ENUMERATION_SLOWDOWN;
use boardcount_runtime::{Computation, Cost, Error, ErrorKind, ProgressTracker, Result, Run};
use boardcount_sweep::SweepPurpose;

use super::ranks::{build_no_placement_error, create_random_source, create_sequential_source};
use super::rejection_sampling::{self, RejectionSampler};
use super::search_tree::SearchTree;
use crate::conflicts::check_graph_size;
use crate::count_request::{CountRequest, SizeRequest};
use crate::planner::independent::{self as planner, prefer_search};
use crate::problem::ConflictSource;
use crate::rules::estimate;
use crate::size_counts::{PlacementSource, VertexOccupancy};
use crate::solvers::frontier_sweep::Sweep;
use crate::solvers::trivial::exceeds_size_bound;
use crate::solvers::{bitset_search, rooks};

/// Solvers that need no count are preferred if the sweep would take longer than this.
pub(super) const SLOW_SWEEP_SECONDS: f64 = 0.2;

/// A search replaces a sweep that does not fit in memory, unless the search takes longer than this. The memory limit
/// error is then reported instead.
const MAX_FALLBACK_SECONDS: f64 = 600.0;

/// A list uses depth-first search if that finds a placement within this many words of bit set operations.
const MAX_PROBE_WORDS: u64 = 50_000_000;

/// `request` must ask for one size, the largest or the total. The counts are exact, whatever its modulus.
pub(crate) fn plan_occupancy(
    conflict_source: ConflictSource,
    request: CountRequest,
    run: &Run,
) -> Result<Computation<'static, VertexOccupancy>> {
    let request = CountRequest { modulus: None, ..request };
    if let ConflictSource::Grid(captures) = &conflict_source
        && request.sizes != SizeRequest::Total
        && (rooks::is_rook_on_rectangle(captures) || (captures.grid.cells.is_none() && captures.grid.rows.wraps))
    {
        // All squares are equivalent by symmetry.
        let square_count = captures.grid.open_count() as usize;
        return Ok(planner::plan_count(conflict_source, request, run)?.map(move |size_counts| {
            let (size, placement_count) = size_counts.to_entries(request).swap_remove(0);
            Ok(VertexOccupancy {
                counts: vec![&placement_count * size / square_count.max(1); square_count],
                size: size as usize,
                placement_count,
            })
        }));
    }
    let graph = conflict_source.into_graph(run)?;
    if graph.len() == 0 || matches!(request.sizes, SizeRequest::Exactly(0..=2)) || exceeds_size_bound(&graph, request) {
        return Ok(Computation::from_answer("counting the pairs", compute_trivial_occupancy(&graph, request.sizes)));
    }
    let sweep = Sweep::from_components(graph, request, run);
    let plan_search = |graph: Graph, cost: Cost| {
        plan_tree_search(graph, request, cost, run, |tree, progress| tree.compute_occupancy(progress))
    };
    if let Some(cost) = prefer_search(&sweep, request, run)? {
        return Ok(plan_search(sweep.graph, cost));
    }
    let graph = sweep.graph.clone();
    let sweep_computation =
        sweep.improve_order(SweepPurpose::CountMarked, run).and_then(|sweep| sweep.plan_occupancy(run));
    match sweep_computation.and_then(|sweep_computation| run.admit_computation(sweep_computation)) {
        // Unlike samples, a map does not depend on the solver, so the choice may depend on the memory limit.
        Err(limit_error) if limit_error.kind() == ErrorKind::TooLarge => {
            let cost =
                bitset_search::plan_count(&graph, request, &run.clone().with_threads(1)).map(|search| search.cost());
            let search = cost.map(|cost| plan_search(graph, cost));
            search.filter(|search| search.cost().seconds < MAX_FALLBACK_SECONDS).ok_or(limit_error)
        }
        result => result,
    }
}

/// Requires that `graph` is empty, or that `size_request` asks for at most 2 pieces or for more than the size bound.
fn compute_trivial_occupancy(graph: &Graph, size_request: SizeRequest) -> VertexOccupancy {
    let size = if let SizeRequest::Exactly(size) = size_request { size } else { 0 };
    let count_with_vertex = |vertex| match size {
        1 => 1,
        2 => (graph.len() - 1 - graph.neighbours(vertex).len()) as u64,
        _ => 0,
    };
    let placement_count =
        graph.vertices().map(count_with_vertex).sum::<u64>().checked_div(size as u64).unwrap_or(1).into();
    VertexOccupancy {
        counts: graph.vertices().map(|vertex| count_with_vertex(vertex).into()).collect(),
        size,
        placement_count,
    }
}

/// `request` must ask for one size or the largest.
pub(crate) fn plan_list(
    conflict_source: ConflictSource,
    request: CountRequest,
    run: &Run,
) -> Result<Computation<'static, PlacementSource>> {
    let graph = conflict_source.into_graph(run)?;
    let has_no_placements = exceeds_size_bound(&graph, request);
    if has_no_placements || graph.len() == 0 || request.sizes == SizeRequest::Exactly(0) {
        let mut single_batch = (!has_no_placements).then(|| vec![Vec::new()]);
        return Ok(Computation::from_answer("counting the squares", Box::new(move |_, _| Ok(single_batch.take()))));
    }
    let sweep = Sweep::from_components(graph, request, run);
    let (graph, sweep_cost) = (&sweep.graph, sweep.estimate_base_cost(run));
    if graph.len() > bitset_search::MAX_VERTICES && run.admit_cost(sweep_cost).is_err() {
        let max_vertices = bitset_search::MAX_VERTICES;
        return Err(Error::too_large(format!(
            "list accepts at most {max_vertices} open squares on a board this wide; sample accepts more"
        )));
    }
    let to_depth_first_source = |tree: SearchTree| -> PlacementSource {
        let mut cursor = tree.create_cursor(None);
        Box::new(move |_, progress| tree.next_placements(&mut cursor, progress.run))
    };
    let is_sweep_expensive = sweep_cost.seconds > SLOW_SWEEP_SECONDS || !run.fits_in_memory(100.0 * sweep_cost.bytes);
    if is_sweep_expensive
        && graph.len() <= bitset_search::MAX_VERTICES
        && run.fits_in_memory(bitset_search::estimate_bytes(graph))
    {
        // A placement that attains the upper bound has the maximum size.
        let size =
            if let SizeRequest::Exactly(size) = request.sizes { size } else { estimate::compute_size_bound(graph) };
        let (tree, cost) =
            (SearchTree::new(graph, size..=size), Cost { seconds: 0.0, bytes: bitset_search::estimate_bytes(graph) });
        let has_no_alternative = run.admit_cost(sweep_cost).is_err()
            && matches!(request.sizes, SizeRequest::Exactly(_))
            && graph.has_lines();
        let is_probe_successful = can_find_placement_quickly(&tree, run)?;
        if is_probe_successful || has_no_alternative {
            if !is_probe_successful {
                run.emit_warning(
                    "a short search found no placement, and the time to find the first cannot be estimated",
                );
            }
            return Ok(Computation::new("depth-first search, which is not timed", cost, move |_| {
                Ok(to_depth_first_source(tree))
            }));
        }
    }
    if let Some(cost) = prefer_search(&sweep, request, run)? {
        return Ok(plan_tree_search(sweep.graph, request, cost, run, move |tree, _| Ok(to_depth_first_source(tree))));
    }
    Ok(sweep
        .improve_order(SweepPurpose::Unrank, run)?
        .plan_recording(run)?
        .map(|recording| Ok(create_sequential_source(recording.into_ranking()))))
}

/// `request` must ask for one size or the largest.
pub(crate) fn plan_samples(
    conflict_source: ConflictSource,
    request: CountRequest,
    seed: u64,
    run: &Run,
) -> Result<Computation<'static, PlacementSource>> {
    let mut random = Random::new(seed);
    if let ConflictSource::Grid(captures) = &conflict_source
        && rooks::is_rook_on_rectangle(captures)
    {
        check_graph_size(captures.grid.area(), 0.0, run)?;
        let (row_count, col_count) = (captures.grid.rows.len as u32, captures.grid.cols.len as u32);
        let size =
            if let SizeRequest::Exactly(size) = request.sizes { size } else { row_count.min(col_count) as usize };
        let source = move |_, _: ProgressTracker| {
            Ok(Some(vec![rejection_sampling::sample_rooks(row_count, col_count, size, &mut random)]))
        };
        let is_size_feasible = size <= row_count.min(col_count) as usize;
        return if is_size_feasible {
            Ok(Computation::from_answer("shuffling the lines", Box::new(source)))
        } else {
            Err(build_no_placement_error())
        };
    }
    let graph = conflict_source.into_graph(run)?;
    if exceeds_size_bound(&graph, request) {
        return Err(build_no_placement_error());
    }
    let size = match request.sizes {
        SizeRequest::Exactly(size) => Some(size),
        _ => (graph.len() == 0).then_some(0),
    };
    let try_create_sampler = |max_attempts_per_sample, graph: &Graph| {
        size.map_or(Ok(None), |size| RejectionSampler::try_new(max_attempts_per_sample, graph, size, run))
    };
    if let Some(sampler) = try_create_sampler(30, &graph)? {
        return Ok(plan_rejection_sampling(sampler, graph, random));
    }
    let sweep = Sweep::from_components(graph, request, run);
    if sweep.estimate_base_cost(&run.to_nominal()).seconds > SLOW_SWEEP_SECONDS
        && let Some(sampler) = try_create_sampler(20_000, &sweep.graph)?
    {
        return Ok(plan_rejection_sampling(sampler, sweep.graph, random));
    }
    match prefer_search(&sweep, request, run)? {
        Some(cost) => Ok(plan_tree_search(sweep.graph, request, cost, run, |tree, progress| {
            create_tree_sampler(tree, random, progress)
        })),
        None => Ok(sweep
            .improve_order(SweepPurpose::Unrank, run)?
            .plan_recording(run)?
            .map(|recording| create_random_source(recording.into_ranking(), random))),
    }
}

/// Plans a call of `process_tree` on the search tree of the requested placements. `cost` is that of counting them on
/// one thread.
fn plan_tree_search<T: Send + 'static>(
    graph: Graph,
    request: CountRequest,
    cost: Cost,
    run: &Run,
    process_tree: impl FnOnce(SearchTree, ProgressTracker) -> Result<T> + Send + 'static,
) -> Computation<'static, T> {
    let seconds = run.estimate_parallel_seconds(ENUMERATION_SLOWDOWN * cost.seconds, f64::MAX);
    Computation::new("search over bit sets", Cost { seconds, ..cost }, move |progress| {
        let sizes = match request.sizes {
            SizeRequest::Exactly(size) => size..=size,
            SizeRequest::Largest(_) => {
                let computation = planner::plan_count(ConflictSource::Graph(graph.clone()), request, progress.run)?;
                let size = computation.execute_admitted(progress.without_reporting())?.min_size;
                size..=size
            }
            _ => 1..=usize::MAX,
        };
        process_tree(SearchTree::new(&graph, sizes), progress)
    })
}

/// Whether a depth-first search finds a placement within `MAX_PROBE_WORDS` word operations.
fn can_find_placement_quickly(tree: &SearchTree, run: &Run) -> Result<bool> {
    let mut cursor = tree.create_cursor(None);
    while cursor.processed_word_count < MAX_PROBE_WORDS
        && let Some(last_piece_bits) = tree.advance_cursor(&mut cursor, run)?
    {
        if last_piece_bits.iter().any(|&word| word != 0) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn plan_rejection_sampling(
    mut sampler: RejectionSampler,
    graph: Graph,
    mut random: Random,
) -> Computation<'static, PlacementSource> {
    let source =
        move |_, progress: ProgressTracker| Ok(Some(vec![sampler.draw_sample(&graph, &mut random, progress.run)?]));
    Computation::from_answer("throwing pieces until none conflict", Box::new(source))
}

pub(super) fn create_tree_sampler(
    tree: SearchTree,
    mut random: Random,
    progress: ProgressTracker,
) -> Result<PlacementSource> {
    let cumulative_counts = tree.compute_cumulative_counts(progress)?;
    let placement_count = cumulative_counts
        .last()
        .copied()
        .filter(|&placement_count| placement_count > 0)
        .ok_or_else(build_no_placement_error)?;
    Ok(Box::new(move |batch_size, progress| {
        tree.unrank(
            (0..batch_size).map(|_| random.sample_below(placement_count)).collect(),
            &cumulative_counts,
            progress.run,
        )
        .map(Some)
    }))
}
