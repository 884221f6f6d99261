//! Invalid or ambiguous input is rejected with an error that states the cause and the location.

use boardcount_runtime::ErrorKind;

use super::{MATRIX_SPEC, read_board};

/// Each case is a reader spec, the input text, and a fragment of the expected error.
fn assert_rejected(cases: &[(&str, &str, &str)]) {
    let mut failures = Vec::new();
    for &(spec, text, fragment) in cases {
        match read_board(spec, text) {
            Err(error) if error.kind() == ErrorKind::Invalid && error.to_string().contains(fragment) => {}
            result => failures.push(format!(
                "{text:?}: {:?}",
                result.map(|board| board.summary()).map_err(|error| error.to_string())
            )),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn possible_rows_are_never_silently_skipped() {
    assert_rejected(&[
        (MATRIX_SPEC, "..?..\n.....\n", "line 1, column 3: '?'"),
        (MATRIX_SPEC, "HPHH\nPPPP\n", "--skip-lines 1"),
        (MATRIX_SPEC, "H P H H\nP P P P\n", "line 1, field 1: 'H'"),
        (MATRIX_SPEC, "WWW\n...\n", "line 1, column 1: 'W'"),
        (MATRIX_SPEC, "2 3\n222\n...\n", "line 2"),
        ("king value=0", "3 3\n0 0 0\n1 1 0\n2 0 0\n", "line 4, field 1: '2'"),
        ("king value=0", "3 4\n0 0 0 1\n1 1 0 0\n2 0 0 0\n", "line 4, field 1: '2'"),
        ("pipes", "1\n2 2\n1 1\n1 1\n", "--skip-lines 2"),
        (MATRIX_SPEC, "2 3\nABC\n...\n", "line 2, column 1: 'A'"),
        (MATRIX_SPEC, "nan,nan,1\n1,1,1\n", "line 1, field 1: 'nan'"),
        (MATRIX_SPEC, "#N/A,1\n1,1\n", "line 1, field 1: '#N/A'"),
        (MATRIX_SPEC, "about 1,1,0\n1,1,1\n", "line 1, field 1: 'about 1'"),
        (MATRIX_SPEC, "1 0\n1 1 1\n1 1 1\n", "line 1: this row has 2 squares"),
        (MATRIX_SPEC, "1 0.5\n1 1\n", "line 1, field 2: '0.5'"),
        (MATRIX_SPEC, "1 10\n1 1 0\n", "line 1, field 2: '10'"),
        (MATRIX_SPEC, "1\n0\n", "'1' may be a row or a size line"),
        ("pipes", "2 2\n1 1\n1 1\n", "--skip-lines 0 if it is a row"),
        ("pipes", "1 2 3\n1 1 1\n", "a row or a header"),
        ("pipes", "F - 7\nL - J\n", "every second column"),
        (MATRIX_SPEC, "0 0 0\n1 1 0\n2 0 0\n", "line 3, field 1: '2'"),
        (MATRIX_SPEC, "###\n010\n", "a comment or a row"),
        (MATRIX_SPEC, "..\n.#\n\n#.\n..\n", "line 4: this row may start a second board"),
        (MATRIX_SPEC, ". .#\n.# .\n", "--open ' '"),
        (MATRIX_SPEC, "#0#\n000\n", "--blocked '#'"),
        (MATRIX_SPEC, "#0E\n000\n", "a comment or a row"),
        (MATRIX_SPEC, ",a,b\n1,1,0\n1,0,1\n", "line 1"),
        (MATRIX_SPEC, "My maze\nA . .\n. . #\n", "'A' is not a square"),
        (MATRIX_SPEC, "   mask\n0     1\n1     0\n", "a title, or a header over an index"),
        (MATRIX_SPEC, "0,True,False\n1,True,True\n", "index"),
        (MATRIX_SPEC, "2 3\n101\n111\n011\n", "declares 2 rows, but 3 follow"),
        (MATRIX_SPEC, "4 3\n...\n...\n", "declares 4 rows, but 2 follow"),
        (MATRIX_SPEC, "...\n...\n1 2\n", "line 3"),
        (MATRIX_SPEC, "2 2\n..\n..\n2 2\n..\n..\n", "line 4: the rows that the size line declares end"),
        ("king skip=0", "Maze\n....\n", "line 1, column 1: 'M'"),
        ("king skip=1", "Maze\n2 2\n..\n..\n", "line 2"),
        ("king skip=9", "..\n", "no board is left"),
        ("king open=_", "#A  B#\n######\n", "line 1, column 2: 'A'"),
    ]);
}

#[test]
fn invalid_cell_grids_are_rejected() {
    assert_rejected(&[
        (MATRIX_SPEC, " \n\n", "empty"),
        (MATRIX_SPEC, "PK\x03\x04\0\0", "not a text file"),
        (MATRIX_SPEC, "...\n..\n...\n", "line 2: this row has 2 squares"),
        (MATRIX_SPEC, "####\n#S #\n####\n", "--open ' '"),
        (MATRIX_SPEC, "S #\n ##\n", "--open ' '"),
        (MATRIX_SPEC, "OOO\nOOO\n", "line 1, column 1: 'O' is not a square"),
        (MATRIX_SPEC, "#,,.\n.,.,.\n", "line 1, field 2: this cell is empty"),
        (MATRIX_SPEC, ".,.\n,.,.\n", "line 1"),
        (MATRIX_SPEC, "1\t1\t\n\t1\t1\n", "line 1"),
        (MATRIX_SPEC, "1,\"1\n1,1\n", "not closed"),
        ("king", "10\n01\n", "--open 1"),
        ("king start=2", "[[2, 0], [1, 0]]", "--open 1"),
        ("king open=A blocked=A", "A", "--blocked"),
        ("king start=A goal=A", "A", "must differ"),
        ("king open=O", "8/8", "does not apply to FEN"),
        ("graph start=A", "0 1\n1 2\n", "--start-char"),
        ("king pipes=1=EW", "..", "--pipes"),
        ("pipes pipes=1=EX", "11", "N, E, S or W"),
        ("pipes pipes=1=E,1=W", "11", "second time"),
        (MATRIX_SPEC, "8/7/8", "line 1, column 3: this rank has 7"),
        (MATRIX_SPEC, "8/8\n8/8", "line 2: a FEN file holds one position"),
        (MATRIX_SPEC, "type octile\nheight 99999999999\nwidth 2\nmap\n..\n", "line 5: the map has 1 rows"),
        ("pipes", "1 8\n", "line 1, field 2: '8'"),
        ("pipes", "┌┐\n└?┘\n", "line 2, column 2: '?'"),
    ]);
}

#[test]
fn invalid_arrays_are_rejected() {
    assert_rejected(&[
        (MATRIX_SPEC, "[[1 1 ... 1]\n ...\n [1 1 ... 1]]", "line 1, column 7: '...'"),
        (MATRIX_SPEC, "[[1, 0], [1]]", "row 2: this row has 1 squares"),
        (MATRIX_SPEC, "[[1, 0], [1, 2]]", "line 1, row 2, field 2: '2'"),
        (MATRIX_SPEC, "[[1, 0],\n [1, 1]", "line 1, column 1: this bracket is never closed"),
        (MATRIX_SPEC, "[[1, 0), [1, 1]]", "no matching opening bracket"),
        (MATRIX_SPEC, "[[1, , 0]]", "missing"),
        (MATRIX_SPEC, "[[[1], [0]], [[1], [1]]]", "'[1]' is not a square"),
        (MATRIX_SPEC, "[[1, 0]]\n[[1, 1]]", "is not a square"),
        (MATRIX_SPEC, "1, 0],\n[1, 1],\n[0, 1]", "line 1"),
        ("graph", "[0,0] [0,1]\n[0,1] [1,1]\n", "several lists"),
        ("graph", "[['source', 'target'], [0, 1]]", "no header"),
        (MATRIX_SPEC, "é([c", "expected a row"),
        (MATRIX_SPEC, "[1 0; 0 1]", "expected a list of rows such as"),
        (MATRIX_SPEC, &"[".repeat(100_000), "too deeply"),
    ]);
}

#[test]
fn invalid_point_files_are_rejected() {
    let format_task = |x: u8| format!(r#"[{x}, {{"Task": {{"task_ir": {{"lattice": {{"sites": [[{x}, 0]]}}}}}}}}]"#);
    assert_rejected(&[
        ("disk:1", "x,y\n#DIV/0!,2\n1,2\n", "line 2, field 1"),
        ("disk:1", "x_index,y_index,x_um,y_um\n0,0,0,0\n", "several columns"),
        ("disk:1", "x,y\n1,5,2,5\n", "line 2: this row has 4 fields"),
        ("disk:1", "x,y\n3,5,2\n4,5,2\n", "line 2: this row has 3 fields"),
        ("disk:1", "name,x,y\np,0,0\nq,2,2\nMean,1,1\n", "line 4: 'Mean,1,1' may be data"),
        ("disk:1", "x,y,height\n0,0,0\n0,0,9\n", "third coordinate"),
        ("disk:1", "x_um,y_um,z_nm\n0,0,0\n0,0,9\n", "third coordinate"),
        ("disk:1", r#"[{"x": 0, "y": 0, "depth": 1}, {"x": 0, "y": 0, "depth": 5}]"#, "third coordinate"),
        ("disk:1", "x,y\num,nm\n0,0\n", "different units"),
        ("disk:1", "x,y,filling\n0,0,2\n", "neither 0 nor 1"),
        ("disk:1", "label,x,y\nq0,1,2\n#q1,9,9\n", "a comment or a row"),
        ("disk:1", "x,y\n1,2\n1,nan\n", "line 3, field 2: 'nan'"),
        ("disk:1", "0,1\n0.5,2\n3.5,2\n", "--skip-lines 1"),
        ("disk:1", "  0   1\n0.5 0.5\n4.5 0.5\n", "a header"),
        ("disk:1", "0.5 0.5 2.5\n4.5 0.5 2.5\n", "header such as x,y,z"),
        ("disk:1", "0 1\n1 1\n", "--open 1"),
        ("disk:1", "nan 5\n0.5 2\n3.5 2\n", "line 1"),
        ("disk:1", "2 5\n0.5 2\n3.5 2\n", "--skip-lines 1"),
        ("disk:1 format=points", "0 0 5\n1 0 5\n", "header such as x,y,z"),
        ("disk:1", "[(0.5, 1), (2, 3, 4)]", "row 2"),
        ("disk:1", r#"{"register": [{"x": 1}]}"#, "a coordinate is missing"),
        ("disk:1", r#"{"register": [{"qid": "q0"}], "layout": {"coordinates": [[0, 0]]}}"#, "mappable"),
        ("disk:1", &format!(r#"{{"Batch": {{"tasks": [{}, {}]}}}}"#, format_task(0), format_task(1)), "tasks 1 and 2"),
    ]);
}

#[test]
fn invalid_graph_files_are_rejected() {
    assert_rejected(&[
        ("graph", "0,1\nNaN,2\n", "line 2, field 1: 'NaN' marks a missing value"),
        ("graph", "0,1\n1,2\n2,NA\n", "line 3: 'NA' may be a vertex, or may mark a missing value"),
        ("graph", "a,b\nc,a # last\n", "line 2: 'a # last' may be a vertex"),
        ("graph", "Ann Bob Cy\nBob Ann Cy\nCy Ann Bob\nDi Ed\nEd Di\n", "adjlist"),
        ("graph", "Hub,#1\n#1,#2\n", "a comment or a row"),
        ("graph", "source,target\na,b\nsource,target\nb,c\n", "repeats the header"),
        ("graph", "source target\n5 6 1\n5 7 1\n", "3 fields"),
        ("graph", "source,target,label\n0,1,x\n1,2,a,b\n", "line 3: this row has 4 fields"),
        ("graph", "a,b,nan\nc,d,2\n", "a header or an edge"),
        ("graph", "a,b,high\nb,c,2\n", "a header or an edge"),
        ("graph", "u,v\na,b\nb,c\n", "--skip-lines 0"),
        ("graph", "0,1\na,b\nb,c\n", "--skip-lines 1"),
        ("graph", "left,right\nq0,q1\nq1,q2\n", "a header"),
        ("graph", "Stop,Next\na,b\nb,c\n", "line 1: 'Stop,Next' may be an edge or a header"),
        ("graph", "left,right\n1,2\n2,3\n", "--skip-lines 1"),
        ("graph", "1,2\n2,3\nleft,right\n3,4\n", "line 3: 'left'"),
        ("graph", "Ann Bob\nBob ann\n", "--vertices named"),
        ("graph", "Zo\u{eb} Bob\nBob Zoe\u{308}\n", "another case or encoding"),
        ("graph", "a b\nb \u{ff41}\n", "another case or encoding"),
        ("graph", "from;to\n1;2\n2;3\n3;4\nAnzahl;3\n", "line 5: 'Anzahl;3' may be data"),
        ("graph", "from,to\na,b\nb,c\nc,d\n,\nUpdated,today\n", "line 6: 'Updated,today' may be data"),
        ("graph", "from,to,connected\na,b,True\nb,c,False\n", "may mark which rows to include"),
        ("graph", "1\n4 3\n1 2\n2 3\n3 4\n", "--skip-lines 2"),
        ("graph", "     [,1]\n[1,]    1\n     [,2]\n[1,]    2\n", "line 4: R wrapped"),
        ("disk:1", "id;x;y\n1;0;0\n2;1;0\n3;5;3\nMoyenne;2;1\nSomme;6;3\n", "may be data, or a summary"),
        ("disk:1", "x,y\n0,0\n1,0\n5,3\n,\n6,3\n", "line 6: '6,3' may be data"),
        ("graph", "a,b\nb,c\nTotal,x\n", "a summary"),
        ("graph", "from,to,km\nport,city,km\na,b,1\n", "a row of units"),
        ("graph", "from,to,mask\na,b,1\n", "which rows to include"),
        ("graph", "0,5,6\n1,6,7\n2,7,8\n", "a row index"),
        ("graph", "a -> b\nb c\n", "give this one too"),
        ("graph", "4 9\n1 2\n2 3\n2 4\n", "--skip-lines 1 with --vertices 1..4"),
        ("graph", "3 7\n0 1\n1 2\n2 0\n", "--vertices 0..2, or --board-format dimacs"),
        ("graph", "4\n1 2\n2 3\n2 4\n", "--vertices 1..4"),
        ("graph format=dimacs", "4 1\n1 2\n2 3\n2 4\n", "--vertices 1..4"),
        ("graph", "p edge 3 2\ne 1 2\ne 2 3\ne 1 3\n", "2 edges are promised but 3"),
        ("graph", "# Nodes: 9 Edges: 9\n0 1\n", "truncated"),
        ("graph", "# Nodes: 2\n0 1\n1 2\n", "the edges name 3"),
        ("graph", "from to\n1 2\n# 40 more rows\n", "left out"),
        ("graph", "# nothing\n", "no edges"),
        ("graph vertices=1..3", "0 1\n", "0 is outside"),
        ("graph vertices=named", "p edge 2 0\n", "omit --vertices"),
        ("graph", "p cnf 3 2\n1 2 0\n2 3 0\n", "not a graph"),
        ("graph", "p wcnf 3 1 9\n1 2 0\n", "not a graph"),
        ("graph", "p sat 3\n1 2\n", "not a graph"),
        ("graph", "p 4 2 hs\n1 2\n2 3\n", "not a graph"),
        ("graph", "%%MatrixMarket matrix coordinate pattern symetric\n2 2 1\n2 1\n", "symetric"),
        ("graph", "TYPE: TSP\nDIMENSION: 2\nNODE_COORD_SECTION\n1 0 0\n2 5 5\n", "HCP"),
        ("graph", "TYPE: HCP\nDIMENSION: 2\nEDGE_DATA_SECTION\n1 2\n", "truncated"),
        ("graph format=adjlist", "My graph\na b\nb c\n", "--skip-lines 1"),
        ("graph format=adjlist", "2\n0 1\n1 0\n", "--skip-lines 1"),
        ("graph format=adjacency", "0 1\n1 0\n1 1\n1 1\n", "line 2"),
        ("graph", "hub 1\n1 2\n2 3\n", "a header"),
        ("graph", "a,b\nhead,tail\n", "may be a row"),
        ("graph", "a b c\nb c\n", "adjlist"),
        ("graph", "0 1 2\n1 0 2\n2 0 1\n", "--board-format"),
        ("graph", "0 1 3\n1 0 2\n2 1 3\n3 0 2\n", "adjlist"),
        ("graph", "0:1,2\n1:0,2\n2:0,1\n", "adjlist"),
        ("graph", "[[1,3],[0,2],[1,3],[0,2]]", "adjlist"),
        ("graph format=adjlist", "[[0,1,2],[1,3,4]]", "from 0 or from 1"),
        ("graph", "4 3 1\n1 3\n2 3\n3 4\n", "--skip-lines 1"),
        ("graph", "   Node 1  Node 2\n0       0       1\n1       0       4\n", "a header over an index"),
        ("graph", "1: 2\n2: 1\n", "adjlist"),
        ("graph", "4 4\n2 4\n1 3\n2 4\n1 3\n", "both as METIS"),
        ("graph", "5 2\n1 2\n2 3\n", "--board-format"),
        ("graph", "6 6 2\n2 1 1\n3 2 1\n", "--skip-lines 1"),
        ("graph", "0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix"),
        ("graph", "e 1 2\ne 2 3\n", "p edge"),
        ("graph", "p edge 3 5\ne 1 2\n", "truncated"),
        ("graph", "p edge 3 1\ne 0 2\n", "line 2, column 3: '0' is not a vertex"),
        ("graph", "3 2\n2\n1 3\n1\n", "both ends"),
        ("graph", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "2 entries are declared"),
        ("graph", "%%MatrixMarket matrix coordinate pattern general\n3 4 1\n1 2\n", "square"),
        ("graph", "Dhc\nDhc\n", "one graph"),
        ("graph", ">>graph6<<Dh\n", "not graph6"),
        ("graph", "digraph {\n0 -> 1\n}\n", "DOT"),
        ("graph", "Creator \"x\"\ngraph\n[\n]\n", "GML"),
        ("graph format=adjacency", "0 1 0\n1 0 0\n", "2x3"),
        ("graph format=adjacency", "0 x\n2 0\n", "square"),
        ("graph format=adjacency", ",a,b\na,0,1\nb,1,0\nc,0,1\n", "line 2: 'a,0,1' stands above"),
    ]);
    let error = read_board("graph", b"source,target\nRen\xe9,Ann\nAnn,Ren\xe8\n").unwrap_err();
    assert!(error.to_string().contains("line 2, field 1: 'Ren\u{fffd}' is not UTF-8"));
}

#[test]
fn oversized_declared_dimensions_are_rejected() {
    let padded_text = format!("{}\n{}", "-".repeat(20_000), "|\n".repeat(20_000));
    let matrix = "%%MatrixMarket matrix array real general\n4000000000 4000000000\n";
    for (spec, text) in [
        (MATRIX_SPEC, "99999999999999999999/1"),
        ("graph", "p edge 4000000000 0"),
        ("graph", matrix),
        ("pipes", &padded_text),
    ] {
        assert_eq!(read_board(spec, text).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
