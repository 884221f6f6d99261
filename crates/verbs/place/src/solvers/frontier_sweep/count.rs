//! Runs a counting sweep with the cheapest strategy that fits in memory.

use boardcount_runtime::{Computation, ErrorKind, ProgressTracker, Result, Run};
use boardcount_sweep::{CountRepresentation, Schedule, SweepStrategy, Tracking};

use super::setup::Sweep;
use crate::count_request::SizeRequest;
use crate::rules::compute_proven_bit_bound;
use crate::size_counts::{CountComputation, SizeCounts};

impl Sweep {
    /// Compiles the sweep and selects its strategy. Fails if compilation alone would take `best_seconds`, the estimated
    /// time of the fastest other solver.
    pub(crate) fn plan_count(self, best_seconds: f64, run: &Run) -> Result<CountComputation> {
        let schedule = self.compile_counting_schedule(best_seconds, run)?;
        let strategies = self
            .list_strategies(&schedule)
            .into_iter()
            .map(|strategy| (strategy, strategy.estimate_cost(&schedule, self.result_estimate, run)));
        let (strategy, cost) =
            run.select_cheapest(strategies, |&(_, cost)| cost).expect("the list of strategies is not empty");
        let direction_text = match strategy.mirror {
            Some(_) => "to a mirror",
            None if strategy.is_pruned => "over the states that can reach the top",
            None if strategy.meeting_block_index < schedule.len() => "from both ends",
            None => "from one end",
        };
        let arithmetic_text = match strategy.representation {
            CountRepresentation::Limbs => "in exact limbs",
            CountRepresentation::Modulo(_) | CountRepresentation::AtPoint(..) => "in residues",
            CountRepresentation::Crt => "a prime at a time",
        };
        let name = self.format_name(&schedule, &format!("{direction_text}, {arithmetic_text}"));
        Ok(Computation::new(name, cost, move |progress| self.count_placements(&schedule, strategy, progress)))
    }

    pub(super) fn list_strategies(&self, schedule: &Schedule) -> Vec<SweepStrategy> {
        let representations = match (self.request.modulus, self.evaluation_point) {
            (None, _) => vec![CountRepresentation::Limbs, CountRepresentation::Crt],
            (Some(modulus), None) => vec![CountRepresentation::Modulo(modulus)],
            (Some(modulus), Some(point)) => vec![CountRepresentation::AtPoint(point, modulus)],
        };
        let mut meeting_blocks = vec![schedule.len()];
        // A verification count runs forwards only, so that it shares no join with the first count.
        if !self.request.is_verification {
            meeting_blocks.extend(schedule.list_meeting_blocks());
        }
        let mirror = if self.request.is_verification { None } else { self.find_mirror(schedule) };
        let mut strategies = Vec::new();
        for tracking in self.list_trackings() {
            for &representation in &representations {
                let forward_strategy =
                    SweepStrategy { representation, ..SweepStrategy::new_exact(tracking, schedule.len()) };
                strategies.extend(
                    meeting_blocks
                        .iter()
                        .map(|&meeting_block| SweepStrategy { meeting_block_index: meeting_block, ..forward_strategy }),
                );
                match tracking {
                    Tracking::Highest(_) => strategies
                        .extend(self.can_prune().then_some(SweepStrategy { is_pruned: true, ..forward_strategy })),
                    _ => strategies.extend(mirror.map(|symmetry| SweepStrategy {
                        meeting_block_index: symmetry.meeting_block_index,
                        mirror,
                        ..forward_strategy
                    })),
                }
            }
        }
        strategies
    }

    pub(super) fn count_placements(
        &self,
        schedule: &Schedule,
        strategy: SweepStrategy,
        progress: ProgressTracker,
    ) -> Result<SizeCounts> {
        let compute_bit_bound = || {
            let tracked_sizes =
                if let Tracking::ByPower(_) = strategy.tracking { self.request.sizes } else { SizeRequest::Total };
            // The bound from the sizes limits only the pieces with a nonzero power, so each vertex of power 0 adds one
            // bit.
            let zero_power_count = self.refinements.powers.iter().filter(|&&power| power == 0).count() as f64;
            Ok(compute_proven_bit_bound(&self.graph, progress.run)?
                .min(tracked_sizes.compute_max_bits(self.graph.len() as f64) + zero_power_count))
        };
        let terms = match strategy.count_paths(schedule, self.result_estimate, &compute_bit_bound, progress) {
            // The exact counts needed more limbs than estimated and exceeded the memory limit, so residues are used
            // instead.
            Err(error)
                if error.kind() == ErrorKind::TooLarge && strategy.representation == CountRepresentation::Limbs =>
            {
                return self.count_placements(
                    schedule,
                    SweepStrategy { representation: CountRepresentation::Crt, ..strategy },
                    progress,
                );
            }
            result => result?,
        };
        match terms.power_range().last().and_then(|max_size| self.extend_tracking(strategy.tracking, max_size)) {
            Some(tracking) => {
                self.count_placements(schedule, SweepStrategy { tracking, is_pruned: false, ..strategy }, progress)
            }
            None => Ok(SizeCounts::new(terms.first_power, terms.counts, self.request)),
        }
    }
}
