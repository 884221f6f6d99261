//! Converts the Python package's graph representation.

use boardcount_query::{self as query, Direction, EdgeField, GraphInput, VertexLabels};
use pyo3::prelude::*;

use crate::failure::Failure;

/// The Rust counterpart of `_plain.Graph`.
#[derive(FromPyObject)]
struct Graph {
    vertex_count: u64,
    is_edge_list: bool,
    /// The integer label of each vertex, if the vertices are labelled by integers.
    numbers: Option<Vec<i64>>,
    /// The edges or arcs, as pairs of vertex indices from 0.
    links: Vec<(u32, u32)>,
    /// The matrix entry of each link, if the graph was given as a matrix.
    entries: Vec<f64>,
    direction: String,
    has_edge_weights: bool,
    vertex_weights: Vec<String>,
}

pub(crate) fn extract_graph(value: &Bound<PyAny>) -> PyResult<Option<GraphInput>> {
    let Some(graph) = value.extract::<Option<Graph>>()? else { return Ok(None) };
    let labels = match graph.numbers {
        Some(numbers) => VertexLabels::Numbers(numbers),
        None if graph.is_edge_list => VertexLabels::Implicit(graph.vertex_count),
        None => VertexLabels::Explicit(graph.vertex_count),
    };
    let direction = match graph.direction.as_str() {
        "directed" => Direction::Directed,
        "undirected" => Direction::Undirected,
        "by-symmetry" => Direction::BySymmetry,
        _ => Direction::Unstated,
    };
    let Graph { links, entries, has_edge_weights, vertex_weights, .. } = graph;
    Ok(Some(GraphInput { labels, links, matrix_entries: entries, direction, has_edge_weights, vertex_weights }))
}

/// Returns the indices of the two endpoint columns among the column `names` of an edge table.
#[pyfunction]
pub(crate) fn edge_columns(names: Vec<String>) -> Option<[usize; 2]> {
    query::find_edge_columns(&names)
}

#[pyfunction]
pub(crate) fn is_edge_weight_name(name: &str) -> bool {
    query::is_edge_weight_name(name)
}

/// Parses each of the `fields` in the column `name` as an attribute of its edge.
#[pyfunction]
pub(crate) fn parse_edge_fields(name: &str, fields: Vec<String>) -> PyResult<Vec<Option<&'static str>>> {
    let to_keyword = |attribute| match attribute {
        EdgeField::Inactive => "inactive",
        EdgeField::Directed => "one-way",
        EdgeField::Undirected => "two-way",
    };
    let parse_field = |field: &String| Ok(query::parse_edge_field(name, field).map_err(Failure::from)?.map(to_keyword));
    fields.iter().map(parse_field).collect()
}
