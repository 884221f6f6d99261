//! The values that the sweep stores for each state, and their arithmetic.

use boardcount_math::Modulus;
use boardcount_runtime::machine::{CacheLine, Word};
use fearless_simd::{Select, Simd, SimdBase};

use crate::steps::POWER_LIMIT;

/// How counts are added.
pub(crate) trait Arithmetic: Copy + Send + Sync {
    type Word: Word;

    fn add<S: Simd>(self, a: CacheLine<Self::Word, S>, b: CacheLine<Self::Word, S>) -> CacheLine<Self::Word, S>;

    /// Multiplies `counts` by `x^power` under `Tracking::Total`. This is the identity unless x has a numeric value.
    #[inline(always)]
    fn multiply_by_power<S: Simd>(self, counts: CacheLine<Self::Word, S>, _power: u32) -> CacheLine<Self::Word, S> {
        counts
    }

    /// Like [`Self::multiply_by_power`], for one count.
    #[inline(always)]
    fn multiply_word_by_power(self, count: Self::Word, _power: u32) -> Self::Word {
        count
    }

    /// The limb size in bits, or `None` if a count is a single word.
    fn limb_bits(self) -> Option<u32>;
}

/// Exact counts in limbs. The field is the limb size in bits. A word has spare bits, so carries are deferred to the end
/// of a block.
#[derive(Clone, Copy)]
pub(crate) struct Limbs(pub(crate) u32);

/// Residues from 0 to the modulus, inclusive. The field is the modulus. Only a true count of zero is stored as 0, so a
/// residue also shows which powers occur.
#[derive(Clone, Copy)]
pub(crate) struct Residues<W>(pub(crate) W);

/// 32-bit residues of a polynomial evaluated at a value of x. A nonzero count may be stored as 0.
#[derive(Clone, Copy)]
pub(crate) struct EvaluatedResidues<'a> {
    pub(crate) modulus: u32,
    /// From x^0 to the highest power that a block can produce.
    pub(crate) powers: &'a [ShoupFactor],
}

/// A residue with a precomputed quotient, for multiplication without division (Shoup's method).
#[derive(Clone, Copy)]
pub(crate) struct ShoupFactor {
    value: u32,
    /// `value * 2^32 / modulus`.
    scaled_quotient: u32,
}

impl ShoupFactor {
    /// Returns the powers of `x` from 0 to `highest_power`.
    pub(crate) fn compute_powers(x: u64, highest_power: usize, modulus: Modulus) -> Vec<Self> {
        let values = std::iter::successors(Some(1 % modulus.get()), |&power| Some(modulus.mul(power, x)));
        let to_factor =
            |value: u64| Self { value: value as u32, scaled_quotient: ((value << 32) / modulus.get()) as u32 };
        values.take(highest_power + 1).map(to_factor).collect()
    }
}

impl Arithmetic for EvaluatedResidues<'_> {
    type Word = u32;

    #[inline(always)]
    fn add<S: Simd>(self, a: CacheLine<u32, S>, b: CacheLine<u32, S>) -> CacheLine<u32, S> {
        Residues(self.modulus).add::<S>(a, b)
    }

    #[inline(always)]
    fn multiply_by_power<S: Simd>(self, counts: CacheLine<u32, S>, power: u32) -> CacheLine<u32, S> {
        if power == 0 {
            return counts;
        }
        let ShoupFactor { value, scaled_quotient } = self.powers[power as usize];
        let mut quotients = counts;
        for lane in quotients.as_mut_slice() {
            *lane = ((u64::from(*lane) * u64::from(scaled_quotient)) >> 32) as u32;
        }
        // A quotient is at most 1 too small, so the remainder is below twice the modulus.
        let remainders = counts * value - quotients * self.modulus;
        remainders.simd_gt(self.modulus).select(remainders - self.modulus, remainders)
    }

    #[inline(always)]
    fn multiply_word_by_power(self, count: u32, power: u32) -> u32 {
        (u64::from(count) * u64::from(self.powers[power as usize].value) % u64::from(self.modulus)) as u32
    }

    #[inline(always)]
    fn limb_bits(self) -> Option<u32> {
        None
    }
}

impl Arithmetic for Limbs {
    type Word = u64;

    #[inline(always)]
    fn add<S: Simd>(self, a: CacheLine<u64, S>, b: CacheLine<u64, S>) -> CacheLine<u64, S> {
        a + b
    }

    #[inline(always)]
    fn limb_bits(self) -> Option<u32> {
        Some(self.0)
    }
}

impl<W: Word> Arithmetic for Residues<W> {
    type Word = W;

    #[inline(always)]
    fn add<S: Simd>(self, a: CacheLine<W, S>, b: CacheLine<W, S>) -> CacheLine<W, S> {
        let sum = a + b;
        sum.simd_gt(self.0).select(sum - self.0, sum)
    }

    #[inline(always)]
    fn limb_bits(self) -> Option<u32> {
        None
    }
}

/// Which counts a state stores, as a function of the power of x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// One count, summed over all powers.
    Total,
    /// One count for each power below the field, which is the maximum number of terms.
    ByPower(usize),
    /// The state's highest power, and the counts of the highest powers from there down. The field is the number of
    /// counts.
    Highest(usize),
}

/// Under `Highest`, this bias is added to the power of every reachable state. A dead state has zero counts and an
/// unbiased power, which no path can raise above a biased one.
pub(super) const REACHABLE_BIAS: u64 = POWER_LIMIT as u64;

impl Tracking {
    /// The number of planes of a layer that hold powers instead of counts.
    pub(crate) fn power_plane_count(self) -> usize {
        usize::from(matches!(self, Self::Highest(_)))
    }

    pub(crate) fn planes_per_limb(self) -> usize {
        if let Self::Highest(term_count) = self { term_count } else { 1 }
    }
}
