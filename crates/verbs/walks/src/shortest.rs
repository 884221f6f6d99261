//! Counts shortest routes during a breadth-first search.
//!
//! A level is the set of squares at one distance. Each square adds its count to its successors in the next level. Only
//! two levels hold counts, and the cost is one addition per move of each square, regardless of the length of the
//! routes.

use boardcount_board::Square;
use boardcount_math::Modulus;
use boardcount_moves::Area;
use boardcount_runtime::machine::costs::shortest_route_count::SECONDS_PER_MOVE;
use boardcount_runtime::machine::costs::walk_dag_dp::SECONDS_PER_COUNT_BYTE;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result};
use num_bigint::BigUint;

use super::engine::CountPlan;
use super::problem::WalkProblem;

/// The bytes per square of a level, with a count that fits in one word.
const BYTES_PER_ENTRY: f64 = 32.0;

/// Squares get ids in order of discovery, so an id gives the level and the index in it. All starts share one id.
const UNVISITED_ID: u32 = 0;
const START_ID: u32 = 1;

/// An exact count or a residue.
trait Count: Clone + Into<BigUint> + From<u64> {
    fn add(&mut self, other: &Self, modulus: Option<Modulus>);
    fn estimate_bytes(&self) -> f64;
}

impl Count for BigUint {
    fn add(&mut self, other: &Self, _: Option<Modulus>) {
        *self += other;
    }

    fn estimate_bytes(&self) -> f64 {
        // The digits are a separate heap allocation.
        2.0 * BYTES_PER_ENTRY + self.bits() as f64 / 8.0
    }
}

impl Count for u64 {
    fn add(&mut self, other: &Self, modulus: Option<Modulus>) {
        modulus.inspect(|modulus| *self = modulus.add(*self, *other));
    }

    fn estimate_bytes(&self) -> f64 {
        BYTES_PER_ENTRY
    }
}

/// `problem` must have explicit starts. `distance` is the number of moves to the nearest end; with `None`, the result
/// is a map.
pub(super) fn plan_count<'a>(
    problem: &'a WalkProblem,
    distance: Option<u64>,
    modulus: Option<Modulus>,
) -> CountPlan<'a> {
    let area = problem.compute_walk_bounds(distance.unwrap_or(u64::MAX));
    let degree = problem.moves.estimate_degree();
    // A route that is longer than the side of the box is confined by walls, so it has few branches.
    let side_len = area.square_count().sqrt();
    let branching_depth = distance.map_or(side_len, |distance| side_len.min(distance as f64));
    let bytes_per_count = if modulus.is_some() { 8.0 } else { 8.0 + branching_depth * degree.max(1.0).log2() / 16.0 };
    let live_entry_count = if problem.is_per_square { area.square_count() } else { 4.0 * side_len };
    let ids_fit_u32 = area.square_count() < f64::from(u32::MAX);
    let seconds = if ids_fit_u32 {
        area.square_count() * (1.0 + degree) * (SECONDS_PER_MOVE + SECONDS_PER_COUNT_BYTE * bytes_per_count)
    } else {
        f64::INFINITY
    };
    let cost =
        Cost { seconds, bytes: 4.0 * area.square_count() + live_entry_count * (BYTES_PER_ENTRY + bytes_per_count) };
    let execute = move |progress: ProgressTracker| match modulus {
        Some(_) => count_routes::<u64>(problem, area, distance, modulus, progress),
        None => count_routes::<BigUint>(problem, area, distance, modulus, progress),
    };
    (area, Computation::new("sum over the levels of a search", cost, execute))
}

fn count_routes<C: Count>(
    problem: &WalkProblem,
    area: Area,
    distance: Option<u64>,
    modulus: Option<Modulus>,
    progress: ProgressTracker,
) -> Result<Vec<BigUint>> {
    let (moves, grid) = (&problem.moves, &problem.moves.grid);
    let find_index = |square| area.find_index(square, grid);
    let one = C::from(modulus.map_or(1, |modulus| 1 % modulus.get()));
    let mut level: Vec<(Square, C)> = problem.iter_starts(area).map(|start| (start, one.clone())).collect();
    let mut ids = vec![UNVISITED_ID; area.square_count() as usize];
    level.iter().filter_map(|&(start, _)| find_index(start)).for_each(|index| ids[index] = START_ID);
    let mut map = vec![BigUint::ZERO; if problem.is_per_square { ids.len() } else { 0 }];
    let mut fixed_bytes = (size_of_val(&ids[..]) + size_of_val(&map[..])) as f64;
    let (mut next_level, mut destinations) = (Vec::<(Square, C)>::new(), Vec::new());
    let (mut next_level_first_id, mut depth) = (START_ID + 1, 0);

    while !level.is_empty() && Some(depth) != distance {
        depth += 1;
        let depth_bounds = distance.map_or(area, |distance| problem.compute_bounds_at_depth(depth, distance));
        let level_bytes: f64 = level.iter().map(|(_, count)| count.estimate_bytes()).sum();
        let mut next_level_bytes = 0.0;
        progress.advance_by(level.len() as f64, area.square_count())?;
        for (square, count) in level.drain(..) {
            progress.run.check_cancelled()?;
            moves.collect_destinations(square, &mut destinations);
            let max_new_bytes = destinations.len() as f64 * count.estimate_bytes();
            progress
                .run
                .check_memory(fixed_bytes + level_bytes + next_level_bytes + max_new_bytes, "counting these routes")?;
            for &to in destinations.iter().filter(|&&to| depth_bounds.contains(to, grid)) {
                let Some(id) = find_index(to).map(|index| &mut ids[index]) else { continue };
                if *id == UNVISITED_ID {
                    *id = next_level_first_id + next_level.len() as u32;
                    next_level.push((to, count.clone()));
                    next_level_bytes += count.estimate_bytes();
                } else if *id >= next_level_first_id {
                    next_level[(*id - next_level_first_id) as usize].1.add(&count, modulus);
                }
            }
            if let Some(map_entry) = find_index(square).and_then(|index| map.get_mut(index)) {
                *map_entry = count.into();
            }
        }
        fixed_bytes += if problem.is_per_square { level_bytes } else { 0.0 };
        next_level_first_id += next_level.len() as u32;
        std::mem::swap(&mut level, &mut next_level);
    }
    if problem.is_per_square {
        return Ok(map);
    }
    let mut sum = C::from(0);
    level.iter().filter(|&&(square, _)| problem.is_end(square)).for_each(|(_, count)| sum.add(count, modulus));
    Ok(vec![sum.into()])
}
