//! Chooses the solver for a count.

use std::sync::{Arc, OnceLock};

use boardcount_checkpoint::{Entries, Pass, Split};
use boardcount_math::Modulus;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::machine::costs::path_frontier_sweep::PLANNING_SECONDS_PER_VERTEX;
use boardcount_runtime::units::{format_bytes, format_duration};
use boardcount_runtime::{Computation, Cost, Result, Run};

use super::dag_dp::DagSolver;
use super::frontier::Sweep;
use super::held_karp;
use super::path_problem::PathProblem;
use super::request::{CountRequest, LengthCounts, Objective};
use super::search::{BacktrackingSearch, SearchOptions};

/// Verification uses a different solver, unless that is this many times slower and also takes longer than
/// `QUICK_VERIFICATION_SECONDS`.
const MAX_VERIFICATION_SLOWDOWN: f64 = 10.0;
const QUICK_VERIFICATION_SECONDS: f64 = 0.05;

/// If the limits exclude the sweep and the fallback solver is slower than it by this factor, the sweep's estimate is
/// refined.
const MAX_FALLBACK_SLOWDOWN: f64 = 20.0;

/// The timeout of a search that was chosen without planning the other solvers. After it, they are planned.
const QUICK_SEARCH_TIMEOUT_SECONDS: f64 = 0.2;

/// A checkpointed search is split into shards of about this duration.
const SHARD_SECONDS: f64 = 20.0;
const MIN_SHARDS: f64 = 16.0;
const MAX_SHARDS: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Solver {
    DagDp,
    Sweep,
    HeldKarp,
    Search,
}

/// The solvers for one problem. It caches their compiled data across passes.
pub(super) struct Planner {
    pub(super) problem: Arc<PathProblem>,
    pub(super) objective: Objective,
    pub(super) dag_solver: Option<Arc<DagSolver>>,
    pub(super) search: Arc<BacktrackingSearch>,
    /// The best sweep and the one for verification, planned on first use. `None` if every vertex order is too wide.
    sweeps: OnceLock<Option<[Arc<Sweep>; 2]>>,
}

impl Solver {
    pub(super) const ALL: [Self; 4] = [Self::DagDp, Self::Sweep, Self::HeldKarp, Self::Search];
}

impl Planner {
    pub(super) fn new(problem: Arc<PathProblem>, objective: Objective) -> Arc<Self> {
        let (dag_solver, search) =
            (DagSolver::new(&problem, objective), BacktrackingSearch::new(&problem, objective.max_moves()));
        Arc::new(Self { problem, objective, dag_solver, search, sweeps: OnceLock::new() })
    }

    /// Returns the best sweep or, if `is_verification` is set, one along a different vertex order.
    pub(super) fn get_sweep(&self, is_verification: bool, run: &Run) -> Result<Option<&Arc<Sweep>>> {
        if self.sweeps.get().is_none() {
            // All tours have one length.
            let objective = if self.problem.kind.is_tour { Objective::Total } else { self.objective };
            let sweeps = Sweep::find_best_two_sweeps(&self.problem, objective, run)?;
            self.sweeps.get_or_init(|| sweeps);
        }
        Ok(self.sweeps.get().and_then(Option::as_ref).map(|sweeps| &sweeps[usize::from(is_verification)]))
    }

    pub(super) fn plan_with_solver(
        &self,
        solver: Solver,
        pass: Pass,
        run: &Run,
    ) -> Result<Option<Computation<'static, LengthCounts>>> {
        Ok(match solver {
            Solver::DagDp => self.dag_solver.as_ref().map(|dag_solver| dag_solver.plan_count(pass.modulus)),
            Solver::Sweep => {
                self.get_sweep(pass.is_verification, run)?.map(|sweep| sweep.plan_count(pass.modulus, run))
            }
            Solver::HeldKarp => held_karp::plan_count(&self.problem, self.objective.max_moves(), run),
            Solver::Search => Some(self.search.plan_count(build_search_options(pass, f64::INFINITY), run)),
        })
    }

    /// Plans the count with the cheapest of `solvers`. Returns `None` if none is applicable.
    fn plan_cheapest(
        &self,
        solvers: &[Solver],
        pass: Pass,
        run: &Run,
    ) -> Result<Option<(Solver, Computation<'static, LengthCounts>)>> {
        let mut candidates = Vec::new();
        for &solver in solvers {
            candidates.extend(self.plan_with_solver(solver, pass, run)?.map(|computation| (solver, computation)));
        }
        // If all exceed the limits, choose as if memory were ample. The error then names memory if more would suffice.
        let is_any_admitted = candidates.iter().any(|(_, computation)| run.admit_cost(computation.cost()).is_ok());
        let selection_run = if is_any_admitted { run } else { &run.to_nominal() };
        Ok(selection_run.select_cheapest(candidates, |(_, computation)| computation.cost()))
    }

    /// Returns whether `solver` would finish in less time than it takes to plan a sweep.
    fn is_faster_than_planning(&self, solver: Solver, pass: Pass, run: &Run) -> Result<bool> {
        let planning_seconds = PLANNING_SECONDS_PER_VERTEX * self.problem.len() as f64;
        let computation = self.plan_with_solver(solver, pass, run)?;
        Ok(computation.is_some_and(|computation| {
            computation.cost().seconds <= planning_seconds && run.admit_cost(computation.cost()).is_ok()
        }))
    }

    pub(super) fn choose_solver(&self, modulus: Option<Modulus>, run: &Run) -> Result<Solver> {
        let pass = Pass { modulus, shard: None, is_verification: false };
        for solver in [Solver::DagDp, Solver::Search] {
            if self.is_faster_than_planning(solver, pass, run)? {
                return Ok(solver);
            }
        }
        let plan_best = || {
            self.plan_cheapest(&Solver::ALL, pass, run)
                .map(|candidate| candidate.expect("the search is always applicable"))
        };
        let (solver, computation) = plan_best()?;
        if let Some(sweep) = self.find_excluded_sweep(computation.cost(), pass, run)? {
            sweep.refine_estimate(run);
            return Ok(plan_best()?.0);
        }
        Ok(solver)
    }

    /// Returns the sweep if its estimate exceeds the limits and `fallback_cost` either does too or is far slower.
    fn find_excluded_sweep(&self, fallback_cost: Cost, pass: Pass, run: &Run) -> Result<Option<&Arc<Sweep>>> {
        let is_excluded = |sweep: &&Arc<Sweep>| {
            let sweep_cost = sweep.plan_count(pass.modulus, run).cost();
            run.admit_cost(sweep_cost).is_err()
                && (run.admit_cost(fallback_cost).is_err()
                    || fallback_cost.seconds > (MAX_FALLBACK_SLOWDOWN * sweep_cost.seconds).max(1.0))
        };
        Ok(self.get_sweep(false, run)?.filter(is_excluded))
    }

    /// Warns if only the memory limit excludes a much faster sweep.
    pub(super) fn warn_if_memory_limited(&self, chosen_cost: Cost, modulus: Option<Modulus>, run: &Run) -> Result<()> {
        let pass = Pass { modulus, shard: None, is_verification: false };
        if self.sweeps.get().is_none() || run.admit_cost(chosen_cost).is_err() {
            return Ok(());
        }
        if let Some(sweep) = self.find_excluded_sweep(chosen_cost, pass, run)? {
            let plan = sweep.plan_count(modulus, run).plan;
            let (chosen_duration, sweep_duration, sweep_memory) =
                (format_duration(chosen_cost.seconds), format_duration(plan.seconds()), format_bytes(plan.bytes()));
            run.emit_warning(message![
                format!("this takes about {chosen_duration}, and would take {sweep_duration} with {sweep_memory} of "),
                option("memory")
            ]);
        }
        Ok(())
    }

    pub(super) fn plan_count(self: &Arc<Self>, pass: Pass, run: &Run) -> Result<Computation<'static, Entries>> {
        let planner = self.clone();
        let mut computation = self.plan_length_counts(pass, run)?;
        computation.plan.cost.bytes += self.problem.estimate_bytes();
        Ok(computation.map(move |length_counts| Ok(planner.build_entries(length_counts, pass.modulus))))
    }

    pub(super) fn build_entries(&self, mut length_counts: LengthCounts, modulus: Option<Modulus>) -> Entries {
        if self.problem.kind.is_tour {
            let move_count = self.problem.squares_to_moves(self.problem.len() as u64);
            length_counts = length_counts.into_values().map(|count| (move_count, count)).collect();
        }
        CountRequest { objective: self.objective, modulus }.build_entries(length_counts)
    }

    fn plan_length_counts(self: &Arc<Self>, pass: Pass, run: &Run) -> Result<Computation<'static, LengthCounts>> {
        if self.problem.len() == 0 {
            return Ok(Computation::from_answer("no path fits the board", LengthCounts::new()));
        }
        let solver = if pass.shard.is_some() { Solver::Search } else { self.choose_solver(pass.modulus, run)? };
        let primary_computation = self.plan_with_solver(solver, pass, run)?.expect("the chosen solver is applicable");
        let other_solvers: Vec<Solver> =
            Solver::ALL.into_iter().filter(|&other_solver| other_solver != solver).collect();
        let plan_alternative = move |planner: &Self, run: &Run| -> Result<Option<Computation<'static, LengthCounts>>> {
            let cheapest_computation =
                planner.plan_cheapest(&other_solvers, pass, run)?.map(|(_, computation)| computation);
            Ok(cheapest_computation.filter(|computation| run.admit_cost(computation.cost()).is_ok()))
        };
        if pass.shard.is_some() || (solver != Solver::Search && !pass.is_verification) {
            return Ok(primary_computation);
        }
        if pass.is_verification {
            let max_seconds =
                (MAX_VERIFICATION_SLOWDOWN * primary_computation.cost().seconds).max(QUICK_VERIFICATION_SECONDS);
            return Ok(plan_alternative(self, run)?
                .filter(|alternative| alternative.cost().seconds < max_seconds)
                .unwrap_or(primary_computation));
        }
        // A search's estimate can be far too low, so it times out once another solver would have finished.
        let max_seconds = if self.is_faster_than_planning(solver, pass, run)? {
            QUICK_SEARCH_TIMEOUT_SECONDS + 10.0 * primary_computation.cost().seconds
        } else {
            plan_alternative(self, run)?
                .map_or(f64::INFINITY, |alternative| alternative.cost().seconds * run.threads() as f64)
        };
        let (planner, search_with_timeout) =
            (self.clone(), self.search.plan_count(build_search_options(pass, max_seconds), run));
        Ok(search_with_timeout.or_else(move |run| Ok(plan_alternative(&planner, run)?.unwrap_or(primary_computation))))
    }

    /// Returns how a new checkpoint directory splits the count. The result depends only on the question.
    pub(super) fn choose_split(&self, modulus: Option<Modulus>, run: &Run) -> Result<Split> {
        let (run, unsharded_pass) = (&run.to_nominal(), Pass { modulus, shard: None, is_verification: false });
        Ok(match self.choose_solver(modulus, run)? {
            Solver::Sweep => self
                .get_sweep(false, run)?
                .map_or(Split::SinglePass, |sweep| Split::from_bit_bound(sweep.compute_bit_bound(), modulus)),
            Solver::Search if !self.is_faster_than_planning(Solver::Search, unsharded_pass, run)? => {
                Split::Shards((self.search.estimated_seconds() / SHARD_SECONDS).clamp(MIN_SHARDS, MAX_SHARDS) as u64)
            }
            Solver::Search | Solver::DagDp | Solver::HeldKarp => Split::SinglePass,
        })
    }
}

fn build_search_options(pass: Pass, max_seconds: f64) -> SearchOptions {
    SearchOptions { shard: pass.shard, is_verification: pass.is_verification, max_seconds }
}
