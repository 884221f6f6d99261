//! An integer sequence represented by its rational generating function.

use boardcount_runtime::{Result, Run};
use num_bigint::BigInt;
use num_traits::Zero;

use super::berlekamp_massey::BerlekampMassey;
use super::lift::{PRIME_BITS, lift_polynomial};
use crate::polynomial::multiply_signed;
use crate::{Modulus, compute_exact_mean};

/// Below this sequence length, one prime takes less time than waking a thread.
const MIN_PARALLEL_LENGTH: usize = 300;

/// The generating function `numerator / denominator`. Neither polynomial has trailing zero coefficients, and the
/// constant term of `denominator` is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Series {
    pub(crate) numerator: Vec<BigInt>,
    pub(crate) denominator: Vec<BigInt>,
}

impl Series {
    pub fn new(numerator: Vec<BigInt>, denominator: Vec<BigInt>) -> Self {
        Self { numerator: trim_trailing_zeros(numerator), denominator: trim_trailing_zeros(denominator) }
    }

    /// The order of the recurrence: how many preceding terms determine the next.
    pub(crate) fn order(&self) -> usize {
        self.denominator.len() - 1
    }

    /// The number of leading terms that the recurrence does not determine.
    pub(crate) fn initial_term_count(&self) -> usize {
        self.numerator.len().max(self.order())
    }

    /// Returns the series whose terms are `prefix` followed by the terms of `self`.
    pub(crate) fn with_prefix(self, prefix: &[BigInt]) -> Self {
        let mut numerator = multiply_signed(prefix, &self.denominator);
        numerator.resize(numerator.len().max(prefix.len() + self.numerator.len()), BigInt::ZERO);
        numerator[prefix.len()..].iter_mut().zip(self.numerator).for_each(|(sum, coefficient)| *sum += coefficient);
        Self::new(numerator, self.denominator)
    }

    /// Divides every term by `divisor`. A number that divides every term also divides the numerator.
    pub fn divide_exactly(self, divisor: u64) -> Result<Self> {
        let numerator = self.numerator.iter().map(|coefficient| compute_exact_mean(coefficient, divisor));
        Ok(Self { numerator: numerator.collect::<Result<_>>()?, ..self })
    }

    /// Reduces the fraction to lowest terms, which gives the minimal recurrence.
    ///
    /// The shortest recurrence modulo a prime is no longer than the minimal one over the integers. So a recurrence of
    /// that length that holds over the integers is minimal.
    pub fn into_lowest_terms(self, run: &Run) -> Result<Self> {
        let initial_term_count = self.initial_term_count();
        let find_modular_polynomial = |prime: Modulus| {
            let mut solver = BerlekampMassey::new(prime);
            for term in self.compute_residues(2 * initial_term_count, prime, run)? {
                run.check_cancelled()?;
                solver.push(term);
            }
            Ok(solver.into_polynomial())
        };
        let first_polynomial =
            Modulus::iter_primes_below(PRIME_BITS).next().map(find_modular_polynomial).transpose()?;
        if first_polynomial.is_some_and(|polynomial| polynomial.len() > initial_term_count) {
            return Ok(self);
        }
        let verify = |polynomial: &[BigInt]| {
            let denominator: Vec<BigInt> = polynomial.iter().rev().cloned().collect();
            let product = Self::new(multiply_signed(&self.numerator, &denominator), self.denominator.clone());
            let numerator = product.compute_terms(polynomial.len() - 1, run)?;
            let is_equal = trim_trailing_zeros(multiply_signed(&numerator, &self.denominator)) == product.numerator;
            Ok(is_equal.then(|| Self::new(numerator, denominator)))
        };
        lift_polynomial(initial_term_count > MIN_PARALLEL_LENGTH, find_modular_polynomial, verify, run)
    }

    /// Returns the first `term_count` terms.
    pub(crate) fn compute_terms(&self, term_count: usize, run: &Run) -> Result<Vec<BigInt>> {
        let mut terms: Vec<BigInt> = Vec::with_capacity(term_count);
        for index in 0..term_count {
            run.check_cancelled()?;
            let preceding_sum: BigInt = self.denominator[1..].iter().zip(terms.iter().rev()).map(|(a, b)| a * b).sum();
            terms.push(self.numerator.get(index).unwrap_or(&BigInt::ZERO) - preceding_sum);
        }
        Ok(terms)
    }

    /// Returns the first `term_count` terms modulo `modulus`.
    pub(super) fn compute_residues(&self, term_count: usize, modulus: Modulus, run: &Run) -> Result<Vec<u64>> {
        let denominator_residues: Vec<u64> =
            self.denominator[1..].iter().map(|factor| modulus.reduce_signed(factor)).collect();
        let mut terms: Vec<u64> = Vec::with_capacity(term_count);
        for index in 0..term_count {
            run.check_cancelled()?;
            let preceding_sum =
                modulus.compute_dot_product(denominator_residues.iter().copied().zip(terms.iter().rev().copied()));
            let numerator_term = self.numerator.get(index).map_or(0, |coefficient| modulus.reduce_signed(coefficient));
            terms.push(modulus.sub(numerator_term, preceding_sum));
        }
        Ok(terms)
    }

    /// The monic polynomial f for which a(n) is x^n modulo f, with each x^i then replaced by a(i).
    pub(super) fn to_characteristic_polynomial(&self) -> Vec<BigInt> {
        let zeros = std::iter::repeat_n(BigInt::ZERO, self.initial_term_count() - self.order());
        zeros.chain(self.denominator.iter().rev().cloned()).collect()
    }
}

fn trim_trailing_zeros(mut polynomial: Vec<BigInt>) -> Vec<BigInt> {
    while polynomial.last().is_some_and(Zero::is_zero) {
        polynomial.pop();
    }
    polynomial
}
