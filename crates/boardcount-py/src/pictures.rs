//! Describes and draws boards and maps. Nothing is counted here.

use boardcount::{BigInt, BigUint, Board, Map, Run};
use boardcount_query::{self as query, Answer};
use pyo3::prelude::*;

use crate::answers::{PyOccupancyData, Rows};
use crate::failure::CallResult;
use crate::question::{Question, Source};

/// The board's summary, and its size if it is a rectangle.
#[pyfunction]
pub(crate) fn describe(py: Python, piece: &str, source: Source) -> PyResult<(String, Option<(u64, u64)>)> {
    let board = py.detach(|| source.load_board(&piece.parse()?))?;
    Ok((board.summary(), board.size()))
}

/// The board as SVG.
#[pyfunction]
pub(crate) fn draw_board(py: Python, piece: &str, source: Source) -> PyResult<String> {
    let draw_svg = || -> CallResult<String> {
        let piece = piece.parse()?;
        Ok(query::draw_board(&piece, &source.load_board(&piece)?, &source.name)?.to_svg())
    };
    Ok(py.detach(draw_svg)?)
}

/// Draws the map that answered `question`, as SVG. `shares` is the occupancy data that the answer included.
#[pyfunction]
pub(crate) fn draw_map(
    py: Python,
    question: Question,
    rows: Rows<BigInt>,
    are_distances: bool,
    shares: Option<PyOccupancyData>,
) -> PyResult<String> {
    let draw_svg = || -> CallResult<String> {
        let loaded_instance = question.load_instance()?;
        let board = &loaded_instance.board;
        let answer = if are_distances {
            Answer::DistanceMap(rows_to_map(board, &rows, |move_count| u64::try_from(move_count).ok()))
        } else {
            let occupancy_data = shares.map(|PyOccupancyData { exact, k, placements }| query::OccupancyData {
                exact_map: exact.map(|rows| rows_to_map(board, &rows, BigUint::clone)),
                k: k.and_then(|k| k.parse().ok()),
                placement_count: placements,
            });
            Answer::CountMap { map: rows_to_map(board, &rows, |count| count.magnitude().clone()), occupancy_data }
        };
        let query_question = query::build_question(&question.verb, question.options)?;
        query_question.check_picture()?;
        Ok(query_question.draw_picture(loaded_instance.as_instance(), &answer, &Run::new())?.to_svg())
    };
    Ok(py.detach(draw_svg)?)
}

fn rows_to_map<T, U: Default>(board: &Board, rows: &Rows<T>, convert: impl Fn(&T) -> U) -> Map<U> {
    query::build_map(board, |square| {
        rows[square.row as usize][square.col as usize].as_ref().map(&convert).unwrap_or_default()
    })
}
