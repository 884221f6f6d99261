//! Scalar arithmetic modulo any number from 1 to 2^63 - 1.

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};
use num_bigint::{BigInt, BigUint, Sign};
use num_modular::{ModularCoreOps, ModularUnaryOps};
use num_traits::ToPrimitive;

const LARGEST_PRIME_OF_30_BITS: u64 = (1 << 30) - 35;

/// A modulus below 2^63, so that the sum of two residues fits in a `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modulus(u64);

impl Modulus {
    /// The modulus that error advice suggests, written there as 1e9+7.
    pub const SUGGESTED_VALUE: u64 = 1_000_000_007;

    pub fn new(value: u64) -> Result<Self> {
        if value == 0 || value >> 63 != 0 {
            return Err(Error::invalid(format!("the modulus is {value}"))
                .with_advice(message![option("mod"), " takes 1 to 2^63 - 1"]));
        }
        Ok(Self(value))
    }

    /// Iterates over the primes below `2^bits`, in descending order.
    pub fn iter_primes_below(bits: u32) -> impl Iterator<Item = Self> {
        (2..1u64 << bits).rev().map(Self).filter(|number| number.is_prime())
    }

    /// Returns the modulus for a second count that verifies an exact count or a count under `modulus`. Exact counts use
    /// primes above 2^30, so the default is independent of them. Checkpoint directories store its residues, so it must
    /// never change.
    pub fn select_check_modulus(modulus: Option<Self>) -> Self {
        modulus.unwrap_or(Self(LARGEST_PRIME_OF_30_BITS))
    }

    /// Returns `count` modulo `modulus`, or `count` unchanged if `modulus` is `None`.
    pub fn reduce_optional(modulus: Option<Self>, count: BigUint) -> BigUint {
        match modulus {
            Some(modulus) => count % modulus.0,
            None => count,
        }
    }

    /// The modulus as an integer.
    pub fn get(self) -> u64 {
        self.0
    }

    pub fn is_prime(self) -> bool {
        primal_check::miller_rabin(self.0)
    }

    /// Whether the modulus is below 2^31, so that the sum of two residues fits in a `u32`.
    pub fn fits_in_31_bits(self) -> bool {
        self.0 < 1 << 31
    }

    #[inline]
    pub fn add(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.0))
    }

    #[inline]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        self.add(a, self.0 - b)
    }

    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        a.mulm(b, &self.0)
    }

    /// Returns a function that multiplies a residue by `factor` without division (Shoup's method).
    #[inline]
    pub fn make_multiplier(self, factor: u64) -> impl Fn(u64) -> u64 {
        let scaled_quotient = (u128::from(factor) << 64) / u128::from(self.0);
        move |a| {
            // The quotient is at most 1 too small, so the remainder is below twice the modulus and fits in a `u64`.
            let quotient = ((u128::from(scaled_quotient as u64) * u128::from(a)) >> 64) as u64;
            self.add(factor.wrapping_mul(a).wrapping_sub(quotient.wrapping_mul(self.0)), 0)
        }
    }

    /// `target -= factor * source`.
    pub fn subtract_multiple(self, target: &mut [u64], source: &[u64], factor: u64) {
        let multiply = self.make_multiplier(factor);
        target.iter_mut().zip(source).for_each(|(target, &source)| *target = self.sub(*target, multiply(source)));
    }

    pub fn compute_dot_product(self, pairs: impl Iterator<Item = (u64, u64)>) -> u64 {
        let (mut low_sum, mut high_sum) = (0u128, 0u128);
        for (a, b) in pairs {
            let product = u128::from(a) * u128::from(b);
            (low_sum, high_sum) = (low_sum + u128::from(product as u64), high_sum + (product >> 64));
        }
        let modulus = u128::from(self.0);
        ((((high_sum % modulus) << 64) + low_sum % modulus) % modulus) as u64
    }

    /// Returns the multiplicative inverse of `a`, or `None` if `a` is not coprime to the modulus.
    pub fn invert(self, a: u64) -> Option<u64> {
        a.invm(&self.0)
    }

    pub fn reduce(self, number: &BigUint) -> u64 {
        (number % self.0).to_u64().unwrap_or_default()
    }

    pub fn reduce_signed(self, number: &BigInt) -> u64 {
        let magnitude = self.reduce(number.magnitude());
        if number.sign() == Sign::Minus { self.sub(0, magnitude) } else { magnitude }
    }
}
