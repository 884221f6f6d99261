//! Parsed cells in row-major order, and their conversion to a board.

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::alphabet::{Alphabet, GOAL, START, UNDEFINED_DIGIT};
use crate::Board;
use crate::grid::OPEN;

/// The maximum number of squares that a file may imply, by padding or run lengths, without listing them.
pub(super) const MAX_IMPLIED_CELLS: usize = 1 << 26;

/// The number of cells that are scanned for flags at once.
const CHUNK_LEN: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) row_count: usize,
    pub(crate) col_count: usize,
}

pub(crate) struct CellGrid {
    pub(crate) size: Size,
    /// Including their `START`, `GOAL` and `UNDEFINED_DIGIT` flags.
    pub(crate) cells: Vec<u8>,
}

impl CellGrid {
    pub(super) fn new(size: Size, cells: Vec<u8>) -> Self {
        Self { size, cells }
    }

    pub(crate) fn into_board(mut self, alphabet: &Alphabet) -> Result<Board> {
        let (mut start_indices, mut goal_indices) = (Vec::new(), Vec::new());
        let chunks = (0..).step_by(CHUNK_LEN).zip(self.cells.chunks_mut(CHUNK_LEN));
        for (chunk_start, chunk) in chunks.filter(|(_, chunk)| chunk.iter().fold(0, |bits, cell| bits | cell) > OPEN) {
            for (index, cell) in (chunk_start..).zip(chunk).filter(|(_, cell)| **cell > OPEN) {
                if *cell & UNDEFINED_DIGIT != 0 {
                    return Err(build_undefined_digit_error());
                }
                let marked_indices =
                    if *cell & (START | GOAL) == START { &mut start_indices } else { &mut goal_indices };
                marked_indices.push(index);
                *cell &= OPEN;
            }
        }
        let board = Board::from_cells(self.size.row_count as u64, self.size.col_count as u64, self.cells)?;
        Ok(Board { start_indices, goal_indices: alphabet.has_goal_char.then_some(goal_indices), ..board })
    }
}

fn build_undefined_digit_error() -> Error {
    Error::invalid("this is a 0/1 matrix, and tools disagree on what 1 means").with_advice(message![
        "give ",
        option("open").with_number("1"),
        " if it marks the open squares, or ",
        option("open").with_number("0"),
        " if it marks the walls",
    ])
}
