//! Public types that select an entry of the list of counts.

use boardcount_math::Weight;

/// How many pieces the placements have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pieces {
    /// Exactly this many.
    Exactly(u64),
    /// The maximum over all placements.
    Max,
    /// Any number, including zero.
    Any,
    /// The minimum over all placements.
    Min,
    /// This many fewer than the maximum.
    BelowMax(u64),
    /// This many more than the minimum.
    AboveMin(u64),
}

/// The total weight of the placements of a [`Weighted`](crate::Weighted) question, converted from a [`Weight`] or
/// [`Pieces`].
///
/// [`Pieces::Max`] then selects the maximum weight, [`Pieces::BelowMax`] counts down from it through the weights that
/// occur, and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Load(#[doc(hidden)] pub WeightSelector);

/// The representation of a [`Load`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WeightSelector {
    Exactly(Weight),
    BelowMax(u64),
    AboveMin(u64),
    Any,
}

impl From<u64> for Pieces {
    fn from(k: u64) -> Self {
        Self::Exactly(k)
    }
}

impl From<Pieces> for Load {
    fn from(pieces: Pieces) -> Self {
        Self(match pieces {
            Pieces::Exactly(k) => WeightSelector::Exactly(Weight::from_size(k)),
            Pieces::Max => WeightSelector::BelowMax(0),
            Pieces::Min => WeightSelector::AboveMin(0),
            Pieces::BelowMax(offset) => WeightSelector::BelowMax(offset),
            Pieces::AboveMin(offset) => WeightSelector::AboveMin(offset),
            Pieces::Any => WeightSelector::Any,
        })
    }
}

impl From<Weight> for Load {
    fn from(weight: Weight) -> Self {
        Self(WeightSelector::Exactly(weight))
    }
}
