//! Finds recurrences, and their terms.

use boardcount::{BigInt, BigUint, Run};
use boardcount_query::{self as query, BoardFamily, InstanceFamily, PlannedRecurrence, Polynomial};
use pyo3::prelude::*;

use crate::answers::{PyPlan, convert_plan};
use crate::call::{Call, Resources};
use crate::failure::{CallResult, Failure};
use crate::question::Question;

/// The numbers of rows and of columns of a strip, as unparsed text.
type SideLengthTexts = Option<[String; 2]>;

/// The text, the minimum n, the first n, the first terms, the numerator and the denominator.
type PyRecurrence = (String, u64, u64, Vec<BigUint>, Vec<BigInt>, Vec<BigInt>);

fn parse_side_length(text: &str) -> CallResult<Polynomial> {
    let message = format!("the board's side is {text:?}; expected an integer, or a length such as \"n\" or \"2n+1\"");
    Polynomial::parse(text).map_err(|_| Failure::invalid(message))
}

fn with_planned_recurrence<T: Send>(
    py: Python,
    question: Question,
    sides: SideLengthTexts,
    resources: Resources,
    callback: impl FnOnce(PlannedRecurrence, &Run) -> boardcount::Result<T> + Send,
) -> PyResult<T> {
    let query_question = query::build_question(&question.verb, question.options.clone()).map_err(Failure::from)?;
    let sides = sides
        .map(|[rows, cols]| Ok::<_, Failure>([parse_side_length(&rows)?, parse_side_length(&cols)?]))
        .transpose()?;
    let (call, board_options) = (Call::new(resources)?, question.source.to_board_options()?);
    let loaded_instance = question.load_for_call(py, &call)?;
    let boards = sides
        .as_ref()
        .map_or(BoardFamily::Fixed(&loaded_instance.board), |sides| BoardFamily::Rectangles(sides, &board_options));
    call.run_task(py, |run| {
        Ok(callback(
            query_question.plan_recurrence(InstanceFamily { boards, ..loaded_instance.as_family() }, run)?,
            run,
        )?)
    })
}

#[pyfunction]
pub(crate) fn recurrence(
    py: Python,
    question: Question,
    sides: SideLengthTexts,
    resources: Resources,
) -> PyResult<PyRecurrence> {
    with_planned_recurrence(py, question, sides, resources, |planned_recurrence, run| {
        let recurrence = planned_recurrence.find_recurrence(run)?;
        let first_terms = recurrence.first_terms().to_vec();
        Ok((
            recurrence.to_string(),
            recurrence.least_n(),
            recurrence.first_n(),
            first_terms,
            recurrence.numerator(),
            recurrence.denominator(),
        ))
    })
}

#[pyfunction]
pub(crate) fn plan_recurrence(
    py: Python,
    question: Question,
    sides: SideLengthTexts,
    resources: Resources,
) -> PyResult<PyPlan> {
    with_planned_recurrence(py, question, sides, resources, |planned_recurrence, run| {
        planned_recurrence.into_plan(run).map(convert_plan)
    })
}

/// Computes term `n`. `series` holds the first n, and the numerator and denominator of the generating function.
#[pyfunction]
pub(crate) fn term(
    py: Python,
    series: (u64, Vec<BigInt>, Vec<BigInt>),
    n: u64,
    modulus: Option<u64>,
    resources: Resources,
) -> PyResult<BigUint> {
    let (first_n, numerator, denominator) = series;
    Call::new(resources)?.run_task(py, |run| {
        let recurrence = query::build_recurrence(first_n, numerator, denominator, run)?;
        Ok(match modulus {
            Some(modulus) => recurrence.term_modulo(n, modulus, run)?.into(),
            None => recurrence.term(n, run)?,
        })
    })
}
