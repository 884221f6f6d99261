//! The options that control how a list of links becomes a graph.

use std::str::FromStr;

use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

/// The vertex set of an edge list, which by itself cannot represent isolated vertices. See
/// [`BoardReader::vertices`](crate::BoardReader::vertices).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vertices {
    /// Every name in the list is a vertex, and there are no others.
    Named,
    /// The integers of an inclusive range.
    Numbered {
        /// The smallest number.
        first: i64,
        /// The largest number.
        last: i64,
    },
}

/// How to count an undirected edge that is given twice in one direction, or a matrix entry above 1. See
/// [`Board::with_repeated_edges`](crate::Board::with_repeated_edges).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RepeatedEdges {
    /// Each copy is a separate move.
    Keep,
    /// All the copies are one move.
    Merge,
}

/// The options of [`BoardReader`](crate::BoardReader) that apply to graphs and points.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphOptions {
    pub(crate) is_directed: bool,
    /// Whether to convert each arc to an undirected edge.
    pub(crate) is_symmetrized: bool,
    pub(crate) vertices: Option<Vertices>,
    /// Whether to read the weights of the points or vertices.
    pub is_weighted: bool,
}

impl FromStr for Vertices {
    type Err = Error;

    /// Parses `named`, or an inclusive range such as `1..20`.
    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("named") {
            return Ok(Self::Named);
        }
        let range = text.split_once("..").and_then(|(first, last)| first.parse().ok().zip(last.parse().ok()));
        range.filter(|(first, last)| first <= last).map(|(first, last)| Self::Numbered { first, last }).ok_or_else(
            || Error::invalid(format!("{} is neither 'named' nor a range such as 1..20", quote_input(text))),
        )
    }
}

impl FromStr for RepeatedEdges {
    type Err = Error;

    /// Parses `keep` or `merge`.
    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "keep" => Ok(Self::Keep),
            "merge" => Ok(Self::Merge),
            _ => Err(Error::invalid(format!("{} is neither 'keep' nor 'merge'", quote_input(text)))),
        }
    }
}
