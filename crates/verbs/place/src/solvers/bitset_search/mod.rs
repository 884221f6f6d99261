//! Backtracking over bit sets, for pieces whose frontier is the entire board, and for few pieces.
//!
//! The vertices are grouped into cliques, such as a queen's rows. A branch is pruned once too few cliques have a free
//! vertex, which takes one addition per word to detect. The last piece is counted by popcount, and a mirror symmetry
//! halves the work. The cost is the number of branches, which Knuth's estimator (1975) predicts from random descents.

mod shard;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_graph::Graph;
use boardcount_math::Random;
use boardcount_runtime::machine::costs::bitset_search::{SECONDS_PER_BITSET_WORD, SECONDS_PER_BRANCH};
use boardcount_runtime::machine::costs::planning::SECONDS_PER_GRAPH_ITEM;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use fearless_simd::{Simd, dispatch};
use num_bigint::BigUint;

use super::clique_cover::CliqueCover;
use super::meet_in_the_middle;
use crate::count_request::{CountRequest, SizeRequest};
use crate::size_counts::{CountComputation, SizeCounts};
pub(crate) use shard::plan_shard;

pub(crate) const MAX_VERTICES: usize = 1 << 16;

/// Bounds the depth of the recursion.
const MAX_PIECES: usize = 1000;

/// If the search is estimated to take this long even for only the placements with a piece in every clique, no solver
/// can count them.
const INFEASIBLE_SECONDS: f64 = 1e12;

const BRANCHES_PER_REPORT: u64 = if cfg!(test) { 64 } else { 1 << 16 };

struct BitSetSearch {
    cover: CliqueCover,
    /// No size above this is counted.
    max_size: usize,
    /// Sizes below this may be undercounted. In a search for the largest sizes, it rises as larger placements are
    /// found.
    min_size: AtomicUsize,
    /// How many of the largest sizes are requested, if that is the request.
    top_size_count: Option<usize>,
}

/// A partial placement.
struct Branch {
    piece_count: usize,
    /// The vertices after its last piece that none of its pieces attacks.
    free_vertices: Vec<u64>,
    /// How many placements it represents under the mirror symmetry.
    multiplicity: u128,
}

/// One thread's depth-first traversal below a branch. `WORDS` is the length of a bit set, or 0 if it is known only at
/// run time.
struct Traversal<'a, const WORDS: usize> {
    search: &'a BitSetSearch,
    min_size: usize,
    counts_by_size: Vec<u128>,
    branch_count: u64,
    /// Called periodically; the traversal stops once it returns false.
    report_progress: &'a dyn Fn() -> bool,
    is_stopped: bool,
}

pub(crate) fn estimate_bytes(graph: &Graph) -> f64 {
    (graph.len() as f64).powi(2) / 2.0
}

/// Plans the search alone, without meet in the middle. Samples and shards depend on its cost.
pub(crate) fn plan_count(graph: &Graph, request: CountRequest, run: &Run) -> Option<CountComputation> {
    Some(BitSetSearch::for_entire_graph(graph, request, run)?.into_computation(graph, request, run))
}

/// Plans the search, or meet in the middle if that is applicable and faster.
pub(crate) fn plan_fastest_count(graph: &Graph, request: CountRequest, run: &Run) -> Option<CountComputation> {
    let search = BitSetSearch::for_entire_graph(graph, request, run)?;
    let meet_in_the_middle = search.get_single_size().and_then(|size| {
        let computation = meet_in_the_middle::plan_count(graph, size, request.is_verification, run)?;
        Some(computation.map(move |count| Ok(SizeCounts::new(size, vec![count.into()], request))))
    });
    Some(select_faster(meet_in_the_middle, search.into_computation(graph, request, run), run))
}

/// Selects the faster of meet in the middle and `search`. The search needs almost no memory, so it is also the fallback
/// if meet in the middle exceeds its memory estimate.
fn select_faster(
    meet_in_the_middle: Option<CountComputation>,
    search: CountComputation,
    run: &Run,
) -> CountComputation {
    match meet_in_the_middle.filter(|computation| {
        run.fits_in_memory(computation.cost().bytes) && computation.cost().seconds < search.cost().seconds
    }) {
        Some(computation) => computation.or_else(|_| Ok(search)),
        None => search,
    }
}

impl BitSetSearch {
    fn for_entire_graph(graph: &Graph, request: CountRequest, run: &Run) -> Option<Self> {
        Self::new(
            graph,
            || CliqueCover::find_cover(graph, request.is_verification),
            !request.is_verification,
            request,
            run,
        )
    }

    fn new(
        graph: &Graph,
        build_cliques: impl FnOnce() -> Vec<Vec<u32>>,
        uses_symmetry: bool,
        request: CountRequest,
        run: &Run,
    ) -> Option<Self> {
        let cliques = (graph.len() <= MAX_VERTICES && run.fits_in_memory(estimate_bytes(graph))).then(build_cliques)?;
        run.charge_planning_time(SECONDS_PER_GRAPH_ITEM * graph.edge_count() as f64);
        let (min_size, max_size, top_size_count) = match request.sizes {
            SizeRequest::Total => (0, usize::MAX, None),
            SizeRequest::UpTo(max_size) => (0, max_size, None),
            SizeRequest::Exactly(size) => (size, size, None),
            SizeRequest::Largest(size_count) => (0, usize::MAX, Some(size_count)),
        };
        let max_size = Some(max_size.min(cliques.len())).filter(|&max_size| max_size <= MAX_PIECES)?;
        let search = Self {
            max_size,
            cover: CliqueCover::new(graph, &cliques, uses_symmetry),
            min_size: min_size.into(),
            top_size_count,
        };
        if top_size_count.is_some() {
            // A short initial search finds a large placement, without which the estimate would be far too high.
            search.count_subtree(&search.create_root(), run, &|| false);
            search.probe_for_full_placement(run);
        }
        Some(search)
    }

    /// Before a long search, looks for a *full* placement: one with a piece in every clique. If one exists, its size is
    /// the maximum.
    fn probe_for_full_placement(&self, run: &Run) {
        const MAX_REPORTS: u64 = 200;
        let Some(size_count) = self
            .top_size_count
            .filter(|_| self.estimate_branch_count() > (5 * MAX_REPORTS * BRANCHES_PER_REPORT) as f64)
        else {
            return;
        };
        let previous_min_size = self.min_size.swap(self.max_size, Ordering::Relaxed);
        let finds_full_placement = |max_reports: u64| {
            let report_count = Cell::new(0);
            let should_continue = || {
                run.charge_planning_time(self.estimate_seconds(BRANCHES_PER_REPORT as f64));
                report_count.replace(report_count.get() + 1) < max_reports && run.check_cancelled().is_ok()
            };
            self.count_subtree(&self.create_root(), run, &should_continue)[self.max_size] > 0
        };
        let is_feasible = self.estimate_seconds(self.estimate_branch_count()) < INFEASIBLE_SECONDS;
        let has_full_placement =
            is_feasible && [0, MAX_REPORTS / 10, MAX_REPORTS].into_iter().any(finds_full_placement);
        self.min_size.store(
            if has_full_placement { (self.max_size + 1).saturating_sub(size_count) } else { previous_min_size },
            Ordering::Relaxed,
        );
    }

    /// Returns the number of pieces if only one size remains to be counted.
    fn get_single_size(&self) -> Option<usize> {
        Some(self.max_size).filter(|&max_size| max_size == self.min_size.load(Ordering::Relaxed))
    }

    fn into_computation(self, graph: &Graph, request: CountRequest, run: &Run) -> CountComputation {
        let branch_count = self.estimate_branch_count();
        Computation::new("search over bit sets", self.estimate_cost(branch_count, graph, run), move |progress| {
            let mut counts = vec![0; self.max_size + 2];
            counts[0] = 1;
            self.count_extensions(vec![self.create_root()], &mut counts, branch_count, progress)?;
            Ok(self.build_size_counts(counts, request))
        })
    }

    fn estimate_cost(&self, branch_count: f64, graph: &Graph, run: &Run) -> Cost {
        Cost {
            seconds: run.estimate_parallel_seconds(self.estimate_seconds(branch_count), f64::MAX),
            bytes: estimate_bytes(graph),
        }
    }

    /// Estimates the single-core time of `branch_count` branches.
    fn estimate_seconds(&self, branch_count: f64) -> f64 {
        branch_count * (SECONDS_PER_BRANCH + SECONDS_PER_BITSET_WORD * self.cover.word_count as f64)
    }

    fn build_size_counts(&self, counts: Vec<u128>, request: CountRequest) -> SizeCounts {
        SizeCounts::new(0, counts.into_iter().take(self.max_size + 1).map(BigUint::from).collect(), request)
    }

    fn create_root(&self) -> Branch {
        Branch { piece_count: 0, free_vertices: self.cover.all_bits.clone(), multiplicity: 1 }
    }

    /// Lists the bits on which the next piece of `branch` can be placed and still lead to a requested size.
    fn list_choices(&self, branch: &Branch) -> Vec<usize> {
        let required_count = self.min_size.load(Ordering::Relaxed).saturating_sub(branch.piece_count).max(1);
        let usable_clique_count =
            (self.cover.count_intersecting_cliques(&branch.free_vertices) + 1).saturating_sub(required_count);
        let mut choices = self.cover.list_members_of_first_cliques(&branch.free_vertices, usable_clique_count);
        choices.retain(|&bit| {
            branch.piece_count + 1 < self.max_size && (branch.piece_count > 0 || self.cover.get_multiplicity(bit) > 0)
        });
        choices
    }

    fn create_child(&self, branch: &Branch, bit: usize) -> Branch {
        let free_vertices =
            branch.free_vertices.iter().zip(self.cover.get_compatible_set(bit)).map(|(a, b)| a & b).collect();
        let multiplicity =
            if branch.piece_count == 0 { self.cover.get_multiplicity(bit).into() } else { branch.multiplicity };
        Branch { piece_count: branch.piece_count + 1, free_vertices, multiplicity }
    }

    /// Estimates the number of branches by Knuth's estimator.
    fn estimate_branch_count(&self) -> f64 {
        let (mut random, mut branch_count_sum, mut descent_count, mut step_count) = (Random::new(1), 0.0, 0.0, 0);
        while descent_count < 8.0
            || step_count < 300_000 && f64::from(step_count) < branch_count_sum / descent_count / 20.0
        {
            let (mut branch, mut node_weight) = (self.create_root(), 1.0);
            while let choices @ [_, ..] = &self.list_choices(&branch)[..] {
                (branch_count_sum, step_count) = (
                    branch_count_sum + node_weight * choices.len() as f64,
                    step_count + 10 + (choices.len() + self.cover.word_count) as u32,
                );
                // Importance sampling: early choices have the largest subtrees, so they are sampled most often and
                // weighted least.
                let bias_exponent = (self.max_size - branch.piece_count - 1).min(6) as i32;
                let weights: Vec<f64> =
                    choices.iter().map(|&bit| self.cover.compute_suffix_fraction(bit).powi(bias_exponent)).collect();
                let total_weight: f64 = weights.iter().sum();
                let mut remaining_weight = total_weight * random.sample_below(1 << 52) as f64 / (1u64 << 52) as f64;
                let chosen_index = weights
                    .iter()
                    .position(|weight| {
                        remaining_weight -= weight;
                        remaining_weight < 0.0
                    })
                    .unwrap_or(0);
                node_weight = (node_weight * total_weight / weights[chosen_index]).min(1e280);
                branch = self.create_child(&branch, choices[chosen_index]);
            }
            (descent_count, step_count) = (descent_count + 1.0, step_count + 1);
        }
        branch_count_sum / descent_count
    }

    /// Adds to `counts` the placements that extend `branches`, which all have the same number of pieces.
    fn count_extensions(
        &self,
        mut branches: Vec<Branch>,
        counts: &mut [u128],
        estimated_branch_count: f64,
        progress: ProgressTracker,
    ) -> Result<()> {
        while branches
            .first()
            .is_some_and(|first_branch| first_branch.piece_count == 0 || branches.len() < 64 * progress.run.threads())
            && (branches.len() == 1 || branches.len() * self.cover.word_count < 1 << 10)
        {
            for branch in std::mem::take(&mut branches) {
                counts[branch.piece_count + 1] += branch.multiplicity * u128::from(popcount(&branch.free_vertices));
                branches.extend(self.list_choices(&branch).into_iter().map(|bit| self.create_child(&branch, bit)));
            }
        }
        let report_progress = || progress.advance_by(BRANCHES_PER_REPORT as f64, estimated_branch_count).is_ok();
        let subtree_counts =
            progress.run.map_parallel_if(estimated_branch_count > BRANCHES_PER_REPORT as f64, branches, |branch| {
                let counts = self.count_subtree(&branch, progress.run, &report_progress);
                progress.run.check_cancelled().map(|()| (counts, branch.multiplicity))
            })?;
        for (subtree_counts, multiplicity) in subtree_counts {
            counts
                .iter_mut()
                .zip(subtree_counts)
                .for_each(|(count, subtree_count)| *count += multiplicity * subtree_count);
        }
        Ok(())
    }

    /// Counts the placements that extend `branch`, by size.
    fn count_subtree(&self, branch: &Branch, run: &Run, report_progress: &dyn Fn() -> bool) -> Vec<u128> {
        match self.cover.word_count {
            1 => self.count_subtree_with_words::<1>(branch, run, report_progress),
            2 => self.count_subtree_with_words::<2>(branch, run, report_progress),
            3 => self.count_subtree_with_words::<3>(branch, run, report_progress),
            4 => self.count_subtree_with_words::<4>(branch, run, report_progress),
            _ => self.count_subtree_with_words::<0>(branch, run, report_progress),
        }
    }

    fn count_subtree_with_words<const WORDS: usize>(
        &self,
        branch: &Branch,
        run: &Run,
        report_progress: &dyn Fn() -> bool,
    ) -> Vec<u128> {
        let (min_size, counts_by_size) = (self.min_size.load(Ordering::Relaxed), vec![0; self.max_size + 2]);
        let mut traversal = Traversal::<WORDS> {
            search: self,
            min_size,
            counts_by_size,
            branch_count: 0,
            report_progress,
            is_stopped: false,
        };
        let mut stack = branch.free_vertices.clone();
        stack.resize(self.cover.word_count * (self.max_size + 2), 0);
        let live_clique_count = self.cover.count_intersecting_cliques(&branch.free_vertices);
        if live_clique_count > 0 {
            dispatch!(run.simd_level, simd => traversal.visit_node(
                simd,
                &mut stack,
                branch.piece_count,
                live_clique_count
            ));
        }
        traversal.counts_by_size
    }
}

impl<const WORDS: usize> Traversal<'_, WORDS> {
    /// `stack` starts with the free vertices, which intersect `live_clique_count` cliques. The remainder is scratch
    /// space for the recursive calls.
    fn visit_node<S: Simd>(&mut self, simd: S, stack: &mut [u64], piece_count: usize, mut live_clique_count: usize) {
        // Re-entering the SIMD context keeps the popcount instructions enabled through the recursion.
        simd.vectorize(
            #[inline(always)]
            || {
                let BitSetSearch { cover, max_size, .. } = self.search;
                let word_count = if WORDS == 0 { cover.word_count } else { WORDS };
                let (free_vertices, child_stack) = stack.split_at_mut(word_count);
                self.record_placements(piece_count + 1, popcount(free_vertices));
                if piece_count + 1 >= *max_size {
                    return;
                }
                for word_index in 0..word_count {
                    while free_vertices[word_index] != 0 {
                        if piece_count + live_clique_count < self.min_size || self.is_stopped {
                            return;
                        }
                        let mut members = free_vertices[word_index]
                            & cover
                                .get_clique_mask(64 * word_index + free_vertices[word_index].trailing_zeros() as usize);
                        free_vertices[word_index] ^= members;
                        live_clique_count -= 1;
                        while members != 0 {
                            let compatible_set = &cover
                                .get_compatible_set(64 * word_index + members.trailing_zeros() as usize)[..word_count];
                            members &= members - 1;
                            self.record_branch();
                            let child = &mut child_stack[..word_count];
                            (0..word_count).for_each(|word_index| {
                                child[word_index] = free_vertices[word_index] & compatible_set[word_index]
                            });
                            let child_clique_count = cover.count_intersecting_cliques(child);
                            if child_clique_count > 0 && piece_count + 1 + child_clique_count >= self.min_size {
                                self.visit_node(simd, child_stack, piece_count + 1, child_clique_count);
                            }
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn record_placements(&mut self, size: usize, count: u32) {
        self.counts_by_size[size] += u128::from(count);
        if let Some(size_count) =
            self.search.top_size_count.filter(|&size_count| size >= self.min_size.saturating_add(size_count))
        {
            self.min_size = size + 1 - size_count;
            self.search.min_size.fetch_max(self.min_size, Ordering::Relaxed);
        }
    }

    #[inline(always)]
    fn record_branch(&mut self) {
        self.branch_count += 1;
        if self.branch_count.is_multiple_of(BRANCHES_PER_REPORT) {
            self.is_stopped |= !(self.report_progress)();
        }
    }
}

#[inline(always)]
fn popcount(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}
