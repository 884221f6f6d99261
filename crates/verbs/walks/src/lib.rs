//! The `walks` verb: counts the move sequences of a piece.

mod bound;
mod dag_dp;
mod engine;
mod jump;
mod planner;
mod problem;
mod recurrence;
mod scan;
mod segment_sums;
mod sequence;
mod shortest;
mod sparse;
mod stencil;
mod subgraph;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::{ControlFlow, RangeInclusive};

use boardcount_board::{Ambiguity, Board, Map, ResolvedStarts, Square};
use boardcount_math::progression::{LinearFunction, Progression};
use boardcount_math::recurrence::{SequenceTail, check_no_modulus};
use boardcount_math::{Modulus, Recurrence};
use boardcount_moves::{Area, Moves, SquareSelection, SquareSet};
use boardcount_piece::Piece;
use boardcount_runtime::error::{Message, message, option};
use boardcount_runtime::{AlternativePlanner, Computation, Error, Plan, Result, Run};
use num_bigint::BigUint;

use engine::CountPlan;
pub use problem::Length;
use problem::WalkProblem;
use sequence::SequencePlanner;
use subgraph::Subgraph;

/// Asks how many sequences of moves `piece` has on `board`. Squares may repeat, and the empty sequence is one walk.
///
/// ```
/// use boardcount::{Board, Run, walks};
///
/// let (knight, board) = ("knight".parse()?, Board::plain(8, 8)?);
/// let from_the_corner = walks(&knight, &board).from(board.square("a1")?);
/// assert_eq!(from_the_corner.count(4, &Run::new())?, 404u32.into());
/// # Ok::<(), boardcount::Error>(())
/// ```
///
/// The time is proportional to the number of moves times the number of squares that they can reach, and for an exact
/// count also to its number of digits. With a modulus, a huge number of moves takes time quadratic in the number of
/// open squares (cubic if the modulus is not prime).
pub fn walks<'a>(piece: &'a Piece, board: &'a Board) -> Walks<'a> {
    Walks { piece, board, start: StartSelection::Marked, ends: None, allows_stay: false, modulus: None }
}

/// A question about walks, made by [`walks`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Walks<'a> {
    piece: &'a Piece,
    board: &'a Board,
    start: StartSelection<'a>,
    ends: Option<SquareSelection<'a>>,
    allows_stay: bool,
    modulus: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
enum StartSelection<'a> {
    /// The start marks of the board.
    Marked,
    Squares(SquareSelection<'a>),
    Anywhere,
}

impl<'a> Walks<'a> {
    /// Starts on this square instead of the board's start mark.
    pub fn from(self, square: impl Into<Square>) -> Self {
        Self { start: StartSelection::Squares(SquareSelection::One(square.into())), ..self }
    }

    /// Sums over `squares` as the start, such as [`Board::starts`]. A duplicate counts once.
    pub fn from_among(self, squares: &'a [Square]) -> Self {
        Self { start: StartSelection::Squares(SquareSelection::Several(squares)), ..self }
    }

    /// Sums over every open square as the start.
    pub fn from_any(self) -> Self {
        Self { start: StartSelection::Anywhere, ..self }
    }

    /// Counts only the walks that end on this square.
    pub fn to(self, square: impl Into<Square>) -> Self {
        Self { ends: Some(SquareSelection::One(square.into())), ..self }
    }

    /// Counts only the walks that end on one of `squares`.
    pub fn to_among(self, squares: &'a [Square]) -> Self {
        Self { ends: Some(SquareSelection::Several(squares)), ..self }
    }

    /// Adds the null move, which stays on the same square.
    pub fn stay(self, allows_stay: bool) -> Self {
        Self { allows_stay, ..self }
    }

    /// Reduces the counts modulo `modulus`, which must be from 1 to 2^63 - 1.
    pub fn modulo(self, modulus: impl Into<Option<u64>>) -> Self {
        Self { modulus: modulus.into(), ..self }
    }

    /// The number of walks.
    pub fn count(&self, moves: impl Into<Length>, run: &Run) -> Result<BigUint> {
        let length = moves.into();
        self.with_problem(false, length, run, |problem| {
            self.build_count_computation(problem, length, run)?.execute(run)
        })
    }

    /// Calls `visit` with every `step`th value in `move_counts` and its number of walks, until `visit` breaks.
    ///
    /// The cost is about that of the last count alone. If a term is too large, the terms before it are visited first.
    pub fn sequence(
        &self,
        move_counts: RangeInclusive<u64>,
        step: u64,
        run: &Run,
        mut visit: impl FnMut(u64, BigUint) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        self.check_ambiguities(false, Length::Exactly(*move_counts.start()))?;
        let (mut remaining_lengths, modulus) = (Progression::new(move_counts, step)?, self.validate_modulus()?);
        while let Some(lengths) = remaining_lengths {
            let outcome = self.with_problem(false, lengths.last.into(), run, |problem| {
                let sequence_planner = SequencePlanner { problem, modulus, run };
                sequence_planner
                    .plan_first_batch(lengths, &mut visit)?
                    .map(|computation| computation.execute(run))
                    .transpose()
            })?;
            let control_flow = match outcome {
                Some(control_flow) => control_flow,
                // Counting the oversized term on its own produces the error that explains why.
                None => visit(lengths.first, self.count(lengths.first, run)?).map_continue(|()| lengths.first),
            };
            remaining_lengths = control_flow.continue_value().and_then(|last_length| lengths.skip_past(last_length));
        }
        Ok(())
    }

    /// The linear recurrence of the counts, where n is the number of moves. Fails on the plane, or with a modulus.
    ///
    /// Its order is at most the number of squares, and the time is about cubic in the order.
    pub fn recurrence(&self, run: &Run) -> Result<Recurrence> {
        self.plan_tail(LinearFunction::IDENTITY, run)?
            .execute(run)?
            .into_recurrence(|move_count| self.count(move_count, run), run)
    }

    /// Plans the recurrence of the tail of the sequence whose term n counts the walks of `length_function(n)` moves.
    #[doc(hidden)]
    pub fn plan_tail(&self, length_function: LinearFunction, run: &Run) -> Result<Computation<'static, SequenceTail>> {
        check_no_modulus(self.modulus)?;
        let plan_recurrence = |run: &Run| {
            self.with_problem(false, Length::Any, run, |problem| recurrence::plan_tail(problem, length_function, run))
        };
        run.plan_with_advice(|_| "a smaller board would need less".into(), plan_recurrence)
    }

    /// The number of walks that end on each square. Fails on the plane, or with [`Self::to`].
    pub fn map(&self, moves: impl Into<Length>, run: &Run) -> Result<Map<BigUint>> {
        let length = moves.into();
        self.with_problem(true, length, run, |problem| self.build_map_computation(problem, length, run)?.execute(run))
    }

    #[doc(hidden)]
    pub fn plan_count(&self, length: Length, run: &Run) -> Result<Plan> {
        self.with_problem(false, length, run, |problem| {
            self.build_count_computation(problem, length, run)?.into_plan(run)
        })
    }

    #[doc(hidden)]
    pub fn plan_map(&self, length: Length, run: &Run) -> Result<Plan> {
        self.with_problem(true, length, run, |problem| self.build_map_computation(problem, length, run)?.into_plan(run))
    }

    /// The plan of the first batch, which computes every term unless one is too large.
    #[doc(hidden)]
    pub fn plan_sequence(&self, lengths: Progression, run: &Run) -> Result<Plan> {
        self.with_problem(false, lengths.last.into(), run, |problem| {
            let sequence_planner = SequencePlanner { problem, modulus: self.validate_modulus()?, run };
            match sequence_planner.plan_first_batch(lengths, &mut |_, _| ControlFlow::Break(()))? {
                Some(computation) => computation.into_plan(run),
                None => self.plan_count(lengths.first.into(), run),
            }
        })
    }

    fn validate_modulus(&self) -> Result<Option<Modulus>> {
        self.modulus.map(Modulus::new).transpose()
    }

    /// Fails if the board has an unresolved ambiguity that could change the walks of this `length`.
    fn check_ambiguities(&self, is_per_square: bool, length: Length) -> Result<()> {
        let allows_zero_moves = self.allows_stay || !matches!(length, Length::Exactly(1..));
        let counts_every_vertex =
            matches!(self.start, StartSelection::Anywhere) && self.ends.is_none() && allows_zero_moves;
        if is_per_square || counts_every_vertex {
            self.board.check_resolved(Ambiguity::MissingVertices)?;
        }
        self.board.check_resolved(Ambiguity::RepeatedEdges)?;
        if length == Length::Shortest { self.board.check_resolved(Ambiguity::EdgeWeights) } else { Ok(()) }
    }

    fn with_problem<T>(
        &self,
        is_per_square: bool,
        max_length: Length,
        run: &Run,
        solve: impl FnOnce(&WalkProblem) -> Result<T>,
    ) -> Result<T> {
        self.ends.iter().try_for_each(|ends| ends.check_memory(run))?;
        let resolved_starts = match &self.start {
            StartSelection::Anywhere if self.board.as_grid().is_plane() => {
                return Err(Error::invalid("the plane has infinitely many start squares")
                    .with_advice(message!["give one, as in ", option("from").with_square(0, 0)]));
            }
            StartSelection::Anywhere => None,
            StartSelection::Marked => Some(self.board.resolve_starts(None)?),
            StartSelection::Squares(squares) => {
                Some(squares.check_memory(run).and_then(|()| self.board.resolve_starts(Some(squares.as_slice())))?)
            }
        };
        resolved_starts.iter().try_for_each(ResolvedStarts::check_independent_starts)?;
        let (board, starts) = match resolved_starts {
            Some(ResolvedStarts { board, starts, .. }) => (board, Some(SquareSet::new(starts))),
            None => (Cow::Borrowed(self.board), None),
        };
        let moves = Moves::from_board(&self.piece.moves, &board, run)?;
        self.check_ambiguities(is_per_square, max_length)?;
        let ends = self.ends.map(|ends| board.resolve_squares(ends.as_slice(), "ends")).transpose()?;
        let problem = WalkProblem::new(moves, self.allows_stay, starts, ends.map(SquareSet::new), is_per_square);
        let subgraph =
            if let Length::Exactly(move_count) = max_length { Subgraph::new(&problem, move_count) } else { None };
        solve(&subgraph.as_ref().map(|subgraph| subgraph.restrict_problem(&problem)).unwrap_or(problem))
    }

    fn build_count_computation<'p>(
        &self,
        problem: &'p WalkProblem,
        length: Length,
        run: &Run,
    ) -> Result<Computation<'p, BigUint>> {
        if length == Length::Shortest && self.ends.is_none() {
            return Err(Error::invalid(message![
                option("moves").with_keyword("min"),
                " needs ",
                option("to"),
                " or ",
                option("map")
            ]));
        }
        let (_, computation) = self.select_solver(problem, length, run)?;
        Ok(computation.map(|mut counts| Ok(counts.pop().unwrap_or_default())))
    }

    fn build_map_computation<'p>(
        &'p self,
        problem: &'p WalkProblem,
        length: Length,
        run: &Run,
    ) -> Result<Computation<'p, Map<BigUint>>> {
        let grid = if problem.subgraph_vertices.is_some() { self.board.as_grid() } else { problem.moves.grid };
        if grid.is_plane() || self.ends.is_some() {
            let cause = "a map shows every square of a bounded board, so ";
            return Err(Error::invalid(message![
                cause,
                option("map"),
                " cannot be combined with the plane or ",
                option("to")
            ]));
        }
        run.check_memory(Map::<BigUint>::estimate_bytes(&grid), "the map")?;
        let (area, computation) = self.select_solver(problem, length, run)?;
        Ok(computation.map(move |mut counts| {
            let find_index = |square| area.find_index(problem.to_subgraph_square(square)?, &problem.moves.grid);
            let mut take_count = |square| counts.get_mut(find_index(square)?).map(std::mem::take);
            Ok(Map::from_fn(&grid, |square| take_count(square).unwrap_or_default()))
        }))
    }

    /// Returns the planner's choice, with the memory of any map added to its cost.
    fn select_solver<'p>(&self, problem: &'p WalkProblem, length: Length, run: &Run) -> Result<CountPlan<'p>> {
        let modulus = self.validate_modulus()?;
        let map_bytes = if problem.is_per_square { Map::<BigUint>::estimate_bytes(&problem.moves.grid) } else { 0.0 };
        let plan_count = move |modulus: Option<Modulus>, run: &Run| {
            let (area, mut computation) = planner::select_solver(problem, length, modulus, run)?;
            computation.plan.cost.bytes += map_bytes;
            Ok((area, computation))
        };
        let build_advice = move |alternatives: &AlternativePlanner| {
            let plan_with_modulus = |run: &Run| Ok(plan_count(Some(Modulus::new(Modulus::SUGGESTED_VALUE)?), run)?.1);
            let modulus_option = (modulus.is_none() && alternatives.is_feasible(plan_with_modulus))
                .then(|| option("mod").with_number("1e9+7"));
            let size_advice =
                if problem.moves.grid.is_plane() { "fewer moves" } else { "fewer moves or a smaller board" };
            Message::suggest_alternatives(modulus_option.into_iter().collect(), size_advice)
        };
        let mut area = Area::ORIGIN;
        let computation = run.plan_with_advice(build_advice, |run| {
            let (planned_area, computation) = plan_count(modulus, run)?;
            area = planned_area;
            Ok(computation)
        })?;
        Ok((area, computation))
    }
}
