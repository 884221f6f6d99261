//! Compiles all blocks in order. The result gives the exact size of every layer before any is allocated.
//!
//! On a regular board the rows soon repeat, so compiled blocks are memoised.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use boardcount_runtime::machine::costs::frontier_sweep::{SECONDS_PER_STEP, SECONDS_PER_TABLE_BYTE};
use boardcount_runtime::machine::release_freed_memory;
use boardcount_runtime::{Result, Run, Tuning};
use rustc_hash::FxHashMap;

use super::block::Block;
use super::block_splitter::{BlockSplitter, CompileLimits};
use super::block_steps::BlockSteps;
use super::branch_diagram::BlockPath;
use super::frontier::Frontier;
use crate::steps::Steps;

const MAX_FLAGS: u32 = 1024;

/// A block also needs bits for the flags that it retires. With fewer spare bits than this, blocks would be short.
const SPARE_BITS: u32 = 16;

/// Slot and column indices have 32 bits.
const MAX_ENTRIES: usize = 1_000_000_000;

/// Compilation temporarily holds about this many bit sets per table entry.
const SCRATCH_SETS_PER_ENTRY: f64 = 8.0;

/// The ratio of allocated to used table memory, due to spare capacity and fragmentation.
const TABLE_OVERHEAD_FACTOR: f64 = 1.25;

/// Smaller tables are recompiled instead of cached.
const MIN_CACHED_TABLE_BYTES: f64 = 1e5;

/// After compiling larger tables, freed memory is returned to the system.
const LARGE_TABLE_BYTES: f64 = 4e6;

/// A limb is at least half a word, so that one carry normalises it, and at most two digits of `MAX_DIGIT_BITS` bits,
/// into which the join splits it.
const MIN_LIMB_BITS: u32 = 32;
const MAX_LIMB_BITS: u32 = 52;

#[derive(Clone)]
pub struct Schedule {
    pub(crate) blocks: Vec<Arc<Block>>,
    /// The number of steps before each block, followed by the total.
    step_offsets: Vec<usize>,
    pub(crate) table_bytes: f64,
    /// A limb size that no block can overflow.
    pub(crate) limb_bits: u32,
    pub(crate) tuning: Tuning,
}

/// A block, with the index of the frontier after it.
type BlockTransition = (Arc<Block>, usize);

/// The frontiers and blocks compiled so far.
struct Compiler<const WORDS: usize> {
    limits: CompileLimits,
    max_entries: usize,
    frontiers: Vec<Rc<Frontier<WORDS>>>,
    frontier_indices: FxHashMap<Rc<Frontier<WORDS>>, usize>,
    /// Keyed by the index of the frontier before the block, and the block's steps.
    transitions: FxHashMap<(usize, BlockSteps<WORDS>), BlockTransition>,
    table_bytes: f64,
}

impl Schedule {
    /// Returns `None` if the schedule would exceed `limits`, or needs more than about `MAX_FLAGS` live flags.
    pub fn compile(steps: &Steps, limits: CompileLimits, run: &Run) -> Result<Option<Self>> {
        let is_worth_caching =
            |bytes: f64| bytes > MIN_CACHED_TABLE_BYTES && run.can_retain_tables(run.recorded_table_bytes() + bytes);
        let is_expensive =
            |schedule: &Option<Self>| schedule.as_ref().is_some_and(|compiled| is_worth_caching(compiled.table_bytes));
        // The size limits do not affect tables that compile successfully, so the key omits them.
        let make_key = || (steps.clone(), CompileLimits { max_states: 0.0, max_table_bytes: 0.0, ..limits });
        let compile_schedule = || {
            let schedule = Self::compile_uncached(steps, limits, run)?;
            if schedule.as_ref().is_none_or(|compiled| compiled.table_bytes > LARGE_TABLE_BYTES) {
                release_freed_memory();
            }
            Ok(schedule)
        };
        let schedule = run.get_or_compute_cached(make_key, compile_schedule, is_expensive)?;
        Ok(schedule.inspect(|compiled| run.record_table_bytes(compiled.table_bytes)))
    }

    fn compile_uncached(steps: &Steps, limits: CompileLimits, run: &Run) -> Result<Option<Self>> {
        let required_bits = steps
            .count_live_flags()
            .map(|live_flags| live_flags.during_step.max(live_flags.after_step + SPARE_BITS))
            .max()
            .unwrap_or(0);
        match required_bits {
            0..=64 => Self::compile_with_words::<1>(steps, limits, run),
            65..=128 => Self::compile_with_words::<2>(steps, limits, run),
            129..=256 => Self::compile_with_words::<4>(steps, limits, run),
            _ if required_bits < MAX_FLAGS + SPARE_BITS => {
                Self::compile_with_words::<{ MAX_FLAGS as usize / 64 }>(steps, limits, run)
            }
            _ => Ok(None),
        }
    }

    /// Compiles with states of `WORDS` words.
    fn compile_with_words<const WORDS: usize>(steps: &Steps, limits: CompileLimits, run: &Run) -> Result<Option<Self>> {
        let (mut compiler, mut splitter) =
            (Compiler::<WORDS>::new(steps, limits), BlockSplitter::new(limits, 64 * WORDS));
        let mut schedule = Self {
            blocks: Vec::new(),
            step_offsets: vec![0],
            table_bytes: 0.0,
            limb_bits: MAX_LIMB_BITS,
            tuning: run.tuning,
        };
        let (mut start_step, mut frontier_index, mut live_flags) = (0, 0, Vec::new());
        while start_step < steps.len() {
            run.check_cancelled()?;
            let state_count = compiler.frontiers[frontier_index].state_count as f64;
            let Some(end_step) = splitter.find_block_end(steps, start_step, &live_flags, state_count) else {
                return Ok(None);
            };
            let previous_live_count = live_flags.len();
            let block_steps = BlockSteps::new(steps, start_step..end_step, &mut live_flags);
            let bytes_before = compiler.table_bytes;
            let Some((block, next_frontier_index)) = compiler.get_or_compile_block(frontier_index, block_steps, run)?
            else {
                return Ok(None);
            };
            run.charge_planning_time(
                SECONDS_PER_TABLE_BYTE * (compiler.table_bytes - bytes_before)
                    + SECONDS_PER_STEP * (end_step - start_step) as f64,
            );
            if compute_max_limb_bits(&block) < MIN_LIMB_BITS {
                // So many branches merge that a word would overflow within the block.
                splitter.max_steps = (end_step - start_step) / 2;
                live_flags.truncate(previous_live_count);
                continue;
            }
            live_flags.retain(|&flag| !steps.is_retired_after(flag, end_step - 1));
            schedule.limb_bits = schedule.limb_bits.min(compute_max_limb_bits(&block));
            schedule.blocks.push(block);
            schedule.step_offsets.push(end_step);
            (start_step, frontier_index) = (end_step, next_frontier_index);
        }
        Ok(Some(Self { table_bytes: TABLE_OVERHEAD_FACTOR * compiler.table_bytes, ..schedule }))
    }

    /// Uses the minimum limb size, so that small counts exercise carries.
    pub fn with_min_limb_bits(self) -> Self {
        Self { limb_bits: MIN_LIMB_BITS, ..self }
    }

    /// Estimates the memory used while a block is applied to layers of `layer_bytes`. Unless `run` is low on memory,
    /// the layers and each busy thread's scratch memory fill whole huge pages.
    pub(crate) fn estimate_working_bytes(layer_bytes: f64, run: &Run) -> f64 {
        const LOW_MEMORY_OVERHEAD_FACTOR: f64 = 1.1;
        const LAYER_OVERHEAD_BYTES: f64 = 8e6;
        const SCRATCH_BYTES_PER_THREAD: f64 = 2e6;
        if run.is_low_memory() {
            return layer_bytes * LOW_MEMORY_OVERHEAD_FACTOR;
        }
        layer_bytes
            + LAYER_OVERHEAD_BYTES.min(layer_bytes / 2.0)
            + (SCRATCH_BYTES_PER_THREAD * run.threads() as f64).min(layer_bytes / 4.0)
    }

    /// The number of blocks.
    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn max_state_count(&self) -> usize {
        self.blocks.iter().map(|block| block.state_count_after).fold(1, usize::max)
    }

    /// The number of states before block `block_index`. For `block_index == len()` it is 1, or 0 if there is no path.
    pub(crate) fn state_count_before(&self, block_index: usize) -> usize {
        block_index.checked_sub(1).map_or(1, |previous_index| self.blocks[previous_index].state_count_after)
    }

    /// The steps of block `block_index`.
    pub(crate) fn step_range(&self, block_index: usize) -> Range<usize> {
        self.step_offsets[block_index]..self.step_offsets[block_index + 1]
    }

    pub(crate) fn step_count(&self) -> usize {
        self.step_offsets[self.len()]
    }

    /// The fraction of the steps that precede block `block_index`, which may be `len()`.
    pub(crate) fn fraction_before(&self, block_index: usize) -> f64 {
        self.step_offsets[block_index] as f64 / self.step_count() as f64
    }

    /// For each column of a row after block `block_index`, the output of routine `routine_index` that is stored there.
    pub(crate) fn column_order(&self, block_index: usize, routine_index: usize) -> &[u32] {
        let block = &self.blocks[block_index];
        let columns: &[u32] = match (block.group_index_by_routine[routine_index], self.blocks.get(block_index + 1)) {
            (None, _) => &[],
            (Some(_), None) => &[0],
            (Some(group_index), Some(next_block)) => &next_block.batches.column_orders[group_index],
        };
        // A longer row would overlap another thread's row.
        assert_eq!(columns.len(), block.routines[routine_index].forward.outputs.len());
        columns
    }

    /// Enumerates the paths through block `block_index` that end in `state`.
    pub(crate) fn iter_paths_to(&self, block_index: usize, state: usize) -> impl Iterator<Item = BlockPath> {
        let block = &self.blocks[block_index];
        let batches = &block.batches.list;
        let batch = &batches[batches.partition_point(|batch| batch.first_output_address <= state) - 1];
        let columns = self.column_order(block_index, batch.routine_index);
        let passive_index = (state - batch.first_output_address) / columns.len();
        let output = columns[(state - batch.first_output_address) % columns.len()];
        let mut input_states = Vec::new();
        block
            .batches
            .iter_segments(batch, passive_index..passive_index + 1)
            .for_each(|segment| input_states.extend(segment.iter_addresses()));
        let paths = block.diagrams[batch.routine_index].iter_paths_to(output as usize);
        paths.map(move |path| BlockPath { source_state: input_states[path.source_state], ..path })
    }

    /// Counts the branches taken by all states in block `block_index`. The schedule must have branch diagrams.
    pub(crate) fn count_edges(&self, block_index: usize) -> f64 {
        let block = &self.blocks[block_index];
        block
            .batches
            .list
            .iter()
            .map(|batch| batch.passive_state_count as f64 * block.diagrams[batch.routine_index].count_edges() as f64)
            .sum()
    }
}

/// Returns the largest limb size that `block` cannot overflow. A normalised limb is below 2^(bits + 1), and the block
/// sums many of those. The size is even, so that a limb splits into two digits.
fn compute_max_limb_bits(block: &Block) -> u32 {
    let max_summands = block.routines.iter().map(|routine| routine.max_summands).fold(1, u64::max);
    max_summands.leading_zeros().saturating_sub(1) & !1
}

impl<const WORDS: usize> Compiler<WORDS> {
    /// The size of a bit set plus its address or slot.
    const BIT_SET_BYTES: f64 = 8.0 * (WORDS + 1) as f64;

    fn new(steps: &Steps, limits: CompileLimits) -> Self {
        Self {
            limits,
            // A branch diagram packs a state and a branch into one `u32`.
            max_entries: MAX_ENTRIES.min(u32::MAX as usize / (steps.max_branch_count() + 1)),
            frontiers: vec![Rc::new(Frontier::new_initial())],
            frontier_indices: FxHashMap::default(),
            transitions: FxHashMap::default(),
            table_bytes: 0.0,
        }
    }

    /// Returns the memoised or newly compiled block for `steps` after frontier `frontier_index`, or `None` if it would
    /// exceed the limits.
    fn get_or_compile_block(
        &mut self,
        frontier_index: usize,
        steps: BlockSteps<WORDS>,
        run: &Run,
    ) -> Result<Option<BlockTransition>> {
        let key = (frontier_index, steps);
        if let Some(transition) = self.transitions.get(&key) {
            return Ok(Some(transition.clone()));
        }
        let available_entries =
            (self.limits.max_table_bytes - self.table_bytes) / (SCRATCH_SETS_PER_ENTRY * Self::BIT_SET_BYTES);
        let max_entries = self.max_entries.min(available_entries as usize);
        let compiled =
            Block::compile(&self.frontiers[frontier_index], &key.1, max_entries, self.limits.records_branches, run)?;
        let Some((block, next_frontier)) =
            compiled.filter(|(_, next_frontier)| next_frontier.state_count as f64 <= self.limits.max_states)
        else {
            return Ok(None);
        };
        self.table_bytes += 8.0 * block.count_entries() as f64;
        let next_index = *self.frontier_indices.entry(Rc::new(next_frontier)).or_insert_with_key(|frontier| {
            self.table_bytes += Self::BIT_SET_BYTES * frontier.count_bit_sets() as f64;
            self.frontiers.push(Rc::clone(frontier));
            self.frontiers.len() - 1
        });
        let transition = (Arc::new(block), next_index);
        self.transitions.insert(key, transition.clone());
        Ok(Some(transition))
    }
}
