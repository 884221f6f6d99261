//! Executes a block's steps symbolically for one set of active states. The cost is one hash lookup per state and
//! branch.

use boardcount_math::BitSet;
use rustc_hash::FxHashMap;

use super::block_steps::BlockSteps;
use super::program::{Program, ProgramBuilder, ShiftedSlot};

/// A block's steps on one set of active states, in both directions.
#[derive(Debug)]
pub(crate) struct Routine {
    pub(crate) forward: Program,
    pub(crate) backward: Program,
    /// The maximum number of values that sum to one output, in either direction.
    pub(super) max_summands: u64,
    /// The highest power of x on any path through the routine.
    pub(crate) highest_power: usize,
}

pub(super) struct CompiledRoutine<const WORDS: usize> {
    pub(super) routine: Routine,
    /// The output active states, sorted. Empty if all states are dead.
    pub(super) outputs: Vec<BitSet<WORDS>>,
}

/// Returns `None` if the number of additions or of states exceeds `max_additions`.
pub(super) fn compile_routine<const WORDS: usize>(
    inputs: &[BitSet<WORDS>],
    steps: &BlockSteps<WORDS>,
    max_additions: usize,
) -> Option<CompiledRoutine<WORDS>> {
    let mut forward = ProgramBuilder::new(inputs.len());
    let mut states: Vec<_> = inputs.iter().copied().zip((0..).map(ShiftedSlot::from_input)).collect();
    let (mut next_states, mut state_indices) = (Vec::new(), FxHashMap::default());
    for branches in steps.branches.iter() {
        state_indices.clear();
        state_indices.reserve(states.len() * 3 / 2);
        for (state, value) in states.drain(..) {
            for branch in branches {
                let Some(next_state) = branch.apply_to(state) else { continue };
                let value = value.shift_by(branch.label.power);
                let state_index = *state_indices.entry(next_state).or_insert(next_states.len() as u32) as usize;
                match next_states.get_mut(state_index) {
                    Some((_, sum)) => *sum = forward.emit_addition(*sum, value),
                    None => next_states.push((next_state, value)),
                }
            }
        }
        std::mem::swap(&mut states, &mut next_states);
        if forward.addition_count().max(states.len()) > max_additions {
            return None;
        }
    }
    states.sort_unstable_by_key(|&(state, _)| state);
    forward.outputs = states.iter().map(|&(_, value)| Some(value)).collect();
    let outputs = states.into_iter().map(|(state, _)| state).collect();
    Some(CompiledRoutine { routine: Routine::new(forward), outputs })
}

impl Routine {
    fn new(forward: ProgramBuilder) -> Self {
        let backward = forward.to_transposed();
        let (forward_bound, backward_bound) = (forward.compute_growth_bound(), backward.compute_growth_bound());
        Self {
            forward: forward.build(),
            backward: backward.build(),
            max_summands: forward_bound.summand_count.max(backward_bound.summand_count),
            highest_power: forward_bound.highest_power as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::steps::{Branch, StepsBuilder};

    /// The example in [`crate::compile`].
    #[test]
    fn wazir_step_compiles_to_two_additions() {
        let [a, b, z] = [0, 1, 2];
        let mut steps = StepsBuilder::default();
        steps.push(&[Branch { sets: &[a, b], ..Branch::default() }]);
        steps.push(&[Branch::default(), Branch { needs_off: &[a], sets: &[b, z], power: 1, ..Branch::default() }]);
        steps.push(&[Branch { needs_off: &[b, z], ..Branch::default() }]);
        let block = BlockSteps::<1>::new(&steps.build(Vec::new()), 1..2, &mut vec![a, b]);
        let build_state = |flags: &[u32]| BitSet::from_bits(flags.iter().map(|&flag| flag as usize));
        let CompiledRoutine { routine, outputs } =
            compile_routine(&[build_state(&[]), build_state(&[a]), build_state(&[b])], &block, 9).unwrap();
        assert_eq!(outputs, [build_state(&[]), build_state(&[b]), build_state(&[b, z])]);
        assert_eq!(routine.forward.additions.len(), 2);
        assert_eq!(routine.forward.outputs.iter().map(|output| output.shift).collect::<Vec<_>>(), [0, 0, 1]);
    }
}
