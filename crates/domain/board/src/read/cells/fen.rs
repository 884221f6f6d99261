//! Parses the piece placement field of a FEN position, at any board size. Pieces and `*` are blocked squares.
//!
//! ```text
//! file = title* ["position"] ["fen" | "sfen"] rank ("/" rank)* [pocket] other fields
//! ```

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

use super::cell_grid::MAX_IMPLIED_CELLS;
use crate::grid::{BLOCKED, OPEN};
use crate::read::syntax::{Line, SkipLog, is_quote, is_separator, iter_char_slices, iter_non_blank};
use crate::{Board, Square};

const PREFIX_KEYWORDS: [&str; 3] = ["position", "fen", "sfen"];

/// The side of the only board size for which lichess writes the pocket as an extra rank.
const CHESS_SIDE_LENGTH: usize = 8;

/// Returns the piece placement field, without the bracketed pocket (the pieces in hand).
fn extract_placement_field(line: Line<'_>) -> &str {
    let is_keyword =
        |word: &str| PREFIX_KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word.trim_end_matches(':')));
    // An apostrophe within the field is part of a piece's name.
    let words = line.text.split(|ch| is_separator(ch) && ch != '\'').map(|word| word.trim_matches(is_quote));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    let first_word = words.peek().copied();
    let field = words.find(|word| !is_keyword(word)).or(first_word).unwrap_or_default();
    field.split('[').next().unwrap_or_default()
}

/// Whether the last line is a position of several ranks.
pub(crate) fn ends_in_position(lines: &[Line]) -> bool {
    iter_non_blank(lines).next_back().is_some_and(has_ranks)
}

fn has_ranks(line: Line) -> bool {
    let field = extract_placement_field(line);
    field.contains('/') && field.starts_with(|ch: char| ch.is_ascii_alphanumeric() || "*+".contains(ch))
}

pub(crate) fn read_board(lines: &[Line], skip_log: &mut SkipLog) -> Result<Board> {
    let content_lines: Vec<Line> = iter_non_blank(lines).collect();
    let (&line, titles) = content_lines.split_last().unwrap_or((&lines[0], &[]));
    let is_position = |&title: &Line| (has_ranks(title) || !has_ranks(line)) && FenPosition::new(title).is_ok();
    if let Some(position_index) = titles.iter().position(is_position) {
        return Err(
            content_lines[position_index + 1].build_error("a FEN file holds one position; delete the other lines")
        );
    }
    skip_log.skip_titles(titles)?;
    let FenPosition { row_count, col_count, pieces, walls } = FenPosition::new(line)?;
    let mut cells = vec![OPEN; row_count * col_count];
    for square in pieces.iter().chain(&walls) {
        cells[square.row as usize * col_count + square.col as usize] = BLOCKED;
    }
    Ok(Board { piece_squares: pieces, ..Board::from_cells(row_count as u64, col_count as u64, cells)? })
}

#[derive(Default)]
struct FenPosition {
    row_count: usize,
    col_count: usize,
    pieces: Vec<Square>,
    walls: Vec<Square>,
}

impl FenPosition {
    fn new(line: Line) -> Result<Self> {
        let mut position = Self::default();
        let mut ranks = extract_placement_field(line).split('/').peekable();
        while let Some(rank) = ranks.next() {
            let is_ninth_and_last =
                [position.row_count, position.col_count] == [CHESS_SIDE_LENGTH; 2] && ranks.peek().is_none();
            if is_ninth_and_last
                && rank.len() != CHESS_SIDE_LENGTH
                && rank.bytes().all(|byte| byte.is_ascii_alphabetic())
            {
                break;
            }
            let square_count = position.push_rank(line, rank)?;
            let expected_count = if position.row_count == 0 { square_count } else { position.col_count };
            if square_count != expected_count || square_count == 0 {
                let message = format!(
                    "this rank has {square_count} squares and the first has {expected_count}; \
                     all ranks need the same nonzero length"
                );
                return Err(line.build_error_at(rank, message));
            }
            (position.row_count, position.col_count) = (position.row_count + 1, square_count);
        }
        Ok(position)
    }

    /// Records the pieces and walls of `rank`, and returns its number of squares.
    fn push_rank(&mut self, line: Line, rank: &str) -> Result<usize> {
        let is_piece = |ch: char| ch.is_ascii_alphabetic();
        let (mut remaining_text, mut col) = (rank, 0usize);
        while let Some((ch, char_text)) = iter_char_slices(remaining_text).next() {
            let digit_count = remaining_text.bytes().take_while(u8::is_ascii_digit).count();
            let (prefix, suffix) =
                (&rank[..rank.len() - remaining_text.len()], &remaining_text[digit_count.max(char_text.len())..]);
            match ch {
                '1'..='9' => {
                    col = col.saturating_add(remaining_text[..digit_count].parse().unwrap_or(usize::MAX));
                    if col.saturating_add(self.row_count * self.col_count) > MAX_IMPLIED_CELLS {
                        return Err(Error::too_large(format!(
                            "a FEN position has at most {MAX_IMPLIED_CELLS} squares"
                        )));
                    }
                }
                // These mark a promoted piece, or are part of XBoard's name for one.
                '+' if suffix.starts_with(is_piece) => {}
                '~' | '\'' | '!' if prefix.ends_with(is_piece) => {}
                _ if ch == '*' || is_piece(ch) => {
                    let blocked_squares = if ch == '*' { &mut self.walls } else { &mut self.pieces };
                    blocked_squares.push(Square::new(self.row_count as i64, col as i64));
                    col += 1;
                }
                _ => {
                    let hint = "a rank has letters for pieces, * for walls and numbers from 1 for empty squares";
                    return Err(line
                        .build_error_at(char_text, format!("{} is not valid in FEN; {hint}", quote_input(char_text))));
                }
            }
            remaining_text = suffix;
        }
        Ok(col)
    }
}
