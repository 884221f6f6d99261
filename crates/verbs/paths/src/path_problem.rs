//! A question about paths as a plain graph, which is the only input of the solvers.

use std::collections::VecDeque;

use boardcount_board::Square;
use boardcount_graph::Graph;
use boardcount_math::JaggedArray;

pub(super) const UNREACHABLE: u32 = u32::MAX;

/// The minimum length of a cycle, in squares or moves. A move followed by its reverse is not a cycle.
pub(super) const MIN_CYCLE_LEN: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PathKind {
    /// Whether cycles are counted instead of open paths.
    pub(super) is_closed: bool,
    /// Whether a path must visit every open square (a Hamiltonian path or cycle).
    pub(super) is_tour: bool,
    /// A path and its reverse count once.
    pub(super) is_undirected: bool,
}

/// The vertices are squares, numbered row by row.
///
/// Each counted path has one *canonical form* as a list of vertices. A cycle starts at its minimum vertex. If a path
/// and its reverse count once, the canonical form has the smaller start or, in a cycle, the smaller second vertex.
pub(super) struct PathProblem {
    pub(super) kind: PathKind,
    /// The square of each vertex, in the user's coordinates.
    pub(super) squares: Vec<Square>,
    /// The out-neighbours of each vertex: sorted, with no self-loops or duplicates.
    pub(super) successors: JaggedArray,
    /// The underlying undirected graph.
    pub(super) graph: Graph,
    /// Whether the reverse of every move is also a move.
    pub(super) is_reversible: bool,
    /// For cycles, `is_start` and `is_goal` are true for every vertex.
    pub(super) is_start: Vec<bool>,
    pub(super) is_goal: Vec<bool>,
    /// The out-degree of each vertex and the number of starts, both before pruning. They determine the shards of a
    /// search, which checkpoint directories store.
    pub(super) unpruned_degrees: Vec<u32>,
    pub(super) unpruned_start_count: u64,
}

impl PathProblem {
    /// Returns the number of vertices.
    pub(super) fn len(&self) -> usize {
        self.squares.len()
    }

    /// Estimates the memory of the graph, including any solver's data per vertex and per move.
    pub(super) fn estimate_bytes(&self) -> f64 {
        (200 * self.len() + 16 * self.successors.items().len()) as f64
    }

    /// Returns the number of moves of a path with `square_count` squares.
    pub(super) fn squares_to_moves(&self, square_count: u64) -> u64 {
        square_count.saturating_sub(u64::from(!self.kind.is_closed))
    }

    pub(super) fn moves_to_squares(&self, move_count: u64) -> u64 {
        move_count.saturating_add(u64::from(!self.kind.is_closed))
    }

    /// Returns whether an open path may start or end at `vertex`.
    pub(super) fn is_terminal(&self, vertex: usize) -> bool {
        !self.kind.is_closed && (self.is_start[vertex] || self.is_goal[vertex])
    }

    pub(super) fn has_arc(&self, from: u32, to: u32) -> bool {
        self.successors[from as usize].binary_search(&to).is_ok()
    }

    pub(super) fn compute_predecessors(&self) -> JaggedArray {
        self.successors.to_inverted_index(self.len())
    }

    /// Returns the vertices that form a path of zero moves.
    pub(super) fn find_trivial_paths(&self) -> impl Iterator<Item = u32> {
        let allows_zero_moves = !self.kind.is_closed && (!self.kind.is_tour || self.len() == 1);
        self.graph
            .vertices()
            .filter(move |&v| allows_zero_moves && self.is_start[v as usize] && self.is_goal[v as usize])
    }

    /// Returns whether the reverse of every path also counts, so that counting one of each pair is enough.
    pub(super) fn is_closed_under_reversal(&self) -> bool {
        self.is_reversible && !self.kind.is_undirected && self.is_start == self.is_goal
    }

    /// For a path that counts in at least one direction, returns whether the direction with these `first`, `second` and
    /// `last` vertices is its canonical form.
    #[inline]
    pub(super) fn is_canonical(&self, first: u32, second: u32, last: u32) -> bool {
        match self.kind {
            PathKind { is_undirected: false, .. } => true,
            PathKind { is_closed: true, .. } => second < last,
            _ => first <= last || !self.is_start[last as usize] || !self.is_goal[first as usize],
        }
    }

    /// Returns the subproblem induced by the vertices with `is_retained` set.
    pub(super) fn retain_vertices(self, is_retained: &[bool]) -> Self {
        let retained_vertices: Vec<u32> =
            self.graph.vertices().filter(|&vertex| is_retained[vertex as usize]).collect();
        if retained_vertices.len() == self.len() {
            return self;
        }
        let mut new_indices = vec![None; self.len()];
        (0..).zip(&retained_vertices).for_each(|(new_index, &vertex)| new_indices[vertex as usize] = Some(new_index));
        let renumber_successors =
            |&from: &u32| self.successors[from as usize].iter().filter_map(|&to| new_indices[to as usize]);
        Self {
            squares: select_items(&self.squares, &retained_vertices),
            successors: retained_vertices.iter().map(renumber_successors).collect(),
            graph: self.graph.induce_subgraph(&retained_vertices),
            is_start: select_items(&self.is_start, &retained_vertices),
            is_goal: select_items(&self.is_goal, &retained_vertices),
            unpruned_degrees: select_items(&self.unpruned_degrees, &retained_vertices),
            ..self
        }
    }

    /// Returns each vertex's colour in a two-colouring, if the graph is bipartite. Each connected component has its own
    /// pair of colours, which differ only in the lowest bit.
    pub(super) fn find_two_colouring(&self) -> Option<Vec<u32>> {
        let (mut colours, mut stack, mut next_colour) = (vec![UNREACHABLE; self.len()], Vec::new(), 0);
        for root in self.graph.vertices() {
            if colours[root as usize] == UNREACHABLE {
                colours[root as usize] = next_colour;
                next_colour += 2;
                stack.push(root);
            }
            while let Some(vertex) = stack.pop() {
                let opposite_colour = colours[vertex as usize] ^ 1;
                for &neighbour in self.graph.neighbours(vertex) {
                    match std::mem::replace(&mut colours[neighbour as usize], opposite_colour) {
                        UNREACHABLE => stack.push(neighbour),
                        colour if colour != opposite_colour => return None,
                        _ => {}
                    }
                }
            }
        }
        Some(colours)
    }
}

fn select_items<T: Copy>(items: &[T], retained_vertices: &[u32]) -> Vec<T> {
    retained_vertices.iter().map(|&index| items[index as usize]).collect()
}

/// Multi-source breadth-first search. Returns the distance from the nearest source to each vertex, or [`UNREACHABLE`].
pub(super) fn compute_distances(adjacency_lists: &JaggedArray, is_source: &[bool]) -> Vec<u32> {
    let mut distances: Vec<u32> = is_source.iter().map(|&is_source| if is_source { 0 } else { UNREACHABLE }).collect();
    let mut queue: VecDeque<usize> = (0..adjacency_lists.len()).filter(|&vertex| is_source[vertex]).collect();
    while let Some(vertex) = queue.pop_front() {
        for &next in &adjacency_lists[vertex] {
            if distances[next as usize] == UNREACHABLE {
                distances[next as usize] = distances[vertex] + 1;
                queue.push_back(next as usize);
            }
        }
    }
    distances
}
