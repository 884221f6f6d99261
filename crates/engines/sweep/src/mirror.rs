//! Counts steps that are symmetric under reversal using only the backward half of a sweep.
//!
//! Suppose that each row of squares interacts only with the adjacent rows. The constraints that a row imposes on the
//! row below then equal those on the row above. So the forward value of a state after row m is the product of its
//! *factor*, the number of ways to fill row m alone that produce this state, and the backward value of the same state
//! with m - 1 rows remaining. The factors come from sweeping row m once from the empty state. That halves the work.

use std::sync::Arc;

use super::compile::Schedule;

/// Block boundaries in a schedule, each given as the number of blocks before it.
#[derive(Clone, Copy, Debug)]
pub struct Mirror {
    /// The start of row m, the middle row.
    pub(super) row_start_block_index: usize,
    /// The end of row m, where the two directions meet.
    pub meeting_block_index: usize,
    /// The boundary at which m - 1 rows remain: the mirror image of `row_start_block_index`. With an odd number of
    /// rows, it equals `meeting_block_index`.
    pub(super) image_block_index: usize,
}

impl Mirror {
    /// `step_counts` holds the numbers of steps before row m, up to its end, and before the last m - 1 rows. The caller
    /// guarantees the symmetry, and that each step has a branch with no tests and no effects.
    ///
    /// Returns `None` unless all three are block boundaries and the last two have the same state layout.
    pub fn new(schedule: &Schedule, step_counts: [usize; 3]) -> Option<Self> {
        let find_block_at =
            |step: usize| (0..schedule.len()).find(|&block_index| schedule.step_range(block_index).start == step);
        let (row_start_block_index, meeting_block_index, image_block_index) =
            (find_block_at(step_counts[0])?, find_block_at(step_counts[1])?, find_block_at(step_counts[2])?);
        // A layer is laid out for the block after it, and the compiler reuses a block only if the frontier and the
        // steps are equal. It numbers flags in order of first use, which by symmetry is the same in both rows.
        Arc::ptr_eq(&schedule.blocks[meeting_block_index], &schedule.blocks[image_block_index]).then_some(Self {
            row_start_block_index,
            meeting_block_index,
            image_block_index,
        })
    }
}
