//! The forward-backward algorithm: counts the paths that take a marked branch at each step.
//!
//! For each step of a block, the backward layer after the block is propagated through it using only the marked branches
//! of that step, and is joined with the forward layer before it. So each step costs one block and one join.

use boardcount_runtime::machine::costs::frontier_sweep as costs;
use boardcount_runtime::{Cost, ProgressTracker, Result, Run};
use num_bigint::BigUint;

use super::compile::{BranchDiagram, Schedule};
use super::cost_model::{ResultEstimate, SweepStrategy};
use super::execute::{Direction, JoinOperands, Layer, Tracking, join_layers};
use super::history::LayerHistory;

/// Above this many states, a block's programs are built in parallel.
const MIN_PARALLEL_STATES: usize = 1000;

/// The cost of [`LayerHistory::count_marked_paths`], excluding the history itself.
pub struct MarkedPathCountCost {
    /// Single-core time for each block.
    block_seconds: Vec<f64>,
    pub total: Cost,
}

impl MarkedPathCountCost {
    pub fn new(schedule: &Schedule, tracking: Tracking, estimate: ResultEstimate, run: &Run) -> Self {
        let backward_stages = SweepStrategy::new_exact(tracking, 0).estimate_stages(schedule, estimate);
        let estimate_block_seconds = |(block_index, &apply_seconds): (usize, &f64)| {
            let diagram_entry_count: usize =
                schedule.blocks[block_index].diagrams.iter().map(BranchDiagram::count_entries).sum();
            let join_seconds =
                SweepStrategy::new_exact(tracking, block_index).estimate_join_cost(schedule, estimate, true).seconds;
            apply_seconds
                + schedule.step_range(block_index).len() as f64
                    * (apply_seconds + join_seconds + costs::SECONDS_PER_DIAGRAM_ENTRY * diagram_entry_count as f64)
        };
        let block_seconds: Vec<f64> =
            backward_stages.block_seconds.iter().rev().enumerate().map(estimate_block_seconds).collect();
        let total = Cost {
            seconds: run.estimate_parallel_seconds(block_seconds.iter().sum(), f64::MAX),
            bytes: backward_stages.peak_bytes,
        };
        Self { block_seconds, total }
    }
}

impl LayerHistory {
    /// For each step, counts the paths with `power` that take a marked branch there.
    pub fn count_marked_paths(
        &self,
        power: usize,
        cost: &MarkedPathCountCost,
        progress: ProgressTracker,
    ) -> Result<Vec<BigUint>> {
        let (sweeper, total_seconds) = (self.create_sweeper(), cost.block_seconds.iter().sum());
        let mut marked_path_counts = vec![BigUint::ZERO; self.schedule.step_count()];
        let (mut backward_layer, mut scratch_layer) = (sweeper.create_end_layer()?, Layer::new());
        self.visit_layers_in_reverse(progress, &mut |block_index, forward_layer| {
            let (block, step_range) = (&self.schedule.blocks[block_index], self.schedule.step_range(block_index));
            let step_seconds = cost.block_seconds[block_index] / step_range.len() as f64;
            for (step_offset, count) in marked_path_counts[step_range].iter_mut().enumerate() {
                let programs = progress.run.map_parallel_if(
                    block.state_count_before > MIN_PARALLEL_STATES,
                    block.diagrams.iter().collect(),
                    |diagram| Ok(diagram.build_marked_backward_program(step_offset)),
                )?;
                sweeper.apply_block(
                    block_index,
                    Direction::BackwardWith(&programs),
                    &backward_layer,
                    &mut scratch_layer,
                    progress.without_reporting(),
                )?;
                *count = join_layers(
                    &sweeper,
                    JoinOperands { forward: forward_layer, backward: &scratch_layer, factors: None },
                    power,
                    progress.without_reporting(),
                )?
                .get_count(power);
                progress.advance_by(step_seconds, total_seconds)?;
            }
            sweeper.apply_block(
                block_index,
                Direction::Backward,
                &backward_layer,
                &mut scratch_layer,
                progress.without_reporting(),
            )?;
            std::mem::swap(&mut backward_layer, &mut scratch_layer);
            Ok(())
        })?;
        Ok(marked_path_counts)
    }
}
