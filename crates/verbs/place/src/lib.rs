//! Counts placements of pieces that do not attack one another (independent sets), or that attack the whole board
//! (dominating sets).
//!
//! The *conflict graph* has a vertex for each open square, and an edge where either square attacks the other. A *plain*
//! problem asks for its independence polynomial, or some of its coefficients. Any other problem becomes a *model*:
//! conflicts, covering constraints and weights, with the fixed squares removed and each orbit of a symmetry merged into
//! one vertex. The *level* of a placement is its number of pieces or, with weights, their total weight. An *entry* is a
//! level with its number of placements. A *sweep* is dynamic programming over the vertices in order (broken-profile
//! DP).
//!
//! | Module | Responsibility |
//! |---|---|
//! | `question`, `weighted`, `fugacity`, `part`, `formula`, `pieces` | The public API |
//! | `request`, `advice`, `occupancy`, `dominators` | Its shared implementation |
//! | `problem`, `conflicts`, `points`, `lines` | The problem and its conflict graph |
//! | `rules`, `symmetry`, `orbits`, `model` | The constraints on a placement |
//! | `objective`, `selection`, `histogram` | The requested levels of a model, and their counts |
//! | `count_request`, `size_counts` | The same by size, for plain problems and the sweep |
//! | `planner`, `solvers` | Solver selection, and the solvers |
//! | `max_independent_set` | The maximum size, without counting |
//! | `strip` | A problem on a strip of any length |
//! | `enumeration` | Maps, lists and samples |
//! | `passes` | Splits a count into passes for checkpointing |

mod advice;
mod conflicts;
mod count_request;
#[cfg(test)]
mod differential_tests;
mod dominators;
mod enumeration;
mod formula;
mod fugacity;
mod histogram;
mod lines;
mod max_independent_set;
mod model;
mod objective;
mod occupancy;
mod orbits;
mod part;
mod passes;
mod pieces;
mod planner;
mod points;
mod problem;
mod question;
mod request;
mod rules;
mod selection;
mod size_counts;
mod solvers;
mod strip;
mod symmetry;
#[cfg(test)]
mod tests;
mod weighted;

pub use enumeration::Placements;
pub use formula::plan_formula;
pub use formula::{Formula, formula};
pub use fugacity::Ensemble;
pub use objective::Objective;
pub use occupancy::Occupancy;
pub use part::Part;
pub use pieces::WeightSelector;
pub use pieces::{Load, Pieces};
pub use question::{Place, place};
pub use rules::Rule;
pub use symmetry::Symmetry;
pub use weighted::Weighted;
