//! Finds and verifies the generating function of a transfer matrix's counts.
//!
//! Let v be the first vector and A the matrix of one *stride*, the cycles between two terms. A monic f with f(A) v = 0
//! is found modulo primes by Wiedemann's algorithm, and lifted to the integers. Horner's rule then evaluates f(A) v
//! exactly. If that is zero, every count satisfies f, whose degree bounds the order. The partial sums give the
//! numerator, and stay about as short as the coefficients of f.
//!
//! The degree d is at most the number of states, and is often far less. Each prime takes 2d strides, and verification
//! takes d.

use boardcount_math::Modulus;
use boardcount_math::recurrence::{
    self, KrylovSequence, ModularJump, Series, find_probable_annihilator, lift_polynomial,
};
use boardcount_runtime::{ProgressTracker, Result};
use num_bigint::BigInt;
use num_traits::Zero;

use super::arithmetic::Integers;
use super::matrix::{StateVector, TransferMatrix};
use super::metrics::MatrixMetrics;

/// A search with a lower estimated time runs on one thread.
const MIN_PARALLEL_SECONDS: f64 = 0.01;

/// The fraction of the time spent on the modular search. Verification takes the remainder.
const SEARCH_FRACTION: f64 = 0.7;

impl TransferMatrix {
    /// Returns the series of the counts after `first_cycle` cycles and every `stride` more. It may not be in lowest
    /// terms.
    pub fn compute_series(
        &self,
        metrics: MatrixMetrics,
        first_cycle: u64,
        stride: u64,
        progress: ProgressTracker,
    ) -> Result<Series> {
        let mut start_vector = StateVector::from_initial_vector(self, Integers);
        start_vector.advance_cycles(first_cycle, progress.without_reporting())?;
        let start_vector = start_vector.values;
        let stride_progress = progress
            .with_fraction(SEARCH_FRACTION, 2.0 * metrics.estimate_order() * metrics.estimate_prime_count(stride));
        let find_modular_annihilator = |prime: Modulus| {
            let state_vector =
                StateVector::new(self, prime, start_vector.iter().map(|count| prime.reduce_signed(count)).collect());
            find_probable_annihilator(StridedSequence { state_vector, stride, progress: stride_progress }, prime)
        };
        let verify = |polynomial: &[BigInt]| {
            let max_bits = polynomial.iter().chain(&start_vector).map(BigInt::bits).max().unwrap_or(0);
            progress.run.check_memory(
                metrics.estimate_verification_bytes(2.0 * max_bits as f64),
                "the proof of the recurrence",
            )?;
            self.verify_annihilator(
                polynomial,
                &start_vector,
                stride,
                progress.with_fraction(1.0 - SEARCH_FRACTION, 1.0),
            )
        };
        let is_parallel =
            metrics.estimate_series_cost(first_cycle, stride, progress.run).seconds > MIN_PARALLEL_SECONDS;
        lift_polynomial(is_parallel, find_modular_annihilator, verify, progress.run)?.divide_exactly(self.divisor)
    }

    /// Returns the series if `polynomial` annihilates `start_vector`, and otherwise `None`.
    fn verify_annihilator(
        &self,
        polynomial: &[BigInt],
        start_vector: &[BigInt],
        stride: u64,
        progress: ProgressTracker,
    ) -> Result<Option<Series>> {
        let denominator: Vec<BigInt> = polynomial.iter().rev().cloned().collect();
        let mut sum = StateVector::new(self, Integers, vec![BigInt::ZERO; start_vector.len()]);
        let mut numerator = Vec::new();
        for coefficient in &denominator {
            sum.advance_cycles(stride, progress.with_fraction(1.0, denominator.len() as f64))?;
            sum.values.iter_mut().zip(start_vector).for_each(|(sum, count)| *sum += count * coefficient);
            numerator.push(sum.compute_total());
        }
        Ok(sum.values.iter().all(Zero::is_zero).then(|| Series::new(numerator, denominator)))
    }

    /// Builds a jump modulo `prime`, which needs only one verified search. Its terms are not yet divided by `divisor`.
    pub(super) fn build_modular_jump(
        &self,
        prime: Modulus,
        metrics: MatrixMetrics,
        progress: ProgressTracker,
    ) -> Result<ModularJump> {
        let progress = progress.with_fraction(1.0, 4.0 * metrics.estimate_order());
        let mut state_vector = StateVector::from_initial_vector(self, prime);
        let make_sequence = |vector: &[u64]| StridedSequence {
            state_vector: StateVector::new(self, prime, vector.into()),
            stride: 1,
            progress,
        };
        let polynomial = recurrence::find_annihilator(&state_vector.values, prime, make_sequence)?;
        let mut initial_terms = Vec::new();
        for _ in 1..polynomial.len() {
            initial_terms.push(state_vector.compute_total());
            state_vector.advance_cycles(1, progress)?;
        }
        Ok(ModularJump::new(polynomial, initial_terms, prime))
    }
}

/// A residue vector that advances by `stride` cycles at a time.
struct StridedSequence<'a> {
    state_vector: StateVector<'a, Modulus>,
    stride: u64,
    /// Covers one stride.
    progress: ProgressTracker<'a>,
}

impl KrylovSequence for StridedSequence<'_> {
    fn values(&self) -> &[u64] {
        &self.state_vector.values
    }

    fn advance(&mut self) -> Result<()> {
        self.state_vector.advance_cycles(self.stride, self.progress)
    }
}
