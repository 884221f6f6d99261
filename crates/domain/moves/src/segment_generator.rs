//! Generates the destinations of a square as a few segments, so that the cost of a ride is independent of its length.
//!
//! A ride is split at blocked squares, which are looked up in a list. If they are too many to list, or the piece is a
//! hopper, the ride is traced square by square.

use std::sync::Arc;

use boardcount_board::grid::BLOCKED;
use boardcount_board::{Grid, Square};
use boardcount_piece::{Hop, Offset, Ray};
use boardcount_runtime::Tuned;
use boardcount_runtime::machine::costs::segment_arithmetic::{
    SECONDS_PER_BLOCKED_SQUARE, SECONDS_PER_DESTINATION, SECONDS_PER_SEGMENT,
};

use super::{Area, Moves, Segment, Span};

/// The maximum length of the list of blocked squares.
const MAX_LISTED_BLOCKED_SQUARES: Tuned<usize> = Tuned { production: 1024, test: 4 };

/// Segments are compared pairwise, and holes or walls can split the moves into too many.
const MAX_SEGMENTS: f64 = 4096.0;

pub struct SegmentGenerator<'a> {
    pub moves: Moves<'a>,
    /// `None` if there are more than [`MAX_LISTED_BLOCKED_SQUARES`].
    blocked_squares: Option<Arc<[Square]>>,
    /// The estimated number of segments per square, and the time to generate them.
    pub segments_per_square: f64,
    pub seconds_per_square: f64,
}

impl<'a> SegmentGenerator<'a> {
    /// `None` if a square has too many segments.
    pub fn new(moves: &Moves<'a>) -> Option<Self> {
        let (grid, unsplit_segment_count) = (&moves.grid, moves.estimate_segment_count()?);
        let blocked_squares = list_blocked_squares(grid, MAX_LISTED_BLOCKED_SQUARES.get(moves.tuning));
        let blocked_count = blocked_squares
            .as_ref()
            .map_or_else(|| grid.area() - grid.open_count() as f64, |blocked_squares| blocked_squares.len() as f64);
        let leap_count = if grid.cells.is_some() { moves.leaps.len() as f64 } else { 0.0 };
        let traversed_square_count = if grid.has_walls { leap_count } else { moves.compute_max_degree() };
        let segments_per_square =
            1.0 + unsplit_segment_count + traversed_square_count * blocked_count / grid.area().max(1.0);
        let ride_seconds = match &blocked_squares {
            Some(_) if moves.rays.iter().all(|ray| ray.hop == Hop::Never) => {
                SECONDS_PER_BLOCKED_SQUARE * blocked_count * unsplit_segment_count
            }
            _ => SECONDS_PER_DESTINATION * moves.estimate_degree(),
        };
        let seconds_per_square =
            SECONDS_PER_SEGMENT * segments_per_square + SECONDS_PER_DESTINATION * leap_count + ride_seconds;
        (segments_per_square <= MAX_SEGMENTS).then(|| Self {
            moves: moves.clone(),
            blocked_squares,
            segments_per_square,
            seconds_per_square,
        })
    }

    /// Returns the generator for the reversed moves.
    pub fn to_reversed(&self) -> Self {
        Self { moves: self.moves.to_reversed(), blocked_squares: self.blocked_squares.clone(), ..*self }
    }

    /// Returns the destinations of the open `square`. Segments may overlap; those of a ride point away from `square`.
    pub fn generate_segments(&self, square: Square) -> Vec<Segment> {
        let (moves, grid) = (&self.moves, &self.moves.grid);
        let mut segments = Vec::with_capacity(self.segments_per_square as usize);
        if grid.cells.is_none() {
            segments.extend(
                moves
                    .iter_leap_segments()
                    .flat_map(|leaps| leaps.translate(square).clip_and_wrap(Area::from_grid(grid), grid)),
            );
        } else {
            moves.iter_leap_destinations(square).for_each(|to| append_square(&mut segments, to, Offset::new(0, 1)));
        }
        moves.for_each_conditional_step(square, |to| segments.push(Segment::from_square(to)));
        for ray in &moves.rays {
            match &self.blocked_squares {
                Some(blocked_squares) if ray.hop == Hop::Never => {
                    self.split_ride(blocked_squares, square, ray, &mut segments)
                }
                _ => moves.trace_ray(square, ray, |to, can_land| {
                    can_land.then(|| append_square(&mut segments, to, ray.step));
                    true
                }),
            }
        }
        segments
    }

    /// Appends the segments of `ray` from `from` that lie between `blocked_squares`, or before the first if they are
    /// walls.
    fn split_ride(&self, blocked_squares: &[Square], from: Square, ray: &Ray, segments: &mut Vec<Segment>) {
        let (grid, Some(ride)) = (&self.moves.grid, self.moves.build_ray_segment(ray)) else { return };
        for segment in ride.translate(from).clip_and_wrap(Area::from_grid(grid), grid) {
            let mut blocked_indices: Vec<i64> =
                blocked_squares.iter().filter_map(|&square| segment.find_index(square)).collect();
            blocked_indices.sort_unstable();
            let mut first_index = 0;
            for blocked_index in blocked_indices {
                segments.extend(segment.get_subsegment(Span::new(first_index, blocked_index - 1)));
                if grid.has_walls {
                    return;
                }
                first_index = blocked_index + 1;
            }
            segments.extend(segment.get_subsegment(Span::new(first_index, segment.len - 1)));
        }
    }
}

/// Appends `square`, extending the last segment if `square` lies one `step` past its end.
fn append_square(segments: &mut Vec<Segment>, square: Square, step: Offset) {
    match segments.last_mut() {
        Some(last_segment)
            if (last_segment.len == 1 || last_segment.step == step)
                && (Segment { step, ..*last_segment }).get_square(last_segment.len) == square =>
        {
            *last_segment = Segment::new(last_segment.first, step, last_segment.len + 1);
        }
        _ => segments.push(Segment::from_square(square)),
    }
}

/// Returns `None` if there are more than `max_count`.
fn list_blocked_squares(grid: &Grid, max_count: usize) -> Option<Arc<[Square]>> {
    /// The search within a chunk of this many cells is vectorised.
    const CHUNK_LEN: usize = 4096;
    let chunks = (0..).step_by(CHUNK_LEN).zip(grid.cells.unwrap_or_default().chunks(CHUNK_LEN));
    let cells = chunks
        .filter(|(_, cells)| cells.contains(&BLOCKED))
        .flat_map(|(first_index, cells)| (first_index..).zip(cells));
    let to_square = |index: i64| Square::new(index / grid.cols.len, index % grid.cols.len);
    let blocked_squares = cells.filter(|&(_, &cell)| cell == BLOCKED).map(|(index, _)| to_square(index));
    Some(blocked_squares.take(max_count + 1).collect::<Arc<[Square]>>())
        .filter(|blocked_squares| blocked_squares.len() <= max_count)
}
