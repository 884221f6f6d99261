//! Forward-backward counts and unranking for the paths of one level (total weight), as `LayerHistory` provides for one
//! power. The sweep must have stored its layers.

use boardcount_math::{WideInt, iter_word_bits};
use boardcount_runtime::{Error, ProgressTracker, Result};
use num_bigint::BigUint;

use super::SparseSweep;
use super::step_weights::Term;

/// From this many paths on, unranking runs in parallel.
const MIN_PARALLEL_PATHS: usize = 16;

/// The suffix of a path, starting at a state between two blocks.
struct Trace {
    state: usize,
    /// The level that the steps before `state` contribute.
    level: WideInt,
    /// The rank among the paths that reach `state` with `level`.
    rank: BigUint,
    marked_steps: Vec<u32>,
}

impl SparseSweep {
    /// For each step, counts the paths with `level` that take a marked branch there.
    pub fn count_marked_paths(&self, level: &WideInt, progress: ProgressTracker) -> Result<Vec<BigUint>> {
        let mut marked_path_counts = vec![BigUint::ZERO; self.schedule.step_count()];
        let mut backward_layer = vec![vec![Term::new_empty_path()]];
        for (block_index, fraction) in self.compute_block_fractions().into_iter().enumerate().rev() {
            let progress = progress.with_fraction(fraction, 1.0);
            backward_layer = self.create_executor(block_index).apply_backward(
                &self.layers[block_index],
                &backward_layer,
                level,
                &mut marked_path_counts,
                progress,
            )?;
        }
        Ok(marked_path_counts)
    }

    /// For each of the `ranks`, returns the steps at which that path takes a marked branch. Each rank must be below the
    /// count of `level`. A path occupies as many ranks as the product of its factors.
    pub fn unrank_paths(
        &self,
        level: &WideInt,
        ranks: Vec<BigUint>,
        progress: ProgressTracker,
    ) -> Result<Vec<Vec<u32>>> {
        progress.run.map_parallel_if(ranks.len() >= MIN_PARALLEL_PATHS, ranks, |rank| {
            progress.run.check_cancelled()?;
            let mut trace = Trace { state: 0, level: level.clone(), rank, marked_steps: Vec::new() };
            (0..self.schedule.len())
                .rev()
                .try_for_each(|block_index| self.trace_back_block(block_index, &mut trace))?;
            Ok(trace.marked_steps)
        })
    }

    fn trace_back_block(&self, block_index: usize, trace: &mut Trace) -> Result<()> {
        let step_range = self.schedule.step_range(block_index);
        for block_path in self.schedule.iter_paths_to(block_index, trace.state) {
            let iter_marked_steps =
                || iter_word_bits(block_path.marked_step_mask.into()).map(|step| step_range.start as u32 + step);
            let level =
                &trace.level - &iter_marked_steps().map(|step| &self.weights.level_increments[step as usize]).sum();
            let Some(count) = Term::find_count(&self.layers[block_index][block_path.source_state], &level) else {
                continue;
            };
            let is_marked = |step: usize| block_path.marked_step_mask >> (step - step_range.start) & 1 == 1;
            let factors = step_range.clone().map_while(|step| self.weights.get_factor(step, is_marked(step)));
            let rank_count = factors.product::<BigUint>() * count;
            if trace.rank < rank_count {
                trace.marked_steps.extend(iter_marked_steps());
                (trace.state, trace.level) = (block_path.source_state, level);
                trace.rank %= count;
                return Ok(());
            }
            trace.rank -= rank_count;
        }
        Err(Error::check_failed(format!("the rank of a sample exceeds the path count in block {block_index}")))
    }
}
