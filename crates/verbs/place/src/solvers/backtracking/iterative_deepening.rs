//! Iterative deepening: the floor (minimum total weight) of the window in each round of a search for the highest
//! levels.
//!
//! A round costs many times as much as the previous one, so the floor drops by about one piece at a time.

use boardcount_math::{WideInt, sort_short_list};

/// After this many rounds with the same branch count, `floor_decrement` doubles with each further such round.
const MAX_STALLED_ROUNDS: u32 = 8;

pub(super) struct IterativeDeepening {
    pub(super) floor: WideInt,
    /// The level of a known placement.
    greedy_level: Option<WideInt>,
    median_weight: WideInt,
    floor_decrement: WideInt,
    previous_branch_count: u64,
    stalled_round_count: u32,
}

/// Returns the median magnitude of the nonzero `weights`, which is robust against a few huge ones.
pub(super) fn compute_median_weight(weights: &[WideInt]) -> WideInt {
    let mut magnitudes: Vec<WideInt> = weights.iter().map(WideInt::abs).filter(WideInt::is_positive).collect();
    sort_short_list(&mut magnitudes, Ord::cmp);
    magnitudes.get(magnitudes.len().saturating_sub(1) / 2).cloned().unwrap_or(WideInt::ONE)
}

impl IterativeDeepening {
    pub(super) fn new(weights: &[WideInt], greedy_level: Option<WideInt>) -> Self {
        let (floor, median_weight) =
            (weights.iter().filter(|weight| weight.is_positive()).sum(), compute_median_weight(weights));
        Self {
            floor,
            greedy_level,
            floor_decrement: median_weight.clone(),
            median_weight,
            previous_branch_count: 0,
            stalled_round_count: 0,
        }
    }

    /// Lowers the floor after a round of `branch_count` branches.
    pub(super) fn lower_floor(&mut self, branch_count: u64) {
        self.stalled_round_count =
            if branch_count == self.previous_branch_count { self.stalled_round_count + 1 } else { 0 };
        self.floor_decrement = if self.stalled_round_count < MAX_STALLED_ROUNDS {
            self.median_weight.clone()
        } else {
            &self.floor_decrement + &self.floor_decrement
        };
        self.previous_branch_count = branch_count;
        let next_floor = &self.floor - &self.floor_decrement;
        self.floor = self
            .greedy_level
            .clone()
            .filter(|greedy_level| next_floor < *greedy_level && *greedy_level < self.floor)
            .unwrap_or(next_floor);
    }
}
