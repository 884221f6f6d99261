//! A block's steps, translated to bit sets. Each live flag has a bit, in order of first use, so the rows of a regular
//! board produce equal blocks.

use std::ops::Range;

use boardcount_math::{BitSet, JaggedArray};

use crate::steps::{BranchLabel, Flag, FlagRole, FlagUse, Steps};

/// A branch, with its flags as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BitBranch<const WORDS: usize> {
    needs_on: BitSet<WORDS>,
    needs_off: BitSet<WORDS>,
    sets: BitSet<WORDS>,
    /// Includes the flags that retire at this step.
    clears: BitSet<WORDS>,
    pub(super) label: BranchLabel,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct BlockSteps<const WORDS: usize> {
    /// The branches of each step.
    pub(super) branches: JaggedArray<BitBranch<WORDS>>,
    pub(super) active_flags: BitSet<WORDS>,
    retired_flags: BitSet<WORDS>,
}

impl<const WORDS: usize> BitBranch<WORDS> {
    /// Returns the state after this branch, or `None` if `state` fails its tests.
    #[inline]
    pub(super) fn apply_to(&self, state: BitSet<WORDS>) -> Option<BitSet<WORDS>> {
        let passes_tests = (self.needs_on & !state) | (self.needs_off & state) == BitSet::EMPTY;
        passes_tests.then(|| (state & !self.clears) | self.sets)
    }
}

/// Returns the bit index of `flag`, and appends it to `live_flags` if it is new.
fn get_or_assign_bit(flag: Flag, live_flags: &mut Vec<Flag>) -> usize {
    live_flags.iter().position(|&live_flag| live_flag == flag).unwrap_or_else(|| {
        live_flags.push(flag);
        live_flags.len() - 1
    })
}

impl<const WORDS: usize> BlockSteps<WORDS> {
    /// `live_flags` maps each bit to its flag, and is extended with the flags that are new in `step_range`.
    pub(super) fn new(steps: &Steps, step_range: Range<usize>, live_flags: &mut Vec<Flag>) -> Self {
        let no_flags = BitSet::EMPTY;
        let mut block_steps = Self { branches: JaggedArray::new(), active_flags: no_flags, retired_flags: no_flags };
        let mut branches = Vec::new();
        for step in step_range {
            let mut retiring_flags = no_flags;
            for (label, flag_uses) in steps.iter_branches(step) {
                let mut branch =
                    BitBranch { needs_on: no_flags, needs_off: no_flags, sets: no_flags, clears: no_flags, label };
                for &FlagUse { flag, role } in flag_uses {
                    let bit = get_or_assign_bit(flag, live_flags);
                    block_steps.active_flags.insert(bit);
                    match role {
                        FlagRole::NeedsOn => branch.needs_on.insert(bit),
                        FlagRole::NeedsOff => branch.needs_off.insert(bit),
                        FlagRole::Sets => branch.sets.insert(bit),
                        FlagRole::Clears => branch.clears.insert(bit),
                    }
                    if steps.is_retired_after(flag, step) {
                        retiring_flags.insert(bit);
                    }
                }
                branches.push(branch);
            }
            block_steps.retired_flags = block_steps.retired_flags | retiring_flags;
            let clear_retiring_flags =
                |branch: BitBranch<WORDS>| BitBranch { clears: branch.clears | retiring_flags, ..branch };
            block_steps.branches.push(branches.drain(..).map(clear_retiring_flags));
        }
        block_steps
    }

    /// Returns the index of each bit after the block, once the bits of the retired flags are compacted away.
    pub(super) fn compute_new_bit_indices(&self) -> Vec<usize> {
        let mut live_count = 0;
        let assign_index = |bit: usize| {
            let new_index = live_count;
            live_count += usize::from(!self.retired_flags.contains(bit));
            new_index
        };
        (0..64 * WORDS).map(assign_index).collect()
    }
}
