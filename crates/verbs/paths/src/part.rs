//! One part of a count of paths that is distributed over several machines.

use boardcount_runtime::{Result, Run};

use super::question::{PathLength, Paths};
use super::request::Objective;

/// One part of a checkpointed count of paths, created by [`Paths::part`]. It corresponds to `Part` for placements.
///
/// ```
/// use boardcount::{Board, PathLength, Run, paths};
///
/// let (wazir, board, run, directory) = ("wazir".parse()?, Board::plain(4, 4)?, Run::new(), tempfile::tempdir()?);
/// let (total, by_moves) = (directory.path().join("total"), directory.path().join("by-moves"));
/// let across = paths(&wazir, &board).from((0, 0)).to((-1, -1));
/// for part_number in [2, 1] {
///     across.work(total.as_path()).part(part_number, 2).count(PathLength::Any, &run)?;
///     across.work(by_moves.as_path()).part(part_number, 2).counts(&run)?;
/// }
/// assert_eq!(across.work(total.as_path()).count(PathLength::Any, &run)?, 184u32.into());
/// assert_eq!(across.work(by_moves.as_path()).counts(&run)?[6], (6, 20u32.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PathsPart<'a> {
    question: Paths<'a>,
    part_number: u64,
    part_count: u64,
}

impl<'a> Paths<'a> {
    /// Selects the part with `part_number`, from 1 to `part_count`, of the count that is checkpointed by
    /// [`Self::work`].
    pub fn part(self, part_number: u64, part_count: u64) -> PathsPart<'a> {
        PathsPart { question: self, part_number, part_count }
    }
}

impl PathsPart<'_> {
    /// Computes this part of [`Paths::count`].
    pub fn count(&self, length: impl Into<PathLength>, run: &Run) -> Result<()> {
        self.execute_part(length.into().to_objective(), run)
    }

    /// Computes this part of [`Paths::counts`].
    pub fn counts(&self, run: &Run) -> Result<()> {
        self.execute_part(Objective::ByMoves, run)
    }

    fn execute_part(&self, objective: Objective, run: &Run) -> Result<()> {
        self.question.build_part_computation(objective, self.part_number, self.part_count, run)?.execute(run)
    }
}
