//! Detects the labels that pandas, R and spreadsheets add to a matrix: a header row and an index column.
//!
//! The first column is an index if its labels are distinct, and
//! - a header has an empty first name, or numbers the columns after a name or an indent,
//! - or some label is not a cell, and the labels are consecutive from 0 or 1 or the header has one name too few.

use boardcount_runtime::Result;
use rustc_hash::FxHashSet;

use super::cell_grid::Size;
use super::preamble::SizeLine;
use super::row_reader::RowReader;
use crate::grid::OPEN;
use crate::read::syntax::{
    Delimiter, Line, add_skip_lines_advice, is_digits, is_index_sequence, is_missing_number, is_number,
    is_number_or_bool, is_quote, is_separator,
};

/// The position of a labelled table's rows among its lines.
pub(super) struct LabelledLayout {
    /// The number of lines above the header, or above the rows if there is no header.
    pub(super) title_count: usize,
    pub(super) first_row_index: usize,
}

/// Returns the table's layout if it has an index column.
pub(super) fn find_labelled_layout<'a>(
    lines: &[Line<'a>],
    reader: &mut RowReader<'a>,
) -> Result<Option<LabelledLayout>> {
    let Some((labels, col_count)) = list_labels(lines, reader) else { return Ok(None) };
    let (first_row_index, alphabet) = (lines.len() - labels.len(), reader.alphabet);
    let (first_line, previous_line) = (lines[first_row_index], lines[..first_row_index].last().copied());
    // A numeric header has a corner (a field above the index column) or an indent, and a size line has neither.
    let size_line = previous_line.filter(|line| !line.text.starts_with(is_separator)).and_then(SizeLine::new);
    if size_line
        .is_some_and(|size_line| size_line.matches_size(Size { row_count: labels.len(), col_count: col_count + 1 }))
    {
        return Ok(None);
    }
    let first_row_cells = list_fields(first_line, reader).split_off(1);
    let (are_labels_consecutive, has_digits) =
        (is_index_sequence(labels.iter().map(String::as_str)), first_row_cells.iter().any(|cell| is_digits(cell)));
    // In a grid with no other digits, a 0 or 1 is a label even if the legend defines it, unless it marks a start or
    // goal.
    let is_cell = |label: &&String| {
        let is_label =
            |cell| ["0", "1"].contains(&label.as_str()) && !alphabet.is_numeric() && !has_digits && cell <= OPEN;
        alphabet.parse_field(label).is_some_and(|cell| !is_label(cell))
    };
    let non_cell_count = labels.len() - labels.iter().filter(is_cell).count();

    let header_names = previous_line.map(|line| list_fields(line, reader)).unwrap_or_default();
    let (corner_fields, column_names) = header_names.split_at(header_names.len().saturating_sub(col_count));
    let are_columns_numbered =
        is_index_sequence(column_names.iter().map(|name| name.trim_start_matches(|ch: char| !ch.is_ascii_digit())));
    let is_name = |name: &String| {
        name.starts_with(char::is_alphabetic) || (!name.is_empty() && !is_number(name) && !is_cell(&name))
    };
    let is_header = column_names.len() == col_count && (are_columns_numbered || column_names.iter().all(is_name));
    let is_quoted_or_indented = previous_line
        .is_some_and(|line| line.trim().starts_with(is_quote) || line.indent_width() > first_line.indent_width());
    let is_delimited = |line: Line| Delimiter::from_line(line) != Delimiter::Spaces;
    let layout_with_header =
        Ok(Some(LabelledLayout { title_count: first_row_index.saturating_sub(1), first_row_index }));
    match (corner_fields, previous_line.filter(|_| is_header)) {
        ([], Some(_)) if is_quoted_or_indented && (are_columns_numbered || non_cell_count > 0) => layout_with_header,
        ([corner_name], Some(_)) if corner_name.is_empty() => layout_with_header,
        ([corner_name], Some(line))
            if is_corner_name(corner_name)
                && are_labels_consecutive
                && is_delimited(line)
                && is_index_sequence(column_names.iter().map(String::as_str))
                && col_count > 1 =>
        {
            layout_with_header
        }
        ([] | [_], Some(_))
            if are_labels_consecutive && non_cell_count > 0 && !corner_fields.iter().any(|name| is_number(name)) =>
        {
            layout_with_header
        }
        ([], Some(line)) if are_labels_consecutive && (is_quoted_or_indented || is_delimited(line)) => {
            Err(add_skip_lines_advice(
                line.build_error(format!("{} may be a title, or a header over an index column", line.to_quoted())),
                line,
            ))
        }
        // Programs that write an index use a delimiter or alignment. In hand-typed digits, a single label that is not a
        // cell may be a mistyped cell.
        _ if are_labels_consecutive && non_cell_count > usize::from(has_digits && !first_line.is_tabular()) => {
            Ok(Some(LabelledLayout { title_count: first_row_index, first_row_index }))
        }
        _ if are_labels_consecutive
            && previous_line.is_none()
            && is_digits(&labels[0])
            && first_row_cells.iter().all(|cell| cell.len() > 1 && is_number_or_bool(cell)) =>
        {
            Err(first_line.build_error(
                "the first column may be cells or a row index; delete it, or write all cells in one notation",
            ))
        }
        _ => Ok(None),
    }
}

fn is_corner_name(name: &str) -> bool {
    name.len() > 1 && name.starts_with(char::is_alphabetic) && !is_missing_number(name)
}

/// Returns the first column of the longest suffix of `lines` that could be indexed rows, and the number of cells per
/// row. A repeated label rules out an index, so only a few rows of a plain matrix are parsed.
fn list_labels<'a>(lines: &[Line<'a>], reader: &mut RowReader<'a>) -> Option<(Vec<String>, usize)> {
    let (alphabet, leading_empty_count) = (reader.alphabet, reader.leading_empty_count);
    let last_line =
        *lines.last().filter(|last_line| !alphabet.has_separator_cells && last_line.words().nth(1).is_some())?;
    let col_count = reader
        .split_fields(last_line)
        .ok()?
        .len()
        .checked_sub(leading_empty_count + 1)
        .filter(|&col_count| col_count > 0)?;
    let (mut labels, mut seen_labels) = (Vec::new(), FxHashSet::default());
    for &line in lines.iter().rev() {
        let Ok(row) = reader.split_fields(line) else { break };
        let (label, mut cells) = (row.get(leading_empty_count), row.iter().skip(leading_empty_count + 1));
        // The header `row,0,1` would also parse as a row.
        let is_header = !is_number(label)
            && is_index_sequence(labels.iter().rev().map(String::as_str))
            && is_index_sequence(cells.clone());
        if label.is_empty()
            || is_header
            || cells.len() != col_count
            || cells.any(|field| alphabet.parse_field(field).is_none())
        {
            break;
        }
        labels.push(seen_labels.insert(label.to_owned()).then(|| label.to_owned())?);
    }
    labels.reverse();
    (!labels.is_empty()).then_some((labels, col_count))
}

fn list_fields<'a>(line: Line<'a>, reader: &mut RowReader<'a>) -> Vec<String> {
    let leading_empty_count = reader.leading_empty_count;
    reader
        .split_fields(line)
        .map(|row| row.iter().skip(leading_empty_count).map(str::to_owned).collect())
        .unwrap_or_default()
}
