//! The interface between the planner and the modular counting engines.

use boardcount_math::Modulus;
use boardcount_moves::Area;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result};
use num_bigint::BigUint;

/// An area and a computation that returns one count, one per square of the area, or one per term of a sequence. Missing
/// counts are zero.
pub(super) type CountPlan<'a> = (Area, Computation<'a, Vec<BigUint>>);

/// Computes the results modulo each of the given moduli.
type ResidueFn<'a> = Box<dyn Fn(&[Modulus], ProgressTracker) -> Result<Vec<Vec<u64>>> + Send + Sync + 'a>;

/// An algorithm that counts the walks of one length modulo a batch of moduli.
pub(super) struct Engine<'a> {
    pub(super) name: &'static str,
    /// The squares that a map covers.
    pub(super) area: Area,
    /// The bit length of the primes for an exact count.
    pub(super) prime_bits: u32,
    /// The number of moduli per pass.
    pub(super) batch_size: usize,
    /// The cost of a pass on one core, and the number of threads that it can use.
    pub(super) pass_cost: Cost,
    pub(super) max_threads: f64,
    pub(super) compute_residues: ResidueFn<'a>,
}
