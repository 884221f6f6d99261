//! The moves as an explicit directed graph, for the solvers that need an adjacency matrix.

use boardcount_board::Square;
use boardcount_runtime::machine::costs::sparse_matrix::SECONDS_PER_LISTED_MOVE;
use boardcount_runtime::{Result, Run};
use rustc_hash::FxHashMap;

use super::{Area, Moves};

const BYTES_PER_ARC: f64 = 4.0;
const BYTES_PER_SQUARE: f64 = 100.0;

/// The squares of an area that are reachable from the starts, in breadth-first order, and the moves among them.
pub struct Digraph {
    pub squares: Vec<Square>,
    /// For each square, the indices in `squares` of its destinations.
    pub successors: Vec<Vec<u32>>,
}

/// The maximum size of a [`Digraph`] that is worth building.
#[derive(Clone, Copy)]
pub struct DigraphLimits {
    max_squares: usize,
    max_arcs: f64,
}

impl DigraphLimits {
    /// Limits for a solver that requires the graph. Building `max_arcs` arcs takes a few seconds.
    pub fn for_solver(max_squares: usize) -> Self {
        Self { max_squares, max_arcs: 5e7 }
    }

    /// Limits for an estimate that can be made without the graph. Building `max_arcs` arcs takes about 0.1 seconds.
    pub fn for_estimate(max_squares: usize) -> Self {
        Self { max_squares, max_arcs: 2e6 }
    }
}

impl Digraph {
    /// Returns `None` if the graph exceeds `limits` or the memory limit of `run`.
    pub fn new(
        moves: &Moves,
        allows_stay: bool,
        area: Area,
        starts: impl Iterator<Item = Square>,
        limits: DigraphLimits,
        run: &Run,
    ) -> Result<Option<Self>> {
        let mut squares: Vec<Square> = starts.take(limits.max_squares + 1).collect();
        let mut index_by_square: FxHashMap<Square, u32> = squares.iter().copied().zip(0..).collect();
        let (mut successors, mut destinations) = (Vec::new(), Vec::new());
        let degree = moves.estimate_degree();
        while let Some(&square) = squares.get(successors.len()) {
            let arc_count = degree * squares.len() as f64;
            let bytes = BYTES_PER_ARC * arc_count + BYTES_PER_SQUARE * squares.len() as f64;
            if squares.len() > limits.max_squares || arc_count > limits.max_arcs || !run.fits_in_memory(bytes) {
                return Ok(None);
            }
            run.charge_planning_time(SECONDS_PER_LISTED_MOVE * degree);
            run.check_cancelled()?;
            moves.collect_destinations(square, &mut destinations);
            destinations.retain(|&to| area.contains(to, &moves.grid));
            destinations.extend(allows_stay.then_some(square));
            let get_or_insert_index = |&to: &Square| {
                *index_by_square.entry(to).or_insert_with(|| {
                    squares.push(to);
                    squares.len() as u32 - 1
                })
            };
            successors.push(destinations.iter().map(get_or_insert_index).collect());
        }
        Ok(Some(Self { squares, successors }))
    }
}
