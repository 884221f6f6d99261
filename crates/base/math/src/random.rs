//! A seeded pseudorandom generator (SplitMix64), so that estimates and samples are reproducible on every machine.

use num_bigint::BigUint;

/// The field is the generator's state.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Returns a uniform number below `limit`. The few values that would bias the result are rejected (Lemire, 2019).
    pub fn sample_below(&mut self, limit: u64) -> u64 {
        loop {
            let product = u128::from(self.next_u64()) * u128::from(limit);
            if product as u64 >= limit || product as u64 >= limit.wrapping_neg() % limit {
                return (product >> 64) as u64;
            }
        }
    }

    /// Returns a uniform number below `limit`, which must be nonzero.
    pub fn sample_big_below(&mut self, limit: &BigUint) -> BigUint {
        let digit_count = limit.bits().div_ceil(32);
        loop {
            let number = BigUint::new((0..digit_count).map(|_| self.next_u64() as u32).collect())
                >> (32 * digit_count - limit.bits());
            if number < *limit {
                return number;
            }
        }
    }
}
