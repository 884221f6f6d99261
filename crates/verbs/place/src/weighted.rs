//! The public question about placements by their total weight.

use boardcount_board::Map;
use boardcount_math::Weight;
use boardcount_runtime::{Result, Run};
use num_bigint::BigUint;

use super::enumeration::Placements;
use super::objective::Objective;
use super::part::Part;
use super::pieces::{Load, Pieces};
use super::question::Place;
use super::request::Request;

/// A question about placements by their total weight, returned by [`Place::weighted`].
///
/// Each method is like the [`Place`] method of the same name, but the list has an entry only for each weight that
/// occurs.
///
/// ```
/// use boardcount::{Board, Run, Weight, place};
///
/// let weights = ["0.1", "0.25", "0.2"].map(|text| text.parse::<Weight>()).into_iter().collect::<Result<Vec<_>, _>>()?;
/// let (king, board) = ("king".parse()?, Board::plain(1, 3)?.with_weights(weights)?);
/// assert_eq!(place(&king, &board).weighted().top(1, &Run::new())?, [("0.3".parse()?, 1u8.into())]);
/// # Ok::<(), boardcount::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Weighted<'a>(Request<'a>);

impl<'a> Place<'a> {
    /// Groups placements by total weight instead of the number of pieces. The weights come from
    /// [`Board::with_weights`](boardcount_board::Board::with_weights) or
    /// [`BoardReader::weighted`](boardcount_board::BoardReader::weighted).
    pub fn weighted(self) -> Weighted<'a> {
        Weighted(self.0.with_weighting(true))
    }
}

impl<'a> Weighted<'a> {
    /// The number of placements of total weight `load`.
    pub fn count(&self, load: impl Into<Load>, run: &Run) -> Result<BigUint> {
        self.0.compute_count(&load.into(), run)
    }

    /// Each weight that occurs, in ascending order, with its count. With many decimals, there may be one for each
    /// placement.
    pub fn counts(&self, run: &Run) -> Result<Vec<(Weight, BigUint)>> {
        self.0.compute_entries(Objective::All, run)
    }

    /// The last `weight_count` entries of [`Self::counts`], at a far lower cost. `weight_count` must be at least 1.
    pub fn top(&self, weight_count: u64, run: &Run) -> Result<Vec<(Weight, BigUint)>> {
        self.0.compute_entries(Objective::try_top(weight_count)?, run)
    }

    /// The first `weight_count` entries of [`Self::counts`], at a far lower cost. `weight_count` must be at least 1.
    pub fn bottom(&self, weight_count: u64, run: &Run) -> Result<Vec<(Weight, BigUint)>> {
        self.0.compute_entries(Objective::try_bottom(weight_count)?, run)
    }

    /// The weight that `k` selects, for example with [`Pieces::Max`], if there is one.
    pub fn size(&self, k: Pieces, run: &Run) -> Result<Option<Weight>> {
        self.0.compute_size(&k.into(), run)
    }

    /// For each square, how many of the placements have a piece there.
    pub fn map(&self, load: impl Into<Load>, run: &Run) -> Result<Map<BigUint>> {
        self.0.compute_map(&load.into(), run)
    }

    /// For each square, the fraction of the placements that have a piece there.
    pub fn shares(&self, load: impl Into<Load>, run: &Run) -> Result<Map<f64>> {
        self.0.plan_occupancy(&load.into(), None, run)?.execute(run)?.compute_fractions()
    }

    /// Every placement once.
    pub fn list(&self, load: impl Into<Load>, run: &Run) -> Result<Placements> {
        self.0.plan_list(&load.into(), run)?.execute(run)
    }

    /// An infinite stream of placements, each drawn uniformly and independently.
    pub fn sample(&self, load: impl Into<Load>, seed: u64, run: &Run) -> Result<Placements> {
        self.0.plan_samples(&load.into(), None, seed, run)?.execute(run)
    }

    /// Selects part `part_number`, from 1 to `part_count`, of a checkpointed count. The methods of [`Part`] then select
    /// by total weight instead of the number of pieces.
    pub fn part(self, part_number: u64, part_count: u64) -> Part<'a> {
        Place(self.0).part(part_number, part_count)
    }
}
