//! Counts one shard of the placements. Checkpoint directories store the counts, so the definition of a shard must never
//! change.

use std::sync::Arc;

use boardcount_checkpoint::{Cut, Entries, Shard};
use boardcount_math::WideInt;
use boardcount_runtime::{Computation, ComputationQueue, Error, Result, Run};

use crate::model::{FixedVertices, Reduction};
use crate::objective::Task;
use crate::orbits::find_required_orbits;
use crate::planner::models;
use crate::problem::Problem;
use crate::solvers::bitset_search;
use crate::solvers::cutset_conditioning::CutsetConditioning;

pub(super) fn plan_shard(
    problem: Problem,
    shard: Shard,
    task: &Task,
    run: &Run,
) -> Result<Computation<'static, Entries>> {
    let Some(request) = task.to_count_request(&WideInt::ONE).filter(|_| problem.is_plain()) else {
        return plan_by_first_piece(problem, shard, task, run);
    };
    let graph = problem.build_conflict_source(run)?.into_graph(run)?;
    run.check_memory(bitset_search::estimate_bytes(&graph), "this question")?;
    let computation = bitset_search::plan_shard(&graph, shard, request, run);
    let computation = computation
        .ok_or_else(|| Error::too_large("this board is too large to search; use a board with fewer open squares"))?;
    Ok(computation.map(move |size_counts| {
        Ok(size_counts.to_entries(request).into_iter().map(|(size, count)| ((size as usize).into(), count)).collect())
    }))
}

/// Counts the placements whose first non-fixed piece is on a vertex congruent to `shard.index` modulo `shard.count`.
/// Shard 0 also includes the placement with no such piece. A verification uses the last piece instead.
fn plan_by_first_piece(
    problem: Problem,
    shard: Shard,
    task: &Task,
    run: &Run,
) -> Result<Computation<'static, Entries>> {
    if problem.is_up_to_symmetry {
        return Err(Error::invalid("equivalence classes cannot be counted in shards"));
    }
    let full_model = problem.build_full_model(run)?;
    let representatives = find_required_orbits(problem, &full_model)?;
    let mut free_vertices: Vec<u32> = full_model
        .model
        .conflicts
        .vertices()
        .filter(|vertex| !full_model.fixed_vertices.occupied.contains(vertex))
        .collect();
    if task.is_verification {
        free_vertices.reverse();
    }
    // Each case is identified by `empty_count`, the number of free vertices before the first piece.
    let is_in_shard = |&empty_count: &usize| {
        free_vertices.get(empty_count).map_or(0, |&first_vertex| u64::from(first_vertex) % shard.count) == shard.index
    };
    let cases = (0..=free_vertices.len()).filter(is_in_shard).collect();
    // The queue clones the planning closure for each deferred case.
    let (full_model, representatives, free_vertices) =
        (Arc::new(full_model), Arc::new(representatives), Arc::new(free_vertices));
    let owned_task = task.clone();
    let plan_case = move |&empty_count: &usize, run: &Run| {
        let occupied =
            full_model.fixed_vertices.occupied.iter().chain(free_vertices.get(empty_count)).copied().collect();
        let fixed = FixedVertices {
            occupied,
            empty: [&full_model.fixed_vertices.empty, &free_vertices[..empty_count]].concat(),
        };
        models::plan_reduction(full_model.model.reduce(&fixed, &representatives), &owned_task, run)
    };
    Ok(models::sum_histograms(ComputationQueue::plan_all(cases, plan_case, run)?, task)
        .map(|histogram| Ok(histogram.into_entries())))
}

/// Counts the placements whose pattern on the cutset `cut` belongs to `shard`. `cut` uses the vertex indices of the
/// full model.
pub(super) fn plan_cutset_shard(
    problem: Problem,
    shard: Shard,
    cut: &Cut,
    task: &Task,
    run: &Run,
) -> Result<Computation<'static, Entries>> {
    let full_model = problem.build_full_model(run)?;
    let representatives = find_required_orbits(problem, &full_model)?;
    let Reduction { model, members, fixed_weight, .. } =
        full_model.model.reduce(&full_model.fixed_vertices, &representatives);
    let to_reduced_index =
        |&vertex: &u32| members.iter().position(|members| members[0] == vertex).map(|index| index as u32);
    let cut_vertices: Option<Vec<u32>> = cut.vertices.iter().map(to_reduced_index).collect();
    let Some(cut_vertices) =
        cut_vertices.filter(|cut_vertices| cut_vertices.len() < model.len() && !problem.is_up_to_symmetry)
    else {
        return Err(Error::invalid("the work folder's cut is not valid for this question; use an empty directory"));
    };
    let (model, reduced_task) = (
        Arc::new(model.simplify_for_objective(&task.objective)),
        task.with_objective(task.objective.subtract_weight(&fixed_weight)),
    );
    let (conditioning, task) = (
        CutsetConditioning::new(&model, &reduced_task, Cut { vertices: cut_vertices, width: cut.width }, run),
        task.clone(),
    );
    Ok(conditioning
        .plan_count(Some(shard), run)?
        .map(move |histogram| Ok(histogram.shift_levels(&fixed_weight, &task).into_entries())))
}
