//! The internal form of a `walks` question, and the bounding boxes of its walks.

use boardcount_board::Square;
use boardcount_math::Modulus;
use boardcount_math::progression::Progression;
use boardcount_moves::{Area, Digraph, DigraphLimits, Moves, SquareSet};
use boardcount_runtime::{Result, Run};

/// The number of moves of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Length {
    /// Exactly this many moves.
    Exactly(u64),
    /// Any number of moves. This is an error if a counted walk can contain a cycle, since the sum is then infinite.
    Any,
    /// The minimum number of moves from any start to any end, or, in a map, to each square.
    Shortest,
}

impl From<u64> for Length {
    fn from(move_count: u64) -> Self {
        Self::Exactly(move_count)
    }
}

#[derive(Clone)]
pub(super) struct WalkProblem<'a> {
    pub(super) moves: Moves<'a>,
    pub(super) allows_stay: bool,
    /// `None` for every open square.
    pub(super) starts: Option<SquareSet>,
    /// `None` for every square.
    pub(super) ends: Option<SquareSet>,
    /// Whether the result has one count per square.
    pub(super) is_per_square: bool,
    /// For a sequence, the numbers of moves at which a count is required.
    pub(super) sequence_lengths: Option<Progression>,
    /// A bounding box of the offsets of all moves.
    pub(super) offset_bounds: Area,
    /// If `moves` is on a subgraph of the board's graph, the sorted vertices of that subgraph.
    pub(super) subgraph_vertices: Option<&'a [u32]>,
}

impl<'a> WalkProblem<'a> {
    pub(super) fn new(
        moves: Moves<'a>,
        allows_stay: bool,
        starts: Option<SquareSet>,
        ends: Option<SquareSet>,
        is_per_square: bool,
    ) -> Self {
        let offset_bounds = if allows_stay {
            moves.compute_offset_bounds().enclose(Area::ORIGIN)
        } else {
            moves.compute_offset_bounds()
        };
        Self {
            moves,
            allows_stay,
            starts,
            ends,
            is_per_square,
            sequence_lengths: None,
            offset_bounds,
            subgraph_vertices: None,
        }
    }

    /// Returns the problem for a sequence. With the zero offset added, the boxes also contain all shorter walks.
    pub(super) fn with_sequence(&self, lengths: Progression) -> Self {
        let sequence_lengths = (lengths.first < lengths.last).then_some(lengths);
        let offset_bounds =
            if sequence_lengths.is_some() { self.offset_bounds.enclose(Area::ORIGIN) } else { self.offset_bounds };
        Self { sequence_lengths, offset_bounds, ..self.clone() }
    }

    /// Returns the numbers of moves at which a result is recorded, if the longest walk has `length` moves.
    pub(super) fn get_output_lengths(&self, length: u64) -> Progression {
        self.sequence_lengths.unwrap_or(Progression::from_single_term(length))
    }

    /// Maps a square of the board to the grid of `moves`. Returns `None` if it is outside the subgraph.
    pub(super) fn to_subgraph_square(&self, square: Square) -> Option<Square> {
        let Some(subgraph_vertices) = self.subgraph_vertices else { return Some(square) };
        subgraph_vertices.binary_search(&(square.col as u32)).ok().map(|index| Square::new(0, index as i64))
    }

    pub(super) fn get_start_area(&self) -> Area {
        self.starts.as_ref().map_or(Area::from_grid(&self.moves.grid), |starts| starts.bounding_box)
    }

    fn is_start(&self, square: Square) -> bool {
        self.starts.as_ref().map_or(self.moves.grid.is_open(square), |starts| starts.has_square(square))
    }

    pub(super) fn is_end(&self, square: Square) -> bool {
        self.ends.as_ref().is_none_or(|ends| ends.has_square(square))
    }

    pub(super) fn iter_starts(&self, area: Area) -> impl Iterator<Item = Square> {
        let grid = &self.moves.grid;
        let explicit_starts = self.starts.iter().flat_map(|starts| starts.iter().copied());
        let all_squares = self.starts.is_none().then(|| area.iter_squares(grid)).into_iter().flatten();
        explicit_starts
            .filter(move |&start| area.contains(start, grid))
            .chain(all_squares.filter(|&square| grid.is_open(square)))
    }

    /// Returns, for each square of `area` in row-major order, whether it is a start.
    pub(super) fn build_start_mask(&self, area: Area) -> Vec<bool> {
        let grid = &self.moves.grid;
        let Some(starts) = &self.starts else {
            return area.iter_squares(grid).map(|square| grid.is_open(square)).collect();
        };
        let mut mask = vec![false; area.square_count() as usize];
        starts.iter().filter_map(|&start| area.find_index(start, grid)).for_each(|index| mask[index] = true);
        mask
    }

    /// Returns the number of walks of length 0.
    pub(super) fn count_empty_walks(&self) -> u128 {
        match (&self.starts, &self.ends) {
            (_, Some(ends)) => ends.iter().filter(|&&end| self.is_start(end)).count() as u128,
            (Some(starts), None) => starts.len() as u128,
            (None, None) => self.moves.grid.open_count(),
        }
    }

    /// Returns false only if the count is certainly zero.
    pub(super) fn may_have_walks(&self) -> bool {
        let Some(ends) = &self.ends else { return !self.get_start_area().is_empty() };
        ends.iter().any(|&end| self.moves.grid.is_open(end))
            && self.starts.as_ref().is_none_or(|starts| self.moves.may_connect_any(starts, ends))
    }

    pub(super) fn compute_max_degree(&self) -> f64 {
        self.moves.compute_max_degree() + f64::from(self.allows_stay)
    }

    /// Intersects `area` with `limit` along the non-wrapping axes. On a wrapping axis two spans may overlap twice.
    pub(super) fn restrict_area(&self, area: Area, limit: Area) -> Area {
        let (grid, intersection) = (&self.moves.grid, area.intersect(limit));
        Area {
            rows: if grid.rows.wraps { area.rows } else { intersection.rows },
            cols: if grid.cols.wraps { area.cols } else { intersection.cols },
        }
    }

    /// Returns a bounding box of the position after `depth` moves of a counted walk of `length` moves.
    pub(super) fn compute_bounds_at_depth(&self, depth: u64, length: u64) -> Area {
        let forward_area = self.get_start_area().advance_by(self.offset_bounds, depth);
        let backward_area = self
            .ends
            .as_ref()
            .map(|ends| ends.bounding_box.advance_by(self.offset_bounds.to_reversed(), length - depth));
        backward_area
            .map_or(forward_area, |limit| self.restrict_area(forward_area, limit))
            .clip_to_grid(&self.moves.grid)
    }

    /// Returns a bounding box of all counted walks of at most `length` moves.
    pub(super) fn compute_walk_bounds(&self, length: u64) -> Area {
        let mut area = self.get_start_area().expand_by(self.offset_bounds, length);
        if let Some(ends) = &self.ends {
            area = self.restrict_area(area, ends.bounding_box.expand_by(self.offset_bounds.to_reversed(), length));
            if let Some((cone, starts)) = self.moves.find_cone().zip(self.starts.as_ref()) {
                area = area.intersect(cone.compute_walk_bounds(starts.bounding_box, ends.bounding_box));
            }
        }
        area.clip_to_grid(&self.moves.grid)
    }

    /// Builds the graph reachable from the starts within [`Self::compute_walk_bounds`], or `None` if it exceeds
    /// `limits`.
    pub(super) fn build_digraph(&self, length: u64, limits: DigraphLimits, run: &Run) -> Result<Option<Digraph>> {
        let area = self.compute_walk_bounds(length);
        Digraph::new(&self.moves, self.allows_stay, area, self.iter_starts(area), limits, run)
    }

    /// Returns the number of values in the result, if the walks end in `area`.
    pub(super) fn count_results(&self, area: Area) -> f64 {
        if self.is_per_square { area.square_count() } else { self.sequence_lengths.map_or(1.0, Progression::len) }
    }

    /// Returns the result modulo `modulus`, given the `counts` of the walks that end on each square of `area`.
    pub(super) fn extract_results<T>(
        &self,
        area: Area,
        counts: &[T],
        to_residue: impl Fn(&T) -> u64,
        modulus: Modulus,
    ) -> Vec<u64> {
        let sum: u128 = match &self.ends {
            _ if self.is_per_square => return counts.iter().map(to_residue).collect(),
            Some(ends) => {
                let indices = ends.iter().filter_map(|&end| area.find_index(end, &self.moves.grid));
                indices.map(|index| u128::from(to_residue(&counts[index]))).sum()
            }
            None => counts.iter().map(|count| u128::from(to_residue(count))).sum(),
        };
        vec![(sum % u128::from(modulus.get())) as u64]
    }
}
