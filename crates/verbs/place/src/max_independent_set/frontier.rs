//! Frontier dynamic programming for the maximum size alone, on graphs with coordinates.
//!
//! A state is the set of attacked unvisited vertices, with the maximum piece count that produces it. Counting
//! placements needs every state, but the maximum size needs only the undominated ones, which on an irregular board are
//! very few.
//!
//! To estimate their number, the board is divided into bands parallel to the sweep. Each band is swept separately, and
//! the state counts are multiplied.

use std::sync::atomic::{AtomicUsize, Ordering};

use boardcount_graph::Graph;
use boardcount_math::sort_short_list;
use boardcount_runtime::Result;
use boardcount_runtime::machine::costs::max_independent_set::{
    SECONDS_PER_SEARCH_STEP, SECONDS_PER_STATE, SECONDS_PER_STATE_PAIR,
};

use super::dominance::{FrontierVertex, State, remove_dominated};
use super::search::{MaxSizeSearch, SearchEstimate, WorkBudget, catch_too_large};

/// The maximum number of frontier vertices. Each has a slot: one bit of `State::attacked_slots`.
const SLOT_COUNT: usize = u128::BITS as usize;

/// Dominated states are dropped whenever the state count has grown by this factor.
const PRUNING_GROWTH_FACTOR: f64 = 1.5;

/// Includes the copies made during sorting, and the state's bits in the dominance index.
const BYTES_PER_STATE: f64 = 300.0;

/// The steps charged to the work budget for advancing one state past one vertex.
const STEPS_PER_STATE: usize = 12;

/// The number of bands in each successive estimate.
const BAND_COUNTS: [usize; 4] = [6, 4, 3, 2];

/// A band has a free boundary where the board has none. Each boundary between bands is assumed to multiply the state
/// count by this factor.
const BAND_BOUNDARY_FACTOR: f64 = 3.0;

/// A vertex of a sweep order, with its coordinate along its row.
#[derive(Clone, Copy)]
struct OrderEntry {
    vertex: u32,
    position_in_row: f64,
}

pub(super) struct FrontierSearch {
    graph: Graph,
    /// By rows and by columns, each in both directions. After `estimate_search`, the most promising order is first.
    orders: Vec<Vec<OrderEntry>>,
}

impl FrontierSearch {
    /// Returns `None` if `graph` has no coordinates, or if the frontier exceeds `SLOT_COUNT` in every order.
    pub(super) fn new(graph: &Graph) -> Option<Self> {
        let mut orders = Vec::new();
        for axis in (0..2).filter(|_| !graph.coordinates.is_empty()) {
            let mut order: Vec<OrderEntry> = graph
                .coordinates
                .iter()
                .zip(0..)
                .map(|(point, vertex)| OrderEntry { vertex, position_in_row: point[1 - axis] })
                .collect();
            let get_row = |entry: &OrderEntry| graph.coordinates[entry.vertex as usize][axis];
            sort_short_list(&mut order, |a, b| {
                get_row(a).total_cmp(&get_row(b)).then(a.position_in_row.total_cmp(&b.position_in_row))
            });
            let reversed_order = order.iter().rev().copied().collect();
            orders.extend([order, reversed_order].into_iter().filter(|order| fits_in_slots(graph, order)));
        }
        (!orders.is_empty()).then(|| Self { graph: graph.clone(), orders })
    }

    /// Returns the maximum size on the vertices of `order`, and the state count after each vertex.
    fn run_sweep(&self, order: &[OrderEntry], budget: &mut WorkBudget) -> Result<(usize, Vec<usize>)> {
        let (mut unvisited_entries, mut slots) = (vec![None; self.graph.len()], vec![None; self.graph.len()]);
        order.iter().for_each(|&entry| unvisited_entries[entry.vertex as usize] = Some(entry));
        let (mut frontier, mut used_slots) = (Vec::<OrderEntry>::new(), 0u128);
        let (mut states, mut undominated_count, mut state_counts) =
            (vec![State { attacked_slots: 0, piece_count: 0 }], 1, Vec::new());
        for &OrderEntry { vertex, .. } in order {
            let vertex_mask = slots[vertex as usize].map_or(0, |slot: u8| 1 << slot);
            (unvisited_entries[vertex as usize], used_slots) = (None, used_slots & !vertex_mask);
            frontier.retain(|entry| entry.vertex != vertex);
            let mut attack_mask = 0;
            for entry in self.graph.neighbours(vertex).iter().filter_map(|&other| unvisited_entries[other as usize]) {
                let slot = *slots[entry.vertex as usize].get_or_insert_with(|| {
                    frontier.insert(
                        frontier.partition_point(|other| other.position_in_row <= entry.position_in_row),
                        entry,
                    );
                    used_slots.trailing_ones() as u8
                });
                (used_slots, attack_mask) = (used_slots | 1 << slot, attack_mask | 1 << slot);
            }
            budget.run().check_memory(BYTES_PER_STATE * states.len() as f64, "this question")?;
            budget.charge_steps(STEPS_PER_STATE * states.len() + SLOT_COUNT)?;
            advance_states(&mut states, vertex_mask, attack_mask);
            if states.len() as f64 > PRUNING_GROWTH_FACTOR * undominated_count as f64 {
                let build_frontier_vertex = |(index, entry): (usize, &OrderEntry)| FrontierVertex {
                    slot: slots[entry.vertex as usize].expect("every frontier vertex has a slot"),
                    is_adjacent_to_previous: index > 0 && self.graph.has_edge(entry.vertex, frontier[index - 1].vertex),
                };
                states = remove_dominated(
                    states,
                    &frontier.iter().enumerate().map(build_frontier_vertex).collect::<Vec<_>>(),
                    budget,
                )?;
                undominated_count = states.len();
            }
            undominated_count = undominated_count.min(states.len());
            state_counts.push(undominated_count);
        }
        Ok((states[0].piece_count, state_counts))
    }

    /// Estimates `[seconds, bytes]` for a sweep along `order`, from separate sweeps of `band_count` bands.
    fn estimate_cost(&self, order: &[OrderEntry], band_count: usize, budget: &mut WorkBudget) -> Result<[f64; 2]> {
        let mut positions: Vec<f64> = order.iter().map(|entry| entry.position_in_row).collect();
        sort_short_list(&mut positions, f64::total_cmp);
        let get_band_index = |entry: &OrderEntry| {
            band_count * positions.partition_point(|&position| position < entry.position_in_row) / positions.len()
        };
        let mut band_state_counts = Vec::new();
        for band_index in 0..band_count {
            let band_order: Vec<OrderEntry> =
                order.iter().copied().filter(|entry| get_band_index(entry) == band_index).collect();
            band_state_counts.push(self.run_sweep(&band_order, budget)?.1.into_iter());
        }
        let (mut current_state_counts, mut seconds, mut max_state_count) = (vec![1.0; band_count], 0.0, 0.0f64);
        for band_index in order.iter().map(get_band_index) {
            current_state_counts[band_index] = band_state_counts[band_index].next().unwrap_or(1) as f64;
            let state_count =
                current_state_counts.iter().product::<f64>() * BAND_BOUNDARY_FACTOR.powi(band_count as i32 - 1);
            (seconds, max_state_count) = (
                seconds + state_count * (SECONDS_PER_STATE + SECONDS_PER_STATE_PAIR * state_count),
                max_state_count.max(state_count),
            );
        }
        Ok([
            seconds + SECONDS_PER_SEARCH_STEP * (SLOT_COUNT * order.len()) as f64,
            BYTES_PER_STATE * PRUNING_GROWTH_FACTOR * max_state_count,
        ])
    }
}

impl MaxSizeSearch for FrontierSearch {
    fn name(&self) -> &'static str {
        "frontier sweep without dominated states"
    }

    fn estimate_search(&mut self, _: &AtomicUsize, budget: &mut WorkBudget) -> Result<SearchEstimate> {
        let mut estimate = SearchEstimate::Unknown;
        for band_count in BAND_COUNTS {
            let mut min_seconds = f64::INFINITY;
            for order_index in 0..self.orders.len() {
                let Some([seconds, bytes]) =
                    catch_too_large(self.estimate_cost(&self.orders[order_index], band_count, budget))?
                else {
                    return Ok(estimate);
                };
                if seconds < min_seconds {
                    self.orders[..=order_index].rotate_right(1);
                    (estimate, min_seconds) = (SearchEstimate::Cost { seconds, bytes }, seconds);
                }
            }
            if min_seconds < budget.thread_seconds() {
                break;
            }
        }
        Ok(estimate)
    }

    fn find_max_size(&self, best_size: &AtomicUsize, budget: &mut WorkBudget) -> Result<()> {
        let (size, _) = self.run_sweep(&self.orders[0], budget)?;
        best_size.fetch_max(size, Ordering::Relaxed);
        Ok(())
    }
}

/// Whether the unvisited vertices with a visited neighbour fit in `SLOT_COUNT` slots at every step of `order`.
fn fits_in_slots(graph: &Graph, order: &[OrderEntry]) -> bool {
    let (mut is_reached, mut reached_count) = (vec![false; graph.len()], 0);
    order.iter().zip(1..).all(|(OrderEntry { vertex, .. }, visited_count)| {
        for &other in graph.neighbours(*vertex).iter().chain([vertex]) {
            reached_count += usize::from(!std::mem::replace(&mut is_reached[other as usize], true));
        }
        reached_count - visited_count < SLOT_COUNT
    })
}

/// Advances `states` past a vertex that has the slot in `vertex_mask` and attacks the slots in `attack_mask`.
fn advance_states(states: &mut Vec<State>, vertex_mask: u128, attack_mask: u128) {
    for index in 0..states.len() {
        let State { attacked_slots, piece_count } = states[index];
        states[index].attacked_slots &= !vertex_mask;
        if attacked_slots & vertex_mask == 0 {
            states.push(State { attacked_slots: attacked_slots | attack_mask, piece_count: piece_count + 1 });
        }
    }
    states.sort_unstable_by_key(|state| state.attacked_slots);
    states.dedup_by(|state, retained_state| {
        let is_same = state.attacked_slots == retained_state.attacked_slots;
        if is_same {
            retained_state.piece_count = retained_state.piece_count.max(state.piece_count);
        }
        is_same
    });
}
