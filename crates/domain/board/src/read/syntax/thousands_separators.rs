//! Distinguishes a decimal point or comma from a thousands separator, which is not allowed.

use boardcount_runtime::Result;
use boardcount_runtime::error::quote_input;

use super::table::{Delimiter, Row};
use super::values::{is_digits, is_number};

const DIGITS_PER_GROUP: usize = 3;

/// Rejects `1,000` unless another of the `fields` shows that commas are decimal, and `1.000` if one does. Each field is
/// given as a row and a column index.
pub(crate) fn check_thousands_separators<'t>(fields: impl Iterator<Item = (Row<'t>, usize)>) -> Result<()> {
    let number_fields: Vec<(Row, usize)> = fields.filter(|&(row, column)| is_number(row.get(column))).collect();
    let mut comma_fields: Vec<(Row, usize)> = number_fields.clone();
    comma_fields.retain(|&(row, column)| row.get(column).contains(','));
    let has_decimal_comma =
        comma_fields.iter().any(|&(row, column)| !may_have_thousands_separator(row.get(column), ','));
    // Where the comma is decimal, spreadsheets delimit fields by semicolons. Deduplicating scans each line only once.
    comma_fields.dedup_by_key(|(row, _)| row.line.number);
    let has_semicolons = comma_fields.iter().any(|(row, _)| Delimiter::from_line(row.line) == Delimiter::Semicolon);
    let may_all_dots_group_digits = number_fields
        .iter()
        .map(|&(row, column)| row.get(column))
        .all(|field| !field.contains('.') || may_have_thousands_separator(field, '.'));
    let may_use_decimal_comma =
        may_all_dots_group_digits && number_fields.first().is_some_and(|(row, _)| row.line.text.contains(';'));
    let thousands_separator = if has_decimal_comma || has_semicolons || may_use_decimal_comma { '.' } else { ',' };
    let Some(&(row, column)) =
        number_fields.iter().find(|&&(row, column)| may_have_thousands_separator(row.get(column), thousands_separator))
    else {
        return Ok(());
    };
    let cause = format!(
        "in {}, the '{thousands_separator}' may be a decimal or a thousands separator",
        quote_input(row.get(column))
    );
    Err(row
        .build_field_error(column, cause)
        .with_advice("write every weight with a decimal point and no thousands separator"))
}

fn may_have_thousands_separator(field: &str, separator: char) -> bool {
    let Some((first_group, last_group)) = field.trim_start_matches(['+', '-', '\u{2212}']).split_once(separator) else {
        return false;
    };
    let has_leading_group =
        is_digits(first_group) && first_group.len() <= DIGITS_PER_GROUP && !first_group.starts_with('0');
    has_leading_group && is_digits(last_group) && last_group.len() == DIGITS_PER_GROUP
}
