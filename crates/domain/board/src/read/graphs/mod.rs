//! Graph formats. Each is parsed into a [`GraphDraft`](crate::graph_draft::GraphDraft).

pub(super) mod adjacency_list;
pub(super) mod adjacency_matrix;
mod ambiguity_checks;
pub(super) mod dimacs;
pub(super) mod edge_table;
pub(super) mod edges;
pub(super) mod graph6;
pub(super) mod matrix_market;
mod metadata;
pub(super) mod metis;
pub(super) mod tsplib;
pub(super) mod unsupported;
mod vertices;
