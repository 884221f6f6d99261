//! Standard output: answers as text, JSON, CSV or the OEIS formats.

mod cells;
pub(crate) mod colour;
mod csv;
mod json;
mod labels;
mod names;
mod oeis;
mod paths;
mod placements;
mod printer;
mod stdout;
mod text;

pub(crate) use json::plan_to_json;
pub(crate) use names::{NameFormat, escape_control_characters};
pub(crate) use paths::PathWriter;
pub(crate) use placements::PlacementWriter;
pub(crate) use printer::{Printer, Response};
pub(crate) use stdout::write_stdout;
