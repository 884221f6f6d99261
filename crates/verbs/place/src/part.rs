//! One part of a count that is distributed over several machines.

use boardcount_checkpoint::check_part;
use boardcount_runtime::{Computation, Result, Run};

use super::objective::Objective;
use super::pieces::Pieces;
use super::question::Place;

/// One part of a checkpointed count, returned by [`Place::part`].
///
/// Each method computes this part of the [`Place`] method of the same name, and writes the results to the checkpoint
/// directory. Parts may run concurrently, in any order and more than once. The [`Place`] method then computes any
/// missing passes and returns the answer.
///
/// ```
/// use boardcount::{Board, Run, place};
///
/// let (king, board, run, directory) = ("king".parse()?, Board::plain(9, 9)?, Run::new(), tempfile::tempdir()?);
/// let question = place(&king, &board).work(directory.path());
/// question.part(2, 2).count(10, &run)?;
/// question.part(1, 2).count(10, &run)?;
/// assert_eq!(question.count(10, &run)?, 17_143_061_738u64.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Part<'a> {
    question: Place<'a>,
    part_number: u64,
    part_count: u64,
}

impl<'a> Place<'a> {
    /// Selects part `part_number`, from 1 to `part_count`, of the count that [`Self::work`] checkpoints.
    pub fn part(self, part_number: u64, part_count: u64) -> Part<'a> {
        Part { question: self, part_number, part_count }
    }
}

impl<'a> Part<'a> {
    /// This part of [`Place::count`].
    pub fn count(&self, k: u64, run: &Run) -> Result<()> {
        self.execute(self.question.0.resolve_selector(&Pieces::Exactly(k).into()).to_objective(), run)
    }

    /// This part of [`Place::total`].
    pub fn total(&self, run: &Run) -> Result<()> {
        self.execute(Objective::Total, run)
    }

    /// This part of [`Place::counts`].
    pub fn counts(&self, run: &Run) -> Result<()> {
        self.execute(Objective::All, run)
    }

    /// This part of [`Place::top`].
    pub fn top(&self, size_count: u64, run: &Run) -> Result<()> {
        self.execute(Objective::try_top(size_count)?, run)
    }

    /// This part of [`Place::bottom`].
    pub fn bottom(&self, size_count: u64, run: &Run) -> Result<()> {
        self.execute(Objective::try_bottom(size_count)?, run)
    }

    fn execute(&self, objective: Objective, run: &Run) -> Result<()> {
        self.plan_passes(objective, run)?.execute(run)
    }

    #[doc(hidden)]
    pub fn plan_passes(&self, objective: Objective, run: &Run) -> Result<Computation<'a, ()>> {
        let Self { question: Place(request), part_number, part_count } = *self;
        let directory = check_part(request.checkpoint_directory, part_number, part_count)?;
        request.check_weights_resolved(&objective)?;
        let task = request.build_task(objective.clone())?;
        let passes = run.plan_with_advice(
            move |planner| request.suggest_for_count(&objective, planner),
            |run| {
                request.to_multi_pass(task).open_checkpoint(directory, run)?.plan_part(part_number - 1, part_count, run)
            },
        )?;
        Ok(passes.map(|_| Ok(())))
    }
}
