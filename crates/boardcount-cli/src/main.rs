//! The `boardcount` executable. The Python package's script calls the same entry point.

use std::process::ExitCode;

fn main() -> ExitCode {
    boardcount_cli::run_command(std::env::args_os()).into()
}
