//! Point formats: coordinates of atoms in two or three dimensions. Numbers are stored as exact decimals.

pub(super) mod json;
mod sites;
pub(super) mod table;
