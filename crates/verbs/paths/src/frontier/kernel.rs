//! Runs a program on one group. The loops are auto-vectorised, and are compiled once per SIMD level.

use boardcount_runtime::machine::Word;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::compile::CompiledSweep;
use super::program::{Addition, Source};
use super::values::{Arithmetic, EntryFormat};

/// The layer that a transition reads.
pub(super) struct InputLayer<'a, W> {
    pub(super) words: &'a [W],
    /// The offset of each pattern's states.
    pub(super) pattern_offsets: &'a [usize],
}

/// The data shared by all groups of one transition.
pub(super) struct Kernel<'a, A: Arithmetic> {
    pub(super) compiled_sweep: &'a CompiledSweep,
    pub(super) arithmetic: A,
    pub(super) format: EntryFormat,
    pub(super) input_layer: InputLayer<'a, A::Word>,
}

/// Fills the group's `outputs`, and returns the bitwise OR of their most significant limbs.
#[simd]
pub(super) fn run_group<A: Arithmetic, S: Simd>(
    _simd: S,
    kernel: &Kernel<A>,
    program_index: usize,
    inputs: &[u32],
    scratch: &mut [A::Word],
    outputs: &mut [A::Word],
) -> u64 {
    let (layout, program) =
        (&kernel.compiled_sweep.layouts[program_index], &kernel.compiled_sweep.programs[program_index]);
    let width = kernel.format.word_count();
    let get_word_range =
        |offsets: &[usize], index: u32| offsets[index as usize] * width..offsets[index as usize + 1] * width;
    let get_input = |index: u32| {
        &kernel.input_layer.words[get_word_range(kernel.input_layer.pattern_offsets, inputs[index as usize])]
    };
    for (index, addition) in program.inner_additions.iter().chain(&program.output_additions).enumerate() {
        let (target, source) = match (index < program.inner_additions.len(), addition.source) {
            (true, Source::Input(source)) => {
                (&mut scratch[get_word_range(&layout.buffer_offsets, addition.target_index)], get_input(source))
            }
            (true, Source::Buffer(source)) => {
                let word_ranges = [
                    get_word_range(&layout.buffer_offsets, addition.target_index),
                    get_word_range(&layout.buffer_offsets, source),
                ];
                let [target, source] = scratch.get_disjoint_mut(word_ranges).expect("no buffer is added to itself");
                (target, &*source)
            }
            (false, Source::Input(source)) => {
                (&mut outputs[get_word_range(&layout.output_offsets, addition.target_index)], get_input(source))
            }
            (false, Source::Buffer(source)) => (
                &mut outputs[get_word_range(&layout.output_offsets, addition.target_index)],
                &scratch[get_word_range(&layout.buffer_offsets, source)],
            ),
        };
        kernel.apply_addition(addition, target, source);
    }
    if kernel.arithmetic.limb_bits().is_some() { kernel.format.propagate_carries(outputs) } else { 0 }
}

impl<A: Arithmetic> Kernel<'_, A> {
    #[inline(always)]
    fn apply_addition(&self, addition: &Addition, target: &mut [A::Word], source: &[A::Word]) {
        let is_wordwise = addition.length_shift == 0 && !self.format.has_length;
        if addition.initialises_target {
            if addition.table_index.is_none() && addition.length_shift == 0 {
                return target.copy_from_slice(source);
            }
            target.fill(A::Word::default());
        }
        let entry_words = self.format.word_count();
        let Some(table) = addition.table_index.map(|table| &self.compiled_sweep.pairing_tables[table as usize][..])
        else {
            if is_wordwise {
                return self.add_words(target, source);
            }
            for (target, source) in target.chunks_exact_mut(entry_words).zip(source.chunks_exact(entry_words)) {
                self.add_entry(target, source, addition.length_shift);
            }
            return;
        };
        match entry_words {
            1 if is_wordwise => self.add_by_table::<1>(table, target, source),
            2 if is_wordwise => self.add_by_table::<2>(table, target, source),
            3 if is_wordwise => self.add_by_table::<3>(table, target, source),
            4 if is_wordwise => self.add_by_table::<4>(table, target, source),
            _ => {
                for &[from, to] in table {
                    let (from, to) = (from as usize * entry_words, to as usize * entry_words);
                    self.add_entry(
                        &mut target[to..to + entry_words],
                        &source[from..from + entry_words],
                        addition.length_shift,
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn add_by_table<const WIDTH: usize>(&self, table: &[[u32; 2]], target: &mut [A::Word], source: &[A::Word]) {
        let (target, source) = (target.as_chunks_mut::<WIDTH>().0, source.as_chunks::<WIDTH>().0);
        for &[from, to] in table {
            self.add_words(&mut target[to as usize], &{ source[from as usize] });
        }
    }

    #[inline(always)]
    fn add_words(&self, target: &mut [A::Word], source: &[A::Word]) {
        for (target, &source) in target.iter_mut().zip(source) {
            *target = self.arithmetic.add(*target, source);
        }
    }

    /// Adds the entry `source` to `target`, with its lengths increased by `length_shift`. If longest paths are tracked,
    /// the entry with the greater length wins, and equal lengths add their counts.
    #[inline(always)]
    fn add_entry(&self, target: &mut [A::Word], source: &[A::Word], length_shift: u32) {
        if !self.format.has_length {
            let skipped_words = target.len().min(length_shift as usize * self.format.limb_count);
            return self.add_words(&mut target[skipped_words..], source);
        }
        let length = A::Word::truncate(source[0].into() + u64::from(length_shift));
        if source[0] == A::Word::default() || length < target[0] {
            return;
        }
        if std::mem::replace(&mut target[0], length) < length {
            target[1..].iter_mut().zip(&source[1..]).for_each(|(target, &source)| *target = source);
        } else {
            self.add_words(&mut target[1..], &source[1..]);
        }
    }
}
