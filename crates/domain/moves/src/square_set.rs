//! Sets of start squares and of end squares.

use std::ops::Deref;
use std::sync::Arc;

use boardcount_board::Square;
use boardcount_runtime::{Result, Run, Tuned, Tuning};

use super::Area;

/// The squares that the caller specified, before they are resolved against the board.
#[derive(Clone, Copy, Debug)]
pub enum SquareSelection<'a> {
    One(Square),
    Several(&'a [Square]),
}

impl SquareSelection<'_> {
    /// Fails if the list and its copies would exceed the memory limit of `run`.
    pub fn check_memory(&self, run: &Run) -> Result<()> {
        const MAX_COPIES: f64 = 3.0;
        run.check_memory(MAX_COPIES * size_of_val(self.as_slice()) as f64, "this list of squares")
    }

    pub fn as_slice(&self) -> &[Square] {
        match self {
            Self::One(square) => std::slice::from_ref(square),
            Self::Several(squares) => squares,
        }
    }
}

/// A non-empty, sorted set of squares of a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SquareSet {
    squares: Arc<Vec<Square>>,
    pub bounding_box: Area,
}

impl SquareSet {
    /// `squares` must be sorted, distinct and non-empty.
    pub fn new(squares: Vec<Square>) -> Self {
        let bounding_box =
            squares.iter().map(|&square| Area::from_square(square)).fold(Area::from_square(squares[0]), Area::enclose);
        Self { squares: squares.into(), bounding_box }
    }

    #[inline]
    pub fn has_square(&self, square: Square) -> bool {
        self.squares.binary_search(&square).is_ok()
    }

    /// Returns the square if there is exactly one.
    pub fn as_single(&self) -> Option<Square> {
        (self.len() == 1).then(|| self[0])
    }

    /// Returns the squares that satisfy `predicate`, or `None` if none does.
    pub fn filter_squares(&self, predicate: impl Fn(Square) -> bool) -> Option<Self> {
        let squares: Vec<Square> = self.iter().copied().filter(|&square| predicate(square)).collect();
        (!squares.is_empty()).then(|| Self::new(squares))
    }

    /// Returns the Cartesian product with `others`, or `None` if it is too large to enumerate during planning.
    pub fn list_pairs(&self, others: &Self, tuning: Tuning) -> Option<Vec<(Square, Square)>> {
        const MAX_PAIRS: Tuned<usize> = Tuned { production: 1000, test: 6 };
        let pairs = self.iter().flat_map(|&square| others.iter().map(move |&other| (square, other)));
        (self.len().saturating_mul(others.len()) <= MAX_PAIRS.get(tuning)).then(|| pairs.collect())
    }
}

impl Deref for SquareSet {
    type Target = [Square];

    fn deref(&self) -> &[Square] {
        &self.squares
    }
}
