//! Tracks which terms of each limb a layer of polynomials stores.
//!
//! The counts of the lowest and the highest powers are small, so a high limb is zero at both ends. Each limb is stored
//! only for a *band* of terms in the middle, which is the same for every state.

use std::ops::Range;

use boardcount_runtime::machine::{CacheLine, Word, load_line, mask_first_lanes, prefetch, store_line};
use fearless_simd::{Simd, SimdBase};

/// One limb of all the polynomials. Its words are ordered by state, and then by term.
#[derive(Clone, Debug)]
pub(super) struct Band {
    /// The offset in the layer's words.
    pub(super) start_offset: usize,
    /// The terms that have a word in each state. `stored_terms.start` and `start_offset` are multiples of the lane
    /// count.
    pub(super) stored_terms: Range<usize>,
    /// Terms outside this range are zero in every state, whatever their words contain.
    pub(super) nonzero_terms: Range<usize>,
    /// The terms at which some state's limb has a pending carry.
    carry_terms: Range<usize>,
}

/// Returns the smallest range that covers `a` and `b`.
fn merge_ranges(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

impl Band {
    /// Creates the band for constant polynomials.
    pub(super) fn new_constant() -> Self {
        Self { start_offset: 0, stored_terms: 0..1, nonzero_terms: 0..1, carry_terms: 0..0 }
    }

    /// Creates a band that has not been written yet.
    pub(super) fn new(start_offset: usize, stored_terms: Range<usize>) -> Self {
        Self { start_offset, stored_terms, nonzero_terms: 0..0, carry_terms: 0..0 }
    }

    /// Updates the term ranges after a write. `unions` has, for each required term, the bitwise OR over all states.
    pub(super) fn update_ranges(&mut self, unions: &[u64], limb_bits: Option<u32>) {
        let find_terms_with_bits_from = |bit: u32| {
            let terms = (self.stored_terms.start..).zip(unions).filter(|&(_, union)| union >> bit != 0);
            terms.fold(0..0, |range, (term, _)| merge_ranges(range, term..term + 1))
        };
        (self.nonzero_terms, self.carry_terms) =
            (find_terms_with_bits_from(0), limb_bits.map_or(0..0, find_terms_with_bits_from));
    }

    /// The end offset in a layer of `state_count` states.
    pub(super) fn end_offset(&self, state_count: usize) -> usize {
        self.start_offset.saturating_add(state_count.saturating_mul(self.stored_terms.len()))
    }

    /// The address of `term` of `state`. `term` must be in `stored_terms`.
    #[inline(always)]
    pub(super) fn address(&self, state: usize, term: usize) -> usize {
        self.start_offset + state * self.stored_terms.len() + (term - self.stored_terms.start)
    }
}

/// A range of terms of a band, starting at a cache line boundary.
#[derive(Clone, Copy)]
struct BandSlice<'a, W> {
    /// Starts at `first_term` of the first state.
    words: &'a [W],
    stride: usize,
    first_term: usize,
    term_count: usize,
}

impl<'a, W: Word> BandSlice<'a, W> {
    fn new(words: &'a [W], band: Option<&Band>, get_term_range: fn(&Band) -> Range<usize>) -> Self {
        let Some(band) = band.filter(|&band| !get_term_range(band).is_empty()) else {
            return Self { words: &[], stride: 0, first_term: 0, term_count: 0 };
        };
        let first_term = get_term_range(band).start / W::LANES * W::LANES;
        Self {
            words: &words[band.address(0, first_term)..],
            stride: band.stored_terms.len(),
            first_term,
            term_count: get_term_range(band).end - first_term,
        }
    }

    fn term_range(&self) -> Range<usize> {
        self.first_term..self.first_term + self.term_count
    }

    /// Calls `visit` with each cache line of `state` and the matching part of `row`, which starts at `first_term`.
    #[inline(always)]
    fn for_each_line<S: Simd>(
        &self,
        simd: S,
        state: usize,
        (row, first_term): (&mut [W], usize),
        mut visit: impl FnMut(CacheLine<W, S>, &mut [W]),
    ) {
        let Some(last_line_offset) =
            self.term_count.checked_sub(1).map(|last_term_offset| last_term_offset / W::LANES * W::LANES)
        else {
            return;
        };
        let (words, last_words) =
            self.words[state * self.stride..][..last_line_offset + W::LANES].split_at(last_line_offset);
        let (lines, last_line) =
            row[self.first_term - first_term..][..last_line_offset + W::LANES].split_at_mut(last_line_offset);
        for (words, line) in words.chunks_exact(W::LANES).zip(lines.chunks_exact_mut(W::LANES)) {
            visit(load_line(simd, words, 0), line);
        }
        visit(
            load_line(simd, last_words, 0) & mask_first_lanes::<W, S>(simd, self.term_count - last_line_offset),
            last_line,
        );
    }
}

/// Reads one limb with its carries propagated: its own low bits, plus the high bits of the limb below.
#[derive(Clone, Copy)]
pub(super) struct NormalisedLimb<'a, W> {
    own_words: BandSlice<'a, W>,
    lower_limb_words: BandSlice<'a, W>,
    limb_bits: Option<u32>,
}

impl<'a, W: Word> NormalisedLimb<'a, W> {
    /// `limb_index` may be that of the extra limb that normalisation adds.
    pub(super) fn new(words: &'a [W], bands: &[Band], limb_index: usize, limb_bits: Option<u32>) -> Self {
        Self {
            own_words: BandSlice::new(words, bands.get(limb_index), |band| band.nonzero_terms.clone()),
            lower_limb_words: BandSlice::new(
                words,
                limb_index.checked_sub(1).map(|lower_limb| &bands[lower_limb]),
                |band| band.carry_terms.clone(),
            ),
            limb_bits,
        }
    }

    /// Terms outside this range are zero. It is nonempty, and its start is a multiple of the lane count.
    pub(super) fn term_range(&self) -> Range<usize> {
        Some(merge_ranges(self.own_words.term_range(), self.lower_limb_words.term_range()))
            .filter(|terms| !terms.is_empty())
            .unwrap_or(0..1)
    }

    /// Fills `row`, a whole number of cache lines, with the terms of `state`. `first_term` is the start of
    /// [`Self::term_range`].
    #[inline(always)]
    pub(super) fn read_state<S: Simd>(&self, simd: S, state: usize, row: &mut [W], first_term: usize) {
        let zero = CacheLine::<W, S>::splat(simd, W::truncate(0));
        for (term, line) in (first_term..).step_by(W::LANES).zip(row.chunks_exact_mut(W::LANES)) {
            if !self.own_words.term_range().contains(&term) {
                store_line::<W, S>(zero, line, 0);
            }
        }
        let mask = W::truncate(self.limb_bits.map_or(u64::MAX, |bits| (1 << bits) - 1));
        self.own_words.for_each_line(
            simd,
            state,
            (row, first_term),
            #[inline(always)]
            |words, line| store_line::<W, S>(words & mask, line, 0),
        );
        let bits = self.limb_bits.unwrap_or(0);
        self.lower_limb_words.for_each_line(
            simd,
            state,
            (row, first_term),
            #[inline(always)]
            |words, line| store_line::<W, S>(load_line(simd, line, 0) + (words >> bits), line, 0),
        );
    }

    /// Prefetches the words of `state`.
    #[inline(always)]
    pub(super) fn prefetch_state<S: Simd>(&self, simd: S, state: usize) {
        let start = self.own_words.words.as_ptr().wrapping_add(state * self.own_words.stride);
        for line_index in 0..self.own_words.term_count.div_ceil(W::LANES) {
            prefetch(simd, start.wrapping_add(line_index * W::LANES));
        }
        prefetch(simd, start.wrapping_add(self.own_words.term_count.saturating_sub(1)));
    }
}
