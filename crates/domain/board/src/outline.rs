//! The triangles and hexagons that are cut from a square array of hexagonal cells, in which each row starts half a cell
//! further right than the row above.

use std::ops::Range;

/// A board's boundary. The squares outside it are blocked, and are omitted from pictures with hexagonal cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Rectangle,
    /// Holds the number of cells along each side.
    Triangle(i64),
    /// Holds the number of cells along each side.
    Hexagon(i64),
}

impl Outline {
    /// Returns the columns of `row` that are inside the outline, on a board with `col_count` columns.
    pub fn col_range(self, row: i64, col_count: i64) -> Range<i64> {
        match self {
            Self::Rectangle => 0..col_count,
            Self::Triangle(side) => 0..side - row,
            Self::Hexagon(side) => (side - 1 - row).max(0)..(3 * side - 2 - row).min(col_count),
        }
    }
}
