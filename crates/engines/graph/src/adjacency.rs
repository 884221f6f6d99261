//! A graph as adjacency lists, with optional coordinates and known cliques.

use std::sync::Arc;

use boardcount_math::JaggedArray;
use rustc_hash::FxHashMap;

/// A simple graph: it has no loops and no parallel edges. The vertices are numbered from 0.
#[derive(Clone)]
pub struct Graph {
    /// Sorted adjacency lists. They are shared, since each planned computation holds a copy of the graph and these take
    /// most of its memory.
    pub neighbours: Arc<JaggedArray>,
    /// For each vertex, the indices of the *lines* that contain it: known cliques, such as a rook's row. Each vertex
    /// has one line per direction, in the same order. Empty if there are no lines.
    lines: JaggedArray,
    /// The row and column of each vertex. Empty for a graph without coordinates.
    pub coordinates: Vec<[f64; 2]>,
}

impl Graph {
    pub fn new(neighbours: JaggedArray, lines: JaggedArray, coordinates: Vec<[f64; 2]>) -> Self {
        Self { neighbours: Arc::new(neighbours), lines, coordinates }
    }

    /// `edges` may contain duplicates.
    pub fn from_edges(vertex_count: usize, edges: &[(u32, u32)], coordinates: Vec<[f64; 2]>) -> Self {
        Self::new(build_adjacency_lists(vertex_count, edges), JaggedArray::new(), coordinates)
    }

    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    pub fn vertices(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub fn edge_count(&self) -> usize {
        self.neighbours.items().len() / 2
    }

    /// The mean degree of an endpoint of an edge. It is high if the graph has a hub.
    pub fn compute_mean_neighbour_degree(&self) -> f64 {
        let squared_degree_sum: u64 = self.neighbours.iter().map(|neighbours| (neighbours.len() as u64).pow(2)).sum();
        squared_degree_sum as f64 / self.neighbours.items().len().max(1) as f64
    }

    /// Whether some vertex has many times the mean degree.
    pub fn has_skewed_degrees(&self) -> bool {
        const SKEW_FACTOR: usize = 4;
        let threshold = SKEW_FACTOR * self.neighbours.items().len();
        self.neighbours.iter().any(|neighbours| neighbours.len().saturating_mul(self.len()) > threshold)
    }

    #[inline]
    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        &self.neighbours[vertex as usize]
    }

    pub fn has_edge(&self, a: u32, b: u32) -> bool {
        self.neighbours(a).binary_search(&b).is_ok()
    }

    /// Whether the vertices are the squares of a rectangle, with none missing.
    pub fn is_full_rectangle(&self) -> bool {
        !self.coordinates.is_empty()
            && (self.compute_extent(0) + 1.0) * (self.compute_extent(1) + 1.0) == self.len() as f64
    }

    /// Returns the maximum coordinate minus the minimum along `axis`: 0 for rows, 1 for columns.
    pub fn compute_extent(&self, axis: usize) -> f64 {
        let values = self.coordinates.iter().map(|point| point[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    }

    /// Whether the graph records lines: known cliques, such as a rook's row.
    pub fn has_lines(&self) -> bool {
        self.lines.len() > 0
    }

    /// Returns the indices of the lines (known cliques, such as a rook's row) that contain `vertex`.
    pub fn get_lines(&self, vertex: u32) -> &[u32] {
        if self.has_lines() { &self.lines[vertex as usize] } else { &[] }
    }

    /// Returns a graph with the same vertices, the given `edges` and no lines.
    pub fn with_edges(&self, edges: &[(u32, u32)]) -> Self {
        Self::from_edges(self.len(), edges, self.coordinates.clone())
    }

    /// Yields each edge once, with its smaller endpoint first.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> {
        self.vertices().flat_map(|a| self.neighbours(a).iter().filter(move |&&b| a < b).map(move |&b| (a, b)))
    }

    /// Returns the subgraph induced by `vertices`, which must be sorted.
    pub fn induce_subgraph(&self, vertices: &[u32]) -> Self {
        let is_entire_graph = vertices.len() == self.len();
        let new_indices: FxHashMap<u32, u32> = vertices.iter().copied().zip(0..).filter(|_| !is_entire_graph).collect();
        let get_new_index =
            |&vertex: &u32| if is_entire_graph { Some(vertex) } else { new_indices.get(&vertex).copied() };
        let neighbours = vertices.iter().map(|&vertex| self.neighbours(vertex).iter().filter_map(get_new_index));
        let (mut lines, mut line_indices) = (JaggedArray::new(), FxHashMap::default());
        for &vertex in vertices.iter().filter(|_| self.has_lines()) {
            lines.push(self.get_lines(vertex).iter().map(|&line| {
                let next_index = line_indices.len() as u32;
                *line_indices.entry(line).or_insert(next_index)
            }));
        }
        let coordinates =
            vertices.iter().filter_map(|&vertex| self.coordinates.get(vertex as usize).copied()).collect();
        Self::new(neighbours.collect(), lines, coordinates)
    }
}

/// Builds sorted, deduplicated adjacency lists from undirected `edges`.
fn build_adjacency_lists(vertex_count: usize, edges: &[(u32, u32)]) -> JaggedArray {
    let arcs = edges.iter().map(|&(a, b)| (b, a)).chain(edges.iter().copied());
    let (mut lists, mut neighbours) = (JaggedArray::new(), Vec::new());
    for unsorted_neighbours in JaggedArray::from_pairs(vertex_count, arcs).iter() {
        neighbours.extend_from_slice(unsorted_neighbours);
        neighbours.sort_unstable();
        neighbours.dedup();
        lists.push(neighbours.drain(..));
    }
    lists
}
