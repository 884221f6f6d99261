//! Compiles one block: partitions the states before it into batches, compiles a routine for each set of active states,
//! and lays out the states after it.

use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_runtime::machine::costs::frontier_sweep::{
    SECONDS_PER_COMPILED_ADDITION, SECONDS_PER_COMPILED_DIAGRAM_ENTRY, SECONDS_PER_OUTPUT_STATE,
};
use boardcount_runtime::{Result, Run};
use rustc_hash::FxHashMap;

use super::batches::{Batch, BatchPartition, Batches};
use super::block_steps::BlockSteps;
use super::branch_diagram::BranchDiagram;
use super::frontier::{Frontier, Group};
use super::routine::{self, CompiledRoutine, Routine};

/// The cost model assumes that a routine processes this many passive states at once.
const TYPICAL_TILE_LEN: usize = 32;

/// Routines are compiled in parallel once states times steps exceeds this.
const MIN_PARALLEL_WORK: usize = 10_000;

/// A routine's entry limit is proportional to its inputs, but at least this: a few inputs can produce many outputs.
const MIN_ROUTINE_ENTRY_LIMIT: usize = 1 << 20;

/// Branch diagrams need no scratch memory, so their entry limit is this multiple of the limit for routines.
const DIAGRAM_LIMIT_FACTOR: usize = 10;

/// The fixed overhead of a batch, in 8-byte entries.
const BATCH_OVERHEAD_ENTRIES: usize = 10;

/// The fixed overhead of a routine and its allocations, in 8-byte entries.
const ROUTINE_OVERHEAD_ENTRIES: usize = 32;

pub(crate) struct Block {
    pub(crate) state_count_before: usize,
    pub(crate) state_count_after: usize,
    pub(crate) batches: Batches,
    pub(crate) routines: Vec<Routine>,
    /// One for each routine if `records_branches` was set, and otherwise empty.
    pub(crate) diagrams: Vec<BranchDiagram>,
    /// For each routine, the group of the next frontier that it fills; `None` if all its states are dead.
    pub(super) group_index_by_routine: Vec<Option<usize>>,
    pub(crate) workload: Workload,
}

/// The work in a block, for the cost model.
#[derive(Clone, Copy, Default)]
pub(crate) struct Workload {
    pub(crate) addition_count: f64,
    /// Additions counted once for each tile of passive states.
    pub(crate) tile_addition_count: f64,
    /// The number of contiguous address ranges that loading the inputs must locate.
    pub(crate) span_count: f64,
    pub(crate) passive_state_count: usize,
}

impl Block {
    /// Returns the block and the frontier after it. Returns `None` if the inputs, the passive states or the routines'
    /// entries exceed `max_entries`, if the diagrams exceed `DIAGRAM_LIMIT_FACTOR` times that, or if the number of
    /// output states overflows `usize`.
    pub(super) fn compile<const WORDS: usize>(
        frontier: &Frontier<WORDS>,
        steps: &BlockSteps<WORDS>,
        max_entries: usize,
        records_branches: bool,
        run: &Run,
    ) -> Result<Option<(Self, Frontier<WORDS>)>> {
        let Some(mut partition) = BatchPartition::new(frontier, steps.active_flags, max_entries) else {
            return Ok(None);
        };
        if partition.batches.list.iter().map(|batch| batch.passive_state_count).sum::<usize>() > max_entries {
            return Ok(None);
        }
        let routine_inputs = std::mem::take(&mut partition.routine_inputs);
        let total_input_count: usize = routine_inputs.iter().map(Vec::len).sum();
        let is_parallel = total_input_count * steps.branches.len() > MIN_PARALLEL_WORK;
        let used_entries = AtomicUsize::new(0);
        let compiled_routines = run.map_parallel_if(is_parallel, routine_inputs.iter().collect(), |inputs| {
            run.check_cancelled()?;
            let proportional_limit = max_entries as f64 * inputs.len() as f64 / total_input_count as f64;
            let remaining_entries = max_entries.saturating_sub(used_entries.load(Ordering::Relaxed));
            let compiled_routine = routine::compile_routine(
                inputs,
                steps,
                (proportional_limit as usize).max(MIN_ROUTINE_ENTRY_LIMIT).min(remaining_entries),
            );
            let count_entries = |CompiledRoutine { routine, outputs }: &CompiledRoutine<WORDS>| {
                routine.forward.additions.len().max(outputs.len())
            };
            used_entries
                .fetch_add(compiled_routine.as_ref().map_or(remaining_entries, count_entries), Ordering::Relaxed);
            compiled_routine.iter().for_each(|CompiledRoutine { routine, outputs }| {
                let seconds = SECONDS_PER_COMPILED_ADDITION * routine.forward.additions.len() as f64;
                run.charge_planning_time(
                    run.estimate_parallel_seconds(seconds, routine_inputs.len() as f64)
                        + SECONDS_PER_OUTPUT_STATE * outputs.len() as f64,
                );
            });
            Ok(compiled_routine)
        })?;
        let Some(compiled_routines) = compiled_routines.into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        // Each state needs an address, and `usize` may have only 32 bits.
        let count_outputs = |batch: &Batch| {
            batch.passive_state_count as u64 * compiled_routines[batch.routine_index].outputs.len() as u64
        };
        if usize::try_from(partition.batches.list.iter().map(count_outputs).sum::<u64>()).is_err() {
            return Ok(None);
        }
        let diagram_inputs = if records_branches { routine_inputs.iter().collect() } else { Vec::new() };
        let (diagram_entries, max_diagram_entries) =
            (AtomicUsize::new(0), max_entries.saturating_mul(DIAGRAM_LIMIT_FACTOR));
        let try_reserve =
            |entries: usize| diagram_entries.fetch_add(entries, Ordering::Relaxed) + entries <= max_diagram_entries;
        let diagrams = run.map_parallel_if(is_parallel, diagram_inputs, |inputs| {
            Ok(BranchDiagram::new(inputs, steps, try_reserve))
        })?;
        let Some(diagrams) = diagrams.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        run.charge_planning_time(
            SECONDS_PER_COMPILED_DIAGRAM_ENTRY
                * diagrams.iter().map(BranchDiagram::count_entries).sum::<usize>() as f64,
        );
        let (block, next_frontier) =
            Self::assemble_block(frontier.state_count, partition, compiled_routines, &steps.compute_new_bit_indices());
        assert!(block.has_disjoint_addresses(), "passive states must have disjoint addresses for parallel writes");
        Ok(Some((Self { diagrams, ..block }, next_frontier)))
    }

    /// Each routine's outputs become the columns of a group, and each passive state becomes a row. Their flags are
    /// remapped by `new_bit_indices`.
    fn assemble_block<const WORDS: usize>(
        state_count_before: usize,
        partition: BatchPartition<WORDS>,
        compiled_routines: Vec<CompiledRoutine<WORDS>>,
        new_bit_indices: &[usize],
    ) -> (Self, Frontier<WORDS>) {
        let BatchPartition { mut batches, mut row_classes, mut column_classes, classes_by_batch, .. } = partition;
        let mut next_frontier = Frontier { groups: Vec::new(), state_count: 0 };
        let (mut routines, mut group_index_by_routine, mut group_indices) =
            (Vec::new(), Vec::new(), FxHashMap::default());
        for CompiledRoutine { routine, outputs } in compiled_routines {
            routines.push(routine);
            group_index_by_routine.push((!outputs.is_empty()).then(|| {
                *group_indices.entry(outputs).or_insert_with_key(|outputs| {
                    let columns = outputs.iter().map(|flags| flags.remap_bits(new_bit_indices)).collect();
                    next_frontier.groups.push(Group { rows: Vec::new(), row_addresses: Vec::new(), columns });
                    next_frontier.groups.len() - 1
                })
            }));
        }
        for class in row_classes.iter_mut().chain(&mut column_classes) {
            class.passive_parts.iter_mut().for_each(|flags| *flags = flags.remap_bits(new_bit_indices));
        }
        for (batch, classes) in batches.list.iter_mut().zip(classes_by_batch) {
            batch.first_output_address = next_frontier.state_count;
            let Some(group) =
                group_index_by_routine[batch.routine_index].map(|group_index| &mut next_frontier.groups[group_index])
            else {
                continue;
            };
            for &row_flags in &row_classes[classes.row_class_index].passive_parts {
                group.rows.extend(
                    column_classes[classes.column_class_index]
                        .passive_parts
                        .iter()
                        .map(|&column_flags| row_flags | column_flags),
                );
            }
            group.row_addresses.extend(
                (0..batch.passive_state_count).map(|row| batch.first_output_address + row * group.columns.len()),
            );
            next_frontier.state_count += batch.passive_state_count * group.columns.len();
        }
        let (workload, diagrams) = (Workload::from_batches(&batches, &routines), Vec::new());
        (
            Self {
                state_count_before,
                state_count_after: next_frontier.state_count,
                batches,
                routines,
                diagrams,
                group_index_by_routine,
                workload,
            },
            next_frontier,
        )
    }

    /// Whether each address on either side belongs to exactly one passive state. The sweep's unsafe writes rely on
    /// this.
    fn has_disjoint_addresses(&self) -> bool {
        let outputs_end = self.batches.list.iter().try_fold(0, |covered_end, batch| {
            let output_count = batch.passive_state_count * self.routines[batch.routine_index].forward.outputs.len();
            (batch.first_output_address == covered_end).then_some(covered_end + output_count)
        });
        outputs_end == Some(self.state_count_after) && self.batches.is_exact_cover(self.state_count_before)
    }

    /// The highest power of x on any path through the block.
    pub(crate) fn highest_power(&self) -> usize {
        self.routines.iter().map(|routine| routine.highest_power).max().unwrap_or(0)
    }

    /// Counts the 8-byte entries in the block's tables.
    pub(super) fn count_entries(&self) -> usize {
        let programs = self.routines.iter().flat_map(|routine| [&routine.forward, &routine.backward]);
        let program_entries: usize = programs.map(|program| 2 * program.additions.len() + program.outputs.len()).sum();
        let diagram_entries: usize = self.diagrams.iter().map(BranchDiagram::count_allocated_entries).sum();
        let Batches { list, column_orders, row_addresses } = &self.batches;
        let batch_entries: usize = list.iter().map(|batch| batch.inputs.len() + BATCH_OVERHEAD_ENTRIES).sum();
        let column_count: usize = column_orders.iter().map(Vec::len).sum();
        ROUTINE_OVERHEAD_ENTRIES * self.routines.len()
            + program_entries
            + diagram_entries
            + batch_entries
            + row_addresses.len()
            + column_count / 2
    }
}

impl Workload {
    fn from_batches(batches: &Batches, routines: &[Routine]) -> Self {
        let mut workload = Self::default();
        for batch in &batches.list {
            let addition_count = routines[batch.routine_index].forward.additions.len() as f64;
            let tile_count = batch.passive_state_count.div_ceil(TYPICAL_TILE_LEN);
            workload.passive_state_count += batch.passive_state_count;
            workload.addition_count += addition_count * batch.passive_state_count as f64;
            workload.tile_addition_count += addition_count * tile_count as f64;
            workload.span_count += ((batch.span_count() + tile_count) * batch.inputs.len()) as f64;
        }
        workload
    }
}
