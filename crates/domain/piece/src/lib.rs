//! Piece definitions: moves and captures, independent of any board.

mod betza;
mod fingerprint;
mod names;
mod parse;
mod radius;
#[cfg(test)]
mod tests;

use std::ops::Neg;

use boardcount_math::sort_short_list;

pub use fingerprint::format_fingerprint_lines;
pub use radius::{DistanceBounds, Radius};

/// A piece, parsed from a name, a Betza string, a form such as `leaper:2,1`, or several of those joined by `+`.
///
/// ```
/// use boardcount::Piece;
///
/// for text in ["Knight", "fmWfcF", "diamond:3", "rook+leaper:4,1"] {
///     assert!(text.parse::<Piece>().is_ok());
/// }
/// assert!("knigth".parse::<Piece>().unwrap_err().to_string().contains("'knight'"));
/// ```
#[derive(Clone, Debug)]
pub struct Piece {
    #[doc(hidden)]
    pub moves: Vec<Term>,
    #[doc(hidden)]
    pub captures: Vec<Term>,
}

/// A displacement: `rows` down and `cols` right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset {
    pub rows: i64,
    pub cols: i64,
}

/// One way to move. A piece's moves are the union of its terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Leap(Offset),
    /// A leap that is blocked by a wall on its path (a lame leaper's move).
    Lame(Offset),
    Ray(Ray),
    /// A leap to any square within this Manhattan distance.
    Diamond(u64),
    /// A leap to any square within this Chebyshev distance.
    Square(u64),
    /// A leap to any square within this Euclidean distance.
    Disk(Radius),
    /// A step along the pipes that the board defines.
    Pipes,
    /// Along the edges of a graph file.
    Graph,
}

/// A leap repeated in a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray {
    pub step: Offset,
    /// The maximum number of steps, or `None` for no limit.
    pub max_step_count: Option<u64>,
    pub hop: Hop,
}

/// Whether a ray must pass over one wall, called its screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hop {
    Never,
    /// Lands anywhere behind the screen.
    Cannon,
    /// Lands right behind the screen.
    Grasshopper,
    /// Starts right before the screen: the reverse of a grasshopper's move.
    ContraGrasshopper,
}

impl Piece {
    /// Returns the parser's warnings. The list is always empty, since ambiguous text is an error.
    pub fn warnings(&self) -> &[String] {
        &[]
    }

    /// Whether the moves and captures are invariant under a 60-degree rotation of the hexagonal grid, whose rows each
    /// start half a cell further right.
    #[doc(hidden)]
    pub fn is_hexagonal(&self) -> bool {
        let rotate_offset = |Offset { rows, cols }| Offset::new(rows + cols, -rows);
        let rotate_term = |term: &Term| match *term {
            Term::Leap(leap) => Some(Term::Leap(rotate_offset(leap))),
            Term::Ray(ray) => Some(Term::Ray(Ray { step: rotate_offset(ray.step), ..ray })),
            _ => None,
        };
        let is_invariant =
            |terms: &[Term]| terms.iter().all(|term| rotate_term(term).is_some_and(|term| terms.contains(&term)));
        is_invariant(&self.moves) && is_invariant(&self.captures)
    }

    fn from_terms(terms: impl IntoIterator<Item = Term>) -> Self {
        let moves: Vec<Term> = terms.into_iter().collect();
        Self { captures: moves.clone(), moves }
    }

    fn merge_terms(&mut self, other: Self) {
        self.moves.extend(other.moves);
        self.captures.extend(other.captures);
    }
}

impl Offset {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(rows: i64, cols: i64) -> Self {
        Self { rows, cols }
    }

    /// Returns `self + step * step_count`.
    pub fn add_steps(self, step: Self, step_count: i64) -> Self {
        Self::new(self.rows + step.rows * step_count, self.cols + step.cols * step_count)
    }

    /// Returns the distinct rotations and reflections of the leap.
    fn list_directions(self) -> Vec<Self> {
        let Self { rows: a, cols: b } = self;
        let images = [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)];
        let mut leaps = images.map(|(rows, cols)| Self::new(rows, cols)).to_vec();
        sort_short_list(&mut leaps, Ord::cmp);
        leaps.dedup();
        leaps
    }
}

impl Neg for Offset {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.rows, -self.cols)
    }
}
