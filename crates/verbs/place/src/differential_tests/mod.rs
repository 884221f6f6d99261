//! Differential tests: random combinations of rules, fixed squares, weights and symmetry, against a reference
//! implementation that enumerates every subset.
//!
//! `scenario` generates the questions and their reference answers. `questions` tests the public API, and `solvers`
//! forces each solver that the planner could choose.

mod questions;
mod scenario;
mod solvers;
