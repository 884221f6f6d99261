//! Computes a power of x modulo a monic polynomial, using exponentiation by squaring. Each reduction is two products
//! with a precomputed reciprocal (Barrett reduction), so there is no division and any modulus works. Coefficients are
//! ordered from the lowest degree.

use boardcount_runtime::{ProgressTracker, Result};
use num_bigint::BigUint;

use crate::{Modulus, polynomial};

/// Returns the first `max_terms` coefficients of `a * b`.
pub(super) fn multiply_truncated(a: &[u64], b: &[u64], max_terms: usize, modulus: Modulus) -> Vec<u64> {
    const MAX_SCHOOLBOOK_TERMS: usize = 200;
    if a.len().min(b.len()) <= MAX_SCHOOLBOOK_TERMS {
        let term_count = if a.is_empty() || b.is_empty() { 0 } else { max_terms.min(a.len() + b.len() - 1) };
        let compute_term = |degree: usize| {
            let (first_index, last_index) = (degree.saturating_sub(b.len() - 1), degree.min(a.len() - 1));
            modulus.compute_dot_product(
                a[first_index..=last_index]
                    .iter()
                    .copied()
                    .zip(b[degree - last_index..=degree - first_index].iter().rev().copied()),
            )
        };
        return (0..term_count).map(compute_term).collect();
    }
    let to_big = |terms: &[u64]| terms.iter().map(|&term| BigUint::from(term)).collect::<Vec<_>>();
    polynomial::multiply_truncated(&to_big(a), &to_big(b), max_terms).iter().map(|term| modulus.reduce(term)).collect()
}

/// Returns the first `term_count` coefficients of `1 / series` by Newton's iteration. `series[0]` must be 1.
fn invert_series(series: &[u64], term_count: usize, modulus: Modulus) -> Vec<u64> {
    let mut inverse = vec![series[0]];
    while inverse.len() < term_count {
        let precision = term_count.min(2 * inverse.len());
        let error = multiply_truncated(series, &inverse, precision, modulus).split_off(inverse.len());
        let correction = multiply_truncated(&inverse, &error, precision - inverse.len(), modulus);
        inverse.extend(correction.into_iter().map(|term| modulus.sub(0, term)));
    }
    inverse
}

/// Returns `x^exponent` modulo the monic polynomial `divisor`, with coefficients modulo `modulus`.
pub fn compute_power_of_x(
    exponent: u64,
    divisor: &[u64],
    modulus: Modulus,
    progress: ProgressTracker,
) -> Result<Vec<u64>> {
    let degree = divisor.len() - 1;
    let reverse = |terms: &[u64]| terms.iter().rev().copied().collect::<Vec<_>>();
    let reciprocal = invert_series(&reverse(divisor), degree, modulus);
    let mut power = vec![1 % modulus.get(); degree.min(1)];
    let bit_count = u64::BITS - exponent.leading_zeros();
    for bit_index in (0..bit_count).rev().filter(|_| degree > 0) {
        power = multiply_truncated(&power, &power, usize::MAX, modulus);
        if exponent >> bit_index & 1 == 1 {
            power.insert(0, 0);
        }
        if power.len() > degree {
            let reversed_high_terms = reverse(&power.split_off(degree));
            let quotient =
                reverse(&multiply_truncated(&reversed_high_terms, &reciprocal, reversed_high_terms.len(), modulus));
            let subtrahend = multiply_truncated(&quotient, divisor, degree, modulus);
            power.iter_mut().zip(subtrahend).for_each(|(term, subtrahend)| *term = modulus.sub(*term, subtrahend));
        }
        progress.advance_by(1.0, bit_count.into())?;
    }
    Ok(power)
}
