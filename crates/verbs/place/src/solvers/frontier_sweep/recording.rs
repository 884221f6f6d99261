//! A sweep that stores its layers, from which the positions of the pieces are recovered. The request is for one size or
//! for the total. For a request of the few largest sizes, the smallest of them is used.

use std::sync::Arc;

use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use boardcount_sweep::{LayerHistory, MarkedPathCountCost, RetentionPolicy, Schedule, Tracking};
use num_bigint::BigUint;

use super::setup::Sweep;
use crate::count_request::SizeRequest;
use crate::size_counts::{Ranking, VertexOccupancy};

pub(crate) struct Recording {
    history: LayerHistory,
    /// The vertex of each step.
    vertices: Vec<u32>,
    /// The number of pieces in the placements; 0 if all sizes are included.
    size: usize,
    pub(crate) placement_count: BigUint,
}

impl Sweep {
    pub(crate) fn plan_recording(self, run: &Run) -> Result<Computation<'static, Recording>> {
        let schedule = self.compile_recording_schedule(f64::INFINITY, run)?;
        Ok(self.plan_recording_with_schedule(schedule, run))
    }

    pub(crate) fn plan_occupancy(self, run: &Run) -> Result<Computation<'static, VertexOccupancy>> {
        let schedule = self.compile_recording_schedule(f64::INFINITY, run)?;
        Ok(self.plan_occupancy_with_schedule(schedule, run))
    }

    pub(super) fn plan_recording_with_schedule(self, schedule: Schedule, run: &Run) -> Computation<'static, Recording> {
        let tracking = self.select_recording_tracking();
        let cost = RetentionPolicy::select_for_schedule(&schedule, tracking, self.result_estimate, run).cost;
        let name = self.format_name(&schedule, "with its layers kept");
        Computation::new(name, cost, move |progress| self.record_layers(Arc::new(schedule), tracking, progress))
    }

    pub(super) fn plan_occupancy_with_schedule(
        self,
        schedule: Schedule,
        run: &Run,
    ) -> Computation<'static, VertexOccupancy> {
        let mark_count_cost =
            MarkedPathCountCost::new(&schedule, self.select_recording_tracking(), self.result_estimate, run);
        let recording = self.plan_recording_with_schedule(schedule, run);
        let cost = Cost { bytes: recording.cost().bytes + mark_count_cost.total.bytes, ..mark_count_cost.total };
        recording.and_then(cost, move |Recording { history, vertices, size, placement_count: count }, progress| {
            let mut counts = vec![BigUint::ZERO; vertices.len()];
            for (vertex, occupancy_count) in
                vertices.into_iter().zip(history.count_marked_paths(size, &mark_count_cost, progress)?)
            {
                counts[vertex as usize] = occupancy_count;
            }
            Ok(VertexOccupancy { counts, size, placement_count: count })
        })
    }

    fn select_recording_tracking(&self) -> Tracking {
        match self.request.sizes {
            SizeRequest::Largest(size_count) => Tracking::Highest(size_count.min(self.compute_max_power() + 1)),
            _ => self.list_trackings()[0],
        }
    }

    fn record_layers(
        self,
        schedule: Arc<Schedule>,
        tracking: Tracking,
        progress: ProgressTracker,
    ) -> Result<Recording> {
        let RetentionPolicy { stride, cost } =
            RetentionPolicy::select_for_schedule(&schedule, tracking, self.result_estimate, progress.run);
        progress.run.admit_cost(cost)?;
        let history = LayerHistory::record_sweep(Arc::clone(&schedule), tracking, stride, progress)?;
        let max_size = history.highest_power();
        if let Some(extended_tracking) = max_size.and_then(|max_size| self.extend_tracking(tracking, max_size)) {
            drop(history);
            return self.record_layers(schedule, extended_tracking, progress);
        }
        let size = match (self.request.sizes, max_size) {
            (SizeRequest::Exactly(size), _) => size,
            // If there are too few sizes, `max_size + 1` represents a size with no placement.
            (SizeRequest::Largest(size_count), Some(max_size)) => {
                (max_size + 1).checked_sub(size_count).unwrap_or(max_size + 1)
            }
            _ => 0,
        };
        Ok(Recording {
            placement_count: history.count_paths(size),
            history,
            vertices: self.layout.order.vertices,
            size,
        })
    }
}

impl Recording {
    pub(crate) fn into_ranking(self) -> Ranking {
        Ranking {
            placement_count: self.placement_count.clone(),
            unrank: Box::new(move |ranks, progress| self.unrank_placements(ranks, progress)),
        }
    }

    /// Returns the vertices of the placements with these `ranks`, each of which must be below `placement_count`.
    pub(crate) fn unrank_placements(&self, ranks: Vec<BigUint>, progress: ProgressTracker) -> Result<Vec<Vec<u32>>> {
        let mut placements = self.history.unrank_paths(self.size, ranks, progress)?;
        placements.iter_mut().flatten().for_each(|step_index| *step_index = self.vertices[*step_index as usize]);
        Ok(placements)
    }
}
