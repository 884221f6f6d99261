//! Syntax shared by all formats: lines, numbers, tables and arrays. Nothing here depends on boards.

pub(super) mod array;
mod columns;
mod data_rows;
mod lines;
mod pretty_printed;
mod skip_log;
mod table;
mod thousands_separators;
mod tokens;
mod values;

pub(crate) use columns::{Header, are_distinct, collect_table_lines, find_column, split_rows, strip_row_comment};
pub use data_rows::parse_presence;
pub(crate) use data_rows::{
    check_last_row, drop_inactive_rows, drop_summary_lines, find_summary_label, find_units_row, is_summary_label,
};
pub(crate) use lines::{
    HEADER_SEARCH_LINES, Line, is_quote, is_separator, is_space, iter_char_slices, iter_non_blank, split_lines,
};
pub(crate) use pretty_printed::strip_table_formatting;
pub(crate) use skip_log::{SkipLog, add_skip_lines_advice, build_first_line_error, build_skip_through_option};
pub(crate) use table::{Delimiter, Row, Table};
pub(crate) use thousands_separators::check_thousands_separators;
pub(crate) use values::{
    is_digits, is_index_sequence, is_missing_number, is_missing_value, is_number, is_number_or_bool, parse_decimal,
    parse_float_or_bool, parse_integer, parse_unsigned, parse_unsigned_or_bool, parse_weight,
};
