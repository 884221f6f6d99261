//! Classifies the lines above a board's rows. Each is a size line, is skipped with a warning, or causes an error.

use boardcount_runtime::error::message;
use boardcount_runtime::{Error, Result};

use super::alphabet::{Alphabet, AlphabetKind};
use super::cell_grid::Size;
use crate::read::syntax::{
    Delimiter, Line, SkipLog, Table, add_skip_lines_advice, build_first_line_error, build_skip_through_option,
    is_digits, is_index_sequence, is_missing_number, is_number, is_number_or_bool, is_separator, is_space,
};

/// The first two numbers of a line of integers, which may declare the board's row and column counts.
#[derive(Clone, Copy)]
pub(super) struct SizeLine {
    first_number: usize,
    second_number: Option<usize>,
}

impl SizeLine {
    pub(super) fn new(line: Line) -> Option<Self> {
        // Which lines are numbers must not depend on the width of `usize`.
        let parse_size = |word: &str| Some(word.parse::<u64>().ok()?.try_into().unwrap_or(usize::MAX));
        let mut numbers = line.words().map(parse_size);
        let (first_number, second_number) = (numbers.next()??, numbers.next());
        let are_others_integers = line.words().skip(1).all(|word| word.parse::<i128>().is_ok());
        are_others_integers.then_some(Self { first_number, second_number: second_number.flatten() })
    }

    /// Whether it starts with the row and column counts, or with the side of a square board.
    pub(super) fn matches_size(self, Size { row_count, col_count }: Size) -> bool {
        self.first_number == row_count && (self.second_number == Some(col_count) || row_count == col_count)
    }

    /// Whether it could be the size line of a board with `col_count` columns.
    pub(super) fn matches_width(self, col_count: usize) -> bool {
        self.first_number == col_count || self.second_number == Some(col_count)
    }

    /// Returns the declared column count, if the declared row count is `row_count`.
    pub(super) fn find_col_count(self, row_count: usize) -> Option<usize> {
        self.second_number.filter(|_| self.first_number == row_count)
    }

    /// Whether it has the column count first, as in some programming contests.
    fn matches_transposed_size(self, Size { row_count, col_count }: Size) -> bool {
        self.first_number == col_count && self.second_number == Some(row_count)
    }
}

/// The lines above a board's rows, without blank lines and comments.
#[derive(Clone, Copy)]
pub(super) struct Preamble<'l, 'a> {
    pub(super) lines: &'l [Line<'a>],
    pub(super) alphabet: &'l Alphabet,
    pub(super) size: Size,
}

impl Preamble<'_, '_> {
    /// Whether some line declares the board's size. Only then may numbers follow the board.
    pub(super) fn has_size_line(&self) -> bool {
        self.ends_in_size_line() || self.lines.iter().any(|&line| self.is_size_line(line))
    }

    fn is_size_line(&self, line: Line) -> bool {
        SizeLine::new(line).is_some_and(|size_line| size_line.matches_size(self.size))
    }

    /// Whether the last line declares the board's size, in either order.
    fn ends_in_size_line(&self) -> bool {
        let size_line = self.lines.last().copied().and_then(SizeLine::new);
        size_line
            .is_some_and(|size_line| size_line.matches_size(self.size) || size_line.matches_transposed_size(self.size))
    }

    /// Skips the lines, or fails if one may be a row. `build_error` explains why the line at an index is not a valid
    /// row.
    pub(super) fn skip_lines(&self, skip_log: &mut SkipLog, mut build_error: impl FnMut(usize) -> Error) -> Result<()> {
        let Some((&last_line, preceding_lines)) = self.lines.split_last() else { return Ok(()) };
        let has_size_line = self.has_size_line();
        let has_header = self.is_numeric_header(last_line);
        if !has_size_line && !has_header {
            self.check_declared_row_count(last_line)?;
        }
        let titles = if self.ends_in_size_line() || has_header { preceding_lines } else { self.lines };
        let (mut scratch_table, mut is_counted_as_row) = (Table::default(), false);
        for (index, &line) in titles.iter().enumerate() {
            let size_line = SizeLine::new(line);
            // Above a matrix, a line of numbers may be a short row, unless a size line shows that no row is missing.
            let may_be_title = size_line
                .map_or_else(|| is_prose(line, self.alphabet), |_| has_size_line || !self.alphabet.is_numeric());
            if !may_be_title || self.may_be_row(line, is_counted_as_row, &mut scratch_table) {
                return Err(add_skip_lines_advice(build_error(index), line));
            }
            if let Some(size_line) = size_line {
                is_counted_as_row = (self.size.row_count + 1..self.size.row_count + titles.len() - index)
                    .contains(&size_line.first_number);
            }
        }
        skip_log.skip_titles(if self.is_size_line(last_line) && !skip_log.has_skip_lines_option {
            preceding_lines
        } else {
            self.lines
        })
    }

    /// Fails if `first_line` could also be a size line for the rows below it, or a header that numbers their columns.
    pub(super) fn check_first_row(&self, first_line: Line, skip_log: &SkipLog) -> Result<()> {
        // A line of 0s and 1s is a row, unless it is `1` above one cell.
        let is_binary = first_line.text.chars().all(|ch| is_separator(ch) || matches!(ch, '0' | '1'));
        let is_unambiguous = skip_log.has_skip_lines_option
            || self.has_size_line()
            || (is_binary && self.size != Size { row_count: 2, col_count: 1 });
        let alternative_preamble = Preamble {
            lines: &[first_line],
            size: Size { row_count: self.size.row_count.saturating_sub(1), ..self.size },
            alphabet: self.alphabet,
        };
        let may_be_header = first_line.words().all(is_digits) && self.is_numeric_header(first_line);
        if !is_unambiguous && self.size.row_count > 1 && (alternative_preamble.ends_in_size_line() || may_be_header) {
            return Err(build_first_line_error(
                first_line,
                "a row",
                if may_be_header { "a header" } else { "a size line" },
            ));
        }
        Ok(())
    }

    /// Fails if `line` declares the board's width but a different row count.
    fn check_declared_row_count(&self, line: Line) -> Result<()> {
        let Size { row_count, col_count } = self.size;
        match SizeLine::new(line) {
            Some(SizeLine { first_number: declared_row_count @ 1.., second_number })
                if second_number == Some(col_count)
                    || (declared_row_count == col_count && declared_row_count < row_count) =>
            {
                let error = line
                    .build_error(format!("this size line declares {declared_row_count} rows, but {row_count} follow"));
                Err(error.with_advice(message![
                    "if they are all rows, give ",
                    build_skip_through_option(line),
                    ", or else skip those that are not"
                ]))
            }
            _ => Ok(()),
        }
    }

    /// Whether `line` numbers the columns.
    fn is_numeric_header(&self, line: Line) -> bool {
        self.size.col_count > 1 && line.words().count() == self.size.col_count && is_index_sequence(line.words())
    }

    /// Whether `line` is as wide as the board, and contains a cell. No cell is needed if `is_counted_as_row`, that is,
    /// if a size line above it declares more rows than were found.
    fn may_be_row<'a>(&self, line: Line<'a>, is_counted_as_row: bool, scratch_table: &mut Table<'a>) -> bool {
        let (alphabet, col_count) = (self.alphabet, self.size.col_count);
        let has_spaces_as_cells = alphabet.contains(' ') && alphabet.kind != AlphabetKind::PipeArt;
        let may_be_undelimited_row = |text: &str| {
            let is_repeated_letter =
                text.len() > 1 && text.chars().all(|ch| ch.is_alphabetic() && text.starts_with(ch));
            let has_cell = is_counted_as_row || is_repeated_letter || text.chars().any(|ch| alphabet.contains(ch));
            text.chars().count() == col_count && (has_spaces_as_cells || !text.contains(is_space)) && has_cell
        };
        let Some(row) = scratch_table.parse_single_row(line).ok().filter(|_| !alphabet.contains(' ')) else {
            return may_be_undelimited_row(line.text) || may_be_undelimited_row(line.trim());
        };
        let fields = row.iter().skip(row.count_leading_empty_fields());
        if fields.len() == 1 {
            return may_be_undelimited_row(row.get(row.count_leading_empty_fields()));
        }
        let is_value = |field: &str| field.chars().count() <= 1 || is_number_or_bool(field) || is_missing_number(field);
        let is_cell = |field: &str| alphabet.parse_field(field).is_some() || is_missing_number(field);
        let is_split_as_cells = Delimiter::from_line(line) != Delimiter::Spaces || fields.clone().all(is_value);
        let has_board_width = fields.len() == col_count || row.len() == col_count;
        let has_empty_corner = row.count_leading_empty_fields() == 1 && row.len() == col_count;
        has_empty_corner || (has_board_width && is_split_as_cells && (is_counted_as_row || fields.clone().any(is_cell)))
    }
}

/// Whether most of `line` is not cells. This is false for a row with a few invalid cells, which therefore causes an
/// error.
pub(super) fn is_prose(line: Line, alphabet: &Alphabet) -> bool {
    let words = line.words();
    if alphabet.is_numeric() && words.clone().nth(1).is_some() {
        let value_count = words.clone().filter(|word| is_number_or_bool(word) || is_missing_number(word)).count();
        return 2 * value_count <= words.count();
    }
    let characters = line.text.chars().filter(|&ch| !is_separator(ch));
    let is_cell = |&ch: &char| alphabet.contains(ch) || (alphabet.is_numeric() && ch.is_ascii_digit());
    let is_value = alphabet.is_numeric() && (is_number(line.trim()) || is_missing_number(line.trim()));
    !is_value && 2 * characters.clone().filter(is_cell).count() < characters.count()
}
