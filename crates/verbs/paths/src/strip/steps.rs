//! Converts a `PathProblem` to the steps of a transfer matrix.
//!
//! In each step a square enters the frontier and selects any of its moves to squares already there. Squares with no
//! remaining moves then leave. The frontier keeps its order, so a step refers to *slots* and is the same in every
//! layer.

use boardcount_math::sort_short_list_by_key;
use boardcount_runtime::Result;
use boardcount_strip::build_too_wide_error;
use boardcount_transfer::Step;

use super::state::{MAX_SLOTS, PathRules, Role, State};
use crate::path_problem::PathProblem;

#[derive(Clone, PartialEq)]
pub(super) struct VertexStep {
    rules: PathRules,
    /// The slot that the new square takes.
    slot: usize,
    links: Vec<Link>,
    /// The slots that leave the frontier, each with its square's role. They are in descending order, so that removing
    /// one does not shift those still to be removed.
    leaving_slots: Vec<(usize, Role)>,
}

/// The moves between the new square and the one in a slot. A path takes at most one of the two.
#[derive(Clone, Copy, PartialEq)]
struct Link {
    slot: usize,
    has_outgoing_arc: bool,
    has_incoming_arc: bool,
}

/// `positions` gives each vertex's index in the sweep order.
pub(super) fn build_steps(problem: &PathProblem, positions: &[usize]) -> Result<Vec<VertexStep>> {
    let rules = PathRules::new(problem.kind, problem.is_reversible);
    let mut vertex_order: Vec<u32> = problem.graph.vertices().collect();
    sort_short_list_by_key(&mut vertex_order, |&vertex| positions[vertex as usize]);
    let get_role = |vertex: u32| Role::new(problem.is_start[vertex as usize], problem.is_goal[vertex as usize]);
    let (mut frontier, mut steps) = (Vec::<u32>::new(), Vec::new());
    for (position, &vertex) in vertex_order.iter().enumerate() {
        let build_link = |(slot, &other): (usize, &u32)| {
            // If all moves are reversible, an edge's direction is determined only when the path is complete.
            let has_incoming_arc = !problem.is_reversible && problem.has_arc(other, vertex);
            let has_outgoing_arc = problem.has_arc(vertex, other);
            (has_outgoing_arc || has_incoming_arc).then_some(Link { slot, has_outgoing_arc, has_incoming_arc })
        };
        let (slot, links) = (frontier.len(), frontier.iter().enumerate().filter_map(build_link).collect());
        if slot == MAX_SLOTS {
            return Err(build_too_wide_error());
        }
        frontier.push(vertex);
        let has_no_later_neighbour =
            |vertex: u32| problem.graph.neighbours(vertex).iter().all(|&other| positions[other as usize] <= position);
        let leaving_slots = frontier.iter().enumerate().rev().filter(|&(_, &vertex)| has_no_later_neighbour(vertex));
        steps.push(VertexStep {
            rules,
            slot,
            links,
            leaving_slots: leaving_slots.map(|(slot, &vertex)| (slot, get_role(vertex))).collect(),
        });
        frontier.retain(|&vertex| !has_no_later_neighbour(vertex));
    }
    Ok(steps)
}

impl Step for VertexStep {
    type State = State;

    fn push_successors(&self, state: State, successors: &mut Vec<State>) {
        successors.extend(state.add_square(self.slot, self.rules));
        for &Link { slot, has_outgoing_arc, has_incoming_arc } in &self.links {
            for index in 0..successors.len() {
                let unlinked_state = successors[index];
                if has_outgoing_arc {
                    unlinked_state.add_edge(self.slot, slot, self.rules, successors);
                }
                if has_incoming_arc {
                    unlinked_state.add_edge(slot, self.slot, self.rules, successors);
                }
            }
        }
        for &(slot, role) in &self.leaving_slots {
            let previous_len = successors.len();
            (0..previous_len).for_each(|index| successors[index].remove_square(slot, role, self.rules, successors));
            successors.drain(..previous_len);
        }
    }

    fn is_accepting(state: &State) -> bool {
        state.is_complete
    }
}
