//! Unranking: finds a counted path from its index. Listing and uniform sampling are built on it.

use boardcount_runtime::{Result, Run};
use num_bigint::BigUint;

/// A finite set of paths, numbered from 0 by *rank*.
pub(super) trait RankedPaths: Send + Sync {
    fn path_count(&self) -> BigUint;

    /// Returns the vertices of the path with the given `rank`, which must be less than the path count.
    fn unrank_path(&self, rank: &BigUint, run: &Run) -> Result<Vec<u32>>;
}

/// Returns `true` if `rank` is less than `count`. Otherwise subtracts `count` from `rank` and returns `false`.
pub(super) fn select_or_skip(rank: &mut BigUint, count: &BigUint) -> bool {
    let is_within = *rank < *count;
    if !is_within {
        *rank -= count;
    }
    is_within
}
