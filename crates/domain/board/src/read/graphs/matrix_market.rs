//! Parses a Matrix Market file as the adjacency matrix of a graph. A nonzero entry links its row to its column.
//!
//! ```text
//! file       = title* "%%MatrixMarket matrix" (coordinate | array)
//! coordinate = "coordinate" field symmetry N N M (U V [value]){M}
//! array      = "array" field symmetry N N value*
//! ```

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

use super::vertices::parse_vertex_number;
use crate::check_vertex_count;
use crate::graph_draft::{Direction, GraphDraft};
use crate::read::syntax::{HEADER_SEARCH_LINES, Line, SkipLog, iter_non_blank, parse_float_or_bool, parse_unsigned};

fn is_banner(line: Line) -> bool {
    line.words()
        .next()
        .is_some_and(|word| word.starts_with('%') && word.trim_start_matches('%').eq_ignore_ascii_case("MatrixMarket"))
}

pub(crate) fn has_banner(lines: &[Line]) -> bool {
    iter_non_blank(lines).take(HEADER_SEARCH_LINES).any(is_banner)
}

pub(crate) fn read_graph(lines: &[Line], skip_log: &mut SkipLog) -> Result<GraphDraft> {
    let content_lines: Vec<Line> = iter_non_blank(lines).collect();
    let (titles, content_lines) =
        content_lines.split_at(content_lines.iter().position(|&line| is_banner(line)).unwrap_or(0));
    skip_log.skip_titles(titles)?;
    let banner = *content_lines.first().unwrap_or(&lines[0]);
    let lowercase_banner = banner.text.to_lowercase();
    let [
        "matrix",
        layout @ ("coordinate" | "array"),
        value_type @ ("pattern" | "integer" | "unsigned-integer" | "real" | "double"),
        symmetry @ ("general" | "symmetric" | "skew-symmetric" | "hermitian"),
    ] = lowercase_banner.split_whitespace().skip(1).collect::<Vec<_>>()[..]
    else {
        return Err(banner.build_error(format!(
            "{} has a keyword that is unknown or unsupported; expected a banner such as \
             '%%MatrixMarket matrix coordinate integer symmetric'",
            quote_input(banner.trim().split_once(' ').map_or("", |(_, keywords)| keywords).trim_prefix("matrix "))
        )));
    };
    let mut data_lines = content_lines.iter().copied().filter(|line| !line.starts_with(&['%']));
    let size_line = data_lines.next().ok_or_else(|| {
        banner.build_error("the matrix's size line is missing; add 'N N ENTRIES', or 'N N' for array")
    })?;
    let (side_length, entry_count) =
        match (layout, size_line.words().take(4).map(parse_unsigned).collect::<Option<Vec<_>>>().as_deref()) {
            ("coordinate", Some(&[rows, cols, declared_entry_count])) if rows == cols => {
                (rows, Some(declared_entry_count))
            }
            ("array", Some(&[rows, cols])) if rows == cols => (rows, None),
            _ => {
                return Err(size_line.build_error(
                    "expected the size of a square matrix: 'N N ENTRIES' for coordinate, or 'N N' for array",
                ));
            }
        };
    let vertex_count = check_vertex_count(side_length)?;
    let listed_count = data_lines.clone().count() as u64;
    // An array is in column-major order. Under a symmetry, each column starts at or just below the diagonal.
    let (declared_count, diagonal_offset) = match (entry_count, symmetry) {
        (Some(entry_count), _) => (entry_count, None),
        (None, "general") => (side_length * side_length, None),
        (None, "skew-symmetric") => (side_length * side_length.saturating_sub(1) / 2, Some(1)),
        (None, _) => (side_length * (side_length + 1) / 2, Some(0)),
    };
    if listed_count != declared_count {
        return Err(size_line.build_error(format!(
            "{declared_count} entries are declared but {listed_count} are listed; \
             correct the size line, or check that the file is complete"
        )));
    }
    let iter_column_positions =
        |col: u32| (diagonal_offset.map_or(0, |offset| col + offset)..side_length as u32).map(move |row| (row, col));
    let mut array_positions = (0..side_length as u32).flat_map(iter_column_positions);
    let mut draft = GraphDraft::with_numbered_vertices(1, vertex_count, Vec::new(), Direction::BySymmetry);
    for line in data_lines {
        let parse_position = |row, col| {
            Ok::<_, Error>((
                parse_vertex_number(line, row, vertex_count)?,
                parse_vertex_number(line, col, vertex_count)?,
            ))
        };
        let ((row, col), value) =
            match (layout, value_type, &line.text.split_whitespace().take(4).collect::<Vec<_>>()[..]) {
                ("array", _, &[value]) => (array_positions.next().unwrap_or_default(), value),
                ("coordinate", "pattern", &[row, col]) => (parse_position(row, col)?, "1"),
                ("coordinate", _, &[row, col, value]) if value_type != "pattern" => (parse_position(row, col)?, value),
                _ => {
                    return Err(line.build_error(format!(
                        "{} is not a valid entry for the matrix type '{layout} {value_type}'",
                        line.to_quoted()
                    )));
                }
            };
        let entry = parse_float_or_bool(value)
            .ok_or_else(|| line.build_error_at(value, format!("{} is not a number", quote_input(value))))?;
        // Under any symmetry, the file holds only one half of the matrix.
        let copy_count = if entry == 0.0 { 0 } else { 1 + usize::from(symmetry != "general" && row != col) };
        draft.links.extend(&[(row, col), (col, row)][..copy_count]);
        draft.matrix_entries.extend(&[entry; 2][..copy_count]);
    }
    Ok(draft)
}
