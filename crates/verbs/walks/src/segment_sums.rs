//! Counts short walks on a huge board from segments of squares, without a table of counts.
//!
//! The last two moves have a closed form. With explicit ends, it is the size of the intersections of the segments from
//! a square with those into an end. Without ends, on a plain board, it is the number of offsets that fit along each
//! segment. Earlier moves are enumerated, so m moves cost degree^(m - 2).

use boardcount_board::Square;
use boardcount_math::Modulus;
use boardcount_moves::{Area, OffsetSegments, Segment, SegmentGenerator, SignedSegment};
use boardcount_runtime::machine::costs::segment_arithmetic::{
    SECONDS_PER_CONCAVE_SUM, SECONDS_PER_INTERSECTION, SECONDS_PER_QUADRATIC_SUM,
};
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result};
use num_bigint::BigInt;

use super::engine::CountPlan;
use super::problem::WalkProblem;

/// Longer walks are too many to enumerate, even for a piece of low degree.
const MAX_MOVES: u64 = 24;

/// The bytes per term in a `Vec` that grows by doubling.
const BYTES_PER_TERM: f64 = 2.0 * size_of::<SignedSegment>() as f64;

/// The part of a walk that follows the move from the last enumerated square.
enum WalkSuffix {
    /// The walk ends with that move.
    Empty,
    /// Any one more move.
    AnyMove(OffsetSegments),
    /// The number of completions from each square, as inclusion-exclusion terms.
    Completions(Vec<SignedSegment>),
}

struct WalkCounter<'a> {
    generator: SegmentGenerator<'a>,
    allows_stay: bool,
}

/// Returns `None` for a map or a sequence, or if the moves form too many segments.
pub(super) fn plan_count<'a>(problem: &'a WalkProblem, length: u64, modulus: Option<Modulus>) -> Option<CountPlan<'a>> {
    if problem.is_per_square || problem.sequence_lengths.is_some() || !(1..=MAX_MOVES).contains(&length) {
        return None;
    }
    let computation = match (&problem.starts, &problem.ends) {
        (Some(starts), ends) => plan_from_starts(
            SegmentGenerator::new(&problem.moves)?,
            problem.allows_stay,
            starts,
            ends.as_deref(),
            length,
        ),
        (None, Some(ends)) => plan_from_starts(
            SegmentGenerator::new(&problem.moves.to_reversed())?,
            problem.allows_stay,
            ends,
            None,
            length,
        ),
        (None, None) => plan_from_all_squares(problem, length)?,
    };
    let reduce_count = move |count: BigInt| Ok(vec![Modulus::reduce_optional(modulus, count.into_parts().1)]);
    Some((Area::ORIGIN, computation.map(reduce_count)))
}

fn plan_from_starts<'a>(
    generator: SegmentGenerator<'a>,
    allows_stay: bool,
    starts: &'a [Square],
    ends: Option<&'a [Square]>,
    length: u64,
) -> Computation<'a, BigInt> {
    let (grid, segment_count) = (generator.moves.grid, generator.segments_per_square);
    let offsets = (ends.is_none() && length > 1).then(|| OffsetSegments::new(&generator.moves, allows_stay)).flatten();
    let closed_form_move_count = if ends.is_some() || offsets.is_some() { length.min(2) } else { 1 };
    let (enumerated_move_count, end_count) =
        (length - closed_form_move_count, ends.map_or(0.0, |ends| ends.len() as f64));
    let generation_seconds =
        generator.seconds_per_square + SECONDS_PER_INTERSECTION * segment_count * segment_count / 2.0;
    let suffix_seconds = offsets.as_ref().map_or(SECONDS_PER_INTERSECTION * end_count * segment_count, |offsets| {
        SECONDS_PER_CONCAVE_SUM * offsets.estimate_sum_count()
    });
    let degree = generator.moves.estimate_degree() + f64::from(allows_stay);
    let node_count: f64 =
        (0..=enumerated_move_count).map(|depth| starts.len() as f64 * degree.powi(depth as i32)).sum();
    let cost = Cost {
        seconds: end_count * generation_seconds + node_count * (generation_seconds + segment_count * suffix_seconds),
        // Segments that wrap intersect each other many times.
        bytes: BYTES_PER_TERM
            * (end_count + length as f64)
            * segment_count
            * if grid.has_wrap() { segment_count / 4.0 } else { 1.0 },
    };
    Computation::new("sums over segments of squares", cost, move |progress| {
        let filter_open = |squares: &'a [Square]| squares.iter().copied().filter(move |&square| grid.is_open(square));
        let reverse_counter = WalkCounter { generator: generator.to_reversed(), allows_stay };
        let suffix = match ends {
            None => offsets.map_or(WalkSuffix::Empty, WalkSuffix::AnyMove),
            Some(ends) if length == 1 => WalkSuffix::Completions(
                filter_open(ends)
                    .map(|end| SignedSegment { segment: Segment::from_square(end), coefficient: 1 })
                    .collect(),
            ),
            Some(ends) => {
                let list_sources =
                    |end| progress.run.check_cancelled().map(|()| reverse_counter.list_destinations(end));
                WalkSuffix::Completions(filter_open(ends).map(list_sources).collect::<Result<Vec<_>>>()?.concat())
            }
        };
        let (counter, subtask) =
            (WalkCounter { generator, allows_stay }, progress.with_fraction(1.0, starts.len() as f64));
        filter_open(starts).map(|start| counter.count_walks(start, enumerated_move_count, &suffix, subtask)).sum()
    })
}

/// Plans the count of walks of one or two moves from every square of a plain board.
fn plan_from_all_squares(problem: &WalkProblem, length: u64) -> Option<Computation<'static, BigInt>> {
    let forward_offsets = (length <= 2).then(|| OffsetSegments::new(&problem.moves, problem.allows_stay))??;
    if length == 1 {
        return Some(Computation::from_answer(
            "counting where each move fits",
            forward_offsets.count_all_moves().into(),
        ));
    }
    // Each walk is counted at its middle square.
    let reverse_terms = OffsetSegments::new(&problem.moves.to_reversed(), problem.allows_stay)?.terms;
    let offset_count: f64 = reverse_terms.iter().map(|term| term.segment.len as f64).sum();
    let cost =
        Cost { seconds: SECONDS_PER_QUADRATIC_SUM * offset_count * forward_offsets.terms.len() as f64, bytes: 0.0 };
    Some(Computation::new("sums over segments of offsets", cost, move |progress| {
        let mut count = BigInt::ZERO;
        for SignedSegment { segment, coefficient } in reverse_terms {
            for offset in segment.iter_squares() {
                count += i128::from(coefficient) * forward_offsets.count_moves_with_offset(offset);
                progress.advance_by(1.0, offset_count)?;
            }
        }
        Ok(count)
    }))
}

impl WalkCounter<'_> {
    fn list_destinations(&self, from: Square) -> Vec<SignedSegment> {
        SignedSegment::build_union(
            self.generator
                .generate_segments(from)
                .into_iter()
                .chain(self.allows_stay.then_some(Segment::from_square(from))),
        )
    }

    /// Counts the walks from `from` that consist of `enumerated_move_count` moves, one more move, and `suffix`.
    fn count_walks(
        &self,
        from: Square,
        enumerated_move_count: u64,
        suffix: &WalkSuffix,
        progress: ProgressTracker,
    ) -> Result<BigInt> {
        let destinations = self.list_destinations(from);
        if enumerated_move_count == 0 {
            progress.advance_by(1.0, 1.0)?;
            return Ok(SignedSegment::sum_terms(&destinations, |squares| suffix.count_completions(squares)).into());
        }
        let subtask = progress.with_fraction(1.0, destinations.iter().map(|term| term.segment.len as f64).sum());
        let count_walks_through = |SignedSegment { segment, coefficient }| {
            let counts =
                segment.iter_squares().map(|next| self.count_walks(next, enumerated_move_count - 1, suffix, subtask));
            Ok(counts.sum::<Result<BigInt>>()? * coefficient)
        };
        destinations.into_iter().map(count_walks_through).sum()
    }
}

impl WalkSuffix {
    fn count_completions(&self, squares: Segment) -> i128 {
        match self {
            Self::Empty => squares.len.into(),
            Self::AnyMove(offsets) => offsets.count_moves_from(squares),
            Self::Completions(terms) => SignedSegment::sum_terms(terms, |suffix_squares| {
                squares.intersect(suffix_squares).map_or(0, |intersection| intersection.len.into())
            }),
        }
    }
}
