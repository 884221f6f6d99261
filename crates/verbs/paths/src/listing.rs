//! Chooses the solver for listing and sampling. The choice determines the samples for a seed, so it must not depend on
//! the machine.

use std::fmt;
use std::sync::Arc;

use boardcount_board::Square;
use boardcount_checkpoint::Pass;
use boardcount_math::{Modulus, Random};
use boardcount_runtime::machine::costs::path_frontier_sweep::PLANNING_SECONDS_PER_VERTEX;
use boardcount_runtime::{Computation, Cost, Error, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::longest::probe_longest_length;
use super::path_problem::PathProblem;
use super::planner::{Planner, Solver};
use super::ranking::RankedPaths;
use super::request::{Objective, entry_key_to_moves};
use super::search::{PathEnumerator, SearchOutcome, SearchSpace};

/// Paths of one length are listed by unranking if the ranking takes less than this, because a search may spend a long
/// time between two paths.
const QUICK_RANKING_SECONDS: f64 = 0.1;

/// The time limit for a search to find a first path before a ranking is planned.
const INITIAL_SEARCH_SECONDS: f64 = 0.01;

/// The solvers that rank paths by dynamic programming, without enumerating them.
const DP_SOLVERS: [Solver; 2] = [Solver::DagDp, Solver::Sweep];

/// Returns the vertices of the next path on each call, or `None` after the last path.
type PathGenerator = Box<dyn FnMut(&Run) -> Result<Option<Vec<u32>>> + Send + Sync>;

/// An iterator over paths, from [`Paths::list`](crate::Paths::list) or [`Paths::sample`](crate::Paths::sample).
///
/// Each path is the sequence of its squares. A cycle starts on its first square in row-major order, and does not repeat
/// it at the end. The iterator ends after an error.
pub struct PathList {
    generator: Option<PathGenerator>,
    problem: Arc<PathProblem>,
    run: Run,
}

impl Iterator for PathList {
    type Item = Result<Vec<Square>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut generator = self.generator.take()?;
        let path = self.run.check_cancelled().and_then(|()| generator(&self.run)).transpose()?;
        self.generator = path.is_ok().then_some(generator);
        Some(path.map(|vertices| vertices.into_iter().map(|vertex| self.problem.squares[vertex as usize]).collect()))
    }
}

impl fmt::Debug for PathList {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PathList").finish_non_exhaustive()
    }
}

/// Plans an iterator over every path or, if `seed` is given, over an infinite sequence of samples.
pub(super) fn plan_path_list(
    planner: Arc<Planner>,
    seed: Option<u64>,
    run: &Run,
) -> Result<Computation<'static, PathList>> {
    let (problem, nominal_run) = (planner.problem.clone(), &run.to_nominal());
    let check_modulus = Some(Modulus::select_check_modulus(None));
    let is_length_unknown = planner.objective == Objective::Longest && !problem.kind.is_tour;
    if is_length_unknown && let Some(move_count) = probe_longest_length(&problem, run)? {
        return plan_path_list(Planner::new(problem, Objective::Exactly(move_count)), seed, run);
    }
    if is_length_unknown
        && matches!(planner.choose_solver(check_modulus, nominal_run)?, Solver::Search | Solver::HeldKarp)
    {
        let longest_computation =
            planner.plan_count(Pass { modulus: check_modulus, shard: None, is_verification: false }, run)?;
        let cost = if seed.is_some() { longest_computation.cost() } else { Cost::default() };
        return Ok(longest_computation.and_then(cost, move |entries, progress| {
            let objective =
                Objective::Exactly(entries.first().map_or(0, |(move_count, _)| entry_key_to_moves(move_count)));
            let computation = plan_path_list(Planner::new(problem, objective), seed, progress.run)?;
            progress.run.admit_cost(computation.cost()).and_then(|()| computation.execute_admitted(progress))
        }));
    }
    // A search can rank and list only paths of a known length.
    let solvers = if is_length_unknown { &DP_SOLVERS[..] } else { &Solver::ALL };
    let plan_ranked_paths = || {
        plan_cheapest_ranking(&planner, solvers, run)
            .map(|computation| computation.expect("the solver that counts also supports ranking"))
    };
    let mut generator_computation = match seed {
        Some(seed) => plan_ranked_paths()?.map(move |ranked_paths| generate_samples(ranked_paths, seed)),
        None if is_length_unknown => plan_ranked_paths()?.map(|ranked_paths| Ok(generate_by_rank(ranked_paths))),
        None => plan_enumeration(planner, run)?,
    };
    generator_computation.plan.cost.bytes += problem.estimate_bytes();
    let build_list = |generator, progress: ProgressTracker| {
        Ok(PathList { generator: Some(generator), problem, run: progress.run.clone() })
    };
    Ok(generator_computation.and_then(Cost::default(), build_list))
}

pub(super) fn plan_ranking_with_solver(
    planner: &Planner,
    solver: Solver,
    run: &Run,
) -> Result<Option<Computation<'static, Box<dyn RankedPaths>>>> {
    Ok(match solver {
        Solver::DagDp => planner.dag_solver.as_ref().map(|dag_solver| dag_solver.plan_ranking()),
        Solver::Sweep => planner.get_sweep(false, run)?.map(|sweep| sweep.plan_ranking(run)),
        Solver::HeldKarp => None,
        Solver::Search => Some(planner.search.plan_ranking(run)),
    })
}

/// Plans a ranking with the cheapest of `solvers`. Returns `None` if none is applicable.
fn plan_cheapest_ranking(
    planner: &Planner,
    solvers: &[Solver],
    run: &Run,
) -> Result<Option<Computation<'static, Box<dyn RankedPaths>>>> {
    let (nominal_run, mut solver_costs) = (&run.to_nominal(), Vec::new());
    for &solver in solvers {
        solver_costs.extend(
            plan_ranking_with_solver(planner, solver, nominal_run)?.map(|computation| (solver, computation.cost())),
        );
    }
    nominal_run
        .select_cheapest(solver_costs, |&(_, cost)| cost)
        .map_or(Ok(None), |(solver, _)| plan_ranking_with_solver(planner, solver, run))
}

fn plan_enumeration(planner: Arc<Planner>, run: &Run) -> Result<Computation<'static, PathGenerator>> {
    let mut enumerator = PathEnumerator::new(SearchSpace::new(planner.problem.clone(), planner.objective.max_moves()));
    let name = "a search for one path after another; the time is that of a first one, if it is easy to find";
    let plan_search = |search| Computation::new(name, planner.search.estimate_cost(0.0, run), search);
    let has_one_length = planner.problem.kind.is_tour || planner.objective.max_moves().is_some();
    let is_sweep_quick_to_plan = planner.problem.len() as f64 * PLANNING_SECONDS_PER_VERTEX < QUICK_RANKING_SECONDS;
    let estimate_ranking_seconds = |planner: &Planner, run: &Run| -> Result<f64> {
        Ok(plan_cheapest_ranking(planner, &DP_SOLVERS, &run.to_nominal())?
            .map_or(f64::INFINITY, |computation| computation.cost().seconds))
    };
    if has_one_length
        && is_sweep_quick_to_plan
        && estimate_ranking_seconds(&planner, run)? < QUICK_RANKING_SECONDS.min(planner.search.estimated_seconds())
    {
        return Ok(plan_cheapest_ranking(&planner, &DP_SOLVERS, run)?
            .expect("a ranking with a finite cost exists")
            .map(|ranked_paths| Ok(generate_by_rank(ranked_paths))));
    }
    let planner = planner.clone();
    Ok(plan_search(move |progress: ProgressTracker| {
        let mut first_outcome = enumerator.find_next_path(INITIAL_SEARCH_SECONDS, progress.run)?;
        if matches!(first_outcome, SearchOutcome::TimedOut) && has_one_length {
            first_outcome =
                enumerator.find_next_path(estimate_ranking_seconds(&planner, progress.run)?, progress.run)?;
            let ranking = plan_cheapest_ranking(&planner, &DP_SOLVERS, progress.run)?
                .filter(|computation| progress.run.admit_cost(computation.cost()).is_ok());
            if let (SearchOutcome::TimedOut, Some(ranking)) = (&first_outcome, ranking) {
                return ranking.execute_admitted(progress).map(generate_by_rank);
            }
        }
        Ok(generate_by_search(enumerator, first_outcome))
    }))
}

fn generate_by_search(mut enumerator: PathEnumerator, mut first_outcome: SearchOutcome) -> PathGenerator {
    Box::new(move |run| {
        let outcome = match std::mem::replace(&mut first_outcome, SearchOutcome::TimedOut) {
            SearchOutcome::TimedOut => enumerator.find_next_path(f64::INFINITY, run)?,
            outcome => outcome,
        };
        Ok(if let SearchOutcome::Path(path) = outcome { Some(path) } else { None })
    })
}

fn generate_by_rank(ranked_paths: Box<dyn RankedPaths>) -> PathGenerator {
    let (path_count, mut rank) = (ranked_paths.path_count(), BigUint::ZERO);
    Box::new(move |run| {
        let path = (rank < path_count).then(|| ranked_paths.unrank_path(&rank, run));
        rank += 1u8;
        path.transpose()
    })
}

fn generate_samples(ranked_paths: Box<dyn RankedPaths>, seed: u64) -> Result<PathGenerator> {
    let (path_count, mut random) = (ranked_paths.path_count(), Random::new(seed));
    if path_count == BigUint::ZERO {
        return Err(Error::invalid(
            "there is no such path to sample: the count is 0; change the endpoints, the length or the board",
        ));
    }
    Ok(Box::new(move |run| ranked_paths.unrank_path(&random.sample_big_below(&path_count), run).map(Some)))
}
