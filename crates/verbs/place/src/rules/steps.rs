//! Encodes conflicts and covering constraints as steps of the sweep.
//!
//! Each vertex is a step with two branches. It may stay empty, which changes nothing. Or, if the flags that mark it as
//! attacked are off, it may take a piece, which sets the flags of the vertices that it attacks and multiplies the
//! generating polynomial by its variable x.
//!
//! A covering constraint has a flag that marks it as satisfied. A piece on any member sets it, and the last member may
//! stay empty only if it is set.

use boardcount_graph::Graph;
use boardcount_graph::order::Order;
use boardcount_math::JaggedArray;
use boardcount_sweep::{Branch, Flag, Steps, StepsBuilder};

/// A vertex whose degree exceeds both this and four times the mean is a hub. It sets one flag that marks it as
/// occupied, instead of one for each neighbour.
pub(super) const HUB_DEGREE_THRESHOLD: usize = 32;

/// What the flags of a sweep's state represent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FlagEncoding {
    /// A flag means that a vertex ahead of the frontier is attacked. This needs a half to a tenth of the states that
    /// flags on the pieces behind it would.
    Attacked,
    /// A flag means that a rider's line is occupied; other conflicts are as in `Attacked`.
    Lines,
}

/// The constraints and weights that a sweep tracks in addition to the conflicts. The default has none.
#[derive(Clone, Default)]
pub(crate) struct Refinements {
    /// Each is sorted and non-empty.
    pub(crate) covering_constraints: JaggedArray,
    /// For each vertex, the power of x that a piece contributes. If it is negative, the empty branch contributes its
    /// absolute value instead. If the list is empty, every piece contributes 1.
    pub(crate) powers: Vec<i32>,
}

impl Refinements {
    pub(crate) fn get_power(&self, vertex: u32) -> i32 {
        self.powers.get(vertex as usize).copied().unwrap_or(1)
    }
}

/// Finds a vertex whose neighbours are exactly the other `members` of a covering constraint. Until its step, it is
/// attacked if and only if the constraint is satisfied, so the two share a flag.
fn find_flag_owner(members: &[u32], graph: &Graph) -> Option<u32> {
    let iter_other_members = |vertex: u32| members.iter().filter(move |&&member| member != vertex);
    let is_owner = |&vertex: &u32| {
        graph.neighbours(vertex).len() + 1 == members.len() && iter_other_members(vertex).eq(graph.neighbours(vertex))
    };
    members.iter().copied().find(is_owner)
}

/// Builds one step for each vertex of `order`. A marked branch places a piece. The covering constraints must be
/// distinct.
pub(super) fn build_steps(graph: &Graph, refinements: &Refinements, order: &Order, encoding: FlagEncoding) -> Steps {
    let (vertex_count, positions) = (graph.len() as u32, order.compute_positions());
    let get_attacked_flag = |step: u32| -> Flag { step };
    let get_occupied_hub_flag = |step: u32| -> Flag { vertex_count + step };
    let constraints = &refinements.covering_constraints;
    let get_line_flag = |line: &u32| -> Flag { 2 * vertex_count + constraints.len() as u32 + line };
    let get_satisfied_flag = |(members, constraint_index): (&[u32], u32)| -> Flag {
        find_flag_owner(members, graph)
            .map_or(2 * vertex_count + constraint_index, |owner| get_attacked_flag(positions[owner as usize]))
    };
    let satisfied_flags: Vec<Flag> = constraints.iter().zip(0..).map(get_satisfied_flag).collect();
    let find_last_step = |members: &[u32]| members.iter().map(|&member| positions[member as usize]).max();
    let last_steps: Vec<Option<u32>> = constraints.iter().map(find_last_step).collect();
    let constraints_by_vertex = constraints.to_inverted_index(graph.len());
    let max_regular_degree = HUB_DEGREE_THRESHOLD.max(8 * graph.edge_count() / graph.len());
    let is_hub = |step: u32| graph.neighbours(order.vertices[step as usize]).len() > max_regular_degree;

    let mut steps = StepsBuilder::default();
    let (mut neighbour_steps, mut required_flags, mut forbidden_flags, mut flags_to_set) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (step, &vertex) in (0..).zip(&order.vertices) {
        let lines = if encoding == FlagEncoding::Lines { graph.get_lines(vertex) } else { &[] };
        let shares_no_line = |other: u32| lines.iter().zip(graph.get_lines(other)).all(|(line, other)| line != other);
        neighbour_steps.clear();
        neighbour_steps.extend(
            graph
                .neighbours(vertex)
                .iter()
                .filter(|&&other| shares_no_line(other))
                .map(|&other| positions[other as usize]),
        );
        neighbour_steps.sort_unstable();
        let (earlier_steps, later_steps) =
            neighbour_steps.split_at(neighbour_steps.partition_point(|&other| other < step));

        forbidden_flags.clear();
        forbidden_flags.push(get_attacked_flag(step));
        forbidden_flags.extend(earlier_steps.iter().copied().filter(|&other| is_hub(other)).map(get_occupied_hub_flag));
        forbidden_flags.extend(lines.iter().map(get_line_flag));

        flags_to_set.clear();
        if is_hub(step) {
            flags_to_set.push(get_occupied_hub_flag(step));
        } else {
            flags_to_set.extend(later_steps.iter().copied().map(get_attacked_flag));
        }
        flags_to_set.extend(lines.iter().map(get_line_flag));

        required_flags.clear();
        for &constraint_index in &constraints_by_vertex[vertex as usize] {
            let is_last_member = last_steps[constraint_index as usize] == Some(step);
            if is_last_member { &mut required_flags } else { &mut flags_to_set }
                .push(satisfied_flags[constraint_index as usize]);
        }

        let [empty_power, occupied_power] = [-1, 1].map(|sign| (sign * refinements.get_power(vertex)).max(0) as u32);
        let empty_branch = Branch { needs_on: &required_flags, power: empty_power, ..Branch::default() };
        let piece_branch = Branch {
            needs_off: &forbidden_flags,
            sets: &flags_to_set,
            power: occupied_power,
            is_marked: true,
            ..Branch::default()
        };
        steps.push(&[empty_branch, piece_branch]);
    }
    steps.build(order.row_ends.clone())
}
