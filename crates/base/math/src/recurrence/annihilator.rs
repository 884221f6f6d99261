//! Finds an annihilator modulo a prime by Wiedemann's algorithm.
//!
//! A random projection of the Krylov sequence v, A v, A^2 v, ... satisfies a recurrence whose polynomial divides the
//! minimal annihilator, and usually equals it. For degree d, that takes 2d products with A, and verification takes d
//! more.

use boardcount_runtime::Result;

use super::berlekamp_massey::BerlekampMassey;
use super::power;
use crate::{Modulus, Random};

/// A recurrence is accepted once it has held for this many extra terms, plus `64 / log2(prime)` more.
const CONFIRMATION_TERMS: usize = 16;

/// The sequence v, A v, A^2 v, ... of residue vectors. `values` is the current vector, and `advance` applies A.
pub trait KrylovSequence {
    fn values(&self) -> &[u64];

    fn advance(&mut self) -> Result<()>;
}

/// Returns the minimal annihilator of the current vector, with a failure probability of about degree / `prime`.
pub fn find_probable_annihilator(sequence: impl KrylovSequence, prime: Modulus) -> Result<Vec<u64>> {
    find_factor(sequence, prime, CONFIRMATION_TERMS, &mut Random::new(prime.get()))
}

/// Returns a verified annihilator of `start_vector`. Each factor found is applied to the vector until the residual is
/// zero, so randomness affects only the running time.
pub fn find_annihilator<S: KrylovSequence>(
    start_vector: &[u64],
    prime: Modulus,
    make_sequence: impl Fn(&[u64]) -> S,
) -> Result<Vec<u64>> {
    let (mut residual, mut annihilator) = (start_vector.to_vec(), vec![1]);
    let (mut confirmation_terms, mut random) = (CONFIRMATION_TERMS, Random::new(1));
    while residual.iter().any(|&value| value != 0) {
        let factor = find_factor(make_sequence(&residual), prime, confirmation_terms, &mut random)?;
        residual = apply_polynomial(&factor, make_sequence(&residual), prime)?;
        annihilator = power::multiply_truncated(&annihilator, &factor, usize::MAX, prime);
        // With enough `confirmation_terms` every recurrence found is a true factor, so the loop terminates.
        confirmation_terms = (2 * confirmation_terms).min(2 * start_vector.len() + CONFIRMATION_TERMS);
    }
    Ok(annihilator)
}

/// Returns `polynomial(A) v`.
pub fn apply_polynomial(polynomial: &[u64], mut sequence: impl KrylovSequence, modulus: Modulus) -> Result<Vec<u64>> {
    let mut sum = vec![0; sequence.values().len()];
    for &coefficient in polynomial {
        modulus.subtract_multiple(&mut sum, sequence.values(), modulus.sub(0, coefficient));
        sequence.advance()?;
    }
    Ok(sum)
}

/// Returns the minimal polynomial of a random projection of `sequence`, which divides the minimal annihilator.
fn find_factor(
    mut sequence: impl KrylovSequence,
    prime: Modulus,
    confirmation_terms: usize,
    random: &mut Random,
) -> Result<Vec<u64>> {
    let projection: Vec<u64> = sequence.values().iter().map(|_| random.sample_below(prime.get())).collect();
    let mut solver = BerlekampMassey::new(prime);
    // A recurrence accepted too early is not a factor, and would only raise the degree of the annihilator.
    while !solver.has_held_for(confirmation_terms + 64 / prime.get().ilog2() as usize) {
        solver.push(prime.compute_dot_product(sequence.values().iter().copied().zip(projection.iter().copied())));
        sequence.advance()?;
    }
    Ok(solver.into_polynomial())
}
