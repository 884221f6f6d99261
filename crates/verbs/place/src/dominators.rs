//! Finds the piece that dominates each square, for rendering.

use boardcount_board::{Axis, Square};
use boardcount_runtime::{Result, Run};

use super::problem::Problem;
use super::rules::Rule;

/// Returns `[dominator, square]` for each square that the rule requires to be attacked, where `dominator` is its
/// nearest attacker among the sorted `pieces`.
pub(super) fn find_nearest_dominators(problem: Problem, pieces: &[Square], run: &Run) -> Result<Vec<[Square; 2]>> {
    if problem.rule == Rule::Independent {
        return Ok(Vec::new());
    }
    let (full_model, grid) = (problem.build_full_model(run)?, problem.board.as_grid());
    let attackers =
        if problem.rule == Rule::Maximal { &full_model.model.conflicts.neighbours } else { &full_model.attackers };
    let has_piece = |square: &Square| pieces.binary_search(square).is_ok();
    let compute_squared_distance = |axis: Axis, a: i64, b: i64| axis.normalize_shift(a - b).unwrap_or_default().pow(2);
    let mut pairs = Vec::new();
    for (&square, attackers) in full_model.squares.iter().zip(attackers.iter()) {
        let dominators = attackers.iter().map(|&vertex| full_model.squares[vertex as usize]).filter(has_piece);
        let dominator = dominators.min_by_key(|dominator| {
            compute_squared_distance(grid.rows, dominator.row, square.row)
                + compute_squared_distance(grid.cols, dominator.col, square.col)
        });
        let needs_dominator = problem.rule == Rule::TotalDominating || !has_piece(&square);
        pairs.extend(dominator.filter(|_| needs_dominator).map(|dominator| [dominator, square]));
    }
    Ok(pairs)
}
