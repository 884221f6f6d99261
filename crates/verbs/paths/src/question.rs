//! The public API for questions about paths.

use std::path::Path;

use boardcount_board::{Board, Square};
use boardcount_math::Recurrence;
use boardcount_math::progression::LinearFunction;
use boardcount_moves::SquareSelection;
use boardcount_piece::Piece;
use boardcount_runtime::{Result, Run};
use boardcount_strip::{RecurrenceOptions, Side, Strip};
use num_bigint::BigUint;

use super::listing::PathList;
use super::path_problem::PathKind;
use super::request::Objective;
use super::spec::{PathSpec, Start};

/// Creates a question that counts the self-avoiding walks of `piece` on `board`. Moves may cross each other, and a
/// single square is a path of zero moves.
///
/// ```
/// use boardcount::{Board, PathLength, Run, paths};
///
/// let (knight, wazir, board, run) = ("knight".parse()?, "wazir".parse()?, Board::plain(6, 6)?, Run::new());
/// let tours = paths(&knight, &board).closed(true).tour(true).undirected(true);
/// assert_eq!(tours.count(PathLength::Any, &run)?, 9862u32.into());
///
/// let across = paths(&wazir, &board).from((0, 0)).to((-1, -1));
/// assert_eq!(across.count(10, &run)?, 252u32.into());
/// assert_eq!(across.longest(&run)?, Some(34));
/// # Ok::<(), boardcount::Error>(())
/// ```
///
/// The time grows about threefold per square of the board's width, and faster if moves cross. For short paths it is
/// proportional to their number. Except on a strip, the paths may use at most 4 million squares and 30 million moves.
pub fn paths<'a>(piece: &'a Piece, board: &'a Board) -> Paths<'a> {
    let spec = PathSpec { piece, board, start: Start::Marked, ends: None, kind: PathKind::default() };
    Paths { spec, modulus: None, verify: false, checkpoint_directory: None, is_size_only: false }
}

/// A question about paths, made by [`paths`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Paths<'a> {
    pub(super) spec: PathSpec<'a>,
    pub(super) modulus: Option<u64>,
    pub(super) verify: bool,
    pub(super) checkpoint_directory: Option<&'a Path>,
    /// Whether only the length of the longest path is requested, without its count.
    pub(super) is_size_only: bool,
}

/// The number of moves of a path. An integer converts to [`Self::Exactly`]. A cycle has as many moves as squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathLength {
    /// All lengths together.
    Any,
    /// Exactly this number of moves.
    Exactly(u64),
    /// The maximum number of moves of any path.
    Longest,
}

impl From<u64> for PathLength {
    fn from(move_count: u64) -> Self {
        Self::Exactly(move_count)
    }
}

#[doc(hidden)]
impl PathLength {
    pub fn to_objective(self) -> Objective {
        match self {
            Self::Any => Objective::Total,
            Self::Exactly(move_count) => Objective::Exactly(move_count),
            Self::Longest => Objective::Longest,
        }
    }
}

impl<'a> Paths<'a> {
    fn with_start(self, start: Start<'a>) -> Self {
        Self { spec: PathSpec { start, ..self.spec }, ..self }
    }

    fn with_ends(self, ends: SquareSelection<'a>) -> Self {
        Self { spec: PathSpec { ends: Some(ends), ..self.spec }, ..self }
    }

    fn with_kind(self, kind: PathKind) -> Self {
        Self { spec: PathSpec { kind, ..self.spec }, ..self }
    }

    /// Starts on this square instead of the board's start mark.
    pub fn from(self, square: impl Into<Square>) -> Self {
        self.with_start(Start::At(SquareSelection::One(square.into())))
    }

    /// Sums over `squares` as the start. Duplicates count once.
    pub fn from_among(self, squares: &'a [Square]) -> Self {
        self.with_start(Start::At(SquareSelection::Several(squares)))
    }

    /// Sums over every open square as the start.
    pub fn from_any(self) -> Self {
        self.with_start(Start::Anywhere)
    }

    /// Counts only the paths that end on this square.
    pub fn to(self, square: impl Into<Square>) -> Self {
        self.with_ends(SquareSelection::One(square.into()))
    }

    /// Counts only the paths that end on one of these squares.
    pub fn to_among(self, squares: &'a [Square]) -> Self {
        self.with_ends(SquareSelection::Several(squares))
    }

    /// Counts cycles of three or more squares instead. A cycle has a direction, but no start or end.
    pub fn closed(self, is_closed: bool) -> Self {
        self.with_kind(PathKind { is_closed, ..self.spec.kind })
    }

    /// Counts only the paths that visit every open square (Hamiltonian paths or cycles).
    pub fn tour(self, is_tour: bool) -> Self {
        self.with_kind(PathKind { is_tour, ..self.spec.kind })
    }

    /// Counts a path and its reverse once. Every move must be reversible.
    pub fn undirected(self, is_undirected: bool) -> Self {
        self.with_kind(PathKind { is_undirected, ..self.spec.kind })
    }

    /// Reduces the counts by a modulus from 1 to 2^63 - 1.
    pub fn modulo(self, modulus: impl Into<Option<u64>>) -> Self {
        Self { modulus: modulus.into(), ..self }
    }

    /// Repeats the count in a different way, and fails if the results differ.
    pub fn verify(self, verify: bool) -> Self {
        Self { verify, ..self }
    }

    /// Saves each finished pass of a count in the checkpoint `directory`, and resumes from it. A directory belongs to
    /// one question.
    pub fn work(self, directory: impl Into<Option<&'a Path>>) -> Self {
        Self { checkpoint_directory: directory.into(), ..self }
    }

    /// Returns the number of paths of the given `length`.
    pub fn count(&self, length: impl Into<PathLength>, run: &Run) -> Result<BigUint> {
        Ok(self
            .compute_entries(length.into().to_objective(), run)?
            .pop()
            .map(|(_, path_count)| path_count)
            .unwrap_or_default())
    }

    /// Returns each number of moves from 0 to the maximum, with its path count. Returns `[(0, 0)]` if there is no path.
    pub fn counts(&self, run: &Run) -> Result<Vec<(u64, BigUint)>> {
        self.compute_entries(Objective::ByMoves, run)
    }

    /// Returns the number of moves of the longest path, or `None` if there is no path.
    pub fn longest(&self, run: &Run) -> Result<Option<u64>> {
        Ok(self.with_size_only().compute_entries(Objective::Longest, run)?.pop().map(|(move_count, _)| move_count))
    }

    /// Returns the linear recurrence of the counts as one `side` of a plain board grows. `length` must be a number or
    /// [`PathLength::Any`].
    ///
    /// The board supplies the other side and the wrapping. A start or an end with a negative coordinate keeps its
    /// distance from the far edge. The piece's range along the strip must be finite, and neither a modulus nor a
    /// checkpoint directory may be set.
    pub fn recurrence(&self, length: impl Into<PathLength>, side: Side, run: &Run) -> Result<Recurrence> {
        let (length, strip) = (length.into(), Strip::from_board(side, self.spec.board)?);
        let options = RecurrenceOptions {
            modulus: self.modulus,
            checkpoint_directory: self.checkpoint_directory,
            verify: self.verify,
        };
        let tail_computation = options.plan_sequence_tail(
            LinearFunction::IDENTITY,
            |is_verification| self.build_strip_problem(length.to_objective(), strip.clone(), is_verification),
            run,
        )?;
        let count_at_length =
            |n| Paths { spec: PathSpec { board: &strip.build_board(n)?, ..self.spec }, ..*self }.count(length, run);
        tail_computation.execute(run)?.into_recurrence(count_at_length, run)
    }

    /// Iterates over the paths of the given `length`, once each, in an order that may change between releases.
    pub fn list(&self, length: impl Into<PathLength>, run: &Run) -> Result<PathList> {
        self.plan_listing(length.into(), None, run)?.execute(run)
    }

    /// Returns an infinite iterator of uniformly random paths of the given `length`. Fails if there is no such path.
    /// Within one release, a `seed` gives the same samples on every machine.
    pub fn sample(&self, length: impl Into<PathLength>, seed: u64, run: &Run) -> Result<PathList> {
        self.plan_listing(length.into(), Some(seed), run)?.execute(run)
    }
}
