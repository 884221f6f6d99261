//! Counts by level (piece count or total weight), and their convolution over independent components.

use std::collections::BTreeMap;

use boardcount_checkpoint::Entries;
use boardcount_math::{Modulus, WideInt, polynomial};
use boardcount_runtime::{ProgressTracker, Result};
use num_bigint::BigUint;
use num_traits::Zero;

use super::count_request::CountRequest;
use super::objective::{Objective, Task};
use super::size_counts::SizeCounts;

/// Histograms are multiplied as dense polynomials if their range is less than this many times their number of entries.
const MAX_DENSE_RANGE_PER_ENTRY: usize = 4;

/// Memory per entry of a partial product in a `BTreeMap`.
const ENTRY_BYTES: f64 = 200.0;

/// Polynomial multiplication needs about this many times the memory of the product.
const PRODUCT_MEMORY_FACTOR: f64 = 8.0;

/// The levels that have a placement, in ascending order, each with its count. A total is stored at level 0.
///
/// Under a modulus, a count is any positive number of its residue class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Histogram(Entries);

impl Histogram {
    /// Builds a histogram from the `entries` that `task` requests. They may be in any order; those of equal level are
    /// summed.
    pub(super) fn new(entries: impl IntoIterator<Item = (WideInt, BigUint)>, task: &Task) -> Self {
        Self::from_dyn_entries(&mut entries.into_iter(), task)
    }

    /// Not generic, so that the sort is compiled once.
    fn from_dyn_entries(entries: &mut dyn Iterator<Item = (WideInt, BigUint)>, task: &Task) -> Self {
        let mut sums = Entries::new();
        for (level, count) in entries.filter(|(_, count)| !count.is_zero()) {
            match &task.objective {
                Objective::Total => sums.push((WideInt::ZERO, count)),
                Objective::EvaluateAt(_) => {
                    sums.push((WideInt::ZERO, count * task.evaluate_monomial(&level).unwrap_or(1)))
                }
                Objective::AtMost(max_level) if level > *max_level => {}
                Objective::Exactly(requested_level) if level != *requested_level => {}
                _ => sums.push((level, count)),
            }
        }
        sums.sort_by(|(a, _), (b, _)| a.cmp(b));
        sums.dedup_by(|(level, count), (previous_level, sum)| {
            let is_same_level = level == previous_level;
            if is_same_level {
                *sum += &*count;
            }
            is_same_level
        });
        match task.objective {
            Objective::Top(entry_count) => drop(sums.drain(..sums.len().saturating_sub(entry_count))),
            Objective::Bottom(entry_count) => sums.truncate(entry_count),
            _ => {}
        }
        if let Some(modulus) = task.modulus {
            sums.iter_mut().for_each(|(_, count)| *count = (&*count + modulus.get() - 1u8) % modulus.get() + 1u8);
        }
        Self(sums)
    }

    /// Builds a histogram from an already summed total.
    pub(super) fn from_total(count: BigUint, task: &Task) -> Self {
        Self::new([(WideInt::ZERO, count)], task)
    }

    /// Converts counts by size, where each piece has this `weight`, to counts by level.
    pub(super) fn from_size_counts(SizeCounts { min_size, counts }: SizeCounts, weight: &WideInt, task: &Task) -> Self {
        let weight = weight.to_big_int();
        Self::new((min_size..).map(|size| WideInt::from(&weight * size)).zip(counts), task)
    }

    /// Converts to counts by size. The levels must be sizes.
    pub(super) fn into_size_counts(self, request: CountRequest) -> SizeCounts {
        let get_size = |entry: Option<&(WideInt, BigUint)>| entry.and_then(|(level, _)| level.to_saturated_usize());
        let (min_size, end_size) =
            (get_size(self.0.first()).unwrap_or(0), get_size(self.0.last()).map_or(0, |max_size| max_size + 1));
        SizeCounts::new(min_size, (min_size..end_size).map(|size| self.get_count(&size.into())).collect(), request)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn list_levels(&self) -> Vec<WideInt> {
        self.0.iter().map(|(level, _)| level.clone()).collect()
    }

    pub(super) fn into_entries(self) -> Entries {
        self.0
    }

    pub(super) fn get_count(&self, level: &WideInt) -> BigUint {
        let index = self.0.binary_search_by(|(entry_level, _)| entry_level.cmp(level));
        index.map(|index| self.0[index].1.clone()).unwrap_or_default()
    }

    /// Adds `fixed_weight`, the weight of further pieces in every placement, to each level.
    pub(super) fn shift_levels(self, fixed_weight: &WideInt, task: &Task) -> Self {
        Self::new(self.0.into_iter().map(|(level, count)| (&level + fixed_weight, count)), task)
    }

    /// Returns the entries that `task` requests, with reduced counts. Unless `is_weighted`, intermediate sizes with a
    /// zero count are included.
    pub(super) fn into_requested_entries(self, task: &Task, is_weighted: bool) -> Entries {
        let get_size = |entry: Option<&(WideInt, BigUint)>| entry.and_then(|(level, _)| level.to_saturated_usize());
        let levels: Vec<WideInt> = match (&task.objective, get_size(self.0.first()).zip(get_size(self.0.last()))) {
            (Objective::Total | Objective::EvaluateAt(_), _) => vec![WideInt::ZERO],
            (Objective::Exactly(level), _) => vec![level.clone()],
            (Objective::All, _) if self.0.is_empty() => vec![WideInt::ZERO],
            (&Objective::Top(entry_count), Some((_, max_size))) if !is_weighted => {
                ((max_size + 1).saturating_sub(entry_count)..=max_size).map(WideInt::from).collect()
            }
            (&Objective::Bottom(entry_count), Some((min_size, max_size))) if !is_weighted => {
                (min_size..=max_size).take(entry_count).map(WideInt::from).collect()
            }
            (_, Some((_, max_size))) if !is_weighted => (0..=max_size).map(WideInt::from).collect(),
            _ => self.list_levels(),
        };
        let to_entry = |level: WideInt| (level.clone(), Modulus::reduce_optional(task.modulus, self.get_count(&level)));
        levels.into_iter().map(to_entry).collect()
    }

    /// Multiplies the histograms of independent `components`, each with its multiplicity. The objective must not be a
    /// single level.
    pub(super) fn multiply_all(components: Vec<(Self, usize)>, task: &Task, progress: ProgressTracker) -> Result<Self> {
        let product = polynomial::multiply_powers(components, |a, b| a.multiply(b, task, progress), progress)?;
        Ok(product.unwrap_or_else(|| Self::from_total(1u8.into(), task)))
    }

    pub(super) fn multiply(&self, other: &Self, task: &Task, progress: ProgressTracker) -> Result<Self> {
        if let ([(level, count)], entries) | (entries, [(level, count)]) = (&self.0[..], &other.0[..]) {
            return Ok(Self::new(
                entries.iter().map(|(other_level, other_count)| (level + other_level, count * other_count)),
                task,
            ));
        }
        if let Some((left_counts, right_counts)) = self.to_dense().zip(other.to_dense()) {
            let find_max_bits = |counts: &[BigUint]| counts.iter().map(BigUint::bits).max().unwrap_or(0) as f64;
            let entry_bytes = ENTRY_BYTES
                + PRODUCT_MEMORY_FACTOR * (find_max_bits(&left_counts) + find_max_bits(&right_counts)) / 8.0;
            progress
                .run
                .check_memory(entry_bytes * (left_counts.len() + right_counts.len()) as f64, "this question")?;
            let min_level = &self.0[0].0 + &other.0[0].0;
            let levels = (0..).map(|offset: usize| &min_level + &offset.into());
            return Ok(Self::new(
                levels.zip(polynomial::multiply_truncated(&left_counts, &right_counts, usize::MAX)),
                task,
            ));
        }
        let mut sums = BTreeMap::<WideInt, BigUint>::new();
        for (level, count) in &self.0 {
            progress.run.check_cancelled()?;
            progress.run.check_memory(ENTRY_BYTES * (sums.len() + other.len()) as f64, "this question")?;
            other.0.iter().for_each(|(other_level, other_count)| {
                *sums.entry(level + other_level).or_default() += count * other_count
            });
        }
        Ok(Self::new(sums, task))
    }

    /// Returns the counts of all levels from the first to the last, or `None` if most would be zero.
    fn to_dense(&self) -> Option<Vec<BigUint>> {
        let (min_level, max_level) = (&self.0.first()?.0, &self.0.last()?.0);
        let level_span = (max_level - min_level)
            .to_saturated_usize()
            .filter(|&level_span| level_span < MAX_DENSE_RANGE_PER_ENTRY * self.len())?;
        Some((0..=level_span).map(|offset| self.get_count(&(min_level + &offset.into()))).collect())
    }
}
