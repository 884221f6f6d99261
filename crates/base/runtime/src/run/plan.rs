//! A planner's choice and its estimated cost.

use std::fmt;

use crate::machine::costs::BASE_BYTES;
use crate::units::{format_bytes, format_duration};

/// The method chosen for a question, with its estimated time and memory.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) method: String,
    #[doc(hidden)]
    pub cost: Cost,
    /// Set only for a checkpointed count.
    #[doc(hidden)]
    pub parts: Option<Partitioning>,
}

/// How a checkpointed count can be split into parts.
#[derive(Clone, Copy, Debug)]
pub struct Partitioning {
    /// The largest number of parts that is worth running separately.
    pub useful_part_count: u64,
    /// The cost of the slowest part.
    pub part_cost: Cost,
}

/// Estimated wall time and peak memory. These are floats because a rejected question may overflow any integer type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

impl Cost {
    /// The cost of running `self` and then `next`.
    pub fn followed_by(self, next: Self) -> Self {
        Self { seconds: self.seconds + next.seconds, bytes: self.bytes.max(next.bytes) }
    }
}

impl Plan {
    /// A description of the method. Its wording may change between releases.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The estimated wall time, in seconds.
    pub fn seconds(&self) -> f64 {
        self.cost.seconds
    }

    /// The estimated peak memory, in bytes.
    pub fn bytes(&self) -> f64 {
        BASE_BYTES + self.cost.bytes
    }

    /// For a count with a checkpoint directory: the useful number of parts, and the plan of each.
    pub fn parts(&self) -> Option<(u64, Self)> {
        self.parts.map(|Partitioning { useful_part_count, part_cost }| {
            (useful_part_count, Self { method: self.method.clone(), cost: part_cost, parts: None })
        })
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (duration_text, memory_text) = (format_duration(self.cost.seconds), format_bytes(self.bytes()));
        write!(formatter, "method: {}\ntime: about {duration_text}\nmemory: about {memory_text}", self.method)?;
        self.parts().map_or(Ok(()), |(part_count, part_plan)| {
            let (duration_text, memory_text) = (format_duration(part_plan.seconds()), format_bytes(part_plan.bytes()));
            write!(formatter, "\nparts: {part_count} useful with --work, each about {duration_text} and {memory_text}")
        })
    }
}
