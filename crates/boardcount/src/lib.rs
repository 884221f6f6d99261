//! Exact counts for any fairy-chess piece on any board.
//!
//! | Verb | Question |
//! |---|---|
//! | [`walks`] | In how many ways can the piece make m moves? |
//! | [`reach`] | Which squares can it reach? |
//! | [`place`] | In how many ways can k of them stand without attacking one another, or so that they guard the board? |
//! | [`paths`] | How many of its walks repeat no square, or visit them all? |
//!
//! [`formula`] gives the count of a few leapers as a polynomial, a [`Recurrence`] gives the counts on a strip of any
//! length, and a [`Picture`] draws any answer.
//!
//! Each verb takes a [`Piece`] and a [`Board`], and returns a question: a builder to configure and then execute.
//! Executing it takes a [`Run`], which holds the thread count, the memory limit, progress reporting and cancellation. A
//! question that is too large is rejected before the computation starts.

/// Re-exported from `num-bigint` 0.4. Every count that can overflow a machine word is a `BigUint`.
pub use num_bigint::{BigInt, BigUint};
#[doc(inline)]
pub use {
    boardcount_board::{Board, BoardFormat, BoardReader, Legend, Map, RepeatedEdges, Square, Vertices, Wrap},
    boardcount_math::{Fraction, Recurrence, Weight},
    boardcount_paths::{PathLength, PathList, Paths, PathsPart, paths},
    boardcount_piece::Piece,
    boardcount_place::{
        Ensemble, Formula, Load, Part, Pieces, Place, Placements, Rule, Symmetry, Weighted, formula, place,
    },
    boardcount_reach::{Reach, reach},
    boardcount_render::Picture,
    boardcount_runtime::{Error, ErrorKind, Observer, Plan, Result, Run},
    boardcount_strip::Side,
    boardcount_walks::{Length, Walks, walks},
};
