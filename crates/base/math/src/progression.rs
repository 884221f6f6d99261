//! Arithmetic progressions and linear functions, for the move counts or lengths of a sequence.

use std::ops::RangeInclusive;

use boardcount_runtime::{Error, Result};

/// The terms `first`, `first + step` and so on, up to and including `last`.
#[derive(Clone, Copy, Debug)]
pub struct Progression {
    pub first: u64,
    pub step: u64,
    pub last: u64,
}

impl Progression {
    /// Returns `None` if `range` is empty.
    pub fn new(range: RangeInclusive<u64>, step: u64) -> Result<Option<Self>> {
        if step == 0 {
            return Err(Error::invalid("the step of a sequence is 0; it must be at least 1"));
        }
        Ok((!range.is_empty())
            .then(|| Self { first: *range.start(), step, last: *range.start() }.with_limit(*range.end())))
    }

    pub fn from_single_term(term: u64) -> Self {
        Self { first: term, step: 1, last: term }
    }

    /// Subtracts `offset`, which must not exceed `first`, from each term.
    pub fn subtract_offset(self, offset: u64) -> Self {
        Self { first: self.first - offset, last: self.last - offset, ..self }
    }

    /// Returns the progression that ends at or before `limit`, which must be at least `first`.
    pub fn with_limit(self, limit: u64) -> Self {
        Self { last: limit - (limit - self.first) % self.step, ..self }
    }

    /// Returns the terms after `term`, which must belong to the progression.
    pub fn skip_past(self, term: u64) -> Option<Self> {
        (term < self.last).then(|| Self { first: term + self.step, ..self })
    }

    /// The number of terms. It is a float because it can be 2^64.
    pub fn len(self) -> f64 {
        ((self.last - self.first) / self.step) as f64 + 1.0
    }

    pub fn contains(self, value: u64) -> bool {
        (self.first..=self.last).contains(&value) && (value - self.first).is_multiple_of(self.step)
    }

    pub fn iter(self) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(self), |suffix| suffix.skip_past(suffix.first)).map(|suffix| suffix.first)
    }

    /// Finds the longest prefix that satisfies `predicate`, by binary search. Falls back to the first term alone.
    pub fn find_longest_prefix(self, mut predicate: impl FnMut(Self) -> Result<bool>) -> Result<Self> {
        let (mut low, mut high, take_prefix) = (0, (self.last - self.first) / self.step, |step_count| {
            self.with_limit(self.first + step_count * self.step)
        });
        let mut middle = high;
        while low < high {
            (low, high) = if predicate(take_prefix(middle))? { (middle, high) } else { (low, middle - 1) };
            middle = low + (high - low).div_ceil(2);
        }
        Ok(take_prefix(low))
    }
}

/// The function `slope * n + constant`, where `slope` is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinearFunction {
    pub slope: u64,
    pub constant: i128,
}

/// An argument `n` with the value of a [`LinearFunction`] at it.
pub struct FunctionPoint {
    pub n: u64,
    pub value: u64,
}

impl LinearFunction {
    pub const IDENTITY: Self = Self { slope: 1, constant: 0 };

    /// Returns `None` if the value is negative or overflows `u64`.
    pub(crate) fn evaluate_at(self, n: u64) -> Option<u64> {
        i128::from(self.slope).checked_mul(n.into())?.checked_add(self.constant)?.try_into().ok()
    }

    /// Finds the first point whose value is at least `min_value`.
    pub fn find_first_at_least(self, min_value: u64) -> Result<FunctionPoint> {
        let deficit = i128::from(min_value).saturating_sub(self.constant).max(0).unsigned_abs();
        let n = u64::try_from(deficit.div_ceil(self.slope.into())).ok();
        n.and_then(|n| Some(FunctionPoint { n, value: self.evaluate_at(n)? }))
            .ok_or_else(|| Error::too_large("the first term of the sequence exceeds 2^64-1"))
    }

    /// Returns the values over `n_range` that are at most `limit`, or `None` if there are none or the first is
    /// negative.
    pub fn to_progression(self, n_range: &RangeInclusive<u64>, limit: u64) -> Option<Progression> {
        let first = self.evaluate_at(*n_range.start()).filter(|&first| first <= limit && !n_range.is_empty())?;
        let last = self.evaluate_at(*n_range.end()).unwrap_or(limit).min(limit);
        Some(Progression { first, step: self.slope, last: first }.with_limit(last))
    }
}
