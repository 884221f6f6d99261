//! Vertex orders. The cost of a sweep is exponential in the width of its order (the vertex separation number).
//!
//! The order determines which samples a seed gives. All code that selects it therefore takes logarithms and other
//! transcendental functions from `libm`, which rounds identically on every machine.

mod annealing;
mod embedding;
mod greedy;
mod profile;
mod ranking;
mod rows;
mod slot_assignment;

pub use annealing::{anneal_order, find_bottleneck_vertex};
pub use profile::{Cut, Profile};
pub use ranking::{ProfiledOrder, rank_orders};
pub use rows::{Order, generate_straight_orders};
