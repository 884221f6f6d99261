//! The answer format that a checkpoint directory stores: counts by size.

use boardcount_math::{Modulus, WideInt};
use boardcount_runtime::{Error, Result};
use num_bigint::BigUint;

/// Sizes or total weights in ascending order, each with its count. A total over all sizes is stored under size 0.
pub type Entries = Vec<(WideInt, BigUint)>;

/// Fails unless `entries` agree with `check_entries`, a second count modulo [`Modulus::select_check_modulus`] of
/// `modulus`.
pub fn verify_entries(entries: &Entries, modulus: Option<Modulus>, check_entries: &Entries) -> Result<()> {
    let modulus = Modulus::select_check_modulus(modulus).get();
    let reduced_entries = entries.iter().map(|(size, count)| (size.clone(), count % modulus));
    if reduced_entries.eq(check_entries.iter().cloned()) {
        Ok(())
    } else {
        Err(Error::check_failed("two independent counts differ"))
    }
}
