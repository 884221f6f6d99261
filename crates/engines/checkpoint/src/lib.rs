//! Checkpointing: a count writes each finished pass to a directory, so that it survives a crash and can be distributed
//! over several machines.
//!
//! A verb describes its count by implementing [`Checkpointable`]. This code is independent of what is counted.

mod directory;
mod entries;
mod record;
mod resume;
mod split;
#[cfg(test)]
mod tests;

pub use entries::{Entries, verify_entries};
pub use record::{Record, Version, encode_hex, format_entries, parse_entries};
pub use resume::{Checkpointable, CheckpointedCount, check_part, estimate_useful_parts};
pub use split::{Cut, Pass, Shard, Split};
