//! The exact counts from which an occupancy map is derived.

use boardcount_board::Map;
use boardcount_math::fraction::divide_to_f64;
use boardcount_math::{Fraction, Weight};
use boardcount_runtime::{Error, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// An occupancy map, with the number of placements that it covers.
pub struct Occupancy {
    /// For each square, the number of placements with a piece there.
    pub map: Map<BigUint>,
    /// The size or weight of each placement; `None` if all sizes are included or the selected entry does not exist.
    pub k: Option<Weight>,
    pub placement_count: BigUint,
    /// The factor that converts a count to a sum under the fugacity. It is 1 without a fugacity.
    pub(crate) scale: Fraction,
}

impl Occupancy {
    /// Returns, for each square, the fraction of the placements with a piece there. Fails if there is no placement.
    pub fn compute_fractions(&self) -> Result<Map<f64>> {
        if self.placement_count.is_zero() {
            return Err(Error::invalid(
                "there is no such placement, so the squares have no shares; \
                 change the number of pieces or the constraints",
            ));
        }
        Ok(self.map.map_values(|count| divide_to_f64(count, &self.placement_count)))
    }

    /// Returns, for each square, the sum under the fugacity of the placements with a piece there.
    pub fn compute_sums(&self) -> Map<Fraction> {
        let scale = &self.scale;
        self.map.map_values(|count| {
            Fraction::new(BigInt::from(count.clone()) * scale.numerator(), scale.denominator().clone())
        })
    }
}
