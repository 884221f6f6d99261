//! The error type shared by all operations.

mod message;

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub use message::{Message, message, option};
pub use message::{OptionReference, OptionValue};

/// The result of any fallible operation in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a question failed. The message gives the cause, the location and the fix; its wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input cannot be parsed, or the question is invalid.
    Invalid,
    /// The question is valid, but exceeds a documented limit, the memory limit or a year of computation.
    TooLarge,
    /// The run's [`Observer`](crate::Observer) requested cancellation.
    Interrupted,
    /// A file or directory could not be read or written.
    System,
    /// A self-check failed, so the count is withheld. The cause is a bug or faulty hardware.
    CheckFailed,
}

impl Error {
    /// Which kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[doc(hidden)]
    pub fn invalid(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::Invalid, message: message.into() }
    }

    #[doc(hidden)]
    pub fn too_large(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::TooLarge, message: message.into() }
    }

    /// An I/O error on `path`. `action` is a verb, such as "read".
    #[doc(hidden)]
    pub fn system(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self { kind: ErrorKind::System, message: format!("cannot {action} {}: {cause}", path.display()).into() }
    }

    /// A read error on a stream, which has no path.
    #[doc(hidden)]
    pub fn from_read_error(cause: io::Error) -> Self {
        Self { kind: ErrorKind::System, message: format!("cannot be read: {cause}").into() }
    }

    pub(crate) fn interrupted() -> Self {
        Self { kind: ErrorKind::Interrupted, message: "interrupted".into() }
    }

    #[doc(hidden)]
    pub fn check_failed(description: impl Display) -> Self {
        let message = format!("SELF-CHECK FAILED: {description}. This is a bug or faulty hardware; please report it");
        Self { kind: ErrorKind::CheckFailed, message: message.into() }
    }

    /// Prefixes the message with the `location` of the error.
    #[doc(hidden)]
    pub fn with_location(self, location: impl Into<Message>) -> Self {
        Self { message: message![location, ": ", self.message], ..self }
    }

    /// Appends `advice` to the message.
    #[doc(hidden)]
    pub fn with_advice(self, advice: impl Into<Message>) -> Self {
        Self { message: message![self.message, "; ", advice], ..self }
    }

    /// Appends, on a new line, the `other` error that resulted from an alternative `interpretation` of the input.
    #[doc(hidden)]
    pub fn with_alternative_error(self, interpretation: &str, other: Self) -> Self {
        Self { message: message![self.message, format!("\n  {interpretation}: "), other.message], ..self }
    }

    /// Formats the message, using `format_option` to write each option in a front end's syntax.
    #[doc(hidden)]
    pub fn format_with(&self, format_option: fn(&OptionReference) -> String) -> String {
        self.message.format_with(format_option)
    }

    #[doc(hidden)]
    pub fn option_references(&self) -> impl Iterator<Item = OptionReference> {
        self.message.option_references()
    }
}

/// Options are written as command-line flags.
impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.format_with(OptionReference::to_string))
    }
}

impl std::error::Error for Error {}

/// Formats user input for a message: quoted, truncated, and with control characters escaped.
pub fn quote_input(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut escaped = String::new();
    for character in text.chars().take(MAX_CHARS) {
        match character {
            '"' | '\'' | '\\' => escaped.push(character),
            _ => escaped.extend(character.escape_debug()),
        }
    }
    let ellipsis = if text.chars().nth(MAX_CHARS).is_some() { "..." } else { "" };
    format!("'{escaped}{ellipsis}'")
}
