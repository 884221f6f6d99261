//! Short routes on a huge board, by iterative deepening over segments of squares, with no visited set.
//!
//! A goal is two moves from a square if a segment from that square intersects one that leads to the goal. Earlier moves
//! are enumerated with iterative broadening: first a sample of each segment, which usually finds a route if one exists,
//! then larger samples. The depth grows only after all squares have failed, so the first route found is a shortest one.
//! Ruling out m moves costs degree^(m - 2).

use boardcount_board::Square;
use boardcount_moves::{Segment, SegmentGenerator, SignedSegment};
use boardcount_runtime::machine::costs::segment_arithmetic::SECONDS_PER_INTERSECTION;
use boardcount_runtime::{Computation, Cost, Result, Run};

use super::problem::ReachProblem;
use super::route::{self, RouteKey};

/// Longer routes are left to the breadth-first search.
const MAX_MOVES: u64 = 7;

/// The number of squares sampled at each end of a segment and in its middle, and its growth factor per round.
const INITIAL_SAMPLE_SIZE: i64 = if cfg!(test) { 1 } else { 16 };
const SAMPLE_GROWTH_FACTOR: i64 = 4;

/// The limit on the segments of all goals together, or of all starts.
const MAX_SEGMENTS: f64 = 1e4;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum RouteOutcome {
    /// A shortest route, in user coordinates.
    Route(Vec<Square>),
    NoRoute,
    Unknown,
}

struct SegmentSearch<'a> {
    generator: SegmentGenerator<'a>,
    /// The squares from which one move leads to a goal, with that goal.
    last_move_sources: Vec<(Segment, Square)>,
    remaining_seconds: f64,
    /// Whether the current round has skipped any square.
    has_skipped_squares: bool,
    best_route: Option<(RouteKey, Vec<Square>)>,
    run: &'a Run,
}

/// Searches for a shortest route until the estimated time exceeds `max_seconds`. The goals must be open.
pub(super) fn find_route(problem: &ReachProblem, max_seconds: f64, run: &Run) -> Result<RouteOutcome> {
    let (grid, goals) = (&problem.moves.grid, problem.goals.as_deref().unwrap_or_default());
    if let Some(&goal) = goals.iter().find(|&&goal| problem.starts.has_square(goal)) {
        return Ok(RouteOutcome::Route(vec![grid.to_user_square(goal)]));
    }
    let is_in_range = |&move_count: &u64| {
        let area =
            problem.starts.bounding_box.expand_by(problem.moves.compute_offset_bounds(), move_count).clip_to_grid(grid);
        goals.iter().any(|&goal| area.contains(goal, grid))
    };
    let Some(min_moves) = (1..=MAX_MOVES).find(is_in_range) else { return Ok(RouteOutcome::Unknown) };
    let has_few_segments = |generator: &SegmentGenerator| {
        generator.segments_per_square * goals.len().max(problem.starts.len()) as f64 <= MAX_SEGMENTS
    };
    let Some(generator) = SegmentGenerator::new(&problem.moves).filter(has_few_segments) else {
        return Ok(RouteOutcome::Unknown);
    };
    let reverse_generator = generator.to_reversed();
    let iter_segments_into =
        |&goal: &Square| reverse_generator.generate_segments(goal).into_iter().map(move |segment| (segment, goal));
    let last_move_sources: Vec<_> = goals.iter().flat_map(iter_segments_into).collect();
    if last_move_sources.is_empty() {
        return Ok(RouteOutcome::NoRoute);
    }
    let mut search = SegmentSearch {
        generator,
        last_move_sources,
        remaining_seconds: max_seconds,
        has_skipped_squares: false,
        best_route: None,
        run,
    };
    for move_count in min_moves..=problem.max_moves.min(MAX_MOVES) {
        match search.search_at_depth(&problem.starts, move_count)? {
            RouteOutcome::NoRoute => {}
            outcome => return Ok(outcome),
        }
    }
    Ok(if problem.max_moves <= MAX_MOVES { RouteOutcome::NoRoute } else { RouteOutcome::Unknown })
}

/// Plans the count of the squares reached in one move. Returns `None` for any other move limit.
pub(super) fn plan_count<'a>(problem: &ReachProblem<'a>) -> Option<Computation<'a, u64>> {
    let generator = (problem.max_moves == 1).then(|| SegmentGenerator::new(&problem.moves))??;
    let (starts, includes_starts) = (problem.starts.clone(), !problem.is_exact_length);
    let segment_count = generator.segments_per_square * starts.len() as f64;
    // Segments from different starts intersect, and each intersection is compared with all later segments.
    let term_count = segment_count + segment_count * segment_count / 4.0;
    let cost = Cost {
        seconds: generator.seconds_per_square * starts.len() as f64
            + SECONDS_PER_INTERSECTION * segment_count * term_count,
        bytes: 3.0 * size_of::<SignedSegment>() as f64 * term_count,
    };
    Some(Computation::new("the sizes of segments of squares", cost, move |progress| {
        let iter_segments_from = |&start: &Square| {
            generator.generate_segments(start).into_iter().chain(includes_starts.then_some(Segment::from_square(start)))
        };
        let segments =
            starts.iter().flat_map(iter_segments_from).take_while(|_| progress.advance_by(1.0, segment_count).is_ok());
        let count = SignedSegment::count_squares(&SignedSegment::build_union(segments));
        progress.run.check_cancelled().map(|()| count as u64)
    }))
}

impl SegmentSearch<'_> {
    /// Searches for a route of `move_count` moves. Requires that no shorter route exists.
    fn search_at_depth(&mut self, starts: &[Square], move_count: u64) -> Result<RouteOutcome> {
        let mut sample_size = INITIAL_SAMPLE_SIZE;
        loop {
            self.has_skipped_squares = false;
            starts.iter().try_for_each(|&start| self.extend_route(&mut vec![start], move_count, sample_size))?;
            match self.best_route.take() {
                Some((_, route)) => {
                    return Ok(RouteOutcome::Route(
                        route.into_iter().map(|square| self.generator.moves.grid.to_user_square(square)).collect(),
                    ));
                }
                None if self.remaining_seconds < 0.0 => return Ok(RouteOutcome::Unknown),
                None if self.has_skipped_squares => sample_size *= SAMPLE_GROWTH_FACTOR,
                None => return Ok(RouteOutcome::NoRoute),
            }
        }
    }

    /// Tries to extend `route` to a goal in `remaining_moves` moves.
    fn extend_route(&mut self, route: &mut Vec<Square>, remaining_moves: u64, sample_size: i64) -> Result<()> {
        self.run.check_cancelled()?;
        let from = route[route.len() - 1];
        let segments = if remaining_moves == 1 {
            vec![Segment::from_square(from)]
        } else {
            self.generator.generate_segments(from)
        };
        self.remaining_seconds -= self.generator.seconds_per_square;
        for segment in segments {
            if remaining_moves <= 2 {
                self.complete_route(&route[..route.len() - usize::from(remaining_moves == 1)], segment);
                continue;
            }
            let (indices, is_exhaustive) = sample_indices(segment.len, sample_size);
            self.has_skipped_squares |= !is_exhaustive;
            for index in indices {
                if self.remaining_seconds < 0.0 {
                    return Ok(());
                }
                route.push(segment.get_square(index));
                self.extend_route(route, remaining_moves - 1, sample_size)?;
                route.pop();
            }
        }
        Ok(())
    }

    /// Updates `best_route` with the best extension of `route` through one of `squares` to a goal.
    fn complete_route(&mut self, route: &[Square], squares: Segment) {
        self.remaining_seconds -= SECONDS_PER_INTERSECTION * self.last_move_sources.len() as f64;
        for (waypoints, goal) in self
            .last_move_sources
            .iter()
            .filter_map(|&(last_segment, goal)| Some((squares.intersect(last_segment)?, goal)))
        {
            let build_route_through = |index| {
                let full_route = [route, &[waypoints.get_square(index), goal]].concat();
                (route::compute_sort_key(&full_route, &self.generator.moves.grid), full_route)
            };
            // The sum of the squared lengths is convex along a segment.
            let mut indices = waypoints.index_span();
            while indices.len() > 1 {
                let middle = indices.first.midpoint(indices.last);
                if build_route_through(middle) < build_route_through(middle + 1) {
                    indices.last = middle
                } else {
                    indices.first = middle + 1
                }
            }
            self.best_route = self.best_route.take().into_iter().chain([build_route_through(indices.first)]).min();
        }
    }
}

/// Returns a sample of the indices in `0..len`: the first `sample_size`, the last `sample_size` and `sample_size`
/// between them. Also returns whether the sample contains every index.
fn sample_indices(len: i64, sample_size: i64) -> (impl Iterator<Item = i64>, bool) {
    let (middle_len, is_exhaustive) = (len - 2 * sample_size, len <= 3 * sample_size);
    let stride = middle_len / sample_size;
    let get_sample = move |index: i64| match (index / sample_size, index % sample_size) {
        _ if is_exhaustive => index,
        (0, index_from_start) => index_from_start,
        // A constant stride could miss the only residue class that contains a route.
        (1, stride_index) => sample_size + stride_index * stride + stride_index % stride,
        (_, index_from_end) => len - 1 - index_from_end,
    };
    ((0..len.min(3 * sample_size)).map(get_sample), is_exhaustive)
}
