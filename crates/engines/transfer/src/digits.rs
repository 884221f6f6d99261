//! Exact counts in a carry-save representation, which pass through a circuit in SIMD lanes.
//!
//! A digit leaves as many spare bits in its word as one cycle can add. So nothing carries within the circuit, each
//! group of digits passes through it independently, and carries are propagated once per state.

use boardcount_runtime::{ProgressTracker, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::arithmetic::AdditiveArithmetic;
use super::matrix::TransferMatrix;

const LANES: usize = 4;

/// With shorter digits, ordinary big integers are as fast.
const MIN_DIGIT_BITS: u32 = 16;

/// A cycle with fewer additions, over all its digits, runs on one thread.
const MIN_PARALLEL_ADDITIONS: usize = 1 << 15;

type DigitGroup = [u64; LANES];

#[derive(Clone, Copy)]
struct DigitGroupArithmetic;

impl AdditiveArithmetic for DigitGroupArithmetic {
    type Number = DigitGroup;

    #[inline(always)]
    fn add(self, sum: &mut DigitGroup, a: &DigitGroup, b: &DigitGroup) {
        *sum = std::array::from_fn(|lane| a[lane] + b[lane]);
    }
}

/// A state vector of exact counts, in digits of `digit_bits` bits.
pub(super) struct DigitVector<'a> {
    matrix: &'a TransferMatrix,
    digit_bits: u32,
    /// Least significant first. Each plane has one group per state.
    planes: Vec<Vec<DigitGroup>>,
    final_vector: Vec<u64>,
    /// Scratch memory for each thread.
    registers: Vec<Vec<DigitGroup>>,
}

impl<'a> DigitVector<'a> {
    /// Starts from the initial vector. Returns `None` if the entries of `matrix` or of its final vector are too large.
    pub(super) fn from_initial_vector(matrix: &'a TransferMatrix) -> Option<Self> {
        let growth_factor =
            matrix.multiply_floats(vec![1.0; matrix.initial_vector.len()]).into_iter().fold(1.0, f64::max);
        // One spare bit is for a carry, and one for the rounding of `growth_factor`.
        let digit_bits =
            (u64::BITS - 2).checked_sub(growth_factor.log2().ceil() as u32).filter(|&bits| bits >= MIN_DIGIT_BITS)?;
        // `compute_total` sums digits times these entries in 128 bits.
        matrix.final_vector.iter().sum::<BigUint>().to_u64()?;
        let final_vector = matrix.final_vector.iter().map(ToPrimitive::to_u64).collect::<Option<_>>()?;
        let max_bits = matrix.initial_vector.iter().map(BigUint::bits).max().unwrap_or(0);
        let mask = BigUint::from((1u64 << digit_bits) - 1);
        let extract_digit =
            |count: &BigUint, index: usize| ((count >> (index * digit_bits as usize)) & &mask).to_u64().unwrap_or(0);
        let build_plane = |first_digit: usize| {
            matrix
                .initial_vector
                .iter()
                .map(|count| std::array::from_fn(|lane| extract_digit(count, first_digit + lane)))
                .collect()
        };
        let planes = (0..max_bits.div_ceil(digit_bits.into()) as usize).step_by(LANES).map(build_plane).collect();
        Some(Self { matrix, digit_bits, planes, final_vector, registers: Vec::new() })
    }

    /// `progress` covers all `cycle_count` cycles.
    pub(super) fn advance_cycles(&mut self, cycle_count: u64, progress: ProgressTracker) -> Result<()> {
        let circuit = &self.matrix.cycle_circuit;
        for _ in 0..cycle_count {
            let is_parallel = circuit.additions.len() * self.planes.len() > MIN_PARALLEL_ADDITIONS;
            let thread_count = if is_parallel { progress.run.threads() } else { 1 };
            self.registers.resize(thread_count, Vec::new());
            let chunk_len = self.planes.len().div_ceil(thread_count).max(1);
            progress.run.map(
                self.planes.chunks_mut(chunk_len).zip(&mut self.registers).collect(),
                |(planes, registers)| {
                    planes.iter_mut().for_each(|plane| circuit.multiply_vector(DigitGroupArithmetic, plane, registers));
                    Ok(())
                },
            )?;
            self.propagate_carries();
            progress.advance_by(1.0, cycle_count as f64)?;
        }
        Ok(())
    }

    fn propagate_carries(&mut self) {
        let (digit_bits, mut carries) = (self.digit_bits, vec![0; self.final_vector.len()]);
        for plane_index in 0.. {
            if plane_index == self.planes.len() {
                if carries.iter().all(|&carry| carry == 0) {
                    return;
                }
                self.planes.push(vec![DigitGroup::default(); carries.len()]);
            }
            for (group, carry) in self.planes[plane_index].iter_mut().zip(&mut carries) {
                for digit in group {
                    let sum = *digit + *carry;
                    (*digit, *carry) = (sum & ((1 << digit_bits) - 1), sum >> digit_bits);
                }
            }
        }
    }

    /// Returns the count, before division by the matrix's `divisor`.
    pub(super) fn compute_total(&self) -> BigUint {
        let mut digit_sums = Vec::new();
        for plane in &self.planes {
            let mut sums = [0u128; LANES];
            for (group, &path_count) in plane.iter().zip(&self.final_vector) {
                sums.iter_mut().zip(group).for_each(|(sum, &digit)| *sum += u128::from(digit) * u128::from(path_count));
            }
            digit_sums.extend(sums);
        }
        combine_digits(&digit_sums, self.digit_bits as usize)
    }
}

/// Returns the number with these `digits`, which may exceed `digit_bits`. Divide and conquer keeps the cost
/// subquadratic.
fn combine_digits(digits: &[u128], digit_bits: usize) -> BigUint {
    if digits.len() < 2 {
        return digits.first().copied().unwrap_or(0).into();
    }
    let (low, high) = digits.split_at(digits.len() / 2);
    (combine_digits(high, digit_bits) << (low.len() * digit_bits)) + combine_digits(low, digit_bits)
}
