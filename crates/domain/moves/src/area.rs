//! Integer intervals and rectangles, used as bounding boxes of squares and of move offsets.

use boardcount_board::{Axis, Grid, Square};
use boardcount_piece::Offset;

/// The closed integer interval from `first` to `last`; empty if `last < first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: i64,
    pub last: i64,
}

/// A rectangle of squares or of offsets. Along a wrapping axis it may extend past the board, and then wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub rows: Span,
    pub cols: Span,
}

impl Span {
    pub fn new(first: i64, last: i64) -> Self {
        Self { first, last }
    }

    pub fn len(self) -> i64 {
        self.last.saturating_sub(self.first).saturating_add(1).max(0)
    }

    /// The maximum absolute value of the endpoints.
    pub fn max_abs(self) -> i64 {
        self.first.abs().max(self.last.abs())
    }

    pub fn iter(self) -> std::ops::RangeInclusive<i64> {
        self.first..=self.last
    }

    pub fn translate(self, delta: i64) -> Self {
        Self::new(self.first + delta, self.last + delta)
    }

    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.first.max(other.first), self.last.min(other.last))
    }

    /// Returns the smallest span that contains both.
    pub fn enclose(self, other: Self) -> Self {
        Self::new(self.first.min(other.first), self.last.max(other.last))
    }

    /// Returns the integers `k`, of either sign, for which `from + k * delta` lies in this span.
    #[inline]
    pub(crate) fn find_steps_inside(self, from: i64, delta: i64) -> Self {
        let (min_displacement, max_displacement) = (self.first - from, self.last - from);
        match delta {
            0 if min_displacement <= 0 && max_displacement >= 0 => Self::new(i64::MIN, i64::MAX),
            0 => Self::new(0, -1),
            // Fast paths that avoid two divisions.
            1 => Self::new(min_displacement, max_displacement),
            -1 => Self::new(-max_displacement, -min_displacement),
            2.. => Self::new(-(-min_displacement).div_euclid(delta), max_displacement.div_euclid(delta)),
            _ => Self::new(-max_displacement.div_euclid(-delta), (-min_displacement).div_euclid(-delta)),
        }
    }

    /// Bounds the positions after `move_count` displacements within `delta_bounds`. Endpoints saturate beyond any
    /// board.
    fn advance_by(self, delta_bounds: Self, move_count: u64) -> Self {
        const MAX_COORDINATE: i128 = 3 << 61;
        let advance_endpoint = |position: i64, delta: i64| {
            (i128::from(position) + i128::from(delta) * i128::from(move_count))
                .clamp(-MAX_COORDINATE / 3, MAX_COORDINATE) as i64
        };
        if self.len() == 0 {
            self
        } else {
            Self::new(advance_endpoint(self.first, delta_bounds.first), advance_endpoint(self.last, delta_bounds.last))
        }
    }

    /// Returns the part that lies on `axis`. On a wrapping axis it starts on the board, and is at most one period long.
    fn clip_to_axis(self, axis: Axis) -> Self {
        match axis.resolve_position(self.first) {
            Some(first) if axis.wraps && self.len() < axis.len => Self::new(first, first + self.len() - 1),
            _ if axis.wraps => Self::new(0, axis.len - 1),
            _ => self.intersect(Self::new(0, axis.len - 1)),
        }
    }

    /// Returns the index of `position` in this span, or `None` if it lies outside.
    #[inline]
    pub fn find_index(self, position: i64, axis: Axis) -> Option<i64> {
        let index = position - self.first;
        let index = if axis.wraps { axis.resolve_position(index)? } else { index };
        (index >= 0 && index <= self.last - self.first).then_some(index)
    }
}

impl Area {
    pub const ORIGIN: Self = Self { rows: Span { first: 0, last: 0 }, cols: Span { first: 0, last: 0 } };

    pub fn from_square(square: Square) -> Self {
        Self { rows: Span::new(square.row, square.row), cols: Span::new(square.col, square.col) }
    }

    pub fn from_offset(offset: Offset) -> Self {
        Self::from_square(Square::new(offset.rows, offset.cols))
    }

    pub fn from_grid(grid: &Grid) -> Self {
        Self { rows: Span::new(0, grid.rows.len - 1), cols: Span::new(0, grid.cols.len - 1) }
    }

    pub fn to_corners(self) -> [Square; 4] {
        let Self { rows, cols } = self;
        [(rows.first, cols.first), (rows.first, cols.last), (rows.last, cols.first), (rows.last, cols.last)]
            .map(Square::from)
    }

    pub fn square_count(self) -> f64 {
        self.rows.len() as f64 * self.cols.len() as f64
    }

    pub fn is_empty(self) -> bool {
        self.rows.len() == 0 || self.cols.len() == 0
    }

    pub fn intersect(self, other: Self) -> Self {
        Self { rows: self.rows.intersect(other.rows), cols: self.cols.intersect(other.cols) }
    }

    /// Returns the bounding box of both rectangles.
    pub fn enclose(self, other: Self) -> Self {
        Self { rows: self.rows.enclose(other.rows), cols: self.cols.enclose(other.cols) }
    }

    /// Returns the integers `k`, of either sign, for which `from + k * step` lies in this box, ignoring wrapping.
    pub fn find_steps_inside(self, from: Square, step: Offset) -> Span {
        self.rows.find_steps_inside(from.row, step.rows).intersect(self.cols.find_steps_inside(from.col, step.cols))
    }

    /// Bounds the squares reachable from this box in exactly `move_count` moves with offsets in `offset_bounds`.
    pub fn advance_by(self, offset_bounds: Self, move_count: u64) -> Self {
        Self {
            rows: self.rows.advance_by(offset_bounds.rows, move_count),
            cols: self.cols.advance_by(offset_bounds.cols, move_count),
        }
    }

    /// Bounds the squares reachable from this box in at most `move_count` moves.
    pub fn expand_by(self, offset_bounds: Self, move_count: u64) -> Self {
        self.advance_by(offset_bounds.enclose(Self::ORIGIN), move_count)
    }

    /// Returns the box of the negated offsets.
    pub fn to_reversed(self) -> Self {
        let negate = |span: Span| Span::new(-span.last, -span.first);
        Self { rows: negate(self.rows), cols: negate(self.cols) }
    }

    /// The maximum absolute coordinate (Chebyshev radius) of a box of offsets.
    pub fn max_abs(self) -> i64 {
        self.rows.max_abs().max(self.cols.max_abs())
    }

    /// Returns the part that lies on `grid`, with each square once.
    pub fn clip_to_grid(self, grid: &Grid) -> Self {
        Self { rows: self.rows.clip_to_axis(grid.rows), cols: self.cols.clip_to_axis(grid.cols) }
    }

    /// Whether the box reaches an edge of `grid`. The plane is represented by a finite grid, so a question whose box
    /// does so must be rejected.
    pub fn touches_edge(self, grid: &Grid) -> bool {
        let touches_axis_end = |span: Span, axis: Axis| span.first <= 0 || span.last >= axis.len - 1;
        !self.is_empty() && (touches_axis_end(self.rows, grid.rows) || touches_axis_end(self.cols, grid.cols))
    }

    /// Returns false if no two squares of the box differ by `offset`.
    pub fn can_fit_offset(self, offset: Offset, grid: &Grid) -> bool {
        let fits_axis = |span: Span, delta: i64, axis: Axis| delta.abs() < span.len() || (axis.wraps && span.len() > 1);
        fits_axis(self.rows, offset.rows, grid.rows) && fits_axis(self.cols, offset.cols, grid.cols)
    }

    pub fn contains(self, square: Square, grid: &Grid) -> bool {
        self.rows.find_index(square.row, grid.rows).is_some() && self.cols.find_index(square.col, grid.cols).is_some()
    }

    /// Returns the row-major index of `square` in this box, or `None` if it lies outside.
    #[inline]
    pub fn find_index(self, square: Square, grid: &Grid) -> Option<usize> {
        let (row, col) = (self.rows.find_index(square.row, grid.rows)?, self.cols.find_index(square.col, grid.cols)?);
        Some((row * (self.cols.last - self.cols.first + 1) + col) as usize)
    }

    /// The squares in row-major order. The box must be a result of [`Self::clip_to_grid`].
    pub fn iter_squares(self, grid: &Grid) -> impl Iterator<Item = Square> {
        let rows = self.rows.iter().filter(move |_| !self.is_empty()).filter_map(|row| grid.rows.resolve_position(row));
        rows.flat_map(move |row| {
            self.cols.iter().filter_map(move |col| Some(Square::new(row, grid.cols.resolve_position(col)?)))
        })
    }
}
