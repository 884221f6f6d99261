//! Parsers for board files.
//!
//! A reader returns a board or an error. Each format has a grammar that classifies every line: as data, as a comment or
//! header of the format, or as text that cannot be data, which is skipped with a warning. If a line is ambiguous, the
//! error names the option that resolves it. `docs/boards.md` states the grammars, and each format's module begins with
//! its own.
//!
//! In those grammars, a title is a line of text above the data, and a size line states the dimensions, as in
//! programming contests. The preamble is all the lines above the data.
//!
//! `syntax` supplies lines, tables and arrays, and `SkipLog` records what is skipped. `detect` may recognise a format
//! only by a marker that no other format has. A resemblance to another format may reject a file, but must never select
//! one of two interpretations. Every graph, Python's too, becomes a board through `GraphDraft`. What its source does
//! not determine is an `Ambiguity`, and each question that depends on it calls `Board::check_resolved`.

mod cells;
mod detect;
mod dispatch;
mod format;
mod graphs;
mod legend;
mod points;
mod reader;
mod syntax;
#[cfg(test)]
mod tests;
mod wall_list;
mod weights;

pub use format::BoardFormat;
pub use graphs::edge_table::{Arrow, find_endpoint_columns, is_edge_weight_name};
pub use legend::Legend;
pub use reader::BoardReader;
pub use syntax::parse_presence;
