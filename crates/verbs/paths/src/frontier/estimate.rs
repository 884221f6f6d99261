//! Estimates the size of a sweep along a vertex order before compilation, and generates candidate orders.
//!
//! Each slot is assumed to hold any digit that its edges allow. While no edges have crossed, open ends pair up like
//! balanced brackets (Catalan numbers). After a few crossings, every perfect matching is assumed possible.

use boardcount_graph::Graph;
use boardcount_graph::order::{Order, Profile, generate_straight_orders, rank_orders};
use boardcount_runtime::Run;

use super::pattern::{HUB_SLOT, Stage};
use super::schedule::{FrontierCursor, SweepContext};
use super::step::Step;

/// The layer size is estimated at about this many evenly spaced steps.
const SAMPLED_LAYER_COUNT: usize = 64;

/// Orders are evaluated until about this many steps have been simulated in total.
const MAX_SIMULATED_STEPS: usize = 400_000;

/// A vertex of greater degree may be worth processing last, if there are at most this many such vertices.
const HIGH_DEGREE_THRESHOLD: usize = 12;

/// The approximate fraction of a tour's patterns with valid colour parity that can be completed.
const COMPLETABLE_FRACTION: f64 = 0.75;

/// The typical bit length of a count, as a fraction of that of its upper bound.
const TYPICAL_BIT_FRACTION: f64 = 0.75;
const TYPICAL_TOUR_BIT_FRACTION: f64 = 0.45;

/// The estimated size of a sweep. Each `max_` field is a maximum over the layers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SizeEstimate {
    pub(super) step_count: f64,
    pub(super) max_states: f64,
    pub(super) max_patterns: f64,
    /// Each total is summed over the steps.
    pub(super) total_states: f64,
    pub(super) total_patterns: f64,
    pub(super) total_state_branches: f64,
    pub(super) total_pattern_branches: f64,
    /// The number of branches that are compiled into additions.
    pub(super) compiled_addition_count: f64,
    pub(super) max_table_entries: f64,
    pub(super) max_pairings: f64,
    /// A proven upper bound on the bit length of every count in the sweep.
    pub(super) max_count_bits: f64,
    pub(super) typical_count_bits: f64,
}

/// The estimated size of the layer after one step.
#[derive(Clone, Copy, Default)]
struct LayerSize {
    pattern_count: f64,
    state_count: f64,
    table_entry_count: f64,
    pairing_count: f64,
}

impl SizeEstimate {
    /// Returns `None` if the frontier does not fit in a pattern.
    pub(super) fn from_order(context: SweepContext, order: &Order, is_bipartite: bool) -> Option<Self> {
        let (mut estimate, mut cursor, mut layer_size) =
            (Self::default(), FrontierCursor::new(context, order), LayerSize::default());
        let (mut crossing_count, mut interior_endpoint_count, sampling_interval) =
            (0, 0, order.vertices.len().div_ceil(SAMPLED_LAYER_COUNT));
        for position in 0..order.vertices.len() {
            let step = cursor.next_step()?;
            let slot_count = cursor.frontier().len() as u8 + 1;
            crossing_count += i32::from(!step.is_planar(slot_count));
            let is_interior_slot = step.slot > 1 && step.slot + step.inserted_count < slot_count;
            interior_endpoint_count +=
                i32::from(is_interior_slot && step.links.iter().any(|link| link.slot == HUB_SLOT));
            if position % sampling_interval == 0 {
                let max_endpoints =
                    if context.problem.is_goal.iter().filter(|&&is_goal| is_goal).nth(1).is_some() { 2 } else { 1 };
                layer_size = LayerSize::estimate_after_step(
                    &step,
                    &cursor,
                    context,
                    crossing_count + interior_endpoint_count.min(max_endpoints),
                    is_bipartite,
                );
            }
            estimate.add_step(&step, layer_size, context);
        }
        let bit_fraction = if context.problem.kind.is_tour { TYPICAL_TOUR_BIT_FRACTION } else { TYPICAL_BIT_FRACTION };
        Some(Self {
            step_count: order.vertices.len() as f64,
            typical_count_bits: bit_fraction * estimate.max_count_bits,
            ..estimate
        })
    }

    fn add_step(&mut self, step: &Step, layer_size: LayerSize, context: SweepContext) {
        let link_count = step.links.len() as f64;
        let (link_pair_count, skip_count) = (link_count * (link_count - 1.0) / 2.0, f64::from(u8::from(step.may_skip)));
        // A free vertex takes two edges or none, and an open end takes one.
        self.max_count_bits += libm::log2((link_pair_count + skip_count).max(link_count).max(1.0));
        let branch_divisor = if context.problem.is_reversible { 3.0 } else { 8.0 };
        let branches_per_state = 1.0 + (link_pair_count + link_count) / (2.0 * branch_divisor);
        self.max_states = self.max_states.max(layer_size.state_count);
        self.max_patterns = self.max_patterns.max(layer_size.pattern_count);
        self.total_states += layer_size.state_count;
        self.total_patterns += layer_size.pattern_count;
        self.total_state_branches += layer_size.state_count * branches_per_state;
        self.total_pattern_branches += layer_size.pattern_count * branches_per_state;
        self.compiled_addition_count +=
            layer_size.pattern_count.min(3f64.powi(step.links.len() as i32 + 4)) * branches_per_state;
        self.max_table_entries = self.max_table_entries.max(layer_size.table_entry_count);
        self.max_pairings = self.max_pairings.max(layer_size.pairing_count);
    }
}

impl LayerSize {
    fn estimate_after_step(
        step: &Step,
        cursor: &FrontierCursor,
        context: SweepContext,
        crossing_count: i32,
        is_bipartite: bool,
    ) -> Self {
        // The number of ways to fill the slots, indexed by the number of open ends.
        let (mut assignment_counts, mut degree_variance) = (vec![1.0], 0.0);
        for digits in cursor.frontier().iter().map(|&vertex| cursor.get_allowed_digits(vertex)) {
            let (non_end_digit_count, end_digit_count) = (
                f64::from(u8::from(digits.may_be_free) + u8::from(digits.may_be_full)),
                f64::from(u8::from(digits.may_be_end)),
            );
            assignment_counts.push(0.0);
            for end_count in (0..assignment_counts.len()).rev() {
                assignment_counts[end_count] = assignment_counts[end_count] * non_end_digit_count
                    + if end_count > 0 { assignment_counts[end_count - 1] * end_digit_count } else { 0.0 };
            }
            degree_variance += ((non_end_digit_count + end_digit_count).powi(2) - 1.0).max(0.0) / 12.0;
        }
        // In a tour, the degree sums of the two colours have a fixed difference. By the normal approximation, about one
        // pattern in `difference_spread` has it.
        let difference_spread = (std::f64::consts::PI * degree_variance / 2.0).sqrt().max(1.0);
        let completable_fraction =
            if is_bipartite && context.problem.kind.is_tour { COMPLETABLE_FRACTION / difference_spread } else { 1.0 };
        let mut layer_size = Self { pattern_count: 1.0, state_count: 1.0, ..Self::default() };
        for stage in Stage::ALL.into_iter().filter(|&stage| step.live_stage_mask >> stage as u8 & 1 == 1) {
            let hub_end_count = match stage {
                Stage::Complete => continue,
                Stage::NeedsBoth | Stage::HasBothEnds => 0,
                Stage::NeedsGoal | Stage::NeedsStart | Stage::NeedsEither => 1,
            };
            for (end_count, &assignment_count) in (hub_end_count..)
                .zip(&assignment_counts)
                .filter(|(end_count, assignment_count)| end_count % 2 == 0 && **assignment_count > 0.0)
            {
                let pair_count = end_count / 2;
                let catalan_number = compute_product(pair_count, |pair| (4.0 * pair - 2.0) / (pair + 1.0));
                let (orientation_count, pairing_count) = if context.problem.is_reversible {
                    let crossing_pairing_count =
                        catalan_number * (1.0 + f64::from(pair_count)).powi(crossing_count.min(20));
                    (1.0, crossing_pairing_count.min(compute_product(pair_count, |pair| 2.0 * pair - 1.0)))
                } else {
                    (
                        catalan_number * f64::from(pair_count + 1) / f64::from(hub_end_count + 1),
                        compute_product(pair_count, |pair| pair),
                    )
                };
                let pattern_count = completable_fraction * assignment_count * orientation_count;
                let rewiring_count =
                    if crossing_count > 2 { f64::from(end_count).powi(2) } else { 2.0 * f64::from(end_count) };
                layer_size.pattern_count += pattern_count;
                layer_size.state_count += pattern_count * pairing_count;
                layer_size.table_entry_count += pairing_count * rewiring_count.min(10.0 * pattern_count);
                layer_size.pairing_count += pairing_count;
            }
        }
        layer_size
    }
}

/// Returns the product of `factor(i)` for `i` from 1 to `factor_count`.
fn compute_product(factor_count: u32, factor: impl Fn(f64) -> f64) -> f64 {
    (1..=factor_count).map(|i| factor(i.into())).product()
}

/// Returns the vertex orders that are worth estimating, each followed by its reverse.
pub(super) fn generate_candidate_orders(graph: &Graph, run: &Run) -> Vec<Order> {
    let max_orders = (MAX_SIMULATED_STEPS / (2 * graph.len().max(1))).max(1);
    let mut orders = find_narrow_orders(graph, run);
    orders.truncate(max_orders);
    let mut orders: Vec<Order> = orders.into_iter().flat_map(|order| [order.clone(), order.to_reversed()]).collect();
    // Processing a high-degree vertex early would bring all its neighbours onto the frontier.
    let (high_degree_vertices, other_vertices): (Vec<u32>, Vec<u32>) =
        graph.vertices().partition(|&v| graph.neighbours(v).len() > HIGH_DEGREE_THRESHOLD);
    if !high_degree_vertices.is_empty() && high_degree_vertices.len() <= HIGH_DEGREE_THRESHOLD {
        let mut order = find_narrow_orders(&graph.induce_subgraph(&other_vertices), run).swap_remove(0).to_reversed();
        order.vertices =
            order.vertices.iter().map(|&vertex| other_vertices[vertex as usize]).chain(high_degree_vertices).collect();
        orders.push(order);
    }
    orders
}

/// Returns vertex orders, narrowest first. Connected components are ordered consecutively.
fn find_narrow_orders(graph: &Graph, run: &Run) -> Vec<Order> {
    const BITS_PER_SLOT: f64 = 1.8;
    const MAX_RANKED_VERTICES: usize = 100_000;
    let find_component_orders = |component: &Graph| -> Vec<Order> {
        let compute_profile =
            |order: &Order| Profile::new(component, order, |boundary| BITS_PER_SLOT * boundary.len() as f64);
        if component.len() <= MAX_RANKED_VERTICES || component.edge_count() < component.len() + component.len() / 10 {
            return rank_orders(component, &compute_profile, run)
                .into_iter()
                .map(|scored_order| scored_order.order)
                .collect();
        }
        let scored_orders = generate_straight_orders(component)
            .take(2)
            .map(|order| (compute_profile(&order).mean_state_count(), order));
        scored_orders.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, order)| order).into_iter().collect()
    };
    let components = graph.find_components();
    if components.len() == 1 {
        return find_component_orders(graph);
    }
    let orders: Vec<Order> = components
        .iter()
        .map(|members| find_component_orders(&graph.induce_subgraph(members)).swap_remove(0))
        .collect();
    vec![Order::concatenate_components("each connected part", orders.iter().zip(components.iter()))]
}
