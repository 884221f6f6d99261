//! Runs the `console` blocks of the README and the docs in a shell. In their output, a trailing `[..]` matches any
//! text.

use std::fs;
use std::path::Path;

use crate::shell::{Example, parse_transcript, run_in_shell};

/// Returns each command in `page`, with its expected output.
fn extract_examples(page: &str) -> Vec<Example<'_>> {
    let blocks = page.split("```console\n").skip(1).map(|block| block.split("```").next().unwrap());
    blocks.flat_map(parse_transcript).collect()
}

#[test]
fn documented_commands_print_the_documented_output() {
    let (repository_root, directory) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), tempfile::tempdir().unwrap());
    let doc_paths = fs::read_dir(repository_root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<String> =
        doc_paths.chain([repository_root.join("README.md")]).filter_map(|page| fs::read_to_string(page).ok()).collect();
    let examples: Vec<_> = pages.iter().flat_map(|page| extract_examples(page)).collect();
    // The README's first example runs through cargo, so an identical `boardcount` command must be among those tested.
    let first_example =
        pages[pages.len() - 1].lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    assert!(examples.iter().any(|example| example.command == format!("boardcount {first_example}")));

    // Some commands write files, so they run in a temporary directory with a copy of the examples.
    crate::copy_directory(&repository_root.join("examples"), &directory.path().join("examples"));
    for Example { command, expected_lines: expected } in examples {
        let output = run_in_shell(&format!("exec 2>&1; {command}"), directory.path());
        let stdout = String::from_utf8(output.stdout).unwrap();
        let line_matches = |(line, pattern): (&str, &&str)| {
            pattern.strip_suffix("[..]").map_or(line == *pattern, |prefix| line.starts_with(prefix))
        };
        assert!(
            stdout.lines().count() == expected.len() && stdout.lines().zip(&expected).all(line_matches),
            "$ {command}\n{stdout}"
        );
        assert_eq!(output.status.success(), !stdout.starts_with("error:"), "$ {command}");
    }
}
