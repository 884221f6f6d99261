//! Multiplies the two operands of a tile lane by lane, and sums the lanes.
//!
//! Each pair of rows is one dot product. Long polynomials are first split into their even and odd terms, so that three
//! half-length products replace four (Karatsuba multiplication).

use std::borrow::Cow;
use std::ops::Range;

use boardcount_runtime::machine::{Word, load_line};
use boardcount_runtime::{Tuned, Tuning};
use fearless_simd::{Bytes, Simd, SimdBase, u64x8};
use fearless_simd_macros::simd;

use super::digits::{DigitMatrix, MAX_DIGIT_BITS};

/// The maximum recursion depth of Karatsuba multiplication. Each split adds a bit to the digits.
const MAX_SPLITS: u32 = 3;
const MIN_TERMS_TO_SPLIT: Tuned<usize> = Tuned { production: 20, test: 3 };

/// Each lane of a dot product of this many digits fits in 64 bits, with a bit to spare.
pub(crate) const TILE_LEN: usize = u64::LANES << (u64::BITS - 1 - 2 * (MAX_DIGIT_BITS + MAX_SPLITS));

/// The required sums: `digit_count` digit positions for each term in `term_range`.
pub(super) struct OutputShape {
    pub(super) term_range: Range<usize>,
    pub(super) digit_count: usize,
    pub(super) tuning: Tuning,
}

/// One operand of a product: a row of digits for each term and then each digit position. The rows of both operands have
/// the same length, a whole number of cache lines.
///
/// The counts of the lowest and the highest powers are small, so many rows are zero. Those are `None`.
struct Operand<'a> {
    rows: Vec<Option<Cow<'a, [u32]>>>,
    digit_count: usize,
}

/// Adds the products to `sums`, by term and then by digit position.
pub(super) fn multiply_tile<S: Simd>(simd: S, operands: &[DigitMatrix; 2], shape: &OutputShape, sums: &mut [u128]) {
    let operands = operands.each_ref().map(|digits| Operand::from_digits(simd, digits));
    multiply_karatsuba(simd, &operands, shape, if shape.term_range.start == 0 { MAX_SPLITS } else { 0 }, sums);
}

fn multiply_karatsuba<S: Simd>(
    simd: S,
    operands: &[Operand; 2],
    shape: &OutputShape,
    remaining_splits: u32,
    sums: &mut [u128],
) {
    if remaining_splits == 0
        || operands
            .iter()
            .any(|operand| operand.rows.len() < MIN_TERMS_TO_SPLIT.get(shape.tuning) * operand.digit_count)
    {
        return multiply_schoolbook(simd, operands, shape, sums);
    }
    let (digit_count, half_shape) =
        (shape.digit_count, OutputShape { term_range: 0..shape.term_range.end.div_ceil(2), ..*shape });
    let [even_products, odd_products, sum_products] = [0..1, 1..2, 0..2].map(|parities| {
        let halves = operands.each_ref().map(|operand| operand.merge_term_pairs(simd, parities.clone()));
        let mut sums = vec![0; half_shape.term_range.end * digit_count];
        multiply_karatsuba(simd, &halves, &half_shape, remaining_splits - 1, &mut sums);
        sums
    });
    for (term, sums) in sums.chunks_mut(digit_count).enumerate() {
        for (index, sum) in (term / 2 * digit_count..).zip(sums) {
            *sum += match term % 2 {
                0 => {
                    even_products[index]
                        + index.checked_sub(digit_count).map_or(0, |previous_index| odd_products[previous_index])
                }
                _ => sum_products[index] - even_products[index] - odd_products[index],
            };
        }
    }
}

impl<'a> Operand<'a> {
    #[simd]
    fn from_digits<S: Simd>(simd: S, digits: &'a DigitMatrix) -> Self {
        let digit_count = digits.rows.len() / digits.stride / digits.term_count;
        let mut rows = Vec::with_capacity(digits.term_count * digit_count);
        for term in 0..digits.term_count {
            for position in 0..digit_count {
                let row =
                    &digits.rows[(position * digits.term_count + term) * digits.stride..][..digits.stride - u32::LANES];
                let is_zero =
                    row.as_chunks::<{ u32::LANES }>().0.iter().all(|line| load_line(simd, line, 0).reduce_max() == 0);
                rows.push((!is_zero).then_some(Cow::Borrowed(row)));
            }
        }
        Self { rows, digit_count }
    }

    /// Merges each pair of terms into one: the sum of those with these `parities`.
    #[simd]
    fn merge_term_pairs<S: Simd>(&self, simd: S, parities: Range<usize>) -> Operand<'_> {
        let mut rows = Vec::with_capacity(self.rows.len() / 2 + self.digit_count);
        for pair in self.rows.chunks(2 * self.digit_count) {
            for position in 0..self.digit_count {
                let mut summands =
                    parities.clone().filter_map(|parity| pair.get(parity * self.digit_count + position)?.as_deref());
                rows.push(match (summands.next(), summands.next()) {
                    (Some(even), Some(odd)) => {
                        let mut sum = even.to_vec();
                        sum.iter_mut().zip(odd).for_each(|(sum, odd)| *sum = sum.wrapping_add(*odd));
                        Some(Cow::Owned(sum))
                    }
                    (single_row, _) => single_row.map(Cow::Borrowed),
                });
            }
        }
        Operand { rows, digit_count: self.digit_count }
    }

    /// Returns the nonzero rows, each with its offset in sums that have `digit_count` digit positions per term.
    fn list_nonzero_rows(&self, digit_count: usize) -> Vec<(usize, &[u32])> {
        let compute_offset =
            |row_index: usize| row_index / self.digit_count * digit_count + row_index % self.digit_count;
        self.rows
            .iter()
            .enumerate()
            .filter_map(|(row_index, row)| Some((compute_offset(row_index), row.as_deref()?)))
            .collect()
    }
}

/// Adds the dot product of each forward and backward row to the sum for its term and digit position.
#[simd]
fn multiply_schoolbook<S: Simd>(simd: S, operands: &[Operand; 2], shape: &OutputShape, sums: &mut [u128]) {
    const UNROLL_FACTOR: usize = 4;
    let digit_count = shape.digit_count;
    let [forward_rows, backward_rows] = operands.each_ref().map(|operand| operand.list_nonzero_rows(digit_count));
    let row_len = forward_rows.first().map_or(0, |(_, row)| row.len());
    let (first_offset, end_offset) = (shape.term_range.start * digit_count, shape.term_range.end * digit_count);
    // The low and the high halves of the lanes of each sum.
    let mut sum_halves = vec![[u64x8::splat(simd, 0); 2]; end_offset];
    for chunk in forward_rows.chunks(UNROLL_FACTOR) {
        let rows: [&[u32]; UNROLL_FACTOR] = std::array::from_fn(|row| &chunk[row.min(chunk.len() - 1)].1[..row_len]);
        let relevant_rows =
            backward_rows.iter().skip_while(|(offset, _)| chunk[chunk.len() - 1].0 + offset < first_offset);
        for &(offset, backward_row) in relevant_rows.take_while(|(offset, _)| chunk[0].0 + offset < end_offset) {
            let mut dot_products = [u64x8::splat(simd, 0); UNROLL_FACTOR];
            for (line_index, backward_row) in backward_row[..row_len].as_chunks::<{ u32::LANES }>().0.iter().enumerate()
            {
                let (low, high) = split_even_odd_lanes(simd, backward_row);
                for (dot_product, row) in dot_products.iter_mut().zip(rows) {
                    let (forward_low, forward_high) = split_even_odd_lanes(simd, &row[line_index * u32::LANES..]);
                    *dot_product += forward_low * low + forward_high * high;
                }
            }
            for (dot_product, (forward_offset, _)) in dot_products.into_iter().zip(chunk) {
                if let Some([low, high]) = sum_halves.get_mut(forward_offset + offset) {
                    (*low, *high) = (*low + (dot_product & u64::from(u32::MAX)), *high + (dot_product >> u32::BITS));
                }
            }
        }
    }
    for (sum, [low, high]) in sums.iter_mut().zip(sum_halves) {
        *sum += u128::from(low.reduce_sum()) + (u128::from(high.reduce_sum()) << u32::BITS);
    }
}

/// Widens a cache line of digits to two lines of words. The compiler sees that their high halves are zero, so a product
/// is one instruction.
#[inline(always)]
fn split_even_odd_lanes<S: Simd>(simd: S, digits: &[u32]) -> (u64x8<S>, u64x8<S>) {
    let pairs: u64x8<S> = load_line(simd, digits, 0).bitcast();
    (pairs & u64::from(u32::MAX), pairs >> u32::BITS)
}
