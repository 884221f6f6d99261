//! Answers as CSV: a row for each line of the text answer.

use std::io::{self, Write};

use boardcount::Square;
use boardcount_query::{Answer, VertexNames};
use csv::{QuoteStyle, WriterBuilder};

use super::cells::iter_map_rows;
use super::labels::Labels;
use super::text::{UNREACHABLE, format_size};

type Rows<'a> = Box<dyn Iterator<Item = Vec<String>> + 'a>;

/// Prefixes an apostrophe where a spreadsheet would evaluate `name` as a formula (CSV injection).
fn escape_formula(name: &str) -> String {
    let needs_escape = name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(char::is_whitespace);
    format!("{}{name}", if needs_escape && name != "-" { "'" } else { "" })
}

/// Like [`escape_formula`], but keeps a negative integer, which is a valid vertex name.
fn escape_name(name: &str) -> String {
    if name.parse::<i64>().is_ok() && !name.starts_with('+') { name.into() } else { escape_formula(name) }
}

/// Returns the header and the rows of `answer`, without labels. A grid has an empty header.
fn build_table<'a>(answer: &'a Answer, labels: Labels<'a>) -> (Vec<&'static str>, Rows<'a>) {
    let build_single_row = |fields: Vec<String>| -> Rows { Box::new(std::iter::once(fields)) };
    match answer {
        Answer::Count { count } => (vec!["count"], build_single_row(vec![count.to_string()])),
        Answer::Sum { sum, .. } => (vec!["count"], build_single_row(vec![sum.to_string()])),
        Answer::Entry { key, k, count: None } => (vec![key.name()], build_single_row(vec![format_size(k.as_ref())])),
        Answer::Entry { key, k, count: Some(count) } => {
            (vec![key.name(), "count"], build_single_row(vec![format_size(k.as_ref()), count.to_string()]))
        }
        Answer::Counts { key, counts, hardness } => {
            let hardness_field = hardness.map(|hardness| hardness.map(|ratio| ratio.to_string()).unwrap_or_default());
            let header = [key.name(), "count", "hardness"][..2 + usize::from(hardness_field.is_some())].to_vec();
            let build_row = move |(k, count): &(_, _)| {
                [format!("{k}"), format!("{count}")].into_iter().chain(hardness_field.clone()).collect()
            };
            (header, Box::new(counts.iter().map(build_row)))
        }
        Answer::Moves(moves) => {
            (vec!["moves"], build_single_row(vec![moves.map_or(UNREACHABLE.into(), |moves| moves.to_string())]))
        }
        Answer::Path(path) => {
            if let Some(names) = labels.vertex_names() {
                return (
                    vec!["name"],
                    Box::new(path.iter().flatten().map(|&square| vec![escape_name(&names.get(square))])),
                );
            }
            let rows = path.iter().flatten().map(|square| vec![square.row.to_string(), square.col.to_string()]);
            (vec!["row", "col"], Box::new(rows))
        }
        Answer::CountMap { .. } | Answer::ProbabilityMap { .. } | Answer::SumMap { .. } | Answer::DistanceMap(_) => {
            if let Some(names) = labels.names_replacing_grid() {
                let header = match answer {
                    Answer::DistanceMap(_) => vec!["name", "moves"],
                    Answer::ProbabilityMap { .. } => vec!["name", "share"],
                    _ => vec!["name", "count"],
                };
                let cells = names.iter().zip(iter_map_rows(answer).flatten());
                return (header, Box::new(cells.map(|(name, cell)| vec![escape_name(&name), cell.to_string()])));
            }
            (Vec::new(), Box::new(iter_map_rows(answer).map(|row| row.iter().map(ToString::to_string).collect())))
        }
    }
}

pub(super) fn write_answer(out: &mut dyn Write, labels: Labels, needs_header: bool, answer: &Answer) -> io::Result<()> {
    let Labels { board_name, has_several_boards, index, .. } = labels;
    let (header, rows) = build_table(answer, labels);
    // A map or a path has no `board` column, unless there are several boards.
    let board_label = (!answer.is_map_or_path() || has_several_boards).then(|| ("board", escape_formula(board_name)));
    let variable_labels = index.iter_values().map(|(name, value)| (name, value.to_string()));
    let (label_names, label_values): (Vec<_>, Vec<_>) = board_label.into_iter().chain(variable_labels).unzip();
    if needs_header && !header.is_empty() {
        writeln!(out, "{}", [label_names, header].concat().join(","))?;
    }
    write_records(out, &label_values, rows)
}

/// Writes a row for each square of a placement or a path, after the header if `item_number` is 1.
pub(super) fn write_numbered_squares(
    out: &mut dyn Write,
    item_column_name: &str,
    item_number: u64,
    squares: &[Square],
    names: Option<&VertexNames>,
) -> io::Result<()> {
    if item_number == 1 {
        writeln!(out, "{item_column_name},{}", if names.is_some() { "name" } else { "row,col" })?;
    }
    match names {
        Some(names) => write_records(
            out,
            &[item_number.to_string()],
            squares.iter().map(|&square| vec![escape_name(&names.get(square))]),
        ),
        None => squares.iter().try_for_each(|square| writeln!(out, "{item_number},{square}")),
    }
}

/// Writes `rows`, each prefixed with `labels`.
fn write_records(out: &mut dyn Write, labels: &[String], rows: impl Iterator<Item = Vec<String>>) -> io::Result<()> {
    // Some spreadsheets also split at semicolons and tabs, which could start a formula in the middle of a name.
    let has_separator = |row: &Vec<String>| labels.iter().chain(row).any(|field| field.contains([';', '\t']));
    let mut rows = rows.peekable();
    // A CSV writer has a fixed quote style, so consecutive rows with the same style share a writer.
    while let Some(is_quoted) = rows.peek().map(has_separator) {
        let quote_style = if is_quoted { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
        let mut writer = WriterBuilder::new().quote_style(quote_style).from_writer(&mut *out);
        while let Some(row) = rows.next_if(|row| has_separator(row) == is_quoted) {
            writer.write_record(labels.iter().chain(&row)).map_err(to_io_error)?;
        }
        writer.flush()?;
    }
    Ok(())
}

/// Preserves the error kind, which identifies a broken pipe.
fn to_io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
