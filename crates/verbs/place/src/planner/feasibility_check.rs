//! Rejects a huge board or graph by examining a *window* at its centre, since even planning the whole would take
//! seconds.
//!
//! A sweep of the whole has at least as many states as a sweep of the window, under any rule. If that is infeasible,
//! only a series or a search could help. A series needs few pieces. A search needs few pieces or nearly the maximum,
//! since otherwise it visits more placements than the sweep has states. Uncertain cases are left to the planners.

use std::sync::Arc;

use boardcount_board::Layout;
use boardcount_graph::Graph;
use boardcount_moves::{Area, Moves, Span};
use boardcount_runtime::units::SECONDS_PER_YEAR;
use boardcount_runtime::{Cost, Result, Run};
use rustc_hash::FxHashSet;

use crate::count_request::{CountRequest, SizeRequest};
use crate::model::Model;
use crate::objective::{Objective, Task};
use crate::problem::{ConflictSource, Problem};
use crate::rules::Rule;
use crate::solvers::frontier_sweep::Sweep;
use crate::solvers::variable_elimination::VariableElimination;
use crate::solvers::{bitset_search, local_expansion};
use crate::{conflicts, lines};

/// A board with fewer conflicts is planned quickly, and is not checked.
const MIN_CHECKED_EDGES: f64 = 4e5;

/// The window has about `WINDOW_EDGES` conflicts, unless that makes its side shorter than `MIN_WINDOW_SIDE`.
const WINDOW_EDGES: f64 = 6e4;
const MIN_WINDOW_SIDE: f64 = 36.0;

/// A graph's window is a ball, which needs more conflicts than a square to be as hard.
const GRAPH_WINDOW_EDGES: f64 = 1.5e5;

/// Above this estimate, no better vertex order makes a sweep feasible.
const INFEASIBLE_SECONDS: f64 = 1e4 * SECONDS_PER_YEAR;

/// With this many chains of attacking pieces, both a series and a search for that piece count are infeasible.
const INFEASIBLE_CHAIN_COUNT: f64 = 1e22;

/// A greedy placement of queens has at least this fraction of the maximum size.
const MIN_GREEDY_FRACTION: f64 = 0.5;

/// Fails if a window shows that `problem` is infeasible. Problems with fixed squares, weights or a required symmetry
/// may be easy, and always pass.
pub(crate) fn check_problem(problem: Problem, objective: &Objective, run: &Run) -> Result<()> {
    let Layout::Rectangle { .. } = problem.board.layout else { return Ok(()) };
    let size_request = match (objective, problem.rule) {
        (Objective::Total | Objective::EvaluateAt(_) | Objective::All, _) => SizeRequest::Total,
        (Objective::Top(entry_count), Rule::Independent | Rule::Maximal) => SizeRequest::Largest(*entry_count),
        (Objective::Bottom(entry_count), rule) if rule != Rule::Independent => SizeRequest::Largest(*entry_count),
        _ => return Ok(()),
    };
    let ConflictSource::Grid(captures) = problem.build_conflict_source(run)? else { return Ok(()) };
    let is_unrefined = Problem { rule: Rule::Independent, is_up_to_symmetry: false, ..problem }.is_plain();
    let (directions, has_no_other_moves) = lines::list_rider_directions(&captures);
    let may_have_rook_numbers = has_no_other_moves && directions.len() <= 2;
    // One square that nothing attacks makes the count 0.
    let may_be_zero =
        problem.rule == Rule::TotalDominating && !(captures.is_translation_invariant() && captures.is_reversible());
    if is_unrefined && !may_have_rook_numbers && !may_be_zero {
        check_grid(&captures, size_request, run)
    } else {
        Ok(())
    }
}

/// Fails if a window shows that counting the independent sets of a grid is infeasible. The caller has already tried the
/// solvers that need no conflict graph.
pub(crate) fn check_grid(captures: &Moves, size_request: SizeRequest, run: &Run) -> Result<()> {
    let (square_count, edge_count) = (captures.grid.open_count() as f64, conflicts::estimate_edge_count(captures));
    let degree = 2.0 * edge_count / square_count;
    let has_few_pieces = |degree: f64| match size_request {
        SizeRequest::UpTo(piece_count) | SizeRequest::Exactly(piece_count) => {
            piece_count <= local_expansion::MAX_POWER
                && square_count * (degree - 1.0).powi(piece_count as i32 - 1) < INFEASIBLE_CHAIN_COUNT
        }
        SizeRequest::Total | SizeRequest::Largest(_) => false,
    };
    if edge_count < MIN_CHECKED_EDGES || has_few_pieces(degree) {
        return Ok(());
    }
    conflicts::check_graph_size(square_count, edge_count, run)?;
    let area = choose_window(captures, degree);
    let window = conflicts::build_graph_for_area(captures, area, run)?;
    let window_len = window.len();
    // Blocked squares may leave far fewer conflicts than estimated.
    if !captures.is_translation_invariant()
        && has_few_pieces(2.0 * window.edge_count() as f64 / window_len.max(1) as f64)
    {
        return Ok(());
    }
    let components = window.into_distinct_components().into_iter().map(|(component, _)| component);
    let Some(component) = components.max_by_key(|component| component.len()) else { return Ok(()) };

    // Near the largest size, a search may end at once. That of queens never does.
    let is_queen_like = component.get_lines(0).len() > 2;
    let exceeds_search_limit =
        square_count * component.len() as f64 / window_len as f64 > bitset_search::MAX_VERTICES as f64;
    let needs_sweep = match size_request {
        SizeRequest::Total | SizeRequest::UpTo(_) => true,
        SizeRequest::Exactly(_) | SizeRequest::Largest(_) => is_queen_like || exceeds_search_limit,
    };
    let cost = if needs_sweep { estimate_infeasible_cost(component, run) } else { None };
    match (cost, size_request) {
        (Some(_), SizeRequest::Exactly(piece_count)) if may_not_fit(captures, piece_count, is_queen_like, run)? => {
            Ok(())
        }
        (Some(cost), _) => {
            run.admit_cost_as(cost, &format!("even a part of {}x{} squares", area.rows.len(), area.cols.len()))
        }
        (None, _) => Ok(()),
    }
}

/// Like [`check_grid`], for a connected graph that only a sweep, a tree decomposition or a search could count.
pub(super) fn check_graph(graph: &Graph, run: &Run) -> Result<()> {
    let edge_count = graph.edge_count() as f64;
    if edge_count < MIN_CHECKED_EDGES || graph.len() <= bitset_search::MAX_VERTICES {
        return Ok(());
    }
    let vertex_count = (graph.len() as f64 * GRAPH_WINDOW_EDGES / edge_count) as usize;
    let cost = estimate_infeasible_cost(graph.extract_central_subgraph(vertex_count), run);
    cost.map_or(Ok(()), |cost| run.admit_cost_as(cost, &format!("even a part with {vertex_count} of the vertices")))
}

/// Returns the cost of a sweep if it is infeasible and there is no tree decomposition.
fn estimate_infeasible_cost(component: Graph, run: &Run) -> Option<Cost> {
    let sweep = Sweep::new(component, CountRequest::new_exact(SizeRequest::Total), run);
    let cost = Some(sweep.estimate_base_cost(run)).filter(|cost| cost.seconds > INFEASIBLE_SECONDS)?;
    let tree = VariableElimination::new(
        &Arc::new(Model::from_conflicts(sweep.graph)),
        &Task::new_exact(Objective::Total),
        f64::INFINITY,
        &run.to_nominal(),
    );
    tree.is_none().then_some(cost)
}

fn choose_window(captures: &Moves, degree: f64) -> Area {
    let side = (2.0 * WINDOW_EDGES / degree).sqrt().max(MIN_WINDOW_SIDE) as i64;
    let build_central_span = |len: i64| Span::new(0, len.min(side) - 1).translate((len - side).max(0) / 2);
    Area { rows: build_central_span(captures.grid.rows.len), cols: build_central_span(captures.grid.cols.len) }
}

/// Whether a clique cover might prove that `piece_count` pieces do not fit, which makes the count 0. None can if a
/// greedy placement has that many. For queens on a plain board, the cover is the smallest family of parallel lines.
fn may_not_fit(captures: &Moves, piece_count: usize, is_queen_like: bool, run: &Run) -> Result<bool> {
    let (grid, reversed) = (&captures.grid, captures.to_reversed());
    let (mut is_attacked, mut destinations, mut greedy_size) = (vec![false; grid.area() as usize], Vec::new(), 0);
    for square in grid.squares().filter(|&square| grid.is_open(square)) {
        if !is_attacked[grid.index_of(square)] {
            greedy_size += 1;
            if greedy_size >= piece_count {
                return Ok(false);
            }
            for moves in [captures, &reversed] {
                moves.collect_destinations(square, &mut destinations);
                destinations.iter().for_each(|&other| is_attacked[grid.index_of(other)] = true);
            }
        }
    }
    if !is_queen_like
        || !captures.is_translation_invariant()
        || MIN_GREEDY_FRACTION * piece_count as f64 > greedy_size as f64
    {
        return Ok(true);
    }
    let families = lines::build_line_families(captures, &conflicts::build_vertex_indices(captures, run)?);
    Ok(families.into_iter().any(|lines| lines.into_iter().collect::<FxHashSet<u32>>().len() < piece_count))
}
