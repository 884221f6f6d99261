//! A strip's shape, and the order in which its squares are swept. A *layer* is a line of squares across it.

use boardcount_board::{Axis, Board, Grid, Layout, MAX_STRIP_LENGTH, Square, Wrap};
use boardcount_math::sort_short_list_by_key;
use boardcount_moves::Moves;
use boardcount_piece::Term;
use boardcount_runtime::{Error, Result};

/// The side of a board whose length is the n of a [`Recurrence`](boardcount_math::Recurrence).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The board has n rows.
    Rows,
    /// The board has n columns.
    Cols,
}

/// A board of fixed width and variable length. Its squares are *anchored*: a negative coordinate along the strip is a
/// fixed distance from the far end.
#[derive(Clone, Debug)]
pub struct Strip {
    /// The side whose length varies.
    variable_side: Side,
    pub(super) width: u64,
    wrap: Wrap,
    /// Whether the walls are holes, which moves may pass over.
    has_holes: bool,
    pub(super) walls: Vec<Square>,
    /// Whether the strip was narrowed from the requested width, for cost estimation.
    pub is_narrowed: bool,
}

/// The order in which a strip is swept.
#[derive(Clone, Copy)]
pub struct SweepOrder {
    /// Alternates between both ends, which brings the ends of a ring, or a square and its mirror image, close together.
    pub is_folded: bool,
    /// Starts from the opposite corner, for verification.
    pub is_reversed: bool,
}

impl Strip {
    /// Returns the family of boards that differ from the plain `board` only in the length of `variable_side`.
    pub fn from_board(variable_side: Side, board: &Board) -> Result<Self> {
        let Layout::Rectangle { rows: row_count, cols: col_count, cells: None, .. } = board.layout else {
            return Err(Error::invalid("only a plain rectangular board can be extended into a strip"));
        };
        let width = if variable_side == Side::Rows { col_count } else { row_count };
        Ok(Self {
            variable_side,
            width,
            wrap: board.wrap,
            has_holes: board.has_holes,
            walls: Vec::new(),
            is_narrowed: false,
        })
    }

    pub fn with_walls(self, walls: Vec<Square>) -> Self {
        Self { walls, ..self }
    }

    pub(super) fn with_width(&self, width: u64) -> Self {
        Self { width, walls: Vec::new(), is_narrowed: true, ..*self }
    }

    pub fn build_board(&self, length: u64) -> Result<Board> {
        let [row_count, col_count] = self.orient_axes([length, self.width]);
        Board::plain(row_count, col_count)?
            .with_walls(self.walls.iter().copied())?
            .with_holes(self.has_holes)
            .with_wrap(self.wrap)
    }

    /// Converts `[row, col]` to `[along, across]` coordinates, or back.
    pub fn orient_axes<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.variable_side == Side::Rows { [first, second] } else { [second, first] }
    }

    pub fn get_layer_index(&self, square: Square) -> i64 {
        self.orient_axes([square.row, square.col])[0]
    }

    pub(super) fn check_within_width(&self, square: Square) -> Result<()> {
        let (across, width) = (self.orient_axes([square.row, square.col])[1], self.width as i64);
        let build_error =
            || Error::invalid(format!("{square} is off the strip, whose width is {width}; coordinates start at 0"));
        (-width..width).contains(&across).then_some(()).ok_or_else(build_error)
    }

    /// On a narrowed strip, clamps `square` to the width. Otherwise returns it unchanged.
    pub fn clamp_square(&self, square: Square) -> Square {
        let ([along, across], width) = (self.orient_axes([square.row, square.col]), self.width as i64);
        let [row, col] =
            self.orient_axes([along, if self.is_narrowed { across.clamp(-width, width - 1) } else { across }]);
        Square::new(row, col)
    }

    /// Returns the row and column axes at the maximum length, in which any move fits.
    fn build_axes(&self) -> [Axis; 2] {
        let [row_count, col_count] = self.orient_axes([MAX_STRIP_LENGTH as i64, self.width as i64]);
        [
            Axis { len: row_count, wraps: self.wrap == Wrap::Torus },
            Axis { len: col_count, wraps: self.wrap != Wrap::Flat },
        ]
    }

    /// Returns whether the strip's two ends are joined.
    pub fn is_ring(&self) -> bool {
        self.orient_axes(self.build_axes())[0].wraps
    }

    /// Returns the maximum number of layers that a move crosses. Fails for a rider of unlimited range along the strip.
    pub(super) fn compute_move_span(&self, terms: &[Term]) -> Result<u64> {
        let [along_axis, across_axis] = self.orient_axes(self.build_axes());
        let [row_axis, col_axis] = self.orient_axes([Axis::without_wrap(along_axis.len), across_axis]);
        let moves = Moves::without_side_limit(
            terms,
            Grid { has_walls: !self.walls.is_empty() && !self.has_holes, ..Grid::from_axes(row_axis, col_axis) },
        )?;
        let offset_bounds = moves.compute_offset_bounds();
        let move_span = self.orient_axes([offset_bounds.rows, offset_bounds.cols])[0].max_abs();
        if move_span > along_axis.len / 2 && moves.rays.iter().any(|ray| ray.max_step_count.is_none()) {
            let cause = "this piece rides the whole length of the strip, so no recurrence can be proved";
            return Err(Error::invalid(cause).with_advice("give it a range, as in R3"));
        }
        Ok(move_span as u64)
    }

    /// Returns the index in the sweep order of each of `squares`, on a board of the given `length`.
    pub fn compute_sweep_positions(&self, squares: &[Square], length: u64, sweep_order: SweepOrder) -> Vec<usize> {
        let last_layer = length as i64 - 1;
        let get_sort_key = |square: Square| {
            let [along, across] = self.orient_axes([square.row, square.col]);
            let [along, across] = if sweep_order.is_reversed { [last_layer - along, -across] } else { [along, across] };
            (if sweep_order.is_folded { along.min(last_layer - along) } else { along }, along, across)
        };
        let mut sorted_indices: Vec<usize> = (0..squares.len()).collect();
        sort_short_list_by_key(&mut sorted_indices, |&square_index| get_sort_key(squares[square_index]));
        let mut positions = vec![0; squares.len()];
        sorted_indices.into_iter().enumerate().for_each(|(position, square_index)| positions[square_index] = position);
        positions
    }
}
