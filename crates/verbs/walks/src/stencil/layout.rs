//! The array layout of a box of squares with zero padding.

use boardcount_runtime::machine::Word;

use super::taps::Stencil;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PaddedLayout {
    pub(super) row_count: i64,
    pub(super) col_count: i64,
    /// The number of words from one row to the next.
    pub(super) stride: i64,
    /// The index of column 0 in row 0.
    origin_index: i64,
}

impl PaddedLayout {
    pub(super) fn new<W: Word>(row_count: i64, col_count: i64, stencil: &Stencil) -> Self {
        let round_up_to_cache_lines = |words: i64| (words as u64).next_multiple_of(W::LANES as u64) as i64;
        if stencil.is_incremental {
            // Reads of a row begin up to one cache line before its start.
            let padding = W::LANES as i64;
            return Self {
                row_count,
                col_count,
                stride: round_up_to_cache_lines(col_count) + padding,
                origin_index: padding,
            };
        }
        // One row's right padding is the next row's left padding, so the box can be processed as one flat array.
        let (row_padding, col_padding) =
            (stencil.tap_bounds.rows.max_abs().min(row_count), stencil.tap_bounds.cols.max_abs().min(col_count));
        let stride = if col_count > 8 * W::LANES as i64 {
            round_up_to_cache_lines(col_count + col_padding)
        } else {
            col_count + col_padding
        };
        Self {
            row_count,
            col_count,
            stride,
            origin_index: round_up_to_cache_lines(row_padding * stride + col_padding) + 4 * W::LANES as i64,
        }
    }

    /// Returns the length of an array in words, rounded up to whole cache lines.
    pub(super) fn word_count<W: Word>(self) -> usize {
        ((2 * self.origin_index + self.row_count * self.stride) as usize + W::LANES).next_multiple_of(W::LANES)
    }

    #[inline(always)]
    pub(super) fn get_index(self, row: i64, col: i64) -> usize {
        (self.origin_index + row * self.stride + col) as usize
    }
}
