//! The primal graph of the covering constraints, and estimates of the states that they add to a sweep.

use boardcount_graph::Graph;
use boardcount_graph::order::{Order, Profile};
use boardcount_math::JaggedArray;
use petgraph::unionfind::UnionFind;

use super::{attacked_sets, estimate};

/// The members of each constraint form a clique if that gives at most about this many edges in total.
const MAX_CLIQUE_EDGES: u64 = 1 << 20;
/// A constraint with at most this many members always forms a clique, and never belongs to a hub.
const SMALL_CONSTRAINT_SIZE: usize = 10;

/// A constraint with more than this many times the mean number of members belongs to a hub.
const HUB_SIZE_RATIO: usize = 4;

/// The sweep's flag for a constraint is correlated with those of nearby constraints. On boards each adds about this
/// much to log2 of the number of states.
const BITS_PER_FLAG: f64 = 0.6;

/// Below this many states, a more accurate estimate costs more than it can save.
const MIN_STATES_FOR_SAMPLING: f64 = 2e3;
const SAMPLED_CUT_COUNT: usize = 5;

/// Returns `conflicts` plus edges that connect the members of each constraint. Its connected components can be counted
/// independently.
///
/// A hub's constraint has one flag wherever its members lie. So it adds only the edges needed to connect them, since
/// more would distort the choice of an order.
pub(crate) fn build_primal_graph(conflicts: &Graph, constraints: &JaggedArray) -> Graph {
    let max_regular_size =
        SMALL_CONSTRAINT_SIZE.max(HUB_SIZE_RATIO * constraints.items().len() / constraints.len().max(1));
    let (regular_constraints, hub_constraints): (Vec<&[u32]>, Vec<&[u32]>) =
        constraints.iter().partition(|members| members.len() <= max_regular_size);
    let can_use_cliques =
        regular_constraints.iter().map(|members| (members.len() as u64).pow(2) / 2).sum::<u64>() <= MAX_CLIQUE_EDGES;
    let mut edges: Vec<(u32, u32)> = conflicts.edges().collect();
    for members in regular_constraints {
        let max_edges_per_member =
            if can_use_cliques || members.len() <= SMALL_CONSTRAINT_SIZE { members.len() } else { 1 };
        for (position, &member) in members.iter().enumerate() {
            edges.extend(members[position + 1..].iter().take(max_edges_per_member).map(|&other| (member, other)));
        }
    }
    let mut component_sets = UnionFind::new(conflicts.len());
    edges.iter().filter(|_| !hub_constraints.is_empty()).for_each(|&(a, b)| _ = component_sets.union(a, b));
    let hub_edges = hub_constraints.iter().flat_map(|members| members.windows(2).map(|pair| (pair[0], pair[1])));
    edges.extend(hub_edges.filter(|&(a, b)| component_sets.union(a, b)));
    conflicts.with_edges(&edges)
}

/// Returns the positions of a constraint's first and last member.
fn compute_span(members: &[u32], positions: &[u32]) -> [usize; 2] {
    let member_positions = members.iter().map(|&member| positions[member as usize] as usize);
    [member_positions.clone().min(), member_positions.max()].map(Option::unwrap_or_default)
}

/// Bounds the states at each cut by the placements on its boundary, and by the assignments of the flags that are live
/// there.
pub(super) fn estimate_profile(conflicts: &Graph, constraints: &JaggedArray, order: &Order) -> Profile {
    let positions = order.compute_positions();
    let spans: Vec<[usize; 2]> = constraints.iter().map(|members| compute_span(members, &positions)).collect();
    let mut last_neighbour_positions: Vec<usize> =
        conflicts.neighbours.iter().map(|neighbours| compute_span(neighbours, &positions)[1]).collect();
    for (members, &[_, last]) in constraints.iter().zip(&spans) {
        members.iter().for_each(|&member| {
            last_neighbour_positions[member as usize] = last_neighbour_positions[member as usize].max(last)
        });
    }
    let mut empty_probabilities = vec![1.0; conflicts.len()];
    Profile::from_cut_estimates(conflicts.len(), conflicts.edge_count() + constraints.len(), |cut_position| {
        let boundary = order.vertices[..cut_position]
            .iter()
            .copied()
            .filter(|&vertex| last_neighbour_positions[vertex as usize] >= cut_position);
        let flag_count = spans.iter().filter(|&&[first, last]| first < cut_position && cut_position <= last).count();
        estimate::estimate_subset_bits(conflicts, boundary, &mut empty_probabilities)
            .min(BITS_PER_FLAG * flag_count as f64)
    })
}

/// Scales `profile` to fit sampled state counts at a few cuts. Each cut uses the ratio of the nearest sample.
pub(super) fn calibrate_profile(
    profile: &Profile,
    conflicts: &Graph,
    constraints: &JaggedArray,
    order: &Order,
) -> Profile {
    if profile.max_state_count() < MIN_STATES_FOR_SAMPLING {
        return profile.clone();
    }
    let positions = order.compute_positions();
    let spans: Vec<[usize; 2]> = constraints.iter().map(|members| compute_span(members, &positions)).collect();
    let mut ratios = Vec::new();
    for sample_index in 0..SAMPLED_CUT_COUNT {
        let cut = profile.cuts[(2 * sample_index + 1) * profile.cuts.len() / (2 * SAMPLED_CUT_COUNT)];
        let live_constraints =
            constraints.iter().zip(&spans).filter(|&(_, &[first, last])| first < cut.position && cut.position <= last);
        let mut live_constraints: Vec<&[u32]> = live_constraints.map(|(members, _)| members).collect();
        // Deciding constraints that share members consecutively reduces the variance of the estimate.
        let find_last_position = |members: &[u32]| {
            members
                .iter()
                .map(|&member| positions[member as usize] as usize)
                .filter(|&position| position < cut.position)
                .max()
        };
        live_constraints.sort_by_cached_key(|members| find_last_position(members));
        let bits = attacked_sets::estimate_bits(conflicts, live_constraints.into_iter(), &positions, cut.position);
        ratios.extend(bits.map(|bits| (cut.position, bits / cut.bits.max(1.0))));
    }
    profile.with_estimates(|cut| {
        let nearest_sample = ratios.iter().min_by_key(|(position, _)| position.abs_diff(cut.position));
        cut.bits * nearest_sample.map_or(1.0, |&(_, ratio)| ratio)
    })
}
