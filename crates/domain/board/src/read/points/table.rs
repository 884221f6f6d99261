//! Parses tables with one point per row.
//!
//! ```text
//! file = title* [header [units] | count] row* summary*
//! ```
//!
//! A header names `x`, `y`, and optionally `z`, `name`, `weight` and a presence column such as `active`. Without a
//! header, each row is x and y.

use boardcount_runtime::Result;

use super::sites::{Sites, find_axis_columns};
use crate::read::syntax::{
    Delimiter, HEADER_SEARCH_LINES, Header, Line, Row, SkipLog, Table, add_skip_lines_advice, build_first_line_error,
    check_last_row, collect_table_lines, drop_summary_lines, is_digits, is_missing_number, is_number, iter_non_blank,
    split_rows,
};

fn find_xy_columns(names: &[String]) -> Option<Vec<usize>> {
    ["x", "y"].into_iter().map(|axis| find_axis_columns(names, axis).first().copied()).collect()
}

fn list_axis_names(dimension_count: usize) -> Vec<String> {
    ["x", "y", "z"].into_iter().take(dimension_count).map(String::from).collect()
}

pub(crate) fn has_header(lines: &[Line]) -> bool {
    let last_line_number = iter_non_blank(lines)
        .filter(|line| !line.is_comment())
        .nth(HEADER_SEARCH_LINES)
        .map_or(usize::MAX, |line| line.number);
    let leading_lines = collect_table_lines(&lines[..lines.partition_point(|line| line.number <= last_line_number)]);
    leading_lines.iter().any(|line| line.text.contains('y') || line.text.contains('Y'))
        && Header::find_in_lines(&leading_lines, find_xy_columns).is_some()
}

pub(crate) fn read_points(lines: &[Line], skip_log: &mut SkipLog) -> Result<Sites> {
    let mut content_lines = collect_table_lines(lines);
    drop_summary_lines(&mut content_lines, skip_log)?;
    check_last_row(&content_lines)?;
    // pandas writes `,0,1` above an array's points.
    let find_numbered_columns =
        |names: &[String]| (names == ["", "0", "1"] || names == ["", "0", "1", "2"]).then(|| vec![1, 2]);
    let Some((header_index, mut header)) =
        Header::find_in_lines(&content_lines, |names| find_xy_columns(names).or_else(|| find_numbered_columns(names)))
    else {
        return Sites::from_table(&read_without_header(&content_lines, skip_log)?, &list_axis_names(2), &[]);
    };
    if find_numbered_columns(&header.names).is_some() {
        header.names = [vec![String::new()], list_axis_names(header.names.len() - 1)].concat();
    }
    // Two or more numbers, optionally after a label.
    let is_point =
        |row: Row| row.iter().skip(1).all(is_number) && row.iter().filter(|field| is_number(field)).count() > 1;
    header.skip_preamble(&content_lines[..header_index], is_point, skip_log)?;
    let mut table = split_point_rows(&content_lines[header_index + 1..], header.delimiter)?;
    let units = header.reconcile_rows(&mut table, |row| row.len(), |_| true, skip_log)?;
    Sites::from_table(&table, &header.names, &units)
}

/// Converts a bracketed list of pairs or triples.
pub(crate) fn convert_array(table: &Table) -> Result<Sites> {
    let dimension_count = table.rows().next().map_or(2, Row::len);
    if let Some(row) = table.rows().find(|row| row.len() != dimension_count || !(2..=3).contains(&row.len())) {
        return Err(row.build_error("expected two coordinates for every point, or three for every point"));
    }
    Sites::from_table(table, &list_axis_names(dimension_count), &[])
}

/// Splits all `lines` by `delimiter`, or by that of the first row if it is `None`.
fn split_point_rows<'a>(lines: &[Line<'a>], delimiter: Option<Delimiter>) -> Result<Table<'a>> {
    let first_delimiter =
        lines.iter().find(|line| !line.is_comment()).map(|line| Delimiter::from_line(line.strip_comment()));
    split_rows(lines, |_| delimiter.or(first_delimiter).unwrap_or(Delimiter::Spaces))
}

fn read_without_header<'a>(lines: &[Line<'a>], skip_log: &mut SkipLog) -> Result<Table<'a>> {
    let is_data =
        |line: &Line| !line.is_comment() && line.words().next().is_some_and(is_number) && line.words().nth(1).is_some();
    let (preamble, rows) = lines.split_at(lines.iter().position(is_data).unwrap_or(0));
    let table = split_point_rows(rows, None)?;
    if let Some(row) = table.rows().find(|row| row.len() != 2) {
        let error = row.build_error(format!("this row has {} fields, but 2 are expected", row.len()));
        return Err(error.with_advice("name the columns in a header such as x,y,z"));
    }
    let mut titles: Vec<Line> = preamble.iter().copied().filter(|line| !line.is_comment()).collect();
    titles.pop_if(|last_title| !skip_log.has_skip_lines_option && last_title.trim().parse() == Ok(table.len()));
    // `nan 2` and `x1,2` are malformed points, but `Run 2` is a title.
    let is_malformed_point = |row: Row| {
        row.len() == 2
            && is_number(row.get(1))
            && (is_missing_number(row.get(0)) || Delimiter::from_line(row.line) != Delimiter::Spaces)
    };
    if let Some(&line) = titles
        .iter()
        .find(|&&line| line.is_numeric() || Table::default().parse_single_row(line).is_ok_and(is_malformed_point))
    {
        return Err(add_skip_lines_advice(line.build_error("expected a point of two numbers"), line));
    }
    skip_log.skip_titles(&titles)?;
    if let Some(first_row) = table.rows().next().filter(|_| table.len() > 1 && !skip_log.has_skip_lines_option) {
        let is_header =
            first_row.iter().eq(["0", "1"]) && (first_row.line.is_tabular() || !table.row(1).iter().all(is_digits));
        if is_header || first_row.get(0).parse() == Ok(table.len() - 1) {
            return Err(build_first_line_error(
                first_row.line,
                "a point",
                if is_header { "a header" } else { "the number of points" },
            ));
        }
    }
    Ok(table)
}
