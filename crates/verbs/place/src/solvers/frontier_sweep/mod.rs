//! Counts placements by the frontier sweep (broken-profile dynamic programming). Each vertex is a step, and the result
//! is a generating polynomial in x whose exponent (the *power*) is the number of pieces.
//!
//! `setup` determines what the sweep must track, and `budget` what compiling it may cost. Then `count` selects a
//! strategy, possibly using a `mirror` symmetry, or `recording` stores the layers for maps, lists and samples.
//!
//! `model` sweeps a model. Either `scale` converts its weights to small powers of x, or `weighted` tracks them in
//! sparse polynomials. A long sweep first searches for a better order by `annealing`.

mod annealing;
mod budget;
mod count;
mod mirror;
mod model;
mod recording;
mod scale;
mod setup;
#[cfg(test)]
mod tests;
mod weighted;

pub(crate) use model::ModelSweep;
pub(crate) use setup::Sweep;
