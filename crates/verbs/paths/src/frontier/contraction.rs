//! Contracts each chain of degree-2 vertices into one vertex, whose weight is the number of squares that it replaces.

use boardcount_graph::Graph;
use boardcount_math::JaggedArray;

use crate::path_problem::PathProblem;

pub(super) struct ContractedGraph {
    pub(super) graph: Graph,
    /// The original vertices of each contracted vertex, from one end of the chain to the other.
    pub(super) members: JaggedArray,
}

impl ContractedGraph {
    pub(super) fn new(problem: &PathProblem) -> Self {
        let graph = &problem.graph;
        // A cycle needs an uncontracted vertex, so the first vertex of each connected component is never contracted.
        let mut is_component_root = vec![false; problem.len()];
        graph.find_components().iter().for_each(|component| is_component_root[component[0] as usize] = true);
        let is_chain_vertex = |vertex: u32| {
            graph.neighbours(vertex).len() == 2
                && !problem.is_terminal(vertex as usize)
                && !is_component_root[vertex as usize]
        };
        // The first and last vertices of a chain are not contracted, so that no two edges are merged.
        let is_contractible = |vertex: u32| {
            problem.is_reversible
                && is_chain_vertex(vertex)
                && graph.neighbours(vertex).iter().all(|&other| is_chain_vertex(other))
        };
        let (mut members, mut new_indices) = (JaggedArray::new(), vec![None; problem.len()]);
        for vertex in graph.vertices() {
            if new_indices[vertex as usize].is_some() {
                continue;
            }
            let mut chain = vec![vertex];
            new_indices[vertex as usize] = Some(members.len() as u32);
            for _ in (0..2).filter(|_| is_contractible(vertex)) {
                chain.reverse();
                while let Some(&next) = graph
                    .neighbours(chain[chain.len() - 1])
                    .iter()
                    .find(|&&next| is_contractible(next) && new_indices[next as usize].is_none())
                {
                    new_indices[next as usize] = new_indices[vertex as usize];
                    chain.push(next);
                }
            }
            members.push(chain);
        }
        if members.len() == problem.len() {
            return Self { graph: graph.clone(), members };
        }
        let get_new_index = |vertex: u32| new_indices[vertex as usize].expect("every vertex has a new index");
        let edges: Vec<_> =
            graph.edges().map(|(a, b)| (get_new_index(a), get_new_index(b))).filter(|(a, b)| a != b).collect();
        let coordinates =
            members.iter().filter_map(|members| graph.coordinates.get(members[0] as usize).copied()).collect();
        Self { graph: Graph::from_edges(members.len(), &edges, coordinates), members }
    }

    /// Returns an original vertex that has the same arcs and roles as `vertex`.
    pub(super) fn get_original_vertex(&self, vertex: u32) -> u32 {
        self.members[vertex as usize][0]
    }

    /// Returns the original vertices along `path`. If `path` is a cycle, it must not start in a contracted chain.
    pub(super) fn expand_path(&self, path: &[u32], problem: &PathProblem) -> Vec<u32> {
        let mut vertices: Vec<u32> = Vec::new();
        for members in path.iter().map(|&vertex| &self.members[vertex as usize]) {
            match vertices.last() {
                Some(&last) if !problem.graph.has_edge(last, members[0]) => vertices.extend(members.iter().rev()),
                _ => vertices.extend(members),
            }
        }
        vertices
    }
}
