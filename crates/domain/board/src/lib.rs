//! Boards: the squares, points or vertices that pieces occupy. A board is validated once, on construction, so the
//! solvers need not check it.

mod ambiguity;
mod display;
pub mod graph_draft;
mod graph_options;
pub mod grid;
mod locate;
mod map;
pub mod names;
pub mod network;
mod outline;
pub mod read;
pub mod source_vertices;
mod square;
pub mod text;

use std::fmt;
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use boardcount_math::Weight;
use boardcount_math::decimal::Decimal;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::machine::Buffer;
use boardcount_runtime::{Error, Result};

pub(crate) use graph_options::GraphOptions;
pub use graph_options::{RepeatedEdges, Vertices};
pub use grid::{Axis, Grid};
use grid::{BLOCKED, OPEN, decode_pipe_digit};
pub use locate::ResolvedStarts;
pub use map::Map;
use names::Names;
use network::Network;
pub use outline::Outline;
pub use read::{BoardFormat, BoardReader, Legend};
pub use square::Square;

pub const MAX_SIDE_LENGTH: u64 = 1_000_000_000;

/// The maximum length of one side of a board whose squares are all open. Only the transfer-matrix solver for strips
/// supports such lengths.
pub const MAX_STRIP_LENGTH: u64 = 1_000_000_000_000_000_000;

/// The maximum area of a board that is not plain (that has a blocked square or a pipe). Each square takes one byte,
/// allocated before the memory limit is known.
pub(crate) const MAX_CELLS: u64 = if usize::BITS < 64 { 1 << 28 } else { 1 << 31 };

/// The maximum number of points or vertices, and of open squares for which `place` builds a conflict graph.
pub const MAX_VERTICES: usize = 1 << 22;

/// Converts `count` to `usize`. Fails if it exceeds `MAX_VERTICES`.
pub fn check_vertex_count(count: u64) -> Result<usize> {
    if count > MAX_VERTICES as u64 {
        return Err(Error::too_large(format!("a graph has at most {MAX_VERTICES} vertices, but this one has {count}")));
    }
    Ok(count as usize)
}

fn check_area(rows: u64, cols: u64) -> Result<()> {
    if rows.saturating_mul(cols) > MAX_CELLS {
        return Err(Error::too_large(format!(
            "a board with blocked squares has at most {MAX_CELLS} squares, but this one is {rows}x{cols}"
        )));
    }
    Ok(())
}

/// The coordinate of `0,0` on the finite grid that represents the plane. The limits on coordinates and move counts keep
/// every walk away from that grid's edges.
const PLANE_ORIGIN: i64 = 1 << 61;

/// A rectangle of open and blocked squares, the unbounded plane, a set of points, or a graph.
///
/// Points and vertices form a single row of squares: in file order, or in numeric order for an edge list of integers.
/// [`Board::square`] looks one up by name, and [`Board::name`] is its inverse.
///
/// ```
/// use boardcount::{Board, Square};
///
/// let board: Board = "
///     S..#
///     ....
/// ".parse()?;
/// assert_eq!(board.size(), Some((2, 4)));
/// assert_eq!(board.square("d1")?, Square::new(1, 3));
/// # Ok::<(), boardcount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    #[doc(hidden)]
    pub layout: Layout,
    #[doc(hidden)]
    pub outline: Outline,
    #[doc(hidden)]
    pub wrap: Wrap,
    /// Whether blocked squares are holes instead of walls. See [`Board::with_holes`].
    #[doc(hidden)]
    pub has_holes: bool,
    /// The names of the points or vertices.
    #[doc(hidden)]
    pub names: Names,
    /// The row-major indices of the cells that are marked as a start.
    start_indices: Vec<u32>,
    /// The row-major indices of the cells that are marked as a goal. `None` if the legend has no goal character.
    goal_indices: Option<Vec<u32>>,
    /// The squares of a FEN position's pieces. Each is blocked, unless a walk starts on it.
    piece_squares: Vec<Square>,
    /// One weight per square in row-major order, or per point or vertex.
    #[doc(hidden)]
    pub weights: Option<Arc<[Weight]>>,
    /// The unresolved ambiguities, each with the error for a question that depends on it.
    ambiguities: Vec<(Ambiguity, Error)>,
    /// One warning for each skipped line of the input files.
    warnings: Vec<String>,
}

/// The kind of a board, with its squares, points or vertices.
#[derive(Clone, Debug)]
pub enum Layout {
    Plane,
    /// `cells` is `None` if every square is open.
    Rectangle {
        rows: u64,
        cols: u64,
        cells: Option<Cells>,
        has_blocked_squares: bool,
    },
    Points(Vec<Point>),
    Graph(Arc<Network>),
}

/// The coordinates x, y and z. If all points have the same z, it is normalised to 0.
pub type Point = [Decimal; 3];

/// The cells of a rectangle in row-major order, in the buffer that they were read into. A cell is a bit mask of the
/// sides that its square connects to, such as [`OPEN`] or [`BLOCKED`].
#[derive(Clone)]
pub struct Cells(Arc<dyn Deref<Target = [u8]> + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for Cells {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.0.iter()).finish()
    }
}

/// Which edges of a board are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// None.
    #[default]
    Flat,
    /// Left and right.
    Cylinder,
    /// Left and right, and top and bottom.
    Torus,
}

/// A property that the board's source does not determine. A question is rejected only if its answer could depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    /// Whether the links of an asymmetric matrix are arcs (directed) or edges (undirected).
    Direction,
    /// Whether the numbers that an edge list skips are isolated vertices.
    MissingVertices,
    /// Which vertex each item of an unlabelled list belongs to.
    VertexOrder,
    /// Whether a repeated edge is one move or several.
    RepeatedEdges,
    /// Whether a route's length is its number of moves or the weight of its edges.
    EdgeWeights,
    /// Whether a placement's size is its number of pieces or the weight of its points or vertices.
    VertexWeights,
}

impl Board {
    /// Creates a board with every square open. `rows` and `cols` are at most 10^9, except that one of them may be up to
    /// 10^18 for the counts that have a `Recurrence`.
    pub fn plain(rows: u64, cols: u64) -> Result<Self> {
        if rows.min(cols) > MAX_SIDE_LENGTH || rows.max(cols) > MAX_STRIP_LENGTH {
            return Err(Error::too_large(format!(
                "a board's side is at most 10^9, or 10^18 along a narrow strip, but this one is {rows}x{cols}"
            )));
        }
        Ok(Self::new(Layout::Rectangle { rows, cols, cells: None, has_blocked_squares: false }))
    }

    /// The unbounded plane, for walks, reach and paths.
    pub fn plane() -> Self {
        Self::new(Layout::Plane)
    }

    /// A triangle of a hexagonal grid: the squares of `side` x `side` with row + col < `side`.
    pub fn triangle(side: u64) -> Result<Self> {
        Self::from_outline(side, Outline::Triangle(side as i64))
    }

    /// A hexagon with `side` cells along each edge: a square of 2 `side` - 1 rows without its top left and bottom right
    /// corners.
    pub fn hexagon(side: u64) -> Result<Self> {
        Self::from_outline(side.saturating_mul(2).saturating_sub(1), Outline::Hexagon(side as i64))
    }

    fn from_outline(row_count: u64, outline: Outline) -> Result<Self> {
        check_area(row_count, row_count)?;
        let mut cells = vec![BLOCKED; (row_count * row_count) as usize];
        for (row, row_cells) in (0..).zip(cells.chunks_mut(row_count.max(1) as usize)) {
            let inside_cols = outline.col_range(row, row_count as i64);
            row_cells[inside_cols.start as usize..inside_cols.end as usize].fill(OPEN);
        }
        Ok(Self { outline, ..Self::from_cells(row_count, row_count, cells)? })
    }

    /// Creates a board from one flag per square in row-major order: `true` is open.
    pub fn from_mask(rows: u64, cols: u64, open_flags: impl IntoIterator<Item = bool>) -> Result<Self> {
        Self::from_cells(
            rows,
            cols,
            open_flags.into_iter().map(|is_open| if is_open { OPEN } else { BLOCKED }).collect::<Vec<_>>(),
        )
    }

    /// Creates a board of pipes from one digit per square in row-major order. The digits connect these sides: 0 none, 1
    /// all four, 2 up and down, 3 left and right, 4 up and right, 5 down and right, 6 down and left, 7 up and left.
    ///
    /// `digits` yields chunks of any length, such as rows, so that a large map need not be held in memory twice.
    pub fn from_pipe_digits(
        rows: u64,
        cols: u64,
        digit_chunks: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Self> {
        let mut cells = Buffer::default();
        for chunk in digit_chunks {
            let (digits, offset) = (chunk.as_ref(), cells.len());
            if let Some(digit) = digits.iter().copied().max().filter(|&digit| digit > 7) {
                return Err(Error::invalid(format!("{digit} is not a pipe; pipes are the digits 0 to 7")));
            }
            cells.grow(offset + digits.len())?;
            cells[offset..].iter_mut().zip(digits).for_each(|(cell, &digit)| *cell = decode_pipe_digit(digit));
            if cells.len() as u64 > MAX_CELLS {
                break;
            }
        }
        Self::from_cells(rows, cols, cells)
    }

    fn from_cells(
        rows: u64,
        cols: u64,
        cells: impl Deref<Target = [u8]> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Result<Self> {
        let plain_board = Self::plain(rows, cols)?;
        check_area(rows, cols)?;
        if rows * cols != cells.len() as u64 {
            return Err(Error::invalid(format!(
                "a {rows}x{cols} board needs {} squares, but {} were given",
                rows * cols,
                cells.len()
            )));
        }
        Ok(match cells.iter().copied().min() {
            None | Some(OPEN) => plain_board,
            Some(min_cell) => Self::new(Layout::Rectangle {
                rows,
                cols,
                cells: Some(Cells(Arc::new(cells))),
                has_blocked_squares: min_cell == BLOCKED,
            }),
        })
    }

    fn from_points(mut points: Vec<Point>, names: Names) -> Self {
        if points.iter().all(|[.., z]| *z == points[0][2]) {
            points.iter_mut().for_each(|[.., z]| *z = Decimal::ZERO);
        }
        Self { names, ..Self::new(Layout::Points(points)) }
    }

    fn new(layout: Layout) -> Self {
        let (start_indices, piece_squares, ambiguities, warnings) = Default::default();
        let (outline, names) = (Outline::Rectangle, Names::Numbered(0));
        Self {
            layout,
            outline,
            wrap: Wrap::Flat,
            has_holes: false,
            names,
            start_indices,
            goal_indices: None,
            piece_squares,
            weights: None,
            ambiguities,
            warnings,
        }
    }

    /// Blocks `squares` in addition to any existing walls. The board must be a rectangle of at most 2^31 squares.
    pub fn with_walls(self, squares: impl IntoIterator<Item = impl Into<Square>>) -> Result<Self> {
        let Some((rows, cols)) = self.size() else {
            return Err(Error::invalid("only a rectangular board can have walls"));
        };
        let mut walls =
            squares.into_iter().map(|square| self.resolve_square(square.into())).collect::<Result<Vec<_>>>()?;
        if walls.is_empty() {
            return Ok(self);
        }
        check_area(rows, cols)?;
        let grid = self.try_grid()?;
        let mut cells = grid.cells.map_or_else(|| vec![OPEN; (rows * cols) as usize], <[u8]>::to_vec);
        walls.iter().for_each(|&wall| cells[grid.index_of(wall)] = BLOCKED);
        let mut board = Self { layout: Self::from_cells(rows, cols, cells)?.layout, ..self };
        walls.sort_unstable();
        board.piece_squares.retain(|square| walls.binary_search(square).is_err());
        Ok(board)
    }

    /// Sets one weight per square (in row-major order, including blocked squares), or per point or vertex. Only
    /// `Place::weighted` uses them.
    pub fn with_weights(self, weights: impl IntoIterator<Item = impl Into<Weight>>) -> Result<Self> {
        let (weights, expected_count) =
            (weights.into_iter().map(Into::into).collect::<Arc<[Weight]>>(), self.as_grid().area());
        if weights.len() as f64 != expected_count {
            let (weight_count, summary) = (weights.len(), self.summary());
            return Err(Error::invalid(format!(
                "{weight_count} weights do not fit the board ({summary}); expected {expected_count}"
            )));
        }
        Ok(Self { weights: Some(weights), ..self }.without_ambiguity(Ambiguity::VertexWeights))
    }

    /// Joins opposite edges of the board. Fails if `wrap` is not `Flat` and the board is not a rectangle.
    pub fn with_wrap(self, wrap: Wrap) -> Result<Self> {
        if wrap != Wrap::Flat && (self.size().is_none() || self.outline != Outline::Rectangle) {
            let advice = message!["omit ", option("cylinder"), " and ", option("torus")];
            return Err(Error::invalid("only a rectangular board has edges to join").with_advice(advice));
        }
        Ok(Self { wrap, ..self })
    }

    /// If `has_holes`, blocked squares are holes: they do not stop a rider or a lame leap, and are not a hopper's
    /// screen.
    #[must_use]
    pub fn with_holes(self, has_holes: bool) -> Self {
        Self { has_holes, ..self }
    }

    /// Returns the numbers of rows and columns, if the board is a rectangle or is cut from one.
    pub fn size(&self) -> Option<(u64, u64)> {
        match self.layout {
            Layout::Rectangle { rows, cols, .. } => Some((rows, cols)),
            _ => None,
        }
    }

    /// Returns a warning for each skipped line of the board's file, such as a title. No skipped line can affect an
    /// answer.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Prefixes each warning with `name`, the name of the board's source.
    #[doc(hidden)]
    pub fn with_warning_prefix(mut self, name: &str) -> Self {
        self.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
        self
    }

    /// Returns the board as a [`Grid`]. Fails if it is a set of points or a graph.
    #[doc(hidden)]
    pub fn try_grid(&self) -> Result<Grid<'_>> {
        let build_axis = |len: u64, wraps| Axis { len: len as i64, wraps };
        match &self.layout {
            Layout::Plane => {
                let unbounded_axis = build_axis(2 * PLANE_ORIGIN as u64, false);
                Ok(Grid {
                    rows: unbounded_axis,
                    cols: unbounded_axis,
                    cells: None,
                    has_walls: false,
                    origin: PLANE_ORIGIN,
                })
            }
            Layout::Rectangle { rows, cols, cells, has_blocked_squares } => Ok(Grid {
                rows: build_axis(*rows, self.wrap == Wrap::Torus),
                cols: build_axis(*cols, self.wrap != Wrap::Flat),
                cells: cells.as_ref().map(|cells| &cells.0[..]),
                has_walls: *has_blocked_squares && !self.has_holes,
                origin: 0,
            }),
            Layout::Points(_) => Err(Error::invalid("a set of points has no squares; use it with 'place disk:R'")),
            Layout::Graph(_) => Err(Error::invalid("a graph has no squares; use it with the piece 'graph'")),
        }
    }

    /// Like [`Self::try_grid`], but represents points and vertices as a single row.
    #[doc(hidden)]
    pub fn as_grid(&self) -> Grid<'_> {
        let vertex_count = match &self.layout {
            Layout::Points(points) => points.len(),
            Layout::Graph(network) => network.vertex_count,
            _ => 0,
        };
        self.try_grid().unwrap_or(Grid::from_row_length(vertex_count))
    }
}
