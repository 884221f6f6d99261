//! The strategies for running a schedule, and the cost model for each.
//!
//! Exact limbs need one pass and the most memory. Residues need one pass per prime, and one word per count. Meeting in
//! the middle halves the digits and the terms, but holds three layers and ends with a join.

use boardcount_math::{CrtBasis, Modulus};
use boardcount_runtime::machine::costs::{bigint, frontier_sweep as costs};
use boardcount_runtime::{Cost, Run};

use super::compile::Schedule;
use super::execute::{JOIN_TILE, MAX_KRONECKER_STATES, Tracking};
use super::mirror::Mirror;

/// The sum of two residues fits in 32 bits.
pub(super) const PRIME_BITS: u32 = 31;

const RESIDUE_BYTES: f64 = 4.0;

/// The maximum distance of the meeting point from the middle, as a fraction of the steps.
const MAX_MEETING_OFFSET_FRACTION: f64 = 0.03;

/// A polynomial is padded to whole cache lines, which adds about this many terms.
const PADDING_TERMS: f64 = 8.0;

/// The fixed cost of loading or storing a polynomial, in units of locating one span of contiguous addresses.
const POLYNOMIAL_OVERHEAD_SPANS: f64 = 2.5;

/// An addition is slower by this factor when x has a numeric value.
const EVALUATION_SLOWDOWN: f64 = 3.0;

/// For polynomials of more than `KARATSUBA_TERMS` terms, the join is about `KARATSUBA_SPEEDUP` times faster.
const KARATSUBA_TERMS: f64 = 40.0;
const KARATSUBA_SPEEDUP: f64 = 2.0;

/// How counts are represented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountRepresentation {
    /// Exact, in several words each.
    Limbs,
    Modulo(Modulus),
    /// Exact, by the Chinese remainder theorem from one pass per prime.
    Crt,
    /// Evaluated at a point: the fields are the value of x and a modulus below 2^31. Requires [`Tracking::Total`].
    AtPoint(u64, Modulus),
}

/// The parameters for running a schedule.
#[derive(Clone, Copy, Debug)]
pub struct SweepStrategy {
    pub tracking: Tracking,
    pub representation: CountRepresentation,
    /// The index of the block at which the two directions meet. Earlier blocks run forwards, and the others backwards.
    pub meeting_block_index: usize,
    /// If set, only the blocks of the middle row (see [`Mirror`]) run forwards. Incompatible with
    /// [`Tracking::Highest`].
    pub mirror: Option<Mirror>,
    /// Whether only states that can reach the highest powers are counted. Requires [`Tracking::Highest`], and sweeps
    /// from one end.
    pub is_pruned: bool,
}

/// The caller's estimates of the result. Each is assumed to grow linearly with the steps. They affect only costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResultEstimate {
    pub highest_power: f64,
    /// The bit length of a tracked count.
    pub count_bits: f64,
    /// The bit length of a provable upper bound on a tracked count.
    pub bound_bits: f64,
}

/// One block, in one direction.
#[derive(Clone, Copy)]
pub(super) struct DirectedBlock {
    pub(super) block_index: usize,
    pub(super) is_forward: bool,
}

/// The single-core cost of each stage of one pass.
pub(super) struct StageCosts {
    /// For each block, in execution order.
    pub(super) block_seconds: Vec<f64>,
    pub(super) join_seconds: f64,
    pub(super) peak_bytes: f64,
}

/// The size of one state's value at some point of the sweep.
struct ValueSize {
    term_count: f64,
    word_count: f64,
    bytes: f64,
}

impl Schedule {
    /// Returns candidate block indices at which the two directions meet: that of the smallest frontier near the middle,
    /// and that of the middle.
    pub fn list_meeting_blocks(&self) -> impl Iterator<Item = usize> + use<> {
        let central_blocks =
            (1..self.len()).filter(|&index| (self.fraction_before(index) - 0.5).abs() < MAX_MEETING_OFFSET_FRACTION);
        let narrowest_block = central_blocks.min_by_key(|&index| self.state_count_before(index));
        narrowest_block.into_iter().chain((1..=self.len()).find(|&index| self.fraction_before(index) >= 0.5))
    }
}

impl SweepStrategy {
    /// Creates a strategy with exact limbs, in which the first `meeting_block_index` blocks run forwards.
    pub fn new_exact(tracking: Tracking, meeting_block_index: usize) -> Self {
        Self {
            tracking,
            representation: CountRepresentation::Limbs,
            meeting_block_index,
            mirror: None,
            is_pruned: false,
        }
    }

    /// The block at which the forward half starts.
    pub(super) fn first_block_index(self) -> usize {
        self.mirror.map_or(0, |mirror| mirror.row_start_block_index)
    }

    /// Iterates over the forward half, and then over the backward half from the last block.
    pub(super) fn iter_blocks(self, schedule: &Schedule) -> impl Iterator<Item = DirectedBlock> + use<> {
        let forward_blocks = (self.first_block_index()..self.meeting_block_index)
            .map(|block_index| DirectedBlock { block_index, is_forward: true });
        forward_blocks.chain(
            (self.meeting_block_index..schedule.len())
                .rev()
                .map(|block_index| DirectedBlock { block_index, is_forward: false }),
        )
    }

    pub fn estimate_cost(self, schedule: &Schedule, estimate: ResultEstimate, run: &Run) -> Cost {
        let StageCosts { block_seconds, join_seconds, peak_bytes } = self.estimate_stages(schedule, estimate);
        let pass_count = if self.representation == CountRepresentation::Crt {
            CrtBasis::count_required_primes(estimate.bound_bits, PRIME_BITS)
        } else {
            1.0
        };
        // A task processes whole batches in a block, and whole tiles of states in the join.
        let estimate_parallel_seconds = |seconds: f64, task_count: usize| {
            run.estimate_parallel_seconds(seconds, (seconds / costs::MIN_TASK_SECONDS).min(task_count as f64))
        };
        let passive_state_counts = self
            .iter_blocks(schedule)
            .map(|directed_block| schedule.blocks[directed_block.block_index].workload.passive_state_count);
        let parallel_block_seconds: f64 = block_seconds
            .into_iter()
            .zip(passive_state_counts)
            .map(|(seconds, task_count)| estimate_parallel_seconds(seconds, task_count))
            .sum();
        let parallel_join_seconds = estimate_parallel_seconds(
            join_seconds,
            schedule.state_count_before(self.meeting_block_index).div_ceil(JOIN_TILE),
        );
        let bytes = schedule.table_bytes + Schedule::estimate_working_bytes(peak_bytes, run);
        let sweep_cost = Cost { seconds: (parallel_block_seconds + parallel_join_seconds) * pass_count, bytes };
        if self.representation != CountRepresentation::Crt {
            return sweep_cost;
        }
        // Each count is stored as its residues, and then as a big integer.
        let term_count = self.estimate_value_size(1.0, schedule, estimate).term_count;
        let reconstruction_seconds = term_count * bigint::estimate_crt_seconds(pass_count);
        Cost {
            seconds: sweep_cost.seconds + reconstruction_seconds,
            bytes: sweep_cost.bytes + term_count * pass_count * 2.0 * RESIDUE_BYTES,
        }
    }

    pub(super) fn estimate_stages(self, schedule: &Schedule, estimate: ResultEstimate) -> StageCosts {
        if self.is_pruned {
            return self.estimate_pruned_stages(schedule, estimate);
        }
        let mut block_seconds = Vec::new();
        // The peak size of each of the three layer buffers. They rotate as in `run_pass`.
        let [mut current_bytes, mut next_bytes, mut saved_bytes] = [0.0f64; 3];
        for DirectedBlock { block_index, is_forward } in self.iter_blocks(schedule) {
            let output_layer_index = if is_forward { block_index + 1 } else { block_index };
            let start_fraction = if is_forward { schedule.fraction_before(self.first_block_index()) } else { 1.0 };
            let completed_fraction = (schedule.fraction_before(output_layer_index) - start_fraction).abs();
            let value_size = self.estimate_value_size(completed_fraction, schedule, estimate);
            block_seconds.push(self.estimate_block_seconds(schedule, block_index, &value_size));
            if !is_forward && block_index + 1 == schedule.len() {
                std::mem::swap(&mut current_bytes, &mut saved_bytes);
            }
            next_bytes = next_bytes.max(schedule.state_count_before(output_layer_index) as f64 * value_size.bytes);
            std::mem::swap(&mut current_bytes, &mut next_bytes);
        }
        let join_cost = self.estimate_join_cost(schedule, estimate, false);
        let stores_image_layer =
            self.mirror.is_some_and(|mirror| mirror.image_block_index != mirror.meeting_block_index);
        let image_bytes = if stores_image_layer { current_bytes } else { 0.0 };
        StageCosts {
            block_seconds,
            join_seconds: join_cost.seconds,
            peak_bytes: current_bytes + next_bytes + saved_bytes + image_bytes + join_cost.bytes,
        }
    }

    fn estimate_block_seconds(self, schedule: &Schedule, block_index: usize, value_size: &ValueSize) -> f64 {
        let (workload, plane_count) =
            (schedule.blocks[block_index].workload, value_size.word_count / value_size.term_count.max(1.0));
        let state_count =
            (schedule.state_count_before(block_index) + schedule.state_count_before(block_index + 1)) as f64;
        // Each polynomial needs its own instruction; otherwise one instruction serves a whole tile.
        let (instruction_count, span_count, slowdown) = match self.tracking {
            Tracking::ByPower(_) => {
                (workload.addition_count * plane_count, POLYNOMIAL_OVERHEAD_SPANS * state_count * plane_count, 1.0)
            }
            Tracking::Total if matches!(self.representation, CountRepresentation::AtPoint(..)) => {
                (workload.tile_addition_count, workload.span_count, EVALUATION_SLOWDOWN)
            }
            Tracking::Total => (workload.tile_addition_count * plane_count, workload.span_count * plane_count, 1.0),
            Tracking::Highest(term_count) => (
                workload.tile_addition_count * 2.0,
                workload.span_count * value_size.word_count,
                1.0 + term_count as f64 / 4.0,
            ),
        };
        let seconds_per_byte = costs::SECONDS_PER_ADDED_BYTE * slowdown * workload.addition_count
            + costs::SECONDS_PER_MOVED_BYTE * state_count / 2.0;
        seconds_per_byte * value_size.bytes
            + costs::SECONDS_PER_ADDITION * instruction_count
            + costs::SECONDS_PER_SPAN * span_count
            + costs::SECONDS_PER_BLOCK
    }

    /// Estimates the size of a value after `fraction` of the steps.
    fn estimate_value_size(self, fraction: f64, schedule: &Schedule, estimate: ResultEstimate) -> ValueSize {
        let (word_bytes, limb_count) = match self.representation {
            CountRepresentation::Limbs => {
                // The counts of low powers gain most of their bits early.
                let has_only_low_powers = matches!(
                    self.tracking,
                    Tracking::ByPower(max_terms) if max_terms as f64 <= estimate.highest_power / 2.0
                );
                let bits = estimate.count_bits * if has_only_low_powers { fraction.powf(0.3) } else { fraction };
                (8.0, (bits / f64::from(schedule.limb_bits)).ceil().max(1.0))
            }
            CountRepresentation::Modulo(modulus) if !modulus.fits_in_31_bits() => (8.0, 1.0),
            _ => (4.0, 1.0),
        };
        let term_count = match self.tracking {
            Tracking::ByPower(max_terms) => (estimate.highest_power * fraction + PADDING_TERMS).min(max_terms as f64),
            _ => 1.0,
        };
        let planes_per_limb = self.tracking.planes_per_limb() as f64;
        let word_count = (self.tracking.power_plane_count() as f64 + limb_count * planes_per_limb) * term_count;
        ValueSize { term_count: term_count * planes_per_limb, word_count, bytes: word_count * word_bytes }
    }

    /// Estimates the sizes of the forward and backward values at the meeting point.
    fn estimate_meeting_value_sizes(self, schedule: &Schedule, estimate: ResultEstimate) -> [ValueSize; 2] {
        let fraction = schedule.fraction_before(self.meeting_block_index);
        [fraction, 1.0 - fraction].map(|fraction| self.estimate_value_size(fraction, schedule, estimate))
    }

    /// Estimates the size of the forward layer at the meeting point.
    pub(super) fn estimate_layer_bytes(self, schedule: &Schedule, estimate: ResultEstimate) -> f64 {
        let [forward_size, _] = self.estimate_meeting_value_sizes(schedule, estimate);
        schedule.state_count_before(self.meeting_block_index) as f64 * forward_size.bytes
    }

    /// Estimates the single-core cost of the join, for one term if `is_single_term` and otherwise for all.
    pub(super) fn estimate_join_cost(
        self,
        schedule: &Schedule,
        estimate: ResultEstimate,
        is_single_term: bool,
    ) -> Cost {
        const DIGIT_BYTES: f64 = 4.0;
        // The join processes a tile of states at once, and a partial tile takes nearly as long as a full one.
        const MIN_EFFECTIVE_TILE_LEN: f64 = 200.0;
        let state_count = schedule.state_count_before(self.meeting_block_index) as f64;
        let [forward_size, backward_size] = self.estimate_meeting_value_sizes(schedule, estimate);
        if matches!(self.tracking, Tracking::ByPower(_))
            && state_count <= MAX_KRONECKER_STATES.get(schedule.tuning) as f64
            && !is_single_term
        {
            let product_cost = estimate_product_cost(&forward_size, &backward_size);
            return Cost { seconds: state_count * product_cost.seconds, ..product_cost };
        }
        let digit_count = (forward_size.bytes + backward_size.bytes) / DIGIT_BYTES;
        let pair_count = (forward_size.bytes / DIGIT_BYTES) * (backward_size.bytes / DIGIT_BYTES);
        let speedup = if forward_size.term_count.min(backward_size.term_count) > KARATSUBA_TERMS {
            KARATSUBA_SPEEDUP
        } else {
            1.0
        };
        let product_count =
            pair_count / if is_single_term { forward_size.term_count.max(backward_size.term_count) } else { speedup };
        // Each digit needs its row, the rows of its Karatsuba splits, and its part of the sums over both operands.
        const ROW_COPIES: f64 = 2.0;
        const SUM_BYTES_PER_DIGIT: f64 = 400.0;
        const CONCURRENT_TILES: f64 = 2.0;
        let tile_bytes =
            digit_count * (ROW_COPIES * DIGIT_BYTES * state_count.clamp(32.0, JOIN_TILE as f64) + SUM_BYTES_PER_DIGIT);
        Cost {
            seconds: state_count * costs::SECONDS_PER_DIGIT * digit_count
                + state_count.max(MIN_EFFECTIVE_TILE_LEN) * costs::SECONDS_PER_DIGIT_PRODUCT * product_count,
            bytes: (state_count / JOIN_TILE as f64).ceil().min(CONCURRENT_TILES) * tile_bytes,
        }
    }
}

/// Estimates the cost of multiplying two polynomials by Kronecker substitution.
fn estimate_product_cost(a: &ValueSize, b: &ValueSize) -> Cost {
    const PEAK_COPIES: f64 = 5.0;
    const TERM_OVERHEAD_BYTES: f64 = 100.0;
    let limb_count = a.word_count / a.term_count + b.word_count / b.term_count;
    let (min_terms, term_count) = (a.term_count.min(b.term_count), a.term_count + b.term_count);
    let conversion_seconds =
        term_count * (bigint::SECONDS_PER_SERIES_TERM + bigint::SECONDS_PER_WORD * limb_count * limb_count / 4.0);
    Cost {
        seconds: conversion_seconds
            + bigint::estimate_product_seconds(min_terms * limb_count) * a.term_count.max(b.term_count) / min_terms,
        bytes: term_count * (TERM_OVERHEAD_BYTES + PEAK_COPIES * 8.0 * limb_count),
    }
}
