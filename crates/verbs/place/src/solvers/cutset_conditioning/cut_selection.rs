//! Greedily selects a cut that makes a sweep fit in memory.
//!
//! It repeatedly takes the vertex that is on the frontier for the largest fraction of the work. A vertex that is there
//! for a fraction s multiplies the time by about 2 - s. On a board whose rows are all equally wide, no vertex
//! qualifies.

use std::sync::Arc;

use boardcount_graph::order::find_bottleneck_vertex;
use boardcount_runtime::Run;
use boardcount_sweep::SweepPurpose;

use super::residual::ResidualModel;
use crate::model::Model;
use crate::objective::Task;
use crate::rules::{SweepLayout, covering};
use crate::solvers::frontier_sweep::ModelSweep;

/// If the sweep does not fit at all, a vertex joins the cut if it is on the frontier for this fraction of the work.
const MIN_FRACTION_IF_REQUIRED: f64 = 0.4;

/// With this fraction, a vertex joins the cut even if the sweep would fit in memory modulo one prime at a time, since
/// exact multi-limb arithmetic is faster.
const MIN_FRACTION_IF_OPTIONAL: f64 = 0.8;

/// Exact multi-limb counts take about this many times the memory of residues.
const LIMB_MEMORY_FACTOR: f64 = 4.0;

const MAX_CUT_SIZE: usize = 24;

/// Subproblems smaller than this would each take longer to compile than to run.
const MIN_SUBPROBLEM_BYTES: f64 = if cfg!(test) { 0.0 } else { 1e6 };

/// Returns an empty cut if the sweep already fits, or if no cut makes it fit.
pub(crate) fn select_cut(model: &Arc<Model>, layout: &SweepLayout, task: &Task, run: &Run) -> Vec<u32> {
    let (mut cut, full_layout) = (Vec::new(), layout);
    let mut residual =
        ResidualModel { model: Arc::clone(model), original_vertices: model.conflicts.vertices().collect() };
    let mut layout = full_layout.clone();
    loop {
        let bytes = estimate_min_bytes(&residual.model, &layout, task, run);
        if run.fits_in_memory(LIMB_MEMORY_FACTOR * bytes) {
            return cut;
        }
        let min_fraction = if run.fits_in_memory(bytes) { MIN_FRACTION_IF_OPTIONAL } else { MIN_FRACTION_IF_REQUIRED };
        let vertex = find_cut_vertex(&residual.model, &layout, min_fraction);
        let Some(vertex) = vertex.filter(|_| cut.len() < MAX_CUT_SIZE && bytes > MIN_SUBPROBLEM_BYTES) else {
            return if run.fits_in_memory(bytes) { cut } else { Vec::new() };
        };
        cut.push(residual.original_vertices[vertex as usize]);
        residual = ResidualModel::new(model, &cut);
        layout = full_layout
            .restrict_to(&residual.original_vertices)
            .recompute_profile(&residual.model.conflicts, &residual.model.covering_constraints);
    }
}

/// Selects a vertex to cut from a sweep that was estimated to fit in memory but did not.
pub(super) fn select_additional_vertex(
    model: &Arc<Model>,
    layout: &SweepLayout,
    task: &Task,
    run: &Run,
) -> Option<u32> {
    let bytes = estimate_min_bytes(model, layout, task, run);
    // With coupled flags, each subproblem's tables would be nearly as large as the original's, and as slow to compile.
    let has_coupled_flags = layout.has_coupled_flags(&model.conflicts, &model.covering_constraints);
    find_cut_vertex(model, layout, MIN_FRACTION_IF_REQUIRED)
        .filter(|_| run.fits_in_memory(bytes) && bytes > MIN_SUBPROBLEM_BYTES && !has_coupled_flags)
}

fn estimate_min_bytes(model: &Arc<Model>, layout: &SweepLayout, task: &Task, run: &Run) -> f64 {
    ModelSweep::with_layout(Arc::clone(model), layout.clone(), task, run).estimate_cost(SweepPurpose::Count, run).bytes
}

/// Never returns the only vertex of `model`.
fn find_cut_vertex(model: &Model, layout: &SweepLayout, min_fraction: f64) -> Option<u32> {
    find_bottleneck_vertex(
        &covering::build_primal_graph(&model.conflicts, &model.covering_constraints),
        &layout.order,
        min_fraction,
    )
    .filter(|_| model.len() > 1)
}
