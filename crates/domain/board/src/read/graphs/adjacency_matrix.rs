//! Parses adjacency matrices. A nonzero entry links its row to its column.
//!
//! ```text
//! file = title* [size line | header] ([label] entry{N}){N}
//! ```
//!
//! The matrix must be square, which determines whether it has a header and row labels.

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};
use rustc_hash::FxHashMap;

use crate::check_vertex_count;
use crate::graph_draft::{Direction, GraphDraft};
use crate::names::Names;
use crate::read::syntax::{
    Delimiter, Header, Line, SkipLog, Table, add_skip_lines_advice, are_distinct, collect_table_lines, is_digits,
    is_index_sequence, is_separator, parse_float_or_bool,
};
use crate::source_vertices::SourceVertices;

/// The trailing numbers of a line, and the label before them.
struct MatrixRow<'a> {
    label: &'a str,
    entry_count: usize,
    /// The nonzero entries, each with its column counted from the right.
    nonzero_entries: Vec<(usize, f64)>,
}

impl<'a> MatrixRow<'a> {
    /// Parses at most `max_entry_count` numbers, from the right.
    fn parse(line: Line<'a>, max_entry_count: usize) -> Self {
        let (mut remaining_text, delimiter) = (line.text.trim_end_matches(is_separator), Delimiter::from_line(line));
        let is_undelimited = is_digits(remaining_text.trim_start_matches(is_separator));
        let is_delimiter = |ch: char| ch == delimiter.to_char() || (delimiter == Delimiter::Spaces && is_separator(ch));
        let (mut entry_count, mut nonzero_entries) = (0, Vec::new());
        let zero_suffix = [delimiter.to_char() as u8, b'0'];
        while entry_count < max_entry_count {
            // Most entries are a plain 0.
            if remaining_text.as_bytes().ends_with(&zero_suffix) && !is_undelimited {
                (remaining_text, entry_count) =
                    (&remaining_text[..remaining_text.len() - zero_suffix.len()], entry_count + 1);
                continue;
            } else if remaining_text.trim_start_matches(is_separator).is_empty() {
                break;
            }
            let (preceding_text, field) = match is_undelimited {
                true => remaining_text.split_at(remaining_text.len() - 1),
                false => remaining_text.rsplit_once(is_delimiter).unwrap_or(("", remaining_text)),
            };
            if !field.is_empty() || delimiter != Delimiter::Spaces {
                let Some(entry) = parse_float_or_bool(field.trim_matches(is_separator)) else { break };
                nonzero_entries.extend((entry != 0.0).then_some((entry_count, entry)));
                entry_count += 1;
            }
            remaining_text = preceding_text;
        }
        Self { label: remaining_text.trim_matches(is_separator), entry_count, nonzero_entries }
    }
}

pub(crate) fn read_graph(lines: &[Line], skip_log: &mut SkipLog) -> Result<GraphDraft> {
    let content_lines: Vec<Line> =
        collect_table_lines(lines).into_iter().filter(|line| !line.is_comment()).map(Line::strip_comment).collect();
    let mut rows: Vec<MatrixRow> = content_lines.iter().map(|&line| MatrixRow::parse(line, usize::MAX)).collect();
    let width = rows.last().map_or(0, |last| last.entry_count);
    let height = rows.iter().rev().take_while(|row| row.entry_count == width).count();
    // One extra column of numbers holds row labels, and one extra row of numbers holds column labels.
    let (vertex_count, has_numeric_row_labels) = (width.min(height), width == height + 1);
    let (preamble_lines, body_lines) = content_lines.split_at(content_lines.len() - vertex_count);
    rows.drain(..preamble_lines.len());
    if has_numeric_row_labels {
        rows = body_lines.iter().map(|&line| MatrixRow::parse(line, vertex_count)).collect();
    }
    let (row_labels, mut titles): (Vec<&str>, _) =
        (rows.iter().map(|row| row.label).collect(), preamble_lines.to_vec());
    let has_row_labels = row_labels.iter().any(|label| !label.is_empty());
    let header_names =
        preamble_lines.last().map(|&line| Header::new(line)).transpose()?.map(|header| header.names).filter(|names| {
            let (corner_fields, column_names) = names.split_at(names.len().saturating_sub(vertex_count));
            let is_entry = |name: &String| parse_float_or_bool(name).is_some();
            // If words label the rows, `a,0,1` is another row.
            let may_be_row = !has_numeric_row_labels && corner_fields.iter().any(|name| !name.is_empty());
            let are_labels = (is_index_sequence(column_names.iter().map(String::as_str)) && !may_be_row)
                || (has_row_labels && !column_names.iter().any(is_entry))
                || column_names.iter().all(|name| row_labels.contains(&name.as_str()));
            column_names.len() == vertex_count
                && corner_fields.len() < 2
                && !corner_fields.iter().any(is_entry)
                && are_labels
        });
    let are_labels_valid = match has_numeric_row_labels {
        true => header_names.is_some() || (vertex_count > 2 && is_index_sequence(row_labels.iter().copied())),
        false => !has_row_labels || !row_labels.contains(&""),
    };
    if vertex_count == 0
        || width > vertex_count + 1
        || !are_labels_valid
        || (has_row_labels && !are_distinct(row_labels.iter().copied()))
    {
        let first_line = content_lines.get(content_lines.len() - height).unwrap_or(&lines[0]);
        let cause = format!("an adjacency matrix is square, but the numbers from here on are {height}x{width}");
        return Err(first_line
            .build_error(cause)
            .with_advice("every entry must be a number, with 0 for no edge and labels at the left"));
    }
    let is_size_line = |line: &mut Line| {
        line.words().next() == Some(&vertex_count.to_string()) && line.words().count() < vertex_count.max(3)
    };
    if header_names.is_some() {
        titles.pop()
    } else {
        titles.pop_if(is_size_line)
    };
    if let Some(&line) =
        titles.iter().rfind(|line| 2 * line.words().filter_map(parse_float_or_bool).count() > line.words().count())
    {
        let error =
            line.build_error(format!("{} stands above a whole {vertex_count}x{vertex_count} matrix", line.to_quoted()));
        let is_row = line.words().count() >= vertex_count;
        return Err(if is_row {
            error.with_advice("each vertex needs one row and one column")
        } else {
            add_skip_lines_advice(error, line)
        });
    }
    skip_log.skip_titles(&titles)?;
    let column_labels: Vec<&str> =
        header_names.iter().flat_map(|names| &names[names.len() - vertex_count..]).map(String::as_str).collect();
    build_draft(&rows, if has_row_labels { &row_labels } else { &[] }, &column_labels)
}

pub(crate) fn convert_array(table: &Table) -> Result<GraphDraft> {
    let vertex_count = table.len();
    let mut rows = Vec::new();
    for row in table.rows() {
        let text = row.iter().collect::<Vec<_>>().join(" ");
        let matrix_row = MatrixRow::parse(Line { text: &text, ..row.line }, usize::MAX);
        if matrix_row.entry_count != vertex_count || !matrix_row.label.is_empty() {
            return Err(row.build_error(format!(
                "an adjacency matrix is square, so each of its {vertex_count} rows needs {vertex_count} numbers"
            )));
        }
        rows.push(MatrixRow { label: "", entry_count: vertex_count, nonzero_entries: matrix_row.nonzero_entries });
    }
    build_draft(&rows, &[], &[])
}

/// Builds the graph of the matrix `rows`. `row_labels` and `column_labels` may each be empty.
fn build_draft(rows: &[MatrixRow], row_labels: &[&str], column_labels: &[&str]) -> Result<GraphDraft> {
    let vertex_count = check_vertex_count(rows.len() as u64)?;
    let vertices_by_column =
        match_labels(row_labels, column_labels)?.unwrap_or_else(|| (0..vertex_count as u32).collect());
    let (mut links, mut entries) = (Vec::new(), Vec::new());
    for (from, row) in (0..).zip(rows) {
        links.extend(
            row.nonzero_entries.iter().rev().map(|&(column, _)| (from, vertices_by_column[vertex_count - 1 - column])),
        );
        entries.extend(row.nonzero_entries.iter().rev().map(|&(_, entry)| entry));
    }
    // The row labels may be only an index, with the vertex names in the header.
    let has_column_names =
        !column_labels.iter().all(|label| is_digits(label)) && are_distinct(column_labels.iter().copied());
    let labels =
        if has_column_names && is_index_sequence(row_labels.iter().copied()) { column_labels } else { row_labels };
    let names = if labels.is_empty() { Names::Numbered(0) } else { labels.iter().collect() };
    Ok(GraphDraft {
        matrix_entries: entries,
        ..GraphDraft::new(SourceVertices::Complete { count: vertex_count, names }, links, Direction::BySymmetry)
    })
}

/// Returns, for each column, the index of the row with the same label. Returns `None` if no reordering is needed.
fn match_labels(row_labels: &[&str], column_labels: &[&str]) -> Result<Option<Vec<u32>>> {
    let row_indices_by_label: FxHashMap<&str, u32> = row_labels.iter().copied().zip(0..).collect();
    let row_indices: Vec<Option<u32>> =
        column_labels.iter().map(|label| row_indices_by_label.get(label).copied()).collect();
    let permuted_column =
        (0..row_indices.len()).find(|&column| row_indices[column].is_some_and(|row| row as usize != column));
    // Rows may be numbered from 1 while columns are numbered from 0.
    let are_numbered = [row_labels, column_labels].into_iter().all(|labels| is_index_sequence(labels.iter().copied()));
    let Some(column) = permuted_column.filter(|_| !are_numbered) else { return Ok(None) };
    let cause =
        format!("{} has different indices as a row label and as a column label", quote_input(column_labels[column]));
    let row_indices =
        row_indices.into_iter().collect::<Option<_>>().filter(|_| are_distinct(column_labels.iter().copied()));
    row_indices
        .map(Some)
        .ok_or_else(|| Error::invalid(cause).with_advice("give the rows and the columns the same labels"))
}
