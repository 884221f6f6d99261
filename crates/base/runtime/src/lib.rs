//! The runtime shared by all crates: errors, the thread pool, memory limit and progress of a run, SIMD primitives and
//! atomic file writes.

pub mod error;
pub mod file;
pub mod machine;
mod run;
pub mod units;

pub use error::{Error, ErrorKind, Result};
pub use run::{
    AlternativePlanner, Computation, ComputationQueue, Cost, Observer, Partitioning, Plan, ProgressTracker, Run, Tuned,
    Tuning,
};
