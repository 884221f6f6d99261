//! The model that remains when no piece is on the cut.

use std::sync::Arc;

use crate::model::{FixedVertices, Model, Reduction};

/// A residual model, whose vertices include those of every subproblem.
pub(super) struct ResidualModel {
    pub(super) model: Arc<Model>,
    /// For each of its vertices, the index in the full model.
    pub(super) original_vertices: Vec<u32>,
}

impl ResidualModel {
    pub(super) fn new(full_model: &Model, cut: &[u32]) -> Self {
        let remaining_constraints =
            full_model.covering_constraints.iter().filter(|members| members.iter().any(|member| !cut.contains(member)));
        let relaxed_model = Model {
            covering_constraints: remaining_constraints.map(|members| members.iter().copied()).collect(),
            ..full_model.clone()
        };
        let Reduction { model, members, .. } =
            relaxed_model.reduce(&FixedVertices { occupied: Vec::new(), empty: cut.into() }, &[]);
        Self { model: Arc::new(model), original_vertices: members.items().into() }
    }
}
