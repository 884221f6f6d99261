//! The mean over the symmetries in Burnside's lemma. The division must be exact, which checks the summed counts.

use boardcount_runtime::{Error, Result};
use num_integer::Integer;

/// Returns `sum / symmetry_count`, or an error if the remainder is not zero.
pub fn compute_exact_mean<T: Integer + From<u64>>(sum: &T, symmetry_count: u64) -> Result<T> {
    let (mean, remainder) = sum.div_rem(&symmetry_count.into());
    if !remainder.is_zero() {
        return Err(Error::check_failed(format!(
            "the sum over {symmetry_count} symmetries is not divisible by {symmetry_count}"
        )));
    }
    Ok(mean)
}
