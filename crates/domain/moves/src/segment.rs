//! Arithmetic progressions of squares. Two segments are intersected in closed form, regardless of their lengths.

use boardcount_board::{Axis, Grid, Square};
use boardcount_piece::Offset;
use num_integer::Integer;

use super::cone::cross_product;
use super::{Area, Span};

/// The step between horizontal neighbours, and the canonical step of a single-square segment.
const UNIT_COLUMN_STEP: Offset = Offset::new(0, 1);

/// One or more evenly spaced squares or offsets, indexed from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Segment {
    pub first: Square,
    pub step: Offset,
    pub len: i64,
}

/// An inclusion-exclusion term: each square of `segment` counts `coefficient` times.
#[derive(Clone, Copy, Debug)]
pub struct SignedSegment {
    pub segment: Segment,
    pub coefficient: i64,
}

impl Segment {
    pub(crate) fn new(first: Square, step: Offset, len: i64) -> Self {
        Self { first, step: if len == 1 { UNIT_COLUMN_STEP } else { step }, len }
    }

    pub fn from_square(square: Square) -> Self {
        Self::new(square, UNIT_COLUMN_STEP, 1)
    }

    /// The offsets of the first `step_count` steps of a ride.
    pub fn from_ride(step: Offset, step_count: u64) -> Self {
        Self::new(Square::new(step.rows, step.cols), step, step_count as i64)
    }

    pub fn index_span(self) -> Span {
        Span::new(0, self.len - 1)
    }

    #[inline]
    pub fn get_square(self, index: i64) -> Square {
        Square::new(self.first.row + index * self.step.rows, self.first.col + index * self.step.cols)
    }

    pub fn iter_squares(self) -> impl Iterator<Item = Square> {
        (0..self.len).map(move |index| self.get_square(index))
    }

    /// Returns the squares at `indices`, or `None` if `indices` is empty.
    pub fn get_subsegment(self, indices: Span) -> Option<Self> {
        (indices.len() > 0).then(|| Self::new(self.get_square(indices.first), self.step, indices.len()))
    }

    /// Adds `square` to each offset.
    pub fn translate(self, square: Square) -> Self {
        Self { first: Square::new(square.row + self.first.row, square.col + self.first.col), ..self }
    }

    #[inline]
    fn compute_offset_to(self, square: Square) -> Offset {
        Offset::new(square.row - self.first.row, square.col - self.first.col)
    }

    /// Returns the component of `offset` along an axis on which `step` is non-zero.
    fn project_offset(self, offset: Offset) -> i64 {
        if self.step.rows != 0 { offset.rows } else { offset.cols }
    }

    #[inline]
    pub fn find_index(self, square: Square) -> Option<i64> {
        let displacement =
            Some(self.compute_offset_to(square)).filter(|&displacement| cross_product(displacement, self.step) == 0)?;
        let (index, remainder) = self.project_offset(displacement).div_rem(&self.project_offset(self.step));
        (remainder == 0 && (0..self.len).contains(&index)).then_some(index)
    }

    /// Returns the squares common to both segments, in the order of `self`.
    #[inline]
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (displacement, determinant) = (self.compute_offset_to(other.first), cross_product(self.step, other.step));
        if determinant == 0 {
            return (cross_product(displacement, self.step) == 0).then(|| self.intersect_collinear(other))?;
        }
        // Cramer's rule gives the indices at which the lines cross, each multiplied by `determinant`.
        let compute_scaled_index = |step: Offset| cross_product(displacement, step) * determinant.signum();
        let (scaled_self_index, scaled_other_index, determinant) =
            (compute_scaled_index(other.step), compute_scaled_index(self.step), determinant.abs());
        let is_inside =
            |scaled_index: i128, len: i64| scaled_index >= 0 && scaled_index <= determinant * i128::from(len - 1);
        let is_crossing = is_inside(scaled_self_index, self.len)
            && is_inside(scaled_other_index, other.len)
            && scaled_self_index % determinant == 0
            && scaled_other_index % determinant == 0;
        is_crossing.then(|| Self::from_square(self.get_square((scaled_self_index / determinant) as i64)))
    }

    /// [`Self::intersect`] for collinear segments.
    fn intersect_collinear(self, other: Self) -> Option<Self> {
        let [other_start, other_end] =
            [0, other.len - 1].map(|index| self.project_offset(self.compute_offset_to(other.get_square(index))));
        let (self_step, other_step) = (self.project_offset(self.step), self.project_offset(other.step).abs());
        let candidate_indices = self.index_span().intersect(
            Span::new(other_start.min(other_end), other_start.max(other_end)).find_steps_inside(0, self_step),
        );
        let bezout = self_step.extended_gcd(&other_step);
        if candidate_indices.len() == 0 || other_start % bezout.gcd != 0 {
            return None;
        }
        // The common indices solve `index * self_step = other_start` modulo `other_step`.
        let period = other_step / bezout.gcd;
        let solution = i128::from(other_start / bezout.gcd) * i128::from(bezout.x);
        let first_index =
            candidate_indices.first + (solution - i128::from(candidate_indices.first)).rem_euclid(period.into()) as i64;
        let len = (candidate_indices.last - first_index).div_euclid(period) + 1;
        let step = if len > 1 { Offset::ZERO.add_steps(self.step, period) } else { UNIT_COLUMN_STEP };
        (len > 0).then(|| Self::new(self.get_square(first_index), step, len))
    }

    /// Returns the subsegments in `area`, in order. Along a wrapping axis `area` must span the axis, and squares wrap.
    pub(crate) fn clip_and_wrap(self, area: Area, grid: &Grid) -> impl Iterator<Item = Self> + use<> {
        let (Self { first, step, .. }, rows, cols) = (self, grid.rows, grid.cols);
        let find_indices_inside = |span: Span, axis: Axis, from, delta| {
            if axis.wraps { self.index_span() } else { span.find_steps_inside(from, delta) }
        };
        let (row_indices, col_indices) = (
            find_indices_inside(area.rows, rows, first.row, step.rows),
            find_indices_inside(area.cols, cols, first.col, step.cols),
        );
        let mut remaining_indices = self.index_span().intersect(row_indices).intersect(col_indices);
        let wrap_position = |span: Span, axis: Axis, position: i64| {
            if axis.wraps { span.first + (position - span.first).rem_euclid(axis.len) } else { position }
        };
        std::iter::from_fn(move || {
            let Square { row, col } = self.get_subsegment(remaining_indices)?.first;
            let first = Square::new(wrap_position(area.rows, rows, row), wrap_position(area.cols, cols, col));
            let len = remaining_indices.len().min(area.find_steps_inside(first, step).last + 1);
            remaining_indices.first += len;
            Some(Self::new(first, step, len))
        })
    }

    /// Returns the same squares in row-major order.
    fn to_ascending(self) -> Self {
        if self.step > Offset::ZERO { self } else { Self::new(self.get_square(self.len - 1), -self.step, self.len) }
    }
}

impl SignedSegment {
    /// Returns inclusion-exclusion terms that count each square of `segments` exactly once.
    pub fn build_union(segments: impl IntoIterator<Item = Segment>) -> Vec<Self> {
        let mut terms: Vec<Self> = Vec::new();
        for segment in segments.into_iter().map(Segment::to_ascending) {
            let previous_term_count = terms.len();
            terms.push(Self { segment, coefficient: 1 });
            for index in 0..previous_term_count {
                let Self { segment: other, coefficient } = terms[index];
                terms.extend(other.intersect(segment).map(|segment| Self { segment, coefficient: -coefficient }));
            }
            // Without combining like terms, each segment through a common square would double their number.
            if terms.len() > previous_term_count + 1 {
                combine_like_terms(&mut terms);
            }
        }
        terms
    }

    /// Sums a function over the squares that `terms` count. `sum_segment` gives its sum over one segment.
    pub fn sum_terms(terms: &[Self], sum_segment: impl Fn(Segment) -> i128) -> i128 {
        terms.iter().map(|term| i128::from(term.coefficient) * sum_segment(term.segment)).sum()
    }

    /// Returns the number of squares that `terms` count.
    pub fn count_squares(terms: &[Self]) -> i128 {
        Self::sum_terms(terms, |segment| segment.len.into())
    }
}

fn combine_like_terms(terms: &mut Vec<SignedSegment>) {
    terms.sort_by_key(|term| term.segment);
    terms.dedup_by(|next, previous| {
        let is_same_segment = next.segment == previous.segment;
        previous.coefficient += if is_same_segment { next.coefficient } else { 0 };
        is_same_segment
    });
    terms.retain(|term| term.coefficient != 0);
}
