//! Partitions the states before a block into batches, and computes the addresses of their values.
//!
//! A row class and a column class (see `frontier`) form a batch if they intersect in some group. Each pair of their
//! passive parts is a passive state, and all of those have the same active states, which are the batch's *inputs*. Each
//! row of a layer is laid out class by class, so that for one input the passive states of a column class have
//! contiguous addresses: a *span*, which loads directly into SIMD lanes.

use std::ops::Range;

use boardcount_math::BitSet;
use rustc_hash::FxHashMap;

use super::frontier::{EquivalenceClass, Frontier};

/// Passive states that share a routine.
pub(crate) struct Batch {
    pub(crate) routine_index: usize,
    pub(crate) passive_state_count: usize,
    /// The number of passive states in a span.
    pub(super) span_len: usize,
    /// The batch's range in [`Batches::row_addresses`]: for each span, the rows that hold its inputs.
    row_table_range: Range<usize>,
    pub(super) inputs: Vec<Input>,
    /// The start of the outputs in the layer after the block. Each passive state has one row of outputs.
    pub(crate) first_output_address: usize,
}

/// The location of the spans of one active state.
#[derive(Clone, Copy)]
pub(super) struct Input {
    /// The index among the rows of a span.
    row: u32,
    first_column: u32,
}

/// Passive states that are contiguous within a span.
pub(crate) struct Segment<'a> {
    /// The start offset among the requested passive states.
    pub(crate) first_lane: usize,
    pub(crate) len: usize,
    /// The start offset within the span.
    span_offset: usize,
    row_addresses: &'a [usize],
    inputs: &'a [Input],
}

pub(crate) struct Batches {
    pub(crate) list: Vec<Batch>,
    /// For each group of the frontier, the column stored at each position of a row.
    pub(super) column_orders: Vec<Vec<u32>>,
    /// The addresses, in the layer before the block, of the rows that the batches read.
    pub(super) row_addresses: Vec<usize>,
}

/// The batches of a block, with the data needed to compile them and to build the next frontier.
pub(super) struct BatchPartition<const WORDS: usize> {
    pub(super) batches: Batches,
    /// For each routine, its input active states, sorted.
    pub(super) routine_inputs: Vec<Vec<BitSet<WORDS>>>,
    pub(super) row_classes: Vec<EquivalenceClass<WORDS>>,
    pub(super) column_classes: Vec<EquivalenceClass<WORDS>>,
    pub(super) classes_by_batch: Vec<ClassPair>,
}

#[derive(Clone, Copy)]
pub(super) struct ClassPair {
    pub(super) row_class_index: usize,
    pub(super) column_class_index: usize,
}

/// Adjacent columns of a group: one active part, combined with each passive part of its class.
#[derive(Clone)]
struct ColumnSpan<const WORDS: usize> {
    class_index: usize,
    active_flags: BitSet<WORDS>,
    first_column: u32,
}

/// An input of some batch of one row class. The ordering is by batch, and then by active state.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct InputEntry<const WORDS: usize> {
    column_class_index: usize,
    active_flags: BitSet<WORDS>,
    row: u32,
    first_column: u32,
}

impl<const WORDS: usize> BatchPartition<WORDS> {
    /// Returns `None` if the batches would have more than `max_inputs` inputs in total.
    pub(super) fn new(frontier: &Frontier<WORDS>, active_flags: BitSet<WORDS>, max_inputs: usize) -> Option<Self> {
        let row_classes = frontier.compute_classes(|group| &group.rows, active_flags);
        let column_classes = frontier.compute_classes(|group| &group.columns, active_flags);
        let (column_orders, spans_by_group) = lay_out_columns(&column_classes, frontier.groups.len());
        let row_active_parts = row_classes.iter().flat_map(|class| &class.active_parts);
        if row_active_parts.map(|part| spans_by_group[part.group_index as usize].len()).sum::<usize>() > max_inputs {
            return None;
        }

        let mut batches = Batches { list: Vec::new(), column_orders, row_addresses: Vec::new() };
        let (mut classes_by_batch, mut routine_indices, mut input_entries) =
            (Vec::new(), FxHashMap::default(), Vec::new());
        for (row_class_index, class) in row_classes.iter().enumerate() {
            let row_table_range = batches.add_rows(class, frontier);
            input_entries.clear();
            for (row, part) in (0..).zip(&class.active_parts) {
                input_entries.extend(spans_by_group[part.group_index as usize].iter().map(|span| InputEntry {
                    column_class_index: span.class_index,
                    active_flags: part.flags | span.active_flags,
                    row,
                    first_column: span.first_column,
                }));
            }
            input_entries.sort_unstable();
            for inputs in input_entries.chunk_by(|a, b| a.column_class_index == b.column_class_index) {
                let classes = ClassPair { row_class_index, column_class_index: inputs[0].column_class_index };
                let span_len = column_classes[classes.column_class_index].passive_parts.len();
                let (active_states, next_index) =
                    (inputs.iter().map(|input| input.active_flags).collect(), routine_indices.len());
                classes_by_batch.push(classes);
                batches.list.push(Batch {
                    routine_index: *routine_indices.entry(active_states).or_insert(next_index),
                    passive_state_count: class.passive_parts.len() * span_len,
                    span_len,
                    row_table_range: row_table_range.clone(),
                    inputs: inputs
                        .iter()
                        .map(|&InputEntry { row, first_column, .. }| Input { row, first_column })
                        .collect(),
                    first_output_address: 0,
                });
            }
        }
        let mut routine_inputs = vec![Vec::new(); routine_indices.len()];
        routine_indices
            .into_iter()
            .for_each(|(active_states, routine_index)| routine_inputs[routine_index] = active_states);
        Some(Self { batches, routine_inputs, row_classes, column_classes, classes_by_batch })
    }
}

/// For each group, returns the order of its columns and the spans that they form in that order.
fn lay_out_columns<const WORDS: usize>(
    classes: &[EquivalenceClass<WORDS>],
    group_count: usize,
) -> (Vec<Vec<u32>>, Vec<Vec<ColumnSpan<WORDS>>>) {
    let (mut orders, mut spans) = (vec![Vec::new(); group_count], vec![Vec::new(); group_count]);
    for (class_index, class) in classes.iter().enumerate() {
        for (part_index, part) in class.active_parts.iter().enumerate() {
            let order = &mut orders[part.group_index as usize];
            let span = ColumnSpan { class_index, active_flags: part.flags, first_column: order.len() as u32 };
            spans[part.group_index as usize].push(span);
            order.extend(class.member_indices[part_index..].iter().step_by(class.active_parts.len()));
        }
    }
    (orders, spans)
}

impl Segment<'_> {
    /// For each input, the address of the segment's first value.
    #[inline(always)]
    pub(crate) fn iter_addresses(&self) -> impl Iterator<Item = usize> + Clone {
        self.inputs
            .iter()
            .map(|input| self.row_addresses[input.row as usize] + input.first_column as usize + self.span_offset)
    }
}

impl Batch {
    pub(crate) fn input_count(&self) -> usize {
        self.inputs.len()
    }

    #[inline(always)]
    pub(super) fn span_count(&self) -> usize {
        self.passive_state_count / self.span_len
    }
}

impl Batches {
    /// Appends the row addresses of `class`, and returns their range in `row_addresses`.
    fn add_rows<const WORDS: usize>(
        &mut self,
        class: &EquivalenceClass<WORDS>,
        frontier: &Frontier<WORDS>,
    ) -> Range<usize> {
        let start = self.row_addresses.len();
        for (&row, part) in class.member_indices.iter().zip(class.active_parts.iter().cycle()) {
            self.row_addresses.push(frontier.groups[part.group_index as usize].row_addresses[row as usize]);
        }
        start..self.row_addresses.len()
    }

    /// Splits `passive_range` of `batch` into one segment per span that it overlaps.
    #[inline(always)]
    pub(crate) fn iter_segments<'a>(
        &'a self,
        batch: &'a Batch,
        passive_range: Range<usize>,
    ) -> impl Iterator<Item = Segment<'a>> {
        let table = &self.row_addresses[batch.row_table_range.clone()];
        let rows_per_span = table.len() / batch.span_count();
        let span_range = passive_range.start / batch.span_len..passive_range.end.div_ceil(batch.span_len);
        span_range.map(move |span_index| {
            let start = passive_range.start.max(span_index * batch.span_len);
            Segment {
                first_lane: start - passive_range.start,
                len: passive_range.end.min((span_index + 1) * batch.span_len) - start,
                span_offset: start - span_index * batch.span_len,
                row_addresses: &table[span_index * rows_per_span..],
                inputs: &batch.inputs,
            }
        })
    }

    /// Whether the segments of all batches cover each address below `state_count` exactly once. It examines each row
    /// and each input, but not each state.
    pub(super) fn is_exact_cover(&self, state_count: usize) -> bool {
        let mut row_ranges = Vec::with_capacity(self.row_addresses.len());
        for row_class_batches in self.list.chunk_by(|a, b| a.row_table_range == b.row_table_range) {
            let table = &self.row_addresses[row_class_batches[0].row_table_range.clone()];
            let mut row_widths = vec![0; table.len() / row_class_batches[0].span_count()];
            for batch in row_class_batches {
                for input in &batch.inputs {
                    let width = &mut row_widths[input.row as usize];
                    if input.first_column as usize != *width || batch.span_count() != row_class_batches[0].span_count()
                    {
                        return false;
                    }
                    *width += batch.span_len;
                }
            }
            row_ranges
                .extend(table.iter().zip(row_widths.iter().cycle()).map(|(&start, width)| (start, start + width)));
        }
        row_ranges.sort_unstable();
        row_ranges.into_iter().try_fold(0, |covered_end, (start, end)| (start == covered_end).then_some(end))
            == Some(state_count)
    }
}
