//! Finds states whose backward values are equal. The join adds their forward values, and multiplies once.
//!
//! On a mirror-symmetric board, each state has such a duplicate. Duplicates are found by hashing the values and then
//! comparing them, so the symmetry need not be known. The cost is little more than one pass over the layer.

use std::hash::Hasher;

use boardcount_math::JaggedArray;
use boardcount_runtime::machine::Word;
use boardcount_runtime::{Result, Run, Tuned};
use fearless_simd::{Simd, dispatch};
use rustc_hash::FxHasher;

use crate::execute::bands::NormalisedLimb;
use crate::execute::layer::Layer;

/// The maximum number of states that share a product.
pub(super) const MAX_GROUP_LEN: usize = 8;

/// With fewer word products per state, multiplying every state takes little longer than finding the duplicates would.
const MIN_PRODUCTS_PER_STATE: Tuned<usize> = Tuned { production: 600, test: 6 };

const STATES_PER_TASK: usize = 1 << 12;

/// This many terms from the middle distinguish nearly all polynomials.
const HASHED_TERMS: usize = 4;

/// The polynomials are far apart in memory, so each is prefetched this many states in advance.
const PREFETCH_DISTANCE: usize = 2;

/// A hash and its state.
type HashedState = (u64, u32);

/// Groups the states by backward value. Returns singleton groups if the products for `term_count` terms are cheap.
pub(super) fn group_duplicates<W: Word>(
    forward: &Layer<W>,
    backward: &Layer<W>,
    limb_bits: Option<u32>,
    term_count: usize,
    run: &Run,
) -> Result<JaggedArray> {
    let term_pair_count = forward.term_count().saturating_mul(backward.term_count().min(term_count));
    let state_count = backward.shape.state_count;
    if term_pair_count.saturating_mul(forward.shape.limb_count * backward.shape.limb_count)
        < MIN_PRODUCTS_PER_STATE.get(run.tuning)
    {
        return Ok((0..state_count as u32).map(|state| [state]).collect());
    }
    let starts = (0..state_count).step_by(STATES_PER_TASK).collect();
    let hashed_states = run.map(starts, |start| {
        let hash_state = |state: usize| {
            let (_, terms) = backward.get_low_limb_terms(state);
            let middle_terms = terms[terms.len().saturating_sub(HASHED_TERMS) / 2..].iter().take(HASHED_TERMS);
            // Only these bits are independent of pending carries.
            let lowest_bits = middle_terms.map(|&word| word.into() as u32);
            let mut hasher = FxHasher::default();
            lowest_bits.for_each(|bits| hasher.write_u32(bits));
            hasher.finish()
        };
        Ok((start..state_count.min(start + STATES_PER_TASK))
            .map(|state| (hash_state(state), state as u32))
            .collect::<Vec<_>>())
    })?;
    let mut hashed_states = hashed_states.concat();
    hashed_states.sort_unstable();
    let limb_readers = backward.create_limb_readers(limb_bits);
    let groups = run.map(hashed_states.chunks(STATES_PER_TASK).collect(), |hashed_states| {
        Ok(dispatch!(run.simd_level, simd => group_equal_neighbours(simd, hashed_states, &limb_readers)))
    })?;
    Ok(groups.into_iter().flatten().map(|group| group.iter().map(|&(_, state)| state)).collect())
}

/// Groups adjacent `hashed_states` whose normalised limbs are equal. A remaining carry occasionally separates equal
/// counts, which only costs one more product.
#[inline(always)]
fn group_equal_neighbours<'a, W: Word, S: Simd>(
    simd: S,
    hashed_states: &'a [HashedState],
    limb_readers: &[NormalisedLimb<W>],
) -> Vec<&'a [HashedState]> {
    let row_lengths: Vec<usize> =
        limb_readers.iter().map(|limb| limb.term_range().len().next_multiple_of(W::LANES)).collect();
    let mut rows = [(); 2].map(|()| vec![W::truncate(0); row_lengths.iter().sum()]);
    let (mut groups, mut start) = (Vec::new(), 0);
    for (index, &(_, state)) in hashed_states.iter().enumerate() {
        rows.swap(0, 1);
        let mut tail = &mut rows[0][..];
        for (limb, &len) in limb_readers.iter().zip(&row_lengths) {
            if let Some(&(_, prefetch_state)) = hashed_states.get(index + PREFETCH_DISTANCE) {
                limb.prefetch_state(simd, prefetch_state as usize);
            }
            let row;
            (row, tail) = tail.split_at_mut(len);
            limb.read_state(simd, state as usize, row, limb.term_range().start);
        }
        if index > start && (index - start == MAX_GROUP_LEN || rows[0] != rows[1]) {
            groups.push(&hashed_states[std::mem::replace(&mut start, index)..index]);
        }
    }
    groups.push(&hashed_states[start..]);
    groups
}
