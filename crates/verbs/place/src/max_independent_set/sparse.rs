//! Branch and reduce, for sparse graphs (as in Akiba and Iwata, 2016).
//!
//! Each node applies the reduction rules, solves its smaller components separately, and bounds the largest by a clique
//! cover. It then branches on a vertex of maximum degree, with and without a piece. A node costs a few passes over its
//! edges.

use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;

use boardcount_math::sort_short_list_by_key;
use boardcount_runtime::Result;

use super::branch_and_bound::{SearchTree, search_subtree};
use super::kernel::Kernel;
use super::reduce::{Reducer, RuleSet};
use super::search::WorkBudget;

/// The work of a node other than reduction, in passes over its graph.
const PASSES_PER_NODE: usize = 6;

/// Holds the graph at the root of the search tree.
pub(super) struct SparseSearch(pub(super) Kernel);

impl SearchTree for SparseSearch {
    type Node = Kernel;

    fn create_root(&self) -> Kernel {
        self.0.clone()
    }

    fn max_node_bytes(&self) -> f64 {
        (size_of::<Kernel>() + 8 * self.0.steps_per_pass()) as f64
    }

    /// A deeper node has fewer vertices, so the average node takes half of `max_node_bytes`.
    fn max_pending_nodes(&self) -> usize {
        self.0.len() / 2
    }

    fn expand_node(
        &self,
        mut kernel: Kernel,
        best_size: usize,
        children: &mut Vec<Kernel>,
        budget: &mut WorkBudget,
    ) -> Result<usize> {
        Reducer::new(&mut kernel, RuleSet::All).apply_rules(usize::MAX);
        budget.charge_steps(kernel.step_count + PASSES_PER_NODE * kernel.steps_per_pass())?;
        let (mut components, mut piece_count) = (kernel.split_into_components(), kernel.piece_count);
        sort_short_list_by_key(&mut components, Kernel::len);
        let upper_bounds: Vec<usize> = components.iter().map(Kernel::compute_upper_bound).collect();
        let (Some(mut largest_component), mut remaining_bound) = (components.pop(), upper_bounds.iter().sum::<usize>())
        else {
            return Ok(piece_count);
        };
        for (component, upper_bound) in components.into_iter().zip(upper_bounds) {
            if piece_count + remaining_bound <= best_size {
                return Ok(0);
            }
            remaining_bound -= upper_bound;
            // A component whose size is at most this cannot improve on `best_size`, whatever the other components
            // contribute.
            let threshold_size = best_size.saturating_sub(piece_count + remaining_bound);
            let size = AtomicUsize::new(threshold_size);
            search_subtree(self, component, &size, budget)?;
            match size.into_inner() {
                size if size == threshold_size => return Ok(0),
                size => piece_count += size,
            }
        }
        if piece_count + remaining_bound > best_size {
            largest_component.piece_count = piece_count;
            children.extend(create_branches(largest_component));
        }
        Ok(piece_count)
    }
}

/// Returns the two children: with a piece on a vertex of maximum degree, and without.
fn create_branches(mut without_piece: Kernel) -> [Kernel; 2] {
    let get_degree = |vertex: u32| without_piece.neighbours(vertex).len();
    let max_degree = without_piece.vertices().map(get_degree).max();
    let candidates = without_piece.vertices().filter(|&vertex| Some(get_degree(vertex)) == max_degree);
    let compute_tie_break_key =
        |&vertex: &u32| Reverse(without_piece.neighbours(vertex).iter().map(|&other| get_degree(other)).sum::<usize>());
    let vertex = candidates.min_by_key(compute_tie_break_key).expect("a component is not empty");
    let (mut with_piece, mirrors) = (without_piece.clone(), find_mirrors(&without_piece, vertex));
    with_piece.place_piece(vertex);
    without_piece.remove_vertex(vertex);
    mirrors.into_iter().for_each(|mirror| without_piece.remove_vertex(mirror));
    [with_piece, without_piece]
}

/// If no maximum placement contains `vertex`, each contains two of its neighbours. So none contains a *mirror* of
/// `vertex`: a vertex at distance 2 whose non-neighbours among those neighbours form a clique (Fomin, Grandoni and
/// Kratsch, 2009).
fn find_mirrors(kernel: &Kernel, vertex: u32) -> Vec<u32> {
    let (neighbours, mut is_seen) = (kernel.neighbours(vertex), vec![false; kernel.len()]);
    neighbours.iter().chain([&vertex]).for_each(|&neighbour| is_seen[neighbour as usize] = true);
    let has_edge = |a: u32, b: &u32| kernel.neighbours(a).contains(b);
    let is_mirror = |&other: &u32| {
        let non_neighbours = neighbours.iter().filter(|neighbour| !has_edge(other, neighbour));
        non_neighbours.clone().all(|&a| non_neighbours.clone().all(|b| a == *b || has_edge(a, b)))
    };
    let second_neighbours = neighbours.iter().flat_map(|&neighbour| kernel.neighbours(neighbour)).copied();
    second_neighbours
        .filter(|&other| !std::mem::replace(&mut is_seen[other as usize], true))
        .filter(is_mirror)
        .collect()
}
