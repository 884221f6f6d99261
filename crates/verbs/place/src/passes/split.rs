//! Chooses how a count splits into passes. The choice depends on the question alone.

use std::sync::Arc;

use boardcount_checkpoint::{Cut, Shard, Split};
use boardcount_graph::Graph;
use boardcount_math::WideInt;
use boardcount_runtime::{Cost, Result, Run};
use boardcount_sweep::SweepPurpose;

use crate::count_request::CountRequest;
use crate::model::Reduction;
use crate::objective::Task;
use crate::orbits::find_required_orbits;
use crate::planner::independent::{self, FAST_SECONDS, PartialPlan};
use crate::planner::width_reduction::WidthReduction;
use crate::planner::{feasibility_check, models};
use crate::problem::{ConflictSource, Problem};
use crate::rules::{compute_proven_bit_bound, estimate};
use crate::solvers::bitset_search;
use crate::solvers::cutset_conditioning::{CutsetConditioning, select_cut};
use crate::solvers::frontier_sweep::{ModelSweep, Sweep};
use crate::solvers::local_expansion::LocalExpansion;

/// The target running time of one shard.
const SECONDS_PER_SHARD: f64 = 2.0;

/// Prime shard counts distribute the placements evenly, because a shard is chosen by a vertex index modulo the count.
const SHARD_COUNTS: [u64; 10] = [7, 13, 31, 61, 127, 251, 509, 1021, 2039, 4093];

/// No bit bound is computed for a sweep whose estimated memory exceeds the limit by this factor.
const INFEASIBLE_MEMORY_FACTOR: f64 = 100.0;

/// The estimate of a count's bits is at most this many times too high.
const MAX_BITS_OVERESTIMATE_FACTOR: f64 = 1.3;

/// The cutset is chosen so that each shard fits on a machine with this many threads and bytes of memory.
const SHARD_THREAD_COUNT: usize = 2;
const SHARD_MEMORY_BYTES: u64 = 512 << 20;

/// Cutset conditioning that takes less time than this runs as a single pass.
const MIN_SHARDED_SECONDS: f64 = 2.0;

/// A problem that has passed validation.
pub(super) enum ValidatedProblem<'a> {
    /// A problem that asks only for independent sets by size.
    Plain(ConflictSource<'a>, CountRequest),
    /// A problem that is not plain, with the reduced model of all its placements.
    Refined { reduction: Reduction, is_up_to_symmetry: bool },
}

impl<'a> ValidatedProblem<'a> {
    pub(super) fn new(problem: Problem<'a>, task: &Task, run: &Run) -> Result<Self> {
        if let Some(request) = task.to_count_request(&WideInt::ONE).filter(|_| problem.is_plain()) {
            return Ok(Self::Plain(problem.build_conflict_source(run)?, request));
        }
        feasibility_check::check_problem(problem, &task.objective, run)?;
        let full_model = problem.build_full_model(run)?;
        let reduction =
            full_model.model.reduce(&full_model.fixed_vertices, &find_required_orbits(problem, &full_model)?);
        Ok(Self::Refined { reduction, is_up_to_symmetry: problem.is_up_to_symmetry })
    }

    pub(super) fn choose_split(self, task: &Task, run: &Run) -> Result<Split> {
        match self {
            Self::Plain(conflict_source, request) => choose_plain_split(conflict_source, request, run),
            Self::Refined { reduction, is_up_to_symmetry } => {
                choose_model_split(reduction, is_up_to_symmetry, task, run)
            }
        }
    }
}

fn choose_plain_split(conflict_source: ConflictSource, request: CountRequest, run: &Run) -> Result<Split> {
    let area = if let ConflictSource::Grid(captures) = &conflict_source { captures.grid.area() } else { 0.0 };
    // A modulus keeps the trial plan of a cluster expansion as small as its passes will be.
    let graph = match independent::try_direct_solvers(
        conflict_source,
        CountRequest { modulus: request.to_verification().modulus, ..request },
        run,
    )? {
        PartialPlan::Series(_) => {
            return Ok(Split::from_bit_bound(request.sizes.compute_max_bits(area), request.modulus));
        }
        PartialPlan::Graph(graph) if graph.len() > 0 => graph,
        _ => return Ok(Split::SinglePass),
    };
    let expansion = LocalExpansion::from_graph(&graph, request, &run.to_nominal());
    if expansion.as_ref().is_some_and(LocalExpansion::is_faster_than_planning) {
        return Ok(Split::SinglePass);
    }
    let (is_connected, sweep) = (graph.find_components().len() == 1, Sweep::from_components(graph, request, run));
    let graph = &sweep.graph;
    let search_cost = independent::prefer_search(&sweep, request, run)?;
    if expansion.is_some_and(|expansion| {
        expansion.is_faster_than(search_cost.unwrap_or_else(|| sweep.estimate_base_cost(&run.to_nominal())))
    }) {
        return Ok(Split::SinglePass);
    }
    if let Some(sweep) = ModelSweep::from_plain_sweep(&sweep, run)
        && let Some(split) = choose_width_reduction_split(&sweep, search_cost, |vertex| vertex, run)?
    {
        return Ok(split);
    }
    Ok(match search_cost {
        // A single search over several components would take the product of their times.
        Some(cost) if is_connected => {
            let shard_count = choose_shard_count(cost, graph.len() as f64);
            bitset_search::plan_shard(graph, Shard { index: 0, count: shard_count }, request, &run.to_nominal())
                .map_or(Split::SinglePass, |_| Split::Shards(shard_count))
        }
        Some(_) => Split::SinglePass,
        // A pruned sweep takes as long for one prime as for all.
        None if request.modulus.is_some() || sweep.can_prune() => Split::SinglePass,
        None => Split::from_bit_bound(
            compute_bit_bound(
                graph,
                request.sizes.compute_max_bits(graph.len() as f64),
                sweep.estimate_base_cost(run),
                run,
            )?,
            None,
        ),
    })
}

/// The largest connected component determines the split.
fn choose_model_split(reduction: Reduction, is_up_to_symmetry: bool, task: &Task, run: &Run) -> Result<Split> {
    let Reduction { model, fixed_weight, members: orbits, .. } = reduction;
    let (model, task) = (
        model.simplify_for_objective(&task.objective),
        task.with_objective(task.objective.subtract_weight(&fixed_weight)),
    );
    let nominal_run = run.to_nominal();
    let expansion = LocalExpansion::from_model(&model, &task, &nominal_run);
    if !model.may_be_feasible(&task.objective)
        || expansion.as_ref().is_some_and(LocalExpansion::is_faster_than_planning)
    {
        return Ok(Split::SinglePass);
    }
    let component_vertices = model.find_components();
    let Some(component) =
        model.iter_components(&component_vertices).max_by_key(|component| component.len()).map(Arc::new)
    else {
        return Ok(Split::SinglePass);
    };
    let task =
        if component_vertices.len() > 1 { task.to_component_task(&model.compute_level_bounds()[0]) } else { task };
    let sweep = ModelSweep::new(Arc::clone(&component), &task, run);
    let search_cost = models::prefer_search(&sweep, &component, &task, SweepPurpose::Count, run)?
        .map(|search| search.estimate_cost(&nominal_run));
    if expansion.is_some_and(|expansion| {
        expansion.is_faster_than(search_cost.unwrap_or_else(|| sweep.estimate_cost(SweepPurpose::Count, &nominal_run)))
    }) {
        return Ok(Split::SinglePass);
    }
    let largest_component = component_vertices.iter().max_by_key(|vertices| vertices.len()).unwrap_or_default();
    let to_full_vertex = |vertex: u32| orbits[largest_component[vertex as usize] as usize][0];
    if let Some(split) = choose_width_reduction_split(&sweep, search_cost, to_full_vertex, run)? {
        return Ok(if is_up_to_symmetry { Split::SinglePass } else { split });
    }
    Ok(match search_cost {
        Some(cost) if !is_up_to_symmetry => Split::Shards(choose_shard_count(cost, component.len() as f64)),
        None if task.modulus.is_none() && sweep.can_save_memory_with_residues() => Split::from_bit_bound(
            compute_bit_bound(&model.conflicts, f64::INFINITY, sweep.estimate_cost(SweepPurpose::Count, run), run)?,
            None,
        ),
        _ => Split::SinglePass,
    })
}

/// Returns the split if a tree decomposition or cutset conditioning replaces the full sweep. `to_full_vertex` maps a
/// vertex of the model to its index in the full model.
fn choose_width_reduction_split(
    sweep: &ModelSweep,
    search_cost: Option<Cost>,
    to_full_vertex: impl Fn(u32) -> u32,
    run: &Run,
) -> Result<Option<Split>> {
    let shard_run = &run.clone().with_threads(SHARD_THREAD_COUNT).with_memory(SHARD_MEMORY_BYTES);
    let sweep_cost = sweep.estimate_cost(SweepPurpose::Count, shard_run);
    if sweep_cost.seconds <= FAST_SECONDS {
        return Ok(None);
    }
    // A graph without coordinates needs a vertex order to find a cutset, and searching for that order is slow.
    let may_need_cutset = sweep.model.conflicts.coordinates.is_empty() && sweep_cost.seconds > MIN_SHARDED_SECONDS;
    let width_reduction = if may_need_cutset {
        WidthReduction::choose_best(sweep, search_cost, shard_run)?
    } else {
        WidthReduction::choose_structural(sweep, search_cost, shard_run)
    };
    let conditioning = match width_reduction {
        None => return Ok(None),
        Some(WidthReduction::TreeDecomposition(_)) => return Ok(Some(Split::SinglePass)),
        Some(WidthReduction::Seam(conditioning)) => *conditioning,
        Some(WidthReduction::Sweep(layout)) => {
            let cut = select_cut(&sweep.model, &layout, &sweep.task, shard_run);
            if cut.is_empty() {
                return Ok(None);
            }
            CutsetConditioning::with_layout(Arc::clone(&sweep.model), &layout, &sweep.task, cut)
        }
    };
    let cost = conditioning.estimate_cost(&run.to_nominal());
    if cost.seconds < MIN_SHARDED_SECONDS {
        return Ok(Some(Split::SinglePass));
    }
    let vertices = conditioning.cut.vertices.iter().copied().map(to_full_vertex).collect();
    Ok(Some(Split::Cutset(
        choose_shard_count(cost, conditioning.estimated_orbit_count()),
        Cut { vertices, width: conditioning.cut.width },
    )))
}

/// Returns a proven bound, at most `known_bound_bits`, on the bit length of the counts of a sweep with the estimated
/// `sweep_cost`.
fn compute_bit_bound(conflicts: &Graph, known_bound_bits: f64, sweep_cost: Cost, run: &Run) -> Result<f64> {
    run.admit_cost(Cost { seconds: 0.0, bytes: sweep_cost.bytes / INFEASIBLE_MEMORY_FACTOR })?;
    // Proving the bound is itself a count, which is slow on a long board.
    if estimate::estimate_total_bits(conflicts)
        > MAX_BITS_OVERESTIMATE_FACTOR * known_bound_bits.min(Split::MAX_BITS as f64)
    {
        return Ok(known_bound_bits);
    }
    Ok(compute_proven_bit_bound(conflicts, run)?.min(known_bound_bits))
}

/// Chooses the number of shards for work that is partitioned by `class_count` classes of placements.
fn choose_shard_count(cost: Cost, class_count: f64) -> u64 {
    // With more than half as many shards as classes, many shards would be empty.
    let max_shard_count = (cost.seconds / SECONDS_PER_SHARD).min(class_count / 2.0);
    SHARD_COUNTS.into_iter().rfind(|&count| count as f64 <= max_shard_count).unwrap_or(SHARD_COUNTS[0])
}
