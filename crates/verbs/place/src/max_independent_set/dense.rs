//! Branch and bound over bit sets, for dense graphs (after the maximum clique algorithms of Tomita and Seki, 2003, and
//! San Segundo, 2011).
//!
//! Each node covers its free vertices greedily with cliques. If it needs n more pieces to exceed the best size, one of
//! them lies outside the first n - 1 cliques, so it branches only on those vertices. A node costs a few word operations
//! per free vertex.

use boardcount_graph::Graph;
use boardcount_math::BitSet;
use boardcount_runtime::Result;

use super::branch_and_bound::SearchTree;
use super::search::{MaxSizeSearch, WorkBudget};

/// `WORDS` is the length of a bit set, in 64-bit words.
struct DenseSearch<const WORDS: usize> {
    /// For each bit, the bits of the adjacent vertices.
    conflicts: Vec<BitSet<WORDS>>,
}

struct Node<const WORDS: usize> {
    piece_count: usize,
    free_vertices: BitSet<WORDS>,
}

/// Returns `None` if `graph` has more than 2048 vertices.
pub(super) fn create_search(graph: &Graph) -> Option<Box<dyn MaxSizeSearch>> {
    match graph.len().div_ceil(64) {
        0..=2 => Some(Box::new(DenseSearch::<2>::new(graph))),
        3..=4 => Some(Box::new(DenseSearch::<4>::new(graph))),
        5..=8 => Some(Box::new(DenseSearch::<8>::new(graph))),
        9..=32 => Some(Box::new(DenseSearch::<32>::new(graph))),
        _ => None,
    }
}

impl<const WORDS: usize> DenseSearch<WORDS> {
    /// Repeatedly gives the highest unused bit to the remaining vertex of maximum degree, so that it is tried first.
    fn new(graph: &Graph) -> Self {
        let mut degrees: Vec<Option<usize>> =
            graph.neighbours.iter().map(|neighbours| Some(neighbours.len())).collect();
        let mut vertex_bits = vec![0; graph.len()];
        for bit in (0..graph.len()).rev() {
            let vertex = (0..graph.len()).max_by_key(|&vertex| degrees[vertex]).expect("a vertex has no bit yet");
            (vertex_bits[vertex], degrees[vertex]) = (bit, None);
            for &other in &graph.neighbours[vertex] {
                degrees[other as usize] = degrees[other as usize].map(|degree| degree - 1);
            }
        }
        let mut conflicts = vec![BitSet::EMPTY; graph.len()];
        for (neighbours, &bit) in graph.neighbours.iter().zip(&vertex_bits) {
            conflicts[bit] = BitSet::from_bits(neighbours.iter().map(|&other| vertex_bits[other as usize]));
        }
        Self { conflicts }
    }

    /// Removes a greedy clique from `uncovered_vertices`. Calls `visit_member` with each of its bits and the vertices
    /// that are still uncovered after that bit.
    #[inline(always)]
    fn take_clique(&self, uncovered_vertices: &mut BitSet<WORDS>, mut visit_member: impl FnMut(usize, BitSet<WORDS>)) {
        let mut candidates = *uncovered_vertices;
        while let Some(bit) = candidates.first() {
            candidates = candidates & self.conflicts[bit];
            uncovered_vertices.remove(bit);
            visit_member(bit, *uncovered_vertices);
        }
    }
}

impl<const WORDS: usize> SearchTree for DenseSearch<WORDS> {
    type Node = Node<WORDS>;

    fn create_root(&self) -> Node<WORDS> {
        Node { piece_count: 0, free_vertices: BitSet::from_bits(0..self.conflicts.len()) }
    }

    fn max_node_bytes(&self) -> f64 {
        size_of::<Node<WORDS>>() as f64
    }

    /// Not a strict bound, but a search with this many pending nodes would never finish.
    fn max_pending_nodes(&self) -> usize {
        64 * self.conflicts.len()
    }

    fn expand_node(
        &self,
        Node { piece_count, free_vertices }: Node<WORDS>,
        best_size: usize,
        children: &mut Vec<Node<WORDS>>,
        budget: &mut WorkBudget,
    ) -> Result<usize> {
        budget.charge_steps((free_vertices.len() as usize + 4) * (2 + WORDS / 4))?;
        let mut uncovered_vertices = free_vertices;
        for _ in piece_count..best_size {
            if uncovered_vertices == BitSet::EMPTY {
                break;
            }
            self.take_clique(&mut uncovered_vertices, |_, _| {});
        }
        while uncovered_vertices != BitSet::EMPTY {
            self.take_clique(&mut uncovered_vertices, |bit, later_vertices| {
                let mut free_vertices = free_vertices & !later_vertices & !self.conflicts[bit];
                free_vertices.remove(bit);
                children.push(Node { piece_count: piece_count + 1, free_vertices });
            });
        }
        Ok(piece_count)
    }
}
