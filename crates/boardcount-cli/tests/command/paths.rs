//! `paths`: output formats, tours, and conflicting flags.

use std::collections::BTreeSet;
use std::io::Read;

use crate::{assert_prints, assert_rejects, assert_too_large, run_command, run_command_in, spawn_command};

const ROAD_EDGE_LIST: &str = "from,to\nNew York,=Bern\n=Bern,Rome\nRome,New York\n";

#[test]
fn counts_are_printed_in_every_format() {
    let question = "paths wazir 2x3 --from 0,0 --to 1,2";
    assert_prints(
        &format!("{question} --by-moves --format csv"),
        "",
        "board,moves,count\n2x3,0,0\n2x3,1,0\n2x3,2,0\n2x3,3,3\n2x3,4,0\n2x3,5,1\n",
    );
    let format_record = |fields: &str| format!("{{\"piece\":\"wazir\",\"board\":\"2x3\",{fields}}}\n");
    assert_prints(&format!("{question} --format json"), "", &format_record(r#""count":"4""#));
    assert_prints(&format!("{question} --moves max --format json"), "", &format_record(r#""moves":5,"count":"1""#));
    assert_prints(&format!("{question} --moves max --size --format json"), "", &format_record(r#""moves":5"#));
    assert_prints(
        "paths wazir 2x3 --closed --tour --moves 4 --format json",
        "",
        &format_record(r#""moves":4,"count":"0""#),
    );
    assert_prints("paths wazir nxn -n 1..3 --closed --moves max --size --format bfile", "", "1 -1\n2 4\n3 8\n");
    // A modulus never changes which lengths are listed.
    assert_prints("paths wazir 2 --closed --by-moves --mod 2", "", "0 0\n1 0\n2 0\n3 0\n4 0\n");
}

#[test]
fn lists_are_printed_in_every_format() {
    let cycle_question = "paths wazir 2 --closed --undirected --list";
    assert_prints(cycle_question, "", "0,0 0,1 1,1 1,0\n");
    assert_prints(&format!("{cycle_question} --format csv"), "", "path,row,col\n1,0,0\n1,0,1\n1,1,1\n1,1,0\n");
    let expected_json = "{\"piece\":\"wazir\",\"board\":\"2\",\"moves\":4,\"path\":[[0,0],[0,1],[1,1],[1,0]]}\n";
    assert_prints(&format!("{cycle_question} --format json"), "", expected_json);
    let graph_question = "paths graph - --closed --undirected --list";
    assert_prints(graph_question, ROAD_EDGE_LIST, "\"New York\" =Bern Rome\n");
    assert_prints(
        &format!("{graph_question} --format csv"),
        ROAD_EDGE_LIST,
        "path,name\n1,New York\n1,'=Bern\n1,Rome\n",
    );
    assert_prints("paths knight 5 --closed --tour --list", "", "");
}

#[test]
fn marks_give_the_ends_of_a_path_but_not_of_a_cycle() {
    let board = "A..\n..B\n";
    assert_prints("paths wazir - --start-char A --goal-char B", board, "4\n");
    assert_prints("paths wazir - --start-char A --goal-char B --closed", board, "6\n");
}

#[test]
fn knights_tour_is_found_on_boards_too_large_to_count() {
    for (side, endpoint_flags) in [(8, "--closed"), (30, "--closed"), (31, "--from 0,0"), (12, "--from 0,0 --to 0,-1")]
    {
        let (exit_code, stdout, _) =
            run_command(&format!("paths knight {side} {endpoint_flags} --tour --list --limit 1"), "");
        let parse_square =
            |text: &str| text.split_once(',').map(|(row, col)| [row, col].map(|x| x.parse::<i32>().unwrap())).unwrap();
        let mut tour: Vec<[i32; 2]> = stdout.split_whitespace().map(parse_square).collect();
        assert_eq!(
            (exit_code, tour.len(), BTreeSet::from_iter(&tour).len()),
            (0, side * side, side * side),
            "{side} {endpoint_flags}"
        );
        tour.extend((endpoint_flags == "--closed").then_some(tour[0]));
        assert!(tour.windows(2).all(|pair| ((pair[0][0] - pair[1][0]) * (pair[0][1] - pair[1][1])).abs() == 2));
    }
}

#[test]
fn picture_shows_the_start_and_the_direction() {
    let directory = tempfile::tempdir().unwrap();
    let draw_svg = |question: &str| {
        assert_eq!(run_command_in(directory.path(), &format!("paths wazir 1x3 {question} --picture p.svg")).0, 0);
        std::fs::read_to_string(directory.path().join("p.svg")).unwrap()
    };
    let forward_svg = draw_svg("--from 0,0 --tour --list");
    assert!(
        ["a tour of 2 moves", ">start<", ">end<"].iter().all(|fragment| forward_svg.contains(fragment)),
        "{forward_svg}"
    );
    assert_eq!(draw_svg("--from 0,0 --tour"), forward_svg);
    assert_ne!(draw_svg("--from 0,2 --tour --sample"), forward_svg);
    assert!(draw_svg("--closed").contains("no such cycle"));
    assert!([">1<", ">2<", ">3<"].iter().all(|step_label| forward_svg.contains(step_label)), "{forward_svg}");
    assert!(draw_svg("--from 0,0").contains("a path of 2 moves"));
}

#[test]
fn longest_path_on_an_open_board_is_found_without_counting() {
    assert_prints("paths knight 8 --from a1 --moves max --size", "", "63\n");
    // The start is in the smaller colour class, so one square is left out.
    assert_prints("paths knight 9 --from 0,1 --moves max --size", "", "79\n");
    assert_prints("paths knight 9 --closed --moves max --size", "", "80\n");
    let (exit_code, stdout, _) = run_command("paths knight 8 --from a1 --moves max --list --limit 1", "");
    assert_eq!((exit_code, stdout.split_whitespace().count()), (0, 64));
}

#[test]
fn too_large_error_states_the_required_memory() {
    assert_too_large("paths knight 8 --closed --tour --undirected --memory 2G", "GiB of memory");
}

#[test]
fn conflicting_flags_are_rejected() {
    let conflicts = [
        ("3 --closed --from 0,0", "--closed takes no --from"),
        ("3 --closed --moves 4 --by-moves", "only one of"),
        ("3 --closed --moves 4 --size", "--moves max"),
        ("3 --closed --list --sample", "cannot be used with"),
        ("3 --closed --list --mod 7", "cannot be used with"),
        ("3 --closed --sample --work w", "cannot be used with"),
        ("3 --closed --limit 1", "--limit needs --list"),
        ("3 --closed --list --seed 1", "need --sample"),
        ("3 --closed --tour --sample", "no such path"),
        ("3 --closed --part 1/2", "--work"),
        ("3", "marks no start"),
        ("3 --tour", "--from any"),
        ("plane --moves max", "--moves"),
        ("plane --moves 4 --closed", "infinitely many"),
    ];
    conflicts
        .iter()
        .for_each(|(arguments, fragment)| assert_rejects(&format!("paths wazir {arguments}"), "", fragment));
}

#[test]
fn picture_is_saved_after_a_broken_pipe() {
    let directory = tempfile::tempdir().unwrap();
    let mut child = spawn_command("paths king 8 --from a1 --list --picture p.svg", directory.path());
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(directory.path().join("p.svg").exists());
}
