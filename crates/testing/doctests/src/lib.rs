//! Runs the examples in the README and in the doc comments of all crates.
//!
//! The examples import `boardcount`, as users do. If each crate ran its own, its tests would depend on the facade, and
//! any edit would rebuild the whole workspace.
#![cfg(doctest)]

#[doc = include_str!("../../../../README.md")]
mod readme {}

include!(concat!(env!("OUT_DIR"), "/examples.rs"));
