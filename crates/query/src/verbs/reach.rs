//! The `reach` question: reachable squares, distances and shortest routes.

use std::ops::RangeInclusive;

use boardcount_board::{Map, Square};
use boardcount_math::progression::Progression;
use boardcount_render::Picture;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Plan, Result, Run};

use crate::answer::Answer;
use crate::endpoints::Endpoints;
use crate::family::InstanceFamily;
use crate::instance::Instance;
use crate::number::format_plural;
use crate::options::{Options, check_exclusive};
use crate::polynomial::Polynomial;
use crate::question::{Question, Sequence, TermVisitor};
use crate::square_resolver::SquareResolver;
use crate::term_index::Variable;

pub(super) struct ReachQuestion {
    move_count: Option<Polynomial>,
    is_exact_length: bool,
    endpoints: Endpoints,
    finds_farthest: bool,
    outputs_path: bool,
    allows_stay: bool,
    outputs_map: bool,
}

struct ReachSequence<'a> {
    question: &'a ReachQuestion,
    instance: Instance<'a>,
    /// The number of moves of each term.
    lengths: Progression,
}

impl ReachQuestion {
    pub(super) fn new(mut options: Options) -> Result<Self> {
        let question = Self {
            move_count: options.take_polynomial("moves")?,
            is_exact_length: options.take_switch("exactly")?,
            endpoints: Endpoints::new(&mut options)?,
            finds_farthest: options.take_switch("farthest")?,
            outputs_path: options.take_switch("path")?,
            allows_stay: options.take_switch("stay")?,
            outputs_map: options.take_switch("map")?,
        };
        if question.is_exact_length && question.move_count.is_none() {
            return Err(Error::invalid(message![option("exactly"), " needs ", option("moves")]));
        }
        let has_to = question.endpoints.has_to_option();
        check_exclusive("to", "map", has_to && question.outputs_map)?;
        check_exclusive("to", "exactly", has_to && question.is_exact_length)?;
        check_exclusive("path", "exactly", question.outputs_path && question.is_exact_length)?;
        check_exclusive("farthest", "to", question.finds_farthest && has_to)?;
        check_exclusive("farthest", "map", question.finds_farthest && question.outputs_map)?;
        options.check_all_taken().map(|()| question)
    }

    fn resolve_goals(&self, resolver: SquareResolver) -> Result<Option<Vec<Square>>> {
        let goals =
            if self.outputs_map || self.finds_farthest { None } else { self.endpoints.resolve_goals(resolver)? };
        check_exclusive("goal-char", "exactly", goals.is_some() && self.is_exact_length)?;
        if self.outputs_path && goals.is_none() && !self.finds_farthest {
            return Err(Error::invalid(message![option("path"), " needs ", option("to"), " or ", option("farthest")]));
        }
        Ok(goals)
    }

    fn evaluate_max_moves(&self, instance: Instance) -> Result<Option<u64>> {
        self.move_count
            .as_ref()
            .map(|move_count| move_count.evaluate_unsigned(instance.index, option("moves")))
            .transpose()
    }

    /// Calls `callback` with the `boardcount_reach` question for `instance`.
    fn with_library_question<T>(
        &self,
        instance: Instance,
        callback: impl FnOnce(boardcount_reach::Reach) -> Result<T>,
    ) -> Result<T> {
        let starts = self.endpoints.resolve_starts(instance.into())?;
        let question = boardcount_reach::reach(instance.piece, instance.board).stay(self.allows_stay);
        let question = starts.as_ref().map_or(question, |starts| question.from_among(starts));
        callback(match self.evaluate_max_moves(instance)? {
            Some(move_count) if self.is_exact_length => question.exactly(move_count),
            Some(move_count) => question.within(move_count),
            None => question,
        })
    }

    /// Finds the route to the nearest goal or to the farthest square, if either is requested.
    fn find_route(
        &self,
        question: boardcount_reach::Reach,
        goals: Option<&[Square]>,
        run: &Run,
    ) -> Result<Option<Vec<Square>>> {
        if self.finds_farthest {
            let (square, move_count) = question.farthest(run)?;
            return question.within(move_count).path_to(square, run);
        }
        goals.map_or(Ok(None), |goals| question.path_to_nearest(goals, run))
    }

    fn format_title(&self, instance: Instance, map: &Map<Option<u64>>) -> Result<String> {
        let square_count_text = format_plural(map.rows().flatten().flatten().flatten().count() as u64, "square");
        Ok(match self.evaluate_max_moves(instance)?.map(|move_count| format_plural(move_count, "move")) {
            Some(move_count_text) => {
                format!(
                    "{square_count_text} {} {move_count_text}",
                    if self.is_exact_length { "in exactly" } else { "within" }
                )
            }
            None => format!("{square_count_text} reached"),
        })
    }
}

impl Question for ReachQuestion {
    fn build_plan(&self, instance: Instance, run: &Run) -> Result<Plan> {
        self.with_library_question(instance, |question| match self.resolve_goals(instance.into())? {
            Some(goals) if self.outputs_path => question.plan_path_to(&goals, run),
            Some(goals) => question.plan_moves_to(&goals, run),
            None if self.finds_farthest => question.plan_farthest(run),
            None if self.outputs_map => question.plan_map(run),
            None => question.plan_count(run),
        })
    }

    fn compute_answer(&self, instance: Instance, run: &Run) -> Result<Answer> {
        self.with_library_question(instance, |question| {
            Ok(match self.resolve_goals(instance.into())? {
                goals if self.outputs_path => Answer::Path(self.find_route(question, goals.as_deref(), run)?),
                Some(goals) => Answer::Moves(question.moves_to_nearest(&goals, run)?),
                None if self.finds_farthest => Answer::Moves(Some(question.farthest(run)?.1)),
                None if self.outputs_map => Answer::DistanceMap(question.map(run)?),
                None => Answer::Count { count: question.count(run)?.into() },
            })
        })
    }

    fn draw_picture<'a>(&self, instance: Instance<'a>, answer: &Answer, run: &Run) -> Result<Picture<'a>> {
        let goals = self.resolve_goals(instance.into())?;
        let map = match answer {
            Answer::DistanceMap(map) => map,
            _ => &self.with_library_question(instance, |question| question.map(run))?,
        };
        let route = match answer {
            Answer::Path(path) => path.clone(),
            _ => self.with_library_question(instance, |question| self.find_route(question, goals.as_deref(), run))?,
        };
        let title = match route.as_ref().map(|route| format_plural(route.len() as u64 - 1, "move")) {
            Some(move_count_text) if self.finds_farthest => format!("the farthest square, {move_count_text} away"),
            Some(move_count_text) => format!("a shortest route, of {move_count_text}"),
            None if goals.is_some() => "no route".into(),
            None => self.format_title(instance, map)?,
        };
        let route = route.unwrap_or_default();
        let starts = self.endpoints.resolve_starts(instance.into())?.unwrap_or_else(|| instance.board.starts());
        let goals = goals.unwrap_or_else(|| Vec::from_iter(route.last().copied()));
        Ok(instance.create_picture(&title)?.distances(map).route(&route).with_endpoints(&starts, &goals))
    }

    fn uses_variable(&self, variable: Variable) -> bool {
        self.move_count.as_ref().is_some_and(|move_count| move_count.uses_variable(variable))
            || self.endpoints.uses_variable(variable)
    }

    fn outputs_map_or_path(&self) -> bool {
        self.outputs_map || self.outputs_path
    }

    fn build_sequence<'a>(
        &'a self,
        n_range: &RangeInclusive<u64>,
        family: InstanceFamily<'a>,
    ) -> Option<Box<dyn Sequence + 'a>> {
        let instance =
            family.get_fixed_board_instance(*n_range.start()).filter(|_| !self.endpoints.uses_variable(Variable::N))?;
        let is_count = !self.outputs_map_or_path()
            && !self.finds_farthest
            && self.endpoints.resolve_goals(instance.into()) == Ok(None);
        let lengths = self
            .move_count
            .as_ref()?
            .to_increasing_function(family.m)?
            .to_progression(n_range, u64::MAX)
            .filter(|_| is_count)?;
        Some(Box::new(ReachSequence { question: self, instance, lengths }))
    }
}

impl Sequence for ReachSequence<'_> {
    fn build_plan(&self, run: &Run) -> Option<Result<Plan>> {
        Some(self.question.with_library_question(self.instance, |question| question.plan_sequence(self.lengths, run)))
    }

    fn visit_terms(&self, run: &Run, visitor: TermVisitor) -> Result<()> {
        let Progression { first, step, last } = self.lengths;
        self.question.with_library_question(self.instance, |question| {
            question.sequence(first..=last, step, run, |_, count| visitor(Answer::Count { count: count.into() }))
        })
    }
}
