//! Identifies a question by a SHA-256 hash of its meaning, independent of its notation and of the source of its board.
//!
//! Checkpoint directories store the hash, so the hashed text must never change. A new feature adds lines only when it
//! is used. The text has its own encoding, so that a change to a `Display` implementation cannot alter it.

use boardcount_board::Layout;
use boardcount_checkpoint::encode_hex;
use boardcount_math::decimal::Decimal;
use boardcount_moves::relies_on_tolerance;
use boardcount_piece::{Term, format_fingerprint_lines};
use boardcount_runtime::{Result, Run};
use hmac_sha256::Hash as Sha256;

use crate::conflicts::list_graph_attackers;
use crate::objective::{Objective, Task};
use crate::points;
use crate::problem::Problem;
use crate::rules::Rule;
use crate::symmetry::Symmetry;

/// `problem` must have been validated.
pub(super) fn compute_fingerprint(problem: Problem, task: &Task, run: &Run) -> Result<String> {
    let Problem {
        piece,
        board,
        rule,
        occupied,
        empty,
        is_weighted: _,
        required_symmetry: _,
        is_up_to_symmetry: _,
        has_no_shifts: _,
    } = problem;
    let mut hash = Sha256::new();
    let mut hash_line = |text: String| hash.update(text + "\n");
    format_fingerprint_lines(&piece.captures).into_iter().for_each(&mut hash_line);
    hash_line(format_task(task));
    format_refinements(problem).into_iter().for_each(&mut hash_line);
    for (name, squares) in [("occupied", occupied), ("empty", empty)] {
        problem
            .resolve_squares(name, squares)
            .into_iter()
            .flatten()
            .for_each(|square| hash_line(format!("{name} {},{}", square.row, square.col)));
    }
    problem
        .iter_weights()
        .into_iter()
        .flatten()
        .for_each(|weight| hash_line(format!("weight {}", weight.to_scientific_string())));
    if has_tolerance_conflicts(problem, run)? {
        hash_line("tolerance".into());
    }
    match &board.layout {
        Layout::Points(points) => {
            for point in points {
                let coordinates = if point[2] == Decimal::ZERO { &point[..2] } else { point };
                hash_line(format!(
                    "point {}",
                    coordinates.iter().map(Decimal::to_scientific_string).collect::<Vec<_>>().join(" ")
                ));
            }
        }
        Layout::Graph(network) => {
            hash_line(format!("vertices {}", network.vertex_count));
            network.collect_simple_edges().iter().for_each(|(a, b)| hash_line(format!("edge {a} {b}")));
            if network.is_directed && rule.is_domination() {
                let attackers = list_graph_attackers(network);
                for (to, attackers) in attackers.iter().enumerate() {
                    attackers.iter().for_each(|from| hash_line(format!("arc {from} {to}")));
                }
            }
        }
        Layout::Plane | Layout::Rectangle { .. } => {}
    }
    if let Ok(grid) = board.try_grid() {
        hash_line(grid.fingerprint_line());
        hash.update(grid.cells.unwrap_or_default());
    }
    Ok(encode_hex(&hash.finalize()))
}

/// Whether some pair conflicts only by the tolerance of a disk's radius.
fn has_tolerance_conflicts(Problem { piece, board, .. }: Problem, run: &Run) -> Result<bool> {
    let (Layout::Points(points), [Term::Disk(radius)]) = (&board.layout, &piece.captures[..]) else {
        return Ok(relies_on_tolerance(&piece.captures, &board.as_grid()));
    };
    let count_conflicts = |radius| points::build_conflict_graph(points, radius, run).map(|graph| graph.edge_count());
    Ok(count_conflicts(radius)? != count_conflicts(&radius.to_exact())?)
}

/// Formats the requested counts. The text is both hashed and shown to users.
pub(super) fn format_task(task: &Task) -> String {
    let Task { objective, modulus, is_verification: _ } = task;
    let objective_text = match objective {
        Objective::Total => "total".into(),
        Objective::EvaluateAt(x) => format!("total at {x}"),
        Objective::All => "every k".into(),
        Objective::AtMost(level) => format!("k <= {level}"),
        Objective::Exactly(level) => format!("k = {level}"),
        Objective::Top(entry_count) => format!("top {entry_count}"),
        Objective::Bottom(entry_count) => format!("bottom {entry_count}"),
    };
    modulus.map_or(objective_text.clone(), |modulus| format!("{objective_text} modulo {}", modulus.get()))
}

/// Formats the differences between `problem` and a plain problem. The text is both hashed and shown to users.
pub(super) fn format_refinements(problem: Problem) -> Vec<String> {
    let Problem { rule, occupied, empty, is_weighted, required_symmetry, is_up_to_symmetry, .. } = problem;
    let descriptions = [
        (rule != Rule::Independent).then(|| format!("rule {}", encode_rule(rule))),
        (occupied.len() + empty.len() > 0).then(|| "fixed squares".into()),
        is_weighted.then(|| format!("weights in units of 1e{}", problem.compute_unit_exponent())),
        required_symmetry.map(|symmetry| format!("symmetric {}", encode_symmetry(symmetry))),
        is_up_to_symmetry.then(|| "inequivalent".into()),
        problem.is_up_to_shifts().then(|| "with shifts".into()),
    ];
    descriptions.into_iter().flatten().collect()
}

fn encode_rule(rule: Rule) -> &'static str {
    match rule {
        Rule::Independent => "independent",
        Rule::Maximal => "maximal",
        Rule::Dominating => "dominating",
        Rule::TotalDominating => "total-dominating",
    }
}

fn encode_symmetry(symmetry: Symmetry) -> &'static str {
    match symmetry {
        Symmetry::HalfTurn => "half-turn",
        Symmetry::QuarterTurn => "quarter-turn",
        Symmetry::LeftRight => "left-right",
        Symmetry::UpDown => "up-down",
        Symmetry::Diagonal => "diagonal",
        Symmetry::Antidiagonal => "antidiagonal",
    }
}
