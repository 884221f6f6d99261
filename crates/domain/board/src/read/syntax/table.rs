//! The parser for delimited tables. Matrices, edges, points, walls and nested arrays all use its `Table`.
//!
//! A row is one line. The `csv` crate splits it, and then each field is stripped of padding and remaining quotes.

use std::io::{Cursor, SeekFrom};

use boardcount_runtime::error::Message;
use boardcount_runtime::{Error, Result};
use csv::{Position, Reader, ReaderBuilder, StringRecord, Terminator};

use super::lines::{Line, is_quote, is_space};
use super::values::is_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Delimiter {
    Semicolon,
    Tab,
    Comma,
    /// Any run of whitespace.
    Spaces,
}

impl Delimiter {
    /// Returns the first of `;`, tab and `,` that occurs between fields, outside quotes and brackets. A comma may be a
    /// decimal comma, so it has the lowest priority, and is ignored in space-separated numbers.
    pub(crate) fn from_line(line: Line) -> Self {
        let text = trim_trailing_delimiters(line.trim());
        let (mut in_quotes, mut bracket_depth, mut delimiter) = (false, 0, Self::Spaces);
        for byte in text.bytes() {
            match byte {
                b'"' => in_quotes = !in_quotes,
                _ if in_quotes => {}
                _ if bracket_depth > 0 || get_bracket_depth_change(byte) > 0 => {
                    bracket_depth += get_bracket_depth_change(byte)
                }
                b';' => return Self::Semicolon,
                b'\t' => delimiter = Self::Tab,
                b',' if delimiter == Self::Spaces => delimiter = Self::Comma,
                _ => {}
            }
        }
        let has_decimal_commas = || {
            text.contains(is_space) && text.split(is_space).filter(|word| !word.is_empty()).all(is_inner_comma_number)
        };
        if delimiter == Self::Comma && has_decimal_commas() { Self::Spaces } else { delimiter }
    }

    pub(crate) fn to_char(self) -> char {
        self.to_byte().into()
    }

    fn to_byte(self) -> u8 {
        match self {
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Comma => b',',
            Self::Spaces => b' ',
        }
    }
}

/// In `1, 2` the comma is a delimiter, although `1,` would parse as a number.
fn is_inner_comma_number(word: &str) -> bool {
    !word.starts_with(',') && !word.ends_with(',') && is_number(word)
}

/// Strips trailing whitespace, `;` and `,`, which separate no fields.
fn trim_trailing_delimiters(text: &str) -> &str {
    text.trim_end_matches(|ch| is_space(ch) || matches!(ch, ';' | ','))
}

/// Returns 1 for an opening bracket, -1 for a closing bracket, and 0 otherwise.
fn get_bracket_depth_change(byte: u8) -> i64 {
    i64::from(b"([{".contains(&byte)) - i64::from(b")]}".contains(&byte))
}

impl Line<'_> {
    /// Whether it has a delimiter or aligned columns, which is typical of program output and rare in hand-typed text.
    pub(crate) fn is_tabular(self) -> bool {
        Delimiter::from_line(self) != Delimiter::Spaces || self.trim().contains("  ")
    }
}

fn count_unclosed_brackets(text: &str) -> i64 {
    text.bytes().map(get_bracket_depth_change).sum()
}

/// Strips padding and one pair of quotes. An unpaired quote stays, since `a'` is not `a`.
fn trim_field(field: &str) -> &str {
    let field = field.trim_matches(is_space);
    let inner = field.strip_prefix(is_quote).and_then(|suffix| suffix.strip_suffix(is_quote));
    inner.map_or(field, |inner| inner.trim_matches(is_space))
}

/// Rows of fields. Trailing empty fields of a row are omitted.
#[derive(Default)]
pub(crate) struct Table<'a> {
    /// The fields of all rows, concatenated.
    fields: StringRecord,
    row_extents: Vec<RowExtent<'a>>,
    /// One CSV reader per delimiter, created on first use.
    csv_readers: [Option<Reader<Cursor<Vec<u8>>>>; 4],
    /// A reusable buffer for the raw fields of the current line.
    line_fields: StringRecord,
}

struct RowExtent<'a> {
    line: Line<'a>,
    /// The row's range in `Table::fields`.
    start: usize,
    end: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'t> {
    pub(crate) line: Line<'t>,
    /// The one-based row number, if other rows share its line.
    row_number: Option<usize>,
    /// The fields of the whole table. This row has those in `start..end`.
    fields: &'t StringRecord,
    start: usize,
    end: usize,
}

impl<'a> Table<'a> {
    /// Creates a table of only `line`, split by its detected delimiter.
    pub(crate) fn from_line(line: Line<'a>) -> Result<Self> {
        let mut table = Self::default();
        table.push_line(line, Delimiter::from_line(line))?;
        Ok(table)
    }

    /// Clears the table, and parses `line` with its detected delimiter as the only row.
    pub(crate) fn parse_single_row(&mut self, line: Line<'a>) -> Result<Row<'_>> {
        self.fields.clear();
        self.row_extents.clear();
        self.push_line(line, Delimiter::from_line(line))
    }

    pub(crate) fn push_line(&mut self, line: Line<'a>, delimiter: Delimiter) -> Result<Row<'_>> {
        self.split_line(line, delimiter)?;
        // Brackets keep a name such as `(0, 1)` in one field, provided that they are all closed.
        let has_brackets = line.text.contains(['(', '[', '{']) && count_unclosed_brackets(line.text) == 0;
        let (mut joined_field, mut bracket_depth, mut pending_empty_count) = (String::new(), 0, 0);
        for mut field in &self.line_fields {
            if has_brackets {
                if bracket_depth <= 0 {
                    joined_field.clear();
                }
                joined_field.push_str(field);
                bracket_depth = bracket_depth.max(0) + count_unclosed_brackets(field);
                if bracket_depth > 0 {
                    joined_field.push(delimiter.to_char());
                    continue;
                }
                field = &joined_field;
            }
            match trim_field(field) {
                "" => pending_empty_count += usize::from(delimiter != Delimiter::Spaces),
                field => {
                    self.fields.extend(std::iter::repeat_n("", std::mem::take(&mut pending_empty_count)));
                    self.fields.push_field(field);
                }
            }
        }
        if bracket_depth > 0 {
            return Err(line.build_error("a bracket on this line is closed before it is opened"));
        }
        self.end_row(line);
        Ok(self.row(self.len() - 1))
    }

    fn split_line(&mut self, line: Line, delimiter: Delimiter) -> Result<()> {
        let csv_reader = self.csv_readers[delimiter as usize].get_or_insert_with(|| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(delimiter.to_byte()).terminator(Terminator::Any(b'\n')).has_headers(false).flexible(true);
            builder.from_reader(Cursor::default())
        });
        let bytes = csv_reader.get_mut().get_mut();
        bytes.clear();
        match delimiter {
            Delimiter::Spaces => {
                for word in trim_trailing_delimiters(line.trim()).split(is_space) {
                    bytes.extend(word.as_bytes());
                    bytes.push(b' ');
                }
            }
            // A tab at the start follows an empty field.
            Delimiter::Tab => bytes.extend(line.text.as_bytes()),
            Delimiter::Semicolon | Delimiter::Comma => bytes.extend(line.trim().as_bytes()),
        }
        bytes.push(b'\n');
        let seek_result = csv_reader.seek_raw(SeekFrom::Start(0), Position::new());
        seek_result
            .and_then(|()| csv_reader.read_record(&mut self.line_fields))
            .map_err(|error| line.build_error(error.to_string()))?;
        if self.line_fields.as_slice().ends_with('\n') {
            return Err(line.build_error("a quote is opened on this line and not closed; a row must be one line"));
        }
        Ok(())
    }

    /// Appends a field to the current row, for rows that the caller has split.
    pub(crate) fn push_field(&mut self, field: &str) {
        self.fields.push_field(field);
    }

    pub(crate) fn end_row(&mut self, line: Line<'a>) {
        let start = self.row_extents.last().map_or(0, |previous| previous.end);
        self.row_extents.push(RowExtent { line, start, end: self.fields.len() });
    }

    /// Keeps the rows whose index satisfies `predicate`. No row may be added afterwards.
    pub(crate) fn retain(&mut self, predicate: impl Fn(usize) -> bool) {
        let mut indices = 0..;
        self.row_extents.retain(|_| indices.next().is_some_and(&predicate));
    }

    pub(crate) fn len(&self) -> usize {
        self.row_extents.len()
    }

    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        let RowExtent { line, start, end } = self.row_extents[index];
        let (previous, next) =
            (index.checked_sub(1).map(|previous| &self.row_extents[previous]), self.row_extents.get(index + 1));
        let shares_line = [previous, next].into_iter().flatten().any(|other| other.line.number == line.number);
        Row { line, row_number: shares_line.then_some(index + 1), fields: &self.fields, start, end }
    }

    pub(crate) fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.row(index))
    }
}

impl<'t> Row<'t> {
    pub(crate) fn len(self) -> usize {
        self.end - self.start
    }

    /// Returns the field at `index`, or an empty string if `index` is out of range.
    pub(crate) fn get(self, index: usize) -> &'t str {
        if index < self.len() { &self.fields[self.start + index] } else { "" }
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = &'t str> + ExactSizeIterator + Clone {
        (self.start..self.end).map(|index| &self.fields[index])
    }

    /// Returns the number of leading empty fields.
    pub(crate) fn count_leading_empty_fields(self) -> usize {
        self.iter().take_while(|field| field.is_empty()).count()
    }

    fn format_location(self) -> String {
        let row = self.row_number.map(|number| format!(", row {number}")).unwrap_or_default();
        format!("line {}{row}", self.line.number)
    }

    pub(crate) fn build_error(self, message: impl Into<Message>) -> Error {
        Error::invalid(message).with_location(self.format_location())
    }

    pub(crate) fn build_field_error(self, index: usize, message: impl Into<Message>) -> Error {
        Error::invalid(message).with_location(format!("{}, field {}", self.format_location(), index + 1))
    }
}
