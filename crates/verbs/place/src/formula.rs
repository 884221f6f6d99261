//! The number of ways to place k leapers on an n x n board, as a polynomial in n.
//!
//! Each term of the cluster expansion (see `solvers::cluster_expansion`) is linear in each side length that is at least
//! (k - 1) r, where r is the piece's range, so four boards determine it as a quadratic in n. The series is then
//! exponentiated by Newton's identities, with polynomial coefficients. Nothing is fitted: a fifth board verifies the
//! result, and smaller boards find the minimum n for which it holds. Counting those boards dominates the cost.

use std::fmt;

use boardcount_board::{Axis, Board, Grid, MAX_SIDE_LENGTH};
use boardcount_math::{format_sum, label_powers};
use boardcount_moves::{LeapSet, Moves};
use boardcount_piece::{Piece, Term};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::machine::costs::bigint;
use boardcount_runtime::{Computation, ComputationQueue, Cost, Error, ProgressTracker, Result, Run};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::count_request::{CountRequest, SizeRequest};
use super::planner::independent::plan_grid_count;
use super::problem::{ConflictSource, Problem};
use super::size_counts::CountComputation;
use super::solvers::cluster_expansion::plan_logarithm;

/// The time to compute the coefficients grows at least as the fourth power of the piece count.
const MAX_PIECES: u64 = 300;

/// A count as a polynomial in the side n of a square board, returned by [`formula`].
///
/// It displays in a form that PARI/GP and SymPy's `sympify` read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    coefficients: Vec<BigInt>,
    denominator: BigUint,
    min_valid_n: u64,
}

/// Derives the number of ways to place `k` leapers on an n x n board, and checks it against a direct count.
///
/// ```
/// use boardcount::{Run, formula};
///
/// let two_kings = formula(&"king".parse()?, 2, &Run::new())?;
/// assert_eq!(two_kings.to_string(), "(n^4 - 9*n^2 + 12*n - 4)/2");
/// assert_eq!((two_kings.least_n(), two_kings.count(3)), (1, Some(16u8.into())));
/// # Ok::<(), boardcount::Error>(())
/// ```
///
/// It costs a few counts by [`place`](crate::place) on boards of side about (k - 1) r, where r is the piece's range.
/// Unlimited riders are rejected, and so is a `k` above 300.
pub fn formula(piece: &Piece, k: u64, run: &Run) -> Result<Formula> {
    plan_formula(piece, k, run)?.execute(run)
}

/// Plans the computation of [`formula`].
pub fn plan_formula(piece: &Piece, k: u64, run: &Run) -> Result<Computation<'static, Formula>> {
    if piece.captures.iter().any(|term| matches!(term, Term::Ray(ray) if ray.max_step_count.is_none())) {
        return Err(Error::invalid(
            "formula takes only leapers: a rider attacks across the whole board, so its count is in general not a \
             single polynomial in n. Give it a range, as in R3, or count each board with place",
        ));
    }
    if piece.captures.contains(&Term::Graph) {
        return Err(Error::invalid("formula counts on a plain board, not on a graph; count a graph with place"));
    }
    if piece.captures.contains(&Term::Pipes) {
        return Err(Error::invalid("formula counts on a plain board, which has no pipes; for single steps, use wazir"));
    }
    if k > MAX_PIECES {
        return Err(Error::too_large(format!("formula takes at most {MAX_PIECES} pieces, not {k}")));
    }
    let (board, piece_count) = (Board::plain(MAX_SIDE_LENGTH, MAX_SIDE_LENGTH)?, k as usize);
    let ConflictSource::Grid(captures) = Problem::new(piece, &board).build_conflict_source(run)? else {
        unreachable!("the board is a grid")
    };
    let leaps = captures
        .to_leap_set()
        .ok_or_else(|| Error::too_large("this piece has too many moves for a formula; count each board with place"))?;
    let offset_bounds = captures.compute_offset_bounds();
    let base_side_lengths =
        [offset_bounds.rows, offset_bounds.cols].map(|range| range.max_abs() * (k.max(1) as i64 - 1));
    let explanation = format!("the formula comes from boards of {}x{}", base_side_lengths[0], base_side_lengths[1]);
    let advice = message![explanation, "; a smaller ", option("k"), " would need less"];
    run.plan_with_advice(move |_| advice.clone(), |run| plan_derivation(leaps, base_side_lengths, piece_count, run))
}

fn plan_derivation(
    leaps: LeapSet,
    base_side_lengths: [i64; 2],
    piece_count: usize,
    run: &Run,
) -> Result<Computation<'static, Formula>> {
    let request = CountRequest::new_exact(SizeRequest::UpTo(piece_count));
    let board_sizes = [(0, 0), (0, 1), (1, 0), (1, 1)]
        .map(|(extra_rows, extra_cols)| [base_side_lengths[0] + extra_rows, base_side_lengths[1] + extra_cols]);
    let min_proven_n = base_side_lengths[0].max(base_side_lengths[1]);
    // The verification is replanned just before it runs, so that its tables are not in memory until then.
    let verification_plan = run
        .plan_computation(|run| plan_direct_count(&leaps, min_proven_n + 2, request.to_verification(), run))?
        .into_plan(run)?;
    let owned_leaps = leaps.clone();
    let plan_board = move |side_lengths: &[i64; 2], run: &Run| {
        plan_logarithm(&owned_leaps, side_lengths.map(Axis::without_wrap), piece_count, request, plan_grid_count, run)
    };
    let logarithm_computations = ComputationQueue::plan_all(board_sizes.into(), plan_board, run)?;
    let cost = verification_plan
        .cost
        .followed_by(Cost { seconds: bigint::FORMULA_BASE_SECONDS * (piece_count as f64).powi(4), bytes: 0.0 });
    let computation = logarithm_computations.and_then(cost, move |logarithms, progress| {
        let mut formula = Formula::from_series(&logarithms, base_side_lengths, progress.run)?;
        let modulus = BigInt::from(request.to_verification().modulus.map_or(1, |prime| prime.get()));
        let verification = plan_direct_count(&leaps, min_proven_n + 2, request.to_verification(), progress.run)?;
        let direct_count = BigInt::from(verification.execute_admitted(progress)?.get_count(piece_count));
        if !formula.compute_residual(direct_count, min_proven_n + 2).is_multiple_of(&modulus) {
            return Err(Error::check_failed("the formula differs from a direct count"));
        }
        formula.min_valid_n =
            formula.find_min_valid_n(min_proven_n, &leaps, piece_count, progress.without_reporting())? as u64;
        Ok(formula)
    });
    Ok(computation.map_method_name(|inner_name| {
        format!("cluster series from boards up to {0}x{0}, by {inner_name}", min_proven_n + 2)
    }))
}

/// Plans the counts on a square board. `request` must ask for every size up to a limit, so that the planner cannot
/// choose the cluster expansion.
fn plan_direct_count(leaps: &LeapSet, side_length: i64, request: CountRequest, run: &Run) -> Result<CountComputation> {
    plan_grid_count(
        Moves::from_leaps(
            leaps.clone(),
            Grid::from_axes(Axis::without_wrap(side_length), Axis::without_wrap(side_length)),
        ),
        request,
        run,
    )
}

impl Formula {
    /// `logarithms` holds the series of the logarithm of the independence polynomial for four boards: the base `rows` x
    /// `cols`, then with one more column, one more row, and both.
    fn from_series(logarithms: &[Vec<BigInt>], [rows, cols]: [i64; 2], run: &Run) -> Result<Self> {
        let piece_count = logarithms[0].len() - 1;
        let interpolate_quadratic = |order: usize| {
            let [base, wider, taller, wider_and_taller] =
                [0, 1, 2, 3].map(|board_index| &logarithms[board_index][order]);
            let (row_slope, col_slope, area_slope) =
                (taller - base, wider - base, wider_and_taller - taller - wider + base);
            let constant = base - &row_slope * rows - &col_slope * cols + &area_slope * rows * cols;
            [constant, row_slope + col_slope - &area_slope * (rows + cols), area_slope]
        };
        let quadratics: Vec<[BigInt; 3]> = (0..=piece_count).map(interpolate_quadratic).collect();
        // Newton's identity, with each count multiplied by k! to keep it an integer.
        let mut scaled_counts = vec![vec![BigInt::one()]];
        for k in 1..=piece_count {
            let (mut sum, mut falling_factorial) = (vec![BigInt::ZERO; 2 * k + 1], BigInt::one());
            for order in 1..=k {
                run.check_cancelled()?;
                for (power, term_coefficient) in quadratics[order].iter().enumerate() {
                    let factor = term_coefficient * &falling_factorial;
                    sum[power..]
                        .iter_mut()
                        .zip(&scaled_counts[k - order])
                        .for_each(|(sum, coefficient)| *sum += &factor * coefficient);
                }
                falling_factorial *= k - order;
            }
            scaled_counts.push(sum);
        }
        // The leading coefficient is 1, so the fraction is in lowest terms.
        Ok(Self {
            coefficients: scaled_counts.swap_remove(piece_count),
            denominator: (1..=piece_count).product(),
            min_valid_n: 0,
        })
    }

    fn evaluate_numerator(&self, n: BigInt) -> BigInt {
        self.coefficients.iter().rev().fold(BigInt::ZERO, |value, coefficient| value * &n + coefficient)
    }

    /// Returns the formula's value at `n` minus `count`, times the denominator.
    fn compute_residual(&self, count: BigInt, n: i64) -> BigInt {
        self.evaluate_numerator(n.into()) - count * BigInt::from(self.denominator.clone())
    }

    /// Finds the minimum valid n by descending from `min_proven_n` while direct counts agree.
    fn find_min_valid_n(
        &self,
        min_proven_n: i64,
        leaps: &LeapSet,
        piece_count: usize,
        progress: ProgressTracker,
    ) -> Result<i64> {
        let request = CountRequest::new_exact(SizeRequest::UpTo(piece_count));
        for n in (0..min_proven_n).rev() {
            let count =
                plan_direct_count(leaps, n, request, progress.run)?.execute_admitted(progress)?.get_count(piece_count);
            if !self.compute_residual(count.into(), n).is_zero() {
                return Ok(n + 1);
            }
        }
        Ok(0)
    }

    /// The count on n x n; `None` below [`Self::least_n`].
    pub fn count(&self, n: u64) -> Option<BigUint> {
        (n >= self.min_valid_n).then(|| self.evaluate_numerator(n.into()).magnitude() / &self.denominator)
    }

    /// The numerator's coefficients, from the constant term up.
    pub fn coefficients(&self) -> &[BigInt] {
        &self.coefficients
    }

    /// The common denominator of the coefficients.
    pub fn denominator(&self) -> &BigUint {
        &self.denominator
    }

    /// The formula holds for every n from this one, and not for the one before.
    pub fn least_n(&self) -> u64 {
        self.min_valid_n
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sum = format_sum(label_powers(&self.coefficients, 'n').rev());
        if self.denominator.is_one() {
            write!(formatter, "{sum}")
        } else {
            write!(formatter, "({sum})/{}", self.denominator)
        }
    }
}
