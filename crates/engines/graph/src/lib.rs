//! Undirected graphs, with connected components, tree decompositions and vertex orders. This crate is independent of
//! what an edge represents.

mod adjacency;
mod connected_components;
mod decomposition;
pub mod order;

pub use adjacency::Graph;
pub use decomposition::TreeDecomposition;
