//! Counts up to three pieces from the degrees and the triangles of the conflict graph.
//!
//! By inclusion-exclusion, the number of conflict-free triples of squares is the number of all triples, minus one for
//! each conflict and third square, plus one for each pair of conflicts that share a square, minus the triangles.
//! `by_offsets` counts these on a plain board and `by_lines` on a board with blocked squares, both without building a
//! graph. `by_neighbours` accepts any graph.

mod by_lines;
mod by_neighbours;
mod by_offsets;
mod census;
mod ray_scan;
#[cfg(test)]
mod tests;

use boardcount_graph::Graph;
use boardcount_moves::Moves;
use boardcount_runtime::machine::costs::triangle_counting::SECONDS_PER_CONFLICT;
use boardcount_runtime::{Computation, Run};

use super::rooks;
use crate::count_request::{CountRequest, SizeRequest};
use crate::size_counts::{CountComputation, SizeCounts};
use census::SubgraphCensus;

/// Returns `None` unless a solver that needs no graph is applicable and is faster than building the graph.
pub(crate) fn plan_for_grid(captures: &Moves, request: CountRequest, run: &Run) -> Option<CountComputation> {
    // Rooks have a closed form.
    let computation = (request.is_verification || !rooks::is_rook_on_rectangle(captures))
        .then(|| plan_without_graph(captures, request, run))??;
    let graph_seconds = SECONDS_PER_CONFLICT * captures.grid.area() * (1.0 + captures.estimate_degree());
    // Both times are for all threads, since the choice may determine how a checkpoint directory is split.
    (computation.cost().seconds <= run.estimate_parallel_seconds(graph_seconds, f64::MAX)).then_some(computation)
}

fn plan_without_graph(captures: &Moves, request: CountRequest, run: &Run) -> Option<CountComputation> {
    let (SizeRequest::UpTo(piece_count @ 0..=3) | SizeRequest::Exactly(piece_count @ 0..=3)) = request.sizes else {
        return None;
    };
    let plan_census = if captures.grid.cells.is_none() { by_offsets::plan_census } else { by_lines::plan_census };
    Some(convert_to_size_counts(plan_census(captures, piece_count, request.is_verification, run)?, request))
}

pub(crate) fn requests_three_pieces(request: CountRequest) -> bool {
    matches!(request.sizes, SizeRequest::UpTo(3) | SizeRequest::Exactly(3))
}

/// `request` must satisfy [`requests_three_pieces`].
pub(crate) fn plan_for_graph(graph: Graph, request: CountRequest, run: &Run) -> CountComputation {
    run.select_cheapest(plan_graph_candidates(graph, request, run), Computation::cost)
        .expect("there are two candidate computations")
}

/// Plans each way to count the triangles of `graph`.
fn plan_graph_candidates(graph: Graph, request: CountRequest, run: &Run) -> [CountComputation; 2] {
    by_neighbours::plan_censuses(graph, request.is_verification, run)
        .map(|census| convert_to_size_counts(census, request))
}

fn convert_to_size_counts(census: Computation<'static, SubgraphCensus>, request: CountRequest) -> CountComputation {
    census.map(move |census| {
        Ok(SizeCounts::new(0, census.into_placement_counts(requests_three_pieces(request))?, request))
    })
}
