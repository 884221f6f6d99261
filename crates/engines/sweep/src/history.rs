//! A forward sweep that stores its layers, so that they can be traversed from last to first.
//!
//! If they do not all fit, it stores about the square root of their number and recomputes the others one segment at a
//! time (square-root checkpointing). That costs one more sweep per traversal.

use std::sync::Arc;

use boardcount_runtime::machine::Buffer;
use boardcount_runtime::{Cost, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::compile::Schedule;
use super::cost_model::{ResultEstimate, SweepStrategy};
use super::execute::{Direction, Layer, Limbs, Sweeper, Tracking};

/// Sizes are estimates, so all layers are stored only if this multiple of their memory is available.
const MEMORY_SAFETY_FACTOR: f64 = 1.5;

/// The cost, in forward sweeps, of recording and the first few traversals, when all or only some layers are stored.
const SWEEP_COUNT_STORING_ALL: f64 = 2.0;
const SWEEP_COUNT_STORING_SOME: f64 = 5.0;

/// Which layers a history stores, and the resulting cost.
#[derive(Clone, Copy)]
pub struct RetentionPolicy {
    /// The layer before every `stride`th block is stored.
    pub stride: usize,
    pub cost: Cost,
}

/// The stored layers of a forward sweep. Under [`Tracking::Total`], every path is treated as having power 0.
pub struct LayerHistory {
    pub(super) schedule: Arc<Schedule>,
    pub(super) tracking: Tracking,
    stride: usize,
    stored_layers: Vec<Layer<u64>>,
    /// The layer after the last block.
    final_layer: Layer<u64>,
}

impl RetentionPolicy {
    /// Stores all layers if they fit in memory, and otherwise the square root of their number.
    pub fn select_for_schedule(schedule: &Schedule, tracking: Tracking, estimate: ResultEstimate, run: &Run) -> Self {
        let forward_cost = SweepStrategy::new_exact(tracking, schedule.len()).estimate_cost(schedule, estimate, run);
        let estimate_layer_bytes = |block_index| {
            Buffer::<u64>::estimate_resident_bytes(
                SweepStrategy::new_exact(tracking, block_index).estimate_layer_bytes(schedule, estimate),
            )
        };
        let bytes_by_layer: Vec<f64> = (0..schedule.len()).map(estimate_layer_bytes).collect();
        let build_policy = |stride: usize| {
            let stored_bytes: f64 = bytes_by_layer.iter().step_by(stride).sum();
            let segment_bytes =
                bytes_by_layer.chunks(stride).map(|segment| segment[1..].iter().sum()).fold(0.0, f64::max);
            let sweep_count = if stride > 1 { SWEEP_COUNT_STORING_SOME } else { SWEEP_COUNT_STORING_ALL };
            Self {
                stride,
                cost: Cost {
                    seconds: forward_cost.seconds * sweep_count,
                    bytes: forward_cost.bytes + segment_bytes + stored_bytes,
                },
            }
        };
        let store_all_policy = build_policy(1);
        if run.fits_in_memory(MEMORY_SAFETY_FACTOR * store_all_policy.cost.bytes) {
            store_all_policy
        } else {
            build_policy(schedule.len().isqrt())
        }
    }
}

fn sum_occupied_bytes(layers: &[Layer<u64>]) -> f64 {
    layers.iter().map(|layer| Buffer::<u64>::estimate_resident_bytes(layer.allocated_bytes())).sum()
}

impl LayerHistory {
    /// Sweeps forwards, and stores the layer before every `stride`th block. `schedule` must have branch diagrams.
    pub fn record_sweep(
        schedule: Arc<Schedule>,
        tracking: Tracking,
        stride: usize,
        progress: ProgressTracker,
    ) -> Result<Self> {
        let (block_count, mut resident_bytes) = (schedule.len(), schedule.table_bytes);
        let mut history = Self { schedule, tracking, stride, stored_layers: Vec::new(), final_layer: Layer::new() };
        let mut current_layer = history.create_sweeper().create_start_layer()?;
        for block_index in 0..block_count {
            let next_layer = history.compute_next_layer(
                block_index,
                &current_layer,
                resident_bytes,
                progress.with_fraction(1.0, block_count as f64),
            )?;
            if block_index % stride == 0 {
                resident_bytes += Buffer::<u64>::estimate_resident_bytes(current_layer.allocated_bytes());
                history.stored_layers.push(current_layer);
            }
            current_layer = next_layer;
        }
        Ok(Self { final_layer: current_layer, ..history })
    }

    /// The highest power of any path; `None` if there is no path, or the tracking is not [`Tracking::Highest`].
    pub fn highest_power(&self) -> Option<usize> {
        let is_known = matches!(self.tracking, Tracking::Highest(_)) && self.final_layer.shape.state_count > 0;
        is_known.then(|| self.final_layer.highest_power(0)).flatten()
    }

    /// Returns the number of paths with `power`, which must be tracked.
    pub fn count_paths(&self, power: usize) -> BigUint {
        if self.final_layer.shape.state_count > 0 {
            self.count_paths_to_state(&self.final_layer, 0, power)
        } else {
            BigUint::ZERO
        }
    }

    pub(super) fn count_paths_to_state(&self, layer: &Layer<u64>, state: usize, power: usize) -> BigUint {
        layer.count_paths(state, power, self.tracking, self.schedule.limb_bits)
    }

    pub(super) fn create_sweeper(&self) -> Sweeper<'_, Limbs> {
        Sweeper::new(&self.schedule, Limbs(self.schedule.limb_bits), self.tracking)
    }

    /// Computes the layer after block `block_index`. It must fit in memory together with `source` and `resident_bytes`.
    fn compute_next_layer(
        &self,
        block_index: usize,
        source: &Layer<u64>,
        resident_bytes: f64,
        progress: ProgressTracker,
    ) -> Result<Layer<u64>> {
        let (sweeper, mut target) = (self.create_sweeper(), Layer::new());
        let target_bytes = sweeper.compute_target_bytes(block_index, Direction::Forward, source, &target);
        progress.run.check_memory(
            resident_bytes + Schedule::estimate_working_bytes(source.allocated_bytes() + target_bytes, progress.run),
            "this question",
        )?;
        sweeper.apply_block(block_index, Direction::Forward, source, &mut target, progress)?;
        Ok(target)
    }

    /// Calls `visit` with each block's index and the layer before it, from the last block to the first.
    pub(super) fn visit_layers_in_reverse(
        &self,
        progress: ProgressTracker,
        visit: &mut dyn FnMut(usize, &Layer<u64>) -> Result<()>,
    ) -> Result<()> {
        let resident_bytes = self.schedule.table_bytes + sum_occupied_bytes(&self.stored_layers);
        for (segment_index, stored_layer) in self.stored_layers.iter().enumerate().rev() {
            let (first_block_index, mut segment_layers) = (segment_index * self.stride, Vec::new());
            for block_index in first_block_index..(first_block_index + self.stride).min(self.schedule.len()) - 1 {
                let resident_bytes = resident_bytes + sum_occupied_bytes(&segment_layers);
                segment_layers.push(self.compute_next_layer(
                    block_index,
                    segment_layers.last().unwrap_or(stored_layer),
                    resident_bytes,
                    progress.without_reporting(),
                )?);
            }
            while let Some(layer) = segment_layers.pop() {
                visit(first_block_index + segment_layers.len() + 1, &layer)?;
            }
            visit(first_block_index, stored_layer)?;
        }
        Ok(())
    }
}
