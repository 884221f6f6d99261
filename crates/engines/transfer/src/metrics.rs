//! The cost model of a transfer matrix. Its metrics are measured, or extrapolated from smaller matrices.

use boardcount_math::recurrence::PRIME_BITS;
use boardcount_runtime::machine::costs::bigint::SECONDS_PER_WORD_PRODUCT;
use boardcount_runtime::machine::costs::sparse_matrix::SECONDS_PER_RESIDUE_PRODUCT;
use boardcount_runtime::machine::costs::transfer_matrix::{
    BIGINT_OVERHEAD_BYTES, SECONDS_PER_BIGINT_ADDITION, SECONDS_PER_BIGINT_WORD, SECONDS_PER_RESIDUE_ADDITION,
    SECONDS_PER_SIMD_WORD,
};
use boardcount_runtime::{Cost, Result, Run};
use num_bigint::BigUint;

use super::growth::Growth;
use super::matrix::TransferMatrix;

/// The growth rate is measured by power iteration over this many cycles, after as many warm-up cycles.
const MEASURED_CYCLES: u64 = 8;

#[derive(Clone, Copy, Debug)]
pub struct MatrixMetrics {
    pub state_count: f64,
    /// The number of additions in one cycle.
    addition_count: f64,
    /// The number of values that a cycle holds at once.
    register_count: f64,
    /// The bit length of a count before the first cycle.
    initial_bits: f64,
    bits_per_cycle: f64,
    growth: Growth,
    /// Whether each state is a pair of frontiers, one from each end of a strip whose ends are joined.
    has_paired_states: bool,
}

impl MatrixMetrics {
    pub fn from_matrix(matrix: &TransferMatrix, run: &Run) -> Result<Self> {
        let (mut counts, mut growth_bits) = (vec![1.0; matrix.initial_vector.len()], 0.0);
        for cycle in 0..2 * MEASURED_CYCLES {
            run.check_cancelled()?;
            counts = matrix.multiply_floats(counts);
            let max_count = counts.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            counts.iter_mut().for_each(|count| *count /= max_count);
            growth_bits += if cycle < MEASURED_CYCLES { 0.0 } else { max_count.log2() };
        }
        let compute_max_bits = |vector: &[BigUint]| vector.iter().map(BigUint::bits).max().unwrap_or(0) as f64;
        Ok(Self {
            state_count: counts.len() as f64,
            addition_count: matrix.cycle_circuit.additions.len() as f64,
            register_count: matrix.cycle_circuit.register_count as f64,
            initial_bits: compute_max_bits(&matrix.initial_vector) + compute_max_bits(&matrix.final_vector),
            bits_per_cycle: (growth_bits / MEASURED_CYCLES as f64).max(0.0),
            growth: matrix.growth,
            has_paired_states: false,
        })
    }

    /// Returns the same metrics for a matrix whose states are pairs.
    pub fn with_paired_states(self) -> Self {
        Self { has_paired_states: true, ..self }
    }

    /// Extrapolates by applying the growth from `smaller` to `self` another `step_count` times.
    pub fn extrapolate_from(self, smaller: Self, step_count: f64) -> Self {
        let extrapolate = |current: f64, previous: f64| {
            (current + 1.0) * ((current + 1.0) / (previous + 1.0)).max(1.0).powf(step_count)
        };
        Self {
            state_count: extrapolate(self.state_count, smaller.state_count),
            addition_count: extrapolate(self.addition_count, smaller.addition_count),
            register_count: extrapolate(self.register_count, smaller.register_count),
            bits_per_cycle: self.bits_per_cycle + (self.bits_per_cycle - smaller.bits_per_cycle).max(0.0) * step_count,
            ..self
        }
    }

    /// Estimates the order of the recurrence. Mirror symmetry halves it, and paired states give few distinct roots. A
    /// polynomial sequence has a transient about as long as its degree.
    pub(super) fn estimate_order(self) -> f64 {
        let low_order = self.state_count.sqrt() + 4.0;
        match self.growth {
            Growth::Exponential if self.has_paired_states => low_order.min(self.state_count),
            Growth::Exponential => self.state_count / 2.0 + 1.0,
            Growth::Polynomial { loop_count } => low_order.max(2.0 * loop_count).min(self.state_count),
        }
    }

    /// Estimates the bit length of a count after `cycle_count` cycles.
    pub(super) fn estimate_bits(self, cycle_count: f64) -> f64 {
        let exponential_bits = self.bits_per_cycle * cycle_count;
        self.initial_bits
            + match self.growth {
                Growth::Exponential => exponential_bits,
                Growth::Polynomial { loop_count } => exponential_bits.min(loop_count * (cycle_count + 2.0).log2()),
            }
    }

    /// Estimates the bit length of the recurrence's coefficients, for terms that are `stride` cycles apart.
    fn estimate_coefficient_bits(self, stride: u64) -> f64 {
        match self.growth {
            Growth::Exponential => self.estimate_order() * (stride as f64 * self.bits_per_cycle.min(1.0)).max(1.0),
            Growth::Polynomial { loop_count } => loop_count,
        }
    }

    pub(super) fn estimate_prime_count(self, stride: u64) -> f64 {
        self.estimate_coefficient_bits(stride) / f64::from(PRIME_BITS) + 1.0
    }

    /// Counts the numbers that are written by `cycle_count` cycles and read by `dot_product_count` final dot products.
    fn count_operations(self, cycle_count: f64, dot_product_count: f64) -> f64 {
        cycle_count * (self.addition_count + 2.0 * self.state_count + 1.0)
            + 2.0 * dot_product_count * (self.state_count + 1.0)
    }

    pub(super) fn estimate_modular_seconds(self, cycle_count: f64, dot_product_count: f64) -> f64 {
        SECONDS_PER_RESIDUE_ADDITION * self.count_operations(cycle_count, dot_product_count)
    }

    pub(super) fn estimate_modular_bytes(self) -> f64 {
        8.0 * (self.register_count + 4.0 * self.state_count)
    }

    /// Estimates the cost of exact iteration from the initial vector.
    pub(super) fn estimate_iteration_cost(self, cycle_count: f64, dot_product_count: f64, run: &Run) -> Cost {
        let (word_count, operation_count) =
            (self.estimate_bits(cycle_count) / 64.0, self.count_operations(cycle_count, dot_product_count));
        let seconds = run.estimate_parallel_seconds(
            operation_count * (SECONDS_PER_RESIDUE_ADDITION + SECONDS_PER_SIMD_WORD * word_count / 2.0),
            word_count / 8.0,
        );
        Cost {
            seconds,
            bytes: 16.0 * word_count * self.state_count + 4.0 * run.threads() as f64 * self.estimate_modular_bytes(),
        }
    }

    /// Estimates the memory for signed numbers of `bits` bits. A growing number may allocate twice what it needs.
    pub(super) fn estimate_verification_bytes(self, bits: f64) -> f64 {
        (BIGINT_OVERHEAD_BYTES + bits / 4.0) * (self.register_count + 3.0 * self.state_count)
    }

    /// Estimates a recurrence search modulo one prime, which takes `pass_count` strides per unit of the order.
    pub(super) fn estimate_search_seconds(self, pass_count: f64, stride: u64) -> f64 {
        let order = self.estimate_order();
        self.estimate_modular_seconds(pass_count * order * stride as f64, 0.0)
            + SECONDS_PER_RESIDUE_PRODUCT * order * (self.state_count + order)
    }

    /// Estimates the cost of [`TransferMatrix::compute_series`], including the initial terms of the recurrence.
    pub fn estimate_series_cost(self, first_cycle: u64, stride: u64, run: &Run) -> Cost {
        let (order, prime_count) = (self.estimate_order(), self.estimate_prime_count(stride));
        let search_seconds =
            run.estimate_parallel_seconds(prime_count * self.estimate_search_seconds(2.0, stride), prime_count);
        let (cycle_count, bits) = (
            first_cycle as f64 + order * stride as f64,
            self.estimate_bits(first_cycle as f64) + self.estimate_coefficient_bits(stride),
        );
        let verification_seconds = (SECONDS_PER_BIGINT_ADDITION + SECONDS_PER_BIGINT_WORD * bits / 64.0)
            * self.count_operations(cycle_count, 2.0 * order);
        let initial_term_seconds =
            order * order * prime_count * (self.estimate_bits(cycle_count) / 64.0) * SECONDS_PER_WORD_PRODUCT / 4.0;
        let bytes = self.estimate_verification_bytes(bits)
            + run.threads() as f64 * self.estimate_modular_bytes()
            + order * self.estimate_bits(cycle_count) / 4.0;
        Cost { seconds: search_seconds + verification_seconds + initial_term_seconds, bytes }
    }
}
