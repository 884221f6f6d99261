//! The solvers that count placements. Each returns a computation with a cost estimate, and the planner selects one.
//!
//! `frontier_sweep` and `backtracking` count, map and sample any model; `cutset_conditioning` and
//! `variable_elimination` only count. `local_expansion` needs positive weights, a bounded size and no covering
//! constraints.
//!
//! The following assume a plain problem, and would silently miscount any other. They must be called only if
//! `Problem::is_plain` holds, or for a model with equal weights and no covering constraints.
//!
//! | Module | Assumption |
//! |---|---|
//! | The other solvers; `formula` | Every step assumes a plain problem |
//! | `max_independent_set` | The problem is plain once the fixed squares are removed |
//! | `planner::independent`, `size_counts` | Components with equal edges have equal counts, and each has a placement |
//! | `enumeration::independent` | Its shortcuts: pairs, equivalent squares, rejection sampling and the search tree |

pub(super) mod backtracking;
pub(super) mod bitset_search;
pub(super) mod clique_cover;
pub(super) mod cluster_expansion;
pub(super) mod cutset_conditioning;
pub(super) mod frontier_sweep;
pub(super) mod local_expansion;
pub(super) mod meet_in_the_middle;
pub(super) mod rooks;
pub(super) mod triangle_counting;
pub(super) mod trivial;
pub(super) mod variable_elimination;
