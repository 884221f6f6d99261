//! Estimates the cost of the tables of a tree decomposition.

use boardcount_graph::TreeDecomposition;
use boardcount_runtime::Cost;
use boardcount_runtime::machine::costs::{bigint, variable_elimination as costs};

use crate::model::Model;
use crate::objective::{Objective, Task};
use crate::rules::estimate::estimate_total_bits;

/// The overhead of a row, and of each of its terms, excluding the digits.
const BYTES_PER_ROW: f64 = 150.0;
const BYTES_PER_TERM: f64 = 80.0;

/// An elimination step holds about this many tables at once, including the scratch space for their products.
const LIVE_TABLE_COUNT: f64 = 6.0;

/// The nodes eliminated by a step and by all its descendants in the tree.
#[derive(Clone, Copy, Default)]
struct SubtreeSize {
    node_count: f64,
    child_count: f64,
    /// The node count of the largest child's subtree.
    max_child_size: f64,
}

/// An estimate of the size of a node's table.
pub(super) struct TableSize {
    pub(super) row_count: f64,
    /// How many rows differ only in their constraint bits.
    rows_per_placement: f64,
}

impl TableSize {
    /// Estimates the table of a node with this sorted `scope`. The number of placements is estimated as in
    /// `estimate_total_bits`, but by testing pairs of vertices, since a vertex may have too many neighbours to scan.
    pub(super) fn estimate_for_scope(model: &Model, scope: &[u32]) -> Self {
        let (vertices, constraints) = scope.split_at(scope.partition_point(|&node| (node as usize) < model.len()));
        let mut empty_probabilities: Vec<f64> = Vec::with_capacity(vertices.len());
        let compute_all_empty_probability = |empty_probabilities: &[f64], predicate: &dyn Fn(u32) -> bool| -> f64 {
            vertices
                .iter()
                .zip(empty_probabilities)
                .filter(|&(&vertex, _)| predicate(vertex))
                .map(|(_, probability)| probability)
                .product()
        };
        for &vertex in vertices {
            let free_probability =
                compute_all_empty_probability(&empty_probabilities, &|other| model.conflicts.has_edge(vertex, other));
            empty_probabilities.push(1.0 / (1.0 + free_probability));
        }
        // A constraint's bit can vary only if none of its members in the scope is occupied.
        let count_assignments = |&constraint: &u32| {
            let members = &model.covering_constraints[constraint as usize - model.len()];
            1.0 + compute_all_empty_probability(&empty_probabilities, &|vertex| members.binary_search(&vertex).is_ok())
        };
        let placement_count = 1.0 / compute_all_empty_probability(&empty_probabilities, &|_| true);
        let empty_placement_rows = libm::exp2(constraints.len() as f64);
        let row_count =
            empty_placement_rows.max(placement_count * constraints.iter().map(count_assignments).product::<f64>());
        Self { row_count: 2.0 * row_count, rows_per_placement: row_count / placement_count }
    }
}

pub(super) fn estimate_cost(model: &Model, task: &Task, decomposition: &TreeDecomposition) -> Cost {
    let total_node_count = decomposition.elimination_order.len() as f64;
    let count_bits = if task.modulus.is_some() { 0.0 } else { estimate_total_bits(&model.conflicts) };
    let (level_count, max_terms) = (model.compute_max_level_count(), compute_max_terms(model, task));
    let estimate_term_count = |node_count: f64| {
        (level_count * node_count / total_node_count / 2.0).min(libm::exp2(node_count)).clamp(1.0, max_terms)
    };
    let estimate_word_count =
        |node_count: f64| estimate_term_count(node_count) * (1.0 + count_bits * node_count / total_node_count / 64.0);

    let mut subtree_sizes = vec![SubtreeSize::default(); decomposition.elimination_order.len()];
    let (mut seconds, mut total_row_count, mut max_table_bytes) = (0.0, 0.0, 0.0f64);
    for (step_index, scope) in decomposition.scopes.iter().enumerate() {
        let SubtreeSize { node_count, child_count, max_child_size } = subtree_sizes[step_index];
        let (node_count, TableSize { row_count, rows_per_placement }) =
            (node_count + 1.0, TableSize::estimate_for_scope(model, scope));
        let pass_seconds = costs::SECONDS_PER_TERM * estimate_term_count(node_count)
            + bigint::SECONDS_PER_WORD * estimate_word_count(node_count);
        // A product with a short factor is computed as a sequence of products of that short length.
        let small_factor_size = node_count - max_child_size;
        let product_seconds = bigint::estimate_product_seconds(estimate_word_count(small_factor_size))
            * estimate_word_count(node_count)
            / estimate_word_count(small_factor_size);
        // If two tables share a constraint, each pair of its assignments is multiplied.
        let pair_count = if child_count > 1.0 { rows_per_placement.sqrt() } else { 1.0 };
        let round_count = libm::log2(child_count.max(1.0));
        seconds += row_count
            * pair_count
            * (costs::SECONDS_PER_TABLE_ROW * child_count.max(1.0)
                + pass_seconds * (1.0 + round_count)
                + product_seconds * round_count);
        total_row_count += row_count;
        max_table_bytes = max_table_bytes.max(
            row_count * (BYTES_PER_TERM * estimate_term_count(node_count) + 8.0 * estimate_word_count(node_count)),
        );
        if let Some(parent) = decomposition.parents[step_index].map(|parent| &mut subtree_sizes[parent]) {
            parent.node_count += node_count;
            parent.child_count += 1.0;
            parent.max_child_size = parent.max_child_size.max(node_count);
        }
    }
    Cost { seconds, bytes: BYTES_PER_ROW * total_row_count + LIVE_TABLE_COUNT * max_table_bytes }
}

/// Returns an upper bound on the number of terms (one per total weight) in a table row's histogram.
fn compute_max_terms(model: &Model, task: &Task) -> f64 {
    let [min_level, _] = model.compute_level_bounds();
    match task.to_component_task(&min_level).objective {
        Objective::Total | Objective::EvaluateAt(_) => 1.0,
        Objective::Top(entry_count) | Objective::Bottom(entry_count) => entry_count as f64,
        Objective::AtMost(level) => (&level - &min_level).to_saturated_usize().unwrap_or(0) as f64 + 1.0,
        Objective::All | Objective::Exactly(_) => f64::MAX,
    }
}
