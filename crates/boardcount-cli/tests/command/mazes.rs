//! Several starts and goals, the farthest square, and shortest routes.

use crate::{assert_prints, assert_rejects};

const MAZE: &str = "S...E\n.##..\nS...E\n";

#[test]
fn marks_keyword_selects_all_marked_squares() {
    for (question, expected) in [
        ("reach wazir - --from marks --to marks", "4\n"),
        ("reach wazir - --from marks --from 1,4 --to marks", "1\n"),
        ("reach wazir - --from marks --farthest", "5\n"),
        ("reach wazir - --from marks --farthest --moves n -n 4..6", "4 4\n5 5\n6 5\n"),
        ("reach wazir - --from 0,3 --wall 2,1 --farthest --path", "0,3\n0,2\n0,1\n0,0\n1,0\n2,0\n"),
        ("walks wazir - --from marks --from 0,0 --to marks --to -1,-1 --moves min", "2\n"),
        ("walks wazir - --from 0,0 --moves min --map", "1 1 1 1 1\n1 # # 1 2\n1 1 1 2 4\n"),
        ("walks wazir - --from 0,0 --to 1,1 --moves min", "0\n"),
    ] {
        assert_prints(&format!("{question} --goal-char E"), MAZE, expected);
    }
}

#[test]
fn king_route_leaves_its_row_only_to_avoid_a_wall() {
    let expected_route = "1,0\n1,1\n0,2\n1,3\n1,4\n";
    assert_prints("reach king 2x5 --from 1,0 --to 1,4 --wall 1,2 --wall 0,1 --wall 0,3 --path", "", expected_route);
}

#[test]
fn errors_name_the_relevant_flags() {
    assert_rejects("reach wazir - --goal-char E", MAZE, "--to marks");
    assert_rejects("reach wazir - --open E", MAZE, "--from marks");
    assert_rejects("reach wazir - --open E --from marks --to marks", MAZE, "--goal-char");
    assert_rejects("reach wazir - --open E --from 0,0 --from 1,1", MAZE, "1,1 is blocked");
    assert_rejects("reach wazir 3 --from 0,0 --to 1,1 --to 3,3", "", "--to: 3,3 is off the board");
    assert_rejects("walks wazir 3 --from 0,0 --moves min", "", "needs --to");
    assert_rejects("reach wazir plane --farthest", "", "--moves");
    for conflicting_option in ["--to 1,1", "--map", "--moves 2 --exactly"] {
        assert_rejects(
            &format!("reach wazir 3 --from 0,0 --farthest {conflicting_option}"),
            "",
            "only one of --farthest",
        );
    }
}
