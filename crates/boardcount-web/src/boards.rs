//! Describes boards and pieces, so that the page can draw them. Nothing is counted here.

use std::io::Cursor;

use boardcount::{Board, Run, Square};
use boardcount_judge::{CaseSpec, Contest, Problem, Task};
use boardcount_query::{self as query, BoardGeometry, Targets, VertexNames};
use serde_json::{Value, json};

use crate::failure::{Failure, RequestResult};
use crate::question::{self, LoadedInstance};

/// The largest side that the page draws. `web/src/question/board.ts` has the same limit.
const MAX_SIDE: u64 = 512;
const MAX_VERTICES: usize = 2000;

/// A piece's diagram uses a board with this many squares on each side of the piece.
const DIAGRAM_RADIUS: i64 = 10;

/// The row-major index of each square. Points and vertices form one row.
pub(crate) fn to_indices(squares: &[Square], board: &Board) -> Vec<i64> {
    let cols = board.size().map_or(0, |(_, cols)| cols as i64);
    squares.iter().map(|square| square.row * cols + square.col).collect()
}

pub(crate) fn describe_board(board: &Board) -> RequestResult<Value> {
    let names: Option<Vec<String>> =
        VertexNames::from_board(board).map(|names| names.iter().map(String::from).collect());
    let is_too_large = board.size().is_some_and(|(rows, cols)| rows.max(cols) > MAX_SIDE);
    if is_too_large || names.as_ref().is_some_and(|names| names.len() > MAX_VERTICES) {
        return Err(Failure::too_large(format!(
            "the page draws at most {MAX_SIDE} squares a side, or {MAX_VERTICES} points or vertices"
        )));
    }
    let geometry = match BoardGeometry::from_board(board) {
        BoardGeometry::Squares(sides) => json!({ "kind": "squares", "size": board.size(), "sides": sides }),
        BoardGeometry::Points(points) => json!({ "kind": "points", "names": names, "points": points }),
        BoardGeometry::Links(links) => json!({ "kind": "graph", "names": names, "links": links }),
    };
    let (starts, goals) = (to_indices(&board.starts(), board), to_indices(&board.goals(), board));
    Ok(json!({
        "figure": geometry,
        "starts": starts,
        "goals": goals,
        "notes": board.warnings(),
        "isDirected": query::is_directed(board),
        "openOptions": query::list_unresolved_options(board),
        "mentionOrder": query::get_first_occurrence_order(board),
    }))
}

/// Describes the case at `case_index`, counted from 0, of a contest's input, and gives the number of cases. Fails if
/// any case is invalid.
pub(crate) fn describe_contest_case(problem: &str, text: String, case_index: usize) -> RequestResult<Value> {
    let problem = match problem {
        "fairy-chess" => Problem::FairyChess,
        "fugitive" => Problem::Fugitive,
        _ => Problem::Kings,
    };
    let mut contest = Contest::new(problem, Box::new(Cursor::new(text)))?;
    let cases: Vec<_> = contest.by_ref().collect();
    let specs = cases.iter().map(|case| case.get_spec()).collect::<Result<Vec<_>, _>>()?;
    let build_missing_error =
        || Failure::invalid(format!("there is no case {}; the input has {}", case_index + 1, cases.len()));
    let CaseSpec { piece, board, task } = specs.get(case_index).ok_or_else(build_missing_error)?;
    let (starts, move_or_piece_count) = match *task {
        Task::Walks { start, move_count } | Task::Reach { start, max_move_count: move_count } => {
            (to_indices(&[start], board), move_count)
        }
        Task::Place { piece_count } => (Vec::new(), piece_count),
    };
    let mut description = describe_board(board)?;
    description["starts"] = json!(starts);
    contest.check_trailing_input(|| cases.iter().map(|case| case.compute_answer(&Run::new())).collect())?;
    Ok(json!({ "cases": cases.len(), "piece": piece, "number": move_or_piece_count.to_string(), "board": description }))
}

/// The squares that one move from `square` reaches, those that it attacks, and those from which one move reaches it.
pub(crate) fn find_neighbours(LoadedInstance { piece, board }: &LoadedInstance, square: &str) -> RequestResult<Value> {
    let square = board.square(square)?;
    let Targets { moves, captures, .. } = Targets::new(piece, board, square)?;
    let sources = query::list_move_sources(piece, board, square)?;
    Ok(json!({
        "moves": to_indices(&moves, board),
        "captures": to_indices(&captures, board),
        "sources": to_indices(&sources, board),
    }))
}

/// A piece's moves and captures on an empty board, as row and column offsets.
pub(crate) fn build_piece_diagram(text: &str) -> RequestResult<Value> {
    let (piece, side) = (question::parse_piece(text)?, 2 * DIAGRAM_RADIUS as u64 + 1);
    let (board, centre) = (Board::plain(side, side)?, Square::new(DIAGRAM_RADIUS, DIAGRAM_RADIUS));
    let to_offsets = |squares: Vec<Square>| -> Vec<_> {
        squares.iter().map(|square| [square.row - centre.row, square.col - centre.col]).collect()
    };
    // The piece `graph` has no moves on squares.
    let targets = Targets::new(&piece, &board, centre).map(|targets| [targets.moves, targets.captures]);
    let [moves, captures] = targets.unwrap_or_default().map(to_offsets);
    let is_hexagonal = query::list_hexagonal_col_ranges(&piece, &board).is_some();
    Ok(json!({ "moves": moves, "captures": captures, "isHexagonal": is_hexagonal }))
}
