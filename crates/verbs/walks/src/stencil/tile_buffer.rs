//! A zero-padded, double-buffered tile of counts to which moves are applied.

use boardcount_math::Modulus;
use boardcount_moves::{Area, Span};
use boardcount_piece::Offset;
use boardcount_runtime::machine::{Buffer, Word};
use boardcount_runtime::{ProgressTracker, Result, Run};
use fearless_simd::dispatch;

use super::band::ColumnBand;
use super::diamond::DiamondBand;
use super::kernels::Kernels;
use super::layout::PaddedLayout;
use super::prefix_sums::TapBand;
use super::rays::compute_ray_sums;
use super::taps::Stencil;

/// The minimum number of squares for which a move runs in parallel.
const MIN_PARALLEL_SQUARES: i64 = if cfg!(test) { 100 } else { 1 << 18 };

#[derive(Default)]
pub(super) struct TileBuffer<W> {
    layout: PaddedLayout,
    /// The mask, which is all ones on open squares, followed by two alternating arrays of counts.
    arrays: Buffer<W>,
    /// Whether the second array of counts is the current one.
    is_swapped: bool,
    /// One for each column band, or for each ray.
    scratch_buffers: Vec<Buffer<W>>,
}

impl<W: Word> TileBuffer<W> {
    /// Resizes the buffer to `row_count` by `col_count` blocked squares.
    pub(super) fn reset(&mut self, row_count: i64, col_count: i64, stencil: &Stencil) -> Result<()> {
        (self.layout, self.is_swapped) = (PaddedLayout::new::<W>(row_count, col_count, stencil), false);
        self.arrays.resize_zeroed(3 * self.layout.word_count::<W>())
    }

    fn get_row_slice(&mut self, array_index: usize, row: i64, cols: Span) -> &mut [W] {
        let start = array_index * self.layout.word_count::<W>() + self.layout.get_index(row, cols.first);
        &mut self.arrays[start..][..cols.len() as usize]
    }

    pub(super) fn mask_mut(&mut self, row: i64, cols: Span) -> &mut [W] {
        self.get_row_slice(0, row, cols)
    }

    pub(super) fn counts_mut(&mut self, row: i64, cols: Span) -> &mut [W] {
        self.get_row_slice(1 + usize::from(self.is_swapped), row, cols)
    }

    pub(super) fn sum_area(&mut self, area: Area, modulus: Modulus, run: &Run) -> u64 {
        let mut sum = 0;
        for row in area.rows.iter() {
            // Sums the low and high 32 bits separately, which cannot overflow within a row.
            let add_halves = |(low, high): (u64, u64), count: u64| (low + (count & 0xffff_ffff), high + (count >> 32));
            let counts = self.counts_mut(row, area.cols).iter().map(|&count| count.into());
            let (low, high) = dispatch!(run.simd_level, _simd => counts.fold((0, 0), add_halves));
            sum += u128::from(low) + (u128::from(high) << 32);
        }
        (sum % u128::from(modulus.get())) as u64
    }

    /// Applies one move per item of `required_areas`, the squares that must be correct after it. `progress` covers one
    /// move.
    pub(super) fn apply_moves(
        &mut self,
        stencil: &Stencil,
        modulus: W,
        required_areas: impl Iterator<Item = Area>,
        progress: ProgressTracker,
    ) -> Result<()> {
        let layout = self.layout;
        match stencil.diamond {
            _ if !stencil.is_incremental => self.apply_direct_taps(stencil, modulus, required_areas, progress),
            Some(diamond) => self.apply_in_bands(
                |cols| DiamondBand::new::<W>(layout, diamond, cols),
                modulus,
                required_areas,
                progress,
            ),
            None => {
                self.apply_in_bands(|cols| TapBand::new::<W>(layout, stencil, cols), modulus, required_areas, progress)
            }
        }
    }

    /// Swaps the arrays of counts. Returns the mask, the input counts and the output counts.
    fn swap_arrays<'a>(arrays: &'a mut [W], is_swapped: &mut bool) -> (&'a [W], &'a [W], &'a mut [W]) {
        let (mask, counts) = arrays.split_at_mut(arrays.len() / 3);
        let (first, second) = counts.split_at_mut(mask.len());
        *is_swapped = !*is_swapped;
        if *is_swapped { (mask, first, second) } else { (mask, second, first) }
    }

    fn apply_direct_taps(
        &mut self,
        stencil: &Stencil,
        modulus: W,
        required_areas: impl Iterator<Item = Area>,
        progress: ProgressTracker,
    ) -> Result<()> {
        let (layout, run, word_count) = (self.layout, progress.run, self.layout.word_count::<W>());
        let is_parallel = layout.row_count * layout.col_count >= MIN_PARALLEL_SQUARES;
        let to_shift = |offset: &Offset| {
            (offset.rows.abs() < layout.row_count && offset.cols.abs() < layout.col_count)
                .then(|| (offset.rows * layout.stride + offset.cols) as isize)
        };
        let leap_shifts: Vec<isize> = stencil.taps.iter().filter_map(|tap| to_shift(&tap.offset)).collect();
        let ray_shifts: Vec<isize> = stencil.ray_steps.iter().filter_map(to_shift).collect();
        self.scratch_buffers.resize_with(ray_shifts.len(), Buffer::default);
        let scratch_len = |ray_shift: &isize| word_count * if ray_shift.unsigned_abs() < W::LANES { 2 } else { 1 };
        self.scratch_buffers
            .iter_mut()
            .zip(&ray_shifts)
            .try_for_each(|(sums, ray_shift)| sums.resize_zeroed(scratch_len(ray_shift)))?;
        let compute_word_range = |rows: Span| {
            layout.get_index(rows.first, 0) / W::LANES * W::LANES
                ..layout.get_index(rows.last, layout.col_count).next_multiple_of(W::LANES)
        };
        for area in required_areas {
            let (mask, counts, next_counts) = Self::swap_arrays(&mut self.arrays, &mut self.is_swapped);
            progress.advance_by(1.0, 1.0)?;
            if area.is_empty() {
                continue;
            }
            run.map_parallel_if(
                is_parallel,
                self.scratch_buffers.iter_mut().zip(&ray_shifts).collect(),
                |(scratch, &shift)| {
                    let (word_range, (sums, wall_free_masks)) =
                        (compute_word_range(Span::new(0, layout.row_count - 1)), scratch.split_at_mut(word_count));
                    dispatch!(run.simd_level, simd => {
                        compute_ray_sums(
                            Kernels::new(simd, modulus),
                            shift,
                            word_range,
                            [counts, mask],
                            [sums, wall_free_masks],
                        );
                    });
                    Ok(())
                },
            )?;
            let sum_sources = |(out, start): (&mut [W], usize)| {
                let leap_sources = leap_shifts.iter().map(|&shift| &counts[start.wrapping_add_signed(shift)..]);
                let ray_sources = self
                    .scratch_buffers
                    .iter()
                    .zip(&ray_shifts)
                    .map(|(sums, &shift)| &sums[start.wrapping_add_signed(-shift)..]);
                let sources: Vec<_> = leap_sources.chain(ray_sources).collect();
                dispatch!(
                    run.simd_level,
                    simd => Kernels::new(simd, modulus).sum_masked(&sources, &mask[start..], out)
                );
                run.check_cancelled()
            };
            let (word_range, task_len) =
                (compute_word_range(area.rows), (MIN_PARALLEL_SQUARES as usize / 4).next_multiple_of(W::LANES));
            if is_parallel {
                run.map(
                    next_counts[word_range.clone()].chunks_mut(task_len).zip(word_range.step_by(task_len)).collect(),
                    sum_sources,
                )?;
            } else {
                sum_sources((&mut next_counts[word_range.clone()], word_range.start))?;
            }
        }
        Ok(())
    }

    fn apply_in_bands<B: ColumnBand>(
        &mut self,
        build_band: impl Fn(Span) -> B,
        modulus: W,
        required_areas: impl Iterator<Item = Area>,
        progress: ProgressTracker,
    ) -> Result<()> {
        let (layout, run, row_len) =
            (self.layout, progress.run, (self.layout.col_count as usize).next_multiple_of(W::LANES));
        let thread_count = if layout.row_count * layout.col_count >= MIN_PARALLEL_SQUARES { run.threads() } else { 1 };
        let band_width = row_len.div_ceil(thread_count).next_multiple_of(W::LANES);
        let build_band_at =
            |first_col: usize| build_band(Span::new(first_col as i64, row_len.min(first_col + band_width) as i64 - 1));
        let bands: Vec<B> = (0..row_len).step_by(band_width).map(build_band_at).collect();
        self.scratch_buffers.resize_with(bands.len(), Buffer::default);
        self.scratch_buffers
            .iter_mut()
            .zip(&bands)
            .try_for_each(|(scratch, band)| scratch.resize(band.scratch_len()))?;
        for area in required_areas {
            let (mask, counts, next_counts) = Self::swap_arrays(&mut self.arrays, &mut self.is_swapped);
            progress.advance_by(1.0, 1.0)?;
            let row_count = (area.rows.last + 1).max(0) as usize;
            let mut tasks: Vec<_> = bands
                .iter()
                .zip(&mut self.scratch_buffers)
                .map(|band_and_scratch| (band_and_scratch, Vec::with_capacity(row_count)))
                .collect();
            for row in next_counts[layout.get_index(0, 0)..].chunks_mut(layout.stride as usize).take(row_count) {
                row[..row_len].chunks_mut(band_width).zip(&mut tasks).for_each(|(slice, (_, rows))| rows.push(slice));
            }
            run.map(tasks, |((band, scratch), mut rows)| {
                dispatch!(run.simd_level, simd => {
                    band.apply_move(Kernels::new(simd, modulus), counts, mask, scratch, &mut rows);
                });
                run.check_cancelled()
            })?;
        }
        Ok(())
    }
}
