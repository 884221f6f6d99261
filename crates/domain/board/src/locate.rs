//! Resolves the squares that a user specifies: by notation, by name, or by the board's start and goal marks.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use boardcount_runtime::error::{message, option, quote_input};
use boardcount_runtime::{Error, Result};

use super::grid::OPEN;
use super::names::Names;
use super::{Ambiguity, Board, Cells, Layout, Square};

const MAX_PLANE_COORDINATE: u64 = 1_000_000_000_000_000_000;

impl Board {
    /// Parses a square of this board, as `row,col` or in chess notation (`a1` is bottom left). A vertex or a point is
    /// specified by its [name](Self::name).
    pub fn square(&self, text: &str) -> Result<Square> {
        let Ok(grid) = self.try_grid() else { return self.find_square_by_name(text) };
        let parse_chess_notation = || Square::parse_algebraic(text.trim()).filter(|_| !grid.is_plane());
        let Some(square) = Square::parse_coordinates(text.trim()).or_else(parse_chess_notation) else {
            let chess_hint = if grid.is_plane() { "" } else { ", or chess notation such as a1" };
            return Err(Error::invalid(format!(
                "{} is not a square; write row,col such as 0,0{chess_hint}",
                quote_input(text)
            )));
        };
        Ok(grid.to_user_square(self.resolve_square_with_label(square, text.trim())?))
    }

    /// Returns the name that a vertex or a point has in its file, or else its number. Returns `None` if `square` is not
    /// a vertex or a point of this board.
    ///
    /// ```
    /// use boardcount::{BoardReader, Run, reach};
    ///
    /// let piece = "graph".parse()?;
    /// let board = BoardReader::new().for_piece(&piece).directed(true).read(b"from,to\nOslo,Bern\nBern,Rome")?;
    /// let route = reach(&piece, &board).from(board.square("Oslo")?).path_to(board.square("Rome")?, &Run::new())?;
    /// let names: Vec<String> = route.into_iter().flatten().filter_map(|vertex| board.name(vertex)).collect();
    /// assert_eq!(names, ["Oslo", "Bern", "Rome"]);
    /// # Ok::<(), boardcount::Error>(())
    /// ```
    pub fn name(&self, square: impl Into<Square>) -> Option<String> {
        let square = square.into().resolve_within(1, self.as_grid().cols.len).filter(|_| self.has_names())?;
        Some(self.names.get(square.col as usize).into_owned())
    }

    /// Whether the board is a set of points or a graph, whose squares are specified by name.
    #[doc(hidden)]
    pub fn has_names(&self) -> bool {
        matches!(self.layout, Layout::Points(_) | Layout::Graph(_))
    }

    fn find_square_by_name(&self, name: &str) -> Result<Square> {
        let vertex_count = self.as_grid().cols.len as usize;
        if let Some(index) = self.names.find_index(name).filter(|&index| index < vertex_count) {
            return Ok(Square::new(0, index as i64));
        }
        if name.trim().parse::<u64>().is_ok() {
            let cause = format!("there is no vertex {} among the edges", quote_input(name));
            self.check_resolved(Ambiguity::MissingVertices).map_err(|error| error.with_location(cause))?;
        }
        let advice = match (&self.names, self.names.find_ignoring_case(name)) {
            _ if vertex_count == 0 => "the board has none".into(),
            (Names::Numbered(first_number), _) => {
                format!("they are numbered from {first_number} to {}", first_number + vertex_count - 1)
            }
            (_, Some(similar_name)) => format!("did you mean {}?", quote_input(similar_name)),
            (names, None) => format!("use a name from the file, such as {}", quote_input(&names.get(0))),
        };
        let noun = if matches!(self.layout, Layout::Points(_)) { "point" } else { "vertex" };
        Err(Error::invalid(format!("there is no {noun} {}", quote_input(name))).with_advice(advice))
    }

    /// Returns the square marked as the start, if there is exactly one.
    pub fn start(&self) -> Option<Square> {
        self.find_marked_start().ok()
    }

    /// Returns the square marked as the goal, if there is exactly one.
    pub fn goal(&self) -> Option<Square> {
        self.find_marked_goal().ok().flatten()
    }

    /// Returns the squares marked as a start, in row-major order.
    pub fn starts(&self) -> Vec<Square> {
        self.indices_to_squares(&self.start_indices).collect()
    }

    /// Returns the squares marked as a goal, in row-major order. Only a [`Legend`](crate::Legend) defines a goal
    /// character.
    pub fn goals(&self) -> Vec<Square> {
        self.indices_to_squares(self.goal_indices.as_deref().unwrap_or_default()).collect()
    }

    fn indices_to_squares(&self, indices: &[u32]) -> impl Iterator<Item = Square> {
        let col_count = self.as_grid().cols.len;
        indices.iter().map(move |&index| Square::new(i64::from(index) / col_count, i64::from(index) % col_count))
    }

    fn find_marked_start(&self) -> Result<Square> {
        let from_option = option("from");
        match (&self.layout, &self.indices_to_squares(&self.start_indices).take(2).collect::<Vec<_>>()[..]) {
            (_, &[start]) => Ok(start),
            (_, [first, second, ..]) => Err(Error::invalid(format!("the board marks starts at {first} and {second}"))
                .with_advice(message![
                    "choose one with ",
                    from_option,
                    ", or all with ",
                    from_option.with_keyword("marks")
                ])),
            (Layout::Plane, []) => Ok(Square::new(0, 0)),
            (Layout::Graph(_), []) => {
                Err(Error::invalid("a graph marks no start").with_advice(message!["give a vertex with ", from_option]))
            }
            (_, []) => Err(Error::invalid("the board marks no start")
                .with_advice(message!["give one, as in ", from_option.with_square(0, 0)])),
        }
    }

    /// Returns `None` if the legend has no goal character. Fails unless exactly one square has it.
    #[doc(hidden)]
    pub fn find_marked_goal(&self) -> Result<Option<Square>> {
        let Some(goals) = &self.goal_indices else { return Ok(None) };
        match self.indices_to_squares(goals).take(2).collect::<Vec<_>>()[..] {
            [goal] => Ok(Some(goal)),
            [] => Err(Error::invalid(message!["no square has the character of ", option("goal-char")])),
            [first, second, ..] => Err(Error::invalid(format!("the board marks goals at {first} and {second}"))
                .with_advice(message![
                    "choose one with ",
                    option("to"),
                    ", or all with ",
                    option("to").with_keyword("marks")
                ])),
        }
    }

    /// Converts a user's `square` to its coordinates on [`Self::as_grid`]. Fails if it is off the board.
    #[doc(hidden)]
    pub fn resolve_square(&self, square: Square) -> Result<Square> {
        self.resolve_square_with_label(square, square)
    }

    /// Like [`Self::resolve_square`], but errors refer to the square as `label`.
    fn resolve_square_with_label(&self, square: Square, label: impl fmt::Display) -> Result<Square> {
        let grid = self.as_grid();
        if grid.is_plane() {
            if square.row.unsigned_abs().max(square.col.unsigned_abs()) > MAX_PLANE_COORDINATE {
                return Err(Error::too_large(format!(
                    "{label} is out of range; coordinates are at most 10^18 in magnitude"
                )));
            }
            return Ok(Square::new(square.row + grid.origin, square.col + grid.origin));
        }
        let (row_count, col_count) = (grid.rows.len, grid.cols.len);
        square.resolve_within(row_count, col_count).ok_or_else(|| {
            Error::invalid(match self.layout {
                Layout::Graph(_) => {
                    format!("{label} is not a vertex; the graph's {col_count} vertices are the squares of row 0")
                }
                _ => format!(
                    "{label} is off the board, which has {row_count} rows and {col_count} columns, counted from 0"
                ),
            })
        })
    }

    /// Resolves, sorts and deduplicates `squares`. Fails if there are none; `noun` names them in that error.
    #[doc(hidden)]
    pub fn resolve_squares(&self, squares: &[Square], noun: &str) -> Result<Vec<Square>> {
        if squares.is_empty() {
            return Err(Error::invalid(format!("the list of {noun} is empty; give at least one")));
        }
        let mut grid_squares = squares.iter().map(|&square| self.resolve_square(square)).collect::<Result<Vec<_>>>()?;
        grid_squares.sort_unstable();
        grid_squares.dedup();
        Ok(grid_squares)
    }

    /// Resolves the start squares: `from`, or the board's marked start if `from` is `None`.
    #[doc(hidden)]
    pub fn resolve_starts(&self, from: Option<&[Square]>) -> Result<ResolvedStarts<'_>> {
        if matches!(self.layout, Layout::Points(_)) {
            return Err(Error::invalid("pieces cannot move on a set of points; use it with 'place disk:R'"));
        }
        let starts = match from {
            Some(squares) => self.resolve_squares(squares, "starts")?,
            None => vec![self.resolve_square(self.find_marked_start()?)?],
        };
        let grid = self.as_grid();
        let blocked_starts: Vec<Square> = starts.iter().copied().filter(|&start| !grid.is_open(start)).collect();
        if let Some(start) = blocked_starts.iter().find(|start| !self.piece_squares.contains(start)) {
            let inside_cols = self.outline.col_range(start.row, grid.cols.len);
            return Err(Error::invalid(if inside_cols.contains(&start.col) {
                format!("the start {start} is blocked or has no pipe; choose an open square")
            } else {
                let (first_col, last_col) = (inside_cols.start, inside_cols.end - 1);
                format!(
                    "the start {start} is outside the shape, whose row {} has columns {first_col} to {last_col}",
                    start.row
                )
            }));
        }
        let mut board = Cow::Borrowed(self);
        if !blocked_starts.is_empty()
            && let Layout::Rectangle { cells: Some(cells), .. } = &mut board.to_mut().layout
        {
            let mut unblocked_cells = cells.0.to_vec();
            blocked_starts.iter().for_each(|&start| unblocked_cells[grid.index_of(start)] = OPEN);
            *cells = Cells(Arc::new(unblocked_cells));
        }
        Ok(ResolvedStarts { board, has_interfering_starts: !blocked_starts.is_empty() && starts.len() > 1, starts })
    }
}

/// The validated start squares of a question, and the board to move on.
pub struct ResolvedStarts<'a> {
    /// The board, with any FEN pieces removed from the start squares.
    pub board: Cow<'a, Board>,
    /// In grid coordinates, sorted and deduplicated.
    pub starts: Vec<Square>,
    /// Whether there are several starts, and a FEN piece was removed from one of them.
    has_interfering_starts: bool,
}

impl ResolvedStarts<'_> {
    /// Fails if a piece that was removed from one start should still block the moves from the other starts.
    pub fn check_independent_starts(&self) -> Result<()> {
        if self.has_interfering_starts {
            let cause = "a start holds a piece of the position, which blocks the moves from the other starts";
            return Err(Error::invalid(cause).with_advice("give one start at a time"));
        }
        Ok(())
    }
}
