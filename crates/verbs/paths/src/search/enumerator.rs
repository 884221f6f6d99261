//! Enumerates paths lazily, and finds the first one quickly even if there are far too many to count.
//!
//! The search moves towards the goal or, on a long path, to the vertex with the fewest unvisited neighbours
//! (Warnsdorff's rule, 1823). After a dead end, it continues only where a flood fill still reaches enough vertices and
//! a goal. If the length is unconstrained, this gives polynomial delay. No such guarantee exists for tours, so the
//! search restarts with different tie-breaking until it finds one.

use std::cmp::Reverse;

use boardcount_math::{Random, sort_short_list};
use boardcount_runtime::machine::costs::path_backtracking as costs;
use boardcount_runtime::{Result, Run};

use super::dfs::DfsCursor;
use super::partial_path::SearchSpace;

/// The first attempt may examine this many moves per square of the path. Each restart multiplies the limit by
/// `BUDGET_GROWTH_FACTOR`.
const INITIAL_MOVES_PER_SQUARE: f64 = 400.0;
const BUDGET_GROWTH_FACTOR: f64 = 1.05;

pub(crate) struct PathEnumerator {
    space: SearchSpace,
    starts: Vec<u32>,
    tried_start_count: usize,
    cursor: DfsCursor,
    /// Whether the search from the latest start vertex is still in progress.
    is_searching: bool,
    /// The number of restarts, which seeds the tie-breaking.
    restart_count: u64,
    has_found_path: bool,
    examined_move_count: f64,
    /// For each vertex, the index of the last flood fill that reached it.
    last_flood_fill_indices: Vec<u64>,
    flood_fill_count: u64,
}

/// The outcome of a search for the next path.
pub(crate) enum SearchOutcome {
    Path(Vec<u32>),
    Exhausted,
    TimedOut,
}

impl PathEnumerator {
    pub(crate) fn new(space: SearchSpace) -> Self {
        let (starts, last_flood_fill_indices) = (space.iter_start_vertices().collect(), vec![0; space.problem.len()]);
        let cursor = DfsCursor::default();
        Self {
            space,
            starts,
            tried_start_count: 0,
            cursor,
            is_searching: false,
            restart_count: 0,
            has_found_path: false,
            examined_move_count: 0.0,
            last_flood_fill_indices,
            flood_fill_count: 0,
        }
    }

    /// Times out after about `max_seconds` of estimated work, not wall-clock time. A later call resumes the search.
    pub(crate) fn find_next_path(&mut self, max_seconds: f64, run: &Run) -> Result<SearchOutcome> {
        let timeout_move_count = self.examined_move_count + max_seconds / costs::SECONDS_PER_TOUR_MOVE;
        let mut restart_move_count = self.examined_move_count + self.compute_attempt_budget();
        while self.examined_move_count < timeout_move_count {
            run.check_cancelled()?;
            if !self.has_found_path
                && self.space.min_squares == self.space.max_squares
                && self.examined_move_count > restart_move_count
            {
                (self.restart_count, self.tried_start_count, self.is_searching) = (self.restart_count + 1, 0, false);
                restart_move_count = self.examined_move_count + self.compute_attempt_budget();
            }
            if !self.advance_search() {
                return Ok(SearchOutcome::Exhausted);
            }
            if self.cursor.partial_path.is_complete(&self.space) {
                self.has_found_path = true;
                return Ok(SearchOutcome::Path(self.cursor.partial_path.path.clone()));
            }
        }
        Ok(SearchOutcome::TimedOut)
    }

    /// Returns the number of moves that may be examined before the next restart.
    fn compute_attempt_budget(&self) -> f64 {
        INITIAL_MOVES_PER_SQUARE
            * self.space.max_squares as f64
            * libm::pow(BUDGET_GROWTH_FACTOR, self.restart_count as f64)
    }

    /// Moves to the next partial path and, unless it is pruned, pushes its extensions. Returns `false` if none is left.
    fn advance_search(&mut self) -> bool {
        let previous_len = self.cursor.partial_path.path.len();
        self.is_searching = self.is_searching && self.cursor.advance_to_next_path(&self.space);
        if !self.is_searching {
            if self.tried_start_count == self.starts.len() {
                return false;
            }
            let start = self.starts[(self.tried_start_count + self.restart_count as usize) % self.starts.len()];
            self.cursor.reset_to(&self.space, &[start]);
            (self.tried_start_count, self.is_searching) = (self.tried_start_count + 1, true);
        }
        let has_backtracked = self.cursor.partial_path.path.len() <= previous_len;
        if !has_backtracked || self.can_complete_path() {
            self.push_extensions();
        }
        true
    }

    fn push_extensions(&mut self) {
        let (space, partial_path) = (&self.space, &self.cursor.partial_path);
        let (problem, missing_square_count) =
            (&space.problem, space.min_squares.saturating_sub(partial_path.path.len()));
        let mut candidates: Vec<u32> = partial_path.find_candidates(space).collect();
        self.examined_move_count += problem.successors[partial_path.path[partial_path.path.len() - 1] as usize].len()
            as f64
            * (candidates.len() + 1) as f64;
        // The last candidate is tried first.
        if missing_square_count > 1 {
            candidates.sort_by_cached_key(|&vertex| self.compute_priority(vertex));
        } else {
            sort_short_list(&mut candidates, |&a, &b| {
                (partial_path.end_distance(b), b).cmp(&(partial_path.end_distance(a), a))
            });
        }
        self.cursor.push_vertices(&candidates);
    }

    /// Returns the priority of `vertex` as the next vertex of a long path. It prefers the fewest unvisited neighbours,
    /// then the greatest distance from a goal, then the greatest distance from the centre of the board (Roth's
    /// tie-breaking rule). Restarts randomise the last two criteria.
    fn compute_priority(&self, vertex: u32) -> impl Ord + use<> {
        let (problem, partial_path) = (&self.space.problem, &self.cursor.partial_path);
        let unvisited_degree =
            problem.graph.neighbours(vertex).iter().filter(|&&neighbour| !partial_path.is_visited(neighbour)).count();
        let tie_breaker = Random::new(self.restart_count << 32 | u64::from(vertex)).next_u64();
        let perturbed_end_distance =
            u64::from(partial_path.end_distance(vertex)) + tie_breaker % (1 + self.restart_count % 4);
        let [first_square, square, last_square] =
            [0, vertex as usize, problem.len() - 1].map(|vertex| problem.squares[vertex]);
        let centre_offset = [
            (square.row - first_square.row) - (last_square.row - square.row),
            (square.col - first_square.col) - (last_square.col - square.col),
        ];
        let squared_centre_distance: f64 = centre_offset.map(|distance| (distance as f64).powi(2)).iter().sum();
        (
            Reverse(unvisited_degree),
            perturbed_end_distance,
            if self.restart_count.is_multiple_of(3) { squared_centre_distance as u64 } else { 0 },
            tie_breaker,
        )
    }

    /// Returns whether a flood fill of the unvisited vertices reaches enough squares, and an end that is near enough.
    fn can_complete_path(&mut self) -> bool {
        let (space, partial_path) = (&self.space, &self.cursor.partial_path);
        let (min_extra_squares, max_extra_squares) = (
            space.min_squares.saturating_sub(partial_path.path.len()),
            space.max_squares.saturating_sub(partial_path.path.len()),
        );
        self.flood_fill_count += 1;
        let (mut queue, mut has_end) = (vec![(partial_path.path[partial_path.path.len() - 1], 0)], false);
        for queue_index in 0.. {
            let Some(&(vertex, distance)) =
                queue.get(queue_index).filter(|(_, distance)| *distance < max_extra_squares)
            else {
                break;
            };
            self.examined_move_count += space.problem.successors[vertex as usize].len() as f64 / 4.0;
            for &neighbour in &space.problem.successors[vertex as usize] {
                let is_usable = !partial_path.is_visited(neighbour)
                    && (partial_path.end_distance(neighbour) as usize) < max_extra_squares - distance;
                if is_usable
                    && std::mem::replace(&mut self.last_flood_fill_indices[neighbour as usize], self.flood_fill_count)
                        != self.flood_fill_count
                {
                    has_end |= partial_path.end_distance(neighbour) == 0;
                    queue.push((neighbour, distance + 1));
                }
            }
            if has_end && queue.len() > min_extra_squares {
                return true;
            }
        }
        false
    }
}
