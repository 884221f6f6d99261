//! Lists and samples placements by unranking.

use boardcount_math::Random;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};
use num_bigint::BigUint;
use num_traits::Zero;

use crate::size_counts::{PlacementSource, Ranking};

pub(super) fn build_no_placement_error() -> Error {
    let k = option("k");
    let cause = "there is no such placement to sample: the pieces do not fit, or cannot satisfy the rule";
    Error::invalid(cause).with_advice(message![
        k.with_keyword("max"),
        " selects the maximum number of pieces, and ",
        k.with_keyword("min"),
        " the minimum"
    ])
}

/// Creates a source that lists every placement once, in order of rank.
pub(super) fn create_sequential_source(Ranking { placement_count, unrank }: Ranking) -> PlacementSource {
    let mut next_rank = BigUint::ZERO;
    Box::new(move |batch_size, progress| {
        let ranks: Vec<_> =
            (0..batch_size).map(|index| &next_rank + index).take_while(|rank| *rank < placement_count).collect();
        next_rank += batch_size;
        (!ranks.is_empty()).then(|| unrank(ranks, progress)).transpose()
    })
}

/// Creates a source that samples placements by drawing uniform random ranks. Fails if there is no placement.
pub(super) fn create_random_source(
    Ranking { placement_count, unrank }: Ranking,
    mut random: Random,
) -> Result<PlacementSource> {
    if placement_count.is_zero() {
        return Err(build_no_placement_error());
    }
    Ok(Box::new(move |batch_size, progress| {
        unrank((0..batch_size).map(|_| random.sample_big_below(&placement_count)).collect(), progress).map(Some)
    }))
}
