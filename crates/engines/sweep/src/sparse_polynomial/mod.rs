//! A sweep over sparse polynomials, for weights that are too fine-grained or too large to be dense powers of x.
//!
//! A state holds a short list of *terms*: the highest *levels* (total weights) that its paths reach, each with its
//! count. A marked branch adds its step's weight to the levels, and any branch may multiply the counts. The blocks and
//! batches come from a schedule with branch diagrams, but each passive state is processed alone, without SIMD.
//!
//! The cost is one merge of two lists for each branch that a state takes.

mod executor;
mod layer;
mod paths;
mod step_weights;

use std::sync::Arc;

use boardcount_runtime::{Cost, ProgressTracker, Result, Run};

use super::compile::{BranchDiagram, Schedule};
use executor::BlockExecutor;
pub use layer::{ListSize, SweepPurpose};
use layer::{TermLayer, estimate_layer_bytes};
pub use step_weights::{StepWeights, Term};

/// While a block is applied, about this many copies of its output layer exist.
const PEAK_LAYER_COPIES: f64 = 3.0;

/// The result of a forward sweep over sparse polynomials.
pub struct SparseSweep {
    schedule: Arc<Schedule>,
    weights: StepWeights,
    /// The layer before each block. Empty for `SweepPurpose::Count`.
    layers: Vec<TermLayer>,
    /// The terms of the complete paths, by descending level.
    pub terms: Vec<Term>,
}

impl SparseSweep {
    pub fn estimate_cost(schedule: &Schedule, list_size: ListSize, purpose: SweepPurpose, run: &Run) -> Cost {
        let edge_count: f64 = (0..schedule.len()).map(|block_index| schedule.count_edges(block_index)).sum();
        let stored_state_counts = (0..schedule.len())
            .filter(|_| purpose != SweepPurpose::Count)
            .map(|block_index| schedule.state_count_before(block_index));
        let workspace_state_count =
            schedule.blocks.iter().flat_map(|block| &block.diagrams).map(BranchDiagram::count_edges).max().unwrap_or(0);
        let state_count = stored_state_counts.map(|state_count| state_count as f64).sum::<f64>()
            + (run.threads() * workspace_state_count) as f64
            + PEAK_LAYER_COPIES * schedule.max_state_count() as f64;
        let seconds = run.estimate_parallel_seconds(edge_count * list_size.estimate_seconds(purpose), f64::MAX);
        Cost { seconds, bytes: schedule.table_bytes + state_count * list_size.estimate_bytes() }
    }

    /// Sweeps forwards. `schedule` must have branch diagrams.
    pub fn new(
        schedule: Arc<Schedule>,
        weights: StepWeights,
        purpose: SweepPurpose,
        progress: ProgressTracker,
    ) -> Result<Self> {
        let mut sweep = Self { schedule, weights, layers: Vec::new(), terms: Vec::new() };
        let (mut current_layer, mut resident_bytes) = (vec![vec![Term::new_empty_path()]], sweep.schedule.table_bytes);
        for (block_index, fraction) in sweep.compute_block_fractions().into_iter().enumerate() {
            let layer_bytes = estimate_layer_bytes(&current_layer);
            progress.run.check_memory(resident_bytes + PEAK_LAYER_COPIES * layer_bytes, "this question")?;
            let next_layer = sweep.create_executor(block_index).apply_forward(
                &current_layer,
                resident_bytes + layer_bytes,
                progress.with_fraction(fraction, 1.0),
            )?;
            if purpose != SweepPurpose::Count {
                resident_bytes += layer_bytes;
                sweep.layers.push(current_layer);
            }
            current_layer = next_layer;
        }
        Ok(Self { terms: current_layer.pop().unwrap_or_default(), ..sweep })
    }

    fn create_executor(&self, block_index: usize) -> BlockExecutor<'_> {
        BlockExecutor { schedule: &self.schedule, weights: &self.weights, block_index }
    }

    /// Returns each block's fraction of the work.
    fn compute_block_fractions(&self) -> Vec<f64> {
        let edge_counts: Vec<f64> =
            (0..self.schedule.len()).map(|block_index| self.schedule.count_edges(block_index)).collect();
        let total_edges = edge_counts.iter().sum::<f64>().max(1.0);
        edge_counts.iter().map(|edge_count| edge_count / total_edges).collect()
    }
}
