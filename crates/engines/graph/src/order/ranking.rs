//! Ranks candidate orders. It tries the cheap ones first, and searches for better ones only while the best is wide.

use boardcount_math::sort_short_list;
use boardcount_runtime::Run;
use boardcount_runtime::machine::costs::planning::SECONDS_PER_ORDER_ITEM;

use super::profile::{Profile, Profiler};
use super::rows::{Order, generate_straight_orders};
use super::{embedding, greedy};
use crate::Graph;

/// Below this state count, searching for a better order costs more than it can save.
const SEARCH_THRESHOLD_STATES: f64 = 300.0;

/// The same threshold for a board, which straight orders suit.
const BOARD_SEARCH_THRESHOLD_STATES: f64 = 3e5;

/// A graph with more edges gets only straight orders.
const MAX_EDGES: usize = 2_000_000;

/// The approximate time limit for the greedy and spectral orders, so a large graph gets fewer of them.
const MAX_SEARCH_SECONDS: f64 = 0.25;
const CANDIDATE_COUNT: f64 = (2 * embedding::DIRECTION_COUNT + 2 * greedy::START_VERTEX_COUNT) as f64;

/// If the straight and the greedy orders have this many states, no other order would make a large graph feasible. The
/// threshold is lower for a dense graph, whose states cost far more.
const INFEASIBLE_STATES: f64 = 2e19;
const INFEASIBLE_DENSE_STATES: f64 = 4e9;
const DENSE_EDGES_PER_VERTEX: usize = 30;

#[derive(Clone)]
pub struct ProfiledOrder {
    pub order: Order,
    pub profile: Profile,
}

/// Returns candidate orders for a connected graph, best first. If `run` is cancelled, returns those found so far.
pub fn rank_orders(graph: &Graph, profiler: Profiler, run: &Run) -> Vec<ProfiledOrder> {
    let seconds_per_order = SECONDS_PER_ORDER_ITEM * (graph.len() + graph.edge_count()) as f64;
    let profiler: Profiler = &|order| {
        run.charge_planning_time(seconds_per_order);
        profiler(order)
    };
    let evaluate_order = |order: Order| ProfiledOrder { profile: profiler(&order), order };
    let should_continue = || run.check_cancelled().is_ok();
    let mut orders = Vec::new();
    for order in generate_straight_orders(graph) {
        orders.push(evaluate_order(order));
        if find_min_mean_state_count(&orders) <= SEARCH_THRESHOLD_STATES / 10.0 || !should_continue() {
            break;
        }
    }
    let has_rows = orders.iter().any(|candidate| (1..graph.len() / 3).contains(&candidate.order.row_ends.len()));
    let state_count_threshold = if has_rows { BOARD_SEARCH_THRESHOLD_STATES } else { SEARCH_THRESHOLD_STATES };
    if find_min_mean_state_count(&orders) > state_count_threshold && graph.edge_count() < MAX_EDGES && should_continue()
    {
        let candidate_fraction = (MAX_SEARCH_SECONDS / (CANDIDATE_COUNT * seconds_per_order)).min(1.0);
        let greedy_orders: Vec<ProfiledOrder> = greedy::generate_orders(graph, candidate_fraction)
            .take_while(|_| should_continue())
            .map(evaluate_order)
            .collect();
        if find_min_mean_state_count(&orders).min(find_min_mean_state_count(&greedy_orders))
            < get_infeasibility_threshold(graph, candidate_fraction < 1.0)
            && should_continue()
        {
            orders.extend(
                embedding::generate_orders(graph, profiler, candidate_fraction).into_iter().map(evaluate_order),
            );
        }
        orders.extend(greedy_orders);
    }
    let estimate_cost =
        |ProfiledOrder { order, profile }: &ProfiledOrder| profile.mean_state_count() * order.cost_factor();
    sort_short_list(&mut orders, |a, b| estimate_cost(a).total_cmp(&estimate_cost(b)));
    orders
}

fn find_min_mean_state_count(orders: &[ProfiledOrder]) -> f64 {
    orders.iter().map(|candidate| candidate.profile.mean_state_count()).fold(f64::MAX, f64::min)
}

fn get_infeasibility_threshold(graph: &Graph, is_large: bool) -> f64 {
    if graph.edge_count() > DENSE_EDGES_PER_VERTEX * graph.len() {
        INFEASIBLE_DENSE_STATES
    } else if is_large {
        INFEASIBLE_STATES
    } else {
        f64::INFINITY
    }
}
