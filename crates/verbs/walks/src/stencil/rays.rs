//! Riders among walls: a segmented prefix sum along each ray, which restarts at a wall.
//!
//! In the flat array a ray is a fixed shift, and its sums are `T[i] = counts[i] + T[i - shift]`, masked. A shift
//! shorter than a cache line would read the line being written, so it is first doubled until it is long enough.

use boardcount_runtime::machine::{Word, load_line, store_line};
use fearless_simd::Simd;

use super::kernels::Kernels;

/// Yields the start of each cache line of `word_range`. Iterating along the shift reads updated words; against it, old
/// ones.
#[inline(always)]
fn iter_cache_line_offsets<W: Word>(
    word_range: &std::ops::Range<usize>,
    is_ascending: bool,
) -> impl Iterator<Item = usize> + use<W> {
    let (start, cache_line_count) = (word_range.start, word_range.len() / W::LANES);
    (0..cache_line_count).map(move |line_index| {
        start + W::LANES * if is_ascending { line_index } else { cache_line_count - 1 - line_index }
    })
}

/// Fills the whole cache lines in `word_range` of `sums`. `wall_free_masks` is scratch space. Both must be zero on
/// either side of `word_range`, for two cache lines or `shift` words, whichever is more.
#[inline(always)]
pub(super) fn compute_ray_sums<W: Word, S: Simd>(
    kernels: Kernels<W, S>,
    mut shift: isize,
    word_range: std::ops::Range<usize>,
    [counts, mask]: [&[W]; 2],
    [sums, wall_free_masks]: [&mut [W]; 2],
) {
    let (simd, get_source_offset) = (kernels.simd, |offset: usize, shift: isize| offset.wrapping_add_signed(-shift));
    if shift.unsigned_abs() >= W::LANES {
        for offset in iter_cache_line_offsets::<W>(&word_range, shift > 0) {
            let sum =
                kernels.add(load_line(simd, counts, offset), load_line(simd, sums, get_source_offset(offset, shift)));
            store_line::<W, S>(sum & load_line(simd, mask, offset), sums, offset);
        }
        return;
    }
    // Invariant: each sum covers `shift` words, and its mask is all ones if none of its squares is a wall.
    sums[word_range.clone()].copy_from_slice(&counts[word_range.clone()]);
    wall_free_masks[word_range.clone()].copy_from_slice(&mask[word_range.clone()]);
    loop {
        let is_last_pass = shift.unsigned_abs() >= W::LANES;
        for offset in iter_cache_line_offsets::<W>(&word_range, (shift > 0) == is_last_pass) {
            let wall_free_mask = load_line(simd, wall_free_masks, offset);
            store_line::<W, S>(
                kernels.add(
                    load_line(simd, sums, offset),
                    load_line(simd, sums, get_source_offset(offset, shift)) & wall_free_mask,
                ),
                sums,
                offset,
            );
            if !is_last_pass {
                store_line::<W, S>(
                    wall_free_mask & load_line(simd, wall_free_masks, get_source_offset(offset, shift)),
                    wall_free_masks,
                    offset,
                );
            }
        }
        if is_last_pass {
            return;
        }
        shift *= 2;
    }
}
