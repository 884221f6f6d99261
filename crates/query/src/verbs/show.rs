//! `show`: a board as it was parsed, and the squares that a piece reaches in one move.

use std::ops::Range;

use boardcount_board::{Board, Layout, Square};
use boardcount_moves::Moves;
use boardcount_piece::{Piece, Term};
use boardcount_render::{Picture, project_point};
use boardcount_runtime::{Result, Run};

use crate::instance::Instance;

/// The squares that a piece can move to and capture on from one square. Both lists are in row-major order.
#[derive(Debug)]
pub struct Targets {
    /// The piece's square.
    pub start: Square,
    /// The squares that one move can reach.
    pub moves: Vec<Square>,
    /// The squares that one capture can reach.
    pub captures: Vec<Square>,
}

impl Targets {
    /// The targets of `piece` on a bounded board.
    pub fn new(piece: &Piece, board: &Board, start: Square) -> Result<Self> {
        let resolved_start = board.resolve_starts(Some(&[start]))?;
        let list_destinations = |terms: &[Term]| -> Result<Vec<Square>> {
            let mut squares = Vec::new();
            Moves::from_board(terms, &resolved_start.board, &Run::new())?
                .collect_destinations(resolved_start.starts[0], &mut squares);
            squares.sort_unstable();
            Ok(squares)
        };
        Ok(Self { start, moves: list_destinations(&piece.moves)?, captures: list_destinations(&piece.captures)? })
    }
}

/// The squares from which one move leads to `end`, in row-major order. A repeated arc of a graph repeats its source.
pub fn list_move_sources(piece: &Piece, board: &Board, end: Square) -> Result<Vec<Square>> {
    let (resolved_end, mut squares) = (board.resolve_starts(Some(&[end]))?, Vec::new());
    Moves::from_board(&piece.moves, &resolved_end.board, &Run::new())?
        .to_reversed()
        .collect_destinations(resolved_end.starts[0], &mut squares);
    squares.sort_unstable();
    Ok(squares)
}

/// The geometry of a bounded board, for a front end that renders it itself.
#[derive(Debug)]
pub enum BoardGeometry {
    /// In row-major order, a bit mask of each square's open sides: north 1, east 2, south 4 and west 8. A blocked
    /// square has 0.
    Squares(Vec<u8>),
    /// The coordinates of each point in the drawing, with y increasing downwards.
    Points(Vec<[f64; 2]>),
    /// The edges or arcs, between vertices that are numbered from 0.
    Links(Vec<(u32, u32)>),
}

impl BoardGeometry {
    /// Allocates a byte for each square, even for a plain board.
    pub fn from_board(board: &Board) -> Self {
        let grid = board.as_grid();
        match &board.layout {
            Layout::Points(points) => Self::Points(points.iter().map(project_point).collect()),
            Layout::Graph(graph) => Self::Links(graph.links.to_vec()),
            Layout::Rectangle { .. } => Self::Squares(grid.squares().map(|square| grid.cell_at(square)).collect()),
            Layout::Plane => Self::Squares(Vec::new()),
        }
    }
}

/// Draws the piece's targets from `start`.
pub fn draw_moves<'a>(instance: Instance<'a>, start: Square) -> Result<Picture<'a>> {
    let picture = instance.create_picture("its moves")?;
    let Targets { moves, captures, .. } = Targets::new(instance.piece, instance.board, start)?;
    Ok(picture.with_targets(&moves, &captures).start(start))
}

/// Draws the board with its marks.
pub fn draw_board<'a>(piece: &Piece, board: &'a Board, title: &str) -> Result<Picture<'a>> {
    Ok(Picture::new(board, title)?.for_piece(piece).with_endpoints(&board.starts(), &board.goals()))
}

/// If `piece` is hexagonal, returns the range of columns inside the outline for each row of a bounded `board`.
pub fn list_hexagonal_col_ranges(piece: &Piece, board: &Board) -> Option<Vec<Range<i64>>> {
    let (rows, cols) = board.size().filter(|_| piece.is_hexagonal())?;
    Some((0..rows as i64).map(|row| board.outline.col_range(row, cols as i64)).collect())
}
