//! `formula`: the count on an n x n board, as a polynomial in n.

use boardcount_piece::Piece;
use boardcount_place::{Formula, formula, plan_formula};
use boardcount_runtime::{Plan, Result, Run};

use crate::options::{Options, require_option};

/// The question of `formula`.
#[derive(Debug)]
pub struct FormulaQuestion {
    /// The number of pieces.
    k: u64,
}

impl FormulaQuestion {
    /// Consumes the required option `k`, the number of pieces, and rejects any other.
    pub fn new(mut options: Options) -> Result<Self> {
        let k = require_option("k", options.take_number("k")?)?;
        options.check_all_taken().map(|()| Self { k })
    }

    /// Returns the solver that [`Self::derive_formula`] would use, and its cost.
    pub fn build_plan(&self, piece: &Piece, run: &Run) -> Result<Plan> {
        plan_formula(piece, self.k, run)?.into_plan(run)
    }

    /// Derives the formula for `piece`.
    pub fn derive_formula(&self, piece: &Piece, run: &Run) -> Result<Formula> {
        formula(piece, self.k, run)
    }
}
