//! Searches for a faster vertex order by simulated annealing, for a time proportional to that of the sweep itself.
//!
//! The order determines which samples a seed gives, so every cost is estimated on the machine-independent
//! [`Run::to_nominal`].

use boardcount_graph::Graph;
use boardcount_graph::order::anneal_order;
use boardcount_math::JaggedArray;
use boardcount_runtime::machine::costs::simulated_annealing as costs;
use boardcount_runtime::{Cost, Result, Run};
use boardcount_sweep::SweepPurpose;

use super::model::ModelSweep;
use super::setup::Sweep;
use crate::count_request::CountRequest;
use crate::rules::{SweepLayout, covering};
use crate::selection::Selection;

/// Each attempt may take this fraction of the single-core time of the count.
const ATTEMPT_TIME_FRACTION: f64 = 0.125;

/// The attempts per round. It ignores the thread count, so that the vertex order is machine-independent.
const ATTEMPT_COUNT: u64 = 2;

struct Round {
    /// The maximum duration of an attempt.
    max_seconds: f64,
    /// The round runs only if the count needs at most this multiple of the memory limit, so that a rejection stays
    /// fast.
    max_memory_ratio: f64,
}

const ROUNDS: [Round; 3] = [
    Round { max_seconds: 0.25, max_memory_ratio: 1e4 },
    Round { max_seconds: 2.0, max_memory_ratio: 4.0 },
    Round { max_seconds: 12.0, max_memory_ratio: 1.5 },
];

/// The rounds after the first run only if the count takes less time than this.
const MAX_SECONDS_FOR_LATER_ROUNDS: f64 = 1e5;

/// Cutset conditioning can usually divide the memory for a graph by this factor.
const CONDITIONING_MEMORY_FACTOR: f64 = 256.0;

/// No annealing is attempted if the count would take longer than this along the initial order.
const MAX_SECONDS_FOR_FIRST_ROUND: f64 = 1e12;

/// With fewer annealing moves per vertex, the search cannot converge.
const MIN_MOVES_PER_VERTEX: f64 = 100.0;

/// An annealed order has no repeated rows whose tables could be reused, so it must be faster by at least this factor.
const MIN_SPEEDUP: f64 = 1.1;

impl ModelSweep {
    /// Returns a better layout, if it finds one, for a count that will run `repetition_count` times. `other_solver_seconds` is
    /// the estimated time of the fastest other solver.
    pub(crate) fn find_annealed_layout(
        &self,
        repetition_count: f64,
        other_solver_seconds: f64,
        run: &Run,
    ) -> Result<Option<SweepLayout>> {
        let (model, annealer) = (&self.model, self.create_annealer(SweepPurpose::Count));
        if !annealer.can_improve_order() {
            return Ok(None);
        }
        let estimate_cost = |layout: SweepLayout, nominal_run: &Run| {
            let cost = Self::with_layout(model.clone(), layout, &self.task, run)
                .estimate_cost(SweepPurpose::Count, nominal_run);
            Cost { seconds: repetition_count * cost.seconds, ..cost }
        };
        let make_key = || {
            (model.conflicts.neighbours.clone(), model.covering_constraints.clone(), self.layout.order.vertices.clone())
        };
        let initial_planning_seconds = run.planning_seconds();
        let is_worth_caching =
            |result: &Option<SweepLayout>| result.is_some() || run.planning_seconds() > initial_planning_seconds;
        run.get_or_compute_cached(
            make_key,
            || annealer.find_layout(&estimate_cost, other_solver_seconds, run),
            is_worth_caching,
        )
    }

    /// Returns the sweep from [`Self::for_selection`] with the same `selection`, along a better order if it finds one.
    pub(crate) fn improve_order(self, selection: &Selection, purpose: SweepPurpose, run: &Run) -> Result<Self> {
        let build_sweep = |layout| Self::for_selection_with_layout(self.model.clone(), layout, selection, run);
        let estimate_cost = |layout, nominal_run: &Run| build_sweep(layout).estimate_cost(purpose, nominal_run);
        let layout = self.create_annealer(purpose).find_layout(&estimate_cost, f64::INFINITY, run)?;
        Ok(layout.map(build_sweep).unwrap_or(self))
    }

    fn create_annealer(&self, purpose: SweepPurpose) -> Annealer<'_> {
        Annealer {
            conflicts: &self.model.conflicts,
            constraints: &self.model.covering_constraints,
            initial_layout: &self.layout,
            purpose,
        }
    }
}

impl Sweep {
    /// Returns the sweep for a map, a list or samples, along a better order if it finds one.
    pub(crate) fn improve_order(self, purpose: SweepPurpose, run: &Run) -> Result<Self> {
        // The order of a verification count is already reversed.
        let request = CountRequest { is_verification: false, ..self.request };
        let build_sweep = |layout| {
            let mut sweep = Self::with_refinements(layout, self.graph.clone(), self.refinements.clone(), request);
            sweep.request = self.request;
            sweep
        };
        let estimate_cost = |layout, nominal_run: &Run| build_sweep(layout).estimate_cost(purpose, nominal_run);
        let annealer = Annealer {
            conflicts: &self.graph,
            constraints: &self.refinements.covering_constraints,
            initial_layout: &self.layout,
            purpose,
        };
        let layout = annealer.find_layout(&estimate_cost, f64::INFINITY, run)?;
        Ok(layout.map(build_sweep).unwrap_or(self))
    }
}

struct Annealer<'a> {
    conflicts: &'a Graph,
    constraints: &'a JaggedArray,
    initial_layout: &'a SweepLayout,
    purpose: SweepPurpose,
}

impl Annealer<'_> {
    fn can_improve_order(&self) -> bool {
        let Self { conflicts, constraints, initial_layout, .. } = self;
        // On a full rectangle, the straight rows cannot be improved. An annealed order has no flags for a rider's
        // lines.
        !initial_layout.has_coupled_flags(conflicts, constraints)
            && !conflicts.is_full_rectangle()
            && !conflicts.has_lines()
    }

    fn find_layout(
        &self,
        estimate_cost: &dyn Fn(SweepLayout, &Run) -> Cost,
        other_solver_seconds: f64,
        run: &Run,
    ) -> Result<Option<SweepLayout>> {
        if !self.can_improve_order() {
            return Ok(None);
        }
        let Self { conflicts, constraints, initial_layout, purpose } = *self;
        let (primal_graph, nominal_run) = (covering::build_primal_graph(conflicts, constraints), &run.to_nominal());
        let other_solver_seconds = other_solver_seconds.min(run.remaining_planning_seconds());
        let seconds_per_move =
            costs::SECONDS_PER_PROPOSAL + costs::SECONDS_PER_NEIGHBOUR * primal_graph.compute_mean_neighbour_degree();
        // Cutset conditioning reduces the memory of a count on a graph, but not on a board.
        let memory_factor = if purpose == SweepPurpose::Count && conflicts.coordinates.is_empty() {
            CONDITIONING_MEMORY_FACTOR
        } else {
            1.0
        };
        let (mut best_layout, mut cost, mut previous_attempt_seconds) =
            (None, estimate_cost(initial_layout.clone(), nominal_run), 0.0);
        for (round_index, Round { max_seconds, max_memory_ratio }) in (0..).zip(ROUNDS) {
            let attempt_seconds = max_seconds.min(ATTEMPT_TIME_FRACTION * cost.seconds.min(other_solver_seconds));
            let max_count_seconds =
                if round_index == 0 { MAX_SECONDS_FOR_FIRST_ROUND } else { MAX_SECONDS_FOR_LATER_ROUNDS };
            let found_no_improvement = previous_attempt_seconds > 0.0 && best_layout.is_none();
            if attempt_seconds < 2.0 * previous_attempt_seconds
                || cost.seconds > max_count_seconds
                || found_no_improvement
            {
                break;
            }
            if !run.fits_in_memory(cost.bytes / max_memory_ratio / memory_factor) {
                if purpose == SweepPurpose::Unrank {
                    // The memory limit may reject samples, but must not affect their order.
                    run.check_memory(cost.bytes, "this question")?;
                }
                break;
            }
            let move_count = attempt_seconds / seconds_per_move;
            if move_count < MIN_MOVES_PER_VERTEX * primal_graph.len() as f64 {
                continue;
            }
            run.charge_planning_time(
                run.estimate_parallel_seconds(attempt_seconds * ATTEMPT_COUNT as f64, ATTEMPT_COUNT as f64),
            );
            let seeds = (round_index * ATTEMPT_COUNT..(round_index + 1) * ATTEMPT_COUNT).collect();
            let attempts = run.map(seeds, |seed| {
                let order = anneal_order(&primal_graph, &initial_layout.order, move_count, seed, run)?;
                Ok(SweepLayout { order, ..initial_layout.clone() }.recompute_profile(conflicts, constraints))
            })?;
            if best_layout.is_none() {
                cost = estimate_cost(initial_layout.clone().recompute_profile(conflicts, constraints), nominal_run);
            }
            for attempt in attempts {
                let attempt_cost = estimate_cost(attempt.clone(), nominal_run);
                if attempt_cost.seconds * if best_layout.is_none() { MIN_SPEEDUP } else { 1.0 } < cost.seconds {
                    (best_layout, cost) = (Some(attempt), attempt_cost);
                }
            }
            previous_attempt_seconds = attempt_seconds;
        }
        Ok(best_layout)
    }
}
