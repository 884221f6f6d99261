//! Moves a tile between a layer and scratch memory, with one lane per passive state.
//!
//! A segment is copied directly into the lanes of a slot. Rows are transposed.

use boardcount_runtime::machine::{
    CacheLine, LaneMatrix, Word, for_each_column, load_line, mask_first_lanes, prefetch, store_line, to_array,
};
use bytemuck::Zeroable;
use fearless_simd::{Simd, SimdBase};
use fearless_simd_macros::simd;

use super::layer::PlaneReader;
use super::scratch::SlotLayout;
use super::tile::{PlaneWriter, Tile};
use super::values::Arithmetic;
use crate::compile::{Segment, ShiftedSlot};

/// Segments are far apart in memory, so each is prefetched this many inputs in advance.
const PREFETCH_DISTANCE: usize = 12;

/// Reads the outputs of a program.
pub(super) struct OutputReader<'a, A: Arithmetic> {
    pub(super) arithmetic: A,
    /// Starts at this plane's row in the first slot.
    pub(super) scratch: &'a [A::Word],
    pub(super) layout: SlotLayout,
    pub(super) outputs: &'a [ShiftedSlot],
    /// Whether the plane holds powers, to which the pending shifts are added.
    pub(super) is_power_plane: bool,
}

impl<A: Arithmetic> OutputReader<'_, A> {
    #[inline(always)]
    fn load_line<S: Simd>(
        &self,
        simd: S,
        ShiftedSlot { slot, shift }: ShiftedSlot,
        lane: usize,
    ) -> CacheLine<A::Word, S> {
        let line = load_line(simd, self.scratch, self.layout.slot_offset(slot as usize) + lane);
        let power_increment = A::Word::truncate(if self.is_power_plane { shift.into() } else { 0 });
        self.arithmetic.multiply_by_power::<S>(line, shift) + power_increment
    }
}

/// Iterates over the offsets of the cache lines that cover `len` words. The last line overlaps its predecessor. `len`
/// must be at least one line.
#[inline(always)]
pub(super) fn iter_line_offsets<W: Word>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(W::LANES)).map(move |line_index| (line_index * W::LANES).min(len - W::LANES))
}

impl Tile<'_> {
    /// Loads one word per passive state into the first row of each slot of `scratch`.
    #[simd]
    pub(super) fn load_lanes<W: Word, S: Simd>(&self, simd: S, plane: PlaneReader<W>, scratch: &mut [W]) {
        if !self.is_forward {
            return self.load_rows(simd, plane, scratch);
        }
        for segment in self.iter_segments() {
            // A constant length gives the most common case a specialised loop.
            if segment.len == W::LANES {
                self.load_segment(simd, &segment, W::LANES, plane, scratch);
            } else {
                self.load_segment(simd, &segment, segment.len, plane, scratch);
            }
        }
    }

    #[inline(always)]
    fn load_segment<W: Word, S: Simd>(
        &self,
        simd: S,
        segment: &Segment,
        len: usize,
        plane: PlaneReader<W>,
        scratch: &mut [W],
    ) {
        let (stride, mut prefetch_addresses) = (self.layout.stride, segment.iter_addresses().skip(PREFETCH_DISTANCE));
        for (input_index, address) in segment.iter_addresses().enumerate() {
            let lanes = &mut scratch[input_index * stride + segment.first_lane..][..len];
            if len < W::LANES {
                (address..).zip(lanes).for_each(|(address, lane)| *lane = W::truncate(plane.read_word(address)));
                continue;
            }
            let prefetch_address = prefetch_addresses.next().unwrap_or(address);
            for offset in iter_line_offsets::<W>(len) {
                plane.prefetch_line(simd, prefetch_address + offset + W::LANES - 1);
                store_line::<W, S>(plane.load_line(simd, address + offset), lanes, offset);
            }
        }
    }

    #[inline(always)]
    fn load_rows<W: Word, S: Simd>(&self, simd: S, plane: PlaneReader<W>, scratch: &mut [W]) {
        let (column_count, stride, mut transpose_buffer) =
            (self.columns.len(), self.layout.stride, LaneMatrix::<W>::zeroed());
        for lane in (0..self.passive_range.len()).step_by(W::LANES) {
            let (first_row_address, row_count) =
                (self.row_address_range().start + lane * column_count, W::LANES.min(self.passive_range.len() - lane));
            for (chunk_index, outputs) in self.columns.chunks(W::LANES).enumerate() {
                for (row, line) in transpose_buffer[..row_count].iter_mut().enumerate() {
                    let address = first_row_address + row * column_count + chunk_index * W::LANES;
                    plane.prefetch_line(simd, address + 4 * W::LANES);
                    *line = to_array::<W, S>(plane.load_line(simd, address));
                }
                for_each_column::<W, S>(
                    simd,
                    &transpose_buffer,
                    #[inline(always)]
                    |column, line| {
                        if let Some(&output) = outputs.get(column) {
                            scratch[output as usize * stride + lane..][..W::LANES].copy_from_slice(line.as_ref());
                        }
                    },
                );
            }
        }
    }

    /// Stores the outputs, and returns a word with the same bit length as the largest.
    #[simd]
    pub(super) fn store_lanes<A: Arithmetic<Word = W>, W: Word, S: Simd>(
        &self,
        simd: S,
        reader: &OutputReader<A>,
        target: &PlaneWriter<W>,
    ) -> W {
        let mut output_union = CacheLine::<W, S>::splat(simd, W::truncate(0));
        if self.is_forward {
            target.write_states(
                self.row_address_range(),
                #[inline(always)]
                |rows| output_union = self.store_rows(simd, reader, rows),
            );
            return output_union.reduce_max();
        }
        for segment in self.iter_segments() {
            output_union |= match segment.len {
                len if len < W::LANES => store_short_segment(simd, &segment, reader, target),
                len if len == W::LANES => store_segment(simd, &segment, W::LANES, reader, target),
                len => store_segment(simd, &segment, len, reader, target),
            };
        }
        output_union.reduce_max()
    }

    /// Returns the lane-wise bitwise OR of the stored values, as do `store_segment` and `store_short_segment`.
    #[inline(always)]
    fn store_rows<A: Arithmetic<Word = W>, W: Word, S: Simd>(
        &self,
        simd: S,
        reader: &OutputReader<A>,
        rows: &mut [W],
    ) -> CacheLine<W, S> {
        let (column_count, mut transpose_buffer) = (self.columns.len(), LaneMatrix::<W>::zeroed());
        let mut output_union = CacheLine::<W, S>::splat(simd, W::truncate(0));
        for lane in (0..self.passive_range.len()).step_by(W::LANES) {
            let lane_count = W::LANES.min(self.passive_range.len() - lane);
            let mut chunk_union = CacheLine::<W, S>::splat(simd, W::truncate(0));
            // The last chunk overlaps the one before it, unless the rows are shorter than a line.
            for first_column in iter_line_offsets::<W>(column_count.max(W::LANES)) {
                for (line, &output) in transpose_buffer[..W::LANES].iter_mut().zip(&self.columns[first_column..]) {
                    let result = reader.load_line(simd, reader.outputs[output as usize], lane);
                    chunk_union |= result;
                    *line = to_array::<W, S>(result);
                }
                for_each_column::<W, S>(
                    simd,
                    &transpose_buffer,
                    #[inline(always)]
                    |row, line| {
                        let start = (lane + row) * column_count + first_column;
                        if row < lane_count && column_count >= W::LANES {
                            prefetch(simd, rows.as_ptr().wrapping_add(start + 4 * W::LANES));
                            rows[start..][..W::LANES].copy_from_slice(line.as_ref());
                        } else if row < lane_count {
                            rows[start..][..column_count].copy_from_slice(&line.as_ref()[..column_count]);
                        }
                    },
                );
            }
            output_union |= chunk_union & mask_first_lanes::<W, S>(simd, lane_count);
        }
        output_union
    }
}

#[inline(always)]
fn store_segment<A: Arithmetic<Word = W>, W: Word, S: Simd>(
    simd: S,
    segment: &Segment,
    len: usize,
    reader: &OutputReader<A>,
    target: &PlaneWriter<W>,
) -> CacheLine<W, S> {
    let mut output_union = CacheLine::<W, S>::splat(simd, W::truncate(0));
    let mut prefetch_addresses = segment.iter_addresses().skip(PREFETCH_DISTANCE);
    for (address, &output) in segment.iter_addresses().zip(reader.outputs) {
        let prefetch_address = prefetch_addresses.next().unwrap_or(address);
        target.write_states(
            address..address + len,
            #[inline(always)]
            |words| {
                for offset in iter_line_offsets::<W>(len) {
                    target.prefetch_line(simd, prefetch_address + offset + W::LANES - 1);
                    let line = reader.load_line(simd, output, segment.first_lane + offset);
                    output_union |= line;
                    store_line::<W, S>(line, words, offset);
                }
            },
        );
    }
    output_union
}

#[inline(always)]
fn store_short_segment<A: Arithmetic<Word = W>, W: Word, S: Simd>(
    simd: S,
    segment: &Segment,
    reader: &OutputReader<A>,
    target: &PlaneWriter<W>,
) -> CacheLine<W, S> {
    let mut output_union = 0;
    for (address, &output) in segment.iter_addresses().zip(reader.outputs) {
        let lanes =
            &reader.scratch[reader.layout.slot_offset(output.slot as usize) + segment.first_lane..][..segment.len];
        let power_increment = if reader.is_power_plane { output.shift.into() } else { 0 };
        target.write_states(
            address..address + segment.len,
            #[inline(always)]
            |words| {
                for (word, &lane) in words.iter_mut().zip(lanes) {
                    *word = W::truncate(
                        reader.arithmetic.multiply_word_by_power(lane, output.shift).into() + power_increment,
                    );
                    output_union |= (*word).into();
                }
            },
        );
    }
    CacheLine::<W, S>::splat(simd, W::truncate(output_union))
}
