//! Enumerates the patterns of pieces on a cut, one per symmetry orbit. A pattern has one bit per vertex of the cut.

use boardcount_checkpoint::{Cut, Shard};
use boardcount_runtime::machine::costs::cutset_conditioning as costs;
use boardcount_runtime::{Cost, Result, Run};

use super::seam;
use super::transform::DihedralTransform;
use crate::model::Model;
use crate::rules::estimate::estimate_subset_bits;

/// The patterns that are equivalent under the model's symmetries.
#[derive(Clone, Copy)]
pub(super) struct Orbit {
    /// The smallest pattern in the orbit.
    pub(super) pattern: u64,
    pub(super) size: u64,
}

pub(super) struct Patterns {
    /// For each bit, those that it conflicts with.
    conflicts: Vec<u64>,
    /// The number of bits in each row of a pattern.
    row_width: usize,
    pub(super) symmetries: Vec<DihedralTransform>,
    pub(super) estimated_orbit_count: f64,
}

impl Patterns {
    pub(super) fn new(model: &Model, cut: &Cut) -> Self {
        let build_conflict_mask = |&vertex: &u32| {
            (0..)
                .zip(&cut.vertices)
                .map(|(bit, &other)| u64::from(model.conflicts.has_edge(vertex, other)) << bit)
                .sum()
        };
        let symmetries = seam::find_symmetries(model, cut);
        let log2_pattern_count =
            estimate_subset_bits(&model.conflicts, cut.vertices.iter().copied(), &mut vec![1.0; model.len()]);
        Self {
            conflicts: cut.vertices.iter().map(build_conflict_mask).collect(),
            row_width: cut.width,
            estimated_orbit_count: (libm::exp2(log2_pattern_count) / symmetries.len() as f64).ceil(),
            symmetries,
        }
    }

    /// Estimates the cost of [`Self::list_orbits`].
    pub(super) fn estimate_cost(&self) -> Cost {
        let pattern_count = self.estimated_orbit_count * self.symmetries.len() as f64;
        Cost {
            seconds: costs::SECONDS_PER_PATTERN * pattern_count,
            bytes: 2.0 * size_of::<Orbit>() as f64 * self.estimated_orbit_count,
        }
    }

    /// Lists the orbits of the conflict-free patterns, or only those in `shard`.
    pub(super) fn list_orbits(&self, shard: Option<Shard>, run: &Run) -> Result<Vec<Orbit>> {
        let (mut orbits, mut stack) = (Vec::new(), vec![0u64]);
        while let Some(pattern) = stack.pop() {
            let higher_bits = (u64::BITS - pattern.leading_zeros()) as usize..self.conflicts.len();
            stack.extend(higher_bits.filter(|&bit| self.conflicts[bit] & pattern == 0).map(|bit| pattern | 1 << bit));
            let mut images = self.symmetries.iter().map(|&transform| self.apply_transform(pattern, transform));
            let stabiliser_size = images.try_fold(0, |stabiliser_size, image| {
                (image >= pattern).then(|| stabiliser_size + usize::from(image == pattern))
            });
            let Some(stabiliser_size) = stabiliser_size else { continue };
            run.check_cancelled()?;
            if shard.is_none_or(|Shard { index, count: shard_count }| {
                self.compute_canonical_form(pattern) % shard_count == index
            }) {
                orbits.push(Orbit { pattern, size: (self.symmetries.len() / stabiliser_size) as u64 });
            }
        }
        Ok(orbits)
    }

    /// Returns the smallest image of `pattern` under every transform, whether or not it is a symmetry. Checkpoint
    /// directories assign shards by this value, so it must never change.
    fn compute_canonical_form(&self, pattern: u64) -> u64 {
        DihedralTransform::iter_all(self.row_width)
            .map(|transform| self.apply_transform(pattern, transform))
            .fold(pattern, u64::min)
    }

    fn apply_transform(&self, pattern: u64, transform: DihedralTransform) -> u64 {
        transform.map_pattern(pattern, self.conflicts.len(), self.row_width)
    }
}
