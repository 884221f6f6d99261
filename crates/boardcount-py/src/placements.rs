//! Lists and samples placements and paths.

use std::sync::{Mutex, PoisonError};

use boardcount_query::{self as query, Stream};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::answers::to_coordinate_pairs;
use crate::call::{BYTES_PER_ITEM, Call, Resources};
use crate::failure::CallResult;
use crate::question::Question;

/// A placement or a path, in the coordinates of its board.
#[derive(IntoPyObject)]
pub(crate) enum Placement {
    Squares(Vec<(i64, i64)>),
    /// The indices of points or vertices.
    Indices(Vec<i64>),
}

impl Placement {
    fn new(squares: Vec<boardcount::Square>, is_grid: bool) -> Self {
        if is_grid {
            Self::Squares(to_coordinate_pairs(squares))
        } else {
            Self::Indices(squares.iter().map(|square| square.col).collect())
        }
    }
}

#[pyfunction]
pub(crate) fn sample(py: Python, question: Question, count: usize, resources: Resources) -> PyResult<Vec<Placement>> {
    let call = Call::new(resources)?;
    let loaded_instance = question.load_for_call(py, &call)?;
    call.run_task(py, |run| {
        let samples = question.build_listing()?.open_stream(loaded_instance.as_instance(), run)?;
        let convert_sample = |sample: boardcount::Result<Vec<_>>| -> CallResult<Placement> {
            let squares = sample?;
            call.check_memory(BYTES_PER_ITEM * count as f64 * (squares.len() + 2) as f64)?;
            Ok(Placement::new(squares, loaded_instance.is_grid()))
        };
        samples.take(count).map(convert_sample).collect()
    })
}

/// Returns an occupancy byte for each square of each of the first `count` placements, the number of placements, and the
/// array shape of one placement.
#[pyfunction]
pub(crate) fn masks(
    py: Python<'_>,
    question: Question,
    count: usize,
    resources: Resources,
) -> PyResult<(Bound<'_, PyByteArray>, usize, Vec<u64>)> {
    let call = Call::new(resources)?;
    let loaded_instance = question.load_for_call(py, &call)?;
    let (mask_bytes, placement_count, (rows, cols)) = call.run_task(py, |run| {
        let placements = question.build_listing()?.open_stream(loaded_instance.as_instance(), run)?;
        let (rows, cols) = query::build_map(&loaded_instance.board, |_| ()).size();
        let (mut mask_bytes, mut placement_count) = (Vec::new(), 0);
        for placement in placements.take(count) {
            let mask_offset = mask_bytes.len();
            // The bytes are stored in a vector with spare capacity, and again by Python.
            call.check_memory(3.0 * (mask_offset as f64 + (rows * cols) as f64))?;
            mask_bytes.resize(mask_offset + (rows * cols) as usize, 0);
            placement?
                .iter()
                .for_each(|square| mask_bytes[mask_offset + (square.row * cols as i64 + square.col) as usize] = 1);
            placement_count += 1;
        }
        Ok((mask_bytes, placement_count, (rows, cols)))
    })?;
    Ok((
        PyByteArray::new(py, &mask_bytes),
        placement_count,
        if loaded_instance.is_grid() { vec![rows, cols] } else { vec![cols] },
    ))
}

/// A lazily generated list of placements or paths.
#[pyclass(frozen)]
pub(crate) struct Placements {
    stream: Mutex<Stream>,
    is_grid: bool,
    /// The call whose run and observer the stream uses.
    call: Call,
}

#[pymethods]
impl Placements {
    #[new]
    fn new(py: Python, question: Question, resources: Resources) -> PyResult<Self> {
        let call = Call::new(resources)?;
        let loaded_instance = question.load_for_call(py, &call)?;
        let stream =
            call.run_task(py, |run| Ok(question.build_listing()?.open_stream(loaded_instance.as_instance(), run)?))?;
        Ok(Self { stream: Mutex::new(stream), is_grid: loaded_instance.is_grid(), call })
    }

    fn take(&self, py: Python, count: usize) -> PyResult<Vec<Placement>> {
        self.call.run_task(py, |_| {
            let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
            stream.by_ref().take(count).map(|squares| Ok(Placement::new(squares?, self.is_grid))).collect()
        })
    }
}
