//! Applies blocks to a layer of values, forwards or backwards, in parallel.

use std::ops::Range;

use boardcount_runtime::machine::{Pool, SharedWords, Word};
use boardcount_runtime::{ProgressTracker, Result, Tuned};
use fearless_simd::{Simd, dispatch};

use super::additions::execute_program;
use super::bands::{Band, NormalisedLimb};
use super::lanes::OutputReader;
use super::layer::{Layer, LayerShape};
use super::scratch::{Scratch, SlotLayout};
use super::tile::{PlaneWriter, Tile};
use super::values::{Arithmetic, Tracking};
use crate::compile::{Batch, Block, Program, Schedule};

/// A tile uses as many cache lines as keep its slots within this size, which fits the L2 cache of any recent core.
const SCRATCH_BYTES: usize = 256 << 10;
const MAX_TILE_LINES: usize = 8;

/// Large enough to amortise scheduling overhead, and small enough to balance a block's load.
const WORDS_PER_TASK: Tuned<usize> = Tuned { production: 1 << 16, test: 1 << 8 };

/// A layer of more words is evicted from the CPU caches before it is read. Its polynomials are padded to whole cache
/// lines, if that adds at most `MAX_PADDING_FRACTION`, so that they can use non-temporal stores.
const MAX_CACHED_WORDS: Tuned<usize> = Tuned { production: 1 << 21, test: 100 };
const MAX_PADDING_FRACTION: Tuned<f64> = Tuned { production: 0.3, test: 1.0 };

/// Applies the blocks of one schedule in one arithmetic.
pub(crate) struct Sweeper<'a, A: Arithmetic> {
    pub(super) schedule: &'a Schedule,
    pub(super) arithmetic: A,
    pub(super) tracking: Tracking,
    pub(super) scratch_pool: Pool<Scratch<A::Word>>,
}

/// Bitwise ORs of the values that a task wrote, which bound their bit lengths.
struct WriteSummary<W> {
    top_limb_union: u64,
    sum_union: u64,
    /// Under `ByPower`, the bitwise OR for each limb and each of its stored terms.
    term_unions: Vec<Vec<W>>,
}

/// The direction in which a block is applied.
#[derive(Clone, Copy)]
pub(crate) enum Direction<'a> {
    Forward,
    Backward,
    /// Backward, using these programs instead of the routines' own.
    BackwardWith(&'a [Program]),
}

/// Applies one block to one layer, in one direction.
struct BlockExecutor<'a, A: Arithmetic> {
    sweeper: &'a Sweeper<'a, A>,
    block_index: usize,
    direction: Direction<'a>,
    source: &'a Layer<A::Word>,
    target: SharedWords<'a, A::Word>,
    target_shape: &'a LayerShape,
    /// Under `ByPower`, the limbs of `source`, and the number of zero words before each slot.
    limb_readers: Vec<NormalisedLimb<'a, A::Word>>,
    guard_len: usize,
}

impl<'a, A: Arithmetic> Sweeper<'a, A> {
    pub(crate) fn new(schedule: &'a Schedule, arithmetic: A, tracking: Tracking) -> Self {
        Self { schedule, arithmetic, tracking, scratch_pool: Pool::default() }
    }

    /// Creates the layer before the first block.
    pub(crate) fn create_start_layer(&self) -> Result<Layer<A::Word>> {
        self.create_initial_layer(0)
    }

    /// Creates the layer after the last block, from which a backward sweep starts.
    pub(crate) fn create_end_layer(&self) -> Result<Layer<A::Word>> {
        self.create_initial_layer(self.schedule.len())
    }

    /// Creates a layer before block `block_index` with only the empty path, in its first state. That is the empty state
    /// if there is one, since every table of the compiler is sorted by flags.
    pub(crate) fn create_initial_layer(&self, block_index: usize) -> Result<Layer<A::Word>> {
        Layer::new_initial(self.schedule.state_count_before(block_index), self.tracking)
    }

    /// Returns the memory that `target` would occupy after [`Self::apply_block`].
    pub(crate) fn compute_target_bytes(
        &self,
        block_index: usize,
        direction: Direction,
        source: &Layer<A::Word>,
        target: &Layer<A::Word>,
    ) -> f64 {
        target.words.bytes_after_resize(
            self.compute_target_shape(block_index, direction, source).word_count::<A::Word>(self.tracking),
        )
    }

    /// Returns the shape of the layer that block `block_index` produces from `source`.
    fn compute_target_shape(&self, block_index: usize, direction: Direction, source: &Layer<A::Word>) -> LayerShape {
        let block = &self.schedule.blocks[block_index];
        let state_count =
            if let Direction::Forward = direction { block.state_count_after } else { block.state_count_before };
        let mut shape = LayerShape { state_count, limb_count: source.normalised_limb_count(), bands: Vec::new() };
        let Tracking::ByPower(max_terms) = self.tracking else { return shape };
        let (lane_count, limb_bits) = (A::Word::LANES, self.arithmetic.limb_bits());
        // Residues are used when memory is scarce, so they are never padded.
        let may_pad = limb_bits.is_some()
            && state_count.saturating_mul(source.term_count() * shape.limb_count)
                > MAX_CACHED_WORDS.get(self.schedule.tuning);
        for term_range in source.create_limb_readers(limb_bits).iter().map(NormalisedLimb::term_range) {
            let term_count = max_terms.min(term_range.end + block.highest_power()) - term_range.start;
            let padding = term_count.next_multiple_of(lane_count) - term_count;
            let term_count =
                if may_pad && padding as f64 <= MAX_PADDING_FRACTION.get(self.schedule.tuning) * term_count as f64 {
                    term_count + padding
                } else {
                    term_count
                };
            let previous_end = shape.bands.last().map_or(0, |band| band.end_offset(state_count));
            let start = previous_end.checked_next_multiple_of(lane_count).unwrap_or(usize::MAX);
            shape.bands.push(Band::new(start, term_range.start..term_range.start + term_count));
        }
        shape
    }

    /// Applies block `block_index`, or its transpose, to `source`. Returns whether `target` is valid, which is always
    /// true unless `source` is speculative.
    pub(crate) fn apply_block(
        &self,
        block_index: usize,
        direction: Direction,
        source: &Layer<A::Word>,
        target: &mut Layer<A::Word>,
        progress: ProgressTracker,
    ) -> Result<bool> {
        let mut shape = self.compute_target_shape(block_index, direction, source);
        let (word_count, limb_bits) = (shape.word_count::<A::Word>(self.tracking), self.arithmetic.limb_bits());
        target.words.resize_with_page_hint(word_count, progress.run.is_low_memory())?;
        let executor = BlockExecutor {
            sweeper: self,
            block_index,
            direction,
            source,
            target: SharedWords::new(&mut target.words),
            target_shape: &shape,
            limb_readers: if shape.bands.is_empty() { Vec::new() } else { source.create_limb_readers(limb_bits) },
            guard_len: self.schedule.blocks[block_index].highest_power().next_multiple_of(A::Word::LANES),
        };
        let words_per_task = WORDS_PER_TASK.get(self.schedule.tuning);
        let summaries = progress.run.map_parallel_if(
            word_count > words_per_task,
            executor.split_into_tasks(words_per_task),
            |task| executor.run_task(task, progress),
        )?;
        let mut top_limb_union = summaries.iter().fold(0, |combined, summary| combined | summary.top_limb_union);
        if let Tracking::ByPower(max_terms) = self.tracking {
            for (limb_index, band) in shape.bands.iter_mut().enumerate() {
                let mut unions = vec![0; band.stored_terms.end.min(max_terms) - band.stored_terms.start];
                for summary in &summaries {
                    unions
                        .iter_mut()
                        .zip(&summary.term_unions[limb_index])
                        .for_each(|(combined, &word)| *combined |= word.into());
                }
                band.update_ranges(&unions, limb_bits);
                // The last band is that of the top limb.
                top_limb_union = unions.iter().fold(0, |combined, union| combined | union);
            }
        }
        target.finish_write(shape, top_limb_union, limb_bits);
        // A sum of two words overflows only if one has its top bit set, which was recorded when that word was computed.
        Ok(!source.is_speculative || summaries.iter().all(|summary| summary.sum_union.leading_zeros() > 0))
    }
}

impl<A: Arithmetic> BlockExecutor<'_, A> {
    fn block(&self) -> &Block {
        &self.sweeper.schedule.blocks[self.block_index]
    }

    fn select_program(&self, batch: &Batch) -> &Program {
        let routine = &self.block().routines[batch.routine_index];
        match self.direction {
            Direction::Forward => &routine.forward,
            Direction::Backward => &routine.backward,
            Direction::BackwardWith(programs) => &programs[batch.routine_index],
        }
    }

    fn compute_slot_layout(&self, batch: &Batch) -> SlotLayout {
        let (lane_count, tracking) = (A::Word::LANES, self.sweeper.tracking);
        if let Tracking::ByPower(_) = tracking {
            let guard_len = self.guard_len;
            let row_len = self
                .target_shape
                .bands
                .iter()
                .map(|band| band.stored_terms.len())
                .fold(1, usize::max)
                .next_multiple_of(lane_count);
            return SlotLayout { guard_len, row_len, plane_count: 1, stride: guard_len + row_len };
        }
        // Limbs are independent within a block, but under `Highest` all counts depend on the powers.
        let plane_count = if tracking == Tracking::Total { 1 } else { self.target_shape.plane_count(tracking) };
        let line_count =
            (SCRATCH_BYTES / (64 * plane_count * self.select_program(batch).slot_count)).clamp(1, MAX_TILE_LINES);
        let row_len = (line_count * lane_count).min(batch.passive_state_count.next_multiple_of(lane_count));
        SlotLayout { guard_len: 0, row_len, plane_count, stride: plane_count * row_len }
    }

    /// The number of passive states processed at once.
    fn tile_len(&self, layout: SlotLayout) -> usize {
        if let Tracking::ByPower(_) = self.sweeper.tracking { 1 } else { layout.row_len }
    }

    /// Distributes the passive states over tasks: large batches are split, and small ones are combined.
    fn split_into_tasks(&self, words_per_task: usize) -> Vec<Vec<(&Batch, Range<usize>)>> {
        let words_per_state = self.target_shape.words_per_state(self.sweeper.tracking);
        let (mut tasks, mut task, mut word_count) = (Vec::new(), Vec::new(), 0);
        for batch in &self.block().batches.list {
            let words_per_passive_state = self.select_program(batch).slot_count * words_per_state;
            let chunk_len = words_per_task
                .div_ceil(words_per_passive_state)
                .next_multiple_of(self.tile_len(self.compute_slot_layout(batch)));
            for start in (0..batch.passive_state_count).step_by(chunk_len) {
                let passive_range = start..batch.passive_state_count.min(start + chunk_len);
                word_count += passive_range.len() * words_per_passive_state;
                task.push((batch, passive_range));
                if word_count >= words_per_task {
                    tasks.push(std::mem::take(&mut task));
                    word_count = 0;
                }
            }
        }
        tasks.extend((!task.is_empty()).then_some(task));
        tasks
    }

    fn run_task(&self, task: Vec<(&Batch, Range<usize>)>, progress: ProgressTracker) -> Result<WriteSummary<A::Word>> {
        let create_zeros =
            |band: &Band| vec![A::Word::truncate(0); band.stored_terms.len().next_multiple_of(A::Word::LANES)];
        let mut summary = WriteSummary {
            top_limb_union: 0,
            sum_union: 0,
            term_unions: self.target_shape.bands.iter().map(create_zeros).collect(),
        };
        for (batch, passive_range) in task {
            let (program, layout) = (self.select_program(batch), self.compute_slot_layout(batch));
            progress.advance_by(
                (passive_range.len() * program.outputs.len()) as f64,
                self.target_shape.state_count as f64,
            )?;
            self.sweeper.scratch_pool.with_scratch(|scratch| {
                let scratch = scratch.prepare_slots(layout, program.slot_count, progress.run.is_low_memory())?;
                dispatch!(progress.run.simd_level, simd => self.process_batch(
                    simd,
                    batch,
                    passive_range,
                    scratch,
                    &mut summary
                ));
                Ok(())
            })?;
        }
        Ok(summary)
    }

    #[inline(always)]
    fn process_batch<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        passive_range: Range<usize>,
        scratch: &mut [A::Word],
        summary: &mut WriteSummary<A::Word>,
    ) {
        let (block, layout, is_forward) =
            (self.block(), self.compute_slot_layout(batch), matches!(self.direction, Direction::Forward));
        let (columns, tile_len) =
            (self.sweeper.schedule.column_order(self.block_index, batch.routine_index), self.tile_len(layout));
        for start in passive_range.clone().step_by(tile_len) {
            let tile = Tile {
                block,
                batch,
                passive_range: start..passive_range.end.min(start + tile_len),
                columns,
                layout,
                is_forward,
            };
            match self.sweeper.tracking {
                Tracking::ByPower(_) => self.process_tile_by_terms(simd, &tile, scratch, summary),
                _ => self.process_tile_by_lanes(simd, &tile, scratch, summary),
            }
        }
    }

    #[inline(always)]
    fn process_tile_by_terms<S: Simd>(
        &self,
        simd: S,
        tile: &Tile,
        scratch: &mut [A::Word],
        summary: &mut WriteSummary<A::Word>,
    ) {
        let Sweeper { arithmetic, tracking, .. } = *self.sweeper;
        let (program, exceeds_cache) = (
            self.select_program(tile.batch),
            self.target_shape.word_count::<A::Word>(tracking) > MAX_CACHED_WORDS.get(self.sweeper.schedule.tuning),
        );
        for ((&limb_reader, band), unions) in
            self.limb_readers.iter().zip(&self.target_shape.bands).zip(&mut summary.term_unions)
        {
            let term_count = band.stored_terms.len();
            let is_streamed = exceeds_cache && term_count.is_multiple_of(A::Word::LANES);
            let target = PlaneWriter { words: &self.target, start_offset: band.start_offset, term_count, is_streamed };
            tile.load_terms(simd, limb_reader, term_count, scratch);
            execute_program(simd, arithmetic, tracking, program, tile.layout, term_count, scratch);
            tile.store_terms(simd, scratch, &program.outputs, unions, &target);
        }
    }

    #[inline(always)]
    fn process_tile_by_lanes<S: Simd>(
        &self,
        simd: S,
        tile: &Tile,
        scratch: &mut [A::Word],
        summary: &mut WriteSummary<A::Word>,
    ) {
        let Sweeper { arithmetic, tracking, .. } = *self.sweeper;
        let (program, layout, plane_count) =
            (self.select_program(tile.batch), tile.layout, self.target_shape.plane_count(tracking));
        for first_plane in (0..plane_count).step_by(layout.plane_count) {
            for row in 0..layout.plane_count {
                let plane_reader = self.source.create_plane_reader(first_plane + row, tracking, arithmetic.limb_bits());
                tile.load_lanes(simd, plane_reader, &mut scratch[row * layout.row_len..]);
            }
            summary.sum_union |=
                execute_program(simd, arithmetic, tracking, program, layout, tile.passive_range.len(), scratch);
            for (row, plane_index) in (first_plane..first_plane + layout.plane_count).enumerate() {
                let target = PlaneWriter {
                    words: &self.target,
                    start_offset: plane_index * self.target_shape.state_count,
                    term_count: 1,
                    is_streamed: false,
                };
                let (scratch, outputs) = (&scratch[row * layout.row_len..], &program.outputs[..]);
                let is_power_plane = plane_index < tracking.power_plane_count();
                let output_union = tile.store_lanes(
                    simd,
                    &OutputReader { arithmetic, scratch, layout, outputs, is_power_plane },
                    &target,
                );
                if plane_index + tracking.planes_per_limb() >= plane_count {
                    summary.top_limb_union |= output_union.into();
                }
            }
        }
    }
}
