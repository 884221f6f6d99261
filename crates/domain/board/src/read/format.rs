//! The names of the formats.

use std::str::FromStr;

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

/// The kinds of board file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardFormat {
    /// Rows of `.` for open, `#` for blocked and `S` for the start.
    Grid,
    /// Rows of 0 and 1.
    Matrix,
    /// A chess position. Its pieces block their squares.
    Fen,
    /// A Moving AI benchmark map.
    MovingAi,
    /// Pipes as the digits 0 to 7.
    PipeDigits,
    /// Pipes drawn in box-drawing characters or in `| - L J 7 F +`.
    PipeArt,
    /// Coordinates as CSV, or as Pulser, Braket or Bloqade JSON.
    Points,
    /// A graph in METIS format.
    Metis,
    /// A graph in DIMACS or PACE format.
    Dimacs,
    /// A graph as two vertices a line, or as a bracketed list of pairs.
    Edges,
    /// A graph as a Matrix Market file.
    MatrixMarket,
    /// One graph in nauty's graph6.
    Graph6,
    /// A graph as a square matrix. It is never detected automatically.
    Adjacency,
    /// A graph as a vertex and its neighbours on each line. It is never detected automatically.
    Adjlist,
    /// A Hamiltonian cycle problem of TSPLIB.
    Tsplib,
}

impl BoardFormat {
    pub(super) const BY_NAME: [(&str, Self); 15] = [
        ("grid", Self::Grid),
        ("matrix", Self::Matrix),
        ("fen", Self::Fen),
        ("movingai", Self::MovingAi),
        ("pipe-digits", Self::PipeDigits),
        ("pipe-art", Self::PipeArt),
        ("points", Self::Points),
        ("metis", Self::Metis),
        ("dimacs", Self::Dimacs),
        ("edges", Self::Edges),
        ("matrix-market", Self::MatrixMarket),
        ("graph6", Self::Graph6),
        ("adjacency", Self::Adjacency),
        ("adjlist", Self::Adjlist),
        ("tsplib", Self::Tsplib),
    ];

    /// Returns the names that [`FromStr`] accepts.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::BY_NAME.into_iter().map(|(name, _)| name)
    }
}

impl FromStr for BoardFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let entry = Self::BY_NAME.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        entry.map(|(_, format)| format).ok_or_else(|| {
            let names = Self::names().collect::<Vec<_>>().join(", ");
            Error::invalid(format!("{} is not a board format; the formats are {names}", quote_input(text)))
        })
    }
}
