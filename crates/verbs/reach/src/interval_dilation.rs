//! Expands wide runs of leap offsets, such as the rows of a large diamond, by interval dilation.
//!
//! An offset run dilates a row of the frontier into a few intervals, since it closes every gap up to its own length.
//! The intervals that land on a row are merged before any bit is set. The cost is O(frontier rows * offset runs).

use boardcount_board::Grid;
use boardcount_moves::{OffsetRun, Span};
use boardcount_runtime::Result;

use super::visited::{BitBlock, VisitedSet, build_column_mask};

/// Marks as visited the squares that `offset_runs` lead to from `frontier`. Both must be sorted.
pub(super) fn expand_offset_runs(
    frontier: &[BitBlock],
    offset_runs: &[OffsetRun],
    grid: &Grid,
    visited: &mut VisitedSet,
    check_limits: &impl Fn(&VisitedSet) -> Result<()>,
) -> Result<()> {
    let Some((min_row_offset, max_row_offset)) =
        offset_runs.first().zip(offset_runs.last()).map(|(first, last)| (first.row, last.row))
    else {
        return Ok(());
    };
    // The incomplete rows from `first_row` on, each as sorted disjoint intervals.
    let (mut pending_rows, mut first_row) = (std::collections::VecDeque::<Vec<Span>>::new(), 0);
    for blocks in frontier.chunk_by(|a, b| a.row == b.row) {
        while let Some(spans) = pending_rows.pop_front_if(|_| first_row < blocks[0].row + min_row_offset) {
            mark_row_visited(first_row, &spans, grid, visited);
            first_row += 1;
        }
        first_row = blocks[0].row + min_row_offset;
        pending_rows.resize((max_row_offset - min_row_offset + 1) as usize, Vec::new());
        let intervals_by_gap = merge_intervals_by_gap(blocks);
        for offset_run in offset_runs {
            let intervals = &intervals_by_gap[(offset_run.len().ilog2() as usize).min(intervals_by_gap.len() - 1)];
            let spans = &mut pending_rows[(offset_run.row - min_row_offset) as usize];
            intervals.iter().for_each(|interval| {
                insert_span(
                    spans,
                    Span::new(interval.first + offset_run.first_col, interval.last + offset_run.last_col),
                )
            });
        }
        check_limits(visited)?;
    }
    for (row, spans) in (first_row..).zip(pending_rows) {
        mark_row_visited(row, &spans, grid, visited);
        check_limits(visited)?;
    }
    Ok(())
}

/// Element j of the result holds the intervals of squares in a row, merged wherever two squares are at most 2^j apart.
fn merge_intervals_by_gap(blocks: &[BitBlock]) -> Vec<Vec<Span>> {
    let mut intervals = Vec::new();
    for block in blocks {
        let mut bits = block.bits;
        while bits != 0 {
            let first_bit = bits.trailing_zeros();
            let len = (bits >> first_bit).trailing_ones();
            intervals
                .push(Span::new(i64::from(first_bit), i64::from(first_bit + len - 1)).translate(64 * block.word_index));
            bits &= u64::MAX.unbounded_shl(first_bit + len);
        }
    }
    let mut intervals_by_gap = Vec::new();
    while intervals_by_gap.is_empty() || intervals.len() > 1 {
        intervals.dedup_by(|next, previous| {
            let is_merged = next.first - previous.last <= 1 << intervals_by_gap.len();
            previous.last = if is_merged { next.last } else { previous.last };
            is_merged
        });
        intervals_by_gap.push(intervals.clone());
    }
    intervals_by_gap
}

#[inline]
fn insert_span(spans: &mut Vec<Span>, new_span: Span) {
    let first_index = spans.partition_point(|span| span.last + 1 < new_span.first);
    let overlap_count = spans[first_index..].iter().take_while(|span| span.first <= new_span.last + 1).count();
    if overlap_count == 0 {
        return spans.insert(first_index, new_span);
    }
    spans[first_index] = new_span.enclose(spans[first_index]).enclose(spans[first_index + overlap_count - 1]);
    if overlap_count > 1 {
        spans.drain(first_index + 1..first_index + overlap_count);
    }
}

fn mark_row_visited(row: i64, spans: &[Span], grid: &Grid, visited: &mut VisitedSet) {
    let Some(row) = grid.rows.resolve_position(row) else { return };
    for wrap_count in if grid.cols.wraps { -1..=1 } else { 0..=0 } {
        for span in spans {
            let span = span.translate(wrap_count * grid.cols.len).intersect(visited.cols());
            for word_index in (span.first >> 6..=span.last >> 6).filter(|_| span.len() > 0) {
                visited.mark_visited(BitBlock { row, word_index, bits: build_column_mask(word_index, span) });
            }
        }
    }
}
