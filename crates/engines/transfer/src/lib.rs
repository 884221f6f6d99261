//! The transfer-matrix method: counts for a board of fixed width (a strip), for every length at once.
//!
//! A question at one length is expressed as a list of [`Step`]s, one per square. A longer list repeats some steps in
//! the middle, so two lengths determine a prefix, a cycle and a suffix (`periodic_steps`). The states reachable through
//! those form a finite automaton (`automaton`). Its prefix and suffix become two vectors v and u, and its cycle becomes
//! a matrix A, stored as a straight-line program of additions (`circuit`). The count after t cycles is u A^t v
//! (`matrix`). `generating_function` finds the recurrence of those counts, and `terms` computes them by iteration or by
//! a jump with that recurrence.

mod arithmetic;
mod automaton;
mod circuit;
mod digits;
mod generating_function;
mod growth;
mod matrix;
mod metrics;
mod periodic_steps;
mod terms;

use std::hash::Hash;

pub use automaton::{ArcBudget, Automaton};
pub use matrix::{Summand, TransferMatrix};
pub use metrics::MatrixMetrics;
pub use periodic_steps::PeriodicSteps;
pub use terms::TermStrategy;

/// The transition function of one square. Equal steps must behave identically, so a step refers to other steps only by
/// relative offset.
pub trait Step: Clone + PartialEq {
    /// All information about the preceding squares that affects the remaining ones.
    type State: Copy + Eq + Hash;

    /// Fills `successors`, which is empty, with the successors of `state`, with multiplicity.
    fn push_successors(&self, state: Self::State, successors: &mut Vec<Self::State>);

    /// Whether `state` is counted after the last square.
    fn is_accepting(state: &Self::State) -> bool;
}
