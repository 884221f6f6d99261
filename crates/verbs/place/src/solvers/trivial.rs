//! Trivial counts: of up to two pieces, and of more pieces than can fit.

use boardcount_board::Axis;
use boardcount_graph::Graph;
use boardcount_moves::Moves;
use boardcount_runtime::Computation;
use num_bigint::BigUint;

use crate::count_request::{CountRequest, SizeRequest};
use crate::rules::estimate;
use crate::size_counts::{CountComputation, SizeCounts};

pub(crate) fn plan_for_grid(captures: &Moves, piece_count: usize, request: CountRequest) -> Option<CountComputation> {
    let square_count = captures.grid.open_count();
    if piece_count < 2 || piece_count as u128 > square_count {
        return Some(Computation::from_answer(
            "counting the squares",
            SizeCounts::new(0, vec![1u8.into(), square_count.into()], request),
        ));
    }
    let conflict_count = (piece_count == 2).then(|| count_plain_board_conflicts(captures))??;
    Some(count_up_to_pairs(square_count, conflict_count, request))
}

pub(crate) fn plan_for_graph(graph: &Graph, request: CountRequest) -> Option<CountComputation> {
    match request.sizes {
        SizeRequest::UpTo(0..=2) | SizeRequest::Exactly(0..=2) => {
            Some(count_up_to_pairs(graph.len() as u128, graph.edge_count() as u128, request))
        }
        _ if exceeds_size_bound(graph, request) => {
            Some(Computation::from_answer("covering the board by cliques", SizeCounts::new(0, Vec::new(), request)))
        }
        _ => None,
    }
}

/// Whether `request` is for more pieces than a clique cover of `graph` has cliques.
pub(crate) fn exceeds_size_bound(graph: &Graph, request: CountRequest) -> bool {
    matches!(request.sizes, SizeRequest::Exactly(size) if size > estimate::compute_size_bound(graph))
}

fn count_up_to_pairs(square_count: u128, conflict_count: u128, request: CountRequest) -> CountComputation {
    let counts =
        [1, square_count, square_count * square_count.saturating_sub(1) / 2 - conflict_count].map(BigUint::from);
    Computation::from_answer("counting the pairs", SizeCounts::new(0, counts.into(), request))
}

/// Counts the conflicting pairs of squares, from the number of positions at which each offset fits on the board.
fn count_plain_board_conflicts(captures: &Moves) -> Option<u128> {
    let grid = &captures.grid;
    let attacks = grid.cells.is_none().then(|| captures.to_leap_set())??;
    let compute_triangular_number = |n: i64| i128::from(n.max(0)) * i128::from(n.max(0) + 1) / 2;
    let count_positions = |axis: Axis, first_offset: i64, last_offset: i64| {
        let off_board_count = compute_triangular_number(last_offset) - compute_triangular_number(first_offset - 1)
            + compute_triangular_number(-first_offset)
            - compute_triangular_number(-last_offset - 1);
        (i128::from(axis.len) * i128::from(last_offset - first_offset + 1)
            - if axis.wraps { 0 } else { off_board_count }) as u128
    };
    let symmetric_attacks = attacks.with_offset_runs(attacks.to_reversed(grid).offset_runs().iter().copied());
    let ordered_pair_counts = symmetric_attacks.offset_runs().iter().map(|offset_run| {
        count_positions(grid.rows, offset_run.row, offset_run.row)
            * count_positions(grid.cols, offset_run.first_col, offset_run.last_col)
    });
    Some(ordered_pair_counts.sum::<u128>() / 2)
}
