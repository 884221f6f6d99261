//! Squares a polynomial of d large coefficients by evaluation at 0, 1, ..., 2d - 2 and interpolation (Toom-Cook).
//!
//! That takes 2d - 1 squarings of numbers as long as a coefficient, and about d^2 additions. Kronecker substitution
//! would take one product 2d times as long, which costs far more and is single-threaded.

use boardcount_runtime::{Result, Run};
use num_bigint::BigInt;

use super::differences::compute_differences;
use crate::polynomial::multiply_signed;

/// Kronecker substitution is used if the coefficients have at most this many bits plus those that evaluation would add.
const MIN_INTERPOLATION_BITS: u64 = if cfg!(test) { 0 } else { 1 << 12 };

pub(super) fn square_polynomial(polynomial: &[BigInt], run: &Run) -> Result<Vec<BigInt>> {
    let max_bits = polynomial.iter().map(BigInt::bits).max().unwrap_or(0);
    let point_count = (2 * polynomial.len()).saturating_sub(1);
    if max_bits <= MIN_INTERPOLATION_BITS + point_count as u64 * u64::from((point_count + 1).ilog2()) {
        return Ok(multiply_signed(polynomial, polynomial));
    }
    let values = run.map((0..point_count).collect(), |point| {
        run.check_cancelled()?;
        let value = polynomial.iter().rfold(BigInt::ZERO, |value, coefficient| value * point + coefficient);
        Ok(&value * &value)
    })?;
    interpolate_values(values, run)
}

/// Interpolates in Newton's form: the k-th difference at 0, over k!, is the coefficient of x (x - 1) ... (x - k + 1).
fn interpolate_values(values: Vec<BigInt>, run: &Run) -> Result<Vec<BigInt>> {
    let (mut coefficients, mut factorial) = (compute_differences(values, run)?, BigInt::ONE);
    for (k, difference) in coefficients.iter_mut().enumerate().skip(1) {
        factorial *= k;
        *difference /= &factorial;
    }
    // Horner's rule multiplies the tail by x - k, for each k from the last down.
    for k in (1..coefficients.len()).rev() {
        run.check_cancelled()?;
        for i in k..coefficients.len() - 1 {
            let subtrahend = &coefficients[i + 1] * k;
            coefficients[i] -= subtrahend;
        }
    }
    Ok(coefficients)
}
