//! End-to-end tests of the command: its input, output, exit codes and error handling.

mod ambiguities;
mod board_options;
mod checkpoints;
#[cfg(unix)]
mod docs;
mod failures;
mod formats;
mod graphs;
mod hexagons;
mod judge;
mod mazes;
mod paths;
mod pictures;
mod rules;
mod sequences;
#[cfg(unix)]
mod shell;
mod strips;
#[cfg(unix)]
mod system;
mod tables;
mod weights;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// The exit code, standard output and standard error. It is for tests that assert the exit code: all others use
/// [`get_answer`], [`get_answer_in`] or [`get_json`], which reject a failed command.
type CommandOutput = (i32, String, String);

fn build_command(arguments: &str, directory: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boardcount"));
    command.args(arguments.split(' ')).current_dir(directory).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn spawn_command(arguments: &str, directory: &Path) -> Child {
    build_command(arguments, directory).spawn().unwrap()
}

fn wait_for_output(child: Child) -> CommandOutput {
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn run_command_in(directory: &Path, arguments: &str) -> CommandOutput {
    wait_for_output(spawn_command(arguments, directory))
}

/// Every write to a file fails, as on a full disk.
#[cfg(unix)]
fn run_with_full_disk(directory: &Path, arguments: &str) -> CommandOutput {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_boardcount")])
        .args(arguments.split(' '));
    wait_for_output(shell.current_dir(directory).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

/// Runs the command in a directory with two small boards whose file names need escaping in CSV.
fn run_command(arguments: &str, input: impl AsRef<[u8]>) -> CommandOutput {
    let directory = tempfile::tempdir().unwrap();
    ["=1+1", "a;@b"].iter().for_each(|name| std::fs::write(directory.path().join(name), ".#.").unwrap());
    let mut child = spawn_command(arguments, directory.path());
    // The command may finish without reading.
    child.stdin.take().unwrap().write_all(input.as_ref()).ok();
    wait_for_output(child)
}

/// The standard output of a command that succeeded and printed something.
#[track_caller]
fn expect_answer((exit_code, stdout, stderr): CommandOutput, arguments: &str) -> String {
    assert!(
        exit_code == 0 && !stdout.is_empty(),
        "{arguments}: exit code {exit_code}, stdout {stdout:?}, stderr {stderr:?}"
    );
    stdout
}

#[track_caller]
fn get_answer(arguments: &str, input: &str) -> String {
    expect_answer(run_command(arguments, input), arguments)
}

#[track_caller]
fn get_answer_in(directory: &Path, arguments: &str) -> String {
    expect_answer(run_command_in(directory, arguments), arguments)
}

#[track_caller]
fn get_json(arguments: &str, input: &str) -> serde_json::Value {
    serde_json::from_str(&get_answer(&format!("{arguments} --format json"), input)).unwrap()
}

fn assert_prints(arguments: &str, input: &str, expected: &str) {
    assert_eq!(run_command(arguments, input), (0, expected.into(), String::new()), "{arguments}");
}

fn assert_fails(expected_exit_code: i32, arguments: &str, input: &str, expected_fragment: &str) {
    let (exit_code, stdout, stderr) = run_command(arguments, input);
    assert!(
        exit_code == expected_exit_code && stdout.is_empty() && stderr.contains(expected_fragment),
        "{arguments}: {stderr}"
    );
}

fn assert_rejects(arguments: &str, input: &str, expected_fragment: &str) {
    assert_fails(2, arguments, input, expected_fragment);
}

fn assert_too_large(arguments: &str, expected_fragment: &str) {
    assert_fails(3, arguments, "", expected_fragment);
}

fn copy_directory(source: &Path, destination: &Path) {
    std::fs::create_dir_all(destination).unwrap();
    for entry in std::fs::read_dir(source).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_directory(&entry.path(), &destination.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), destination.join(entry.file_name())).unwrap();
        }
    }
}

/// Returns a linear congruential generator with the seed `state`. Each call returns a number below its argument
/// `limit`.
fn create_random_generator(mut state: u64) -> impl FnMut(usize) -> usize {
    move |limit| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    }
}
