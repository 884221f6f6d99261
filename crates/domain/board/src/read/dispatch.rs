//! Dispatches a file's lines to the parser for its format.

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::cells::alphabet::{Alphabet, AlphabetKind};
use super::cells::{drawing, fen, moving_ai, nested_array, rows};
use super::detect::{self, DetectedFormat, ExpectedBoard};
use super::format::BoardFormat;
use super::graphs::{
    adjacency_list, adjacency_matrix, dimacs, edges, graph6, matrix_market, metis, tsplib, unsupported,
};
use super::legend::{Legend, ValidatedLegend};
use super::points;
use super::syntax::{Line, SkipLog, Table, array, parse_unsigned_or_bool};
use crate::{Board, GraphOptions};

/// The state of parsing one file. `lines` is not empty.
pub(super) struct FileParser<'a> {
    pub(super) lines: &'a [Line<'a>],
    pub(super) legend: &'a Legend,
    pub(super) validated_legend: ValidatedLegend,
    pub(super) options: GraphOptions,
    pub(super) skip_log: SkipLog,
}

impl<'a> FileParser<'a> {
    pub(super) fn read_detected_format(&mut self, expected_board: ExpectedBoard) -> Result<Board> {
        match detect::detect_format(self.lines, expected_board, &self.validated_legend)? {
            DetectedFormat::Format(format) => self.read_line_format(format),
            DetectedFormat::MetisOrEdges => {
                self.legend.check_empty("a graph").and_then(|()| self.read_metis_or_edges())
            }
            DetectedFormat::Array => {
                let array = self.read_array()?;
                let format = self.detect_array_format(&array.rows, expected_board);
                self.convert_array(array, format, false)
            }
        }
    }

    pub(super) fn read_declared_format(&mut self, format: BoardFormat) -> Result<Board> {
        use BoardFormat::{Adjacency, Adjlist, Edges, Grid, Matrix, PipeArt, PipeDigits, Points};
        let is_array = match format {
            Edges => unsupported::check_supported(self.lines).map(|()| detect::is_array_of_edges(self.lines))?,
            Adjlist => detect::is_array_of_edges(self.lines),
            Points if points::json::is_json(self.lines) => false,
            Grid | Matrix | PipeDigits | PipeArt | Adjacency | Points => {
                !self.validated_legend.defines_any("[]{}()") && array::find_array(self.lines).is_some()
            }
            _ => false,
        };
        if is_array {
            self.read_array().and_then(|array| self.convert_array(array, format, true))
        } else {
            self.read_line_format(format)
        }
    }

    /// Reads a line-oriented `format`.
    fn read_line_format(&mut self, format: BoardFormat) -> Result<Board> {
        let (lines, options, skip_log) = (self.lines, self.options, &mut self.skip_log);
        if let Some(alphabet) = build_alphabet(format, self.legend, &self.validated_legend)? {
            let cell_grid = match format {
                BoardFormat::MovingAi => moving_ai::read_cells(lines, &alphabet, skip_log),
                _ if alphabet.contains(' ') => drawing::read_cells(lines, &alphabet, skip_log),
                _ => rows::read_cells(lines, &alphabet, skip_log),
            };
            return cell_grid?.into_board(&alphabet);
        }
        let draft = match format {
            BoardFormat::Fen => return fen::read_board(lines, skip_log),
            BoardFormat::Points if points::json::is_json(lines) => {
                return points::json::read_points(lines)?.into_board(options);
            }
            BoardFormat::Points => return points::table::read_points(lines, skip_log)?.into_board(options),
            BoardFormat::Metis => metis::read_graph(lines, skip_log),
            BoardFormat::Dimacs => dimacs::read_graph(lines, skip_log),
            BoardFormat::MatrixMarket => matrix_market::read_graph(lines, skip_log),
            BoardFormat::Graph6 => graph6::read_graph(lines, skip_log),
            BoardFormat::Tsplib => tsplib::read_graph(lines, skip_log),
            BoardFormat::Adjacency => adjacency_matrix::read_graph(lines, skip_log),
            BoardFormat::Adjlist => adjacency_list::read_graph(lines, skip_log),
            _ => edges::read_graph(lines, true, options, skip_log),
        };
        draft?.into_board(options)
    }

    fn read_metis_or_edges(&mut self) -> Result<Board> {
        let [mut metis_skip_log, mut edges_skip_log] = [self.skip_log.clone(), self.skip_log.clone()];
        let format_option = |name| option("board-format").with_keyword(name);
        let metis_result = metis::read_graph(self.lines, &mut metis_skip_log);
        // If the file parses as METIS, any parse as an edge list makes it ambiguous, however unlikely that parse is.
        let edges_result = edges::read_graph(self.lines, metis_result.is_ok(), self.options, &mut edges_skip_log);
        let (graph, skip_log) = match (metis_result, edges_result) {
            (Ok(graph), Err(_)) => (graph, metis_skip_log),
            (Err(_), Ok(graph)) => (graph, edges_skip_log),
            (Ok(_), Ok(_)) => {
                let advice = message!["choose one with ", format_option("metis"), " or ", format_option("edges")];
                return Err(Error::invalid("the file is valid both as METIS and as an edge list").with_advice(advice));
            }
            (Err(metis_error), Err(edges_error)) if metis::has_header(self.lines) => {
                return Err(edges_error.with_alternative_error("as METIS", metis_error));
            }
            (Err(_), Err(edges_error)) => return Err(edges_error),
        };
        self.skip_log = skip_log;
        graph.into_board(self.options)
    }

    fn read_array(&mut self) -> Result<array::Array<'a>> {
        let start = array::find_array(self.lines)
            .ok_or_else(|| self.lines[0].build_error("expected an array, such as [[0, 1], [1, 1]]"))?;
        array::parse_array(self.lines, start, &mut self.skip_log)
    }

    fn detect_array_format(&self, table: &Table, expected_board: ExpectedBoard) -> BoardFormat {
        let is_numeric = nested_array::is_numeric(table);
        let is_binary =
            || table.rows().all(|row| row.iter().all(|field| matches!(parse_unsigned_or_bool(field), Some(0 | 1))));
        let has_legend = self.validated_legend.defines_zero_or_one() || self.validated_legend.has_custom_chars();
        let has_two_or_three_columns = table.rows().all(|row| (2..=3).contains(&row.len()));
        match expected_board {
            ExpectedBoard::Graph => BoardFormat::Edges,
            ExpectedBoard::Pipes if is_numeric => BoardFormat::PipeDigits,
            ExpectedBoard::Pipes => BoardFormat::PipeArt,
            ExpectedBoard::SquaresOrPoints if is_numeric && has_two_or_three_columns && !has_legend && !is_binary() => {
                BoardFormat::Points
            }
            _ if is_numeric => BoardFormat::Matrix,
            _ => BoardFormat::Grid,
        }
    }

    fn convert_array(
        &self,
        array::Array { rows: table, context_lines: context }: array::Array,
        format: BoardFormat,
        is_format_declared: bool,
    ) -> Result<Board> {
        let draft = match (build_alphabet(format, self.legend, &self.validated_legend)?, format) {
            (Some(alphabet), _) => return nested_array::read_cells(&table, &alphabet)?.into_board(&alphabet),
            (_, BoardFormat::Points) => return points::table::convert_array(&table)?.into_board(self.options),
            (_, BoardFormat::Adjacency) => adjacency_matrix::convert_array(&table),
            (_, BoardFormat::Adjlist) => adjacency_list::convert_array(&table, self.options.vertices),
            _ => edges::convert_array(table, &context, is_format_declared, self.options),
        };
        draft?.into_board(self.options)
    }
}

/// Returns the alphabet of `format`, or `None` if it has no cell characters. Fails if `legend` sets an option that
/// `format` does not use.
fn build_alphabet(
    format: BoardFormat,
    legend: &Legend,
    validated_legend: &ValidatedLegend,
) -> Result<Option<Alphabet>> {
    let kind = match format {
        BoardFormat::Grid => AlphabetKind::Grid,
        BoardFormat::Matrix => AlphabetKind::Matrix,
        BoardFormat::MovingAi => AlphabetKind::Terrain,
        BoardFormat::PipeDigits => AlphabetKind::PipeDigits,
        BoardFormat::PipeArt => AlphabetKind::PipeArt,
        BoardFormat::Fen => return legend.check_empty("FEN").map(|()| None),
        BoardFormat::Points => return legend.check_empty("points").map(|()| None),
        _ => return legend.check_empty("a graph").map(|()| None),
    };
    if validated_legend.cells_by_digit.is_some() && kind != AlphabetKind::PipeDigits {
        return Err(Error::invalid(message![
            option("pipes"),
            " applies only to the piece 'pipes' on a board of digits"
        ]));
    }
    Ok(Some(Alphabet::new(kind, validated_legend)))
}
