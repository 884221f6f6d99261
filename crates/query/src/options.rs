//! Unvalidated options from a front end, keyed by name.

use std::path::PathBuf;
use std::str::FromStr;

use boardcount_runtime::error::{Message, message, option, quote_input};
use boardcount_runtime::{Error, Result};

use super::number;
use super::polynomial::Polynomial;
use super::term_index::{TermIndex, Variable};

/// Options keyed by the names of the command's flags, without the dashes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options(Vec<(String, Value)>);

/// The value of an option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// Nothing, or a switch that is off.
    Absent,
    /// A switch that is on.
    On,
    /// An integer, or a polynomial in the variables of a sequence.
    Number(Polynomial),
    /// A keyword such as `max`, a square, or a memory size.
    Text(String),
    /// The values of an option that repeats.
    Texts(Vec<String>),
    /// A file or a directory.
    Path(PathBuf),
}

/// The value of an option that takes a number or a keyword.
#[derive(Clone, Debug)]
pub(super) enum NumberOrKeyword {
    Number(Polynomial),
    Keyword(&'static str),
}

impl NumberOrKeyword {
    pub(super) fn as_number(&self) -> Option<&Polynomial> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub(super) fn uses_variable(&self, variable: Variable) -> bool {
        self.as_number().is_some_and(|number| number.uses_variable(variable))
    }
}

impl Options {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// These options and one more, unless its value is [`Value::Absent`].
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.extend(Some((name.into(), value.into())).filter(|(_, value)| *value != Value::Absent));
        self
    }

    /// Removes the option `name` and converts its value, if it is present. `convert` returns `None` for an invalid
    /// value, and the error then says that the option takes `expected_description`.
    fn take_option<T>(
        &mut self,
        name: &'static str,
        expected_description: impl Into<Message>,
        convert: impl FnOnce(Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(index) = self.0.iter().position(|(key, _)| key == name) else { return Ok(None) };
        let value = self.0.remove(index).1;
        let actual_value_suffix =
            if let Value::Text(text) = &value { format!(", not {}", quote_input(text)) } else { String::new() };
        convert(value)
            .map(Some)
            .ok_or_else(|| Error::invalid(message![option(name), " takes ", expected_description, actual_value_suffix]))
    }

    pub(super) fn take_switch(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.take_option(name, "no value", |value| (value == Value::On).then_some(()))?.is_some())
    }

    pub(super) fn take_polynomial(&mut self, name: &'static str) -> Result<Option<Polynomial>> {
        self.take_option(name, "a non-negative integer", |value| {
            if let Value::Number(number) = value { Some(number) } else { None }
        })
    }

    pub(super) fn take_number(&mut self, name: &'static str) -> Result<Option<u64>> {
        self.take_polynomial(name)?
            .map(|number| number.evaluate_unsigned(TermIndex::default(), option(name)))
            .transpose()
    }

    pub(super) fn take_number_or_keyword(
        &mut self,
        name: &'static str,
        keywords: &[&'static str],
    ) -> Result<Option<NumberOrKeyword>> {
        self.take_option(
            name,
            format!("a non-negative integer or '{}'", keywords.join("' or '")),
            |value| match value {
                Value::Number(number) => Some(NumberOrKeyword::Number(number)),
                Value::Text(text) => {
                    let keyword = keywords.iter().copied().find(|keyword| text.eq_ignore_ascii_case(keyword));
                    keyword
                        .map(NumberOrKeyword::Keyword)
                        .or_else(|| Polynomial::parse(&text).ok().map(NumberOrKeyword::Number))
                }
                _ => None,
            },
        )
    }

    /// Removes the option `name`, and returns its value unconverted.
    pub(super) fn take_value(&mut self, name: &'static str) -> Result<Option<Value>> {
        self.take_option(name, "a value", Some)
    }

    /// Removes the option `name`, and parses its text as a `T`.
    pub(super) fn take_parsed<T: FromStr<Err = Error>>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.take_text(name)?
            .map(|text| text.parse().map_err(|error: Error| error.with_location(option(name))))
            .transpose()
    }

    pub(super) fn take_byte_size(&mut self, name: &'static str) -> Result<Option<u64>> {
        self.take_option(name, "a size such as 500M or 8G", |value| match value {
            Value::Number(bytes) => bytes.evaluate_unsigned(TermIndex::default(), option(name)).ok(),
            Value::Text(size) => number::parse_byte_size(&size).ok(),
            _ => None,
        })
    }

    pub(super) fn take_text(&mut self, name: &'static str) -> Result<Option<String>> {
        self.take_option(name, "text", |value| if let Value::Text(text) = value { Some(text) } else { None })
    }

    pub(super) fn take_texts(&mut self, name: &'static str) -> Result<Vec<String>> {
        let texts = self.take_option(name, "text", |value| match value {
            Value::Text(text) => Some(vec![text]),
            Value::Texts(texts) => Some(texts),
            _ => None,
        });
        Ok(texts?.unwrap_or_default())
    }

    pub(super) fn take_characters(&mut self, name: &'static str) -> Result<Option<String>> {
        self.take_option(name, "one or more characters", |value| match value {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        })
    }

    pub(super) fn take_character(&mut self, name: &'static str) -> Result<Option<char>> {
        self.take_option(name, "one character", |value| match value {
            // U+FE0F is a variation selector, which only affects how an emoji is rendered.
            Value::Text(text) => text.trim_end_matches('\u{fe0f}').parse().ok(),
            _ => None,
        })
    }

    pub(super) fn take_path(&mut self, name: &'static str) -> Result<Option<PathBuf>> {
        self.take_option(name, "a path", |value| if let Value::Path(path) = value { Some(path) } else { None })
    }

    /// Fails if any option was not taken, so that none is silently ignored.
    pub(super) fn check_all_taken(self) -> Result<()> {
        self.0.first().map_or(Ok(()), |(name, _)| Err(Error::invalid(format!("this question has no option '{name}'"))))
    }
}

/// Fails if `are_both_given`, since the options `first_name` and `second_name` are mutually exclusive.
pub(super) fn check_exclusive(first_name: &'static str, second_name: &'static str, are_both_given: bool) -> Result<()> {
    if are_both_given {
        Err(Error::invalid(message!["give only one of ", option(first_name), " and ", option(second_name)]))
    } else {
        Ok(())
    }
}

/// Returns `value`, or an error if the required option `name` is absent.
pub(super) fn require_option<T>(name: &'static str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::invalid(message![option(name), " must be given"]))
}

impl From<bool> for Value {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Absent }
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Number(number.into())
    }
}

impl From<Polynomial> for Value {
    fn from(number: Polynomial) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<String>> for Value {
    fn from(texts: Vec<String>) -> Self {
        if texts.is_empty() { Self::Absent } else { Self::Texts(texts) }
    }
}

impl From<PathBuf> for Value {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}
