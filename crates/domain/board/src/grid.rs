//! The solvers' view of a board: a rectangle of cells whose opposite edges may be joined.

use boardcount_piece::Offset;

use super::Square;

/// A cell is a bit mask of the sides that it connects to. An ordinary open square has all four, and a blocked one none.
pub const NORTH: u8 = 1;
pub const EAST: u8 = 2;
pub const SOUTH: u8 = 4;
pub const WEST: u8 = 8;
pub const OPEN: u8 = NORTH | EAST | SOUTH | WEST;
pub const BLOCKED: u8 = 0;

/// For each side: its bit, the offset of the neighbour across it, and that neighbour's facing side.
pub const SIDES: [(u8, Offset, u8); 4] = [
    (NORTH, Offset::new(-1, 0), SOUTH),
    (EAST, Offset::new(0, 1), WEST),
    (SOUTH, Offset::new(1, 0), NORTH),
    (WEST, Offset::new(0, -1), EAST),
];

/// Returns the cell for a pipe `digit`. Branchless selects vectorise, whereas a table lookup would not.
#[inline]
pub(super) fn decode_pipe_digit(digit: u8) -> u8 {
    let pipes = [OPEN, NORTH | SOUTH, EAST | WEST, NORTH | EAST, SOUTH | EAST, SOUTH | WEST, NORTH | WEST];
    (1..).zip(pipes).fold(BLOCKED, |cell, (pipe_digit, pipe)| cell | (u8::from(digit == pipe_digit) * pipe))
}

/// The rows or the columns of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The number of rows or columns.
    pub len: i64,
    /// Whether the two ends are joined, as on a cylinder or a torus.
    pub wraps: bool,
}

/// A borrowed view of a board's squares. The plane is represented as a grid without blocked squares, so large that no
/// valid question reaches its edges.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    pub rows: Axis,
    pub cols: Axis,
    /// In row-major order; `None` if every square is open.
    pub cells: Option<&'a [u8]>,
    /// Whether some blocked square stops riders and lame leaps.
    pub has_walls: bool,
    /// The grid coordinate, on both axes, of the user's `0,0`. It is nonzero only for the plane.
    pub origin: i64,
}

impl Axis {
    pub fn without_wrap(len: i64) -> Self {
        Self { len, wraps: false }
    }

    /// Maps `position` into `0..len`. Returns `None` if it is out of range and the axis does not wrap.
    #[inline]
    pub fn resolve_position(self, position: i64) -> Option<i64> {
        if (0..self.len).contains(&position) {
            Some(position)
        } else {
            (self.wraps && self.len > 0).then(|| position.rem_euclid(self.len))
        }
    }

    /// Returns the minimum and maximum of the displacement range that covers each destination exactly once.
    pub fn displacement_bounds(self) -> (i64, i64) {
        let max_distance = (self.len - 1).max(0);
        if self.wraps { (-(max_distance / 2), self.len / 2) } else { (-max_distance, max_distance) }
    }

    /// Returns the displacement within [`Self::displacement_bounds`] that is equivalent to `shift`, or `None` if
    /// `shift` always leaves the board.
    pub fn normalize_shift(self, shift: i64) -> Option<i64> {
        let (min_shift, max_shift) = self.displacement_bounds();
        let shift = if self.wraps { self.resolve_position(shift - min_shift)? + min_shift } else { shift };
        (min_shift..=max_shift).contains(&shift).then_some(shift)
    }
}

impl Grid<'_> {
    pub fn from_axes(rows: Axis, cols: Axis) -> Self {
        Self { rows, cols, cells: None, has_walls: false, origin: 0 }
    }

    /// Creates the single row that holds the `len` points or vertices of a board without squares.
    pub fn from_row_length(len: usize) -> Self {
        Self::from_axes(Axis::without_wrap(1), Axis::without_wrap(len as i64))
    }

    pub fn is_plane(&self) -> bool {
        self.origin != 0
    }

    pub fn has_wrap(&self) -> bool {
        self.rows.wraps || self.cols.wraps
    }

    pub fn area(&self) -> f64 {
        self.rows.len as f64 * self.cols.len as f64
    }

    pub fn open_count(&self) -> u128 {
        // Summing in `u8` vectorises, and a chunk of 128 cells cannot overflow it.
        let count_open_cells = |cells: &[u8]| cells.iter().map(|&cell| u8::from(cell != BLOCKED)).sum::<u8>();
        match self.cells {
            Some(cells) => cells.chunks(128).map(|chunk| u128::from(count_open_cells(chunk))).sum(),
            None => self.rows.len as u128 * self.cols.len as u128,
        }
    }

    /// Returns the row-major index of `square`. Not valid on the plane.
    #[inline]
    pub fn index_of(&self, square: Square) -> usize {
        (square.row * self.cols.len + square.col) as usize
    }

    #[inline]
    pub fn cell_at(&self, square: Square) -> u8 {
        self.cells.map_or(OPEN, |cells| cells[self.index_of(square)])
    }

    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        self.cell_at(square) != BLOCKED
    }

    #[inline]
    pub fn is_wall(&self, square: Square) -> bool {
        self.has_walls && !self.is_open(square)
    }

    /// Returns the square at `offset` from `from`, open or not, or `None` if it is off the board.
    #[inline]
    pub fn apply_offset(&self, from: Square, offset: Offset) -> Option<Square> {
        Some(Square::new(
            self.rows.resolve_position(from.row + offset.rows)?,
            self.cols.resolve_position(from.col + offset.cols)?,
        ))
    }

    /// Returns the shortest equivalent of `offset`, or `None` if it always leaves the board or returns to its start.
    pub fn normalize_offset(&self, offset: Offset) -> Option<Offset> {
        let normalized_offset =
            Offset::new(self.rows.normalize_shift(offset.rows)?, self.cols.normalize_shift(offset.cols)?);
        (normalized_offset != Offset::ZERO).then_some(normalized_offset)
    }

    /// Iterates over all squares in row-major order.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let col_count = self.cols.len;
        let row_count = if col_count == 0 { 0 } else { self.rows.len };
        (0..row_count).flat_map(move |row| (0..col_count).map(move |col| Square::new(row, col)))
    }

    /// Describes the grid's shape for the fingerprint of a checkpoint directory. The text must never change.
    pub fn fingerprint_line(&self) -> String {
        let (rows, cols) = (self.rows, self.cols);
        format!("grid {} {} wraps {} {} walls {}", rows.len, cols.len, rows.wraps, cols.wraps, self.has_walls)
    }

    /// Converts `square` from grid coordinates to the user's, by subtracting `origin`.
    pub fn to_user_square(&self, square: Square) -> Square {
        Square::new(square.row - self.origin, square.col - self.origin)
    }
}
