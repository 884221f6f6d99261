//! The bounds on a placement's level (total weight) in a search, and the test whether a branch can still satisfy them.

use std::sync::Arc;

use boardcount_math::WideInt;
use num_traits::ToPrimitive;

use super::iterative_deepening::compute_median_weight;
use super::tables::BitTables;

/// A lower bound (floor) or an upper bound (ceiling) on the level. A ceiling is stored as a floor for the negated
/// weights.
#[derive(Clone)]
pub(super) struct LevelBound {
    pub(super) floor: WideInt,
    is_negated: bool,
    deltas: Arc<LevelDeltas>,
}

/// How additional pieces can change a level.
struct LevelDeltas {
    /// The bits whose weights are positive.
    positive_bits: Vec<u64>,
    /// For each bit, the maximum weight from that bit to the end of its clique.
    max_gains: Vec<WideInt>,
    /// Lower bounds on the loss from one piece, two pieces, and so on. Empty unless all weights are negative.
    min_losses: Vec<WideInt>,
    /// The median magnitude of the nonzero weights.
    median_weight: WideInt,
}

impl LevelBound {
    pub(super) fn from_floor(tables: &BitTables, level: &WideInt) -> Self {
        Self::new(tables, tables.weights.clone(), level.clone(), false)
    }

    pub(super) fn from_ceiling(tables: &BitTables, level: &WideInt) -> Self {
        Self::new(tables, tables.weights.iter().map(|weight| -weight).collect(), -level, true)
    }

    fn new(tables: &BitTables, weights: Vec<WideInt>, floor: WideInt, is_negated: bool) -> Self {
        let mut positive_bits = vec![0; tables.vertex_word_count];
        (0..weights.len())
            .filter(|&bit| weights[bit].is_positive())
            .for_each(|bit| positive_bits[bit / 64] |= 1 << (bit % 64));
        let min_loss = weights.iter().max().filter(|weight| weight.is_negative()).map(|weight| -weight);
        let min_losses = std::iter::successors(min_loss.clone(), |sum| Some(sum + min_loss.as_ref()?));
        let min_losses = min_losses.take(weights.len()).collect();
        let median_weight = compute_median_weight(&weights);
        let mut max_gains = weights;
        for bit in (1..max_gains.len()).rev().filter(|&bit| tables.clique_ends[bit - 1] > bit) {
            max_gains[bit - 1] = max_gains[bit - 1].clone().max(max_gains[bit].clone());
        }
        Self {
            floor,
            is_negated,
            deltas: Arc::new(LevelDeltas { positive_bits, max_gains, min_losses, median_weight }),
        }
    }

    /// Returns the margin by which `level` satisfies this bound. It is negative if `level` violates it.
    #[inline(always)]
    pub(super) fn compute_slack(&self, level: &WideInt) -> WideInt {
        if self.is_negated { -&(level + &self.floor) } else { level - &self.floor }
    }

    /// Returns how many more pieces a branch at `level` may take from `free_bits`, or `None` if it cannot satisfy this
    /// bound.
    #[inline(always)]
    pub(super) fn compute_capacity(&self, level: &WideInt, free_bits: &[u64], tables: &BitTables) -> Option<usize> {
        let mut slack = self.compute_slack(level);
        if !slack.is_negative() {
            let capacity = self.deltas.min_losses.partition_point(|loss| *loss <= slack);
            return Some(if capacity == self.deltas.min_losses.len() { usize::MAX } else { capacity });
        }
        let mut start_bit = 0;
        while slack.is_negative() {
            let bit = self.find_next_positive_bit(free_bits, start_bit)?;
            (slack, start_bit) = (&slack + &self.deltas.max_gains[bit], tables.clique_ends[bit]);
        }
        Some(usize::MAX)
    }

    /// Estimates how many more pieces a branch at `level` needs.
    pub(super) fn estimate_required_pieces(&self, level: &WideInt) -> f64 {
        let to_f64 = |level: &WideInt| level.to_big_int().to_f64().unwrap_or_default();
        let slack = self.compute_slack(level);
        if slack.is_negative() { -to_f64(&slack) / to_f64(&self.deltas.median_weight) } else { 0.0 }
    }

    /// Finds the first free bit at or after `start_bit` whose weight is positive.
    #[inline(always)]
    fn find_next_positive_bit(&self, free_bits: &[u64], start_bit: usize) -> Option<usize> {
        let mut mask = u64::MAX << (start_bit % 64);
        for (word_index, (free_word, positive_word)) in
            free_bits.iter().zip(&self.deltas.positive_bits).enumerate().skip(start_bit / 64)
        {
            let candidates = free_word & positive_word & std::mem::replace(&mut mask, u64::MAX);
            if candidates != 0 {
                return Some(64 * word_index + candidates.trailing_zeros() as usize);
            }
        }
        None
    }
}
