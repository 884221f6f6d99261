//! The flags that control how a board is parsed, and their effect on the answers.

use std::fs;

use crate::{assert_prints, assert_rejects, get_answer, get_answer_in, run_command, run_command_in};

const MAZE: &str = "2 3\nA#B\n...\n";
const MARK_FLAGS: &str = "--start-char A --goal-char B";

#[test]
fn marked_goal_is_the_default_end() {
    for (question, expected) in [
        ("reach wazir -", "4\n"),
        ("reach wazir - --to 1,0", "1\n"),
        ("reach wazir - --path", "0,0\n1,0\n1,1\n1,2\n0,2\n"),
        ("reach wazir - --map", "0 # 4\n1 2 3\n"),
        ("walks wazir - --moves n -n 3..4", "3 0\n4 1\n"),
        ("place king - -k 1", "5\n"),
    ] {
        assert_prints(&format!("{question} {MARK_FLAGS}"), MAZE, expected);
    }
    let get_sequence =
        |goal_flags: &str| get_answer(&format!("reach wazir - --moves n -n 3..4 --start-char A {goal_flags}"), MAZE);
    assert_eq!(get_sequence("--goal-char B"), get_sequence("--open B --to 0,2"));
    assert_rejects(&format!("reach wazir - --moves 4 --exactly {MARK_FLAGS}"), MAZE, "--goal-char");
    assert_rejects(&format!("reach wazir - {MARK_FLAGS}"), "A..", "no square has");
    assert_rejects(&format!("walks wazir - --moves 2 {MARK_FLAGS}"), "BAB", "choose one with --to");
    assert_rejects("reach wazir - --start-char AB", MAZE, "one character");
}

#[test]
fn walls_apply_to_every_board() {
    for walls in ["0,1\n1,1\n", "col,row\n1,0\n1,1\n", "# walls\n0 1\n1 1\n", "[(0, 1), (1, 1)]"] {
        assert_prints("place king 2 3 -k 1 --walls - --wall a1", walls, "2 1\n3 6\n");
    }
    assert_prints("place king 2 -k 1 --walls -", "", "4\n");
    assert_rejects("place king 2 --walls -", "0,0\n2,0\n", "line 2: 2,0 is off the board");
    assert_rejects("place king 2 --walls -", "0,0\n-1,0\n", "line 2");
    assert_rejects("place king 2 --walls -", "x,y\n0,0\n", "line 1");
    assert_rejects("place king - --walls -", "..", "give - once");
    assert_rejects("reach king plane --moves 1 --wall 1,1", "", "rectangular");
    assert_rejects("reach rook fen:R1/2 --from 0,0 --wall 0,0", "", "blocked");
    assert_eq!(run_command("reach king 1e9 --from 0,0 --wall 1,1", "").0, 3);
}

#[test]
fn inapplicable_options_are_rejected() {
    assert_rejects("place king 3 --blocked H", "", "--blocked");
    assert_rejects("place king 3 --skip-lines 1", "", "--skip-lines");
    assert_rejects("place king 2 --open 1 --total", "", "--open");
    assert_rejects("reach king 2 --from 0,0 --moves 1 --exactly --path", "", "--path");
}

#[test]
fn printed_tables_are_read_without_their_labels() {
    assert_prints("place king - --open 1 -k 1", "      [,1]  [,2]\n[1,]  TRUE FALSE\n[2,]  TRUE  TRUE\n", "3\n");
    assert_prints("reach graph - --from a", "     from to \n[1,] \"a\"  \"b\"\n[2,] \"b\"  \"c\"\n", "3\n");
    assert_prints("place disk:1 - --total", "     x    y\na  0.0  0.0\nb  1.0  0.0\nc  2.5  0.5\n", "6\n");
}

#[test]
fn file_takes_precedence_over_a_three_dimensional_size() {
    let directory = tempfile::tempdir().unwrap();
    assert_rejects("place king 3x3x3", "", "points");
    fs::write(directory.path().join("3x3x3"), "..").unwrap();
    assert_eq!(get_answer_in(directory.path(), "place king 3x3x3 --total"), "3\n");
}

#[test]
fn checkpoint_fingerprint_distinguishes_z_coordinates() {
    let directory = tempfile::tempdir().unwrap();
    let get_exit_code = |points: &str| {
        fs::write(directory.path().join("p"), points).unwrap();
        run_command_in(directory.path(), "place disk:1 p --total --work w").0
    };
    assert_eq!(["x,y\n0,0\n1,0", "x,y,z\n0,0,7\n1,0,7", "x,y,z\n0,0,0\n1,0,7"].map(get_exit_code), [0, 0, 2]);
}
