//! Each state's highest power from there to the end of the sweep, stored in half a byte.
//!
//! Only the power modulo 16 is stored. No path exceeds the overall maximum, so this still gives a state's deficit below
//! the maximum, unless that is 16 or more. A state retained by mistake for that reason changes no count.

use boardcount_runtime::machine::Buffer;
use boardcount_runtime::{Result, Run};

use super::layer::Layer;

const BITS_PER_STATE: usize = 4;
const POWER_MASK: usize = (1 << BITS_PER_STATE) - 1;
const BYTES_PER_TASK: usize = 1 << 16;

/// Each byte holds two states, the even one in its low half.
pub(crate) struct RemainingPowers(Buffer<u8>);

impl RemainingPowers {
    /// `layer` is a backward layer that tracks only powers.
    pub(crate) fn from_layer(layer: &Layer<u32>, run: &Run) -> Result<Self> {
        let mut bytes = Buffer::default();
        bytes.resize(layer.shape.state_count.div_ceil(2))?;
        // A layer has spare words, so the last state can always be paired.
        let tasks = bytes.chunks_mut(BYTES_PER_TASK).zip(layer.words.chunks(2 * BYTES_PER_TASK)).collect();
        run.map(tasks, |(bytes, powers): (&mut [u8], &[u32])| {
            for (byte, [even, odd]) in bytes.iter_mut().zip(powers.as_chunks().0) {
                *byte = (even & POWER_MASK as u32 | odd << BITS_PER_STATE) as u8;
            }
            Ok(())
        })?;
        Ok(Self(bytes))
    }

    pub(crate) fn estimate_bytes(state_count: f64) -> f64 {
        state_count / 2.0
    }

    pub(crate) fn allocated_bytes(&self) -> f64 {
        self.0.bytes_after_resize(0)
    }

    /// Returns a lower bound on how far below `highest_power` the best path through `state` is, given `power` so far.
    #[inline(always)]
    pub(super) fn compute_deficit(&self, state: usize, power: usize, highest_power: usize) -> usize {
        let remaining_power = usize::from(self.0[state / 2]) >> (state % 2 * BITS_PER_STATE);
        highest_power.wrapping_sub(power).wrapping_sub(remaining_power) & POWER_MASK
    }
}
