//! One part of a checkpointed count.

use boardcount_runtime::{Plan, Result, Run};

use super::paths::PathsQuestion;
use super::place::PlaceQuestion;
use crate::instance::Instance;
use crate::options::Options;
use crate::question::SplittableQuestion;

/// One part of a checkpointed count. It writes its results to the checkpoint directory, and has no answer.
pub struct PartialCount {
    question: Box<dyn SplittableQuestion>,
    part_number: u64,
    part_count: u64,
}

impl PartialCount {
    /// Selects part `part_number`, counted from 1, of `part_count`. The question is `paths` if `verb` is "paths", and
    /// otherwise `place`.
    pub fn new(verb: &str, options: Options, part_number: u64, part_count: u64) -> Result<Self> {
        let question: Box<dyn SplittableQuestion> = if verb == "paths" {
            Box::new(PathsQuestion::new(options)?)
        } else {
            Box::new(PlaceQuestion::new(options)?)
        };
        Ok(Self { question, part_number, part_count })
    }

    /// Returns the solver that [`Self::execute_part`] would use, and its cost.
    pub fn build_plan(&self, instance: Instance, run: &Run) -> Result<Plan> {
        self.question.with_part_computation(self.part_number, self.part_count, instance, run, &|computation| {
            computation.into_plan(run)
        })
    }

    /// Computes this part, and saves its results.
    pub fn execute_part(&self, instance: Instance, run: &Run) -> Result<()> {
        let result =
            self.question.with_part_computation(self.part_number, self.part_count, instance, run, &|computation| {
                let plan = computation.plan.clone();
                computation.execute(run).map(|()| plan)
            });
        result.map(drop)
    }
}
