//! Parses edge lists: tables with one edge per row.
//!
//! ```text
//! file = title* [header [units]] row* summary*
//! row  = [index] vertex [arrow] vertex other fields
//! ```

use boardcount_runtime::Result;

use super::adjacency_list;
use super::ambiguity_checks::{self, add_adjacency_list_advice, build_ambiguous_format_error, is_isolated_edge};
use super::edge_table::{Arrow, EdgeTable, count_data_fields, find_endpoint_columns, has_arrow};
use super::metadata::Metadata;
use super::vertices::{VertexNumbering, add_named_vertices_advice};
use crate::graph_draft::{Direction, GraphDraft};
use crate::network::Link;
use crate::read::syntax::{
    Line, Row, SkipLog, Table, add_skip_lines_advice, check_last_row, collect_table_lines, drop_summary_lines,
    find_units_row, is_digits, parse_unsigned,
};
use crate::source_vertices::SourceVertices;
use crate::{GraphOptions, Vertices, check_vertex_count};

/// `skips_format_checks` disables the checks for other formats, such as when the user specified this one.
pub(crate) fn read_graph(
    lines: &[Line],
    skips_format_checks: bool,
    options: GraphOptions,
    skip_log: &mut SkipLog,
) -> Result<GraphDraft> {
    let (percent_comments, mut content_lines): (Vec<Line>, Vec<Line>) =
        collect_table_lines(lines).into_iter().partition(|line| line.starts_with(&['%']));
    drop_summary_lines(&mut content_lines, skip_log)?;
    if options.vertices != Some(Vertices::Named) {
        check_last_row(&content_lines).map_err(add_named_vertices_advice)?;
    }
    let last_line = content_lines.iter().rfind(|line| !line.is_comment());
    let table = last_line.map_or(Ok(EdgeTable::without_header(Table::default())), |&last_line| {
        EdgeTable::new(&content_lines, last_line, skip_log)
    })?;
    let first_row_line_number = table.rows.rows().next().map_or(usize::MAX, |row| row.line.number);
    let non_data_lines = content_lines.iter().filter(|line| line.is_comment() || line.number < first_row_line_number);
    let metadata =
        Metadata::from_lines(percent_comments.iter().chain(non_data_lines).copied(), table.rows.len() as u64)?;
    if last_line.is_none() && !metadata.confirms_edge_list() && options.vertices.is_none() {
        return Err(lines[0].build_error("the file has comments but no edges"));
    }
    let (numbering, links) = intern_endpoints(&table)?;
    ambiguity_checks::check_titles(&table, &numbering)?;
    skip_log.skip_titles(&table.preamble_lines)?;
    if table.header.is_none() && !skip_log.has_skip_lines_option {
        ambiguity_checks::check_first_row(&table.rows, &links, &numbering)?;
    }
    if table.header.is_none() && !skips_format_checks && !metadata.confirms_edge_list() {
        if let Some(first_row) =
            table.rows.rows().next().filter(|_| !skip_log.has_skip_lines_option && options.vertices.is_none())
        {
            ambiguity_checks::check_size_line(first_row, table.rows.rows().skip(1))?;
        }
        ambiguity_checks::check_columns(&table.rows, &numbering)?;
    }
    if let Some(units_row) =
        find_units_row(&table.rows).filter(|_| table.header.is_some() && is_isolated_edge(&links, 0))
    {
        return Err(units_row.build_error(format!(
            "{} may be an edge or a row of units; move or delete it",
            units_row.line.to_quoted()
        )));
    }
    build_draft(&table, numbering, links, metadata, options)
}

/// Converts a bracketed list of pairs. `context_lines` is the text around it.
pub(crate) fn convert_array(
    rows: Table,
    context_lines: &[Line],
    skips_format_checks: bool,
    options: GraphOptions,
) -> Result<GraphDraft> {
    let is_header = |row: &Row| find_endpoint_columns(&row.iter().map(str::to_owned).collect::<Vec<_>>()).is_some();
    if let Some(first_row) = rows.rows().next().filter(|first_row| is_header(first_row) && first_row.get(0).len() > 2) {
        return Err(first_row.build_error("this row names the columns, but an array has no header; delete it"));
    }
    // An undirected triangle is the same graph when it is read as adjacency lists.
    let max_unambiguous_row_count = if options.is_directed { 1 } else { 3 };
    if !skips_format_checks
        && rows.len() > max_unambiguous_row_count
        && adjacency_list::find_symmetric_first_number(&rows).is_some()
    {
        return Err(build_ambiguous_format_error("a list of each vertex's neighbours", "adjlist"));
    }
    let (metadata, table) =
        (Metadata::from_array_context(context_lines, rows.len() as u64)?, EdgeTable::without_header(rows));
    let (numbering, links) = intern_endpoints(&table)?;
    if !skips_format_checks {
        ambiguity_checks::check_columns(&table.rows, &numbering)?;
    }
    build_draft(&table, numbering, links, metadata, options)
}

/// Assigns vertex indices to the two endpoints of each row, from left to right.
fn intern_endpoints(table: &EdgeTable) -> Result<(VertexNumbering, Vec<Link>)> {
    let (mut numbering, mut links) = (VertexNumbering::default(), Vec::with_capacity(table.rows.len()));
    for row in table.rows.rows() {
        check_row(table, row)?;
        let [left_index, right_index] = table.get_endpoint_indices(row);
        links.push((numbering.intern_vertex(row, left_index)?, numbering.intern_vertex(row, right_index)?));
    }
    Ok((numbering, links))
}

fn build_draft(
    table: &EdgeTable,
    numbering: VertexNumbering,
    mut links: Vec<Link>,
    metadata: Metadata,
    options: GraphOptions,
) -> Result<GraphDraft> {
    if options.vertices != Some(Vertices::Named) {
        numbering.check_names(&table.rows)?;
    }
    let vertices = match metadata.partition_sizes {
        Some(partition_sizes) => build_bipartite_vertices(table, partition_sizes, &mut links)?,
        None => numbering.into_vertex_set(metadata.isolated_vertices),
    };
    let direction = orient_links(table, &mut links, metadata.direction)?;
    Ok(GraphDraft { has_edge_weights: table.has_weights(), ..GraphDraft::new(vertices, links, direction) })
}

/// Numbers the two columns as the partitions of a bipartite graph, with at least `partition_sizes` vertices.
fn build_bipartite_vertices(
    table: &EdgeTable,
    mut partition_sizes: [u64; 2],
    links: &mut [Link],
) -> Result<SourceVertices> {
    for (row, link) in table.rows.rows().zip(links.iter_mut()) {
        let [Some(left @ 1..), Some(right @ 1..)] =
            table.get_endpoint_indices(row).map(|field_index| parse_unsigned(row.get(field_index)))
        else {
            return Err(row.build_error("each partition of a bipartite KONECT graph must be numbered from 1"));
        };
        (partition_sizes, *link) =
            ([partition_sizes[0].max(left), partition_sizes[1].max(right)], ((left - 1) as u32, (right - 1) as u32));
    }
    let vertex_count = check_vertex_count(partition_sizes[0].saturating_add(partition_sizes[1]))?;
    links.iter_mut().for_each(|(_, right)| *right += partition_sizes[0] as u32);
    let list_partition_names = |(letter, count)| (1..=count).map(move |number| format!("{letter}{number}"));
    Ok(SourceVertices::Complete {
        count: vertex_count,
        names: ['L', 'R'].into_iter().zip(partition_sizes).flat_map(list_partition_names).collect(),
    })
}

/// Orients each link as its row, or else the header, specifies. Returns the direction of the whole graph.
fn orient_links(table: &EdgeTable, links: &mut Vec<Link>, stated_direction: Direction) -> Result<Direction> {
    let arrows = table.find_arrows();
    let has_one_way_rows = arrows.iter().any(|arrow| matches!(arrow, Some(Arrow::Forward | Arrow::Backward)));
    let direction = match stated_direction {
        _ if has_one_way_rows => Direction::Directed,
        Direction::Unstated if arrows.contains(&Some(Arrow::Undirected)) => Direction::Undirected,
        stated_direction => stated_direction,
    };
    let is_target_first = table.is_target_first();
    for (index, (row, arrow)) in table.rows.rows().zip(arrows).enumerate() {
        let (left, right) = links[index];
        match arrow {
            None if has_one_way_rows => {
                return Err(row.build_error("other rows give a direction, so give this one too"));
            }
            Some(Arrow::Undirected | Arrow::Bidirectional) => links.extend((left != right).then_some((right, left))),
            Some(Arrow::Backward) => links[index] = (right, left),
            _ if is_target_first && !has_arrow(row) => links[index] = (right, left),
            _ => {}
        }
    }
    Ok(direction)
}

fn check_row(table: &EdgeTable, row: Row) -> Result<()> {
    let (first_row, endpoints) =
        (table.rows.row(0), table.get_endpoint_indices(row).map(|field_index| row.get(field_index)));
    let is_attributes = endpoints[1] == "{}" || (endpoints[1].starts_with('{') && endpoints[1].contains(':'));
    // As in `0:1,2`. A time of day, or a name such as `GO:5`, would occur in both endpoints.
    let has_colon = endpoints[0]
        .split_once(':')
        .is_some_and(|(prefix, suffix)| suffix.is_empty() || (is_digits(prefix) && !endpoints[1].contains(':')));
    if (has_colon && (table.header.is_none() || endpoints[0].ends_with(':')))
        || is_attributes
        || count_data_fields(row) < 2
    {
        let error = add_adjacency_list_advice(
            row.build_error("expected an edge: two vertices, separated by a space, tab or comma"),
        );
        return Err(if row.line.number == first_row.line.number {
            add_skip_lines_advice(error, row.line)
        } else {
            error
        });
    }
    if has_arrow(row) && row.len() > 4 && Arrow::from_symbol(row.get(3)).is_some() {
        return Err(row.build_error("this line has a chain of edges; write one edge per line"));
    }
    match &table.header {
        Some(header) if row.iter().eq(&header.names) && !row.line.is_numeric() => {
            Err(row.build_error("this row repeats the header; delete it"))
        }
        None if count_data_fields(row) != count_data_fields(first_row) => {
            let cause = format!(
                "this row has {} fields and line {} has {}",
                count_data_fields(row),
                first_row.line.number,
                count_data_fields(first_row)
            );
            Err(add_adjacency_list_advice(row.build_error(cause).with_advice("quote each name that contains a space")))
        }
        _ => Ok(()),
    }
}
