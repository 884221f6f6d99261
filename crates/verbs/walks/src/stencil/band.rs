//! The interface between a tile buffer and the two prefix-sum kernels.

use boardcount_runtime::machine::Word;
use fearless_simd::Simd;

use super::kernels::Kernels;

/// Computes a move by prefix sums on a range of columns, aligned to cache lines. Each column's running total is
/// independent, so each thread can take one band.
pub(super) trait ColumnBand: Sync {
    fn scratch_len(&self) -> usize;

    /// Fills `rows`, the band's slices of the first rows, with the counts after one move.
    fn apply_move<W: Word, S: Simd>(
        &self,
        kernels: Kernels<W, S>,
        counts: &[W],
        mask: &[W],
        scratch: &mut [W],
        rows: &mut [&mut [W]],
    );
}
