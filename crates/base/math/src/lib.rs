//! Exact and modular arithmetic, linear recurrences and small containers, shared by the other crates. It is independent
//! of boards and pieces.
//!
//! | Modules | Purpose |
//! |---|---|
//! | `modulus`, `crt` | Modular arithmetic, and reconstruction by the Chinese remainder theorem |
//! | `decimal`, `fraction`, `weight`, `wide_int` | Exact number types |
//! | `mean` | The exact division in Burnside's lemma |
//! | `polynomial`, `format_sum` | Polynomial multiplication by Kronecker substitution, and formatting |
//! | `recurrence` | Finds linear recurrences (Berlekamp-Massey, Wiedemann) and computes distant terms (Fiduccia) |
//! | `progression` | Arithmetic progressions and linear functions, which index sequences |
//! | `bit_set`, `bits`, `jagged_array`, `sort` | Bit sets, compressed sparse rows, and a sort for short lists |
//! | `random` | A seeded pseudorandom generator (SplitMix64) |

mod bit_set;
mod bits;
mod crt;
pub mod decimal;
mod format_sum;
pub mod fraction;
mod jagged_array;
mod mean;
mod modulus;
pub mod polynomial;
pub mod progression;
mod random;
pub mod recurrence;
mod sort;
mod weight;
mod wide_int;

pub use bit_set::BitSet;
pub use bits::{iter_set_bits, iter_word_bits};
pub use crt::CrtBasis;
pub use format_sum::{format_sum, label_powers};
pub use fraction::Fraction;
pub use jagged_array::JaggedArray;
pub use mean::compute_exact_mean;
pub use modulus::Modulus;
pub use random::Random;
pub use recurrence::Recurrence;
pub use sort::{sort_short_list, sort_short_list_by_key};
pub use weight::Weight;
pub use wide_int::WideInt;
