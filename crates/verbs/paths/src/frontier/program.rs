//! A *program* is the list of additions that takes one group through a block. Each adds a whole vector, with one count
//! per pairing.
//!
//! A branch that preserves the pairing and merges with no other branch needs no addition: its vector is aliased.

use boardcount_math::sort_short_list;

use super::blocks::Block;
use super::dataflow::{Branch, DataflowGraph};
use super::pairings::{PatternClass, TableBuilder};
use super::pattern::Pattern;
use super::step::LinkChoice;

/// A vector that is read. The value is the index of one of the group's inputs or of the program's buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Input(u32),
    Buffer(u32),
}

/// Adds the vector `source` to the vector at `target_index`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Addition {
    pub(super) source: Source,
    /// The index of a buffer or, in the last step, of an output.
    pub(super) target_index: u32,
    /// The index of the pairing table, or `None` for the identity mapping of pairings.
    pub(super) table_index: Option<u32>,
    /// The amount by which the tracked length increases.
    pub(super) length_shift: u32,
    /// Whether this is the first addition to the target, which is still uninitialised.
    pub(super) initialises_target: bool,
    /// The links that the branch selects, for unranking.
    pub(super) choice: LinkChoice,
}

#[derive(Default)]
pub(super) struct Program {
    /// The additions of all steps except the last, which fill buffers.
    pub(super) inner_additions: Vec<Addition>,
    /// The additions of the last step, sorted by output.
    pub(super) output_additions: Vec<Addition>,
    pub(super) buffer_classes: Vec<PatternClass>,
    pub(super) output_classes: Vec<PatternClass>,
    /// The indices of the pairing tables that each step uses.
    pub(super) table_indices_by_step: Vec<Vec<u32>>,
    /// An upper bound on the number of input counts that are summed into one output count.
    pub(super) max_growth_factor: f64,
}

/// The location of a pattern's vector, and its pending length shift.
#[derive(Clone, Copy)]
struct Operand {
    source: Source,
    length_shift: u32,
    /// An upper bound on the number of input counts that are summed into one count of the vector.
    growth_factor: f64,
}

/// Allocates buffers, and frees each after its last read (reference counting).
#[derive(Default)]
struct BufferAllocator {
    classes: Vec<PatternClass>,
    reference_counts: Vec<u32>,
    free_list: Vec<u32>,
}

impl BufferAllocator {
    fn allocate_buffer(&mut self, class: PatternClass) -> u32 {
        if let Some(index) = self.free_list.iter().rposition(|&buffer| self.classes[buffer as usize] == class) {
            let buffer = self.free_list.remove(index);
            self.reference_counts[buffer as usize] = 1;
            return buffer;
        }
        self.classes.push(class);
        self.reference_counts.push(1);
        self.classes.len() as u32 - 1
    }

    fn add_reference(&mut self, source: Source) {
        if let Source::Buffer(buffer) = source {
            self.reference_counts[buffer as usize] += 1;
        }
    }

    fn release_reference(&mut self, source: Source) {
        if let Source::Buffer(buffer) = source {
            self.reference_counts[buffer as usize] -= 1;
            self.free_list.extend((self.reference_counts[buffer as usize] == 0).then_some(buffer));
        }
    }

    /// Returns the buffer that `addition` reads, if the sum can be accumulated in place in it.
    fn find_reusable_buffer(&self, addition: &Addition) -> Option<u32> {
        let Source::Buffer(buffer) = addition.source else { return None };
        (addition.table_index.is_none() && addition.length_shift == 0 && self.reference_counts[buffer as usize] == 1)
            .then_some(buffer)
    }
}

impl Program {
    /// `dataflow` must be pruned. `passive_digits` holds the group's passive digits or their representative.
    pub(super) fn new(
        block: &Block,
        dataflow: &DataflowGraph,
        mut passive_digits: Pattern,
        table_builder: &mut TableBuilder,
    ) -> Self {
        let (mut program, mut allocator) = (Self::default(), BufferAllocator::default());
        let to_operand = |index| Operand { source: Source::Input(index), length_shift: 0, growth_factor: 1.0 };
        let mut operands: Vec<Operand> = (0..dataflow.inputs().len() as u32).map(to_operand).collect();
        let mut additions = Vec::new();
        for (step_index, (step, branches)) in block.steps.iter().zip(&dataflow.branches).enumerate() {
            let (shifted_passive_digits, is_last_step) =
                (step.shift_slots(passive_digits), step_index + 1 == block.steps.len());
            branches.iter().for_each(|branch| allocator.add_reference(operands[branch.from as usize].source));
            operands.iter().for_each(|operand| allocator.release_reference(operand.source));
            let (mut next_operands, mut table_indices) = (Vec::new(), Vec::new());
            for merging_branches in branches.chunk_by(|a, b| a.to == b.to) {
                let (target_pattern, mut growth_factor) = (
                    shifted_passive_digits | dataflow.pattern_layers[step_index + 1][merging_branches[0].to as usize],
                    0.0,
                );
                for &Branch { from, to, choice } in merging_branches {
                    let (source_pattern, operand) =
                        (passive_digits | dataflow.pattern_layers[step_index][from as usize], operands[from as usize]);
                    let rewiring = step.compute_rewiring(source_pattern, target_pattern, choice);
                    growth_factor +=
                        operand.growth_factor * rewiring.map_or(1, |rewiring| rewiring.max_preimage_count()) as f64;
                    let (table_index, length_shift) = (
                        rewiring.map(|rewiring| table_builder.get_or_insert_table(rewiring)),
                        operand.length_shift + step.get_length_shift(source_pattern, choice),
                    );
                    table_indices.extend(table_index);
                    additions.push(Addition {
                        source: operand.source,
                        target_index: to,
                        table_index,
                        length_shift,
                        initialises_target: false,
                        choice,
                    });
                }
                // An addition without a table goes first, because it can copy to the target instead of clearing it.
                let copy_index = additions.iter().position(|addition| addition.table_index.is_none());
                additions.swap(0, copy_index.unwrap_or(0));
                if is_last_step {
                    additions[0].initialises_target = true;
                    program.output_additions.append(&mut additions);
                    program.output_classes.push(PatternClass::from_pattern(target_pattern));
                    program.max_growth_factor = program.max_growth_factor.max(growth_factor);
                } else {
                    next_operands.push(Operand {
                        growth_factor,
                        ..program.emit_sum(&mut additions, PatternClass::from_pattern(target_pattern), &mut allocator)
                    });
                }
            }
            sort_short_list(&mut table_indices, Ord::cmp);
            table_indices.dedup();
            program.table_indices_by_step.push(table_indices);
            (operands, passive_digits) = (next_operands, shifted_passive_digits);
        }
        Self { buffer_classes: allocator.classes, ..program }
    }

    /// Drains the `additions` that sum to one vector into the program, and returns the location of the sum.
    fn emit_sum(
        &mut self,
        additions: &mut Vec<Addition>,
        class: PatternClass,
        allocator: &mut BufferAllocator,
    ) -> Operand {
        if let [Addition { source, table_index: None, length_shift, .. }] = additions[..] {
            additions.clear();
            return Operand { source, length_shift, growth_factor: 1.0 };
        }
        let reusable_buffer = additions
            .iter()
            .enumerate()
            .find_map(|(index, addition)| Some((index, allocator.find_reusable_buffer(addition)?)));
        let target_index = match reusable_buffer {
            Some((index, buffer)) => {
                additions.swap_remove(index);
                buffer
            }
            None => {
                additions[0].initialises_target = true;
                allocator.allocate_buffer(class)
            }
        };
        for addition in additions.drain(..) {
            allocator.release_reference(addition.source);
            self.inner_additions.push(Addition { target_index, ..addition });
        }
        Operand { source: Source::Buffer(target_index), length_shift: 0, growth_factor: 1.0 }
    }

    pub(super) fn estimate_bytes(&self) -> f64 {
        // Vectors grow by doubling.
        (size_of::<Self>() + 2 * (self.inner_additions.len() + self.output_additions.len()) * size_of::<Addition>())
            as f64
    }
}
