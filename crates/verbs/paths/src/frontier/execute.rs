//! Propagates the counts from layer to layer. The groups of a transition are distributed among the threads.

use boardcount_runtime::machine::{Buffer, Pool, Word};
use boardcount_runtime::{ProgressTracker, Result, Run};
use fearless_simd::dispatch;

use super::compile::{CompiledSweep, Transition};
use super::kernel::{InputLayer, Kernel, run_group};
use super::values::{Arithmetic, EntryFormat, LengthTracking, Limbs};

/// The minimum number of words that is worth dispatching to another thread.
const MIN_WORDS_PER_TASK: usize = if cfg!(test) { 8 } else { 1 << 13 };
const TASKS_PER_THREAD: usize = 16;

/// The term capacity grows in increments of this size, because each widening is a pass over the layer.
const TERM_INCREMENT: usize = if cfg!(test) { 2 } else { 8 };

/// The entries of all states between two transitions.
pub(super) struct Layer<W> {
    pub(super) words: Buffer<W>,
    pub(super) format: EntryFormat,
    /// The offset of each pattern's states, followed by the total.
    pub(super) pattern_offsets: Vec<usize>,
}

impl<W: Word> Layer<W> {
    pub(super) fn get_entry(&self, state_index: usize) -> &[W] {
        &self.words[state_index * self.format.word_count()..][..self.format.word_count()]
    }
}

impl Limbs {
    /// Returns the widest limbs that no block of the sweep can overflow.
    pub(super) fn from_sweep(compiled_sweep: &CompiledSweep) -> Self {
        let max_growth_factor =
            compiled_sweep.programs.iter().map(|program| program.max_growth_factor).fold(1.0, f64::max);
        // The carry from the limb below takes one more bit. Tests use short limbs so that small counts carry.
        let limb_bits = u64::BITS - 2 - (max_growth_factor as u64).ilog2();
        Self(if cfg!(test) { limb_bits.min(5) } else { limb_bits })
    }
}

/// A range of consecutive groups, and their slice of the next layer.
struct Task<'a, W> {
    group_range: std::ops::Range<usize>,
    output_words: &'a mut [W],
}

pub(super) struct SweepExecutor<'a, A: Arithmetic> {
    compiled_sweep: &'a CompiledSweep,
    arithmetic: A,
    length_tracking: LengthTracking,
    pub(super) layer: Layer<A::Word>,
    spare_buffer: Buffer<A::Word>,
    scratch_pool: Pool<Buffer<A::Word>>,
    /// The memory of the tables and of the retained layers.
    retained_bytes: f64,
    /// The maximum tracked length so far.
    max_length: usize,
    /// The bitwise OR of the most significant limbs of the layer.
    top_limb_union: u64,
}

impl<'a, A: Arithmetic> SweepExecutor<'a, A> {
    pub(super) fn new(
        compiled_sweep: &'a CompiledSweep,
        arithmetic: A,
        length_tracking: LengthTracking,
    ) -> Result<Self> {
        let limb_bits = arithmetic.limb_bits().unwrap_or(u64::BITS);
        let format = EntryFormat {
            has_length: length_tracking == LengthTracking::Longest,
            term_count: 1,
            limb_count: 1,
            limb_bits,
        };
        let mut words = Buffer::default();
        words.resize(format.word_count())?;
        words.fill(A::Word::truncate(1));
        let (layer, spare_buffer) = (Layer { words, format, pattern_offsets: vec![0, 1] }, Buffer::default());
        Ok(Self {
            compiled_sweep,
            arithmetic,
            length_tracking,
            layer,
            spare_buffer,
            scratch_pool: Pool::default(),
            retained_bytes: compiled_sweep.footprint.table_bytes,
            max_length: 0,
            top_limb_union: 0,
        })
    }

    /// Applies every transition. If `retained_layers` is given, each layer except the last is appended to it.
    pub(super) fn run_transitions(
        &mut self,
        mut retained_layers: Option<&mut Vec<Layer<A::Word>>>,
        progress: ProgressTracker,
    ) -> Result<()> {
        let total_states: f64 = self
            .compiled_sweep
            .transitions
            .iter()
            .map(|transition| self.compiled_sweep.count_states(transition) as f64)
            .sum();
        for transition in &self.compiled_sweep.transitions {
            self.widen_entries(transition, progress)?;
            let next_layer = self.compute_next_layer(
                transition,
                progress.with_fraction(self.compiled_sweep.count_states(transition) as f64, total_states),
            )?;
            let previous_layer = std::mem::replace(&mut self.layer, next_layer);
            match &mut retained_layers {
                Some(retained_layers) => {
                    self.retained_bytes +=
                        Buffer::<A::Word>::estimate_resident_bytes(previous_layer.words.bytes_after_resize(0))
                            + size_of_val(&previous_layer.pattern_offsets[..]) as f64;
                    retained_layers.push(previous_layer);
                }
                None => self.spare_buffer = previous_layer.words,
            }
        }
        Ok(())
    }

    /// Resizes the spare buffer to `state_count` states. Fails if that exceeds the memory limit.
    fn resize_spare_buffer(&mut self, state_count: usize, format: EntryFormat, run: &Run) -> Result<()> {
        let (word_count, entry_bytes) =
            (state_count.saturating_mul(format.word_count()), format.word_count() * size_of::<A::Word>());
        let scratch_bytes =
            run.threads() as f64 * self.compiled_sweep.footprint.max_scratch_states as f64 * entry_bytes as f64;
        let layer_bytes = self.layer.words.bytes_after_resize(0) + self.spare_buffer.bytes_after_resize(word_count);
        run.check_memory(self.retained_bytes + scratch_bytes + layer_bytes, "this sweep")?;
        self.spare_buffer.resize(word_count)
    }

    /// Widens the entries to the number of limbs and terms that `transition` needs.
    fn widen_entries(&mut self, transition: &Transition, progress: ProgressTracker) -> Result<()> {
        let (format, steps) = (self.layer.format, &self.compiled_sweep.blocks[transition.block_index as usize].steps);
        self.max_length += steps.iter().map(|step| (step.visited_shift + step.skipped_shift) as usize).sum::<usize>();
        let top_limb_count =
            (u64::BITS - self.top_limb_union.leading_zeros()).div_ceil(format.limb_bits).max(1) as usize;
        let term_count = (self.max_length + 1).next_multiple_of(TERM_INCREMENT).min(self.length_tracking.max_terms());
        let wider_format = EntryFormat { term_count, limb_count: format.limb_count + top_limb_count - 1, ..format };
        if wider_format == format {
            return Ok(());
        }
        self.resize_spare_buffer(self.layer.words.len() / format.word_count(), wider_format, progress.run)?;
        let chunks = self.layer.words.chunks(MIN_WORDS_PER_TASK * format.word_count());
        let tasks = chunks.zip(self.spare_buffer.chunks_mut(MIN_WORDS_PER_TASK * wider_format.word_count())).collect();
        progress.run.map(tasks, |(entries, target)| {
            format.widen_entries(entries, wider_format, target);
            Ok(())
        })?;
        std::mem::swap(&mut self.layer.words, &mut self.spare_buffer);
        self.layer.format = wider_format;
        Ok(())
    }

    fn compute_next_layer(&mut self, transition: &Transition, progress: ProgressTracker) -> Result<Layer<A::Word>> {
        let (compiled_sweep, format, run) = (self.compiled_sweep, self.layer.format, progress.run);
        self.resize_spare_buffer(compiled_sweep.count_states(transition), format, run)?;
        let (pattern_offsets, mut words) =
            (compiled_sweep.compute_offsets(transition), std::mem::take(&mut self.spare_buffer));
        let total_words = words.len();
        let get_layout = |group_index: usize| &compiled_sweep.layouts[transition.program_indices[group_index] as usize];
        let min_task_words =
            (total_words / (TASKS_PER_THREAD * run.threads())).clamp(MIN_WORDS_PER_TASK, 1024 * MIN_WORDS_PER_TASK);
        let (mut tasks, mut remaining_words, mut first_group_index, mut task_word_count) =
            (Vec::new(), &mut words[..], 0, 0);
        for group_index in 0..transition.program_indices.len() {
            task_word_count += get_layout(group_index).output_state_count() * format.word_count();
            if task_word_count >= min_task_words || group_index + 1 == transition.program_indices.len() {
                let outputs = remaining_words.split_off_mut(..task_word_count).expect("the groups fill the layer");
                tasks.push(Task { group_range: first_group_index..group_index + 1, output_words: outputs });
                (first_group_index, task_word_count) = (group_index + 1, 0);
            }
        }
        let input_layer = InputLayer { words: &self.layer.words, pattern_offsets: &self.layer.pattern_offsets };
        let kernel = Kernel { compiled_sweep, arithmetic: self.arithmetic, format, input_layer };
        let run_task = |Task { group_range, mut output_words }: Task<A::Word>, scratch: &mut Buffer<A::Word>| {
            let (mut top_limb_union, word_count) = (0, output_words.len());
            scratch.resize(
                group_range.clone().map(|group_index| get_layout(group_index).buffer_state_count()).max().unwrap_or(0)
                    * format.word_count(),
            )?;
            for group_index in group_range {
                let group_outputs = output_words
                    .split_off_mut(..get_layout(group_index).output_state_count() * format.word_count())
                    .expect("the task's slice covers all its groups");
                let (program_index, inputs) =
                    (transition.program_indices[group_index] as usize, &transition.group_inputs[group_index]);
                top_limb_union |= dispatch!(run.simd_level, simd => run_group(
                    simd,
                    &kernel,
                    program_index,
                    inputs,
                    scratch,
                    group_outputs
                ));
            }
            progress.advance_by(word_count as f64, total_words as f64).map(|()| top_limb_union)
        };
        let task_unions = run.map(tasks, |task| self.scratch_pool.with_scratch(|scratch| run_task(task, scratch)))?;
        self.top_limb_union =
            task_unions.into_iter().fold(0, |combined_bits, top_limb_union| combined_bits | top_limb_union);
        Ok(Layer { words, format, pattern_offsets })
    }
}
