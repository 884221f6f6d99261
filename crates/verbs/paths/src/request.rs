//! Which counts are requested, and the format in which solvers return them.

use std::collections::BTreeMap;

use boardcount_checkpoint::Entries;
use boardcount_math::{Modulus, WideInt};
use num_bigint::BigUint;

/// Which path counts are requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// One count of the paths of all lengths.
    Total,
    /// One count for each number of moves.
    ByMoves,
    /// The count of the paths with this number of moves.
    Exactly(u64),
    /// The maximum number of moves, and the count of the paths that attain it.
    Longest,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CountRequest {
    pub(super) objective: Objective,
    pub(super) modulus: Option<Modulus>,
}

/// Path counts by number of moves. A length is present only if some path has it, even if its count is 0 modulo the
/// modulus.
///
/// A solver may return more lengths than the objective requires, leave counts unreduced, and store a total at any
/// length.
pub(super) type LengthCounts = BTreeMap<u64, BigUint>;

pub(super) fn add_count(length_counts: &mut LengthCounts, move_count: u64, count: impl Into<BigUint>) {
    let count = count.into();
    if count != BigUint::ZERO {
        *length_counts.entry(move_count).or_default() += count;
    }
}

impl Objective {
    /// Returns the maximum relevant number of moves, if there is one.
    pub(super) fn max_moves(self) -> Option<u64> {
        if let Self::Exactly(move_count) = self { Some(move_count) } else { None }
    }
}

impl CountRequest {
    pub(super) fn without_modulus(objective: Objective) -> Self {
        Self { objective, modulus: None }
    }

    /// Builds the entries of the result. They are empty only if the longest path is requested and no path exists.
    pub(super) fn build_entries(self, mut length_counts: LengthCounts) -> Entries {
        let max_moves = length_counts.keys().next_back().copied();
        let mut take_count = |move_count: u64| (move_count, length_counts.remove(&move_count).unwrap_or_default());
        let requested_counts = match self.objective {
            Objective::Exactly(move_count) => vec![take_count(move_count)],
            Objective::Longest => max_moves.map(take_count).into_iter().collect(),
            Objective::ByMoves => (0..=max_moves.unwrap_or(0)).map(take_count).collect(),
            Objective::Total => vec![(0, length_counts.into_values().sum())],
        };
        let to_entry = |(move_count, count): (u64, _)| {
            (WideInt::from_size(move_count), Modulus::reduce_optional(self.modulus, count))
        };
        requested_counts.into_iter().map(to_entry).collect()
    }
}

/// Returns the number of moves that `entry_key`, the first element of an entry of `Entries`, represents.
pub(super) fn entry_key_to_moves(entry_key: &WideInt) -> u64 {
    entry_key.to_big_int().try_into().unwrap_or(u64::MAX)
}
