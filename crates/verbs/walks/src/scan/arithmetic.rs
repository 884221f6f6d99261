//! The number types of a scan: 32-bit or 64-bit residues, or big integers.

use boardcount_math::Modulus;
use num_bigint::BigUint;
use num_traits::Zero;

/// The bytes of a big integer, excluding its digits.
pub(super) const BIG_INT_OVERHEAD_BYTES: f64 = 48.0;

pub(super) trait Arithmetic: Copy {
    type Count: Clone + Default + Zero + From<u8> + Into<BigUint>;

    fn add(self, sum: &mut Self::Count, other: &Self::Count);

    /// `other` must have been added to `sum` earlier.
    fn subtract(self, sum: &mut Self::Count, other: &Self::Count);

    /// Returns the memory of the counts, or `None` if they have a fixed size.
    fn estimate_bytes(_counts: &[Self::Count]) -> Option<f64> {
        None
    }

    /// Sets `count` to zero unless `condition` holds.
    #[inline]
    fn zero_unless(count: &mut Self::Count, condition: bool) {
        if !condition {
            count.set_zero();
        }
    }
}

/// Arithmetic modulo the field value, a modulus below 2^31. The operations are branch-free, so loops over them are
/// vectorised.
#[derive(Clone, Copy)]
pub(super) struct Modular32(u32);

#[derive(Clone, Copy)]
pub(super) struct ExactArithmetic;

impl Modular32 {
    pub(super) fn new(modulus: Modulus) -> Self {
        Self(modulus.get() as u32)
    }

    /// Returns the residue of the signed `number`, which must be in `-modulus..modulus`.
    #[inline]
    fn normalise_residue(self, number: u32) -> u32 {
        number.wrapping_add(self.0 & (number.cast_signed() >> 31).cast_unsigned())
    }
}

impl Arithmetic for Modular32 {
    type Count = u32;

    #[inline]
    fn add(self, sum: &mut u32, other: &u32) {
        *sum = self.normalise_residue(sum.wrapping_sub(self.0).wrapping_add(*other));
    }

    #[inline]
    fn subtract(self, sum: &mut u32, other: &u32) {
        *sum = self.normalise_residue(sum.wrapping_sub(*other));
    }

    #[inline]
    fn zero_unless(count: &mut u32, condition: bool) {
        *count *= u32::from(condition);
    }
}

impl Arithmetic for Modulus {
    type Count = u64;

    #[inline]
    fn add(self, sum: &mut u64, other: &u64) {
        *sum = Modulus::add(self, *sum, *other);
    }

    #[inline]
    fn subtract(self, sum: &mut u64, other: &u64) {
        *sum = self.sub(*sum, *other);
    }
}

impl Arithmetic for ExactArithmetic {
    type Count = BigUint;

    fn add(self, sum: &mut BigUint, other: &BigUint) {
        *sum += other;
    }

    fn subtract(self, sum: &mut BigUint, other: &BigUint) {
        *sum -= other;
    }

    fn estimate_bytes(counts: &[BigUint]) -> Option<f64> {
        Some(BIG_INT_OVERHEAD_BYTES * counts.len() as f64 + counts.iter().map(BigUint::bits).sum::<u64>() as f64 / 8.0)
    }
}
