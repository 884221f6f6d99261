//! The moves on a board without blocked squares as a few segments of offsets, with closed-form sums over them.
//!
//! Along a segment, the number of origins at which an offset fits is piecewise linear in each axis. So a sum costs O(1)
//! per linear interval, regardless of the length of the rides.

use boardcount_board::{Axis, Grid, Square};
use boardcount_piece::{Offset, Ray};
use num_integer::Integer;

use super::{Area, Moves, Segment, SignedSegment, Span};

/// Segments are compared pairwise, so their number is limited. Rides also intersect, and each intersection adds a term.
const MAX_SEGMENTS: f64 = 2048.0;
const MAX_RIDE_SEGMENTS: f64 = 256.0;

const ORIGIN: Square = Square::new(0, 0);

pub struct OffsetSegments {
    /// Inclusion-exclusion terms that count each offset once, in its shortest form (see `compute_canonical_bounds`).
    pub terms: Vec<SignedSegment>,
    grid: Grid<'static>,
}

impl Moves<'_> {
    /// Estimates the number of segments of destinations per square on an empty board. `None` if they are too many.
    pub(crate) fn estimate_segment_count(&self) -> Option<f64> {
        let compute_wraps_per_step =
            |axis: Axis, delta: i64| if axis.wraps { delta.abs() as f64 / axis.len as f64 } else { 0.0 };
        let count_segments = |ray: &Ray| {
            let wraps_per_step = compute_wraps_per_step(self.grid.rows, ray.step.rows)
                + compute_wraps_per_step(self.grid.cols, ray.step.cols);
            1.0 + self.count_ray_steps(ray) as f64 * wraps_per_step
        };
        let ride_segment_count: f64 = self.rays.iter().map(count_segments).sum();
        let segment_count = ride_segment_count + (self.leaps.offset_runs().len() + self.lame_leaps.len()) as f64;
        (self.arcs.is_none()
            && self.grid.area() > 0.0
            && ride_segment_count <= MAX_RIDE_SEGMENTS
            && segment_count <= MAX_SEGMENTS)
            .then_some(segment_count)
    }

    pub(super) fn iter_leap_segments(&self) -> impl Iterator<Item = Segment> {
        let offset_runs = self.leaps.offset_runs().iter();
        offset_runs.map(|offset_run| {
            Segment::new(Square::new(offset_run.row, offset_run.first_col), Offset::new(0, 1), offset_run.len())
        })
    }

    /// Returns the offsets of `ray` on an empty board, without wrapping.
    pub(super) fn build_ray_segment(&self, ray: &Ray) -> Option<Segment> {
        Some(self.count_ray_steps(ray))
            .filter(|&step_count| step_count > 0)
            .map(|step_count| Segment::from_ride(ray.step, step_count))
    }
}

impl OffsetSegments {
    /// `allows_stay` adds the zero offset. Returns `None` if the moves depend on the square or form too many segments.
    pub fn new(moves: &Moves, allows_stay: bool) -> Option<Self> {
        Self::from_move_sets(&[moves], allows_stay)
    }

    /// The offsets at which either of two pieces can move onto the other.
    pub fn from_symmetric_closure(moves: &Moves) -> Option<Self> {
        if moves.is_reversible() {
            Self::new(moves, false)
        } else {
            Self::from_move_sets(&[moves, &moves.to_reversed()], false)
        }
    }

    fn from_move_sets(move_sets: &[&Moves], allows_stay: bool) -> Option<Self> {
        if !move_sets.iter().all(|moves| moves.is_translation_invariant() && moves.estimate_segment_count().is_some()) {
            return None;
        }
        let grid = Grid::from_axes(move_sets[0].grid.rows, move_sets[0].grid.cols);
        let mut segments = Vec::from_iter(allows_stay.then_some(Segment::from_square(ORIGIN)));
        for moves in move_sets {
            let rides = moves.rays.iter().filter_map(|ray| moves.build_ray_segment(ray));
            segments.extend(
                moves
                    .iter_leap_segments()
                    .chain(rides.flat_map(|ride| ride.clip_and_wrap(compute_canonical_bounds(&grid), &grid))),
            );
        }
        Some(Self { terms: SignedSegment::build_union(segments), grid })
    }

    /// Returns the offsets with rows and columns swapped.
    pub fn to_transposed(&self) -> Self {
        let transpose_term = |&SignedSegment { segment: Segment { first, step, len }, coefficient }| SignedSegment {
            segment: Segment::new(Square::new(first.col, first.row), Offset::new(step.cols, step.rows), len),
            coefficient,
        };
        Self {
            terms: self.terms.iter().map(transpose_term).collect(),
            grid: Grid::from_axes(self.grid.cols, self.grid.rows),
        }
    }

    /// Returns the terms translated by `offset`, in their shortest form.
    pub fn translate_terms(&self, offset: Square) -> impl Iterator<Item = SignedSegment> {
        self.terms.iter().flat_map(move |&SignedSegment { segment, coefficient }| {
            segment
                .translate(offset)
                .clip_and_wrap(compute_canonical_bounds(&self.grid), &self.grid)
                .map(move |segment| SignedSegment { segment, coefficient })
        })
    }

    /// Returns the number of moves, summed over all squares. The board must not be the plane.
    pub fn count_all_moves(&self) -> i128 {
        self.count_moves_with_offset(ORIGIN)
    }

    /// Like [`Self::count_all_moves`], but only over the squares `s` for which `s + offset` is on the board.
    pub fn count_moves_with_offset(&self, offset: Square) -> i128 {
        SignedSegment::sum_terms(&self.terms, |other_offsets| self.count_origins(offset, other_offsets))
    }

    /// Counts the pairs of a square `s` and an offset `d` in `other_offsets` with `s + offset` and `s + d` on the
    /// board.
    pub fn count_origins(&self, offset: Square, other_offsets: Segment) -> i128 {
        let (extent, Segment { first, step, .. }) = (Area::ORIGIN.enclose(Area::from_square(offset)), other_offsets);
        let axes =
            [(self.grid.rows, extent.rows, first.row, step.rows), (self.grid.cols, extent.cols, first.col, step.cols)];
        let count_origins_at = |offset_index: i64| -> i128 {
            let origin_counts = axes.map(|(axis, extent, from, delta)| {
                let position = from + offset_index * delta;
                if axis.wraps {
                    axis.len
                } else {
                    (axis.len - (extent.last.max(position) - extent.first.min(position))).max(0)
                }
            });
            i128::from(origin_counts[0]) * i128::from(origin_counts[1])
        };
        if other_offsets.len == 1 {
            return count_origins_at(0);
        }
        // The slope changes where the other offset enters and leaves `extent`.
        let (mut indices, mut breakpoints) = (other_offsets.index_span(), [0; 6]);
        for (axis_index, (axis, extent, from, delta)) in
            axes.into_iter().enumerate().filter(|(_, (axis, ..))| !axis.wraps)
        {
            let valid_span = Span::new(extent.last - (axis.len - 1), extent.first + (axis.len - 1));
            let inner_steps = extent.find_steps_inside(from, delta);
            indices = indices.intersect(valid_span.find_steps_inside(from, delta));
            breakpoints[2 * axis_index..][..2]
                .copy_from_slice(&[inner_steps.first, inner_steps.last.saturating_add(1)]);
        }
        breakpoints[4..].copy_from_slice(&[i64::MIN, i64::MAX]);
        breakpoints.sort_unstable();
        let intervals =
            breakpoints.windows(2).map(|pair| indices.intersect(Span::new(pair[0], pair[1].saturating_sub(1))));
        intervals.filter(|interval| interval.len() > 0).map(|interval| sum_quadratic(count_origins_at, interval)).sum()
    }

    /// Returns the number of moves from `squares`.
    pub fn count_moves_from(&self, squares: Segment) -> i128 {
        SignedSegment::sum_terms(&self.terms, |offsets| self.count_valid_pairs(squares, offsets))
    }

    /// An upper bound on the number of sums that [`Self::count_moves_from`] evaluates for a segment of destinations.
    pub fn estimate_sum_count(&self) -> f64 {
        let max_len = self.terms.iter().map(|term| term.segment.len).max().unwrap_or(0);
        self.terms.iter().map(|term| compute_step_lcm(term.segment.step).min(max_len) as f64).sum()
    }

    /// Counts the pairs from `squares` and `offsets` whose sum is on the board.
    fn count_valid_pairs(&self, squares: Segment, offsets: Segment) -> i128 {
        let Segment { first, step, .. } = offsets.translate(squares.first);
        let axes = [
            (self.grid.rows, first.row, squares.step.rows, step.rows),
            (self.grid.cols, first.col, squares.step.cols, step.cols),
        ];
        let bounded_axes = || axes.into_iter().filter(|(axis, ..)| !axis.wraps);
        let axis_span = |axis: Axis| Span::new(0, axis.len - 1);
        let square_indices = bounded_axes().filter(|&(.., offset_delta)| offset_delta == 0).fold(
            squares.index_span(),
            |square_indices, (axis, from, square_delta, _)| {
                square_indices.intersect(axis_span(axis).find_steps_inside(from, square_delta))
            },
        );
        // Negative where no offset fits.
        let count_offsets_at = |square_index: i64| {
            let offset_indices = bounded_axes().filter(|&(.., offset_delta)| offset_delta != 0).fold(
                offsets.index_span(),
                |offset_indices, (axis, from, square_delta, offset_delta)| {
                    offset_indices
                        .intersect(axis_span(axis).find_steps_inside(from + square_index * square_delta, offset_delta))
                },
            );
            offset_indices.last - offset_indices.first + 1
        };
        // Indices that differ by `period` round identically, so on a residue class this is a minimum of linear
        // functions.
        let period = compute_step_lcm(step);
        let sum_residue_class = |first_index: i64| {
            sum_positive_values(
                &|index| count_offsets_at(first_index + index * period),
                Span::new(0, (square_indices.last - first_index) / period),
            )
        };
        square_indices
            .iter()
            .take_while(|first_index| first_index - square_indices.first < period)
            .map(sum_residue_class)
            .sum()
    }
}

/// Returns the box that contains each offset exactly once, in its shortest form.
fn compute_canonical_bounds(grid: &Grid) -> Area {
    let [rows, cols] = [grid.rows, grid.cols].map(Axis::displacement_bounds).map(|(min, max)| Span::new(min, max));
    Area { rows, cols }
}

/// Returns the least common multiple of the non-zero components of `step`.
fn compute_step_lcm(step: Offset) -> i64 {
    step.rows.abs().max(1).lcm(&step.cols.abs().max(1))
}

/// Sums a function that is quadratic over `span`, by Newton's forward differences.
fn sum_quadratic(function: impl Fn(i64) -> i128, span: Span) -> i128 {
    let ([a, b, c], len) = ([0, 1, 2].map(|index| function(span.first + index)), span.len() as u128);
    let pair_count = len * (len - 1) / 2;
    let triple_count = pair_count * len.saturating_sub(2) / 3;
    len as i128 * a + pair_count as i128 * (b - a) + triple_count as i128 * (c - 2 * b + a)
}

/// Sums the positive values of a concave function by bisection. It is linear where its first and last slopes are equal.
fn sum_positive_values(function: &impl Fn(i64) -> i64, span: Span) -> i128 {
    let (first_value, last_value) = (function(span.first), function(span.last));
    let is_linear =
        || span.len() <= 2 || function(span.first + 1) - first_value == last_value - function(span.last - 1);
    if (first_value > 0) == (last_value > 0) && is_linear() {
        return (i128::from(first_value) + i128::from(last_value)).max(0) * i128::from(span.len()) / 2;
    }
    let middle = span.first.midpoint(span.last);
    sum_positive_values(function, Span::new(span.first, middle))
        + sum_positive_values(function, Span::new(middle + 1, span.last))
}
