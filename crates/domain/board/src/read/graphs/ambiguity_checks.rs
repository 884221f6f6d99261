//! Detects other interpretations of a file that parses as an edge list. The checks can only reject it: none changes the
//! result.

use boardcount_runtime::error::{OptionReference, message, option};
use boardcount_runtime::{Error, Result};
use rustc_hash::FxHashSet;

use super::edge_table::{EdgeTable, count_data_fields, get_leading_pair, has_arrow, has_numeric_endpoints};
use super::vertices::VertexNumbering;
use crate::network::Link;
use crate::read::syntax::{
    Delimiter, Row, Table, add_skip_lines_advice, are_distinct, build_first_line_error, build_skip_through_option,
    is_digits, is_index_sequence, is_number, is_number_or_bool, parse_integer, parse_unsigned, parse_unsigned_or_bool,
};

fn build_format_option(name: &'static str) -> OptionReference {
    option("board-format").with_keyword(name)
}

pub(super) fn add_adjacency_list_advice(error: Error) -> Error {
    error.with_advice(message!["if each line lists a vertex's neighbours, give ", build_format_option("adjlist")])
}

/// Builds the error for an edge list that is also valid in `other_format`, which `alternative` describes.
pub(super) fn build_ambiguous_format_error(alternative: &str, other_format: &'static str) -> Error {
    let advice = message!["choose one with ", build_format_option("edges"), " or ", build_format_option(other_format)];
    Error::invalid(format!("this reads as an edge list, but may be {alternative}")).with_advice(advice)
}

/// Fails if a title may be data. A title must not start like an edge. If the vertices are not numbers, it must also be
/// prose and contain no vertex name.
pub(super) fn check_titles(table: &EdgeTable, numbering: &VertexNumbering) -> Result<()> {
    let is_word = |word: &str| word.len() > 1 && word.trim_end_matches([':', '.']).chars().all(char::is_alphabetic);
    // In an adjacency list, the first word of one line occurs in other lines.
    let first_words: FxHashSet<&str> = table.preamble_lines.iter().filter_map(|line| line.words().next()).collect();
    let mut scratch_table = Table::default();
    for &line in &table.preamble_lines {
        let Ok(row) = scratch_table.parse_single_row(line) else { continue };
        check_size_line(row, table.rows.rows())?;
        // pandas indents a header above its index, and the names may hold spaces.
        if table.header.is_none()
            && table.rows.rows().next().is_some_and(|first_row| {
                count_data_fields(first_row) > 2 && line.indent_width() > first_row.line.indent_width()
            })
        {
            let error = line
                .build_error("this may be a header over an index column; name the endpoint columns source and target");
            return Err(add_skip_lines_advice(error, line));
        }
        let is_prose = line.words().any(is_word) && !line.words().skip(1).any(|word| first_words.contains(word));
        let is_title = match numbering.is_numeric() {
            true => line.text.contains(char::is_alphabetic),
            false => is_prose && !row.iter().any(|field| numbering.contains(field)),
        };
        if !is_title || line.is_numeric() || has_numeric_endpoints(row) {
            // It may be the number of test cases of a programming contest, above the size line of the first case.
            if let Some(first_row) = table.rows.rows().next() {
                check_size_line(first_row, table.rows.rows().skip(1))?;
            }
            let error = line.build_error(format!("{} is unlike the edges below it", line.to_quoted()));
            return Err(add_adjacency_list_advice(add_skip_lines_advice(error, line)));
        }
    }
    Ok(())
}

/// Whether the endpoints of the edge at `index` occur in no other edge.
pub(super) fn is_isolated_edge(links: &[Link], index: usize) -> bool {
    let endpoints = [links[index].0, links[index].1];
    links.iter().filter(|(from, to)| endpoints.contains(from) || endpoints.contains(to)).count() == 1
}

/// Fails if the first row may be a header or a title, for example because its names occur in no other row.
pub(super) fn check_first_row(rows: &Table, links: &[Link], numbering: &VertexNumbering) -> Result<()> {
    let Some(first_row) = rows.rows().next().filter(|_| rows.len() > 1) else { return Ok(()) };
    let mut other_endpoints = rows.rows().skip(1).flat_map(get_leading_pair);
    // pandas names its columns 0, 1 and so on.
    let is_numeric_header =
        first_row.get(0) == "0" && is_index_sequence(first_row.iter()) && !other_endpoints.clone().any(is_digits);
    // As in `Graph 1`.
    let is_caption = first_row.get(0).len() > 1 && !is_number(first_row.get(0)) && other_endpoints.all(is_number);
    let is_marked_as_edge = has_arrow(first_row) || count_data_fields(first_row) < first_row.len();
    let is_isolated = rows.len() > 2 && !numbering.is_numeric() && !is_marked_as_edge && is_isolated_edge(links, 0);
    if is_numeric_header || is_caption || is_isolated {
        return Err(build_first_line_error(first_row.line, "an edge", "a header"));
    }
    Ok(())
}

/// Fails if `first_row` may be a programming contest's `N M` (the vertex and edge counts) for the `edges` below it, or
/// Matrix Market's `N N M`.
pub(super) fn check_size_line<'t>(first_row: Row, edges: impl ExactSizeIterator<Item = Row<'t>> + Clone) -> Result<()> {
    let numbers: Vec<u64> = first_row.iter().map(parse_unsigned).collect::<Option<_>>().unwrap_or_default();
    let Some(vertex_count) = numbers.first().filter(|&&count| count <= i64::MAX as u64) else { return Ok(()) };
    let (edge_count, endpoints) = (edges.len() as u64, edges.flat_map(get_leading_pair).map(parse_unsigned));
    let matches_edge_count = [edge_count, edge_count + 1].contains(vertex_count)
        || numbers.get(1) == Some(&edge_count)
        || numbers[1..] == [*vertex_count, edge_count];
    let are_endpoints_in_range = |min_vertex: u64| {
        endpoints.clone().all(|endpoint| {
            endpoint.is_some_and(|endpoint| endpoint >= min_vertex && endpoint - min_vertex < *vertex_count)
        })
    };
    let Some(first_vertex) = [1, 0]
        .into_iter()
        .find(|&min_vertex| edge_count > 0 && matches_edge_count && are_endpoints_in_range(min_vertex))
    else {
        return Ok(());
    };
    let vertices_option = option("vertices").with_range(first_vertex as i64, (vertex_count + first_vertex - 1) as i64);
    let error = first_row.build_error(format!("{} may be an edge, or a contest's sizes", first_row.line.to_quoted()));
    let sizes_advice = message![
        build_skip_through_option(first_row.line),
        " with ",
        vertices_option,
        ", or ",
        build_format_option("dimacs"),
        " for N M above vertices from 1"
    ];
    Err(error.with_advice(message![
        "if it is a size line, give ",
        sizes_advice,
        "; if it is an edge, give ",
        build_format_option("edges")
    ]))
}

/// Fails if the columns of a table without a header may be a matrix, adjacency lists, or an index and two endpoints.
pub(super) fn check_columns(rows: &Table, numbering: &VertexNumbering) -> Result<()> {
    let Some(first_row) =
        rows.rows().next().filter(|first_row| first_row.count_leading_empty_fields() == 0 && !has_arrow(*first_row))
    else {
        return Ok(());
    };
    if may_be_matrix(rows) {
        Err(build_ambiguous_format_error("an adjacency matrix", "adjacency"))
    } else if count_data_fields(first_row) > 2 && may_be_adjacency_list(rows, numbering) {
        Err(build_ambiguous_format_error("a list of each vertex's neighbours", "adjlist"))
    } else if count_data_fields(first_row) > 2 && may_have_index_column(rows) {
        let advice = message![
            "add a header that names source and target, or give ",
            build_format_option("edges"),
            " to use the first two columns"
        ];
        Err(first_row
            .build_error("the first column counts up, so it may be a row index or the source vertices")
            .with_advice(advice))
    } else {
        Ok(())
    }
}

fn may_be_matrix(rows: &Table) -> bool {
    // The rows may start with an index.
    let index_column_count = rows.row(0).len().wrapping_sub(rows.len());
    let iter_entries = || rows.rows().flat_map(|row| row.iter().skip(index_column_count));
    let are_entries_binary = || iter_entries().all(|field| matches!(parse_unsigned_or_bool(field), Some(0 | 1)));
    let has_zero_diagonal =
        || rows.rows().zip(index_column_count..).all(|(row, column)| parse_unsigned(row.get(column)) == Some(0));
    match rows.len() {
        // With a zero diagonal and two ones, both interpretations give the same graph.
        2 => {
            index_column_count == 0
                && iter_entries().all(|field| ["0", "1"].contains(&field))
                && !iter_entries().eq(["0", "1", "1", "0"])
        }
        row_count => {
            index_column_count <= 1
                && row_count > 2
                && iter_entries().all(is_number_or_bool)
                && (are_entries_binary() || has_zero_diagonal())
        }
    }
}

fn may_be_adjacency_list(rows: &Table, numbering: &VertexNumbering) -> bool {
    let first_row = rows.row(0);
    let iter_extra_fields = || rows.rows().flat_map(|row| row.iter().take(count_data_fields(row)).skip(2));
    if !numbering.is_numeric() && !iter_extra_fields().all(is_number) {
        // In a space-delimited file, the extra fields may also be the rest of a name.
        return Delimiter::from_line(first_row.line) == Delimiter::Spaces
            || iter_extra_fields().any(|field| numbering.contains(field));
    }
    let has_one_row_per_vertex =
        || are_distinct(rows.rows().map(|row| row.get(0))) && rows.rows().all(|row: Row| are_distinct(row.iter()));
    let are_all_vertices_listed =
        rows.len() == numbering.len() && iter_extra_fields().all(|field| numbering.contains(field));
    let has_many_columns = count_data_fields(first_row) > 3 && iter_extra_fields().all(is_digits);
    (are_all_vertices_listed || has_many_columns) && has_one_row_per_vertex()
}

/// Whether the first column may be a row index. Only program-generated tables have one.
fn may_have_index_column(rows: &Table) -> bool {
    let line = rows.row(0).line;
    let may_be_vertex = |row: Row| !is_number(row.get(2)) || parse_integer(row.get(2)).is_some();
    (line.is_tabular() || line.text.contains('"'))
        && rows.len() > 1
        && is_index_sequence(rows.rows().map(|row| row.get(0)))
        && rows.rows().all(may_be_vertex)
}
