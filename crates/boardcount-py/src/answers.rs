//! Answers the counting questions, and converts the answers to built-in Python values.

use std::ops::ControlFlow;

use boardcount::{BigInt, BigUint, Fraction, Map, Plan, Square};
use boardcount_query::{self as query, Answer, FormulaQuestion, Options, VertexNames};
use pyo3::prelude::*;

use crate::call::{BYTES_PER_ITEM, Call, Resources};
use crate::failure::{CallResult, Failure};
use crate::options::extract_options;
use crate::question::Question;

/// The rows of a map, with `None` on a blocked square.
pub(crate) type Rows<T> = Vec<Vec<Option<T>>>;

/// A numerator and a denominator.
type Ratio = (BigInt, BigUint);

/// The fields of a [`query::OccupancyData`]: `exact` is its `exact_map`, and `placements` its `placement_count`. The
/// Python code only passes them back, to draw the map.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct PyOccupancyData {
    pub(crate) exact: Option<Rows<BigUint>>,
    pub(crate) k: Option<String>,
    pub(crate) placements: BigUint,
}

/// Each variant converts to its single field, or to a tuple of its fields.
#[derive(IntoPyObject)]
pub(crate) enum PyAnswer {
    Count(BigUint),
    /// A size or a weight, as a decimal string.
    Size(Option<String>),
    /// Each size or weight, as a decimal string, with its count; and the hardness, if it applies and is defined.
    Counts(Vec<(String, BigUint)>, Option<f64>),
    Sum(Ratio),
    /// A number of moves, or `None` if the goal is unreachable.
    Moves(Option<u64>),
    Path(Option<Vec<(i64, i64)>>),
    NamedPath(Option<Vec<String>>),
    CountMap(Rows<BigUint>, Option<PyOccupancyData>),
    ProbabilityMap(Rows<f64>, PyOccupancyData),
    SumMap(Rows<Ratio>, Option<PyOccupancyData>),
    /// A square that is not reached has -1.
    DistanceMap(Rows<i128>),
}

/// Converts each square to a `(row, col)` pair.
pub(crate) fn to_coordinate_pairs(squares: Vec<Square>) -> Vec<(i64, i64)> {
    squares.into_iter().map(|square| (square.row, square.col)).collect()
}

fn convert_map<T, U>(map: Map<T>, convert: impl Fn(&T) -> U, call: &Call) -> CallResult<Rows<U>> {
    call.check_memory(BYTES_PER_ITEM * map.size().0 as f64 * map.size().1 as f64)?;
    Ok(map.rows().map(|row| row.iter().map(|cell| cell.as_ref().map(&convert)).collect()).collect())
}

fn convert_answer(answer: Answer, vertex_names: Option<VertexNames>, call: &Call) -> CallResult<PyAnswer> {
    let convert_counts = |map| convert_map(map, BigUint::clone, call);
    let convert_occupancy = |query::OccupancyData { exact_map, k, placement_count }| -> CallResult<PyOccupancyData> {
        Ok(PyOccupancyData {
            exact: exact_map.map(convert_counts).transpose()?,
            k: k.map(|k| k.to_string()),
            placements: placement_count,
        })
    };
    let to_ratio = |sum: &Fraction| (sum.numerator().clone(), sum.denominator().clone());
    Ok(match answer {
        Answer::Count { count } | Answer::Entry { count: Some(count), .. } => PyAnswer::Count(count),
        Answer::Entry { k, count: None, .. } => PyAnswer::Size(k.map(|k| k.to_string())),
        Answer::Counts { counts, hardness, .. } => {
            PyAnswer::Counts(counts.into_iter().map(|(k, count)| (k.to_string(), count)).collect(), hardness.flatten())
        }
        Answer::Sum { sum, .. } => PyAnswer::Sum(to_ratio(&sum)),
        Answer::Moves(move_count) => PyAnswer::Moves(move_count),
        Answer::Path(path) => match vertex_names {
            Some(vertex_names) => PyAnswer::NamedPath(
                path.map(|path| path.into_iter().map(|square| vertex_names.get(square).into()).collect()),
            ),
            None => PyAnswer::Path(path.map(to_coordinate_pairs)),
        },
        Answer::CountMap { map, occupancy_data } => {
            PyAnswer::CountMap(convert_counts(map)?, occupancy_data.map(convert_occupancy).transpose()?)
        }
        Answer::ProbabilityMap { map, occupancy_data } => {
            PyAnswer::ProbabilityMap(convert_map(map, f64::clone, call)?, convert_occupancy(occupancy_data)?)
        }
        Answer::SumMap { map, occupancy_data } => {
            PyAnswer::SumMap(convert_map(map, to_ratio, call)?, occupancy_data.map(convert_occupancy).transpose()?)
        }
        Answer::DistanceMap(map) => {
            PyAnswer::DistanceMap(convert_map(map, |move_count| move_count.map_or(-1, i128::from), call)?)
        }
    })
}

#[pyfunction]
pub(crate) fn answer(py: Python, question: Question, resources: Resources) -> PyResult<PyAnswer> {
    let query_question = query::build_question(&question.verb, question.options.clone()).map_err(Failure::from)?;
    let call = Call::new(resources)?;
    let loaded_instance = question.load_for_call(py, &call)?;
    call.run_task(py, |run| {
        convert_answer(
            query_question.compute_answer(loaded_instance.as_instance(), run)?,
            VertexNames::from_board(&loaded_instance.board),
            &call,
        )
    })
}

/// The solver's name, and its estimated seconds and bytes.
pub(crate) type PyPlan = (String, f64, u64);

pub(crate) fn convert_plan(plan: Plan) -> PyPlan {
    (plan.method().into(), plan.seconds(), plan.bytes() as u64)
}

#[pyfunction]
pub(crate) fn plan(py: Python, question: Question, resources: Resources) -> PyResult<PyPlan> {
    let call = Call::new(resources)?;
    let loaded_instance = question.load_for_call(py, &call)?;
    let plan = call.run_task(py, |run| match question.verb.as_str() {
        "list" | "sample" | "list-paths" => {
            Ok(question.build_listing()?.build_plan(loaded_instance.as_instance(), run)?)
        }
        verb => Ok(query::build_question(verb, question.options)?.build_plan(loaded_instance.as_instance(), run)?),
    })?;
    Ok(convert_plan(plan))
}

/// The counts for each n from `first` to `last`.
#[pyfunction]
pub(crate) fn terms(
    py: Python,
    question: Question,
    first: u64,
    last: u64,
    resources: Resources,
) -> PyResult<Vec<BigUint>> {
    let query_question = query::build_question(&question.verb, question.options.clone()).map_err(Failure::from)?;
    let call = Call::new(resources)?;
    let loaded_instance = question.load_for_call(py, &call)?;
    call.run_task(py, |run| {
        let Some(sequence) = query_question.build_sequence(&(first..=last.max(first)), loaded_instance.as_family())
        else {
            return Err(Failure::invalid("a range of moves is supported only for counts; give a single number"));
        };
        if last < first {
            return Ok(Vec::new());
        }
        let (mut terms, mut result_bytes) = (Vec::new(), BYTES_PER_ITEM * ((last - first) as f64 + 1.0));
        call.check_memory(result_bytes)?;
        sequence.visit_terms(run, &mut |answer| {
            let Answer::Count { count: term } = answer else { return ControlFlow::Break(()) };
            // The digits are also stored twice: in Rust and in Python.
            result_bytes += term.bits() as f64 / 4.0;
            terms.push(term);
            if call.check_memory(result_bytes).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        call.check_memory(result_bytes).map(|()| terms)
    })
}

/// Returns the text, the coefficients, the denominator and the minimum n of the formula. `given` holds its options.
#[pyfunction]
pub(crate) fn formula(
    py: Python,
    piece: &str,
    #[pyo3(from_py_with = extract_options)] given: Options,
    resources: Resources,
) -> PyResult<(String, Vec<BigInt>, BigUint, u64)> {
    let formula = Call::new(resources)?
        .run_task(py, |run| Ok(FormulaQuestion::new(given)?.derive_formula(&piece.parse()?, run)?))?;
    Ok((formula.to_string(), formula.coefficients().to_vec(), formula.denominator().clone(), formula.least_n()))
}
