//! Executes a scan. Moves from earlier lines add whole lines at once; only moves within a line go square by square.

use boardcount_board::grid::BLOCKED;
use boardcount_math::sort_short_list;
use boardcount_moves::SquareSet;
use boardcount_piece::Offset;
use boardcount_runtime::{ProgressTracker, Result};
use num_bigint::BigUint;
use num_traits::Zero;

use super::arithmetic::Arithmetic;
use super::basis::{ScanBasis, gather_cells};
use super::line_buffer::{Line, LineBuffer};
use super::scan_moves::{Ride, ScanMoves};
use crate::problem::WalkProblem;

/// The state of a ride that crosses lines.
struct RideState<C> {
    ride: Ride,
    /// For each square, the number of walks that can continue the ride from it or through it.
    prefix_sums: LineBuffer<C>,
    /// For a ride of limited range, the number of consecutive wall-free squares that end at each square.
    wall_free_lengths: LineBuffer<u32>,
}

struct Scan<A: Arithmetic> {
    arithmetic: A,
    has_walls: bool,
    counts: LineBuffer<A::Count>,
    /// The leaps that cross lines.
    leaps: Vec<Offset>,
    ride_states: Vec<RideState<A::Count>>,
    /// The moves that stay within their line. A leap is given by its distance in positions.
    in_line_leaps: Vec<usize>,
    in_line_ride: Option<Ride>,
}

/// Returns the result of `problem`. `scan_moves` must be in the coordinates of `basis`.
pub(super) fn count_walks<A: Arithmetic>(
    problem: &WalkProblem,
    basis: &ScanBasis,
    scan_moves: &ScanMoves,
    arithmetic: A,
    progress: ProgressTracker,
) -> Result<Vec<BigUint>> {
    let (grid, area) = (&problem.moves.grid, basis.area);
    let list_coordinates = |endpoints: &SquareSet| {
        let squares_in_area = endpoints.iter().filter(|&&square| area.contains(square, grid));
        let mut coordinates: Vec<Offset> = squares_in_area.map(|&square| basis.transform_square(square)).collect();
        sort_short_list(&mut coordinates, Ord::cmp);
        coordinates
    };
    let [starts, endpoints] =
        [&problem.starts, &problem.ends].map(|endpoints| endpoints.as_ref().map(list_coordinates));
    let mut scan = Scan::new(scan_moves, arithmetic, grid.has_walls);
    let mut map = vec![BigUint::ZERO; if problem.is_per_square { area.square_count() as usize } else { 0 }];
    let (one, mut total, mut scratch) = (A::Count::from(1), A::Count::zero(), Vec::new());
    let (stored_line_count, mut map_bytes) = (scan_moves.count_stored_lines(), 0.0);

    for line_index in basis.compute_line_span().iter() {
        let (positions, squares) = basis.get_line(line_index);
        let (line, cells) = (Line { index: line_index, positions }, gather_cells(squares, grid, &mut scratch));
        let mut counts = scan.sum_incoming_counts(line);
        for_each_index(starts.as_deref(), line, |index| arithmetic.add(&mut counts[index], &one));
        // The size of exact counts is known only during execution, so memory is checked for each line.
        if let Some(bytes) = A::estimate_bytes(&counts) {
            let line_bytes = bytes + scan_moves.estimate_growth_bytes(counts.len() as f64);
            progress.run.check_memory(map_bytes + stored_line_count * line_bytes, "summing these walks")?;
        }
        scan.apply_in_line_moves(&mut counts, cells);
        if problem.is_per_square {
            let indices = squares.iter_squares().filter_map(|square| area.find_index(square, grid));
            indices.zip(&counts).for_each(|(index, count)| map[index] = count.clone().into());
            map_bytes += A::estimate_bytes(&counts).unwrap_or(0.0);
        } else {
            for_each_index(endpoints.as_deref(), line, |index| arithmetic.add(&mut total, &counts[index]));
        }
        scan.finish_line(line, counts, cells);
        progress.advance_by(positions.len() as f64, area.square_count())?;
    }
    Ok(if problem.is_per_square { map } else { vec![total.into()] })
}

/// Calls `visit` with the index in `line` of each of the sorted `squares` on it, or with every index for `None`.
fn for_each_index(squares: Option<&[Offset]>, line: Line, visit: impl FnMut(usize)) {
    let Some(squares) = squares else { return (0..line.positions.len() as usize).for_each(visit) };
    let suffix = &squares[squares.partition_point(|square| square.rows < line.index)..];
    let squares_on_line = suffix.iter().take_while(|square| square.rows == line.index);
    squares_on_line.map(|square| (square.cols - line.positions.first) as usize).for_each(visit);
}

fn add_slice<A: Arithmetic>(arithmetic: A, sums: &mut [A::Count], (first_index, addends): (usize, &[A::Count])) {
    sums[first_index..].iter_mut().zip(addends).for_each(|(sum, other)| arithmetic.add(sum, other));
}

fn clear_blocked_counts<A: Arithmetic>(counts: &mut [A::Count], cells: &[u8]) {
    counts.iter_mut().zip(cells).for_each(|(count, &cell)| A::zero_unless(count, cell != BLOCKED));
}

impl<A: Arithmetic> Scan<A> {
    fn new(scan_moves: &ScanMoves, arithmetic: A, has_walls: bool) -> Self {
        let build_state = |&ride: &Ride| {
            let history_len = ride.range.map_or(0, |_| ride.step.rows);
            RideState {
                ride,
                prefix_sums: LineBuffer::new(ride.step.rows),
                wall_free_lengths: LineBuffer::new(history_len),
            }
        };
        Self {
            arithmetic,
            has_walls,
            counts: LineBuffer::new(scan_moves.compute_history_len()),
            leaps: scan_moves.leaps.iter().copied().filter(|leap| leap.rows > 0).collect(),
            ride_states: scan_moves.rides.iter().filter(|ride| ride.step.rows > 0).map(build_state).collect(),
            in_line_leaps: scan_moves
                .leaps
                .iter()
                .filter(|leap| leap.rows == 0)
                .map(|leap| leap.cols as usize)
                .collect(),
            in_line_ride: scan_moves.rides.iter().copied().find(|ride| ride.step.rows == 0),
        }
    }

    /// Counts the walks whose last move comes from an earlier line, ignoring the blocked squares of `line`.
    fn sum_incoming_counts(&mut self, line: Line) -> Vec<A::Count> {
        let mut counts = self.counts.take_line(line);
        counts.iter_mut().for_each(Zero::set_zero);
        let leaps = self.leaps.iter().map(|&leap| self.counts.get_sources(line, leap));
        let rides = self.ride_states.iter().map(|state| state.prefix_sums.get_sources(line, state.ride.step));
        leaps.chain(rides).for_each(|sources| add_slice(self.arithmetic, &mut counts, sources));
        counts
    }

    /// Adds the moves within the line, and zeroes its blocked squares.
    fn apply_in_line_moves(&self, counts: &mut [A::Count], cells: &[u8]) {
        match (&self.in_line_leaps[..], self.in_line_ride) {
            ([], None) => clear_blocked_counts::<A>(counts, cells),
            ([], Some(Ride { step: Offset { cols: 1, .. }, range: None })) => self.apply_unit_ride(counts, cells),
            _ => self.apply_general_moves(counts, cells),
        }
    }

    /// [`Self::apply_general_moves`] for the most common case, whose single prefix sum stays in a register.
    fn apply_unit_ride(&self, counts: &mut [A::Count], cells: &[u8]) {
        let (arithmetic, mut sum) = (self.arithmetic, A::Count::zero());
        for (count, &cell) in counts.iter_mut().zip(cells) {
            if cell == BLOCKED {
                count.set_zero();
                A::zero_unless(&mut sum, !self.has_walls);
            } else {
                arithmetic.add(count, &sum);
                arithmetic.add(&mut sum, count);
            }
        }
    }

    fn apply_general_moves(&self, counts: &mut [A::Count], cells: &[u8]) {
        let (arithmetic, stride) = (self.arithmetic, self.in_line_ride.map_or(0, |ride| ride.step.cols as usize));
        let range = self.in_line_ride.and_then(|ride| ride.range).map_or(usize::MAX, |range| range as usize);
        // Each residue class of the index modulo `stride` has its own sum and its own distance from the last wall.
        let mut residue_states = vec![(A::Count::zero(), 0); stride];
        for ((index, &cell), residue) in cells.iter().enumerate().zip((0..stride.max(1)).cycle()) {
            let (earlier_counts, [count, ..]) = counts.split_at_mut(index) else { return };
            let sources = self.in_line_leaps.iter().filter_map(|&leap| index.checked_sub(leap));
            sources.for_each(|source| arithmetic.add(count, &earlier_counts[source]));
            residue_states.get(residue).inspect(|(sum, _)| arithmetic.add(count, sum));
            A::zero_unless(count, cell != BLOCKED);
            let Some((sum, wall_free_length)) = residue_states.get_mut(residue) else { continue };
            *wall_free_length = if self.has_walls && cell == BLOCKED { 0 } else { *wall_free_length + 1 };
            arithmetic.add(sum, count);
            A::zero_unless(sum, *wall_free_length > 0);
            if *wall_free_length > range {
                arithmetic.subtract(sum, &earlier_counts[index - range * stride]);
            }
        }
    }

    /// Stores the final `counts` of `line`, and extends the prefix sums of the rides through it.
    fn finish_line(&mut self, line: Line, counts: Vec<A::Count>, cells: &[u8]) {
        let arithmetic = self.arithmetic;
        for state in &mut self.ride_states {
            let (Ride { step, range }, mut sums) = (state.ride, state.prefix_sums.take_line(line));
            sums.clone_from_slice(&counts);
            add_slice(arithmetic, &mut sums, state.prefix_sums.get_sources(line, step));
            if self.has_walls {
                clear_blocked_counts::<A>(&mut sums, cells);
            }
            if let Some(range) = range {
                let wall_free_lengths = state.compute_wall_free_lengths(line, self.has_walls.then_some(cells));
                let (first_index, expired_counts) =
                    self.counts.get_sources(line, Offset::ZERO.add_steps(step, range.into()));
                let out_of_range_entries = sums[first_index..]
                    .iter_mut()
                    .zip(expired_counts)
                    .zip(&wall_free_lengths[first_index..])
                    .filter(|&(_, &wall_free_length)| wall_free_length > range);
                out_of_range_entries.for_each(|((sum, expired_count), _)| arithmetic.subtract(sum, expired_count));
                state.wall_free_lengths.store_line(line, wall_free_lengths);
            }
            state.prefix_sums.store_line(line, sums);
        }
        self.counts.store_line(line, counts);
    }
}

impl<C> RideState<C> {
    /// Computes the next line of [`Self::wall_free_lengths`]. `cells` is given if blocked squares are walls.
    fn compute_wall_free_lengths(&mut self, line: Line, cells: Option<&[u8]>) -> Vec<u32> {
        let mut wall_free_lengths = self.wall_free_lengths.take_line(line);
        wall_free_lengths.fill(1);
        let (first_index, previous_lengths) = self.wall_free_lengths.get_sources(line, self.ride.step);
        wall_free_lengths[first_index..]
            .iter_mut()
            .zip(previous_lengths)
            .for_each(|(wall_free_length, previous_length)| *wall_free_length += previous_length);
        wall_free_lengths
            .iter_mut()
            .zip(cells.unwrap_or_default())
            .for_each(|(wall_free_length, &cell)| *wall_free_length *= u32::from(cell != BLOCKED));
        wall_free_lengths
    }
}
