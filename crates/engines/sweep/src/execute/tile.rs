//! A tile of passive states, and the addresses of its values in the layers on either side of a block.
//!
//! Before the block, adjacent passive states are contiguous, in segments scattered over the layer. After it, each has
//! its own row. A forward pass reads the first layout and writes the second; a backward pass does the reverse.

use std::ops::Range;

use boardcount_runtime::machine::{SharedWords, Word, prefetch};
use fearless_simd::Simd;

use super::scratch::SlotLayout;
use crate::compile::{Batch, Block, Segment};

/// A range of passive states of one batch.
pub(super) struct Tile<'a> {
    pub(super) block: &'a Block,
    pub(super) batch: &'a Batch,
    pub(super) passive_range: Range<usize>,
    /// The routine's output for each column of a row after the block.
    pub(super) columns: &'a [u32],
    pub(super) layout: SlotLayout,
    pub(super) is_forward: bool,
}

/// One plane of the layer that is being written.
pub(super) struct PlaneWriter<'a, W> {
    pub(super) words: &'a SharedWords<'a, W>,
    pub(super) start_offset: usize,
    /// The number of words per state: 1, unless the plane is a band of polynomial terms.
    pub(super) term_count: usize,
    /// Whether to use non-temporal stores: each state has whole cache lines, and the layer exceeds the CPU caches.
    pub(super) is_streamed: bool,
}

impl Tile<'_> {
    /// Iterates over the tile's states before the block.
    #[inline(always)]
    pub(super) fn iter_segments(&self) -> impl Iterator<Item = Segment<'_>> {
        self.block.batches.iter_segments(self.batch, self.passive_range.clone())
    }

    /// The address range of the tile's states after the block, row by row.
    #[inline(always)]
    pub(super) fn row_address_range(&self) -> Range<usize> {
        let row_start = |passive_index: usize| self.batch.first_output_address + passive_index * self.columns.len();
        row_start(self.passive_range.start)..row_start(self.passive_range.end)
    }
}

impl<W: Word> PlaneWriter<'_, W> {
    /// Calls `write` with the values of `states`, which must belong to the calling tile.
    #[inline(always)]
    pub(super) fn write_states(&self, states: Range<usize>, write: impl FnOnce(&mut [W])) {
        #[allow(unsafe_code)]
        // SAFETY: each state on either side of a block belongs to one passive state of one batch (block compilation
        // asserts this), each passive state is in one tile, and a tile borrows one slice at a time.
        write(unsafe {
            self.words.slice_mut(self.start_offset + states.start * self.term_count, states.len() * self.term_count)
        });
    }

    /// Writes `value` with non-temporal stores to `state`, which must belong to the calling tile. The tile must then
    /// issue a store fence.
    #[inline(always)]
    pub(super) fn stream_state(&self, state: usize, value: &[W]) {
        #[allow(unsafe_code)]
        // SAFETY: `state` belongs to the tile, as in `write_states`. The tile writes each state once, and then issues
        // the store fence.
        unsafe {
            self.words.store_streaming(self.start_offset + state * self.term_count, &value[..self.term_count]);
        }
    }

    /// Prefetches the cache line at `offset`.
    #[inline(always)]
    pub(super) fn prefetch_line<S: Simd>(&self, simd: S, offset: usize) {
        prefetch(simd, self.words.as_ptr_at(self.start_offset + offset));
    }
}
