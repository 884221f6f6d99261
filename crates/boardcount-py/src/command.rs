//! The `boardcount` command, for the package's script.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command with `arguments`, which start with the program name, and returns its exit status.
#[pyfunction]
pub(crate) fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| boardcount_cli::run_command(arguments))
}
