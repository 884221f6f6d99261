//! A problem on a strip of any length. At each of a few lengths it is converted to a model, and then to transfer matrix
//! steps.

mod steps;

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result, Run};
use boardcount_strip::{StepSequence, Strip, StripFeatures, StripProblem, SweepOrder};

use super::objective::Objective;
use super::orbits::{BurnsideTerm, list_burnside_terms};
use super::problem::Problem;
use super::symmetry::LinearMap;
use steps::{SquareStep, State};

/// Returns the piece count of `objective`, or `None` for any. Fails if a transfer matrix cannot count `objective`.
pub(super) fn get_piece_count(problem: Problem, objective: &Objective) -> Result<Option<u64>> {
    match objective {
        Objective::Total if !problem.is_weighted => Ok(None),
        Objective::Exactly(level)
            if !problem.is_weighted
                && let Some(piece_count) = level.to_saturated_usize() =>
        {
            Ok(Some(piece_count as u64))
        }
        _ => {
            let cause = "a recurrence needs one number of pieces or the total, without weights; give ";
            Err(Error::invalid(message![cause, option("k").with_count(3), " or ", option("total")]))
        }
    }
}

/// Builds `problem` on `strip` instead of its board. Each fixed square must be given relative to the nearer end of the
/// strip.
pub(super) fn build_strip_problem(
    problem: Problem,
    strip: Strip,
    piece_count: Option<u64>,
    is_verification: bool,
) -> Result<StripProblem> {
    let Problem {
        piece,
        board: _,
        rule,
        occupied,
        empty,
        is_weighted,
        required_symmetry,
        is_up_to_symmetry,
        has_no_shifts,
    } = problem;
    if problem.is_up_to_shifts() && (strip.is_ring() || LinearMap::is_hexagonal(&piece.captures)) {
        let cause = "the symmetries of this strip change with its length, so a recurrence of its classes needs ";
        return Err(Error::invalid(message![cause, option("no-shifts")]));
    }
    let features = StripFeatures {
        moves: &piece.captures,
        constrained_squares: [occupied, empty].concat(),
        has_symmetry_constraints: required_symmetry.is_some() || is_up_to_symmetry,
        requested_size: piece_count,
    };
    let (piece, occupied, empty) = (piece.clone(), occupied.to_vec(), empty.to_vec());
    StripProblem::new(strip, features, State::new(piece_count), move |strip, length, run| {
        // Fixed squares hardly change the cost, and on a strip that was narrowed for a cost estimate they could break a
        // symmetry.
        let (occupied, empty) = if strip.is_narrowed { Default::default() } else { (&occupied[..], &empty[..]) };
        let (piece, board) = (&piece, &strip.build_board(length)?);
        let problem = Problem {
            piece,
            board,
            rule,
            occupied,
            empty,
            is_weighted,
            required_symmetry,
            is_up_to_symmetry,
            has_no_shifts,
        };
        build_step_sequences(problem, strip, length, is_verification, run)
    })
}

/// Builds the steps of each term of Burnside's lemma, for the strip of this `length`.
fn build_step_sequences(
    problem: Problem,
    strip: &Strip,
    length: u64,
    is_verification: bool,
    run: &Run,
) -> Result<Vec<StepSequence<SquareStep>>> {
    let full_model = problem.build_full_model(run)?;
    let get_layer = |vertex: usize| strip.get_layer_index(full_model.squares[vertex]);
    let build_sequence = |BurnsideTerm { representatives, multiplicity }| {
        let is_far_from_representative = |(vertex, &representative): (usize, &u32)| {
            get_layer(vertex).abs_diff(get_layer(representative as usize)) > length / 2
        };
        let is_folded = strip.is_ring() || representatives.iter().enumerate().any(is_far_from_representative);
        let positions = strip.compute_sweep_positions(
            &full_model.squares,
            length,
            SweepOrder { is_folded, is_reversed: is_verification },
        );
        Ok(StepSequence { steps: steps::build_steps(&full_model, &representatives, &positions)?, multiplicity })
    };
    list_burnside_terms(problem, &full_model, usize::MAX, run)?.into_iter().map(build_sequence).collect()
}
