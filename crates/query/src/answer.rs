//! The representation of an answer, shared by all output formats.

use std::borrow::Cow;

use boardcount_board::{Board, Map, Square, names};
use boardcount_math::decimal::Decimal;
use boardcount_math::{Fraction, Weight};
use num_bigint::BigUint;

/// The result of a [`Question`](super::Question).
#[derive(Clone, Debug)]
pub enum Answer {
    /// One count.
    Count {
        /// Reduced by the modulus if there is one, as all counts are.
        count: BigUint,
    },
    /// One entry of a list of counts.
    Entry {
        /// The quantity that indexes the list.
        key: CountKey,
        /// The size or the total weight of the entry, or `None` if the list has no such entry.
        k: Option<Weight>,
        /// `None` if only `k` was requested.
        count: Option<BigUint>,
    },
    /// A count for each number of pieces or of moves, or for each weight.
    Counts {
        /// The quantity that indexes the list.
        key: CountKey,
        /// In ascending order of the key.
        counts: Vec<(Weight, BigUint)>,
        /// The hardness parameter `count(max - 1) / (max * count(max))`, where `max` is the maximum size. `None` if it
        /// does not apply to the question, and `Some(None)` if it applies but is undefined.
        hardness: Option<Option<f64>>,
    },
    /// The partition function: the sum of `fugacity^k` over the placements, where `k` is the number of pieces.
    Sum {
        /// An integer if there is a modulus.
        sum: Fraction,
        /// Its natural logarithm, if it is exact and positive.
        log: Option<f64>,
    },
    /// The fewest moves to a goal, if one is reached, or to the farthest square.
    Moves(Option<u64>),
    /// The squares of a shortest route, if there is one.
    Path(Option<Vec<Square>>),
    /// A count for each square.
    CountMap {
        /// The counts.
        map: Map<BigUint>,
        /// Present for a map of placements.
        occupancy_data: Option<OccupancyData>,
    },
    /// The fraction of the placements that occupy each square.
    ProbabilityMap {
        /// From 0 to 1.
        map: Map<f64>,
        /// Includes the exact map.
        occupancy_data: OccupancyData,
    },
    /// For each square, the sum under a fugacity over the placements with a piece there.
    SumMap {
        /// Integers if there is a modulus.
        map: Map<Fraction>,
        /// Includes the exact map. Present if the fugacity is positive.
        occupancy_data: Option<OccupancyData>,
    },
    /// The fewest moves to each square that is reached.
    DistanceMap(Map<Option<u64>>),
}

impl Answer {
    /// Whether the answer has a value for each square, or lists the squares of a route.
    pub fn is_map_or_path(&self) -> bool {
        !matches!(
            self,
            Self::Count { .. } | Self::Entry { .. } | Self::Counts { .. } | Self::Sum { .. } | Self::Moves(_)
        )
    }
}

/// The quantity that indexes a list of counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountKey {
    /// The number of pieces.
    Pieces,
    /// The total weight of the pieces.
    Weight,
    /// The number of moves of a path.
    Moves,
}

impl CountKey {
    /// `Weight` if `board` has weights, and otherwise `Pieces`.
    pub fn from_board(board: &Board) -> Self {
        if board.weights.is_some() { Self::Weight } else { Self::Pieces }
    }

    /// The name of its field or column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pieces => "k",
            Self::Weight => "weight",
            Self::Moves => "moves",
        }
    }
}

/// The number of `piece_squares` or, if `board` has weights, their total weight.
pub fn compute_placement_size(piece_squares: &[Square], board: &Board) -> Weight {
    let Some(weights) = &board.weights else { return (piece_squares.len() as i64).into() };
    let grid = board.as_grid();
    let weights = piece_squares.iter().map(|&square| &weights[grid.index_of(square)].0);
    let unit_exponent = weights.clone().map(Decimal::exponent).fold(0, i32::min);
    Weight(Decimal::new(weights.map(|weight| weight.to_scaled_integer(unit_exponent)).sum(), unit_exponent))
}

/// The data that a picture needs, in addition to a map of counts, to show each square's occupation probability.
#[derive(Clone, Debug)]
pub struct OccupancyData {
    /// The exact map, or `None` if the answer's own map is exact.
    pub exact_map: Option<Map<BigUint>>,
    /// The size or the weight of each placement. `None` if all sizes are counted, or the requested entry does not
    /// exist.
    pub k: Option<Weight>,
    /// The exact number of placements.
    pub placement_count: BigUint,
}

/// The names of a board's points or vertices.
#[derive(Clone, Debug)]
pub struct VertexNames {
    names: names::Names,
    vertex_count: usize,
}

impl VertexNames {
    /// `None` for a board of squares.
    pub fn from_board(board: &Board) -> Option<Self> {
        board.has_names().then(|| Self { names: board.names.clone(), vertex_count: board.as_grid().cols.len as usize })
    }

    /// The name of the point or vertex that `square` represents in an answer.
    pub fn get(&self, square: Square) -> Cow<'_, str> {
        self.names.get(square.col as usize)
    }

    /// Iterates over the names in the order of a map's cells.
    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.vertex_count).map(|index| self.names.get(index))
    }
}

/// Builds a map with `get_value(square)` on each open square. Panics if `board` is the plane.
pub fn build_map<T>(board: &Board, get_value: impl FnMut(Square) -> T) -> Map<T> {
    assert!(!board.as_grid().is_plane());
    Map::from_fn(&board.as_grid(), get_value)
}
