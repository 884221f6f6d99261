//! The three contest formats.

use crate::{assert_prints, assert_rejects, create_random_generator, get_answer, run_command};

#[test]
fn contest_input_is_tokenised_in_any_encoding() {
    let cases = [
        ("fairy-chess", "2\n3 2 1\n...\n...\n..L\n2 5 99999999999\nl.\np.\n", "11\n243\n"),
        ("fugitive", "2\n2 3 0 0 3\n5 3 6\n2 0 2\n1 2 0 1 9\n33\n", "#1 4\n#2 2\n"),
        ("kings", "3 2\n9 25\n0 0\n2 5", "16\n1\n1\n0\n"),
    ];
    for (problem, input, expected) in cases {
        let windows_text = format!("\u{feff}{}", input.replace('\n', " \r\n"));
        let utf16_bytes = windows_text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for input in [input.into(), input.replace('\n', "\u{a0}").into_bytes(), windows_text.into_bytes(), utf16_bytes]
        {
            assert_eq!(run_command(&format!("judge {problem}"), input), (0, expected.into(), String::new()));
        }
    }
}

#[test]
fn pipe_rows_longer_than_the_read_buffer_are_parsed() {
    let build_row = |last_digit: &str| format!("{}{last_digit}\n", "3 ".repeat(99_999));
    assert_eq!(
        get_answer("judge fugitive", &format!("1 2 100000 1 0 70000\n{}{}", build_row("3"), build_row("0"))),
        "#1 70000\n"
    );
    assert_rejects(
        "judge fugitive",
        &format!("1 2 100000 1 0 9\n{}{}", build_row("3"), build_row("8")),
        "line 3, column 199999",
    );
}

#[test]
fn answers_before_an_invalid_case_are_printed() {
    let cases = [
        ("fairy-chess", "2 1 1 1 L 2 1 1 L. .?", "1\n", "case 2: line 1, column 21: '?'"),
        ("fairy-chess", "1 2 1 1 L. .L", "", "second leaper"),
        ("fairy-chess", "1 2 1 1 .. ..", "", "no leaper"),
        ("fairy-chess", "1 4000000000 1 1 L.", "", "ends before row 1"),
        ("fugitive", "2 1 1 0 0 1 1 1 1 0 0 0 1", "#1 1\n", "case 2: line 1, column 23: L is 0"),
        ("fugitive", "1 1 2 0 0 2 0 3", "", "no pipe"),
        ("fugitive", "1 900000 900000 0 0 2 1", "", "ends before the rest of row 1"),
        ("kings", "1 1 3 -1", "1\n", "\"-1\" is not K"),
        ("kings", "", "", "ends before N"),
        ("fugitive", "1 1 1 0 0 1 1 more", "#1 1\n", "follows the last case"),
        ("fugitive", "1 1 1 0 0 1 1\n#1 2", "#1 1\n", "follows the last case"),
        ("kings", "3 2\n17", "16\n", "follows the last case"),
    ];
    for (problem, input, expected_stdout, expected_fragment) in cases {
        let (exit_code, stdout, stderr) = run_command(&format!("judge {problem}"), input);
        assert!(
            (exit_code, &*stdout) == (2, expected_stdout) && stderr.contains(expected_fragment),
            "{input}: {exit_code} {stdout} {stderr}"
        );
    }
}

#[test]
fn expected_output_may_follow_the_input() {
    assert_prints("judge fugitive", "1 1 1 0 0 1 1\n#1 1\n", "#1 1\n");
    assert_prints("judge fairy-chess", "1 1 1 1 L\n1\n", "1\n");
    assert_prints("judge kings", "3 2\n16\n", "16\n");
}

#[test]
fn corrupted_contest_input_gives_answers_or_an_error() {
    let samples = [("fairy-chess", "1\n2 3 1\nL.\nP.\n"), ("fugitive", "1\n2 2 0 1 3\n5 6\n4 7\n"), ("kings", "3 2\n")];
    let mut sample_below = create_random_generator(2005);
    for (problem, sample) in samples.iter().cycle().take(150) {
        let mut input = sample.as_bytes().to_vec();
        for _ in 0..=sample_below(2) {
            input[sample_below(sample.len())] = b"0128 \n.LP-\xff\0"[sample_below(12)];
        }
        let (exit_code, _, stderr) = run_command(&format!("judge {problem} --memory 20M"), &input);
        assert!(
            exit_code == 0 || ([2, 3].contains(&exit_code) && stderr.starts_with("error: standard input")),
            "{input:?}: {stderr}"
        );
    }
}
