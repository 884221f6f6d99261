//! Squares and their notation.

use std::fmt;

use boardcount_math::decimal::Decimal;

/// A square, counted from 0 at the top left. Negative numbers count from the far edge, except on the
/// plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// Rows down from the top.
    pub row: i64,
    /// Columns right from the left edge.
    pub col: i64,
}

impl Square {
    /// The square in this row and column.
    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }

    /// Resolves negative coordinates for a board of `rows` x `cols`. Returns `None` if the square is off that board.
    #[doc(hidden)]
    pub fn resolve_within(self, rows: i64, cols: i64) -> Option<Self> {
        let is_on_board = (-rows..rows).contains(&self.row) && (-cols..cols).contains(&self.col);
        is_on_board.then(|| Self::new(self.row.rem_euclid(rows), self.col.rem_euclid(cols)))
    }

    /// Parses `row,col` or chess notation, without checking the square against a board.
    #[doc(hidden)]
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_coordinates(text.trim()).or_else(|| Self::parse_algebraic(text.trim()))
    }

    /// Parses `row,col`, with or without parentheses.
    pub(super) fn parse_coordinates(text: &str) -> Option<Self> {
        let inner_text = text.strip_prefix('(').and_then(|suffix| suffix.strip_suffix(')')).unwrap_or(text);
        let (row, col) = inner_text.split_once(',')?;
        let parse_coordinate = |text: &str| Decimal::parse(&text.trim().replace('_', ""))?.to_i64();
        Some(Self::new(parse_coordinate(row)?, parse_coordinate(col)?))
    }

    /// Parses chess notation such as `a1`, whose rank counts from the bottom. After file `z` comes `aa`.
    pub(super) fn parse_algebraic(text: &str) -> Option<Self> {
        let (file, rank) = text.split_at(text.find(|ch: char| !ch.is_ascii_alphabetic())?);
        let rank = rank.parse::<i64>().ok().filter(|&number| number > 0 && !rank.starts_with('+'))?;
        let to_digit = |ch: u8| i64::from(ch.to_ascii_lowercase() - b'a') + 1;
        let file = file.bytes().try_fold(0i64, |number, ch| number.checked_mul(26)?.checked_add(to_digit(ch)))?;
        (file > 0).then_some(Self::new(-rank, file - 1))
    }
}

impl From<(i64, i64)> for Square {
    fn from((row, col): (i64, i64)) -> Self {
        Self::new(row, col)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.row, self.col)
    }
}
