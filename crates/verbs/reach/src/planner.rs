//! Selects the search for each query about all squares, and builds the result from the squares at each distance.

use std::ops::ControlFlow;

use boardcount_board::{Map, Square};
use boardcount_math::progression::Progression;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::machine::costs::breadth_first_search::SECONDS_PER_TILED_SQUARE;
use boardcount_runtime::{Computation, Cost, Error, ProgressTracker, Result, Run};

use super::bfs::{BreadthFirstSearch, VisitedPolicy};
use super::problem::ReachProblem;
use super::sequence::{self, TermVisitor};
use super::visited::{BitBlock, SearchBounds};
use super::{exact_length, segment_search, tiles};

impl<'a> ReachProblem<'a> {
    /// Plans a breadth-first search whose result takes `extra_bytes`. Fails if it exceeds the resource limits.
    pub(super) fn plan_search<T: Send + 'a>(
        self,
        extra_bytes: f64,
        run: &Run,
        execute: impl FnOnce(&Self, SearchBounds, ProgressTracker) -> Result<T> + Send + 'a,
    ) -> Result<Computation<'a, T>> {
        let bounds = self.compute_bounds();
        if self.moves.grid.is_plane() && bounds.area.touches_edge(&self.moves.grid) {
            let advice = message!["ask for fewer ", option("moves")];
            return Err(Error::too_large("this search would exceed coordinate 10^18 of the plane").with_advice(advice));
        }
        let cost = self.estimate_search_cost(bounds);
        let cost = Cost { bytes: cost.bytes + extra_bytes, ..cost };
        let build_advice = || message!["fewer ", option("moves"), " or a smaller board would need less"];
        run.admit_cost(cost).map_err(|error| error.with_advice(build_advice()))?;
        Ok(Computation::new("breadth-first search", cost, move |progress| execute(&self, bounds, progress)))
    }

    /// Calls `visit` with each distance and its squares until it breaks. `visit` returns the bytes that it holds.
    pub(super) fn for_each_level(
        &self,
        bounds: SearchBounds,
        progress: ProgressTracker,
        mut visit: impl FnMut(u64, &[BitBlock]) -> ControlFlow<(), f64>,
    ) -> Result<()> {
        if self.is_exact_length {
            return exact_length::visit_end_squares(self, bounds, progress, |blocks| _ = visit(self.max_moves, blocks));
        }
        let mut search = BreadthFirstSearch::new(&self.moves, &self.starts, bounds, VisitedPolicy::All);
        let (estimated_square_count, mut unvisited_count) = (
            self.estimate_square_count(bounds),
            self.moves.grid.cells.map_or(bounds.area.square_count(), |_| f64::MAX),
        );
        while let ControlFlow::Continue(visitor_bytes) = visit(search.depth, &search.frontier) {
            let frontier_size = search.frontier_size() as f64;
            unvisited_count -= frontier_size;
            if frontier_size == 0.0 || unvisited_count == 0.0 || search.depth == self.max_moves {
                break;
            }
            progress.advance_by(frontier_size, estimated_square_count)?;
            search.expand_frontier(visitor_bytes, progress.run)?;
        }
        Ok(())
    }

    pub(super) fn plan_count(self, run: &Run) -> Result<Computation<'a, u64>> {
        let (grid, area) = (self.moves.grid, self.compute_bounds().area);
        let segment_computation = if self.is_search_fast(run) { None } else { segment_search::plan_count(&self) };
        let is_cheaper_than_search = |computation: &Computation<u64>| {
            let candidates = [(true, computation.cost()), (false, self.estimate_search_cost(self.compute_bounds()))];
            run.select_cheapest(candidates, |&(_, cost)| cost).is_some_and(|(uses_segments, _)| uses_segments)
        };
        if let Some(computation) = segment_computation.filter(is_cheaper_than_search) {
            return Ok(computation);
        }
        if let Some(cells) =
            grid.cells.filter(|_| self.moves.has_only_unit_steps() && !grid.has_wrap() && !self.is_exact_length)
        {
            let padded_square_count = (area.rows.len() + 96) as f64 * (area.cols.len() + 96) as f64;
            let cost = Cost {
                seconds: SECONDS_PER_TILED_SQUARE * area.square_count(),
                bytes: tiles::BYTES_PER_SQUARE * padded_square_count,
            };
            // On a thin board the tiles are mostly halo, and may not fit in memory.
            if run.fits_in_memory(cost.bytes) {
                return Ok(Computation::new("breadth-first search over tiles", cost, move |progress| {
                    tiles::count_reachable(&grid, cells, &self.starts, self.max_moves, area.square_count(), progress)
                }));
            }
        }
        self.plan_search(0.0, run, |problem, bounds, progress| {
            let mut count = 0;
            problem.for_each_level(bounds, progress, |_, blocks| {
                count += blocks.iter().map(|block| u64::from(block.bits.count_ones())).sum::<u64>();
                ControlFlow::Continue(0.0)
            })?;
            Ok(count)
        })
    }

    /// Plans to visit a non-empty prefix of `lengths` with one search. `lengths.last` must equal `max_moves`. The
    /// computation returns the number of moves of the last term visited, unless `visit` breaks.
    pub(super) fn plan_sequence(
        self,
        lengths: Progression,
        visit: TermVisitor<'a>,
        run: &Run,
    ) -> Result<Computation<'a, ControlFlow<(), u64>>> {
        let has_sparse_terms = lengths.last as f64 > sequence::MAX_MOVES_PER_TERM as f64 * lengths.len();
        if has_sparse_terms && self.is_exact_length && !self.moves.is_reversible() {
            let first_term = Self { max_moves: lengths.first, ..self }.plan_count(run)?;
            return Ok(first_term.map(move |count| Ok(visit(lengths.first, count).map_continue(|()| lengths.first))));
        }
        self.plan_search(0.0, run, move |problem, bounds, progress| {
            Ok(sequence::visit_terms(problem, lengths, bounds, progress, visit)?.map_continue(|()| lengths.last))
        })
    }

    pub(super) fn plan_map(self, run: &Run) -> Result<Computation<'a, Map<Option<u64>>>> {
        let grid = self.moves.grid;
        if grid.is_plane() {
            let advice = message!["give a board such as 21x21, with ", option("from").with_square(10, 10)];
            return Err(Error::invalid("a map needs a bounded board, not the plane").with_advice(advice));
        }
        let map_bytes = Map::<Option<u64>>::estimate_bytes(&grid);
        self.plan_search(map_bytes, run, move |problem, bounds, progress| {
            let mut map = Map::from_fn(&grid, |_| None);
            problem.for_each_level(bounds, progress, |distance, blocks| {
                blocks.iter().flat_map(|block| block.iter_squares()).for_each(|square| map.set(square, Some(distance)));
                ControlFlow::Continue(map_bytes)
            })?;
            Ok(map)
        })
    }

    /// Plans the search for the first square, in row-major order, at the maximum distance from the starts.
    pub(super) fn plan_farthest(self, run: &Run) -> Result<Computation<'a, (Square, u64)>> {
        self.plan_search(0.0, run, |problem, bounds, progress| {
            let mut farthest = (problem.starts[0], 0);
            problem.for_each_level(bounds, progress, |distance, blocks| {
                let first_square = blocks.iter().min().and_then(|block| block.iter_squares().next());
                farthest = first_square.map_or(farthest, |square| (square, distance));
                ControlFlow::Continue(0.0)
            })?;
            Ok((problem.moves.grid.to_user_square(farthest.0), farthest.1))
        })
    }
}
