//! The transfer-matrix method for strips: boards of fixed width and any length.
//!
//! A verb defines a `StripProblem` on a `Strip`. The problem has a length from which its steps are periodic, and yields
//! a transfer matrix or, if that is large, an estimate of its metrics (module `matrix`). From the matrix, the module
//! `sequences` computes the counts at many lengths at once, and `long_strip` the count on one long board.

mod long_strip;
mod matrix;
mod problem;
mod sequences;
mod shape;

pub use long_strip::LongStrip;
pub use problem::{StepSequence, StripFeatures, StripProblem, build_too_wide_error};
pub use sequences::RecurrenceOptions;
pub use shape::Side;
pub use shape::{Strip, SweepOrder};
