//! The names of the vertices and points of each format, and the direction of its arcs.

use super::read_board;
use crate::{Board, Layout, Square};

fn format_names(board: &Board) -> String {
    (0..).map_while(|col| board.name((0, col))).collect::<Vec<_>>().join("|")
}

/// Formats the arcs in sorted order, as in `a>b b>c`.
fn format_arcs(board: &Board) -> String {
    let Layout::Graph(network) = &board.layout else { panic!("the board is not a graph") };
    let get_name = |vertex: u32| board.name((0, i64::from(vertex))).unwrap();
    let mut arcs: Vec<String> = network.links.iter().map(|&(from, to)| get_name(from) + ">" + &get_name(to)).collect();
    arcs.sort();
    arcs.join(" ")
}

#[test]
fn each_format_names_its_vertices_and_points() {
    for (spec, text, expected_names) in [
        ("graph", "p edge 3 1\ne 2 3", "1|2|3"),
        ("graph", "p tw 3 1\n2 3", "1|2|3"),
        ("graph format=metis", "3 1\n2\n1\n\n", "1|2|3"),
        ("graph", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1", "1|2"),
        ("graph", "Bg", "0|1|2"),
        ("graph format=adjacency", "0 1\n1 0", "0|1"),
        ("graph format=adjacency", ",1,2\n1,0,1\n2,1,0", "1|2"),
        ("graph format=adjacency", ",0,1,2\n1,0,1,0\n2,1,0,0\n3,0,0,0", "1|2|3"),
        ("graph format=adjacency", ",Ann,Bob\n0,0,1\n1,1,0", "Ann|Bob"),
        ("graph format=adjacency", ",New.York,Salem\nNew York,0,1\nSalem,1,0", "New York|Salem"),
        ("graph format=dimacs", "3 1\n1 2 7", "1|2|3"),
        ("graph", "source,target\n12E3,12000\n1e+05,1.2e4", "12E3|12000|100000"),
        ("graph format=adjlist", "[[2],[1]]", "1|2"),
        ("graph format=adjlist", "b: c a\nd", "b|c|a|d"),
        ("graph", "source,target\n12,7\n7,-3", "-3|7|12"),
        ("graph format=adjlist", "2 0\n1\n0", "0|1|2"),
        ("graph", "% bip\n% 2 2 3\n2 1\n1 2", "L1|L2|R1|R2|R3"),
        ("graph", "# Nodes: 3\nb a", "b|a|isolated-1"),
        ("graph", "7.0e+00 -2\n-2 03\n03 3", "7|-2|03|3"),
        ("graph", "(0, 0) (1, 0) {}\n(1,0) (2,0) {}", "(0, 0)|(1, 0)|(2,0)"),
        ("graph", "target,source\n\"Bob, Jr.\",New York", "Bob, Jr.|New York"),
        ("disk:1", "x,y\n0,0\n5,0", "0|1"),
        ("disk:1", "x,y,Name,filling\n0,0,a,0\n5,0,b,1\n9,0,c,1", "b|c"),
        ("disk:1", ",x,y\nq1,0,0\nq2,5,0", "q1|q2"),
        ("disk:1", "label,x,y\nRb,0,0\nRb,5,0", "0|1"),
        ("disk:1", r#"{"register": [{"name": "q\u00e9", "x": 0, "y": 1}, {"name": 7, "x": 5, "y": 1}]}"#, "qé|7"),
    ] {
        let board = read_board(spec, text).unwrap();
        assert_eq!(format_names(&board), expected_names, "{text}");
        for (col, name) in (0..).zip(expected_names.split('|')) {
            assert_eq!(board.square(name), Ok(Square::new(0, col)), "{text}");
        }
    }
    assert_eq!(Board::plain(1, 2).unwrap().name((0, 0)), None);
}

#[test]
fn name_lookup_accepts_equivalent_notations() {
    let (named_board, numbered_board) =
        (read_board("graph", "3 (0, 1)\n3 Oslo").unwrap(), read_board("graph", "p edge 3 0").unwrap());
    assert_eq!(["3.0", "(0,1)", "0,1", " Oslo"].map(|name| named_board.square(name).unwrap().col), [0, 1, 1, 2]);
    for (board, name, advice) in [
        (&named_board, "03", "such as '3'"),
        (&named_board, "oslo", "did you mean 'Oslo'"),
        (&named_board, "0,0", "such as '3'"),
        (&numbered_board, "0", "from 1 to 3"),
        (&numbered_board, "4", "from 1 to 3"),
        (&numbered_board, "-1", "from 1 to 3"),
    ] {
        let error = board.square(name).unwrap_err().to_string();
        assert!(error.contains(&format!("no vertex '{name}'")) && error.contains(advice), "{error}");
    }
}

#[test]
fn arcs_have_the_direction_stated_in_the_file() {
    for (extra_options, text, expected_arcs) in [
        ("", "a b\nb b\na b\nb a", "a>b a>b b>a b>b"),
        ("", "target,source\na,b", "b>a"),
        ("", "to,weight,src\na,1,b", "b>a"),
        ("", "head,tail\na,b", "b>a"),
        ("", "a -> b\nb <- c\nc <-> d", "a>b c>b c>d d>c"),
        (" format=edges", "[[1, 0], [1, 1]]", "1>0 1>1"),
        ("", "p sp 2 2\na 2 1 7\na 2 2 7", "2>1 2>2"),
        ("", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n2 1", "2>1"),
        ("", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2", "1>2 2>1 2>2"),
        ("", "%%MatrixMarket matrix array integer general\n2 2\n0\n1\n0\n0", "2>1"),
        (" format=adjacency", "1 1\n0 0", "0>0 0>1"),
        (" format=adjacency", ",a,b,c\nb,0,0,1\na,0,1,0\nc,0,0,0", "a>b b>c"),
        ("", "1 --> 2\n2 ← 3", "1>2 3>2"),
        (" format=adjlist", "a: b c\nc: a", "a>b a>c c>a"),
        (" format=adjlist", "[[1, 2], [2], []]", "0>1 0>2 1>2"),
        (" format=adjlist", "[[2, 3], [3], []]", "1>2 1>3 2>3"),
    ] {
        let board = read_board(&format!("graph directed=true{extra_options}"), text)
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(format_arcs(&board), expected_arcs, "{text}");
    }
    for (spec, text, fragment) in [
        ("graph", "Bg", "no direction"),
        ("graph format=metis", "2 1\n2\n1", "no direction"),
        ("king", "..", "a graph"),
        ("graph", "a -> b -> c", "chain"),
        ("graph", "a -- b\nb -- c", "no direction"),
        ("graph", "[[1,1],[1,0]]", "adjacency"),
        ("graph format=adjlist", "[[2], [], [1]]", "--vertices 0..2 or --vertices 1..3"),
        ("graph", "[[1,2],[0,2],[0,1]]", "adjlist"),
        ("graph format=adjlist", "a <-> b", "arrow"),
        ("graph format=adjacency", ",a,b\nb,0,1\nc,0,0", "same labels"),
    ] {
        assert!(
            read_board(&format!("{spec} directed=true"), text).unwrap_err().to_string().contains(fragment),
            "{text}"
        );
    }
}

#[test]
fn a_stated_direction_needs_no_option() {
    for (spec, text, expected_arcs) in [
        ("graph", "b -> a\nb -- c", "b>a b>c c>b"),
        ("graph", "p sp 3 2\na 2 1 1\ne 2 3", "2>1 2>3 3>2"),
        ("graph", "Target,Source,Type\n1,2,Directed\n2,3,Undirected", "2>1 2>3 3>2"),
        ("graph", "# Directed graph (each unordered pair of nodes is saved once)\n2\t1", "2>1"),
        ("graph", "% asym unweighted\n2 1", "2>1"),
        ("graph", "DiGraph with 2 nodes and 1 edges\n2,1", "2>1"),
        ("graph format=adjlist", "b -> a c", "b>a b>c"),
    ] {
        assert_eq!(format_arcs(&read_board(spec, text).unwrap()), expected_arcs, "{text}");
    }
}
