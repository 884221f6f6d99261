//! The public `place` question, with a method for each kind of answer.

use std::path::Path;

use boardcount_board::{Board, Map, Square};
use boardcount_math::Recurrence;
use boardcount_math::progression::LinearFunction;
use boardcount_piece::Piece;
use boardcount_runtime::{Result, Run};
use boardcount_strip::{RecurrenceOptions, Side, Strip};
use num_bigint::BigUint;

use super::enumeration::Placements;
use super::objective::Objective;
use super::pieces::{Load, Pieces};
use super::problem::Problem;
use super::request::Request;
use super::rules::Rule;
use super::symmetry::Symmetry;

/// Asks in how many ways identical pieces can stand on `board` so that none attacks another, or under another
/// [rule](Place::rule).
///
/// ```
/// use boardcount::{Board, Run, place};
///
/// let (king, board, run) = ("king".parse()?, Board::plain(3, 3)?, Run::new());
/// assert_eq!(place(&king, &board).count(2, &run)?, 16u8.into());
/// assert_eq!(place(&king, &board).total(&run)?, 35u8.into());
/// assert_eq!(place(&king, &board).top(2, &run)?, [(3, 8u8.into()), (4, 1u8.into())]);
/// # Ok::<(), boardcount::Error>(())
/// ```
///
/// For leapers, time and memory are exponential in the board's shorter side: about 1.6 times more for each column with
/// kings. For most riders the time is proportional to the number of placements. Lame leapers and hoppers are rejected.
pub fn place<'a>(piece: &'a Piece, board: &'a Board) -> Place<'a> {
    Place(Request {
        problem: Problem::new(piece, board),
        modulus: None,
        should_verify: false,
        checkpoint_directory: None,
        is_size_only: false,
    })
}

/// A question about placements, returned by [`place`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Place<'a>(#[doc(hidden)] pub Request<'a>);

impl<'a> Place<'a> {
    /// Sets the rule that determines which sets of squares are placements.
    ///
    /// ```
    /// use boardcount::{Board, Rule, Run, place};
    ///
    /// let (queen, board) = ("queen".parse()?, Board::plain(8, 8)?);
    /// assert_eq!(place(&queen, &board).rule(Rule::Dominating).bottom(1, &Run::new())?, [(5, 4860u16.into())]);
    /// # Ok::<(), boardcount::Error>(())
    /// ```
    pub fn rule(self, rule: Rule) -> Self {
        self.with_problem(Problem { rule, ..self.0.problem })
    }

    /// Counts only the placements that have a piece on each of these open squares. k includes those pieces.
    pub fn occupied(self, squares: &'a [Square]) -> Self {
        self.with_problem(Problem { occupied: squares, ..self.0.problem })
    }

    /// Counts only the placements that have no piece on these open squares. The rule still holds for them.
    pub fn empty(self, squares: &'a [Square]) -> Self {
        self.with_problem(Problem { empty: squares, ..self.0.problem })
    }

    /// Counts only the placements that are invariant under `symmetry`. It must preserve the open squares, the joined
    /// edges, the piece's captures, and any weights and fixed squares.
    pub fn symmetric(self, symmetry: impl Into<Option<Symmetry>>) -> Self {
        self.with_problem(Problem { required_symmetry: symmetry.into(), ..self.0.problem })
    }

    /// Counts placements once if they differ by a symmetry of the question: a rotation or reflection, followed by any
    /// shift across joined edges. It cannot be used with a map, list or sample, or with points or a graph.
    pub fn inequivalent(self, is_up_to_symmetry: bool) -> Self {
        self.with_problem(Problem { is_up_to_symmetry, ..self.0.problem })
    }

    /// Leaves the shifts out of [`Self::inequivalent`], so that only rotations and reflections remain.
    pub fn no_shifts(self, has_no_shifts: bool) -> Self {
        self.with_problem(Problem { has_no_shifts, ..self.0.problem })
    }

    fn with_problem(self, problem: Problem<'a>) -> Self {
        Self(Request { problem, ..self.0 })
    }

    /// Reduces the counts by a modulus from 1 to 2^63 - 1. It never changes which sizes are listed.
    pub fn modulo(self, modulus: impl Into<Option<u64>>) -> Self {
        Self(Request { modulus: modulus.into(), ..self.0 })
    }

    /// Counts a second time by an independent computation, and fails with
    /// [`CheckFailed`](boardcount_runtime::ErrorKind::CheckFailed) if the results differ.
    pub fn verify(self, should_verify: bool) -> Self {
        Self(Request { should_verify, ..self.0 })
    }

    /// Writes each finished pass of a count to the checkpoint `directory`, and resumes from the passes already there.
    ///
    /// A directory belongs to one question, and is rejected for any other. Maps, lists and samples cannot be
    /// checkpointed.
    pub fn work(self, directory: impl Into<Option<&'a Path>>) -> Self {
        Self(Request { checkpoint_directory: directory.into(), ..self.0 })
    }

    /// The number of placements of exactly `k` pieces.
    pub fn count(&self, k: u64, run: &Run) -> Result<BigUint> {
        self.0.compute_count(&Pieces::Exactly(k).into(), run)
    }

    /// The number of placements of any number of pieces, including zero.
    pub fn total(&self, run: &Run) -> Result<BigUint> {
        self.0.compute_count(&Pieces::Any.into(), run)
    }

    /// Each k from 0 to the largest that has a placement, with its count. With no placement at all, it is `[(0, 0)]`.
    pub fn counts(&self, run: &Run) -> Result<Vec<(u64, BigUint)>> {
        self.count_by_size(Objective::All, run)
    }

    /// The last `size_count` entries of [`Self::counts`], at a far lower cost. `size_count` must be at least 1.
    pub fn top(&self, size_count: u64, run: &Run) -> Result<Vec<(u64, BigUint)>> {
        self.count_by_size(Objective::try_top(size_count)?, run)
    }

    /// `size_count` entries of [`Self::counts`], from the smallest k that has a placement. `size_count` must be at
    /// least 1.
    pub fn bottom(&self, size_count: u64, run: &Run) -> Result<Vec<(u64, BigUint)>> {
        self.count_by_size(Objective::try_bottom(size_count)?, run)
    }

    /// The number of pieces that `k` selects, for example with [`Pieces::Max`]. Returns `None` if there is no such
    /// entry of [`Self::counts`], or no placement.
    pub fn size(&self, k: Pieces, run: &Run) -> Result<Option<u64>> {
        Ok(self.0.compute_size(&k.into(), run)?.and_then(|size| size.0.to_u64()))
    }

    /// The recurrence of the counts of `k` pieces, or of [`Pieces::Any`], as one `side` of a plain board grows.
    ///
    /// The board gives the other side and the joined edges. A fixed square with a negative coordinate keeps its
    /// distance from the far edge. The piece's range along the strip must be limited, and a modulus or checkpoint
    /// directory is rejected. The time grows with about the cube of the order, which for kings grows 1.6 times with
    /// each square of width.
    pub fn recurrence(&self, k: impl Into<Pieces>, side: Side, run: &Run) -> Result<Recurrence> {
        let (Self(request), load) = (self, Load::from(k.into()));
        let strip = Strip::from_board(side, request.problem.board)?;
        let options = RecurrenceOptions {
            modulus: request.modulus,
            checkpoint_directory: request.checkpoint_directory,
            verify: request.should_verify,
        };
        let tail_computation = options.plan_sequence_tail(
            LinearFunction::IDENTITY,
            |is_verification| request.build_strip_problem(&load, strip.clone(), is_verification),
            run,
        )?;
        let count_at_length = |length| {
            let board = strip.build_board(length)?;
            Request { problem: Problem { board: &board, ..request.problem }, ..*request }.compute_count(&load, run)
        };
        tail_computation.execute(run)?.into_recurrence(count_at_length, run)
    }

    fn count_by_size(&self, objective: Objective, run: &Run) -> Result<Vec<(u64, BigUint)>> {
        let entries = self.0.plan_entries(objective, run)?.execute(run)?.into_iter();
        Ok(entries.map(|(size, count)| (size.to_saturated_usize().unwrap_or(0) as u64, count)).collect())
    }

    /// For each square, how many of the placements have a piece there. Points and graphs make one row, in the order of
    /// their file.
    ///
    /// It costs some tens of counts, and holds many layers of the sweep at once. A modulus saves nothing here.
    pub fn map(&self, k: impl Into<Pieces>, run: &Run) -> Result<Map<BigUint>> {
        self.0.compute_map(&Load::from(k.into()), run)
    }

    /// For each square, the fraction of the placements that have a piece there, as the nearest float. It is an error if
    /// there is no placement.
    pub fn shares(&self, k: impl Into<Pieces>, run: &Run) -> Result<Map<f64>> {
        self.0.plan_occupancy(&Load::from(k.into()), None, run)?.execute(run)?.compute_fractions()
    }

    /// Every placement once, in an order that may change between releases. They are generated lazily.
    ///
    /// ```
    /// use boardcount::{Board, Pieces, Run, Square, place};
    ///
    /// let (queen, board) = ("queen".parse()?, Board::plain(8, 8)?);
    /// let all: Vec<Vec<Square>> = place(&queen, &board).list(Pieces::Max, &Run::new())?.collect::<Result<_, _>>()?;
    /// assert_eq!((all.len(), all[0].len()), (92, 8));
    /// # Ok::<(), boardcount::Error>(())
    /// ```
    ///
    /// The first placement costs at most a few counts. If a depth-first search finds placements quickly, no count is
    /// needed.
    pub fn list(&self, k: impl Into<Pieces>, run: &Run) -> Result<Placements> {
        self.0.plan_list(&Load::from(k.into()), run)?.execute(run)
    }

    /// An infinite stream of placements, each drawn uniformly and independently. It is an error if there is none.
    ///
    /// Within a release, `seed` gives the same samples on any machine and under any [`Run`]. The first sample costs at
    /// most a few counts, and holds many layers of the sweep at once. A few pieces on a wide board need no count.
    pub fn sample(&self, k: impl Into<Pieces>, seed: u64, run: &Run) -> Result<Placements> {
        self.0.plan_samples(&Load::from(k.into()), None, seed, run)?.execute(run)
    }
}
