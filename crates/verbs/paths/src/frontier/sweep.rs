//! The frontier sweep (frontier-based DP) along one vertex order, as a solver: estimates its cost, selects its
//! arithmetic, runs it and extracts the counts from its last layer.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boardcount_graph::order::Order;
use boardcount_math::{CrtBasis, Modulus};
use boardcount_runtime::machine::Word;
use boardcount_runtime::{Computation, Cost, Error, ErrorKind, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::blocks::Blocks;
use super::compile::CompiledSweep;
use super::contraction::ContractedGraph;
use super::cost::{CostModel, PRIME_BITS, Representation};
use super::estimate::{SizeEstimate, generate_candidate_orders};
use super::execute::{Layer, SweepExecutor};
use super::pattern::MAX_SLOTS;
use super::schedule::{FrontierCursor, SweepContext};
use super::values::{Arithmetic, LengthTracking, Limbs, Residues};
use crate::path_problem::PathProblem;
use crate::request::{LengthCounts, Objective, add_count};

/// A sweep whose estimate exceeds the limits is still compiled if that allocates at most this much, because the
/// estimate may be far too high.
const MAX_TRIAL_COMPILE_BYTES: f64 = 2e8;

pub(crate) struct Sweep {
    pub(super) problem: Arc<PathProblem>,
    pub(super) contracted_graph: Arc<ContractedGraph>,
    pub(super) order: Order,
    pub(super) length_tracking: LengthTracking,
    objective: Objective,
    size_estimate: SizeEstimate,
    /// Distinguishes this sweep from the others that share its `cache`.
    id: usize,
    cache: Arc<CompilationCache>,
}

/// The most recently compiled sweep and its ID, cached for the next pass.
type CompilationCache = Mutex<Option<(usize, Arc<CompiledSweep>)>>;

impl Sweep {
    /// Returns the best sweep, and one along another order for verification. Returns `None` if every order is too wide.
    pub(crate) fn find_best_two_sweeps(
        problem: &Arc<PathProblem>,
        objective: Objective,
        run: &Run,
    ) -> Result<Option<[Arc<Self>; 2]>> {
        // With this many edges, some vertex has too many unprocessed neighbours, which would all be on the frontier.
        if problem.graph.edge_count() >= MAX_SLOTS * problem.len() {
            return Ok(None);
        }
        let (contracted_graph, length_tracking) =
            (Arc::new(ContractedGraph::new(problem)), choose_length_tracking(problem, objective));
        let (is_bipartite, cache, mut sweeps) =
            (problem.find_two_colouring().is_some(), Arc::<CompilationCache>::default(), Vec::new());
        for order in generate_candidate_orders(&contracted_graph.graph, run) {
            run.check_cancelled()?;
            let Some(size_estimate) = SizeEstimate::from_order(
                build_context(problem, &contracted_graph, length_tracking),
                &order,
                is_bipartite,
            ) else {
                continue;
            };
            let (problem, contracted_graph) = (problem.clone(), contracted_graph.clone());
            sweeps.push(Arc::new(Self {
                problem,
                contracted_graph,
                order,
                length_tracking,
                objective,
                size_estimate,
                id: sweeps.len(),
                cache: cache.clone(),
            }));
        }
        let estimate_seconds = |sweep: &Self| {
            sweep.cost_model().estimate_compile_seconds() + sweep.cost_model().estimate_pass_seconds(1.0)
        };
        boardcount_math::sort_short_list(&mut sweeps, |a, b| estimate_seconds(a).total_cmp(&estimate_seconds(b)));
        Ok(sweeps.first().map(|best_sweep| [best_sweep.clone(), sweeps.get(1).unwrap_or(best_sweep).clone()]))
    }

    fn context(&self) -> SweepContext<'_> {
        build_context(&self.problem, &self.contracted_graph, self.length_tracking)
    }

    pub(super) fn cost_model(&self) -> CostModel<'_> {
        CostModel {
            size_estimate: &self.size_estimate,
            length_tracking: self.length_tracking,
            footprint: self.get_cached_compilation().map(|compiled_sweep| compiled_sweep.footprint),
            problem_bytes: self.problem.estimate_bytes(),
        }
    }

    /// Returns a proven upper bound on the bit length of the counts.
    pub(crate) fn compute_bit_bound(&self) -> f64 {
        // Each path may count in both directions, and the paths of zero moves are added.
        self.size_estimate.max_count_bits.max(libm::log2(self.problem.len() as f64)) + 2.0
    }

    pub(super) fn format_plan_name(&self) -> String {
        format!("a frontier sweep along {}, with about {:.1e} states", self.order.name, self.size_estimate.max_states)
    }

    /// Compiles the sweep if that is quick, so that its exact size replaces an estimate that exceeds the limits.
    pub(crate) fn refine_estimate(&self, run: &Run) {
        if self.size_estimate.max_patterns < MAX_TRIAL_COMPILE_BYTES / 50.0 {
            run.run_untracked(|progress| self.get_or_compile(MAX_TRIAL_COMPILE_BYTES, progress)).ok();
        }
    }

    pub(super) fn compile_blocks(
        &self,
        use_single_steps: bool,
        max_bytes: f64,
        progress: ProgressTracker,
    ) -> Result<Arc<CompiledSweep>> {
        let blocks = Blocks::new(self.context(), &self.order, use_single_steps);
        CompiledSweep::new(blocks, self.context().first_stage(), max_bytes, progress).map(Arc::new)
    }

    fn lock_cache(&self) -> MutexGuard<'_, Option<(usize, Arc<CompiledSweep>)>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_cached_compilation(&self) -> Option<Arc<CompiledSweep>> {
        self.lock_cache().clone().filter(|(sweep_id, _)| *sweep_id == self.id).map(|(_, compiled_sweep)| compiled_sweep)
    }

    fn get_or_compile(&self, max_bytes: f64, progress: ProgressTracker) -> Result<Arc<CompiledSweep>> {
        if let Some(compiled_sweep) = self.get_cached_compilation() {
            return Ok(compiled_sweep);
        }
        // The tables of two sweeps are never held together.
        *self.lock_cache() = None;
        let compiled_sweep = self.compile_blocks(false, max_bytes, progress)?;
        *self.lock_cache() = Some((self.id, compiled_sweep.clone()));
        Ok(compiled_sweep)
    }

    pub(crate) fn plan_count(
        self: &Arc<Self>,
        modulus: Option<Modulus>,
        run: &Run,
    ) -> Computation<'static, LengthCounts> {
        let (cost_model, sweep) = (self.cost_model(), self.clone());
        let representation = cost_model.choose_representation(modulus, run);
        let name = match representation {
            Representation::Primes(prime_count) => {
                format!("{}, modulo {prime_count} primes in turn", self.format_plan_name())
            }
            Representation::Residues(_) | Representation::Limbs => self.format_plan_name(),
        };
        let compilation = Computation::new(
            name,
            Cost { seconds: cost_model.estimate_compile_seconds(), bytes: 0.0 },
            move |progress| sweep.get_or_compile(f64::INFINITY, progress).map(|compiled_sweep| (sweep, compiled_sweep)),
        );
        compilation.and_then(
            cost_model.estimate_execution_cost(representation, run),
            move |(sweep, compiled_sweep), progress| sweep.count_paths(&compiled_sweep, modulus, progress),
        )
    }

    fn count_paths(
        &self,
        compiled_sweep: &CompiledSweep,
        modulus: Option<Modulus>,
        progress: ProgressTracker,
    ) -> Result<LengthCounts> {
        let representation = self.cost_model().choose_representation(modulus, progress.run);
        progress.run.check_memory(
            self.cost_model().estimate_execution_cost(representation, progress.run).bytes,
            "this sweep",
        )?;
        let terms = match representation {
            _ if compiled_sweep.transitions.is_empty() => Vec::new(),
            Representation::Residues(modulus) if modulus.fits_in_31_bits() => {
                self.run_pass(compiled_sweep, Residues(modulus.get() as u32), progress)?
            }
            Representation::Residues(modulus) => self.run_pass(compiled_sweep, Residues(modulus.get()), progress)?,
            Representation::Primes(_) => self.count_modulo_primes(compiled_sweep, progress)?,
            Representation::Limbs => match self.run_pass(compiled_sweep, Limbs::from_sweep(compiled_sweep), progress) {
                // The counts have more limbs than estimated.
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    self.count_modulo_primes(compiled_sweep, progress)?
                }
                result => result?,
            },
        };
        let mut length_counts = LengthCounts::new();
        add_count(&mut length_counts, 0, self.find_trivial_paths(terms.is_empty()).count());
        for (length, count) in terms {
            let square_count = if let LengthTracking::Skipped(_) = self.length_tracking {
                self.problem.len() - length
            } else {
                length
            };
            add_count(
                &mut length_counts,
                self.problem.squares_to_moves(square_count as u64),
                count * self.direction_count(),
            );
        }
        Ok(length_counts)
    }

    /// Runs the sweep once, and returns the tracked lengths that have a path, each with its count.
    fn run_pass<A: Arithmetic>(
        &self,
        compiled_sweep: &CompiledSweep,
        arithmetic: A,
        progress: ProgressTracker,
    ) -> Result<Vec<(usize, BigUint)>> {
        let mut executor = SweepExecutor::new(compiled_sweep, arithmetic, self.length_tracking)?;
        executor.run_transitions(None, progress)?;
        Ok(self.extract_terms(&executor.layer))
    }

    fn count_modulo_primes(
        &self,
        compiled_sweep: &CompiledSweep,
        progress: ProgressTracker,
    ) -> Result<Vec<(usize, BigUint)>> {
        let basis = CrtBasis::new(self.size_estimate.max_count_bits, PRIME_BITS, progress.run)?;
        let progress = progress.with_fraction(1.0, basis.moduli().len() as f64);
        let run_pass_modulo = |prime: &Modulus| self.run_pass(compiled_sweep, Residues(prime.get()), progress);
        let terms_by_prime = basis.moduli().iter().map(run_pass_modulo).collect::<Result<Vec<_>>>()?;
        if !terms_by_prime
            .iter()
            .all(|terms| terms.iter().map(|term| term.0).eq(terms_by_prime[0].iter().map(|term| term.0)))
        {
            return Err(Error::check_failed("passes modulo different primes found different path lengths"));
        }
        let reconstruct_term = |index: usize| {
            Ok((
                terms_by_prime[0][index].0,
                basis.reconstruct_from_unreduced(terms_by_prime.iter().map(|terms| &terms[index].1))?,
            ))
        };
        (0..terms_by_prime[0].len()).map(reconstruct_term).collect()
    }

    /// Returns the requested tracked lengths in `last_layer` that have a path, each with its count.
    pub(super) fn extract_terms<W: Word>(&self, last_layer: &Layer<W>) -> Vec<(usize, BigUint)> {
        let is_requested =
            |&length: &usize| self.objective.max_moves().is_none() || length + 1 == self.length_tracking.max_terms();
        let lengths = last_layer.format.get_lengths(last_layer.get_entry(0)).filter(is_requested);
        let terms = lengths.map(|length| (length, last_layer.format.read_count(last_layer.get_entry(0), length)));
        terms.filter(|(_, count)| *count != BigUint::ZERO).collect()
    }

    /// Returns the number of paths that each path counted by the sweep represents: 1 or 2.
    pub(super) fn direction_count(&self) -> u32 {
        1 + u32::from(self.problem.is_closed_under_reversal())
    }

    /// Returns the requested paths of zero moves, which the sweep does not count. `has_no_longer_path` is set if no
    /// path with a move exists.
    pub(super) fn find_trivial_paths(&self, has_no_longer_path: bool) -> impl Iterator<Item = u32> {
        let are_requested = match self.objective {
            Objective::Total | Objective::ByMoves => true,
            Objective::Exactly(move_count) => move_count == 0,
            Objective::Longest => has_no_longer_path,
        };
        are_requested.then(|| self.problem.find_trivial_paths()).into_iter().flatten()
    }

    /// Returns the vertices on the frontier after each step.
    pub(super) fn compute_frontiers(&self) -> Vec<Vec<u32>> {
        let mut cursor = FrontierCursor::new(self.context(), &self.order);
        std::iter::from_fn(|| cursor.next_step().map(|_| cursor.frontier().to_vec()))
            .take(self.order.vertices.len())
            .collect()
    }
}

fn build_context<'a>(
    problem: &'a PathProblem,
    contracted_graph: &'a ContractedGraph,
    length_tracking: LengthTracking,
) -> SweepContext<'a> {
    SweepContext {
        problem,
        contracted_graph,
        length_tracking,
        merges_reversals: problem.kind.is_undirected || problem.is_closed_under_reversal(),
    }
}

fn choose_length_tracking(problem: &PathProblem, objective: Objective) -> LengthTracking {
    match objective {
        Objective::Total => LengthTracking::Total,
        Objective::ByMoves => LengthTracking::Visited(problem.len()),
        Objective::Longest => LengthTracking::Longest,
        Objective::Exactly(move_count) => {
            let visited_count = problem.moves_to_squares(move_count) as usize;
            if 2 * visited_count <= problem.len() {
                LengthTracking::Visited(visited_count)
            } else {
                LengthTracking::Skipped(problem.len() - visited_count)
            }
        }
    }
}
