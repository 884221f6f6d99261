//! Converts the Python package's questions and boards.

use boardcount::{Board, Piece};
use boardcount_query::{
    BoardFamily, BoardOptions, BoardSource, GraphInput, Instance, InstanceFamily, Listing, Options, VertexNames,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::call::Call;
use crate::failure::{CallResult, Failure, format_python_argument};
use crate::graph::extract_graph;
use crate::options::extract_options;

/// The Rust counterpart of `_plain.Source`. With no size, shape, text or graph, it is the plane.
#[derive(FromPyObject)]
pub(crate) struct Source {
    size: Option<(u64, u64)>,
    /// The name of the shape, "triangle" or "hexagon", and its side length.
    shape: Option<(String, u64)>,
    mask: Option<PyBackedBytes>,
    text: Option<PyBackedBytes>,
    /// The minimum number of rows: the number of strings that the caller passed as rows.
    least_rows: u64,
    #[pyo3(from_py_with = extract_graph)]
    graph: Option<GraphInput>,
    /// The name and the contents of a file. So is `weight_file`.
    wall_file: Option<(String, PyBackedBytes)>,
    weight_file: Option<(String, PyBackedBytes)>,
    /// The name of the board in messages and titles.
    pub(crate) name: String,
    #[pyo3(from_py_with = extract_options)]
    options: Options,
}

/// The Rust counterpart of `_plain.Question`.
#[derive(FromPyObject)]
pub(crate) struct Question {
    pub(crate) verb: String,
    piece: String,
    pub(crate) source: Source,
    #[pyo3(from_py_with = extract_options)]
    pub(crate) options: Options,
}

/// The parsed piece and board of a question.
pub(crate) struct LoadedInstance {
    piece_name: String,
    piece: Piece,
    pub(crate) board: Board,
}

impl Source {
    pub(crate) fn to_board_options(&self) -> CallResult<BoardOptions> {
        let mut board_options = BoardOptions::new(self.options.clone())?.with_option_formatter(format_python_argument);
        if let Some((name, bytes)) = &self.wall_file {
            board_options = board_options.with_wall_file(name, bytes);
        }
        if let Some((name, bytes)) = &self.weight_file {
            board_options = board_options.with_weight_file(name, bytes);
        }
        Ok(board_options)
    }

    pub(crate) fn load_board(&self, piece: &Piece) -> CallResult<Board> {
        let source = match self {
            Self { size: Some((rows, cols)), mask: Some(mask), .. } => BoardSource::Mask(*rows, *cols, mask),
            Self { size: Some((rows, cols)), .. } => BoardSource::Size(*rows, *cols),
            Self { shape: Some((name, side)), .. } if name == "triangle" => BoardSource::Triangle(*side),
            Self { shape: Some((_, side)), .. } => BoardSource::Hexagon(*side),
            Self { text: Some(text), .. } => BoardSource::File(text),
            Self { graph: Some(graph), .. } => BoardSource::Graph(graph),
            _ => BoardSource::Plane,
        };
        let board = self.to_board_options()?.build_board(source, &self.name, piece)?;
        // A file may have a title line, but a string that was passed as a row must not be skipped as a title.
        let lacks_rows = board.size().is_some_and(|(rows, _)| rows < self.least_rows);
        if let Some(warning) = board.warnings().first().filter(|_| lacks_rows) {
            return Err(Failure::invalid(format!(
                "not every string is a row ({warning}); give a whole file as one string or a Path"
            )));
        }
        Ok(board)
    }
}

impl Question {
    pub(crate) fn load_instance(&self) -> CallResult<LoadedInstance> {
        let piece = self.piece.parse()?;
        Ok(LoadedInstance { piece_name: self.piece.clone(), board: self.source.load_board(&piece)?, piece })
    }

    /// For the verbs "list", "sample" and "list-paths".
    pub(crate) fn build_listing(&self) -> boardcount::Result<Listing> {
        let constructor = if self.verb == "list-paths" { Listing::for_paths } else { Listing::for_placements };
        constructor(self.options.clone())
    }

    /// Parses the piece and the board without the GIL, and forwards the board's warnings to `call`.
    pub(crate) fn load_for_call(&self, py: Python, call: &Call) -> CallResult<LoadedInstance> {
        let loaded_instance = py.detach(|| self.load_instance())?;
        loaded_instance.board.warnings().iter().for_each(|warning| call.add_warning(warning));
        Ok(loaded_instance)
    }
}

impl LoadedInstance {
    /// Whether the board has squares, rather than points or vertices.
    pub(crate) fn is_grid(&self) -> bool {
        VertexNames::from_board(&self.board).is_none()
    }

    pub(crate) fn as_instance(&self) -> Instance<'_> {
        Instance::new(&self.piece_name, &self.piece, &self.board)
    }

    pub(crate) fn as_family(&self) -> InstanceFamily<'_> {
        InstanceFamily {
            piece_name: &self.piece_name,
            piece: &self.piece,
            boards: BoardFamily::Fixed(&self.board),
            m: None,
        }
    }
}

/// The names of the board's points or vertices, or `None` for a grid.
#[pyfunction]
pub(crate) fn names(py: Python, question: Question) -> PyResult<Option<Vec<String>>> {
    let loaded_instance = py.detach(|| question.load_instance())?;
    Ok(VertexNames::from_board(&loaded_instance.board).map(|names| names.iter().map(String::from).collect()))
}
