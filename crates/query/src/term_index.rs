//! The variables of a sequence or a table, and their ranges.

use std::fmt;
use std::ops::RangeInclusive;

use super::number;

/// A variable that a numeric option may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// The row index of a table.
    M,
    /// The term index of a sequence, or of a row of a table.
    N,
}

/// The index of a term. A single question has neither variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TermIndex {
    /// The row of a table.
    pub m: Option<u64>,
    /// The term of a sequence, or of that row.
    pub n: Option<u64>,
}

impl Variable {
    /// Both variables, in the order in which they are printed.
    pub const ALL: [Self; 2] = [Self::M, Self::N];

    /// The variable's name, which is also the name of its option.
    pub fn name(self) -> &'static str {
        match self {
            Self::M => "m",
            Self::N => "n",
        }
    }
}

impl TermIndex {
    /// The value of a variable, if it has one.
    pub fn get(self, variable: Variable) -> Option<u64> {
        match variable {
            Variable::M => self.m,
            Variable::N => self.n,
        }
    }

    /// The variables that have a value, by name.
    pub fn iter_values(self) -> impl Iterator<Item = (&'static str, u64)> {
        Variable::ALL.into_iter().filter_map(move |variable| Some((variable.name(), self.get(variable)?)))
    }
}

/// As in `m = 2, n = 5`.
impl fmt::Display for TermIndex {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(
            &self.iter_values().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", "),
        )
    }
}

/// Parses the inclusive range `A..B`, the unbounded range `A..`, or one number.
pub fn parse_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    // A sum such as 10-1 is more likely meant as a range.
    let parse_bound =
        |text: &str| number::parse(text).ok().filter(|_| !text.contains('-') || text.contains(['e', '^']));
    let last = if last.is_empty() { Some(u64::MAX) } else { parse_bound(last.trim_start_matches('=')) };
    match parse_bound(first).zip(last) {
        Some((first, last)) if first <= last => Ok(first..=last),
        Some(_) => Err("the start of the range is greater than its end; write the smaller number first".into()),
        None => Err("expected a range of non-negative integers, such as 1..10, or 1.. for no upper bound".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_parsed_and_validated() {
        let ranges = ["1..10", "0..=1e3", "7", "5.."].map(parse_range);
        assert_eq!(ranges, [1..=10, 0..=1000, 7..=7, 5..=u64::MAX].map(Ok));
        assert!(
            ["3..2", "10-1", "..4", "..", "", "1..=", "-1..3", "a..b"].iter().all(|text| parse_range(text).is_err())
        );
    }
}
