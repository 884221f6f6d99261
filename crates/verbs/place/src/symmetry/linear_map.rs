//! A rotation or reflection as an integer matrix, independent of any board.

use boardcount_piece::{Offset, Ray, Term};

/// A rider's ray or a region of leaps is compared with its image up to this distance, and a ray also at its maximum
/// range.
const MAX_COMPARED_DISTANCE: i64 = 40;

/// The range that stands for an unlimited rider. It is prime, so the rider of a longer leap cannot reach the same
/// offset.
const UNLIMITED_RANGE: i64 = 1_000_003;

/// The matrix that maps `[row, col]` to the new row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LinearMap(pub(crate) [[i64; 2]; 2]);

impl LinearMap {
    pub(crate) const IDENTITY: Self = Self([[1, 0], [0, 1]]);
    const ROTATION_90: Self = Self([[0, 1], [-1, 0]]);
    /// A rotation of the hexagonal grid, whose rows each start half a cell further right.
    const ROTATION_60: Self = Self([[1, 1], [-1, 0]]);
    const TRANSPOSE: Self = Self([[0, 1], [1, 0]]);

    /// Whether `captures` has the rotational symmetry of the hexagonal lattice, and not that of the square one.
    pub(crate) fn is_hexagonal(captures: &[Term]) -> bool {
        Self::ROTATION_60.preserves_terms(captures) && !Self::ROTATION_90.preserves_terms(captures)
    }

    /// Lists the point group of the lattice of `captures`, with [`Self::IDENTITY`] first.
    pub(crate) fn list_point_group(captures: &[Term]) -> Vec<Self> {
        let rotations = if Self::is_hexagonal(captures) { Self::ROTATION_60 } else { Self::ROTATION_90 }.list_powers();
        rotations.iter().copied().chain(rotations.iter().map(|rotation| rotation.compose(Self::TRANSPOSE))).collect()
    }

    #[inline]
    pub(crate) fn apply(self, [row, col]: [i64; 2]) -> [i64; 2] {
        let [top, bottom] = self.0;
        [top[0] * row + top[1] * col, bottom[0] * row + bottom[1] * col]
    }

    #[inline]
    pub(crate) fn compose(self, first: Self) -> Self {
        let [top, bottom] = first.0;
        let (left, right) = (self.apply([top[0], bottom[0]]), self.apply([top[1], bottom[1]]));
        Self([[left[0], right[0]], [left[1], right[1]]])
    }

    /// Lists the powers, from [`Self::IDENTITY`] to the inverse.
    pub(crate) fn list_powers(self) -> Vec<Self> {
        std::iter::successors(Some(Self::IDENTITY), |&power| {
            Some(self.compose(power)).filter(|&next| next != Self::IDENTITY)
        })
        .collect()
    }

    /// Whether it maps rows and columns to rows and columns.
    pub(crate) fn is_axis_aligned(self) -> bool {
        self.0.iter().all(|matrix_row| matrix_row.contains(&0))
    }

    /// Whether it preserves the set of offsets that `terms` reach on an empty board, whatever their notation.
    pub(crate) fn preserves_terms(self, terms: &[Term]) -> bool {
        let is_image_reached = |offset: [i128; 2]| {
            let image = self.0.map(|[a, b]| i128::from(a) * offset[0] + i128::from(b) * offset[1]);
            terms.iter().any(|term| reaches_offset(term, image))
        };
        terms.iter().all(|term| match *term {
            Term::Leap(Offset { rows, cols }) | Term::Lame(Offset { rows, cols }) => {
                is_image_reached([rows.into(), cols.into()])
            }
            Term::Ray(Ray { step, max_step_count: range, .. }) => {
                let max_steps = range.map_or(UNLIMITED_RANGE.into(), i128::from);
                let step_counts =
                    (1..=max_steps.min(MAX_COMPARED_DISTANCE.into())).chain([max_steps.min(UNLIMITED_RANGE.into())]);
                step_counts
                    .map(|step_count| [step.rows, step.cols].map(|coordinate| i128::from(coordinate) * step_count))
                    .all(is_image_reached)
            }
            // The symmetries of the square grid preserve a region, and map pipes to pipes.
            _ if self.is_axis_aligned() => true,
            _ => {
                let coordinate_range = || (-MAX_COMPARED_DISTANCE..=MAX_COMPARED_DISTANCE).map(i128::from);
                let mut offsets = coordinate_range().flat_map(|rows| coordinate_range().map(move |cols| [rows, cols]));
                !reaches_offset(term, [MAX_COMPARED_DISTANCE.into(), 0])
                    && offsets.all(|offset| !reaches_offset(term, offset) || is_image_reached(offset))
            }
        })
    }
}

fn reaches_offset(term: &Term, [rows, cols]: [i128; 2]) -> bool {
    let (row_distance, col_distance) = (rows.unsigned_abs(), cols.unsigned_abs());
    match *term {
        _ if row_distance + col_distance == 0 => false,
        Term::Leap(leap) | Term::Lame(leap) => [rows, cols] == [leap.rows.into(), leap.cols.into()],
        Term::Ray(Ray { step, max_step_count: range, .. }) => {
            let (step_rows, step_cols) = (i128::from(step.rows), i128::from(step.cols));
            let step_count = rows.checked_div(step_rows).or(cols.checked_div(step_cols)).unwrap_or(0);
            let is_in_range = step_count > 0 && range.is_none_or(|range| step_count <= range.into());
            is_in_range
                && [rows, cols] == [step_rows, step_cols].map(|coordinate| coordinate.saturating_mul(step_count))
        }
        Term::Diamond(size) => row_distance + col_distance <= size.into(),
        Term::Square(size) => row_distance.max(col_distance) <= size.into(),
        Term::Disk(ref radius) => {
            row_distance.saturating_pow(2).saturating_add(col_distance.saturating_pow(2))
                <= radius.compute_max_squared_distance()
        }
        Term::Pipes => row_distance + col_distance == 1,
        Term::Graph => false,
    }
}
