//! Converts errors to exceptions, with options under their Python names.

use boardcount::ErrorKind;
use boardcount_query::{self as query, OptionReference, OptionValue};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    boardcount,
    TooLargeError,
    PyMemoryError,
    "The question is valid, but exceeds a documented limit, the memory limit or a year of computation."
);

/// An error that is converted to a Python exception.
pub(crate) struct Failure {
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
}

pub(crate) type CallResult<T> = Result<T, Failure>;

impl Failure {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: message.into() }
    }
}

/// Formats a reference to an option as a Python keyword argument.
pub(crate) fn format_python_argument(&OptionReference { name, value }: &OptionReference) -> String {
    let value = match value {
        None => String::new(),
        Some(OptionValue::Number(number)) => format!("={number}"),
        Some(OptionValue::Count(count)) => format!("={count}"),
        Some(OptionValue::Keyword(word)) => format!("=\"{word}\""),
        Some(OptionValue::Square(row, col)) => format!("=({row}, {col})"),
        Some(OptionValue::Range(first, last)) => format!("=range({first}, {})", i128::from(last) + 1),
    };
    match name {
        "from" => format!("start{value}"),
        "directed" | "symmetrize" | "weighted" | "unweighted" | "no-shifts" => name.replace('-', "_") + "=True",
        "open" | "blocked" | "start-char" | "goal-char" | "pipes" | "skip-lines" => {
            format!("Board(..., {}{value})", name.replace('-', "_"))
        }
        "wall" => "walls".into(),
        "board-format" => format!("Board(..., format{value})"),
        _ => name.replace('-', "_") + &value,
    }
}

impl From<boardcount::Error> for Failure {
    fn from(error: boardcount::Error) -> Self {
        Self { kind: error.kind(), message: query::format_error(&error, format_python_argument) }
    }
}

impl From<Failure> for PyErr {
    fn from(Failure { kind, message }: Failure) -> Self {
        match kind {
            ErrorKind::Invalid => PyValueError::new_err(message),
            ErrorKind::TooLarge => TooLargeError::new_err(message),
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
            ErrorKind::System => PyOSError::new_err(message),
            _ => PyRuntimeError::new_err(message),
        }
    }
}
