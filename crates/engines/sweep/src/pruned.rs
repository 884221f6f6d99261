//! Counts the few highest powers using only the states that can reach them. On an irregular board those are a few
//! percent of all states, or fewer.
//!
//! A backward sweep without counts finds each state's highest power to the end: the `RemainingPowers`. That takes four
//! bytes per state, where counts take forty, and half a byte to store. The forward sweep then retains a state only if
//! its highest power so far plus its remaining power is close enough to the overall maximum.

use boardcount_math::Modulus;
use boardcount_runtime::machine::costs::frontier_sweep as costs;
use boardcount_runtime::{ProgressTracker, Result};

use super::compile::Schedule;
use super::cost_model::{CountRepresentation, ResultEstimate, StageCosts, SweepStrategy};
use super::execute::{
    Arithmetic, Direction, JoinOperands, Layer, RemainingPowers, Residues, SparseLayer, Sweeper, Terms, Tracking,
    join_layers,
};

/// The typical fractions of a full sweep's work, and of its widest layer, that remain after pruning.
const REMAINING_WORK_FRACTION: f64 = 0.15;
const REMAINING_STATE_FRACTION: f64 = 0.03;

/// Tracks powers but no counts, so any arithmetic on 32-bit words works.
const POWERS_ONLY: Tracking = Tracking::Highest(0);

impl SweepStrategy {
    /// `block_seconds` covers the backward sweep, and `join_seconds` covers the entire forward sweep.
    pub(super) fn estimate_pruned_stages(self, schedule: &Schedule, estimate: ResultEstimate) -> StageCosts {
        let representation = CountRepresentation::Modulo(Modulus::select_check_modulus(None));
        let backward_stages =
            Self { representation, ..Self::new_exact(POWERS_ONLY, 0) }.estimate_stages(schedule, estimate);
        let unpruned_stages = Self { is_pruned: false, ..self }.estimate_stages(schedule, estimate);
        let state_count: f64 = (0..=schedule.len()).map(|index| schedule.state_count_before(index) as f64).sum();
        StageCosts {
            join_seconds: costs::SECONDS_PER_STATE_BOUND * state_count
                + REMAINING_WORK_FRACTION * unpruned_stages.block_seconds.iter().sum::<f64>(),
            peak_bytes: RemainingPowers::estimate_bytes(state_count)
                + backward_stages.peak_bytes.max(REMAINING_STATE_FRACTION * unpruned_stages.peak_bytes),
            ..backward_stages
        }
    }

    pub(super) fn run_pruned_pass<A: Arithmetic>(
        self,
        arithmetic: A,
        schedule: &Schedule,
        stages: &StageCosts,
        progress: ProgressTracker,
    ) -> Result<Terms> {
        let backward_seconds: f64 = stages.block_seconds.iter().sum();
        let total_seconds = backward_seconds + stages.join_seconds;
        let (mut remaining_powers, highest_power) =
            compute_remaining_powers(schedule, stages, progress.with_fraction(backward_seconds, total_seconds))?;
        let Some(highest_power) = highest_power else { return Ok(Terms::default()) };
        let (sweeper, progress) = (
            Sweeper::new(schedule, arithmetic, self.tracking),
            progress.with_fraction(stages.join_seconds, total_seconds),
        );
        let mut layer = SparseLayer::new_initial(&sweeper)?;
        for (block_index, &seconds) in stages.block_seconds.iter().rev().enumerate() {
            let resident_bytes =
                schedule.table_bytes + remaining_powers.iter().map(RemainingPowers::allocated_bytes).sum::<f64>();
            let powers_after = remaining_powers.pop().expect("each block has an entry of remaining powers");
            layer = layer.apply_block(
                &sweeper,
                block_index,
                &powers_after,
                highest_power,
                resident_bytes,
                progress.with_fraction(seconds, backward_seconds),
            )?;
        }
        join_layers(
            &sweeper,
            JoinOperands { forward: &layer.values, backward: &sweeper.create_end_layer()?, factors: None },
            0,
            progress.without_reporting(),
        )
    }
}

/// Returns the remaining powers after each block, last block first, and the highest power of any path.
fn compute_remaining_powers(
    schedule: &Schedule,
    stages: &StageCosts,
    progress: ProgressTracker,
) -> Result<(Vec<RemainingPowers>, Option<usize>)> {
    let sweeper = Sweeper::new(schedule, Residues(1u32), POWERS_ONLY);
    let (mut current_layer, mut next_layer, mut remaining_powers) =
        (sweeper.create_end_layer()?, Layer::new(), Vec::new());
    let total_seconds = stages.block_seconds.iter().sum();
    for (block_index, &seconds) in (0..schedule.len()).rev().zip(&stages.block_seconds) {
        remaining_powers.push(RemainingPowers::from_layer(&current_layer, progress.run)?);
        let layer_bytes = sweeper.compute_target_bytes(block_index, Direction::Backward, &current_layer, &next_layer)
            + current_layer.allocated_bytes();
        let stored_bytes: f64 = remaining_powers.iter().map(RemainingPowers::allocated_bytes).sum();
        progress.run.check_memory(
            schedule.table_bytes + Schedule::estimate_working_bytes(layer_bytes, progress.run) + stored_bytes,
            "this question",
        )?;
        sweeper.apply_block(
            block_index,
            Direction::Backward,
            &current_layer,
            &mut next_layer,
            progress.with_fraction(seconds, total_seconds),
        )?;
        std::mem::swap(&mut current_layer, &mut next_layer);
    }
    Ok((remaining_powers, current_layer.highest_power(0)))
}
