//! Counts self-avoiding walks (simple paths) and cycles.
//!
//! A `PathSpec` is converted to a `PathProblem`, which is a plain graph. The `planner` counts on it with frontier-based
//! dynamic programming (`frontier`), backtracking (`search`), the Held-Karp algorithm (`held_karp`) or, if the graph is
//! acyclic, dynamic programming in topological order (`dag_dp`). A `strip` of any length uses a transfer matrix.

mod dag_dp;
mod dispatch;
mod frontier;
mod held_karp;
mod listing;
mod longest;
mod part;
mod passes;
mod path_problem;
mod planner;
mod pruning;
mod question;
mod ranking;
mod request;
mod search;
mod spec;
mod strip;
#[cfg(test)]
mod tests;

pub use listing::PathList;
pub use part::PathsPart;
pub use question::{PathLength, Paths, paths};
pub use request::Objective;
