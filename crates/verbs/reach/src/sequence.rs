//! Counts the squares reached for a sequence of move counts, from one search that reports each term at its depth.

use std::ops::ControlFlow;

use boardcount_math::progression::Progression;
use boardcount_runtime::{ProgressTracker, Result};

use super::bfs::{BreadthFirstSearch, VisitedPolicy};
use super::problem::ReachProblem;
use super::visited::SearchBounds;

/// Receives each number of moves with its count, and returns whether to continue.
pub(super) type TermVisitor<'a> = &'a mut (dyn FnMut(u64, u64) -> ControlFlow<()> + Send);

/// With more moves per term than this, irreversible moves are faster by cycle detection, one term at a time.
pub(super) const MAX_MOVES_PER_TERM: u64 = 10_000;

pub(super) fn visit_terms(
    problem: &ReachProblem,
    lengths: Progression,
    bounds: SearchBounds,
    progress: ProgressTracker,
    visit: TermVisitor,
) -> Result<ControlFlow<()>> {
    let policy = match (problem.is_exact_length, problem.moves.is_reversible()) {
        (false, _) => VisitedPolicy::All,
        (true, true) => VisitedPolicy::SameParity,
        (true, false) => VisitedPolicy::Disabled,
    };
    let mut search = BreadthFirstSearch::new(&problem.moves, &problem.starts, bounds, policy);
    // The number of squares found at even and at odd depths, excluding depth 0.
    let (mut counts_by_parity, estimated_square_count) = ([0, 0], problem.estimate_square_count(bounds));
    let start_count = problem.starts.len() as u64;
    for move_count in lengths.iter() {
        while search.depth < move_count && !search.frontier.is_empty() {
            search.expand_frontier(0.0, progress.run)?;
            counts_by_parity[search.depth as usize % 2] += search.frontier_size();
            progress.advance_by(search.frontier_size() as f64, estimated_square_count)?;
        }
        let count = match policy {
            VisitedPolicy::All => start_count + counts_by_parity[0] + counts_by_parity[1],
            VisitedPolicy::SameParity if move_count == 0 => start_count,
            VisitedPolicy::SameParity => counts_by_parity[move_count as usize % 2],
            VisitedPolicy::Disabled => search.frontier_size(),
        };
        progress.run.check_cancelled()?;
        if visit(move_count, count).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
