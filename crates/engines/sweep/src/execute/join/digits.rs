//! Splits the values of a tile of states into digits, with one lane per state.

use boardcount_runtime::machine::{LaneMatrix, Word, for_each_column, prefetch};
use fearless_simd::{Simd, SimdBase, u64x8};

use super::duplicates;
use crate::execute::bands::NormalisedLimb;
use crate::execute::layer::{Layer, PlaneReader};
use crate::execute::values::Tracking;

/// No digit exceeds 2 to this power. A limb has at most two digits.
pub(super) const MAX_DIGIT_BITS: u32 = 26;

/// The number of `u64` sums in a cache line.
const SUMS_PER_LINE: usize = u64::LANES;

/// The polynomials are far apart in memory, so each is prefetched this many states in advance.
const PREFETCH_DISTANCE: usize = 2;

/// One operand of a tile: a row of digits for each term and digit position. A row's last cache line is zero past the
/// tile's lanes.
#[derive(Default)]
pub(super) struct DigitMatrix {
    /// The row index is `position * term_count + term`.
    pub(super) rows: Vec<u32>,
    pub(super) term_count: usize,
    /// A whole number of cache lines plus one, so that the rows do not all map to the same cache sets.
    pub(super) stride: usize,
}

/// Splits the values of one layer into digits.
pub(super) struct DigitSplitter<'a, W> {
    layer: &'a Layer<W>,
    factors: Option<&'a Layer<W>>,
    /// By limb and then by count. Polynomials use `limb_readers` instead.
    plane_readers: Vec<PlaneReader<'a, W>>,
    limb_readers: Vec<NormalisedLimb<'a, W>>,
    planes_per_limb: usize,
    pub(super) digit_bits: u32,
    digits_per_word: usize,
    pub(super) digit_count: usize,
}

impl DigitMatrix {
    /// Leaves the digits with unspecified values.
    fn resize(&mut self, term_count: usize, digit_count: usize, lane_count: usize) {
        (self.stride, self.term_count) = (lane_count.next_multiple_of(u32::LANES) + u32::LANES, term_count);
        self.rows.resize(term_count * digit_count * self.stride, 0);
    }

    /// Fills cache line `line_index` of every row by transposing `staged_digits`, which is ordered by lane.
    #[inline(always)]
    fn set_lanes<S: Simd>(&mut self, simd: S, line_index: usize, staged_digits: &[u32]) {
        let (digits_per_lane, stride, mut transpose_buffer) =
            (staged_digits.len() / u32::LANES, self.stride, LaneMatrix::<u32>::default());
        for (chunk_index, rows) in self.rows.chunks_mut(u32::LANES * stride).enumerate() {
            for (lane, digits) in transpose_buffer.iter_mut().enumerate() {
                digits
                    .copy_from_slice(&staged_digits[lane * digits_per_lane + chunk_index * u32::LANES..][..u32::LANES]);
            }
            for_each_column::<u32, S>(
                simd,
                &transpose_buffer,
                #[inline(always)]
                |row, row_digits| {
                    if let Some(row) = rows.get_mut(row * stride..(row + 1) * stride) {
                        row[line_index * u32::LANES..][..u32::LANES].copy_from_slice(&row_digits);
                    }
                },
            );
        }
    }
}

/// Whether a layer's values are small enough to be the factors of a join.
pub(crate) fn can_be_factors<W: Word>(factors: &Layer<W>) -> bool {
    let fits_in_u32 = factors.normalised_limb_count() == 1 && factors.top_limb_bits <= u32::BITS;
    fits_in_u32 && MAX_DIGIT_BITS + compute_growth_bits(Some(factors), duplicates::MAX_GROUP_LEN) < u64::BITS
}

/// Returns how many bits a digit can gain when multiplied by `factors` and summed over `group_len` states.
fn compute_growth_bits<W: Word>(factors: Option<&Layer<W>>, group_len: usize) -> u32 {
    let compute_carry_bits = |summand_count: usize| summand_count.next_power_of_two().ilog2();
    factors.map_or(compute_carry_bits(group_len), |factors| {
        factors.top_limb_bits + compute_carry_bits(factors.term_count() * group_len)
    })
}

/// Reads one word per state of `tile` from the last of the `planes` or, if `applies_deficit`, from the plane that
/// precedes it by the state's deficit.
#[inline(always)]
fn gather_words<W: Word>(planes: &[PlaneReader<W>], tile: &[(usize, usize)], applies_deficit: bool, words: &mut [u64]) {
    let (Some(&(first_state, _)), Some(&(last_state, _))) = (tile.first(), tile.last()) else { return };
    let is_contiguous = last_state - first_state + 1 == tile.len()
        && tile.iter().fold(0, |combined, &(_, deficit)| combined | deficit) == 0;
    if is_contiguous {
        return planes[planes.len() - 1].read_words(first_state, words);
    }
    for (word, &(state, deficit)) in words.iter_mut().zip(tile) {
        let plane = planes.iter().nth_back(if applies_deficit { deficit } else { 0 });
        *word = plane.map_or(0, |plane| plane.read_word(state));
    }
}

impl<'a, W: Word> DigitSplitter<'a, W> {
    /// A lane will hold the sum of at most `group_len` states, each multiplied by its factor.
    pub(super) fn new(
        layer: &'a Layer<W>,
        tracking: Tracking,
        limb_bits: Option<u32>,
        factors: Option<&'a Layer<W>>,
        group_len: usize,
    ) -> Self {
        let (digit_bits, digits_per_word) = match limb_bits {
            Some(bits) => (bits / 2, 2),
            None => (MAX_DIGIT_BITS, (8 * size_of::<W>()).div_ceil(MAX_DIGIT_BITS as usize)),
        };
        let planes_per_limb = tracking.planes_per_limb();
        let (plane_readers, limb_readers) = match tracking {
            Tracking::ByPower(_) => (Vec::new(), layer.create_limb_readers(limb_bits)),
            _ => {
                let planes = (tracking.power_plane_count()..).take(layer.normalised_limb_count() * planes_per_limb);
                (planes.map(|plane| layer.create_plane_reader(plane, tracking, limb_bits)).collect(), Vec::new())
            }
        };
        let extra_digits = compute_growth_bits(factors, group_len).div_ceil(digit_bits) as usize;
        Self {
            layer,
            factors,
            plane_readers,
            limb_readers,
            planes_per_limb,
            digit_bits,
            digits_per_word,
            digit_count: layer.normalised_limb_count() * digits_per_word + extra_digits,
        }
    }

    /// The last digit takes all remaining bits, since a normalised limb may slightly exceed its size.
    #[inline(always)]
    fn digit_mask(&self, digit_index: usize, digit_count: usize) -> u64 {
        if digit_index + 1 < digit_count { (1 << self.digit_bits) - 1 } else { u64::MAX }
    }

    /// Splits scalar counts. `tile` holds `(state, deficit)` pairs. If `applies_deficit`, a state's terms shift by its
    /// deficit.
    #[inline(always)]
    pub(super) fn split_counts(&self, tile: &[(usize, usize)], applies_deficit: bool, digits: &mut DigitMatrix) {
        digits.resize(self.planes_per_limb, self.digit_count, tile.len());
        digits.rows.fill(0);
        let words = &mut vec![0; tile.len()];
        for (limb_index, planes) in self.plane_readers.chunks(self.planes_per_limb).enumerate() {
            for term in 0..self.planes_per_limb {
                gather_words(&planes[..=term], tile, applies_deficit, words);
                for digit_index in 0..self.digits_per_word {
                    let (shift, mask) =
                        (digit_index as u32 * self.digit_bits, self.digit_mask(digit_index, self.digits_per_word));
                    let position = limb_index * self.digits_per_word + digit_index;
                    let row = &mut digits.rows[(position * self.planes_per_limb + term) * digits.stride..];
                    row.iter_mut().zip(&*words).for_each(|(digit, word)| *digit = (word >> shift & mask) as u32);
                }
            }
        }
        let Some(factors) = self.factors else { return };
        let factors: Vec<u64> = tile.iter().map(|&(state, _)| factors.words[state].into()).collect();
        let mut carries = vec![0; tile.len()];
        for (position, row) in digits.rows.chunks_mut(digits.stride).enumerate() {
            let mask = self.digit_mask(position, self.digit_count);
            for ((digit, factor), carry) in row.iter_mut().zip(&factors).zip(&mut carries) {
                let product = u64::from(*digit) * factor + *carry;
                (*digit, *carry) = ((product & mask) as u32, product >> self.digit_bits);
            }
        }
    }

    /// Splits polynomials. Each of the `lanes` lists the states whose polynomials it sums.
    #[inline(always)]
    pub(super) fn split_polynomials<S: Simd>(&self, simd: S, lanes: &[&[u32]], digits: &mut DigitMatrix) {
        let layer_term_count = self.layer.term_count();
        let term_count = layer_term_count + self.factors.map_or(0, |factors| factors.term_count() - 1);
        digits.resize(term_count, self.digit_count, lanes.len());
        let mut words = vec![W::truncate(0); layer_term_count.next_multiple_of(W::LANES)];
        // Each digit position has capacity for whole cache lines, however far a factor shifts them.
        let stride = term_count.next_multiple_of(W::LANES) + W::LANES;
        let mut sums = vec![0; (self.digit_count + 1) * stride];
        let mut prefetch_states = lanes.iter().copied().flatten().skip(PREFETCH_DISTANCE);
        // The digits for one cache line of lanes, ordered by lane.
        let digits_per_lane = (self.digit_count * term_count + SUMS_PER_LINE).next_multiple_of(u32::LANES);
        let mut staged_digits = vec![0; u32::LANES * digits_per_lane];
        for (line_index, line_lanes) in lanes.chunks(u32::LANES).enumerate() {
            staged_digits[line_lanes.len() * digits_per_lane..].fill(0);
            for (states, lane_digits) in line_lanes.iter().zip(staged_digits.chunks_mut(digits_per_lane)) {
                sums.fill(0);
                for &state in *states {
                    if let Some(&prefetch_state) = prefetch_states.next() {
                        self.prefetch_state(simd, prefetch_state as usize);
                    }
                    self.add_polynomial(simd, state as usize, &mut words, &mut sums, stride);
                }
                self.propagate_carries(&mut sums, stride, term_count, lane_digits);
            }
            digits.set_lanes(simd, line_index, &staged_digits);
        }
    }

    #[inline(always)]
    fn prefetch_state<S: Simd>(&self, simd: S, state: usize) {
        for limb in &self.limb_readers {
            limb.prefetch_state(simd, state);
        }
        if let Some(factors) = self.factors {
            prefetch(simd, factors.get_low_limb_terms(state).1.as_ptr());
        }
    }

    /// Adds the digits of the polynomial of `state`, times its factor, to `sums`, which has `stride` words per digit
    /// position.
    #[inline(always)]
    fn add_polynomial<S: Simd>(&self, simd: S, state: usize, words: &mut [W], sums: &mut [u64], stride: usize) {
        let one = [W::truncate(1)];
        let (min_power, factor) = self.factors.map_or((0, &one[..]), |factors| factors.get_low_limb_terms(state));
        for (limb_index, reader) in self.limb_readers.iter().enumerate() {
            let term_range = reader.term_range();
            let words = &mut words[..term_range.len().next_multiple_of(W::LANES)];
            reader.read_state(simd, state, words, term_range.start);
            for (power, &coefficient) in (min_power..).zip(factor) {
                let coefficient = u64::from(coefficient.into() as u32);
                for digit_index in 0..if coefficient == 0 { 0 } else { self.digits_per_word } {
                    let (shift, mask) =
                        (digit_index as u32 * self.digit_bits, self.digit_mask(digit_index, self.digits_per_word));
                    let row = &mut sums
                        [(limb_index * self.digits_per_word + digit_index) * stride + term_range.start + power..];
                    for (sums, words) in
                        row.as_chunks_mut::<SUMS_PER_LINE>().0.iter_mut().zip(words.as_chunks::<SUMS_PER_LINE>().0)
                    {
                        let words = u64x8::from_slice(simd, &words.map(Into::into));
                        let digits = words >> shift & (mask & u64::from(u32::MAX));
                        (u64x8::from_slice(simd, sums) + digits * coefficient).store_slice(sums);
                    }
                }
            }
        }
    }

    /// Propagates the carries in `sums`, and writes the results to `digits`.
    #[inline(always)]
    fn propagate_carries(&self, sums: &mut [u64], stride: usize, term_count: usize, digits: &mut [u32]) {
        for position in 0..self.digit_count {
            let (current, higher) = sums[position * stride..].split_at_mut(stride);
            let (mask, bits) = (self.digit_mask(position, self.digit_count), self.digit_bits);
            let lines = current[..term_count.next_multiple_of(SUMS_PER_LINE)]
                .as_chunks::<SUMS_PER_LINE>()
                .0
                .iter()
                .zip(higher.as_chunks_mut::<SUMS_PER_LINE>().0);
            // Words past `term_count` are zero, and the next digit position overwrites them.
            for ((current, higher), digits) in
                lines.zip(digits[position * term_count..].as_chunks_mut::<SUMS_PER_LINE>().0)
            {
                let current = *current;
                *higher = std::array::from_fn(|lane| higher[lane] + (current[lane] >> bits));
                *digits = current.map(|sum| (sum & mask) as u32);
            }
        }
    }
}
