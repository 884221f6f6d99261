//! Degrees and triangles on a flat board with blocked squares, from the ray length of each square along each line.
//!
//! Order the corners of a triangle row by row, so that every conflict points forwards. Unless all three lie on one
//! ride, a rider has only a few triangle shapes of each size, and one vectorised pass of comparisons counts the
//! positions at which a shape fits. The cost is the square count times the board's side length, and no graph is built.

use boardcount_board::grid::BLOCKED;
use boardcount_board::{Grid, Square};
use boardcount_moves::{Area, DisjointMoves, Moves, Segment};
use boardcount_piece::Offset;
use boardcount_runtime::machine::costs::triangle_counting::{SECONDS_PER_SHAPE_TEST, SECONDS_PER_VISIBILITY_ENTRY};
use boardcount_runtime::{Computation, Cost, Run};

use super::census::SubgraphCensus;
use super::ray_scan::{RayLengths, RayScanner, compute_start_area};

/// The maximum number of leaps and rides together. Planning enumerates the shapes from every triple of them.
const MAX_MOVE_KINDS: usize = 32;

/// The memory for a square's degree, its open flag and its `Ray`. Each ride adds a ray length.
const BYTES_PER_SQUARE: usize = 10;

/// One side of a triangle: `step_count` steps of a ride, or a leap if `step_count` is 0.
#[derive(Clone, Copy)]
struct TriangleSide {
    offset: Offset,
    /// The index of its table of ray lengths: that of the ride or, for a leap, the number of rides.
    table_index: usize,
    step_count: i16,
}

/// The sides between the first, second and third corner.
struct TriangleShape {
    first_to_second: TriangleSide,
    second_to_third: TriangleSide,
    first_to_third: TriangleSide,
}

/// A verification count rotates the board by 180 degrees, which preserves the conflicts.
pub(super) fn plan_census(
    captures: &Moves,
    piece_count: usize,
    is_verification: bool,
    run: &Run,
) -> Option<Computation<'static, SubgraphCensus>> {
    let (cells, has_walls) = (captures.grid.cells?, captures.grid.has_walls);
    let grid = Grid::from_axes(captures.grid.rows, captures.grid.cols);
    let moves = DisjointMoves::new(captures, |step| Some(step.max(-step)))?;
    let (kind_count, max_side_length) = (moves.leaps.len() + moves.rides.len(), grid.rows.len.max(grid.cols.len));
    if kind_count > MAX_MOVE_KINDS || max_side_length >= i16::MAX.into() {
        return None;
    }
    // Each step of one ride forms a shape with two other rides, or with a leap and itself.
    let max_shape_count = (moves.rides.len().pow(3) + 3 * moves.leaps.len()) as f64 * max_side_length as f64;
    let table_bytes = grid.area() * (BYTES_PER_SQUARE + size_of::<i16>() * moves.rides.len()) as f64;
    let bytes = table_bytes + max_shape_count * size_of::<TriangleShape>() as f64;
    if !run.fits_in_memory(bytes) {
        return None;
    }
    let shapes = if piece_count < 3 { Vec::new() } else { list_shapes(&moves) };
    let position_count: f64 = shapes.iter().map(|shape| shape.compute_anchor_area(&grid).square_count()).sum();
    let (scan_seconds, matching_seconds) =
        (SECONDS_PER_VISIBILITY_ENTRY * grid.area() * kind_count as f64, SECONDS_PER_SHAPE_TEST * position_count);
    let cost = Cost { seconds: scan_seconds + matching_seconds / run.threads() as f64, bytes };
    let mut is_open: RayLengths = cells.iter().map(|&cell| i16::from(cell != BLOCKED)).collect();
    if is_verification {
        is_open.reverse();
    }
    Some(Computation::new("degrees and triangles, from lines of sight", cost, move |progress| {
        let scanner = RayScanner { grid, has_walls, is_open };
        let (mut census, mut ray_tables) =
            scanner.scan_lines(&moves, progress.with_fraction(scan_seconds, scan_seconds + matching_seconds))?;
        ray_tables.push(scanner.is_open);
        // Walls may leave no line long enough for the larger shapes.
        let max_ray_lengths: Vec<i16> =
            ray_tables.iter().map(|ray_lengths| ray_lengths.iter().copied().max().unwrap_or(0)).collect();
        let matching_progress = progress.with_fraction(matching_seconds, scan_seconds + matching_seconds);
        let triangle_counts = progress.run.map_parallel_if(matching_seconds > 1e-3, shapes, |shape| {
            let may_fit = shape.sides().iter().all(|side| side.step_count < max_ray_lengths[side.table_index]);
            matching_progress.advance_by(shape.compute_anchor_area(&grid).square_count(), position_count)?;
            Ok(if may_fit { shape.count_occurrences(&grid, &ray_tables) } else { 0 })
        })?;
        census.triangle_count += triangle_counts.into_iter().map(u128::from).sum::<u128>();
        Ok(census)
    }))
}

/// Lists the shapes whose sides do not all belong to one ride.
fn list_shapes(moves: &DisjointMoves) -> Vec<TriangleShape> {
    let leaps = moves.leaps.iter().map(|&leap| Segment::from_ride(leap, 1));
    let kinds: Vec<Segment> = moves.rides.iter().map(|ride| ride.to_segment()).chain(leaps).collect();
    let build_side = |kind_index: usize, Square { row, col }: Square| {
        let step_index = kinds[kind_index].find_index(Square::new(row, col)).filter(|_| kind_index < moves.rides.len());
        let step_count = step_index.map_or(0, |step_index| step_index as i16 + 1);
        TriangleSide { offset: Offset::new(row, col), table_index: kind_index.min(moves.rides.len()), step_count }
    };
    let (kind_count, mut shapes) = (kinds.len(), Vec::new());
    let triples = (0..kind_count.pow(3))
        .map(|index| [index / kind_count / kind_count, index / kind_count % kind_count, index % kind_count]);
    for [first_kind, second_kind, third_kind] in
        triples.filter(|&[first_kind, second_kind, third_kind]| first_kind != second_kind || first_kind != third_kind)
    {
        for second_corner in kinds[first_kind].iter_squares() {
            let third_corners = kinds[second_kind]
                .translate(second_corner)
                .intersect(kinds[third_kind])
                .into_iter()
                .flat_map(Segment::iter_squares);
            shapes.extend(third_corners.map(|third_corner| TriangleShape {
                first_to_second: build_side(first_kind, second_corner),
                second_to_third: build_side(
                    second_kind,
                    Square::new(third_corner.row - second_corner.row, third_corner.col - second_corner.col),
                ),
                first_to_third: build_side(third_kind, third_corner),
            }));
        }
    }
    shapes
}

impl TriangleShape {
    fn sides(&self) -> [TriangleSide; 3] {
        [self.first_to_second, self.second_to_third, self.first_to_third]
    }

    /// Returns the positions of the first corner for which the other corners are on the board.
    fn compute_anchor_area(&self, grid: &Grid) -> Area {
        let [second_corner_area, third_corner_area] =
            [self.first_to_second, self.first_to_third].map(|side| compute_start_area(side.offset, grid));
        second_corner_area.intersect(third_corner_area)
    }

    /// The last of `ray_tables` belongs to no ride: it is 1 on each open square.
    fn count_occurrences(&self, grid: &Grid, ray_tables: &[RayLengths]) -> u64 {
        let (area, [first_side, second_side, third_side]) = (self.compute_anchor_area(grid), self.sides());
        let count_in_row = |row: i64| {
            let get_row_slice = |table_index: usize, offset: Offset| {
                let first_square = Square::new(row + offset.rows, area.cols.first + offset.cols);
                &ray_tables[table_index][grid.index_of(first_square)..][..area.cols.len() as usize]
            };
            let first_corner_lengths = get_row_slice(first_side.table_index, Offset::ZERO)
                .iter()
                .zip(get_row_slice(third_side.table_index, Offset::ZERO));
            let other_corner_lengths = get_row_slice(second_side.table_index, first_side.offset)
                .iter()
                .zip(get_row_slice(ray_tables.len() - 1, third_side.offset));
            let matches = first_corner_lengths.zip(other_corner_lengths).map(
                |((&first_to_second_length, &first_to_third_length), (&second_to_third_length, &is_third_open))| {
                    is_third_open
                        & i16::from(
                            (first_to_second_length > first_side.step_count)
                                & (first_to_third_length > third_side.step_count)
                                & (second_to_third_length > second_side.step_count),
                        )
                },
            );
            matches.fold(0, i16::wrapping_add) as u64
        };
        if area.is_empty() { 0 } else { area.rows.iter().map(count_in_row).sum() }
    }
}
