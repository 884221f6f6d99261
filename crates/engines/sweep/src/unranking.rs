//! Unranking: finds paths by their rank among all paths with one power.
//!
//! A path is traced back from the end of the sweep. Each block path into its state covers as many ranks as the forward
//! layer counts at its source, and the rank falls in one of those ranges. Traces in the same state share that search.
//! For each block, a path costs the number of block paths into one state.

use boardcount_math::iter_word_bits;
use boardcount_runtime::{Error, ProgressTracker, Result};
use num_bigint::BigUint;

use super::execute::{Layer, Tracking};
use super::history::LayerHistory;

/// Traces are processed in parallel once they occupy more than this many positions.
const MIN_PARALLEL_POSITIONS: usize = 64;

/// The suffix of a path, starting at `position`.
struct Trace {
    position: Position,
    /// The rank among the paths that lead to `position`.
    rank: BigUint,
    /// The index among the requested ranks.
    request_index: usize,
    marked_steps: Vec<u32>,
}

/// A state between two blocks, reached with this power.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    state: usize,
    power: usize,
}

impl LayerHistory {
    /// For each of the `ranks`, returns the steps at which that path takes a marked branch. Each rank must be below the
    /// number of paths with `power`.
    pub fn unrank_paths(&self, power: usize, ranks: Vec<BigUint>, progress: ProgressTracker) -> Result<Vec<Vec<u32>>> {
        let mut paths = vec![Vec::new(); ranks.len()];
        let create_trace = |(request_index, rank)| Trace {
            position: Position { state: 0, power },
            rank,
            request_index,
            marked_steps: Vec::new(),
        };
        let mut traces: Vec<Trace> = ranks.into_iter().enumerate().map(create_trace).collect();
        self.visit_layers_in_reverse(progress, &mut |block_index, forward_layer| {
            traces.sort_unstable_by(|a, b| a.position.cmp(&b.position).then_with(|| a.rank.cmp(&b.rank)));
            let traces_by_position: Vec<_> = traces.chunk_by_mut(|a, b| a.position == b.position).collect();
            progress.run.map_parallel_if(
                traces_by_position.len() > MIN_PARALLEL_POSITIONS,
                traces_by_position,
                |traces| self.trace_back_block(block_index, forward_layer, traces),
            )?;
            progress.run.check_cancelled()
        })?;
        traces.into_iter().for_each(|trace| paths[trace.request_index] = trace.marked_steps);
        Ok(paths)
    }

    /// Moves `traces`, which share one position and have ascending ranks, back through block `block_index`.
    fn trace_back_block(&self, block_index: usize, forward_layer: &Layer<u64>, traces: &mut [Trace]) -> Result<()> {
        let Position { state, power } = traces[0].position;
        let first_step = self.schedule.step_range(block_index).start as u32;
        let (mut traces, mut range_start) = (traces.iter_mut().peekable(), BigUint::ZERO);
        for block_path in self.schedule.iter_paths_to(block_index, state) {
            let added_power = if self.tracking == Tracking::Total { 0 } else { block_path.power };
            let Some(power) = power.checked_sub(added_power) else { continue };
            let position = Position { state: block_path.source_state, power };
            let range_end = self.count_paths_to_state(forward_layer, position.state, position.power) + &range_start;
            while let Some(trace) = traces.next_if(|trace| trace.rank < range_end) {
                trace.position = position;
                trace.rank -= &range_start;
                trace
                    .marked_steps
                    .extend(iter_word_bits(block_path.marked_step_mask.into()).map(|step| first_step + step));
            }
            if traces.peek().is_none() {
                return Ok(());
            }
            range_start = range_end;
        }
        Err(Error::check_failed(format!("the rank of a sample exceeds the path count in block {block_index}")))
    }
}
