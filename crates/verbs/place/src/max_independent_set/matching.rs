//! The maximum size by maximum bipartite matching, if the conflicts are bipartite or lie along two families of lines.
//!
//! In a bipartite graph, a maximum independent set omits one vertex for each edge of a maximum matching (Koenig's
//! theorem). A placement of rooks is itself a matching of rows with columns.
//!
//! The matching is found by push-relabel (Goldberg and Kennedy, 1995), which on boards takes some tens of passes over
//! the edges. It terminates only when a breadth-first search from all unmatched vertices finds no augmenting path.

use std::collections::VecDeque;

use boardcount_graph::Graph;
use boardcount_math::JaggedArray;
use boardcount_runtime::machine::costs::max_independent_set::SECONDS_PER_MATCHING_ARC;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result};

const UNMATCHED: u32 = u32::MAX;
const UNREACHED: u32 = u32::MAX;

const BYTES_PER_VERTEX: f64 = 48.0;
const BYTES_PER_EDGE: f64 = 16.0;

/// Returns `None` if `graph`, which must be connected, has an odd cycle.
pub(super) fn plan_for_bipartite(graph: &Graph) -> Option<Computation<'static, usize>> {
    let (mut is_left, mut stack) = (vec![None; graph.len()], vec![(0, true)]);
    is_left[0] = Some(true);
    while let Some((vertex, is_vertex_left)) = stack.pop() {
        for &other in graph.neighbours(vertex) {
            match is_left[other as usize].replace(!is_vertex_left) {
                None => stack.push((other, !is_vertex_left)),
                Some(is_other_left) if is_other_left == is_vertex_left => return None,
                Some(_) => {}
            }
        }
    }
    let list_right_neighbours =
        |(neighbours, is_left): (&[u32], _)| if is_left == Some(true) { neighbours.to_vec() } else { Vec::new() };
    let (adjacency, vertex_count) =
        (graph.neighbours.iter().zip(is_left).map(list_right_neighbours).collect(), graph.len());
    Some(plan_matching("a matching", adjacency).map(move |matching_size| Ok(vertex_count - matching_size)))
}

/// Returns `None` unless each vertex lies on exactly two lines (as a rook's square lies on a row and a column), and the
/// endpoints of each edge share a line.
pub(super) fn plan_for_line_graph(graph: &Graph) -> Option<Computation<'static, usize>> {
    let vertex_lines: Vec<[u32; 2]> =
        graph.vertices().map(|vertex| graph.get_lines(vertex).try_into().ok()).collect::<Option<_>>()?;
    let is_on_line =
        |(a, b): (u32, u32)| (0..2).any(|family| vertex_lines[a as usize][family] == vertex_lines[b as usize][family]);
    graph.edges().all(is_on_line).then(|| plan_for_squares(vertex_lines.iter().map(|&[row, column]| (row, column))))
}

/// Each of the `squares` is a pair of line indices: its row and its column.
pub(super) fn plan_for_squares(squares: impl Iterator<Item = (u32, u32)> + Clone) -> Computation<'static, usize> {
    let row_count = squares.clone().map(|(row, _)| row as usize + 1).max().unwrap_or(0);
    plan_matching("a matching of lines", JaggedArray::from_pairs(row_count, squares))
}

/// Plans the size of a maximum matching. `adjacency` lists the right neighbours of each left vertex.
fn plan_matching(solver_name: &str, adjacency: JaggedArray) -> Computation<'static, usize> {
    let right_count = adjacency.items().iter().max().map_or(0, |&max_vertex| max_vertex as usize + 1);
    let (vertex_count, arc_count) = ((adjacency.len() + right_count) as f64, adjacency.items().len() as f64);
    let cost = Cost {
        seconds: SECONDS_PER_MATCHING_ARC * (vertex_count + arc_count),
        bytes: BYTES_PER_VERTEX * vertex_count + BYTES_PER_EDGE * arc_count,
    };
    Computation::new(solver_name, cost, move |progress| {
        let (right_mates, left_mates) = (vec![UNMATCHED; adjacency.len()], vec![UNMATCHED; right_count]);
        Matching {
            left_neighbours: adjacency.to_inverted_index(right_count),
            right_neighbours: adjacency,
            right_mates,
            left_mates,
        }
        .compute_max_size(progress)
    })
}

struct Matching {
    right_neighbours: JaggedArray,
    left_neighbours: JaggedArray,
    /// The mate of each left vertex.
    right_mates: Vec<u32>,
    /// The mate of each right vertex.
    left_mates: Vec<u32>,
}

impl Matching {
    fn compute_max_size(mut self, progress: ProgressTracker) -> Result<usize> {
        loop {
            progress.run.check_cancelled()?;
            let mut distances = self.compute_distances();
            let has_augmenting_path = |&left: &u32| {
                self.right_mates[left as usize] == UNMATCHED
                    && self.right_neighbours[left as usize].iter().any(|&right| distances[right as usize] != UNREACHED)
            };
            let mut queue: VecDeque<u32> =
                (0..self.right_neighbours.len() as u32).filter(has_augmenting_path).collect();
            if queue.is_empty() {
                return Ok(self.right_mates.iter().filter(|&&mate| mate != UNMATCHED).count());
            }
            // Global relabelling: the distances become stale, so they are recomputed after about as many steps as
            // `compute_distances` takes.
            let mut remaining_steps = self.right_neighbours.len() + self.right_neighbours.items().len();
            while let Some(left) = queue.pop_front().filter(|_| remaining_steps > 0) {
                remaining_steps = remaining_steps.saturating_sub(self.right_neighbours[left as usize].len());
                queue.extend(self.push_and_relabel(left, &mut distances));
            }
        }
    }

    /// Computes, for each right vertex, how many left vertices must change mates to leave it unmatched.
    fn compute_distances(&self) -> Vec<u32> {
        let mut distances: Vec<u32> =
            self.left_mates.iter().map(|&mate| if mate == UNMATCHED { 0 } else { UNREACHED }).collect();
        let mut queue: VecDeque<usize> = (0..distances.len()).filter(|&right| distances[right] == 0).collect();
        while let Some(right) = queue.pop_front() {
            for mate in self.left_neighbours[right].iter().map(|&left| self.right_mates[left as usize]) {
                if mate != UNMATCHED && distances[mate as usize] == UNREACHED {
                    distances[mate as usize] = distances[right] + 1;
                    queue.push_back(mate as usize);
                }
            }
        }
        distances
    }

    /// Matches the unmatched vertex `left` to its neighbour of minimum distance. Returns that neighbour's previous
    /// mate.
    fn push_and_relabel(&mut self, left: u32, distances: &mut [u32]) -> Option<u32> {
        let (mut nearest_neighbour, mut min_distance, mut second_min_distance) = (None, UNREACHED, UNREACHED);
        for &right in &self.right_neighbours[left as usize] {
            let distance = distances[right as usize];
            second_min_distance = second_min_distance.min(distance.max(min_distance));
            if distance < min_distance {
                (nearest_neighbour, min_distance) = (Some(right), distance);
            }
        }
        let right = nearest_neighbour?;
        distances[right as usize] = second_min_distance.saturating_add(1);
        self.right_mates[left as usize] = right;
        let displaced_vertex =
            Some(std::mem::replace(&mut self.left_mates[right as usize], left)).filter(|&mate| mate != UNMATCHED)?;
        self.right_mates[displaced_vertex as usize] = UNMATCHED;
        Some(displaced_vertex)
    }
}
