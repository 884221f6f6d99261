//! The `walks` question: counts of walks, which may repeat squares.

use std::ops::RangeInclusive;

use boardcount_math::progression::{LinearFunction, Progression};
use boardcount_render::Picture;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Plan, Result, Run};
use boardcount_walks::Length;

use crate::answer::Answer;
use crate::endpoints::{Endpoints, ResolvedEndpoints};
use crate::family::InstanceFamily;
use crate::instance::Instance;
use crate::number::format_plural;
use crate::options::{NumberOrKeyword, Options, check_exclusive, require_option};
use crate::planned_recurrence::PlannedRecurrence;
use crate::question::{Question, Sequence, TermVisitor};
use crate::square_resolver::SquareResolver;
use crate::term_index::Variable;

pub(super) struct WalksQuestion {
    length: NumberOrKeyword,
    endpoints: Endpoints,
    allows_stay: bool,
    modulus: Option<u64>,
    outputs_map: bool,
}

struct WalksSequence<'a> {
    question: &'a WalksQuestion,
    instance: Instance<'a>,
    /// The number of moves of each term.
    lengths: Progression,
}

impl WalksQuestion {
    pub(super) fn new(mut options: Options) -> Result<Self> {
        let question = Self {
            length: require_option("moves", options.take_number_or_keyword("moves", &["any", "min"])?)?,
            endpoints: Endpoints::new(&mut options)?,
            allows_stay: options.take_switch("stay")?,
            modulus: options.take_number("mod")?,
            outputs_map: options.take_switch("map")?,
        };
        check_exclusive("to", "map", question.endpoints.has_to_option() && question.outputs_map)?;
        options.check_all_taken().map(|()| question)
    }

    fn resolve_endpoints(&self, resolver: SquareResolver) -> Result<ResolvedEndpoints> {
        self.endpoints.resolve_squares(resolver, !self.outputs_map)
    }

    fn evaluate_length(&self, instance: Instance) -> Result<Length> {
        match &self.length {
            NumberOrKeyword::Number(move_count) => {
                move_count.evaluate_unsigned(instance.index, option("moves")).map(Length::Exactly)
            }
            NumberOrKeyword::Keyword("min") => Ok(Length::Shortest),
            NumberOrKeyword::Keyword(_) => Ok(Length::Any),
        }
    }

    /// The number of moves as a linear function of n, if nothing else depends on n and the answer is a count.
    fn get_length_function(&self, family: InstanceFamily) -> Option<LinearFunction> {
        self.length
            .as_number()?
            .to_increasing_function(family.m)
            .filter(|_| !self.outputs_map && !self.endpoints.uses_variable(Variable::N))
    }

    /// Builds the library question without its end squares.
    fn to_question_without_ends<'a>(
        &self,
        instance: Instance<'a>,
        endpoints: &'a ResolvedEndpoints,
    ) -> boardcount_walks::Walks<'a> {
        let question =
            boardcount_walks::walks(instance.piece, instance.board).stay(self.allows_stay).modulo(self.modulus);
        match &endpoints.starts {
            Some(starts) => question.from_among(starts),
            None if endpoints.starts_anywhere => question.from_any(),
            None => question,
        }
    }

    fn to_library_question<'a>(
        &self,
        instance: Instance<'a>,
        endpoints: &'a ResolvedEndpoints,
    ) -> boardcount_walks::Walks<'a> {
        let question = self.to_question_without_ends(instance, endpoints);
        endpoints.ends.as_ref().map_or(question, |ends| question.to_among(ends))
    }
}

impl Question for WalksQuestion {
    fn build_plan(&self, instance: Instance, run: &Run) -> Result<Plan> {
        let endpoints = self.resolve_endpoints(instance.into())?;
        let (question, length) = (self.to_library_question(instance, &endpoints), self.evaluate_length(instance)?);
        if self.outputs_map { question.plan_map(length, run) } else { question.plan_count(length, run) }
    }

    fn compute_answer(&self, instance: Instance, run: &Run) -> Result<Answer> {
        let endpoints = self.resolve_endpoints(instance.into())?;
        let (question, length) = (self.to_library_question(instance, &endpoints), self.evaluate_length(instance)?);
        Ok(if self.outputs_map {
            Answer::CountMap { map: question.map(length, run)?, occupancy_data: None }
        } else {
            Answer::Count { count: question.count(length, run)? }
        })
    }

    fn draw_picture<'a>(&self, instance: Instance<'a>, answer: &Answer, run: &Run) -> Result<Picture<'a>> {
        let (endpoints, length) = (self.resolve_endpoints(instance.into())?, self.evaluate_length(instance)?);
        let map = match answer {
            Answer::CountMap { map, .. } => map,
            _ => &self.to_question_without_ends(instance, &endpoints).map(length, run)?,
        };
        let length_text = match length {
            Length::Exactly(move_count) => format_plural(move_count, "move"),
            Length::Any => "any length".into(),
            Length::Shortest => "the fewest moves".into(),
            _ => unreachable!("`evaluate_length` returns no other variant"),
        };
        let ResolvedEndpoints { starts_anywhere, starts, ends } = endpoints;
        let origin_text = if starts_anywhere { " from anywhere" } else { "" };
        let modulus_text = self.modulus.map(|modulus| format!(", modulo {modulus}")).unwrap_or_default();
        let picture = instance.create_picture(&format!("walks of {length_text}{origin_text}"))?;
        let starts = if starts_anywhere { Vec::new() } else { starts.unwrap_or_else(|| instance.board.starts()) };
        Ok(picture
            .counts(map, &format!("walks that end here{modulus_text}"))
            .with_endpoints(&starts, &ends.unwrap_or_default()))
    }

    fn uses_variable(&self, variable: Variable) -> bool {
        self.length.uses_variable(variable) || self.endpoints.uses_variable(variable)
    }

    fn outputs_map_or_path(&self) -> bool {
        self.outputs_map
    }

    fn build_sequence<'a>(
        &'a self,
        n_range: &RangeInclusive<u64>,
        family: InstanceFamily<'a>,
    ) -> Option<Box<dyn Sequence + 'a>> {
        let (instance, lengths) = (
            family.get_fixed_board_instance(*n_range.start())?,
            self.get_length_function(family)?.to_progression(n_range, u64::MAX)?,
        );
        Some(Box::new(WalksSequence { question: self, instance, lengths }))
    }

    fn plan_recurrence<'a>(&'a self, family: InstanceFamily<'a>, run: &Run) -> Result<PlannedRecurrence<'a>> {
        let (Some(instance), Some(length_function)) =
            (family.get_fixed_board_instance(0), self.get_length_function(family))
        else {
            let cause = "a recurrence of walks needs a count on one board between fixed squares, with ";
            let alternative = " or another increasing linear function of n, such as 2n+1";
            return Err(Error::invalid(message![cause, option("moves").with_number("n"), alternative]));
        };
        let tail = self
            .to_library_question(instance, &self.resolve_endpoints(instance.into())?)
            .plan_tail(length_function, run)?;
        Ok(PlannedRecurrence {
            tail_computation: tail,
            compute_term: Box::new(move |n, run| self.compute_answer(instance.with_n(n), run)),
        })
    }
}

impl Sequence for WalksSequence<'_> {
    fn build_plan(&self, run: &Run) -> Option<Result<Plan>> {
        let endpoints = self.question.resolve_endpoints(self.instance.into());
        Some(endpoints.and_then(|endpoints| {
            self.question.to_library_question(self.instance, &endpoints).plan_sequence(self.lengths, run)
        }))
    }

    fn visit_terms(&self, run: &Run, visitor: TermVisitor) -> Result<()> {
        let (Progression { first, step, last }, endpoints) =
            (self.lengths, self.question.resolve_endpoints(self.instance.into())?);
        let question = self.question.to_library_question(self.instance, &endpoints);
        question.sequence(first..=last, step, run, |_, count| visitor(Answer::Count { count }))
    }
}
