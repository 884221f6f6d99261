//! Scans a flat board for the degree of each square and the length of each ride from it.

use boardcount_board::{Grid, Square};
use boardcount_moves::{Area, DisjointMoves, Ride};
use boardcount_piece::Offset;
use boardcount_runtime::{ProgressTracker, Result};

use super::census::SubgraphCensus;

/// For each square, row by row: 0 if it is blocked, and otherwise 1 plus the number of steps that a ride from it can
/// take.
pub(super) type RayLengths = Vec<i16>;

pub(super) struct RayScanner {
    /// The board's dimensions only; its cells are in `is_open`.
    pub(super) grid: Grid<'static>,
    pub(super) has_walls: bool,
    /// 1 for an open square and 0 for a blocked one: the ray lengths of a piece that has no ride.
    pub(super) is_open: RayLengths,
}

/// The squares beyond a square in one direction, up to a wall or the edge.
#[derive(Clone, Copy, Default)]
struct Ray {
    step_count: i16,
    open_square_count: i16,
}

/// Returns the squares from which `offset` stays on the board.
pub(super) fn compute_start_area(offset: Offset, grid: &Grid) -> Area {
    Area::from_grid(grid).intersect(Area::from_grid(grid).advance_by(Area::from_offset(-offset), 1))
}

impl RayScanner {
    /// Returns the census with only the triangles that lie on one ride, and the ray lengths of each ride. All `moves`
    /// must point forwards.
    pub(super) fn scan_lines(
        &self,
        moves: &DisjointMoves,
        progress: ProgressTracker,
    ) -> Result<(SubgraphCensus, Vec<RayLengths>)> {
        let (is_open, kind_count) = (&self.is_open, (moves.leaps.len() + moves.rides.len()) as f64);
        let (mut degrees, mut triangle_count, mut ray_tables) = (vec![0u32; is_open.len()], 0, Vec::new());
        for &leap in &moves.leaps {
            for (from_index, to_index) in self
                .iter_index_pairs(leap)
                .filter(|&(from_index, to_index)| is_open[from_index] & is_open[to_index] == 1)
            {
                degrees[from_index] += 1;
                degrees[to_index] += 1;
            }
            progress.advance_by(1.0, kind_count)?;
        }
        for &ride in &moves.rides {
            self.for_each_ray(Ride { step: -ride.step, ..ride }, |square_index, _, attacked_count| {
                degrees[square_index] += attacked_count
            });
            let mut ray_lengths = vec![0; is_open.len()];
            self.for_each_ray(ride, |square_index, step_count, attacked_count| {
                ray_lengths[square_index] = step_count + 1;
                degrees[square_index] += attacked_count;
                triangle_count += count_pairs(attacked_count);
            });
            ray_tables.push(ray_lengths);
            progress.advance_by(1.0, kind_count)?;
        }
        let census = SubgraphCensus {
            square_count: is_open.iter().map(|&is_open| is_open as u128).sum(),
            conflict_count: degrees.iter().map(|&degree| u128::from(degree)).sum::<u128>() / 2,
            wedge_count: degrees.into_iter().map(count_pairs).sum::<u128>().into(),
            triangle_count: triangle_count.into(),
        };
        Ok((census, ray_tables))
    }

    /// Yields the indices of each square and of the square at `offset` from it, row by row.
    fn iter_index_pairs(&self, offset: Offset) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let Area { rows, cols } = compute_start_area(offset, &self.grid);
        let squares =
            rows.iter().flat_map(move |row| cols.iter().map(move |col| self.grid.index_of(Square::new(row, col))));
        squares.map(move |from_index| (from_index, self.translate_index(from_index, offset, 1)))
    }

    fn translate_index(&self, square_index: usize, step: Offset, step_count: i64) -> usize {
        (square_index as i64 + step_count * (step.rows * self.grid.cols.len + step.cols)) as usize
    }

    /// Calls `visit` with the index of each open square, the number of steps that the ride can take from it and the
    /// number of open squares that it reaches.
    fn for_each_ray(&self, Ride { step, max_steps }: Ride, mut visit: impl FnMut(usize, i16, u32)) {
        let mut rays = vec![Ray::default(); self.is_open.len()];
        let extend_ray = |(from_index, to_index): (usize, usize)| {
            if self.is_open[to_index] == 1 || !self.has_walls {
                rays[from_index] = Ray {
                    step_count: rays[to_index].step_count + 1,
                    open_square_count: rays[to_index].open_square_count + self.is_open[to_index],
                };
            }
        };
        if step > Offset::ZERO {
            self.iter_index_pairs(step).rev().for_each(extend_ray)
        } else {
            self.iter_index_pairs(step).for_each(extend_ray)
        }
        for (square_index, ray) in rays.iter().enumerate().filter(|&(square_index, _)| self.is_open[square_index] == 1)
        {
            let step_count = ray.step_count.min(max_steps as i16);
            let out_of_range_count = if step_count < ray.step_count {
                rays[self.translate_index(square_index, step, step_count.into())].open_square_count
            } else {
                0
            };
            visit(square_index, step_count, (ray.open_square_count - out_of_range_count) as u32);
        }
    }
}

fn count_pairs(count: u32) -> u128 {
    (u64::from(count) * u64::from(count.saturating_sub(1)) / 2).into()
}
