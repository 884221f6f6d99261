//! The values of all states between two blocks, and their memory layout.

use boardcount_runtime::Result;
use boardcount_runtime::machine::{Buffer, CacheLine, Word, load_line, prefetch};
use fearless_simd::{Simd, SimdBase};
use num_bigint::BigUint;

use super::bands::{Band, NormalisedLimb};
use super::values::{REACHABLE_BIAS, Tracking};

/// A block rarely overflows a word when its input counts have at most this many bits.
const MAX_SPECULATIVE_BITS: u32 = 60;

/// The dimensions of a layer. Its words are ordered by plane, and then by state.
///
/// A *plane* is an array with one word per state. Each limb has a plane, which under `ByPower` is a band of terms.
/// `Highest` has a plane of powers first, and then one plane per limb and count.
#[derive(Clone, Debug, Default)]
pub(crate) struct LayerShape {
    pub(crate) state_count: usize,
    pub(super) limb_count: usize,
    /// Under `ByPower`, one for each limb.
    pub(super) bands: Vec<Band>,
}

impl LayerShape {
    pub(super) fn plane_count(&self, tracking: Tracking) -> usize {
        tracking.power_plane_count() + self.limb_count * tracking.planes_per_limb()
    }

    pub(super) fn words_per_state(&self, tracking: Tracking) -> usize {
        if self.bands.is_empty() {
            self.plane_count(tracking)
        } else {
            self.bands.iter().map(|band| band.stored_terms.len()).sum()
        }
    }

    /// Includes one spare cache line, so that a load may read past the last value.
    pub(super) fn word_count<W: Word>(&self, tracking: Tracking) -> usize {
        let plane_words = self.state_count.saturating_mul(self.plane_count(tracking));
        self.bands.last().map_or(plane_words, |band| band.end_offset(self.state_count)).saturating_add(W::LANES)
    }
}

pub(crate) struct Layer<W> {
    pub(super) words: Buffer<W>,
    pub(crate) shape: LayerShape,
    /// Whether some top limb exceeds the limb size.
    pub(super) has_top_carry: bool,
    /// An upper bound on the bit length of every top limb.
    pub(super) top_limb_bits: u32,
    /// Whether the top limbs are read unmasked, even if they have a carry. See [`Self::set_speculative`].
    pub(super) is_speculative: bool,
}

impl<W: Word> Layer<W> {
    pub(crate) fn new() -> Self {
        Self {
            words: Buffer::default(),
            shape: LayerShape::default(),
            has_top_carry: false,
            top_limb_bits: 1,
            is_speculative: false,
        }
    }

    /// Creates a layer whose first state, if it has any, holds the empty path.
    pub(super) fn new_initial(state_count: usize, tracking: Tracking) -> Result<Self> {
        let bands = if let Tracking::ByPower(_) = tracking { vec![Band::new_constant()] } else { Vec::new() };
        let mut layer = Self { shape: LayerShape { state_count, limb_count: 1, bands }, ..Self::new() };
        layer.words.resize_zeroed(layer.shape.word_count::<W>(tracking))?;
        let (powers, counts) = layer.words.split_at_mut(state_count * tracking.power_plane_count());
        powers.iter_mut().take(1).for_each(|power| *power = W::truncate(REACHABLE_BIAS));
        counts[..state_count.min(1)].fill(W::truncate(1));
        Ok(layer)
    }

    /// Updates the metadata after a write. `top_limb_union` has the same bit length as the largest top limb.
    pub(super) fn finish_write(&mut self, shape: LayerShape, top_limb_union: u64, limb_bits: Option<u32>) {
        (self.shape, self.top_limb_bits) = (shape, u64::BITS - top_limb_union.leading_zeros());
        self.has_top_carry = limb_bits.is_some_and(|bits| self.top_limb_bits > bits);
    }

    /// The peak memory of the layer.
    pub(crate) fn allocated_bytes(&self) -> f64 {
        self.words.bytes_after_resize(0)
    }

    /// Under `Highest`, the power of the first count of `state`; `None` if the state is dead.
    #[inline]
    pub(crate) fn highest_power(&self, state: usize) -> Option<usize> {
        self.words[state].into().checked_sub(REACHABLE_BIAS).map(|power| power as usize)
    }

    /// Terms from this index on are zero in every state. It is at least 1.
    pub(super) fn term_count(&self) -> usize {
        self.shape.bands.iter().map(|band| band.nonzero_terms.end).fold(1, usize::max)
    }

    /// Under `ByPower`, returns the first nonzero term of the lowest limb, and the words of `state` from that term on.
    #[inline(always)]
    pub(super) fn get_low_limb_terms(&self, state: usize) -> (usize, &[W]) {
        let band = &self.shape.bands[0];
        let first_term = if band.nonzero_terms.is_empty() { band.stored_terms.start } else { band.nonzero_terms.start };
        (first_term, &self.words[band.address(state, first_term)..][..band.nonzero_terms.len()])
    }

    /// Under `ByPower`, returns a reader for each limb, including any that normalisation adds.
    pub(super) fn create_limb_readers(&self, limb_bits: Option<u32>) -> Vec<NormalisedLimb<'_, W>> {
        let create_reader =
            |limb_index: usize| NormalisedLimb::new(&self.words, &self.shape.bands, limb_index, limb_bits);
        (0..self.normalised_limb_count()).map(create_reader).collect()
    }

    /// The number of limbs after carry propagation.
    pub(super) fn normalised_limb_count(&self) -> usize {
        self.shape.limb_count + usize::from(self.has_top_carry && !self.is_speculative)
    }

    /// Under `Highest`, counts grow far more slowly than a block's worst case. So a block may be applied speculatively,
    /// without an extra limb, to a layer with a top carry and some spare bits. It is retried with the extra limb if a
    /// sum came close to overflowing.
    pub(crate) fn set_speculative(&mut self, is_enabled: bool) {
        self.is_speculative = is_enabled && self.has_top_carry && self.top_limb_bits <= MAX_SPECULATIVE_BITS;
    }

    /// Returns a reader for plane `plane_index`, which may belong to the limb that normalisation adds. Not valid under
    /// `ByPower`.
    #[inline(always)]
    pub(super) fn create_plane_reader(
        &self,
        plane_index: usize,
        tracking: Tracking,
        limb_bits: Option<u32>,
    ) -> PlaneReader<'_, W> {
        let (power_plane_count, planes_per_limb) = (tracking.power_plane_count(), tracking.planes_per_limb());
        let get_plane_words = |plane_index: usize| &self.words[plane_index * self.shape.state_count..];
        let limb_bits = limb_bits.filter(|_| plane_index >= power_plane_count);
        let is_unmasked = self.is_speculative && plane_index + planes_per_limb >= self.shape.plane_count(tracking);
        PlaneReader {
            own_words: (plane_index < self.shape.plane_count(tracking)).then(|| get_plane_words(plane_index)),
            lower_limb_words: (limb_bits.is_some() && plane_index >= power_plane_count + planes_per_limb)
                .then(|| get_plane_words(plane_index - planes_per_limb)),
            mask: W::truncate(limb_bits.filter(|_| !is_unmasked).map_or(u64::MAX, |bits| (1 << bits) - 1)),
            limb_bits: limb_bits.unwrap_or(0),
        }
    }
}

impl Layer<u64> {
    /// Returns the exact number of paths to `state` with `power`, or zero if `tracking` does not track that power.
    pub(crate) fn count_paths(&self, state: usize, power: usize, tracking: Tracking, limb_bits: u32) -> BigUint {
        let planes_per_limb = tracking.planes_per_limb();
        let term_index = match tracking {
            Tracking::Highest(_) => self.highest_power(state).and_then(|highest| highest.checked_sub(power)),
            _ => Some(0),
        };
        let Some(term_index) = term_index.filter(|&term_index| term_index < planes_per_limb) else {
            return BigUint::ZERO;
        };
        let read_limb = |limb_index: usize| match self.shape.bands.get(limb_index) {
            Some(band) if band.nonzero_terms.contains(&power) => self.words[band.address(state, power)],
            Some(_) => 0,
            None => {
                self.words[(tracking.power_plane_count() + limb_index * planes_per_limb + term_index)
                    * self.shape.state_count
                    + state]
            }
        };
        (0..self.shape.limb_count)
            .rev()
            .fold(BigUint::ZERO, |high, limb_index| (high << limb_bits) + read_limb(limb_index))
    }
}

/// Reads a plane with its carries propagated: its own low bits, plus the high bits of the limb below.
#[derive(Clone, Copy)]
pub(super) struct PlaneReader<'a, W> {
    own_words: Option<&'a [W]>,
    lower_limb_words: Option<&'a [W]>,
    mask: W,
    limb_bits: u32,
}

impl<W: Word> PlaneReader<'_, W> {
    /// Fills `words` with the values starting at `address`.
    #[inline(always)]
    pub(super) fn read_words(self, address: usize, words: &mut [u64]) {
        match self.own_words {
            Some(current) => words
                .iter_mut()
                .zip(&current[address..])
                .for_each(|(word, &current)| *word = current.into() & self.mask.into()),
            None => words.fill(0),
        }
        if let Some(lower) = self.lower_limb_words {
            words.iter_mut().zip(&lower[address..]).for_each(|(word, &lower)| *word += lower.into() >> self.limb_bits);
        }
    }

    #[inline(always)]
    pub(super) fn load_line<S: Simd>(&self, simd: S, address: usize) -> CacheLine<W, S> {
        let current = match self.own_words {
            Some(words) => load_line(simd, words, address) & self.mask,
            None => CacheLine::<W, S>::splat(simd, W::truncate(0)),
        };
        match self.lower_limb_words {
            Some(words) => current + (load_line(simd, words, address) >> self.limb_bits),
            None => current,
        }
    }

    /// Prefetches the cache line at `address`.
    #[inline(always)]
    pub(super) fn prefetch_line<S: Simd>(&self, simd: S, address: usize) {
        if let Some(words) = self.own_words {
            prefetch(simd, words.as_ptr().wrapping_add(address));
        }
    }

    #[inline(always)]
    pub(super) fn read_word(&self, address: usize) -> u64 {
        let current = self.own_words.map_or(0, |words| words[address].into() & self.mask.into());
        current + self.lower_limb_words.map_or(0, |words| words[address].into() >> self.limb_bits)
    }
}
