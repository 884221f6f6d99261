//! Counts paths by frontier-based dynamic programming (a transfer matrix with connectivity states, also called plug
//! DP). The sweep chooses the edges of one vertex at a time.
//!
//! The *frontier* is the set of unprocessed vertices that have a processed neighbour. A *state* consists of their
//! degrees (its *pattern*) and the matching of the open path ends among them (its *pairing*). States are not stored in
//! a hash table. Each pattern has a vector with one count per pairing, and a step adds whole vectors, either directly
//! or through an index table that many patterns share. Here an edge joins the two middle ends:
//!
//! ```text
//!   pattern    0 1 1 0 1 1    becomes    0 1 2 0 2 1
//!   pairings   . ( ) . ( )    adds to    . ( . . . )
//!              . ( ( . ) )    is dropped, since it closes a loop
//! ```
//!
//! With w slots there are about 3^w states on a planar board, and about as many as there are involutions of w elements
//! if moves cross. The time is proportional to the number of states times the number of vertices.

mod blocks;
mod compile;
mod contraction;
mod cost;
mod dataflow;
mod estimate;
mod execute;
mod kernel;
mod pairings;
mod pattern;
mod program;
mod schedule;
mod step;
mod sweep;
mod unranking;
mod values;

pub(super) use sweep::Sweep;
