//! The instances of a sequence: one fixed board, or a board for each n.

use boardcount_board::Board;
use boardcount_math::progression::LinearFunction;
use boardcount_piece::Piece;
use boardcount_runtime::{Error, Result};
use boardcount_strip::{Side, Strip};

use super::board_options::{BoardOptions, BoardSource};
use super::instance::Instance;
use super::polynomial::Polynomial;
use super::square_resolver::SquareResolver;
use super::term_index::{TermIndex, Variable};

/// The instances of all the terms of a sequence.
#[derive(Clone, Copy, Debug)]
pub struct InstanceFamily<'a> {
    /// The piece as the user wrote it.
    pub piece_name: &'a str,
    /// The piece.
    pub piece: &'a Piece,
    /// The boards.
    pub boards: BoardFamily<'a>,
    /// The value of m, if the sequence is a row of a table.
    pub m: Option<u64>,
}

/// The board of each term.
#[derive(Clone, Copy, Debug)]
pub enum BoardFamily<'a> {
    /// The same board for all terms.
    Fixed(&'a Board),
    /// Rectangles whose numbers of rows and columns are polynomials in the variables.
    Rectangles(&'a [Polynomial; 2], &'a BoardOptions),
    /// Any other boards that depend on n.
    Varying,
}

/// A family whose boards are one strip at different lengths.
pub(super) struct StripFamily<'a> {
    family: InstanceFamily<'a>,
    /// The numbers of rows and columns.
    sides: &'a [Polynomial; 2],
    board_options: &'a BoardOptions,
    pub(super) strip: Strip,
    /// The length of the strip as a function of n.
    pub(super) length_function: LinearFunction,
    /// The board of length 0.
    empty_board: Board,
}

impl<'a> InstanceFamily<'a> {
    /// The instance of term `n`, or `None` unless all terms have the same board.
    pub(super) fn get_fixed_board_instance(self, n: u64) -> Option<Instance<'a>> {
        if let BoardFamily::Fixed(board) = self.boards { Some(self.build_instance(board, Some(n))) } else { None }
    }

    fn build_instance<'b>(self, board: &'b Board, n: Option<u64>) -> Instance<'b>
    where
        'a: 'b,
    {
        Instance { piece_name: self.piece_name, piece: self.piece, board, index: TermIndex { m: self.m, n } }
    }

    pub(super) fn to_strip_family(self) -> Result<StripFamily<'a>> {
        let build_error = || {
            let cause =
                "a recurrence needs a strip: a board with one side fixed and the other increasing linearly with n";
            Error::invalid(cause).with_advice("write it as 3xn or 2n+1x4")
        };
        let BoardFamily::Rectangles(sides @ [rows, cols], board_options) = self.boards else {
            return Err(build_error());
        };
        let index = TermIndex { m: self.m, n: None };
        let (length_axis, length_function, source) =
            match (rows.to_increasing_function(self.m), cols.to_increasing_function(self.m)) {
                (Some(length_function), _) if !cols.uses_variable(Variable::N) => {
                    (Side::Rows, length_function, BoardSource::Size(0, cols.evaluate_side(index)?))
                }
                (_, Some(length_function)) if !rows.uses_variable(Variable::N) => {
                    (Side::Cols, length_function, BoardSource::Size(rows.evaluate_side(index)?, 0))
                }
                _ => return Err(build_error()),
            };
        let (empty_board, wall_texts) = board_options.build_board_without_walls(source, self.piece)?;
        let strip = Strip::from_board(length_axis, &empty_board)?;
        let walls = SquareResolver { board: &empty_board, index, strip: Some((&strip, length_function)) }
            .resolve_squares("wall", wall_texts)?;
        Ok(StripFamily {
            family: self,
            sides,
            board_options,
            strip: strip.with_walls(walls),
            length_function,
            empty_board,
        })
    }
}

impl StripFamily<'_> {
    /// An instance that represents every term, and has no value of n.
    pub(super) fn as_instance(&self) -> Instance<'_> {
        self.family.build_instance(&self.empty_board, None)
    }

    pub(super) fn build_resolver(&self) -> SquareResolver<'_> {
        SquareResolver { strip: Some((&self.strip, self.length_function)), ..self.as_instance().into() }
    }

    /// Calls `callback` with the instance of term `n`.
    pub(super) fn with_term_instance<T>(&self, n: u64, callback: impl FnOnce(Instance) -> Result<T>) -> Result<T> {
        let (index, [rows, cols]) = (TermIndex { m: self.family.m, n: Some(n) }, self.sides);
        let source = BoardSource::Size(rows.evaluate_side(index)?, cols.evaluate_side(index)?);
        let board = self.board_options.build_board_at(index, source, "", self.family.piece)?;
        callback(self.family.build_instance(&board, Some(n)))
    }
}
