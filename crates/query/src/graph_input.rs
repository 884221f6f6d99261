//! Graphs that a front end supplies in memory, and accessors for how a graph was interpreted.

use boardcount_board::graph_draft::{Direction, GraphDraft};
use boardcount_board::names::Names;
use boardcount_board::read::{Arrow, find_endpoint_columns, parse_presence};
use boardcount_board::source_vertices::{IsolatedVertices, SourceVertices};
use boardcount_board::{Ambiguity, Board, Layout, check_vertex_count};
use boardcount_math::Weight;
use boardcount_runtime::{Error, Result};

/// A graph whose links refer to its vertices by their indices from 0.
#[derive(Clone, Debug)]
pub struct GraphInput {
    /// The vertices.
    pub labels: VertexLabels,
    /// The edges or arcs, with any repeats.
    pub links: Vec<(u32, u32)>,
    /// For a matrix, the entry of each link. Empty for any other source.
    pub matrix_entries: Vec<f64>,
    /// The direction of the links, as the source declares it.
    pub direction: Direction,
    /// Whether some edge has a weight other than 1, apart from the `matrix_entries`.
    pub has_edge_weights: bool,
    /// The weight of each vertex. Empty if they have none.
    pub vertex_weights: Vec<String>,
}

/// How the vertices of a [`GraphInput`] are labelled.
#[derive(Clone, Debug)]
pub enum VertexLabels {
    /// This many vertices, which the source lists explicitly in its own order. Each is named by its index.
    Explicit(u64),
    /// This many vertices, which appear only as endpoints of edges. Each is named by its index.
    Implicit(u64),
    /// The integers that appear as endpoints of edges. They order the vertices and name them.
    Numbers(Vec<i64>),
}

impl GraphInput {
    pub(super) fn to_draft(&self) -> Result<GraphDraft> {
        let names = Names::Numbered(0);
        let vertices = match self.labels {
            VertexLabels::Explicit(vertex_count) => {
                SourceVertices::Complete { count: check_vertex_count(vertex_count)?, names }
            }
            VertexLabels::Implicit(vertex_count) => SourceVertices::Strings {
                count: check_vertex_count(vertex_count)?,
                names,
                isolated_vertices: IsolatedVertices::Unstated,
            },
            VertexLabels::Numbers(ref numbers) => SourceVertices::Numbers(numbers.clone(), IsolatedVertices::Unstated),
        };
        let weights = self.vertex_weights.iter().map(|text| text.parse().map(|Weight(weight)| weight));
        Ok(GraphDraft {
            matrix_entries: self.matrix_entries.clone(),
            has_edge_weights: self.has_edge_weights,
            vertex_weights: (weights.len() > 0).then(|| weights.collect::<std::result::Result<_, Error>>()),
            ..GraphDraft::new(vertices, self.links.clone(), self.direction)
        })
    }
}

/// The attribute of an edge that an extra column of a table specifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeField {
    /// The edge is ignored.
    Inactive,
    /// It is an arc.
    Directed,
    /// It has no direction.
    Undirected,
}

/// The indices of the source and target columns of a table, if `column_names` identify them.
pub fn find_edge_columns(column_names: &[String]) -> Option<[usize; 2]> {
    find_endpoint_columns(column_names)
}

/// Parses `field` in the column `column_name`. Returns `None` if it specifies no attribute of its edge.
pub fn parse_edge_field(column_name: &str, field: &str) -> Result<Option<EdgeField>> {
    if !parse_presence(column_name, field).map_err(Error::invalid)? {
        return Ok(Some(EdgeField::Inactive));
    }
    Ok(Arrow::from_column(column_name, field)
        .map(|arrow| if arrow == Arrow::Forward { EdgeField::Directed } else { EdgeField::Undirected }))
}

/// Whether the board is a directed graph.
pub fn is_directed(board: &Board) -> bool {
    matches!(&board.layout, Layout::Graph(graph) if graph.is_directed)
}

/// The indices of an edge list's vertices in order of first appearance, or `None` if that is their index order.
pub fn get_first_occurrence_order(board: &Board) -> Option<&[u32]> {
    if let Layout::Graph(graph) = &board.layout { graph.first_occurrence_order.as_deref() } else { None }
}

/// The options that would resolve the remaining ambiguities of `board`.
pub fn list_unresolved_options(board: &Board) -> Vec<&'static str> {
    let options = [
        ("symmetrize", Ambiguity::Direction),
        ("vertices", Ambiguity::MissingVertices),
        ("repeated-edges", Ambiguity::RepeatedEdges),
        ("unweighted", Ambiguity::VertexWeights),
        ("unweighted", Ambiguity::EdgeWeights),
    ];
    options
        .into_iter()
        .filter(|&(_, ambiguity)| board.check_resolved(ambiguity).is_err())
        .map(|(name, _)| name)
        .collect()
}
