//! A recursive descent parser for nested arrays, as JSON, Python, NumPy and C write them.
//!
//! ```text
//! file = title* [name "="] (list of rows | row+)
//! row  = list of values | string
//! ```
//!
//! A list has any kind of brackets, and commas or spaces between items. A call such as `array(x, dtype=int)` is read as
//! `x`.

use boardcount_runtime::Result;

use super::lines::{HEADER_SEARCH_LINES, Line, is_separator, iter_non_blank};
use super::skip_log::{SkipLog, add_skip_lines_advice};
use super::table::Table;
use super::tokens::{Token, TokenKind, Tokenizer};
use super::values::parse_bool_as_integer;

/// Where an array starts.
#[derive(Clone, Copy)]
pub(crate) struct ArrayStart<'a> {
    /// The index of its line.
    line_index: usize,
    /// The suffix of that line that starts with the array.
    pub(crate) text: &'a str,
}

pub(crate) struct Array<'a> {
    pub(crate) rows: Table<'a>,
    /// The text before and after it.
    pub(crate) context_lines: Vec<Line<'a>>,
}

/// Finds an array that extends to the last line. Lines above it are titles.
pub(crate) fn find_array<'a>(lines: &[Line<'a>]) -> Option<ArrayStart<'a>> {
    let last_line = iter_non_blank(lines).next_back()?;
    let line_and_text =
        iter_non_blank(lines).take(HEADER_SEARCH_LINES).find_map(|line| Some((line, find_array_text(line)?)));
    let (line, text) = line_and_text?;
    let is_complete = line.number == last_line.number || ends_an_array(last_line) || line.trim().starts_with("Input:");
    // A truncated array is accepted here, so that the parser reports it.
    let is_truncated = line.starts_with(&['[']) && last_line.starts_with(&['[']);
    if !is_complete && !is_truncated {
        return None;
    }
    Some(ArrayStart { line_index: line.number - lines[0].number, text })
}

fn ends_an_array(line: Line) -> bool {
    line.text.trim_end_matches(is_separator).ends_with([']', ')', '}'])
}

/// Returns the suffix of `line` that starts an array, if only an assignment, a label or a call precedes it.
fn find_array_text(line: Line<'_>) -> Option<&str> {
    let text = line.trim();
    let bracket_offset = text.find(['[', '(', '{'])?;
    let call_offset =
        text[..bracket_offset].trim_end_matches(|ch: char| ch.is_alphanumeric() || "._".contains(ch)).len();
    let is_call = call_offset < bracket_offset && text[bracket_offset..].starts_with("([");
    let (prefix, array_text) = text.split_at(if is_call { call_offset } else { bracket_offset });
    let is_named = prefix.trim_end().ends_with('=') || prefix.trim_end().ends_with("Input:");
    // In C, the declarator also has brackets.
    let find_c_initializer = || {
        text.split_once('=')
            .map(|(_, initializer)| initializer.trim_start())
            .filter(|initializer| initializer.starts_with('{'))
    };
    (prefix.is_empty() || is_named)
        .then_some(array_text)
        .or_else(find_c_initializer)
        .filter(|array_text| !is_bracketed_title(array_text))
}

/// Whether `text` is a bracketed title, such as `[Level 1]` or `(draft)`.
fn is_bracketed_title(text: &str) -> bool {
    let Some(inner_text) = text.strip_prefix(['[', '(']) else { return false };
    let word = inner_text.split(|ch| is_separator(ch) || "])}".contains(ch)).next().unwrap_or_default();
    word.len() > 1
        && word.chars().all(char::is_alphabetic)
        && parse_bool_as_integer(word).is_none()
        && !text.contains(',')
}

/// Parses the array into one row per inner list or string. A list nested in a row is one field.
pub(crate) fn parse_array<'a>(
    lines: &[Line<'a>],
    array_start: ArrayStart<'a>,
    skip_log: &mut SkipLog,
) -> Result<Array<'a>> {
    let mut context_lines = skip_preamble(lines, array_start, skip_log)?;
    let mut parser = ArrayParser {
        tokenizer: Tokenizer::new(&lines[array_start.line_index..], array_start.text),
        table: Table::default(),
    };
    if parser.is_nested()? { parser.parse_outer_list() } else { parser.parse_bare_rows() }?;
    let trailing_lines: Vec<Line> = parser.tokenizer.iter_remaining_lines().filter(|line| !line.is_blank()).collect();
    // Arguments such as `, k = 2` may follow, and so may a puzzle's `Output: 2`. Another array could be the board.
    let is_argument = |line: &Line| {
        let is_named = line.text.trim_start_matches(is_separator).starts_with(char::is_alphabetic);
        is_named && (line.trim().starts_with("Output:") || !line.text.contains("[["))
    };
    if let Some(line) = trailing_lines.iter().find(|line| !is_argument(line)) {
        return Err(line.build_error(format!(
            "{} follows the end of the array; the input must hold only one array",
            line.to_quoted()
        )));
    }
    skip_log.record_skipped(&trailing_lines, "after the array");
    context_lines.extend(trailing_lines);
    Ok(Array { rows: parser.table, context_lines })
}

/// Skips and returns the lines above the array, and any arguments before it on its first line.
fn skip_preamble<'a>(lines: &[Line<'a>], array_start: ArrayStart, skip_log: &mut SkipLog) -> Result<Vec<Line<'a>>> {
    let titles: Vec<Line> =
        iter_non_blank(&lines[..array_start.line_index]).filter(|line| !line.is_comment()).collect();
    let is_title = |line: &Line| {
        let is_sole_size_line = titles.len() == 1 && line.words().all(|word| word.parse::<u64>().is_ok());
        is_sole_size_line || line.text.contains(char::is_alphabetic) || line.is_horizontal_rule()
    };
    if let Some(&line) = titles.iter().rfind(|line| !is_title(line)) {
        return Err(add_skip_lines_advice(
            line.build_error(format!("{} may be data, but an array follows it", line.to_quoted())),
            line,
        ));
    }
    skip_log.skip_titles(&titles)?;
    let line = lines[array_start.line_index];
    let prefix = line.trim().strip_suffix(array_start.text).unwrap_or_default();
    let arguments = prefix.rsplit_once(',').map(|(text, _)| Line { text, ..line });
    skip_log.record_skipped(arguments.as_slice(), "up to the array");
    Ok(iter_non_blank(&lines[..array_start.line_index]).chain(arguments).collect())
}

struct ArrayParser<'l, 'a> {
    tokenizer: Tokenizer<'l, 'a>,
    table: Table<'a>,
}

impl<'a> ArrayParser<'_, 'a> {
    /// Whether an outer list holds all the rows. Otherwise the rows are a bare sequence.
    fn is_nested(&self) -> Result<bool> {
        let mut lookahead = ArrayParser { tokenizer: self.tokenizer.clone(), table: Table::default() };
        let first_token = lookahead.tokenizer.next_token()?;
        if first_token.kind != TokenKind::OpeningBracket {
            return Ok(true);
        }
        let starts_with_row = lookahead
            .tokenizer
            .peek()
            .is_some_and(|next_char| "[({\"'“‘]".contains(next_char) || lookahead.is_array_call());
        lookahead.consume_bracketed_text(first_token)?;
        while lookahead.tokenizer.peek() == Some(',') {
            lookahead.tokenizer.next_token()?;
        }
        Ok(starts_with_row && !lookahead.tokenizer.peek().is_some_and(|next_char| "[({".contains(next_char)))
    }

    fn is_array_call(&self) -> bool {
        self.tokenizer.iter_remaining_lines().next().is_some_and(|line| line.text.starts_with("array("))
    }

    /// Parses rows without an outer list: all on one line, or one per line.
    fn parse_bare_rows(&mut self) -> Result<()> {
        while self.tokenizer.peek().is_some_and(|next_char| "[({,".contains(next_char)) {
            let token = self.tokenizer.next_token()?;
            if token.kind != TokenKind::Comma {
                self.parse_row(token)?;
            }
        }
        let lines: Vec<Line> = self.table.rows().map(|row| row.line).collect();
        let same_line_pair = lines.windows(2).find(|pair| pair[0].number == pair[1].number);
        match same_line_pair.filter(|_| lines[0].number != lines[lines.len() - 1].number) {
            Some(pair) => {
                Err(pair[0].build_error("this line has several lists; write one row per line, or add an outer list"))
            }
            None => Ok(()),
        }
    }

    fn parse_outer_list(&mut self) -> Result<()> {
        let first_token = self.tokenizer.next_token()?;
        self.unwrap_call(first_token, |parser, opening_token| match opening_token.kind {
            TokenKind::OpeningBracket => parser.parse_items(Self::parse_row),
            _ => Err(opening_token.build_error("expected a list of rows, such as [[0, 1], [1, 1]]")),
        })
    }

    fn parse_row(&mut self, first_token: Token<'a>) -> Result<()> {
        self.unwrap_call(first_token, |parser, token| match token.kind {
            TokenKind::OpeningBracket => parser.parse_items(Self::parse_value),
            TokenKind::String => parser.parse_value(token),
            _ => Err(token.build_error("expected a row here: a list or a string")),
        })?;
        self.table.end_row(first_token.line);
        Ok(())
    }

    fn parse_value(&mut self, first_token: Token<'a>) -> Result<()> {
        self.unwrap_call(first_token, |parser, token| {
            let field = match token.kind {
                TokenKind::String => token.parse_string()?,
                TokenKind::OpeningBracket => parser.consume_bracketed_text(token)?.into(),
                // NumPy writes its booleans as `np.True_`.
                _ => token.text.strip_prefix("np.").map_or(token.text, |name| name.trim_end_matches('_')).into(),
            };
            parser.table.push_field(&field);
            Ok(())
        })
    }

    /// Calls `read_item` for each item of a list whose opening bracket has been consumed.
    fn parse_items(&mut self, read_item: fn(&mut Self, Token<'a>) -> Result<()>) -> Result<()> {
        let mut is_after_item = false;
        loop {
            let token = self.tokenizer.next_token()?;
            match token.kind {
                TokenKind::ClosingBracket => return Ok(()),
                TokenKind::Comma if is_after_item => {}
                TokenKind::Comma => return Err(token.build_error("a value is missing before this comma")),
                TokenKind::Word if ["...", "…"].contains(&token.text) => {
                    return Err(token.build_error(
                        "'...' marks cells that were left out in printing; save the array with numpy.savetxt",
                    ));
                }
                TokenKind::Word if token.text.contains([';', ':']) => {
                    return Err(token.build_error(
                        "';' and ':' are not valid here; expected a list of rows such as [[0, 1], [1, 1]]",
                    ));
                }
                _ => read_item(self, token)?,
            }
            is_after_item = token.kind != TokenKind::Comma;
        }
    }

    /// Calls `read_item` for `token`, or for its first argument if `token` starts a call.
    fn unwrap_call(
        &mut self,
        token: Token<'a>,
        read_item: impl FnOnce(&mut Self, Token<'a>) -> Result<()>,
    ) -> Result<()> {
        if token.kind != TokenKind::Word || !self.tokenizer.is_call() {
            return read_item(self, token);
        }
        let (opening_token, argument) = (self.tokenizer.next_token()?, self.tokenizer.next_token()?);
        if argument.kind == TokenKind::ClosingBracket {
            return Err(argument.build_error("expected a value here"));
        }
        read_item(self, argument)?;
        let other_arguments = self.consume_bracketed_text(opening_token)?;
        if other_arguments == "()" || other_arguments.starts_with("(,dtype=") {
            return Ok(());
        }
        Err(token.build_error("a call must have exactly one argument, optionally followed by a dtype"))
    }

    /// Consumes tokens through the bracket that closes `opening_token`. Returns their text, with spaces only between
    /// words.
    fn consume_bracketed_text(&mut self, opening_token: Token<'a>) -> Result<String> {
        let (mut text, mut previous_kind) = (opening_token.text.to_owned(), opening_token.kind);
        loop {
            let token = self.tokenizer.next_token()?;
            if (previous_kind, token.kind) == (TokenKind::Word, TokenKind::Word) {
                text.push(' ');
            }
            text.push_str(token.text);
            if token.kind == TokenKind::ClosingBracket && token.depth == opening_token.depth {
                return Ok(text);
            }
            previous_kind = token.kind;
        }
    }
}
