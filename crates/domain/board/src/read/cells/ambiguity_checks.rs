//! Spaces, blank lines and comments among the rows are ignored. These checks reject a file in which they may have been
//! intended as squares.

use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::alphabet::Alphabet;
use crate::read::syntax::{Delimiter, Line, is_separator, iter_non_blank};

/// Whether `line` contains spaces and no other delimiter.
pub(super) fn has_spaces(line: Line) -> bool {
    line.text.contains(' ') && Delimiter::from_line(line) == Delimiter::Spaces
}

/// Adds the advice for rows that would have equal widths if their spaces were cells.
pub(super) fn add_space_advice(error: Error) -> Error {
    error.with_advice(message!["a space is not a square unless you give ", option("open").with_keyword(" ")])
}

/// Fails if `rows` have spaces in different columns, since those spaces may be intended as squares. Unless
/// `has_open_squares`, indents are compared too.
pub(super) fn check_spacing(rows: &[Line], has_open_squares: bool) -> Result<()> {
    let measure_word_widths = |line: Line| -> Vec<usize> {
        let words = line.words().filter(|_| has_spaces(line)).map(|word| word.chars().count());
        words.rev().skip(1).chain((!has_open_squares).then(|| line.indent_width())).collect()
    };
    // A vectorised fast path, which accepts most rows.
    let has_same_spacing = |line: &Line| {
        let byte_pairs = line.text.bytes().zip(rows[0].text.bytes());
        line.text.len() == rows[0].text.len()
            && byte_pairs.fold(true, |is_same, (a, b)| is_same & ((a == b' ') == (b == b' ')))
    };
    rows.iter()
        .find(|&line| !has_same_spacing(line) && measure_word_widths(*line) != measure_word_widths(rows[0]))
        .map_or(Ok(()), |line| {
            Err(add_space_advice(
                line.build_error(format!("this row has spaces in different columns from line {}", rows[0].number)),
            ))
        })
}

/// Fails if blank lines split `rows` into square blocks, which may be separate boards.
pub(super) fn check_single_board(rows: &[Line], col_count: usize) -> Result<()> {
    let blocks = rows.chunk_by(|above, below| above.number + 1 == below.number);
    if col_count > 1 && rows.len() > col_count && blocks.into_iter().all(|block| block.len() == col_count) {
        let error = rows[col_count].build_error("this row may start a second board");
        return Err(error.with_advice("put each board in a separate file, or delete the lines between the rows"));
    }
    Ok(())
}

/// Fails if a comment has the width and the layout of a row, since its `#` may be a wall.
pub(super) fn check_comments(lines: &[Line], col_count: usize, alphabet: &Alphabet) -> Result<()> {
    let may_be_row = |line: &Line| {
        let characters = line.text.chars().filter(|&ch| !is_separator(ch));
        let has_row_layout = line.words().count() == 1 || line.words().all(|word| word.chars().count() == 1);
        let has_other_digits = characters.clone().any(|ch| ch.is_ascii_digit() && !alphabet.contains(ch));
        let has_cells = characters.clone().any(|ch| alphabet.contains(ch)) || characters.clone().all(|ch| ch == '#');
        has_row_layout && !has_other_digits && has_cells && characters.count() == col_count
    };
    iter_non_blank(lines).find(|line| line.is_comment() && may_be_row(line)).map_or(Ok(()), |line| {
        let advice = message!["delete it, or give ", option("blocked").with_keyword("#"), " if '#' is a wall"];
        Err(line.build_error(format!("{} may be a comment or a row", line.to_quoted())).with_advice(advice))
    })
}
