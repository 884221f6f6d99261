//! The counts of up to three pieces, from the numbers of small subgraphs of the conflict graph.

use boardcount_runtime::{Error, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::binomial;

#[derive(Default)]
pub(super) struct SubgraphCensus {
    pub(super) square_count: u128,
    pub(super) conflict_count: u128,
    /// Pairs of conflicts that share a square. These and the triangles are counted only for three pieces.
    pub(super) wedge_count: BigUint,
    pub(super) triangle_count: BigUint,
}

impl SubgraphCensus {
    /// Returns the placement counts for the sizes 0 to 2, or 0 to 3 if `includes_triples`.
    pub(super) fn into_placement_counts(self, includes_triples: bool) -> Result<Vec<BigUint>> {
        let (square_count, conflict_count) = (BigInt::from(self.square_count), BigInt::from(self.conflict_count));
        let count_subsets = |size: u8| binomial(square_count.clone(), size.into());
        let mut counts = vec![count_subsets(0), count_subsets(1), count_subsets(2) - &conflict_count];
        if includes_triples {
            counts.push(
                count_subsets(3) - conflict_count * (&square_count - 2) + BigInt::from(self.wedge_count)
                    - BigInt::from(self.triangle_count),
            );
        }
        counts.into_iter().map(convert_to_unsigned).collect()
    }
}

pub(super) fn convert_to_unsigned(count: BigInt) -> Result<BigUint> {
    count.try_into().map_err(|_| Error::check_failed("an inclusion-exclusion count of up to three pieces is negative"))
}
