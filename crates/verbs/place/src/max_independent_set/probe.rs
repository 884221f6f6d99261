//! Probes a connected graph: computes lower and upper bounds on its maximum size, and estimates the cost of each
//! search.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_graph::Graph;
use boardcount_runtime::machine::costs::max_independent_set::SECONDS_PER_SEARCH_STEP;
use boardcount_runtime::{Cost, Result, Run};
use rustc_hash::FxHashSet;

use super::dense;
use super::frontier::FrontierSearch;
use super::kernel::Kernel;
use super::local_search::LocalSearch;
use super::search::{MaxSizeSearch, SearchEstimate, WorkBudget};
use super::sparse::SparseSearch;
use crate::rules::estimate;

/// Above this vertex count or mean degree, branch and reduce is infeasible or slower than the search over bit sets.
const MAX_SPARSE_VERTICES: usize = 5000;
const MAX_SPARSE_MEAN_DEGREE: usize = 24;

/// Within this many pieces of the upper bound, the local search is likely to reach it, and gets extra time per edge.
const MAX_GAP_FOR_EXTRA_TIME: usize = 32;
const EXTRA_SECONDS_PER_EDGE: f64 = 3e-7;
const MAX_EXTRA_SECONDS: f64 = 3.0;

pub(super) struct Prober<'a> {
    graph: &'a Graph,
    local_search: LocalSearch<'a>,
    best_size: AtomicUsize,
    upper_bound: usize,
}

/// A search with its estimated cost.
#[derive(Clone)]
pub(super) struct SearchCandidate {
    pub(super) search: Arc<dyn MaxSizeSearch>,
    pub(super) cost: Cost,
}

pub(super) enum ProbeOutcome {
    /// The name of the solver that found the maximum size, and that size.
    Solved(&'static str, usize),
    /// The fastest search that would be admitted.
    Search(SearchCandidate),
    /// No search has an estimate within the time and memory limits.
    NoFeasibleSearch,
}

impl ProbeOutcome {
    pub(super) fn estimated_seconds(&self) -> f64 {
        if let Self::Search(candidate) = self { candidate.cost.seconds } else { f64::INFINITY }
    }
}

/// Creates the searches that are applicable to `graph`.
pub(super) fn create_searches(graph: &Graph) -> impl Iterator<Item = Box<dyn MaxSizeSearch>> {
    let is_sparse =
        graph.len() <= MAX_SPARSE_VERTICES && 2 * graph.edge_count() <= MAX_SPARSE_MEAN_DEGREE * graph.len();
    let sparse_search = is_sparse.then(|| Box::new(SparseSearch(Kernel::new(graph))) as Box<dyn MaxSizeSearch>);
    let frontier_search =
        FrontierSearch::new(graph).map(|frontier_search| Box::new(frontier_search) as Box<dyn MaxSizeSearch>);
    [frontier_search, sparse_search, dense::create_search(graph)].into_iter().flatten()
}

/// Returns the size of the smallest clique cover among a greedy one and each family of lines.
fn compute_upper_bound(graph: &Graph) -> usize {
    let count_lines = |family_index: usize| {
        graph.vertices().map(|vertex| graph.get_lines(vertex)[family_index]).collect::<FxHashSet<_>>().len()
    };
    (0..graph.get_lines(0).len()).map(count_lines).fold(estimate::compute_size_bound(graph), usize::min)
}

impl<'a> Prober<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            local_search: LocalSearch::new(graph),
            best_size: AtomicUsize::new(0),
            upper_bound: compute_upper_bound(graph),
        }
    }

    /// The size of the largest placement found so far.
    pub(super) fn best_size(&self) -> usize {
        self.best_size.load(Ordering::Relaxed)
    }

    /// Runs the local search and estimates each exact search. Each takes at most about `max_seconds`, except that the
    /// local search gets extra time near the upper bound.
    pub(super) fn probe_graph(&mut self, max_seconds: f64, run: &Run) -> Result<ProbeOutcome> {
        self.local_search.run_steps((max_seconds / SECONDS_PER_SEARCH_STEP) as usize, self.upper_bound, run)?;
        if self.upper_bound - self.local_search.best_size <= MAX_GAP_FOR_EXTRA_TIME {
            let extra_seconds = (EXTRA_SECONDS_PER_EDGE * self.graph.edge_count() as f64).min(MAX_EXTRA_SECONDS);
            self.local_search.run_steps((extra_seconds / SECONDS_PER_SEARCH_STEP) as usize, self.upper_bound, run)?;
        }
        self.best_size.fetch_max(self.local_search.best_size, Ordering::Relaxed);
        if self.best_size() == self.upper_bound {
            return Ok(ProbeOutcome::Solved("a piece in each clique of a cover", self.upper_bound));
        }
        let mut outcome = ProbeOutcome::NoFeasibleSearch;
        for mut search in create_searches(self.graph) {
            let probe_search = |budget: &mut WorkBudget| {
                let estimate = search.estimate_search(&self.best_size, budget);
                run.charge_planning_time(budget.total_seconds());
                estimate
            };
            match run.run_untracked(|progress| {
                WorkBudget::run_with_limit(0.0, max_seconds.min(outcome.estimated_seconds()), progress, probe_search)
            })? {
                SearchEstimate::Finished => return Ok(ProbeOutcome::Solved(search.name(), self.best_size())),
                SearchEstimate::Cost { seconds, bytes } => {
                    let cost = Cost { seconds: run.estimate_parallel_seconds(seconds, f64::MAX), bytes };
                    if cost.seconds < outcome.estimated_seconds() && run.admit_cost(cost).is_ok() {
                        outcome = ProbeOutcome::Search(SearchCandidate { search: search.into(), cost });
                    }
                }
                SearchEstimate::Unknown => {}
            }
        }
        Ok(outcome)
    }
}
