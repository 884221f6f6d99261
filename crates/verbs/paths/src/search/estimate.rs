//! Estimates the size of the search tree with Knuth's estimator and the pruned-enriched Rosenbluth method (PERM).
//!
//! Random descents weight each path by the product of its branching factors (Knuth, 1975). Most paths soon reach a dead
//! end, so a descent whose weight exceeds that of earlier ones is split, and one of low weight is pruned at random
//! (Grassberger, 1997).

use boardcount_math::Random;

use super::dfs::DfsCursor;
use super::partial_path::SearchSpace;

/// The work limit of the estimate: the approximate number of search tree nodes that it visits.
const MAX_STEPS: usize = 60_000;

/// Each descent for a cycle first scans the whole board, but a single descent may end too early to be informative.
const MIN_DESCENTS: usize = 8;
const MAX_DESCENTS: usize = 2000;

/// A larger search is infeasible, and its weights would overflow a float.
const INFEASIBLE_MOVE_COUNT: f64 = 1e30;

/// The maximum number of copies into which a descent is split.
const MAX_COPIES: f64 = 2.0;

/// Estimates the number of moves that the search examines.
pub(super) fn estimate_examined_moves(space: &SearchSpace) -> f64 {
    let (problem, starts) = (&space.problem, space.iter_start_vertices().collect::<Vec<_>>());
    let (mut random, mut cursor, mut candidates) = (Random::new(0), DfsCursor::default(), Vec::new());
    // By path length: the weight of each pending path, and the total weight of all visited paths.
    let (mut weights, mut total_weights) = (vec![starts.len() as f64; 2], vec![0.0; 2]);
    let (mut weighted_move_count, mut step_count, mut descent_count) = (0.0, 0, 0);
    while !starts.is_empty() && step_count < MAX_STEPS && descent_count < MAX_DESCENTS {
        descent_count += 1;
        cursor.reset_to(space, &[starts[random.sample_below(starts.len() as u64) as usize]]);
        step_count += if problem.kind.is_closed {
            problem.len().min(space.max_squares.saturating_pow(2)).min(MAX_STEPS / MIN_DESCENTS)
        } else {
            0
        };
        loop {
            let (path_len, last_vertex) =
                (cursor.partial_path.path.len(), cursor.partial_path.path[cursor.partial_path.path.len() - 1]);
            weights.resize(weights.len().max(path_len + 2), 0.0);
            total_weights.resize(weights.len(), 0.0);
            let degree = problem.successors[last_vertex as usize].len();
            // The last two moves are counted without being made.
            let lookahead_moves = if path_len + 2 == space.max_squares { (degree as u64).pow(2) / 3 } else { 0 };
            weighted_move_count += weights[path_len] * (degree as u64 + lookahead_moves + 2) as f64;
            step_count += 1 + degree / 8;
            total_weights[path_len] += weights[path_len];
            if weighted_move_count > INFEASIBLE_MOVE_COUNT * MAX_DESCENTS as f64 {
                return weighted_move_count / descent_count as f64;
            }
            candidates.clear();
            candidates.extend(cursor.partial_path.find_candidates(space).filter(|_| path_len + 2 < space.max_squares));
            let candidate_count = candidates.len() as f64;
            // Each length should get about one path from each descent.
            let expected_copies = if descent_count == 1 || step_count > MAX_STEPS {
                1.0
            } else {
                (weights[path_len] * candidate_count * descent_count as f64
                    / (total_weights[path_len + 1] + weights[path_len] * candidate_count))
                    .min(MAX_COPIES)
                    .min(candidate_count)
            };
            let copy_count = (expected_copies + random.sample_below(1 << 20) as f64 / f64::from(1 << 20)) as usize;
            while candidates.len() > copy_count {
                candidates.swap_remove(random.sample_below(candidates.len() as u64) as usize);
            }
            weights[path_len + 1] = weights[path_len] * candidate_count / expected_copies;
            cursor.push_vertices(&candidates);
            if step_count > 2 * (MAX_STEPS + space.max_squares) || !cursor.advance_to_next_path(space) {
                break;
            }
        }
    }
    weighted_move_count / descent_count.max(1) as f64
}
