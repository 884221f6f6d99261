//! Invalid input, resource limits, plans and closed pipes.

use std::io::Read;
use std::path::Path;

use crate::{assert_rejects, get_answer, get_json, run_command, spawn_command};

#[test]
fn failures_have_the_expected_exit_code_and_message() {
    let failures = [
        ("place king nowhere.txt", 1, "nowhere.txt"),
        ("place knigth 8", 2, "'knight'"),
        ("place king 3 --mod 2^63", 2, "--mod"),
        ("place king 3 -k -1", 2, "a whole number from 0"),
        ("place king - -", 2, "once"),
        ("place 8x8 king", 2, "give the piece first"),
        ("place king 3 --fugacity 1/0", 2, "denominator 0"),
        ("walks king 8 --from a1 --moves ten", 2, "'any' or 'min'"),
        ("reach king 3 --start-char ab", 2, "not 'ab'"),
        ("formula graph -k 2", 2, "count a graph with place"),
        ("walks king 8 --moves 2", 2, "--from"),
        ("walks king 8 --from a9 --moves 2", 2, "a9 is off the board"),
        ("walks rook plane --moves 2", 2, "range"),
        ("walks king plane --moves 2 --map", 2, "--map"),
        ("reach king plane", 2, "limit the --moves"),
        ("place king nxn --total", 2, "-n 1..10"),
        ("place king 3 -n 1..3", 2, "nothing depends on n"),
        ("place king n-2 --total -n 1..3", 2, "n = 1: the board's side is negative"),
        ("place king 3 --total --format bfile", 2, "give -n"),
        ("place king 3 --map", 2, "-k"),
        ("place king 3 --part 1/2", 2, "--work"),
        ("place king 3 --work w --part 0/2", 2, "from 1 to N"),
        ("place king 3 4 --work w", 2, "one board"),
        ("place king 3 --work =1+1", 1, "=1+1"),
        ("sample king 3 -k 5", 2, "do not fit"),
        ("sample queen 3 -k 3", 2, "do not fit"),
        ("formula queen -k 2", 2, "rider"),
        ("formula pipes -k 2", 2, "wazir"),
        ("list king 300 -k 2", 3, "65536"),
        ("formula knight -k 40", 3, "78x78"),
        ("reach king 3 --from 0,0 --picture x.gif", 2, ".svg or .png"),
        ("reach king plane --moves 2 --picture x.svg", 2, "plane"),
        ("judge kings nowhere.txt", 1, "nowhere.txt"),
        ("formula king -k 301", 3, "300"),
        ("place king 1e10", 3, "side"),
        ("place king 90 --total", 3, "memory"),
        ("place king 30 --total --memory 10M", 3, "10 MiB is allowed"),
        ("place queen 40 -k 40", 3, "about"),
        ("walks king 8 --from a1 --moves 1e18", 3, "--mod"),
        ("walks king plane --moves 2^64-1 --mod 7", 3, "10^18"),
        ("reach king 1e9 --from 0,0 --map", 3, "memory"),
        ("reach diamond:99999999999999999999 plane --moves 1", 3, "rows"),
    ];
    for (arguments, expected_exit_code, expected_fragment) in failures {
        let (exit_code, stdout, stderr) = run_command(arguments, "");
        assert!(
            exit_code == expected_exit_code && stdout.is_empty() && stderr.contains(expected_fragment),
            "{arguments}: {exit_code} {stderr}"
        );
    }
}

#[test]
fn invalid_options_are_usage_errors() {
    for (arguments, option) in [
        ("place king 3 -k 2 --top 2", "--top"),
        ("place king 3 --top 0", "--top"),
        ("place king 3 --map --top 1", "--map"),
        ("place king 3 --map -k 1 --work w", "--work"),
        ("place king nxn -n 1..2 --work w", "--work"),
        ("place king 3 --work w --part 1/2 --picture p.svg", "--picture"),
        ("place king 3 --torus --cylinder", "--cylinder"),
        ("place king 3 --threads 0", "--threads"),
        ("place king 3 --memory lots", "--memory"),
        ("walks king 8 --from a1 --moves 2 --map --to a1", "--map"),
        ("reach king 3 --from a1 --exactly", "--exactly"),
        ("reach king 3 --from a1 --path", "--path"),
        ("reach king 3 --from a1 --to a2 --map", "--map"),
        ("list king 3", "-k"),
    ] {
        assert_rejects(arguments, "", option);
    }
}

#[test]
fn alternatives_suggested_by_a_too_large_error_are_feasible() {
    let cases = [
        ("place queen 1000", "-k 4", "-k 3"),
        ("place king 30 --memory 300M", "", "-k 3, --total or -k max"),
        ("place king 60 --torus", "--total", "-k 3"),
        ("place wazir 15 --rule dominating --memory 100M", "", "--total or -k min"),
        ("sample king 22 --memory 100M", "-k 60", "-k 3, --total or -k max"),
        ("walks queen 300 --from 0,0 --moves 1e18", "", "--mod 1e9+7"),
    ];
    for (question, size_options, expected_advice) in cases {
        let (exit_code, _, stderr) = run_command(format!("{question} --threads 2 {size_options}").trim(), "");
        let advice = stderr.split_once(" would be answered").and_then(|(prefix, _)| prefix.rsplit("; ").next());
        assert!(exit_code == 3 && advice == Some(expected_advice), "{question}: {stderr}");
        for alternative in expected_advice.replace(" or ", ", ").split(", ") {
            assert_eq!(
                run_command(&format!("{question} --threads 2 {alternative} --plan"), "").0,
                0,
                "{question} {alternative}"
            );
        }
    }
}

#[test]
fn failing_board_does_not_affect_other_boards() {
    let (exit_code, stdout, stderr) = run_command("place king 3 nowhere 1e10 4 -k 2 --format json", "");
    let records: Vec<serde_json::Value> = stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((exit_code, stderr.lines().count()), (1, 2));
    assert!(records[0]["count"] == "16" && records[1]["error"].is_string() && records[3]["count"] == "78");
}

#[test]
fn csv_escapes_formulas_in_file_names() {
    assert_eq!(get_answer("place king =1+1 a;@b --total --format csv", ""), "board,count\n'=1+1,4\n\"a;@b\",4\n");
}

#[test]
fn plan_output_has_no_counts() {
    let record = get_json("place king 30 --plan --memory 100G", "");
    assert!(record.get("counts").is_none() && record["plan"]["parts"]["useful"].is_u64(), "{record}");
}

#[test]
fn estimate_for_max_queens_is_close_to_that_for_explicit_k() {
    let get_planned_seconds =
        |k: &str| get_json(&format!("place queen 18 -k {k} --plan"), "")["plan"]["seconds"].as_f64().unwrap();
    assert!(get_planned_seconds("max") < 2.0 * get_planned_seconds("18"));
}

#[test]
fn broken_pipe_exits_silently_with_success() {
    let long_questions = [
        "reach king 600 --from 0,0 --map",
        "list king 30 -k 9",
        "walks king 3 --from 0,0 --moves n -n 0..1e12 --mod 7",
    ];
    for (question, format) in
        long_questions.into_iter().flat_map(|question| ["text", "json", "csv"].map(|format| (question, format)))
    {
        let mut child = spawn_command(&format!("{question} --format {format} --memory 100M"), &std::env::temp_dir());
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
    }
}

#[test]
fn help_examples_succeed() {
    let (help, directory) = (get_answer("--help", ""), tempfile::tempdir().unwrap());
    let verbs = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let (man_page, completions) = (get_answer("man", ""), get_answer("completions bash", ""));
    for verb in verbs.filter_map(|line| line.split_whitespace().next()).filter(|&verb| verb != "help") {
        assert!(man_page.contains(&format!(".SH {}", verb.to_uppercase())) && completions.contains(verb));
        let help = get_answer(&format!("{verb} --help"), "");
        let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  boardcount ")).collect();
        assert!(!examples.is_empty(), "{verb}");
        for example in examples.into_iter().filter(|example| !example.ends_with(".txt")) {
            let (exit_code, _, stderr) = crate::run_command_in(directory.path(), example.split(" > ").next().unwrap());
            assert_eq!(exit_code, 0, "{example}: {stderr}");
        }
    }
}

/// The library refers to options by name, and only the command's tests can check that those flags exist.
#[test]
fn every_option_referenced_by_an_error_is_a_flag() {
    fn read_sources(directory: &Path) -> String {
        let paths = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
        paths
            .filter(
                |path| if path.is_dir() { !path.ends_with("tests") } else { path.extension() == Some("rs".as_ref()) },
            )
            .map(|path| if path.is_dir() { read_sources(&path) } else { std::fs::read_to_string(path).unwrap() })
            .collect()
    }
    let source_text = read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let help: String =
        ["walks", "reach", "place", "paths"].map(|verb| get_answer(&format!("{verb} --help"), "")).concat();
    let flags: Vec<&str> = help.split([' ', ',', '\n']).filter_map(|word| word.strip_prefix('-')).collect();
    let option_calls =
        source_text.match_indices("option(\"").filter(|&(start_index, _)| !source_text[..start_index].ends_with('_'));
    let option_names: Vec<&str> =
        option_calls.filter_map(|(start_index, _)| source_text[start_index..].split('"').nth(1)).collect();
    assert!(option_names.contains(&"memory"));
    for name in option_names {
        assert!(flags.iter().any(|flag| flag.trim_start_matches('-') == name), "{name}");
    }
}
