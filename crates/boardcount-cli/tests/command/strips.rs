//! Recurrences, and strips too long to be stored as a board.

use crate::{assert_prints, assert_rejects, assert_too_large, get_answer_in, run_command, run_command_in};

#[test]
fn recurrences_are_printed_in_every_format() {
    let cases = [
        ("place king 1xn --total", "a(n) = a(n-1) + a(n-2) for n >= 2\na(0..1) = 1, 2\n(1 + x)/(1 - x - x^2)\n"),
        (
            "place king n-2x1 --total --occupied n-3,0",
            "a(n) = a(n-1) + a(n-2) for n >= 5\na(3..4) = 1, 1\n(x^3)/(1 - x - x^2)\n",
        ),
        ("place king 1xn --rule dominating -k 1", "a(n) = 0 for n >= 4\na(0..3) = 0, 1, 2, 1\n(x + 2*x^2 + x^3)/(1)\n"),
        ("paths wazir 1xn --closed", "a(n) = 0 for n >= 0\na(0..0) = 0\n(0)/(1)\n"),
        ("walks wazir 2 --from 0,0 --moves 3n-1", "a(n) = 8*a(n-1) for n >= 2\na(1..1) = 4\n(4*x)/(1 - 8*x)\n"),
        (
            "place king mxn -k 0 -m 2 --format json",
            "{\"piece\":\"king\",\"board\":\"mxn\",\"m\":2,\"signature\":[\"1\"],\"least_n\":1,\"first_n\":0,\
             \"first_terms\":[\"1\"],\"numerator\":[\"1\"],\"denominator\":[\"1\",\"-1\"]}\n",
        ),
    ];
    for (arguments, expected) in cases {
        assert_prints(&format!("{arguments} --recurrence"), "", expected);
    }
}

#[test]
fn questions_without_a_recurrence_are_rejected_with_the_cause() {
    let cases = [
        ("place queen 4xn --total", "rides the whole length"),
        ("place king nxn --total", "needs a strip"),
        ("place king 3xn^2 --total", "needs a strip"),
        ("place king triangle:n --total", "needs a strip"),
        ("place king 3x4 --total", "needs a strip"),
        ("place king 3xn", "--total"),
        ("place king 3xn -k n", "for every n"),
        ("place king 3xn -k max", "one number of pieces"),
        ("place king 3xn --total --fugacity 2", "--fugacity"),
        ("place king 3xn --total --mod 7", "leave out --mod"),
        ("place king 3x2n+1 --total --occupied 1,n", "constant distance"),
        ("place king 3xn --total --occupied 3,0", "off the strip"),
        ("place king 3xn --total --symmetric diagonal", "not a symmetry"),
        ("place king 3xn --total --format bfile", "text or json"),
        ("place king 3xn --total -n 1..3", "cannot be used"),
        ("paths king 3xn --closed --by-moves", "a single length"),
        ("paths king 3xn --closed --moves n", "for every n"),
        ("paths king 3xn", "no start"),
        ("walks king plane --moves n", "plane"),
        ("walks king 3xn --from 0,0 --moves n", "one board"),
        ("walks king 3 --from 0,0 --moves n^2", "2n+1"),
    ];
    for (arguments, expected_fragment) in cases {
        assert_rejects(&format!("{arguments} --recurrence"), "", expected_fragment);
    }
    assert_too_large("place king 40xn --total --recurrence", "needs about");
}

#[test]
fn long_strip_is_counted_without_building_the_board() {
    let cases = [
        ("place king 7x1e18 --total --mod 1e9+7 --verify", "399216635\n"),
        ("place king 1e18x7 --total --mod 1e9", "216886442\n"),
        ("place king 1x1e18 -k 2 --occupied 0,-1", "999999999999999998\n"),
        ("paths wazir 2x1e18 --closed --undirected --verify", "499999999999999999500000000000000000\n"),
        (
            "paths wazir 2xn --from 0,0 --to 1,n-1 --mod 7 -n 1e18-1..1e18",
            "999999999999999999 4\n1000000000000000000 1\n",
        ),
    ];
    for (arguments, expected) in cases {
        assert_prints(arguments, "", expected);
    }
    assert_too_large("place king 3x1e18 --total", "needs about");
    assert_too_large("place king 3x1e18+1 --total --mod 7", "10^18");
    assert_too_large("place king 3x1e18 --total --mod 7 --empty 0,1e17", "from an end");
    for question in
        ["place king 3x2e9", "place queen 3x2e9 -k 2", "walks king 3x2e9 --from 0,0 --moves 1", "list king 3x2e9 -k 1"]
    {
        assert_too_large(question, "side is at most 10^9");
    }
}

#[test]
fn maximum_length_leap_is_not_ignored() {
    for question in [
        "place step:0,1e9 1x1e9+1 -k 2",
        "paths step:0,1e9 1x1e9+1 --from 0,0",
        "place leaper:1,1e9 2xn -k 2 --recurrence",
    ] {
        assert_too_large(&question.replace(",1e9", ",1000000000"), "spans more squares");
    }
}

#[test]
fn infeasible_transfer_matrix_does_not_block_terms() {
    for question in ["place king 2xn -k 1e9", "place king 2xn -k 1e5", "place leaper:0,30 1xn --total"] {
        let (exit_code, stdout, _) = run_command(&format!("{question} -n 1..150"), "");
        assert_eq!((exit_code, stdout.lines().count()), (0, 150), "{question}");
    }
    assert_too_large("paths wazir 2x1e18 --closed --moves 2e18", "at most 100000");
}

#[test]
fn checkpoint_fingerprint_distinguishes_strip_lengths() {
    let directory = tempfile::tempdir().unwrap();
    let build_arguments = |board: &str| format!("place king {board} --total --mod 1e9+7 --work checkpoint");
    for _ in 0..2 {
        assert_eq!(get_answer_in(directory.path(), &build_arguments("7x1e18")), "399216635\n");
    }
    assert_eq!(run_command_in(directory.path(), &build_arguments("7x1e17")).0, 2);
}
