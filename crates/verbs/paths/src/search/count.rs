//! Counts the extensions of each prefix in parallel, and finds a path by its rank.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use boardcount_checkpoint::Shard;
use boardcount_runtime::machine::Pool;
use boardcount_runtime::machine::costs::path_backtracking as costs;
use boardcount_runtime::{Computation, Cost, Error, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::dfs::DfsCursor;
use super::estimate::estimate_examined_moves;
use super::partial_path::SearchSpace;
use super::prefixes::{Prefixes, is_in_shard};
use super::symmetry::Symmetries;
use crate::path_problem::PathProblem;
use crate::ranking::RankedPaths;
use crate::request::{LengthCounts, add_count};

const MAX_TASKS: usize = 1024;
/// The factor by which a verification search is slower than a normal one.
const VERIFICATION_SLOWDOWN: f64 = 5.0;
/// A search that is estimated to take longer is infeasible even with symmetry reduction.
const INFEASIBLE_SECONDS: f64 = 1e12;

/// A thread polls for cancellation and timeout after this many paths.
const PATHS_PER_POLL: u64 = 1 << 16;

/// Bytes per vertex: for each thread's own data, and for the data that all threads share.
const THREAD_BYTES_PER_VERTEX: f64 = 40.0;
const SHARED_BYTES_PER_VERTEX: f64 = 80.0;
/// The memory of the list of prefixes.
const PREFIX_LIST_BYTES: f64 = 2e6;

/// Receives a prefix, its counts by number of squares, and the task's accumulator.
type AccumulateFn<'a, T> = dyn Fn(&[u32], &[u64], &mut T) + Sync + 'a;

/// The backtracking solver for one problem.
pub(crate) struct BacktrackingSearch {
    space: SearchSpace,
    /// The estimated time on one core, without symmetry reduction.
    estimated_seconds: f64,
    symmetries: OnceLock<Arc<Symmetries>>,
}

#[derive(Clone, Copy)]
pub(crate) struct SearchOptions {
    pub(crate) shard: Option<Shard>,
    /// Verification uses no symmetry, and makes the last two moves of each path instead of only counting them.
    pub(crate) is_verification: bool,
    /// The timeout, in estimated seconds on one core. After it, the search fails as too large.
    pub(crate) max_seconds: f64,
}

/// The number of paths that extend each prefix, for unranking.
struct PrefixRanking {
    search: Arc<BacktrackingSearch>,
    prefixes: Prefixes,
    /// The cumulative path count up to and including each prefix. The short paths are ranked first.
    cumulative_counts: Vec<u64>,
}

/// Limits the work of a search, so that the planner can fall back to another solver.
struct WorkBudget<'a> {
    progress: ProgressTracker<'a>,
    poll_count: AtomicU64,
    max_polls: f64,
}

impl WorkBudget<'_> {
    fn check_limits(&self) -> Result<()> {
        if self.poll_count.fetch_add(1, Ordering::Relaxed) as f64 > self.max_polls {
            return Err(Error::too_large(
                "the search far exceeded its estimated time; ask for fewer moves or use a smaller board",
            ));
        }
        self.progress.run.check_cancelled()
    }
}

impl BacktrackingSearch {
    /// `move_count` is the path length, if only one length counts.
    pub(crate) fn new(problem: &Arc<PathProblem>, move_count: Option<u64>) -> Arc<Self> {
        let space = SearchSpace::new(problem.clone(), move_count);
        let seconds_per_move =
            if problem.kind.is_tour { costs::SECONDS_PER_TOUR_MOVE } else { costs::SECONDS_PER_MOVE };
        let estimated_seconds =
            costs::SETUP_SECONDS_PER_VERTEX * problem.len() as f64 + seconds_per_move * estimate_examined_moves(&space);
        Arc::new(Self { space, estimated_seconds, symmetries: OnceLock::new() })
    }

    /// Returns the problem's symmetries, detected on first use. Detection is skipped if it would take longer than the
    /// search, or if the search is infeasible even with symmetry.
    fn get_symmetries(&self) -> Arc<Symmetries> {
        let detection_seconds =
            costs::MIN_TASK_SECONDS + 10.0 * costs::SETUP_SECONDS_PER_VERTEX * self.space.problem.len() as f64;
        let is_worthwhile = cfg!(test) || (detection_seconds..INFEASIBLE_SECONDS).contains(&self.estimated_seconds);
        let find_symmetries =
            || if is_worthwhile { Symmetries::from_problem(&self.space.problem) } else { Symmetries::identity_only() };
        self.symmetries.get_or_init(|| Arc::new(find_symmetries())).clone()
    }

    pub(crate) fn estimated_seconds(&self) -> f64 {
        self.estimated_seconds
    }

    /// Estimates the cost of doing `work_fraction` times the work of the whole search without symmetry reduction.
    pub(crate) fn estimate_cost(&self, work_fraction: f64, run: &Run) -> Cost {
        let (vertex_count, arc_count) =
            (self.space.problem.len() as f64, self.space.problem.successors.items().len() as f64);
        let bytes = PREFIX_LIST_BYTES
            + vertex_count * (SHARED_BYTES_PER_VERTEX + THREAD_BYTES_PER_VERTEX * run.threads() as f64)
            + 4.0 * arc_count;
        Cost {
            seconds: run.estimate_parallel_seconds(
                self.estimated_seconds * work_fraction,
                self.estimated_seconds / costs::MIN_TASK_SECONDS,
            ),
            bytes,
        }
    }

    pub(crate) fn plan_count(
        self: &Arc<Self>,
        options: SearchOptions,
        run: &Run,
    ) -> Computation<'static, LengthCounts> {
        let SearchOptions { shard, is_verification, .. } = options;
        let (search, problem) = (self.clone(), self.space.problem.clone());
        let symmetries = if shard.is_none() && !is_verification {
            self.get_symmetries()
        } else {
            Arc::new(Symmetries::identity_only())
        };
        let cost_divisor = shard.map_or(symmetries.len() as u64, |shard| shard.count);
        Computation::new(
            "a search",
            self.estimate_cost(if is_verification { VERIFICATION_SLOWDOWN } else { 1.0 } / cost_divisor as f64, run),
            move |progress| {
                let is_selected = |prefix: &[u32]| shard.is_none_or(|shard| is_in_shard(prefix, shard, &problem));
                let (Prefixes { short_paths, full_prefixes }, mut length_counts) =
                    (Prefixes::new(&search.space, progress.run)?, LengthCounts::new());
                for path in short_paths.iter().filter(|path| is_selected(path)) {
                    add_count(&mut length_counts, problem.squares_to_moves(path.len() as u64), 1u8);
                }
                let selected_prefixes: Vec<&[u32]> = full_prefixes
                    .iter()
                    .filter(|prefix| is_selected(prefix) && symmetries.compute_orbit_weight(prefix) > 0)
                    .collect();
                let task_counts = search.count_in_parallel(
                    &selected_prefixes,
                    options,
                    progress,
                    &|prefix, counts, length_counts: &mut LengthCounts| {
                        for (square_count, &count) in (0..).zip(counts).filter(|(_, count)| **count > 0) {
                            add_count(
                                length_counts,
                                problem.squares_to_moves(square_count),
                                u128::from(count) * u128::from(symmetries.compute_orbit_weight(prefix)),
                            );
                        }
                    },
                )?;
                task_counts
                    .into_iter()
                    .flatten()
                    .for_each(|(move_count, count)| add_count(&mut length_counts, move_count, count));
                Ok(length_counts)
            },
        )
    }

    pub(crate) fn plan_ranking(self: &Arc<Self>, run: &Run) -> Computation<'static, Box<dyn RankedPaths>> {
        let search = self.clone();
        Computation::new("a search", self.estimate_cost(1.0, run), move |progress| {
            let prefixes = Prefixes::new(&search.space, progress.run)?;
            let full_prefixes: Vec<&[u32]> = prefixes.full_prefixes.iter().collect();
            let push_total = |_: &[u32], counts: &[u64], totals: &mut Vec<u64>| totals.push(counts.iter().sum());
            let mut cumulative_counts = search
                .count_in_parallel(
                    &full_prefixes,
                    SearchOptions { shard: None, is_verification: false, max_seconds: f64::INFINITY },
                    progress,
                    &push_total,
                )?
                .concat();
            let mut running_total = prefixes.short_paths.len() as u64;
            for count in &mut cumulative_counts {
                running_total += std::mem::replace(count, running_total + *count);
            }
            Ok(Box::new(PrefixRanking { search, prefixes, cumulative_counts }) as _)
        })
    }

    fn count_in_parallel<T: Default + Send>(
        &self,
        prefixes: &[&[u32]],
        options: SearchOptions,
        progress: ProgressTracker,
        accumulate: &AccumulateFn<T>,
    ) -> Result<Vec<T>> {
        let max_polls = options.max_seconds / (PATHS_PER_POLL as f64 * 6.0 * costs::SECONDS_PER_MOVE);
        let (budget, cursor_pool) =
            (WorkBudget { progress, poll_count: AtomicU64::new(0), max_polls }, Pool::<DfsCursor>::default());
        let tasks = prefixes.chunks(prefixes.len().div_ceil(MAX_TASKS).max(1)).collect();
        progress.run.map_parallel_if(
            cfg!(test) || self.estimated_seconds > costs::MIN_TASK_SECONDS,
            tasks,
            |task: &[&[u32]]| {
                let (mut accumulator, mut counts) = (T::default(), Vec::new());
                for prefix in task {
                    counts.clear();
                    cursor_pool.with_scratch(|cursor| {
                        self.count_extensions(prefix, options.is_verification, cursor, &mut counts, &budget)
                    })?;
                    accumulate(prefix, &counts, &mut accumulator);
                }
                progress.advance_by(task.len() as f64, prefixes.len() as f64).map(|()| accumulator)
            },
        )
    }

    /// Adds the paths that extend `prefix` to `counts`, which is indexed by their number of squares.
    fn count_extensions(
        &self,
        prefix: &[u32],
        is_verification: bool,
        cursor: &mut DfsCursor,
        counts: &mut Vec<u64>,
        budget: &WorkBudget,
    ) -> Result<()> {
        let space = &self.space;
        cursor.reset_to(space, prefix);
        loop {
            for _ in 0..PATHS_PER_POLL {
                let path_len = cursor.partial_path.path.len();
                if counts.len() < path_len + 3 {
                    counts.resize(path_len + 3, 0);
                }
                counts[path_len] += u64::from(cursor.partial_path.is_complete(space));
                if path_len + 2 == space.max_squares && !is_verification {
                    let [one_move_count, two_move_count] = cursor.partial_path.count_last_two_moves(space);
                    counts[path_len + 1] += one_move_count;
                    counts[path_len + 2] += two_move_count;
                } else {
                    cursor.push_extensions(space);
                }
                if !cursor.advance_to_next_path(space) {
                    return Ok(());
                }
            }
            budget.check_limits()?;
        }
    }
}

impl RankedPaths for PrefixRanking {
    fn path_count(&self) -> BigUint {
        self.cumulative_counts.last().copied().unwrap_or(self.prefixes.short_paths.len() as u64).into()
    }

    /// Repeats the search under the one prefix that contains `rank`.
    fn unrank_path(&self, rank: &BigUint, run: &Run) -> Result<Vec<u32>> {
        let rank = u64::try_from(rank).expect("the rank fits in 64 bits");
        let (space, Prefixes { short_paths, full_prefixes }) = (&self.search.space, &self.prefixes);
        if rank < short_paths.len() as u64 {
            return Ok(short_paths[rank as usize].to_vec());
        }
        let (prefix_index, mut cursor) = (
            self.cumulative_counts.partition_point(|&cumulative_count| cumulative_count <= rank),
            DfsCursor::default(),
        );
        let mut remaining_count = self.cumulative_counts[prefix_index] - rank;
        cursor.reset_to(space, &full_prefixes[prefix_index]);
        loop {
            for _ in 0..PATHS_PER_POLL {
                remaining_count -= u64::from(cursor.partial_path.is_complete(space));
                if remaining_count == 0 {
                    return Ok(cursor.partial_path.path);
                }
                cursor.push_extensions(space);
                assert!(cursor.advance_to_next_path(space), "the prefix has as many extensions as were counted");
            }
            run.check_cancelled()?;
        }
    }
}
