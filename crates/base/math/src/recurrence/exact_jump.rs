//! Computes a distant term of a recurrence exactly (Fiduccia's algorithm).
//!
//! Let `r` be `x^h` modulo the characteristic polynomial, found by exponentiation by squaring. Then `a(h+i)` is the sum
//! of `r[j]*a(i+j)`, and `a(2h)` is the sum of `r[i]*a(h+i)`, which avoids the largest squaring. For order d, the cost
//! is about d products of half the term's length, and d^2 additions.
//!
//! The counts for a fixed number of pieces are eventually a polynomial in n, which Newton's forward difference formula
//! evaluates much faster.

use boardcount_runtime::machine::costs::bigint::{
    SECONDS_PER_WORD, SECONDS_PER_WORD_PRODUCT, estimate_product_seconds,
};
use boardcount_runtime::{Cost, ProgressTracker, Result, Run};
use num_bigint::BigInt;
use num_traits::Zero;

use super::differences::{compute_differences, evaluate_at};
use super::series::Series;
use super::squaring::square_polynomial;

/// Once the coefficients have this many bits and still double in length, the result's length is extrapolated from them.
const MIN_EXTRAPOLATION_BITS: u64 = 1 << 14;

/// The last squaring holds this many numbers of the term's length per unit of the order.
const PEAK_NUMBERS_PER_ORDER: f64 = 4.0;

/// The additions read the term's words this many times the square of the order.
const ADDITION_PASSES: f64 = 3.0;

/// The fraction of the progress that the squarings report. The final products report the remainder.
const SQUARING_FRACTION: f64 = 0.5;

pub struct ExactJump {
    /// Monic, and not divisible by x.
    characteristic_polynomial: Vec<BigInt>,
    /// The first `skipped_count` terms, which need not satisfy the recurrence, followed by `2 * order` terms that do.
    terms: Vec<BigInt>,
    skipped_count: usize,
    /// The forward differences of the terms after the skipped ones, if those are the values of a polynomial in n.
    differences: Option<Vec<BigInt>>,
}

/// Estimates the cost of a term of `term_bits` bits, where the last initial term has `initial_bits` bits.
pub fn estimate_exact_jump_cost(order: f64, initial_bits: f64, term_bits: f64, run: &Run) -> Cost {
    let word_count = term_bits / 64.0 + 1.0;
    // Each squaring takes twice the order in products, and about a third of the time of the next.
    let product_seconds =
        order * (estimate_product_seconds(word_count / 2.0) + 3.0 * estimate_product_seconds(word_count / 4.0));
    let midpoint_seconds = order * order * (word_count / 2.0) * (initial_bits / 64.0) * SECONDS_PER_WORD_PRODUCT;
    let addition_seconds = order * order * word_count * ADDITION_PASSES * SECONDS_PER_WORD;
    Cost {
        seconds: run.estimate_parallel_seconds(product_seconds + midpoint_seconds, order) + addition_seconds,
        bytes: PEAK_NUMBERS_PER_ORDER * order * word_count * 8.0,
    }
}

impl ExactJump {
    pub fn new(series: &Series, run: &Run) -> Result<Self> {
        let skipped_count = series.initial_term_count() - series.order();
        let terms = series.compute_terms(skipped_count + 2 * series.order(), run)?;
        let differences = find_polynomial_differences(series, &terms[skipped_count..], run)?;
        Ok(Self {
            characteristic_polynomial: series.denominator.iter().rev().cloned().collect(),
            terms,
            skipped_count,
            differences,
        })
    }

    /// Returns the term at `index`. A term that is too large is rejected after a few short squarings.
    pub fn compute_term(&self, index: u64, progress: ProgressTracker) -> Result<BigInt> {
        if let Some(term) = usize::try_from(index).ok().and_then(|index| self.terms.get(index)) {
            return Ok(term.clone());
        }
        let index = index - self.skipped_count as u64;
        if let Some(differences) = &self.differences {
            return Ok(evaluate_at(differences, index));
        }
        let remainder = self.compute_power_of_x(index / 2, progress)?;
        let terms = &self.terms[self.skipped_count + (index % 2) as usize..];
        let products = progress.run.map((0..remainder.len()).collect(), |i| {
            let midpoint_term: BigInt = remainder.iter().zip(&terms[i..]).map(|(factor, term)| factor * term).sum();
            progress.advance_by(1.0 - SQUARING_FRACTION, remainder.len() as f64)?;
            Ok(midpoint_term * &remainder[i])
        })?;
        Ok(products.into_iter().sum())
    }

    /// Returns `x^exponent` modulo the characteristic polynomial.
    fn compute_power_of_x(&self, exponent: u64, progress: ProgressTracker) -> Result<Vec<BigInt>> {
        let order = self.characteristic_polynomial.len() - 1;
        let (mut power, mut previous_bits) = (vec![BigInt::ONE], 0);
        for bit_index in (0..u64::BITS - exponent.leading_zeros()).rev() {
            let max_bits = power.iter().map(BigInt::bits).max().unwrap_or(0);
            if max_bits > MIN_EXTRAPOLATION_BITS && max_bits > previous_bits + previous_bits / 2 {
                let initial_bits = self.terms.last().map_or(0, BigInt::bits) as f64;
                let term_bits = max_bits as f64 * 2f64.powi(bit_index as i32 + 2);
                progress.run.admit_cost(estimate_exact_jump_cost(
                    order as f64,
                    initial_bits,
                    term_bits,
                    progress.run,
                ))?;
            }
            previous_bits = max_bits;
            power = square_polynomial(&power, progress.run)?;
            if exponent >> bit_index & 1 == 1 {
                power.insert(0, BigInt::ZERO);
            }
            while power.len() > order {
                progress.run.check_cancelled()?;
                let leading_coefficient = power.pop().unwrap_or_default();
                let lower_pairs = power.iter_mut().rev().zip(self.characteristic_polynomial[..order].iter().rev());
                lower_pairs.for_each(|(coefficient, factor)| *coefficient -= &leading_coefficient * factor);
            }
            // Each squaring reports half as much progress as the next.
            progress.advance_by(SQUARING_FRACTION, 2f64.powi(bit_index as i32 + 1))?;
        }
        Ok(power)
    }
}

/// Returns the forward differences of `terms`, or `None` unless they are the values of a polynomial in n. `terms` must
/// satisfy the recurrence and have length twice its order.
fn find_polynomial_differences(series: &Series, terms: &[BigInt], run: &Run) -> Result<Option<Vec<BigInt>>> {
    let order = series.order();
    // A polynomial needs the denominator (1 - x)^order. The linear coefficient rules out most others.
    if series.denominator.get(1).is_some_and(|coefficient| *coefficient != -BigInt::from(order)) {
        return Ok(None);
    }
    let mut low_order_differences = compute_differences(terms.to_vec(), run)?;
    let high_order_differences = low_order_differences.split_off(order);
    // The differences of order `order` also satisfy the recurrence, so `order` zeros imply that all are zero.
    Ok(high_order_differences.iter().all(Zero::is_zero).then_some(low_order_differences))
}
