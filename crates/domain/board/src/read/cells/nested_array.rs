//! Converts a nested array to cells. A cell is a number, a boolean or one character, and a row may be a single string.

use boardcount_runtime::Result;

use super::alphabet::Alphabet;
use super::cell_grid::CellGrid;
use super::drawing::pad_rows;
use super::row_reader::push_until_invalid;
use crate::read::syntax::{Table, is_digits, is_number_or_bool};

pub(crate) fn is_numeric(table: &Table) -> bool {
    table.rows().all(|row| row.iter().all(is_number_or_bool))
}

pub(crate) fn read_cells(table: &Table, alphabet: &Alphabet) -> Result<CellGrid> {
    let (mut cells, mut widths) = (Vec::new(), Vec::new());
    for row in table.rows() {
        let (start_len, first_field) = (cells.len(), row.get(0));
        let is_one_string =
            row.len() == 1 && (!alphabet.is_numeric() || is_digits(first_field) || !is_number_or_bool(first_field));
        if is_one_string {
            if let Some(invalid_text) = push_until_invalid(alphabet, first_field, &mut cells) {
                return Err(row.build_error(alphabet.describe_invalid_cell(invalid_text)));
            }
        } else {
            for (index, field) in row.iter().enumerate() {
                cells.push(
                    alphabet
                        .parse_field(field)
                        .ok_or_else(|| row.build_field_error(index, alphabet.describe_invalid_cell(field)))?,
                );
            }
        }
        let (width, expected_width) = (cells.len() - start_len, widths.first().copied());
        if let Some(expected_width) = expected_width
            .filter(|&expected_width| expected_width != width && !(is_one_string && alphabet.contains(' ')))
        {
            return Err(row.build_error(format!(
                "this row has {width} squares and the first has {expected_width}; all rows need the same length"
            )));
        }
        widths.push(width);
    }
    pad_rows(cells, &widths, widths.iter().copied().max().unwrap_or(0), alphabet)
}
