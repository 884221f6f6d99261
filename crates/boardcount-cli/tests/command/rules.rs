//! Rules, fixed squares, fugacity and symmetry: their output, and their invalid combinations.

use crate::{assert_prints, assert_rejects, get_answer, run_command, run_command_in};

#[test]
fn absence_of_placements_is_reported_in_every_format() {
    for (options, expected) in [
        ("--total", "0\n"),
        ("--format text", "0 0\n"),
        ("--top 2", ""),
        ("--bottom 2 --format csv", "board,k,count\n"),
        ("-k min", "0\n"),
        ("-k max --size", "none\n"),
        ("-k max --map", "0 0 # 0\n"),
        ("-k max --format json", "{\"piece\":\"wazir\",\"board\":\"-\",\"k\":null,\"count\":\"0\"}\n"),
        ("-k min --size --format csv", "board,k\n-,none\n"),
        ("--total --fugacity 2/3", "0\n"),
    ] {
        assert_prints(&format!("place wazir - --rule total-dominating {options}"), "..#.", expected);
    }
    assert_prints("list wazir - --rule total-dominating --total", "..#.", "");
    assert_rejects("sample wazir - --rule total-dominating -k min", "..#.", "no such placement");
    assert_rejects("place wazir - --rule total-dominating --total --map --share", "..#.", "no shares");
    assert_prints("place wazir nxn --rule total-dominating -k min --size -n 1..2 --format bfile", "", "1 -1\n2 2\n");
}

#[test]
fn offsets_from_max_and_min_include_zero_counts() {
    // The maximal independent sets of a star are its centre and its four leaves.
    let star_edges = "0 1\n0 2\n0 3\n0 4\n";
    for (options, expected) in [
        ("--bottom 2", "1 1\n2 0\n"),
        ("--bottom 9", "1 1\n2 0\n3 0\n4 1\n"),
        ("--top 9 --mod 1", "0 0\n1 0\n2 0\n3 0\n4 0\n"),
        ("-k max-1", "0\n"),
        ("-k MAX-3", "1\n"),
        ("-k min+3 --size", "4\n"),
        ("-k min+4 --size", "none\n"),
        ("-k max-9", "0\n"),
    ] {
        assert_prints(&format!("place graph - --board-format edges --rule maximal {options}"), star_edges, expected);
    }
    assert_prints(
        "place knight 8 -k max --size --format json",
        "",
        "{\"piece\":\"knight\",\"board\":\"8\",\"k\":32}\n",
    );
}

#[test]
fn small_k_on_a_large_board_supports_symmetry_and_fixed_squares() {
    // The first two expected counts were confirmed by a different solver.
    assert_prints("place king 40 -k 4 --inequivalent --verify", "", "33032470070\n");
    assert_prints("place king 25 --torus -k 5 --occupied 3,3", "", "5492326356\n");
    let get_count = |arguments: &str| get_answer(arguments, "").trim().parse::<u128>().unwrap();
    assert_eq!(
        get_count("place king 200 --torus -k 4 --occupied 7,9") * 200 * 200,
        4 * get_count("place king 200 --torus -k 4")
    );
    let directory = tempfile::tempdir().unwrap();
    let (exit_code, stdout, _) = run_command_in(directory.path(), "place king 200 -k 4 --inequivalent --work passes");
    assert_eq!((exit_code, &*stdout), (0, "13315461755662710\n"));
}

#[test]
fn domination_follows_the_direction_of_an_attack() {
    assert_prints("list step:0,1 1x4 --rule dominating -k min", "", "o.o.\n");
    let arcs = "from,to\na,b\nb,c\nc,d\n";
    assert_prints("list graph - --directed --rule dominating -k min --names", arcs, "a\nc\n");
    assert_prints("place graph - --rule dominating --bottom 1 --empty a", arcs, "2 2\n");
}

#[test]
fn fugacity_sum_is_exact_in_every_format() {
    assert_prints("place king 1x3 --total --fugacity -3/2", "", "-5/4\n");
    assert_prints("place king 1x3 --total --fugacity -2 --mod 7", "", "6\n");
    assert_prints("place king 1x3 --total --fugacity 0.5 --map", "", "3/4 1/2 3/4\n");
    assert_prints("place king 1x3 --total --fugacity -3 --map", "", " 6 -3  6\n");
    assert_prints("list king 1 --total --format csv", "", "placement,row,col\n1,,\n2,0,0\n");
    let expected_json = "{\"piece\":\"king\",\"board\":\"1x3\",\"map\":[[0.272727,0.181818,0.272727]]}\n";
    assert_prints("place king 1x3 --total --fugacity 0.5 --map --share --format json", "", expected_json);
    let stdout = get_answer("place king 1x3 --total --fugacity 1 --format json", "");
    assert!(stdout.ends_with(&format!("\"count\":\"5\",\"log\":{}}}\n", 5f64.ln())), "{stdout}");
    let (exit_code, stdout, stderr) = run_command("place king 1xn --total --fugacity 0.5 -n 1..1 --format bfile", "");
    assert!(exit_code == 0 && stdout == "1 3/2\n" && stderr.contains("not an integer"), "{stderr}");
}

#[test]
fn incompatible_options_are_rejected() {
    for (arguments, expected_fragment) in [
        ("place king 3 --rule maximum", "total-dominating"),
        ("place king 3 -k max+1", "max-1"),
        ("place king 3 -k 2.5", "whole number"),
        ("place king 3 -k -1", "whole number"),
        ("place king 3 -k 2 --size", "--size needs"),
        ("place king 3 --top 1 --bottom 1", "only one of"),
        ("place king 3 --total --share", "--share needs --map"),
        ("place king 3 --total --map --share --mod 7", "only one of"),
        ("place king 3 --fugacity 2", "needs --total"),
        ("place king 3 --total --fugacity 1/0", "--fugacity"),
        ("place king 3 --total --fugacity 0.5 --mod 7", "integer --fugacity"),
        ("place king 3 --total --fugacity -1 --map --share", "positive"),
        ("place king 3 --total --fugacity 0 --picture p.svg", "positive"),
        ("list king 3 --total --fugacity 2", "samples"),
        ("list king 3 -k 2 --inequivalent", "counts only"),
        ("place king 3 -k 2 --inequivalent --picture p.svg", "--picture"),
        ("place king 3 --occupied 3,0", "--occupied"),
        ("place king =1+1 --empty 0,1", "blocked"),
        ("place king 3x4 --symmetric diagonal", "open squares"),
        ("place pawn 3 --symmetric up-down", "captures"),
        ("place king 4 --cylinder --symmetric quarter-turn", "joined edges"),
        ("place king 3 --occupied 0,0 --symmetric half-turn", "fixed squares"),
        ("place king 3 --symmetric left-right --inequivalent", "different mirror"),
        ("place graph - --inequivalent", "not points or a graph"),
    ] {
        assert_rejects(arguments, "p edge 2 1\ne 1 2\n", expected_fragment);
    }
}

#[test]
fn hexagonal_piece_has_twelve_symmetries_in_any_notation() {
    for piece in ["hex-wazir", "diamond:1+frF+blF", "R1+step:-1,1+step:1,-1"] {
        assert_prints(&format!("place {piece} hexagon:3 -k 1 --inequivalent"), "", "4\n");
    }
    assert_prints("place king hexagon:3 -k 1 --inequivalent", "", "7\n");
}

#[test]
fn picture_shows_dominators_and_fixed_squares() {
    let directory = tempfile::tempdir().unwrap();
    assert_eq!(
        run_command_in(directory.path(), "list king 3 --rule dominating -k min --empty 0,0 --picture p.svg").0,
        0
    );
    let svg = std::fs::read_to_string(directory.path().join("p.svg")).unwrap();
    assert!(
        svg.contains("a dominating placement of 1 piece") && svg.contains(">guarded<") && svg.contains(">kept empty<")
    );
    let segment_counts =
        svg.lines().filter(|line| line.contains("stroke=\"#d55e00\"")).map(|line| line.matches('L').count());
    assert_eq!(segment_counts.max(), Some(8));
}
