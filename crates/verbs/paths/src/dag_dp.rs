//! Counts paths by dynamic programming on a directed acyclic graph, such as a pawn's, where every walk is a path.
//!
//! The paths from a vertex extend those from its successors, so the cost is one addition per move and length.

use std::sync::Arc;

use boardcount_math::Modulus;
use boardcount_runtime::machine::costs::path_dag_dp as costs;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::path_problem::PathProblem;
use super::ranking::{RankedPaths, select_or_skip};
use super::request::{CountRequest, LengthCounts, Objective, add_count};

const PLAN_NAME: &str = "adding up along moves that never come back";

/// The size of one term of a `LengthCounts`, excluding its digits, and of the map's own node.
const TERM_BYTES: f64 = 90.0;
const MAP_BYTES: f64 = 400.0;

pub(super) struct DagSolver {
    problem: Arc<PathProblem>,
    /// A reverse topological order: each vertex comes after its successors.
    vertex_order: Vec<u32>,
    /// For each vertex, the index in `vertex_order` after which its counts are not read again.
    last_read_indices: Vec<usize>,
    objective: Objective,
}

/// The path counts from each vertex, and their sum over all starts.
struct DagCounts {
    solver: Arc<DagSolver>,
    counts_by_vertex: Vec<LengthCounts>,
    total_counts: LengthCounts,
}

/// Bounds on a vertex's path lengths and counts, which are known before counting.
#[derive(Clone, Copy)]
struct PathBounds {
    min_moves: u32,
    max_moves: u32,
    /// The base-2 logarithm of an upper bound on the vertex's path count.
    count_bits: f64,
}

impl DagSolver {
    /// Returns `None` if the graph has a cycle, or if closed paths or tours are requested.
    pub(super) fn new(problem: &Arc<PathProblem>, objective: Objective) -> Option<Arc<Self>> {
        if problem.is_reversible || problem.kind.is_closed || problem.kind.is_tour {
            return None;
        }
        let (predecessors, mut last_read_indices) = (problem.compute_predecessors(), vec![0; problem.len()]);
        let mut pending_out_degrees: Vec<usize> = problem.successors.iter().map(<[u32]>::len).collect();
        let mut vertex_order: Vec<u32> =
            problem.graph.vertices().filter(|&vertex| pending_out_degrees[vertex as usize] == 0).collect();
        for index in 0..problem.len() {
            let vertex = *vertex_order.get(index)? as usize;
            last_read_indices[vertex] = index;
            problem.successors[vertex].iter().for_each(|&next| last_read_indices[next as usize] = index);
            for &predecessor in &predecessors[vertex] {
                pending_out_degrees[predecessor as usize] -= 1;
                vertex_order.extend((pending_out_degrees[predecessor as usize] == 0).then_some(predecessor));
            }
        }
        Some(Arc::new(Self { problem: problem.clone(), vertex_order, last_read_indices, objective }))
    }

    /// Returns the amount that one move adds to a `LengthCounts` key: 0 if only the total is requested, else 1.
    fn length_increment(&self) -> u64 {
        u64::from(self.objective != Objective::Total)
    }

    /// If `retains_all_counts` is set, no vertex's counts are freed, as unranking requires.
    fn estimate_cost(&self, modulus: Option<Modulus>, retains_all_counts: bool) -> Cost {
        let mut bounds_by_vertex = vec![PathBounds { min_moves: 0, max_moves: 0, count_bits: 0.0 }; self.problem.len()];
        let (mut freed_bytes_by_index, mut live_bytes, mut cost) =
            (vec![0.0; self.problem.len()], 0.0, Cost::default());
        for (index, vertex) in self.vertex_order.iter().map(|&vertex| vertex as usize).enumerate() {
            let successor_bounds =
                || self.problem.successors[vertex].iter().map(|&successor| bounds_by_vertex[successor as usize]);
            let max_bits = successor_bounds().map(|bounds| bounds.count_bits).fold(0.0, f64::max);
            let scaled_sum = libm::exp2(-max_bits)
                + successor_bounds().map(|bounds| libm::exp2(bounds.count_bits - max_bits)).sum::<f64>();
            let bounds = PathBounds {
                min_moves: successor_bounds()
                    .map(|bounds| bounds.min_moves + 1)
                    .min()
                    .filter(|_| !self.problem.is_goal[vertex])
                    .unwrap_or(0),
                max_moves: successor_bounds().map(|bounds| bounds.max_moves + 1).max().unwrap_or(0),
                count_bits: if modulus.is_some() { 0.0 } else { max_bits + libm::log2(scaled_sum) },
            };
            let max_moves = f64::from(bounds.max_moves).min(self.objective.max_moves().unwrap_or(u64::MAX) as f64);
            let has_one_term = matches!(self.objective, Objective::Total | Objective::Longest);
            let term_count = 1.0 + if has_one_term { 0.0 } else { (max_moves - f64::from(bounds.min_moves)).max(0.0) };
            let bytes = MAP_BYTES + term_count * (TERM_BYTES + bounds.count_bits / 8.0);
            cost.seconds += (1 + successor_bounds().len()) as f64
                * term_count
                * (costs::SECONDS_PER_TERM + costs::SECONDS_PER_WORD * bounds.count_bits / 64.0);
            freed_bytes_by_index[self.last_read_indices[vertex]] += if retains_all_counts { 0.0 } else { bytes };
            cost.bytes = cost.bytes.max(live_bytes + bytes);
            live_bytes += bytes - freed_bytes_by_index[index];
            bounds_by_vertex[vertex] = bounds;
        }
        Cost { bytes: cost.bytes + (self.problem.len() * size_of::<LengthCounts>()) as f64, ..cost }
    }

    pub(super) fn plan_count(self: &Arc<Self>, modulus: Option<Modulus>) -> Computation<'static, LengthCounts> {
        let solver = self.clone();
        Computation::new(PLAN_NAME, self.estimate_cost(modulus, false), move |progress| {
            Ok(solver.compute_counts(modulus, false, progress)?.total_counts)
        })
    }

    pub(super) fn plan_ranking(self: &Arc<Self>) -> Computation<'static, Box<dyn RankedPaths>> {
        let solver = self.clone();
        Computation::new(PLAN_NAME, self.estimate_cost(None, true), move |progress| {
            Ok(Box::new(solver.compute_counts(None, true, progress)?) as _)
        })
    }

    fn compute_counts(
        self: Arc<Self>,
        modulus: Option<Modulus>,
        retains_all_counts: bool,
        progress: ProgressTracker,
    ) -> Result<DagCounts> {
        let (problem, max_moves) = (&self.problem, self.objective.max_moves().unwrap_or(u64::MAX));
        let (mut counts_by_vertex, mut total_counts) = (vec![LengthCounts::new(); problem.len()], LengthCounts::new());
        for (index, vertex) in self.vertex_order.iter().map(|&vertex| vertex as usize).enumerate() {
            let mut counts = LengthCounts::new();
            add_count(&mut counts, 0, u8::from(problem.is_goal[vertex]));
            for next in problem.successors[vertex].iter().map(|&next| next as usize) {
                for (move_count, count) in counts_by_vertex[next].range(..max_moves) {
                    *counts.entry(move_count + self.length_increment()).or_default() += count;
                }
                if !retains_all_counts && self.last_read_indices[next] == index {
                    counts_by_vertex[next].clear();
                }
            }
            while self.objective == Objective::Longest && counts.len() > 1 {
                counts.pop_first();
            }
            modulus.iter().for_each(|modulus| counts.values_mut().for_each(|count| *count %= modulus.get()));
            for (&move_count, count) in counts.iter().filter(|_| problem.is_start[vertex]) {
                *total_counts.entry(move_count).or_default() += count;
            }
            if retains_all_counts || self.last_read_indices[vertex] > index {
                counts_by_vertex[vertex] = counts;
            }
            progress.advance_by(1.0, problem.len() as f64)?;
        }
        Ok(DagCounts { solver: self, counts_by_vertex, total_counts })
    }
}

impl DagCounts {
    /// Returns the `LengthCounts` key of the requested paths.
    fn requested_length(&self) -> u64 {
        self.solver.objective.max_moves().or(self.total_counts.keys().next_back().copied()).unwrap_or(0)
    }
}

impl RankedPaths for DagCounts {
    fn path_count(&self) -> BigUint {
        CountRequest::without_modulus(self.solver.objective)
            .build_entries(self.total_counts.clone())
            .pop()
            .map(|(_, count)| count)
            .unwrap_or_default()
    }

    fn unrank_path(&self, rank: &BigUint, _run: &Run) -> Result<Vec<u32>> {
        let (problem, mut rank, mut move_count) = (&self.solver.problem, rank.clone(), self.requested_length());
        let select_vertex = |candidates: &mut dyn Iterator<Item = u32>, move_count: u64, rank: &mut BigUint| {
            let contains_rank = |&vertex: &u32| {
                self.counts_by_vertex[vertex as usize].get(&move_count).is_some_and(|count| select_or_skip(rank, count))
            };
            Iterator::find(&mut { candidates }, contains_rank)
                .expect("a vertex's count equals the sum of its successors' counts")
        };
        let mut path = vec![select_vertex(
            &mut problem.graph.vertices().filter(|&v| problem.is_start[v as usize]),
            move_count,
            &mut rank,
        )];
        loop {
            let last_vertex = path[path.len() - 1] as usize;
            if move_count == 0 && problem.is_goal[last_vertex] && select_or_skip(&mut rank, &1u8.into()) {
                return Ok(path);
            }
            move_count -= self.solver.length_increment();
            path.push(select_vertex(&mut problem.successors[last_vertex].iter().copied(), move_count, &mut rank));
        }
    }
}
