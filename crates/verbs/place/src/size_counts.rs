//! Counts by size, their convolution over independent components, and the other result types of the solvers.

use boardcount_math::{WideInt, polynomial};
use boardcount_runtime::machine::costs::bigint;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::count_request::{CountRequest, SizeRequest};

pub(super) type CountComputation = Computation<'static, SizeCounts>;

/// The counts of consecutive sizes from `min_size`. A total is stored at size 0.
///
/// Under a modulus, a count is any number of its residue class, and is zero only if the true count is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SizeCounts {
    pub(super) min_size: usize,
    pub(super) counts: Vec<BigUint>,
}

/// The occupancy of each vertex over a set of placements.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct VertexOccupancy {
    /// For each vertex, the number of placements with a piece there.
    pub(super) counts: Vec<BigUint>,
    /// The number of pieces in each placement; 0 if all sizes are included.
    pub(super) size: usize,
    pub(super) placement_count: BigUint,
}

/// Like [`VertexOccupancy`], for the placements of a model at one level.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct ModelOccupancy {
    pub(super) counts: Vec<BigUint>,
    /// `None` if the selected entry does not exist. A total has level 0.
    pub(super) level: Option<WideInt>,
    pub(super) placement_count: BigUint,
}

impl ModelOccupancy {
    pub(super) fn new_empty(vertex_count: usize, level: Option<WideInt>) -> Self {
        Self { counts: vec![BigUint::ZERO; vertex_count], level, placement_count: BigUint::ZERO }
    }
}

/// Generates the next batch of placements, as lists of vertices. Its first argument is the approximate batch size.
/// Returns `None` at the end.
pub(super) type PlacementSource = Box<dyn FnMut(usize, ProgressTracker) -> Result<Option<Vec<Vec<u32>>>> + Send + Sync>;

/// Maps ranks to the vertices of their placements.
pub(super) type UnrankFn = Box<dyn Fn(Vec<BigUint>, ProgressTracker) -> Result<Vec<Vec<u32>>> + Send + Sync>;

/// Placements that are addressable by a rank in `0..placement_count`.
pub(super) struct Ranking {
    pub(super) placement_count: BigUint,
    pub(super) unrank: UnrankFn,
}

impl SizeCounts {
    /// Keeps the counts that `request` asks for. `counts` holds consecutive sizes from `min_size`.
    pub(super) fn new(min_size: usize, mut counts: Vec<BigUint>, request: CountRequest) -> Self {
        counts.truncate(counts.iter().rposition(|count| !count.is_zero()).map_or(0, |last| last + 1));
        let mut dropped_size_count = 0;
        match request.sizes {
            SizeRequest::Total => counts = vec![counts.into_iter().sum()],
            SizeRequest::UpTo(max_size) | SizeRequest::Exactly(max_size) => {
                counts.truncate(max_size.saturating_add(1).saturating_sub(min_size))
            }
            SizeRequest::Largest(size_count) => dropped_size_count = counts.len().saturating_sub(size_count),
        }
        counts.drain(..dropped_size_count);
        if let Some(modulus) = request.modulus {
            for count in counts.iter_mut().filter(|count| !count.is_zero()) {
                *count = (&*count - 1u8) % modulus.get() + 1u8;
            }
        }
        Self { min_size: min_size + dropped_size_count, counts }
    }

    pub(super) fn get_count(&self, size: usize) -> BigUint {
        size.checked_sub(self.min_size).and_then(|index| self.counts.get(index)).cloned().unwrap_or_default()
    }

    /// Returns the sizes that `request` asks for, with their reduced counts.
    pub(super) fn to_entries(&self, request: CountRequest) -> Vec<(u64, BigUint)> {
        let (min_size, size_count) =
            if let SizeRequest::Exactly(size) = request.sizes { (size, 1) } else { (self.min_size, self.counts.len()) };
        (0..size_count)
            .map(|index| ((min_size + index) as u64, request.apply_modulus(self.get_count(min_size + index))))
            .collect()
    }

    /// Multiplies the counts of independent `components`, each with its multiplicity.
    pub(super) fn multiply_all(
        components: Vec<(Self, usize)>,
        request: CountRequest,
        progress: ProgressTracker,
    ) -> Result<Self> {
        let product = polynomial::multiply_powers(components, |a, b| Ok(a.multiply(b, request)), progress)?;
        Ok(product.unwrap_or(Self { min_size: 0, counts: vec![BigUint::one()] }))
    }

    /// Estimates the cost of a [`Self::multiply_all`] whose result has `term_count` counts of `bits_per_count` bits.
    pub(super) fn estimate_product_cost(term_count: f64, bits_per_count: f64, request: CountRequest) -> Cost {
        let word_count = term_count * (1.0 + if request.modulus.is_some() { 2.0 } else { bits_per_count / 64.0 });
        Cost { seconds: bigint::estimate_product_seconds(word_count), bytes: 80.0 * word_count }
    }

    fn multiply(&self, other: &Self, request: CountRequest) -> Self {
        let max_term_count = request.count_terms(f64::INFINITY) as usize;
        Self::new(
            self.min_size + other.min_size,
            polynomial::multiply_truncated(
                &self.counts,
                &other.counts,
                match request.sizes {
                    // The lowest terms of this product are incomplete, because the factors omit their lowest sizes.
                    // `Self::new` drops them.
                    SizeRequest::Largest(_) => usize::MAX,
                    _ => max_term_count,
                },
            ),
            request,
        )
    }
}
