//! Tiled SIMD flood fill: counts the squares reached by unit steps, such as through pipes, on a board without wrapping.
//!
//! A tile of 48x48 squares, with a halo of 8 from its neighbours, is 64 words, or eight vectors. One move propagates
//! all its visited squares along their links at once, and the halo allows eight moves between halo exchanges. Tiles are
//! built when the search approaches them, and are processed only while they or their halo change.

use std::collections::BTreeMap;

use boardcount_board::grid::{EAST, NORTH, SOUTH, WEST};
use boardcount_board::{Grid, Square};
use boardcount_moves::Span;
use boardcount_runtime::machine::Buffer;
use boardcount_runtime::{ProgressTracker, Result, Run};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, SimdBase, SimdMask, dispatch, u8x64, u64x8};

const TILE_SIDE: usize = 48;
const HALO_WIDTH: usize = 8;

/// The bits of a word that belong to the tile's interior. Bit 0 is the leftmost square of the halo.
const INTERIOR_MASK: u64 = ((1 << TILE_SIDE) - 1) << HALO_WIDTH;

/// A search that may reach more squares than this runs in parallel, in tasks of [`TILES_PER_TASK`] tiles.
const MIN_PARALLEL_SQUARES: f64 = if cfg!(test) { 1000.0 } else { 4e6 };
const TILES_PER_TASK: usize = if cfg!(test) { 2 } else { 64 };

/// Eight rows of a tile, which fill one SIMD vector.
type RowGroup = [u64; 8];
type VisitedBits = [RowGroup; TILE_SIDE / 8];

pub(super) const BYTES_PER_SQUARE: f64 = size_of::<Tile>() as f64 / (TILE_SIDE * TILE_SIDE) as f64;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Tile {
    /// The squares that are linked to the east, and to the south, including the halo.
    east_links: [RowGroup; 8],
    south_links: [RowGroup; 8],
    visited: VisitedBits,
}

/// The board data from which tiles are built.
#[derive(Clone, Copy)]
struct TileBuilder<'a> {
    grid: &'a Grid<'a>,
    cells: &'a [u8],
    slots_per_row: usize,
}

struct TiledSearch<'a> {
    builder: TileBuilder<'a>,
    /// For each slot (a row-major position in the padded tile grid), its index in `tiles`. Index 0 is an empty tile for
    /// all unbuilt slots.
    tile_indices: Vec<u32>,
    slots_per_row: usize,
    /// Capacity for every tile. Only the tiles that are built occupy physical memory.
    tiles: &'a mut [Tile],
    built_tile_count: u32,
}

/// Counts the squares within `max_moves` of `starts`. `estimated_count` is an estimate of the result.
pub(super) fn count_reachable(
    grid: &Grid,
    cells: &[u8],
    starts: &[Square],
    max_moves: u64,
    estimated_count: f64,
    progress: ProgressTracker,
) -> Result<u64> {
    let [slot_row_count, slots_per_row] =
        [grid.rows, grid.cols].map(|axis| (axis.len as usize).div_ceil(TILE_SIDE) + 2);
    let mut storage = Buffer::default();
    storage.resize(slot_row_count * slots_per_row)?;
    storage[0] = Tile::default();
    let builder = TileBuilder { grid, cells, slots_per_row };
    let mut search = TiledSearch {
        builder,
        tile_indices: vec![0; slot_row_count * slots_per_row],
        slots_per_row,
        tiles: &mut storage,
        built_tile_count: 0,
    };
    let is_parallel = estimated_count.min(starts.len() as f64 * (max_moves as f64).powi(2)) > MIN_PARALLEL_SQUARES;
    progress.run.run_on_pool(is_parallel, || {
        search.count_visited_squares(starts, max_moves, is_parallel, estimated_count, progress)
    })
}

#[inline(always)]
fn compute_open_side_mask<S: Simd>(cells: u8x64<S>, side: u8) -> u64 {
    (cells & side).simd_eq(side).to_bitmask()
}

impl TileBuilder<'_> {
    #[inline(always)]
    fn build_tile<S: Simd>(&self, simd: S, slot: usize) -> Tile {
        let get_first_coordinate = |tile_index: usize| ((tile_index - 1) * TILE_SIDE) as i64 - HALO_WIDTH as i64;
        let (top, left) =
            (get_first_coordinate(slot / self.slots_per_row), get_first_coordinate(slot % self.slots_per_row));
        let cols = Span::new(left, left + 63).intersect(Span::new(0, self.grid.cols.len - 1));
        let mut cells = [[0; 64]; 64];
        for row in Span::new(top, top + 63).intersect(Span::new(0, self.grid.rows.len - 1)).iter() {
            let (source, target) =
                (&self.cells[self.grid.index_of(Square::new(row, cols.first))..], &mut cells[(row - top) as usize]);
            match source.first_chunk() {
                Some(chunk) if cols.len() == 64 => *target = *chunk,
                _ => target[(cols.first - left) as usize..][..cols.len() as usize]
                    .copy_from_slice(&source[..cols.len() as usize]),
            }
        }
        let (mut tile, mut north_mask_below) = (Tile::default(), 0);
        for (row, cells) in cells.iter().enumerate().rev() {
            let cells = u8x64::from_slice(simd, cells);
            let (north_mask, east_mask, south_mask, west_mask) = (
                compute_open_side_mask(cells, NORTH),
                compute_open_side_mask(cells, EAST),
                compute_open_side_mask(cells, SOUTH),
                compute_open_side_mask(cells, WEST),
            );
            (tile.east_links[row / 8][row % 8], tile.south_links[row / 8][row % 8]) =
                (east_mask & west_mask >> 1, south_mask & north_mask_below);
            north_mask_below = north_mask;
        }
        tile
    }
}

impl TiledSearch<'_> {
    fn count_visited_squares(
        &mut self,
        starts: &[Square],
        max_moves: u64,
        is_parallel: bool,
        estimated_count: f64,
        progress: ProgressTracker,
    ) -> Result<u64> {
        let (run, mut initial_tiles) = (progress.run, BTreeMap::<usize, VisitedBits>::new());
        for start in starts {
            let (row, col) = (start.row as usize, start.col as usize);
            let visited =
                initial_tiles.entry((row / TILE_SIDE + 1) * self.slots_per_row + col / TILE_SIDE + 1).or_default();
            visited.as_flattened_mut()[row % TILE_SIDE] |= 1 << (HALO_WIDTH + col % TILE_SIDE);
        }
        self.build_missing_tiles(&Vec::from_iter(initial_tiles.keys().copied()), is_parallel, run)?;
        let (mut updates, mut is_active) = (vec![Vec::from_iter(initial_tiles)], vec![false; self.tile_indices.len()]);
        let (mut count, mut remaining_moves) = (0, max_moves);
        while !updates.is_empty() {
            let (move_count, previous_count, mut active_slots) =
                (remaining_moves.min(HALO_WIDTH as u64), count, Vec::new());
            // All tiles read the same snapshot, so their updates are stored only after the round.
            dispatch!(run.simd_level, _simd => {
                for (slot, visited) in updates.iter().flatten() {
                    let (new_count, changed_columns) = self.store_visited(*slot, visited);
                    count += new_count;
                    for neighbour in self.iter_affected_slots(*slot, changed_columns).filter(|_| move_count > 0) {
                        active_slots.extend((!std::mem::replace(&mut is_active[neighbour], true)).then_some(neighbour));
                    }
                }
            });
            active_slots.iter().for_each(|&slot| is_active[slot] = false);
            self.build_missing_tiles(&active_slots, is_parallel, run)?;
            updates = run.map_parallel_if(is_parallel, active_slots.chunks(TILES_PER_TASK).collect(), |slots| {
                let mut updates = Vec::with_capacity(slots.len());
                dispatch!(run.simd_level, simd => {
                    for &slot in slots {
                        updates.extend(self.advance_tile(simd, slot, move_count).map(|visited| (slot, visited)));
                    }
                });
                Ok(updates)
            })?;
            remaining_moves -= move_count;
            progress.advance_by((count - previous_count) as f64, estimated_count)?;
        }
        Ok(count)
    }

    /// Builds the tiles of those `slots` that have none.
    fn build_missing_tiles(&mut self, slots: &[usize], is_parallel: bool, run: &Run) -> Result<()> {
        let missing_slots: Vec<usize> = slots.iter().copied().filter(|&slot| self.tile_indices[slot] == 0).collect();
        let (builder, storage) = (self.builder, &mut self.tiles[self.built_tile_count as usize + 1..]);
        for &slot in &missing_slots {
            self.built_tile_count += 1;
            self.tile_indices[slot] = self.built_tile_count;
        }
        // Building a tile takes several times as long as advancing it.
        let tasks =
            missing_slots.chunks(TILES_PER_TASK.div_ceil(8)).zip(storage.chunks_mut(TILES_PER_TASK.div_ceil(8)));
        let result = run.map_parallel_if(is_parallel, tasks.collect(), |(slots, tiles)| {
            dispatch!(run.simd_level, simd => {
                for (&slot, tile) in slots.iter().zip(tiles) {
                    *tile = builder.build_tile(simd, slot);
                }
            });
            Ok(())
        });
        result.map(drop)
    }

    #[inline(always)]
    fn get_visited_rows(&self, slot: usize, group_index: usize) -> &RowGroup {
        &self.tiles[self.tile_indices[slot] as usize].visited[group_index]
    }

    /// Stores the `visited` squares of a tile. Returns the number of new squares, and the masks of their columns in the
    /// top row group, in the whole tile, and in the bottom row group.
    #[inline(always)]
    fn store_visited(&mut self, slot: usize, visited: &VisitedBits) -> (u64, [u64; 3]) {
        let index = self.tile_indices[slot] as usize;
        let (mut new_count, mut changed_columns) = (0, [0; TILE_SIDE / 8]);
        for ((old_rows, new_rows), group_changes) in
            self.tiles[index].visited.iter().zip(visited).zip(&mut changed_columns)
        {
            for (old_bits, new_bits) in old_rows.iter().zip(new_rows) {
                new_count += u64::from((old_bits ^ new_bits).count_ones());
                *group_changes |= old_bits ^ new_bits;
            }
        }
        self.tiles[index].visited = *visited;
        (
            new_count,
            [
                changed_columns[0],
                changed_columns.iter().fold(0, |all_columns, group_columns| all_columns | group_columns),
                changed_columns[TILE_SIDE / 8 - 1],
            ],
        )
    }

    /// Yields the slots whose tile or halo contains any of the `changed_columns` that [`Self::store_visited`] returned.
    #[inline(always)]
    fn iter_affected_slots(&self, slot: usize, changed_columns: [u64; 3]) -> impl Iterator<Item = usize> + use<> {
        const NEIGHBOUR_MASKS: [u64; 3] = [(1 << (2 * HALO_WIDTH)) - 1, INTERIOR_MASK, u64::MAX << TILE_SIDE];
        let (row, col, slot_row_count, slots_per_row) = (
            slot / self.slots_per_row,
            slot % self.slots_per_row,
            self.tile_indices.len() / self.slots_per_row,
            self.slots_per_row,
        );
        let neighbours = (0..9)
            .map(|index| (index / 3, index % 3))
            .filter(move |&(row_index, col_index)| changed_columns[row_index] & NEIGHBOUR_MASKS[col_index] != 0);
        let slots = neighbours.map(move |(row_index, col_index)| (row + row_index - 1, col + col_index - 1));
        slots
            .filter(move |(row, col)| (1..slot_row_count - 1).contains(row) && (1..slots_per_row - 1).contains(col))
            .map(move |(row, col)| row * slots_per_row + col)
    }

    /// Returns the tile's visited squares after `move_count` moves (at most eight), or `None` if they are unchanged.
    #[inline(always)]
    fn advance_tile<S: Simd>(&self, simd: S, slot: usize, move_count: u64) -> Option<VisitedBits> {
        let (index, zero) = (self.tile_indices[slot] as usize, u64x8::splat(simd, 0));
        let mut row_groups = [zero; 8];
        for (group_index, words) in row_groups.iter_mut().enumerate() {
            let (middle_slot, group_index) = match group_index {
                0 => (slot - self.slots_per_row, TILE_SIDE / 8 - 1),
                7 => (slot + self.slots_per_row, 0),
                _ => (slot, group_index - 1),
            };
            let (left, current, right) = (
                self.get_visited_rows(middle_slot - 1, group_index),
                self.get_visited_rows(middle_slot, group_index),
                self.get_visited_rows(middle_slot + 1, group_index),
            );
            *words = u64x8::from_slice(simd, left) >> TILE_SIDE as u32
                | u64x8::from_slice(simd, current)
                | u64x8::from_slice(simd, right) << TILE_SIDE as u32;
        }
        let tile = &self.tiles[index];
        for _ in 0..move_count {
            let mut from_above = zero;
            for group_index in 0..8 {
                let (east_links, south_links) = (
                    u64x8::from_slice(simd, &tile.east_links[group_index]),
                    u64x8::from_slice(simd, &tile.south_links[group_index]),
                );
                let (current, below) =
                    (row_groups[group_index], if group_index < 7 { row_groups[group_index + 1] } else { zero });
                let horizontal_fill = (current & east_links) << 1 | current >> 1 & east_links;
                row_groups[group_index] = current
                    | horizontal_fill
                    | from_above.slide::<7>(current & south_links)
                    | current.slide::<1>(below) & south_links;
                from_above = current & south_links;
            }
        }
        let (mut visited, mut changes) = (VisitedBits::default(), zero);
        for (group_index, words) in visited.iter_mut().enumerate() {
            (row_groups[group_index + 1] & INTERIOR_MASK).store_slice(words);
            changes |=
                row_groups[group_index + 1] & INTERIOR_MASK ^ u64x8::from_slice(simd, &tile.visited[group_index]);
        }
        (changes.reduce_max() != 0).then_some(visited)
    }
}
