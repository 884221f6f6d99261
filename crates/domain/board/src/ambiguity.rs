//! Records a board's ambiguities, and resolves them.

use boardcount_math::Weight;
use boardcount_math::decimal::Decimal;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::{Ambiguity, Board};

impl Board {
    /// Fails if the board has the unresolved `ambiguity`. The error names the option that resolves it.
    #[doc(hidden)]
    pub fn check_resolved(&self, ambiguity: Ambiguity) -> Result<()> {
        self.ambiguities.iter().find(|(kind, _)| *kind == ambiguity).map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    pub(crate) fn with_ambiguity(mut self, ambiguity: Ambiguity, error: Option<Error>) -> Self {
        self.ambiguities.extend(error.map(|error| (ambiguity, error)));
        self
    }

    pub(super) fn without_ambiguity(mut self, ambiguity: Ambiguity) -> Self {
        self.ambiguities.retain(|(kind, _)| *kind != ambiguity);
        self
    }

    /// Ignores the weights that the board's file gives its points, vertices or edges, so that every question counts
    /// pieces and moves. Without this, a question whose answer depends on those weights is rejected.
    #[must_use]
    pub fn unweighted(self) -> Self {
        Self { weights: None, ..self }
            .without_ambiguity(Ambiguity::VertexWeights)
            .without_ambiguity(Ambiguity::EdgeWeights)
    }

    /// Applies the `weights` from the board's source if `is_weighted`. Otherwise records an ambiguity, unless they are
    /// absent or all 1. In that case a parse error in `weights` is not reported: it only shows that weights are
    /// present.
    pub(crate) fn with_source_weights(self, weights: Option<Result<Vec<Decimal>>>, is_weighted: bool) -> Result<Self> {
        match weights {
            Some(weights) if is_weighted => self.with_weights(weights?.into_iter().map(Weight)),
            Some(Ok(weights)) if weights.iter().all(|weight| weight.to_u64() == Some(1)) => Ok(self),
            weights => {
                let error = Error::invalid("the board's points or vertices have weights").with_advice(message![
                    "give ",
                    option("weighted"),
                    " to measure a placement by its weight, or ",
                    option("unweighted"),
                    " to measure it by its number of pieces"
                ]);
                Ok(self.with_ambiguity(Ambiguity::VertexWeights, weights.map(|_| error)))
            }
        }
    }
}
