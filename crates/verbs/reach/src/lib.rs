//! The `reach` verb: reachable squares, distances and shortest paths.

mod bfs;
mod exact_length;
mod goals;
mod interval_dilation;
mod planner;
mod problem;
mod route;
mod segment_search;
mod sequence;
#[cfg(test)]
mod tests;
mod tiles;
mod visited;

use std::ops::{ControlFlow, RangeInclusive};

use boardcount_board::{Ambiguity, Board, Map, Square};
use boardcount_math::progression::Progression;
use boardcount_moves::{Moves, SquareSelection, SquareSet};
use boardcount_piece::{Hop, Piece};
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Computation, Error, Plan, Result, Run};

use problem::ReachProblem;

/// Asks where `piece` can get to on `board`.
///
/// ```
/// use boardcount::{Board, Run, reach};
///
/// let (knight, board, run) = ("knight".parse()?, Board::plain(8, 8)?, Run::new());
/// let from_the_corner = reach(&knight, &board).from((7, 0));
/// assert_eq!(from_the_corner.within(1).count(&run)?, 3);
/// assert_eq!(from_the_corner.moves_to((0, 7), &run)?, Some(6));
/// # Ok::<(), boardcount::Error>(())
/// ```
///
/// Time and memory depend on the number of squares reached, not on the area of the board.
pub fn reach<'a>(piece: &'a Piece, board: &'a Board) -> Reach<'a> {
    Reach { piece, board, starts: None, max_moves: None, is_exact_length: false, allows_stay: false }
}

/// A question about reachable squares, made by [`reach`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Reach<'a> {
    piece: &'a Piece,
    board: &'a Board,
    starts: Option<SquareSelection<'a>>,
    max_moves: Option<u64>,
    is_exact_length: bool,
    allows_stay: bool,
}

impl<'a> Reach<'a> {
    /// Starts on this square instead of the board's start mark.
    pub fn from(self, square: impl Into<Square>) -> Self {
        Self { starts: Some(SquareSelection::One(square.into())), ..self }
    }

    /// Starts on any of `squares`, such as [`Board::starts`]. Distances are measured from the nearest start.
    pub fn from_among(self, squares: &'a [Square]) -> Self {
        Self { starts: Some(SquareSelection::Several(squares)), ..self }
    }

    /// Allows at most `move_count` moves. By default there is no limit.
    pub fn within(self, move_count: u64) -> Self {
        Self { max_moves: Some(move_count), is_exact_length: false, ..self }
    }

    /// Asks for the squares on which a walk of exactly `move_count` moves can end.
    pub fn exactly(self, move_count: u64) -> Self {
        Self { max_moves: Some(move_count), is_exact_length: true, ..self }
    }

    /// Adds the null move, which stays on the same square. It affects only [`Self::exactly`].
    pub fn stay(self, allows_stay: bool) -> Self {
        Self { allows_stay, ..self }
    }

    /// The number of squares reached. A start counts, unless [`Self::exactly`] rules it out.
    pub fn count(&self, run: &Run) -> Result<u64> {
        self.with_problem(None, run, |problem| problem.plan_count(run)?.execute(run))
    }

    /// Calls `visit` with every `step`th value in `move_counts` and its number of squares, until `visit` breaks. Each
    /// value replaces the one given to [`Self::within`] or [`Self::exactly`].
    ///
    /// The cost is that of the last count alone. If a term is too large, the terms before it are visited first.
    pub fn sequence(
        &self,
        move_counts: RangeInclusive<u64>,
        step: u64,
        run: &Run,
        mut visit: impl FnMut(u64, u64) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let mut remaining_lengths = Progression::new(move_counts, step)?;
        while let Some(lengths) = remaining_lengths {
            let admitted_lengths = self.find_admitted_prefix(lengths, run)?;
            let question = self.with_max_moves(admitted_lengths.last);
            let control_flow = question.with_problem(None, run, |problem| {
                problem.plan_sequence(admitted_lengths, &mut visit, run)?.execute(run)
            })?;
            remaining_lengths = control_flow.continue_value().and_then(|last_length| lengths.skip_past(last_length));
        }
        Ok(())
    }

    /// The distance in moves to each open square, or `None` where it is unreachable. With [`Self::exactly`], every
    /// square reached has that number of moves. Fails on the plane.
    pub fn map(&self, run: &Run) -> Result<Map<Option<u64>>> {
        self.validate_map_request()?;
        self.with_problem(None, run, |problem| {
            let mut map = problem.plan_map(run)?.execute(run)?;
            if self.is_exact_length {
                map.values_mut().for_each(|distance| *distance = distance.and(self.max_moves));
            }
            Ok(map)
        })
    }

    /// The minimum number of moves to `square`; `None` if it is blocked or unreachable.
    pub fn moves_to(&self, square: impl Into<Square>, run: &Run) -> Result<Option<u64>> {
        self.moves_to_nearest(&[square.into()], run)
    }

    /// The minimum number of moves to any of `squares`.
    pub fn moves_to_nearest(&self, squares: &[Square], run: &Run) -> Result<Option<u64>> {
        self.with_problem(Some(squares), run, |problem| problem.plan_distance(run)?.execute(run))
    }

    /// The squares of one shortest route, both ends included. Straight routes are preferred, but the choice among them
    /// may change between releases.
    pub fn path_to(&self, square: impl Into<Square>, run: &Run) -> Result<Option<Vec<Square>>> {
        self.path_to_nearest(&[square.into()], run)
    }

    /// A shortest route to any of `squares`.
    pub fn path_to_nearest(&self, squares: &[Square], run: &Run) -> Result<Option<Vec<Square>>> {
        self.with_problem(Some(squares), run, |problem| problem.plan_route(run)?.execute(run))
    }

    /// The first reached square, in row-major order, at the maximum distance, and that distance. Fails with
    /// [`Self::exactly`].
    pub fn farthest(&self, run: &Run) -> Result<(Square, u64)> {
        self.validate_farthest_request()?;
        self.with_problem(None, run, |problem| problem.plan_farthest(run)?.execute(run))
    }

    #[doc(hidden)]
    pub fn plan_count(&self, run: &Run) -> Result<Plan> {
        self.with_problem(None, run, |problem| problem.plan_count(run)?.into_plan(run))
    }

    /// The plan of the first search, which computes every term unless one is too large.
    #[doc(hidden)]
    pub fn plan_sequence(&self, lengths: Progression, run: &Run) -> Result<Plan> {
        let admitted_lengths = self.find_admitted_prefix(lengths, run)?;
        let mut visit = |_, _| ControlFlow::Break(());
        self.with_max_moves(admitted_lengths.last)
            .with_problem(None, run, |problem| problem.plan_sequence(admitted_lengths, &mut visit, run)?.into_plan(run))
    }

    #[doc(hidden)]
    pub fn plan_map(&self, run: &Run) -> Result<Plan> {
        self.validate_map_request()?;
        self.with_problem(None, run, |problem| problem.plan_map(run)?.into_plan(run))
    }

    #[doc(hidden)]
    pub fn plan_moves_to(&self, squares: &[Square], run: &Run) -> Result<Plan> {
        self.with_problem(Some(squares), run, |problem| problem.plan_distance(run)?.into_plan(run))
    }

    #[doc(hidden)]
    pub fn plan_path_to(&self, squares: &[Square], run: &Run) -> Result<Plan> {
        self.with_problem(Some(squares), run, |problem| problem.plan_route(run)?.into_plan(run))
    }

    #[doc(hidden)]
    pub fn plan_farthest(&self, run: &Run) -> Result<Plan> {
        self.validate_farthest_request()?;
        self.with_problem(None, run, |problem| problem.plan_farthest(run)?.into_plan(run))
    }

    fn validate_farthest_request(&self) -> Result<()> {
        if self.is_exact_length {
            return Err(Error::invalid(message!["give only one of ", option("farthest"), " and ", option("exactly")]));
        }
        self.board.check_resolved(Ambiguity::EdgeWeights)
    }

    fn validate_map_request(&self) -> Result<()> {
        self.board.check_resolved(Ambiguity::MissingVertices)?;
        if self.is_exact_length { Ok(()) } else { self.board.check_resolved(Ambiguity::EdgeWeights) }
    }

    fn with_max_moves(&self, max_moves: u64) -> Self {
        Self { max_moves: Some(max_moves), ..*self }
    }

    /// Returns the longest prefix of `lengths` within the resource limits, or else the first term alone.
    fn find_admitted_prefix(&self, lengths: Progression, run: &Run) -> Result<Progression> {
        lengths.find_longest_prefix(|prefix| {
            self.with_max_moves(prefix.last).with_problem(None, run, |problem| Ok(problem.is_within_limits(run)))
        })
    }

    fn with_problem<T>(
        &self,
        goals: Option<&[Square]>,
        run: &Run,
        solve: impl FnOnce(ReachProblem) -> Result<T>,
    ) -> Result<T> {
        if self.is_exact_length && goals.is_some() {
            return Err(Error::invalid(message![
                option("exactly"),
                " counts squares, so it cannot be combined with ",
                option("to")
            ])
            .with_advice(message!["walks with ", option("to"), " counts the walks to a square"]));
        }
        self.starts
            .into_iter()
            .chain(goals.map(SquareSelection::Several))
            .try_for_each(|squares| squares.check_memory(run))?;
        let resolved_starts = self.board.resolve_starts(self.starts.as_ref().map(SquareSelection::as_slice))?;
        let goals = goals.map(|goals| self.board.resolve_squares(goals, "goals")).transpose()?;
        let moves = Moves::from_board(&self.piece.moves, &resolved_starts.board, run)?;
        if goals.is_some() {
            self.board.check_resolved(Ambiguity::EdgeWeights)?;
        }
        if moves.grid.is_plane() && self.max_moves.is_none() && goals.is_none() {
            let advice = message!["limit the ", option("moves"), ", or ask about one square with ", option("to")];
            return Err(Error::invalid("the plane has infinitely many squares").with_advice(advice));
        }
        // With the null move, a square reachable in fewer than `n` moves is also reachable in exactly `n`.
        let is_exact_length = self.is_exact_length && !self.allows_stay;
        // In all other cases, a move through another start is no better than a move from that start.
        if is_exact_length || !moves.lame_leaps.is_empty() || moves.rays.iter().any(|ray| ray.hop != Hop::Never) {
            resolved_starts.check_independent_starts()?;
        }
        let (starts, goals) = (SquareSet::new(resolved_starts.starts), goals.map(SquareSet::new));
        solve(ReachProblem { moves, starts, goals, max_moves: self.max_moves.unwrap_or(u64::MAX), is_exact_length })
    }
}

/// Plans the search for the minimum number of moves from any of `starts` to any of `goals`.
pub fn plan_distance<'a>(
    moves: &Moves<'a>,
    starts: &SquareSet,
    goals: &SquareSet,
    run: &Run,
) -> Result<Computation<'a, Option<u64>>> {
    let (moves, starts, goals) = (moves.clone(), starts.clone(), Some(goals.clone()));
    ReachProblem { moves, starts, goals, max_moves: u64::MAX, is_exact_length: false }.plan_distance(run)
}
