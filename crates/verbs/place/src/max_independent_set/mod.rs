//! The size of a maximum independent set: the maximum number of pieces, found without counting placements.
//!
//! | Module | Purpose |
//! |---|---|
//! | `planner` | For each connected component, selects one of these solvers or a count of the placements |
//! | `matching` | Maximum matching, for bipartite conflicts and for rooks |
//! | `kernel`, `reduce` | Kernelisation by reduction rules |
//! | `probe`, `search` | Cost estimates and work budgets for the searches below |
//! | `local_search` | Finds a large placement, as a lower bound |
//! | `branch_and_bound`, `sparse`, `dense` | Prove that no placement is larger |
//! | `frontier`, `dominance` | A sweep that keeps only undominated states |

mod branch_and_bound;
mod dense;
mod dominance;
mod frontier;
mod kernel;
mod local_search;
mod matching;
mod planner;
mod probe;
mod reduce;
mod search;
mod sparse;
#[cfg(test)]
mod tests;

use boardcount_checkpoint::Entries;
use boardcount_graph::Graph;
use boardcount_math::WideInt;
use boardcount_moves::Moves;
use boardcount_runtime::{Computation, Error, Result, Run};

use super::conflicts::{build_vertex_indices, check_graph_size};
use super::count_request::{CountRequest, SizeRequest};
use super::histogram::Histogram;
use super::lines::{build_line_families, list_rider_directions};
use super::objective::{Objective, Task};
use super::problem::{ConflictSource, Problem};
use super::solvers::rooks;
use planner::SizeComputation;

/// Whether the sizes that `objective` requests follow from the size of a maximum independent set.
pub(super) fn is_applicable(problem: Problem, objective: &Objective) -> bool {
    matches!(objective, Objective::Top(_)) && Problem { occupied: &[], empty: &[], ..problem }.is_plain()
}

/// Plans the entries of a `task` for which [`is_applicable`] holds. Only their sizes are meaningful, not their counts.
pub(super) fn plan_entries(
    problem: Problem,
    task: &Task,
    should_verify: bool,
    run: &Run,
) -> Result<Computation<'static, Entries>> {
    let (mut computation, task) = (plan_max_size(problem, task, run)?, task.clone());
    if should_verify {
        let verification = plan_max_size(problem, &task.to_verification(), run)?;
        let name = format!("{}; checked by {}", computation.plan.method(), verification.plan.method());
        computation =
            Computation::from_sequence(vec![computation, verification]).map_method_name(|_| name).map(|max_sizes| {
                (max_sizes[0] == max_sizes[1])
                    .then_some(max_sizes[0])
                    .ok_or_else(|| Error::check_failed("two independent computations of the maximum size differ"))
            });
    }
    Ok(computation.map(move |size| {
        Ok(Histogram::new(size.map(|size| (WideInt::from(size), 1u8.into())), &task)
            .into_requested_entries(&task, false))
    }))
}

/// Plans the maximum size. The result is `None` if the fixed squares allow no placement.
fn plan_max_size(problem: Problem, task: &Task, run: &Run) -> Result<Computation<'static, Option<usize>>> {
    let request =
        CountRequest { sizes: SizeRequest::Largest(1), modulus: task.modulus, is_verification: task.is_verification };
    if problem.is_plain() {
        let conflict_source = problem.build_conflict_source(run)?;
        let rook_computation = if let ConflictSource::Grid(captures) = &conflict_source {
            plan_for_rooks(captures, request, run)?
        } else {
            None
        };
        let computation =
            rook_computation.map_or_else(|| plan_for_graph(conflict_source.into_graph(run)?, request, run), Ok)?;
        return Ok(computation.map(|size| Ok(Some(size))));
    }
    let reduction =
        problem.build_full_model(run).map(|full_model| full_model.model.reduce(&full_model.fixed_vertices, &[]))?;
    if !reduction.model.may_be_feasible(&task.objective) {
        return Ok(Computation::from_answer("a glance at the board", None));
    }
    let fixed_piece_count = reduction.occupied.len();
    Ok(plan_for_graph(reduction.model.conflicts, request, run)?.map(move |size| Ok(Some(fixed_piece_count + size))))
}

/// Plans the maximum size for pieces that only ride along two families of lines, without building the conflict graph.
/// Returns `None` for any other piece.
fn plan_for_rooks(captures: &Moves, request: CountRequest, run: &Run) -> Result<Option<SizeComputation>> {
    if rooks::is_rook_on_rectangle(captures) {
        let line_count = captures.grid.rows.len.min(captures.grid.cols.len);
        return Ok(Some(Computation::from_answer("counting the lines", line_count as usize)));
    }
    if !matches!(list_rider_directions(captures), (rays, true) if rays.len() == 2) {
        return Ok(None);
    }
    let line_families = build_line_families(captures, &build_vertex_indices(captures, run)?);
    let (square_rows, square_columns) =
        (&line_families[usize::from(request.is_verification)], &line_families[usize::from(!request.is_verification)]);
    Ok(Some(matching::plan_for_squares(square_rows.iter().copied().zip(square_columns.iter().copied()))))
}

fn plan_for_graph(mut graph: Graph, request: CountRequest, run: &Run) -> Result<SizeComputation> {
    if request.is_verification {
        // The graph of the first computation is still in memory, so this one may use only half of the limit.
        check_graph_size(graph.len() as f64, graph.edge_count() as f64, &run.clone().with_memory(run.memory() / 2))?;
        graph = reverse_vertex_numbering(graph);
    }
    planner::select_solver(graph, request, run)
}

/// Returns the same graph with its vertices numbered in reverse.
fn reverse_vertex_numbering(graph: Graph) -> Graph {
    let (last_vertex, reversed_vertices) = (graph.vertices().end.wrapping_sub(1), graph.vertices().rev());
    let neighbours =
        reversed_vertices.clone().map(|vertex| graph.neighbours(vertex).iter().rev().map(|other| last_vertex - other));
    let lines = reversed_vertices.filter(|_| graph.has_lines()).map(|vertex| graph.get_lines(vertex).iter().copied());
    Graph::new(neighbours.collect(), lines.collect(), graph.coordinates.iter().rev().copied().collect())
}
