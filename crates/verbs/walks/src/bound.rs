//! A proven upper bound on the number of walks, which determines the number of primes for an exact count.

use boardcount_moves::{Digraph, DigraphLimits};
use boardcount_runtime::{Result, Run};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::problem::WalkProblem;

/// Below this many bits, the tighter bound would cost more than it saves.
const MIN_BITS_TO_REFINE: f64 = if cfg!(test) { 20.0 } else { 50_000.0 };
const MAX_SQUARES: usize = 1 << 17;

/// Returns an upper bound on the bit length of any count of walks of `length` moves.
pub(super) fn compute_bit_bound(problem: &WalkProblem, length: u64, run: &Run) -> Result<f64> {
    let start_count = problem.starts.as_ref().map_or(problem.moves.grid.area(), |starts| starts.len() as f64);
    let start_bits = start_count.max(1.0).log2();
    let degree_bound_bits = start_bits + length as f64 * problem.compute_max_degree().max(1.0).log2();
    // Only irreversible moves can make the count much smaller than this bound.
    let limits = if problem.moves.is_reversible() {
        DigraphLimits::for_estimate(MAX_SQUARES)
    } else {
        DigraphLimits::for_solver(MAX_SQUARES)
    };
    let graph = if degree_bound_bits > MIN_BITS_TO_REFINE { problem.build_digraph(length, limits, run)? } else { None };
    let refined_bits =
        graph.map_or(degree_bound_bits, |graph| start_bits + compute_scc_bit_bound(&graph, problem, length as f64));
    // The margin covers floating-point rounding.
    Ok(degree_bound_bits.min(refined_bits) * (1.0 + 1e-9))
}

/// A walk passes through a chain of strongly connected components (Kosaraju's algorithm). If no component has an
/// internal out-degree above 1, the count is polynomial in `length`, and even 10^18 moves have an exact answer.
fn compute_scc_bit_bound(graph: &Digraph, problem: &WalkProblem, length: f64) -> f64 {
    let arcs =
        (0u32..).zip(&graph.successors).flat_map(|(from, successors)| successors.iter().map(move |&to| (from, to)));
    let mut digraph = DiGraph::<(), ()>::new();
    graph.squares.iter().for_each(|_| _ = digraph.add_node(()));
    digraph.extend_with_edges(arcs);
    // For each square whose component can reach an end: the component, and the longest chain of components from it.
    let mut component_labels: Vec<Option<(usize, u32)>> = vec![None; graph.squares.len()];
    let (mut max_internal_degree, mut max_degree, mut max_chain_len) = (1, 1, 0);
    // The components come in reverse topological order.
    for (component_index, members) in kosaraju_scc(&digraph).iter().enumerate() {
        let iter_successor_lists = || members.iter().map(|member| &graph.successors[member.index()]);
        let max_successor_chain_len = iter_successor_lists()
            .flatten()
            .filter_map(|&to| component_labels[to as usize])
            .map(|(_, chain_len)| chain_len)
            .max();
        let contains_end = members.iter().any(|member| problem.is_end(graph.squares[member.index()]));
        let Some(chain_len) = max_successor_chain_len.or(contains_end.then_some(0)) else { continue };
        members.iter().for_each(|member| component_labels[member.index()] = Some((component_index, chain_len + 1)));
        for successors in iter_successor_lists() {
            let internal_successors = successors.iter().filter(|&&to| {
                component_labels[to as usize].is_some_and(|(other_index, _)| other_index == component_index)
            });
            (max_internal_degree, max_degree) =
                (max_internal_degree.max(internal_successors.count()), max_degree.max(successors.len()));
        }
        max_chain_len = max_chain_len.max(chain_len);
    }
    // Each transition between components is a choice of a time and of a move.
    length * (max_internal_degree as f64).log2()
        + f64::from(max_chain_len) * ((length + 1.0) * max_degree as f64 + 1.0).log2()
}
