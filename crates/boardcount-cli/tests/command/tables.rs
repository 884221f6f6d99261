//! Tables in two variables, polynomials, unbounded ranges, and the OEIS formats.

use std::io::{BufRead, BufReader};

use crate::{assert_fails, assert_prints, assert_rejects, get_answer, get_answer_in, run_command, spawn_command};

#[test]
fn tables_are_printed_in_every_format() {
    let question = "place king mxn --total";
    let cases = [
        (format!("{question} -m 1..2 -n 2..3"), "1 2 3\n1 3 5\n2 2 5\n2 3 11\n"),
        (format!("{question} -m 2 -n 3 --format csv"), "board,m,n,count\nmxn,2,3,11\n"),
        (
            format!("{question} -m 2 -n 3 --format json"),
            "{\"piece\":\"king\",\"board\":\"mxn\",\"m\":2,\"n\":3,\"count\":\"11\"}\n",
        ),
        (format!("{question} -m 1..2 -n 2.. --format bfile"), "2 3\n3 5\n4 5\n"),
        (format!("{question} -m 1.. -n 2..4 --format data"), "3, 5, 5, 8, 11, 11\n"),
        ("place rook m -k n -m 2..3 -n 1..2".into(), "2 1 4\n2 2 2\n3 1 9\n3 2 18\n"),
        (
            "walks wazir plane --to m,n --moves m+n -m 0..3 -n 0..3 --format data".into(),
            "1, 1, 1, 1, 2, 1, 1, 3, 3, 1\n",
        ),
        ("walks wazir 2 --from 0,0 --moves m*n -m 0..1 -n 2..3".into(), "0 2 1\n0 3 1\n1 2 4\n1 3 8\n"),
    ];
    for (arguments, expected) in cases {
        assert_prints(&arguments, "", expected);
    }
}

#[test]
fn numbers_and_squares_may_be_polynomials() {
    assert_prints("place king 2nx2n -k n^2 -n 1..3", "", "1 4\n2 79\n3 3600\n");
    assert_prints("place king 1x(n+1)^2 -k 3-n -n 1..2", "", "1 3\n2 9\n");
    assert_prints("reach wazir plane --to (n^2,-n) -n 1..3", "", "1 2\n2 6\n3 12\n");
    assert_prints("walks wazir 1x9 --from 0,n --to 0,0 --moves n -n 1..3", "", "1 1\n2 1\n3 1\n");
    assert_prints("reach wazir - --wall 0,n -n 1..3", "S....", "1 1\n2 2\n3 3\n");
    assert_prints("reach graph - --from n,0 --moves n -n 0..1", "from,to\n\"n,0\",b\n", "0 1\n1 2\n");
}

#[test]
fn variable_without_a_range_or_unused_range_is_rejected() {
    assert_rejects("reach wazir plane --to n,0", "", "-n 1..10");
    assert_rejects("place king n -k m -n 1..2", "", "-m 1..10");
    assert_rejects("place king mxm -m 1..2", "", "also give -n");
    assert_rejects("place king nxn -m 1..2 -n 1..2", "", "nothing depends on m");
    assert_rejects("place king 3 --format data", "", "give -n");
    assert_fails(1, "place king mxn -k n -n 1..2", "", "-m 1..10");
}

#[test]
fn file_takes_precedence_over_all_but_linear_sizes() {
    let directory = tempfile::tempdir().unwrap();
    ["m", "mxn", "n^2", "1+n", "2n"]
        .iter()
        .for_each(|name| std::fs::write(directory.path().join(name), ".#.").unwrap());
    let get_count = |board: &str| get_answer_in(directory.path(), &format!("place king {board} -k m*n -m 1 -n 1"));
    assert_eq!(["m", "mxn", "n^2", "1+n"].map(get_count), ["1 1 2\n"; 4]);
    assert_eq!(get_count("2n"), "1 1 4\n");
}

#[test]
fn unbounded_range_continues_until_a_term_is_too_large() {
    let (exit_code, stdout, stderr) = run_command("place king n --total -n 1.. --format data --memory 9M", "");
    assert!(exit_code == 3 && stdout.starts_with("2, 5, 35, 314, ") && stdout.ends_with('\n'), "{stdout}{stderr}");
    let questions = [
        "place king 3xn --total",
        "place king 5 -k n",
        "paths wazir 2xn --closed",
        "walks king 3 --from 0,0 --moves n",
    ];
    for question in questions {
        let mut child = spawn_command(&format!("{question} -n 1.."), &std::env::temp_dir());
        let line = BufReader::new(child.stdout.take().unwrap()).lines().nth(1999).unwrap().unwrap();
        assert_eq!(line, get_answer(&format!("{question} -n 2000"), "").trim_end());
        child.kill().and_then(|()| child.wait()).unwrap();
    }
}

#[test]
fn error_ends_a_row_and_prints_no_partial_antidiagonal() {
    let (exit_code, stdout, stderr) = run_command("reach wazir mxn --from 0,0 --to 0,2n-2 -m 1..2 -n 1..3", "");
    assert!(exit_code == 2 && stdout == "1 1 0\n2 1 0\n" && stderr.contains("m = 2, n = 2: "), "{stdout}{stderr}");
    let (exit_code, stdout, _) =
        run_command("reach wazir mxn --from 0,0 --to 2m-2,0 -m 1..3 -n 1..3 --format bfile", "");
    assert_eq!((exit_code, &*stdout), (2, "1 0\n"));
}

#[test]
fn residues_in_oeis_formats_cause_one_warning() {
    for (format, expected) in [("bfile", "2 5\n3 0\n"), ("data", "5, 0\n")] {
        let (exit_code, stdout, stderr) =
            run_command(&format!("place king n --total -n 2..3 --mod 7 --format {format}"), "");
        assert!(
            exit_code == 0 && stdout == expected && stderr.matches("residues modulo 7").count() == 1,
            "{stdout}{stderr}"
        );
    }
}
