//! The number types that a circuit can process.

use boardcount_math::Modulus;
use num_bigint::{BigInt, BigUint};

/// The arithmetic that a circuit requires.
pub(super) trait AdditiveArithmetic: Copy {
    type Number: Clone + Default;

    /// Overwrites `sum`, so that a big integer can reuse its allocation.
    fn add(self, sum: &mut Self::Number, a: &Self::Number, b: &Self::Number);
}

/// The further operations that the boundary vectors of a transfer matrix require.
pub(super) trait VectorArithmetic: AdditiveArithmetic {
    fn convert_count(self, count: &BigUint) -> Self::Number;

    fn compute_dot_product(self, a: &[Self::Number], b: &[Self::Number]) -> Self::Number;
}

/// Arithmetic on signed big integers.
#[derive(Clone, Copy)]
pub(super) struct Integers;

#[derive(Clone, Copy)]
pub(super) struct Floats;

impl AdditiveArithmetic for Floats {
    type Number = f64;

    #[inline]
    fn add(self, sum: &mut f64, a: &f64, b: &f64) {
        *sum = a + b;
    }
}

impl AdditiveArithmetic for Integers {
    type Number = BigInt;

    #[inline]
    fn add(self, sum: &mut BigInt, a: &BigInt, b: &BigInt) {
        sum.clone_from(a);
        *sum += b;
    }
}

impl VectorArithmetic for Integers {
    fn convert_count(self, count: &BigUint) -> BigInt {
        count.clone().into()
    }

    fn compute_dot_product(self, a: &[BigInt], b: &[BigInt]) -> BigInt {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }
}

impl AdditiveArithmetic for Modulus {
    type Number = u64;

    #[inline]
    fn add(self, sum: &mut u64, a: &u64, b: &u64) {
        *sum = Modulus::add(self, *a, *b);
    }
}

impl VectorArithmetic for Modulus {
    fn convert_count(self, count: &BigUint) -> u64 {
        self.reduce(count)
    }

    fn compute_dot_product(self, a: &[u64], b: &[u64]) -> u64 {
        Modulus::compute_dot_product(self, a.iter().copied().zip(b.iter().copied()))
    }
}
