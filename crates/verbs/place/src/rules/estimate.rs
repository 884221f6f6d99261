//! Fast estimates of the number of placements on a graph, and of the number of states of its sweep.
//!
//! They determine a sweep's order, which must be the same on every platform, so they use the logarithms of `libm`.

use std::ops::Range;

use boardcount_graph::Graph;
use boardcount_graph::order::{Cut, Order, Profile};
use boardcount_math::{sort_short_list, sort_short_list_by_key};

use super::attacked_sets;
use super::steps::Refinements;

/// Estimates log2 of the number of placements on `vertices`, by a mean-field approximation.
///
/// Each vertex is assumed free with the probability that its earlier neighbours are independently empty. That is exact
/// on paths and cliques, and within a few percent on lattices. `empty_probabilities` must be all ones, and is restored.
pub(crate) fn estimate_subset_bits(
    graph: &Graph,
    vertices: impl Iterator<Item = u32> + Clone,
    empty_probabilities: &mut [f64],
) -> f64 {
    let mut bits = 0.0;
    for vertex in vertices.clone() {
        let free_probability: f64 =
            graph.neighbours(vertex).iter().map(|&other| empty_probabilities[other as usize]).product();
        empty_probabilities[vertex as usize] = 1.0 / (1.0 + free_probability);
        bits += libm::log2(1.0 + free_probability);
    }
    vertices.for_each(|vertex| empty_probabilities[vertex as usize] = 1.0);
    bits
}

pub(crate) fn estimate_total_bits(graph: &Graph) -> f64 {
    estimate_subset_bits(graph, graph.vertices(), &mut vec![1.0; graph.len()])
}

/// Returns the exponent that a greedy placement has in the generating polynomial, ignoring covering constraints. It is
/// usually slightly below the maximum.
pub(crate) fn compute_greedy_power(graph: &Graph, refinements: &Refinements, order: &Order) -> usize {
    let order_power = compute_greedy_power_in_order(graph, refinements, &order.vertices);
    if !graph.has_skewed_degrees() {
        return order_power;
    }
    // An order that starts with a hub, as on a star, gives a far lower power.
    let mut vertices_by_degree = order.vertices.clone();
    sort_short_list_by_key(&mut vertices_by_degree, |&vertex| graph.neighbours(vertex).len());
    order_power.max(compute_greedy_power_in_order(graph, refinements, &vertices_by_degree))
}

fn compute_greedy_power_in_order(graph: &Graph, refinements: &Refinements, vertices: &[u32]) -> usize {
    let (mut is_selected, mut total_power) = (vec![false; graph.len()], 0);
    for &vertex in vertices {
        let power = refinements.get_power(vertex);
        let is_occupied = power > 0 && graph.neighbours(vertex).iter().all(|&other| !is_selected[other as usize]);
        is_selected[vertex as usize] = is_occupied;
        total_power += if is_occupied || power < 0 { power.unsigned_abs() as usize } else { 0 };
    }
    total_power
}

/// Returns the size of a greedy clique cover, which is an upper bound on the size of a placement.
pub(crate) fn compute_size_bound(graph: &Graph) -> usize {
    let (mut is_covered, mut clique_count, mut clique) = (vec![false; graph.len()], 0, Vec::new());
    for vertex in graph.vertices() {
        if is_covered[vertex as usize] {
            continue;
        }
        clique_count += 1;
        clique.clear();
        for &other in graph.neighbours(vertex).iter().filter(|&&other| other > vertex) {
            if !is_covered[other as usize] && clique.iter().all(|&member| graph.has_edge(other, member)) {
                is_covered[other as usize] = true;
                clique.push(other);
            }
        }
    }
    clique_count
}

/// Bounds the states at each cut by the placements on its boundary.
pub(crate) fn estimate_profile(graph: &Graph, order: &Order) -> Profile {
    let mut empty_probabilities = vec![1.0; graph.len()];
    Profile::new(graph, order, |boundary| {
        estimate_subset_bits(graph, boundary.iter().copied(), &mut empty_probabilities)
    })
}

/// Adjusts `profile` for the merging of states that attack the same squares, by sampling its widest and its middle cut.
pub(super) fn calibrate_profile(profile: &Profile, graph: &Graph, order: &Order) -> Profile {
    let widest_cut = profile.cuts.iter().max_by(|a, b| a.bits.total_cmp(&b.bits));
    let sampled_cuts = widest_cut.into_iter().chain(profile.cuts.get(profile.cuts.len() / 2));
    calibrate_at_cuts(sampled_cuts.copied().collect(), profile, graph, order)
}

/// Like [`calibrate_profile`] with more samples, which is accurate enough to compare similar orders.
pub(super) fn calibrate_profile_precisely(profile: &Profile, graph: &Graph, order: &Order) -> Profile {
    const SAMPLE_COUNT: usize = 10;
    let mut widest_cuts = profile.cuts.clone();
    sort_short_list(&mut widest_cuts, |a, b| b.bits.total_cmp(&a.bits));
    widest_cuts.truncate(SAMPLE_COUNT);
    calibrate_at_cuts(widest_cuts, profile, graph, order)
}

fn calibrate_at_cuts(sampled_cuts: Vec<Cut>, profile: &Profile, graph: &Graph, order: &Order) -> Profile {
    // Outside this range sampling is skipped. Above it, no merging makes the sweep feasible.
    const SAMPLED_STATE_RANGE: Range<f64> = 3e5..1e30;
    // With no samples, the ratio is 1.
    let (mut merged_bits, mut unmerged_bits) = (1e-9, 1e-9);
    for cut in sampled_cuts.into_iter().filter(|_| SAMPLED_STATE_RANGE.contains(&profile.max_state_count())) {
        let attacker_lists = order.vertices[cut.position..].iter().map(|&vertex| graph.neighbours(vertex));
        if let Some(bits) =
            attacked_sets::estimate_bits(graph, attacker_lists, &order.compute_positions(), cut.position)
        {
            (merged_bits, unmerged_bits) = (merged_bits + bits, unmerged_bits + cut.bits);
        }
    }
    profile.with_estimates(|cut| cut.bits * merged_bits / unmerged_bits)
}
