//! Degrees and triangles on a plain board, from the offsets at which two pieces conflict.
//!
//! A square and two squares that conflict with it are described by two offsets, which fit on the board as often as
//! their bounding box does. They form a triangle if their difference is also a conflict offset. The first offset is
//! enumerated, and the second is summed over entire segments. The cost is the offset count times the square of the
//! segment count: for a rider, linear in the board's side length.

use boardcount_math::compute_exact_mean;
use boardcount_moves::{Moves, OffsetSegments, SignedSegment, Span};
use boardcount_runtime::machine::costs::segment_arithmetic::{SECONDS_PER_INTERSECTION, SECONDS_PER_QUADRATIC_SUM};
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use num_bigint::BigInt;

use super::census::{SubgraphCensus, convert_to_unsigned};

/// Each segment is divided into this many chunks, for parallelism.
const CHUNK_COUNT: i64 = 8;

/// Sums over all squares of the number of ordered pairs of squares that both conflict with that square.
#[derive(Default)]
struct PairSums {
    /// The two squares of a pair may be equal, so this is the sum of the squared degrees.
    pair_count: BigInt,
    /// The pairs whose two squares also conflict with each other. This is 6 times the triangle count.
    conflicting_pair_count: BigInt,
}

pub(super) fn plan_census(
    captures: &Moves,
    piece_count: usize,
    is_verification: bool,
    run: &Run,
) -> Option<Computation<'static, SubgraphCensus>> {
    let offsets = OffsetSegments::from_symmetric_closure(captures)?;
    let offsets = if is_verification { offsets.to_transposed() } else { offsets };
    let (square_count, degree_sum) = (captures.grid.open_count(), offsets.count_all_moves());
    let pair_census =
        SubgraphCensus { square_count, conflict_count: degree_sum as u128 / 2, ..SubgraphCensus::default() };
    if piece_count < 3 {
        return Some(Computation::from_answer("counting the pairs", pair_census));
    }
    let (segment_count, offset_count) =
        (offsets.terms.len() as f64, offsets.terms.iter().map(|term| term.segment.len as f64).sum());
    let seconds = offset_count * segment_count * (SECONDS_PER_QUADRATIC_SUM + SECONDS_PER_INTERSECTION * segment_count);
    let cost = Cost { seconds: seconds / run.threads() as f64, bytes: 200.0 * CHUNK_COUNT as f64 * segment_count };
    Some(Computation::new("degrees and triangles, from the offsets", cost, move |progress| {
        let chunks = offsets.terms.iter().flat_map(|&term| split_into_chunks(term)).collect();
        let sums = progress.run.map_parallel_if(seconds > 1e-3, chunks, |chunk| {
            compute_pair_sums(&offsets, chunk, offset_count, progress)
        })?;
        let pair_count: BigInt = sums.iter().map(|sums| &sums.pair_count).sum();
        let conflicting_pair_count: BigInt = sums.iter().map(|sums| &sums.conflicting_pair_count).sum();
        let (wedge_count, triangle_count) = (
            compute_exact_mean(&convert_to_unsigned(pair_count - degree_sum)?, 2)?,
            compute_exact_mean(&convert_to_unsigned(conflicting_pair_count)?, 6)?,
        );
        Ok(SubgraphCensus { wedge_count, triangle_count, ..pair_census })
    }))
}

fn split_into_chunks(SignedSegment { segment, coefficient }: SignedSegment) -> impl Iterator<Item = SignedSegment> {
    let compute_chunk_span = move |chunk_index: i64| {
        Span::new(segment.len * chunk_index / CHUNK_COUNT, segment.len * (chunk_index + 1) / CHUNK_COUNT - 1)
    };
    (0..CHUNK_COUNT).filter_map(move |chunk_index| {
        Some(SignedSegment { segment: segment.get_subsegment(compute_chunk_span(chunk_index))?, coefficient })
    })
}

/// Computes the terms of the sums whose first offset is in `first_offsets`. `offset_count` is the total for progress
/// reporting.
fn compute_pair_sums(
    offsets: &OffsetSegments,
    first_offsets: SignedSegment,
    offset_count: f64,
    progress: ProgressTracker,
) -> Result<PairSums> {
    let mut sums = PairSums::default();
    for first_offset in first_offsets.segment.iter_squares() {
        let count_triangles = |SignedSegment { segment, coefficient }| {
            let count_positions = |second_offsets| {
                segment
                    .intersect(second_offsets)
                    .map_or(0, |intersection| offsets.count_origins(first_offset, intersection))
            };
            i128::from(coefficient) * SignedSegment::sum_terms(&offsets.terms, count_positions)
        };
        sums.pair_count += offsets.count_moves_with_offset(first_offset);
        sums.conflicting_pair_count += offsets.translate_terms(first_offset).map(count_triangles).sum::<i128>();
        progress.advance_by(1.0, offset_count)?;
    }
    Ok(PairSums {
        pair_count: sums.pair_count * first_offsets.coefficient,
        conflicting_pair_count: sums.conflicting_pair_count * first_offsets.coefficient,
    })
}
