//! Lifts a polynomial from its residues to the integers, one prime at a time (Garner's algorithm).
//!
//! No bound on the coefficients is needed: once they appear to have converged, the caller verifies or rejects the
//! polynomial.

use boardcount_runtime::{Error, Result, Run};
use num_bigint::BigInt;

use crate::Modulus;

/// The bit length of the primes that `lift_polynomial` uses.
pub const PRIME_BITS: u32 = 63;

/// The coefficients count as converged when all are this many bits shorter than the product of the primes.
const MARGIN_BITS: u64 = 24;

/// A converged candidate is rarely wrong, so this many rejections indicate an internal error.
const MAX_REJECTIONS: usize = 8;

/// `compute_residues` returns the polynomial modulo a prime or, for an unlucky prime, a polynomial of lower degree.
/// `verify` returns `None` for a wrong candidate. If `is_parallel`, each thread handles one prime.
pub fn lift_polynomial<T>(
    is_parallel: bool,
    compute_residues: impl Fn(Modulus) -> Result<Vec<u64>> + Sync,
    mut verify: impl FnMut(&[BigInt]) -> Result<Option<T>>,
    run: &Run,
) -> Result<T> {
    let batch_size = if is_parallel { run.threads() } else { 1 };
    let (mut primes, mut candidate, mut rejection_count) =
        (Modulus::iter_primes_below(PRIME_BITS), Candidate::new(0), 0);
    while rejection_count < MAX_REJECTIONS {
        let reductions =
            run.map(primes.by_ref().take(batch_size).collect(), |prime| Ok((prime, compute_residues(prime)?)))?;
        for (prime, polynomial) in reductions {
            candidate.add_residues(prime, &polynomial);
        }
        if candidate.has_converged() {
            match verify(&candidate.coefficients)? {
                Some(result) => return Ok(result),
                None => rejection_count += 1,
            }
        }
    }
    Err(Error::check_failed("the computed recurrence failed verification"))
}

/// The polynomial reconstructed from the primes so far.
struct Candidate {
    /// Each is the representative of its residue class that is nearest to zero.
    coefficients: Vec<BigInt>,
    prime_product: BigInt,
}

impl Candidate {
    fn new(coefficient_count: usize) -> Self {
        Self { coefficients: vec![BigInt::ZERO; coefficient_count], prime_product: BigInt::ONE }
    }

    /// Ignores `residues` of a lower degree than the candidate's, and restarts from `residues` of a higher degree.
    fn add_residues(&mut self, prime: Modulus, residues: &[u64]) {
        if residues.len() < self.coefficients.len() {
            return;
        }
        if residues.len() > self.coefficients.len() {
            *self = Self::new(residues.len());
        }
        let inverse = prime.invert(prime.reduce_signed(&self.prime_product)).unwrap_or_default();
        for (coefficient, &residue) in self.coefficients.iter_mut().zip(residues) {
            let digit = prime.mul(prime.sub(residue, prime.reduce_signed(coefficient)), inverse);
            let signed_digit = if digit > prime.get() / 2 { digit as i64 - prime.get() as i64 } else { digit as i64 };
            *coefficient += &self.prime_product * signed_digit;
        }
        self.prime_product *= prime.get();
    }

    fn has_converged(&self) -> bool {
        self.coefficients.iter().all(|coefficient| coefficient.bits() + MARGIN_BITS < self.prime_product.bits())
    }
}
