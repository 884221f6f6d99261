//! Parses METIS graphs. After the header, line i lists the neighbours of vertex i, numbered from 1. A blank line is an
//! isolated vertex.
//!
//! ```text
//! file = title* N M [flags [weights per vertex]] line{N}
//! ```

use boardcount_runtime::Result;

use super::vertices::parse_vertex_number;
use crate::check_vertex_count;
use crate::graph_draft::{Direction, GraphDraft};
use crate::read::syntax::{Line, SkipLog, is_number, parse_unsigned, parse_weight};

struct Header {
    vertex_count: usize,
    edge_count: u64,
    /// The number of fields (size and weights) before a vertex's neighbours.
    leading_field_count: usize,
    has_vertex_sizes: bool,
    has_vertex_weights: bool,
    has_edge_weights: bool,
}

impl Header {
    fn new(line: Line) -> Result<Self> {
        let numbers: Option<Vec<u64>> = line.words().take(5).map(parse_unsigned).collect();
        let (vertex_count, edge_count, flags, weight_count) = match numbers.as_deref() {
            Some(&[vertex_count, edge_count]) => (vertex_count, edge_count, 0, 1),
            Some(
                &[vertex_count, edge_count, flags @ (0 | 1 | 10 | 11 | 100 | 101 | 110 | 111), ref other_numbers @ ..],
            ) if matches!(other_numbers, [] | [0]) => (vertex_count, edge_count, flags, 1),
            Some(&[vertex_count, edge_count, flags @ (10 | 11 | 110 | 111), declared_weight_count @ 1..=1000]) => {
                (vertex_count, edge_count, flags, declared_weight_count)
            }
            _ => {
                return Err(
                    line.build_error("expected a METIS header 'VERTICES EDGES', optionally with flags for weights")
                );
            }
        };
        let [has_vertex_sizes, has_vertex_weights, has_edge_weights] =
            [100, 10, 1].map(|place_value| flags / place_value % 10 == 1);
        let leading_field_count =
            usize::from(has_vertex_sizes) + usize::from(has_vertex_weights) * weight_count as usize;
        Ok(Self {
            vertex_count: check_vertex_count(vertex_count)?,
            edge_count,
            leading_field_count,
            has_vertex_sizes,
            has_vertex_weights,
            has_edge_weights,
        })
    }
}

/// Whether the first line of numbers could be a header for the lines below it.
pub(crate) fn has_header(lines: &[Line]) -> bool {
    let mut content_lines =
        lines.iter().filter(|line| !line.starts_with(&['%', '#'])).skip_while(|line| !line.is_numeric());
    content_lines.next().is_some_and(|&line| Header::new(line).is_ok_and(|header| header.vertex_count > 1))
}

pub(crate) fn read_graph(lines: &[Line], skip_log: &mut SkipLog) -> Result<GraphDraft> {
    let content_lines: Vec<Line> = lines.iter().copied().filter(|line| !line.starts_with(&['%', '#'])).collect();
    let starts_with_number =
        |line: &Line| line.words().next().is_some_and(|word| parse_unsigned(word).is_some()) && line.is_numeric();
    let (preamble, content_lines) =
        content_lines.split_at(content_lines.iter().position(starts_with_number).unwrap_or(0));
    skip_log.skip_titles(&preamble.iter().copied().filter(|line| !line.is_blank()).collect::<Vec<_>>())?;
    let header_line = *content_lines.first().unwrap_or(&lines[0]);
    let header = Header::new(header_line)?;
    let vertex_count = header.vertex_count;

    // If counting blank lines as vertices would exceed the vertex count, they are only spacing.
    let mut body_lines = content_lines[1..].to_vec();
    if body_lines.iter().skip(vertex_count).any(|line| !line.is_blank()) {
        body_lines.retain(|line| !line.is_blank());
        if body_lines.len() != vertex_count {
            return Err(header_line.build_error(format!(
                "{vertex_count} vertices are declared, but more lines follow; write one line per vertex"
            )));
        }
    }
    let mut arcs = Vec::new();
    for (source, &line) in (0..vertex_count as u32).zip(&body_lines) {
        if let Some(word) = line.words().find(|word| !is_number(word)) {
            return Err(line.build_error_at(word, "expected a number; METIS vertex lines contain only numbers"));
        }
        for word in line.words().skip(header.leading_field_count).step_by(1 + usize::from(header.has_edge_weights)) {
            arcs.push((source, parse_vertex_number(line, word, vertex_count)?));
        }
    }
    arcs.sort_unstable();
    if let Some(&(a, b)) = arcs.iter().find(|&&(a, b)| arcs.binary_search(&(b, a)).is_err()) {
        let message =
            format!("vertex {} lists {}, but not vice versa; METIS lists each edge at both ends", a + 1, b + 1);
        return Err(body_lines[a as usize].build_error(message));
    }
    if let Some(&(source, _)) = arcs.iter().find(|(a, b)| a == b).filter(|_| body_lines.len() < vertex_count) {
        return Err(body_lines[source as usize]
            .build_error(format!("vertex {} lists itself, and the last vertices have no line", source + 1)));
    }
    let listed_count = arcs.iter().filter(|(a, b)| a <= b).count() as u64;
    let distinct_count = arcs.chunk_by(PartialEq::eq).filter(|copies| copies[0].0 < copies[0].1).count() as u64;
    if ![listed_count, distinct_count].contains(&header.edge_count) {
        return Err(header_line.build_error(format!(
            "{} edges are promised but {distinct_count} are listed; correct the header",
            header.edge_count
        )));
    }
    let read_weight = |vertex: usize| {
        let line = body_lines.get(vertex).ok_or_else(|| {
            header_line.build_error(format!("vertex {} has no weight; add a line for it", vertex + 1))
        })?;
        parse_weight(line.words().nth(usize::from(header.has_vertex_sizes)).unwrap_or_default())
            .map_err(|cause| line.build_error(cause))
    };
    let mut edge_weights =
        body_lines.iter().flat_map(|line| line.words().skip(header.leading_field_count + 1).step_by(2));
    Ok(GraphDraft {
        vertex_weights: header.has_vertex_weights.then(|| (0..vertex_count).map(read_weight).collect()),
        has_edge_weights: header.has_edge_weights && edge_weights.any(|weight| parse_unsigned(weight) != Some(1)),
        ..GraphDraft::with_numbered_vertices(1, vertex_count, arcs, Direction::Undirected)
    })
}
