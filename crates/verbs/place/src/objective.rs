//! Specifies which levels to count. The *level* of a placement is its number of pieces or, with weights, their total
//! weight in units of the smallest decimal place.

use boardcount_math::{Modulus, WideInt};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};
use num_bigint::BigUint;

use super::count_request::{CountRequest, SizeRequest};

/// The levels whose counts are requested.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objective {
    /// The number of placements, summed over all levels.
    Total,
    /// The sum of x^level over the placements, for this residue x. The sum of two residues must fit in 32 bits, and the
    /// weights must be positive.
    EvaluateAt(u64),
    /// Each level, with its own count.
    All,
    /// Each level up to this one, inclusive.
    AtMost(WideInt),
    Exactly(WideInt),
    /// This many of the highest levels that have a placement.
    Top(usize),
    /// This many of the lowest levels that have a placement.
    Bottom(usize),
}

/// An objective with its counting options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Task {
    pub(super) objective: Objective,
    pub(super) modulus: Option<Modulus>,
    /// Whether this is the second count of a verification, which must be computed differently from the first.
    pub(super) is_verification: bool,
}

/// Selects one entry of the list of counts by level, or the sum of all entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LevelSelector {
    Exactly(WideInt),
    /// The entry this many positions before the last.
    BelowMax(usize),
    /// The entry this many positions after the first that has a placement.
    AboveMin(usize),
    /// The sum of all entries.
    Any,
}

impl Objective {
    pub fn try_top(entry_count: u64) -> Result<Self> {
        check_entry_count("top", entry_count).map(Self::Top)
    }

    pub fn try_bottom(entry_count: u64) -> Result<Self> {
        check_entry_count("bottom", entry_count).map(Self::Bottom)
    }

    /// Returns the objective for the remaining pieces, after pieces of total weight `fixed_weight` are placed.
    pub(super) fn subtract_weight(&self, fixed_weight: &WideInt) -> Self {
        match self {
            Self::AtMost(level) => Self::AtMost(level - fixed_weight),
            Self::Exactly(level) => Self::Exactly(level - fixed_weight),
            other => other.clone(),
        }
    }
}

/// Converts `entry_count` to `usize`, saturating. Fails if it is 0.
fn check_entry_count(option_name: &'static str, entry_count: u64) -> Result<usize> {
    if entry_count == 0 {
        return Err(Error::invalid(message![
            option(option_name),
            " is 0; it is the number of sizes to list, and must be at least 1"
        ]));
    }
    Ok(entry_count.try_into().unwrap_or(usize::MAX))
}

impl Task {
    pub(super) fn new_exact(objective: Objective) -> Self {
        Self { objective, modulus: None, is_verification: false }
    }

    /// Converts a request by size to a task in which each piece has weight 1.
    pub(super) fn from_count_request(
        CountRequest { sizes: size_request, modulus, is_verification }: CountRequest,
    ) -> Self {
        let objective = match size_request {
            SizeRequest::Total => Objective::Total,
            SizeRequest::ALL_SIZES => Objective::All,
            SizeRequest::UpTo(max_size) => Objective::AtMost(max_size.into()),
            SizeRequest::Exactly(size) => Objective::Exactly(size.into()),
            SizeRequest::Largest(size_count) => Objective::Top(size_count),
        };
        Self { objective, modulus, is_verification }
    }

    pub(super) fn with_objective(&self, objective: Objective) -> Self {
        Self { objective, ..*self }
    }

    /// Returns the task for each of several connected components. `min_level` is the lowest level of the whole model,
    /// which bounds how far the other components can lower a level.
    pub(super) fn to_component_task(&self, min_level: &WideInt) -> Self {
        match &self.objective {
            Objective::Exactly(level) | Objective::AtMost(level) => {
                self.with_objective(Objective::AtMost(level - min_level))
            }
            _ => self.clone(),
        }
    }

    /// Whether all levels are summed into one number.
    pub(super) fn is_sum(&self) -> bool {
        matches!(self.objective, Objective::Total | Objective::EvaluateAt(_))
    }

    /// Returns the task that verifies this one.
    pub(super) fn to_verification(&self) -> Self {
        Self {
            objective: self.objective.clone(),
            modulus: Some(Modulus::select_check_modulus(self.modulus)),
            is_verification: true,
        }
    }

    /// Returns `x^level` modulo the task's modulus if the objective is [`Objective::EvaluateAt`].
    pub(super) fn evaluate_monomial(&self, level: &WideInt) -> Option<u64> {
        let (Objective::EvaluateAt(x), Some(modulus)) = (&self.objective, self.modulus) else { return None };
        Some(modulus.reduce(&BigUint::from(*x).modpow(level.to_big_int().magnitude(), &modulus.get().into())))
    }

    /// Converts the task to a request for independent sets whose pieces all have the positive `weight`. Returns `None`
    /// if the objective has no such form.
    pub(super) fn to_count_request(&self, weight: &WideInt) -> Option<CountRequest> {
        let to_piece_count =
            |level: &WideInt| WideInt::from(level.to_big_int() / weight.to_big_int()).to_saturated_usize();
        let size_request = match &self.objective {
            Objective::Total => SizeRequest::Total,
            Objective::EvaluateAt(_) => return None,
            Objective::All => SizeRequest::ALL_SIZES,
            Objective::AtMost(level) => SizeRequest::UpTo(to_piece_count(level)?),
            Objective::Exactly(level) => SizeRequest::Exactly(to_piece_count(level)?),
            Objective::Top(entry_count) => SizeRequest::Largest(*entry_count),
            Objective::Bottom(entry_count) => SizeRequest::UpTo(entry_count - 1),
        };
        Some(CountRequest { sizes: size_request, modulus: self.modulus, is_verification: self.is_verification })
    }
}

impl LevelSelector {
    /// Returns the smallest objective that determines the selected entry.
    pub fn to_objective(&self) -> Objective {
        match self {
            Self::Exactly(level) => Objective::Exactly(level.clone()),
            Self::BelowMax(offset) => Objective::Top(offset.saturating_add(1)),
            Self::AboveMin(offset) => Objective::Bottom(offset.saturating_add(1)),
            Self::Any => Objective::Total,
        }
    }

    /// Returns the selected entry among the `entries` of its objective, or `None` if there are too few.
    pub(crate) fn select_entry<T>(&self, mut entries: Vec<T>) -> Option<T> {
        let index = match self {
            Self::Exactly(_) | Self::Any => 0,
            Self::BelowMax(offset) => entries.len().checked_sub(1)?.checked_sub(*offset)?,
            Self::AboveMin(offset) => *offset,
        };
        (index < entries.len()).then(|| entries.swap_remove(index))
    }
}
