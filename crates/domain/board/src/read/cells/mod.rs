//! Rectangles of cells: grids, matrices, pipes, maps and chess positions.

pub(super) mod alphabet;
pub(super) mod alphabet_detection;
mod ambiguity_checks;
pub(super) mod cell_grid;
pub(super) mod drawing;
pub(super) mod fen;
mod labels;
pub(super) mod moving_ai;
pub(super) mod nested_array;
mod preamble;
mod row_reader;
pub(super) mod rows;
