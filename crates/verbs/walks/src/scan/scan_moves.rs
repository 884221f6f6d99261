//! The leaps and rides that a scan sums, and the number of earlier lines that they read.

use boardcount_moves::{self as moves, Area, DisjointMoves, Moves};
use boardcount_piece::Offset;

use super::basis::ScanBasis;

#[derive(Clone, Copy)]
pub(super) struct Ride {
    pub(super) step: Offset,
    /// The maximum number of steps, or `None` if the box is the tighter limit.
    pub(super) range: Option<u32>,
}

pub(super) struct ScanMoves {
    pub(super) leaps: Vec<Offset>,
    pub(super) rides: Vec<Ride>,
}

impl ScanMoves {
    /// Returns the moves that fit in `area`, or `None` if they cannot be made disjoint.
    pub(super) fn new(moves: &Moves, area: Area) -> Option<Self> {
        let fits_area = |offset: Offset| area.can_fit_offset(offset, &moves.grid);
        let DisjointMoves { leaps, rides } = DisjointMoves::new(moves, |offset| fits_area(offset).then_some(offset))?;
        let convert_ride = |moves::Ride { step, max_steps }| {
            let is_limited = fits_area(step.add_steps(step, max_steps as i64));
            Ride { step, range: is_limited.then_some(max_steps as u32) }
        };
        Some(Self { leaps, rides: rides.into_iter().map(convert_ride).collect() })
    }

    /// Converts the moves to the coordinates of `basis`. Returns `None` unless every move leads forward.
    pub(super) fn to_basis(&self, basis: &ScanBasis) -> Option<Self> {
        let transform_forward =
            |offset: Offset| Some(basis.transform_offset(offset)).filter(|&transformed| transformed > Offset::ZERO);
        let rides = self.rides.iter().map(|ride| Some(Ride { step: transform_forward(ride.step)?, ..*ride }));
        let leaps = self.leaps.iter().map(|&leap| transform_forward(leap));
        Some(Self { leaps: leaps.collect::<Option<_>>()?, rides: rides.collect::<Option<_>>()? })
    }

    /// Returns the number of earlier lines whose counts are read.
    pub(super) fn compute_history_len(&self) -> i64 {
        let ride_depths = self.rides.iter().filter_map(|ride| Some(ride.step.rows * i64::from(ride.range?)));
        self.leaps.iter().map(|leap| leap.rows).chain(ride_depths).max().unwrap_or(0)
    }

    /// Returns the number of stored lines, of counts and of prefix sums together.
    pub(super) fn count_stored_lines(&self) -> f64 {
        let count_ride_lines = |ride: &Ride| (ride.step.rows + 1) as f64 * if ride.range.is_some() { 2.0 } else { 1.0 };
        (self.compute_history_len() + 1) as f64 + self.rides.iter().map(count_ride_lines).sum::<f64>()
    }

    /// Estimates how much in-line moves grow the exact counts of a line of `line_len` squares: one bit per earlier
    /// square.
    pub(super) fn estimate_growth_bytes(&self, line_len: f64) -> f64 {
        let mut steps = self.leaps.iter().chain(self.rides.iter().map(|ride| &ride.step));
        if steps.any(|step| step.rows == 0) { line_len * line_len / 16.0 } else { 0.0 }
    }
}
