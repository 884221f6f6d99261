//! The frontier sweep (broken-profile DP): counts the paths through a list of steps. It is independent of boards,
//! pieces and rules.
//!
//! A *state* is a set of *flags* that are on; the initial state is empty. Each *step* has some *branches*. A state may
//! take every branch whose tests it passes, which sets and clears flags and multiplies its value by a power of x. A
//! state that can take no branch is *dead*. The sweep sums the powers of x over all paths from the start to the end.
//!
//! The states between two steps are a *frontier*, and their values are a *layer*. There is no hash table of states:
//!
//! | Module | Purpose |
//! |---|---|
//! | `steps` | The steps, as data |
//! | `compile` | Splits them into *blocks*, and compiles each to straight-line programs of additions: a `Schedule` |
//! | `execute` | Runs those programs on SIMD lanes, forwards or backwards, and joins the two directions |
//! | `strategy`, `cost_model` | The strategies for running a schedule, and their estimated costs |
//! | `mirror` | The strategy for steps that are symmetric under reversal |
//! | `pruned` | The strategy for the few highest powers, when few states can reach them |
//! | `history` | Stores the forward layers, for `forward_backward` (counts by step) and `unranking` (single paths) |
//! | `sparse_polynomial` | A separate sweep without SIMD, for weights that are not small powers of x |
//!
//! The cost is one addition whenever two branches lead to the same state, times the size of a value. With two branches
//! per step, that is at most about one addition per step and state.

mod compile;
mod cost_model;
mod execute;
mod forward_backward;
mod history;
mod mirror;
mod pruned;
mod sparse_polynomial;
mod steps;
mod strategy;
#[cfg(test)]
mod tests;
mod unranking;

pub use compile::{CompileLimits, MAX_CACHED_STATES, Schedule};
pub use cost_model::{CountRepresentation, ResultEstimate, SweepStrategy};
pub use execute::Tracking;
pub use forward_backward::MarkedPathCountCost;
pub use history::{LayerHistory, RetentionPolicy};
pub use mirror::Mirror;
pub use sparse_polynomial::{ListSize, SparseSweep, StepWeights, SweepPurpose, Term};
pub use steps::{Branch, Flag, POWER_LIMIT, Steps, StepsBuilder};
