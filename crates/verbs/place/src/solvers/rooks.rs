//! Rook numbers, for pieces that only ride along two families of lines.
//!
//! Call one family rows and the other columns. If the rows are nested (a Ferrers board), as they are for rooks on a
//! rectangle and for each colour of bishops on a square, they are processed from the shortest: after k pieces, a row of
//! length n has n - k free squares. The cost is one big-integer operation per row and size. A full rectangle has a
//! closed form.

use boardcount_math::{sort_short_list, sort_short_list_by_key};
use boardcount_moves::Moves;
use boardcount_piece::Offset;
use boardcount_runtime::machine::costs::bigint;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::conflicts::build_vertex_indices;
use crate::count_request::{CountRequest, SizeRequest};
use crate::lines::{build_line_families, list_rider_directions};
use crate::size_counts::{CountComputation, SizeCounts};

/// Whether the pieces are rooks and the board has no blocked squares.
pub(crate) fn is_rook_on_rectangle(captures: &Moves) -> bool {
    let (rays, has_only_rays) = list_rider_directions(captures);
    has_only_rays
        && captures.grid.cells.is_none()
        && rays.iter().map(|ray| ray.step).eq([Offset::new(0, 1), Offset::new(1, 0)])
}

/// Returns `None` unless the piece only rides along two families of lines, and those lines are nested.
pub(crate) fn plan_count(captures: &Moves, request: CountRequest, run: &Run) -> Result<Option<CountComputation>> {
    let (grid, (rays, has_only_rays)) = (&captures.grid, list_rider_directions(captures));
    if !has_only_rays || rays.len() != 2 {
        return Ok(None);
    }
    let is_rectangle = is_rook_on_rectangle(captures);
    if is_rectangle
        && matches!(
            request.sizes,
            SizeRequest::Exactly(piece_count) if piece_count as i64 > grid.rows.len.min(grid.cols.len)
        )
    {
        return Ok(Some(Computation::from_answer("counting the lines", SizeCounts::new(0, Vec::new(), request))));
    }
    let clamp_size = |line_count: f64| {
        if let SizeRequest::UpTo(max_size) | SizeRequest::Exactly(max_size) = request.sizes {
            line_count.min(max_size as f64)
        } else {
            line_count
        }
    };
    let estimate_cost = |line_count: f64, pass_count: f64| {
        let word_count = clamp_size(line_count) * (3.0 + clamp_size(line_count) * grid.area().log2() / 128.0);
        Cost { seconds: bigint::SECONDS_PER_WORD * word_count * pass_count, bytes: 24.0 * word_count }
    };
    if is_rectangle && !request.is_verification {
        let (row_count, col_count) = (grid.rows.len as u64, grid.cols.len as u64);
        let line_count = row_count.min(col_count) as f64;
        let max_size = clamp_size(line_count) as u64;
        let operation = move |progress: ProgressTracker| {
            Ok(SizeCounts::new(0, count_on_rectangle(row_count, col_count, max_size, progress)?, request))
        };
        return Ok(Some(Computation::new("closed form for rooks", estimate_cost(line_count, 5.0), operation)));
    }
    let mut families = build_line_families(captures, &build_vertex_indices(captures, run)?);
    if request.is_verification {
        families.reverse();
    }
    let Some(row_lengths_by_component) = find_nested_row_lengths(&families[0], &families[1]) else { return Ok(None) };
    let component_request = request.to_component_request();
    let compute_max_rook_count =
        |row_lengths: &Vec<u32>| row_lengths.len().min(row_lengths[row_lengths.len() - 1] as usize) as f64;
    let total_rook_count: f64 = row_lengths_by_component.iter().map(compute_max_rook_count).sum();
    let product_cost = SizeCounts::estimate_product_cost(
        request.count_terms(total_rook_count),
        request.estimate_bits(total_rook_count * grid.area().log2() / 2.0, grid.area()),
        request,
    );
    let costs = row_lengths_by_component
        .iter()
        .map(|row_lengths| estimate_cost(compute_max_rook_count(row_lengths), row_lengths.len() as f64));
    let cost =
        costs.fold(if row_lengths_by_component.len() > 1 { product_cost } else { Cost::default() }, Cost::followed_by);
    let (max_size, row_count) =
        (clamp_size(total_rook_count) as usize, row_lengths_by_component.iter().map(Vec::len).sum::<usize>() as f64);
    Ok(Some(Computation::new("recurrence over nested lines", cost, move |progress| {
        let count_component = |row_lengths: &Vec<u32>| {
            count_on_ferrers_board(row_lengths, max_size, progress.with_fraction(row_lengths.len() as f64, row_count))
        };
        let component_counts = row_lengths_by_component
            .iter()
            .map(|row_lengths| Ok((SizeCounts::new(0, count_component(row_lengths)?, component_request), 1)));
        SizeCounts::multiply_all(
            component_counts.collect::<Result<_>>()?,
            component_request,
            progress.without_reporting(),
        )
    })))
}

fn count_on_rectangle(
    row_count: u64,
    col_count: u64,
    max_size: u64,
    progress: ProgressTracker,
) -> Result<Vec<BigUint>> {
    let mut counts = vec![BigUint::from(1u8)];
    for piece_count in 0..max_size {
        counts.push(
            &counts[piece_count as usize] * ((row_count - piece_count) * (col_count - piece_count)) / (piece_count + 1),
        );
        progress.advance_by(1.0, max_size as f64)?;
    }
    Ok(counts)
}

fn count_on_ferrers_board(row_lengths: &[u32], max_size: usize, progress: ProgressTracker) -> Result<Vec<BigUint>> {
    let mut counts = vec![BigUint::from(1u8)];
    for &row_length in row_lengths {
        counts.resize((counts.len() + 1).min(max_size.min(row_length as usize) + 1), BigUint::ZERO);
        for piece_count in (0..counts.len() - 1).rev() {
            let increment = &counts[piece_count] * (row_length - piece_count as u32);
            counts[piece_count + 1] += increment;
        }
        progress.advance_by(1.0, row_lengths.len() as f64)?;
    }
    Ok(counts)
}

/// Returns the ascending row lengths of each connected component, or `None` unless every row consists of exactly the
/// longest columns of its component. `square_rows` and `square_columns` hold the two line indices of each square.
fn find_nested_row_lengths(square_rows: &[u32], square_columns: &[u32]) -> Option<Vec<Vec<u32>>> {
    let mut squares: Vec<(u32, u32)> = square_rows.iter().copied().zip(square_columns.iter().copied()).collect();
    let (mut components, mut line_lengths) = (UnionFind::new(2 * square_rows.len()), vec![0u32; 2 * square_rows.len()]);
    for &(row, column) in &squares {
        components.union(row, column);
        line_lengths[row as usize] += 1;
        line_lengths[column as usize] += 1;
    }
    // On a torus, two lines can cross twice.
    sort_short_list(&mut squares, Ord::cmp);
    if squares.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let sort_by_length = |lines: &[u32]| {
        let mut lines = lines.to_vec();
        sort_short_list_by_key(&mut lines, |&line| (line_lengths[line as usize], line));
        lines.dedup();
        lines
    };
    let (mut column_ranks, mut next_rank_by_component) = (FxHashMap::default(), FxHashMap::<u32, u32>::default());
    for column in sort_by_length(square_columns).into_iter().rev() {
        let next_rank = next_rank_by_component.entry(components.find_mut(column)).or_default();
        column_ranks.insert(column, *next_rank);
        *next_rank += 1;
    }
    squares.iter().all(|(row, column)| column_ranks[column] < line_lengths[*row as usize]).then(|| {
        let mut row_lengths_by_component = FxHashMap::<u32, Vec<u32>>::default();
        for row in sort_by_length(square_rows) {
            row_lengths_by_component.entry(components.find_mut(row)).or_default().push(line_lengths[row as usize]);
        }
        row_lengths_by_component.into_values().collect()
    })
}
