//! The term lists of all states between two steps, and their cost model.

use boardcount_runtime::machine::costs::sparse_polynomial as costs;

use super::step_weights::Term;

/// The terms of each state.
pub(super) type TermLayer = Vec<Vec<Term>>;

/// The overhead of a list beyond its terms, including the allocator's.
const LIST_OVERHEAD_BYTES: f64 = 48.0;
/// The heap memory of a level (total weight) that exceeds 128 bits.
const LARGE_LEVEL_BYTES: f64 = 112.0;

/// The caller's estimate of the size of a state's term list at the end of the sweep.
#[derive(Clone, Copy)]
pub struct ListSize {
    pub term_count: f64,
    /// The bit length of a count.
    pub count_bits: f64,
    /// Whether the levels exceed 128 bits.
    pub has_large_levels: bool,
}

/// What a sweep is used for, which determines whether its layers are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SweepPurpose {
    Count,
    Unrank,
    CountMarked,
}

impl ListSize {
    /// Estimates the time for one branch.
    pub fn estimate_seconds(self, purpose: SweepPurpose) -> f64 {
        let word_count = (self.count_bits / 64.0).floor();
        let level_seconds = if self.has_large_levels { costs::SECONDS_PER_WIDE_EXPONENT } else { 0.0 };
        let merge_seconds = costs::SECONDS_PER_BRANCH
            + self.term_count * (costs::SECONDS_PER_TERM + level_seconds + costs::SECONDS_PER_WORD * word_count);
        match purpose {
            SweepPurpose::Count | SweepPurpose::Unrank => merge_seconds,
            SweepPurpose::CountMarked => 4.0 * merge_seconds + costs::SECONDS_PER_WORD * word_count * word_count / 20.0,
        }
    }

    pub fn estimate_bytes(self) -> f64 {
        let digit_bytes = if self.count_bits > 64.0 { 16.0 + self.count_bits / 8.0 } else { 0.0 };
        let level_bytes = if self.has_large_levels { LARGE_LEVEL_BYTES } else { 0.0 };
        LIST_OVERHEAD_BYTES + self.term_count * (size_of::<Term>() as f64 + digit_bytes + level_bytes)
    }
}

pub(super) fn estimate_layer_bytes(layer: &[Vec<Term>]) -> f64 {
    let estimate_list_bytes = |terms: &Vec<Term>| {
        let count_bits = terms.first().map_or(0, |term| term.count.bits());
        let has_large_levels = terms.first().is_some_and(|term| term.level.is_large());
        ListSize { term_count: terms.len() as f64, count_bits: count_bits as f64, has_large_levels }.estimate_bytes()
    };
    layer.iter().map(estimate_list_bytes).sum()
}
