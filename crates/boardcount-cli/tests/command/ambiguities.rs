//! An ambiguous input is rejected where its interpretations differ, and the flags that the error names select each one.

use crate::{assert_prints, assert_rejects};

/// Asserts that `question` fails with an error that names each flag, and gives the expected answer with that flag.
fn assert_flags_resolve(question: &str, input: &str, flags_and_answers: &[(&str, &str)]) {
    for (flags, expected) in flags_and_answers {
        assert_rejects(question, input, flags.split(' ').next().unwrap());
        assert_prints(&format!("{question} {flags}"), input, &format!("{expected}\n"));
    }
}

#[test]
fn declared_direction_needs_no_flag() {
    let question = "walks graph - --from 2 --moves 1";
    for arcs in [
        "1 -> 2\n2 -> 3",
        "p sp 3 2\na 1 2 1\na 2 3 1",
        "# Directed graph\n1 2\n2 3",
        "% asym unweighted\n1 2\n2 3",
        "Source,Target,Type\n1,2,Directed\n2,3,Directed",
    ] {
        assert_prints(question, arcs, "1\n");
        assert_prints(&format!("{question} --symmetrize"), arcs, "2\n");
    }
    assert_rejects(&format!("{question} --directed"), "# Undirected graph\n1 2\n2 3", "--directed");
    assert_rejects(&format!("{question} --directed --symmetrize"), "1 2\n2 3", "only one");
}

#[test]
fn asymmetric_matrix_needs_a_direction_flag_if_the_answer_depends_on_it() {
    for (format_flags, arcs) in [
        ("adjacency --from 1", "0 1 0\n0 0 1\n0 0 0"),
        ("matrix-market --from 2", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3"),
    ] {
        let question = format!("walks graph - --moves 1 --board-format {format_flags}");
        assert_flags_resolve(&question, arcs, &[("--directed", "1"), ("--symmetrize", "2")]);
    }
    let (question, arcs) = ("place graph - --board-format adjacency --total", "0 1 0\n0 0 1\n0 0 0");
    assert_prints(question, arcs, "5\n");
    assert_flags_resolve(&format!("{question} --rule dominating"), arcs, &[("--directed", "3"), ("--symmetrize", "5")]);
}

#[test]
fn gap_in_vertex_numbers_needs_the_vertices_flag_if_the_answer_depends_on_it() {
    let edges = "source,target\n1,2\n2,4\n";
    assert_flags_resolve("place graph - --total", edges, &[("--vertices named", "5"), ("--vertices 1..4", "10")]);
    assert_prints("reach graph - --from 1 --to 4", edges, "2\n");
    assert_rejects("place graph - --total --vertices 1..3", edges, "4 is outside");
    assert_prints("place graph - --total", "source,target\n100,200\n200,400\n", "5\n");
    assert_prints("place graph - --total", "# Nodes: 4 Edges: 2\n1 2\n2 4\n", "10\n");
}

#[test]
fn repeated_edges_affect_only_walks() {
    let question = "walks graph - --from 1 --moves 1";
    let flags_and_answers = [("--repeated-edges keep", "2"), ("--repeated-edges merge", "1")];
    assert_flags_resolve(question, "1 2\n1 2\n2 3", &flags_and_answers);
    assert_flags_resolve(&format!("{question} --board-format adjacency"), "0 2\n2 0", &flags_and_answers);
    assert_prints("reach graph - --from 1", "1 2\n1 2\n2 3", "3\n");
    assert_prints(question, "1 2\n2 1\n2 3", "1\n");
    assert_prints(&format!("{question} --directed"), "1 2\n1 2\n2 3", "2\n");
}

#[test]
fn self_loop_is_one_move_and_not_a_conflict() {
    let edges = "a b\nb b";
    assert_prints("walks graph - --from b --moves 2", edges, "3\n");
    assert_prints("reach graph - --from a --moves 2 --exactly", edges, "2\n");
    assert_prints("place graph - --total", edges, "3\n");
    assert_prints("paths graph - --from b", edges, "2\n");
}

#[test]
fn edge_weights_are_ambiguous_only_for_distances() {
    let edges = "from,to,weight\na,b,1\nb,c,1\na,c,5\n";
    assert_flags_resolve("reach graph - --from a --to c", edges, &[("--unweighted", "1")]);
    assert_flags_resolve("walks graph - --from a --to c --moves min", edges, &[("--unweighted", "1")]);
    assert_prints("reach graph - --from a", edges, "3\n");
    assert_prints("place graph - --total", edges, "4\n");
    assert_prints("reach graph - --from a --to c", &edges.replace('5', "1"), "1\n");
}

#[test]
fn numbered_vertices_are_ordered_by_number() {
    assert_prints("reach graph - --from 1 --map", "source,target\n3,2\n2,1\n", "0 1 2\n");
    let bipartite = "% bip unweighted\n1 1\n1 2\n";
    assert_prints("reach graph - --from R1 --map --names", bipartite, "L1 1\nR1 0\nR2 2\n");
}

#[test]
fn ambiguous_first_line_needs_a_flag() {
    let (question, edges) = ("place graph - --total", "Start,End\na,b\nb,c\n");
    assert_flags_resolve(question, edges, &[("--skip-lines 1", "5"), ("--skip-lines 0", "15")]);
    assert_prints(question, &edges.replace("Start,End", "Origin,Destination"), "5\n");
    assert_flags_resolve(
        question,
        "4 2\n1 2\n2 3\n",
        &[("--board-format dimacs", "10"), ("--board-format edges", "9")],
    );
}

#[test]
fn distance_just_above_the_radius_is_rounded_or_rejected() {
    for (radius, points, expected) in [
        ("4", "x,y\n-0.000001,0\n4,0\n", "0\n"),
        ("=4", "x,y\n-0.000001,0\n4,0\n", "1\n"),
        ("4", "x,y\n-0.00001,0\n4,0\n", "1\n"),
        ("1.414213562373095", "x,y\n0,0\n1,1\n", "0\n"),
        ("10000000", "x,y\n0,0\n10000001,0\n", "1\n"),
    ] {
        assert_prints(&format!("place disk:{radius} - -k 2"), points, expected);
    }
    assert_rejects("place disk:1.414213 - -k 2", "x,y\n0,0\n1,1\n", "disk:1.414215");
    assert_rejects("place disk:1.414213 3 --total", "", "disk:1.414215");
    assert_prints("place disk:1.414213 1x3 --total", "", "5\n");
    assert_prints("place disk:1.414213562373095 2 --total", "", "5\n");
    assert_prints("place disk:1.4142 2 --total", "", "7\n");
    assert_rejects("place disk:7.5 - --total", "x,y\n0,0\n4e-6,0\n", "unit");
}

#[test]
fn translations_are_symmetries_of_wrapped_boards() {
    for (board, expected_with_shifts, expected_without_shifts) in
        [("1x6 --cylinder", "5\n", "10\n"), ("3 --torus", "4\n", "10\n")]
    {
        let question = format!("place wazir {board} --total --inequivalent");
        assert_prints(&question, "", expected_with_shifts);
        assert_prints(&format!("{question} --no-shifts"), "", expected_without_shifts);
    }
    assert_prints("place wazir 40 --torus -k 1 --inequivalent", "", "1\n");
    assert_rejects("place wazir 4 --torus --total --inequivalent --symmetric half-turn", "", "--no-shifts");
    assert_rejects("place wazir 1xn --cylinder --total --inequivalent --recurrence", "", "--no-shifts");
}
