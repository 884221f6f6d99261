//! Decomposes a step list into a prefix, a repeated cycle and a suffix.

use boardcount_runtime::{Error, Result};

use super::Step;

/// The steps of a question: `prefix`, then `cycle` at least `min_repeats` times, then `suffix`.
pub struct PeriodicSteps<S> {
    pub(super) prefix: Vec<S>,
    pub(super) cycle: Vec<S>,
    pub(super) min_repeats: usize,
    pub(super) suffix: Vec<S>,
}

impl<S: Step> PeriodicSteps<S> {
    /// Takes the steps at three lengths, one period apart. The caller guarantees that the middle of `short_steps` is
    /// unaffected by its ends, so two lengths determine the decomposition. The third is a check.
    pub fn new([short_steps, medium_steps, long_steps]: [&[S]; 3]) -> Result<Self> {
        let split_index = short_steps.iter().zip(medium_steps).take_while(|(a, b)| a == b).count();
        let (mut prefix, suffix) = short_steps.split_at(split_index);
        let cycle = &medium_steps
            [split_index..(split_index + medium_steps.len()).saturating_sub(short_steps.len()).max(split_index)];
        if [prefix, cycle, suffix].concat() != medium_steps || [prefix, cycle, cycle, suffix].concat() != long_steps {
            return Err(Error::check_failed("the steps of the strip are not periodic"));
        }
        let mut min_repeats = 0;
        while let Some(shorter_prefix) = prefix.strip_suffix(cycle).filter(|_| !cycle.is_empty()) {
            (prefix, min_repeats) = (shorter_prefix, min_repeats + 1);
        }
        Ok(Self { prefix: prefix.into(), cycle: cycle.into(), min_repeats, suffix: suffix.into() })
    }
}
