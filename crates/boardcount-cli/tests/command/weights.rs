//! Weights: their file formats, and how they are printed.

use crate::{CommandOutput, assert_prints, assert_rejects, run_command_in};

/// Counts the placements of the two greatest total weights. `board` and `weights` are file contents.
fn count_top_two_weights(piece: &str, board: &str, weights: &str) -> CommandOutput {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("board"), board).unwrap();
    std::fs::write(directory.path().join("w.csv"), weights).unwrap();
    run_command_in(directory.path(), &format!("place {piece} board --weights w.csv --top 2"))
}

const BOARD_WITH_WALLS: &str = "#..\n..#\n";
/// An adjacency matrix. Unlike an edge list, it defines an order of the vertices.
const ADJACENCY_MATRIX: &str = ",Oslo,Bern,Rome\nOslo,0,1,0\nBern,1,0,1\nRome,0,1,0\n";
const EDGE_LIST: &str = "from,to\nOslo,Bern\nBern,Rome\n";

#[test]
fn weight_matrix_is_parsed_identically_in_every_format() {
    for weights in [
        "9 1.5 2\n4 -3 9\n",
        "# 1.5 2\n4 -3 #\n",
        ",1.5,2\n4,-3,\n",
        "\u{feff}nan;1,5;2\r\n4;-3;\r\n;;\r\n",
        "# saved by NumPy\nnan 1.500e+00 2.000e+00\n4.000e+00 -3.000e+00 nan\n",
        ",0,1,2\n0,,1.5,2.0\n1,4.0,-3.0,\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",NA,1.5,2\n\"2\",4,-3,NA\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" NA 1.5 2\n\"2\" 4 -3 NA\n",
        "y,a,b,c\ntop,,1.5,2\nlow,4,-3,\n",
        "top,,1.5,2\nlow,4,-3,\n",
        "2 3\n0 1.5 2\n4 -3 0\n",
        "     [,1] [,2] [,3]\n[1,]   NA  1.5    2\n[2,]    4 -3.0   NA\n",
        "a,b,c\n0,1.5,2\n4,-3,0\n",
        "[[null, 1.5, 2], [4, -3, null]]",
        "[[ 0.   1.5  2. ]\n [ 4.  -3.   0. ]]\n",
        "x\t1.5\t2\n4\t\u{2212}3\tx\n",
    ] {
        assert_eq!(
            count_top_two_weights("wazir", BOARD_WITH_WALLS, weights),
            (0, "5.5 1\n6 1\n".into(), String::new()),
            "{weights}"
        );
    }
    let (exit_code, stdout, stderr) =
        count_top_two_weights("wazir", BOARD_WITH_WALLS, "Run 7 of May\n0,1.5,2\n4,-3,0\n");
    assert!((exit_code, &*stdout) == (0, "5.5 1\n6 1\n") && stderr.contains("title"), "{stderr}");
}

#[test]
fn weight_list_is_matched_by_order_or_by_name() {
    for weights in [
        "1\n2.5\n2\n",
        "1, 2.5, 2\n",
        "weight\n1\n2,5\n2\n",
        "weight\n1,000\n2,5\n2,000\n",
        "1,000;2,500;2,000\n",
        "1.000\n2.500\n2.000\n",
        "[1, 2.5, 2]",
        "[1.  2.5 2. ]",
        "city,weight\nRome,2\nOslo,1\nBern,2.5\n",
        ",0\n0,1\n1,2.5\n2,2\n",
        "\"\",\"x\"\n\"Bern\",2.5\n\"Oslo\",1\n\"Rome\",2\n",
        "\"x\"\n\"1\" 1\n\"2\" 2.5\n\"3\" 2\n",
        "Rome,Bern,Oslo\n2,2.5,1\n",
        ",Bern,Rome,Oslo\n0,2.5,2,1\n",
        ",node,weight\n0,Bern,2.5\n1,Rome,2\n2,Oslo,1\n",
        "weight,city\n2.5,Bern\n2,Rome\n1,Oslo\n",
        "node,deg,weight\nBern,2,2.5\nRome,1,2\nOslo,1,1\n",
        "x,y,weight\n0,0,1\n1,0,2.5\n2,0,2\n",
        "city,weight,note\nRome,2,south\nOslo,1,north\nBern,2.5,\n",
        "Bern 2.5\nRome 2\nOslo 1\n",
        "[('Bern', 2.5), ('Rome', 2), ('Oslo', 1)]",
        r#"{"Bern": 2.5, "Rome": "2", "Oslo": 1}"#,
        ",weight\nBern,2.5\nRome,2\nOslo,1\n",
    ] {
        assert_eq!(
            count_top_two_weights("graph --board-format adjacency", ADJACENCY_MATRIX, weights),
            (0, "2.5 1\n3 1\n".into(), String::new()),
            "{weights}"
        );
    }
}

#[test]
fn ambiguous_numbers_are_rejected() {
    let points = "x,y\n0,0\n1,0\n2,0\n";
    assert_eq!(
        count_top_two_weights("disk:1", points, "weight\n0,5\n1,25\n2,75\n"),
        (0, "2.75 1\n3.25 1\n".into(), String::new())
    );
    assert_eq!(
        count_top_two_weights("disk:1", points, "id,weight\n2,5\n1,25\n0,7\n"),
        (0, "12 1\n25 1\n".into(), String::new())
    );
    assert_eq!(
        count_top_two_weights("disk:1", points, "0,5\n0,25\n2,75\n"),
        (0, "2.75 1\n3.25 1\n".into(), String::new())
    );
    for (piece, board, weights) in [
        ("disk:1", points, "0,5\n1,25\n2,75\n"),
        ("disk:1", points, "0\n1\n2.5\n2\n"),
        ("wazir", BOARD_WITH_WALLS, ",0,1\n0,5,6\n"),
        ("wazir", BOARD_WITH_WALLS, "0,1,2\n0,1.5,2\n4,-3,0\n"),
        ("wazir", BOARD_WITH_WALLS, ",a,b,c\ntop,0,1,2\nTotal,0,1,2\n"),
        ("graph", EDGE_LIST, "1\n2.5\n2\n"),
    ] {
        let (exit_code, stdout, stderr) = count_top_two_weights(piece, board, weights);
        assert!(exit_code == 2 && stdout.is_empty() && stderr.contains("w.csv"), "{weights}: {stdout}{stderr}");
    }
}

#[test]
fn invalid_weights_are_rejected_with_their_location() {
    for (piece, board, weights, expected_fragment) in [
        ("wazir", BOARD_WITH_WALLS, "1 2 3\n", "1 row"),
        ("wazir", BOARD_WITH_WALLS, "1 2\n3 4\n", "line 1"),
        ("wazir", BOARD_WITH_WALLS, "1,2,3,4\n1,2,3,4\n", "4 weights"),
        ("wazir", BOARD_WITH_WALLS, "1,2,3\n4,nan,6\n", "line 2, field 2"),
        ("wazir", BOARD_WITH_WALLS, "1,2,\n4,5,6\n", "missing"),
        ("wazir", BOARD_WITH_WALLS, "[[1, 2, 3], [4, 5, 6], [7, 8, 9]]", "3 rows"),
        ("graph", EDGE_LIST, "1\n2\n", "found 2"),
        ("graph", EDGE_LIST, "Oslo,1\nOslo,2\nRome,3\n", "'Oslo' is given two weights"),
        ("graph", EDGE_LIST, "Oslo,1\nWien,2\nRome,3\n", "Wien"),
        ("graph", EDGE_LIST, "weight\n1\n2\n", "found 2"),
        ("graph", EDGE_LIST, "Oslo,1\nBern,2\nRome,3\nWien,4\n", "found 4"),
        ("graph", EDGE_LIST, "5\n1\n2\n3\n", "found 4"),
        ("graph", EDGE_LIST, "1 2 3 4\n", "found 4"),
        ("graph", EDGE_LIST, r#"{"Oslo": 1, "Rome": 2}"#, "found 2"),
        ("wazir", BOARD_WITH_WALLS, "7 8 9\n1 2 3\n4 5 6\n", "3 rows"),
        ("wazir", BOARD_WITH_WALLS, "0 1 2 3\n1 4 5 6\n", "4 weights"),
        ("graph", EDGE_LIST, "", "found 0"),
        ("graph", EDGE_LIST, "city,weight,note\nRome,2,a\nWien,1,b\nBern,3,c\n", "Wien"),
        ("graph", "p edge 2 1\ne 1 2\n", "v,weight,note\n2,5,a\n1,7,b\n", "another order"),
        ("wazir", BOARD_WITH_WALLS, "1,\"1,000\",3\n4,5,6\n", "thousands"),
        ("wazir", BOARD_WITH_WALLS, "1;1.000;3\n4;2,5;6\n", "thousands"),
        ("wazir", BOARD_WITH_WALLS, "0;1.250;980\n2.100;3.400;0\n", "thousands"),
        ("graph", EDGE_LIST, "Oslo,1\nBern,2\nRome,3\nTotal,6\n", "line 4"),
        ("graph", EDGE_LIST, "weight\n950\n-12,500\n7\n", "line 3"),
    ] {
        let (exit_code, stdout, stderr) = count_top_two_weights(piece, board, weights);
        assert!(
            exit_code == 2 && stdout.is_empty() && stderr.contains("w.csv") && stderr.contains(expected_fragment),
            "{weights}: {stderr}"
        );
    }
}

#[test]
fn weights_in_the_board_file_apply_only_with_the_weighted_flag() {
    for (piece, board) in [
        ("graph", "p edge 3 2\nn 2 2.5\nn 3 2\ne 1 2\ne 2 3\n"),
        ("graph --board-format metis", "3 2 110\n7 1 2\n7 2.5 1 3\n7 2 2\n"),
        ("disk:1", "x,y,weight,filling\n0,0,1,1\n1,0,2.5,1\n5,5,,0\n2,0,2,1\n"),
        ("disk:1", r#"{"sites": [[0, 0], [1, 0], [2, 0]], "weights": [1, "2.5", 2]}"#),
    ] {
        assert_prints(&format!("place {piece} - --weighted --top 2"), board, "2.5 1\n3 1\n");
        assert_prints(&format!("place {piece} - --unweighted --top 1"), board, "2 1\n");
        assert_prints(&format!("place {piece} - --total"), board, "5\n");
        assert_rejects(&format!("place {piece} - --top 1"), board, "--weighted");
    }
    assert_rejects("place graph - --weighted", "p edge 2 1\ne 1 2\n", "has none");
    assert_rejects("place disk:1 - --weighted", "x,y,weight\n0,0,\"1,200\"\n", "thousands");
    assert_rejects("place king 3 --weighted", "", "has none");
    assert_rejects("place graph - --weighted", "p edge 1 0\nn 1 2\nn 1 3\n", "line 3");
    assert_rejects("place king - --weights -", ".", "give - once");
}

#[test]
fn total_weight_replaces_k_on_a_weighted_board() {
    let json_prefix = "{\"piece\":\"king\",\"board\":\"1x3\"";
    for (arguments, expected) in [
        ("place king 1x3 -k 0.30 --format json", format!("{json_prefix},\"weight\":\"0.3\",\"count\":\"1\"}}\n")),
        (
            "place king 1x3 --top 1 --format json",
            format!("{json_prefix},\"counts\":[{{\"weight\":\"0.3\",\"count\":\"1\"}}]}}\n"),
        ),
        ("list king 1x3 -k min --format json", format!("{json_prefix},\"weight\":\"-20\",\"placement\":[[0,1]]}}\n")),
        ("place king 1x3 --bottom 1 --format csv", "board,weight,count\n1x3,-20,1\n".into()),
        ("place king 1x3 -k max-1 --size", "0.2\n".into()),
        ("place king 1x3 -k -20", "1\n".into()),
        ("place king 1x3 -k 0.1001", "0\n".into()),
    ] {
        assert_prints(&format!("{arguments} --weights -"), "0.1 -2e1 0.20", &expected);
    }
    assert_rejects("place king 1x3 --weights - --total --fugacity 2", "1 2 3", "weights");
}
