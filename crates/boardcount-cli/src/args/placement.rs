//! The options that define a valid placement. `place`, `list` and `sample` share them.

use std::ffi::OsString;

use boardcount::Weight;
use boardcount_query::{Options, Polynomial, Value};
use clap::{Args, ValueHint};

#[derive(Args)]
#[command(next_help_heading = "Which placements count")]
pub(crate) struct ConstraintArgs {
    /// independent, maximal, dominating or total-dominating [default: independent]
    #[arg(long)]
    rule: Option<String>,
    /// Only those with a piece on this square; may be repeated
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    occupied: Vec<String>,
    /// Only those with no piece on this square; may be repeated
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    empty: Vec<String>,
    /// Only those kept by half-turn, quarter-turn, left-right, up-down, diagonal or antidiagonal
    #[arg(long, value_name = "SYMMETRY")]
    symmetric: Option<String>,
    /// Count placements once if they differ by a rotation, a reflection or a shift round joined edges; for counts only
    #[arg(long)]
    inequivalent: bool,
    /// With --inequivalent, leave out the shifts
    #[arg(long)]
    no_shifts: bool,
    /// With --total, count a placement of k pieces L^k times; L is a decimal or a fraction
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    fugacity: Option<String>,
    #[command(flatten)]
    pub(crate) weights: WeightArgs,
}

/// Where a board's weights come from.
#[derive(Args)]
pub(crate) struct WeightArgs {
    /// A matrix of weights, or one for each point or vertex; k is then the total weight
    #[arg(long = "weights", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) file: Option<OsString>,
    /// Take the weights of the points or vertices from the board's own file
    #[arg(long = "weighted")]
    pub(crate) are_in_the_board: bool,
}

impl ConstraintArgs {
    pub(crate) fn to_options(&self) -> Options {
        Options::new()
            .with("rule", self.rule.as_deref())
            .with("occupied", self.occupied.clone())
            .with("empty", self.empty.clone())
            .with("symmetric", self.symmetric.as_deref())
            .with("inequivalent", self.inequivalent)
            .with("no-shifts", self.no_shifts)
            .with("fugacity", self.fugacity.as_deref())
    }
}

/// Parses the value of `-k`. A keyword or a weight is validated later, with the other options.
pub(super) fn parse_k(text: &str) -> Result<Value, String> {
    let is_keyword = ["max", "min"].iter().any(|keyword| text.to_lowercase().starts_with(keyword));
    match Polynomial::parse_argument(text) {
        Err(_) if is_keyword || text.parse::<Weight>().is_ok() => Ok(text.into()),
        result => result.map(Value::from),
    }
}
