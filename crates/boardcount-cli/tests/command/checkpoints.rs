//! Checkpoint directories under SIGKILL, corruption and `--part`, and the stored directories that every version must
//! resume.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{copy_directory, create_random_generator, expect_answer, get_answer_in, run_command_in, spawn_command};

/// One question for each way of splitting a count into passes.
const QUESTIONS: [&str; 6] = [
    "place king 16 --verify",
    "place queen 12 --top 2 --verify",
    "place knight 1e6 -k 4",
    "place rook 30 -k 9 --mod 1000",
    "paths wazir 7 --from 0,0 --by-moves --verify",
    "paths knight 30 --from 15,15 --moves 8 --verify",
];

/// Returns the contents of each file in the checkpoint directory `directory/w`, by file name.
fn read_checkpoint_files(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(directory.join("w")).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some())
        .map(|path| (path.file_name().unwrap().into(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn sigkill_and_corruption_never_change_the_count() {
    let mut sample_below = create_random_generator(1953);
    for question in QUESTIONS {
        let (directory, resume_command) = (tempfile::tempdir().unwrap(), format!("{question} --work w"));
        let (directory, expected) = (directory.path(), get_answer_in(directory.path(), question));
        for round in 0..6 {
            for _ in 0..3 {
                let mut child =
                    spawn_command(&format!("{resume_command} --threads {}", 1 + sample_below(3)), directory);
                std::thread::sleep(Duration::from_micros(sample_below(60_000) as u64));
                child.kill().and_then(|()| child.wait()).unwrap();
            }
            // SIGKILL leaves no corrupt file.
            assert_eq!(run_command_in(directory, &resume_command), (0, expected.clone(), String::new()), "{question}");
            let intact_files = read_checkpoint_files(directory);
            let (name, mut bytes) = intact_files.clone().into_iter().nth(sample_below(intact_files.len())).unwrap();
            let byte_index = sample_below(bytes.len() - 1);
            if round % 2 == 0 {
                bytes.truncate(byte_index)
            } else {
                bytes[byte_index] ^= 1 + sample_below(255) as u8
            }
            fs::write(directory.join("w").join(&name), bytes).unwrap();
            let (exit_code, stdout, stderr) = run_command_in(directory, &resume_command);
            assert!(
                (exit_code, &stdout) == (0, &expected) && stderr.contains(&format!("{} is damaged", name.display())),
                "{question}: {stderr}"
            );
            assert_eq!(read_checkpoint_files(directory), intact_files);
            intact_files
                .keys()
                .filter(|_| sample_below(3) > 0)
                .for_each(|name| fs::remove_file(directory.join("w").join(name)).unwrap());
        }
    }
}

#[test]
fn concurrent_parts_write_identical_files_with_any_resources() {
    for question in QUESTIONS {
        let [unsplit_directory, shared_directory] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let expected = get_answer_in(unsplit_directory.path(), &format!("{question} --work w"));
        let get_planned_seconds = || {
            let record = get_answer_in(shared_directory.path(), &format!("{question} --work w --plan --format json"));
            serde_json::from_str::<serde_json::Value>(&record).unwrap()["plan"]["seconds"].as_f64().unwrap()
        };
        let initial_seconds = get_planned_seconds();
        let spawn_part = |(part_number, resource_flags)| {
            spawn_command(
                &format!("{question} --work w --part {part_number}/3 {resource_flags}"),
                shared_directory.path(),
            )
        };
        let children = [(3, "--threads 1"), (1, "--memory 16M"), (2, "--threads 5"), (1, "--quiet")].map(spawn_part);
        assert!(
            children
                .map(crate::wait_for_output)
                .iter()
                .all(|(exit_code, stdout, _)| *exit_code == 0 && stdout.is_empty()),
            "{question}"
        );
        assert_eq!(read_checkpoint_files(shared_directory.path()), read_checkpoint_files(unsplit_directory.path()));
        assert!(get_planned_seconds() < initial_seconds / 10.0, "{question}: the plan includes finished passes");
        assert_eq!(
            run_command_in(shared_directory.path(), &format!("{question} --work w")),
            (0, expected, String::new())
        );
    }
}

#[test]
fn mismatched_or_newer_checkpoint_is_rejected_and_unchanged() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    assert!(run_command_in(directory, "place king 12 --total --work w --plan").0 == 0 && !directory.join("w").exists());
    assert_eq!(run_command_in(directory, "place king 12 --total --work w --part 1/2").0, 0);
    let assert_rejected = |question: &str, expected_fragment: &str| {
        let (files_before, (exit_code, stdout, stderr)) =
            (read_checkpoint_files(directory), run_command_in(directory, &format!("place {question} --work w")));
        assert!(
            (exit_code, &*stdout) == (2, "")
                && stderr.contains(expected_fragment)
                && read_checkpoint_files(directory) == files_before,
            "{question}: {stderr}"
        );
    };
    let other_questions =
        ["king 13 --total", "wazir 12 --total", "king 12", "king 12 --total --mod 7", "king 12 --total --torus"];
    for constraint in ["--rule maximal", "--occupied 0,0", "--empty 0,0", "--inequivalent", "--symmetric diagonal"] {
        assert_rejected(&format!("king 12 --total {constraint}"), "another question");
    }
    other_questions.iter().for_each(|question| assert_rejected(question, "another question"));
    fs::write(directory.join("w/split.work"), "").unwrap();
    assert_rejected(other_questions[0], "another question");
    fs::write(directory.join("w/new.work"), "boardcount-work 3\n").unwrap();
    assert_rejected("king 12 --total", "format 3");
}

#[cfg(unix)]
#[test]
fn full_disk_preserves_finished_passes() {
    let (directory, question) = (tempfile::tempdir().unwrap(), "place king 12 --total --work w");
    assert_eq!(run_command_in(directory.path(), &format!("{question} --part 1/2")).0, 0);
    let (files_before, (exit_code, stdout, stderr)) =
        (read_checkpoint_files(directory.path()), crate::run_with_full_disk(directory.path(), question));
    assert!(
        (exit_code, &*stdout) == (1, "")
            && stderr.contains("cannot write")
            && read_checkpoint_files(directory.path()) == files_before,
        "{stderr}"
    );
    assert_eq!(run_command_in(directory.path(), question), (0, "69645620389200894313\n".into(), String::new()));
}

/// These fixtures are half-finished checkpoints in each format. Never regenerate them: they stand for the directories
/// that users have written with earlier releases.
#[test]
fn stored_checkpoints_resume_without_recomputation() {
    let fixtures = ["format-1", "format-1-rules", "format-1-paths", "format-1-upgrades", "format-2"];
    fixtures.into_iter().for_each(resume_stored_checkpoints);
}

/// The changelog's upgrade steps: a fragment of a stored command, and its current equivalent.
const COMMAND_UPGRADES: [(&str, &str); 5] = [
    (" frK ", " frWfrF "),
    ("small.csv", "small.csv --vertices named"),
    ("arrows.txt", "arrows.txt --symmetrize"),
    ("--torus --inequivalent", "--torus --inequivalent --no-shifts"),
    ("disk:4 hexagon.csv", "disk:=4 hexagon.csv"),
];

#[test]
fn stored_checkpoint_is_rejected_if_its_command_changed_meaning() {
    let directory = tempfile::tempdir().unwrap();
    copy_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1-upgrades"), directory.path());
    for (command_line, expected_fragment) in [
        ("place wazir 4 --torus --inequivalent --work torus", "--no-shifts"),
        ("place graph arrows.txt --rule dominating --work arrows", "another question"),
        ("place disk:4 hexagon.csv --total --work hexagon", "another question"),
    ] {
        let (exit_code, stdout, stderr) = run_command_in(directory.path(), command_line);
        assert!(exit_code == 2 && stdout.is_empty() && stderr.contains(expected_fragment), "{command_line}: {stderr}");
    }
}

fn resume_stored_checkpoints(fixture: &str) {
    let (fixture_directory, directory) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(fixture), tempfile::tempdir().unwrap());
    copy_directory(&fixture_directory, directory.path());
    let commands = fs::read_to_string(fixture_directory.join("commands.txt")).unwrap();
    assert!(!commands.is_empty(), "{fixture}");
    for command_line in commands.lines() {
        let command_line = &COMMAND_UPGRADES
            .iter()
            .fold(command_line.to_owned(), |command_line, (stored_fragment, current_fragment)| {
                command_line.replace(stored_fragment, current_fragment)
            });
        let (question, checkpoint_name) = command_line.split_once(" --work ").unwrap();
        let get_modified_time = |entry: &fs::DirEntry| {
            fs::metadata(directory.path().join(checkpoint_name).join(entry.file_name())).unwrap().modified().unwrap()
        };
        let list_modified_times = || {
            fs::read_dir(fixture_directory.join(checkpoint_name))
                .unwrap()
                .map(|entry| get_modified_time(&entry.unwrap()))
                .collect::<Vec<_>>()
        };
        let times_before = list_modified_times();
        let resumed_output = run_command_in(directory.path(), command_line);
        assert_eq!(resumed_output, run_command_in(directory.path(), question), "{command_line}");
        assert_ne!(expect_answer(resumed_output, command_line), "0\n", "{command_line}");
        assert_eq!(list_modified_times(), times_before, "{command_line}");
    }
}
