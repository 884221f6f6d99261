//! The value stored per state: an *entry* of a few words.

use boardcount_runtime::machine::Word;
use num_bigint::BigUint;

/// How a state tracks the lengths of the paths that it counts. A *term* is the count for one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LengthTracking {
    /// One term for all lengths together.
    Total,
    /// A term for each number of squares visited, from 0 to this.
    Visited(usize),
    /// A term for each number of squares skipped, from 0 to this.
    Skipped(usize),
    /// The maximum number of squares visited plus one, or 0 if there is no path, followed by the term for that maximum.
    Longest,
}

impl LengthTracking {
    /// Returns what a vertex of `square_count` squares adds to the tracked length if it is visited, and if it is
    /// skipped.
    pub(super) fn get_length_shifts(self, square_count: u32) -> (u32, u32) {
        match self {
            Self::Total => (0, 0),
            Self::Visited(_) | Self::Longest => (square_count, 0),
            Self::Skipped(_) => (0, square_count),
        }
    }

    pub(super) fn max_terms(self) -> usize {
        match self {
            Self::Total | Self::Longest => 1,
            Self::Visited(max_length) | Self::Skipped(max_length) => max_length + 1,
        }
    }
}

/// The addition of counts, word by word: exact or modular.
pub(super) trait Arithmetic: Copy + Send + Sync {
    type Word: Word + Default;

    fn add(self, a: Self::Word, b: Self::Word) -> Self::Word;

    /// The bits in a limb, if a count takes several words.
    fn limb_bits(self) -> Option<u32>;
}

/// Exact counts in limbs. The field is the number of bits per limb. Each word has spare bits, so carries are deferred
/// to the end of a block.
#[derive(Clone, Copy)]
pub(super) struct Limbs(pub(super) u32);

/// Residues from 0 to the modulus inclusive. The field is the modulus. Only a count that is exactly zero is stored as
/// 0.
#[derive(Clone, Copy)]
pub(super) struct Residues<W>(pub(super) W);

impl Arithmetic for Limbs {
    type Word = u64;

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a + b
    }

    fn limb_bits(self) -> Option<u32> {
        Some(self.0)
    }
}

impl<W: Word + Default> Arithmetic for Residues<W> {
    type Word = W;

    #[inline(always)]
    fn add(self, a: W, b: W) -> W {
        let (sum, modulus) = (W::truncate(a.into() + b.into()), self.0);
        if sum > modulus { W::truncate(sum.into() - modulus.into()) } else { sum }
    }

    fn limb_bits(self) -> Option<u32> {
        None
    }
}

/// The layout of an entry: its length if longest paths are tracked, then its terms, each with little-endian limbs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EntryFormat {
    pub(super) has_length: bool,
    pub(super) term_count: usize,
    pub(super) limb_count: usize,
    /// A residue is one limb of 64 bits.
    pub(super) limb_bits: u32,
}

impl EntryFormat {
    #[inline(always)]
    pub(super) fn header_len(self) -> usize {
        usize::from(self.has_length)
    }

    #[inline(always)]
    pub(super) fn word_count(self) -> usize {
        self.header_len() + self.term_count * self.limb_count
    }

    /// Returns the tracked lengths for which `entry` has a term.
    pub(super) fn get_lengths<W: Word>(self, entry: &[W]) -> std::ops::Range<usize> {
        let end = if self.has_length { entry[0].into() as usize } else { self.term_count };
        end.saturating_sub(self.term_count)..end
    }

    pub(super) fn read_count<W: Word>(self, entry: &[W], length: usize) -> BigUint {
        let lengths = self.get_lengths(entry);
        if !lengths.contains(&length) {
            return BigUint::ZERO;
        }
        let limbs = &entry[self.header_len() + (length - lengths.start) * self.limb_count..][..self.limb_count];
        limbs.iter().rev().fold(BigUint::ZERO, |upper_value, &limb| (upper_value << self.limb_bits) + limb.into())
    }

    /// Propagates the carries of all limbs, and returns the bitwise OR of the most significant limbs.
    #[inline(always)]
    pub(super) fn propagate_carries<W: Word>(self, entries: &mut [W]) -> u64 {
        let propagate_in_terms = |terms: &mut [W], limb_count: usize| {
            terms
                .chunks_exact_mut(limb_count)
                .fold(0, |top_limb_union, term| top_limb_union | propagate_term_carries(term, self.limb_bits))
        };
        // Constant lengths give each common case its own unrolled loop.
        match self.limb_count {
            _ if self.has_length => entries.chunks_exact_mut(self.word_count()).fold(0, |top_limb_union, entry| {
                top_limb_union | propagate_term_carries(&mut entry[1..], self.limb_bits)
            }),
            1 => propagate_in_terms(entries, 1),
            2 => propagate_in_terms(entries, 2),
            3 => propagate_in_terms(entries, 3),
            limb_count => propagate_in_terms(entries, limb_count),
        }
    }

    /// Copies `entries` to `target` in `wider_format`, which has at least as many terms and limbs.
    pub(super) fn widen_entries<W: Word + Default>(self, entries: &[W], wider_format: Self, target: &mut [W]) {
        target.fill(W::default());
        let header_len = self.header_len();
        for (entry, target) in
            entries.chunks_exact(self.word_count()).zip(target.chunks_exact_mut(wider_format.word_count()))
        {
            target[..header_len].iter_mut().zip(entry).for_each(|(target, &length)| *target = length);
            for (term, target) in entry[header_len..]
                .chunks_exact(self.limb_count)
                .zip(target[header_len..].chunks_exact_mut(wider_format.limb_count))
            {
                target.iter_mut().zip(term).for_each(|(target, &limb)| *target = limb);
                propagate_term_carries(&mut target[self.limb_count - 1..], self.limb_bits);
            }
        }
    }
}

/// Propagates the carries within one term, and returns its most significant limb.
#[inline(always)]
fn propagate_term_carries<W: Word>(limbs: &mut [W], limb_bits: u32) -> u64 {
    let (top_limb, lower_limbs) = limbs.split_last_mut().expect("a term has limbs");
    let mut carry = 0;
    for limb in lower_limbs {
        let sum = (*limb).into() + carry;
        (*limb, carry) = (W::truncate(sum & ((1 << limb_bits) - 1)), sum >> limb_bits);
    }
    *top_limb = W::truncate((*top_limb).into() + carry);
    (*top_limb).into()
}
