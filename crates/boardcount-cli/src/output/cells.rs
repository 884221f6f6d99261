//! The cells of a map, independent of the output format.

use boardcount::{BigUint, Fraction};
use boardcount_query::Answer;

#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Blocked,
    NotReached,
    Count(&'a BigUint),
    /// A sum over placements, weighted by the fugacity.
    Sum(&'a Fraction),
    Probability(f64),
    /// The minimum number of moves to the square.
    Distance(u64),
}

/// Iterates over the rows of a map. It is empty for any other answer.
pub(super) fn iter_map_rows(answer: &Answer) -> Box<dyn Iterator<Item = Vec<Cell<'_>>> + '_> {
    fn convert_row<'a, T>(row: &'a [Option<T>], to_cell: impl Fn(&'a T) -> Cell<'a>) -> Vec<Cell<'a>> {
        row.iter().map(|cell_value| cell_value.as_ref().map_or(Cell::Blocked, &to_cell)).collect()
    }
    match answer {
        Answer::CountMap { map, .. } => Box::new(map.rows().map(|row| convert_row(row, Cell::Count))),
        Answer::SumMap { map, .. } => Box::new(map.rows().map(|row| convert_row(row, Cell::Sum))),
        Answer::ProbabilityMap { map, .. } => {
            Box::new(map.rows().map(|row| convert_row(row, |&probability| Cell::Probability(probability))))
        }
        Answer::DistanceMap(map) => {
            Box::new(map.rows().map(|row| convert_row(row, |moves| moves.map_or(Cell::NotReached, Cell::Distance))))
        }
        _ => Box::new(std::iter::empty()),
    }
}

impl std::fmt::Display for Cell<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Blocked => "#".fmt(out),
            Self::NotReached => "-".fmt(out),
            Self::Count(count) => count.fmt(out),
            Self::Sum(sum) => sum.fmt(out),
            Self::Probability(probability) => write!(out, "{probability:.6}"),
            Self::Distance(moves) => moves.fmt(out),
        }
    }
}
