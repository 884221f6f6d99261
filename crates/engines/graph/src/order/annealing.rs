//! Improves a vertex order by simulated annealing, moving one vertex at a time.
//!
//! If the rows are connected in the graph, a vertex moves one row up or down and keeps its offset within the row. The
//! rows can thus curve around the holes of a board while each still spans its width, which keeps a sweep's blocks long.
//! In any other order, a vertex moves close to one of its neighbours.
//!
//! The cost of a slot (see [`SlotAssignment`]) is 2^(sharpness * width). The exponent `sharpness` starts low, which
//! narrows the order everywhere, and rises to 1, where the cost is the state count and the widest slots dominate. The
//! time to evaluate a move is about quadratic in the degree.

use boardcount_math::{Random, sort_short_list_by_key};
use boardcount_runtime::{Result, Run};

use super::rows::{ANNEALED_ORDER_NAME, Order};
use super::slot_assignment::{MoveEffect, SlotAssignment, UNITS_PER_BIT};
use crate::Graph;

/// How many times the sharpness and the temperature change.
const STAGE_COUNT: usize = 16;
const INITIAL_SHARPNESS: f64 = 0.1;

/// A typical accepted increase in cost, as a fraction of the mean cost of the slots that a move crosses.
const INITIAL_TEMPERATURE: f64 = 2.0;
const FINAL_TEMPERATURE: f64 = 0.1;

/// The accepted increase is drawn from this many quantiles of an exponential distribution.
const QUANTILE_COUNT: usize = 256;

/// In an order without rows, a vertex moves to within this many slots of itself or of a neighbour.
const MAX_SLOT_OFFSET: i64 = 10;

/// All wider slots cost the same. It is far above the width of any feasible sweep.
const MAX_WIDTH: i32 = 150 * UNITS_PER_BIT;

/// Returns the order after about `move_count` attempted moves. The result is the same on every machine.
pub fn anneal_order(graph: &Graph, order: &Order, move_count: f64, seed: u64, run: &Run) -> Result<Order> {
    let InitialSlots { vertex_slots, slot_count, slots_per_row } = InitialSlots::from_order(graph, order);
    let (mut assignment, mut random) = (SlotAssignment::new(graph, &vertex_slots, slot_count), Random::new(seed));
    let exponential_quantiles: Vec<f64> = (0..QUANTILE_COUNT)
        .map(|quantile_index| libm::log(QUANTILE_COUNT as f64 / (quantile_index as f64 + 0.5)))
        .collect();
    let rounds_per_stage = (move_count / (STAGE_COUNT * graph.len()) as f64).ceil() as usize;
    for stage_index in 0..STAGE_COUNT {
        let interpolate =
            |first: f64, last: f64| first + (last - first) * stage_index as f64 / (STAGE_COUNT - 1) as f64;
        let (sharpness, temperature) =
            (interpolate(INITIAL_SHARPNESS, 1.0), interpolate(INITIAL_TEMPERATURE, FINAL_TEMPERATURE));
        let costs_by_width: Vec<f64> =
            (0..=MAX_WIDTH).map(|width| libm::exp2(sharpness * width_to_bits(width))).collect();
        let get_slot_cost = |width: i32| costs_by_width[width.clamp(0, MAX_WIDTH) as usize];
        for _ in 0..rounds_per_stage {
            run.check_cancelled()?;
            for vertex in graph.vertices() {
                let target_slot = propose_slot(graph, &assignment, vertex, slots_per_row, &mut random);
                let tolerance =
                    temperature * exponential_quantiles[random.sample_below(QUANTILE_COUNT as u64) as usize];
                let is_acceptable = |MoveEffect { old_cost, new_cost, crossed_slot_count }| {
                    (new_cost - old_cost) * crossed_slot_count as f64 <= tolerance * old_cost
                };
                if (0..slot_count as i64).contains(&target_slot) {
                    assignment.try_move(vertex, target_slot as u32, get_slot_cost, is_acceptable);
                }
            }
        }
    }
    let mut vertices = order.vertices.clone();
    sort_short_list_by_key(&mut vertices, |&vertex| assignment.get_slot(vertex));
    let mut order = Order::without_rows(ANNEALED_ORDER_NAME, vertices);
    if let Some(slots_per_row) = slots_per_row {
        let get_row = |position: usize| assignment.get_slot(order.vertices[position]) / slots_per_row;
        order.row_ends =
            (1..=graph.len()).filter(|&end| end == graph.len() || get_row(end) != get_row(end - 1)).collect();
    }
    Ok(order)
}

/// Finds the vertex that is on the frontier for the largest fraction of the cost of `order`. Returns `None` if that
/// fraction is below `min_fraction`.
pub fn find_bottleneck_vertex(graph: &Graph, order: &Order, min_fraction: f64) -> Option<u32> {
    let assignment = SlotAssignment::new(graph, &order.compute_positions(), graph.len());
    let mut prefix_costs = vec![0.0];
    for &width in assignment.widths() {
        prefix_costs.push(prefix_costs[prefix_costs.len() - 1] + libm::exp2(width_to_bits(width.min(MAX_WIDTH))));
    }
    let compute_cost_fraction = |vertex: &u32| {
        let span = assignment.get_span(*vertex);
        (prefix_costs[span.end] - prefix_costs[span.start]) / prefix_costs[graph.len()]
    };
    graph
        .vertices()
        .max_by(|a, b| compute_cost_fraction(a).total_cmp(&compute_cost_fraction(b)))
        .filter(|vertex| compute_cost_fraction(vertex) >= min_fraction)
}

fn width_to_bits(width: i32) -> f64 {
    f64::from(width) / f64::from(UNITS_PER_BIT)
}

/// Proposes a target slot for `vertex`. It may be out of range.
fn propose_slot(
    graph: &Graph,
    assignment: &SlotAssignment,
    vertex: u32,
    slots_per_row: Option<u32>,
    random: &mut Random,
) -> i64 {
    if let Some(slots_per_row) = slots_per_row {
        let sign = if random.sample_below(2) == 0 { 1 } else { -1 };
        return i64::from(assignment.get_slot(vertex)) + sign * i64::from(slots_per_row);
    }
    let neighbours = graph.neighbours(vertex);
    let anchor = neighbours.get(random.sample_below(neighbours.len() as u64 + 1) as usize).unwrap_or(&vertex);
    i64::from(assignment.get_slot(*anchor)) + random.sample_below(2 * MAX_SLOT_OFFSET as u64 + 1) as i64
        - MAX_SLOT_OFFSET
}

/// The initial slots for an order.
struct InitialSlots {
    vertex_slots: Vec<u32>,
    slot_count: usize,
    /// If the order has rows, each has this many slots, one for each offset within a row.
    slots_per_row: Option<u32>,
}

impl InitialSlots {
    fn from_order(graph: &Graph, order: &Order) -> Self {
        if !order.has_connected_rows(graph) {
            return Self {
                vertex_slots: order.compute_positions(),
                slot_count: order.vertices.len(),
                slots_per_row: None,
            };
        }
        let mut offsets = order.offsets.clone();
        offsets.sort_unstable_by(f64::total_cmp);
        offsets.dedup();
        // If the vertices are not on a lattice, each has a distinct offset.
        let max_row_length = order.rows().map(<[u32]>::len).max().unwrap_or(1);
        let slots_per_row = offsets.len().min(max_row_length + max_row_length / 2);
        let mut vertex_slots = vec![0; order.vertices.len()];
        for (row_index, vertices) in order.rows().enumerate() {
            for &vertex in vertices {
                let offset = offsets.partition_point(|&offset| offset < order.offsets[vertex as usize]);
                vertex_slots[vertex as usize] =
                    (row_index * slots_per_row + offset * slots_per_row / offsets.len()) as u32;
            }
        }
        Self {
            vertex_slots,
            slot_count: order.row_ends.len() * slots_per_row,
            slots_per_row: Some(slots_per_row as u32),
        }
    }
}
