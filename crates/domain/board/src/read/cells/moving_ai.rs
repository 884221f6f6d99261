//! Parses Moving AI benchmark maps. Here `S` is a swamp, not a start.
//!
//! ```text
//! file = title* ["type" word] "height" H "width" W "map" row{H}
//! ```

use boardcount_runtime::Result;

use super::alphabet::Alphabet;
use super::cell_grid::{CellGrid, Size};
use super::row_reader::push_chars;
use crate::read::syntax::{HEADER_SEARCH_LINES, Line, SkipLog, iter_non_blank, parse_unsigned};

/// Returns the keyword and the value of a header line.
fn parse_header_line(line: Line<'_>) -> Option<(&'static str, Option<&str>)> {
    let mut words = line.words();
    let first_word = words.next()?;
    let keyword =
        ["type", "height", "width", "map"].into_iter().find(|keyword| keyword.eq_ignore_ascii_case(first_word))?;
    let value = words.next();
    (words.next().is_none() && value.is_none() == (keyword == "map")).then_some((keyword, value))
}

pub(crate) fn has_header(lines: &[Line]) -> bool {
    let keywords =
        iter_non_blank(lines).take(HEADER_SEARCH_LINES).filter_map(parse_header_line).map(|(keyword, _)| keyword);
    keywords.clone().any(|keyword| keyword == "height") && keywords.clone().any(|keyword| keyword == "map")
}

pub(crate) fn read_cells(lines: &[Line], alphabet: &Alphabet, skip_log: &mut SkipLog) -> Result<CellGrid> {
    let content_lines: Vec<Line> = iter_non_blank(lines).collect();
    let starts_header = |&line: &Line| parse_header_line(line).is_some_and(|(keyword, _)| keyword != "map");
    let (titles, remaining_lines) = content_lines.split_at(content_lines.iter().position(starts_header).unwrap_or(0));
    skip_log.skip_titles(titles)?;
    let (mut remaining_lines, mut height, mut width, mut last_line) =
        (remaining_lines.iter().copied(), None, None, lines[0]);
    let hint = "a Moving AI map starts with the lines 'type octile', 'height H', 'width W' and 'map'";
    for line in remaining_lines.by_ref() {
        last_line = line;
        match parse_header_line(line).ok_or_else(|| line.build_error(format!("this is not a header line; {hint}")))? {
            ("height", value) => height = value.and_then(parse_unsigned),
            ("width", value) => width = value.and_then(parse_unsigned),
            ("map", _) => break,
            _ => {}
        }
    }
    let (height, width) =
        height.zip(width).ok_or_else(|| last_line.build_error(format!("the size is missing; {hint}")))?;
    let (mut cells, mut row_count) = (Vec::new(), 0);
    for line in remaining_lines {
        let start_len = cells.len();
        push_chars(alphabet, line, line.text, &mut cells)?;
        (row_count, last_line) = (row_count + 1, line);
        let square_count = (cells.len() - start_len) as u64;
        if square_count != width {
            return Err(
                line.build_error(format!("this row has {square_count} squares, but the header declares width {width}"))
            );
        }
    }
    if row_count != height {
        return Err(
            last_line.build_error(format!("the map has {row_count} rows, but the header declares height {height}"))
        );
    }
    Ok(CellGrid::new(Size { row_count: height as usize, col_count: width as usize }, cells))
}
