//! Counts the non-conflicting pairs of an upper and a lower placement.
//!
//! The lower placements are bit-sliced, one cache line of bits at a time. Each upper square has a bit vector of the
//! lower placements that are compatible with it, so an upper placement costs one `and` per piece. Long lists are first
//! partitioned: the upper placements with a piece on a given square are paired only with the lower placements
//! compatible with that square. Pieces near the middle attack the most, so their rows are used first.

use boardcount_runtime::{Result, Run};
use fearless_simd::{Simd, SimdBase, SimdInt, u64x8};

use super::half::{Half, SquareMask};
use super::layout::Layout;

const VECTOR_BITS: usize = 512;

/// Partitioning repeats the work on the lower placements for each square of a row, so it needs this many upper
/// placements per square.
const MIN_UPPER_PLACEMENTS_PER_SQUARE: usize = if cfg!(test) { 1 } else { 150 };

/// With at most this many lower placements, partitioning gains nothing.
const PARTITION_THRESHOLD: usize = if cfg!(test) { 2 } else { VECTOR_BITS };

type BitVector = [u64; VECTOR_BITS / 64];

pub(super) struct Join<'a, W> {
    upper: &'a Half<W>,
    /// For each upper square, the lower squares that it attacks.
    attack_masks: Vec<W>,
}

/// The estimated work of a join.
pub(super) struct JoinEstimate {
    /// The number of lower placements that are bit-sliced.
    pub(super) lower_placement_count: f64,
    /// The number of upper placements times the number of bit vectors.
    pub(super) vector_operation_count: f64,
}

#[inline(always)]
fn filter_placements<W: SquareMask>(placements: &[W], predicate: impl Fn(W) -> bool) -> Vec<W> {
    let (mut selected_placements, mut len) = (vec![W::zero(); placements.len()], 0);
    for &placement in placements {
        selected_placements[len] = placement;
        len += usize::from(predicate(placement));
    }
    selected_placements.truncate(len);
    selected_placements
}

impl<'a, W: SquareMask> Join<'a, W> {
    pub(super) fn new(layout: &Layout, upper: &'a Half<W>, lower: &Half<W>) -> Self {
        Self {
            upper,
            attack_masks: upper.squares.iter().map(|&square| lower.compute_attacks(square, layout)).collect(),
        }
    }

    /// Whether to partition by `row`, given `upper_count` upper placements that agree in the preceding rows.
    fn should_partition(&self, upper_count: usize, row: usize) -> bool {
        let height = self.upper.row_masks.len();
        row + 1 < height && upper_count > MIN_UPPER_PLACEMENTS_PER_SQUARE * (height - row)
    }

    /// Counts the non-conflicting pairs. The `upper_placements` agree in the rows before `row`, and none of the
    /// `lower_placements` conflicts with those rows.
    pub(super) fn count_pairs<S: Simd>(
        &self,
        simd: S,
        upper_placements: &[W],
        lower_placements: &[W],
        row: usize,
        run: &Run,
    ) -> Result<u128> {
        // Re-entering the SIMD context keeps its target features enabled through the recursion.
        simd.vectorize(
            #[inline(always)]
            || {
                let mut count = 0;
                if lower_placements.len() > PARTITION_THRESHOLD && self.should_partition(upper_placements.len(), row) {
                    for bit in self.upper.row_masks[row].iter_bits() {
                        let upper_placements =
                            filter_placements(upper_placements, |upper| !(upper & W::from_bit(bit)).is_zero());
                        if !upper_placements.is_empty() {
                            let lower_placements =
                                filter_placements(lower_placements, |lower| (lower & self.attack_masks[bit]).is_zero());
                            count += self.count_pairs(simd, &upper_placements, &lower_placements, row + 1, run)?;
                        }
                    }
                    return Ok(count);
                }
                run.check_cancelled()?;
                for lower_placements in lower_placements.chunks(VECTOR_BITS) {
                    count += u128::from(self.count_pairs_in_chunk(simd, upper_placements, lower_placements, row));
                }
                Ok(count)
            },
        )
    }

    #[inline(always)]
    fn count_pairs_in_chunk<S: Simd>(
        &self,
        simd: S,
        upper_placements: &[W],
        lower_placements: &[W],
        row: usize,
    ) -> u64 {
        let height = self.upper.row_masks.len();
        let (mut occupancy_vectors, mut valid_mask) =
            ([BitVector::default(); u128::BITS as usize], BitVector::default());
        for (index, &lower) in lower_placements.iter().enumerate() {
            let (word_index, bit_mask, mut remaining_pieces) =
                (index % valid_mask.len(), 1 << (index / valid_mask.len()), lower);
            valid_mask[word_index] |= bit_mask;
            for _ in 0..height {
                occupancy_vectors[remaining_pieces.lowest_bit()][word_index] |= bit_mask;
                remaining_pieces = remaining_pieces.clear_lowest_bit();
            }
        }
        let valid_mask = u64x8::from_slice(simd, &valid_mask);
        let (mut compatible_vectors, fixed_bit_count) = ([valid_mask; u128::BITS as usize], row * height);
        for (vector, attacks) in compatible_vectors.iter_mut().zip(&self.attack_masks[fixed_bit_count..]) {
            for bit in attacks.iter_bits() {
                *vector &= !u64x8::from_slice(simd, &occupancy_vectors[bit]);
            }
        }
        let mut lane_counts = u64x8::splat(simd, 0);
        for &upper in upper_placements {
            let (mut compatible_mask, mut remaining_pieces) = (valid_mask, upper >> fixed_bit_count);
            for _ in row..height {
                compatible_mask &= compatible_vectors[remaining_pieces.lowest_bit()];
                remaining_pieces = remaining_pieces.clear_lowest_bit();
            }
            lane_counts += compatible_mask.count_ones();
        }
        lane_counts.reduce_sum()
    }

    /// Estimates the work to join `upper_count` and `lower_count` placements, where the lower half has `square_count`
    /// squares.
    pub(super) fn estimate_work(
        &self,
        mut upper_count: f64,
        mut lower_count: f64,
        square_count: usize,
    ) -> JoinEstimate {
        let (height, mut group_count, mut row) = (self.upper.row_masks.len(), 1.0, 0);
        while lower_count > PARTITION_THRESHOLD as f64 && self.should_partition(upper_count as usize, row) {
            let attack_count: u32 =
                self.upper.row_masks[row].iter_bits().map(|bit| self.attack_masks[bit].count_ones()).sum();
            lower_count *= (1.0 - f64::from(attack_count) / (height * square_count) as f64).powi(height as i32);
            let choice_count = (height - row) as f64;
            (upper_count, group_count, row) = (upper_count / choice_count, group_count * choice_count, row + 1);
        }
        JoinEstimate {
            lower_placement_count: group_count * lower_count,
            vector_operation_count: group_count * upper_count * (lower_count / VECTOR_BITS as f64).ceil(),
        }
    }
}
