//! Separates a table's data rows from rows of units, summary rows, and rows that a presence column disables.

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

use super::lines::Line;
use super::skip_log::SkipLog;
use super::table::{Row, Table};
use super::values::{is_missing_number, is_number, parse_float_or_bool, parse_unsigned_or_bool};

const TOTAL_LABELS: [&str; 8] = ["total", "totals", "subtotal", "sum", "mean", "average", "avg", "centroid"];

/// These are also ordinary names, so they label a summary only beside numbers.
const STATISTIC_LABELS: [&str; 9] = ["min", "max", "minimum", "maximum", "median", "count", "std", "stdev", "all"];

/// A column with one of these names is true in the active rows.
const PRESENCE_NAMES: [&str; 6] = ["filling", "filled", "occupied", "active", "present", "enabled"];

/// A boolean column with one of these names may mark either the active or the inactive rows.
const AMBIGUOUS_PRESENCE_NAMES: &str = "mask masked fill occupancy vacant empty inactive disabled deleted connected \
    linked adjacent exists valid include included exclude excluded keep used selected";

/// The number of consecutive rows that establish a table's layout.
const SAMPLE_ROW_COUNT: usize = 3;

const MAX_SUMMARY_ROW_COUNT: usize = 5;

/// A sum or a mean may be rounded to two decimals.
const AGGREGATE_TOLERANCE: f64 = 0.01;

/// Returns the first non-numeric field of `row`, if it labels a summary of the rows above.
pub(crate) fn find_summary_label(row: Row<'_>) -> Option<&str> {
    let mut words = row.iter().filter(|field| !field.is_empty() && !is_number(field));
    let (label, are_others_numbers) = (words.next()?, words.next().is_none());
    (is_summary_label(label) || (are_others_numbers && STATISTIC_LABELS.contains(&label.to_lowercase().as_str())))
        .then_some(label)
}

pub(crate) fn is_summary_label(label: &str) -> bool {
    label
        .to_lowercase()
        .trim_prefix("grand ")
        .split([' ', ':', '('])
        .next()
        .is_some_and(|word| TOTAL_LABELS.contains(&word))
}

/// Fails if the last of a table's `lines` may be a summary or a remark. The heuristics use no known labels, so they
/// work in any language.
pub(crate) fn check_last_row(lines: &[Line]) -> Result<()> {
    let rows: Vec<Line> = lines.iter().copied().filter(|line| !line.is_comment()).collect();
    let Some((&last_line, previous_lines)) = rows.split_last() else { return Ok(()) };
    let may_be_summary = has_word_under_numbers(last_line, previous_lines)
        || (follows_empty_row(last_line, previous_lines) && has_aggregates_or_new_words(last_line, previous_lines));
    if may_be_summary { Err(build_summary_error(last_line)) } else { Ok(()) }
}

fn build_summary_error(line: Line) -> Error {
    let error = line.build_error(format!("{} may be data, or a summary or a remark", line.to_quoted()));
    error.with_advice("move it up if it is data, or else delete it")
}

fn is_new_word(word: &str, previous_lines: &[Line]) -> bool {
    !is_number(word) && !previous_lines.iter().any(|line| line.words().any(|other| other == word))
}

/// Whether `last_line` starts with a new word, while the preceding rows, apart from other summaries, start with
/// numbers.
fn has_word_under_numbers(last_line: Line, previous_lines: &[Line]) -> bool {
    let starts_with_number = |line: &Line| line.words().next().is_some_and(is_number);
    let other_summaries =
        previous_lines.iter().rev().take(MAX_SUMMARY_ROW_COUNT - 1).take_while(|line| !starts_with_number(line));
    let sample_lines =
        previous_lines[..previous_lines.len() - other_summaries.count()].last_chunk::<SAMPLE_ROW_COUNT>();
    sample_lines.is_some_and(|rows| rows.iter().all(starts_with_number))
        && last_line.words().next().is_some_and(|word| is_new_word(word, previous_lines))
}

/// Whether a blank or comment line directly precedes `last_line`, while the rows before it are on consecutive lines.
fn follows_empty_row(last_line: Line, previous_lines: &[Line]) -> bool {
    previous_lines.last_chunk::<SAMPLE_ROW_COUNT>().is_some_and(|[first_line, .., previous_line]| {
        previous_line.number < first_line.number + SAMPLE_ROW_COUNT && last_line.number > previous_line.number + 1
    })
}

/// Whether each number in `last_line` is its column's sum or mean. If it has no numbers, whether all its words are new.
fn has_aggregates_or_new_words<'a>(last_line: Line<'a>, previous_lines: &[Line<'a>]) -> bool {
    let mut table = Table::default();
    let mut parse_numbers = |line: Line<'a>| -> Vec<Option<f64>> {
        table.parse_single_row(line).map(|row| row.iter().map(parse_float_or_bool).collect()).unwrap_or_default()
    };
    let numbers = parse_numbers(last_line);
    if numbers.iter().all(Option::is_none) {
        return last_line.words().all(|word| is_new_word(word, previous_lines));
    }
    let rows = Vec::from_iter(previous_lines.iter().map(|&line| parse_numbers(line)));
    numbers.iter().enumerate().all(|(column, number)| {
        let values: Vec<f64> = rows.iter().filter_map(|row| *row.get(column)?).collect();
        let sum: f64 = values.iter().sum();
        let aggregates = [sum, sum / values.len() as f64];
        number.is_none_or(|number| aggregates.iter().any(|aggregate| (aggregate - number).abs() < AGGREGATE_TOLERANCE))
    })
}

/// Removes the summary rows at the end of a table's `lines`. Fails if one has the same layout as the data.
pub(crate) fn drop_summary_lines(lines: &mut Vec<Line>, skip_log: &mut SkipLog) -> Result<()> {
    let (mut table, mut summary_lines) = (Table::default(), Vec::new());
    let mut rows = lines.iter().copied().filter(|line| !line.is_comment()).rev().peekable();
    while let Some(line) =
        rows.next_if(|&line| table.parse_single_row(line).is_ok_and(|row| find_summary_label(row).is_some()))
    {
        summary_lines.insert(0, line);
    }
    let Some(last_data_line) = rows.peek().copied().filter(|_| !summary_lines.is_empty()) else { return Ok(()) };
    let reference_table = Table::from_line(last_data_line)?;
    for &line in &summary_lines {
        let (row, reference_row) = (table.parse_single_row(line)?, reference_table.row(0));
        let label = find_summary_label(row).unwrap_or_default();
        if rows.clone().any(|other| other.words().any(|word| word == label)) {
            return Ok(());
        }
        let has_same_type = |(field, other): (&str, &str)| !field.is_empty() && is_number(field) == is_number(other);
        if row.len() == reference_row.len()
            && row.iter().zip(reference_row.iter()).filter(|(_, other)| !other.is_empty()).all(has_same_type)
        {
            return Err(build_summary_error(line));
        }
    }
    skip_log.record_skipped(&summary_lines, "as a summary");
    lines.retain(|line| line.number <= last_data_line.number);
    Ok(())
}

/// Returns the first row if it may hold units: it has no number, and has a word above a number of the next row.
pub(crate) fn find_units_row<'t>(table: &'t Table) -> Option<Row<'t>> {
    let (first_row, second_row) = table.rows().zip(table.rows().skip(1)).next()?;
    let has_unit =
        first_row.iter().zip(second_row.iter()).any(|(field, field_below)| !field.is_empty() && is_number(field_below));
    (has_unit && !first_row.iter().any(|field| is_number(field) || is_missing_number(field))).then_some(first_row)
}

/// Returns whether a row is active according to its `field` in the column `name`, or an error message.
pub fn parse_presence(name: &str, field: &str) -> std::result::Result<bool, String> {
    let lowercase_name = name.to_lowercase();
    let key = lowercase_name.trim_prefix("is_");
    let get_flag = || match field.to_lowercase().as_str() {
        "yes" | "y" | "t" => Some(1),
        "no" | "n" | "f" => Some(0),
        _ => parse_unsigned_or_bool(field).filter(|&flag| flag <= 1),
    };
    if PRESENCE_NAMES.contains(&key) {
        return get_flag().map(|flag| flag == 1).ok_or(format!(
            "{} in {} is neither 0 nor 1",
            quote_input(field),
            quote_input(name)
        ));
    }
    if AMBIGUOUS_PRESENCE_NAMES.split(' ').any(|candidate| candidate == key) && get_flag().is_some() {
        return Err(format!(
            "{} may mark which rows to include; rename it to 'active' if 1 includes a row, or else remove it",
            quote_input(name)
        ));
    }
    Ok(true)
}

/// Removes the rows that a presence column among `names` disables.
pub(crate) fn drop_inactive_rows(table: &mut Table, names: &[String]) -> Result<()> {
    // `parse_presence` returns `Ok(true)` for a 0 only in a column that is unrelated to presence.
    for (column, name) in names.iter().enumerate().filter(|(_, name)| parse_presence(name, "0") != Ok(true)) {
        let parse_flag =
            |row: Row| parse_presence(name, row.get(column)).map_err(|cause| row.build_field_error(column, cause));
        let is_row_active: Vec<bool> = table.rows().map(parse_flag).collect::<Result<_>>()?;
        table.retain(|index| is_row_active[index]);
    }
    Ok(())
}
