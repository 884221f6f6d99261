//! Plans a backtracking search, and counts placements by level (total weight).

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_math::WideInt;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::budget::{TreeSize, WorkBudget};
use super::iterative_deepening::{IterativeDeepening, compute_median_weight};
use super::tables::{BitTables, count_bits};
use super::tree::{Cursor, SearchTree, TraversalControl};
use super::window::LevelBound;
use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::{Objective, Task};

const MAX_VERTICES: usize = 1 << 14;

/// Subtrees are searched in parallel if the search is expected to take longer than this.
const MIN_PARALLEL_SECONDS: f64 = 1e-3;

/// Random descents usually miss the few largest subtrees, so a search takes about this many times their estimate.
const UNDERESTIMATE_FACTOR: f64 = 2.0;

/// The memory for each distinct level that was found, in a map and then in a list.
const BYTES_PER_LEVEL: f64 = 300.0;

/// The memory limit is checked once per this many new levels.
const LEVELS_PER_MEMORY_CHECK: usize = 1 << 10;

/// The number of subtrees in the first batch. Each batch may raise the window's floor (its minimum level) for the next,
/// which is twice as large.
const INITIAL_BATCH_SIZE: usize = 4;

/// A search for the lowest levels runs as a search for the highest levels with negated weights.
pub(crate) struct BacktrackingSearch {
    pub(super) tables: Arc<BitTables>,
    task: Task,
    /// Whether the weights in `tables` are the negatives of the model's.
    is_negated: bool,
    /// In a search for the highest levels, the level of a greedy placement.
    greedy_level: Option<WideInt>,
    pub(super) budget: WorkBudget,
    table_bytes: f64,
}

/// The number of solution nodes for each `(level, free_count)`. In bulk counting a node represents every subset of its
/// `free_count` free vertices; otherwise `free_count` is 0.
type NodeCounts = BTreeMap<(WideInt, usize), u64>;

impl BacktrackingSearch {
    /// Returns `None` if `model` is too large. The estimate is for a count if `is_counting`, and otherwise for a search
    /// that visits every placement.
    pub(crate) fn new(model: &Model, task: &Task, is_counting: bool, run: &Run) -> Option<Self> {
        let table_bytes = BitTables::estimate_bytes(model);
        if model.len() > MAX_VERTICES || !run.fits_in_memory(table_bytes) {
            return None;
        }
        let is_negated = matches!(task.objective, Objective::Bottom(_));
        let (tables, budget) =
            (Arc::new(BitTables::new(model, is_negated, task.is_verification)), WorkBudget::new(TreeSize::default()));
        let search = Self { tables, task: task.clone(), is_negated, greedy_level: None, budget, table_bytes };
        let greedy_level =
            search.requested_entry_count().and_then(|_| search.build_tree(None, false).find_greedy_level());
        let min_level = greedy_level.as_ref().zip(search.requested_entry_count()).map(|(greedy_level, entry_count)| {
            WideInt::from(
                greedy_level.to_big_int()
                    - compute_median_weight(&search.tables.weights).to_big_int() * (entry_count - 1),
            )
        });
        Some(Self {
            greedy_level,
            budget: WorkBudget::new(search.build_tree(min_level.as_ref(), is_counting).estimate_size()),
            ..search
        })
    }

    /// Makes the search fail with `TooLarge` after about `seconds` of single-core time, or a few times its estimate if
    /// that is longer.
    pub(crate) fn with_timeout(mut self, seconds: f64) -> Self {
        self.budget.set_time_limit(seconds);
        self
    }

    /// Fails if the search would exceed the memory limit, unless `model` has too many vertices for a search anyway.
    pub(crate) fn check_memory(model: &Model, run: &Run) -> Result<()> {
        if model.len() > MAX_VERTICES {
            Ok(())
        } else {
            run.check_memory(BitTables::estimate_bytes(model), "this question")
        }
    }

    pub(crate) fn estimate_cost(&self, run: &Run) -> Cost {
        Cost {
            seconds: run.estimate_parallel_seconds(self.budget.expected_size.seconds, f64::MAX),
            bytes: self.table_bytes,
        }
    }

    pub(crate) fn plan_count(self, run: &Run) -> Computation<'static, Histogram> {
        self.plan_computation(run, |search, progress| search.count_placements(progress))
    }

    pub(super) fn plan_computation<T: Send + 'static>(
        self,
        run: &Run,
        operation: impl FnOnce(Self, ProgressTracker) -> Result<T> + Send + 'static,
    ) -> Computation<'static, T> {
        let estimate = self.estimate_cost(run);
        let cost = Cost { seconds: UNDERESTIMATE_FACTOR * estimate.seconds, ..estimate };
        Computation::new("search over the squares that still need a piece", cost, move |progress| {
            operation(self, progress)
        })
    }

    pub(super) fn should_run_in_parallel(&self) -> bool {
        self.budget.expected_size.seconds > MIN_PARALLEL_SECONDS
    }

    /// How many of the highest or lowest levels are requested, if that is the objective.
    fn requested_entry_count(&self) -> Option<usize> {
        if let Objective::Top(entry_count) | Objective::Bottom(entry_count) = self.task.objective {
            Some(entry_count)
        } else {
            None
        }
    }

    /// Converts a level between the model's sign convention and that of the tables, in either direction.
    pub(super) fn apply_sign(&self, level: &WideInt) -> WideInt {
        if self.is_negated { -level } else { level.clone() }
    }

    /// Builds the tree for the objective's levels. For the highest levels, the window extends down to `min_level`, if
    /// given.
    fn build_tree(&self, min_level: Option<&WideInt>, allows_bulk_counting: bool) -> SearchTree {
        let (min_level, max_level) = match &self.task.objective {
            Objective::AtMost(level) => (None, Some(level)),
            Objective::Exactly(level) => (Some(level), Some(level)),
            _ => (min_level, None),
        };
        self.build_tree_between(min_level, max_level, allows_bulk_counting)
    }

    pub(super) fn build_tree_between(
        &self,
        min_level: Option<&WideInt>,
        ceiling: Option<&WideInt>,
        allows_bulk_counting: bool,
    ) -> SearchTree {
        let lower_bound = min_level.map(|level| LevelBound::from_floor(&self.tables, level));
        let upper_bound = ceiling.map(|level| LevelBound::from_ceiling(&self.tables, level));
        SearchTree {
            tables: Arc::clone(&self.tables),
            window: upper_bound.into_iter().chain(lower_bound).collect(),
            allows_bulk_counting,
        }
    }

    pub(super) fn count_placements(&self, progress: ProgressTracker) -> Result<Histogram> {
        let Some(entry_count) = self.requested_entry_count() else {
            return Ok(self.count_in_window(self.build_tree(None, true), progress)?.0);
        };
        let mut deepening = IterativeDeepening::new(&self.tables.weights, self.greedy_level.clone());
        loop {
            let initial_branch_count = self.budget.branch_count();
            let (histogram, was_pruned) =
                self.count_in_window(self.build_tree(Some(&deepening.floor), true), progress)?;
            if histogram.len() >= entry_count || !was_pruned {
                return Ok(histogram);
            }
            deepening.lower_floor(self.budget.branch_count() - initial_branch_count);
        }
    }

    /// Returns the counts of the levels in the window of `tree`, and whether placements may exist outside it. Once
    /// enough of the highest levels are known, the floor rises to the lowest of them.
    fn count_in_window(&self, mut tree: SearchTree, progress: ProgressTracker) -> Result<(Histogram, bool)> {
        let (mut subtrees, stored_level_count) = (tree.split_into_subtrees().into_iter(), AtomicUsize::new(0));
        let (mut histogram, mut was_pruned) = (Histogram::default(), false);
        // The batches are independent of the thread count, and so is the number of branches.
        let mut batch_size = if self.requested_entry_count().is_some() && self.has_uneven_weights() {
            INITIAL_BATCH_SIZE
        } else {
            subtrees.len()
        };
        while subtrees.len() > 0 {
            let histograms = progress.run.map_parallel_if(
                self.should_run_in_parallel(),
                subtrees.by_ref().take(batch_size).collect(),
                |mut cursor| {
                    Ok((self.count_subtree(&tree, &mut cursor, &stored_level_count, progress)?, cursor.was_pruned))
                },
            )?;
            was_pruned |= histograms.iter().any(|&(_, was_pruned)| was_pruned);
            let histograms = histograms.into_iter().map(|(subtree_histogram, _)| subtree_histogram).chain([histogram]);
            histogram = Histogram::new(histograms.flat_map(Histogram::into_entries), &self.task);
            if Some(histogram.len()) == self.requested_entry_count() {
                histogram
                    .list_levels()
                    .iter()
                    .map(|level| self.apply_sign(level))
                    .min()
                    .into_iter()
                    .for_each(|floor| tree.raise_floor(floor));
            }
            batch_size *= 2;
        }
        Ok((histogram, was_pruned))
    }

    fn has_uneven_weights(&self) -> bool {
        self.tables.weights.windows(2).any(|pair| pair[0] != pair[1])
    }

    /// `stored_level_count` is the number of levels that all subtrees together have found.
    fn count_subtree(
        &self,
        tree: &SearchTree,
        cursor: &mut Cursor,
        stored_level_count: &AtomicUsize,
        progress: ProgressTracker,
    ) -> Result<Histogram> {
        let (is_total, counts_in_bulk) = (self.task.objective == Objective::Total, tree.counts_in_bulk());
        let (mut node_counts, max_entry_count) =
            (NodeCounts::new(), self.requested_entry_count().filter(|_| !counts_in_bulk).unwrap_or(usize::MAX));
        tree.visit_solutions(cursor, &self.budget, progress, |cursor| {
            let (node, previous_len) = (cursor.node(), node_counts.len());
            let level = if is_total { WideInt::ZERO } else { node.level.clone() };
            *node_counts.entry((level, if counts_in_bulk { count_bits(&node.free_bits) } else { 0 })).or_default() += 1;
            if node_counts.len() == previous_len {
                return Ok(TraversalControl::Continue);
            }
            if node_counts.len() > max_entry_count {
                node_counts.pop_first();
            } else if stored_level_count.fetch_add(1, Ordering::Relaxed) % LEVELS_PER_MEMORY_CHECK
                == LEVELS_PER_MEMORY_CHECK - 1
            {
                progress.run.check_memory(
                    self.table_bytes + BYTES_PER_LEVEL * stored_level_count.load(Ordering::Relaxed) as f64,
                    "this question",
                )?;
            }
            let lowest_key = node_counts.keys().next().filter(|_| node_counts.len() == max_entry_count);
            Ok(lowest_key.map_or(TraversalControl::Continue, |(level, _)| TraversalControl::RaiseFloor(level.clone())))
        })?;
        Ok(self.build_histogram(node_counts, tree))
    }

    fn build_histogram(&self, node_counts: NodeCounts, tree: &SearchTree) -> Histogram {
        let piece_weight = self.tables.conflict_free_weight.clone().unwrap_or(WideInt::ZERO);
        let mut entries = Vec::new();
        for ((mut level, free_count), node_count) in node_counts {
            // The number of ways to add pieces on `added_count` of the free vertices.
            let mut count = BigUint::from(node_count);
            for added_count in 0..=free_count {
                if tree.contains_level(&level) {
                    entries.push((self.apply_sign(&level), count.clone()));
                }
                (level, count) = (&level + &piece_weight, count * (free_count - added_count) / (added_count + 1));
            }
        }
        Histogram::new(entries, &self.task)
    }
}
