//! How the names of points and vertices are printed.

use boardcount::Board;
use boardcount_query::VertexNames;

use crate::failure::{CliResult, Failure};

/// The names of a board's points or vertices, and where they are printed.
#[derive(Clone)]
pub(crate) struct NameFormat {
    pub(super) names: VertexNames,
    /// Whether text and CSV also print names for maps and placements, instead of a grid.
    pub(super) replaces_grids: bool,
}

impl NameFormat {
    /// `is_requested` is the flag `--names`. Returns `None` for a grid board.
    pub(crate) fn from_board(board: &Board, is_requested: bool) -> CliResult<Option<Self>> {
        match VertexNames::from_board(board) {
            None if is_requested => Err(Failure::bad_input("--names applies only to points or a graph")),
            names => Ok(names.map(|names| Self { names, replaces_grids: is_requested })),
        }
    }
}

/// Escapes the control characters in `name`, which would break the line or control the terminal.
pub(crate) fn escape_control_characters(name: &str) -> String {
    let mut escaped_name = String::with_capacity(name.len());
    name.chars().for_each(|character| {
        if character.is_control() {
            escaped_name.extend(character.escape_debug())
        } else {
            escaped_name.push(character)
        }
    });
    escaped_name
}
