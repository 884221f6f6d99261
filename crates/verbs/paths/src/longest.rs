//! Finds the length of the longest path without counting: a path that attains an upper bound is a longest path.
//!
//! The bound is the number of squares or, in a bipartite graph, the number that the smaller colour class allows. On
//! boards without walls a path usually attains it, and Warnsdorff's rule finds one. The search takes linear time, and
//! may fail.

use std::sync::Arc;

use boardcount_runtime::{Result, Run};

use super::path_problem::PathProblem;
use super::search::{PathEnumerator, SearchOutcome, SearchSpace};

/// The time limit of the search. Time is estimated from the moves tried, so the result is machine-independent.
const BASE_TIMEOUT_SECONDS: f64 = 0.01;
const TIMEOUT_SECONDS_PER_VERTEX: f64 = 2e-6;

/// Returns the move count of the longest path, if a short search finds a path that attains the upper bound.
pub(super) fn probe_longest_length(problem: &Arc<PathProblem>, run: &Run) -> Result<Option<u64>> {
    let max_squares = compute_max_square_count(problem);
    if max_squares == 0 {
        return Ok(None);
    }
    let mut enumerator =
        PathEnumerator::new(SearchSpace::new(problem.clone(), Some(problem.squares_to_moves(max_squares))));
    Ok(
        match enumerator
            .find_next_path(BASE_TIMEOUT_SECONDS + TIMEOUT_SECONDS_PER_VERTEX * problem.len() as f64, run)?
        {
            SearchOutcome::Path(path) => Some(problem.squares_to_moves(path.len() as u64)),
            SearchOutcome::Exhausted | SearchOutcome::TimedOut => None,
        },
    )
}

/// The squares of one colour in one connected component.
#[derive(Clone, Copy, Default)]
struct ColourClass {
    square_count: u64,
    has_start: bool,
    has_goal: bool,
}

/// Returns an upper bound on the number of squares of a path.
fn compute_max_square_count(problem: &PathProblem) -> u64 {
    let Some(class_indices) = problem.find_two_colouring() else { return problem.len() as u64 };
    let mut classes = vec![ColourClass::default(); 2 * problem.len()];
    for (vertex, &class_index) in class_indices.iter().enumerate() {
        let class = &mut classes[class_index as usize];
        class.square_count += 1;
        class.has_start |= problem.is_start[vertex];
        class.has_goal |= problem.is_goal[vertex];
    }
    let mut max_squares = 0;
    for (class_index, start_class) in classes.iter().enumerate().filter(|(_, class)| class.has_start) {
        let opposite_class = classes[class_index ^ 1];
        // A cycle, or a path that ends on the opposite colour, has equally many squares of each colour.
        if opposite_class.has_goal {
            max_squares = max_squares.max(2 * start_class.square_count.min(opposite_class.square_count));
        }
        // A path that ends on its starting colour has one more square of that colour.
        if start_class.has_goal && !problem.kind.is_closed {
            max_squares = max_squares.max(2 * (start_class.square_count - 1).min(opposite_class.square_count) + 1);
        }
    }
    max_squares
}
