//! Sets up a sweep for a request: its layout, an estimate of its result, and which counts each state must hold.

use boardcount_graph::Graph;
use boardcount_runtime::Run;
use boardcount_sweep::{ResultEstimate, Schedule, Tracking};

use crate::count_request::{CountRequest, SizeRequest};
use crate::rules::{Refinements, SweepLayout, estimate};

/// The maximum size is about this many times that of a greedy placement.
const MAX_TO_GREEDY_RATIO: f64 = 1.05;

/// `compute_proven_bit_bound` is about this many times the bit length of the count.
const BOUND_TO_COUNT_BITS_RATIO: f64 = 1.05;

/// A size near the maximum is first sought among this many of the largest sizes, which is far cheaper than tracking all
/// smaller ones.
const TOP_SIZE_COUNT: usize = 4;

pub(crate) struct Sweep {
    pub(crate) graph: Graph,
    pub(super) refinements: Refinements,
    pub(super) request: CountRequest,
    /// The value of x at which a total is evaluated, if that is not 1. The request then has a modulus with 32-bit
    /// residues.
    pub(super) evaluation_point: Option<u64>,
    pub(crate) layout: SweepLayout,
    pub(super) result_estimate: ResultEstimate,
    /// The power (without weights, the piece count) of a greedy placement.
    greedy_size: usize,
}

impl Sweep {
    /// `graph` must be connected.
    pub(crate) fn new(graph: Graph, request: CountRequest, run: &Run) -> Self {
        Self::with_refinements(SweepLayout::choose_for_graph(&graph, run), graph, Refinements::default(), request)
    }

    /// Sweeps the connected components in sequence; the widest determines the cost. `graph` must not be empty.
    pub(crate) fn from_components(graph: Graph, request: CountRequest, run: &Run) -> Self {
        Self::with_refinements(SweepLayout::choose_for_components(&graph, run), graph, Refinements::default(), request)
    }

    /// The sizes in `request` are interpreted as powers of x.
    pub(super) fn with_refinements(
        mut layout: SweepLayout,
        graph: Graph,
        refinements: Refinements,
        request: CountRequest,
    ) -> Self {
        if request.is_verification {
            layout.order = layout.order.to_reversed();
        }
        let (total_bits, square_count) = (estimate::estimate_total_bits(&graph), graph.len() as f64);
        let greedy_size = estimate::compute_greedy_power(&graph, &refinements, &layout.order);
        let result_estimate = ResultEstimate {
            highest_power: MAX_TO_GREEDY_RATIO * greedy_size as f64,
            count_bits: request.estimate_bits(total_bits, square_count),
            bound_bits: (BOUND_TO_COUNT_BITS_RATIO * total_bits).min(request.sizes.compute_max_bits(square_count)),
        };
        Self { graph, refinements, request, evaluation_point: None, layout, result_estimate, greedy_size }
    }

    /// Clears the powers if they are all 1 and there are no covering constraints. That enables the optimisations that
    /// need the power to be the piece count.
    pub(super) fn drop_unit_powers(&mut self) {
        let Refinements { covering_constraints: constraints, powers } = &mut self.refinements;
        if constraints.len() == 0 && powers.iter().all(|&power| power == 1) {
            powers.clear();
        }
    }

    /// Whether the request is for one size that appears to be among the few largest.
    fn is_near_max_size(&self) -> bool {
        let is_near = |size: usize| size > 2 * TOP_SIZE_COUNT && size.saturating_add(TOP_SIZE_COUNT) > self.greedy_size;
        self.refinements.powers.is_empty() && matches!(self.request.sizes, SizeRequest::Exactly(size) if is_near(size))
    }

    /// Whether the request is for a few of the largest sizes and few states are likely to reach them. On a full
    /// rectangle, many do.
    pub(crate) fn can_prune(&self) -> bool {
        let requests_top_sizes =
            self.is_near_max_size() || matches!(self.request.sizes, SizeRequest::Largest(..=TOP_SIZE_COUNT));
        requests_top_sizes && !self.request.is_verification && !self.graph.is_full_rectangle()
    }

    /// Returns an upper bound on the power of any placement.
    pub(super) fn compute_max_power(&self) -> usize {
        self.graph.vertices().map(|vertex| self.refinements.get_power(vertex).unsigned_abs() as usize).sum()
    }

    /// Estimates how many counts a state holds once it has this `fraction` of the maximum number of pieces.
    pub(super) fn estimate_term_count(&self, fraction: f64) -> f64 {
        if self.is_near_max_size() {
            TOP_SIZE_COUNT as f64
        } else {
            self.request.count_terms(fraction * self.result_estimate.highest_power)
        }
    }

    /// Lists the tracking modes that can satisfy the request.
    pub(super) fn list_trackings(&self) -> Vec<Tracking> {
        let max_power = self.compute_max_power();
        let all_sizes_tracking = Tracking::ByPower(max_power + 1);
        match self.request.sizes {
            _ if self.is_near_max_size() => vec![Tracking::Highest(TOP_SIZE_COUNT)],
            SizeRequest::Total => vec![Tracking::Total],
            SizeRequest::UpTo(max_size) | SizeRequest::Exactly(max_size) => {
                vec![Tracking::ByPower(max_size.min(max_power) + 1)]
            }
            SizeRequest::Largest(size_count) if size_count > max_power => vec![all_sizes_tracking],
            SizeRequest::Largest(size_count) => vec![Tracking::Highest(size_count), all_sizes_tracking],
        }
    }

    /// Returns the tracking to retry with if `largest_size` turned out too far above the requested size.
    pub(super) fn extend_tracking(&self, tracking: Tracking, largest_size: usize) -> Option<Tracking> {
        let (Tracking::Highest(tracked_count), SizeRequest::Exactly(requested_size)) = (tracking, self.request.sizes)
        else {
            return None;
        };
        let required_count = Some(largest_size.saturating_sub(requested_size) + 1)
            .filter(|&required_count| required_count > tracked_count)?;
        Some(if required_count > 4 * TOP_SIZE_COUNT {
            Tracking::ByPower(requested_size + 1)
        } else {
            Tracking::Highest(required_count)
        })
    }

    pub(super) fn format_name(&self, schedule: &Schedule, description: &str) -> String {
        let (order_name, state_count) = (self.layout.order.name, schedule.max_state_count());
        let noun = if state_count == 1 { "state" } else { "states" };
        format!("frontier sweep along {order_name} with up to {state_count} {noun}, {description}")
    }
}
