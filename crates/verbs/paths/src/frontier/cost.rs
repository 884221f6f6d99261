//! The time and memory of a sweep, from its estimated size or, after compilation, from its exact size.

use boardcount_math::{CrtBasis, Modulus};
use boardcount_runtime::machine::Buffer;
use boardcount_runtime::machine::costs::path_frontier_sweep as costs;
use boardcount_runtime::{Cost, Run};

use super::compile::MemoryFootprint;
use super::estimate::SizeEstimate;
use super::values::LengthTracking;

/// An exact count whose limbs exceed the memory limit is computed modulo primes of this many bits, one at a time, and
/// reconstructed by the Chinese remainder theorem.
pub(super) const PRIME_BITS: u32 = 63;

/// An estimate of the bits per limb. The exact number depends on the compiled blocks.
const TYPICAL_LIMB_BITS: f64 = 52.0;

/// The minimum number of states of a layer that justifies another thread.
const MIN_STATES_PER_TASK: f64 = 4000.0;

/// The bytes that compilation uses for each of: a pattern of the widest layer, a pattern of any step, a compiled
/// addition, a table entry and a pairing.
const COMPILE_BYTES_PER_ITEM: [f64; 5] = [50.0, 3.0, 20.0, 8.0, 130.0];

/// How a sweep represents its counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Representation {
    /// Modulo this modulus, in one word.
    Residues(Modulus),
    /// Exactly, as multi-word integers.
    Limbs,
    /// Modulo this number of primes, one pass each.
    Primes(f64),
}

#[derive(Clone, Copy)]
pub(super) struct CostModel<'a> {
    pub(super) size_estimate: &'a SizeEstimate,
    pub(super) length_tracking: LengthTracking,
    /// The exact memory requirements, or `None` if the sweep is not compiled yet.
    pub(super) footprint: Option<MemoryFootprint>,
    /// The memory of the problem's graph, in addition to the sweep's.
    pub(super) problem_bytes: f64,
}

impl CostModel<'_> {
    /// Returns the number of words in an entry whose terms have `limb_count` limbs each.
    fn compute_entry_words(self, limb_count: f64) -> f64 {
        f64::from(u8::from(self.length_tracking == LengthTracking::Longest))
            + self.length_tracking.max_terms() as f64 * limb_count
    }

    fn estimate_limb_count(self) -> f64 {
        (self.size_estimate.typical_count_bits / TYPICAL_LIMB_BITS).ceil().max(1.0)
    }

    /// Estimates the mean number of limbs per count over the sweep, during which the counts grow.
    fn estimate_mean_limb_count(self) -> f64 {
        (1.0 + self.estimate_limb_count()) / 2.0
    }

    pub(super) fn estimate_compile_seconds(self) -> f64 {
        let SizeEstimate { step_count, total_patterns, compiled_addition_count, max_table_entries, .. } =
            *self.size_estimate;
        let seconds = costs::SECONDS_PER_STEP * step_count
            + costs::SECONDS_PER_PATTERN * total_patterns
            + costs::SECONDS_PER_COMPILED_ADDITION * compiled_addition_count
            + costs::SECONDS_PER_TABLE_ENTRY * max_table_entries;
        if self.footprint.is_some() { 0.0 } else { seconds }
    }

    /// Estimates the time of one pass on one core.
    pub(super) fn estimate_pass_seconds(self, limb_count: f64) -> f64 {
        let entry_seconds = match self.length_tracking {
            LengthTracking::Total => costs::SECONDS_PER_WORD * limb_count,
            LengthTracking::Longest => costs::SECONDS_PER_LENGTH_ENTRY + costs::SECONDS_PER_WORD * limb_count,
            // On average, about half of the terms are in use.
            LengthTracking::Visited(_) | LengthTracking::Skipped(_) => {
                costs::SECONDS_PER_LENGTH_ENTRY + costs::SECONDS_PER_WORD * self.compute_entry_words(limb_count) / 2.0
            }
        };
        costs::SECONDS_PER_VECTOR_ADDITION * self.size_estimate.total_pattern_branches
            + entry_seconds * self.size_estimate.total_state_branches
    }

    /// Estimates the memory of everything except the counts.
    pub(super) fn estimate_table_bytes(self) -> f64 {
        let SizeEstimate {
            max_patterns, total_patterns, compiled_addition_count, max_table_entries, max_pairings, ..
        } = *self.size_estimate;
        let item_counts = [max_patterns, total_patterns, compiled_addition_count, max_table_entries, max_pairings];
        let estimated_bytes =
            item_counts.iter().zip(COMPILE_BYTES_PER_ITEM).map(|(item_count, bytes)| item_count * bytes).sum();
        self.footprint.map_or(estimated_bytes, |footprint| footprint.table_bytes)
    }

    /// Estimates the number of states that are in memory simultaneously.
    fn estimate_live_states(self, run: &Run) -> f64 {
        let Some(footprint) = self.footprint else { return 2.0 * self.size_estimate.max_states };
        2.0 * footprint.max_layer_states as f64 + run.threads() as f64 * footprint.max_scratch_states as f64
    }

    /// Estimates the cost of execution, excluding compilation time.
    pub(super) fn estimate_execution_cost(self, representation: Representation, run: &Run) -> Cost {
        let (pass_count, limb_count, mean_limb_count, word_bytes) = match representation {
            Representation::Residues(modulus) if modulus.fits_in_31_bits() => (1.0, 1.0, 0.7, size_of::<u32>()),
            Representation::Residues(_) => (1.0, 1.0, 1.0, size_of::<u64>()),
            Representation::Limbs => {
                (1.0, self.estimate_limb_count(), self.estimate_mean_limb_count(), size_of::<u64>())
            }
            Representation::Primes(prime_count) => (prime_count, 1.0, 1.0, size_of::<u64>()),
        };
        let layer_bytes =
            self.estimate_live_states(run) / 2.0 * self.compute_entry_words(limb_count) * word_bytes as f64;
        Cost {
            seconds: pass_count
                * run.estimate_parallel_seconds(
                    self.estimate_pass_seconds(mean_limb_count),
                    self.size_estimate.max_states / MIN_STATES_PER_TASK,
                ),
            bytes: self.estimate_table_bytes() + 2.0 * Buffer::<u64>::estimate_resident_bytes(layer_bytes),
        }
    }

    pub(super) fn to_prime_representation(self) -> Representation {
        Representation::Primes(CrtBasis::count_required_primes(self.size_estimate.max_count_bits, PRIME_BITS))
    }

    /// Returns the fastest representation that fits in memory.
    pub(super) fn choose_representation(self, modulus: Option<Modulus>, run: &Run) -> Representation {
        let limbs_fit =
            run.fits_in_memory(self.problem_bytes + self.estimate_execution_cost(Representation::Limbs, run).bytes);
        match modulus {
            Some(modulus) => Representation::Residues(modulus),
            None if self.estimate_limb_count() == 1.0 || limbs_fit => Representation::Limbs,
            None => self.to_prime_representation(),
        }
    }

    /// Estimates the cost of compiling single steps and retaining every layer. The sweep must not be compiled yet.
    pub(super) fn estimate_ranking_cost(self, run: &Run) -> Cost {
        /// The factor by which a sweep of single steps is slower than one of blocks.
        const SINGLE_STEP_SLOWDOWN: f64 = 3.0;
        let SizeEstimate { step_count, total_states, total_patterns, .. } = *self.size_estimate;
        let layer_bytes = total_states / step_count
            * self.compute_entry_words(self.estimate_mean_limb_count())
            * size_of::<u64>() as f64;
        let execution_seconds = run.estimate_parallel_seconds(
            self.estimate_pass_seconds(self.estimate_mean_limb_count()),
            self.size_estimate.max_states / MIN_STATES_PER_TASK,
        );
        Cost {
            seconds: SINGLE_STEP_SLOWDOWN * (self.estimate_compile_seconds() + execution_seconds),
            bytes: self.estimate_table_bytes()
                + 12.0 * total_patterns
                + step_count * Buffer::<u64>::estimate_resident_bytes(layer_bytes),
        }
    }
}
