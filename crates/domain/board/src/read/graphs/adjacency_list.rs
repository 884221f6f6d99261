//! Parses adjacency lists. They can resemble edge lists, so this format is never detected automatically.

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::vertices::VertexNumbering;
use crate::graph_draft::{Direction, GraphDraft};
use crate::network::Link;
use crate::read::syntax::{
    Line, Row, SkipLog, Table, build_first_line_error, collect_table_lines, is_digits, parse_unsigned,
};
use crate::source_vertices::{IsolatedVertices, SourceVertices};
use crate::{Vertices, check_vertex_count};

/// Parses NetworkX's adjacency list: each line has a vertex, an optional colon or arrow, and then its neighbours.
pub(crate) fn read_graph(lines: &[Line], skip_log: &SkipLog) -> Result<GraphDraft> {
    let content_lines: Vec<Line> = collect_table_lines(lines).into_iter().filter(|line| !line.is_comment()).collect();
    let mut source_vertices = Vec::new();
    let (mut numbering, mut edges) = (VertexNumbering::default(), Vec::new());
    let (mut source_table, mut neighbour_table) = (Table::default(), Table::default());
    for &line in &content_lines {
        if line.words().any(|word| word.starts_with("<-")) {
            let advice = message!["if each line is one edge, give ", option("board-format").with_keyword("edges")];
            return Err(line.build_error("arrows in an adjacency list must point to the right").with_advice(advice));
        }
        let (source_text, neighbour_text) =
            split_source_and_neighbours(line.text.split(" # ").next().unwrap_or_default());
        let (source_row, neighbour_row) = (
            source_table.parse_single_row(Line { text: source_text, ..line })?,
            neighbour_table.parse_single_row(Line { text: neighbour_text, ..line })?,
        );
        let vertex = numbering.intern_vertex(source_row, 0)?;
        source_vertices.push(vertex);
        for (row, first_index) in [(source_row, 1), (neighbour_row, 0)] {
            for index in first_index..row.len() {
                if row.get(index).starts_with('{') {
                    return Err(row.build_error(
                        "attributes are not supported in an adjacency list; save it with networkx.write_adjlist",
                    ));
                }
                edges.push((vertex, numbering.intern_vertex(row, index)?));
            }
        }
    }
    let has_unsupported_delimiter = |line: &&Line| line.text.contains(['|', '-', '/']);
    if let Some(line) = content_lines.iter().find(has_unsupported_delimiter).filter(|_| edges.is_empty()) {
        return Err(line.build_error("no line lists a neighbour; separate the names with spaces, tabs or commas"));
    }
    if let [first_line, _, _, ..] = content_lines[..]
        && !skip_log.has_skip_lines_option
    {
        // The first line introduces the vertices up to this index.
        let max_first_line_vertex = edges.iter().filter(|&&(from, _)| from == 0).map(|&(_, to)| to).max().unwrap_or(0);
        let is_first_line_isolated = source_vertices[1..]
            .iter()
            .chain(edges.iter().filter(|edge| edge.0 != 0).map(|(_, to)| to))
            .all(|&vertex| vertex > max_first_line_vertex);
        let may_be_line_count = first_line.words().next().and_then(parse_unsigned)
            == Some(content_lines.len() as u64 - 1)
            && (is_first_line_isolated || source_vertices[1..].contains(&0));
        if may_be_line_count || (is_first_line_isolated && max_first_line_vertex > 0 && !numbering.is_numeric()) {
            return Err(build_first_line_error(first_line, "a list of neighbours", "a header"));
        }
    }
    let has_arrows = content_lines.iter().any(|line| line.text.contains("->"));
    let direction = if has_arrows { Direction::Directed } else { Direction::BySymmetry };
    Ok(GraphDraft::new(numbering.into_vertex_set(IsolatedVertices::Listed), edges, direction))
}

/// Splits `text` at a colon or an arrow, and strips square brackets from the second part. A name may also contain a
/// colon.
fn split_source_and_neighbours(text: &str) -> (&str, &str) {
    let is_delimiter = |&(source, neighbours): &(&str, &str)| {
        is_digits(source.trim()) || neighbours.is_empty() || neighbours.starts_with(' ')
    };
    let colon_split = text.split_once(':').filter(is_delimiter).filter(|(source, _)| !source.contains('{'));
    let Some((source, neighbours)) = colon_split.or(text.split_once("->")) else { return (text, "") };
    let neighbours = neighbours.trim();
    (source, neighbours.strip_prefix('[').and_then(|neighbours| neighbours.strip_suffix(']')).unwrap_or(neighbours))
}

/// Converts a nested array whose row i lists the neighbours of vertex i.
pub(crate) fn convert_array(rows: &Table, vertices: Option<Vertices>) -> Result<GraphDraft> {
    let vertex_count = check_vertex_count(rows.len() as u64)? as i64;
    let has_no_loops = |arcs: Vec<Link>| arcs.iter().all(|(from, to)| from != to);
    let first_number = match (vertices, find_symmetric_first_number(rows)) {
        (Some(Vertices::Numbered { first: first_number @ 0..=1, .. }), _) => first_number as usize,
        (_, Some(first_number)) => first_number,
        _ if parse_arcs(0, rows).is_none() => 1,
        _ if parse_arcs(1, rows).is_some_and(has_no_loops) => {
            let range_options = message![
                option("vertices").with_range(0, vertex_count - 1),
                " or ",
                option("vertices").with_range(1, vertex_count)
            ];
            return Err(Error::invalid("these vertices may be numbered from 0 or from 1")
                .with_advice(message!["give ", range_options]));
        }
        _ => 0,
    };
    let cause = "row i of the array must list the neighbours of vertex i, numbered from 0 or from 1";
    let arcs = parse_arcs(first_number, rows).ok_or_else(|| Error::invalid(cause))?;
    Ok(GraphDraft::new(
        SourceVertices::Numbers((first_number as i64..).take(rows.len()).collect(), IsolatedVertices::Listed),
        arcs,
        Direction::BySymmetry,
    ))
}

/// Returns the sorted arcs, if `rows` are valid adjacency lists with vertices numbered from `first_number`.
fn parse_arcs(first_number: usize, rows: &Table) -> Option<Vec<Link>> {
    let parse_vertex = |field: &str| {
        parse_unsigned(field)?.checked_sub(first_number as u64).filter(|&vertex| vertex < rows.len() as u64)
    };
    let parse_row = |(source, row)| Row::iter(row).map(move |field| Some((source, parse_vertex(field)? as u32)));
    let mut arcs: Vec<Link> = (0..).zip(rows.rows()).flat_map(parse_row).collect::<Option<_>>()?;
    arcs.sort_unstable();
    Some(arcs)
}

/// Returns the number of the first vertex, 0 or 1, for which `rows` are symmetric adjacency lists without loops.
pub(super) fn find_symmetric_first_number(rows: &Table) -> Option<usize> {
    let is_symmetric = |arcs: Vec<Link>| arcs.iter().all(|&(a, b)| a != b && arcs.binary_search(&(b, a)).is_ok());
    [0, 1].into_iter().find(|&first_number| parse_arcs(first_number, rows).is_some_and(is_symmetric))
}
