//! Plans the queries about the nearest goal: its distance, and a shortest route to it.

use std::ops::ControlFlow;

use boardcount_board::Square;
use boardcount_moves::SquareSet;
use boardcount_runtime::{Computation, ErrorKind, ProgressTracker, Result, Run};

use super::problem::ReachProblem;
use super::route::{self, Distances};
use super::segment_search::{self, RouteOutcome};
use super::visited::{PAGE_BYTES, SearchBounds};

/// If the full search is too large, each move limit below this is tried, and then the limit is doubled repeatedly.
const SHALLOW_SEARCH_DEPTH: u64 = 8;

/// The fraction of a long search's estimated time that the segment search may use first, and its cap in seconds.
const SEGMENT_SEARCH_FRACTION: f64 = 0.2;
const MAX_SEGMENT_SEARCH_SECONDS: f64 = 3.0;

/// A board with walls counts as a maze if the estimated number of moves per square is below this.
const MAX_MAZE_DEGREE: f64 = 1000.0;

/// The goals at the minimum distance from the starts.
struct NearestGoals {
    distance: u64,
    goals: Vec<Square>,
}

impl<'a> ReachProblem<'a> {
    pub(super) fn plan_distance(self, run: &Run) -> Result<Computation<'a, Option<u64>>> {
        let plan_search = |problem: Self| {
            problem.plan_search(0.0, run, |problem, bounds, progress| {
                Ok(problem.find_nearest_goals(None, bounds, progress)?.map(|nearest_goals| nearest_goals.distance))
            })
        };
        self.plan_nearest_goal(plan_search, |&distance| distance, |route| route.len() as u64 - 1, run)
    }

    pub(super) fn plan_route(self, run: &Run) -> Result<Computation<'a, Option<Vec<Square>>>> {
        let plan_search = |problem: Self| {
            let bounds = problem.compute_bounds();
            let word_count = (64.0 * problem.estimate_search_cost(bounds).bytes / PAGE_BYTES)
                .min(problem.estimate_square_count(bounds));
            let word_count = word_count.min(bounds.area.rows.len() as f64 * (bounds.area.cols.len() / 64 + 2) as f64);
            problem.plan_search(word_count * Distances::BYTES_PER_WORD, run, |problem, bounds, progress| {
                let mut distances = Distances::default();
                let Some(NearestGoals { distance, goals }) =
                    problem.find_nearest_goals(Some(&mut distances), bounds, progress)?
                else {
                    return Ok(None);
                };
                route::find_straightest_route(&problem.moves, &distances, &goals, distance, progress.run).map(Some)
            })
        };
        self.plan_nearest_goal(plan_search, |route| route.len() as u64, |route| route, run)
    }

    /// Plans one search for all goals, or one per (start, goal) pair if that is faster because each stays near the
    /// straight line between its pair. `convert_route` converts a route from the segment search to the result.
    fn plan_nearest_goal<T: Send + 'a>(
        self,
        plan_search: impl Fn(Self) -> Result<Computation<'a, Option<T>>>,
        get_route_length: fn(&T) -> u64,
        convert_route: fn(Vec<Square>) -> T,
        run: &Run,
    ) -> Result<Computation<'a, Option<T>>> {
        let Some(problem) = self.with_feasible_goals() else {
            return Ok(Computation::from_answer("no moves lead there", None));
        };
        match problem.try_segment_search(run)? {
            RouteOutcome::Route(route) => {
                return Ok(Computation::from_answer("meeting segments of squares", Some(convert_route(route))));
            }
            RouteOutcome::NoRoute => return Ok(Computation::from_answer("no moves lead there", None)),
            RouteOutcome::Unknown => {}
        }
        let problem = problem.reduce_depth_if_too_large(run)?;
        let build_pair_problem = |(start, goal)| Self {
            starts: SquareSet::new(vec![start]),
            goals: Some(SquareSet::new(vec![goal])),
            ..problem.clone()
        };
        let has_several_pairs = problem.starts.len() > 1 || problem.goals.as_ref().is_some_and(|goals| goals.len() > 1);
        let pairs = if has_several_pairs && problem.moves.is_translation_invariant() {
            problem.list_feasible_pairs()
        } else {
            None
        };
        let per_pair_search = pairs.and_then(|pairs| {
            let searches =
                pairs.into_iter().filter_map(|pair| build_pair_problem(pair).with_feasible_goals()).map(&plan_search);
            let all_searches = Computation::from_sequence(searches.collect::<Result<_>>().ok()?);
            Some(all_searches.map(move |results| Ok(results.into_iter().flatten().min_by_key(get_route_length))))
        });
        match (plan_search(problem), per_pair_search) {
            (Ok(combined_search), Some(per_pair_search))
                if per_pair_search.cost().seconds < combined_search.cost().seconds / 2.0 =>
            {
                Ok(per_pair_search)
            }
            (Err(error), Some(per_pair_search)) if error.kind() == ErrorKind::TooLarge => Ok(per_pair_search),
            (combined_search, _) => combined_search,
        }
    }

    /// Drops the starts and goals that cannot be on a route. Returns `None` if no route can remain.
    fn with_feasible_goals(self) -> Option<Self> {
        let (grid, area) = (&self.moves.grid, self.compute_bounds().area);
        let starts = self.starts.filter_squares(|start| area.contains(start, grid))?;
        let goals = self.goals.as_ref()?.filter_squares(|goal| grid.is_open(goal) && area.contains(goal, grid))?;
        self.moves.may_connect_any(&starts, &goals).then_some(Self { starts, goals: Some(goals), ..self })
    }

    /// Tries the segment search. A rider goes far in a few moves, so breadth-first search would visit most of the
    /// board.
    fn try_segment_search(&self, run: &Run) -> Result<RouteOutcome> {
        let cost = self.estimate_search_cost(self.compute_bounds());
        let is_shallow_search_fast =
            Self { max_moves: self.max_moves.min(SHALLOW_SEARCH_DEPTH), ..self.clone() }.is_search_fast(run);
        // In a maze, a few moves reach few squares, so breadth-first search ends early too.
        let is_maze = || self.moves.grid.has_walls && self.moves.estimate_degree() < MAX_MAZE_DEGREE;
        if is_shallow_search_fast || (run.admit_cost(cost).is_ok() && is_maze()) {
            return Ok(RouteOutcome::Unknown);
        }
        segment_search::find_route(self, (SEGMENT_SEARCH_FRACTION * cost.seconds).min(MAX_SEGMENT_SEARCH_SECONDS), run)
    }

    /// If the full search is too large, looks for a lower move limit within which a goal is reachable.
    fn reduce_depth_if_too_large(self, run: &Run) -> Result<Self> {
        if run.admit_cost(self.estimate_search_cost(self.compute_bounds())).is_ok() {
            return Ok(self);
        }
        let unobserved_run = Run::new();
        let move_limits = (0..SHALLOW_SEARCH_DEPTH)
            .chain(std::iter::successors(Some(SHALLOW_SEARCH_DEPTH), |depth| depth.checked_mul(2)));
        let shallow_problems =
            move_limits.take_while(|&depth| depth < self.max_moves).map(|max_moves| Self { max_moves, ..self.clone() });
        for problem in
            shallow_problems.take_while(|problem| problem.is_search_fast(run) && problem.is_within_limits(run))
        {
            if problem.clone().plan_distance(&unobserved_run)?.execute(&unobserved_run)?.is_some() {
                return Ok(problem);
            }
        }
        Ok(self)
    }

    /// Searches until a goal is found, and records the squares that are nearer than it in `distances`, if given.
    fn find_nearest_goals(
        &self,
        mut distances: Option<&mut Distances>,
        bounds: SearchBounds,
        progress: ProgressTracker,
    ) -> Result<Option<NearestGoals>> {
        let (all_goals, mut nearest_goals) = (self.goals.as_deref().unwrap_or_default(), None);
        self.for_each_level(bounds, progress, |distance, blocks| {
            let goals: Vec<Square> = blocks.iter().flat_map(|block| block.filter_squares(all_goals)).collect();
            if !goals.is_empty() {
                nearest_goals = Some(NearestGoals { distance, goals });
                return ControlFlow::Break(());
            }
            let Some(distances) = &mut distances else { return ControlFlow::Continue(0.0) };
            distances.record_level(distance, blocks);
            ControlFlow::Continue(distances.estimate_bytes())
        })?;
        Ok(nearest_goals)
    }
}
