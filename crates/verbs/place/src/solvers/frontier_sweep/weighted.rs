//! Sweeps a model with a sparse polynomial per state, which supports arbitrary weights and a fugacity.
//!
//! A polynomial keeps only its terms of highest level (total weight), so the weights are negated if the lowest levels
//! are requested.

use std::sync::Arc;

use boardcount_math::WideInt;
use boardcount_runtime::{Computation, Cost, ProgressTracker, Result, Run};
use boardcount_sweep::{ListSize, Schedule, SparseSweep, StepWeights, SweepPurpose, Term};
use num_bigint::BigUint;

use super::setup::Sweep;
use crate::count_request::{CountRequest, SizeRequest};
use crate::histogram::Histogram;
use crate::model::Model;
use crate::objective::{Objective, Task};
use crate::rules::{Refinements, SweepLayout};
use crate::selection::Selection;
use crate::size_counts::{ModelOccupancy, Ranking};

/// If there are more levels than this, a sweep for one level first keeps only `TRUNCATED_LEVEL_COUNT` per state. That
/// is sufficient if the level is near the end of the range.
const TRUNCATION_THRESHOLD: f64 = 256.0;
const TRUNCATED_LEVEL_COUNT: usize = 8;

/// The mean number of transitions of a state at a step.
const TRANSITIONS_PER_VISIT: f64 = 1.5;

pub(super) struct WeightedSweep {
    /// Provides the order and the schedule.
    sweep: Sweep,
    task: Task,
    /// The change in level for a piece at each step.
    level_deltas: Vec<WideInt>,
    /// For each step, the factors for an empty and for an occupied vertex. Empty without a fugacity.
    fugacity_factors: Vec<[BigUint; 2]>,
    is_negated: bool,
    /// How many terms (one per level) a state keeps in the first sweep.
    initial_max_terms: usize,
    polynomial_size: ListSize,
}

impl WeightedSweep {
    /// `fugacity` is a numerator and a denominator, and applies only to a total.
    pub(super) fn new(model: &Model, layout: SweepLayout, task: &Task, fugacity: Option<&[BigUint; 2]>) -> Self {
        let refinements = Refinements { covering_constraints: model.covering_constraints.clone(), powers: Vec::new() };
        let request =
            CountRequest { is_verification: task.is_verification, ..CountRequest::new_exact(SizeRequest::Total) };
        let sweep = Sweep::with_refinements(layout, model.conflicts.clone(), refinements, request);
        let iter_weights = || sweep.layout.order.vertices.iter().map(|&vertex| &model.weights[vertex as usize]);
        let [min_level, max_level] = model.compute_level_bounds();
        let is_negated = match &task.objective {
            Objective::Bottom(_) | Objective::AtMost(_) => true,
            Objective::Exactly(level) => level - &min_level < &model.compute_greedy_level() - level,
            _ => false,
        };
        let compute_level_delta = |weight: &WideInt| match task.objective {
            Objective::Total => WideInt::ZERO,
            _ if is_negated => -weight,
            _ => weight.clone(),
        };
        let compute_factors = |[numerator, denominator]: &[BigUint; 2]| {
            let sizes = iter_weights().map(|weight| weight.to_saturated_usize().unwrap_or(0) as u32);
            sizes.map(|size| [denominator.pow(size), numerator.pow(size)]).collect()
        };
        let fugacity_factors: Vec<[BigUint; 2]> = fugacity.map(compute_factors).unwrap_or_default();

        let level_count = model
            .compute_max_level_count()
            .min(libm::exp2(sweep.result_estimate.count_bits) / sweep.layout.profile.max_state_count())
            + 1.0;
        let initial_max_terms = match task.objective {
            Objective::Total => 1,
            Objective::Top(entry_count) | Objective::Bottom(entry_count) => entry_count,
            Objective::Exactly(_) if level_count > TRUNCATION_THRESHOLD => TRUNCATED_LEVEL_COUNT,
            _ => usize::MAX,
        };
        let factor_bits: u64 = fugacity_factors
            .iter()
            .map(|[empty_factor, occupied_factor]| empty_factor.max(occupied_factor).bits() - 1)
            .sum();
        let count_bits = if task.objective == Objective::Total { sweep.result_estimate.count_bits } else { 0.0 };
        let has_large_levels = (&max_level - &min_level).is_large();
        let polynomial_size = ListSize {
            term_count: level_count.min(initial_max_terms as f64),
            count_bits: (count_bits + factor_bits as f64) / 2.0,
            has_large_levels,
        };
        Self {
            level_deltas: iter_weights().map(compute_level_delta).collect(),
            fugacity_factors,
            task: task.clone(),
            is_negated,
            initial_max_terms,
            polynomial_size,
            sweep,
        }
    }

    pub(super) fn estimate_cost(&self, purpose: SweepPurpose, run: &Run) -> Cost {
        let compilation_seconds = self.sweep.estimate_base_cost(run).seconds;
        let running_seconds = run.estimate_parallel_seconds(
            TRANSITIONS_PER_VISIT * self.sweep.estimate_visit_count() * self.polynomial_size.estimate_seconds(purpose),
            f64::MAX,
        );
        Cost {
            seconds: compilation_seconds + running_seconds,
            bytes: self.sweep.layout.profile.max_state_count() * self.polynomial_size.estimate_bytes(),
        }
    }

    pub(super) fn plan_count(self, best_seconds: f64, run: &Run) -> Result<Computation<'static, Histogram>> {
        self.plan_computation(SweepPurpose::Count, best_seconds, run, |weighted_sweep, polynomials, _| {
            Ok(weighted_sweep.build_histogram(&polynomials))
        })
    }

    pub(super) fn plan_occupancy(
        self,
        selection: Selection,
        run: &Run,
    ) -> Result<Computation<'static, ModelOccupancy>> {
        self.plan_computation(
            SweepPurpose::CountMarked,
            f64::INFINITY,
            run,
            move |weighted_sweep, polynomials, progress| {
                let level = selection.resolve_level(weighted_sweep.build_histogram(&polynomials));
                let mut occupancy = ModelOccupancy::new_empty(weighted_sweep.level_deltas.len(), level.clone());
                let Some((level, count)) = weighted_sweep.find_term(level, &polynomials) else { return Ok(occupancy) };
                for (&vertex, occupancy_count) in weighted_sweep
                    .sweep
                    .layout
                    .order
                    .vertices
                    .iter()
                    .zip(polynomials.count_marked_paths(&level, progress)?)
                {
                    occupancy.counts[vertex as usize] = occupancy_count;
                }
                Ok(ModelOccupancy { placement_count: count, ..occupancy })
            },
        )
    }

    pub(super) fn plan_ranking(self, selection: Selection, run: &Run) -> Result<Computation<'static, Ranking>> {
        self.plan_computation(SweepPurpose::Unrank, f64::INFINITY, run, move |weighted_sweep, polynomials, _| {
            let entry = weighted_sweep
                .find_term(selection.resolve_level(weighted_sweep.build_histogram(&polynomials)), &polynomials);
            let (level, count) = entry.unwrap_or((WideInt::ZERO, BigUint::ZERO));
            let vertices = weighted_sweep.sweep.layout.order.vertices;
            let unrank = move |ranks, progress: ProgressTracker| {
                let mut placements = polynomials.unrank_paths(&level, ranks, progress)?;
                placements.iter_mut().flatten().for_each(|step_index| *step_index = vertices[*step_index as usize]);
                Ok(placements)
            };
            Ok(Ranking { placement_count: count, unrank: Box::new(unrank) })
        })
    }

    fn plan_computation<T: Send + 'static>(
        self,
        purpose: SweepPurpose,
        best_seconds: f64,
        run: &Run,
        build_result: impl FnOnce(Self, SparseSweep, ProgressTracker) -> Result<T> + Send + 'static,
    ) -> Result<Computation<'static, T>> {
        run.admit_cost(self.estimate_cost(purpose, run))?;
        let schedule = Arc::new(self.sweep.compile_recording_schedule(best_seconds, run)?);
        let name = self.sweep.format_name(&schedule, "with a list of weights for each");
        let forward_fraction =
            self.polynomial_size.estimate_seconds(SweepPurpose::Count) / self.polynomial_size.estimate_seconds(purpose);
        Ok(Computation::new(
            name,
            SparseSweep::estimate_cost(&schedule, self.polynomial_size, purpose, run),
            move |progress| {
                let polynomials = self.run_sweep(&schedule, purpose, progress.with_fraction(forward_fraction, 1.0))?;
                build_result(self, polynomials, progress.with_fraction(1.0 - forward_fraction, 1.0))
            },
        ))
    }

    /// Runs the sweep, and repeats it with more levels while a requested level is below those that were kept.
    fn run_sweep(
        &self,
        schedule: &Arc<Schedule>,
        purpose: SweepPurpose,
        progress: ProgressTracker,
    ) -> Result<SparseSweep> {
        let min_level = match &self.task.objective {
            Objective::AtMost(level) | Objective::Exactly(level) => Some(self.apply_sign(level)),
            _ => None,
        };
        let mut max_terms = self.initial_max_terms;
        loop {
            let step_weights = StepWeights::new(self.level_deltas.clone(), max_terms, min_level.clone())
                .with_factors(self.fugacity_factors.clone());
            let polynomials = SparseSweep::new(Arc::clone(schedule), step_weights, purpose, progress)?;
            let last_level = polynomials.terms.get(max_terms - 1).map(|term| &term.level);
            if last_level.zip(min_level.as_ref()).is_none_or(|(last_level, min_level)| last_level <= min_level) {
                return Ok(polynomials);
            }
            max_terms *= TRUNCATED_LEVEL_COUNT;
            progress.run.admit_cost(SparseSweep::estimate_cost(
                schedule,
                ListSize { term_count: max_terms as f64, ..self.polynomial_size },
                purpose,
                progress.run,
            ))?;
        }
    }

    /// Converts a level between the model's sign convention and that of the polynomials, in either direction.
    fn apply_sign(&self, level: &WideInt) -> WideInt {
        if self.is_negated { -level } else { level.clone() }
    }

    fn build_histogram(&self, polynomials: &SparseSweep) -> Histogram {
        Histogram::new(
            polynomials.terms.iter().map(|term| (self.apply_sign(&term.level), term.count.clone())),
            &self.task,
        )
    }

    /// Returns `level` in the sign convention of the polynomials, with its count, or `None` if it has no placement.
    fn find_term(&self, level: Option<WideInt>, polynomials: &SparseSweep) -> Option<(WideInt, BigUint)> {
        let level = self.apply_sign(&level?);
        Term::find_count(&polynomials.terms, &level).map(|count| (level, count.clone()))
    }
}
