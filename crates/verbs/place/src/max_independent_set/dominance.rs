//! Dominance pruning: drops each state of a sweep that cannot lead to a larger placement than some other state.
//!
//! A candidate with n more pieces dominates a state if at most n pieces fit on the vertices that only the candidate
//! attacks. That is bounded by covering those vertices with single vertices and adjacent pairs. A state is compared
//! with 512 candidates at a time, one per bit, so the cost is the square of the state count times the frontier size,
//! divided by 512.

use boardcount_runtime::Result;
use fearless_simd::{Simd, SimdBase, dispatch, u64x8};

use super::search::WorkBudget;

/// The number of candidates in one `Block`, which is one per bit of a `BitVector`.
const BLOCK_SIZE: usize = if cfg!(test) { 3 } else { 512 };

/// At most this many extra pieces of a candidate are taken into account. A higher limit would drop almost no more
/// states.
const MAX_SURPLUS: usize = 2;

/// This many states are compared in parallel with the earlier candidates, and then sequentially with one another.
const BATCH_SIZE: usize = if cfg!(test) { 8 } else { 2048 };
/// The number of states that one parallel task compares.
const STATES_PER_TASK: usize = BATCH_SIZE / 8;

type BitVector = [u64; 8];

#[derive(Clone, Copy)]
pub(super) struct State {
    /// One bit per frontier slot: whether the state's pieces attack the unvisited vertex in that slot.
    pub(super) attacked_slots: u128,
    pub(super) piece_count: usize,
}

/// A vertex of the frontier.
pub(super) struct FrontierVertex {
    /// The index of its bit in `State::attacked_slots`.
    pub(super) slot: u8,
    /// Whether it is adjacent to the previous frontier vertex.
    pub(super) is_adjacent_to_previous: bool,
}

/// Up to `BLOCK_SIZE` candidates, bit-sliced.
struct Block {
    /// For each frontier vertex, the candidates that attack it.
    attacker_masks: Vec<BitVector>,
    /// For each n, the candidates with at least `min_piece_count + n` pieces.
    piece_count_masks: Vec<BitVector>,
}

/// The undominated states so far, which are the candidates for dominating later ones.
struct DominanceIndex<'a> {
    frontier: &'a [FrontierVertex],
    min_piece_count: usize,
    max_piece_count: usize,
    blocks: Vec<Block>,
    states: Vec<State>,
}

/// Removes the dominated `states`. Their `attacked_slots` must be distinct.
pub(super) fn remove_dominated(
    mut states: Vec<State>,
    frontier: &[FrontierVertex],
    budget: &mut WorkBudget,
) -> Result<Vec<State>> {
    // After sorting, only an earlier state can dominate a state.
    states.sort_unstable_by_key(|state| (std::cmp::Reverse(state.piece_count), state.attacked_slots));
    let (run, min_piece_count, max_piece_count) =
        (budget.run(), states[states.len() - 1].piece_count, states[0].piece_count);
    let mut candidates =
        DominanceIndex { frontier, min_piece_count, max_piece_count, blocks: Vec::new(), states: Vec::new() };
    for batch in states.chunks(BATCH_SIZE) {
        let full_block_count = candidates.states.len() / BLOCK_SIZE;
        let task_results =
            run.map_parallel_if(full_block_count > 2, batch.chunks(STATES_PER_TASK).collect(), |task_states| {
                let (mut undominated_states, mut step_count) = (Vec::new(), 0);
                dispatch!(run.simd_level, simd => for &state in task_states {
                    if !candidates.is_dominated(simd, state, &candidates.blocks[..full_block_count], &mut step_count) {
                        undominated_states.push(state);
                    }
                });
                Ok((undominated_states, step_count))
            })?;
        for (undominated_states, mut step_count) in task_results {
            dispatch!(run.simd_level, simd => for &state in &undominated_states {
                if !candidates.is_dominated(simd, state, &candidates.blocks[full_block_count..], &mut step_count) {
                    candidates.insert(state);
                }
            });
            budget.charge_steps(step_count)?;
        }
    }
    Ok(candidates.states)
}

impl DominanceIndex<'_> {
    fn insert(&mut self, state: State) {
        let index_in_block = self.states.len() % BLOCK_SIZE;
        if index_in_block == 0 {
            let create_vectors = |count: usize| vec![BitVector::default(); count];
            self.blocks.push(Block {
                attacker_masks: create_vectors(self.frontier.len()),
                piece_count_masks: create_vectors(self.max_piece_count - self.min_piece_count + MAX_SURPLUS + 1),
            });
        }
        let block = &mut self.blocks[self.states.len() / BLOCK_SIZE];
        for (vector, vertex) in block.attacker_masks.iter_mut().zip(self.frontier) {
            vector[index_in_block / 64] |= ((state.attacked_slots >> vertex.slot) as u64 & 1) << (index_in_block % 64);
        }
        block.piece_count_masks[..=state.piece_count - self.min_piece_count]
            .iter_mut()
            .for_each(|vector| vector[index_in_block / 64] |= 1 << (index_in_block % 64));
        self.states.push(state);
    }

    /// Whether a candidate in `blocks` dominates `state`. Adds the work done to `step_count`.
    #[inline(always)]
    fn is_dominated<S: Simd>(&self, simd: S, state: State, blocks: &[Block], step_count: &mut usize) -> bool {
        if blocks.is_empty() {
            return false;
        }
        // The frontier index of each vertex that `state` leaves free, with a mask that is all ones if the previous
        // vertex is adjacent and also free.
        let (mut free_vertices, mut free_count, mut is_previous_free) = ([(0u8, 0i8); u128::BITS as usize], 0, false);
        for (index, vertex) in self.frontier.iter().enumerate() {
            free_vertices[free_count] = (index as u8, -i8::from(is_previous_free && vertex.is_adjacent_to_previous));
            is_previous_free = state.attacked_slots >> vertex.slot & 1 == 0;
            free_count += usize::from(is_previous_free);
        }
        *step_count += self.frontier.len();
        for block in blocks.iter().rev() {
            *step_count += 2 * free_count;
            // For each n, the candidates that still have a surplus of at least n pieces.
            let mut surplus_masks = [u64x8::splat(simd, 0); MAX_SURPLUS + 1];
            for (mask, vector) in surplus_masks
                .iter_mut()
                .zip(&block.piece_count_masks[state.piece_count - self.min_piece_count..][..=MAX_SURPLUS])
            {
                *mask = u64x8::from_slice(simd, vector);
            }
            let mut piece_loss_mask = u64x8::splat(simd, 0);
            for &(frontier_index, pair_mask) in &free_vertices[..free_count] {
                piece_loss_mask = u64x8::from_slice(simd, &block.attacker_masks[usize::from(frontier_index)])
                    & !(piece_loss_mask & pair_mask as u64);
                for surplus in 0..MAX_SURPLUS {
                    surplus_masks[surplus] = surplus_masks[surplus] & !piece_loss_mask | surplus_masks[surplus + 1];
                }
                surplus_masks[MAX_SURPLUS] &= !piece_loss_mask;
            }
            if surplus_masks[0].as_slice().iter().fold(0, |union, word| union | word) != 0 {
                return true;
            }
        }
        false
    }
}
