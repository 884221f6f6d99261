//! The command under operating system limits, signals and the Slurm scheduler.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::get_answer;
use crate::shell::run_in_shell;

/// Runs each task synchronously, with the environment variables that Slurm would set.
const MOCK_SBATCH: &str = r#"#!/usr/bin/env bash
set -e
task_count=
while [[ $1 == --* ]]; do
    [[ $1 != --array=* ]] || task_count=${1#*=1-}
    shift
done
export SLURM_CPUS_PER_TASK=2 SLURM_MEM_PER_NODE=4096
for ((task = 1; task <= ${task_count:-0}; task++)); do SLURM_ARRAY_TASK_ID=$task bash "$@" >&2; done
[[ -n $task_count ]] || bash "$@" >&2
echo 1
"#;

#[test]
fn submit_script_runs_place_and_paths_with_explicit_limits_from_an_array_job() {
    let questions = [
        ("", "king 9 --total"),
        ("", "king 9 --total --memory 1G --threads=1"),
        ("place", "queen 8 -k 8 --memory=1G"),
        ("paths", "wazir 6 --closed --threads 1"),
    ];
    for (verb, question) in questions {
        let directory = tempfile::tempdir().unwrap();
        let arguments = format!("3 w {verb} {question}");
        let output = run_submit_script(directory.path(), MOCK_SBATCH, "SLURM_ARRAY_TASK_ID=2", &arguments);
        let expected = get_answer(&format!("{} {question}", if verb.is_empty() { "place" } else { verb }), "");
        assert_eq!(fs::read_to_string(directory.path().join("w.answer")).ok(), Some(expected), "{output:?}");
    }
}

/// Runs `submit.sh` with `environment` and a mock of sbatch, which has the body `sbatch_script`.
fn run_submit_script(directory: &Path, sbatch_script: &str, environment: &str, arguments: &str) -> Output {
    let script_path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cluster/submit.sh");
    let sbatch_path = directory.join("sbatch");
    fs::write(&sbatch_path, sbatch_script).unwrap();
    fs::set_permissions(&sbatch_path, fs::Permissions::from_mode(0o755)).unwrap();
    run_in_shell(&format!("PATH=$PWD:$PATH {environment} '{}' {arguments}", script_path.display()), directory)
}

#[test]
fn final_step_is_one_job_on_the_same_cluster_as_the_array() {
    let directory = tempfile::tempdir().unwrap();
    let sbatch_script = "#!/bin/sh\necho \"[$SBATCH_ARRAY_INX$SBATCH_WAIT] $*\" >> calls\necho '7;west'\n";
    let output = run_submit_script(directory.path(), sbatch_script, "SBATCH_ARRAY_INX=1 SBATCH_WAIT=1", "3 w king 4");
    assert!(output.stdout.ends_with(b"array 7, final step 7; the answer will be in w.answer\n"), "{output:?}");
    let calls = fs::read_to_string(directory.path().join("calls")).unwrap();
    let expected = "[] --parsable --export=ALL --clusters=west --dependency=afterany:7 ";
    assert!(calls.lines().nth(1).unwrap().starts_with(expected), "{calls}");
}

#[test]
fn submit_script_rejects_a_backslash_in_the_checkpoint_directory() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_submit_script(directory.path(), MOCK_SBATCH, "", r"3 'a\b' king 4");
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("backslash"), "{output:?}");
}

#[test]
fn cluster_job_takes_its_limits_from_either_memory_variable() {
    let script_path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cluster/count.sbatch");
    let cases = [
        ("SLURM_CPUS_PER_TASK=2 SLURM_CPUS_ON_NODE=8 SLURM_MEM_PER_NODE=1000", "--threads 2 --memory 900M"),
        ("SLURM_CPUS_ON_NODE=4 SLURM_MEM_PER_CPU=500", "--threads 4 --memory 1800M"),
        ("SLURM_CPUS_PER_TASK=2 SLURM_MEM_PER_NODE=0", "--threads 2"),
    ];
    for (environment, expected_limit_flags) in cases {
        let environment = format!("PATH=\"$PATH\" BOARDCOUNT=echo SLURM_ARRAY_TASK_ID=1 {environment}");
        let output =
            run_in_shell(&format!("env -i {environment} bash '{}' 3 w king 4", script_path.display()), Path::new("."));
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            format!("place king 4 --work=w {expected_limit_flags} --part 1/3\n")
        );
    }
}

/// Makes `command` start with the default action for `signal`. It would otherwise inherit an ignored signal, as SIGINT
/// is under `cargo test &` in a script, and a shell cannot undo that.
#[allow(unsafe_code)]
fn reset_signal(command: &mut Command, signal: i32) -> &mut Command {
    // SAFETY: the closure runs between fork and exec, and calls only `signal`, which is async-signal-safe.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, libc::SIG_DFL);
            Ok(())
        })
    }
}

/// Builds a bash command that runs `script`, in which `$0` is the path of the `boardcount` under test.
fn build_bash_command(script: &str) -> Command {
    let mut bash = Command::new("bash");
    bash.args(["-c", script, env!("CARGO_BIN_EXE_boardcount")]).stdout(Stdio::piped()).stderr(Stdio::piped());
    bash
}

/// Sends SIGINT to the process group of `script`, as a terminal does, once the command has announced a long run.
fn interrupt_long_run(script: &str) -> Output {
    let mut child = reset_signal(&mut build_bash_command(script), libc::SIGINT).process_group(0).spawn().unwrap();
    let mut stderr_prefix = [0; 24];
    child.stderr.as_mut().unwrap().read_exact(&mut stderr_prefix).unwrap();
    assert!(build_bash_command(&format!("kill -INT -- -{}", child.id())).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(&stderr_prefix, b"note: this is a long run");
    output
}

#[test]
fn ctrl_c_terminates_a_long_run_by_sigint() {
    let output = interrupt_long_run("exec \"$0\" place queen 22 -k 22");
    assert_eq!(output.status.signal(), Some(libc::SIGINT), "{output:?}");
    assert!(output.stderr.ends_with(b"error: interrupted\n"), "{output:?}");
}

#[test]
fn ctrl_c_stops_a_shell_loop() {
    let output = interrupt_long_run("for size in 22 4; do \"$0\" place queen $size -k $size; done");
    assert_eq!((output.status.signal(), &output.stdout[..]), (Some(libc::SIGINT), &[][..]), "{output:?}");
}

#[test]
fn file_size_limit_is_reported_and_leaves_no_temporary_file() {
    let cases: [(&str, &[&str]); 3] = [
        ("place king 8 --total --work .", &[]),
        ("reach king 8 --from 0,0 --map --picture map.svg", &[]),
        ("place king 8 --total > answer.txt", &["answer.txt"]),
    ];
    for (arguments, expected_files) in cases {
        let directory = tempfile::tempdir().unwrap();
        let mut bash = build_bash_command(&format!("ulimit -f 0; exec \"$0\" {arguments}"));
        let output = reset_signal(&mut bash, libc::SIGXFSZ).current_dir(&directory).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {output:?}");
        assert!(stderr.contains("cannot write") && stderr.contains("too large"), "{arguments}: {stderr}");
        let files: Vec<_> = fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        assert_eq!(files, expected_files, "{arguments}");
    }
}

#[test]
fn ignored_sigint_stays_ignored() {
    let script = "trap '' INT; exec \"$0\" place queen 22 -k 22 --threads 1";
    let mut shell = Command::new("sh");
    let mut child =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_boardcount")]).stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0; 5]).unwrap();
    #[cfg(target_os = "linux")]
    {
        const SIGINT_BIT: u64 = 1 << 1;
        assert!(u64::from_str_radix(&read_process_status(child.id(), "SigIgn:"), 16).unwrap() & SIGINT_BIT != 0);
    }
    run_in_shell(&format!("kill -INT {0}; kill -TERM {0}", child.id()), Path::new("."));
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
}

#[cfg(target_os = "linux")]
#[test]
fn planner_respects_the_address_space_limit() {
    let run_with_limit =
        |question: &str| run_in_shell(&format!("ulimit -v 220000; boardcount {question}"), Path::new("."));
    for question in ["place king 30 --total", "place king 20 --threads 8", "sample king 18 --total --seed 1"] {
        let output = run_with_limit(question);
        assert_eq!(String::from_utf8(output.stdout).unwrap(), get_answer(question, ""), "{:?}", output.stderr);
    }
    let too_large_output = run_with_limit("place king 42 --total");
    assert!(
        too_large_output.status.code() == Some(3)
            && String::from_utf8(too_large_output.stderr).unwrap().contains("is allowed")
    );
}

/// The count has finished once output starts, and the unread output keeps the process alive for the measurement.
#[cfg(target_os = "linux")]
#[test]
fn star_graph_count_stays_within_the_memory_limit() {
    const LEAF_COUNT: u32 = 4000;
    const LIMIT_KIB: u64 = 40 << 10;
    let directory = tempfile::tempdir().unwrap();
    let edges: String = (0..LEAF_COUNT).map(|leaf| format!("e 1 {}\n", leaf + 2)).collect();
    fs::write(directory.path().join("star.col"), format!("p edge {} {LEAF_COUNT}\n{edges}", LEAF_COUNT + 1)).unwrap();
    let mut child =
        crate::spawn_command(&format!("place graph star.col --memory {LIMIT_KIB}K --threads 2"), directory.path());
    let mut stdout_prefix = [0; 21];
    child.stdout.as_mut().unwrap().read_exact(&mut stdout_prefix).unwrap();
    let peak_kib: u64 = read_process_status(child.id(), "VmHWM:").trim_end_matches(" kB").parse().unwrap();
    assert!(&stdout_prefix == b"0 1\n1 4001\n2 7998000\n" && peak_kib < LIMIT_KIB, "{peak_kib}");
    assert_eq!(crate::wait_for_output(child).0, 0);
}

#[cfg(target_os = "linux")]
fn read_process_status(process_id: u32, field_name: &str) -> String {
    let status = fs::read_to_string(format!("/proc/{process_id}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix(field_name)).unwrap().trim().into()
}
