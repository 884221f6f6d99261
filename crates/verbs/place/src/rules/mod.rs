//! The constraints on a placement, and their encoding for a sweep.
//!
//! Every rule reduces to two kinds of constraint. A *conflict* is a pair of vertices that must not both hold a piece. A
//! *covering constraint* is a set of vertices of which at least one must.
//!
//! | Module | Responsibility |
//! |---|---|
//! | `rule` | The rules, and the constraints of each |
//! | `steps`, `sweep_layout` | The constraints as steps of a sweep, in a good order |
//! | `estimate`, `covering`, `attacked_sets` | Estimates of the numbers of placements and states |
//! | `bound` | A proven upper bound on the number of placements |

mod attacked_sets;
mod bound;
pub(super) mod covering;
pub(super) mod estimate;
mod rule;
mod steps;
mod sweep_layout;

pub(super) use bound::compute_proven_bit_bound;
pub use rule::Rule;
pub(super) use rule::parse_choice;
#[cfg(test)]
pub(super) use steps::FlagEncoding;
pub(super) use steps::Refinements;
pub(super) use sweep_layout::SweepLayout;
