//! A mutable graph for kernelisation, which shrinks as pieces are placed and vertices are removed.

use boardcount_graph::Graph;

#[derive(Clone, Default)]
pub(super) struct Kernel {
    /// The number of pieces placed on removed vertices.
    pub(super) piece_count: usize,
    /// The vertices whose neighbours have changed since this list was last emptied. It may contain duplicates.
    pub(super) dirty_vertices: Vec<u32>,
    /// The number of adjacency entries that updates have examined.
    pub(super) step_count: usize,
    /// For each vertex, false once it has been removed.
    is_live: Vec<bool>,
    adjacency_spans: Vec<AdjacencySpan>,
    /// The adjacency lists of all vertices, each unsorted.
    adjacency: Vec<u32>,
}

/// The range of one vertex's neighbours in `Kernel::adjacency`.
#[derive(Clone, Copy)]
struct AdjacencySpan {
    start: u32,
    len: u32,
}

impl Kernel {
    pub(super) fn new(graph: &Graph) -> Self {
        let mut kernel = Self { dirty_vertices: graph.vertices().collect(), ..Self::default() };
        graph.neighbours.iter().for_each(|neighbours| kernel.add_vertex(neighbours.iter().copied()));
        kernel
    }

    fn add_vertex(&mut self, neighbours: impl ExactSizeIterator<Item = u32>) {
        self.is_live.push(true);
        self.adjacency_spans.push(AdjacencySpan { start: self.adjacency.len() as u32, len: neighbours.len() as u32 });
        self.adjacency.extend(neighbours);
    }

    /// The vertex count, including removed vertices.
    pub(super) fn len(&self) -> usize {
        self.adjacency_spans.len()
    }

    /// The number of steps in one pass over the graph.
    pub(super) fn steps_per_pass(&self) -> usize {
        self.len() + self.adjacency.len()
    }

    pub(super) fn is_live(&self, vertex: u32) -> bool {
        self.is_live[vertex as usize]
    }

    pub(super) fn vertices(&self) -> impl Iterator<Item = u32> {
        (0..self.len() as u32).filter(|&vertex| self.is_live(vertex))
    }

    #[inline]
    pub(super) fn neighbours(&self, vertex: u32) -> &[u32] {
        let AdjacencySpan { start, len } = self.adjacency_spans[vertex as usize];
        &self.adjacency[start as usize..][..len as usize]
    }

    /// Returns the index in `adjacency` of `other` among the neighbours of `vertex`.
    fn find_entry_index(&mut self, other: u32, vertex: u32) -> usize {
        let entry_index =
            self.neighbours(vertex).iter().position(|&neighbour| neighbour == other).expect("adjacency is symmetric");
        self.step_count += entry_index + 1;
        self.adjacency_spans[vertex as usize].start as usize + entry_index
    }

    fn remove_neighbour(&mut self, other: u32, vertex: u32) {
        let entry_index = self.find_entry_index(other, vertex);
        let span = &mut self.adjacency_spans[vertex as usize];
        span.len -= 1;
        self.adjacency[entry_index] = self.adjacency[(span.start + span.len) as usize];
        self.dirty_vertices.push(vertex);
    }

    pub(super) fn remove_vertex(&mut self, vertex: u32) {
        for index in 0..self.neighbours(vertex).len() {
            self.remove_neighbour(vertex, self.neighbours(vertex)[index]);
        }
        (self.is_live[vertex as usize], self.adjacency_spans[vertex as usize].len) = (false, 0);
    }

    pub(super) fn place_piece(&mut self, vertex: u32) {
        while let Some(&other) = self.neighbours(vertex).first() {
            self.remove_vertex(other);
        }
        self.remove_vertex(vertex);
        self.piece_count += 1;
    }

    /// Vertex folding. If `vertex` has exactly two neighbours and they are not adjacent, some maximum placement
    /// contains either `vertex` or both neighbours. So the piece count rises by one, and `absorbed_vertex` is merged
    /// into `surviving_vertex`, on which a piece then represents both.
    pub(super) fn fold_vertex(&mut self, vertex: u32, surviving_vertex: u32, absorbed_vertex: u32) {
        self.remove_vertex(vertex);
        let (AdjacencySpan { start, len }, new_start) =
            (self.adjacency_spans[surviving_vertex as usize], self.adjacency.len());
        self.adjacency.extend_from_within(start as usize..(start + len) as usize);
        for index in 0..self.neighbours(absorbed_vertex).len() {
            let other = self.neighbours(absorbed_vertex)[index];
            if self.neighbours(other).contains(&surviving_vertex) {
                self.remove_neighbour(absorbed_vertex, other);
            } else {
                let entry_index = self.find_entry_index(absorbed_vertex, other);
                self.adjacency[entry_index] = surviving_vertex;
                self.adjacency.push(other);
                self.dirty_vertices.push(other);
            }
        }
        self.adjacency_spans[surviving_vertex as usize] =
            AdjacencySpan { start: new_start as u32, len: (self.adjacency.len() - new_start) as u32 };
        (self.is_live[absorbed_vertex as usize], self.adjacency_spans[absorbed_vertex as usize].len) = (false, 0);
        self.piece_count += 1;
    }

    /// Returns the connected components, with no pieces placed. The vertices keep their relative order.
    pub(super) fn split_into_components(&self) -> Vec<Self> {
        const UNVISITED: u32 = u32::MAX;
        let (mut component_indices, mut new_indices) = (vec![UNVISITED; self.len()], vec![0; self.len()]);
        let (mut component_sizes, mut stack) = (Vec::new(), Vec::new());
        for vertex in self.vertices() {
            if component_indices[vertex as usize] == UNVISITED {
                component_indices[vertex as usize] = component_sizes.len() as u32;
                stack.push(vertex);
                while let Some(current_vertex) = stack.pop() {
                    for &other in self.neighbours(current_vertex) {
                        if std::mem::replace(&mut component_indices[other as usize], component_sizes.len() as u32)
                            == UNVISITED
                        {
                            stack.push(other);
                        }
                    }
                }
                component_sizes.push(0);
            }
            let size = &mut component_sizes[component_indices[vertex as usize] as usize];
            new_indices[vertex as usize] = *size;
            *size += 1;
        }
        let mut components = vec![Self::default(); component_sizes.len()];
        for vertex in self.vertices() {
            let neighbours = self.neighbours(vertex).iter().map(|&other| new_indices[other as usize]);
            components[component_indices[vertex as usize] as usize].add_vertex(neighbours);
        }
        components
    }

    /// Returns the size of a clique cover, which is an upper bound on the number of additional pieces. The cover is
    /// greedy, starting from the vertices of lowest degree.
    pub(super) fn compute_upper_bound(&self) -> usize {
        let get_degree = |vertex: &u32| self.neighbours(*vertex).len();
        let mut vertices_by_degree: Vec<u32> = self.vertices().collect();
        vertices_by_degree.sort_by_key(get_degree);
        let (mut is_covered, mut candidates, mut clique_count) = (vec![false; self.len()], Vec::new(), 0);
        for vertex in vertices_by_degree {
            if std::mem::replace(&mut is_covered[vertex as usize], true) {
                continue;
            }
            clique_count += 1;
            candidates.extend(self.neighbours(vertex).iter().filter(|&&other| !is_covered[other as usize]));
            while let Some(member) = candidates.iter().copied().min_by_key(get_degree) {
                is_covered[member as usize] = true;
                candidates.retain(|other| self.neighbours(member).contains(other));
            }
        }
        clique_count
    }
}
