//! Estimates the state counts of a sweep along an order. A *cut* separates the visited vertices from the unvisited.

use super::rows::Order;
use crate::Graph;

/// A profile examines about this many vertices and edges in total.
const MAX_EXAMINED_ITEMS: usize = 10_000_000;
const MIN_CUTS: usize = 3;
const MAX_CUTS: usize = 41;

/// The largest log2 of a state count for which sums still fit in an `f64`.
const MAX_LOG2_STATE_COUNT: f64 = 950.0;

/// Estimates the profile of an order. The caller supplies it, since it depends on what is counted.
pub(crate) type Profiler<'a> = &'a dyn Fn(&Order) -> Profile;

/// State count estimates at evenly spaced cuts.
#[derive(Clone)]
pub struct Profile {
    pub cuts: Vec<Cut>,
}

#[derive(Clone, Copy)]
pub struct Cut {
    /// The number of vertices before the cut.
    pub position: usize,
    /// The estimated log2 of the state count.
    pub bits: f64,
}

impl Profile {
    /// `estimate_bits` receives the boundary of a cut: the visited vertices that have an unvisited neighbour, in order.
    pub fn new(graph: &Graph, order: &Order, mut estimate_bits: impl FnMut(&[u32]) -> f64) -> Self {
        let positions = order.compute_positions();
        let find_last_position =
            |&vertex: &u32| graph.neighbours(vertex).iter().map(|&neighbour| positions[neighbour as usize]).max();
        let last_neighbour_positions: Vec<u32> =
            order.vertices.iter().map(|vertex| find_last_position(vertex).unwrap_or(0)).collect();
        let mut boundary = Vec::new();
        Self::from_cut_estimates(graph.len(), graph.edge_count(), |position| {
            let visited_vertices = order.vertices[..position].iter().zip(&last_neighbour_positions);
            boundary.clear();
            boundary.extend(
                visited_vertices
                    .filter(|&(_, &last_position)| last_position as usize >= position)
                    .map(|(&vertex, _)| vertex),
            );
            estimate_bits(&boundary)
        })
    }

    /// `estimate_bits` receives the position of a cut, and examines `vertex_count` vertices and `edge_count` edges.
    pub fn from_cut_estimates(
        vertex_count: usize,
        edge_count: usize,
        mut estimate_bits: impl FnMut(usize) -> f64,
    ) -> Self {
        let cut_count =
            (MAX_EXAMINED_ITEMS / (vertex_count + edge_count + 1)).clamp(MIN_CUTS, MAX_CUTS).min(vertex_count);
        let positions = (0..cut_count).map(|index| (2 * index + 1) * vertex_count / (2 * cut_count));
        Self { cuts: positions.map(|position| Cut { position, bits: estimate_bits(position) }).collect() }
    }

    /// Returns the same cuts with the estimates from `estimate_bits`.
    pub fn with_estimates(&self, estimate_bits: impl Fn(Cut) -> f64) -> Self {
        Self { cuts: self.cuts.iter().map(|&cut| Cut { bits: estimate_bits(cut), ..cut }).collect() }
    }

    pub fn max_state_count(&self) -> f64 {
        self.state_counts().fold(1.0, f64::max)
    }

    pub fn mean_state_count(&self) -> f64 {
        self.state_counts().sum::<f64>() / self.cuts.len().max(1) as f64
    }

    fn state_counts(&self) -> impl Iterator<Item = f64> {
        self.cuts.iter().map(|cut| libm::exp2(cut.bits.min(MAX_LOG2_STATE_COUNT)))
    }
}
