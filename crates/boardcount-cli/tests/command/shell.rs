//! Shell transcripts: each command follows `$ `, and its output follows the command.

use std::env;
use std::path::Path;
use std::process::{Command, Output};

pub(crate) struct Example<'a> {
    pub(crate) command: &'a str,
    pub(crate) expected_lines: Vec<&'a str>,
}

pub(crate) fn parse_transcript(text: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    for line in text.lines() {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push(Example { command, expected_lines: Vec::new() }),
            None => examples.last_mut().unwrap().expected_lines.push(line),
        }
    }
    examples
}

/// Runs `command` with the `boardcount` under test first in `PATH`.
pub(crate) fn run_in_shell(command: &str, directory: &Path) -> Output {
    let binary_directory = Path::new(env!("CARGO_BIN_EXE_boardcount")).parent().unwrap();
    let search_path = format!("{}:{}", binary_directory.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(directory);
    shell.env("PATH", search_path).env("LC_ALL", "C").env("NO_COLOR", "1").output().unwrap()
}
