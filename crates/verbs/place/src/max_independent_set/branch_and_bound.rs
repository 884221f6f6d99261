//! Generic parallel branch and bound, with an estimator for the cost of the search tree.
//!
//! The estimator traverses the tree breadth first, keeping a random sample of the nodes at each depth (stochastic
//! enumeration: Rubinstein, 2013). If no depth has more nodes than the sample size, it has completed the entire search.

use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_math::Random;
use boardcount_runtime::Result;
use boardcount_runtime::units::SECONDS_PER_YEAR;

use super::search::{MaxSizeSearch, SearchEstimate, WorkBudget, catch_too_large};

/// The number of nodes sampled per depth in each successive estimate.
const SAMPLE_SIZES: [usize; 5] = if cfg!(test) { [1, 1, 1, 2, 2] } else { [4, 16, 64, 256, 1024] };

/// A more accurate estimate is not worth more than this fraction of the search time.
const MAX_ESTIMATION_FRACTION: f64 = 0.01;

/// The tree is split into this many subtrees per thread.
const SUBTREES_PER_THREAD: usize = if cfg!(test) { 2 } else { 128 };

pub(super) trait SearchTree: Send + Sync {
    type Node: Send;

    fn create_root(&self) -> Self::Node;

    /// The maximum memory of a node.
    fn max_node_bytes(&self) -> f64;

    /// The maximum number of nodes on the stack of a depth-first search.
    fn max_pending_nodes(&self) -> usize;

    /// Appends the children that may contain a placement of more than `best_size` pieces, the most promising last.
    /// Returns the size of a placement found at `node`, or 0 if there is none.
    fn expand_node(
        &self,
        node: Self::Node,
        best_size: usize,
        children: &mut Vec<Self::Node>,
        budget: &mut WorkBudget,
    ) -> Result<usize>;
}

impl<T: SearchTree> MaxSizeSearch for T {
    fn name(&self) -> &'static str {
        "branch and bound"
    }

    fn estimate_search(&mut self, best_size: &AtomicUsize, budget: &mut WorkBudget) -> Result<SearchEstimate> {
        let (run, mut estimate) = (budget.run(), SearchEstimate::Unknown);
        let bytes = self.max_node_bytes() * (run.threads() * (self.max_pending_nodes() + SUBTREES_PER_THREAD)) as f64;
        for sample_size in SAMPLE_SIZES
            .into_iter()
            .filter(|&sample_size| run.fits_in_memory(3.0 * sample_size as f64 * self.max_node_bytes()))
        {
            let Some(TreeSample { seconds, is_exhaustive }) =
                catch_too_large(sample_tree(self, sample_size, best_size, budget))?
            else {
                break;
            };
            if is_exhaustive {
                return Ok(SearchEstimate::Finished);
            }
            estimate = SearchEstimate::Cost { seconds, bytes };
            // An estimate from a small sample tends to be too low.
            if seconds > SECONDS_PER_YEAR
                || (sample_size >= SAMPLE_SIZES[2] && budget.thread_seconds() > MAX_ESTIMATION_FRACTION * seconds)
            {
                break;
            }
        }
        Ok(estimate)
    }

    fn find_max_size(&self, best_size: &AtomicUsize, budget: &mut WorkBudget) -> Result<()> {
        let mut nodes = vec![self.create_root()];
        while (1..SUBTREES_PER_THREAD * budget.run().threads()).contains(&nodes.len()) {
            let node = nodes.remove(0);
            visit_node(self, node, best_size, &mut nodes, budget)?;
        }
        budget.report_progress()?;
        nodes.reverse();
        let solve_subtree = |node| {
            let mut budget = budget.clone();
            search_subtree(self, node, best_size, &mut budget).and_then(|()| budget.report_progress())
        };
        budget.run().map(nodes, solve_subtree).map(drop)
    }
}

#[inline]
fn visit_node<T: SearchTree>(
    tree: &T,
    node: T::Node,
    best_size: &AtomicUsize,
    children: &mut Vec<T::Node>,
    budget: &mut WorkBudget,
) -> Result<()> {
    let known_size = best_size.load(Ordering::Relaxed);
    let found_size = tree.expand_node(node, known_size, children, budget)?;
    if found_size > known_size {
        best_size.fetch_max(found_size, Ordering::Relaxed);
    }
    Ok(())
}

/// Searches the subtree of `node` depth first, on the current thread.
pub(super) fn search_subtree<T: SearchTree>(
    tree: &T,
    node: T::Node,
    best_size: &AtomicUsize,
    budget: &mut WorkBudget,
) -> Result<()> {
    let mut stack = vec![node];
    while let Some(node) = stack.pop() {
        visit_node(tree, node, best_size, &mut stack, budget)?;
    }
    Ok(())
}

struct TreeSample {
    /// The estimated single-core time of the entire search.
    seconds: f64,
    /// Whether the sample included every node.
    is_exhaustive: bool,
}

fn sample_tree<T: SearchTree>(
    tree: &T,
    sample_size: usize,
    best_size: &AtomicUsize,
    budget: &mut WorkBudget,
) -> Result<TreeSample> {
    let (mut sampled_nodes, mut node_weight, mut seconds, mut random) =
        (vec![tree.create_root()], 1.0, 0.0, Random::new(sample_size as u64));
    while !sampled_nodes.is_empty() && seconds <= 1e3 * SECONDS_PER_YEAR {
        let (start_seconds, mut children) = (budget.thread_seconds(), Vec::new());
        for node in sampled_nodes.drain(..) {
            visit_node(tree, node, best_size, &mut children, budget)?;
        }
        seconds += node_weight * (budget.thread_seconds() - start_seconds);
        node_weight *= (children.len() as f64 / sample_size as f64).max(1.0);
        while sampled_nodes.len() < sample_size && !children.is_empty() {
            sampled_nodes.push(children.swap_remove(random.sample_below(children.len() as u64) as usize));
        }
    }
    Ok(TreeSample { seconds, is_exhaustive: node_weight == 1.0 && sampled_nodes.is_empty() })
}
