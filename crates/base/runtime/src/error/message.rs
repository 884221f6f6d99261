//! Error messages. References to options are stored as data, so that each front end can format them in its own syntax:
//! the command line as `--from 0,0`, and Python as `start=(0, 0)`.

use std::fmt;

/// Text with embedded option references.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Segment {
    Text(String),
    Option(OptionReference),
}

/// An option that a message refers to. It displays as a command-line flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OptionReference {
    /// The flag without its dashes.
    pub name: &'static str,
    /// The value that the message suggests or rejects.
    pub value: Option<OptionValue>,
}

/// A value of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionValue {
    /// A constant in the user's notation, such as `1e9+7`.
    Number(&'static str),
    /// A keyword or a symbol, such as `max`.
    Keyword(&'static str),
    /// A number that depends on the input.
    Count(u64),
    /// A row and a column.
    Square(i64, i64),
    /// An inclusive range of integers.
    Range(i64, i64),
}

/// Concatenates text and [`option`]s into a [`Message`].
#[macro_export]
macro_rules! message {
    ($($segment:expr),+ $(,)?) => {
        $crate::error::Message::default()$(.append($segment))+
    };
}
pub use message;

/// Returns a reference to the option `name`, which is its flag without the dashes.
pub fn option(name: &'static str) -> OptionReference {
    OptionReference { name, value: None }
}

impl OptionReference {
    pub fn with_number(self, number: &'static str) -> Self {
        Self { value: Some(OptionValue::Number(number)), ..self }
    }

    pub fn with_count(self, count: u64) -> Self {
        Self { value: Some(OptionValue::Count(count)), ..self }
    }

    pub fn with_keyword(self, keyword: &'static str) -> Self {
        Self { value: Some(OptionValue::Keyword(keyword)), ..self }
    }

    pub fn with_range(self, first: i64, last: i64) -> Self {
        Self { value: Some(OptionValue::Range(first, last)), ..self }
    }

    pub fn with_square(self, row: i64, col: i64) -> Self {
        Self { value: Some(OptionValue::Square(row, col)), ..self }
    }
}

impl fmt::Display for OptionReference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dashes = if self.name.len() == 1 { "-" } else { "--" };
        write!(formatter, "{dashes}{}", self.name)?;
        match self.value {
            None => Ok(()),
            Some(OptionValue::Keyword(symbol @ (" " | "#"))) => write!(formatter, " '{symbol}'"),
            Some(OptionValue::Number(text) | OptionValue::Keyword(text)) => write!(formatter, " {text}"),
            Some(OptionValue::Count(count)) => write!(formatter, " {count}"),
            Some(OptionValue::Square(row, col)) => write!(formatter, " {row},{col}"),
            Some(OptionValue::Range(first, last)) => write!(formatter, " {first}..{last}"),
        }
    }
}

impl Message {
    /// Builds the advice that each of the `alternatives` is feasible, and that `smaller_input` needs fewer resources.
    pub fn suggest_alternatives(alternatives: Vec<OptionReference>, smaller_input: impl Into<Self>) -> Self {
        let (mut advice, alternative_count) = (Self::default(), alternatives.len());
        for (ordinal, alternative) in (1..).zip(alternatives) {
            let separator = match alternative_count - ordinal {
                0 => " would be answered, and ",
                1 => " or ",
                _ => ", ",
            };
            advice = advice.append(alternative).append(separator);
        }
        advice.append(smaller_input).append(" would need less")
    }

    pub fn append(mut self, suffix: impl Into<Self>) -> Self {
        self.0.append(&mut suffix.into().0);
        self
    }

    pub(super) fn option_references(&self) -> impl Iterator<Item = OptionReference> {
        self.0
            .iter()
            .filter_map(|segment| if let Segment::Option(reference) = segment { Some(*reference) } else { None })
    }

    pub fn format_with(&self, format_option: fn(&OptionReference) -> String) -> String {
        let format_segment = |segment: &Segment| match segment {
            Segment::Text(text) => text.clone(),
            Segment::Option(reference) => format_option(reference),
        };
        self.0.iter().map(format_segment).collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Segment::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<OptionReference> for Message {
    fn from(reference: OptionReference) -> Self {
        Self(vec![Segment::Option(reference)])
    }
}
