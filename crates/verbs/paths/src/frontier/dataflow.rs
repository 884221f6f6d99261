//! The dataflow graph of a block on the active digits of one group: a small layered graph of patterns, with one layer
//! per step.

use rustc_hash::FxHashMap;

use super::blocks::Block;
use super::pattern::Pattern;
use super::step::LinkChoice;

/// A branch of a step, between two pattern indices.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) choice: LinkChoice,
}

pub(super) struct DataflowGraph {
    /// The patterns before each step, and after the last.
    pub(super) pattern_layers: Vec<Vec<Pattern>>,
    /// The branches of each step.
    pub(super) branches: Vec<Vec<Branch>>,
}

impl DataflowGraph {
    /// The passive digits matter only through `has_passive_ends`: whether they contain an open end.
    pub(super) fn new(block: &Block, inputs: &[Pattern], has_passive_ends: bool) -> Self {
        let mut dataflow = Self { pattern_layers: vec![inputs.to_vec()], branches: Vec::new() };
        let mut indices_by_pattern = FxHashMap::default();
        for (step_index, step) in block.steps.iter().enumerate() {
            let (mut patterns, mut branches) = (Vec::new(), Vec::new());
            indices_by_pattern.clear();
            for (from, &source_pattern) in (0..).zip(&dataflow.pattern_layers[step_index]) {
                step.for_each_branch(source_pattern, has_passive_ends, &mut |target_pattern, choice| {
                    let to = *indices_by_pattern.entry(target_pattern).or_insert_with(|| {
                        patterns.push(target_pattern);
                        patterns.len() as u32 - 1
                    });
                    branches.push(Branch { from, to, choice });
                });
            }
            dataflow.pattern_layers.push(patterns);
            dataflow.branches.push(branches);
        }
        dataflow
    }

    pub(super) fn inputs(&self) -> &[Pattern] {
        &self.pattern_layers[0]
    }

    pub(super) fn outputs(&self) -> &[Pattern] {
        &self.pattern_layers[self.branches.len()]
    }

    pub(super) fn estimate_bytes(&self) -> f64 {
        let (pattern_counts, branch_counts) =
            (self.pattern_layers.iter().map(Vec::len), self.branches.iter().map(Vec::len));
        // Vectors grow by doubling.
        2.0 * (pattern_counts.sum::<usize>() * size_of::<Pattern>()
            + branch_counts.sum::<usize>() * size_of::<Branch>()) as f64
    }

    /// Returns the subgraph that leads to the outputs marked in `is_output_live`, with each step's branches sorted by
    /// target, and a flag for each input that it contains.
    pub(super) fn prune_to_outputs(&self, is_output_live: &[bool]) -> (Self, Vec<bool>) {
        let mut is_live = is_output_live.to_vec();
        let mut dataflow =
            Self { pattern_layers: vec![filter_live_patterns(self.outputs(), &is_live)], branches: Vec::new() };
        for (patterns, branches) in self.pattern_layers.iter().zip(&self.branches).rev() {
            let mut branches: Vec<_> = branches.iter().copied().filter(|branch| is_live[branch.to as usize]).collect();
            let target_indices = compute_live_indices(&is_live);
            is_live = vec![false; patterns.len()];
            branches.iter().for_each(|branch| is_live[branch.from as usize] = true);
            let source_indices = compute_live_indices(&is_live);
            for branch in &mut branches {
                (branch.from, branch.to) = (source_indices[branch.from as usize], target_indices[branch.to as usize]);
            }
            branches.sort_by_key(|branch| branch.to);
            dataflow.pattern_layers.push(filter_live_patterns(patterns, &is_live));
            dataflow.branches.push(branches);
        }
        dataflow.pattern_layers.reverse();
        dataflow.branches.reverse();
        (dataflow, is_live)
    }
}

fn filter_live_patterns(patterns: &[Pattern], is_live: &[bool]) -> Vec<Pattern> {
    patterns.iter().zip(is_live).filter(|(_, is_pattern_live)| **is_pattern_live).map(|(&pattern, _)| pattern).collect()
}

/// Returns, for each element, the number of live elements before it (an exclusive prefix sum).
pub(super) fn compute_live_indices(is_live: &[bool]) -> Vec<u32> {
    let mut live_count = 0;
    let assign_index = |&is_element_live: &bool| {
        live_count += u32::from(is_element_live);
        live_count - u32::from(is_element_live)
    };
    is_live.iter().map(assign_index).collect()
}
