//! Joins the polynomials of a few states as big integers (Kronecker substitution).
//!
//! SIMD lanes would be nearly empty, and their digit rows would take many times the memory of the counts. Such
//! polynomials are also the longest, so they benefit most from subquadratic multiplication.

use boardcount_math::polynomial::multiply_truncated;
use boardcount_runtime::machine::Word;
use boardcount_runtime::{ProgressTracker, Result, Tuned};
use fearless_simd::{Simd, dispatch};
use num_bigint::BigUint;

use crate::execute::layer::Layer;

pub(crate) const MAX_KRONECKER_STATES: Tuned<usize> = Tuned { production: 16, test: 2 };

/// Returns the first `term_count` terms of the sum, over the states, of the product of the `layers`.
pub(super) fn join_polynomials<W: Word>(
    layers: &[&Layer<W>],
    limb_bits: Option<u32>,
    term_count: usize,
    progress: ProgressTracker,
) -> Result<Vec<BigUint>> {
    let (state_count, mut counts) = (layers[0].shape.state_count, vec![BigUint::ZERO; term_count]);
    for state in 0..state_count {
        let read_layer = |layer: &&Layer<W>| dispatch!(progress.run.simd_level, simd => read_polynomial(simd, layer, state, limb_bits));
        let product =
            layers.iter().map(read_layer).reduce(|a, b| multiply_truncated(&a, &b, term_count)).unwrap_or_default();
        counts.iter_mut().zip(product).for_each(|(count, term)| *count += term);
        progress.advance_by(1.0, state_count as f64)?;
    }
    Ok(counts)
}

#[inline(always)]
fn read_polynomial<W: Word, S: Simd>(simd: S, layer: &Layer<W>, state: usize, limb_bits: Option<u32>) -> Vec<BigUint> {
    let mut counts = vec![BigUint::ZERO; layer.term_count()];
    for limb in layer.create_limb_readers(limb_bits).iter().rev() {
        let term_range = limb.term_range();
        let mut words = vec![W::truncate(0); term_range.len().next_multiple_of(W::LANES)];
        limb.read_state(simd, state, &mut words, term_range.start);
        counts.iter_mut().for_each(|count| *count <<= limb_bits.unwrap_or(0));
        counts.iter_mut().skip(term_range.start).zip(words).for_each(|(count, word)| *count += word.into());
    }
    counts
}
