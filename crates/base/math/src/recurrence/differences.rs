//! Newton's forward difference formula for a polynomial. The differences of d values take d^2 / 2 subtractions.

use boardcount_runtime::{Result, Run};
use num_bigint::BigInt;

/// Given the `values` at 0, 1, 2, ..., returns the forward differences at 0 of order 0, 1, 2, ...
pub(super) fn compute_differences(mut values: Vec<BigInt>, run: &Run) -> Result<Vec<BigInt>> {
    for k in 1..values.len() {
        run.check_cancelled()?;
        for i in (k..values.len()).rev() {
            let (lower, upper) = values.split_at_mut(i);
            upper[0] -= &lower[i - 1];
        }
    }
    Ok(values)
}

/// Returns the value at `index`: the sum over k of the k-th difference times `index` choose k.
pub(super) fn evaluate_at(differences: &[BigInt], index: u64) -> BigInt {
    let (mut sum, mut binomial) = (BigInt::ZERO, BigInt::ONE);
    for (k, difference) in (0..=index).zip(differences) {
        sum += difference * &binomial;
        binomial = binomial * (index - k) / (k + 1);
    }
    sum
}
