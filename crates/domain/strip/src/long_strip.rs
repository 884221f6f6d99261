//! Counts on one long board by its transfer matrix, if that is faster than the verb's other solvers.

use std::ops::ControlFlow;

use boardcount_board::{Board, MAX_SIDE_LENGTH, Square};
use boardcount_math::Modulus;
use boardcount_math::progression::Progression;
use boardcount_runtime::machine::costs::transfer_matrix::{PLANNING_SECONDS_PER_SQUARE, SECONDS_PER_ARC};
use boardcount_runtime::{Computation, ErrorKind, Partitioning, ProgressTracker, Result, Run};
use boardcount_transfer::{TermStrategy, TransferMatrix};
use num_bigint::BigUint;

use super::matrix::{LazyMatrix, MAX_QUICK_ARCS};
use super::problem::StripProblem;
use super::shape::{Side, Strip};

/// A board is treated as a strip only if its length is at least `MIN_LENGTH` and `MIN_ASPECT_RATIO` times its width.
const MIN_LENGTH: u64 = 64;
const MIN_ASPECT_RATIO: u64 = 4;

/// The length must also be at least this multiple of `StripProblem::base_length`.
const MIN_BASE_LENGTH_MULTIPLE: u64 = 4;

/// If another solver takes less than this, estimating a large matrix is not worthwhile.
const QUICK_ALTERNATIVE_SECONDS: f64 = 1.0;

/// A compiled sweep is at most about this many times as fast as stepping with a matrix.
const MAX_SWEEP_SPEEDUP: f64 = 10.0;

/// A lower bound on the time to plan another solver, however small the board.
const MIN_PLANNING_SECONDS: f64 = 2e-3;

type CountComputation = Computation<'static, BigUint>;

/// A plain board that is long enough for a transfer matrix to be worthwhile.
pub struct LongStrip<'a> {
    board: &'a Board,
    pub strip: Strip,
    length: u64,
}

impl<'a> LongStrip<'a> {
    pub fn from_board(board: &'a Board) -> Option<Self> {
        let (row_count, col_count) = board.size()?;
        let strip = Strip::from_board(if row_count > col_count { Side::Rows } else { Side::Cols }, board).ok()?;
        let length = row_count.max(col_count);
        (length >= MIN_LENGTH.max(MIN_ASPECT_RATIO * strip.width)).then_some(Self { board, strip, length })
    }

    /// Returns `squares`, each anchored to the nearer end of the strip: those in the far half get a negative
    /// coordinate.
    pub fn anchor_squares(&self, squares: &[Square]) -> Result<Vec<Square>> {
        let anchor_square = |&square: &Square| {
            let Square { row, col } = self.board.resolve_square(square)?;
            let ([along, across], length) = (self.strip.orient_axes([row, col]), self.length as i64);
            let [row, col] = self.strip.orient_axes([if along > length / 2 { along - length } else { along }, across]);
            Ok(Square::new(row, col))
        };
        squares.iter().map(anchor_square).collect()
    }

    fn square_count(&self) -> f64 {
        self.length as f64 * self.strip.width as f64
    }

    /// Returns the number of applications of the matrix (cycles) at this strip's length, as a progression of one term.
    fn compute_cycle_counts(&self, problem: &StripProblem) -> Progression {
        Progression::from_single_term(self.length - problem.base_length)
    }

    pub fn plan_count(&self, problem: &StripProblem, modulus: Option<Modulus>, run: &Run) -> Result<CountComputation> {
        Ok(plan_matrix_count(
            LazyMatrix::build_or_estimate(problem, run)?,
            self.compute_cycle_counts(problem),
            modulus,
            run,
        ))
    }

    /// Plans the count by the matrix or by `plan_alternative`, whichever is cheaper. The alternative is not planned if
    /// the matrix is faster than any solver that visits every square.
    pub fn plan_count_or_alternative<'b, T: Send + 'b>(
        &self,
        problem: Result<StripProblem>,
        modulus: Option<Modulus>,
        convert_result: impl FnOnce(Computation<'b, BigUint>) -> Result<Computation<'b, T>>,
        plan_alternative: impl FnOnce() -> Result<Computation<'b, T>>,
        run: &Run,
    ) -> Result<Computation<'b, T>> {
        let problem = match problem {
            Ok(problem) if self.length >= MIN_BASE_LENGTH_MULTIPLE * problem.base_length => problem,
            Err(error) if self.length > MAX_SIDE_LENGTH && error.kind() == ErrorKind::TooLarge => return Err(error),
            _ => return plan_alternative(),
        };
        let min_alternative_seconds = MIN_PLANNING_SECONDS + PLANNING_SECONDS_PER_SQUARE * self.square_count();
        let quick_matrix = match LazyMatrix::try_build(
            &problem,
            ((min_alternative_seconds / SECONDS_PER_ARC) as usize).min(MAX_QUICK_ARCS.get(run.tuning)),
            run,
        ) {
            // The alternative reports the error in terms of the user's own board.
            Err(error) if error.kind() == ErrorKind::Invalid && self.length <= MAX_SIDE_LENGTH => {
                return plan_alternative();
            }
            quick_matrix => quick_matrix?,
        };
        let cycle_counts = self.compute_cycle_counts(&problem);
        let strategy = quick_matrix
            .as_ref()
            .map(|matrix| TermStrategy::select_cheapest(matrix.metrics, matrix.divisor, cycle_counts, modulus, run));
        let is_clearly_fastest = strategy.is_some_and(|strategy| {
            let min_sweep_seconds = min_alternative_seconds + strategy.iteration_seconds / MAX_SWEEP_SPEEDUP;
            strategy.cost().seconds < min_sweep_seconds && run.admit_cost(strategy.cost()).is_ok()
        });
        let quick_computation = match quick_matrix.map(|matrix| plan_matrix_count(matrix, cycle_counts, modulus, run)) {
            Some(computation) if is_clearly_fastest => return convert_result(computation),
            quick_computation => quick_computation,
        };
        let alternative = match plan_alternative().and_then(|alternative| run.admit_computation(alternative)) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                return convert_result(quick_computation.map_or_else(|| self.plan_count(&problem, modulus, run), Ok)?);
            }
            alternative => alternative?,
        };
        let matrix_computation = match quick_computation {
            None if alternative.cost().seconds > QUICK_ALTERNATIVE_SECONDS => {
                let matrix = LazyMatrix::plan_within_seconds(&problem, alternative.cost().seconds, run)?;
                matrix.map(|matrix| plan_matrix_count(matrix, cycle_counts, modulus, run))
            }
            quick_computation => quick_computation,
        };
        let beats_alternative = |matrix_computation: &CountComputation| {
            matrix_computation.cost().seconds < alternative.cost().seconds
                && run.admit_cost(matrix_computation.cost()).is_ok()
        };
        matrix_computation.filter(beats_alternative).map_or(Ok(alternative), convert_result)
    }
}

/// The plan has one part, because this computation has no passes to checkpoint.
fn plan_matrix_count(
    lazy_matrix: LazyMatrix,
    cycle_counts: Progression,
    modulus: Option<Modulus>,
    run: &Run,
) -> CountComputation {
    let divisor = lazy_matrix.divisor;
    let choose_strategy =
        move |metrics, run: &Run| TermStrategy::select_cheapest(metrics, divisor, cycle_counts, modulus, run);
    let compute_count = move |strategy: TermStrategy, matrix: &TransferMatrix, progress: ProgressTracker| {
        let mut count = BigUint::ZERO;
        strategy.visit_counts(matrix, cycle_counts, progress, &mut |value| {
            count = value;
            ControlFlow::Break(())
        })?;
        Ok(count)
    };
    let mut computation = lazy_matrix.plan_count(choose_strategy, compute_count, run);
    computation.plan.parts = Some(Partitioning { useful_part_count: 1, part_cost: computation.cost() });
    computation
}
