//! Parses one case of each problem. Sizes in a header are not trusted for allocation: boards grow as their rows are
//! read.

use boardcount_board::{Board, Square};
use boardcount_piece::Piece;
use boardcount_place::place;
use boardcount_reach::reach;
use boardcount_runtime::{Result, Run};
use boardcount_walks::walks;
use num_bigint::BigUint;

use super::tokenizer::Tokenizer;

const FAIRY_CHESS_MODULUS: u64 = 1_000_000_007;

/// The question of one case.
#[derive(Debug)]
pub struct CaseSpec {
    /// The piece, in the command's notation.
    pub piece: String,
    /// The board.
    pub board: Board,
    /// What is counted, and its parameters.
    pub task: Task,
}

/// What is counted in a [`CaseSpec`].
#[derive(Clone, Copy, Debug)]
pub enum Task {
    /// The number of walks in which the piece may also stay on its square, modulo 10^9 + 7.
    Walks {
        /// The leaper's square.
        start: Square,
        /// The exact number of moves.
        move_count: u64,
    },
    /// The number of reachable squares.
    Reach {
        /// The start, which the problem statement calls the manhole.
        start: Square,
        /// The maximum number of moves.
        max_move_count: u64,
    },
    /// The number of placements.
    Place {
        /// The exact number of pieces.
        piece_count: u64,
    },
}

impl CaseSpec {
    pub(super) fn compute_count(&self, run: &Run) -> Result<BigUint> {
        let (piece, board): (Piece, _) = (self.piece.parse()?, &self.board);
        match self.task {
            Task::Walks { start, move_count } => {
                walks(&piece, board).from(start).stay(true).modulo(FAIRY_CHESS_MODULUS).count(move_count, run)
            }
            Task::Reach { start, max_move_count } => {
                Ok(reach(&piece, board).from(start).within(max_move_count).count(run)?.into())
            }
            // The advice in a `TooLarge` error refers to the options of `place`.
            Task::Place { piece_count } => place(&piece, board)
                .count(piece_count, run)
                .map_err(|error| error.with_location(format!("as 'place king' with -k {piece_count}"))),
        }
    }
}

/// The problem statement forbids diagonal moves and never mentions staying on a square. Its sample output allows both,
/// and takes precedence.
pub(super) fn parse_fairy_chess(tokenizer: &mut Tokenizer) -> Result<CaseSpec> {
    let (side, move_count) =
        (tokenizer.read_number("n, the board's side")?, tokenizer.read_number("m, the number of moves")?);
    let piece = format!("diamond:{}", tokenizer.read_number("s, the leaper's range")?);
    let (mut open_mask, mut start) = (Vec::new(), None);
    for row in 0..side {
        let mut col = 0;
        while col < side {
            let token = tokenizer.read_token(format_args!("row {} of {side}", row + 1))?;
            // Fast path: nearly every row has only `.` and `P`, which a branch-free scan detects.
            let is_empty_or_pawn = |symbol: &u8| (*symbol == b'.') | (symbol | 0x20 == b'p');
            let has_only_empty_or_pawn =
                token.iter().fold(true, |all_match, symbol| all_match & is_empty_or_pawn(symbol));
            let other_symbols = (0..if has_only_empty_or_pawn { 0 } else { token.len() })
                .filter(|&offset| !is_empty_or_pawn(&token[offset]));
            let other_symbols: Vec<_> = other_symbols
                .take(2)
                .map(|offset| (offset, String::from_utf8_lossy(&token[offset..]).chars().next()))
                .collect();
            open_mask.extend(token.iter().map(|symbol| symbol | 0x20 != b'p'));
            let token_len = token.len() as u64;
            for (offset, symbol) in other_symbols {
                if let Some(symbol) = symbol.filter(|symbol| !matches!(symbol, 'L' | 'l')) {
                    let cause = format!("{symbol:?} is not a square; row {} needs {side} of '.', 'P' and 'L'", row + 1);
                    return Err(tokenizer.build_error(offset, cause));
                }
                if start.replace(Square::new(row as i64, (col + offset as u64) as i64)).is_some() {
                    return Err(tokenizer.build_error(offset, "this is a second leaper; a board has exactly one L"));
                }
            }
            col += token_len;
        }
        if col > side {
            return Err(tokenizer.build_error(0, format_args!("row {} has more than n = {side} squares", row + 1)));
        }
    }
    let start = start.ok_or_else(|| tokenizer.build_error(0, "the board has no leaper; mark it with one L"))?;
    Ok(CaseSpec { piece, board: Board::from_mask(side, side, open_mask)?, task: Task::Walks { start, move_count } })
}

/// Entering the start takes the first hour, so L hours allow L - 1 moves.
pub(super) fn parse_fugitive(tokenizer: &mut Tokenizer) -> Result<CaseSpec> {
    let (rows, cols) =
        (tokenizer.read_number("N, the number of rows")?, tokenizer.read_number("M, the number of columns")?);
    let (row, col) = (tokenizer.read_number("R, the start's row")?, tokenizer.read_number("C, the start's column")?);
    if row >= rows || col >= cols {
        return Err(tokenizer
            .build_error(0, format_args!("the start {row},{col} is off the {rows}x{cols} map; R and C count from 0")));
    }
    let hour_count = tokenizer.read_number("L, the number of hours")?;
    let max_move_count = hour_count
        .checked_sub(1)
        .ok_or_else(|| tokenizer.build_error(0, "L is 0, but must be at least 1: entering the start takes an hour"))?;
    let mut row_error = None;
    let read_row = |row| {
        tokenizer
            .read_pipe_row(cols, format_args!("the rest of row {row} of {rows}"))
            .map_err(|error| row_error = Some(error))
            .ok()
    };
    let board = Board::from_pipe_digits(rows, cols, (1..=rows).map_while(read_row));
    let (board, start) = (row_error.map_or(Ok(board), Err)??, Square::new(row as i64, col as i64));
    Ok(CaseSpec { piece: "pipes".into(), board, task: Task::Reach { start, max_move_count } })
}

pub(super) fn parse_kings(tokenizer: &mut Tokenizer) -> Result<CaseSpec> {
    let (side, king_count) = (
        tokenizer.read_number("N, the board's side")?,
        tokenizer.read_number("K, the number of kings (the input is pairs N K, with no count before them)")?,
    );
    Ok(CaseSpec {
        piece: "king".into(),
        board: Board::plain(side, side)?,
        task: Task::Place { piece_count: king_count },
    })
}
