//! Counts the walks of leapers and plain riders by a stencil computation with overlapped temporal tiling.
//!
//! Only the box that can contain a counted walk is stored. A large box is split into tiles that fit the cache, and each
//! tile, with a halo, advances several moves (a round) before the next is loaded. The halo also supplies the far side
//! of a wrapping edge. The cost is a few vector operations per lookup, square and move.

mod band;
mod diamond;
mod kernels;
mod layout;
mod prefix_sums;
mod rays;
mod taps;
mod tile_buffer;

use std::ops::Range;

use boardcount_board::grid::BLOCKED;
use boardcount_board::{Axis, Square};
use boardcount_math::Modulus;
use boardcount_moves::{Area, Span};
use boardcount_runtime::machine::costs::stencil;
use boardcount_runtime::machine::{Buffer, Pool, Word};
use boardcount_runtime::{Cost, ProgressTracker, Result, Run};

use super::engine::Engine;
use super::problem::WalkProblem;
use taps::Stencil;
use tile_buffer::TileBuffer;

/// The numbers of rows and of columns of a tile. Three arrays of this size fit in a core's L2 cache.
const TILE_SHAPE: (i64, i64) = if cfg!(test) { (6, 20) } else { (128, 512) };

/// With a larger move radius, the halo would dominate the tile.
const MAX_TILED_RADIUS: i64 = 8;

/// The number of moves per round is the largest that keeps the halo overhead within this fraction of the work.
const MAX_HALO_FRACTION: f64 = 0.5;

struct StencilSolver<'a> {
    problem: &'a WalkProblem<'a>,
    stencil: Stencil,
    length: u64,
    /// The sizes of the boxes, summed over the moves.
    update_count: f64,
}

/// The counts on an area, in row-major order.
struct CountGrid<W> {
    area: Area,
    counts: Buffer<W>,
}

/// The taps of a very wide piece are expensive to build, so they are built only if they fit in memory with the counts.
pub(super) fn can_build_taps(problem: &WalkProblem, length: u64, run: &Run) -> bool {
    const MIN_CHECKED_OFFSET_RUNS: f64 = 1e4;
    const BYTES_PER_OFFSET_RUN: f64 = 300.0;
    const MIN_BYTES_PER_SQUARE: f64 = 4.0;
    let moves = &problem.moves;
    let offset_run_count = moves.leaps.offset_runs().len() as f64
        + moves.rays.iter().map(|ray| moves.count_ray_steps(ray) as f64).sum::<f64>();
    let square_count = problem.compute_bounds_at_depth(length / 2, length).square_count();
    offset_run_count < MIN_CHECKED_OFFSET_RUNS
        || run.fits_in_memory(BYTES_PER_OFFSET_RUN * offset_run_count + MIN_BYTES_PER_SQUARE * square_count)
}

pub(super) fn build_engine<'a>(problem: &'a WalkProblem, length: u64, modulus: Option<Modulus>) -> Option<Engine<'a>> {
    const SAMPLE_COUNT: u64 = 32;
    let stencil = Stencil::new(&problem.moves, problem.allows_stay, problem.compute_walk_bounds(length))?;
    let sample_depths =
        (0..=SAMPLE_COUNT).map(|sample| (u128::from(length) * u128::from(sample) / u128::from(SAMPLE_COUNT)) as u64);
    let areas: Vec<Area> = sample_depths.map(|depth| problem.compute_bounds_at_depth(depth, length)).collect();
    let update_count = areas.iter().map(|area| area.square_count()).sum::<f64>() / areas.len() as f64 * length as f64;
    let solver = StencilSolver { problem, stencil, length, update_count };

    let word_bytes = if modulus.is_none_or(Modulus::fits_in_31_bits) { 4.0 } else { 8.0 };
    let largest_area = areas.iter().copied().max_by(|a, b| a.square_count().total_cmp(&b.square_count()))?;
    let (tile, tap_bounds) = (solver.compute_first_tile(largest_area), solver.stencil.tap_bounds);
    // A tile buffer holds a tile, its halo, and zero padding around both if the taps are direct.
    let input_area = problem
        .restrict_area(tile.expand_by(problem.offset_bounds.to_reversed(), 1), problem.compute_walk_bounds(length));
    let compute_padded_len = |len: i64, tap_bounds: Span| len as f64 + (tap_bounds.len() as f64).min(2.0 * len as f64);
    let buffer_words = if solver.stencil.is_incremental {
        input_area.rows.len() as f64 * (input_area.cols.len() as f64 + 32.0)
    } else {
        compute_padded_len(input_area.rows.len(), tap_bounds.rows)
            * compute_padded_len(input_area.cols.len(), tap_bounds.cols)
    };
    let halo_factor = (buffer_words / tile.square_count().max(1.0)).sqrt().max(1.0);
    let lookup_count = (solver.stencil.estimate_lookup_count()
        + if problem.sequence_lengths.is_some() { 4.0 } else { 2.0 })
        * (update_count * halo_factor + 100.0 * length as f64);
    let cache_miss_factor = if buffer_words > 1e6 { 3.0 } else { 1.0 };
    let wrap_factor = if solver.stencil.is_incremental && problem.moves.grid.has_wrap() { 2.0 } else { 1.0 };
    let stepping_seconds =
        wrap_factor * cache_miss_factor * lookup_count * stencil::SECONDS_PER_LOOKUP * word_bytes / 4.0;
    let seconds =
        stepping_seconds + stencil::SETUP_SECONDS_PER_SQUARE * largest_area.square_count() + stencil::SETUP_SECONDS;
    let estimate_resident_bytes = |word_count: f64| Buffer::<u8>::estimate_resident_bytes(word_bytes * word_count);
    // A ray along a row needs a second array.
    let ray_bytes = solver
        .stencil
        .ray_steps
        .iter()
        .map(|step| estimate_resident_bytes(if step.rows == 0 { 2.0 * buffer_words } else { buffer_words }));
    let buffer_bytes = estimate_resident_bytes(3.0 * buffer_words) + ray_bytes.sum::<f64>();
    let bytes = 2.0 * estimate_resident_bytes(largest_area.square_count())
        + buffer_bytes * if tile == largest_area { 1.0 } else { 4.0 };
    let (pool_u32, pool_u64) = (Pool::default(), Pool::default());
    Some(Engine {
        name: if solver.stencil.is_incremental { "stencil with running sums" } else { "stencil" },
        area: problem.compute_bounds_at_depth(length, length),
        prime_bits: 31,
        batch_size: 1,
        pass_cost: Cost { seconds, bytes },
        max_threads: largest_area.square_count() / 1e5,
        compute_residues: Box::new(move |moduli, progress| match moduli[0] {
            modulus if modulus.fits_in_31_bits() => Ok(vec![solver.count_walks::<u32>(modulus, &pool_u32, progress)?]),
            modulus => Ok(vec![solver.count_walks::<u64>(modulus, &pool_u64, progress)?]),
        }),
    })
}

/// For each wrapped image of `stored` that meets `requested`: the overlap's indices in `requested`, and its start in
/// `stored`.
fn iter_overlaps(requested: Span, stored: Span, axis: Axis) -> impl Iterator<Item = (Span, usize)> {
    let wrap_counts = if axis.wraps {
        (requested.first - stored.last).div_euclid(axis.len)..=(requested.last - stored.first).div_euclid(axis.len)
    } else {
        0..=0
    };
    wrap_counts.filter_map(move |wrap_count| {
        let image = stored.translate(wrap_count * axis.len);
        let overlap = image.intersect(requested);
        (overlap.len() > 0).then(|| (overlap.translate(-requested.first), (overlap.first - image.first) as usize))
    })
}

impl StencilSolver<'_> {
    fn count_walks<W: Word>(
        &self,
        modulus: Modulus,
        buffers: &Pool<TileBuffer<W>>,
        progress: ProgressTracker,
    ) -> Result<Vec<u64>> {
        let problem = self.problem;
        let mut current =
            CountGrid { area: problem.compute_bounds_at_depth(0, self.length), counts: Buffer::default() };
        current.counts.resize(current.area.square_count() as usize)?;
        for (count, is_start) in current.counts.iter_mut().zip(problem.build_start_mask(current.area)) {
            *count = W::truncate(u64::from(is_start && modulus.get() > 1));
        }
        let extract_results = |current: &CountGrid<W>| {
            problem.extract_results(current.area, &current.counts, |&count| count.into(), modulus)
        };
        let mut terms = if problem.sequence_lengths.is_some_and(|lengths| lengths.first == 0) {
            extract_results(&current)
        } else {
            Vec::new()
        };
        let (mut depth, mut spare_counts) = (0, Buffer::default());
        while depth < self.length {
            let move_count = self.choose_round_length(current.area, depth);
            let mut next = CountGrid {
                area: problem.compute_bounds_at_depth(depth + move_count, self.length),
                counts: spare_counts,
            };
            next.counts.resize(next.area.square_count() as usize)?;
            let tiles = self.split_into_tiles(&mut next);
            let tile_terms = progress.run.map(tiles, |tile| {
                buffers.with_scratch(|buffer| {
                    self.advance_tile(buffer, &current, tile, depth..depth + move_count, modulus, progress)
                })
            })?;
            let sum_over_tiles =
                |term_index: usize| tile_terms.iter().fold(0, |sum, tile| modulus.add(sum, tile[term_index]));
            terms.extend((0..tile_terms.first().map_or(0, Vec::len)).map(sum_over_tiles));
            (spare_counts, current, depth) = (current.counts, next, depth + move_count);
        }
        Ok(if problem.sequence_lengths.is_some() { terms } else { extract_results(&current) })
    }

    /// Returns the top left tile of `area`. All tiles are about equal in size, and those of a thin area are elongated.
    fn compute_first_tile(&self, area: Area) -> Area {
        if self.problem.offset_bounds.max_abs() > MAX_TILED_RADIUS {
            return area;
        }
        let get_first_chunk = |span: Span, max_len: i64| {
            let chunk_count = (span.len() as u64).div_ceil(max_len as u64).max(1);
            Span::new(span.first, span.first + (span.len() as u64).div_ceil(chunk_count) as i64 - 1)
        };
        let cols = get_first_chunk(area.cols, TILE_SHAPE.0 * TILE_SHAPE.1 / area.rows.len().clamp(1, TILE_SHAPE.0));
        Area { rows: get_first_chunk(area.rows, TILE_SHAPE.0 * TILE_SHAPE.1 / cols.len().max(1)), cols }
    }

    /// Splits `count_grid` into tiles, each with its slices of the rows.
    fn split_into_tiles<'g, W: Word>(&self, count_grid: &'g mut CountGrid<W>) -> Vec<(Area, Vec<&'g mut [W]>)> {
        let (area, first_tile) = (count_grid.area, self.compute_first_tile(count_grid.area));
        let mut tiles = Vec::new();
        let (height, width, row_len) = (first_tile.rows.len(), first_tile.cols.len(), area.cols.len().max(1) as usize);
        for (tile_row, rows) in (0..).zip(count_grid.counts.chunks_mut((height as usize * row_len).max(1))) {
            let first_index = tiles.len();
            let get_tile = |tile_col: i64| {
                Area {
                    rows: first_tile.rows.translate(tile_row * height),
                    cols: first_tile.cols.translate(tile_col * width),
                }
                .intersect(area)
            };
            tiles.extend((0..row_len.div_ceil(width as usize) as i64).map(|tile_col| (get_tile(tile_col), Vec::new())));
            for row in rows.chunks_mut(row_len) {
                row.chunks_mut(width as usize)
                    .zip(&mut tiles[first_index..])
                    .for_each(|(slice, (_, slices))| slices.push(slice));
            }
        }
        tiles
    }

    /// Returns the box needed to compute `tile` from the counts on `source`, `move_count` moves earlier.
    fn compute_work_area(&self, tile: Area, source: Area, move_count: u64) -> Area {
        let WalkProblem { offset_bounds, moves, .. } = self.problem;
        let reachable_area = source.expand_by(*offset_bounds, move_count).intersect(Area::from_grid(&moves.grid));
        self.problem
            .restrict_area(tile.expand_by(offset_bounds.to_reversed(), move_count), reachable_area)
            .enclose(tile)
    }

    /// Returns the number of moves for the round that starts at `depth`, as limited by [`MAX_HALO_FRACTION`].
    fn choose_round_length(&self, source: Area, depth: u64) -> u64 {
        let count_work_squares = |move_count: u64| {
            let area = self.problem.compute_bounds_at_depth(depth + move_count, self.length);
            let tile = self.compute_first_tile(area);
            // An interior tile has a halo on all sides.
            let centre_span = |tile: Span, area: Span| tile.translate((area.len() - tile.len()) / 2);
            let tile = Area { rows: centre_span(tile.rows, area.rows), cols: centre_span(tile.cols, area.cols) };
            self.compute_work_area(tile, source, move_count).square_count()
        };
        let (max_work_squares, mut move_count) = (count_work_squares(1) * (1.0 + MAX_HALO_FRACTION) + 256.0, 1);
        while move_count < self.length - depth {
            let next_move_count = move_count.saturating_add(move_count.div_ceil(2)).min(self.length - depth);
            if count_work_squares(next_move_count) > max_work_squares {
                break;
            }
            move_count = next_move_count;
        }
        move_count
    }

    /// Makes the moves of `round`. Returns the tile's contribution to each sequence term within the round.
    fn advance_tile<W: Word>(
        &self,
        buffer: &mut TileBuffer<W>,
        source: &CountGrid<W>,
        (tile, rows): (Area, Vec<&mut [W]>),
        round: Range<u64>,
        modulus: Modulus,
        progress: ProgressTracker,
    ) -> Result<Vec<u64>> {
        let move_count = round.end - round.start;
        let (work_area, offset_bounds) =
            (self.compute_work_area(tile, source.area, move_count), self.problem.offset_bounds);
        let to_local = |area: Area| Area {
            rows: area.rows.translate(-work_area.rows.first),
            cols: area.cols.translate(-work_area.cols.first),
        };
        self.load_tile(buffer, source, work_area)?;
        // Squares that no walk has reached yet are still zero.
        let compute_required_area = |depth| {
            self.problem.restrict_area(
                tile.expand_by(offset_bounds.to_reversed(), move_count - depth),
                source.area.expand_by(offset_bounds, depth),
            )
        };
        let (mut tile_terms, mut completed_moves) = (Vec::new(), 0);
        let is_term_depth =
            |depth: u64| self.problem.sequence_lengths.is_some_and(|lengths| lengths.contains(round.start + depth));
        let end_areas = self.list_end_areas(tile);
        for stop_depth in (1..=move_count).filter(|&depth| depth == move_count || is_term_depth(depth)) {
            let areas = (completed_moves + 1..=stop_depth)
                .map(|depth| to_local(compute_required_area(depth).intersect(work_area)));
            buffer.apply_moves(
                &self.stencil,
                W::truncate(modulus.get()),
                areas,
                progress.with_fraction(tile.square_count(), self.update_count),
            )?;
            let add_area_sum = |sum, &area| modulus.add(sum, buffer.sum_area(to_local(area), modulus, progress.run));
            tile_terms.extend(is_term_depth(stop_depth).then(|| end_areas.iter().fold(0, add_area_sum)));
            completed_moves = stop_depth;
        }
        for (row, counts) in to_local(tile).rows.iter().zip(rows) {
            counts.copy_from_slice(buffer.counts_mut(row, to_local(tile).cols));
        }
        Ok(tile_terms)
    }

    /// Returns the boxes within `tile` whose counts contribute to the terms of a sequence.
    fn list_end_areas(&self, tile: Area) -> Vec<Area> {
        let grid = &self.problem.moves.grid;
        let locate_in_tile = |end: &Square| {
            let (row, col) = tile.rows.find_index(end.row, grid.rows).zip(tile.cols.find_index(end.col, grid.cols))?;
            Some(Area::from_square(Square::new(tile.rows.first + row, tile.cols.first + col)))
        };
        match &self.problem.ends {
            _ if self.problem.sequence_lengths.is_none() => Vec::new(),
            Some(ends) => ends.iter().filter_map(locate_in_tile).collect(),
            None => vec![tile],
        }
    }

    fn load_tile<W: Word>(&self, buffer: &mut TileBuffer<W>, source: &CountGrid<W>, work_area: Area) -> Result<()> {
        let (grid, open_mask) = (&self.problem.moves.grid, W::truncate(u64::MAX));
        buffer.reset(work_area.rows.len(), work_area.cols.len(), &self.stencil)?;
        for (local_row, row) in (0..).zip(work_area.rows.iter()) {
            let Some(board_row) = grid.rows.resolve_position(row) else { continue };
            for (cols, start) in iter_overlaps(work_area.cols, Area::from_grid(grid).cols, grid.cols) {
                let mask = buffer.mask_mut(local_row, cols);
                match grid.cells.map(|cells| &cells[(board_row * grid.cols.len) as usize + start..]) {
                    Some(cells) => mask
                        .iter_mut()
                        .zip(cells)
                        .for_each(|(mask, &cell)| *mask = if cell == BLOCKED { W::truncate(0) } else { open_mask }),
                    None => mask.fill(open_mask),
                }
            }
            let Some(source_row) = source.area.rows.find_index(row, grid.rows) else { continue };
            for (cols, start) in iter_overlaps(work_area.cols, source.area.cols, grid.cols) {
                let counts = &source.counts[(source_row * source.area.cols.len()) as usize + start..];
                buffer.counts_mut(local_row, cols).copy_from_slice(&counts[..cols.len() as usize]);
            }
        }
        Ok(())
    }
}
