//! Finds the rows of an edge list, and the columns that hold their endpoints.
//!
//! A header names those columns. Without one they are the first two, and the rows start at the first line that has as
//! many fields as the last.

use boardcount_math::sort_short_list_by_key;
use boardcount_runtime::Result;
use boardcount_runtime::error::{message, option};

use crate::read::syntax::{
    Delimiter, HEADER_SEARCH_LINES, Header, Line, Row, SkipLog, Table, find_column, is_index_sequence,
    is_missing_number, is_number, iter_non_blank, parse_unsigned, parse_unsigned_or_bool, split_rows,
    strip_row_comment,
};

/// The usual names of the source and target columns.
const LONG_ENDPOINT_NAMES: [[&str; 2]; 7] = [
    ["source", "target"],
    ["origin", "destination"],
    ["from", "to"],
    ["src", "dst"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["tail", "head"],
];

/// These may also be two vertex names, unless the rows below are numeric.
const SHORT_ENDPOINT_NAMES: [[&str; 2]; 2] = [["u", "v"], ["V1", "V2"]];

/// The direction that a row states for its edge, by a symbol between the endpoints or in a column. `Forward` is `->`,
/// or "directed" in a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrow {
    Undirected,
    Forward,
    Backward,
    Bidirectional,
}

impl Arrow {
    pub(super) fn from_symbol(field: &str) -> Option<Self> {
        match field {
            "-" | "--" => Some(Self::Undirected),
            "->" | "-->" | "=>" | "→" => Some(Self::Forward),
            "<-" | "<--" | "←" => Some(Self::Backward),
            "<->" | "<-->" | "↔" => Some(Self::Bidirectional),
            _ => None,
        }
    }

    /// Parses the direction that `field` states in the column `name`, such as Gephi's `Type`.
    pub fn from_column(name: &str, field: &str) -> Option<Self> {
        match (name.to_lowercase().as_str(), field.to_lowercase().as_str()) {
            ("type" | "direction" | "directed", "directed") | ("directed", "true" | "1" | "yes") => Some(Self::Forward),
            ("type" | "direction", "undirected") | ("directed", "false" | "0" | "no") => Some(Self::Undirected),
            ("type" | "direction", "mutual") => Some(Self::Bidirectional),
            _ => None,
        }
    }
}

pub(super) struct EdgeTable<'a> {
    pub(super) rows: Table<'a>,
    /// The columns of the two endpoints from left to right, not counting an arrow between them.
    pub(super) endpoint_columns: [usize; 2],
    pub(super) header: Option<Header<'a>>,
    /// The lines above the table. `check_titles` verifies that none may be data.
    pub(super) preamble_lines: Vec<Line<'a>>,
}

impl<'a> EdgeTable<'a> {
    /// `last_line` is the last of `lines` that is not a comment.
    pub(super) fn new(lines: &[Line<'a>], last_line: Line<'a>, skip_log: &mut SkipLog) -> Result<Self> {
        let last_line_table = Table::from_line(strip_parentheses_and_comment(last_line))?;
        let last_row = last_line_table.row(0);
        if let Some((header_index, header)) = find_endpoint_header(lines, last_row) {
            let occurs_below =
                |name: &str| lines[header_index..].iter().any(|line| line.words().any(|word| word == name));
            let is_row = |row: Row| {
                let has_shared_name =
                    header_index + 1 == lines.len() || get_leading_pair(row).into_iter().any(occurs_below);
                has_same_layout(row, last_row)
                    && (has_numeric_endpoints(row) || (has_shared_name && !has_numeric_endpoints(last_row)))
            };
            header.skip_preamble(&lines[..header_index], is_row, skip_log)?;
            return Self::with_header(header, &lines[header_index + 1..], skip_log);
        }
        let mut scratch_table = Table::default();
        let is_row = |&line: &Line<'a>| {
            !line.is_comment()
                && scratch_table
                    .parse_single_row(strip_parentheses_and_comment(line))
                    .is_ok_and(|row| has_same_layout(row, last_row))
        };
        let (preamble, rows) = lines.split_at(lines.iter().position(is_row).unwrap_or(0));
        let mut preamble_lines: Vec<Line> = preamble.iter().copied().filter(|line| !line.is_comment()).collect();
        let header = preamble_lines.last().and_then(|&line| Header::new(line).ok());
        if let Some(header) =
            header.filter(|header| may_shift_endpoint_columns(header, last_line, count_data_fields(last_row)))
        {
            preamble_lines.pop();
            return Ok(Self { preamble_lines, ..Self::with_header(header, rows, skip_log)? });
        }
        Ok(Self { preamble_lines, ..Self::without_header(split_edge_rows(rows, None)?) })
    }

    pub(super) fn without_header(rows: Table<'a>) -> Self {
        let leading_empty_count = rows.rows().map(Row::count_leading_empty_fields).min().unwrap_or(0);
        Self {
            rows,
            endpoint_columns: [leading_empty_count, leading_empty_count + 1],
            header: None,
            preamble_lines: Vec::new(),
        }
    }

    fn with_header(mut header: Header<'a>, lines: &[Line<'a>], skip_log: &mut SkipLog) -> Result<Self> {
        let (mut rows, endpoint_columns) =
            (split_edge_rows(lines, header.delimiter)?, find_endpoint_columns(&header.names).unwrap_or([0, 1]));
        let has_no_endpoints = |row: Row| {
            row.get(endpoint_columns[0]) == row.get(endpoint_columns[1])
                || endpoint_columns.iter().all(|&column| !row.get(column).starts_with(char::is_alphanumeric))
        };
        header.reconcile_rows(&mut rows, count_data_fields, has_no_endpoints, skip_log)?;
        let [source_column, target_column] =
            find_endpoint_columns(&header.names).map_or_else(|| infer_endpoint_columns(&header, &rows), Ok)?;
        Ok(Self {
            rows,
            endpoint_columns: [source_column.min(target_column), source_column.max(target_column)],
            header: Some(header),
            preamble_lines: Vec::new(),
        })
    }

    fn column_names(&self) -> &[String] {
        self.header.as_ref().map_or(&[], |header| &header.names)
    }

    pub(super) fn is_target_first(&self) -> bool {
        find_endpoint_columns(self.column_names()).is_some_and(|[source, target]| target < source)
    }

    /// Returns the direction that each row states, by an arrow or in a column.
    pub(super) fn find_arrows(&self) -> Vec<Option<Arrow>> {
        let direction_column =
            self.column_names().iter().position(|name| Arrow::from_column(name, "directed").is_some());
        self.rows
            .rows()
            .map(|row| {
                find_arrow(row)
                    .or_else(|| Arrow::from_column(&self.column_names()[direction_column?], row.get(direction_column?)))
            })
            .collect()
    }

    /// Whether some edge has a weight other than 1, in a column or among NetworkX's attributes.
    pub(super) fn has_weights(&self) -> bool {
        let names = self.column_names();
        let weight_columns: Vec<usize> =
            (0..names.len()).filter(|&column| is_edge_weight_name(&names[column])).collect();
        self.rows.rows().any(|row| {
            let next_field = row.get(self.get_endpoint_indices(row)[1] + 1);
            let weight_attribute = next_field
                .strip_prefix('{')
                .and_then(|attributes| attributes.split_once("'weight': ")?.1.split([',', '}']).next());
            let fields =
                weight_columns.iter().map(|&column| row.get(column)).chain(self.header.is_none().then_some(next_field));
            weight_attribute
                .into_iter()
                .chain(fields.filter(|field| is_number(field)))
                .any(|weight| parse_unsigned(weight) != Some(1))
        })
    }

    /// Returns the indices of the fields of `row` that hold its endpoints.
    pub(super) fn get_endpoint_indices(&self, row: Row) -> [usize; 2] {
        [self.endpoint_columns[0], self.endpoint_columns[1] + usize::from(has_arrow(row))]
    }
}

/// Returns the number of fields before NetworkX's attributes, not counting an arrow.
pub(super) fn count_data_fields(row: Row) -> usize {
    let field_count = row.iter().skip(2).position(|field| field.starts_with('{')).map_or(row.len(), |index| index + 2);
    field_count - usize::from(has_arrow(row))
}

pub(super) fn has_arrow(row: Row) -> bool {
    find_arrow(row).is_some()
}

/// Returns the arrow between the two vertices of `row`, if any.
fn find_arrow(row: Row) -> Option<Arrow> {
    if row.len() > 2 { Arrow::from_symbol(row.get(1)) } else { None }
}

/// Whether the first two fields of `row`, not counting an arrow, are numbers.
pub(super) fn has_numeric_endpoints(row: Row) -> bool {
    get_leading_pair(row).into_iter().all(is_number)
}

/// Returns the first two fields of `row`, not counting an arrow between them.
pub(super) fn get_leading_pair(row: Row<'_>) -> [&str; 2] {
    [row.get(0), row.get(1 + usize::from(has_arrow(row)))]
}

/// Strips the parentheses around a pair, and a trailing comment.
fn strip_parentheses_and_comment(line: Line<'_>) -> Line<'_> {
    strip_row_comment(strip_parentheses(line).unwrap_or(line))
}

/// Whether `row` has the same layout as `last_row`. A header differs by an empty first field, or by a non-numeric field
/// in the weight column.
fn has_same_layout(row: Row, last_row: Row) -> bool {
    let ends_in_number = |row: Row| is_number(row.get(count_data_fields(row).saturating_sub(1)));
    let has_text_in_weight_column = !row.iter().take(2).any(is_number)
        && count_data_fields(row) > 2
        && !ends_in_number(row)
        && ends_in_number(last_row);
    let has_same_delimiter =
        Delimiter::from_line(row.line) == Delimiter::from_line(last_row.line) || has_numeric_endpoints(row);
    count_data_fields(row) == count_data_fields(last_row)
        && row.get(0).is_empty() == last_row.get(0).is_empty()
        && has_same_delimiter
        && !has_text_in_weight_column
}

/// Finds a header that names the endpoint columns, and its index. A line with a number is always a row, whatever its
/// vertices are called.
fn find_endpoint_header<'a>(lines: &[Line<'a>], last_row: Row) -> Option<(usize, Header<'a>)> {
    Header::find_in_lines(lines, |names| {
        let endpoint_columns = find_endpoint_columns(names).filter(|_| !names.iter().any(|name| is_number(name)))?;
        let index_column_count = count_data_fields(last_row).saturating_sub(names.len());
        let are_numbers = endpoint_columns.iter().all(|column| is_number(last_row.get(column + index_column_count)));
        (are_numbers || find_columns_by_long_names(names).is_some()).then(|| endpoint_columns.into())
    })
}

/// Whether the line above the first numeric line names the endpoint columns, and at most two others.
pub(crate) fn has_header(lines: &[Line]) -> bool {
    let last_preamble_line =
        iter_non_blank(lines).take_while(|line| !line.is_numeric()).take(HEADER_SEARCH_LINES).last();
    let header =
        last_preamble_line.filter(|line| !line.starts_with(&['%', '#'])).and_then(|line| Header::new(line).ok());
    header.is_some_and(|header| header.names.len() <= 4 && find_endpoint_columns(&header.names).is_some())
}

/// Whether a line of unrecognised names indicates an index or other columns, so that the endpoints may not be the first
/// two.
fn may_shift_endpoint_columns(header: &Header, last_line: Line, field_count: usize) -> bool {
    let (names, delimiter) = (&header.names, header.delimiter);
    let is_quoted_or_indented =
        header.line.indent_width() > last_line.indent_width() || header.line.trim().starts_with('"');
    let may_be_prose =
        delimiter == Some(Delimiter::Spaces) && !is_quoted_or_indented && find_column(names, &["weight"]).is_none();
    let has_all_names = names.len() == field_count && field_count > 2;
    let lacks_one_name = names.len() + 1 == field_count && field_count > 2 && is_quoted_or_indented;
    delimiter == Some(Delimiter::from_line(last_line)) && !may_be_prose && (has_all_names || lacks_one_name)
}

fn find_column_pair(names: &[String], pairs: &[[&str; 2]]) -> Option<[usize; 2]> {
    pairs.iter().find_map(|[first, second]| Some([find_column(names, &[first])?, find_column(names, &[second])?]))
}

fn find_columns_by_long_names(names: &[String]) -> Option<[usize; 2]> {
    let is_endpoint =
        |name: &String| LONG_ENDPOINT_NAMES.as_flattened().iter().any(|endpoint| endpoint.eq_ignore_ascii_case(name));
    let mut candidates = (0..names.len()).filter(|&index| is_endpoint(&names[index]));
    find_column_pair(names, &LONG_ENDPOINT_NAMES).or_else(|| {
        let is_target =
            |index: &usize| LONG_ENDPOINT_NAMES.iter().any(|[_, target]| target.eq_ignore_ascii_case(&names[*index]));
        let mut endpoint_columns = [candidates.next()?, candidates.next()?];
        sort_short_list_by_key(&mut endpoint_columns, is_target);
        Some(endpoint_columns)
    })
}

/// Returns the source and target columns, if `names` identifies them.
pub fn find_endpoint_columns(names: &[String]) -> Option<[usize; 2]> {
    find_columns_by_long_names(names).or_else(|| find_column_pair(names, &SHORT_ENDPOINT_NAMES))
}

/// For a header with unrecognised names, the endpoints are the first two columns that are not an index or a weight. One
/// more such column may follow them.
fn infer_endpoint_columns(Header { line, names, .. }: &Header, rows: &Table) -> Result<[usize; 2]> {
    let is_endpoint = |&column: &usize| !["", "id", "index", "weight"].contains(&names[column].to_lowercase().as_str());
    let columns: Vec<usize> = (0..names.len()).filter(is_endpoint).collect();
    let may_be_index =
        columns.first() == Some(&0) && columns.len() > 2 && is_index_sequence(rows.rows().map(|row| row.get(0)));
    let is_binary = |row: Row| row.iter().skip(1).all(|field| matches!(parse_unsigned_or_bool(field), Some(0 | 1)));
    let may_be_matrix = rows.len() == columns.len() && rows.rows().all(is_binary);
    // An edge with a non-numeric weight also resembles a header.
    let is_vertex = |name: &String| !is_number(name) && rows.rows().any(|row| row.iter().any(|field| field == name));
    if columns.iter().take(2).any(|&column| is_vertex(&names[column]))
        || names.iter().any(|name| is_missing_number(name))
    {
        return Err(line.build_error(
            "this may be a header or an edge; name the columns source and target, or give a numeric weight",
        ));
    }
    if !(2..=3).contains(&columns.len()) || may_be_matrix || may_be_index {
        let advice = message![
            "name them source and target, or for a matrix give ",
            option("board-format").with_keyword("adjacency")
        ];
        return Err(line.build_error("this header does not identify the endpoint columns").with_advice(advice));
    }
    Ok([columns[0], columns[1]])
}

/// Splits all rows by one delimiter, since a name may contain another. Numbers cannot, so a numeric row may use its
/// own.
fn split_edge_rows<'a>(lines: &[Line<'a>], delimiter: Option<Delimiter>) -> Result<Table<'a>> {
    let Some(&last_line) = lines.iter().rfind(|line| !line.is_comment()).or(lines.last()) else {
        return Ok(Table::default());
    };
    if strip_parentheses(last_line).is_some() {
        let strip_line = |&line: &Line<'a>| match strip_parentheses(line) {
            None if line.is_comment() => Ok(line),
            inner_line => {
                inner_line.ok_or_else(|| line.build_error("expected one pair in parentheses, as on the last line"))
            }
        };
        return split_rows(&lines.iter().map(strip_line).collect::<Result<Vec<_>>>()?, |_| Delimiter::Comma);
    }
    let delimiter = delimiter.unwrap_or(Delimiter::from_line(strip_row_comment(last_line)));
    let get_delimiter = |line: Line| {
        let has_same_delimiter = delimiter != Delimiter::Spaces && line.text.contains(delimiter.to_char());
        if !has_same_delimiter && line.is_numeric() { Delimiter::from_line(line) } else { delimiter }
    };
    split_rows(lines, get_delimiter)
}

/// Returns the text inside the parentheses of a line such as `(0, 1)`.
fn strip_parentheses(line: Line<'_>) -> Option<Line<'_>> {
    let inner_text = line.trim().trim_end_matches(',').strip_prefix('(')?.strip_suffix(')')?;
    let mut depth = 0;
    let is_balanced = inner_text.chars().all(|ch| {
        depth += i64::from(ch == '(') - i64::from(ch == ')');
        depth >= 0
    });
    is_balanced.then_some(Line { text: inner_text, ..line })
}

/// Whether a column with this `name`, such as `weight_km`, holds the weights of edges.
pub fn is_edge_weight_name(name: &str) -> bool {
    ["weight", "cost", "length", "distance"].iter().any(|word| name.to_lowercase().starts_with(word))
}
