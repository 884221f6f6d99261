//! Splits a file of weights into its header and its rows.

use boardcount_math::decimal::Decimal;
use boardcount_runtime::{Error, Result};

use crate::read::syntax::{
    Delimiter, Line, Row, SkipLog, Table, check_thousands_separators, is_digits, is_index_sequence, is_missing_number,
    is_number, iter_non_blank, parse_weight,
};

/// The placeholders for a blocked square, in addition to the missing-value markers.
const PLACEHOLDERS: [&str; 6] = ["", "#", ".", "-", "x", "X"];

pub(super) fn is_placeholder(field: &str) -> bool {
    PLACEHOLDERS.contains(&field) || is_missing_number(field)
}

pub(super) fn parse_weight_field(row: Row, column: usize) -> Result<Decimal> {
    parse_weight(row.get(column)).map_err(|cause| row.build_field_error(column, cause))
}

/// Returns the lines that are not comments, horizontal rules, code fences or `sep=` lines. A line that starts with `#`
/// is a row if it has only weights and placeholders.
pub(super) fn collect_content_lines<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let is_row = |line: &Line| line.words().all(|word| is_number(word) || is_placeholder(word));
    let is_decoration = |line: &Line| line.is_fence_or_sep_line() || (line.is_horizontal_rule() && !is_row(line));
    iter_non_blank(lines).filter(|line| !is_decoration(line) && (!line.is_comment() || is_row(line))).collect()
}

/// Returns the highest-priority delimiter of `rows`. A row whose last fields are empty may not contain it.
pub(super) fn detect_delimiter(rows: &[Line]) -> Delimiter {
    let delimiters = rows.iter().map(|&line| Delimiter::from_line(line));
    delimiters.min_by_key(|&delimiter| delimiter as usize).unwrap_or(Delimiter::Spaces)
}

/// Whether `row` holds consecutive column numbers, as pandas writes for unnamed columns.
pub(super) fn is_numeric_header(row: Row) -> bool {
    // `Oslo,1` is a name and its weight.
    let has_corner = row.count_leading_empty_fields() > 0 || row.len() > 2 && !is_number(row.get(0));
    is_index_sequence(row.iter().skip(usize::from(has_corner)))
}

pub(super) struct WeightTable<'a> {
    table: Table<'a>,
    /// The number of lines above the rows.
    preamble_line_count: usize,
}

impl<'a> WeightTable<'a> {
    /// Takes the last `row_count` lines as the rows. If the file has more or fewer, `build_error` receives the actual
    /// count.
    pub(super) fn new(
        lines: &[Line<'a>],
        row_count: usize,
        delimiter: Delimiter,
        build_error: impl Fn(usize) -> Error,
    ) -> Result<Self> {
        let (mut table, preamble_line_count) = (Table::default(), lines.len().saturating_sub(row_count));
        for (index, &line) in lines.iter().enumerate() {
            // A title may hold anything, even a quote that is never closed.
            if let Err(error) = table.push_line(line, delimiter).map(drop) {
                (index < preamble_line_count).then(|| table.end_row(line)).ok_or(error)?;
            }
        }
        let last_row = table.rows().next_back();
        let is_data = |row: Row| {
            let resembles_last_row = last_row.is_some_and(|last_row| {
                row.len() == last_row.len()
                    && row.iter().zip(last_row.iter()).any(|(field, other)| is_number(field) && is_number(other))
            });
            resembles_last_row || row.line.is_numeric()
        };
        let has_only_words = |row: Row| row.iter().all(|field| !is_number(field)) && !row.iter().all(is_placeholder);
        // Numbers are a header only if a non-numeric first field, an index column or a different notation distinguishes
        // them from the weights.
        let is_header = |row: Row| {
            let mut body_rows = table.rows().skip(preamble_line_count);
            let is_distinguishable = !is_number(row.get(0))
                || body_rows.clone().all(|other| other.len() == row.len() + 1)
                || (row.iter().all(is_digits) && !body_rows.any(|other| other.iter().any(is_digits)));
            is_numeric_header(row) && is_distinguishable
        };
        let is_extra_row =
            |(index, row): &(usize, Row)| is_data(*row) && !(index + 1 == preamble_line_count && is_header(*row));
        let extra_row_count = table.rows().take(preamble_line_count).enumerate().filter(is_extra_row).count();
        let actual_count = table
            .rows()
            .skip(preamble_line_count)
            .skip_while(|&row| preamble_line_count == 0 && has_only_words(row))
            .count()
            + extra_row_count;
        if actual_count != row_count {
            return Err(build_error(actual_count));
        }
        check_thousands_separators(
            table.rows().skip(preamble_line_count).flat_map(|row| (0..row.len()).map(move |column| (row, column))),
        )?;
        Ok(Self { table, preamble_line_count })
    }

    /// Returns the line directly above the rows, which may be a header or a title.
    pub(super) fn get_candidate_header(&self) -> Option<Row<'_>> {
        self.preamble_line_count.checked_sub(1).map(|index| self.table.row(index))
    }

    pub(super) fn collect_rows(&self) -> Vec<Row<'_>> {
        self.table.rows().skip(self.preamble_line_count).collect()
    }

    /// Skips the lines above the rows, except the last one if `has_header`.
    pub(super) fn skip_titles(&self, has_header: bool, skip_log: &mut SkipLog) -> Result<()> {
        let titles = self.table.rows().take(self.preamble_line_count - usize::from(has_header));
        skip_log.skip_titles(&titles.map(|row| row.line).collect::<Vec<_>>())
    }
}
