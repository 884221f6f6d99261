//! Computes a distant term of a recurrence under any modulus (Fiduccia's algorithm): x^n modulo the characteristic
//! polynomial expresses term n as a combination of the initial terms.
//!
//! That takes log n polynomial products. A term shortly after the previous request takes one multiplication by x per
//! index.

use boardcount_runtime::machine::costs::bigint;
use boardcount_runtime::machine::costs::sparse_matrix::SECONDS_PER_SQUARING;
use boardcount_runtime::{ProgressTracker, Result, Run};

use super::power;
use super::series::Series;
use crate::Modulus;

/// Up to this many multiplications by x are faster than a new exponentiation.
const MAX_SHIFTS: u64 = 1000;

pub struct ModularJump {
    modulus: Modulus,
    /// Monic. Its degree is the length of `initial_terms`.
    characteristic_polynomial: Vec<u64>,
    initial_terms: Vec<u64>,
    /// x to the power `previous_index`, modulo the characteristic polynomial.
    remainder: Vec<u64>,
    /// The index of the last term requested, if any.
    previous_index: Option<u64>,
}

pub fn estimate_modular_jump_seconds(order: f64, index: u64) -> f64 {
    (index as f64 + 2.0).log2() * (SECONDS_PER_SQUARING + bigint::estimate_product_seconds(order))
}

impl ModularJump {
    pub fn new(characteristic_polynomial: Vec<u64>, initial_terms: Vec<u64>, modulus: Modulus) -> Self {
        Self { modulus, characteristic_polynomial, initial_terms, remainder: Vec::new(), previous_index: None }
    }

    pub fn from_series(series: &Series, modulus: Modulus, run: &Run) -> Result<Self> {
        let characteristic_polynomial =
            series.to_characteristic_polynomial().iter().map(|factor| modulus.reduce_signed(factor)).collect();
        Ok(Self::new(
            characteristic_polynomial,
            series.compute_residues(series.initial_term_count(), modulus, run)?,
            modulus,
        ))
    }

    pub fn compute_term(&mut self, index: u64, progress: ProgressTracker) -> Result<u64> {
        match self.previous_index.and_then(|previous_index| index.checked_sub(previous_index)) {
            Some(shift_count @ ..=MAX_SHIFTS) => (0..shift_count).for_each(|_| self.multiply_by_x()),
            _ => {
                self.remainder =
                    power::compute_power_of_x(index, &self.characteristic_polynomial, self.modulus, progress)?
            }
        }
        self.previous_index = Some(index);
        Ok(self.modulus.compute_dot_product(self.remainder.iter().copied().zip(self.initial_terms.iter().copied())))
    }

    fn multiply_by_x(&mut self) {
        self.remainder.insert(0, 0);
        if let Some(&leading_coefficient) = self.remainder.get(self.initial_terms.len()) {
            self.remainder.pop();
            self.modulus.subtract_multiple(&mut self.remainder, &self.characteristic_polynomial, leading_coefficient);
        }
    }
}
