//! Parses one line as a row of cells: undelimited, or delimited as a spreadsheet saves it.

use boardcount_runtime::Result;

use super::alphabet::Alphabet;
use crate::read::legend::EMOJI_VARIATION_SELECTOR;
use crate::read::syntax::{Line, Row, Table, is_digits, is_number_or_bool, is_quote, is_separator, iter_char_slices};

pub(super) struct RowReader<'a> {
    pub(super) alphabet: &'a Alphabet,
    /// The number of empty fields that every row starts with.
    pub(super) leading_empty_count: usize,
    /// Whether an index label follows those fields.
    pub(super) has_index_column: bool,
    scratch_table: Table<'a>,
}

impl<'a> RowReader<'a> {
    /// Counts the leading empty fields in `last_line`, since a title need not have them.
    pub(super) fn new(alphabet: &'a Alphabet, last_line: Line<'a>) -> Self {
        let mut scratch_table = Table::default();
        let starts_empty = !alphabet.has_separator_cells && last_line.text.starts_with(is_separator);
        let leading_empty_count = if starts_empty {
            scratch_table.parse_single_row(last_line).map_or(0, Row::count_leading_empty_fields)
        } else {
            0
        };
        Self { alphabet, leading_empty_count, has_index_column: false, scratch_table }
    }

    pub(super) fn split_fields(&mut self, line: Line<'a>) -> Result<Row<'_>> {
        self.scratch_table.parse_single_row(line)
    }

    /// Returns the number of cells in `line`. Fails if it contains anything else.
    pub(super) fn count_cells(&mut self, line: Line<'a>) -> Result<usize> {
        let mut cells = Vec::new();
        self.push_row(line, &mut cells).map(|()| cells.len())
    }

    pub(super) fn push_row(&mut self, line: Line<'a>, cells: &mut Vec<u8>) -> Result<()> {
        let (alphabet, first_cell_index) =
            (self.alphabet, self.leading_empty_count + usize::from(self.has_index_column));
        if alphabet.has_separator_cells {
            return push_chars(alphabet, line, line.trim(), cells);
        }
        if first_cell_index == 0 && try_push_ascii_row(alphabet, line, cells) {
            return Ok(());
        }
        if self.has_index_column
            && self.leading_empty_count == 0
            && let Some((label, cells_text)) = line.text.split_once([',', ';', '\t'])
            && is_digits(label)
            && cells_text.as_bytes().get(1) == line.text.as_bytes().get(label.len())
            && try_push_ascii_row(alphabet, Line { text: cells_text, ..line }, cells)
        {
            return Ok(());
        }
        let row = self.scratch_table.parse_single_row(line)?;
        if let Some(index) = row.iter().take(self.leading_empty_count).position(|field| !field.is_empty()) {
            return Err(row.build_field_error(
                index,
                "this row and the last row start in different columns; fill in the empty cells",
            ));
        }
        if row.len() > first_cell_index + 1 {
            return (first_cell_index..row.len()).try_for_each(|index| push_field(alphabet, row, index, cells));
        }
        // Each digit is a separate cell only in a row's sole field, since elsewhere `10` might be ten.
        let field = row.get(first_cell_index);
        if alphabet.is_numeric() && !is_digits(field) && is_number_or_bool(field) {
            return push_field(alphabet, row, first_cell_index, cells);
        }
        push_chars(alphabet, line, if first_cell_index == 0 { line.text } else { field }, cells)
    }
}

/// The fast path, for single-byte cells that are undelimited or separated by one repeated delimiter.
fn try_push_ascii_row(alphabet: &Alphabet, line: Line, cells: &mut Vec<u8>) -> bool {
    let bytes = line.trim().as_bytes();
    let Some(&delimiter) = bytes.get(1).filter(|delimiter| b" ,;\t".contains(delimiter)) else {
        return alphabet.push_bytes(bytes.iter().copied(), cells);
    };
    let (pairs, remainder) = bytes.as_chunks::<2>();
    let is_evenly_delimited = remainder.len() == 1
        && pairs.iter().fold(true, |is_uniform, &[_, separator]| is_uniform & (separator == delimiter));
    let may_have_empty_field = delimiter == b'\t' && line.indent_width() > 0;
    is_evenly_delimited && !may_have_empty_field && alphabet.push_bytes(bytes.chunks(2).map(|pair| pair[0]), cells)
}

/// Appends one field of a delimited row. It is one cell, or in a grid possibly several consecutive cells.
pub(super) fn push_field(alphabet: &Alphabet, row: Row, index: usize, cells: &mut Vec<u8>) -> Result<()> {
    let field = row.get(index);
    if let Some(cell) = alphabet.parse_field(field).or_else(|| alphabet.parse_field(field.trim_matches(is_quote))) {
        cells.push(cell);
        return Ok(());
    }
    if alphabet.is_numeric() || field.is_empty() || is_number_or_bool(field) {
        return Err(row.build_field_error(index, alphabet.describe_invalid_cell(field)));
    }
    push_until_invalid(alphabet, field, cells)
        .map_or(Ok(()), |invalid_text| Err(row.build_field_error(index, alphabet.describe_invalid_cell(invalid_text))))
}

/// Appends a cell for each character of `text`.
pub(super) fn push_chars(alphabet: &Alphabet, line: Line, text: &str, cells: &mut Vec<u8>) -> Result<()> {
    push_until_invalid(alphabet, text, cells).map_or(Ok(()), |invalid_text| {
        Err(line.build_error_at(invalid_text, alphabet.describe_invalid_cell(invalid_text)))
    })
}

/// Appends cells up to the first invalid character, and returns that character. Separators that are not cells are
/// ignored, unless a space is a cell: ignoring them would then shift the columns.
pub(super) fn push_until_invalid<'t>(alphabet: &Alphabet, text: &'t str, cells: &mut Vec<u8>) -> Option<&'t str> {
    if alphabet.push_bytes(text.bytes(), cells) {
        return None;
    }
    for (ch, char_text) in iter_char_slices(text) {
        match (alphabet.parse_char(ch), ch) {
            (Some(cell), _) => cells.push(cell),
            (None, EMOJI_VARIATION_SELECTOR) => {}
            (None, _) if is_separator(ch) && !alphabet.contains(' ') => {}
            // Word processors turn three dots into one character.
            (None, '…') if alphabet.contains('.') => {
                cells.extend(alphabet.parse_char('.').into_iter().flat_map(|dot| [dot; 3]))
            }
            (None, _) => return Some(char_text),
        }
    }
    None
}
