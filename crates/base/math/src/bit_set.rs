//! A fixed-capacity bit set. The sweep uses one per state, with a bit for each live flag.

use std::ops::{BitAnd, BitOr, Not};

use super::{iter_set_bits, iter_word_bits};

/// Bit `b` is stored in word `b / 64`. The capacity is `64 * WORDS` bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BitSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> BitSet<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn from_bits(bits: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        bits.into_iter().for_each(|bit| set.insert(bit));
        set
    }

    #[inline]
    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    #[inline]
    pub fn remove(&mut self, bit: usize) {
        self.0[bit / 64] &= !(1 << (bit % 64));
    }

    #[inline]
    pub fn first(self) -> Option<usize> {
        let word_index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word_index + self.0[word_index].trailing_zeros() as usize)
    }

    pub fn contains(self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline]
    fn zip_words(mut self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        for word_index in 0..WORDS {
            self.0[word_index] = operation(self.0[word_index], other.0[word_index]);
        }
        self
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        iter_set_bits(self.0)
    }

    /// Moves each set bit `b` to index `new_indices[b]`.
    #[inline]
    pub fn remap_bits(self, new_indices: &[usize]) -> Self {
        let mut remapped = Self::EMPTY;
        for word_index in 0..WORDS {
            for bit in iter_word_bits(self.0[word_index]) {
                remapped.insert(new_indices[64 * word_index + bit as usize]);
            }
        }
        remapped
    }
}

impl<const WORDS: usize> std::hash::Hash for BitSet<WORDS> {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const WORDS: usize> BitAnd for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip_words(other, u64::bitand)
    }
}

impl<const WORDS: usize> BitOr for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip_words(other, u64::bitor)
    }
}

impl<const WORDS: usize> Not for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.zip_words(self, |word, _| !word)
    }
}
