//! Connected components, by breadth-first search.

use boardcount_math::JaggedArray;
use rustc_hash::FxHashMap;

use super::adjacency::Graph;

impl Graph {
    /// Appends to `visited_vertices` the vertices reachable from `start`, nearest first, and records their `distances`.
    /// Skips vertices whose distance is not `u32::MAX`.
    pub(super) fn search_breadth_first(&self, start: u32, distances: &mut [u32], visited_vertices: &mut Vec<u32>) {
        let mut queue_head = visited_vertices.len();
        distances[start as usize] = 0;
        visited_vertices.push(start);
        while let Some(&vertex) = visited_vertices.get(queue_head) {
            queue_head += 1;
            for &neighbour in self.neighbours(vertex) {
                if distances[neighbour as usize] == u32::MAX {
                    distances[neighbour as usize] = distances[vertex as usize] + 1;
                    visited_vertices.push(neighbour);
                }
            }
        }
    }

    /// Returns the subgraph induced by the `max_vertices` vertices nearest to the vertex with the middle index.
    pub fn extract_central_subgraph(&self, max_vertices: usize) -> Self {
        let mut nearest_vertices = Vec::new();
        self.search_breadth_first(self.len() as u32 / 2, &mut vec![u32::MAX; self.len()], &mut nearest_vertices);
        nearest_vertices.truncate(max_vertices);
        nearest_vertices.sort_unstable();
        self.induce_subgraph(&nearest_vertices)
    }

    /// Returns the sorted vertices of each connected component.
    pub fn find_components(&self) -> JaggedArray {
        let (mut distances, mut visited_vertices, mut components) =
            (vec![u32::MAX; self.len()], Vec::new(), JaggedArray::new());
        for start in self.vertices() {
            if distances[start as usize] == u32::MAX {
                self.search_breadth_first(start, &mut distances, &mut visited_vertices);
                visited_vertices.sort_unstable();
                components.push(visited_vertices.drain(..));
            }
        }
        components
    }

    /// Returns the connected components. Those with identical adjacency lists are returned once, with their
    /// multiplicity, which is valid only for a count that depends on the edges alone.
    pub fn into_distinct_components(self) -> Vec<(Self, usize)> {
        let component_vertices = self.find_components();
        if component_vertices.len() == 1 {
            return vec![(self, 1)];
        }
        let (mut components, mut component_indices) = (Vec::<(Self, usize)>::new(), FxHashMap::default());
        for component in component_vertices.iter().map(|vertices| self.induce_subgraph(vertices)) {
            let index = *component_indices.entry(component.neighbours.clone()).or_insert(components.len());
            match components.get_mut(index) {
                Some((_, multiplicity)) => *multiplicity += 1,
                None => components.push((component, 1)),
            }
        }
        components
    }
}
