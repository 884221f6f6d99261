//! Chooses the vertex order of a sweep, and the encoding of its flags.

use boardcount_graph::Graph;
use boardcount_graph::order::{self, Order, Profile, ProfiledOrder};
use boardcount_math::JaggedArray;
use boardcount_runtime::Run;
use boardcount_runtime::machine::costs::planning::SECONDS_PER_GRAPH_ITEM;
use boardcount_sweep::Steps;
use rustc_hash::FxHashSet;

use super::steps::{FlagEncoding, HUB_DEGREE_THRESHOLD, Refinements, build_steps};
use super::{covering, estimate};

/// [`FlagEncoding::Lines`] is tried only on a graph with fewer edges than this.
const MAX_EDGES_FOR_LINES: usize = 5_000_000;

/// With a flag for each square, every step of a rider touches the whole frontier, which is slow to compile. A state
/// then costs this many times as much as with flags for lines.
const SQUARE_FLAG_COST_FACTOR: f64 = 30.0;

/// With more edges than this for each vertex, a step touches most of the frontier.
const DENSE_EDGES_PER_VERTEX: usize = 30;

/// If the mean number of covering constraints that a vertex belongs to exceeds this, a step touches most of the
/// frontier.
const DENSE_CONSTRAINTS_PER_VERTEX: usize = 10;

/// The cost factor of an order that is not along an axis. Covering constraints make a block of steps slow to compile,
/// and blocks repeat only in an order along an axis.
const OFF_AXIS_COST_FACTOR: f64 = 2.5;

/// A sweep's vertex order and flag encoding, with its estimated number of states at each cut.
#[derive(Clone)]
pub(crate) struct SweepLayout {
    pub(crate) order: Order,
    pub(crate) encoding: FlagEncoding,
    pub(crate) profile: Profile,
}

impl SweepLayout {
    /// `graph` must be connected.
    pub(crate) fn choose_for_graph(graph: &Graph, run: &Run) -> Self {
        let orders = order::rank_orders(graph, &|order| estimate::estimate_profile(graph, order), run);
        let ProfiledOrder { order, profile } = &orders[0];
        let mut best_layout = Self {
            order: order.clone(),
            encoding: FlagEncoding::Attacked,
            profile: estimate::calibrate_profile(profile, graph, order),
        };
        if !graph.has_lines() || graph.edge_count() >= MAX_EDGES_FOR_LINES {
            return best_layout;
        }
        let mut min_cost = SQUARE_FLAG_COST_FACTOR * best_layout.profile.mean_state_count();
        for ProfiledOrder { order, profile } in orders.into_iter().take_while(|_| run.check_cancelled().is_ok()) {
            run.charge_planning_time(SECONDS_PER_GRAPH_ITEM * graph.edge_count() as f64);
            // There are no more states than assignments of the live flags.
            let live_flag_counts: Vec<u32> = build_steps(graph, &Refinements::default(), &order, FlagEncoding::Lines)
                .count_live_flags()
                .map(|live_counts| live_counts.after_step)
                .collect();
            let profile = profile.with_estimates(|cut| cut.bits.min(live_flag_counts[cut.position].into()));
            if profile.mean_state_count() < min_cost {
                min_cost = profile.mean_state_count();
                best_layout = Self { order, encoding: FlagEncoding::Lines, profile };
            }
        }
        best_layout
    }

    /// The conflicts and `constraints` together must connect all the vertices.
    pub(crate) fn choose_with_constraints(graph: &Graph, constraints: &JaggedArray, run: &Run) -> Self {
        if constraints.len() == 0 {
            return Self::choose_for_graph(graph, run);
        }
        let orders = order::rank_orders(
            &covering::build_primal_graph(graph, constraints),
            &|order| covering::estimate_profile(graph, constraints, order),
            run,
        );
        // The first estimate is too rough to tell rows from diagonals, so the best of each kind is sampled.
        let mut seen_order_names = FxHashSet::default();
        let candidates = orders.into_iter().filter(|candidate| seen_order_names.insert(candidate.order.name)).map(
            |ProfiledOrder { order, profile }| Self {
                profile: covering::calibrate_profile(&profile, graph, constraints, &order),
                order,
                encoding: FlagEncoding::Attacked,
            },
        );
        let estimate_cost = |Self { order, profile, .. }: &Self| {
            profile.mean_state_count()
                * order.cost_factor()
                * if order.is_axis_aligned() { 1.0 } else { OFF_AXIS_COST_FACTOR }
        };
        candidates.min_by(|a, b| estimate_cost(a).total_cmp(&estimate_cost(b))).expect("there is always an order")
    }

    /// Sweeps the connected components in sequence, with the profile of the widest. `graph` must not be empty.
    pub(crate) fn choose_for_components(graph: &Graph, run: &Run) -> Self {
        let component_vertices = graph.find_components();
        let layouts: Vec<Self> = component_vertices
            .iter()
            .map(|vertices| Self::choose_for_graph(&graph.induce_subgraph(vertices), run))
            .collect();
        Self::concatenate(&layouts, &component_vertices)
    }

    /// Concatenates the `layouts` of several components. `component_vertices` maps each component's local indices to
    /// vertices.
    pub(crate) fn concatenate(layouts: &[Self], component_vertices: &JaggedArray) -> Self {
        let widest_layout =
            layouts.iter().max_by(|a, b| a.profile.mean_state_count().total_cmp(&b.profile.mean_state_count()));
        let widest_layout = widest_layout.expect("the graph is not empty");
        let order = Order::concatenate_components(
            widest_layout.order.name,
            layouts.iter().map(|layout| &layout.order).zip(component_vertices.iter()),
        );
        Self { order, encoding: widest_layout.encoding, profile: widest_layout.profile.clone() }
    }

    /// Restricts the layout to the sorted `vertices`, renumbered by their indices there. The profile is unchanged, so
    /// it overestimates the states.
    pub(crate) fn restrict_to(&self, vertices: &[u32]) -> Self {
        Self { order: self.order.restrict_to(vertices), encoding: self.encoding, profile: self.profile.clone() }
    }

    /// Recomputes the profile for the current order, with [`FlagEncoding::Attacked`].
    pub(crate) fn recompute_profile(self, graph: &Graph, constraints: &JaggedArray) -> Self {
        let order = self.order;
        let profile = match constraints.len() {
            0 => estimate::calibrate_profile_precisely(&estimate::estimate_profile(graph, &order), graph, &order),
            _ => covering::calibrate_profile(
                &covering::estimate_profile(graph, constraints, &order),
                graph,
                constraints,
                &order,
            ),
        };
        Self { order, encoding: FlagEncoding::Attacked, profile }
    }

    /// Builds one step for each vertex of the order. A marked branch places a piece.
    pub(crate) fn build_steps(&self, graph: &Graph, refinements: &Refinements) -> Steps {
        build_steps(graph, refinements, &self.order, self.encoding)
    }

    /// Whether every flag of its steps means only that a later vertex is attacked.
    pub(crate) fn has_only_attack_flags(&self, graph: &Graph, refinements: &Refinements) -> bool {
        let has_no_hub = graph.neighbours.iter().all(|neighbours| neighbours.len() <= HUB_DEGREE_THRESHOLD);
        self.encoding == FlagEncoding::Attacked && refinements.covering_constraints.len() == 0 && has_no_hub
    }

    /// Whether the flags are so strongly coupled that the compiler enumerates the states individually.
    pub(crate) fn has_coupled_flags(&self, graph: &Graph, constraints: &JaggedArray) -> bool {
        match self.encoding {
            _ if constraints.items().len() > DENSE_CONSTRAINTS_PER_VERTEX * graph.len() => true,
            FlagEncoding::Attacked => graph.edge_count() > DENSE_EDGES_PER_VERTEX * graph.len() || graph.has_lines(),
            FlagEncoding::Lines => graph.get_lines(0).len() > 2,
        }
    }
}
