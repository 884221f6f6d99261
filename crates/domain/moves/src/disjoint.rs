//! Decomposes the moves on a board without wrapping into leaps and rides with pairwise disjoint destinations.

use boardcount_board::Square;
use boardcount_math::sort_short_list;
use boardcount_piece::{Hop, Offset};

use super::cone::cross_product;
use super::{Moves, Segment};

const MAX_LEAPS: u64 = 1 << 16;

/// The moves of a piece, such that no two of them share a destination.
pub struct DisjointMoves {
    pub leaps: Vec<Offset>,
    /// No two are parallel.
    pub rides: Vec<Ride>,
}

/// A move of 1 to `max_steps` repetitions of `step`.
#[derive(Clone, Copy)]
pub struct Ride {
    pub step: Offset,
    pub max_steps: u64,
}

impl Ride {
    /// The offsets of the ride on an empty board.
    pub fn to_segment(self) -> Segment {
        Segment::from_ride(self.step, self.max_steps)
    }
}

impl DisjointMoves {
    /// `map_offset` maps each leap or step to its representative, or to `None` to drop it. Returns `None` if some move
    /// is neither a leap nor a ride, or if the overlap of two moves depends on the walls.
    pub fn new(moves: &Moves, map_offset: impl Fn(Offset) -> Option<Offset>) -> Option<Self> {
        let has_hopper = moves.rays.iter().any(|ray| ray.hop != Hop::Never);
        if moves.grid.has_wrap() || moves.has_conditional_steps() || has_hopper || moves.leaps.len() > MAX_LEAPS {
            return None;
        }
        let candidate_rides = moves
            .rays
            .iter()
            .filter_map(|ray| Some(Ride { step: map_offset(ray.step)?, max_steps: moves.count_ray_steps(ray) }));
        let mut rides: Vec<Ride> = Vec::new();
        for ride in candidate_rides.filter(|ride| ride.max_steps > 0) {
            match rides.iter_mut().find(|other| cross_product(other.step, ride.step) == 0) {
                Some(other) if other.step == ride.step => other.max_steps = other.max_steps.max(ride.max_steps),
                Some(_) => return None,
                None => rides.push(ride),
            }
        }
        let mut leaps = Vec::new();
        for leap in moves.leaps.iter_offsets().filter_map(map_offset) {
            match rides.iter().find_map(|ride| ride.to_segment().find_index(Square::new(leap.rows, leap.cols))) {
                Some(step_index) if step_index > 0 && moves.grid.has_walls => return None,
                Some(_) => {}
                None => leaps.push(leap),
            }
        }
        sort_short_list(&mut leaps, Ord::cmp);
        leaps.dedup();
        Some(Self { leaps, rides })
    }
}
