//! Classifies the growth of a matrix's powers from the strongly connected components of its wire graph.
//!
//! If a wire lies on two loops (directed cycles of that graph), growth is exponential. Otherwise it is polynomial, and
//! the degree is one less than the maximum number of loops on a path.

use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Growth {
    Exponential,
    /// `loop_count` is the maximum number of loops on one path.
    Polynomial {
        loop_count: f64,
    },
}

impl Growth {
    pub(super) fn from_graph(wire_graph: &DiGraph<(), ()>) -> Self {
        // Components are visited in topological order, so a source with no value yet is in the current component.
        let mut loop_counts = vec![None; wire_graph.node_count()];
        for component in kosaraju_scc(wire_graph).into_iter().rev() {
            let sources = component.iter().flat_map(|&wire| wire_graph.neighbors_directed(wire, Incoming));
            let source_loop_counts = sources.map(|source| loop_counts[source.index()]);
            let internal_edge_count = source_loop_counts.clone().filter(Option::is_none).count();
            if internal_edge_count > component.len() {
                return Self::Exponential;
            }
            let loop_count = source_loop_counts.flatten().max().unwrap_or(0) + u32::from(internal_edge_count > 0);
            component.iter().for_each(|wire| loop_counts[wire.index()] = Some(loop_count));
        }
        Self::Polynomial { loop_count: loop_counts.into_iter().flatten().max().unwrap_or(0).into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn disjoint_loops_are_polynomial_and_shared_loops_exponential() {
        let classify_growth = |arcs: &[(u32, u32)]| Growth::from_graph(&DiGraph::from_edges(arcs));
        assert_eq!(classify_growth(&[(0, 1), (0, 2), (1, 2)]), Growth::Polynomial { loop_count: 0.0 });
        assert_eq!(
            classify_growth(&[(3, 3), (3, 1), (1, 0), (0, 1), (3, 2), (2, 2)]),
            Growth::Polynomial { loop_count: 2.0 }
        );
        assert_eq!(classify_growth(&[(0, 1), (1, 0), (1, 0)]), Growth::Exponential);
    }
}
