//! Selects the placements of a model that a map, a list or samples cover.

use boardcount_math::WideInt;
use num_bigint::BigUint;

use super::histogram::Histogram;
use super::objective::{LevelSelector, Objective, Task};

/// A level selector, with what is needed to resolve it on a reduced model.
#[derive(Clone, Debug)]
pub(super) struct Selection {
    pub(super) selector: LevelSelector,
    /// Whether the list of counts has entries only for the levels that occur.
    pub(super) is_weighted: bool,
    /// The total weight of the fixed pieces, which the model excludes.
    pub(super) fixed_weight: WideInt,
    /// With [`LevelSelector::Any`]: the fugacity's `[numerator, denominator]`, which are the factors by which each
    /// piece and each empty square multiply a placement's probability. Neither is zero.
    pub(super) fugacity: Option<[BigUint; 2]>,
    pub(super) is_verification: bool,
}

impl Selection {
    /// Returns the counting task on the model.
    pub(super) fn to_task(&self) -> Task {
        Task {
            is_verification: self.is_verification,
            ..Task::new_exact(self.selector.to_objective().subtract_weight(&self.fixed_weight))
        }
    }

    /// Returns the level on the model, if it is known without counting.
    pub(super) fn get_explicit_level(&self) -> Option<WideInt> {
        match self.to_task().objective {
            Objective::Exactly(level) => Some(level),
            Objective::Total => Some(WideInt::ZERO),
            _ => None,
        }
    }

    /// Returns the level on the model, given the `histogram` that answers [`Self::to_task`], or `None` if the selected
    /// entry does not exist.
    pub(super) fn resolve_level(&self, histogram: Histogram) -> Option<WideInt> {
        self.get_explicit_level().or_else(|| {
            let full_task = Task::new_exact(self.selector.to_objective());
            let (level, _) = self.selector.select_entry(
                histogram
                    .shift_levels(&self.fixed_weight, &full_task)
                    .into_requested_entries(&full_task, self.is_weighted),
            )?;
            Some(&level - &self.fixed_weight)
        })
    }
}
