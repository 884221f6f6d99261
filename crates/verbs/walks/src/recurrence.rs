//! The linear recurrence of walk counts. The transfer matrix is the adjacency matrix of the reachable squares.

use boardcount_math::progression::{FunctionPoint, LinearFunction};
use boardcount_math::recurrence::SequenceTail;
use boardcount_moves::{Area, Digraph, DigraphLimits};
use boardcount_runtime::{Computation, Error, Result, Run};
use boardcount_transfer::{Automaton, MatrixMetrics, Summand, TransferMatrix};

use super::problem::WalkProblem;

const MAX_SQUARES: usize = 1 << 18;

/// Plans the recurrence of the tail of the sequence whose term n counts the walks of `length_function(n)` moves.
pub(super) fn plan_tail(
    problem: &WalkProblem,
    length_function: LinearFunction,
    run: &Run,
) -> Result<Computation<'static, SequenceTail>> {
    if problem.moves.grid.is_plane() {
        return Err(Error::invalid("a recurrence needs a bounded board, not the plane; give a board such as 8x8"));
    }
    let area = Area::from_grid(&problem.moves.grid);
    let graph = Digraph::new(
        &problem.moves,
        problem.allows_stay,
        area,
        problem.iter_starts(area),
        DigraphLimits::for_solver(MAX_SQUARES),
        run,
    )?;
    let Some(Digraph { squares, successors }) = graph else {
        let limit = format!("{MAX_SQUARES} squares, 50 million moves or the memory limit");
        return Err(Error::too_large(format!(
            "the move graph for this recurrence exceeds {limit}; use a smaller board"
        )));
    };
    let end_mask: Vec<bool> = squares.iter().map(|&square| problem.is_end(square)).collect();
    let automaton = Automaton::from_successors(&successors, problem.iter_starts(area).count(), &end_mask, run)?;
    let matrix = TransferMatrix::new(&[Summand { automaton, multiplicity: 1, phase: 0 }], 1, 1);
    let metrics = MatrixMetrics::from_matrix(&matrix, run)?;
    let FunctionPoint { n: first_n, value: first_length } = length_function.find_first_at_least(0)?;
    let name = format!("recurrence of the moves among {} squares", metrics.state_count);
    Ok(Computation::new(
        name,
        metrics.estimate_series_cost(first_length, length_function.slope, run),
        move |progress| {
            Ok(SequenceTail {
                first_n,
                series: matrix.compute_series(metrics, first_length, length_function.slope, progress)?,
            })
        },
    ))
}
