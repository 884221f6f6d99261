//! Parses the weights of squares, as a matrix.
//!
//! ```text
//! header = [corner] label{columns}
//! row    = [label] weight{columns}
//! ```
//!
//! The first column holds row labels if they are words, are consecutive numbers under a header, or are under an empty
//! corner (the header's first field). A blocked square needs no weight.

use boardcount_math::decimal::Decimal;
use boardcount_runtime::{Error, Result};

use super::table::{
    WeightTable, collect_content_lines, detect_delimiter, is_numeric_header, is_placeholder, parse_weight_field,
};
use crate::read::syntax::{
    Delimiter, Line, Row, SkipLog, array, find_summary_label, is_index_sequence, is_number, is_summary_label,
};
use crate::{Board, Square};

pub(super) fn read_weights(lines: &[Line], board: &Board, skip_log: &mut SkipLog) -> Result<Vec<Decimal>> {
    let Some((row_count, col_count)) =
        board.size().map(|(row_count, col_count)| (row_count as usize, col_count as usize))
    else {
        return Err(Error::invalid("the unbounded plane cannot have weights"));
    };
    let build_row_count_error = |actual_count: usize| {
        let cause = format!(
            "the weights have {actual_count} row{}, but the board has {row_count}",
            if actual_count == 1 { "" } else { "s" }
        );
        Error::invalid(cause).with_advice(format!(
            "give a matrix of {row_count}x{col_count}; a header of numbers needs labels for the rows too"
        ))
    };
    if let Some(array_start) = array::find_array(lines) {
        let table = array::parse_array(lines, array_start, skip_log)?.rows;
        return if table.len() == row_count {
            parse_cells(table.rows().collect(), 0, true, board)
        } else {
            Err(build_row_count_error(table.len()))
        };
    }
    let mut content_lines = collect_content_lines(lines);
    if content_lines.len() == row_count + 1
        && col_count > 2
        && content_lines[0].trim() == format!("{row_count} {col_count}")
    {
        content_lines.remove(0);
    }
    let delimiter = detect_delimiter(&content_lines[content_lines.len().saturating_sub(row_count)..]);
    let weight_table = WeightTable::new(&content_lines, row_count, delimiter, build_row_count_error)?;
    let (candidate_header, body_rows) = (weight_table.get_candidate_header(), weight_table.collect_rows());
    let has_extra_column = body_rows.iter().any(|row| row.len() > col_count);
    let is_word = |field: &str| !is_number(field) && !is_placeholder(field);
    let has_corner = candidate_header.is_some_and(|candidate_header| {
        candidate_header.len() == col_count + 1
            && !is_number(candidate_header.get(0))
            && (has_extra_column || candidate_header.count_leading_empty_fields() > 0)
    });
    // Space-separated words are more likely a title, unless the rows have an extra column for labels.
    let is_header = |candidate_header: Row| {
        candidate_header.len() == col_count
            && (has_extra_column || delimiter != Delimiter::Spaces || is_numeric_header(candidate_header))
    };
    let has_header = has_corner || candidate_header.is_some_and(is_header);
    let iter_labels = || body_rows.iter().map(|row| row.get(0));
    let has_empty_corner = has_corner
        && candidate_header.is_some_and(|candidate_header| candidate_header.count_leading_empty_fields() > 0);
    let has_row_labels = has_empty_corner
        || (has_corner || has_extra_column)
            && (iter_labels().all(is_word) || has_header && is_index_sequence(iter_labels()));
    weight_table.skip_titles(has_header, skip_log)?;
    let summary_row = body_rows.last().filter(|&&last_row| find_summary_label(last_row).is_some());
    let summary_header = candidate_header
        .filter(|candidate_header| has_header && candidate_header.iter().next_back().is_some_and(is_summary_label));
    if let Some(row) = summary_row.copied().or(summary_header) {
        return Err(row.build_error(format!(
            "{} labels a summary of the weights; delete that row or column",
            row.line.to_quoted()
        )));
    }
    if !has_header
        && row_count > 1
        && body_rows[0].count_leading_empty_fields() == 1
        && is_numeric_header(body_rows[0])
        && is_index_sequence(iter_labels().skip(1))
    {
        return Err(build_row_count_error(row_count - 1));
    }
    // Trailing empty fields may be omitted from a row, but a space-delimited row cannot have empty fields.
    parse_cells(body_rows, usize::from(has_row_labels), delimiter == Delimiter::Spaces, board)
}

/// Parses the weights of `rows`, starting at `first_column`. If `are_rows_complete`, a short row is an error.
fn parse_cells(rows: Vec<Row>, first_column: usize, are_rows_complete: bool, board: &Board) -> Result<Vec<Decimal>> {
    let (grid, mut weights) = (board.as_grid(), Vec::new());
    let col_count = grid.cols.len as usize;
    for (row_index, row) in (0..).zip(rows) {
        let actual_count = row.len().saturating_sub(first_column);
        if actual_count > col_count || are_rows_complete && actual_count < col_count && actual_count > 1 {
            return Err(
                row.build_error(format!("this row has {actual_count} weights, but the board's rows have {col_count}"))
            );
        }
        for col in 0..col_count {
            let is_omitted =
                !grid.is_open(Square::new(row_index, col as i64)) && is_placeholder(row.get(first_column + col));
            weights.push(if is_omitted { Decimal::ZERO } else { parse_weight_field(row, first_column + col)? });
        }
    }
    Ok(weights)
}
