//! Backtracking on a model, for pieces whose frontier is the entire board, and for few pieces.
//!
//! A node selects the covering constraint with the fewest remaining members and tries each member, excluding those
//! tried before, so each placement is visited once. When all constraints are satisfied, it continues over the vertices
//! in order.
//!
//! The *level* (a placement's total weight) must lie in a *window*, between a lower bound (the *floor*) and an upper
//! bound (the *ceiling*). A branch that cannot reach the window is pruned. For the highest levels, iterative deepening
//! lowers the floor by one piece's weight at a time until the window contains enough levels.
//!
//! The cost is the number of branches, which Knuth's estimator (1975) predicts from random descents. The estimate can
//! be far too low, so a search that replaces a sweep is aborted once it has taken as long as the sweep would.

mod budget;
mod count;
mod estimate;
mod iterative_deepening;
mod placements;
mod tables;
mod tree;
mod window;

pub(crate) use count::BacktrackingSearch;
