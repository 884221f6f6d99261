//! Parses boards in which a space is a cell, such as drawn pipes. Short lines are padded.
//!
//! ```text
//! file = title* [size line] row+ numbers*
//! ```

use boardcount_runtime::{Error, Result};

use super::alphabet::{Alphabet, AlphabetKind};
use super::cell_grid::{CellGrid, MAX_IMPLIED_CELLS, Size};
use super::preamble::{Preamble, SizeLine, is_prose};
use super::row_reader::push_chars;
use crate::read::syntax::{Line, SkipLog, iter_non_blank};

pub(crate) fn read_cells(lines: &[Line], alphabet: &Alphabet, skip_log: &mut SkipLog) -> Result<CellGrid> {
    let measure_width = |line: Line| {
        let mut cells = Vec::new();
        push_chars(alphabet, line, line.text, &mut cells).map(|()| cells.len())
    };
    let is_trailing_line = |line: &&Line| line.text.is_empty() || (line.is_numeric() && measure_width(**line).is_err());
    let end_index = lines.len() - lines.iter().rev().take_while(is_trailing_line).count();
    let first_row_index = if skip_log.has_skip_lines_option {
        0
    } else {
        find_first_row(&lines[..end_index], alphabet, |line| measure_width(line).is_ok())
    };
    let (mut rows, preamble_lines) =
        (lines[first_row_index..end_index].to_vec(), Vec::from_iter(iter_non_blank(&lines[..first_row_index])));
    // Editors add and remove trailing spaces and lines, so in pipe art these count as squares only under a size line.
    if alphabet.kind == AlphabetKind::PipeArt && !preamble_lines.iter().any(|line| line.is_numeric()) {
        rows.iter_mut().for_each(|row| row.text = row.text.trim_end_matches(' '));
        while rows.pop_if(|row| row.text.is_empty()).is_some() {}
    }
    let trailing_lines: Vec<Line> = iter_non_blank(&lines[end_index..]).collect();

    let (mut unpadded_cells, mut widths) = (Vec::new(), Vec::new());
    for &line in &rows {
        let start_len = unpadded_cells.len();
        push_chars(alphabet, line, line.text, &mut unpadded_cells)?;
        widths.push(unpadded_cells.len() - start_len);
    }
    let max_width = widths.iter().copied().max().unwrap_or(0);
    let size = Size {
        row_count: rows.len(),
        col_count: determine_col_count(preamble_lines.last().copied(), rows.len(), max_width, alphabet)?,
    };
    let preamble = Preamble { lines: &preamble_lines, alphabet, size };
    if let Some(&line) = trailing_lines.first().filter(|_| !preamble.has_size_line()) {
        measure_width(line)?;
    }
    preamble.skip_lines(skip_log, |index| {
        measure_width(preamble_lines[index])
            .err()
            .unwrap_or_else(|| preamble_lines[index].build_error("this line may be a row of the board"))
    })?;
    skip_log.record_skipped(&trailing_lines, "as numbers after the board");
    rows.first().map_or(Ok(()), |&first_line| preamble.check_first_row(first_line, skip_log))?;
    let has_alternating_spaces = |line: &Line| line.text.chars().skip(1).step_by(2).all(|ch| ch == ' ');
    if alphabet.kind == AlphabetKind::PipeArt && size.col_count > 2 && rows.iter().all(has_alternating_spaces) {
        let error =
            rows[0].build_error("every second column has only spaces, which may be empty squares or cell separators");
        return Err(error.with_advice("write an empty square as a dot, or delete the spaces"));
    }
    pad_rows(unpadded_cells, &widths, size.col_count, alphabet)
}

/// Returns the column count. Editors trim trailing spaces, so a size line may declare more than `max_width` columns.
fn determine_col_count(
    previous_line: Option<Line>,
    row_count: usize,
    max_width: usize,
    alphabet: &Alphabet,
) -> Result<usize> {
    let declared_col_count =
        previous_line.and_then(SizeLine::new).and_then(|size_line| size_line.find_col_count(row_count));
    match declared_col_count.filter(|&col_count| col_count > max_width && alphabet.kind != AlphabetKind::PipeArt) {
        Some(col_count) if row_count == max_width => Err(Error::invalid(format!(
            "the size line is ambiguous: the board may have {row_count} or {col_count} columns"
        ))
        .with_advice("pad a row with spaces to the full width, or delete the size line")),
        declared_col_count => Ok(declared_col_count.unwrap_or(max_width)),
    }
}

/// Returns the index of the first row: the first line that is neither a title nor a size line, or the first of the
/// space-only lines directly above it.
fn find_first_row(lines: &[Line], alphabet: &Alphabet, has_only_cells: impl Fn(Line) -> bool) -> usize {
    // `7 7` is valid pipe art, but above seven rows it is a size line.
    let is_size_line = |index: usize| {
        let row_count = (lines.len() - index - 1).to_string();
        lines[index].words().count() == 2 && lines[index].words().any(|word| word == row_count)
    };
    let is_row = |index: usize| match SizeLine::new(lines[index]) {
        _ if lines[index].is_blank() => false,
        Some(_) => has_only_cells(lines[index]) && !is_size_line(index),
        None => !is_prose(lines[index], alphabet),
    };
    let Some(first_row_index) = (0..lines.len()).find(|&index| is_row(index)) else {
        return lines.iter().take_while(|line| line.text.is_empty()).count();
    };
    // A line of spaces is a row; only empty lines are dropped from the ends.
    let has_only_spaces = |line: &&Line| !line.text.is_empty() && has_only_cells(**line) && line.is_blank();
    let first_row_index = first_row_index - lines[..first_row_index].iter().rev().take_while(has_only_spaces).count();
    // Editors trim a first row of spaces to an empty line, but a size line still counts it.
    let size_line_index = lines[..first_row_index].iter().rposition(|line| !line.text.is_empty());
    size_line_index
        .filter(|&index| lines[index].words().next() == Some(&(lines.len() - index - 1).to_string()))
        .map_or(first_row_index, |index| index + 1)
}

/// Pads each row with spaces to `cols` cells. `unpadded_cells` is the concatenation of the rows, whose lengths are
/// `widths`.
pub(super) fn pad_rows(
    unpadded_cells: Vec<u8>,
    widths: &[usize],
    col_count: usize,
    alphabet: &Alphabet,
) -> Result<CellGrid> {
    let size = Size { row_count: widths.len(), col_count };
    let padding_count = size.row_count.saturating_mul(size.col_count) - unpadded_cells.len();
    if padding_count > MAX_IMPLIED_CELLS {
        return Err(Error::too_large(format!(
            "padding the short lines would add {padding_count} squares, but the maximum is {MAX_IMPLIED_CELLS}; \
             write every row at full length"
        )));
    }
    let Some(space_cell) = alphabet.parse_char(' ').filter(|_| padding_count > 0) else {
        return Ok(CellGrid::new(size, unpadded_cells));
    };
    let (mut cells, mut remaining_cells) =
        (Vec::with_capacity(unpadded_cells.len() + padding_count), &unpadded_cells[..]);
    for &width in widths {
        let (row, tail) = remaining_cells.split_at(width);
        cells.extend(row);
        cells.resize(cells.len() + size.col_count - width, space_cell);
        remaining_cells = tail;
    }
    Ok(CellGrid::new(size, cells))
}
