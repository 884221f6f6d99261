//! The SIMD kernels of a move. Residues are below the modulus, and the sum of two fits in a lane.

use boardcount_runtime::machine::{CacheLine, Word, as_lines, as_lines_mut, load_line, store_line};
use fearless_simd::{Simd, SimdBase};

/// Rows are processed this many cache lines at a time, with the sums in registers.
const UNROLLED_CACHE_LINES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Kernels<W: Word, S: Simd> {
    pub(super) simd: S,
    modulus: CacheLine<W, S>,
}

/// The destination of a sum of rows. The length of the first slice is a whole number of cache lines, and the other
/// slices are at least as long.
pub(super) enum RowTarget<'a, W> {
    Replace(&'a mut [W]),
    AddTo(&'a mut [W]),
    /// Adds the sum and `row` to `totals`, and then stores `totals & mask` in `row`.
    Finish {
        row: &'a mut [W],
        totals: &'a mut [W],
        mask: &'a [W],
    },
}

#[inline(always)]
fn split_into_cache_lines<W: Word, const N: usize>(rows: [&[W]; N], cache_line_count: usize) -> [&[W::Array]; N] {
    let mut line_slices = [&[][..]; N];
    for (slice, row) in line_slices.iter_mut().zip(rows) {
        *slice = as_lines(row, cache_line_count);
    }
    line_slices
}

impl<W: Word, S: Simd> Kernels<W, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, modulus: W) -> Self {
        Self { simd, modulus: CacheLine::<W, S>::splat(simd, modulus) }
    }

    #[inline(always)]
    fn zero(self) -> CacheLine<W, S> {
        CacheLine::<W, S>::splat(self.simd, W::truncate(0))
    }

    /// Modular addition. Of the sum and the sum minus the modulus, the one out of range is the larger as an unsigned
    /// number.
    ///
    /// This is inlined hundreds of times. `vectorize` makes it a function that the compiler optimises once beforehand.
    #[inline(always)]
    pub(super) fn add(self, a: CacheLine<W, S>, b: CacheLine<W, S>) -> CacheLine<W, S> {
        self.simd.vectorize(
            #[inline(always)]
            || (a + b).min(a + b - self.modulus),
        )
    }

    #[inline(always)]
    pub(super) fn sub(self, a: CacheLine<W, S>, b: CacheLine<W, S>) -> CacheLine<W, S> {
        self.simd.vectorize(
            #[inline(always)]
            || (a - b).min(a - b + self.modulus),
        )
    }

    /// Sets `out` to the sum of `sources`, masked by `mask`. `out` must be whole cache lines.
    #[inline(always)]
    pub(super) fn sum_masked(self, sources: &[&[W]], mask: &[W], out: &mut [W]) {
        let (mut offset, len) = (0, out.len());
        while offset + UNROLLED_CACHE_LINES * W::LANES <= len {
            self.sum_cache_lines::<UNROLLED_CACHE_LINES>(sources, mask, out, offset);
            offset += UNROLLED_CACHE_LINES * W::LANES;
        }
        while offset < len {
            self.sum_cache_lines::<1>(sources, mask, out, offset);
            offset += W::LANES;
        }
    }

    #[inline(always)]
    fn sum_cache_lines<const N: usize>(self, sources: &[&[W]], mask: &[W], out: &mut [W], offset: usize) {
        let (word_range, mut sums) = (offset..offset + N * W::LANES, [self.zero(); N]);
        if let Some((first, other_sources)) = sources.split_first() {
            self.combine_cache_lines(
                &mut sums,
                &first[word_range.clone()],
                #[inline(always)]
                |_, line| line,
            );
            for source in other_sources {
                self.combine_cache_lines(
                    &mut sums,
                    &source[word_range.clone()],
                    #[inline(always)]
                    |sum, line| self.add(sum, line),
                );
            }
        }
        self.combine_cache_lines(
            &mut sums,
            &mask[word_range.clone()],
            #[inline(always)]
            |sum, line| sum & line,
        );
        let out = &mut out[word_range];
        for (line_index, sum) in sums.into_iter().enumerate() {
            store_line::<W, S>(sum, out, line_index * W::LANES);
        }
    }

    #[inline(always)]
    fn combine_cache_lines<const N: usize>(
        self,
        sums: &mut [CacheLine<W, S>; N],
        words: &[W],
        operation: impl Fn(CacheLine<W, S>, CacheLine<W, S>) -> CacheLine<W, S>,
    ) {
        for (line_index, sum) in sums.iter_mut().enumerate() {
            *sum = operation(*sum, load_line(self.simd, words, line_index * W::LANES));
        }
    }

    /// Writes to `target` the sum of the rows `added` minus the rows `subtracted`. The row counts `A` and `B` are
    /// constants, so that the row pointers stay in registers.
    #[inline(always)]
    pub(super) fn update_row<const A: usize, const B: usize>(
        self,
        target: RowTarget<W>,
        added: [&[W]; A],
        subtracted: [&[W]; B],
    ) {
        let (RowTarget::Replace(row) | RowTarget::AddTo(row) | RowTarget::Finish { row, .. }) = &target;
        let cache_line_count = row.len() / W::LANES;
        let (added, subtracted) =
            (split_into_cache_lines(added, cache_line_count), split_into_cache_lines(subtracted, cache_line_count));
        match target {
            RowTarget::Replace(row) => {
                for (line_index, words) in as_lines_mut(row, cache_line_count).iter_mut().enumerate() {
                    self.compute_signed_sum(self.zero(), &added, &subtracted, line_index).store_slice(words.as_mut());
                }
            }
            RowTarget::AddTo(row) => {
                for (line_index, words) in as_lines_mut(row, cache_line_count).iter_mut().enumerate() {
                    self.compute_signed_sum(self.load_line(words), &added, &subtracted, line_index)
                        .store_slice(words.as_mut());
                }
            }
            RowTarget::Finish { row, totals, mask } => {
                let (row, totals, mask) = (
                    as_lines_mut(row, cache_line_count),
                    as_lines_mut(totals, cache_line_count),
                    as_lines(mask, cache_line_count),
                );
                for line_index in 0..cache_line_count {
                    let total = self.add(
                        self.load_line(&totals[line_index]),
                        self.compute_signed_sum(self.load_line(&row[line_index]), &added, &subtracted, line_index),
                    );
                    total.store_slice(totals[line_index].as_mut());
                    (total & self.load_line(&mask[line_index])).store_slice(row[line_index].as_mut());
                }
            }
        }
    }

    #[inline(always)]
    fn compute_signed_sum(
        self,
        mut sum: CacheLine<W, S>,
        added: &[&[W::Array]],
        subtracted: &[&[W::Array]],
        line_index: usize,
    ) -> CacheLine<W, S> {
        for row in added {
            sum = self.add(sum, self.load_line(&row[line_index]));
        }
        for row in subtracted {
            sum = self.sub(sum, self.load_line(&row[line_index]));
        }
        sum
    }

    #[inline(always)]
    pub(super) fn load_line(self, line: &W::Array) -> CacheLine<W, S> {
        load_line(self.simd, line.as_ref(), 0)
    }

    /// Fills `out` with the prefix sums of `row`, in whole cache lines (Hillis-Steele scan within each line).
    #[inline(always)]
    pub(super) fn compute_prefix_sums(self, out: &mut [W], row: &[W]) {
        let (zero, mut carry) = (W::truncate(0), self.zero());
        for (out, row) in out.chunks_exact_mut(W::LANES).zip(row.chunks_exact(W::LANES)) {
            let mut sums = load_line(self.simd, row, 0);
            sums = self.add(sums, sums.shift_elements_right::<1>(zero));
            sums = self.add(sums, sums.shift_elements_right::<2>(zero));
            sums = self.add(sums, sums.shift_elements_right::<4>(zero));
            if W::LANES > 8 {
                sums = self.add(sums, sums.shift_elements_right::<8>(zero));
            }
            store_line::<W, S>(self.add(sums, carry), out, 0);
            carry = self.add(carry, CacheLine::<W, S>::splat(self.simd, sums[W::LANES - 1]));
        }
    }
}
