//! A routine as a layered decision diagram of single branches. Unlike a program, it records which branches are taken.

use boardcount_math::{BitSet, JaggedArray};

use super::block_steps::BlockSteps;
use super::program::{Program, ProgramBuilder, ShiftedSlot};
use crate::steps::BranchLabel;

/// The fixed overhead of a step and its three allocations, in 8-byte entries. Riders have very many tiny steps.
const STEP_OVERHEAD_ENTRIES: usize = 24;

/// The states before the first step are numbered as the routine's inputs, and those after the last as its outputs.
pub(crate) struct BranchDiagram(Vec<StepEdges>);

struct StepEdges {
    state_count_before: usize,
    labels: Vec<BranchLabel>,
    /// For each state after the step, its incoming edges.
    /// To save memory, each is packed as `source_state * branch_count + branch_index`.
    incoming_edges: JaggedArray,
}

/// One path through a block.
#[derive(Clone, Copy)]
pub(crate) struct BlockPath {
    /// The state that the path starts from.
    pub(crate) source_state: usize,
    pub(crate) power: usize,
    /// A bit for each step at which it takes a marked branch.
    pub(crate) marked_step_mask: u32,
}

impl StepEdges {
    fn count_entries(&self) -> usize {
        self.incoming_edges.len() + self.incoming_edges.items().len() / 2
    }

    /// Iterates over the predecessors of `state`, each with the label of its branch.
    fn iter_edges_to(&self, state: usize) -> impl Iterator<Item = (usize, BranchLabel)> {
        let branch_count = self.labels.len() as u32;
        let unpack_edge =
            move |edge: &u32| ((edge / branch_count) as usize, self.labels[(edge % branch_count) as usize]);
        self.incoming_edges[state].iter().map(unpack_edge)
    }
}

impl BranchDiagram {
    /// Returns `None` if `try_reserve` rejects the entry count of some step. In every step, states times branches must
    /// fit in 32 bits.
    pub(super) fn new<const WORDS: usize>(
        inputs: &[BitSet<WORDS>],
        steps: &BlockSteps<WORDS>,
        try_reserve: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let (mut states, mut diagram) = (inputs.to_vec(), Vec::new());
        for branches in steps.branches.iter() {
            let targets = states.iter().flat_map(|&state| branches.iter().map(move |branch| branch.apply_to(state)));
            let mut edges: Vec<_> = targets.zip(0u32..).filter_map(|(target, edge)| Some((target?, edge))).collect();
            edges.sort_unstable();
            let group_by_target = || edges.chunk_by(|(a, _), (b, _)| a == b);
            let step = StepEdges {
                state_count_before: states.len(),
                labels: branches.iter().map(|branch| branch.label).collect(),
                incoming_edges: group_by_target().map(|edges| edges.iter().map(|&(_, edge)| edge)).collect(),
            };
            if !try_reserve(step.count_entries() + STEP_OVERHEAD_ENTRIES) {
                return None;
            }
            diagram.push(step);
            states = group_by_target().map(|edges| edges[0].0).collect();
        }
        Some(Self(diagram))
    }

    /// The number of states before `step`, or after the last step if `step` is the step count.
    pub(crate) fn state_count_before(&self, step: usize) -> usize {
        self.0.get(step).map_or_else(|| self.0[step - 1].incoming_edges.len(), |step| step.state_count_before)
    }

    /// Calls `visit(source_state, target_state, is_marked)` for each edge of `step`.
    #[inline]
    pub(crate) fn for_each_edge(&self, step: usize, mut visit: impl FnMut(usize, usize, bool)) {
        let step = &self.0[step];
        for target in 0..step.incoming_edges.len() {
            step.iter_edges_to(target).for_each(|(source, label)| visit(source, target, label.is_marked));
        }
    }

    pub(crate) fn count_edges(&self) -> usize {
        self.0.iter().map(|step| step.incoming_edges.items().len()).sum()
    }

    /// Counts the 8-byte entries of data.
    pub(crate) fn count_entries(&self) -> usize {
        self.0.iter().map(StepEdges::count_entries).sum()
    }

    /// Like [`Self::count_entries`], including the overhead of each step.
    pub(super) fn count_allocated_entries(&self) -> usize {
        self.count_entries() + STEP_OVERHEAD_ENTRIES * self.0.len()
    }

    /// Enumerates the paths to `output_state` by depth-first search.
    pub(crate) fn iter_paths_to(&self, output_state: usize) -> impl Iterator<Item = BlockPath> {
        // Path suffixes, each with the number of steps before it.
        let mut stack = vec![(self.0.len(), BlockPath { source_state: output_state, power: 0, marked_step_mask: 0 })];
        std::iter::from_fn(move || {
            loop {
                let (steps_before, suffix) = stack.pop()?;
                let Some(step) = steps_before.checked_sub(1) else { return Some(suffix) };
                for (source_state, label) in self.0[step].iter_edges_to(suffix.source_state) {
                    let marked_step_mask = suffix.marked_step_mask | u32::from(label.is_marked) << step;
                    stack.push((
                        step,
                        BlockPath { source_state, power: suffix.power + label.power as usize, marked_step_mask },
                    ));
                }
            }
        })
    }

    /// Builds a backward program over only the paths that take a marked branch at `marked_step`.
    pub(crate) fn build_marked_backward_program(&self, marked_step: usize) -> Program {
        let output_count = self.0[self.0.len() - 1].incoming_edges.len();
        let mut builder = ProgramBuilder::new(output_count);
        let mut values: Vec<_> = (0..output_count as u32).map(|slot| Some(ShiftedSlot::from_input(slot))).collect();
        for (step_index, step) in self.0.iter().enumerate().rev() {
            let mut sums = vec![None; step.state_count_before];
            for (state, value) in values.into_iter().enumerate() {
                let Some(value) = value else { continue };
                for (source, label) in
                    step.iter_edges_to(state).filter(|(_, label)| step_index != marked_step || label.is_marked)
                {
                    builder.accumulate_into(&mut sums[source], value.shift_by(label.power));
                }
            }
            values = sums;
        }
        builder.outputs = values;
        builder.build()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::steps::{Branch, StepsBuilder};

    #[test]
    fn construction_stops_at_first_step_over_capacity() {
        const FLAG_COUNT: u32 = 10;
        let (flags, mut steps): (Vec<u32>, _) = ((0..FLAG_COUNT).collect(), StepsBuilder::default());
        for flag in flags.chunks(1) {
            steps.push(&[Branch::default(), Branch { sets: flag, ..Branch::default() }]);
        }
        steps.push(&[Branch { needs_off: &flags, ..Branch::default() }]);
        let block = BlockSteps::<1>::new(&steps.build(Vec::new()), 0..FLAG_COUNT as usize, &mut Vec::new());
        let build_with_capacity = |capacity: usize| {
            let reserved_entries = Cell::new(0);
            let try_reserve =
                |entries: usize| reserved_entries.replace(reserved_entries.get() + entries) + entries <= capacity;
            (
                BranchDiagram::new(&[BitSet::from_bits([])], &block, try_reserve)
                    .map(|diagram| diagram.count_allocated_entries()),
                reserved_entries.get(),
            )
        };
        // Step i produces 2^i states, each with one incoming edge.
        let count_entries_after =
            |step_count: usize| (1..=step_count).map(|step| (3 << step) / 2 + STEP_OVERHEAD_ENTRIES).sum::<usize>();
        assert_eq!(
            build_with_capacity(count_entries_after(10)),
            (Some(count_entries_after(10)), count_entries_after(10))
        );
        assert_eq!(build_with_capacity(count_entries_after(5)), (None, count_entries_after(6)));
    }
}
