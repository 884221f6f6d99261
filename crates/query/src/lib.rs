//! The requests and answers that the front ends share: the command, the Python package and the playground. **This crate
//! is internal to boardcount: its API may change in any release.**
//!
//! A front end converts its user's input into [`Options`], keyed by the names of the command's flags. This crate
//! validates them and builds a [`Question`], which can be planned, answered and drawn. The front end then converts the
//! answer, and formats the options that an error references in its own syntax.
//!
//! ```
//! use boardcount_query::{self as query, Answer, BoardOptions, BoardSource, Instance, OptionReference, Options};
//!
//! let question = query::build_question("place", Options::new().with("k", 2).with("mod", 10))?;
//! let run = query::build_run(Options::new().with("memory", "1G"), OptionReference::to_string)?;
//! let piece = "king".parse()?;
//! let board = BoardOptions::new(Options::new())?.build_board(BoardSource::Size(3, 3), "", &piece)?;
//! let instance = Instance::new("king", &piece, &board);
//! assert!(question.build_plan(instance, &run)?.seconds() < 1.0);
//! let answer = question.compute_answer(instance, &run)?;
//! assert!(matches!(answer, Answer::Entry { count, .. } if count == Some(6u8.into())));
//! # Ok::<(), boardcount::Error>(())
//! ```

mod answer;
mod board_options;
mod endpoints;
mod family;
mod graph_input;
mod instance;
pub mod number;
mod options;
mod planned_recurrence;
mod polynomial;
mod polynomial_parser;
mod question;
mod resources;
mod square_resolver;
mod term_index;
#[cfg(test)]
mod tests;
mod verbs;

use boardcount_runtime::Error;

pub use answer::{Answer, CountKey, OccupancyData, VertexNames, build_map, compute_placement_size};
pub use board_options::{BoardOptions, BoardSource};
pub use boardcount_board::graph_draft::Direction;
pub use boardcount_board::read::is_edge_weight_name;
pub use boardcount_runtime::error::{OptionReference, OptionValue};
pub use family::{BoardFamily, InstanceFamily};
pub use graph_input::{
    EdgeField, GraphInput, VertexLabels, find_edge_columns, get_first_occurrence_order, is_directed,
    list_unresolved_options, parse_edge_field,
};
pub use instance::Instance;
pub use options::{Options, Value};
pub use planned_recurrence::{PlannedRecurrence, build_recurrence};
pub use polynomial::Polynomial;
pub use question::{Question, Sequence, TermVisitor};
pub use resources::{build_run, release_threads};
pub use term_index::{TermIndex, Variable, parse_range};
pub use verbs::{
    BoardGeometry, FormulaQuestion, Listing, PartialCount, Stream, Targets, build_question, draw_board, draw_moves,
    list_hexagonal_col_ranges, list_move_sources,
};

/// Returns the message of `error`, with each option that it references formatted by `format_option`.
pub fn format_error(error: &Error, format_option: fn(&OptionReference) -> String) -> String {
    error.format_with(format_option)
}

/// The options that `error` references, in the order of its message.
pub fn list_option_references(error: &Error) -> impl Iterator<Item = OptionReference> {
    error.option_references()
}
