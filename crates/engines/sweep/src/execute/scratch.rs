//! Per-thread scratch memory for running programs.

use boardcount_runtime::Result;
use boardcount_runtime::machine::{Buffer, Word};

/// The layout of slots in scratch memory. A slot holds one row of words for each plane that is processed at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SlotLayout {
    /// The number of zero words before each slot, which a shifted polynomial reads as its lowest terms.
    pub(super) guard_len: usize,
    /// A whole number of cache lines: one word per passive state or, under `ByPower`, per term.
    pub(super) row_len: usize,
    pub(super) plane_count: usize,
    pub(super) stride: usize,
}

impl SlotLayout {
    #[inline(always)]
    pub(super) fn slot_offset(self, slot: usize) -> usize {
        slot * self.stride + self.guard_len
    }
}

pub(super) struct Scratch<W> {
    words: Buffer<W>,
    /// The number of slots whose guards are zeroed, and their layout. No program writes to a guard.
    prepared_slots: (usize, SlotLayout),
}

impl<W> Default for Scratch<W> {
    fn default() -> Self {
        Self { words: Buffer::default(), prepared_slots: Default::default() }
    }
}

impl<W: Word> Scratch<W> {
    /// Returns memory for `slot_count` slots in `layout`, with their guards zeroed.
    pub(super) fn prepare_slots(
        &mut self,
        layout: SlotLayout,
        slot_count: usize,
        is_low_memory: bool,
    ) -> Result<&mut [W]> {
        if layout != self.prepared_slots.1 || slot_count > self.prepared_slots.0 {
            self.words.resize_with_page_hint(
                slot_count.saturating_mul(layout.stride).saturating_add(layout.guard_len),
                is_low_memory,
            )?;
            if layout.guard_len > 0 {
                self.words.chunks_mut(layout.stride).for_each(|slot| slot[..layout.guard_len].fill(W::truncate(0)));
            }
            self.prepared_slots = (slot_count, layout);
        }
        Ok(&mut self.words)
    }
}
