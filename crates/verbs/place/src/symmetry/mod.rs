//! The rotations and reflections of a lattice, the invariance of pieces under them, and the groups that they generate
//! with shifts.

mod group;
mod linear_map;

use std::fmt;
use std::str::FromStr;

use boardcount_runtime::{Error, Result};

use super::rules::parse_choice;
pub(super) use group::{Axes, Group, Isometry};
pub(super) use linear_map::LinearMap;

/// A rotation or a reflection of the square grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// By 180 degrees.
    HalfTurn,
    /// By 90 degrees.
    QuarterTurn,
    /// Reverses each row.
    LeftRight,
    /// Reverses each column.
    UpDown,
    /// Swaps row and column.
    Diagonal,
    /// Reflects in the line from the top right to the bottom left.
    Antidiagonal,
}

impl Symmetry {
    const ALL: [Self; 6] =
        [Self::HalfTurn, Self::QuarterTurn, Self::LeftRight, Self::UpDown, Self::Diagonal, Self::Antidiagonal];

    pub(super) fn to_linear_map(self) -> LinearMap {
        LinearMap(match self {
            Self::HalfTurn => [[-1, 0], [0, -1]],
            Self::QuarterTurn => [[0, 1], [-1, 0]],
            Self::LeftRight => [[1, 0], [0, -1]],
            Self::UpDown => [[-1, 0], [0, 1]],
            Self::Diagonal => [[0, 1], [1, 0]],
            Self::Antidiagonal => [[0, -1], [-1, 0]],
        })
    }
}

/// The name that [`FromStr`] reads.
impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::HalfTurn => "half-turn",
            Self::QuarterTurn => "quarter-turn",
            Self::LeftRight => "left-right",
            Self::UpDown => "up-down",
            Self::Diagonal => "diagonal",
            Self::Antidiagonal => "antidiagonal",
        })
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    /// Reads `half-turn`, `quarter-turn`, `left-right`, `up-down`, `diagonal` or `antidiagonal`.
    fn from_str(text: &str) -> Result<Self> {
        parse_choice(text, &Self::ALL, "symmetry")
    }
}
