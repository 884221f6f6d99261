//! The moves of the piece `graph`. Vertex `v` is the square in column `v` of a grid with one row.

use boardcount_board::Square;
use boardcount_board::network::Network;
use boardcount_math::JaggedArray;

#[derive(Clone, Copy, Debug)]
pub struct Arcs<'a> {
    pub network: &'a Network,
    is_reversed: bool,
}

impl<'a> Arcs<'a> {
    pub(super) fn new(network: &'a Network) -> Self {
        Self { network, is_reversed: false }
    }

    pub(super) fn to_reversed(self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self }
    }

    #[inline]
    fn get_adjacency(self) -> &'a JaggedArray {
        if self.is_reversed { self.network.predecessors() } else { self.network.successors() }
    }

    /// Yields a vertex once for each arc that leads to it.
    #[inline]
    pub(super) fn iter_destinations(self, from: Square) -> impl Iterator<Item = Square> {
        self.get_adjacency()[from.col as usize].iter().map(|&to| Square::new(0, to.into()))
    }

    pub(super) fn compute_max_degree(self) -> f64 {
        self.get_adjacency().iter().map(<[u32]>::len).max().unwrap_or(0) as f64
    }

    pub(super) fn compute_mean_degree(self) -> f64 {
        let arcs_per_link = if self.network.is_directed { 1.0 } else { 2.0 };
        arcs_per_link * self.network.links.len() as f64 / self.network.vertex_count.max(1) as f64
    }
}
