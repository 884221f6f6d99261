//! Parses a list of squares to block.
//!
//! ```text
//! file = [title* header] (row col | chess square)* | list of pairs
//! ```

use boardcount_runtime::Result;
use boardcount_runtime::error::OptionReference;

use super::syntax::{
    Delimiter, Header, Row, SkipLog, array, collect_table_lines, find_column, parse_integer, split_lines, split_rows,
    strip_table_formatting,
};
use crate::{Board, Square};

const SYNTAX_ERROR: &str = "expected one square per line as row,col; a header, if any, must name row and col";

#[doc(hidden)]
impl Board {
    /// Blocks the squares that the file in `bytes` lists, in addition to any existing walls.
    pub fn with_wall_file(mut self, bytes: &[u8]) -> Result<Self> {
        let text = strip_table_formatting(crate::text::decode_text(bytes))?;
        let (lines, skip_log) = (split_lines(&text)?, &mut SkipLog::default());
        let content_lines = collect_table_lines(&lines);
        let (table, columns) =
            match (array::find_array(&lines), Header::find_in_lines(&content_lines, find_coordinate_columns)) {
                (Some(array_start), _) => (
                    array::parse_array(&lines, array_start, skip_log)
                        .map_err(|_| lines[0].build_error(SYNTAX_ERROR))?
                        .rows,
                    None,
                ),
                (None, Some((header_index, mut header))) => {
                    header.skip_preamble(
                        &content_lines[..header_index],
                        |row| self.parse_wall(row, None).is_ok(),
                        skip_log,
                    )?;
                    let mut table = split_rows(&content_lines[header_index + 1..], Delimiter::from_line)?;
                    header.reconcile_rows(&mut table, |row| row.len(), |_| false, skip_log)?;
                    (table, find_coordinate_columns(&header.names).map(|columns| [columns[0], columns[1]]))
                }
                _ => (
                    split_rows(
                        &Vec::from_iter(content_lines.into_iter().filter(|line| !line.is_comment())),
                        Delimiter::from_line,
                    )?,
                    None,
                ),
            };
        let walls = table.rows().map(|row| self.parse_wall(row, columns)).collect::<Result<Vec<_>>>()?;
        self.warnings.extend(
            skip_log.format_messages(OptionReference::to_string).map(|warning| format!("in the wall list, {warning}")),
        );
        self.with_walls(walls)
    }

    /// Parses `row` as a square. `columns` holds the indices of its row and column fields, if a header names them.
    fn parse_wall(&self, row: Row, columns: Option<[usize; 2]>) -> Result<Square> {
        let text = match (columns, row.len(), columns.unwrap_or([0, 1]).map(|column| parse_integer(row.get(column)))) {
            (None, 1, _) => row.get(0).to_owned(),
            (None, 2, [Some(row_index), Some(col_index)]) | (Some(_), _, [Some(row_index), Some(col_index)]) => {
                format!("{row_index},{col_index}")
            }
            _ => return Err(row.build_error(SYNTAX_ERROR)),
        };
        // In programming contest inputs, a negative coordinate is off the board or terminates the list.
        if text.contains('-') {
            return Err(
                row.build_error(format!("{text} has a negative coordinate; in a file, rows and columns count from 0"))
            );
        }
        self.square(&text).map_err(|error| error.with_location(format!("line {}", row.line.number)))
    }
}

fn find_coordinate_columns(names: &[String]) -> Option<Vec<usize>> {
    Some(vec![find_column(names, &["row", "r"])?, find_column(names, &["col", "column", "c"])?])
}
