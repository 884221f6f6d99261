//! The internal form of a `reach` question, with the bounds of its search and its cost model.

use boardcount_board::{Axis, Square};
use boardcount_moves::{Area, Moves, Span, SquareSet};
use boardcount_runtime::machine::costs::breadth_first_search::{SECONDS_PER_ARC, SECONDS_PER_LOOKUP, SECONDS_PER_PAGE};
use boardcount_runtime::{Cost, Run};

use super::visited::{PAGE_BYTES, SearchBounds};

const FAST_SEARCH_SECONDS: f64 = 0.2;

#[derive(Clone)]
pub(super) struct ReachProblem<'a> {
    pub(super) moves: Moves<'a>,
    pub(super) starts: SquareSet,
    /// The search stops at the nearest of these.
    pub(super) goals: Option<SquareSet>,
    pub(super) max_moves: u64,
    pub(super) is_exact_length: bool,
}

impl ReachProblem<'_> {
    pub(super) fn compute_bounds(&self) -> SearchBounds {
        let (grid, offset_bounds) = (&self.moves.grid, self.moves.compute_offset_bounds());
        let mut area = self.starts.bounding_box.expand_by(offset_bounds, self.max_moves);
        let mut band = None;
        if let Some(goals) = self.goals.as_ref().filter(|_| !grid.has_wrap()) {
            area = area.intersect(goals.bounding_box.expand_by(offset_bounds.to_reversed(), self.max_moves));
            let detour_span = Span::new(-self.moves.compute_max_detour(), self.moves.compute_max_detour());
            let detour_bounds = self
                .starts
                .bounding_box
                .enclose(goals.bounding_box)
                .expand_by(Area { rows: detour_span, cols: detour_span }, 1);
            // Without obstacles or edges in `detour_bounds`, the board behaves like the plane.
            if self.moves.is_translation_invariant() && detour_bounds.clip_to_grid(grid) == detour_bounds {
                area = area.intersect(detour_bounds);
                band =
                    self.starts.as_single().zip(goals.as_single()).map(|(start, goal)| (start, goal, detour_span.last));
            }
        }
        // A span that crosses a wrapping edge is widened to the whole axis.
        let (board_area, clipped_area) = (Area::from_grid(grid), area.intersect(Area::from_grid(grid)));
        let rows = if grid.rows.wraps && clipped_area.rows != area.rows { board_area.rows } else { clipped_area.rows };
        let cols = if grid.cols.wraps && clipped_area.cols != area.cols { board_area.cols } else { clipped_area.cols };
        SearchBounds { area: Area { rows, cols }, band }
    }

    /// Estimates the maximum number of squares that the search visits.
    pub(super) fn estimate_square_count(&self, bounds: SearchBounds) -> f64 {
        if self.moves.arcs.is_some() {
            return bounds.area.square_count();
        }
        bounds.area.square_count().min(self.starts.len() as f64 * self.estimate_squares_per_start(bounds))
    }

    fn estimate_squares_per_start(&self, bounds: SearchBounds) -> f64 {
        let (grid, offset_bounds, degree) =
            (&self.moves.grid, self.moves.compute_offset_bounds(), self.moves.compute_max_degree());
        let mut max_count = Area::from_square(self.starts[0])
            .expand_by(offset_bounds, self.max_moves)
            .clip_to_grid(grid)
            .square_count();
        // The search stops at a goal, and on a plain board no obstacle delays that.
        if let Some(min_separation) =
            self.find_min_separation().filter(|_| grid.cells.is_none() && self.moves.rays.is_empty())
        {
            let (band_length, band_width) = (
                min_separation + 2.0 * self.moves.compute_max_detour() as f64,
                4.0 * self.moves.compute_max_detour() as f64,
            );
            max_count = max_count.min(band_length * if bounds.band.is_some() { band_width } else { 4.0 * band_length });
        }
        if self.moves.is_collinear() && !grid.has_wrap() {
            max_count = max_count.min(bounds.area.rows.len().max(bounds.area.cols.len()) as f64);
        }
        // Moves commute, so the number of multisets of moves, binomial(degree + max_moves, max_moves), is a bound.
        let (smaller_term, larger_term) = (degree.min(self.max_moves as f64), degree.max(self.max_moves as f64));
        max_count.min(
            (1..=smaller_term.min(64.0) as u32)
                .map(|index| (larger_term + f64::from(index)) / f64::from(index))
                .product(),
        )
    }

    /// Lists the (start, goal) pairs that may be connected, or returns `None` if there are too many pairs.
    pub(super) fn list_feasible_pairs(&self) -> Option<Vec<(Square, Square)>> {
        let mut pairs = self.starts.list_pairs(self.goals.as_ref()?, self.moves.tuning)?;
        pairs.retain(|&(start, goal)| self.moves.may_connect(start, goal));
        Some(pairs)
    }

    /// Returns the minimum Chebyshev distance over the feasible pairs.
    fn find_min_separation(&self) -> Option<f64> {
        let grid = &self.moves.grid;
        let compute_axis_distance =
            |delta: i64, axis: Axis| axis.normalize_shift(delta).unwrap_or(delta).unsigned_abs();
        let compute_separation = |(a, b): (Square, Square)| {
            compute_axis_distance(b.row - a.row, grid.rows).max(compute_axis_distance(b.col - a.col, grid.cols))
        };
        Some(self.list_feasible_pairs()?.into_iter().map(compute_separation).min()? as f64)
    }

    pub(super) fn estimate_search_cost(&self, bounds: SearchBounds) -> Cost {
        let (moves, square_count) = (&self.moves, self.estimate_square_count(bounds));
        let needs_cycle_detection = self.is_exact_length && !moves.is_reversible();
        let revisit_factor = if needs_cycle_detection {
            1.0 + square_count.sqrt().min(self.max_moves as f64) / 40.0
        } else {
            1.0 + f64::from(self.is_exact_length)
        };
        if moves.arcs.is_some() {
            let (page_count, arc_count) =
                ((square_count / 64.0).ceil(), square_count * (1.0 + moves.estimate_degree()));
            return Cost {
                seconds: SECONDS_PER_ARC * arc_count * revisit_factor + SECONDS_PER_PAGE * page_count,
                bytes: 1.1 * page_count * PAGE_BYTES,
            };
        }
        let max_pages = (bounds.area.rows.len() as f64 / 64.0 + 2.0) * (bounds.area.cols.len() as f64 / 64.0 + 2.0);
        // Squares found by long leaps lie far apart.
        let leap_distances = moves
            .leaps
            .offset_runs()
            .iter()
            .map(|offset_run| offset_run.row.abs().max(offset_run.first_col.max(-offset_run.last_col)));
        let ray_distances = moves.rays.iter().map(|ray| Area::from_offset(ray.step).max_abs());
        let min_move_distance = leap_distances.chain(ray_distances).min().unwrap_or(1).clamp(1, 64) as f64;
        let reaches_only_lines = moves.is_collinear() || self.max_moves == 1;
        let squares_per_page = if reaches_only_lines {
            64.0 / min_move_distance
        } else {
            4096.0 / (min_move_distance * min_move_distance)
        };
        let squares_per_page = if bounds.band.is_some() { squares_per_page.min(600.0) } else { squares_per_page };
        let page_count = max_pages.min(square_count / squares_per_page + 4.0 * self.starts.len() as f64);
        // Unlimited rays and wide offset runs are processed a word at a time, so their cost per square is negligible.
        let per_square_move_count =
            moves.rays.iter().filter(|ray| !moves.is_unlimited(ray)).count() + moves.lame_leaps.len();
        let lookup_count =
            moves.leaps.offset_runs().len().min(8) + 4 * (per_square_move_count + 4 * usize::from(moves.has_pipes));
        // On a wrapping board rays are slower, and much slower if each square is visited at both parities.
        let wrap_factor = match (moves.grid.has_wrap() && !moves.rays.is_empty(), self.is_exact_length) {
            (false, _) => 1.0,
            (true, false) => 2.0,
            (true, true) => 9.0,
        };
        let seconds_per_square = SECONDS_PER_LOOKUP * (lookup_count + 3) as f64 * wrap_factor;
        Cost {
            seconds: square_count * seconds_per_square * revisit_factor + SECONDS_PER_PAGE * page_count,
            bytes: 1.1 * page_count * PAGE_BYTES,
        }
    }

    /// Whether the search fits the coordinate range of the plane and the resource limits of `run`.
    pub(super) fn is_within_limits(&self, run: &Run) -> bool {
        let (bounds, grid) = (self.compute_bounds(), &self.moves.grid);
        !(grid.is_plane() && bounds.area.touches_edge(grid))
            && run.admit_cost(self.estimate_search_cost(bounds)).is_ok()
    }

    pub(super) fn is_search_fast(&self, run: &Run) -> bool {
        let cost = self.estimate_search_cost(self.compute_bounds());
        cost.seconds < FAST_SEARCH_SECONDS && run.fits_in_memory(cost.bytes)
    }
}
