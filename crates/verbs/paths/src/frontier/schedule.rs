//! Converts a vertex order into steps.
//!
//! A vertex is replaced on the frontier by its new neighbours, those of later rows first. On a planar board the slots
//! then run along the cut, and no two path segments cross.

use std::cmp::Reverse;

use boardcount_graph::order::Order;
use boardcount_math::sort_short_list_by_key;

use super::contraction::ContractedGraph;
use super::pattern::{self, HUB_SLOT, MAX_SLOTS, Stage};
use super::step::{Direction, Link, Role, Step};
use super::values::LengthTracking;
use crate::path_problem::PathProblem;

/// The inputs that define a sweep, apart from its vertex order.
#[derive(Clone, Copy)]
pub(super) struct SweepContext<'a> {
    pub(super) problem: &'a PathProblem,
    pub(super) contracted_graph: &'a ContractedGraph,
    pub(super) length_tracking: LengthTracking,
    /// Whether a path and its reverse are counted as one.
    pub(super) merges_reversals: bool,
}

/// Which digits a slot can hold.
#[derive(Clone, Copy)]
pub(super) struct AllowedDigits {
    pub(super) may_be_free: bool,
    pub(super) may_be_end: bool,
    pub(super) may_be_full: bool,
}

/// The frontier as it moves along an order.
pub(super) struct FrontierCursor<'a> {
    context: SweepContext<'a>,
    order: &'a Order,
    /// Each vertex's index in `order`.
    positions: Vec<u32>,
    /// The vertex in each slot except the hub's.
    frontier: Vec<u32>,
    /// The number of processed neighbours of each vertex.
    processed_degrees: Vec<u32>,
    processed_count: usize,
    /// The insertion index for a vertex that is not on the frontier.
    insert_index: usize,
    remaining_start_count: usize,
    remaining_goal_count: usize,
    /// A bit for each stage that is reachable so far.
    reachable_stage_mask: u8,
}

impl SweepContext<'_> {
    pub(super) fn first_stage(self) -> Stage {
        if self.problem.kind.is_closed { Stage::HasBothEnds } else { Stage::NeedsBoth }
    }

    fn can_have_role(self, vertex: u32, role: Role) -> bool {
        self.get_roles(vertex).iter().any(|&candidate| candidate == role || candidate == Role::Either)
    }

    fn get_roles(self, vertex: u32) -> &'static [Role] {
        let (problem, vertex) = (self.problem, self.contracted_graph.get_original_vertex(vertex) as usize);
        match (problem.is_start[vertex], problem.is_goal[vertex]) {
            _ if !problem.is_terminal(vertex) => &[],
            (true, false) => &[Role::Start],
            (false, _) => &[Role::Goal],
            (true, true) if self.merges_reversals => &[Role::Either],
            (true, true) => &[Role::Start, Role::Goal],
        }
    }
}

impl AllowedDigits {
    pub(super) fn count_digits(self, is_reversible: bool) -> f64 {
        let end_digit_count = if is_reversible { 1 } else { 2 };
        (u8::from(self.may_be_free) + end_digit_count * u8::from(self.may_be_end) + u8::from(self.may_be_full)).into()
    }
}

impl<'a> FrontierCursor<'a> {
    pub(super) fn new(context: SweepContext<'a>, order: &'a Order) -> Self {
        let count_with_role =
            |role| order.vertices.iter().filter(|&&vertex| context.can_have_role(vertex, role)).count();
        Self {
            context,
            order,
            positions: order.compute_positions(),
            frontier: Vec::new(),
            processed_degrees: vec![0; order.vertices.len()],
            processed_count: 0,
            insert_index: 0,
            remaining_start_count: count_with_role(Role::Start),
            remaining_goal_count: count_with_role(Role::Goal),
            reachable_stage_mask: 1 << context.first_stage() as u8 | 1 << Stage::Complete as u8,
        }
    }

    pub(super) fn frontier(&self) -> &[u32] {
        &self.frontier
    }

    pub(super) fn get_allowed_digits(&self, vertex: u32) -> AllowedDigits {
        let processed_degree = self.processed_degrees[vertex as usize] as usize;
        let hub_degree = usize::from(!self.context.get_roles(vertex).is_empty());
        let remaining_degree =
            self.context.contracted_graph.graph.neighbours(vertex).len() - processed_degree + hub_degree;
        AllowedDigits {
            may_be_free: !self.context.problem.kind.is_tour || remaining_degree >= 2,
            may_be_end: processed_degree >= 1 && remaining_degree >= 1,
            may_be_full: processed_degree >= 2,
        }
    }

    /// Returns the next vertex's step, or `None` if the frontier no longer fits in a pattern.
    pub(super) fn next_step(&mut self) -> Option<Step> {
        let SweepContext { problem, contracted_graph, length_tracking, .. } = self.context;
        let (position, vertex) = (self.processed_count, self.order.vertices[self.processed_count]);
        self.processed_count += 1;
        let neighbours = contracted_graph.graph.neighbours(vertex).iter().copied();
        let later_neighbours: Vec<u32> =
            neighbours.filter(|&other_vertex| self.positions[other_vertex as usize] as usize > position).collect();
        let mut inserted_vertices: Vec<u32> = later_neighbours
            .iter()
            .copied()
            .filter(|&other_vertex| self.processed_degrees[other_vertex as usize] == 0)
            .collect();
        sort_short_list_by_key(&mut inserted_vertices, |&other_vertex| self.compute_sort_key(other_vertex));
        let frontier_index = self.frontier.iter().position(|&other_vertex| other_vertex == vertex);
        let starts_row = self.order.row_ends.binary_search(&position).is_ok();
        let insert_index = frontier_index.unwrap_or(if starts_row { 0 } else { self.insert_index });
        self.insert_index = insert_index + inserted_vertices.len();
        self.frontier.splice(
            insert_index..insert_index + usize::from(frontier_index.is_some()),
            inserted_vertices.iter().copied(),
        );
        if self.frontier.len() >= MAX_SLOTS {
            return None;
        }
        let (visited_shift, skipped_shift) =
            length_tracking.get_length_shifts(contracted_graph.members[vertex as usize].len() as u32);
        let mut step = Step {
            slot: insert_index as u8 + 1,
            is_on_frontier: frontier_index.is_some(),
            inserted_count: inserted_vertices.len() as u8,
            links: Vec::new(),
            may_skip: !problem.kind.is_tour,
            visited_shift,
            skipped_shift,
            forbidden_end_mask: 0,
            forbidden_free_mask: 0,
            live_stage_mask: 0,
        };
        later_neighbours.into_iter().for_each(|other_vertex| self.add_links(&mut step, vertex, other_vertex));
        self.add_hub_links(&mut step, vertex);
        Some(step)
    }

    /// Returns a key that sorts later rows first. In an order without rows, each vertex is its own row.
    fn compute_sort_key(&self, vertex: u32) -> (Reverse<usize>, usize) {
        let (position, row_ends) = (self.positions[vertex as usize] as usize, &self.order.row_ends);
        let row = if row_ends.len() > 1 { row_ends.partition_point(|&end| end <= position) } else { position };
        (Reverse(row), position)
    }

    fn add_links(&mut self, step: &mut Step, vertex: u32, other_vertex: u32) {
        let SweepContext { problem, contracted_graph, .. } = self.context;
        let slot = 1 + self
            .frontier
            .iter()
            .position(|&frontier_vertex| frontier_vertex == other_vertex)
            .expect("the neighbour is on the frontier") as u8;
        if problem.is_reversible {
            step.links.push(Link { slot, direction: Direction::Both, role: None });
        } else {
            let (original_vertex, other_original_vertex) =
                (contracted_graph.get_original_vertex(vertex), contracted_graph.get_original_vertex(other_vertex));
            step.links.extend(problem.has_arc(original_vertex, other_original_vertex).then_some(Link {
                slot,
                direction: Direction::Out,
                role: None,
            }));
            step.links.extend(problem.has_arc(other_original_vertex, original_vertex).then_some(Link {
                slot,
                direction: Direction::In,
                role: None,
            }));
        }
        self.processed_degrees[other_vertex as usize] += 1;
        let digits = self.get_allowed_digits(other_vertex);
        step.forbidden_end_mask |= pattern::encode_digit((!digits.may_be_end).into(), slot);
        step.forbidden_free_mask |= pattern::encode_digit((!digits.may_be_free).into(), slot);
    }

    fn add_hub_links(&mut self, step: &mut Step, vertex: u32) {
        self.remaining_start_count -= usize::from(self.context.can_have_role(vertex, Role::Start));
        self.remaining_goal_count -= usize::from(self.context.can_have_role(vertex, Role::Goal));
        let previous_stage_mask = self.reachable_stage_mask;
        for &role in self.context.get_roles(vertex) {
            let direction = match role {
                _ if self.context.problem.is_reversible => Direction::Both,
                Role::Start => Direction::In,
                Role::Goal | Role::Either => Direction::Out,
            };
            step.links.push(Link { slot: HUB_SLOT, direction, role: Some(role) });
            let reached_stages = Stage::ALL.into_iter().filter(|&stage| previous_stage_mask >> stage as u8 & 1 == 1);
            reached_stages
                .filter_map(|stage| role.advance_stage(stage))
                .for_each(|stage| self.reachable_stage_mask |= 1 << stage as u8);
        }
        let (has_start, has_goal) = (self.remaining_start_count > 0, self.remaining_goal_count > 0);
        let can_finish = |stage: &Stage| match stage {
            Stage::NeedsBoth => has_start && has_goal,
            Stage::NeedsGoal => has_goal,
            Stage::NeedsStart => has_start,
            Stage::NeedsEither => has_start || has_goal,
            Stage::HasBothEnds => self.processed_count < self.order.vertices.len(),
            Stage::Complete => true,
        };
        step.live_stage_mask = self.reachable_stage_mask
            & Stage::ALL.into_iter().filter(can_finish).map(|stage| 1 << stage as u8).sum::<u8>();
    }
}
