//! Computes a move by prefix sums, in one pass down the rows.
//!
//! Only the current row of each table is stored. A diagonal table is indexed by diagonal, so it also holds the correct
//! sums beside and below the box. The taps of each source row are added to their output rows, and after an output row's
//! last taps, it is added to the running column totals. The tables stay in the L1 cache for any size of piece.

use boardcount_math::sort_short_list;
use boardcount_moves::Span;
use boardcount_piece::Offset;
use boardcount_runtime::machine::Word;
use fearless_simd::Simd;

use super::band::ColumnBand;
use super::kernels::{Kernels, RowTarget};
use super::layout::PaddedLayout;
use super::taps::{Stencil, TABLE_DIRECTIONS};

/// Up to two taps of each sign on one row. Each is an index into the tables and the change in that index per row.
struct TapGroup {
    row_offset: i64,
    added: Vec<(i64, i64)>,
    subtracted: Vec<(i64, i64)>,
}

pub(super) struct TapBand {
    layout: PaddedLayout,
    /// Aligned to cache lines.
    cols: Span,
    /// The input columns of the band, aligned to cache lines.
    source_cols: Span,
    /// For each table: its direction, and the index of column 0 in row 0.
    tables: Vec<(Offset, i64)>,
    table_word_count: usize,
    halo_width: i64,
    /// Sorted by row. The last group completes its output row.
    groups: Vec<TapGroup>,
}

/// Returns the change in a column's table index from one row to the next.
fn compute_index_drift(direction: Offset) -> i64 {
    -direction.rows * direction.cols
}

impl TapBand {
    pub(super) fn new<W: Word>(layout: PaddedLayout, stencil: &Stencil, cols: Span) -> Self {
        let lane_count = W::LANES as i64;
        let round_up_to_cache_lines = |words: i64| (words as u64).next_multiple_of(lane_count as u64) as i64;
        let halo_width = round_up_to_cache_lines(stencil.tap_bounds.cols.max_abs()) + lane_count;
        let source_cols = Span::new(cols.first - halo_width, cols.last + halo_width)
            .intersect(Span::new(0, round_up_to_cache_lines(layout.col_count) - 1));
        let (mut tables, mut table_starts, mut table_word_count) = (Vec::new(), [0; 4], 0);
        for table_index in stencil.iter_table_indices() {
            let (direction, max_drift) = (
                TABLE_DIRECTIONS[table_index],
                round_up_to_cache_lines(layout.row_count + stencil.tap_bounds.rows.last) + lane_count,
            );
            table_starts[table_index] = table_word_count + halo_width - cols.first
                + if compute_index_drift(direction) < 0 { max_drift } else { 0 };
            table_word_count += cols.len() + 2 * halo_width + max_drift * direction.rows + lane_count;
            tables.push((direction, table_starts[table_index]));
        }
        let mut sorted_taps = stencil.taps.clone();
        sort_short_list(&mut sorted_taps, |a, b| a.offset.rows.cmp(&b.offset.rows));
        let mut groups = Vec::<TapGroup>::new();
        for tap in sorted_taps {
            let has_capacity =
                |group: &TapGroup| if tap.is_added { group.added.len() < 2 } else { group.subtracted.len() < 2 };
            let group_index = groups
                .iter()
                .rposition(|group| group.row_offset != tap.offset.rows || !has_capacity(group))
                .map_or(0, |last| last + 1);
            groups.extend((group_index == groups.len()).then(|| TapGroup {
                row_offset: tap.offset.rows,
                added: Vec::new(),
                subtracted: Vec::new(),
            }));
            let same_sign_taps =
                if tap.is_added { &mut groups[group_index].added } else { &mut groups[group_index].subtracted };
            same_sign_taps.push((
                table_starts[tap.table_index] + cols.first + tap.offset.cols,
                compute_index_drift(TABLE_DIRECTIONS[tap.table_index]),
            ));
        }
        if groups.last().is_none_or(|group| group.row_offset < 0) {
            groups.push(TapGroup { row_offset: 0, added: Vec::new(), subtracted: Vec::new() });
        }
        Self { layout, cols, source_cols, tables, table_word_count: table_word_count as usize, halo_width, groups }
    }

    /// Updates `tables` with row `source_row` of `counts`.
    #[inline(always)]
    fn accumulate_row<W: Word, S: Simd>(
        &self,
        kernels: Kernels<W, S>,
        source_row: i64,
        counts: &[W],
        tables: &mut [W],
    ) {
        let (layout, len, zero) = (self.layout, self.source_cols.len() as usize, W::truncate(0));
        for &(direction, origin_index) in &self.tables {
            let first_index =
                (origin_index + self.source_cols.first + compute_index_drift(direction) * source_row) as usize;
            let band_len = (self.cols.last + self.halo_width - self.source_cols.first + 1) as usize;
            if source_row >= layout.row_count {
                // Below the box, the row sums are zero and the diagonal sums are unchanged.
                if source_row == layout.row_count && direction.rows == 0 {
                    tables[first_index..][..band_len].fill(zero);
                }
                continue;
            }
            let row_start = layout.get_index(source_row, self.source_cols.first);
            match direction {
                Offset::ZERO => tables[first_index..][..len].copy_from_slice(&counts[row_start..][..len]),
                Offset { rows: 0, .. } => {
                    let (sums, padding) = tables[first_index..][..band_len].split_at_mut(len);
                    kernels.compute_prefix_sums(sums, &counts[row_start..][..len]);
                    padding.fill(sums[len - 1]);
                }
                // Aligning to the table's cache lines makes each load match a store of the previous row.
                _ => {
                    let misalignment = first_index % W::LANES;
                    kernels.update_row(
                        RowTarget::AddTo(&mut tables[first_index - misalignment..][..len + W::LANES]),
                        [&counts[row_start - misalignment..]],
                        [],
                    );
                }
            }
        }
    }
}

impl ColumnBand for TapBand {
    /// The tables, then the totals.
    fn scratch_len(&self) -> usize {
        self.table_word_count + self.cols.len() as usize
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
        let last_group_index = self.groups.len() - 1;
        scratch.fill(W::truncate(0));
        let (tables, totals) = scratch.split_at_mut(self.table_word_count);
        // The first group initialises each row, except where it would read above the box.
        let uninitialised_row_count =
            if last_group_index == 0 { rows.len() } else { (-self.groups[0].row_offset).max(0) as usize };
        rows.iter_mut().take(uninitialised_row_count).for_each(|row| row.fill(W::truncate(0)));
        for source_row in 0..rows.len() as i64 + self.groups[last_group_index].row_offset {
            self.accumulate_row(kernels, source_row, counts, tables);
            for (group_index, group) in self.groups.iter().enumerate() {
                let row = source_row - group.row_offset;
                let target = match usize::try_from(row).map(|row| rows.get_mut(row)) {
                    // The differences above the box are needed only as a sum.
                    Err(_) => RowTarget::AddTo(totals),
                    Ok(None) => continue,
                    Ok(Some(words)) if group_index == last_group_index => RowTarget::Finish {
                        row: words,
                        totals,
                        mask: &mask[self.layout.get_index(row, self.cols.first)..],
                    },
                    Ok(Some(words)) if group_index == 0 => RowTarget::Replace(words),
                    Ok(Some(words)) => RowTarget::AddTo(words),
                };
                let get_slice =
                    |&(entry_index, drift): &(i64, i64)| &tables[(entry_index + drift * source_row) as usize..];
                match (&group.added[..], &group.subtracted[..]) {
                    ([], []) => kernels.update_row(target, [], []),
                    ([a], []) => kernels.update_row(target, [get_slice(a)], []),
                    ([], [x]) => kernels.update_row(target, [], [get_slice(x)]),
                    ([a], [x]) => kernels.update_row(target, [get_slice(a)], [get_slice(x)]),
                    ([a, b, ..], []) => kernels.update_row(target, [get_slice(a), get_slice(b)], []),
                    ([], [x, y, ..]) => kernels.update_row(target, [], [get_slice(x), get_slice(y)]),
                    ([a, b, ..], [x]) => kernels.update_row(target, [get_slice(a), get_slice(b)], [get_slice(x)]),
                    ([a], [x, y, ..]) => kernels.update_row(target, [get_slice(a)], [get_slice(x), get_slice(y)]),
                    ([a, b, ..], [x, y, ..]) => {
                        kernels.update_row(target, [get_slice(a), get_slice(b)], [get_slice(x), get_slice(y)])
                    }
                }
            }
        }
    }
}
