//! The exit codes of a command that ends early.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExitStatus {
    /// The reader closed standard output, as `head` does.
    OutputClosed = 0,
    /// A file or the operating system failed.
    SystemError = 1,
    BadInput = 2,
    TooLarge = 3,
    Interrupted = 130,
}
