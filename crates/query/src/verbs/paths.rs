//! The `paths` question: counts of self-avoiding walks and cycles.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use boardcount_math::Weight;
use boardcount_paths::{Objective, PathLength};
use boardcount_render::Picture;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Plan, Result, Run};
use boardcount_strip::{RecurrenceOptions, StripProblem};
use num_bigint::BigUint;

use super::path_options::PathOptions;
use super::size_sequence::{CountsBySize, CountsCallback, SizeRange, SizeSequence};
use super::strip_sequence::{self, StripQuestion};
use crate::answer::{Answer, CountKey};
use crate::endpoints::ResolvedEndpoints;
use crate::family::{InstanceFamily, StripFamily};
use crate::instance::Instance;
use crate::options::{NumberOrKeyword, Options, check_exclusive};
use crate::planned_recurrence::PlannedRecurrence;
use crate::question::{ComputationCallback, Question, Sequence, SplittableQuestion};
use crate::term_index::Variable;

/// A list may start with the path of 0 moves, so a picture shows the longest of this many paths.
const MAX_PICTURE_CANDIDATES: usize = 20;

pub(super) struct PathsQuestion {
    path_options: PathOptions,
    groups_by_moves: bool,
    /// Whether only the length of the longest path is requested, without its count (the option `size`).
    is_size_only: bool,
    modulus: Option<u64>,
    should_verify: bool,
    checkpoint_directory: Option<PathBuf>,
}

impl PathsQuestion {
    pub(super) fn new(mut options: Options) -> Result<Self> {
        let question = Self {
            path_options: PathOptions::new(&mut options)?,
            groups_by_moves: options.take_switch("by-moves")?,
            is_size_only: options.take_switch("size")?,
            modulus: options.take_number("mod")?,
            should_verify: options.take_switch("verify")?,
            checkpoint_directory: options.take_path("work")?,
        };
        check_exclusive("moves", "by-moves", question.path_options.moves.is_some() && question.groups_by_moves)?;
        if question.is_size_only && !matches!(question.path_options.moves, Some(NumberOrKeyword::Keyword(_))) {
            return Err(Error::invalid(message![option("size"), " needs ", option("moves").with_keyword("max")]));
        }
        options.check_all_taken().map(|()| question)
    }

    fn to_library_question<'a>(
        &'a self,
        instance: Instance<'a>,
        endpoints: &'a ResolvedEndpoints,
    ) -> boardcount_paths::Paths<'a> {
        let question = self
            .path_options
            .to_library_question(instance, endpoints)
            .modulo(self.modulus)
            .verify(self.should_verify)
            .work(self.checkpoint_directory.as_deref());
        if self.is_size_only { question.with_size_only() } else { question }
    }

    fn moves_use_variable(&self, variable: Variable) -> bool {
        self.path_options.moves.as_ref().is_some_and(|moves| moves.uses_variable(variable))
    }

    fn resolve_objective(&self, instance: Instance) -> Result<Objective> {
        if self.groups_by_moves {
            Ok(Objective::ByMoves)
        } else {
            Ok(self.path_options.evaluate_length(instance)?.to_objective())
        }
    }
}

impl Question for PathsQuestion {
    fn build_plan(&self, instance: Instance, run: &Run) -> Result<Plan> {
        self.to_library_question(instance, &self.path_options.resolve_endpoints(instance.into())?)
            .plan_count(self.resolve_objective(instance)?, run)
    }

    fn compute_answer(&self, instance: Instance, run: &Run) -> Result<Answer> {
        let (endpoints, objective) =
            (self.path_options.resolve_endpoints(instance.into())?, self.resolve_objective(instance)?);
        let entries = self.to_library_question(instance, &endpoints).compute_entries(objective, run)?;
        let mut entries = entries.into_iter().map(|(move_count, count)| (Weight::from_size(move_count), count));
        Ok(match objective {
            Objective::ByMoves => Answer::Counts { key: CountKey::Moves, counts: entries.collect(), hardness: None },
            Objective::Total => Answer::Count { count: entries.map(|(_, count)| count).sum() },
            Objective::Exactly(_) | Objective::Longest => {
                let (requested_moves, count) = entries.next().unzip();
                Answer::Entry {
                    key: CountKey::Moves,
                    k: requested_moves,
                    count: (!self.is_size_only).then(|| count.unwrap_or_default()),
                }
            }
        })
    }

    /// Draws one of the counted paths.
    fn draw_picture<'a>(&self, instance: Instance<'a>, _answer: &Answer, run: &Run) -> Result<Picture<'a>> {
        let endpoints = self.path_options.resolve_endpoints(instance.into())?;
        let length = self.path_options.evaluate_length(instance)?;
        let candidate_count =
            if length == PathLength::Any && !self.path_options.is_tour { MAX_PICTURE_CANDIDATES } else { 1 };
        let path_list = self.path_options.to_library_question(instance, &endpoints).list(length, run)?;
        let paths = path_list.take(candidate_count).collect::<Result<Vec<_>>>()?;
        self.path_options.draw_path(instance, &paths.into_iter().max_by_key(Vec::len).unwrap_or_default())
    }

    fn uses_variable(&self, variable: Variable) -> bool {
        self.moves_use_variable(variable) || self.path_options.endpoints.uses_variable(variable)
    }

    fn outputs_map_or_path(&self) -> bool {
        false
    }

    fn build_sequence<'a>(
        &'a self,
        n_range: &RangeInclusive<u64>,
        family: InstanceFamily<'a>,
    ) -> Option<Box<dyn Sequence + 'a>> {
        let Some(instance) = family.get_fixed_board_instance(*n_range.start()) else {
            return strip_sequence::build_sequence(self, n_range, family);
        };
        let size = self
            .path_options
            .moves
            .as_ref()?
            .as_number()
            .filter(|_| !self.path_options.endpoints.uses_variable(Variable::N))?;
        Some(Box::new(SizeSequence {
            question: self,
            instance,
            key: CountKey::Moves,
            size_polynomial: size,
            n_range: n_range.clone(),
        }))
    }

    fn plan_recurrence<'a>(&'a self, family: InstanceFamily<'a>, run: &Run) -> Result<PlannedRecurrence<'a>> {
        strip_sequence::plan_recurrence(self, family, run)
    }
}

impl CountsBySize for PathsQuestion {
    fn with_counts_computation(
        &self,
        instance: Instance,
        sizes: SizeRange,
        run: &Run,
        callback: CountsCallback,
    ) -> Result<()> {
        let objective = if let SizeRange::Exactly(move_count) = sizes {
            Objective::Exactly(move_count)
        } else {
            Objective::ByMoves
        };
        callback(
            self.to_library_question(instance, &self.path_options.resolve_endpoints(instance.into())?)
                .build_computation(objective, run)?,
        )
    }
}

impl StripQuestion for PathsQuestion {
    fn build_strip_problem(&self, strip_family: &StripFamily, is_verification: bool) -> Result<StripProblem> {
        if self.moves_use_variable(Variable::N) {
            return Err(Error::invalid(message![
                "a recurrence of paths needs the same ",
                option("moves"),
                " for every n"
            ]));
        }
        let (endpoints, instance) =
            (self.path_options.resolve_endpoints(strip_family.build_resolver())?, strip_family.as_instance());
        self.to_library_question(instance, &endpoints).build_strip_problem(
            self.resolve_objective(instance)?,
            strip_family.strip.clone(),
            is_verification,
        )
    }

    fn get_recurrence_options(&self) -> RecurrenceOptions<'_> {
        RecurrenceOptions {
            modulus: self.modulus,
            checkpoint_directory: self.checkpoint_directory.as_deref(),
            verify: self.should_verify,
        }
    }

    fn build_count_answer(&self, instance: Instance, count: BigUint) -> Result<Answer> {
        Ok(match self.resolve_objective(instance)? {
            Objective::Exactly(move_count) => {
                Answer::Entry { key: CountKey::Moves, k: Some(Weight::from_size(move_count)), count: Some(count) }
            }
            _ => Answer::Count { count },
        })
    }
}

impl SplittableQuestion for PathsQuestion {
    fn with_part_computation(
        &self,
        part_number: u64,
        part_count: u64,
        instance: Instance,
        run: &Run,
        callback: ComputationCallback,
    ) -> Result<Plan> {
        let endpoints = self.path_options.resolve_endpoints(instance.into())?;
        callback(self.to_library_question(instance, &endpoints).build_part_computation(
            self.resolve_objective(instance)?,
            part_number,
            part_count,
            run,
        )?)
    }
}
