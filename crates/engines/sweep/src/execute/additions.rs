//! Runs a program of additions on slots in scratch memory. The lanes of a slot are independent.

use std::cell::Cell;

use boardcount_runtime::machine::{CacheLine, Word, as_lines_mut, load_line, mask_first_lanes, store_line, to_array};
use fearless_simd::{Select, Simd, SimdBase};
use fearless_simd_macros::simd;

use super::scratch::SlotLayout;
use super::values::{Arithmetic, Tracking};
use crate::compile::{Addition, Program};

/// Processes the first `lane_count` words of each row. Under `Tracking::Highest`, returns a word with the same bit
/// length as the largest sum; otherwise returns 0.
#[simd]
pub(super) fn execute_program<A: Arithmetic, S: Simd>(
    simd: S,
    arithmetic: A,
    tracking: Tracking,
    program: &Program,
    layout: SlotLayout,
    lane_count: usize,
    scratch: &mut [A::Word],
) -> u64 {
    if let Some(slot) = program.zero_slot {
        scratch[layout.slot_offset(slot)..][..layout.row_len * layout.plane_count].fill(A::Word::truncate(0));
    }
    let (additions, line_count) = (&program.additions[..], lane_count.div_ceil(A::Word::LANES));
    if let Tracking::ByPower(_) = tracking {
        add_polynomials(simd, arithmetic, additions, layout, line_count, scratch);
        return 0;
    }
    let scratch = Cell::from_mut(as_lines_mut(scratch, scratch.len() / A::Word::LANES)).as_slice_of_cells();
    let interpreter = Interpreter {
        simd,
        arithmetic,
        scratch,
        lines_per_row: layout.row_len / A::Word::LANES,
        plane_count: layout.plane_count,
    };
    // Constant arguments give each common case its own unrolled loop.
    match (tracking, line_count) {
        (Tracking::Highest(0), _) => {
            _ = Interpreter { plane_count: 1, ..interpreter }.add_highest_terms(additions, lane_count, 0)
        }
        (Tracking::Highest(1), _) => return interpreter.add_highest_terms(additions, lane_count, 1),
        (Tracking::Highest(2), _) if layout.plane_count == 3 => {
            return Interpreter { plane_count: 3, ..interpreter }.add_highest_terms(additions, lane_count, 2);
        }
        (Tracking::Highest(2), _) => return interpreter.add_highest_terms(additions, lane_count, 2),
        (Tracking::Highest(term_count), _) => return interpreter.add_highest_terms(additions, lane_count, term_count),
        (_, 1) => interpreter.add_rows(additions, 1),
        (_, 2) => interpreter.add_rows(additions, 2),
        (_, _) => interpreter.add_rows(additions, line_count),
    }
    0
}

/// Executes additions on slots of whole cache lines, with one lane per passive state.
struct Interpreter<'a, A: Arithmetic, S> {
    simd: S,
    arithmetic: A,
    scratch: &'a [Cell<<A::Word as Word>::Array>],
    /// The row length in cache lines.
    lines_per_row: usize,
    plane_count: usize,
}

impl<A: Arithmetic, S: Simd> Interpreter<'_, A, S> {
    /// The first `line_count` cache lines of `slot`.
    #[inline(always)]
    fn get_slot(&self, slot: u32, line_count: usize) -> &[Cell<<A::Word as Word>::Array>] {
        let start = slot as usize * self.lines_per_row * self.plane_count;
        &self.scratch[start..start + line_count]
    }

    #[inline(always)]
    fn load_line(&self, line: &Cell<<A::Word as Word>::Array>) -> CacheLine<A::Word, S> {
        load_line(self.simd, line.get().as_ref(), 0)
    }

    #[inline(always)]
    fn add_rows(&self, additions: &[Addition], line_count: usize) {
        for &Addition { sum, unshifted, shifted } in additions {
            let (sum, a, b) = (
                self.get_slot(sum, line_count),
                self.get_slot(unshifted, line_count),
                self.get_slot(shifted.slot, line_count),
            );
            for line_index in 0..line_count {
                let b = self.arithmetic.multiply_by_power::<S>(self.load_line(&b[line_index]), shifted.shift);
                sum[line_index]
                    .set(to_array::<A::Word, S>(self.arithmetic.add::<S>(self.load_line(&a[line_index]), b)));
            }
        }
    }

    /// In each lane the sum takes the higher power. Each operand's counts shift down by its gap to that power. Returns
    /// a word with the same bit length as the largest count written.
    #[inline(always)]
    fn add_highest_terms(&self, additions: &[Addition], lane_count: usize, term_count: usize) -> u64 {
        let (lines_per_row, lines_per_slot, line_count) =
            (self.lines_per_row, self.lines_per_row * self.plane_count, lane_count.div_ceil(A::Word::LANES));
        let to_word = |value: usize| A::Word::truncate(value as u64);
        let zero = CacheLine::<A::Word, S>::splat(self.simd, to_word(0));
        // The bitwise ORs of the counts written. The lanes past `lane_count` hold stale values, so the last cache line
        // is tracked separately.
        let (mut sum_union, mut last_line_union) = (zero, zero);
        for &Addition { sum, unshifted, shifted } in additions {
            let (sum, a, b) = (
                self.get_slot(sum, lines_per_slot),
                self.get_slot(unshifted, lines_per_slot),
                self.get_slot(shifted.slot, lines_per_slot),
            );
            let mut line_union = zero;
            for line_index in 0..line_count {
                sum_union |= std::mem::replace(&mut line_union, zero);
                let (a_power, b_power) =
                    (self.load_line(&a[line_index]), self.load_line(&b[line_index]) + to_word(shifted.shift as usize));
                let power = a_power.max(b_power);
                let (a_gap, b_gap) = (power - a_power, power - b_power);
                sum[line_index].set(to_array::<A::Word, S>(power));
                let mut limb_offset = lines_per_row + line_index;
                while limb_offset < lines_per_slot {
                    for term_index in 0..term_count {
                        let (mut from_a, mut from_b) = (zero, zero);
                        for shift in 0..=term_index {
                            let offset = limb_offset + (term_index - shift) * lines_per_row;
                            from_a |= a_gap.simd_eq(to_word(shift)).select(self.load_line(&a[offset]), zero);
                            from_b |= b_gap.simd_eq(to_word(shift)).select(self.load_line(&b[offset]), zero);
                        }
                        let count = self.arithmetic.add::<S>(from_a, from_b);
                        line_union |= count;
                        sum[limb_offset + term_index * lines_per_row].set(to_array::<A::Word, S>(count));
                    }
                    limb_offset += term_count * lines_per_row;
                }
            }
            last_line_union |= line_union;
        }
        let lane_mask = mask_first_lanes::<A::Word, S>(self.simd, lane_count - (line_count - 1) * A::Word::LANES);
        (sum_union | last_line_union & lane_mask).reduce_max().into()
    }
}

/// Each slot holds a polynomial. A shift is applied by reading from that many words before the slot's start.
#[inline(always)]
fn add_polynomials<A: Arithmetic, S: Simd>(
    simd: S,
    arithmetic: A,
    additions: &[Addition],
    layout: SlotLayout,
    line_count: usize,
    scratch: &mut [A::Word],
) {
    let lane_count = A::Word::LANES;
    for &Addition { sum, unshifted, shifted } in additions {
        let shifted_offset = layout.slot_offset(shifted.slot as usize) - shifted.shift as usize;
        let (sum, a, b) = borrow_operands(
            scratch,
            layout.slot_offset(sum as usize),
            layout.slot_offset(unshifted as usize),
            shifted_offset,
            line_count * lane_count,
        );
        for ((sum, a), b) in
            sum.chunks_exact_mut(lane_count).zip(a.chunks_exact(lane_count)).zip(b.chunks_exact(lane_count))
        {
            store_line::<_, S>(arithmetic.add::<S>(load_line(simd, a, 0), load_line(simd, b, 0)), sum, 0);
        }
    }
}

/// Borrows `len` words at `sum_offset` mutably, and `len` words at `a_offset` and `b_offset`, which must not overlap
/// them, immutably.
#[inline(always)]
fn borrow_operands<W>(
    words: &mut [W],
    sum_offset: usize,
    a_offset: usize,
    b_offset: usize,
    len: usize,
) -> (&mut [W], &[W], &[W]) {
    let (before, tail) = words.split_at_mut(sum_offset);
    let (target, after) = tail.split_at_mut(len);
    let (before, after): (&[W], &[W]) = (before, after);
    let borrow_operand = |offset: usize| {
        let (region, offset) = std::hint::select_unpredictable(
            offset < sum_offset,
            (before, offset),
            (after, offset.wrapping_sub(sum_offset + len)),
        );
        &region[offset..][..len]
    };
    (target, borrow_operand(a_offset), borrow_operand(b_offset))
}
