//! Parses boards with one row per line: grids, matrices and pipe digits.
//!
//! ```text
//! file = title* [size line] [header] row+ numbers*
//! ```
//!
//! Numbers may follow the rows only under a size line. Among numbers, `#` starts a comment.

use boardcount_runtime::{Error, Result};

use super::alphabet::Alphabet;
use super::ambiguity_checks::{add_space_advice, check_comments, check_single_board, check_spacing, has_spaces};
use super::cell_grid::{CellGrid, Size};
use super::labels::{self, LabelledLayout};
use super::preamble::{Preamble, SizeLine, is_prose};
use super::row_reader::RowReader;
use crate::grid::OPEN;
use crate::read::syntax::{Line, SkipLog, add_skip_lines_advice, is_digits, is_index_sequence};

pub(crate) fn read_cells(lines: &[Line], alphabet: &Alphabet, skip_log: &mut SkipLog) -> Result<CellGrid> {
    let content_lines = collect_content_lines(lines, alphabet);
    let &last_line = content_lines.last().ok_or_else(|| lines[0].build_error("the file has comments but no board"))?;
    let mut reader = RowReader::new(alphabet, last_line);
    let layout = labels::find_labelled_layout(&content_lines, &mut reader)?;
    let (preamble_lines, body_lines) = split_preamble(&content_lines, layout.as_ref(), &mut reader, skip_log)?;

    let col_count = reader.count_cells(body_lines[0])?;
    let trailing_lines = body_lines
        .iter()
        .rev()
        .take_while(|&&line| reader.count_cells(line).ok() != Some(col_count) && line.is_numeric());
    let size = Size { row_count: body_lines.len() - trailing_lines.count(), col_count };
    let preamble = Preamble { lines: preamble_lines, alphabet, size };
    let (rows, trailing_lines) =
        body_lines.split_at(if preamble.has_size_line() { size.row_count } else { body_lines.len() });
    let cells = parse_rows(rows, &mut reader, preamble)?;

    if !reader.has_index_column {
        preamble.check_first_row(rows[0], skip_log)?;
    }
    if !reader.has_index_column && !alphabet.is_numeric() {
        check_spacing(rows, cells.contains(&OPEN))?;
    }
    preamble.skip_lines(skip_log, |index| match reader.count_cells(preamble_lines[index]) {
        Ok(width) => build_width_error(preamble_lines[index], width, rows[0], col_count, alphabet),
        Err(error) => error,
    })?;
    skip_log.record_skipped(trailing_lines, "as numbers after the board");
    if !preamble.has_size_line() {
        check_single_board(rows, col_count)?;
    }
    if alphabet.has_comments() {
        check_comments(lines, col_count, alphabet)?;
    }
    Ok(CellGrid::new(size, cells))
}

/// Splits `lines` into the preamble that remains to be classified, and the lines from the first row on.
fn split_preamble<'l, 'a>(
    lines: &'l [Line<'a>],
    layout: Option<&LabelledLayout>,
    reader: &mut RowReader<'a>,
    skip_log: &mut SkipLog,
) -> Result<(&'l [Line<'a>], &'l [Line<'a>])> {
    let Some(&LabelledLayout { title_count, first_row_index }) = layout else {
        return Ok(lines.split_at(if skip_log.has_skip_lines_option { 0 } else { find_first_row(lines, reader) }));
    };
    reader.has_index_column = true;
    let (preamble_lines, has_header) = (&lines[..title_count], title_count < first_row_index);
    // Prose above a header cannot be a row.
    if has_header && preamble_lines.iter().all(|&line| is_prose(line, reader.alphabet)) {
        skip_log.skip_titles(preamble_lines)?;
        return Ok((&[], &lines[first_row_index..]));
    }
    Ok((preamble_lines, &lines[first_row_index..]))
}

fn parse_rows<'a>(rows: &[Line<'a>], reader: &mut RowReader<'a>, preamble: Preamble) -> Result<Vec<u8>> {
    let (mut cells, col_count) = (Vec::new(), preamble.size.col_count);
    for (index, &line) in rows.iter().enumerate() {
        let error = match reader.push_row(line, &mut cells).map(|()| cells.len() - index * col_count) {
            Ok(width) if width == col_count => continue,
            Ok(width) => build_width_error(line, width, rows[0], col_count, reader.alphabet),
            Err(error) => error,
        };
        let preamble_so_far = Preamble { size: Size { row_count: index, col_count }, ..preamble };
        if !preamble_so_far.has_size_line() {
            return Err(error);
        }
        let overrun_error = line.build_error("the rows that the size line declares end above this line");
        return Err(overrun_error.with_advice("a file holds one board, and only numbers may follow it"));
    }
    Ok(cells)
}

/// Returns `lines` without blank lines and comments.
fn collect_content_lines<'a>(lines: &[Line<'a>], alphabet: &Alphabet) -> Vec<Line<'a>> {
    let has_cells = |line: &Line| !line.is_blank() || line.text.contains(|ch| alphabet.contains(ch));
    let lines = lines.iter().copied().filter(has_cells);
    if alphabet.has_comments() {
        lines.filter(|line| !line.is_comment()).map(Line::strip_comment).collect()
    } else {
        lines.collect()
    }
}

/// Returns the index of the first line that consists of cells. A line of numbers must also be as wide as the next line,
/// or follow a matching size line.
fn find_first_row<'a>(lines: &[Line<'a>], reader: &mut RowReader<'a>) -> usize {
    let declares_width =
        |line: Line, col_count| SizeLine::new(line).is_some_and(|size_line| size_line.matches_width(col_count));
    for (index, &line) in lines.iter().enumerate() {
        let Ok(width) = reader.count_cells(line) else { continue };
        let (Some(&next_line), Some(_)) = (lines.get(index + 1), SizeLine::new(line)) else { return index };
        let follows_size_line = index > 0 && declares_width(lines[index - 1], width);
        let is_row = match reader.count_cells(next_line) {
            Ok(col_count) if col_count == width => !is_integer_header(line, &lines[index + 1..]),
            Ok(col_count) => follows_size_line && !declares_width(line, col_count),
            // The next line is then a malformed row.
            Err(_) => {
                follows_size_line || !(is_prose(next_line, reader.alphabet) || SizeLine::new(next_line).is_some())
            }
        };
        if is_row {
            return index;
        }
    }
    // If no line is a valid row, report the error on the first line that resembles the last.
    let last_line = lines[lines.len() - 1];
    let is_row = |&line: &Line| {
        line.text.len() == last_line.text.len() || !(is_prose(line, reader.alphabet) || SizeLine::new(line).is_some())
    };
    lines.iter().position(is_row).unwrap_or(0)
}

/// Whether `line` is a header such as `0,1`, above cells in another notation such as `1.0` or `True`.
fn is_integer_header(line: Line, lines_below: &[Line]) -> bool {
    line.words().count() > 1
        && is_index_sequence(line.words())
        && lines_below.iter().all(|line| !line.words().any(is_digits))
}

fn build_width_error(line: Line, width: usize, first_line: Line, col_count: usize, alphabet: &Alphabet) -> Error {
    let error =
        line.build_error(format!("this row has {width} squares and line {} has {col_count}", first_line.number));
    let may_be_size_line = line.number > first_line.number
        && SizeLine::new(first_line).is_some_and(|size_line| size_line.matches_width(col_count));
    if (has_spaces(line) || has_spaces(first_line)) && !alphabet.is_numeric() {
        add_space_advice(error)
    } else if may_be_size_line {
        add_skip_lines_advice(error, first_line)
    } else {
        error.with_advice("all rows need the same length")
    }
}
