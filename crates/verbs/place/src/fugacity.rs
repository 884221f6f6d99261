//! The partition function of the hard-core model: the sum of L^k over the placements, for a rational fugacity L = a/b.
//!
//! It follows from the counts by k. If those are expensive, the sweep instead evaluates the polynomial at x = L modulo
//! several primes, so that a state holds one word, and the Chinese remainder theorem reconstructs the sum. With at most
//! K pieces, b^K times the sum is an integer whose magnitude is below the total times max(|a|, b)^K.

use boardcount_board::Map;
use boardcount_checkpoint::Entries;
use boardcount_math::{CrtBasis, Fraction, Modulus};
use boardcount_runtime::error::{Message, message, option};
use boardcount_runtime::{AlternativePlanner, Computation, Cost, Error, ErrorKind, ProgressTracker, Result, Run};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::enumeration::Placements;
use super::objective::{Objective, Task};
use super::orbits::find_required_orbits;
use super::pieces::Pieces;
use super::planner;
use super::problem::Problem;
use super::question::Place;
use super::request::Request;
use super::rules::{compute_proven_bit_bound, estimate};

/// If the counts by k take less time than this, they are used without planning a `ModularEvaluation` for comparison.
const FAST_COUNT_SECONDS: f64 = 0.1;

/// The bit length of each prime, chosen so that the sum of two residues fits in 32 bits.
const PRIME_BITS: u32 = 31;

/// The product of the only primes that can divide the order of a board's point group (its rotations and reflections).
const POINT_GROUP_PRIME_PRODUCT: u64 = 2 * 3;

/// The placements of every size, where a placement of k pieces has weight L^k. It is returned by [`Place::fugacity`].
///
/// ```
/// use boardcount::{Board, Run, place};
///
/// let (king, board, half) = ("king".parse()?, Board::plain(1, 3)?, "1/2".parse()?);
/// assert_eq!(place(&king, &board).fugacity(&half).total(&Run::new())?.to_string(), "11/4");
/// # Ok::<(), boardcount::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Ensemble<'a> {
    request: Request<'a>,
    fugacity: &'a Fraction,
}

impl<'a> Place<'a> {
    /// Counts a placement of k pieces `fugacity`^k times.
    pub fn fugacity(self, fugacity: &'a Fraction) -> Ensemble<'a> {
        Ensemble { request: self.0, fugacity }
    }
}

impl<'a> Ensemble<'a> {
    /// The sum over all placements: the partition function. A modulus requires an integer fugacity.
    ///
    /// A checkpoint directory stores the counts by k, so its parts are those of [`Part::counts`](crate::Part::counts).
    pub fn total(&self, run: &Run) -> Result<Fraction> {
        self.plan_sum(run)?.execute(run)
    }

    /// For each square, the fraction of the sum that has a piece there, as the nearest float. The fugacity must be
    /// positive.
    pub fn shares(&self, run: &Run) -> Result<Map<f64>> {
        self.request.plan_occupancy(&Pieces::Any.into(), Some(self.fugacity), run)?.execute(run)?.compute_fractions()
    }

    /// An infinite stream of placements, each drawn independently with probability proportional to its weight. The
    /// fugacity must be positive.
    pub fn sample(&self, seed: u64, run: &Run) -> Result<Placements> {
        self.request.plan_samples(&Pieces::Any.into(), Some(self.fugacity), seed, run)?.execute(run)
    }

    /// Plans, for each square, the sum over the placements with a piece there. It computes one sum per square, so it is
    /// used only for a non-positive fugacity, which the occupancy solvers reject.
    #[doc(hidden)]
    pub fn plan_sum_per_square(self, run: &Run) -> Result<Computation<'a, Map<Fraction>>> {
        self.request.check_enumeration_options()?;
        let (problem, sum_plan) = (self.request.problem, self.plan_sum(run)?.into_plan(run)?);
        let (grid, square_count) = (problem.board.as_grid(), problem.board.as_grid().open_count() as f64);
        run.check_memory(Map::<Fraction>::estimate_bytes(&grid), "the map")?;
        let cost = Cost { seconds: sum_plan.cost.seconds * square_count, ..sum_plan.cost };
        Ok(Computation::new(format!("a sum for each square, by {}", sum_plan.method()), cost, move |progress| {
            let (full_model, mut map) =
                (problem.build_full_model(progress.run)?, Map::from_fn(&grid, |_| Fraction::from(0)));
            let representatives = find_required_orbits(problem, &full_model)?;
            let get_representative =
                |vertex: usize| representatives.get(vertex).map_or(vertex, |&representative| representative as usize);
            for (vertex, &square) in full_model.squares.iter().enumerate() {
                // The fixed squares must be invariant under any required symmetry, so the whole orbit is fixed.
                let orbit = (0..full_model.squares.len())
                    .filter(|&other| get_representative(other) == get_representative(vertex));
                let occupied: Vec<_> =
                    orbit.map(|other| full_model.squares[other]).chain(problem.occupied.iter().copied()).collect();
                let request = Request { problem: Problem { occupied: &occupied, ..problem }, ..self.request };
                map.set(
                    square,
                    Ensemble { request, ..self }
                        .plan_sum(progress.run)?
                        .execute_admitted(progress.with_fraction(1.0, square_count))?,
                );
            }
            Ok(map)
        }))
    }

    /// Fails if a modulus is combined with a fugacity that is not an integer.
    #[doc(hidden)]
    pub fn check_modulus(&self) -> Result<()> {
        if self.request.modulus.is_some() && !self.fugacity.denominator().is_one() {
            return Err(Error::invalid(message![option("mod"), " needs an integer ", option("fugacity")]));
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn plan_sum(self, run: &Run) -> Result<Computation<'a, Fraction>> {
        self.check_modulus()?;
        let build_advice = move |_: &AlternativePlanner| {
            Message::suggest_alternatives(Vec::new(), self.request.describe_smaller_problem(&Objective::Total))
        };
        run.plan_with_advice(build_advice, |run| self.plan_cheapest_sum(run))
    }

    fn plan_cheapest_sum(self, run: &Run) -> Result<Computation<'a, Fraction>> {
        let (modulus, initial_table_bytes) =
            (self.request.build_task(Objective::Total)?.modulus, run.recorded_table_bytes());
        let plan_by_sizes = || -> Result<Computation<'a, Fraction>> {
            let computation = run.admit_computation(self.request.plan_entries_without_advice(Objective::All, run)?)?;
            Ok(computation.map(move |entries| Ok(evaluate_polynomial(entries, self.fugacity, modulus))))
        };
        // The tables of two solvers may not fit in memory together, so the first is replanned if it is cheaper.
        let seconds_by_sizes = match plan_by_sizes() {
            result if self.request.checkpoint_directory.is_some() => return result,
            Ok(computation) if computation.cost().seconds < FAST_COUNT_SECONDS => return Ok(computation),
            Ok(computation) => {
                let seconds = computation.cost().seconds;
                run.discard_plan(computation, initial_table_bytes);
                Ok(seconds)
            }
            Err(error) if error.kind() != ErrorKind::TooLarge => return Err(error),
            Err(limit_error) => Err(limit_error),
        };
        let modular_computation = ModularEvaluation::new(self, modulus, run).transpose();
        match (seconds_by_sizes, modular_computation.map(|plan| run.admit_computation(plan?.into_computation(run)?))) {
            (Ok(seconds), Some(Ok(modular_computation))) if modular_computation.cost().seconds < seconds => {
                Ok(modular_computation)
            }
            (Ok(_), modular_computation) => {
                run.discard_plan(modular_computation, initial_table_bytes);
                plan_by_sizes()
            }
            (Err(limit_error), modular_computation) => modular_computation.unwrap_or(Err(limit_error)),
        }
    }
}

/// Evaluates the polynomial at `fugacity` by Horner's method. `entries` holds the count of each size from 0.
fn evaluate_polynomial(entries: Entries, fugacity: &Fraction, modulus: Option<Modulus>) -> Fraction {
    let (mut sum, mut denominator_power) = (BigInt::ZERO, BigUint::one());
    for (index, (_, count)) in entries.into_iter().rev().enumerate() {
        if index > 0 {
            denominator_power *= fugacity.denominator();
        }
        sum = sum * fugacity.numerator() + BigInt::from(count * &denominator_power);
        if let Some(modulus) = modulus {
            sum = sum.mod_floor(&modulus.get().into());
        }
    }
    Fraction::new(sum, denominator_power)
}

/// Returns `fraction` modulo `modulus`, or `None` if its denominator is not invertible.
fn reduce_fraction(fraction: &Fraction, modulus: Modulus) -> Option<u64> {
    let numerator = modulus.reduce_signed(fraction.numerator());
    Some(modulus.mul(numerator, modulus.invert(modulus.reduce(fraction.denominator()))?))
}

/// Computes the partition function by evaluating the polynomial at the fugacity, with one pass for each modulus.
pub(super) struct ModularEvaluation<'a> {
    problem: Problem<'a>,
    fugacity: &'a Fraction,
    /// One task for each pass, followed by the verification task, if any.
    tasks: Vec<Task>,
    /// `None` if there is one pass, under the question's own modulus.
    reconstruction: Option<CrtReconstruction>,
    /// Caches the tables that the passes share.
    caching_run: Run,
}

/// The parameters for the Chinese remainder theorem, which reconstructs the non-negative integer `sum * scale +
/// offset`.
struct CrtReconstruction {
    primes: CrtBasis,
    scale: BigUint,
    offset: BigUint,
}

impl<'a> ModularEvaluation<'a> {
    /// Returns `None` if a modulus is too large for 32-bit residues, or a required inverse does not exist.
    pub(super) fn new(
        Ensemble { request, fugacity }: Ensemble<'a>,
        modulus: Option<Modulus>,
        run: &Run,
    ) -> Result<Option<Self>> {
        let (problem, caching_run) = (request.problem, run.with_planning_cache());
        let reconstruction =
            modulus.is_none().then(|| CrtReconstruction::new(problem, fugacity, &caching_run)).transpose()?;
        let moduli =
            reconstruction.as_ref().map_or(modulus.as_slice(), |reconstruction| reconstruction.primes.moduli());
        let verification = request.should_verify.then(|| (Modulus::select_check_modulus(modulus), true));
        let build_task = |(modulus, is_verification): (Modulus, bool)| {
            // The order of the symmetry group must be invertible.
            let (rows, cols) = problem.board.size().filter(|_| problem.is_up_to_shifts()).unwrap_or((1, 1));
            let is_coprime = |factor: u64| modulus.get().gcd(&factor) == 1;
            let is_order_invertible =
                !problem.is_up_to_symmetry || [POINT_GROUP_PRIME_PRODUCT, rows, cols].into_iter().all(is_coprime);
            let x = reduce_fraction(fugacity, modulus).filter(|_| modulus.fits_in_31_bits() && is_order_invertible)?;
            Some(Task { objective: Objective::EvaluateAt(x), modulus: Some(modulus), is_verification })
        };
        let tasks: Option<_> =
            moduli.iter().map(|&modulus| (modulus, false)).chain(verification).map(build_task).collect();
        Ok(tasks.map(|tasks| Self { problem, fugacity, tasks, reconstruction, caching_run }))
    }

    pub(super) fn into_computation(self, run: &Run) -> Result<Computation<'a, Fraction>> {
        let plan = self.plan_pass(&self.tasks[0], run)?.into_plan(run)?;
        let name = format!("{}, at the fugacity {}; passes to do: {}", plan.method(), self.fugacity, self.tasks.len());
        let cost = Cost { seconds: plan.cost.seconds * self.tasks.len() as f64, ..plan.cost };
        Ok(Computation::new(name, cost, move |progress| self.compute_sum(progress)))
    }

    /// Each pass is replanned, and its cost includes the planning.
    fn plan_pass(&self, task: &Task, run: &Run) -> Result<Computation<'a, Entries>> {
        run.with_planning_cache_of(&self.caching_run)
            .plan_computation(|run| planner::plan_entries(self.problem, task, run))
    }

    fn compute_sum(&self, progress: ProgressTracker) -> Result<Fraction> {
        let pass_progress = progress.with_fraction(1.0, self.tasks.len() as f64);
        let run_pass =
            |task: &Task| Ok(self.plan_pass(task, progress.run)?.execute_admitted(pass_progress)?.swap_remove(0).1);
        let residues: Vec<BigUint> = self.tasks.iter().map(run_pass).collect::<Result<_>>()?;
        let sum = match &self.reconstruction {
            None => Fraction::new(residues[0].clone().into(), BigUint::one()),
            Some(CrtReconstruction { primes, scale, offset }) => {
                let shifted_residues: Vec<BigUint> = residues.iter().map(|residue| residue * scale + offset).collect();
                Fraction::new(
                    BigInt::from(primes.reconstruct_from_unreduced(shifted_residues.iter())?)
                        - BigInt::from(offset.clone()),
                    scale.clone(),
                )
            }
        };
        let matches_sum = |(task, actual_residue): (&Task, &BigUint)| {
            task.modulus.and_then(|modulus| reduce_fraction(&sum, modulus)) == actual_residue.to_u64()
        };
        let is_verified = self.tasks.iter().zip(&residues).filter(|(task, _)| task.is_verification).all(matches_sum);
        if is_verified { Ok(sum) } else { Err(Error::check_failed("two independent counts differ")) }
    }
}

impl CrtReconstruction {
    fn new(problem: Problem, fugacity: &Fraction, run: &Run) -> Result<Self> {
        let conflicts = problem.build_full_model(run)?.model.conflicts;
        // Computing the bound needs counts of its own, so an infeasible sweep is rejected first.
        let probe_task = Task {
            objective: Objective::EvaluateAt(1),
            modulus: Some(Modulus::select_check_modulus(None)),
            is_verification: false,
        };
        planner::plan_entries(problem, &probe_task, run)?.into_plan(run)?;
        let max_piece_count = estimate::compute_size_bound(&conflicts) as u32;
        let max_fugacity_factor = fugacity.numerator().magnitude().max(fugacity.denominator()).pow(max_piece_count);
        let bound_bits = compute_proven_bit_bound(&conflicts, run)? as u64 + max_fugacity_factor.bits();
        let primes = CrtBasis::new(bound_bits as f64 + 1.0, PRIME_BITS, run)?;
        Ok(Self { primes, scale: fugacity.denominator().pow(max_piece_count), offset: BigUint::one() << bound_bits })
    }
}
