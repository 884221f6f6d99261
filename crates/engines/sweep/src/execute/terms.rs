//! Moves a tile of one passive state between a layer and scratch memory, with one lane per polynomial term.

use boardcount_runtime::machine::{Word, end_streaming, load_line, store_line};
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::bands::NormalisedLimb;
use super::lanes::iter_line_offsets;
use super::tile::{PlaneWriter, Tile};
use crate::compile::ShiftedSlot;

/// The states are far apart in memory, so each is prefetched this many states in advance.
const PREFETCH_DISTANCE: usize = 3;

impl Tile<'_> {
    /// Calls `visit(index, address, prefetch_address)` for each state before the block if `is_before_block`, and
    /// otherwise for each state after it.
    #[inline(always)]
    fn for_each_state(&self, is_before_block: bool, mut visit: impl FnMut(usize, usize, usize)) {
        if !is_before_block {
            for (&output, address) in self.columns.iter().zip(self.row_address_range()) {
                visit(output as usize, address, address + PREFETCH_DISTANCE);
            }
            return;
        }
        for segment in self.iter_segments() {
            let mut prefetch_addresses = segment.iter_addresses().skip(PREFETCH_DISTANCE);
            for (input, address) in segment.iter_addresses().enumerate() {
                visit(input, address, prefetch_addresses.next().unwrap_or(address));
            }
        }
    }

    /// Loads `term_count` terms of `limb`, starting at its first term.
    #[simd]
    pub(super) fn load_terms<W: Word, S: Simd>(
        &self,
        simd: S,
        limb: NormalisedLimb<W>,
        term_count: usize,
        scratch: &mut [W],
    ) {
        let (layout, first_term, len) = (self.layout, limb.term_range().start, term_count.next_multiple_of(W::LANES));
        self.for_each_state(
            self.is_forward,
            #[inline(always)]
            |slot, address, prefetch_address| {
                limb.prefetch_state(simd, prefetch_address);
                limb.read_state(simd, address, &mut scratch[layout.slot_offset(slot)..][..len], first_term);
            },
        );
    }

    /// Stores the `outputs`, and ORs each term into `unions`, whose length is a whole number of cache lines.
    #[simd]
    pub(super) fn store_terms<W: Word, S: Simd>(
        &self,
        simd: S,
        scratch: &[W],
        outputs: &[ShiftedSlot],
        unions: &mut [W],
        target: &PlaneWriter<W>,
    ) {
        let (layout, term_count) = (self.layout, target.term_count);
        self.for_each_state(
            !self.is_forward,
            #[inline(always)]
            |output, address, prefetch_address| {
                let ShiftedSlot { slot, shift } = outputs[output];
                let row = &scratch[layout.slot_offset(slot as usize) - shift as usize..][..unions.len()];
                for (union, line) in unions.chunks_exact_mut(W::LANES).zip(row.chunks_exact(W::LANES)) {
                    store_line::<W, S>(load_line(simd, union, 0) | load_line(simd, line, 0), union, 0);
                }
                if target.is_streamed {
                    return target.stream_state(address, row);
                }
                target.write_states(
                    address..address + 1,
                    #[inline(always)]
                    |words| {
                        if term_count < W::LANES {
                            return words.copy_from_slice(&row[..term_count]);
                        }
                        for term in iter_line_offsets::<W>(term_count) {
                            target.prefetch_line(simd, prefetch_address * term_count + term + W::LANES - 1);
                            store_line::<W, S>(load_line(simd, row, term), words, term);
                        }
                    },
                );
            },
        );
        if target.is_streamed {
            end_streaming();
        }
    }
}
