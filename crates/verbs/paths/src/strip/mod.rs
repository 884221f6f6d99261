//! Paths on a strip of any length, by the transfer-matrix method. At each of a few lengths the strip is converted to a
//! `PathProblem`, like any board, and then to steps.

mod state;
mod steps;

use boardcount_board::Square;
use boardcount_checkpoint::{Entries, verify_entries};
use boardcount_math::Modulus;
use boardcount_moves::SquareSelection;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Computation, Error, Result, Run};
use boardcount_strip::{LongStrip, StepSequence, Strip, StripFeatures, StripProblem, SweepOrder};
use num_bigint::BigUint;

use super::request::{CountRequest, LengthCounts, Objective};
use super::spec::{PathSpec, Start};
use state::State;

/// The start and end squares that a specification lists explicitly.
struct Endpoints {
    starts: Option<Vec<Square>>,
    ends: Option<Vec<Square>>,
}

impl Endpoints {
    fn from_spec(spec: PathSpec) -> Self {
        let starts = match spec.start {
            Start::At(starts) => Some(starts.as_slice().to_vec()),
            Start::Marked if !spec.kind.is_closed => spec.board.start().map(|start| vec![start]),
            Start::Marked | Start::Anywhere => None,
        };
        Self { starts, ends: spec.ends.map(|ends| ends.as_slice().to_vec()) }
    }

    fn try_map(&self, transform: impl Fn(&[Square]) -> Result<Vec<Square>>) -> Result<Self> {
        let [starts, ends] = [&self.starts, &self.ends].map(|squares| squares.as_deref().map(&transform).transpose());
        Ok(Self { starts: starts?, ends: ends? })
    }

    /// Returns `spec` with its starts and ends replaced by these.
    fn apply_to<'a>(&'a self, spec: PathSpec<'a>) -> PathSpec<'a> {
        let start = self.starts.as_deref().map_or(spec.start, |starts| Start::At(SquareSelection::Several(starts)));
        PathSpec { start, ends: self.ends.as_deref().map(SquareSelection::Several), ..spec }
    }
}

/// Builds the problem on `strip`, which replaces the board of `spec`. The starts and ends must be anchored, as defined
/// by [`Strip`].
pub(super) fn build_strip_problem(
    spec: PathSpec,
    strip: Strip,
    objective: Objective,
    is_verification: bool,
) -> Result<StripProblem> {
    if matches!(objective, Objective::ByMoves | Objective::Longest) {
        let cause = "a recurrence needs either the total of all paths or a single length, as in ";
        return Err(Error::invalid(message![cause, option("moves").with_count(3)]));
    }
    let (endpoints, piece, kind) = (Endpoints::from_spec(spec), spec.piece.clone(), spec.kind);
    let constrained_squares = endpoints.starts.iter().chain(&endpoints.ends).flatten().copied().collect();
    let features = StripFeatures {
        moves: &spec.piece.moves,
        constrained_squares,
        has_symmetry_constraints: false,
        requested_size: objective.max_moves(),
    };
    let start = if matches!(spec.start, Start::Anywhere) { Start::Anywhere } else { Start::Marked };
    StripProblem::new(strip, features, State::new(objective.max_moves()), move |strip, length, run| {
        let endpoints =
            endpoints.try_map(|squares| Ok(squares.iter().map(|&square| strip.clamp_square(square)).collect()))?;
        let board = strip.build_board(length)?;
        let problem = endpoints
            .apply_to(PathSpec { piece: &piece, board: &board, start, ends: None, kind })
            .build_unpruned_problem(run)?;
        let sweep_order = SweepOrder { is_folded: strip.is_ring(), is_reversed: is_verification };
        let steps =
            steps::build_steps(&problem, &strip.compute_sweep_positions(&problem.squares, length, sweep_order))?;
        Ok(vec![StepSequence { steps, multiplicity: 1 }])
    })
}

/// Plans the count by the transfer matrix, with verification if `verify` is set. Uses `plan_general_solver` instead if
/// the board is not a long strip, or if its plan is cheaper.
pub(super) fn plan_count_or_general<'a>(
    spec: PathSpec,
    request: CountRequest,
    verify: bool,
    plan_general_solver: impl FnOnce() -> Result<Computation<'a, Entries>>,
    run: &Run,
) -> Result<Computation<'a, Entries>> {
    let long_strip = LongStrip::from_board(spec.board)
        .filter(|_| matches!(request.objective, Objective::Total | Objective::Exactly(_)));
    let Some(long_strip) = long_strip else { return plan_general_solver() };
    spec.resolve_squares(request.objective)?;
    let endpoints = Endpoints::from_spec(spec).try_map(|squares| long_strip.anchor_squares(squares))?;
    let build_problem = |is_verification| {
        build_strip_problem(endpoints.apply_to(spec), long_strip.strip.clone(), request.objective, is_verification)
    };
    let build_entries = move |request: CountRequest, count: BigUint| {
        request.build_entries(LengthCounts::from([(request.objective.max_moves().unwrap_or(0), count)]))
    };
    let add_verification = |computation: Computation<'a, BigUint>| {
        let computation = computation.map(move |count| Ok(build_entries(request, count)));
        if !verify {
            return Ok(computation);
        }
        let check_request = CountRequest { modulus: Some(Modulus::select_check_modulus(request.modulus)), ..request };
        let check_computation = long_strip.plan_count(&build_problem(true)?, check_request.modulus, run)?;
        let verified_computation = computation.and_then(check_computation.cost(), move |entries, progress| {
            verify_entries(
                &entries,
                request.modulus,
                &build_entries(check_request, check_computation.execute_admitted(progress)?),
            )
            .map(|()| entries)
        });
        Ok(verified_computation.map_method_name(|name| format!("{name}; checked from its other end")))
    };
    long_strip.plan_count_or_alternative(
        build_problem(false),
        request.modulus,
        add_verification,
        plan_general_solver,
        run,
    )
}
