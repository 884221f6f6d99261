//! Splits text into numbered lines, with any line terminator, and classifies them.

use boardcount_runtime::error::{Message, quote_input};
use boardcount_runtime::{Error, Result};

use super::values::{is_missing_value, is_number_or_bool};

const MAX_LINES: usize = 1 << 26;

/// The number of non-blank lines that are searched for a format's header.
pub(crate) const HEADER_SEARCH_LINES: usize = 50;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// One-based.
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

pub(crate) fn split_lines(text: &str) -> Result<Vec<Line<'_>>> {
    const OTHER_TERMINATORS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];
    const END_OF_DOS_FILE: char = '\x1a';
    if text.as_bytes().contains(&0) {
        return Err(Error::invalid("this is not a text file in UTF-8; save it as plain text or CSV, in UTF-8"));
    }
    let mut lines = Vec::new();
    for chunk in text.trim_end_matches(END_OF_DOS_FILE).split_terminator('\n') {
        let chunk = chunk.trim_end_matches('\r');
        // These two scans are vectorised, and splitting is not.
        let is_one_line = chunk.is_ascii() && !chunk.as_bytes().contains(&b'\r');
        for line_text in chunk.splitn(if is_one_line { 1 } else { usize::MAX }, OTHER_TERMINATORS) {
            if lines.len() == MAX_LINES {
                return Err(Error::too_large(format!("a board file has at most {MAX_LINES} lines")));
            }
            lines.push(Line { number: lines.len() + 1, text: line_text });
        }
    }
    Ok(lines)
}

/// Iterates over the lines that are not blank.
pub(crate) fn iter_non_blank<'a>(lines: &[Line<'a>]) -> impl DoubleEndedIterator<Item = Line<'a>> + Clone {
    lines.iter().copied().filter(|line| !line.is_blank())
}

/// Whether `ch` is whitespace, or a zero-width character left by copying and pasting.
pub(crate) fn is_space(ch: char) -> bool {
    ch.is_whitespace() || matches!(ch, '\u{feff}' | '\u{200b}')
}

pub(crate) fn is_quote(ch: char) -> bool {
    matches!(ch, '"' | '\'' | '“' | '”' | '‘' | '’')
}

pub(crate) fn is_separator(ch: char) -> bool {
    is_space(ch) || is_quote(ch) || matches!(ch, ',' | ';')
}

/// Iterates over the characters of `text`, each with its slice of `text`.
pub(crate) fn iter_char_slices(text: &str) -> impl Iterator<Item = (char, &str)> {
    text.char_indices().map(|(offset, ch)| (ch, &text[offset..offset + ch.len_utf8()]))
}

impl<'a> Line<'a> {
    pub(crate) fn trim(self) -> &'a str {
        self.text.trim_matches(is_space)
    }

    pub(crate) fn to_quoted(self) -> String {
        quote_input(self.trim())
    }

    /// Returns the number of leading whitespace characters.
    pub(crate) fn indent_width(self) -> usize {
        self.text.chars().take_while(|&ch| is_space(ch)).count()
    }

    /// Whether it has only separators, as a spreadsheet's empty row does.
    pub(crate) fn is_blank(self) -> bool {
        self.text.chars().all(is_separator)
    }

    /// Whether it is a Markdown code fence, or Excel's `sep=` line.
    pub(crate) fn is_fence_or_sep_line(self) -> bool {
        const MAX_LANGUAGE_LEN: usize = 20;
        let is_language = |name: &str| name.len() <= MAX_LANGUAGE_LEN && name.trim().chars().all(char::is_alphanumeric);
        let is_fence = self.text.starts_with("```") && is_language(self.text.trim_start_matches('`'));
        is_fence
            || self
                .text
                .trim_start_matches('"')
                .strip_prefix("sep=")
                .is_some_and(|suffix| suffix.chars().all(is_separator))
    }

    /// Whether it is a horizontal rule, as under a header.
    pub(crate) fn is_horizontal_rule(self) -> bool {
        let is_stroke = |ch: char| "-=_─━═".contains(ch);
        self.text.chars().all(|ch| is_stroke(ch) || is_separator(ch) || "+:|".contains(ch))
            && self.text.contains(is_stroke)
    }

    pub(crate) fn starts_with(self, prefixes: &[char]) -> bool {
        self.text.trim_start_matches(is_separator).starts_with(prefixes)
    }

    /// Whether it starts with `#`, other than a spreadsheet error such as `#N/A`.
    pub(crate) fn is_comment(self) -> bool {
        self.starts_with(&['#']) && !self.words().next().is_some_and(is_missing_value)
    }

    /// Strips a `#` comment that follows only numbers. A `#` at the start of a field is an invalid cell and not a
    /// comment: truncating the row there would hide the error.
    pub(crate) fn strip_comment(self) -> Self {
        let Some(offset) = self.text.find('#') else { return self };
        let (prefix, suffix) =
            (Self { text: &self.text[..offset], ..self }, Self { text: &self.text[offset..], ..self });
        let is_field = prefix.text.trim_end_matches([' ', '"']).ends_with([',', ';']);
        if prefix.is_numeric() && suffix.is_comment() && !is_field { prefix } else { self }
    }

    /// Iterates over the non-empty substrings between separators of any kind.
    pub(crate) fn words(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.text.split(is_separator).filter(|word| !word.is_empty())
    }

    /// Whether it consists of one or more numbers or booleans.
    pub(crate) fn is_numeric(self) -> bool {
        !self.is_blank() && self.words().all(is_number_or_bool)
    }

    pub(crate) fn build_error(self, message: impl Into<Message>) -> Error {
        Error::invalid(message).with_location(format!("line {}", self.number))
    }

    /// Builds an error about `substring`, with a column number if `substring` is a slice of this line.
    pub(crate) fn build_error_at(self, substring: &str, message: impl Into<Message>) -> Error {
        let offset = (substring.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        let Some(prefix) = self.text.get(..offset) else { return self.build_error(message) };
        Error::invalid(message).with_location(format!("line {}, column {}", self.number, 1 + prefix.chars().count()))
    }
}
