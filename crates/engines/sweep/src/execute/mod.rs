//! Runs a compiled schedule.
//!
//! | Module | Purpose |
//! |---|---|
//! | `layer`, `values` | The values of all states between two blocks, and their arithmetic |
//! | `sweeper`, `tile` | Applies one block to a layer, in tiles of a few passive states |
//! | `lanes`, `terms` | Moves a tile to and from `scratch` memory, with one lane per state or per term |
//! | `additions` | Runs a routine on a tile |
//! | `join` | Multiplies a forward and a backward layer |
//! | `bands` | The ranges of terms that a layer of polynomials stores |
//! | `sparse`, `remaining_powers` | A layer of only the states that can reach the highest powers |

mod additions;
mod bands;
mod join;
mod lanes;
mod layer;
mod remaining_powers;
mod scratch;
mod sparse;
mod sweeper;
mod terms;
mod tile;
mod values;

pub(crate) use join::Terms;
pub(super) use join::{JoinOperands, MAX_KRONECKER_STATES, TILE_LEN as JOIN_TILE, can_be_factors, join_layers};
pub(super) use layer::Layer;
pub(super) use remaining_powers::RemainingPowers;
pub(super) use sparse::SparseLayer;
pub(super) use sweeper::{Direction, Sweeper};
pub use values::Tracking;
pub(super) use values::{Arithmetic, EvaluatedResidues, Limbs, Residues, ShoupFactor};
