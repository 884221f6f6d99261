//! Format detection, from signatures that are unique to one format and from the kind of board that the piece needs.

use boardcount_runtime::Result;

use super::cells::alphabet::AlphabetKind;
use super::cells::{alphabet_detection, fen, moving_ai};
use super::format::BoardFormat;
use super::graphs::{dimacs, edge_table, graph6, matrix_market, tsplib, unsupported};
use super::legend::ValidatedLegend;
use super::points::{json, table};
use super::syntax::{Line, Table, array, is_number, is_separator, iter_non_blank, parse_unsigned};

/// The kind of board that the piece needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ExpectedBoard {
    #[default]
    Squares,
    SquaresOrPoints,
    Pipes,
    Graph,
}

pub(super) enum DetectedFormat {
    Format(BoardFormat),
    /// A nested array. Its format is known only after it is parsed.
    Array,
    /// Neither format has a signature, so both are tried.
    MetisOrEdges,
}

pub(super) fn detect_format(
    lines: &[Line],
    expected_board: ExpectedBoard,
    legend: &ValidatedLegend,
) -> Result<DetectedFormat> {
    unsupported::check_supported(lines)?;
    let is_array = !legend.defines_any("[]{}()") && array::find_array(lines).is_some();
    let is_json = !legend.defines_any("[{") && json::is_json(lines);
    let format = match expected_board {
        ExpectedBoard::Pipes if is_array => return Ok(DetectedFormat::Array),
        ExpectedBoard::Pipes if legend.cells_by_digit.is_some() => BoardFormat::PipeDigits,
        ExpectedBoard::Pipes => to_board_format(alphabet_detection::detect_pipe_alphabet(lines, legend)),
        _ if dimacs::has_header(lines) => BoardFormat::Dimacs,
        _ if tsplib::has_header(lines) => BoardFormat::Tsplib,
        _ if matrix_market::has_banner(lines) => BoardFormat::MatrixMarket,
        _ if graph6::has_banner(lines) => BoardFormat::Graph6,
        ExpectedBoard::Graph if graph6::ends_in_graph(lines) => BoardFormat::Graph6,
        ExpectedBoard::Graph if is_json => {
            let message =
                "JSON with named fields is not supported as a graph; give a list of pairs, such as [[0, 1], [1, 2]]";
            return Err(iter_non_blank(lines).next().unwrap_or(lines[0]).build_error(message));
        }
        ExpectedBoard::Graph if dimacs::is_missing_header(lines) => BoardFormat::Dimacs,
        ExpectedBoard::Graph if is_array_of_edges(lines) => return Ok(DetectedFormat::Array),
        ExpectedBoard::Graph if edge_table::has_header(lines) => BoardFormat::Edges,
        ExpectedBoard::Graph => return Ok(DetectedFormat::MetisOrEdges),
        _ if is_json => BoardFormat::Points,
        _ if is_array => return Ok(DetectedFormat::Array),
        _ if moving_ai::has_header(lines) => BoardFormat::MovingAi,
        _ if !legend.defines_any("/") && fen::ends_in_position(lines) => BoardFormat::Fen,
        _ => match alphabet_detection::detect_grid_or_matrix(lines, legend) {
            kind if legend.has_custom_chars() => to_board_format(kind),
            _ if table::has_header(lines) && !ends_in_grid_row(lines) => BoardFormat::Points,
            _ if expected_board == ExpectedBoard::SquaresOrPoints
                && !legend.defines_zero_or_one()
                && has_coordinates(lines) =>
            {
                BoardFormat::Points
            }
            kind => to_board_format(kind),
        },
    };
    Ok(DetectedFormat::Format(format))
}

fn to_board_format(kind: AlphabetKind) -> BoardFormat {
    match kind {
        AlphabetKind::Grid => BoardFormat::Grid,
        AlphabetKind::Matrix => BoardFormat::Matrix,
        AlphabetKind::PipeDigits => BoardFormat::PipeDigits,
        AlphabetKind::PipeArt => BoardFormat::PipeArt,
        AlphabetKind::Terrain => BoardFormat::MovingAi,
    }
}

/// Whether `lines` hold an array of edges. Parentheses alone do not show that: they may delimit vertex names, as in
/// NetworkX's `(0, 0) (0, 1)`.
pub(super) fn is_array_of_edges(lines: &[Line]) -> bool {
    let is_list_of_pairs = |text: &str| {
        let is_one_tuple = text.starts_with("((") && text.ends_with("))") && !text.contains(") (");
        let is_tuple_sequence = !text.starts_with("((") && text.ends_with(')') && text.matches("),").count() > 1;
        (is_one_tuple || is_tuple_sequence) && iter_non_blank(lines).count() == 1
    };
    array::find_array(lines)
        .is_some_and(|array_start| !array_start.text.starts_with('(') || is_list_of_pairs(array_start.text))
}

/// Whether the last line consists of grid cells. This distinguishes a grid whose title mentions x and y from points.
fn ends_in_grid_row(lines: &[Line]) -> bool {
    iter_non_blank(lines)
        .next_back()
        .is_some_and(|line| line.text.chars().all(|ch| is_separator(ch) || ".#*@PXSLpxsl".contains(ch)))
}

/// Whether the last line has two to five fields, and the file has a number that cannot be a matrix's entry, size or
/// index.
fn has_coordinates(lines: &[Line]) -> bool {
    const MAX_FIELD_COUNT: usize = 5;
    let iter_content = || iter_non_blank(lines).filter(|line| !line.is_comment()).map(Line::strip_comment);
    let last_line_table = iter_content().next_back().and_then(|line| Table::from_line(line).ok());
    let Some(field_count) = last_line_table
        .map(|table| table.row(0).len())
        .filter(|field_count| (2..=MAX_FIELD_COUNT).contains(field_count))
    else {
        return false;
    };
    let mut table = Table::default();
    let mut rows = iter_content().filter(|line| line.words().next_back().is_some_and(is_number)).enumerate();
    let has_coordinate = |(index, line)| {
        let is_coordinate =
            |field: &str| is_number(field) && parse_unsigned(field).is_none_or(|number| number > 1 && index > 0);
        table.parse_single_row(line).is_ok_and(|row| {
            row.len() == field_count && row.iter().skip(usize::from(field_count > 2)).any(is_coordinate)
        })
    };
    !iter_non_blank(lines).any(|line| ends_in_grid_row(&[line])) && rows.any(has_coordinate)
}
