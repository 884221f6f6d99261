//! One move as a sparse matrix in compressed sparse row form, for any piece on any board.
//!
//! A square's new count is a signed sum of table entries. The table holds the counts, followed by their prefix sums
//! along the lines of each family of parallel rays, so a ray costs two entries regardless of its length. Where two
//! terms reach the same square, a correcting entry subtracts the duplicate.

use std::ops::Range;

use boardcount_board::Square;
use boardcount_moves::{Area, Moves};
use boardcount_piece::{Hop, Offset, Ray};
use boardcount_runtime::{Result, Run};
use rustc_hash::FxHashMap;

pub(crate) struct MoveMatrix {
    pub(super) square_count: usize,
    /// For each ray family, the square indices in line order. Its prefix sums follow in the table, after a zero.
    pub(super) squares_by_family: Vec<Vec<u32>>,
    /// Square `s` adds the table entries that `column_indices` lists from `row_offsets[2s]` to `row_offsets[2s + 1]`,
    /// and subtracts those from there to `row_offsets[2s + 2]`.
    pub(super) row_offsets: Vec<usize>,
    pub(super) column_indices: Vec<u32>,
}

/// The rays parallel to `step`, in either direction, and their lines within the area.
struct RayFamily {
    step: Offset,
    rays: Vec<Ray>,
    /// The square indices, line by line.
    ordered_squares: Vec<u32>,
    /// For each square index, its position in `ordered_squares`.
    positions: Vec<u32>,
    /// Each line's range in `ordered_squares`, and whether the line is cyclic.
    lines: Vec<(Range<usize>, bool)>,
    /// The positions of the walls in `ordered_squares`, ascending.
    wall_positions: Vec<usize>,
}

/// Groups the rays by direction, up to sign. Returns each family's step and rays.
fn group_ray_families(reversed_moves: &Moves) -> Vec<(Offset, Vec<Ray>)> {
    let mut families = std::collections::BTreeMap::<_, Vec<_>>::new();
    for &ray in &reversed_moves.rays {
        families
            .entry(ray.step.max(reversed_moves.grid.normalize_offset(-ray.step).unwrap_or(ray.step)))
            .or_default()
            .push(ray);
    }
    families.into_iter().collect()
}

/// Returns the offsets that, on an empty board, belong to one ray family and also to another or to a leap.
fn find_overlapping_offsets(reversed_moves: &Moves, area: Area) -> Vec<Offset> {
    let (families, mut usage_by_offset) =
        (group_ray_families(reversed_moves), FxHashMap::<Offset, (usize, bool)>::default());
    for (family_index, (_, rays)) in families.iter().enumerate() {
        for offset in rays.iter().flat_map(|ray| {
            reversed_moves.iter_ray_offsets(ray).take_while(|&offset| area.can_fit_offset(offset, &reversed_moves.grid))
        }) {
            let is_leap = reversed_moves.leaps.contains(offset)
                || reversed_moves.lame_leaps.iter().any(|lame_leap| lame_leap.leap == offset);
            let (first_family_index, is_shared) = usage_by_offset.entry(offset).or_insert((family_index, is_leap));
            *is_shared |= *first_family_index != family_index;
        }
    }
    usage_by_offset.into_iter().filter(|&(_, (_, is_shared))| is_shared).map(|(offset, _)| offset).collect()
}

impl RayFamily {
    fn new(step: Offset, rays: Vec<Ray>, squares: &[Square], reversed_moves: &Moves, area: Area) -> Self {
        let grid = &reversed_moves.grid;
        let find_next_index = |index: usize, step| area.find_index(grid.apply_offset(squares[index], step)?, grid);
        let positions = vec![u32::MAX; squares.len()];
        let mut family =
            Self { step, rays, ordered_squares: Vec::new(), positions, lines: Vec::new(), wall_positions: Vec::new() };
        // After the lines that have a first square, only cyclic lines remain.
        let starts =
            (0..squares.len()).filter(|&index| find_next_index(index, -step).is_none()).map(|index| (index, false));
        for (start, is_cyclic) in starts.chain((0..squares.len()).map(|index| (index, true))) {
            let (first_position, mut current_index) = (family.ordered_squares.len(), Some(start));
            while let Some(index) = current_index.filter(|&index| family.positions[index] == u32::MAX) {
                family.positions[index] = family.ordered_squares.len() as u32;
                family.wall_positions.extend(grid.is_wall(squares[index]).then_some(family.ordered_squares.len()));
                family.ordered_squares.push(index as u32);
                current_index = find_next_index(index, step);
            }
            family.lines.extend(
                (family.ordered_squares.len() > first_position)
                    .then_some((first_position..family.ordered_squares.len(), is_cyclic)),
            );
        }
        family
    }

    /// Overwrites `ranges` with the disjoint ranges of `ordered_squares` that the rays reach from the square at
    /// `index`.
    fn collect_ranges(&self, index: usize, ranges: &mut Vec<Range<usize>>) {
        let position = self.positions[index] as usize;
        let (line, is_cyclic) = &self.lines[self.lines.partition_point(|(line, _)| line.end <= position)];
        let line_walls = &self.wall_positions[self.wall_positions.partition_point(|&wall| wall < line.start)
            ..self.wall_positions.partition_point(|&wall| wall < line.end)];
        let (line_len, preceding_wall_count) =
            (line.len() as i64, line_walls.partition_point(|&wall| wall < position) as i64);
        ranges.clear();
        for ray in &self.rays {
            let sign = if ray.step == self.step { 1 } else { -1 };
            let max_steps = if *is_cyclic {
                line_len - 1
            } else if sign > 0 {
                (line.end - 1 - position) as i64
            } else {
                (position - line.start) as i64
            };
            // The number of steps to the first (`wall_rank` 0) or second (1) wall, or past the end of the line.
            let count_steps_to_wall = |wall_rank: i64| {
                let wall_index =
                    if sign > 0 { preceding_wall_count + wall_rank } else { preceding_wall_count - 1 - wall_rank };
                let wall_index = if *is_cyclic && wall_rank < line_walls.len() as i64 {
                    wall_index.rem_euclid(line_walls.len() as i64)
                } else if *is_cyclic {
                    -1
                } else {
                    wall_index
                };
                let wall = usize::try_from(wall_index).ok().and_then(|wall_index| line_walls.get(wall_index));
                wall.map_or(max_steps + 1, |&wall| (sign * (wall as i64 - position as i64)).rem_euclid(line_len))
            };
            let (first_step, last_step) = match (ray.hop, count_steps_to_wall(0)) {
                (Hop::Never, wall_step) => (1, wall_step - 1),
                (Hop::Grasshopper, screen_step) => (screen_step + 1, screen_step + 1),
                (Hop::ContraGrasshopper, 2..) => continue,
                (Hop::Cannon | Hop::ContraGrasshopper, screen_step) => (screen_step + 1, count_steps_to_wall(1) - 1),
            };
            let last_step = last_step
                .min(max_steps)
                .min(ray.max_step_count.map_or(i64::MAX, |range| range.min(i64::MAX as u64) as i64));
            let (min_offset, max_offset) = if sign > 0 { (first_step, last_step) } else { (-last_step, -first_step) };
            for wrap_offset in [-line_len, 0, line_len].into_iter().filter(|_| first_step <= last_step) {
                let clip_to_line = |offset: i64| {
                    (position as i64 + offset + wrap_offset).clamp(line.start as i64, line.end as i64) as usize
                };
                ranges.extend(
                    Some(clip_to_line(min_offset)..clip_to_line(max_offset + 1)).filter(|range| !range.is_empty()),
                );
            }
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, previous| {
            let is_contiguous = next.start <= previous.end;
            previous.end = if is_contiguous { previous.end.max(next.end) } else { previous.end };
            is_contiguous
        });
    }
}

impl MoveMatrix {
    /// Returns estimates, per square, of the number of table entries and of the number of entries that its sum reads.
    pub(crate) fn estimate_size_per_square(moves: &Moves, area: Area) -> (f64, f64) {
        const MAX_ENUMERATED_STEPS: f64 = 1e6;
        let step_count: f64 = moves.rays.iter().map(|ray| moves.count_ray_steps(ray) as f64).sum();
        let overlap_count =
            if step_count < MAX_ENUMERATED_STEPS { find_overlapping_offsets(moves, area).len() } else { 0 };
        let leap_count = Moves { rays: Vec::new(), ..moves.clone() }.estimate_degree();
        (1.0 + group_ray_families(moves).len() as f64, 1.0 + leap_count + (2 * moves.rays.len() + overlap_count) as f64)
    }

    /// Drops the moves that leave `area`. The table must have fewer than 2^32 entries.
    pub(crate) fn new(moves: &Moves, allows_stay: bool, area: Area, run: &Run) -> Result<Self> {
        let (grid, reversed_moves) = (&moves.grid, moves.to_reversed());
        let (squares, overlapping_offsets): (Vec<Square>, _) =
            (area.iter_squares(grid).collect(), find_overlapping_offsets(&reversed_moves, area));
        let families = group_ray_families(&reversed_moves)
            .into_iter()
            .map(|(step, rays)| RayFamily::new(step, rays, &squares, &reversed_moves, area));
        let families: Vec<RayFamily> = families.collect();
        let non_ray_moves = Moves { rays: Vec::new(), ..reversed_moves.clone() };
        let (mut row_offsets, mut column_indices, mut subtracted_indices) = (vec![0], Vec::new(), Vec::new());
        let (mut sources, mut ranges) = (Vec::new(), vec![Vec::new(); families.len()]);
        for (index, &square) in squares.iter().enumerate() {
            run.check_cancelled()?;
            if grid.is_open(square) {
                non_ray_moves.collect_destinations(square, &mut sources);
                sources.extend(allows_stay.then_some(square));
                let first_leap_index = column_indices.len();
                column_indices.extend(
                    sources.iter().filter_map(|&source| area.find_index(source, grid)).map(|source| source as u32),
                );
                let leap_range = first_leap_index..column_indices.len();
                for (family_index, (family, ranges)) in families.iter().zip(&mut ranges).enumerate() {
                    let sums_offset = squares.len() + family_index * (squares.len() + 1);
                    family.collect_ranges(index, ranges);
                    column_indices.extend(ranges.iter().map(|range| (sums_offset + range.end) as u32));
                    subtracted_indices.extend(ranges.iter().map(|range| (sums_offset + range.start) as u32));
                }
                for source in overlapping_offsets
                    .iter()
                    .filter_map(|&offset| area.find_index(grid.apply_offset(square, offset)?, grid))
                {
                    let covers_source = |(family, ranges): &(&RayFamily, &Vec<Range<usize>>)| {
                        ranges.iter().any(|range| range.contains(&(family.positions[source] as usize)))
                    };
                    let multiplicity = families.iter().zip(&ranges).filter(covers_source).count()
                        + usize::from(column_indices[leap_range.clone()].contains(&(source as u32)));
                    subtracted_indices.extend(std::iter::repeat_n(source as u32, multiplicity.saturating_sub(1)));
                }
            }
            row_offsets.push(column_indices.len());
            column_indices.append(&mut subtracted_indices);
            row_offsets.push(column_indices.len());
        }
        Ok(Self {
            square_count: squares.len(),
            squares_by_family: families.into_iter().map(|family| family.ordered_squares).collect(),
            row_offsets,
            column_indices,
        })
    }
}
