//! Renders boards and results. The modules `page` and `paint` convert a [`Picture`] to a `scene` of primitive shapes,
//! which is written as SVG or PNG.

mod export;
mod geometry;
mod heat_map;
mod marks;
mod page;
mod paint;
#[cfg(feature = "png")]
mod png;
mod scene;

use std::fmt;

use boardcount_board::{Board, Map, Square};
use boardcount_piece::Piece;
use boardcount_runtime::Result;
use num_bigint::BigUint;

use geometry::Geometry;
pub use geometry::project_point;
use heat_map::HeatMap;
use marks::Mark;

/// A board with a result drawn on it, a title and a legend. Its appearance may change between releases.
///
/// ```
/// use boardcount::{Board, Picture, Run, reach};
///
/// let (knight, board) = ("knight".parse()?, Board::plain(8, 8)?);
/// let distances = reach(&knight, &board).from((7, 0)).map(&Run::new())?;
/// let svg = Picture::new(&board, "Knight <a1>")?.distances(&distances).start((7, 0)).to_svg();
/// assert!(svg.contains("Knight &lt;a1&gt;"));
/// # Ok::<(), boardcount::Error>(())
/// ```
///
/// Maps must belong to the same board. Squares outside the board are ignored.
#[must_use]
pub struct Picture<'a> {
    title: String,
    /// The one-line description of the board, drawn below the title.
    board_summary: String,
    geometry: Geometry<'a>,
    heat_map: Option<HeatMap>,
    /// Each mark with its squares, in back-to-front order.
    marks: Vec<(Mark, Vec<Square>)>,
}

impl<'a> Picture<'a> {
    /// Creates a picture of `board`, which must be a rectangle of at most 2048 squares a side, or at most 10,000
    /// points.
    pub fn new(board: &'a Board, title: &str) -> Result<Self> {
        Ok(Self {
            title: title.into(),
            board_summary: board.summary(),
            geometry: Geometry::new(board)?,
            heat_map: None,
            marks: Vec::new(),
        })
    }

    /// Draws hexagons in place of squares, if the piece moves on a hexagonal grid as `hex-wazir` does.
    pub fn for_piece(self, piece: &Piece) -> Self {
        if piece.is_hexagonal() { Self { geometry: self.geometry.into_hexagons(), ..self } } else { self }
    }

    /// Shades the squares by their counts, on a log scale with this caption.
    pub fn counts(self, map: &Map<BigUint>, caption: &str) -> Self {
        Self { heat_map: Some(HeatMap::from_counts(caption, map)), ..self }
    }

    /// Shades each square by the fraction of the `placement_count` placements that have a piece on it.
    pub fn occupancy(self, map: &Map<BigUint>, placement_count: &BigUint) -> Self {
        Self { heat_map: Some(HeatMap::from_fractions(map, placement_count)), ..self }
    }

    /// Shades the squares or pipes by their distances.
    pub fn distances(self, map: &Map<Option<u64>>) -> Self {
        Self { heat_map: Some(HeatMap::from_distances(map)), ..self }
    }

    /// Draws a line through the squares.
    pub fn route(self, squares: &[Square]) -> Self {
        self.with_mark(Mark::Route, squares)
    }

    /// Draws a path from its start, with an arrow on each move. If `is_closed` is set, a last move returns to the
    /// start.
    pub fn path(self, squares: &[Square], is_closed: bool) -> Self {
        let (start, end) = (&squares[..squares.len().min(1)], &squares[squares.len().saturating_sub(1)..]);
        if is_closed {
            self.with_mark(Mark::Path, &[squares, start].concat()).with_endpoints(start, &[])
        } else {
            self.with_mark(Mark::Path, squares).with_endpoints(start, end)
        }
    }

    /// Draws a piece on each of `squares`.
    pub fn pieces(self, squares: &[Square]) -> Self {
        self.with_mark(Mark::Piece, squares)
    }

    /// Draws a line for each pair of a piece and a square that it guards.
    #[doc(hidden)]
    pub fn with_guards(self, pairs: &[[Square; 2]]) -> Self {
        self.with_mark(Mark::Guard, pairs.as_flattened())
    }

    /// Marks the squares that the question fixes as occupied or as empty.
    #[doc(hidden)]
    pub fn with_fixed_squares(self, occupied_squares: &[Square], empty_squares: &[Square]) -> Self {
        self.with_mark(Mark::FixedOccupied, occupied_squares).with_mark(Mark::FixedEmpty, empty_squares)
    }

    /// Marks the squares to which a piece can move, and those on which it can capture. `move_targets` and
    /// `capture_targets` must be sorted.
    #[doc(hidden)]
    pub fn with_targets(self, move_targets: &[Square], capture_targets: &[Square]) -> Self {
        let contains = |squares: &[Square], square: &Square| squares.binary_search(square).is_ok();
        let (shared_targets, move_only_targets): (Vec<Square>, Vec<Square>) =
            move_targets.iter().partition(|square| contains(capture_targets, square));
        let capture_only_targets: Vec<Square> =
            capture_targets.iter().copied().filter(|square| !contains(move_targets, square)).collect();
        self.with_mark(Mark::MoveAndCapture, &shared_targets)
            .with_mark(Mark::Move, &move_only_targets)
            .with_mark(Mark::Capture, &capture_only_targets)
    }

    /// Marks a square as a start.
    pub fn start(self, square: impl Into<Square>) -> Self {
        self.with_mark(Mark::Start, &[square.into()])
    }

    /// Marks a square as an end.
    pub fn end(self, square: impl Into<Square>) -> Self {
        self.with_mark(Mark::End, &[square.into()])
    }

    #[doc(hidden)]
    pub fn with_endpoints(self, starts: &[Square], ends: &[Square]) -> Self {
        self.with_mark(Mark::Start, starts).with_mark(Mark::End, ends)
    }

    fn with_mark(mut self, mark: Mark, squares: &[Square]) -> Self {
        let (row_count, col_count) = (self.geometry.grid.rows.len, self.geometry.grid.cols.len);
        let squares: Vec<Square> =
            squares.iter().filter_map(|square| square.resolve_within(row_count, col_count)).collect();
        self.marks.extend((!squares.is_empty()).then_some((mark, squares)));
        self
    }
}

impl fmt::Debug for Picture<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Picture").field("title", &self.title).finish_non_exhaustive()
    }
}
