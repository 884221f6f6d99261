//! Enumerates paths by depth-first backtracking. It suits short paths, riders and the plane, and needs little memory.
//!
//! A branch is pruned if no goal is within reach or, in a tour, if some vertex can no longer be visited. The time is
//! about proportional to the number of paths that lack only their last move.

mod count;
mod dfs;
mod enumerator;
mod estimate;
mod partial_path;
mod prefixes;
mod symmetry;

pub(super) use count::{BacktrackingSearch, SearchOptions};
pub(super) use enumerator::{PathEnumerator, SearchOutcome};
pub(super) use partial_path::SearchSpace;
