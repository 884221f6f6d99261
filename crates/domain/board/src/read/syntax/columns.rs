//! Tables with an optional header row: edges, points and walls.
//!
//! ```text
//! file = title* [header] row*
//! ```
//!
//! A line that starts with `#` is a comment, though one above the rows may be the header, as NumPy writes it.

use boardcount_runtime::Result;
use boardcount_runtime::error::message;
use rustc_hash::FxHashSet;

use super::data_rows::{drop_inactive_rows, find_units_row};
use super::lines::{HEADER_SEARCH_LINES, Line, is_quote, is_separator, is_space, iter_non_blank};
use super::skip_log::{SkipLog, build_start_at_option};
use super::table::{Delimiter, Row, Table};
use super::values::{is_index_sequence, is_number};

/// The maximum number of comment lines between a commented header and the first row.
const MAX_COMMENTS_AFTER_HEADER: usize = 10;

pub(crate) struct Header<'a> {
    pub(crate) line: Line<'a>,
    pub(crate) names: Vec<String>,
    /// `None` for a commented header, whose delimiter may differ from that of the rows.
    pub(crate) delimiter: Option<Delimiter>,
}

impl<'a> Header<'a> {
    pub(crate) fn new(line: Line<'a>) -> Result<Self> {
        let text = if line.is_comment() {
            line.text.split_once('#').map_or("", |(_, comment_text)| comment_text)
        } else {
            line.text
        };
        let header_line = Line { text: text.split(" # ").next().unwrap_or_default(), ..line };
        let delimiter = Delimiter::from_line(header_line);
        let mut names: Vec<String> = Vec::new();
        for field in Table::from_line(header_line)?.row(0).iter() {
            match names.last_mut() {
                // The unit in `x (um)` is not a separate column.
                Some(name) if delimiter == Delimiter::Spaces && field.starts_with(['(', '[']) => {
                    *name += &format!(" {field}")
                }
                _ => names.push(field.into()),
            }
        }
        // In `#,x,y`, the `#` is the name of a column.
        let is_comment = line.is_comment() && names.first().is_none_or(|name| !name.is_empty());
        Ok(Self { line, names, delimiter: (!is_comment).then_some(delimiter) })
    }

    /// Returns the index of the header among the non-blank `lines`, and the header. `find_required_columns` returns the
    /// indices of the required columns, or `None` if the names lack one.
    pub(crate) fn find_in_lines(
        lines: &[Line<'a>],
        find_required_columns: impl Fn(&[String]) -> Option<Vec<usize>>,
    ) -> Option<(usize, Self)> {
        let parse_header =
            |line: Line<'a>| Self::new(line).ok().filter(|header| find_required_columns(&header.names).is_some());
        let is_near_row =
            |index: usize| lines[index..].iter().take(MAX_COMMENTS_AFTER_HEADER + 2).any(|line| !line.is_comment());
        let candidates =
            (0..lines.len()).filter(|&index| is_near_row(index) || index + 1 == lines.len()).take(HEADER_SEARCH_LINES);
        candidates.filter_map(|index| Some((index, parse_header(lines[index])?))).find(|(index, header)| {
            let Some(&next_line) = lines[index + 1..].iter().find(|line| !line.is_comment()) else { return true };
            let max_required_column = find_required_columns(&header.names).into_iter().flatten().max().unwrap_or(0);
            parse_header(next_line).is_none() && header.matches_row(strip_row_comment(next_line), max_required_column)
        })
    }

    /// Whether the header fits the `row` below it. Prose that only mentions the column names does not.
    fn matches_row(&self, row: Line, max_required_column: usize) -> bool {
        let field_count =
            Table::default().push_line(row, self.delimiter.unwrap_or(Delimiter::from_line(row))).map_or(0, Row::len);
        match self.delimiter {
            None => self.names.len() == field_count,
            Some(Delimiter::Spaces) if self.names.len() > 2 => {
                self.names.len() <= field_count + 1 && max_required_column < field_count
            }
            Some(_) => true,
        }
    }

    /// Removes the non-data rows from `rows`, and returns the row of units, if any. A first row that resembles units is
    /// removed only if it `cannot_be_data`. If the rows have an index column that the header lacks, an empty name is
    /// inserted for it.
    pub(crate) fn reconcile_rows(
        &mut self,
        rows: &mut Table,
        count_fields: fn(Row) -> usize,
        cannot_be_data: impl Fn(Row) -> bool,
        skip_log: &mut SkipLog,
    ) -> Result<Vec<String>> {
        let units: Vec<String> = find_units_row(rows)
            .filter(|&row| cannot_be_data(row))
            .into_iter()
            .flat_map(Row::iter)
            .map(String::from)
            .collect();
        if !units.is_empty() {
            skip_log.record_skipped(&[rows.row(0).line], "as a row of units");
            rows.retain(|index| index > 0);
        }
        self.insert_index_name(rows, count_fields)?;
        drop_inactive_rows(rows, &self.names).map(|()| units)
    }

    fn insert_index_name(&mut self, rows: &Table, count_fields: fn(Row) -> usize) -> Result<()> {
        let Some(longer_row) = rows.rows().find(|&row| count_fields(row) > self.names.len()) else { return Ok(()) };
        let iter_labels = || rows.rows().map(|row| row.get(0));
        let is_quoted = self.line.trim().starts_with(is_quote);
        let is_indented = self.line.indent_width() > longer_row.line.indent_width()
            && (iter_labels().all(is_number)
                || rows.rows().all(|row| row.len() == longer_row.len() && row.iter().skip(1).all(is_number)));
        let is_labelled = (is_quoted || is_indented) && are_distinct(iter_labels());
        let are_labels_consecutive =
            is_index_sequence(iter_labels()) && rows.rows().all(|row| count_fields(row) > self.names.len());
        let lacks_one_name =
            self.delimiter.is_some() && rows.rows().all(|row| count_fields(row) <= self.names.len() + 1);
        if !(lacks_one_name && (is_labelled || are_labels_consecutive)) {
            let (field_count, name_count) = (longer_row.len(), self.names.len());
            return Err(longer_row.build_error(format!(
                "this row has {field_count} fields, but the header on line {} has {name_count}; name every column, \
                 quote names that contain the delimiter, and use semicolons as delimiters with decimal commas",
                self.line.number
            )));
        }
        self.names.insert(0, String::new());
        Ok(())
    }

    /// Skips `preamble`, the lines above the header. Fails if one of them `may_be_row`.
    pub(crate) fn skip_preamble(
        &self,
        preamble: &[Line],
        may_be_row: impl Fn(Row) -> bool,
        skip_log: &mut SkipLog,
    ) -> Result<()> {
        let titles: Vec<Line> = preamble.iter().copied().filter(|line| !line.is_comment()).collect();
        let mut table = Table::default();
        for &line in &titles {
            if table.parse_single_row(line).is_ok_and(&may_be_row) {
                let cause = format!("this may be a row, but line {} below it is a header", self.line.number);
                return Err(line
                    .build_error(cause)
                    .with_advice(message!["if it is a title, give ", build_start_at_option(self.line)]));
            }
        }
        skip_log.skip_titles(&titles)
    }
}

/// Returns the index of the first of `names` that is among `expected_names`, ignoring case.
pub(crate) fn find_column(names: &[String], expected_names: &[&str]) -> Option<usize> {
    names.iter().position(|name| expected_names.iter().any(|other| other.eq_ignore_ascii_case(name)))
}

pub(crate) fn are_distinct<'a>(mut labels: impl Iterator<Item = &'a str>) -> bool {
    let mut seen_labels = FxHashSet::default();
    labels.all(|label| seen_labels.insert(label))
}

/// Returns the lines that are not blank, horizontal rules, code fences or `sep=` lines.
pub(crate) fn collect_table_lines<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    iter_non_blank(lines).filter(|line| !line.is_horizontal_rule() && !line.is_fence_or_sep_line()).collect()
}

/// Splits `lines` into rows, omitting comments. `get_delimiter` returns the delimiter for a line.
pub(crate) fn split_rows<'a>(lines: &[Line<'a>], get_delimiter: impl Fn(Line) -> Delimiter) -> Result<Table<'a>> {
    // A `#` with no space after it may start a name, as in `#1`. If every line starts that way, they are names.
    let has_hash_prefix =
        |line: &Line| line.is_comment() && !line.trim().trim_start_matches(['"', '#']).starts_with(is_space);
    let are_hashes_names = lines.iter().all(has_hash_prefix);
    let mut table = Table::default();
    for &line in lines.iter().filter(|line| are_hashes_names || !line.is_comment()) {
        let delimiter = get_delimiter(line.strip_comment());
        table.push_line(strip_delimited_comment(line, || delimiter), delimiter)?;
    }
    let Some(first_row) = table.rows().next().filter(|row| !are_hashes_names && !is_number(row.get(0))) else {
        return Ok(table);
    };
    let mut scratch_table = Table::default();
    let is_data = |field: &str| {
        is_number(field) || field.starts_with('#') || table.rows().any(|row| row.iter().any(|other| other == field))
    };
    let mut may_be_row = |line: Line<'a>| {
        scratch_table
            .parse_single_row(line)
            .is_ok_and(|row| row.len() == first_row.len() && row.iter().skip(1).any(is_data))
    };
    if let Some(line) =
        lines.iter().filter(|line| has_hash_prefix(line)).take(HEADER_SEARCH_LINES).find(|&&line| may_be_row(line))
    {
        let error = line.build_error(format!("{} may be a comment or a row", line.to_quoted()));
        return Err(error.with_advice("put a space after the # of a comment, and do not start a name with #"));
    }
    Ok(table)
}

/// Strips a trailing comment from `line`, using the line's detected delimiter.
pub(crate) fn strip_row_comment(line: Line<'_>) -> Line<'_> {
    strip_delimited_comment(line, || Delimiter::from_line(line.strip_comment()))
}

/// Strips a trailing comment. In a row of names, a `#` starts a comment only between spaces, and only where it cannot
/// be part of a name.
fn strip_delimited_comment(line: Line<'_>, get_delimiter: impl Fn() -> Delimiter) -> Line<'_> {
    let line = line.strip_comment();
    // Searching for a single character first is much faster.
    let Some((prefix, _)) = line.text.find('#').and_then(|_| line.text.split_once(" # ")) else { return line };
    let last_field = prefix.rsplit([',', ';', '\t']).next().unwrap_or_default();
    let is_outside_quotes = prefix.matches('"').count() % 2 == 0;
    let is_comment =
        is_outside_quotes && (get_delimiter() == Delimiter::Spaces || is_number(last_field.trim_matches(is_separator)));
    if is_comment { Line { text: prefix, ..line } } else { line }
}
