//! Linear recurrences with constant coefficients: finding one, and computing a distant term from it (a *jump*).
//!
//! Coefficients are ordered from the lowest degree. An *annihilator* is a monic polynomial f with f(A) v = 0, for a
//! linear map A and a vector v.

mod annihilator;
mod berlekamp_massey;
mod differences;
mod exact_jump;
mod lift;
mod linear;
mod modular_jump;
pub mod power;
mod series;
mod squaring;
#[cfg(test)]
mod tests;

pub use annihilator::{KrylovSequence, apply_polynomial, find_annihilator, find_probable_annihilator};
pub use exact_jump::{ExactJump, estimate_exact_jump_cost};
pub use lift::{PRIME_BITS, lift_polynomial};
pub use linear::{Recurrence, SequenceTail, check_no_modulus};
pub use modular_jump::{ModularJump, estimate_modular_jump_seconds};
pub use series::Series;
