//! The command's error type: a message and an exit status.

use std::fmt::Display;
use std::io;

use boardcount::ErrorKind;

use crate::exit::ExitStatus;
use crate::terminal;

pub(crate) type CliResult<T> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) status: ExitStatus,
    /// Empty if it was already printed, or if the exit is silent.
    pub(crate) message: String,
}

impl Failure {
    pub(crate) fn new(status: ExitStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(ExitStatus::BadInput, message)
    }

    pub(crate) fn from_write_error(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::new(ExitStatus::OutputClosed, ""),
            _ => Self::new(ExitStatus::SystemError, format_args!("cannot write the answer: {error}")),
        }
    }

    /// Prefixes the message with `location`.
    pub(crate) fn with_location(self, location: impl Display) -> Self {
        Self::new(self.status, format_args!("{location}: {}", self.message))
    }

    /// Prints the message, and keeps only the exit status.
    pub(crate) fn print_message(self) -> Self {
        if !self.message.is_empty() {
            terminal::print_diagnostic("error", &self.message);
        }
        Self::new(self.status, "")
    }
}

impl From<boardcount::Error> for Failure {
    fn from(error: boardcount::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Invalid => ExitStatus::BadInput,
            ErrorKind::TooLarge => ExitStatus::TooLarge,
            ErrorKind::Interrupted => ExitStatus::Interrupted,
            _ => ExitStatus::SystemError,
        };
        Self::new(status, error)
    }
}
