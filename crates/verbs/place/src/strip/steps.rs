//! A model as the steps of a transfer matrix (broken-profile DP). Each step decides whether one square holds a piece.
//!
//! A mask has a bit for each square by its distance in the sweep, where bit 0 is the current square.

use boardcount_runtime::Result;
use boardcount_strip::build_too_wide_error;
use boardcount_transfer::Step;

use crate::problem::FullModel;

type Mask = u64;

const CURRENT_SQUARE_BIT: Mask = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// The squares ahead that must be empty, those that must hold a piece, and those whose covering constraint is
    /// satisfied.
    forbidden: Mask,
    forced: Mask,
    satisfied: Mask,
    /// The squares behind whose covering constraint is not yet satisfied.
    unsatisfied: Mask,
    /// `None` if any number of pieces is allowed.
    remaining_piece_count: Option<u64>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct SquareStep {
    must_be_occupied: bool,
    must_be_empty: bool,
    has_constraint: bool,
    /// The squares ahead that conflict with this square, and those in its orbit under a symmetry.
    conflicts: Mask,
    orbit: Mask,
    /// The squares whose covering constraint a piece here satisfies. This square counts as behind.
    covers_ahead: Mask,
    covers_behind: Mask,
    /// The squares behind whose covering constraint no later piece can satisfy.
    expiring: Mask,
}

impl State {
    pub(super) fn new(piece_count: Option<u64>) -> Self {
        Self { forbidden: 0, forced: 0, satisfied: 0, unsatisfied: 0, remaining_piece_count: piece_count }
    }
}

/// `representatives` is as in `BurnsideTerm`, and `positions` gives each vertex's index in the sweep.
pub(super) fn build_steps(
    FullModel { model, fixed_vertices, .. }: &FullModel,
    representatives: &[u32],
    positions: &[usize],
) -> Result<Vec<SquareStep>> {
    let get_position = |vertex: &u32| positions[*vertex as usize];
    let get_distance_bit =
        |distance: usize| CURRENT_SQUARE_BIT.checked_shl(distance as u32).ok_or_else(build_too_wide_error);
    let mut steps = vec![SquareStep::default(); positions.len()];
    fixed_vertices.occupied.iter().for_each(|vertex| steps[get_position(vertex)].must_be_occupied = true);
    fixed_vertices.empty.iter().for_each(|vertex| steps[get_position(vertex)].must_be_empty = true);
    for (vertex, &position) in (0..).zip(positions) {
        for other_position in model
            .conflicts
            .neighbours(vertex)
            .iter()
            .map(get_position)
            .filter(|&other_position| other_position > position)
        {
            steps[position].conflicts |= get_distance_bit(other_position - position)?;
        }
    }
    for (&position, representative) in positions
        .iter()
        .zip(representatives.iter().map(get_position))
        .filter(|&(&position, representative)| position != representative)
    {
        steps[position.min(representative)].orbit |= get_distance_bit(position.abs_diff(representative))?;
    }
    // In an unreduced model, covering constraint `i` belongs to vertex `i`.
    for (&position, members) in positions.iter().zip(model.covering_constraints.iter()) {
        steps[position].has_constraint = true;
        for member_position in members.iter().map(get_position) {
            let SquareStep { covers_ahead, covers_behind, .. } = &mut steps[member_position];
            *(if member_position < position { covers_ahead } else { covers_behind }) |=
                get_distance_bit(position.abs_diff(member_position))?;
        }
        let last_position = members.iter().map(get_position).fold(position, usize::max);
        steps[last_position].expiring |= get_distance_bit(last_position - position)?;
    }
    Ok(steps)
}

impl SquareStep {
    /// Advances `state` to the next square, or returns `None` if it violates a constraint.
    fn advance_state(&self, state: State) -> Option<State> {
        let State { forbidden, forced, satisfied, unsatisfied, .. } = state;
        let is_feasible = unsatisfied & self.expiring == 0 && (forbidden & forced) >> 1 == 0;
        is_feasible.then_some(State {
            forbidden: forbidden >> 1,
            forced: forced >> 1,
            satisfied: satisfied >> 1,
            ..state
        })
    }
}

impl Step for SquareStep {
    type State = State;

    fn push_successors(&self, state: State, next_states: &mut Vec<State>) {
        let is_unsatisfied = self.has_constraint && state.satisfied & CURRENT_SQUARE_BIT == 0;
        let state = State { unsatisfied: state.unsatisfied << 1 | Mask::from(is_unsatisfied), ..state };
        if !self.must_be_occupied && state.forced & CURRENT_SQUARE_BIT == 0 {
            next_states.extend(self.advance_state(State { forbidden: state.forbidden | self.orbit, ..state }));
        }
        if !self.must_be_empty && state.forbidden & CURRENT_SQUARE_BIT == 0 && state.remaining_piece_count != Some(0) {
            next_states.extend(self.advance_state(State {
                forbidden: state.forbidden | self.conflicts,
                forced: state.forced | self.orbit,
                satisfied: state.satisfied | self.covers_ahead,
                unsatisfied: state.unsatisfied & !self.covers_behind,
                remaining_piece_count: state.remaining_piece_count.map(|remaining_count| remaining_count - 1),
            }));
        }
    }

    fn is_accepting(state: &State) -> bool {
        state.remaining_piece_count.is_none_or(|remaining_count| remaining_count == 0)
    }
}
