//! Tree decomposition by the minimum-degree elimination heuristic.
//!
//! The neighbours that a vertex has when it is eliminated are its *scope*, and are then connected into a clique. The
//! cost is one set operation per pair in a scope. The size of the largest scope equals the treewidth if that is 1 or 2,
//! and is usually close to it otherwise.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use boardcount_math::JaggedArray;
use rustc_hash::FxHashSet;

use super::adjacency::Graph;

/// A subgraph's treewidth is at most the graph's, so a much larger graph is first probed on this many vertices.
const PROBE_VERTEX_COUNT: usize = 4000;

pub struct TreeDecomposition {
    /// The vertices in elimination order.
    pub elimination_order: Vec<u32>,
    /// For each elimination step, the sorted vertices of its scope.
    pub scopes: JaggedArray,
    /// For each step, the first step that eliminates a vertex of its scope. `None` if the scope is empty.
    pub parents: Vec<Option<usize>>,
}

impl TreeDecomposition {
    /// Returns `None` as soon as a scope is larger than `max_width` or `is_within_budget`, which is called for each
    /// scope, returns false. Ties are broken by the highest vertex if `prefers_highest_vertex`, and otherwise by the
    /// lowest.
    pub fn new(
        graph: &Graph,
        max_width: usize,
        prefers_highest_vertex: bool,
        is_within_budget: &mut dyn FnMut(&[u32]) -> bool,
    ) -> Option<Self> {
        if graph.len() > 2 * PROBE_VERTEX_COUNT {
            Self::new(
                &graph.extract_central_subgraph(PROBE_VERTEX_COUNT),
                max_width,
                prefers_highest_vertex,
                &mut |_| true,
            )?;
        }
        let mut neighbours: Vec<FxHashSet<u32>> =
            graph.neighbours.iter().map(|adjacency_list| adjacency_list.iter().copied().collect()).collect();
        let compute_priority = |vertex: u32, degree: usize| {
            Reverse((degree, if prefers_highest_vertex { !vertex } else { vertex }, vertex))
        };
        let mut heap: BinaryHeap<_> =
            graph.vertices().map(|vertex| compute_priority(vertex, graph.neighbours(vertex).len())).collect();
        let (mut elimination_order, mut scopes, mut elimination_steps) =
            (Vec::new(), JaggedArray::new(), vec![None; graph.len()]);
        while let Some(Reverse((degree, _, vertex))) = heap.pop() {
            if elimination_steps[vertex as usize].is_some() || degree != neighbours[vertex as usize].len() {
                continue;
            }
            let mut scope: Vec<u32> = std::mem::take(&mut neighbours[vertex as usize]).into_iter().collect();
            scope.sort_unstable();
            if degree > max_width || !is_within_budget(&scope) {
                return None;
            }
            for &member in &scope {
                let member_neighbours = &mut neighbours[member as usize];
                member_neighbours.remove(&vertex);
                member_neighbours.extend(scope.iter().filter(|&&other| other != member));
                heap.push(compute_priority(member, member_neighbours.len()));
            }
            elimination_steps[vertex as usize] = Some(elimination_order.len());
            elimination_order.push(vertex);
            scopes.push(scope);
        }
        let find_parent = |scope: &[u32]| scope.iter().filter_map(|&member| elimination_steps[member as usize]).min();
        Some(Self { elimination_order, parents: scopes.iter().map(find_parent).collect(), scopes })
    }
}
