//! A proven upper bound on the number of placements, which determines how many primes an exact count needs.
//!
//! Removing conflicts or covering constraints only adds placements, so the graph is bisected along the direction of its
//! sweep until the subgraphs are fast to count. On boards the bound has a few percent more bits than the count.

use boardcount_graph::Graph;
use boardcount_runtime::{ProgressTracker, Result, Run};
use boardcount_sweep::{CompileLimits, ResultEstimate, Schedule, SweepStrategy, Tracking};

use super::steps::Refinements;
use super::sweep_layout::SweepLayout;

/// A subgraph whose sweep has more estimated states than this is bisected.
const MAX_SUBGRAPH_STATES: f64 = 3000.0;
/// The target number of active states in each compiled block of a subgraph's sweep.
const TARGET_ACTIVE_STATES: f64 = 64.0;

/// Returns an upper bound on the bit length of the number of independent sets of `graph`.
pub(crate) fn compute_proven_bit_bound(graph: &Graph, run: &Run) -> Result<f64> {
    let (mut bits, mut subgraphs) = (0, graph.clone().into_distinct_components());
    while let Some((subgraph, multiplicity)) = subgraphs.pop() {
        let layout = SweepLayout::choose_for_graph(&subgraph, run);
        if let Some(subgraph_bits) = run.run_untracked(|progress| count_bits_if_cheap(&subgraph, &layout, progress))? {
            bits += multiplicity as u64 * subgraph_bits;
            continue;
        }
        for half in layout.order.split_into_halves() {
            let components = subgraph.induce_subgraph(&half).into_distinct_components();
            subgraphs.extend(
                components
                    .into_iter()
                    .map(|(component, component_multiplicity)| (component, multiplicity * component_multiplicity)),
            );
        }
    }
    Ok(bits as f64)
}

/// Returns the bit length of the number of independent sets of `subgraph`, or `None` if its sweep has too many states.
fn count_bits_if_cheap(subgraph: &Graph, layout: &SweepLayout, progress: ProgressTracker) -> Result<Option<u64>> {
    if layout.profile.max_state_count() > MAX_SUBGRAPH_STATES {
        return Ok(None);
    }
    let schedule = Schedule::compile(
        &layout.build_steps(subgraph, &Refinements::default()),
        CompileLimits::unlimited(TARGET_ACTIVE_STATES),
        progress.run,
    )?;
    let Some(schedule) = schedule else { return Ok(None) };
    let strategy = SweepStrategy::new_exact(Tracking::Total, schedule.len());
    let total = strategy.count_paths(&schedule, ResultEstimate::default(), &|| Ok(subgraph.len() as f64), progress)?;
    Ok(Some(total.get_count(0).bits()))
}
