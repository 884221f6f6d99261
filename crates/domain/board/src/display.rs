//! Formats a board as text.

use std::fmt;

use super::grid::{BLOCKED, OPEN};
use super::{Board, Layout, Outline, Wrap};

/// The character for each cell, indexed by its bit mask: north 1, east 2, south 4, west 8.
const PIPE_CHARS: [char; 16] = ['.', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];

impl Board {
    /// Returns a short description, such as `8x8 torus, 60 open squares`. The wording may change.
    pub fn summary(&self) -> String {
        match (&self.layout, self.try_grid()) {
            (Layout::Rectangle { rows, cols, has_blocked_squares, .. }, Ok(grid)) => {
                let wrap_suffix = match self.wrap {
                    Wrap::Flat => "",
                    Wrap::Cylinder => " cylinder",
                    Wrap::Torus => " torus",
                };
                let holes_suffix = if *has_blocked_squares && self.has_holes { ", the rest holes" } else { "" };
                let shape = match self.outline {
                    Outline::Rectangle => format!("{rows}x{cols}{wrap_suffix}"),
                    Outline::Triangle(side) => format!("a triangle of side {side}"),
                    Outline::Hexagon(side) => format!("a hexagon of side {side}"),
                };
                format!("{shape}, {} open squares{holes_suffix}", grid.open_count())
            }
            (Layout::Points(points), _) => format!("{} points", points.len()),
            (Layout::Graph(network), _) => {
                let (graph_noun, link_noun) =
                    if network.is_directed { ("directed graph", "arcs") } else { ("graph", "edges") };
                format!("a {graph_noun} of {} vertices and {} {link_noun}", network.vertex_count, network.links.len())
            }
            _ => "the unbounded plane".into(),
        }
    }
}

/// Formats a rectangle with one character per square and one line per row: as a grid file, or as pipes if it has any.
/// Other boards are formatted as their [`Board::summary`].
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(grid) = self.try_grid().ok().filter(|grid| !grid.is_plane()) else {
            return writeln!(formatter, "{}", self.summary());
        };
        let has_pipes = grid.cells.is_some_and(|cells| cells.iter().any(|cell| ![OPEN, BLOCKED].contains(cell)));
        for square in grid.squares() {
            let symbol = match grid.cell_at(square) {
                cell if cell != BLOCKED
                    && self.start_indices.binary_search(&(grid.index_of(square) as u32)).is_ok() =>
                {
                    'S'
                }
                cell if has_pipes => PIPE_CHARS[usize::from(cell)],
                BLOCKED => '#',
                _ => '.',
            };
            write!(formatter, "{symbol}{}", if square.col + 1 == grid.cols.len { "\n" } else { "" })?;
        }
        Ok(())
    }
}
