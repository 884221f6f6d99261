//! Sequences and placements in each output format.

use std::io::{BufRead, BufReader};

use crate::{get_answer, run_command, spawn_command};

#[test]
fn sequences_are_printed_in_every_format() {
    let cases = [
        ("place king nx2n-1 -k n -n 1..2", "1 1\n2 4\n"),
        ("place king n =1+1 -k n-1 -n 2..3", "n 2 4\nn 3 16\n=1+1 2 2\n=1+1 3 1\n"),
        ("place king n -n 1..2 --format bfile", "1 1\n2 1\n3 1\n4 4\n"),
        ("place king n --top 2 -n 2..2 --format csv", "board,n,k,count,hardness\nn,2,0,1,0.25\nn,2,1,4,0.25\n"),
        ("reach knight n --from 0,0 --to -1,-1 -n 1..3 --format bfile", "1 0\n2 -1\n3 4\n"),
        ("reach wazir 1xn --from 0,0 --map -n 1..2 --format csv", "1,0\n2,0,1\n"),
        ("place king nxn -k 3 -n 20..22 --verify", "20 10005324\n21 13486580\n22 17919440\n"),
        ("walks wazir plane --to 0,0 --moves 2n -n 0..3", "0 1\n1 4\n2 36\n3 400\n"),
        (
            "walks wazir 2 --from 0,0 --moves n+1 -n 4 --mod 5 --format json",
            "{\"piece\":\"wazir\",\"board\":\"2\",\"n\":4,\"modulus\":\"5\",\"count\":\"2\"}\n",
        ),
        ("walks wazir 2 --from 0,0 --moves 1e18n -n 1..2 --mod 7", "1 2\n2 4\n"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(run_command(arguments, ""), (0, expected.into(), String::new()), "{arguments}");
    }
}

#[test]
fn terms_before_a_too_large_term_are_printed() {
    for question in ["place king n --total", "walks king plane --moves 9n --mod 7", "reach step:0,1 plane --moves 1e4n"]
    {
        let (exit_code, stdout, stderr) = run_command(&format!("{question} -n 1..1e6 --memory 9M"), "");
        let term_count = stdout.lines().count();
        assert!(
            exit_code == 3 && term_count > 2 && stderr.contains(&format!("n = {}: ", term_count + 1)),
            "{question}: {term_count} terms, {stderr}"
        );
        assert_eq!(get_answer(&format!("{question} -n {term_count}"), "").trim_end(), stdout.lines().last().unwrap());
    }
}

#[test]
fn terms_are_streamed_before_the_sequence_finishes() {
    for question in [
        "place queen n -k n -n 1..30",
        "walks king plane --moves n -n 1..20000",
        "reach knight plane --moves n -n 1..20000",
    ] {
        let mut child = spawn_command(&format!("{question} --memory 100G --threads 1"), &std::env::temp_dir());
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.nth(7).unwrap().unwrap().starts_with("8 ") && child.try_wait().unwrap().is_none());
        child.kill().and_then(|()| child.wait()).unwrap();
    }
}

#[test]
fn placements_are_printed_in_every_format() {
    let cases = [
        ("list king =1+1 -k 2", "o#o\n"),
        ("list king 2 -k 2", ""),
        ("list king 1x2 -k 0", "..\n"),
        ("list king 9 -k 3 --limit 0", ""),
        ("list king =1+1 -k max --format csv", "placement,row,col\n1,0,0\n1,0,2\n"),
        ("sample king 1 -k 1 --count 2", "o\n\no\n"),
        (
            "sample king 1 -k max --seed 5 --format json",
            "{\"piece\":\"king\",\"board\":\"1\",\"seed\":5,\"k\":1,\"placement\":[[0,0]]}\n",
        ),
        ("list graph - -k max", "o.o\n"),
        ("place graph - --total --map", "2 1 2\n"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(
            run_command(arguments, "p edge 3 2\ne 1 2\ne 2 3\n"),
            (0, expected.into(), String::new()),
            "{arguments}"
        );
    }
}
