//! Joins a forward and a backward layer (meet in the middle): the sum, over the states, of the product of their two
//! values.
//!
//! Each half has half the digits and half the terms of the result, so two half sweeps cost far less than a full one.
//! The join splits the counts into `digits`, with one lane per state of a tile. Each pair of a forward and a backward
//! digit then costs one SIMD dot product, in `multiply`. For long polynomials, states with equal values (`duplicates`)
//! first merge to share one product. With only a few states, `kronecker` multiplies the polynomials as big integers.

mod digits;
mod duplicates;
mod kronecker;
mod multiply;

use std::ops::Range;

use boardcount_math::JaggedArray;
use boardcount_runtime::machine::Word;
use boardcount_runtime::{ProgressTracker, Result};
use fearless_simd::{Simd, dispatch};
use num_bigint::BigUint;

use super::layer::Layer;
use super::sweeper::Sweeper;
use super::values::{Arithmetic, Tracking};
pub(crate) use digits::can_be_factors;
use digits::{DigitMatrix, DigitSplitter};
pub(crate) use kronecker::MAX_KRONECKER_STATES;
pub(crate) use multiply::TILE_LEN;
use multiply::{OutputShape, multiply_tile};

const TASKS_PER_THREAD: usize = 8;

/// The path counts for consecutive powers. A total is stored as power 0.
#[derive(Debug, Default)]
pub struct Terms {
    pub first_power: usize,
    pub counts: Vec<BigUint>,
}

impl Terms {
    pub fn power_range(&self) -> Range<usize> {
        self.first_power..self.first_power + self.counts.len()
    }

    pub fn get_count(&self, power: usize) -> BigUint {
        power.checked_sub(self.first_power).and_then(|index| self.counts.get(index)).cloned().unwrap_or_default()
    }
}

/// The layers to join, which have the same states.
#[derive(Clone, Copy)]
pub(crate) struct JoinOperands<'a, W> {
    pub(crate) forward: &'a Layer<W>,
    pub(crate) backward: &'a Layer<W>,
    /// A third factor for each state. It must satisfy [`can_be_factors`].
    pub(crate) factors: Option<&'a Layer<W>>,
}

struct Join<'a, W> {
    operands: JoinOperands<'a, W>,
    tracking: Tracking,
    /// For the forward and the backward layer, in that order.
    splitters: [DigitSplitter<'a, W>; 2],
    /// Under `ByPower`, the states of each lane. Otherwise each state has its own lane.
    duplicate_groups: Option<JaggedArray>,
    output_shape: OutputShape,
    /// Under `Highest`, the overall highest power. The terms descend from it.
    highest_power: usize,
}

/// Joins the `operands`. The counts of powers below `min_power` are not required, and may be wrong.
pub(crate) fn join_layers<A: Arithmetic>(
    sweeper: &Sweeper<A>,
    operands: JoinOperands<A::Word>,
    min_power: usize,
    progress: ProgressTracker,
) -> Result<Terms> {
    let (JoinOperands { forward, backward, factors }, tracking) = (operands, sweeper.tracking);
    let limb_bits = sweeper.arithmetic.limb_bits();
    let (mut term_range, mut highest_power, mut duplicate_groups) = (0..1, 0, None);
    match tracking {
        Tracking::Total => {}
        Tracking::ByPower(max_terms) => {
            let get_degree = |layer: &Layer<A::Word>| layer.term_count() - 1;
            term_range = min_power
                ..max_terms.min(get_degree(forward) + get_degree(backward) + factors.map_or(0, get_degree) + 1);
            if forward.shape.state_count <= MAX_KRONECKER_STATES.get(progress.run.tuning) && min_power == 0 {
                let layers: Vec<_> = [forward, backward].into_iter().chain(factors).collect();
                return Ok(Terms {
                    first_power: 0,
                    counts: kronecker::join_polynomials(&layers, limb_bits, term_range.end, progress)?,
                });
            }
            duplicate_groups =
                Some(duplicates::group_duplicates(forward, backward, limb_bits, term_range.len(), progress.run)?);
        }
        Tracking::Highest(term_count) => {
            let max_power =
                (0..forward.shape.state_count).filter_map(|state| operands.highest_power_through(state)).max();
            let Some(max_power) = max_power else { return Ok(Terms::default()) };
            (term_range, highest_power) = (0..term_count, max_power);
        }
    }
    let max_group_len = duplicate_groups.iter().flat_map(JaggedArray::iter).map(<[u32]>::len).max().unwrap_or(1);
    let splitters = [
        DigitSplitter::new(forward, tracking, limb_bits, factors, max_group_len),
        DigitSplitter::new(backward, tracking, limb_bits, None, 1),
    ];
    let (digit_bits, lane_count) =
        (splitters[0].digit_bits, duplicate_groups.as_ref().map_or(forward.shape.state_count, JaggedArray::len));
    let output_shape = OutputShape {
        term_range,
        digit_count: splitters[0].digit_count + splitters[1].digit_count,
        tuning: progress.run.tuning,
    };
    let join = Join { operands, tracking, splitters, duplicate_groups, output_shape, highest_power };

    let chunk_len = lane_count.div_ceil(TASKS_PER_THREAD * progress.run.threads()).max(1).next_multiple_of(TILE_LEN);
    let chunks = (0..lane_count).step_by(chunk_len).map(|start| start..lane_count.min(start + chunk_len)).collect();
    let partial_sums = progress.run.map(chunks, |chunk| {
        join.sum_products(chunk.clone(), progress.with_fraction(chunk.len() as f64, lane_count as f64))
    })?;
    let mut counts = vec![BigUint::ZERO; join.output_shape.term_range.end];
    for sums in partial_sums {
        for (count, digit_sums) in counts.iter_mut().zip(sums.chunks(join.output_shape.digit_count)) {
            *count += digit_sums.iter().rev().fold(BigUint::ZERO, |high, &sum| (high << digit_bits) + sum);
        }
    }
    let Tracking::Highest(_) = tracking else { return Ok(Terms { first_power: 0, counts }) };
    counts.truncate(highest_power + 1);
    counts.reverse();
    Ok(Terms { first_power: highest_power + 1 - counts.len(), counts })
}

impl<W: Word> JoinOperands<'_, W> {
    /// Under `Highest`, the highest power of any path through `state`.
    fn highest_power_through(&self, state: usize) -> Option<usize> {
        Some(self.forward.highest_power(state)? + self.backward.highest_power(state)?)
    }
}

impl<W: Word> Join<'_, W> {
    /// Under `Highest`, returns how far the highest power through `state` is below `self.highest_power`, or `None` if
    /// its paths contribute to no term. Otherwise returns 0.
    fn compute_deficit(&self, state: usize) -> Option<usize> {
        let Tracking::Highest(term_count) = self.tracking else { return Some(0) };
        Some(self.highest_power - self.operands.highest_power_through(state)?).filter(|&deficit| deficit < term_count)
    }

    /// Returns the sums of digit products over `lane_range`, by term and then by digit position.
    fn sum_products(&self, lane_range: Range<usize>, progress: ProgressTracker) -> Result<Vec<u128>> {
        let mut sums = vec![0; self.output_shape.term_range.end * self.output_shape.digit_count];
        let mut digit_matrices = [DigitMatrix::default(), DigitMatrix::default()];
        let (mut tile, mut reported_end) = (Vec::with_capacity(TILE_LEN), lane_range.start);
        for lane in lane_range.clone() {
            tile.extend(self.compute_deficit(lane).map(|deficit| (lane, deficit)));
            if tile.len() == TILE_LEN || lane + 1 == lane_range.end {
                dispatch!(progress.run.simd_level, simd => self.split_tile(simd, &tile, &mut digit_matrices));
                dispatch!(progress.run.simd_level, simd => multiply_tile(
                    simd,
                    &digit_matrices,
                    &self.output_shape,
                    &mut sums
                ));
                tile.clear();
                progress.advance_by(
                    (lane + 1 - std::mem::replace(&mut reported_end, lane + 1)) as f64,
                    lane_range.len() as f64,
                )?;
            }
        }
        Ok(sums)
    }

    /// Fills the digits of both operands from a `tile` of `(lane, deficit)` pairs.
    #[inline(always)]
    fn split_tile<S: Simd>(&self, simd: S, tile: &[(usize, usize)], [forward, backward]: &mut [DigitMatrix; 2]) {
        let Some(groups) = &self.duplicate_groups else {
            self.splitters[0].split_counts(tile, true, forward);
            return self.splitters[1].split_counts(tile, false, backward);
        };
        let mut lane_groups: Vec<&[u32]> = tile.iter().map(|&(lane, _)| &groups[lane]).collect();
        self.splitters[0].split_polynomials(simd, &lane_groups, forward);
        lane_groups.iter_mut().for_each(|group| *group = &group[..1]);
        self.splitters[1].split_polynomials(simd, &lane_groups, backward);
    }
}
