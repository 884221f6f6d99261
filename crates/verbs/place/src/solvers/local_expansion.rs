//! Counts a few pieces on a huge graph of any shape, by Weitz's recursion on the neighbourhood of each vertex.
//!
//! Let I be the independence polynomial, in which a piece of weight w is x^w. Remove the vertices one by one; then I is
//! the product of the *ratios* I(with v) / I(without v). A ratio is 1 plus the quotient of x^w by the ratios of the
//! neighbours of v, which are removed in turn (Weitz 2006). Each step consumes a power of x, so up to x^k the recursion
//! ends within distance k of v.
//!
//! The cost is the vertex count times the degree to the power k - 1. `cluster_expansion` is faster, but needs a plain
//! board.

use std::num::Wrapping;
use std::sync::Arc;

use boardcount_graph::Graph;
use boardcount_math::{JaggedArray, WideInt};
use boardcount_runtime::machine::costs::local_expansion as costs;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::cluster_expansion::compute_exponential;
use crate::count_request::{CountRequest, SizeRequest};
use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::{Objective, Task};
use crate::size_counts::{CountComputation, SizeCounts};

/// Above this power, the sums would fit in `i128` only on graphs that are almost paths.
pub(crate) const MAX_POWER: usize = 32;

/// The vertices are divided into this many ranges, for parallelism and progress reporting.
const TASK_COUNT: usize = 64;

/// The memory of the graph, including spare capacity. Each thread adds one byte per vertex.
const BYTES_PER_VERTEX: f64 = 32.0;
const BYTES_PER_EDGE: f64 = 16.0;

/// A coefficient of a power series. No integer division occurs, so it may overflow and wrap as long as the final sums
/// fit in `i128`.
type Term = Wrapping<i128>;

pub(crate) struct LocalExpansion {
    neighbours: Arc<JaggedArray>,
    /// The power of x for a piece on each vertex.
    powers: Vec<usize>,
    /// The highest requested power.
    max_power: usize,
    /// The weight that one power of x represents.
    weight_unit: WideInt,
    is_verification: bool,
    pub(crate) cost: Cost,
}

impl LocalExpansion {
    /// Returns `None` unless `request` is for few pieces.
    pub(crate) fn from_graph(graph: &Graph, request: CountRequest, run: &Run) -> Option<Self> {
        let (SizeRequest::UpTo(max_power) | SizeRequest::Exactly(max_power)) = request.sizes else { return None };
        Self::new(graph, vec![1; graph.len()], max_power, request.is_verification, run)
    }

    /// Returns `None` unless `task` is for few pieces of positive weight and `model` has no covering constraints.
    pub(crate) fn from_model(model: &Model, task: &Task, run: &Run) -> Option<Self> {
        let (Objective::AtMost(max_level) | Objective::Exactly(max_level)) = &task.objective else { return None };
        if model.covering_constraints.len() > 0
            || !model.weights.iter().all(WideInt::is_positive)
            || max_level.is_negative()
        {
            return None;
        }
        let weight_unit = model.compute_weight_gcd();
        let to_power =
            |level: &WideInt| (level.to_big_int() / &weight_unit).to_usize().unwrap_or(usize::MAX).min(MAX_POWER + 1);
        let powers = model.weights.iter().map(to_power).collect();
        let expansion = Self::new(&model.conflicts, powers, to_power(max_level), task.is_verification, run)?;
        Some(Self { weight_unit: weight_unit.into(), ..expansion })
    }

    fn new(graph: &Graph, powers: Vec<usize>, max_power: usize, is_verification: bool, run: &Run) -> Option<Self> {
        if max_power > MAX_POWER || !can_sums_fit_in_i128(graph, &powers, max_power) {
            return None;
        }
        let (vertex_count, edge_count) = (graph.len() as f64, graph.edge_count() as f64);
        let cost = Cost {
            seconds: run.estimate_parallel_seconds(
                costs::SECONDS_PER_RATIO * estimate_ratio_count(graph, &powers, max_power),
                TASK_COUNT as f64,
            ),
            bytes: BYTES_PER_EDGE * edge_count + (BYTES_PER_VERTEX + run.threads() as f64) * vertex_count,
        };
        Some(Self {
            neighbours: graph.neighbours.clone(),
            powers,
            max_power,
            weight_unit: WideInt::ONE,
            is_verification,
            cost,
        })
    }

    /// Whether this count would finish before another solver could be planned.
    pub(crate) fn is_faster_than_planning(&self) -> bool {
        self.cost.seconds
            < costs::PLANNING_SECONDS_PER_ITEM * (self.neighbours.len() + self.neighbours.items().len()) as f64
    }

    pub(crate) fn is_faster_than(&self, other_cost: Cost) -> bool {
        self.cost.seconds < other_cost.seconds
    }

    pub(crate) fn plan_count_by_size(self, request: CountRequest) -> CountComputation {
        self.plan_count().map(move |counts| Ok(SizeCounts::new(0, counts, request)))
    }

    pub(crate) fn plan_count_by_level(self, task: &Task) -> Computation<'static, Histogram> {
        let (weight_unit, task) = (self.weight_unit.clone(), task.clone());
        self.plan_count()
            .map(move |counts| Ok(Histogram::from_size_counts(SizeCounts { min_size: 0, counts }, &weight_unit, &task)))
    }

    /// Plans the exact count for each power of x.
    fn plan_count(self) -> Computation<'static, Vec<BigUint>> {
        Computation::new("series from the neighbourhood of each square", self.cost, move |progress| {
            let partial_sums = progress
                .run
                .map((0..TASK_COUNT).collect(), |task_index| self.compute_logarithm(task_index, progress))?;
            let sum_terms =
                |power: usize| BigInt::from(partial_sums.iter().map(|partial_sum| partial_sum[power]).sum::<Term>().0);
            compute_exponential(&(0..=self.max_power).map(sum_terms).collect::<Vec<_>>(), None, progress.run)
        })
    }

    /// Computes the terms `k [x^k] log` of the product of the ratios of the vertices in the range with index
    /// `task_index`.
    fn compute_logarithm(&self, task_index: usize, progress: ProgressTracker) -> Result<Vec<Term>> {
        let (vertex_count, term_count) = (self.powers.len(), self.max_power + 1);
        // A verification count removes the vertices in reverse order.
        let get_vertex_at =
            |order_index: usize| if self.is_verification { vertex_count - 1 - order_index } else { order_index };
        let order_indices = vertex_count * task_index / TASK_COUNT..vertex_count * (task_index + 1) / TASK_COUNT;
        let mut subgraph = RemainingGraph {
            expansion: self,
            is_removed: vec![false; vertex_count],
            removal_stack: Vec::new(),
            run: progress.run,
        };
        (0..order_indices.start).for_each(|order_index| subgraph.is_removed[get_vertex_at(order_index)] = true);
        let (mut sums, mut scratch) =
            (vec![Term::default(); term_count], vec![Term::default(); term_count * (term_count + 1)]);
        for vertex in order_indices.map(get_vertex_at) {
            subgraph.is_removed[vertex] = true;
            subgraph.compute_ratio(vertex, self.max_power, &mut scratch)?;
            let mut log_derivative: Vec<Term> =
                (0..term_count).map(|power| scratch[power] * Wrapping(power as i128)).collect();
            divide_series(&mut log_derivative, &scratch);
            sums.iter_mut().zip(log_derivative).for_each(|(sum, term)| *sum += term);
        }
        progress.advance_by(1.0, TASK_COUNT as f64).map(|()| sums)
    }
}

/// The subgraph of the vertices that are not yet removed.
struct RemainingGraph<'a> {
    expansion: &'a LocalExpansion,
    is_removed: Vec<bool>,
    /// The vertices that the active recursive calls will restore.
    removal_stack: Vec<usize>,
    run: &'a Run,
}

impl RemainingGraph<'_> {
    /// Writes the ratio of `vertex`, which was just removed, up to `x^max_power` at the start of `scratch`.
    fn compute_ratio(&mut self, vertex: usize, max_power: usize, scratch: &mut [Term]) -> Result<()> {
        let (LocalExpansion { neighbours, powers, .. }, (ratio, child_scratch)) =
            (self.expansion, scratch.split_at_mut(max_power + 1));
        ratio.fill(Wrapping(0));
        ratio[0] = Wrapping(1);
        let Some(remaining_power) = max_power.checked_sub(powers[vertex]) else { return Ok(()) };
        let (occupied_series, initial_stack_len) = (&mut ratio[powers[vertex]..], self.removal_stack.len());
        occupied_series[0] = Wrapping(1);
        if remaining_power == 0 {
            return Ok(());
        }
        self.run.check_cancelled()?;
        for other in neighbours[vertex].iter().map(|&other| other as usize) {
            if !self.is_removed[other] && powers[other] <= remaining_power {
                self.is_removed[other] = true;
                self.removal_stack.push(other);
                self.compute_ratio(other, remaining_power, child_scratch)?;
                divide_series(occupied_series, child_scratch);
            }
        }
        self.removal_stack.drain(initial_stack_len..).for_each(|other| self.is_removed[other] = false);
        Ok(())
    }
}

/// Divides `series` in place by `divisor`, whose constant term is 1.
fn divide_series(series: &mut [Term], divisor: &[Term]) {
    for power in 1..series.len() {
        let convolution: Term =
            (1..=power).map(|divisor_power| divisor[divisor_power] * series[power - divisor_power]).sum();
        series[power] -= convolution;
    }
}

/// Whether the sums fit in `i128`. A term `k [x^k] log I` is minus the sum of `root^-k`, and by the Lovász local lemma
/// no root of I is nearer to 0 than `1 / (e (max_degree + 1))`.
fn can_sums_fit_in_i128(graph: &Graph, powers: &[usize], max_power: usize) -> bool {
    let max_degree = graph.neighbours.iter().map(<[u32]>::len).max().unwrap_or(0) as f64;
    let root_count = powers.iter().sum::<usize>() as f64;
    libm::log2(root_count) + max_power as f64 * libm::log2(std::f64::consts::E * (max_degree + 1.0))
        < f64::from(i128::BITS - 2)
}

/// Estimates the number of ratios computed: one per non-backtracking walk whose total power is at most `max_power`.
fn estimate_ratio_count(graph: &Graph, powers: &[usize], max_power: usize) -> f64 {
    let mut walk_counts_by_power: Vec<Vec<f64>> = Vec::new();
    for power in 0..=max_power {
        let count_walks_from = |vertex: u32| {
            let Some(remaining_power) = power.checked_sub(powers[vertex as usize]) else { return 0.0 };
            let neighbours = graph.neighbours(vertex);
            let neighbour_sum: f64 =
                neighbours.iter().map(|&other| walk_counts_by_power[remaining_power][other as usize]).sum();
            let backtrack_fraction = if power < max_power { 1.0 / neighbours.len().max(1) as f64 } else { 0.0 };
            1.0 + neighbour_sum * (1.0 - backtrack_fraction)
        };
        walk_counts_by_power.push(graph.vertices().map(count_walks_from).collect());
    }
    walk_counts_by_power[max_power].iter().sum()
}
