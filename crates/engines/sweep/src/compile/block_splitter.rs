//! Chooses where a block ends. Longer blocks make fewer passes over memory, but take longer to compile and need more
//! cache, so a block grows until its active states would exceed a target.

use crate::steps::{Flag, Steps};

/// The number of active states that fit in the CPU cache. Only a frontier of billions of states uses more, with longer
/// blocks, since its tables would otherwise be too large.
pub const MAX_CACHED_STATES: f64 = 12000.0;

/// The step limit of a block: by default, if the target exceeds `MAX_CACHED_STATES`, and if `allows_long_blocks` is
/// set.
const MAX_BLOCK_STEPS: usize = 16;
const MAX_UNCACHED_BLOCK_STEPS: usize = 22;
const MAX_LONG_BLOCK_STEPS: usize = 32;

/// With fewer states than this, the frontier gives no reliable estimate of the bits that each flag adds.
const MIN_STATES_FOR_ESTIMATE: f64 = 16.0;

/// The limits at which compilation is abandoned, and the target size of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CompileLimits {
    pub max_states: f64,
    pub max_table_bytes: f64,
    /// The target number of active states in a block.
    pub target_active_states: f64,
    /// Whether blocks also get branch diagrams, which a `LayerHistory` requires.
    pub records_branches: bool,
    /// Whether blocks may have up to `MAX_LONG_BLOCK_STEPS` steps. For orders in which consecutive steps use few flags.
    pub allows_long_blocks: bool,
}

impl CompileLimits {
    pub fn unlimited(target_active_states: f64) -> Self {
        Self {
            max_states: f64::MAX,
            max_table_bytes: f64::MAX,
            target_active_states,
            records_branches: false,
            allows_long_blocks: false,
        }
    }
}

/// The limits on one block.
#[derive(Clone, Copy)]
pub(super) struct BlockSplitter {
    target_active_states: f64,
    /// The capacity of a bit set.
    max_flags: usize,
    pub(super) max_steps: usize,
    /// log2 of the maximum number of paths through the block.
    max_branching_bits: f64,
}

impl BlockSplitter {
    pub(super) fn new(limits: CompileLimits, max_flags: usize) -> Self {
        let CompileLimits { target_active_states, records_branches, allows_long_blocks, .. } = limits;
        let max_steps =
            if target_active_states > MAX_CACHED_STATES { MAX_UNCACHED_BLOCK_STEPS } else { MAX_BLOCK_STEPS };
        let max_steps = if allows_long_blocks { MAX_LONG_BLOCK_STEPS } else { max_steps };
        // Unranking enumerates the paths through a block, so their number must stay small.
        let max_branching_bits = if records_branches { max_steps as f64 } else { f64::INFINITY };
        Self { target_active_states, max_flags, max_steps, max_branching_bits }
    }

    /// Returns the end of the block that begins at `start_step`: a row end if one is reachable, and otherwise an equal
    /// division of the row. The frontier before it has `state_count` states over `live_flags`. Returns `None` if not
    /// even one step fits.
    pub(super) fn find_block_end(
        self,
        steps: &Steps,
        start_step: usize,
        live_flags: &[Flag],
        state_count: f64,
    ) -> Option<usize> {
        let max_len = self.compute_max_block_len(steps, start_step, live_flags, state_count);
        if max_len == 0 {
            return None;
        }
        let row_ends = &steps.row_ends[steps.row_ends.partition_point(|&end| end <= start_step)..];
        let reachable_row_end = row_ends.iter().copied().take_while(|&end| end <= start_step + max_len).last();
        let remaining_row_steps = row_ends.first().unwrap_or(&steps.len()) - start_step;
        let blocks_in_row = remaining_row_steps.div_ceil(max_len);
        Some(reachable_row_end.unwrap_or(start_step + remaining_row_steps.div_ceil(blocks_in_row)))
    }

    /// Returns the maximum number of steps that fit. The logarithm of a state count is estimated by assuming that each
    /// flag adds the same number of bits.
    fn compute_max_block_len(self, steps: &Steps, start_step: usize, live_flags: &[Flag], state_count: f64) -> usize {
        let bits_per_flag =
            if state_count < MIN_STATES_FOR_ESTIMATE { 1.0 } else { libm::log2(state_count) / live_flags.len() as f64 };
        let mut max_bits = libm::log2(self.target_active_states);
        let (mut active_flags, mut new_flag_count, mut branching_bits) = (Vec::new(), 0, 0.0);
        let end_step = steps.len().min(start_step + self.max_steps);
        for step in start_step..end_step {
            for flag in steps.iter_flags(step) {
                if !active_flags.contains(&flag) {
                    active_flags.push(flag);
                    new_flag_count += usize::from(!live_flags.contains(&flag));
                }
            }
            branching_bits += libm::log2(steps.iter_branches(step).len().max(1) as f64);
            let surviving_flag_count = active_flags.iter().filter(|&&flag| !steps.is_retired_after(flag, step)).count();
            let bits_before = bits_per_flag * (active_flags.len() - new_flag_count) as f64;
            let bits_after = (bits_per_flag * surviving_flag_count as f64).min(bits_before + branching_bits);
            let bits = bits_before.max(bits_after);
            if step == start_step {
                // If one step already touches much of the frontier, a few more cost little.
                max_bits = max_bits.max(bits + 1.0);
            }
            let exceeds_branching_limit = step > start_step && branching_bits > self.max_branching_bits;
            if bits > max_bits || exceeds_branching_limit || live_flags.len() + new_flag_count > self.max_flags {
                return step - start_step;
            }
        }
        end_step - start_step
    }
}
