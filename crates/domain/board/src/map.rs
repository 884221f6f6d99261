//! A per-square result.

use num_bigint::BigUint;

use super::{Grid, Square};

/// A value for each open square of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map<T> {
    row_count: usize,
    col_count: usize,
    cells: Vec<Option<T>>,
}

impl<T> Map<T> {
    #[doc(hidden)]
    pub fn estimate_bytes(grid: &Grid) -> f64 {
        // A board with no columns still costs memory for each row.
        grid.area().max(grid.rows.len as f64) * size_of::<Option<T>>() as f64
    }

    /// Calls `compute_value` for each open square, in row-major order.
    #[doc(hidden)]
    pub fn from_fn(grid: &Grid, mut compute_value: impl FnMut(Square) -> T) -> Self {
        let cells = grid.squares().map(|square| grid.is_open(square).then(|| compute_value(square))).collect();
        Self { row_count: grid.rows.len as usize, col_count: grid.cols.len as usize, cells }
    }

    /// Returns a map with `transform` applied to each value.
    #[doc(hidden)]
    pub fn map_values<U>(&self, transform: impl Fn(&T) -> U) -> Map<U> {
        Map {
            row_count: self.row_count,
            col_count: self.col_count,
            cells: self.cells.iter().map(|cell| cell.as_ref().map(&transform)).collect(),
        }
    }

    /// Replaces the value on an open square.
    #[doc(hidden)]
    pub fn set(&mut self, square: Square, value: T) {
        self.cells[square.row as usize * self.col_count + square.col as usize] = Some(value);
    }

    /// Iterates over the values of the open squares, in row-major order.
    #[doc(hidden)]
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.cells.iter_mut().flatten()
    }

    /// The rows from the top, each with its squares from the left. A blocked square is `None`.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Option<T>]> {
        (0..self.row_count).map(|row| &self.cells[row * self.col_count..][..self.col_count])
    }

    /// Returns the numbers of rows and columns.
    pub fn size(&self) -> (u64, u64) {
        (self.row_count as u64, self.col_count as u64)
    }

    /// Returns the value on `square`, or `None` if it is blocked or off the board.
    pub fn get(&self, square: impl Into<Square>) -> Option<&T> {
        let Square { row, col } = square.into().resolve_within(self.row_count as i64, self.col_count as i64)?;
        self.cells[row as usize * self.col_count + col as usize].as_ref()
    }
}

#[doc(hidden)]
impl Map<BigUint> {
    /// Reduces each count modulo `modulus`, which must not be zero.
    pub fn reduce_modulo(&mut self, modulus: u64) {
        self.values_mut().for_each(|count| *count %= modulus);
    }
}
