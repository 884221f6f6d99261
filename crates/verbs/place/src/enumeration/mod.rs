//! Occupancy maps, enumeration and random sampling of placements.
//!
//! A seed must give the same samples everywhere, so the choice of sampler never depends on threads or memory.

mod independent;
mod models;
mod placements;
mod ranks;
mod rejection_sampling;
mod search_tree;
#[cfg(test)]
mod tests;

use boardcount_math::Fraction;
use boardcount_runtime::{Computation, Result, Run};

use super::count_request::{CountRequest, SizeRequest};
use super::objective::LevelSelector;
use super::planner::feasibility_check;
use super::problem::Problem;
use super::size_counts::{ModelOccupancy, PlacementSource, VertexOccupancy};
use models::ModelEnumerator;
pub use placements::Placements;

/// The placements at one level or at all levels, optionally under a positive fugacity.
#[derive(Clone, Copy)]
pub(super) struct PlacementSet<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) selector: &'a LevelSelector,
    pub(super) fugacity: Option<&'a Fraction>,
}

impl PlacementSet<'_> {
    /// Returns the size request, if the solvers for plain problems apply.
    fn to_plain_size_request(self) -> Option<SizeRequest> {
        let size_request = match self.selector {
            LevelSelector::Exactly(level) => SizeRequest::Exactly(level.to_saturated_usize()?),
            LevelSelector::AboveMin(size) => SizeRequest::Exactly(*size),
            LevelSelector::BelowMax(0) => SizeRequest::Largest(1),
            LevelSelector::BelowMax(_) => return None,
            LevelSelector::Any => SizeRequest::Total,
        };
        (self.problem.is_plain() && self.fugacity.is_none()).then_some(size_request)
    }

    fn build_model_enumerator(self, is_verification: bool, run: &Run) -> Result<ModelEnumerator> {
        ModelEnumerator::new(self.problem, self.selector, self.fugacity, is_verification, run)
    }

    /// Plans the exact occupancy counts, with the factor that converts a count to a sum under the fugacity.
    pub(super) fn plan_occupancy(
        self,
        is_verification: bool,
        run: &Run,
    ) -> Result<Computation<'static, (ModelOccupancy, Fraction)>> {
        feasibility_check::check_problem(self.problem, &self.selector.to_objective(), run)?;
        let Some(size_request) = self.to_plain_size_request() else {
            let enumerator = self.build_model_enumerator(is_verification, run)?;
            let scale = enumerator.compute_scale();
            return Ok(enumerator.plan_occupancy(run)?.map(|occupancy| Ok((occupancy, scale))));
        };
        let computation = independent::plan_occupancy(
            self.problem.build_conflict_source(run)?,
            CountRequest { is_verification, ..CountRequest::new_exact(size_request) },
            run,
        )?;
        Ok(computation.map(|VertexOccupancy { counts, size, placement_count }| {
            Ok((ModelOccupancy { counts, level: Some(size.into()), placement_count }, 1.into()))
        }))
    }

    pub(super) fn plan_list(self, run: &Run) -> Result<Computation<'static, PlacementSource>> {
        match self.to_plain_size_request() {
            None | Some(SizeRequest::Total) => self.build_model_enumerator(false, run)?.plan_list(run),
            Some(size_request) => independent::plan_list(
                self.problem.build_conflict_source(run)?,
                CountRequest::new_exact(size_request),
                run,
            ),
        }
    }

    pub(super) fn plan_samples(self, seed: u64, run: &Run) -> Result<Computation<'static, PlacementSource>> {
        feasibility_check::check_problem(self.problem, &self.selector.to_objective(), run)?;
        match self.to_plain_size_request() {
            None | Some(SizeRequest::Total) => self.build_model_enumerator(false, run)?.plan_samples(seed, run),
            Some(size_request) => independent::plan_samples(
                self.problem.build_conflict_source(run)?,
                CountRequest::new_exact(size_request),
                seed,
                run,
            ),
        }
    }
}
