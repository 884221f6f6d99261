//! The Bellman-Held-Karp dynamic programme (1962): counts the paths through each vertex subset, by their last vertex.
//!
//! It takes O(2^n m) time for n vertices and m arcs, whatever the graph's structure. It therefore suits riders on small
//! boards, where every square would be on a sweep's frontier.

use std::sync::Arc;

use boardcount_math::iter_word_bits;
use boardcount_runtime::machine::Buffer;
use boardcount_runtime::machine::costs::held_karp as costs;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use num_integer::binomial;

use super::path_problem::{MIN_CYCLE_LEN, PathProblem};
use super::request::{LengthCounts, add_count};

/// Up to this number of vertices, every count fits in 128 bits.
const MAX_VERTICES: usize = 33;
const SETS_PER_TASK: usize = if cfg!(test) { 3 } else { 1 << 12 };

/// The problem of counting the paths from a vertex in `start_mask` to one in `goal_mask`. All vertex sets are bit
/// masks.
struct Subproblem {
    /// For each vertex, the set of its predecessors.
    predecessor_masks: Vec<u64>,
    start_mask: u64,
    goal_mask: u64,
    /// The maximum number of squares of a counted path.
    max_squares: usize,
}

/// Binomial coefficients, with "n choose k" at `[n][k]`. They rank the sets of one size in numeric order (the
/// combinatorial number system).
struct BinomialTable([[usize; MAX_VERTICES + 2]; MAX_VERTICES + 1]);

/// Returns `None` if there are too many vertices. Paths of more than `max_moves` moves are not counted.
pub(super) fn plan_count(
    problem: &Arc<PathProblem>,
    max_moves: Option<u64>,
    run: &Run,
) -> Option<Computation<'static, LengthCounts>> {
    let (problem, vertex_count) =
        (problem.clone(), Some(problem.len()).filter(|vertex_count| (1..=MAX_VERTICES).contains(vertex_count))?);
    let max_squares =
        max_moves.map_or(vertex_count, |move_count| vertex_count.min(problem.moves_to_squares(move_count) as usize));
    let state_counts = (1..=max_squares).map(|size| size as f64 * binomial(vertex_count, size) as f64);
    let mean_degree = problem.successors.items().len() as f64 / vertex_count as f64;
    let seconds =
        state_counts.clone().sum::<f64>() * (costs::SECONDS_PER_STATE + costs::SECONDS_PER_MOVE * mean_degree / 2.0);
    let bytes =
        2.0 * Buffer::<u128>::estimate_resident_bytes(state_counts.fold(0.0, f64::max) * size_of::<u128>() as f64);
    let cost = Cost { seconds: run.estimate_parallel_seconds(seconds, seconds / 1e-3), bytes };
    Some(Computation::new("a table of all sets of squares", cost, move |progress| {
        if problem.kind.is_closed {
            count_cycles(&problem, max_squares, progress)
        } else {
            count_open_paths(&problem, max_squares, progress)
        }
    }))
}

fn to_bit_mask(vertices: impl Iterator<Item = u32>) -> u64 {
    vertices.map(|vertex| 1 << vertex).sum()
}

fn count_open_paths(problem: &PathProblem, max_squares: usize, progress: ProgressTracker) -> Result<LengthCounts> {
    let [start_mask, goal_mask] = [&problem.is_start, &problem.is_goal]
        .map(|is_member| to_bit_mask(problem.graph.vertices().filter(|&v| is_member[v as usize])));
    let predecessor_masks =
        problem.compute_predecessors().iter().map(|vertices| to_bit_mask(vertices.iter().copied())).collect();
    let subproblem = Subproblem { predecessor_masks, start_mask, goal_mask, max_squares };
    let mut counts = subproblem.count_paths(progress)?;
    if problem.kind.is_undirected {
        // Only the paths whose two endpoints are both starts and goals were counted in both directions.
        let symmetric_subproblem =
            Subproblem { start_mask: start_mask & goal_mask, goal_mask: start_mask & goal_mask, ..subproblem };
        let double_counted_paths = if start_mask == goal_mask {
            counts.clone()
        } else {
            symmetric_subproblem.count_paths(progress.without_reporting())?
        };
        counts
            .iter_mut()
            .zip(double_counted_paths)
            .skip(1)
            .for_each(|(count, double_counted_paths)| *count -= double_counted_paths / 2);
    }
    let mut length_counts = LengthCounts::new();
    let is_requested = |&(move_count, _): &(u64, u128)| !problem.kind.is_tour || move_count + 1 == problem.len() as u64;
    (0..)
        .zip(counts)
        .filter(is_requested)
        .for_each(|(move_count, count)| add_count(&mut length_counts, move_count, count));
    Ok(length_counts)
}

/// Counts each cycle as its minimum vertex plus a path through greater vertices.
fn count_cycles(problem: &PathProblem, max_squares: usize, progress: ProgressTracker) -> Result<LengthCounts> {
    let (mut length_counts, predecessors) = (LengthCounts::new(), problem.compute_predecessors());
    let (root_count, min_moves) =
        if problem.kind.is_tour { (1, problem.len().max(MIN_CYCLE_LEN)) } else { (problem.len() - 1, MIN_CYCLE_LEN) };
    for root in 0..root_count {
        let to_mask_above_root = |vertices: &[u32]| to_bit_mask(vertices.iter().copied()) >> (root + 1);
        let subproblem = Subproblem {
            predecessor_masks: predecessors.iter().skip(root + 1).map(to_mask_above_root).collect(),
            start_mask: to_mask_above_root(&problem.successors[root]),
            goal_mask: to_mask_above_root(&predecessors[root]),
            max_squares: (max_squares - 1).min(problem.len() - root - 1),
        };
        let progress_fraction = if problem.kind.is_tour { 1.0 } else { 0.5f64.powi(root as i32 + 1) };
        for (move_count, count) in
            (2..).zip(subproblem.count_paths(progress.with_fraction(progress_fraction, 1.0))?).skip(min_moves - 2)
        {
            add_count(&mut length_counts, move_count, count >> u8::from(problem.kind.is_undirected));
        }
    }
    Ok(length_counts)
}

impl Subproblem {
    /// Returns the path counts by number of squares, starting at 1.
    fn count_paths(&self, progress: ProgressTracker) -> Result<Vec<u128>> {
        let (vertex_count, binomial_table, mut counts) =
            (self.predecessor_masks.len(), BinomialTable::new(), Vec::new());
        let set_count: usize = (1..=self.max_squares).map(|size| binomial_table.0[vertex_count][size]).sum();
        let (mut previous_layer, mut next_layer) = (Buffer::<u128>::default(), Buffer::default());
        for size in 1..=self.max_squares {
            next_layer.resize(size * binomial_table.0[vertex_count][size])?;
            let tasks = next_layer.chunks_mut(SETS_PER_TASK * size).enumerate().collect();
            let goal_path_counts = progress.run.map(tasks, |(task_index, rows): (usize, &mut [u128])| {
                let (mut set, mut goal_path_count) = (binomial_table.unrank_set(task_index * SETS_PER_TASK, size), 0);
                for row in rows.chunks_exact_mut(size) {
                    goal_path_count += self.fill_row(row, set, &previous_layer, &binomial_table);
                    set = compute_next_set(set);
                }
                progress.advance_by((rows.len() / size) as f64, set_count as f64).map(|()| goal_path_count)
            })?;
            counts.push(goal_path_counts.into_iter().sum());
            std::mem::swap(&mut previous_layer, &mut next_layer);
        }
        Ok(counts)
    }

    /// Fills `row` with the number of paths through `set` that end at each of its vertices. `previous_layer` holds the
    /// rows of all sets with one vertex fewer, by rank. Returns how many paths end at a goal.
    fn fill_row(&self, row: &mut [u128], set: u64, previous_layer: &[u128], binomial_table: &BinomialTable) -> u128 {
        let (previous_size, mut goal_path_count) = (row.len() - 1, 0);
        // The rank of `set` without one vertex: smaller vertices keep their indices, and greater ones move down by one.
        let mut rank: usize =
            iter_word_bits(set).enumerate().map(|(index, vertex)| binomial_table.0[vertex as usize][index]).sum();
        for (index, vertex) in iter_word_bits(set).enumerate() {
            let (remaining_set, binomials) = (set ^ 1 << vertex, &binomial_table.0[vertex as usize]);
            rank -= binomials[index];
            let count_ending_at = |last_vertex: u32| {
                previous_layer[rank * previous_size + (remaining_set & ((1 << last_vertex) - 1)).count_ones() as usize]
            };
            let extension_count: u128 =
                iter_word_bits(remaining_set & self.predecessor_masks[vertex as usize]).map(count_ending_at).sum();
            row[index] = if previous_size == 0 { (self.start_mask >> vertex & 1).into() } else { extension_count };
            goal_path_count += row[index] * u128::from(self.goal_mask >> vertex & 1);
            rank += binomials[index + 1];
        }
        goal_path_count
    }
}

impl BinomialTable {
    fn new() -> Self {
        Self(std::array::from_fn(|n| std::array::from_fn(|k| binomial(n, k))))
    }

    fn unrank_set(&self, mut rank: usize, size: usize) -> u64 {
        let mut set = 0;
        for index in (1..=size).rev() {
            let vertex = self.0.partition_point(|binomials| binomials[index] <= rank) - 1;
            (set, rank) = (set | 1 << vertex, rank - self.0[vertex][index]);
        }
        set
    }
}

/// Returns the next greater word with the same number of set bits (Gosper's hack).
fn compute_next_set(set: u64) -> u64 {
    let carry_sum = set + (1 << set.trailing_zeros());
    carry_sum | (set ^ carry_sum) >> (set.trailing_zeros() + 2)
}
