//! Detects the alphabet of a file of rows.

use std::cell::LazyCell;

use super::alphabet::{Alphabet, AlphabetKind};
use super::preamble::SizeLine;
use crate::read::legend::ValidatedLegend;
use crate::read::syntax::{Line, is_number_or_bool, is_separator, iter_non_blank};

/// A file is a grid if some line consists of cell characters, and a matrix if it has only numbers, comments and titles.
pub(crate) fn detect_grid_or_matrix(lines: &[Line], legend: &ValidatedLegend) -> AlphabetKind {
    let grid_alphabet = Alphabet::new(AlphabetKind::Grid, legend);
    let is_grid_row = |line: &Line| {
        let is_cell = |ch: char| grid_alphabet.contains(ch) || is_separator(ch) || ch.is_ascii_digit() || ch == '…';
        // If the legend defines other characters, `1.2` without separators is three cells.
        let is_undelimited = || legend.has_custom_chars() && line.words().count() == 1;
        !has_only_digits_and_delimiters(*line)
            && line.text.chars().all(is_cell)
            && (is_undelimited() || !line.is_numeric())
    };
    let first_numeric_line = LazyCell::new(|| iter_non_blank(lines).find(|line| line.strip_comment().is_numeric()));
    let size_line = LazyCell::new(|| first_numeric_line.and_then(SizeLine::new));
    // Among numbers, a line such as `###` or `# x` is a comment, unless a size line declares its width.
    let may_be_comment = |line: Line| {
        let characters = line.text.chars().filter(|&ch| !is_separator(ch));
        let has_declared_width = |declared_size: SizeLine| declared_size.matches_width(characters.clone().count());
        if !line.is_comment() || !characters.clone().all(|ch| ch == '#' || ch.is_alphanumeric()) {
            return false;
        }
        let is_below_numbers = first_numeric_line.is_some_and(|numeric_line| numeric_line.number < line.number);
        !(legend.has_custom_chars() || (is_below_numbers && size_line.is_some_and(has_declared_width)))
    };
    if grid_alphabet.has_separator_cells || iter_non_blank(lines).filter(is_grid_row).any(|line| !may_be_comment(line))
    {
        return AlphabetKind::Grid;
    }
    // If the file is valid as neither, this only selects the error message.
    let last_line = iter_non_blank(lines).rfind(|line| !line.is_comment()).map(Line::strip_comment);
    let ends_in_number = last_line.and_then(|line| line.words().next_back()).is_some_and(is_number_or_bool);
    let has_numbers = first_numeric_line.is_some_and(|line| legend.defines_zero_or_one() || line.words().count() > 3);
    let ends_in_grid_row = iter_non_blank(lines).next_back().is_some_and(|line| is_grid_row(&line));
    if has_numbers || (ends_in_number && (first_numeric_line.is_some() || !ends_in_grid_row)) {
        AlphabetKind::Matrix
    } else {
        AlphabetKind::Grid
    }
}

/// Returns `PipeDigits` if the file has a line of digits with no line of pipe art below it, and else `PipeArt`. A 7 is
/// a bend in both alphabets, so it does not distinguish them.
pub(crate) fn detect_pipe_alphabet(lines: &[Line], legend: &ValidatedLegend) -> AlphabetKind {
    let pipe_art_alphabet = Alphabet::new(AlphabetKind::PipeArt, legend);
    let has_only_art_chars = |line: Line| line.text.chars().all(|ch| pipe_art_alphabet.contains(ch));
    let is_art_row = |line: Line| !has_only_digits_and_delimiters(line) && has_only_art_chars(line);
    let is_digit_char = |ch: char| ch.is_ascii_digit() || is_separator(ch) || legend.meanings.contains_key(&ch);
    let is_digit_row = |line: Line| {
        !has_only_art_chars(line) && (line.text.chars().all(is_digit_char) || line.strip_comment().is_numeric())
    };
    let mut lines_from_first_digits = iter_non_blank(lines).skip_while(|&line| !is_digit_row(line)).peekable();
    let is_digit_format = match lines_from_first_digits.peek() {
        Some(_) => !lines_from_first_digits.any(is_art_row),
        // The remaining cases are rows of sevens only, and rows with a label.
        None => {
            let last_word = iter_non_blank(lines).next_back().and_then(|line| line.words().next_back());
            last_word.is_some_and(is_number_or_bool) && !iter_non_blank(lines).any(is_art_row)
        }
    };
    if is_digit_format { AlphabetKind::PipeDigits } else { AlphabetKind::PipeArt }
}

/// Vectorised, since a large matrix consists of such lines.
fn has_only_digits_and_delimiters(line: Line) -> bool {
    line.text
        .bytes()
        .fold(true, |are_all_valid, byte| are_all_valid & matches!(byte, b'0'..=b'9' | b' ' | b',' | b';' | b'\t'))
}
