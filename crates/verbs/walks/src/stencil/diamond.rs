//! Computes a diamond's move by diagonal prefix sums, with all the lookups of a row fused into one loop.
//!
//! Let F and B be the prefix sums down the forward and backward diagonals, and U = F + B - counts. The sum over a
//! diamond equals that over the diamond one row above, plus U at its bottom tip and above its top tip, minus F and B at
//! its two side tips. `prefix_sums` computes the same for this shape, but with more passes over each row.

use std::ops::Range;

use boardcount_moves::Span;
use boardcount_runtime::machine::{Word, as_lines, as_lines_mut};
use fearless_simd::{Simd, SimdBase};

use super::band::ColumnBand;
use super::kernels::{Kernels, RowTarget};
use super::layout::PaddedLayout;
use super::taps::Diamond;

pub(super) struct DiamondBand {
    layout: PaddedLayout,
    diamond: Diamond,
    cols: Span,
    /// The input columns of the band, aligned to cache lines.
    source_cols: Span,
    /// The tables are indexed by diagonal. These are the indices of column 0 in row 0.
    forward_origin_index: i64,
    backward_origin_index: i64,
    table_word_count: usize,
}

/// The tables and the column totals after the rows processed so far.
struct DiamondSums<'a, W> {
    /// The prefix sums down the forward and the backward diagonals.
    forward: &'a mut [W],
    backward: &'a mut [W],
    totals: &'a mut [W],
    zeros: &'a [W],
}

impl DiamondBand {
    pub(super) fn new<W: Word>(layout: PaddedLayout, diamond: Diamond, cols: Span) -> Self {
        let round_up_to_cache_lines = |words: i64| (words as u64).next_multiple_of(W::LANES as u64) as i64;
        let (halo_width, max_drift) =
            (round_up_to_cache_lines(diamond.radius + 1), round_up_to_cache_lines(layout.row_count + diamond.radius));
        let source_cols = Span::new(cols.first - halo_width, cols.last + halo_width)
            .intersect(Span::new(0, round_up_to_cache_lines(layout.col_count) - 1));
        let table_word_count = (cols.len() + 2 * halo_width + max_drift) as usize + W::LANES;
        let backward_origin_index = halo_width - cols.first;
        Self {
            layout,
            diamond,
            cols,
            source_cols,
            forward_origin_index: backward_origin_index + max_drift,
            backward_origin_index,
            table_word_count,
        }
    }

    /// Adds a row of counts to both tables. Accesses are aligned to the table's cache lines, so that each load matches
    /// a store of the previous row (store-to-load forwarding).
    #[inline(always)]
    fn accumulate_row<W: Word, S: Simd>(
        &self,
        kernels: Kernels<W, S>,
        source_row: i64,
        counts: &[W],
        forward: &mut [W],
        backward: &mut [W],
    ) {
        let (row_start, cache_line_count) =
            (self.layout.get_index(source_row, self.source_cols.first), self.source_cols.len() as usize / W::LANES + 1);
        let forward_index = (self.forward_origin_index + self.source_cols.first - source_row) as usize;
        let backward_index = (self.backward_origin_index + self.source_cols.first + source_row) as usize;
        let (forward, backward) = (
            as_lines_mut(&mut forward[forward_index - forward_index % W::LANES..], cache_line_count),
            as_lines_mut(&mut backward[backward_index - backward_index % W::LANES..], cache_line_count),
        );
        let (forward_counts, backward_counts) = (
            as_lines(&counts[row_start - forward_index % W::LANES..], cache_line_count),
            as_lines(&counts[row_start - backward_index % W::LANES..], cache_line_count),
        );
        for line_index in 0..cache_line_count {
            kernels
                .add(kernels.load_line(&forward[line_index]), kernels.load_line(&forward_counts[line_index]))
                .store_slice(forward[line_index].as_mut());
            kernels
                .add(kernels.load_line(&backward[line_index]), kernels.load_line(&backward_counts[line_index]))
                .store_slice(backward[line_index].as_mut());
        }
    }

    /// Accumulates `source_rows`. Each contributes to one output row by the `TOP` tip, one by the `SIDES` and one by
    /// the `BOTTOM` tip, where those rows lie in the box. As const parameters, the three keep the loop branch-free.
    #[inline(always)]
    fn process_rows<W: Word, S: Simd, const TOP: bool, const SIDES: bool, const BOTTOM: bool>(
        &self,
        kernels: Kernels<W, S>,
        source_rows: Range<usize>,
        [counts, mask]: [&[W]; 2],
        sums: &mut DiamondSums<W>,
        rows: &mut [&mut [W]],
    ) {
        let (cache_line_count, radius) = (sums.totals.len() / W::LANES, self.diamond.radius as usize);
        let totals = as_lines_mut(sums.totals, cache_line_count);
        for source_row in source_rows {
            let mut row_counts = sums.zeros;
            if (source_row as i64) < self.layout.row_count {
                self.accumulate_row(kernels, source_row as i64, counts, sums.forward, sums.backward);
                row_counts = &counts[self.layout.get_index(source_row as i64, self.cols.first)..];
            }
            let row_counts = as_lines(row_counts, cache_line_count);
            let left_col = self.cols.first - self.diamond.radius - 1;
            let forward = &sums.forward[(self.forward_origin_index + left_col) as usize - source_row..];
            let backward = &sums.backward[(self.backward_origin_index + left_col) as usize + source_row..];
            let (forward_tip, backward_tip) = (
                as_lines(&forward[radius + 1..], cache_line_count),
                as_lines(&backward[radius + 1..], cache_line_count),
            );
            let (forward_left, forward_right) =
                (as_lines(forward, cache_line_count), as_lines(&forward[2 * radius + 1..], cache_line_count));
            let (backward_left, backward_right) =
                (as_lines(&backward[1..], cache_line_count), as_lines(&backward[2 * radius + 2..], cache_line_count));

            let (rows_above, rows_below) = rows.split_at_mut(rows.len().min(source_row + 1));
            let (next_row, later_rows) = rows_below.split_at_mut(usize::from(SIDES));
            let top_row = if TOP { as_lines_mut(later_rows[radius - 1], cache_line_count) } else { &mut [] };
            let side_row = if SIDES { as_lines_mut(next_row[0], cache_line_count) } else { &mut [] };
            let output_index =
                if BOTTOM { self.layout.get_index((source_row - radius) as i64, self.cols.first) } else { 0 };
            let bottom_row =
                if BOTTOM { as_lines_mut(rows_above[source_row - radius], cache_line_count) } else { &mut [] };
            let mask = if BOTTOM { as_lines(&mask[output_index..], cache_line_count) } else { &[] };
            for line_index in 0..cache_line_count {
                let tip = kernels
                    .add(kernels.load_line(&forward_tip[line_index]), kernels.load_line(&backward_tip[line_index]));
                let tip = kernels.sub(tip, kernels.load_line(&row_counts[line_index]));
                if TOP {
                    tip.store_slice(top_row[line_index].as_mut());
                }
                if SIDES {
                    let left_sum = kernels.add(
                        kernels.load_line(&forward_left[line_index]),
                        kernels.load_line(&backward_left[line_index]),
                    );
                    let right_sum = kernels.add(
                        kernels.load_line(&forward_right[line_index]),
                        kernels.load_line(&backward_right[line_index]),
                    );
                    kernels
                        .sub(kernels.load_line(&side_row[line_index]), kernels.add(left_sum, right_sum))
                        .store_slice(side_row[line_index].as_mut());
                }
                let mut total = kernels.load_line(&totals[line_index]);
                if BOTTOM {
                    total = kernels.add(total, kernels.load_line(&bottom_row[line_index]));
                }
                // The tip is added last, because it has the longest latency.
                total = kernels.add(total, tip);
                total.store_slice(totals[line_index].as_mut());
                if BOTTOM {
                    (total & kernels.load_line(&mask[line_index])).store_slice(bottom_row[line_index].as_mut());
                }
            }
            // A blocked square has a zero count, so this needs no mask.
            if BOTTOM && !self.diamond.has_centre {
                kernels.update_row(RowTarget::AddTo(rows_above[source_row - radius]), [], [&counts[output_index..]]);
            }
        }
    }
}

impl ColumnBand for DiamondBand {
    /// The two tables, the totals, and a row of zeros.
    fn scratch_len(&self) -> usize {
        2 * (self.table_word_count + self.cols.len() as usize)
    }

    #[inline(always)]
    fn apply_move<W: Word, S: Simd>(
        &self,
        kernels: Kernels<W, S>,
        counts: &[W],
        mask: &[W],
        scratch: &mut [W],
        rows: &mut [&mut [W]],
    ) {
        let radius = self.diamond.radius as usize;
        scratch.fill(W::truncate(0));
        let (forward, remainder) = scratch.split_at_mut(self.table_word_count);
        let (backward, remainder) = remainder.split_at_mut(self.table_word_count);
        let (totals, zeros) = remainder.split_at_mut(self.cols.len() as usize);
        let (sums, inputs) = (&mut DiamondSums { forward, backward, totals, zeros }, [counts, mask]);
        // The top tips initialise each row, except where they would lie above the box.
        rows.iter_mut().take(radius + 1).for_each(|row| row.fill(W::truncate(0)));

        // Going down, first the top tips leave the box and then the sides. The bottom tips enter it at row `radius`.
        let (tops_end, sides_end) = (rows.len().saturating_sub(radius + 1), rows.len().saturating_sub(1));
        let (tops_split, sides_split, end) = (tops_end.min(radius), sides_end.min(radius), rows.len() + radius);
        self.process_rows::<W, S, true, true, false>(kernels, 0..tops_split, inputs, sums, rows);
        self.process_rows::<W, S, false, true, false>(kernels, tops_split..sides_split, inputs, sums, rows);
        self.process_rows::<W, S, false, false, false>(kernels, sides_split..radius, inputs, sums, rows);
        let (tops_split, sides_split) = (tops_end.max(radius), sides_end.max(radius));
        self.process_rows::<W, S, true, true, true>(kernels, radius..tops_split, inputs, sums, rows);
        self.process_rows::<W, S, false, true, true>(kernels, tops_split..sides_split, inputs, sums, rows);
        self.process_rows::<W, S, false, false, true>(kernels, sides_split..end, inputs, sums, rows);
    }
}
