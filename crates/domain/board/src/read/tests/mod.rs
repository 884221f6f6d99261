//! Files as real tools save them must parse like their canonical forms, and no input may cause a panic.

mod equivalent_inputs;
mod errors;
mod names;
mod properties;

use boardcount_runtime::Result;

use super::{BoardReader, Legend};
use crate::{Board, Layout};

/// Reads `bytes` as `spec` specifies: a piece and then options, as in `king open=P skip=1`. `_` represents a space.
fn read_board(spec: &str, bytes: impl AsRef<[u8]>) -> Result<Board> {
    let mut words = spec.split(' ');
    let mut reader = BoardReader::new().for_piece(&words.next().unwrap().parse()?);
    let mut legend = Legend::new();
    for (name, value) in words.map(|word| word.split_once('=').unwrap()) {
        let value = &value.replace('_', " ");
        match name {
            "value" => reader = reader.open_value(value.parse::<u8>().unwrap()),
            "skip" => reader = reader.skip_lines(value.parse::<u64>().unwrap()),
            "format" => reader = reader.format(value.parse::<super::BoardFormat>()?),
            "directed" => reader = reader.directed(value.parse().unwrap()),
            "symmetrize" => reader = reader.symmetrize(value.parse().unwrap()),
            "vertices" => reader = reader.vertices(value.parse::<crate::Vertices>()?),
            "open" => legend = legend.open(value),
            "blocked" => legend = legend.blocked(value),
            "start" => legend = legend.start_char(value.chars().next()),
            "goal" => legend = legend.goal_char(value.chars().next()),
            "pipes" => legend = legend.pipes(value.as_str()),
            _ => panic!("unknown option {name}"),
        }
    }
    reader.read_with(&legend, bytes.as_ref())
}

const MATRIX_SPEC: &str = "king value=1";

/// Describes the layout and the starts of `board` for comparison. Warnings, names and goals are omitted.
fn describe_board(board: &Board) -> String {
    match &board.layout {
        Layout::Graph(network) => format!("{} {:?}", network.vertex_count, network.links),
        layout => format!("{layout:?} {:?}", board.start_indices),
    }
}

/// A reader spec and a file for each format.
const SAMPLES: [(&str, &str); 20] = [
    (MATRIX_SPEC, "#..S\n.#..\n...#\n"),
    (MATRIX_SPEC, "1,0,1,1\n1,1,0,1\n0,1,1,1\n"),
    (MATRIX_SPEC, ",0,1\n0,1,0\n1,1,1\n"),
    (MATRIX_SPEC, "[[1 0]\n [1 1]]\n"),
    (MATRIX_SPEC, "r1b+Pq~/3*1/5[Pp] w - - 0 1\n"),
    (MATRIX_SPEC, "type octile\nheight 2\nwidth 3\nmap\n.ST\nG@.\n"),
    ("king open=_ start=A goal=B", "3 4\n####\nA  B\n# ##\n"),
    ("pipes", "5 3 6\n2 0 2\n4 1 7\n"),
    ("pipes", " ┌┐\nS┼┘\n |\n"),
    ("disk:1", "x,y,z\n0.5,1,0\n-2,3e-1,1\n"),
    ("disk:1", "[(0.5, 1),\n(2, 3)]\n"),
    ("disk:1", "{\"register\": [\n{\"name\": \"q\", \"x\": 0.5, \"y\": 1}]}\n"),
    ("graph", "c a path\np edge 4 2\ne 1 2\ne 2 3\n"),
    ("graph", "% a path\n4 2\n2\n1 4\n\n2\n"),
    ("graph", "0 1\n1 2\n2 5\n"),
    ("graph", "source,target\nAnn (HR),\"Bob, Jr.\"\n"),
    ("graph", "[[0, 1],\n[1, 2]]\n"),
    ("graph", "%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 1.0\n"),
    ("graph", "Dhc\n"),
    ("graph format=adjacency", "0 1 1\n1 0 0\n1 0 0\n"),
];
