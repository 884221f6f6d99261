//! The tokeniser for nested arrays in JSON, Python or NumPy's printed form.

use std::borrow::Cow;

use boardcount_runtime::error::{Message, quote_input};
use boardcount_runtime::{Error, Result};

use super::lines::{Line, is_space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    OpeningBracket,
    ClosingBracket,
    Comma,
    /// A string literal, including its quotes.
    String,
    Word,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a str,
    pub(super) line: Line<'a>,
    /// The number of enclosing bracket pairs. A bracket does not enclose itself.
    pub(super) depth: usize,
}

/// A token stream that checks that brackets match.
#[derive(Clone)]
pub(super) struct Tokenizer<'l, 'a> {
    line: Line<'a>,
    /// The unread part of `line`.
    remaining_text: &'a str,
    /// Whether a comment may start on this line. The line's first `#` decides it.
    may_be_comment: bool,
    remaining_lines: &'l [Line<'a>],
    open_brackets: Vec<Token<'a>>,
}

const MAX_BRACKET_DEPTH: usize = 16;
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

fn get_closing_bracket(opening_bracket: &str) -> &'static str {
    match opening_bracket {
        "[" => "]",
        "(" => ")",
        _ => "}",
    }
}

impl<'l, 'a> Tokenizer<'l, 'a> {
    /// Starts at `remaining_text`, which is a suffix of the first of `lines`.
    pub(super) fn new(lines: &'l [Line<'a>], remaining_text: &'a str) -> Self {
        Self {
            line: lines[0],
            remaining_text,
            may_be_comment: true,
            remaining_lines: &lines[1..],
            open_brackets: Vec::new(),
        }
    }

    /// Iterates over the unread part of the current line, and the lines after it.
    pub(super) fn iter_remaining_lines(&self) -> impl Iterator<Item = Line<'a>> {
        std::iter::once(Line { text: self.remaining_text, ..self.line }).chain(self.remaining_lines.iter().copied())
    }

    /// Skips whitespace and comments, and returns the first character of the next token.
    pub(super) fn peek(&mut self) -> Option<char> {
        loop {
            self.remaining_text = self.remaining_text.trim_start_matches(is_space);
            if !self.remaining_text.is_empty() && !self.is_at_comment() {
                return self.remaining_text.chars().next();
            }
            self.remaining_text = "";
            (self.line, self.remaining_lines) =
                self.remaining_lines.split_first().map(|(&line, remaining_lines)| (line, remaining_lines))?;
            (self.remaining_text, self.may_be_comment) = (self.line.text, true);
        }
    }

    /// Whether a comment starts here. A `#` is a wall instead if a closing bracket follows it, or if no word does.
    fn is_at_comment(&mut self) -> bool {
        if !self.may_be_comment || !(self.remaining_text.starts_with("# ") || self.remaining_text.starts_with("//")) {
            return false;
        }
        self.may_be_comment =
            !self.remaining_text.contains([']', ')']) && self.remaining_text.contains(char::is_alphanumeric);
        self.may_be_comment
    }

    pub(super) fn next_token(&mut self) -> Result<Token<'a>> {
        let Some(first_char) = self.peek() else {
            let unclosed_error = self.open_brackets.last().map(|opening_token| {
                opening_token.build_error("this bracket is never closed; the text may be truncated")
            });
            return Err(unclosed_error
                .unwrap_or_else(|| self.line.build_error("the array is missing; expected one such as [[0, 1]]")));
        };
        let (kind, len) = match first_char {
            '[' | '(' | '{' => (TokenKind::OpeningBracket, 1),
            ']' | ')' | '}' => (TokenKind::ClosingBracket, 1),
            ',' => (TokenKind::Comma, 1),
            _ => match QUOTES.into_iter().find(|&(opening_quote, _)| opening_quote == first_char) {
                Some((_, closing_quote)) => (TokenKind::String, self.measure_string_literal(closing_quote)?),
                None => {
                    let ends_word = |ch| is_space(ch) || "[](){},".contains(ch);
                    (TokenKind::Word, self.remaining_text.find(ends_word).unwrap_or(self.remaining_text.len()))
                }
            },
        };
        let mut token =
            Token { kind, text: &self.remaining_text[..len], line: self.line, depth: self.open_brackets.len() };
        self.remaining_text = &self.remaining_text[len..];
        match kind {
            TokenKind::OpeningBracket if token.depth == MAX_BRACKET_DEPTH => {
                return Err(token
                    .build_error(format!("brackets are nested too deeply; the maximum depth is {MAX_BRACKET_DEPTH}")));
            }
            TokenKind::OpeningBracket => self.open_brackets.push(token),
            TokenKind::ClosingBracket
                if self
                    .open_brackets
                    .pop()
                    .is_some_and(|opening_token| get_closing_bracket(opening_token.text) == token.text) =>
            {
                token.depth -= 1
            }
            TokenKind::ClosingBracket => {
                return Err(token.build_error("this closing bracket has no matching opening bracket"));
            }
            _ => {}
        }
        Ok(token)
    }

    /// Whether a parenthesis follows immediately, as after the name of a function.
    pub(super) fn is_call(&self) -> bool {
        self.remaining_text.starts_with('(')
    }

    /// Returns the length in bytes, including quotes, of the string literal at the start of `remaining_text`.
    fn measure_string_literal(&self, closing_quote: char) -> Result<usize> {
        let mut characters = self.remaining_text.char_indices().skip(1);
        while let Some((offset, ch)) = characters.next() {
            if ch == closing_quote {
                return Ok(offset + ch.len_utf8());
            } else if ch == '\\' {
                characters.next();
            }
        }
        Err(self.line.build_error_at(self.remaining_text, "this quote is not closed on its line"))
    }
}

impl<'a> Token<'a> {
    pub(super) fn build_error(self, message: impl Into<Message>) -> Error {
        self.line.build_error_at(self.text, message)
    }

    /// Returns the value of a string literal. Escapes are parsed as JSON's, which covers those of Python that boards
    /// need.
    pub(super) fn parse_string(self) -> Result<Cow<'a, str>> {
        let mut characters = self.text.chars();
        characters.next();
        characters.next_back();
        let inner_text = characters.as_str();
        if !inner_text.contains('\\') {
            return Ok(inner_text.into());
        }
        let json = serde_json::from_str::<String>(&format!("\"{}\"", inner_text.replace("\\'", "'")));
        json.map(Cow::Owned).map_err(|_| {
            self.build_error(format!("{} has an escape sequence that is not valid in JSON", quote_input(inner_text)))
        })
    }
}
