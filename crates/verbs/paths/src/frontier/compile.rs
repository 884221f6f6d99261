//! Compiles a sweep: finds the patterns of each layer, and the programs and tables between layers, without counting.
//!
//! A forward pass finds the reachable patterns, and a backward pass removes those that cannot be completed. A final
//! pass indexes the pairings. The cost is a few operations per pattern and block, and one hash lookup per table entry.
//! There are far fewer patterns and table entries than states.

use boardcount_math::JaggedArray;
use boardcount_runtime::{Error, ProgressTracker, Result, Run};
use rustc_hash::FxHashMap;

use super::blocks::{Block, Blocks};
use super::dataflow::{DataflowGraph, compute_live_indices};
use super::pairings::{PairingTable, PatternClass, TableBuilder};
use super::pattern::{self, Pattern, Stage};
use super::program::Program;

/// Bytes per pattern of a layer, including its sort order during grouping.
const BYTES_PER_PATTERN: f64 = 50.0;

/// The fixed overhead of a transition's vectors, before and after pruning.
const BYTES_PER_TRANSITION: f64 = 500.0;

/// One application of a block, from one layer to the next. The next layer is the outputs of the groups, in order.
#[derive(Default)]
pub(super) struct Transition {
    pub(super) block_index: u32,
    /// The index of each group's program.
    pub(super) program_indices: Vec<u32>,
    /// Each group's inputs, as pattern indices in the previous layer.
    pub(super) group_inputs: JaggedArray,
}

/// The offsets of a program's vectors, in states. Each list ends with the total.
pub(super) struct ProgramLayout {
    pub(super) buffer_offsets: Vec<usize>,
    pub(super) output_offsets: Vec<usize>,
}

pub(super) struct CompiledSweep {
    pub(super) blocks: Vec<Block>,
    /// Empty if there is no path.
    pub(super) transitions: Vec<Transition>,
    pub(super) programs: Vec<Program>,
    /// The layout of each program in `programs`.
    pub(super) layouts: Vec<ProgramLayout>,
    /// The index tables that map the pairings of one pattern to those of another.
    pub(super) pairing_tables: Vec<PairingTable>,
    pub(super) footprint: MemoryFootprint,
}

/// The memory requirements of a compiled sweep.
#[derive(Clone, Copy, Default)]
pub(super) struct MemoryFootprint {
    /// The memory of everything except the counts.
    pub(super) table_bytes: f64,
    pub(super) max_layer_states: usize,
    /// The maximum number of states that one group holds between its steps.
    pub(super) max_scratch_states: usize,
}

/// A transition before pruning.
struct UnprunedTransition {
    /// The passive digits of each group.
    passive_patterns: Vec<Pattern>,
    /// The index of each group's dataflow graph.
    dataflow_indices: Vec<u32>,
    group_inputs: JaggedArray,
}

/// Tracks the memory used by compilation.
struct MemoryBudget<'a> {
    run: &'a Run,
    live_bytes: f64,
    /// The cumulative allocation, which is a proxy for the work done, and its limit.
    allocated_bytes: f64,
    max_allocated_bytes: f64,
}

impl MemoryBudget<'_> {
    fn charge_bytes(&mut self, bytes: f64) -> Result<()> {
        (self.live_bytes, self.allocated_bytes) = (self.live_bytes + bytes, self.allocated_bytes + bytes);
        if self.allocated_bytes > self.max_allocated_bytes {
            return Err(Error::too_large("the sweep is too large to compile quickly"));
        }
        self.run.check_memory(self.live_bytes, "compiling this sweep")
    }
}

struct Compiler<'a> {
    blocks: Blocks,
    dataflow_graphs: Vec<DataflowGraph>,
    programs: Vec<Program>,
    table_builder: TableBuilder,
    budget: MemoryBudget<'a>,
}

impl CompiledSweep {
    /// Fails once the cumulative allocation exceeds `max_bytes`.
    pub(super) fn new(blocks: Blocks, first_stage: Stage, max_bytes: f64, progress: ProgressTracker) -> Result<Self> {
        let budget =
            MemoryBudget { run: progress.run, live_bytes: 0.0, allocated_bytes: 0.0, max_allocated_bytes: max_bytes };
        let mut compiler = Compiler {
            blocks,
            dataflow_graphs: Vec::new(),
            programs: Vec::new(),
            table_builder: TableBuilder::new(first_stage.apply_to(0)),
            budget,
        };
        let (unpruned_transitions, last_layer) =
            compiler.run_forward_pass(first_stage.apply_to(0), progress.with_fraction(1.0, 3.0))?;
        let is_output_live: Vec<bool> =
            last_layer.into_iter().map(|pattern| Stage::from_pattern(pattern) == Stage::Complete).collect();
        let transitions = if is_output_live.contains(&true) {
            compiler.run_backward_pass(unpruned_transitions, is_output_live)?
        } else {
            Vec::new()
        };
        progress.advance_by(1.0, 3.0)?;
        compiler.dataflow_graphs = Vec::new();
        compiler.index_pairings(&transitions, progress.with_fraction(1.0, 3.0))?;
        let Compiler { blocks, programs, table_builder, budget, .. } = compiler;
        let (pairing_tables, class_sizes) = table_builder.into_tables();
        let compute_offsets = |classes: &[PatternClass]| -> Vec<usize> {
            let end_offsets = classes.iter().scan(0usize, |end, class| {
                *end = end.saturating_add(class_sizes[class.index()]);
                Some(*end)
            });
            std::iter::once(0).chain(end_offsets).collect()
        };
        let build_layout = |program: &Program| ProgramLayout {
            buffer_offsets: compute_offsets(&program.buffer_classes),
            output_offsets: compute_offsets(&program.output_classes),
        };
        let layouts = programs.iter().map(build_layout).collect();
        let mut compiled_sweep = Self {
            blocks: blocks.distinct_blocks,
            transitions,
            programs,
            layouts,
            pairing_tables,
            footprint: MemoryFootprint::default(),
        };
        // The degree patterns may admit a path although no pairing of their open ends does.
        if compiled_sweep.transitions.iter().any(|transition| compiled_sweep.count_states(transition) == 0) {
            compiled_sweep.transitions.clear();
        }
        // Execution stores the pattern offsets of two layers.
        let max_patterns = compiled_sweep
            .transitions
            .iter()
            .map(|transition| transition.group_inputs.items().len())
            .max()
            .unwrap_or(0);
        let footprint = MemoryFootprint {
            table_bytes: budget.live_bytes + (3 * max_patterns * size_of::<usize>()) as f64,
            max_layer_states: compiled_sweep
                .transitions
                .iter()
                .map(|transition| compiled_sweep.count_states(transition))
                .max()
                .unwrap_or(0),
            max_scratch_states: compiled_sweep.layouts.iter().map(ProgramLayout::buffer_state_count).max().unwrap_or(0),
        };
        Ok(Self { footprint, ..compiled_sweep })
    }

    /// Returns the number of states in the layer after `transition`, saturating at `usize::MAX`, which no memory holds.
    pub(super) fn count_states(&self, transition: &Transition) -> usize {
        transition
            .program_indices
            .iter()
            .map(|&program_index| self.layouts[program_index as usize].output_state_count())
            .fold(0, usize::saturating_add)
    }

    /// Returns the offset of each pattern's states in the layer after `transition`, followed by the total.
    pub(super) fn compute_offsets(&self, transition: &Transition) -> Vec<usize> {
        let mut offsets = vec![0];
        for &program_index in &transition.program_indices {
            let base_offset = offsets[offsets.len() - 1];
            offsets
                .extend(self.layouts[program_index as usize].output_offsets[1..].iter().map(|end| base_offset + end));
        }
        offsets
    }
}

impl ProgramLayout {
    pub(super) fn output_state_count(&self) -> usize {
        self.output_offsets[self.output_offsets.len() - 1]
    }

    pub(super) fn buffer_state_count(&self) -> usize {
        self.buffer_offsets[self.buffer_offsets.len() - 1]
    }
}

impl Compiler<'_> {
    /// Finds the reachable patterns. Returns the transitions and the last layer.
    fn run_forward_pass(
        &mut self,
        first_pattern: Pattern,
        progress: ProgressTracker,
    ) -> Result<(Vec<UnprunedTransition>, Vec<Pattern>)> {
        let (mut unpruned_transitions, mut layer) = (Vec::new(), vec![first_pattern]);
        // A dataflow graph's cache key is its inputs, followed by its block's index and whether the passive digits have
        // open ends.
        let (mut dataflow_cache, mut cache_key) = (FxHashMap::<Vec<u64>, u32>::default(), Vec::new());
        for &block_index in &self.blocks.index_sequence {
            let (block, working_bytes) =
                (&self.blocks.distinct_blocks[block_index as usize], BYTES_PER_PATTERN * layer.len() as f64);
            self.budget.charge_bytes(working_bytes + (size_of::<u32>() * layer.len()) as f64 + BYTES_PER_TRANSITION)?;
            let (mut unpruned_transition, mut next_layer) = (group_patterns(&layer, block.active_mask), Vec::new());
            self.budget.charge_bytes((unpruned_transition.passive_patterns.len() * 3 * size_of::<usize>()) as f64)?;
            for (&passive_digits, inputs) in
                unpruned_transition.passive_patterns.iter().zip(unpruned_transition.group_inputs.iter())
            {
                let has_passive_ends = pattern::mask_open_ends(passive_digits) != 0;
                cache_key.clear();
                cache_key.extend(inputs.iter().map(|&input| layer[input as usize] & block.active_mask));
                cache_key.push(2 * u64::from(block_index) + u64::from(has_passive_ends));
                let dataflow_index = match dataflow_cache.get(&cache_key) {
                    Some(&dataflow_index) => dataflow_index,
                    None => {
                        let dataflow = DataflowGraph::new(block, &cache_key[..inputs.len()], has_passive_ends);
                        self.budget.charge_bytes(dataflow.estimate_bytes() + size_of_val(&cache_key[..]) as f64)?;
                        dataflow_cache.insert(cache_key.clone(), self.dataflow_graphs.len() as u32);
                        self.dataflow_graphs.push(dataflow);
                        self.dataflow_graphs.len() as u32 - 1
                    }
                };
                unpruned_transition.dataflow_indices.push(dataflow_index);
                let shifted_passive_digits = block.shift_slots(passive_digits);
                next_layer.extend(
                    self.dataflow_graphs[dataflow_index as usize]
                        .outputs()
                        .iter()
                        .map(|active_digits| shifted_passive_digits | active_digits),
                );
            }
            if u32::try_from(next_layer.len()).is_err() {
                return Err(Error::too_large("this sweep exceeds the limit of 2^32 degree patterns"));
            }
            unpruned_transitions.push(unpruned_transition);
            layer = next_layer;
            self.budget.live_bytes -= working_bytes;
            progress.advance_by(1.0, self.blocks.index_sequence.len() as f64)?;
        }
        Ok((unpruned_transitions, layer))
    }

    /// Removes the patterns that cannot be completed. `is_output_live` marks the accepting patterns of the last layer.
    fn run_backward_pass(
        &mut self,
        unpruned_transitions: Vec<UnprunedTransition>,
        mut is_output_live: Vec<bool>,
    ) -> Result<Vec<Transition>> {
        let mut transitions = Vec::new();
        // For each dataflow graph, its pruned forms keyed by their live outputs. Each form comes with its live inputs.
        let mut pruning_caches: Vec<FxHashMap<Vec<bool>, usize>> =
            self.dataflow_graphs.iter().map(|_| FxHashMap::default()).collect();
        let (mut pruned_dataflows, mut program_indices) =
            (Vec::<(DataflowGraph, Vec<bool>)>::new(), FxHashMap::<(usize, Pattern), u32>::default());
        for (unpruned_transition, &block_index) in
            unpruned_transitions.into_iter().zip(&self.blocks.index_sequence).rev()
        {
            self.budget.run.check_cancelled()?;
            let (block, mut transition) = (
                &self.blocks.distinct_blocks[block_index as usize],
                Transition { block_index, ..Transition::default() },
            );
            let (mut is_input_live, mut remaining_liveness) =
                (vec![false; unpruned_transition.group_inputs.items().len()], &is_output_live[..]);
            for (group_index, &dataflow_index) in unpruned_transition.dataflow_indices.iter().enumerate() {
                let (full_dataflow, pruning_cache) =
                    (&self.dataflow_graphs[dataflow_index as usize], &mut pruning_caches[dataflow_index as usize]);
                let is_group_output_live =
                    remaining_liveness.split_off(..full_dataflow.outputs().len()).expect("every output has a flag");
                if !is_group_output_live.contains(&true) {
                    continue;
                }
                let pruned_index = pruning_cache.get(is_group_output_live).copied().unwrap_or_else(|| {
                    pruning_cache.insert(is_group_output_live.to_vec(), pruned_dataflows.len());
                    pruned_dataflows.push(full_dataflow.prune_to_outputs(is_group_output_live));
                    pruned_dataflows.len() - 1
                });
                let ((dataflow, is_input_needed), representative) = (
                    &pruned_dataflows[pruned_index],
                    block.canonicalise_passive(unpruned_transition.passive_patterns[group_index]),
                );
                let program_index =
                    *program_indices.entry((pruned_index, representative)).or_insert(self.programs.len() as u32);
                if program_index as usize == self.programs.len() {
                    self.programs.push(Program::new(block, dataflow, representative, &mut self.table_builder));
                    self.budget.charge_bytes(
                        self.programs[program_index as usize].estimate_bytes() + dataflow.estimate_bytes(),
                    )?;
                }
                transition.program_indices.push(program_index);
                let needed_inputs = unpruned_transition.group_inputs[group_index]
                    .iter()
                    .zip(is_input_needed)
                    .filter(|(_, is_needed)| **is_needed);
                transition.group_inputs.push(needed_inputs.map(|(&input, _)| input));
            }
            transition.group_inputs.items().iter().for_each(|&input| is_input_live[input as usize] = true);
            let live_indices = compute_live_indices(&is_input_live);
            transition.group_inputs.items_mut().iter_mut().for_each(|input| *input = live_indices[*input as usize]);
            transitions.push(transition);
            is_output_live = is_input_live;
        }
        transitions.reverse();
        Ok(transitions)
    }

    /// Numbers the reachable pairings and fills the pairing tables, in sweep order.
    fn index_pairings(&mut self, transitions: &[Transition], progress: ProgressTracker) -> Result<()> {
        let mut last_transition_indices = vec![usize::MAX; self.programs.len()];
        for (transition_index, transition) in transitions.iter().enumerate() {
            let is_first_use = |program_index: &&u32| {
                std::mem::replace(&mut last_transition_indices[**program_index as usize], transition_index)
                    != transition_index
            };
            let programs: Vec<&Program> = transition
                .program_indices
                .iter()
                .filter(is_first_use)
                .map(|&program_index| &self.programs[program_index as usize])
                .collect();
            for step_index in 0..self.blocks.distinct_blocks[transition.block_index as usize].steps.len() {
                let table_indices: Vec<u32> =
                    programs.iter().flat_map(|program| &program.table_indices_by_step[step_index]).copied().collect();
                self.table_builder
                    .extend_tables(&table_indices, progress.run, &mut |bytes| self.budget.charge_bytes(bytes))?;
            }
            progress.advance_by(1.0, transitions.len() as f64)?;
        }
        Ok(())
    }
}

/// Groups the patterns of `layer` by their passive digits, and sorts each group by its active digits.
fn group_patterns(layer: &[Pattern], active_mask: Pattern) -> UnprunedTransition {
    let (mut indices_by_pattern, mut passive_patterns) = (FxHashMap::default(), Vec::new());
    let get_group_index = |pattern: &Pattern| {
        *indices_by_pattern.entry(pattern & !active_mask).or_insert_with_key(|&passive_digits| {
            passive_patterns.push(passive_digits);
            passive_patterns.len() as u32 - 1
        })
    };
    let group_indices: Vec<u32> = layer.iter().map(get_group_index).collect();
    let mut group_inputs = JaggedArray::from_pairs(passive_patterns.len(), group_indices.into_iter().zip(0..));
    for group_index in 0..group_inputs.len() {
        let range = group_inputs.item_range(group_index);
        group_inputs.items_mut()[range].sort_unstable_by_key(|&input| layer[input as usize]);
    }
    UnprunedTransition { passive_patterns, dataflow_indices: Vec::new(), group_inputs }
}
