//! Parses the weights of points or vertices: a column or a row, in order or by name.
//!
//! ```text
//! column = [header] ([name] weight | one field per header column)*
//! row    = [names] weight*
//! ```

use std::collections::BTreeMap;

use boardcount_math::decimal::Decimal;
use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};
use serde_json::value::RawValue;

use super::table::{WeightTable, collect_content_lines, detect_delimiter, parse_weight_field};
use crate::read::syntax::{
    Delimiter, Line, Row, SkipLog, Table, are_distinct, array, find_column, find_summary_label, is_index_sequence,
    is_number, parse_weight,
};
use crate::{Ambiguity, Board};

const NAME_COLUMNS: [&str; 8] = ["name", "id", "qid", "label", "node", "vertex", "site", "atom"];

fn get_vertex_count(board: &Board) -> usize {
    board.as_grid().cols.len as usize
}

fn build_count_error(actual_count: usize, board: &Board) -> Error {
    Error::invalid(format!(
        "expected {} weights for {}, but found {actual_count}",
        get_vertex_count(board),
        board.summary()
    ))
}

pub(super) fn read_json_object(text: &str, board: &Board) -> Result<Vec<Decimal>> {
    let object: BTreeMap<String, &RawValue> = serde_json::from_str(text)
        .map_err(|error| Error::invalid(format!("expected JSON with a weight for each name: {error}")))?;
    let parse_entry = |(name, value): (&String, &&RawValue)| {
        parse_weight(value.get().trim_matches('"'))
            .map_err(|cause| Error::invalid(cause).with_location(quote_input(name)))
    };
    assign_by_name(
        object.keys().map(String::as_str),
        &object.iter().map(parse_entry).collect::<Result<Vec<_>>>()?,
        board,
    )
}

pub(super) fn read_weights(lines: &[Line], board: &Board, skip_log: &mut SkipLog) -> Result<Vec<Decimal>> {
    let vertex_count = get_vertex_count(board);
    if let Some(array_start) = array::find_array(lines) {
        return match &array::parse_array(lines, array_start, skip_log)?.rows.rows().collect::<Vec<_>>()[..] {
            &[row] if row.len() != 2 || vertex_count != 1 => parse_weight_row(None, row, board),
            rows => parse_weight_column(None, rows, board),
        };
    }
    let content_lines = collect_content_lines(lines);
    let is_summary = |row: Row| find_summary_label(row).is_some_and(|label| board.square(label).is_err());
    if let Some(last_line) =
        content_lines.last().filter(|&&last_line| Table::default().parse_single_row(last_line).is_ok_and(is_summary))
    {
        return Err(last_line
            .build_error(format!("{} labels a summary of the weights; delete that row", last_line.to_quoted())));
    }
    let count_numbers = |line: &Line| {
        Table::default().parse_single_row(*line).map_or(0, |row| row.iter().filter(|&field| is_number(field)).count())
    };
    let is_one_row = content_lines.iter().filter(|line| count_numbers(line) > 0).count() < vertex_count
        && content_lines
            .last()
            .map(count_numbers)
            .is_some_and(|number_count| number_count > 2 || number_count == vertex_count);
    let row_count = if is_one_row { 1 } else { vertex_count };
    let (preamble, body_lines) = content_lines.split_at(content_lines.len().saturating_sub(row_count));
    let are_commas_decimal = !is_one_row && has_decimal_commas(preamble.last(), body_lines)?;
    let delimiter = if are_commas_decimal { Delimiter::Spaces } else { detect_delimiter(body_lines) };
    let weight_table =
        WeightTable::new(&content_lines, row_count, delimiter, |actual_count| build_count_error(actual_count, board))?;
    let (rows, column_count) =
        (weight_table.collect_rows(), weight_table.collect_rows().iter().map(|row| row.len()).max().unwrap_or(1));
    let header = weight_table.get_candidate_header().filter(|candidate_header| {
        candidate_header.len() == column_count || candidate_header.len() + 1 == column_count
    });
    weight_table.skip_titles(header.is_some(), skip_log)?;
    if is_one_row { parse_weight_row(header, rows[0], board) } else { parse_weight_column(header, &rows, board) }
}

/// Whether `1,5` is the decimal 1.5, and not the weight 5 for vertex 1.
fn has_decimal_commas(candidate_header: Option<&Line>, rows: &[Line]) -> Result<bool> {
    let are_numbers = detect_delimiter(rows) == Delimiter::Comma && rows.iter().all(|row| is_number(row.trim()));
    let pairs: Option<Vec<(&str, &str)>> = rows.iter().map(|row| row.trim().split_once(',')).collect();
    let pairs = pairs
        .filter(|pairs| are_numbers && candidate_header.is_none() && are_distinct(pairs.iter().map(|&(name, _)| name)));
    let Some(pairs) = pairs else {
        return Ok(are_numbers && candidate_header.is_none_or(|candidate_header| !candidate_header.text.contains(',')));
    };
    let has_leading_zero = pairs.iter().any(|(_, digits)| digits.len() > 1 && digits.starts_with('0'));
    if has_leading_zero || pairs.iter().all(|(_, digits)| ["0", "5", "25", "75"].contains(digits)) {
        let error = rows[0].build_error(format!(
            "{} may be a name and its weight, or a number with a decimal comma",
            rows[0].to_quoted()
        ));
        return Err(error.with_advice("put the header 'name,weight' or 'weight' above it"));
    }
    Ok(false)
}

fn parse_weight_row(header: Option<Row>, row: Row, board: &Board) -> Result<Vec<Decimal>> {
    let first_column =
        usize::from(header.is_some_and(|header| header.count_leading_empty_fields() > 0 || header.len() < row.len()));
    let weights: Vec<Decimal> =
        (first_column..row.len()).map(|column| parse_weight_field(row, column)).collect::<Result<_>>()?;
    match header {
        Some(header) => assign_by_label(header.iter().skip(header.len() - weights.len()), weights, board),
        None => assign_by_position(weights, board),
    }
}

fn parse_weight_column(header: Option<Row>, rows: &[Row], board: &Board) -> Result<Vec<Decimal>> {
    let column_count = rows.iter().map(|row| row.len()).max().unwrap_or(1);
    let mut names = vec![String::new(); column_count - header.map_or(0, Row::len)];
    names.extend(header.into_iter().flat_map(Row::iter).map(String::from));
    let Some(weight_column) =
        find_column(&names, &["weight", "weights", "w"]).or((column_count <= 2).then(|| column_count - 1))
    else {
        return Err(rows[0]
            .build_error("expected a weight or a name and a weight; for more columns, name one 'weight' in a header"));
    };
    let weights: Vec<Decimal> =
        rows.iter().map(|&row| parse_weight_field(row, weight_column)).collect::<Result<_>>()?;
    let iter_column = |column: usize| rows.iter().map(move |row| row.get(column));
    let (unnamed_columns, named_columns): (Vec<usize>, Vec<usize>) =
        (0..column_count).filter(|&column| column != weight_column).partition(|&column| names[column].is_empty());
    let has_vertex_names =
        |&column: &usize| iter_column(column).any(|field| !is_number(field) && board.square(field).is_ok());
    let vertex_name_columns: Vec<usize> = named_columns.iter().copied().filter(has_vertex_names).collect();
    match (find_column(&names, &NAME_COLUMNS), &named_columns[..], &unnamed_columns[..], &vertex_name_columns[..]) {
        (Some(column), ..) | (_, &[column], ..) | (.., &[column]) => {
            assign_by_name(iter_column(column), &weights, board)
        }
        // A first column with no name is an index, as pandas and R write it.
        (_, _, &[column, ..], _) if header.is_some() => assign_by_label(iter_column(column), weights, board),
        (_, _, &[column, ..], _) => assign_by_name(iter_column(column), &weights, board),
        // Numbers such as coordinates or ranks may coincide with names.
        _ => match named_columns.iter().find(|&&column| {
            assign_by_name(iter_column(column), &weights, board)
                .is_ok_and(|reordered_weights| reordered_weights != weights)
        }) {
            Some(&column) => Err(rows[0]
                .build_field_error(column, "this column may name the points or vertices, in another order")
                .with_advice("give it the header 'name' if it does, or else remove it")),
            None => assign_by_position(weights, board),
        },
    }
}

fn assign_by_position(weights: Vec<Decimal>, board: &Board) -> Result<Vec<Decimal>> {
    if weights.len() != get_vertex_count(board) {
        return Err(build_count_error(weights.len(), board));
    }
    board.check_resolved(Ambiguity::VertexOrder).map(|()| weights)
}

/// Assigns `weights` by name, unless `labels` is an index sequence with a label that is not a name.
fn assign_by_label<'a>(
    labels: impl Iterator<Item = &'a str> + Clone,
    weights: Vec<Decimal>,
    board: &Board,
) -> Result<Vec<Decimal>> {
    let is_index = labels.clone().any(|label| board.square(label).is_err())
        && is_index_sequence(labels.clone().map(|label| label.trim_prefix('V')));
    if is_index { assign_by_position(weights, board) } else { assign_by_name(labels, &weights, board) }
}

fn assign_by_name<'a>(
    names: impl Iterator<Item = &'a str>,
    weights: &[Decimal],
    board: &Board,
) -> Result<Vec<Decimal>> {
    let mut ordered_weights = vec![None; get_vertex_count(board)];
    for (name, weight) in names.zip(weights) {
        if ordered_weights[board.square(name)?.col as usize].replace(weight.clone()).is_some() {
            return Err(Error::invalid(format!("{} is given two weights; list each name once", quote_input(name))));
        }
    }
    ordered_weights.into_iter().collect::<Option<_>>().ok_or_else(|| build_count_error(weights.len(), board))
}
