//! The storage of a graph board: a list of links, with lazily built adjacency lists.

use std::sync::OnceLock;

use boardcount_math::JaggedArray;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

/// An edge, or an arc from its first vertex to its second. Vertices are numbered from 0.
pub(crate) type Link = (u32, u32);

/// A graph with vertices `0..vertex_count`, which may be directed and may have loops and parallel edges.
#[derive(Debug, Default)]
pub struct Network {
    pub vertex_count: usize,
    /// Each link is a move, even if it is a loop or is repeated. Arcs are in input order. Edges are sorted, each with
    /// its smaller vertex first.
    pub links: Vec<Link>,
    pub is_directed: bool,
    /// The links whose multiplicity in the source is above 1, each with that multiplicity. Empty once
    /// `Board::with_repeated_edges` has resolved the ambiguity.
    pub(super) repeated_links: Vec<(Link, f64)>,
    /// Whether the source has no edge weights other than matrix entries, which may be multiplicities instead.
    pub(super) has_only_entries_as_weights: bool,
    /// The vertex indices in order of first occurrence in the edge list. `None` if that is the identity permutation.
    pub first_occurrence_order: Option<Vec<u32>>,
    successors: OnceLock<JaggedArray>,
    predecessors: OnceLock<JaggedArray>,
}

impl Network {
    pub fn new(vertex_count: usize, mut links: Vec<Link>, is_directed: bool) -> Self {
        if !is_directed {
            sort_edges(&mut links);
        }
        Self { vertex_count, links, is_directed, ..Self::default() }
    }

    /// Returns the pairs of distinct vertices that are linked in either direction, sorted and deduplicated.
    pub fn collect_simple_edges(&self) -> Vec<Link> {
        let mut edges: Vec<Link> = self.links.iter().copied().filter(|(from, to)| from != to).collect();
        sort_edges(&mut edges);
        edges.dedup();
        edges
    }

    /// Returns the successors of each vertex, with multiplicity.
    pub fn successors(&self) -> &JaggedArray {
        self.successors.get_or_init(|| {
            if self.is_directed {
                return JaggedArray::from_pairs(self.vertex_count, self.links.iter().copied());
            }
            let to_arcs = |&(a, b): &Link| [(a, b), (b, a)].into_iter().take(1 + usize::from(a != b));
            JaggedArray::from_pairs(self.vertex_count, self.links.iter().flat_map(to_arcs))
        })
    }

    pub fn predecessors(&self) -> &JaggedArray {
        if !self.is_directed {
            return self.successors();
        }
        self.predecessors
            .get_or_init(|| JaggedArray::from_pairs(self.vertex_count, self.links.iter().map(|&(from, to)| (to, from))))
    }

    /// Whether some walk returns to a vertex. An undirected edge counts as a cycle.
    pub fn has_cycle(&self) -> bool {
        if !self.is_directed {
            return !self.links.is_empty();
        }
        toposort(&DiGraph::<(), ()>::from_edges(&self.links), None).is_err()
    }
}

/// Orients each edge from its smaller vertex, and sorts. Takes linear time if `edges` is already sorted.
fn sort_edges(edges: &mut [Link]) {
    edges.iter_mut().for_each(|(from, to)| (*from, *to) = ((*from).min(*to), (*from).max(*to)));
    edges.sort_unstable();
}
