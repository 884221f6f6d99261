//! Applies one block to a layer of sparse polynomials, in parallel.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use boardcount_math::WideInt;
use boardcount_runtime::{ProgressTracker, Result, Tuned};
use num_bigint::BigUint;

use super::layer::{TermLayer, estimate_layer_bytes};
use super::step_weights::{Edge, StepWeights, Term};
use crate::compile::{Batch, BranchDiagram, Schedule};

/// Large enough to amortise scheduling overhead.
const EDGES_PER_TASK: Tuned<usize> = Tuned { production: 1 << 15, test: 1 << 6 };

/// By the end of the next step, the working lists may occupy this multiple of their terms' current memory.
const LIST_GROWTH_FACTOR: f64 = 3.0;

/// Fails if a workspace's layers exceed the memory limit.
type MemoryCheck<'a> = &'a (dyn Fn(&[TermLayer]) -> Result<()> + Sync);

#[derive(Clone, Copy)]
pub(super) struct BlockExecutor<'a> {
    pub(super) schedule: &'a Schedule,
    pub(super) weights: &'a StepWeights,
    pub(super) block_index: usize,
}

/// Ranges of passive states, by batch.
type Task<'a> = Vec<(&'a Batch, Range<usize>)>;

/// One thread's term lists, reused for each passive state.
struct Workspace<'a> {
    executor: BlockExecutor<'a>,
    /// The states before each step of the block, and after the last. They never shrink, to reuse their allocations.
    layers: Vec<TermLayer>,
    scratch: Vec<Term>,
    /// The addresses of the passive state's inputs.
    addresses: Vec<usize>,
}

impl<'a> BlockExecutor<'a> {
    /// Returns the layer after the block, which must fit in memory together with `resident_bytes`. Long lists may
    /// double at each step, so memory is checked after every step.
    pub(super) fn apply_forward(
        self,
        layer_before: &TermLayer,
        resident_bytes: f64,
        progress: ProgressTracker,
    ) -> Result<TermLayer> {
        let written_bytes = AtomicU64::new(0);
        let check_memory = |layers: &[TermLayer]| {
            let working_bytes = LIST_GROWTH_FACTOR
                * progress.run.threads() as f64
                * layers.iter().map(|layer| estimate_layer_bytes(layer)).sum::<f64>();
            progress.run.check_memory(
                resident_bytes + written_bytes.load(Ordering::Relaxed) as f64 + working_bytes,
                "this question",
            )
        };
        let check_memory: MemoryCheck = if self.weights.has_long_lists() { &check_memory } else { &|_| Ok(()) };
        let task_results = self.map_tasks(progress, |workspace, task| {
            let mut layer_after = Vec::new();
            for (batch, passive_index) in iter_passive_states(task) {
                workspace.propagate_forward(batch, passive_index, layer_before, check_memory)?;
                let outputs = &workspace.layers[self.step_range().len()];
                layer_after.extend(self.column_order(batch).iter().map(|&output| outputs[output as usize].clone()));
            }
            written_bytes.fetch_add(estimate_layer_bytes(&layer_after) as u64, Ordering::Relaxed);
            Ok(layer_after)
        })?;
        Ok(task_results.into_iter().flatten().collect())
    }

    /// Returns the backward layer before the block, given the backward `layer_after`. Using the forward `layer_before`,
    /// also adds the paths with total weight `level` through each marked branch to `marked_path_counts`.
    pub(super) fn apply_backward(
        self,
        layer_before: &TermLayer,
        layer_after: &TermLayer,
        level: &WideInt,
        marked_path_counts: &mut [BigUint],
        progress: ProgressTracker,
    ) -> Result<TermLayer> {
        let task_results = self.map_tasks(progress, |workspace, task| {
            let (mut terms_by_address, mut marked_path_counts) =
                (Vec::new(), vec![BigUint::ZERO; self.step_range().len()]);
            for (batch, passive_index) in iter_passive_states(task) {
                workspace.propagate_forward(batch, passive_index, layer_before, &|_| Ok(()))?;
                let columns = self.column_order(batch);
                let mut outputs = vec![Vec::new(); columns.len()];
                for (&output, terms) in
                    columns.iter().zip(&layer_after[batch.first_output_address + passive_index * columns.len()..])
                {
                    outputs[output as usize].clone_from(terms);
                }
                let inputs = workspace.propagate_backward(batch, outputs, level, &mut marked_path_counts);
                terms_by_address.extend(workspace.addresses.iter().copied().zip(inputs));
            }
            Ok((terms_by_address, marked_path_counts))
        })?;
        let mut layer = vec![Vec::new(); layer_before.len()];
        for (terms_by_address, partial_counts) in task_results {
            terms_by_address.into_iter().for_each(|(address, terms)| layer[address] = terms);
            marked_path_counts[self.step_range()]
                .iter_mut()
                .zip(partial_counts)
                .for_each(|(marked_path_count, partial_count)| *marked_path_count += partial_count);
        }
        Ok(layer)
    }

    fn step_range(self) -> Range<usize> {
        self.schedule.step_range(self.block_index)
    }

    fn column_order(self, batch: &Batch) -> &'a [u32] {
        self.schedule.column_order(self.block_index, batch.routine_index)
    }

    fn diagram(self, batch: &Batch) -> &'a BranchDiagram {
        &self.schedule.blocks[self.block_index].diagrams[batch.routine_index]
    }

    /// Runs `operation` on each task in parallel. The results are ordered by address after the block.
    fn map_tasks<T: Send>(
        self,
        progress: ProgressTracker,
        operation: impl Fn(&mut Workspace, &Task) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let edges_per_task = EDGES_PER_TASK.get(progress.run.tuning);
        let (mut tasks, mut edge_count) = (Vec::<Task>::new(), edges_per_task);
        for batch in &self.schedule.blocks[self.block_index].batches.list {
            let edges_per_passive_state = self.diagram(batch).count_edges().max(1);
            let chunk_len = edges_per_task.div_ceil(edges_per_passive_state);
            for start in (0..batch.passive_state_count).step_by(chunk_len) {
                if edge_count >= edges_per_task {
                    tasks.push(Task::new());
                    edge_count = 0;
                }
                let (passive_range, last_index) =
                    (start..batch.passive_state_count.min(start + chunk_len), tasks.len() - 1);
                edge_count += passive_range.len() * edges_per_passive_state;
                tasks[last_index].push((batch, passive_range));
            }
        }
        let task_count = tasks.len() as f64;
        progress.run.map(tasks, |task| {
            let layers = vec![TermLayer::new(); self.step_range().len() + 1];
            let mut workspace = Workspace { executor: self, layers, scratch: Vec::new(), addresses: Vec::new() };
            progress.advance_by(1.0, task_count).and_then(|()| operation(&mut workspace, &task))
        })
    }
}

fn iter_passive_states<'a>(task: &Task<'a>) -> impl Iterator<Item = (&'a Batch, usize)> {
    task.iter()
        .flat_map(|(batch, passive_range)| passive_range.clone().map(move |passive_index| (*batch, passive_index)))
}

fn reset_layer(layer: &mut TermLayer, state_count: usize) {
    layer.resize_with(layer.len().max(state_count), Vec::new);
    layer[..state_count].iter_mut().for_each(Vec::clear);
}

impl Workspace<'_> {
    /// Fills `layers` for one passive state.
    fn propagate_forward(
        &mut self,
        batch: &Batch,
        passive_index: usize,
        layer_before: &TermLayer,
        check_memory: MemoryCheck,
    ) -> Result<()> {
        let Self { executor, layers, scratch, addresses } = self;
        let BlockExecutor { schedule, weights, .. } = *executor;
        let diagram = executor.diagram(batch);
        addresses.clear();
        let batches = &schedule.blocks[executor.block_index].batches;
        batches
            .iter_segments(batch, passive_index..passive_index + 1)
            .for_each(|segment| addresses.extend(segment.iter_addresses()));
        reset_layer(&mut layers[0], addresses.len());
        layers[0]
            .iter_mut()
            .zip(&*addresses)
            .for_each(|(terms, &address)| terms.extend_from_slice(&layer_before[address]));
        for (step_offset, step) in executor.step_range().enumerate() {
            let [source_layer, target_layer, ..] = &mut layers[step_offset..] else {
                unreachable!("there is a layer after each step")
            };
            reset_layer(target_layer, diagram.state_count_before(step_offset + 1));
            diagram.for_each_edge(step_offset, |source, target, is_marked| {
                weights.merge_terms(
                    &mut target_layer[target],
                    &source_layer[source],
                    Edge { step, is_marked, is_forward: true },
                    scratch,
                );
            });
            check_memory(layers)?;
        }
        Ok(())
    }

    /// Propagates the `outputs` of the current passive state back to its inputs, and adds to `marked_path_counts`.
    /// `propagate_forward` must have filled `layers`.
    fn propagate_backward(
        &mut self,
        batch: &Batch,
        outputs: TermLayer,
        level: &WideInt,
        marked_path_counts: &mut [BigUint],
    ) -> TermLayer {
        let (diagram, weights) = (self.executor.diagram(batch), self.executor.weights);
        let (mut source_layer, mut target_layer) = (outputs, TermLayer::new());
        for (step_offset, step) in self.executor.step_range().enumerate().rev() {
            reset_layer(&mut target_layer, diagram.state_count_before(step_offset));
            let (remaining_level, mut marked_count) = (level - &weights.level_increments[step], BigUint::ZERO);
            diagram.for_each_edge(step_offset, |state_before, state_after, is_marked| {
                weights.merge_terms(
                    &mut target_layer[state_before],
                    &source_layer[state_after],
                    Edge { step, is_marked, is_forward: false },
                    &mut self.scratch,
                );
                for term in self.layers[step_offset][state_before].iter().filter(|_| is_marked) {
                    if let Some(suffix_count) =
                        Term::find_count(&source_layer[state_after], &(&remaining_level - &term.level))
                    {
                        marked_count += suffix_count * &term.count;
                    }
                }
            });
            marked_path_counts[step_offset] +=
                weights.get_factor(step, true).map_or(marked_count.clone(), |factor| marked_count * factor);
            std::mem::swap(&mut source_layer, &mut target_layer);
        }
        source_layer
    }
}
