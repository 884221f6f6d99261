//! Suggests alternatives to a question that is too large. Each alternative is planned before it is suggested.

use boardcount_board::{Layout, MAX_SIDE_LENGTH};
use boardcount_math::{Modulus, WideInt};
use boardcount_runtime::error::{Message, OptionReference, option};
use boardcount_runtime::{AlternativePlanner, Computation, Result, Run};

use super::objective::{LevelSelector, Objective};
use super::request::Request;
use super::rules::Rule;

/// The largest piece count for which nearly any board has a fast solver.
const SMALL_PIECE_COUNT: u64 = 3;

/// Plans the same kind of answer for another level selector.
pub(super) type Replan<'a, 'b, T> = &'b dyn Fn(&LevelSelector, &Run) -> Result<Computation<'a, T>>;

impl<'a> Request<'a> {
    pub(super) fn suggest_for_count(&self, objective: &Objective, planner: &AlternativePlanner) -> Message {
        let without_checkpoint = Self { checkpoint_directory: None, ..*self };
        let mut feasible_options = self.list_feasible_options(
            objective,
            &|selector, run| without_checkpoint.plan_entries_without_advice(selector.to_objective(), run),
            planner,
        );
        let with_modulus = Self { modulus: Some(Modulus::SUGGESTED_VALUE), ..without_checkpoint };
        if self.modulus.is_none()
            && planner.is_feasible(|run| with_modulus.plan_entries_without_advice(objective.clone(), run))
        {
            feasible_options.push(option("mod").with_number("1e9+7"));
        }
        Message::suggest_alternatives(feasible_options, self.describe_smaller_problem(objective))
    }

    /// Suggests alternatives to a map, a list or samples.
    pub(super) fn suggest_for_enumeration<T: Send + 'a>(
        &self,
        objective: &Objective,
        replan: Replan<'a, '_, T>,
        planner: &AlternativePlanner,
    ) -> Message {
        Message::suggest_alternatives(
            self.list_feasible_options(objective, replan, planner),
            self.describe_smaller_problem(objective),
        )
    }

    /// Returns the options that request less than `objective` and whose plans fit the time and memory limits.
    fn list_feasible_options<T: Send + 'a>(
        &self,
        objective: &Objective,
        replan: Replan<'a, '_, T>,
        planner: &AlternativePlanner,
    ) -> Vec<OptionReference> {
        let is_independent = self.problem.rule == Rule::Independent;
        let few_pieces_alternative =
            (LevelSelector::Exactly(WideInt::from_size(SMALL_PIECE_COUNT)), option("k").with_count(SMALL_PIECE_COUNT));
        let extremum_alternative = match is_independent {
            true => (LevelSelector::BelowMax(0), option("k").with_keyword("max")),
            false => (LevelSelector::AboveMin(0), option("k").with_keyword("min")),
        };
        let alternatives = [
            (is_independent && !self.problem.is_weighted).then_some(few_pieces_alternative),
            Some((LevelSelector::Any, option("total"))),
            Some(extremum_alternative),
        ];
        let is_feasible = |(selector, _): &(LevelSelector, OptionReference)| {
            !self.is_size_only
                && selector.to_objective() != *objective
                && planner.is_feasible(|run| replan(selector, run))
        };
        alternatives.into_iter().flatten().filter(is_feasible).map(|(_, option_reference)| option_reference).collect()
    }

    /// Describes a smaller problem, which needs fewer resources but may still exceed the limits.
    pub(super) fn describe_smaller_problem(&self, objective: &Objective) -> Message {
        let is_oversized = self.problem.board.size().is_some_and(|(rows, cols)| rows.max(cols) > MAX_SIDE_LENGTH);
        let smaller_board = match self.problem.board.layout {
            _ if is_oversized => "a smaller board",
            Layout::Plane | Layout::Rectangle { .. } => "a narrower board",
            Layout::Points(_) => "fewer points",
            Layout::Graph(_) => "a smaller graph",
        };
        match objective {
            Objective::Exactly(_) if !self.problem.is_weighted => format!("fewer pieces or {smaller_board}").into(),
            _ => smaller_board.into(),
        }
    }
}
