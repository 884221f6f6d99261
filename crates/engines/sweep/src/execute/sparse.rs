//! A forward layer under `Highest` that stores only some of its states, and how a block is applied to it.
//!
//! A bit vector with a rank index records which states are present. The passive states with any present input are
//! gathered into lanes, and run their routine as usual. Those cost as much as in a dense layer, and the others cost
//! only a bit test.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_math::iter_word_bits;
use boardcount_runtime::machine::Word;
use boardcount_runtime::{ProgressTracker, Result, Tuned};
use fearless_simd::{Simd, dispatch};

use super::additions::execute_program;
use super::layer::{Layer, LayerShape};
use super::remaining_powers::RemainingPowers;
use super::scratch::SlotLayout;
use super::sweeper::Sweeper;
use super::values::{Arithmetic, REACHABLE_BIAS};
use crate::compile::Batch;

const STATES_PER_TASK: Tuned<usize> = Tuned { production: 1 << 21, test: 1 << 6 };

/// While a layer is built, about this many copies of its states exist.
const PEAK_STATE_COPIES: f64 = 3.0;

pub(crate) struct SparseLayer<W> {
    /// For each 64 states: a bit for each present state, and the number of present states before them.
    presence: Vec<(u64, usize)>,
    /// The values of the present states, in order.
    pub(crate) values: Layer<W>,
}

/// An input state that is present.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PresentInput {
    passive_index: usize,
    slot: usize,
    /// The index in [`SparseLayer::values`], which is the state's rank among the present states.
    value_index: usize,
}

/// The outputs that a task retains.
struct RetainedStates<W> {
    states: Vec<usize>,
    /// By state, and then by plane.
    words: Vec<W>,
}

/// Applies one block to a sparse layer.
struct BlockExecutor<'a, A: Arithmetic> {
    sweeper: &'a Sweeper<'a, A>,
    block_index: usize,
    source: &'a SparseLayer<A::Word>,
    remaining_powers: &'a RemainingPowers,
    highest_power: usize,
    plane_count: usize,
}

impl<W: Word> SparseLayer<W> {
    pub(crate) fn new_initial<A: Arithmetic<Word = W>>(sweeper: &Sweeper<A>) -> Result<Self> {
        Ok(Self { presence: vec![(1, 0)], values: sweeper.create_start_layer()? })
    }

    /// Returns the states after block `block_index` whose `remaining_powers` bring them close to `highest_power`.
    /// `resident_bytes` is the memory already used for other data.
    pub(crate) fn apply_block<A: Arithmetic<Word = W>>(
        self,
        sweeper: &Sweeper<A>,
        block_index: usize,
        remaining_powers: &RemainingPowers,
        highest_power: usize,
        resident_bytes: f64,
        progress: ProgressTracker,
    ) -> Result<Self> {
        let block = &sweeper.schedule.blocks[block_index];
        let shape = LayerShape { limb_count: self.values.normalised_limb_count(), ..LayerShape::default() };
        let plane_count = shape.plane_count(sweeper.tracking);
        let executor =
            BlockExecutor { sweeper, block_index, source: &self, remaining_powers, highest_power, plane_count };
        let mut tasks = Vec::new();
        for batch in &block.batches.list {
            let chunk_len = STATES_PER_TASK
                .get(progress.run.tuning)
                .div_ceil(block.routines[batch.routine_index].forward.slot_count);
            tasks.extend(
                (0..batch.passive_state_count)
                    .step_by(chunk_len)
                    .map(|start| (batch, start..batch.passive_state_count.min(start + chunk_len))),
            );
        }
        let resident_bytes = resident_bytes
            + self.values.allocated_bytes()
            + (block.state_count_before + block.state_count_after) as f64 / 4.0;
        let (retained_count, task_count) = (AtomicUsize::new(0), tasks.len() as f64);
        let retained_by_task = progress.run.map(tasks, |(batch, passive_range)| {
            let retained_states = executor.run_task(batch, passive_range, progress)?;
            let total_retained_count = retained_count.fetch_add(retained_states.states.len(), Ordering::Relaxed)
                + retained_states.states.len();
            progress.run.check_memory(
                resident_bytes + PEAK_STATE_COPIES * (total_retained_count * plane_count * size_of::<W>()) as f64,
                "this question",
            )?;
            progress.advance_by(1.0, task_count).map(|()| retained_states)
        })?;
        Self::from_retained_states(
            &retained_by_task,
            block.state_count_after,
            LayerShape { state_count: retained_count.into_inner(), ..shape },
            sweeper,
        )
    }

    /// Builds a layer from `retained_by_task`, which holds an unordered subset of `state_count` states.
    fn from_retained_states<A: Arithmetic<Word = W>>(
        retained_by_task: &[RetainedStates<W>],
        state_count: usize,
        shape: LayerShape,
        sweeper: &Sweeper<A>,
    ) -> Result<Self> {
        let mut presence = vec![(0u64, 0); state_count.div_ceil(64)];
        retained_by_task
            .iter()
            .flat_map(|retained_states| &retained_states.states)
            .for_each(|state| presence[state / 64].0 |= 1 << (state % 64));
        let mut present_count = 0;
        for (bits, preceding_count) in &mut presence {
            *preceding_count = present_count;
            present_count += bits.count_ones() as usize;
        }
        let (tracking, mut layer) = (sweeper.tracking, Self { presence, values: Layer::new() });
        let (plane_count, mut top_limb_union) = (shape.plane_count(tracking), 0);
        layer.values.words.resize(shape.word_count::<W>(tracking))?;
        for (&state, words) in retained_by_task
            .iter()
            .flat_map(|retained_states| retained_states.states.iter().zip(retained_states.words.chunks(plane_count)))
        {
            let rank = layer.compute_rank(state);
            words.iter().enumerate().for_each(|(plane, &word)| layer.values.words[plane * present_count + rank] = word);
            words[plane_count - tracking.planes_per_limb()..].iter().for_each(|&word| top_limb_union |= word.into());
        }
        layer.values.finish_write(shape, top_limb_union, sweeper.arithmetic.limb_bits());
        Ok(layer)
    }

    /// The number of present states before `state`.
    #[inline(always)]
    fn compute_rank(&self, state: usize) -> usize {
        let (bits, preceding_count) = self.presence[state / 64];
        preceding_count + (bits & ((1 << (state % 64)) - 1)).count_ones() as usize
    }

    /// Calls `visit` for each present state in `state_range`.
    #[inline(always)]
    fn for_each_present_state(&self, state_range: Range<usize>, mut visit: impl FnMut(usize)) {
        let first_word_index = state_range.start / 64;
        for (word_index, (bits, _)) in
            (first_word_index..).zip(&self.presence[first_word_index..state_range.end.div_ceil(64)])
        {
            let start_mask = u64::MAX << state_range.start.saturating_sub(64 * word_index);
            let end_mask = u64::MAX >> (64 * (word_index + 1)).saturating_sub(state_range.end);
            iter_word_bits(bits & start_mask & end_mask).for_each(|bit| visit(64 * word_index + bit as usize));
        }
    }
}

impl<A: Arithmetic> BlockExecutor<'_, A> {
    fn run_task(
        &self,
        batch: &Batch,
        passive_range: Range<usize>,
        progress: ProgressTracker,
    ) -> Result<RetainedStates<A::Word>> {
        let block = &self.sweeper.schedule.blocks[self.block_index];
        let mut inputs = Vec::new();
        for segment in block.batches.iter_segments(batch, passive_range.clone()) {
            for (slot, address) in segment.iter_addresses().enumerate() {
                self.source.for_each_present_state(address..address + segment.len, |state| {
                    let passive_index = passive_range.start + segment.first_lane + (state - address);
                    inputs.push(PresentInput { passive_index, slot, value_index: self.source.compute_rank(state) });
                });
            }
        }
        inputs.sort_unstable();
        let inputs_by_lane: Vec<&[PresentInput]> = inputs.chunk_by(|a, b| a.passive_index == b.passive_index).collect();
        let row_len = A::Word::LANES;
        let layout =
            SlotLayout { guard_len: 0, row_len, plane_count: self.plane_count, stride: self.plane_count * row_len };
        let mut retained_states = RetainedStates { states: Vec::new(), words: Vec::new() };
        self.sweeper.scratch_pool.with_scratch(|scratch| {
            for inputs_by_lane in inputs_by_lane.chunks(row_len) {
                let scratch = scratch.prepare_slots(
                    layout,
                    block.routines[batch.routine_index].forward.slot_count,
                    progress.run.is_low_memory(),
                )?;
                dispatch!(progress.run.simd_level, simd => self.run_tile(
                    simd,
                    batch,
                    inputs_by_lane,
                    layout,
                    scratch,
                    &mut retained_states
                ));
            }
            Ok(())
        })?;
        Ok(retained_states)
    }

    /// Each lane has the inputs of one passive state.
    #[inline(always)]
    fn run_tile<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        inputs_by_lane: &[&[PresentInput]],
        layout: SlotLayout,
        scratch: &mut [A::Word],
        retained_states: &mut RetainedStates<A::Word>,
    ) {
        let Sweeper { schedule, arithmetic, tracking, .. } = *self.sweeper;
        let program = &schedule.blocks[self.block_index].routines[batch.routine_index].forward;
        scratch[..layout.slot_offset(batch.input_count())].fill(A::Word::truncate(0));
        for plane in 0..self.plane_count {
            let reader = self.source.values.create_plane_reader(plane, tracking, arithmetic.limb_bits());
            for (lane, inputs) in inputs_by_lane.iter().enumerate() {
                for &PresentInput { slot, value_index, .. } in *inputs {
                    scratch[layout.slot_offset(slot) + plane * layout.row_len + lane] =
                        A::Word::truncate(reader.read_word(value_index));
                }
            }
        }
        execute_program(simd, arithmetic, tracking, program, layout, inputs_by_lane.len(), scratch);
        let columns = schedule.column_order(self.block_index, batch.routine_index);
        for (column, &output) in columns.iter().enumerate() {
            let output = program.outputs[output as usize];
            let words = &scratch[layout.slot_offset(output.slot as usize)..][..layout.stride];
            for (lane, inputs) in
                inputs_by_lane.iter().enumerate().filter(|&(lane, _)| words[lane].into() >= REACHABLE_BIAS)
            {
                let state = batch.first_output_address + inputs[0].passive_index * columns.len() + column;
                let power = words[lane].into() + u64::from(output.shift);
                if self.remaining_powers.compute_deficit(state, (power - REACHABLE_BIAS) as usize, self.highest_power)
                    < tracking.planes_per_limb()
                {
                    retained_states.states.push(state);
                    retained_states.words.push(A::Word::truncate(power));
                    retained_states.words.extend(words[layout.row_len + lane..].iter().step_by(layout.row_len));
                }
            }
        }
    }
}
