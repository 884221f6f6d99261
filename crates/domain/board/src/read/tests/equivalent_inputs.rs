//! Different representations of one board must parse to the same board.

use super::{MATRIX_SPEC, SAMPLES, describe_board, read_board};
use crate::Square;

/// Encodes `text` as UTF-8 without and with a byte-order mark, and as UTF-16 in both byte orders.
fn encode_variants(text: &str, line_end: &str) -> [Vec<u8>; 4] {
    let text = text.replace('\n', line_end);
    let text_with_bom = format!("\u{feff}{text}");
    let [utf16_le, utf16_be] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|to_bytes| text_with_bom.encode_utf16().flat_map(to_bytes).collect());
    [text.into_bytes(), text_with_bom.into_bytes(), utf16_le, utf16_be]
}

#[test]
fn every_format_accepts_all_encodings_and_line_endings() {
    for (spec, text) in SAMPLES {
        let expected_description = describe_board(&read_board(spec, text).unwrap());
        let mut texts = vec![text.into(), format!("\n\n{text}\n\n"), text.trim_end().into(), format!("```\n{text}```")];
        texts.extend((!text.starts_with('{')).then(|| format!("Third try, by hand, too\n\n{text}")));
        for text in texts {
            for bytes in
                ["\n", "\r\n", "\r", "\r\r\n"].into_iter().flat_map(|line_end| encode_variants(&text, line_end))
            {
                let board = read_board(spec, bytes).unwrap_or_else(|error| panic!("{text:?}: {error}"));
                assert_eq!(describe_board(&board), expected_description, "{text:?}");
                assert_eq!(text.starts_with("Third"), board.warnings().concat().contains("title"), "{text:?}");
            }
        }
    }
}

/// Asserts that each of the `cases` parses like `canonical_text`. A case is a reader spec, the input text, and a
/// fragment of the expected warning, which is empty if none is expected.
fn assert_same_board(spec: &str, canonical_text: &str, cases: &[(&str, &str, &str)]) {
    let (expected_description, mut failures) = (describe_board(&read_board(spec, canonical_text).unwrap()), Vec::new());
    for &(spec, text, fragment) in cases {
        match read_board(spec, text) {
            Ok(board) if describe_board(&board) != expected_description => {
                failures.push(format!("{text:?} is {}", describe_board(&board)))
            }
            Ok(board)
                if board.warnings().is_empty() == fragment.is_empty()
                    && board.warnings().concat().contains(fragment) => {}
            result => failures.push(format!(
                "{text:?}: {:?}",
                result.map(|board| board.warnings().to_vec()).map_err(|error| error.to_string())
            )),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn grid_variants_are_equivalent() {
    assert_same_board(
        "king",
        "#...\n",
        &[
            (MATRIX_SPEC, "#…\n", ""),
            (MATRIX_SPEC, "x . . .\n", ""),
            (MATRIX_SPEC, "sep=;\nP;.;.;.;;\n;;;\n", ""),
            (MATRIX_SPEC, ",0,1,2,3\n0,#,.,.,.\n", ""),
            (MATRIX_SPEC, "0,#,.,.,.\n", ""),
            (MATRIX_SPEC, ",,@,.,.,.\n", ""),
            (MATRIX_SPEC, "```text\n#...\n```\n", ""),
            ("king", "1 4\n#...\n", ""),
            ("king", "4 1\n#...\n", "title"),
            ("king", "7\n1 4 9\n#...\n0 3\n-1 2\n", "line 5 was skipped as numbers"),
            ("king", "[Level 1]\n#...\n", "title"),
            ("king", "Maze\n#...\n", "title"),
            ("king", "a b c d\n# . . .\n", "title"),
            ("king skip=2", "....\n1 4\n#...\n", ""),
            ("king", "['#...']", ""),
            ("king", "{\"#...\"}", ""),
            ("king", "1 4\n0 0\n#...\n2 2\n", "line 4"),
            ("king blocked=+", "Input: maze = [[\"+\",\".\",\".\",\".\"]], entrance = [0,2]\nOutput: 1", "Output"),
            ("king open=_", "1 4\n#.", ""),
            ("king open=125 blocked=0", "0.25", ""),
            ("king", "grid = [[\"#\", \".\", \".\", \".\"]], k = 2", "k = 2"),
            ("king", "[[#, ., ., .]]", ""),
            ("king", "char g[1][4] = {{'#', '.', '.', '.'}};", ""),
            ("king open=P blocked=H", "HPPP", ""),
            ("king open=# blocked=.", ".###", ""),
            ("king open=_", "1 4\n#  .", ""),
            ("king open=,", "#,,,", ""),
            ("king open=⬜\u{fe0f} blocked=⬛", "⬛⬜\u{fe0f}⬜⬜\u{fe0f}", ""),
            ("king open=/", "X///", ""),
            ("king open=() blocked=[", "[(.)", ""),
            ("king open=0123456789", "#095", ""),
            ("king start=A", "#.SL", ""),
            ("king open=T", "type octile\nheight 1\nwidth 4\nmap\n@TT.", ""),
        ],
    );
    assert_same_board("king", "##\n##\n", &[("king", "2\n##\n##\n", ""), (MATRIX_SPEC, "2 2\n##\n##\n", "")]);
    assert_same_board("king", "#\n", &[("king", "1 1\n#\n", "")]);
    assert_same_board(
        "king",
        "##.\n...\n#..\n",
        &[("king open=_", "## \n\n#\n", ""), ("king open=_", "['## ', '', '#']", "")],
    );
    assert_same_board("king", "..\n##\n", &[("king open=_", "2 2\n\n##\n", ""), ("king", " ..\n##\n", "")]);
    let grid_10x10 = "#........#\n".repeat(10);
    assert_same_board("king", &grid_10x10, &[(MATRIX_SPEC, &format!("10\n{grid_10x10}"), "")]);
}

#[test]
fn legend_sets_start_and_goal() {
    let board = read_board("king open=0 start=2 goal=3", "2,0,1\n1,0,3\n").unwrap();
    assert_eq!((board.to_string().as_str(), board.goal()), ("S.#\n#..\n", Some(Square::new(1, 2))));
    let board = read_board("king start=E goal=S", "S.E").unwrap();
    assert_eq!((board.start(), board.goal()), (Some(Square::new(0, 2)), Some(Square::new(0, 0))));
    assert_eq!(read_board("king goal=B", "B.B").unwrap().goal(), None);
}

#[test]
fn matrix_variants_are_equivalent() {
    assert_same_board(
        MATRIX_SPEC,
        "10\n01\n11\n",
        &[
            (MATRIX_SPEC, "# mask\n1.0 0.0 # first\n0e0 1e0\n1 1\n", ""),
            (MATRIX_SPEC, "1,0;0,0\n0,0;1,0\n1,0;1,0\n", ""),
            (MATRIX_SPEC, "\"1,0\",0\n0,1\n1,1\n", ""),
            (MATRIX_SPEC, "a,b\nTrue,False\nfalse,true\n1,1\n", "title"),
            (MATRIX_SPEC, "0,1\nTrue,False\nFalse,True\nTrue,True\n", "title"),
            (MATRIX_SPEC, "0,1,0\n1,0,1\n2,1,1\n", ""),
            (MATRIX_SPEC, ",a,b\n0,1,0\n1,0,1\n2,1,1\n", ""),
            (MATRIX_SPEC, ",0,1\nz,1,0\ny,0,1\nx,1,1\n", ""),
            (MATRIX_SPEC, "row,0,1\n1,1,0\n2,0,1\n3,1,1\n", ""),
            (MATRIX_SPEC, "\"V1\" \"V2\"\n\"1\" 1 0\n\"2\" 0 1\n\"3\" 1 1\n", ""),
            (MATRIX_SPEC, "   0  1\n0  1  0\n1  0  1\n2  1  1\n", ""),
            (MATRIX_SPEC, "| a | b |\n|---|---|\n| 1 | 0 |\n| 0 | 1 |\n| 1 | 1 |\n", "title"),
            (MATRIX_SPEC, "1,0\n,\n0,1\n\n1,1\n", ""),
            (MATRIX_SPEC, "3 2\n1 0\n0 1\n1 1\n", ""),
            (MATRIX_SPEC, "1\n3 2 7\n10\n01\n11\n4 4\n", "line 6"),
            (MATRIX_SPEC, "np.array([[1, 0], [0, 1],\n  # last\n  [1, 1]], dtype=int)", ""),
            (MATRIX_SPEC, "[\"10\", \"01\", \"11\"]", ""),
            ("king blocked=0", "10\n01\n11\n", ""),
            ("king open=23 blocked=0", "3 0\n0 2\n1 2\n", ""),
            ("king open=1 blocked=#", "1#\n#1\n11\n", ""),
        ],
    );
    // Two rows are too few to detect an index without a header.
    assert_same_board(
        MATRIX_SPEC,
        "011\n101\n",
        &[
            (MATRIX_SPEC, "My maze\n0 1 1\n1 0 1\n", "title"),
            (MATRIX_SPEC, "a,b,c\n0,1,1\n1,0,1\n", "title"),
            (MATRIX_SPEC, "row,0,1,2\n0,0,1,1\n1,1,0,1\n", ""),
            (MATRIX_SPEC, "[[0,1,1],[1,0,1]]", ""),
        ],
    );
    assert_same_board(
        MATRIX_SPEC,
        "01\n11\n",
        &[(MATRIX_SPEC, "0,1\n1,1\n", ""), ("king value=1 skip=0", "0,1\n1,1\n", "")],
    );
}

#[test]
fn pipe_variants_are_equivalent() {
    assert_same_board(
        "pipes",
        "56\n47\n",
        &[
            ("pipes", "5,6\n4,7\n", ""),
            ("pipes value=0", "5.0 6.0\n4.0 7.0\n", ""),
            ("pipes", "2 2 0 0 3\n5 6\n4 7\n", ""),
            ("pipes", "F7\nLJ\n", ""),
            ("pipes", "2 2\nf7\nlj\n0 0\n", "line 4"),
            ("pipes", "Pipes\n-----\n56\n47\n", "title"),
            ("pipes", "╔╗\n╚╝\n", ""),
            ("pipes", "╔╗  \n╚╝ \n  \n", ""),
            ("pipes", "[\"\\u256d\\u2513\", \"└╯\"]", ""),
            ("pipes pipes=1=es,9=WS,0=NE,8=NW", "19\n08", ""),
        ],
    );
    assert_same_board("pipes", "06\n06\n06\n", &[("pipes", " 7\n.7\n 7\n", ""), ("pipes blocked=#", "#7\n#7\n#7", "")]);
    assert_same_board("pipes", "03\n20\n", &[("pipes blocked=#", "#3\n2#\n", "")]);
    assert_same_board("pipes", "22\n11\n11\n", &[("pipes skip=0", "2 2\n1 1\n1 1\n", "")]);
    assert_same_board("pipes", &"2\n".repeat(7), &[("pipes", &format!("7 7\n{}", "|\n".repeat(7)), "title")]);
}

#[test]
fn fen_variants_are_equivalent() {
    let position = "4k3/8/8/8/8/8/8/4K3";
    let variants = [
        format!("position fen {position} w"),
        format!("{position}/ w"),
        format!("{position}/Qp"),
        format!("{position}[Qp]"),
    ];
    assert_same_board("king", position, &variants.each_ref().map(|text| ("king", text.as_str(), "")));
    assert_eq!(read_board("king", format!("{position}/pppppppp")).unwrap().size(), Some((9, 8)));
    assert_same_board("king", "n1/2", &[("king", "n'1/2", ""), ("king", "12/25/2026\nsfen +N1/2 b - 1", "title")]);
}

#[test]
fn point_variants_are_equivalent() {
    let disk_spec = "disk:1";
    assert_same_board(
        disk_spec,
        "x,y\n1.5,2\n",
        &[
            (disk_spec, "# x y\n1.5 2.0\n", ""),
            (disk_spec, "# x,y\n1.5 2.0 # first\n", ""),
            (disk_spec, "# x (um) y (um) amp\n1.5 2 9\n", ""),
            (disk_spec, &format!("{}# x y\n# in um\n1.5 2\n", "# notes\n".repeat(99)), ""),
            (disk_spec, ",0,1\n0,1.5,2\n", ""),
            (disk_spec, "x,y,z_score\n1.5,2,n/a\n", ""),
            (disk_spec, "Y;X\n2;1,5\n", ""),
            (disk_spec, "label,x,y\n#1,1.5,2\n", ""),
            (disk_spec, "label,x,y\nq0,1.5,2\n# q1,9,9\n", ""),
            (disk_spec, ",x,y\n0,1.5,2\n", ""),
            (disk_spec, "Sites by x and y\nx,y\n1.5,2\n", "title"),
            (disk_spec, "name\tx (um)\ty (um)\tz\nq0\t1.5\t2\t7\n", ""),
            (disk_spec, "x,y,filling\n1.5,2,True\n9,9,0\n", ""),
            (disk_spec, "x,y,weight\n1.5,2,3\n", ""),
            (disk_spec, "x,y,occupied\n1.5,2,1\n", ""),
            (disk_spec, "x,y\n\"1,5\",2\n", ""),
            (disk_spec, "1\n1.5 2\n", ""),
            (disk_spec, "x,y,Active\n1.5,2,TRUE\n9,9,FALSE\n", ""),
            (disk_spec, "| x | y |\n|---|---|\n| 1.5 | 2 |\n", ""),
            (disk_spec, "  x    y\n---  ---\n1.5    2\n", ""),
            (disk_spec, "name,x,y\n,µm,µm\nq0,1.5,2\n", "units"),
            (disk_spec, "name,x,y\nq0,1.5,2\nCount,1\n", "summary"),
            (disk_spec, r#"[{"x": 1.5, "y": 2, "occupied": true}, {"x": 9, "y": 9, "occupied": false}]"#, ""),
            (
                disk_spec,
                r#"{"B": {"tasks": [[0, {"T": {"emulator_ir": {"P": {"register": {"R": {"sites": [[1.5, 2]]}}}}}}]]}}"#,
                "",
            ),
            (disk_spec, "[(1.5, 2)]", ""),
            (disk_spec, r#"[{"y": 2, "x": 1.5}]"#, ""),
            (disk_spec, r#"{"coordinates": [[1.5, 2]]}"#, ""),
            (disk_spec, r#"{"lattice": {"sites": [[1.5, 2], [0, 0]], "filling": [1, 0]}}"#, ""),
            (disk_spec, r#"{"setup": {"ahs_register": {"sites": [["15E-1", "2"]], "filling": [1]}}}"#, ""),
        ],
    );
}

#[test]
fn graph_variants_are_equivalent() {
    assert_same_board(
        "graph",
        "p edge 3 2\ne 1 2\ne 2 3\n",
        &[
            ("graph", "p col 3 4\ne 1 2\ne 2 1\ne 3 2\ne 2 3\n", ""),
            ("graph", "c--\np ds 3 2\n1 2\n2 3\n", ""),
            ("graph", "p edge 3 2\nn 1 5\nd 2 L2\ne 1 2\ne 2 3\n", ""),
            ("graph", "3 2 011\n7 2 9\n7 1 9 3 9\n7 2 9\n", ""),
            ("graph", "3 2\n\n2\n\n1 3\n\n2\n", ""),
            ("graph", "a a'\na' a''\n", ""),
            ("graph", "0 00\n00 000\n", ""),
            ("graph", "-1 0\n0.0 1\n", ""),
            ("graph", "(0, 1)\n(1, 2)\n", ""),
            ("graph", "((0, 1), (1, 2))", ""),
            ("graph", "edges = [('a', 'b'), ('b', 'c')]", ""),
            ("graph", "(0,1),(1,2),(2,1)", ""),
            ("graph", "source,target,cost\n0,1,2\n1,2,3\n", ""),
            ("graph format=adjlist", "adjList = [[2],[1,3],[2]]", ""),
            ("graph", "0 1;\n1,2 # last\n", ""),
            ("graph", "a b # first\nb c\n", ""),
            ("graph", "weight,source,target\n9,0,1\n9,1,2\n", ""),
            ("graph", "# id source target\n7 0 1\n8 1 2\n", ""),
            ("graph", "u,v\n1,2\n2,3\n", ""),
            ("graph", "Level 3\n=====\na,b\nb,c\n", "title"),
            ("graph", "left,right,weight\na,b,2\nb,c,3\n", ""),
            ("graph", "u v\nv w\n", ""),
            ("graph", "u v 3\nv w 2\n", ""),
            ("graph", "head,tail,3\ntail,leg,2\n", ""),
            ("graph", "name,u,v\nfirst,1,2\nsecond,2,3\n", ""),
            ("graph", "u,v,weight\na,b,1\nb,c,2\n", ""),
            ("graph", "id,a,b\n7,1,2\n8,2,3\n", ""),
            ("graph", "Edges from A to B\n1 2 9\n2 3 9\n", "title"),
            ("graph", "source,target\n4,5\n5,6\n", ""),
            ("graph", "source target\n0 a b\n1 b c\n", ""),
            ("graph", "source,target\nsource,C#\nC#,C\n", ""),
            ("graph", "(0, 0) (1, 0) {}\n(1,0) (2, 0) {}\n", ""),
            ("graph", "0 1 {'weight': 2}\n1 2 {'weight': 3}\n", ""),
            ("graph", "0 1 {'colour': 'red'}\n1 2 {}\n", ""),
            ("graph", "0.0e+00 1.0e+00\n1 2\n", ""),
            ("graph", "1 2 0,5\n2 3 1\n", ""),
            ("graph", "New York,Boston\nBoston,Salem\n", ""),
            ("graph skip=1", "3 2\n1 2\n2 3\n", ""),
            ("graph", "Bg\n", ""),
            ("graph", "Input: n = 3, edges = [[0,1],[1,2]]", "n = 3"),
            ("graph vertices=named", "Ann Bob\nBob ann\n", ""),
            ("graph vertices=named", "a,b\nb,NA\n", ""),
            ("graph symmetrize=true format=adjlist", "0:1\n1 -> 0 2\n", ""),
            ("graph symmetrize=true", "0 -- 1\n1 -> 2\n", ""),
            ("graph", "Origin,Destination\na,b\nb,c\n", ""),
            ("graph", "Routes, second draft\n\nFrom,To\na,b\nb,c\n", "title"),
            ("graph", "| from | to |\n|:--|--:|\n| New York | **b** |\n| b | c |\n", ""),
            ("graph", " src | dst\n-----+-----\n   1 |   2\n   2 |   3\n", ""),
            ("graph", "a|b\nb|c\n", ""),
            ("graph", "gi|1,gi|2\ngi|2,gi|3\n", ""),
            ("graph", "source target\n------ ------\na b\nb c\n=============\n", ""),
            ("graph", "source,target,length\n,,km\na,b,5\nb,c,6\n", "units"),
            ("graph", "source,target,km\na,b,5\nb,c,6\nTotal,,11\nMean,,5.5\n", "summary"),
            ("graph", "0 1\n1 2\nTotal: 2 edges\n", "summary"),
            ("graph", "Ann,Bob\nBob,Max\n", ""),
            ("graph", "source,target,active\na,b,1\na,c,0\nb,c,yes\n", ""),
            ("graph", "NAME: p\nTYPE: HCP\nDIMENSION: 3\nEDGE_DATA_SECTION\n1 2\n3 2\n-1\nEOF\n", ""),
            ("graph", "TYPE: HCP\nDIMENSION: 3\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n2 1 3 -1\n-1\n", ""),
            ("graph", "p edge 3 2\ne 1 2\ne 2 3\nmax indep set = 2\n", "known result"),
            ("graph", "p edge 3 2\ne 1 2\ne 2 3\nl 2\nt 1 3\n", "--from 1 --to 3"),
            ("graph format=dimacs", "3 2 99\n1 2\n2 3\n1\n1 3\n", "line 5"),
            ("graph format=adjacency", "0,1,2\n0,7,0\n7,0,2.5\n0,2.5,0\n", ""),
            (
                "graph format=adjacency",
                "|   | a | b | c |\n|---|---|---|---|\n| a | 0 | 1 | 0 |\n| b | 1 | 0 | 1 |\n| c | 0 | 1 | 0 |",
                "",
            ),
            ("graph", "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 .5\n3 2 1\n1 3 0\n", ""),
            ("graph format=adjacency", "3\n010\n001\n000\n", ""),
            ("graph format=adjlist", "a: b\nb: [a, c]\nc:\n", ""),
        ],
    );
    assert_same_board("graph", "p edge 0 0", &[("graph", "source,target\n", ""), ("graph", "[]", "")]);
    assert_same_board(
        "graph",
        "p edge 4 1\ne 2 3\n",
        &[
            ("graph", "# Nodes: 4 Edges: 1\n1 2\n", ""),
            ("graph", "% sym unweighted\n% 1 4 4\n2 3\n", ""),
            ("graph", "Graph with 4 nodes and 1 edges\n1,2\n", "title"),
            ("graph", "n = 4, edges = [[1, 2]]", "n = 4"),
            ("graph vertices=5..8", "7 6\n", ""),
        ],
    );
    assert_same_board("graph", "0 1\n2 3\n", &[("graph", "a b\nc d\n", "")]);
    assert_same_board("graph", "p edge 5 1\ne 1 2", &[("graph", "5 1\n2\n1\n", "")]);
}
