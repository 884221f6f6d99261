//! A scan order for a box: a lattice basis whose lines are rows, columns or slanted.

use boardcount_board::grid::OPEN;
use boardcount_board::{Grid, Square};
use boardcount_moves::{Area, Cone, Segment, Span};
use boardcount_piece::Offset;
use num_integer::Integer;

/// These limits prevent coordinates from overflowing.
const MAX_SIDE_LEN: i64 = 1 << 30;
const MAX_STEP_DISTANCE: i64 = 1 << 10;

/// Each square is the box's corner plus `line * line_step + position * position_step`.
pub(super) struct ScanBasis {
    pub(super) area: Area,
    line_step: Offset,
    position_step: Offset,
}

impl ScanBasis {
    /// Lists the bases along rows and columns in every direction, and along the extreme rays of `cone`, in which every
    /// move leads forward.
    pub(super) fn list_candidates(area: Area, cone: Cone) -> Vec<Self> {
        if area.is_empty() || area.rows.len().max(area.cols.len()) > MAX_SIDE_LEN {
            return Vec::new();
        }
        let axis_directions = [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(rows, cols)| Offset::new(rows, cols));
        let slanted_directions = cone.extreme_rays().into_iter().filter(|ray| ray.rows != 0 && ray.cols != 0).map(
            |Offset { rows, cols }| {
                let divisor = rows.gcd(&cols);
                Offset::new(rows / divisor, cols / divisor)
            },
        );
        let build_both_orientations = |position_step: Offset| {
            // Bezout's coefficients make the basis unimodular, so every square has integer coordinates.
            let bezout = position_step.rows.extended_gcd(&position_step.cols);
            let line_step = Offset::new(bezout.y, -bezout.x);
            [line_step, -line_step].map(|line_step| Self { area, line_step, position_step })
        };
        let short_directions =
            slanted_directions.filter(|&position_step| Area::from_offset(position_step).max_abs() <= MAX_STEP_DISTANCE);
        axis_directions.into_iter().chain(short_directions).flat_map(build_both_orientations).collect()
    }

    /// Converts `offset` to this basis: `rows` is the number of lines, and `cols` the number of positions.
    pub(super) fn transform_offset(&self, offset: Offset) -> Offset {
        let cross_product = |a: Offset, b: Offset| a.rows * b.cols - a.cols * b.rows;
        let sign = cross_product(self.line_step, self.position_step);
        Offset::new(sign * cross_product(offset, self.position_step), sign * cross_product(self.line_step, offset))
    }

    /// Returns the line and the position of `square`, as in [`Self::transform_offset`].
    pub(super) fn transform_square(&self, square: Square) -> Offset {
        self.transform_offset(Offset::new(square.row - self.area.rows.first, square.col - self.area.cols.first))
    }

    /// Returns the indices of the lines that can meet the box.
    pub(super) fn compute_line_span(&self) -> Span {
        let [first, others @ ..] = self.area.to_corners().map(|corner| self.transform_square(corner).rows);
        others.into_iter().fold(Span::new(first, first), |lines, line| lines.enclose(Span::new(line, line)))
    }

    /// Returns the positions of line `line_index` that lie in the box, and their squares. A slanted line may have none.
    pub(super) fn get_line(&self, line_index: i64) -> (Span, Segment) {
        let Offset { rows, cols } = Offset::ZERO.add_steps(self.line_step, line_index);
        let origin = Square::new(self.area.rows.first + rows, self.area.cols.first + cols);
        let positions = self.area.find_steps_inside(origin, self.position_step);
        let from_origin = Segment { first: origin, step: self.position_step, len: positions.len() };
        (positions, Segment { first: from_origin.get_square(positions.first), ..from_origin })
    }

    /// Returns the maximum number of squares in a line.
    pub(super) fn compute_max_line_len(&self) -> f64 {
        let count_steps = |span: Span, delta: i64| (span.len() as f64 / delta.abs() as f64).ceil();
        count_steps(self.area.rows, self.position_step.rows).min(count_steps(self.area.cols, self.position_step.cols))
    }

    pub(super) fn is_row_major(&self) -> bool {
        self.position_step.rows == 0
    }
}

/// Returns the cells of `squares`. They are copied to `scratch` unless they are contiguous in `grid`.
pub(super) fn gather_cells<'a>(squares: Segment, grid: &Grid<'a>, scratch: &'a mut Vec<u8>) -> &'a [u8] {
    let len = squares.len as usize;
    match grid.cells {
        Some(cells) if len > 0 && squares.step == Offset::new(0, 1) => {
            return &cells[grid.index_of(squares.first)..][..len];
        }
        Some(cells) => {
            scratch.clear();
            scratch.extend(squares.iter_squares().map(|square| cells[grid.index_of(square)]));
        }
        None => scratch.resize(len, OPEN),
    }
    scratch
}
