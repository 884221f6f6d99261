//! The induced subgraph that the counted walks can use.
//!
//! On a grid, a box bounds the walks. On a graph, two breadth-first searches, forward from the starts and backward from
//! the ends, find the vertices on a walk within the length limit. Each costs one pass over the arcs.

use boardcount_board::Square;
use boardcount_board::network::Network;
use boardcount_math::JaggedArray;
use boardcount_moves::{Moves, SquareSet};

use super::problem::WalkProblem;

/// With a larger fraction of the vertices, the saving does not justify building a second graph.
const MAX_VERTEX_FRACTION: f64 = if cfg!(test) { 0.95 } else { 0.7 };

const UNREACHED: u32 = u32::MAX;

pub(super) struct Subgraph {
    /// The original vertices, sorted. A vertex's index here is its number in `network`.
    vertices: Vec<u32>,
    network: Network,
}

impl Subgraph {
    /// Returns `None` unless `problem` is on a graph and its walks of up to `max_moves` omit enough vertices.
    pub(super) fn new(problem: &WalkProblem, max_moves: u64) -> Option<Self> {
        let network = problem.moves.arcs?.network;
        let start_distances =
            problem.starts.as_ref().map(|starts| compute_distances(network.successors(), starts, max_moves));
        let end_distances =
            problem.ends.as_ref().map(|ends| compute_distances(network.predecessors(), ends, max_moves));
        let is_needed = |&vertex: &u32| {
            let distances = [&start_distances, &end_distances].map(|distance_table| {
                distance_table.as_ref().map_or(0, |distance_table| distance_table[vertex as usize])
            });
            let is_on_walk = !distances.contains(&UNREACHED) && u64::from(distances[0] + distances[1]) <= max_moves;
            let is_member = |endpoints: &SquareSet| endpoints.has_square(Square::new(0, vertex.into()));
            is_on_walk || problem.starts.iter().chain(&problem.ends).any(is_member)
        };
        let vertices: Vec<u32> = (0..network.vertex_count as u32).filter(is_needed).collect();
        if vertices.len() as f64 >= MAX_VERTEX_FRACTION * network.vertex_count as f64 {
            return None;
        }
        let mut new_indices = vec![None; network.vertex_count];
        (0..).zip(&vertices).for_each(|(new_index, &vertex)| new_indices[vertex as usize] = Some(new_index));
        let links =
            network.links.iter().filter_map(|&(a, b)| new_indices[a as usize].zip(new_indices[b as usize])).collect();
        Some(Self { network: Network::new(vertices.len(), links, network.is_directed), vertices })
    }

    /// Returns `full_problem` restricted to this subgraph.
    pub(super) fn restrict_problem(&self, full_problem: &WalkProblem) -> WalkProblem<'_> {
        let mut subproblem = WalkProblem::new(
            Moves::from_network(&self.network),
            full_problem.allows_stay,
            None,
            None,
            full_problem.is_per_square,
        );
        subproblem.subgraph_vertices = Some(&self.vertices);
        let renumber = |endpoints: &SquareSet| {
            SquareSet::new(Vec::from_iter(endpoints.iter().filter_map(|&square| subproblem.to_subgraph_square(square))))
        };
        let [starts, endpoints] =
            [&full_problem.starts, &full_problem.ends].map(|endpoints| endpoints.as_ref().map(renumber));
        WalkProblem { starts, ends: endpoints, ..subproblem }
    }
}

fn compute_distances(neighbours: &JaggedArray, sources: &[Square], max_moves: u64) -> Vec<u32> {
    let mut distances = vec![UNREACHED; neighbours.len()];
    let mut queue: Vec<usize> = sources.iter().map(|source| source.col as usize).collect();
    queue.iter().for_each(|&source| distances[source] = 0);
    let mut head = 0;
    while let Some(&vertex) = queue.get(head).filter(|&&vertex| u64::from(distances[vertex]) < max_moves) {
        for &next in &neighbours[vertex] {
            if distances[next as usize] == UNREACHED {
                distances[next as usize] = distances[vertex] + 1;
                queue.push(next as usize);
            }
        }
        head += 1;
    }
    distances
}
